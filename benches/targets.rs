// The targets that are compared: a folder of `targets/`, a CPU, and the files of IR to select.
// `imported_aarch64` is what `isel import` makes of LLVM's description.
targets! {
    aarch64: "generic", real_programs(&isel_conformance::AARCH64);
    amdgcn: "gfx900", piglit(&gpu::AMDGCN, "gfx900");
    arm: "cortex-a15", real_programs(&isel_conformance::ARM);
    hexagon: "hexagonv67", real_programs(&isel_conformance::HEXAGON);
    imported_aarch64: "generic", real_programs(&isel_conformance::AARCH64);
    nvptx: "sm_80", piglit(&gpu::NVPTX, "sm_80");
    powerpc: "pwr8", real_programs(&isel_conformance::POWERPC);
    r600: "cypress", piglit(&gpu::R600, "cypress");
    sparc: "v8", real_programs(&isel_conformance::SPARC);
    systemz: "z13", real_programs(&isel_conformance::SYSTEMZ);
    wasm: "generic", real_programs(&isel_conformance::WASM);
    x86_64: "x86-64", real_programs(&isel_conformance::X86_64);
}

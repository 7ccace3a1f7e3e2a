// The targets that are compared: a folder of `targets/`, a CPU, and the files of IR to select.
targets! {
    aarch64: "generic", real_programs(&isel_conformance::AARCH64);
    amdgcn: "gfx900", piglit::corpus(&isel_conformance::gpu::AMDGCN, "gfx900");
    nvptx: "sm_80", piglit::corpus(&isel_conformance::gpu::NVPTX, "sm_80");
    r600: "cypress", piglit::corpus(&isel_conformance::gpu::R600, "cypress");
}

//! The CPUs, systems, features and attributes that IR may name.

isel_macros::patterns! { platform:
    cpu gfx900;
    // These only add instructions. From gfx90a on, a work item's ids and the registers lie otherwise.
    for NAME in [gfx902, gfx904, gfx906, gfx908, gfx909, gfx90c, "gfx9-generic"] { cpu NAME; }

    feature asks_aligned;
    feature asks_unaligned;

    platform {
        triple "amdgcn-amd-amdhsa";
        data_layout "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";
        harmless systems ["amdhsa", "amdpal", "mesa3d"], "the plan of each launch follows it";
        harmless environments ["amdgiz", "amdgizcl", "hcc", "opencl"], "LLVM 22 takes it for none";

        harmless attributes [
            "InitialPSInputAddr", "amdgpu-dx10-clamp", "amdgpu-flat-work-group-size", "amdgpu-gds-size", "amdgpu-ieee",
            "amdgpu-implicitarg-num-bytes", "amdgpu-lds-size", "amdgpu-no-*", "denormal-fp-math", "denormal-fp-math-f32",
        ], "the plan of the launch honours or refuses it";
        harmless attributes [
            "amdgpu-agpr-alloc", "amdgpu-color-export", "amdgpu-depth-export", "amdgpu-expand-waitcnt-profiling",
            "amdgpu-git-ptr-high", "amdgpu-max-num-workgroups", "amdgpu-num-sgpr", "amdgpu-num-vgpr",
            "amdgpu-post-ra-direction", "amdgpu-prealloc-sgpr-spill-vgprs", "amdgpu-ps-wqm-outputs", "amdgpu-sched-strategy",
            "amdgpu-wave-priority-threshold", "amdgpu-waves-per-eu", "device-fini", "runtime-handle",
        ], "llc acts on it after selection";
        harmless attributes [
            "amdgpu-calls", "amdgpu-max-memory-clause", "amdgpu-max-memory-cluster-dwords", "amdgpu-max-work-group-size",
            "amdgpu-memory-bound", "amdgpu-promote-alloca-*", "amdgpu-stack-objects", "amdgpu-unroll-threshold",
            "amdgpu-unsafe-fp-atomics", "amdgpu-wave-limiter",
        ], "it only guides optimizations";
        harmless attributes [
            "amdgpu-cluster-dims", "amdgpu-hard-clause-length-limit", "amdgpu-nsa-threshold",
            "amdgpu-sgpr-hazard-*",
        ], "it concerns later CPUs";
        harmless attributes ["amdgpu-32bit-address-high-bits=0"], "the rules assume it";
        refuses attributes ["amdgpu-32bit-address-high-bits"], "the addresses of space 6 lie below 2³²";

        harmless flags ["amdgpu_code_object_version", "amdhsa_code_object_version"], "llc writes the metadata, and the registers are the same";
        harmless flags ["amdgpu_hostcall", "amdgpu_printf_kind"], "the calls of `printf` are already rewritten";

        harmless features [
            "+16-bit-insts", "+aperture-regs", "+atomic-*", "+ci-insts", "+cube-insts", "+cvt-*", "+dl-insts", "+dot*", "+dpp",
            "+flat-address-space", "+flat-global-insts", "+flat-inst-offsets", "+flat-scratch-insts", "+fma-mix-insts", "+fmaf",
            "+fp64", "+gds", "+gfx7-gfx8-gfx9-insts", "+gfx8-insts", "+gfx9", "+gfx9-insts", "+gws", "+image-insts",
            "+extended-image-insts", "+lerp-inst", "+mad-mac-f32-insts", "+mad-mix-insts", "+mai-insts", "+pk-fmac-f16-inst",
            "+qsad-insts", "+s-memrealtime", "+s-memtime-inst", "+sad-insts", "+sdwa*", "+vmem-to-lds-load-insts", "+vop3p",
        ], "it only allows instructions";
        harmless features ["+trap-handler", "+wavefrontsize64", "-wavefrontsize16", "-wavefrontsize32", "-enable-flat-scratch"],
            "the rules assume it";
        harmless features [
            "auto-waitcnt-before-barrier", "back-off-barrier", "cumode", "dumpcode", "load-store-opt", "precise-memory",
            "si-scheduler", "sramecc", "xnack",
        ], "llc acts on it after selection";
        enables asks_aligned: features ["-unaligned-*"];
        enables asks_unaligned: features ["+unaligned-access-mode"];
        harmless features [
            "enable-ds128", "enable-prt-strict-null", "fast-denormal-f32", "fast-fmaf", "flat-for-global", "half-rate-64-ops",
            "max-private-element-size-*", "promote-alloca", "relaxed-buffer-oob-mode", "unaligned-*", "unsafe-ds-offset-folding",
        ], "the instructions that the rules choose are right either way";
        refuses features ["+wavefrontsize16", "+wavefrontsize32", "-wavefrontsize64"], "a wave has 64 work items";
        refuses features ["+architected-*", "+enable-flat-scratch"], "the stack is reached through a buffer";
        refuses features ["+gfx1*", "+gfx90a-insts", "+gfx940-insts", "+gfx950-insts", "+packed-tid", "+tgsplit"],
            "it belongs to a later CPU, whose registers lie otherwise";
    }
}

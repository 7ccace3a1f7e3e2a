//! The CPUs, systems, features and attributes that IR may name.

isel_macros::patterns! { platform:
    // llc takes the version of PTX from its own `-mcpu`, and `ptxas` refuses what an earlier GPU lacks.
    for NAME in [
        sm_80, sm_86, sm_87, sm_88, sm_89, sm_90, sm_90a, sm_100, sm_100a, sm_100f, sm_101, sm_101a, sm_101f, sm_103, sm_103a, sm_103f,
        sm_110, sm_110a, sm_110f, sm_120, sm_120a, sm_120f, sm_121, sm_121a, sm_121f,
        sm_20, sm_21, sm_30, sm_32, sm_35, sm_37, sm_50, sm_52, sm_53, sm_60, sm_61, sm_62, sm_70, sm_72, sm_75,
    ] {
        cpu NAME;
    }
    feature flushes_denormals;

    platform {
        triple "nvptx64-nvidia-cuda";
        data_layout "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
        harmless systems ["cuda", "nvcl", "nvidiacl"], "only llc's declarations differ";
        harmless features ["ptx*", "sm_*"], "llc does not read a function's features";
        harmless flags ["SDK Version", "nvvm-reflect-*"], "only preparation and the linker read it";
        harmless attributes [
            "nvvm.blocksareclusters", "nvvm.cluster_dim", "nvvm.maxclusterrank", "nvvm.maxnreg", "nvvm.maxntid", "nvvm.minctasm",
            "nvvm.reqntid",
        ], "llc writes it as a directive";

        // The second mode is that of operands, and binds. The first only allows a result to be flushed.
        enables flushes_denormals: attributes ["denormal-fp-math-f32=preserve-sign", "denormal-fp-math-f32=preserve-sign,preserve-sign"];
        harmless attributes [
            "denormal-fp-math=ieee", "denormal-fp-math=ieee,ieee", "denormal-fp-math=dynamic", "denormal-fp-math=dynamic,dynamic",
            "denormal-fp-math=preserve-sign,ieee", "denormal-fp-math=positive-zero,ieee",
            "denormal-fp-math-f32=ieee", "denormal-fp-math-f32=ieee,ieee", "denormal-fp-math-f32=dynamic",
            "denormal-fp-math-f32=dynamic,dynamic", "denormal-fp-math-f32=preserve-sign,ieee", "denormal-fp-math-f32=positive-zero,ieee",
        ], "denormals may be kept";
        refuses attributes ["denormal-fp-math", "denormal-fp-math-f32"], "denormals can be flushed only for `float`, with `preserve-sign`";
    }
}

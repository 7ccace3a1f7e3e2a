//! Features and CPUs, and what the other names in IR mean for selection.

isel_macros::patterns! { platform:
    feature sse;
    feature x87;
    feature sse2: [sse];
    feature sse3: [sse2];
    feature ssse3: [sse3];
    feature sse41 = "sse4.1": [ssse3];
    feature sse42 = "sse4.2": [sse41];
    feature avx: [sse42];
    feature avx2: [avx];
    feature fma: [avx];
    feature f16c: [avx];
    feature avx512 = "avx512f": [avx2, fma, f16c];
    feature aes: [sse2];
    feature pclmul: [sse2];
    feature popcnt;
    feature crc32;
    feature cx16;
    feature bmi;
    feature bmi2;
    feature lzcnt;
    feature movbe;
    feature prfchw;
    // LLVM has attributes and module flags for these.
    feature pic;
    feature absolute;
    feature tracked_branches;
    feature shadow_stack;
    feature no_plt;
    feature no_red_zone;
    feature keeps_upper_halves;
    feature native;

    // A CPU counts as the last of these groups that it includes. Its other features act where IR names them.
    for NAME in [
        "x86-64", "athlon-fx", "athlon64", "athlon64-sse3", "generic", "k8", "k8-sse3", "opteron", "opteron-sse3",
    ] {
        cpu NAME: [x87, sse2];
    }
    for NAME in [
        "amdfam10", "atom", "barcelona", "bonnell", "btver1", "core2", "core_2_duo_sse4_1", "core_2_duo_ssse3",
        "nocona", "penryn",
    ] {
        cpu NAME: [x87, sse3, cx16];
    }
    for NAME in [
        "x86-64-v2", "atom_sse4_2", "atom_sse4_2_movbe", "core_aes_pclmulqdq", "core_i7_sse4_2", "corei7", "goldmont",
        "goldmont-plus", "goldmont_plus", "nehalem", "silvermont", "slm", "tremont", "westmere",
    ] {
        cpu NAME: [x87, sse42, popcnt, crc32, cx16];
    }
    for NAME in [
        "bdver1", "bdver2", "bdver3", "btver2", "core-avx-i", "core_2nd_gen_avx", "core_3rd_gen_avx", "corei7-avx",
        "ivybridge", "sandybridge",
    ] {
        cpu NAME: [x87, avx, popcnt, crc32, cx16];
    }
    for NAME in [
        "x86-64-v3", "alderlake", "arrowlake", "arrowlake-s", "arrowlake_s", "bdver4", "broadwell", "clearwaterforest",
        "core-avx2", "core_4th_gen_avx", "core_4th_gen_avx_tsx", "core_5th_gen_avx", "core_5th_gen_avx_tsx",
        "gracemont", "grandridge", "haswell", "lunarlake", "meteorlake", "pantherlake", "raptorlake", "sierraforest",
        "skylake", "wildcatlake", "znver1", "znver2", "znver3",
    ] {
        cpu NAME: [x87, avx2, fma, f16c, popcnt, crc32, cx16, bmi, bmi2, lzcnt, movbe];
    }
    for NAME in [
        "x86-64-v4", "cannonlake", "cascadelake", "cooperlake", "emeraldrapids", "graniterapids",
        "graniterapids-d", "graniterapids_d", "icelake-client", "icelake-server", "icelake_client", "icelake_server",
        "knl", "knm", "mic_avx512", "rocketlake", "sapphirerapids", "skx", "skylake-avx512",
        "skylake_avx512", "tigerlake", "znver4", "znver5",
    ] {
        cpu NAME: [x87, avx512, popcnt, crc32, cx16, bmi, bmi2, lzcnt, movbe];
    }

    platform {
        triple "x86_64-unknown-linux-gnu";
        data_layout "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

        enables tracked_branches: flags ["cf-protection-branch"];
        enables shadow_stack: flags ["cf-protection-return"];
        enables no_red_zone: attributes ["noredzone"];
        enables keeps_upper_halves: features ["-vzeroupper"];
        enables no_plt: flags ["RtLibUseGOT"];
        enables sse3: features ["+sse4a"];
        enables avx: features ["+fma4", "+sm3", "+vpclmulqdq", "+xop"];
        enables avx2: features [
            "+avxifma", "+avxneconvert", "+avxvnni", "+avxvnniint16", "+avxvnniint8", "+sha512", "+sm4", "+vaes",
        ];
        enables avx512: features [
            "+avx10.1", "+avx10.1-512", "+avx10.2", "+avx10.2-512", "+avx512bf16", "+avx512bitalg", "+avx512bw",
            "+avx512cd", "+avx512dq", "+avx512fp16", "+avx512ifma", "+avx512vbmi", "+avx512vbmi2", "+avx512vl",
            "+avx512vnni", "+avx512vp2intersect", "+avx512vpopcntdq",
        ];

        needs_llc attributes ["fentry-call", "fn_ret_thunk_extern"];
        refuses attributes [
            "no_caller_saved_registers", "no_callee_saved_registers",
        ], "it changes which registers a call preserves";
        refuses attributes ["indirect-tls-seg-refs"], "thread-local variables are reached through `fs`";
        needs_llc flags ["function_return_thunk_extern"];
        harmless flags ["indirect_branch_cs_prefix"], "it concerns calls of thunks, which are refused";
        needs_llc features ["+harden-sls-ijmp", "+harden-sls-ret"];
        refuses flags ["override-stack-alignment"], "the stack is taken to be aligned to 16 bytes";
        refuses environments ["gnux32", "muslx32"], "addresses have 64 bits";

        refuses features ["+16bit-mode", "+32bit-mode", "+x32", "-64bit", "-64bit-mode", "-cmov"], "the rules make 64-bit code";
        refuses features ["+soft-float"], "floats are computed and passed in their own registers";
        refuses features ["+egpr"], "llc would use its further registers in instructions that cannot name them";
        refuses features ["+tagged-globals"], "addresses of globals get no tag";
        refuses features [
            "+lvi-cfi", "+lvi-load-hardening", "+retpoline", "+retpoline-external-thunk", "+retpoline-indirect-branches",
            "+retpoline-indirect-calls", "+seses",
        ], "indirect branches go through no thunk";
        harmless features [
            "16bit-mode", "32bit-mode", "lvi-cfi", "lvi-load-hardening", "retpoline", "retpoline-external-thunk",
            "retpoline-indirect-branches", "retpoline-indirect-calls", "seses", "soft-float", "tagged-globals", "x32",
        ], "they are off";
        harmless features [
            "allow-light-256-bit", "branch-hint", "branchfusion", "ermsb", "false-deps-getmant",
            "false-deps-lzcnt-tzcnt", "false-deps-mulc", "false-deps-mullq", "false-deps-perm", "false-deps-popcnt",
            "false-deps-range", "fast-11bytenop", "fast-15bytenop", "fast-7bytenop", "fast-bextr", "fast-dpwssd",
            "fast-gather", "fast-hops", "fast-imm16", "fast-lzcnt", "fast-movbe", "fast-scalar-fsqrt",
            "fast-scalar-shift-masks", "fast-shld-rotate", "fast-variable-crosslane-shuffle",
            "fast-variable-perlane-shuffle", "fast-vector-fsqrt", "fast-vector-shift-masks",
            "faster-shift-than-shuffle", "fsrm", "harden-sls-ijmp", "harden-sls-ret", "idivl-to-divb", "idivq-to-divl",
            "lea-sp", "lea-uses-ag", "macrofusion", "no-bypass-delay", "no-bypass-delay-blend", "no-bypass-delay-mov",
            "no-bypass-delay-shuffle", "pad-short-functions", "prefer-128-bit", "prefer-256-bit", "prefer-legacy-setcc",
            "prefer-mask-registers", "prefer-movmsk-over-vtest", "prefer-no-gather", "prefer-no-scatter",
            "sbb-dep-breaking", "slow-3ops-lea", "slow-incdec", "slow-lea", "slow-pmaddwd", "slow-pmulld",
            "slow-pmullq", "slow-shld", "slow-two-mem-ops", "slow-unaligned-mem-16", "slow-unaligned-mem-32",
            "sse-unaligned-mem", "tuning-fast-imm-vector-shift", "use-glm-div-sqrt-costs", "use-slm-arith-costs",
            "vzeroupper",
        ], "they only tune llc's later passes, or they are off";
        harmless features [
            "64bit", "64bit-mode", "adx", "amx-avx512", "amx-bf16", "amx-complex", "amx-fp16", "amx-fp8",
            "amx-int8", "amx-movrs", "amx-tf32", "amx-tile", "avx10.1", "avx10.1-512", "avx10.2", "avx10.2-512",
            "avx512bf16", "avx512bitalg", "avx512bw", "avx512cd", "avx512dq", "avx512fp16", "avx512ifma", "avx512vbmi",
            "avx512vbmi2", "avx512vl", "avx512vnni", "avx512vp2intersect", "avx512vpopcntdq", "avxifma", "avxneconvert",
            "avxvnni", "avxvnniint16", "avxvnniint8", "ccmp", "cf", "cldemote", "clflushopt", "clwb", "clzero", "cmov",
            "cmpccxadd", "cx8", "egpr", "enqcmd", "evex512", "fma4", "fsgsbase", "fxsr", "gfni", "hreset",
            "inline-asm-use-gpr32", "invpcid", "kl", "lwp", "mmx", "movdir64b", "movdiri", "movrs", "mwaitx", "ndd",
            "nf", "nopl", "pconfig", "pku", "ppx", "prefetchi", "ptwrite", "push2pop2", "raoint", "rdpid",
            "rdpru", "rdrnd", "rdseed", "rtm", "sahf", "serialize", "sgx", "sha", "sha512", "shstk", "sm3", "sm4",
            "sse4a", "tbm", "tsxldtrk", "uintr", "usermsr", "vaes", "vpclmulqdq", "waitpkg", "wbnoinvd", "widekl",
            "xop", "xsave", "xsavec", "xsaveopt", "xsaves", "zu",
        ], "they add instructions, and the rules do without them";
    }
}

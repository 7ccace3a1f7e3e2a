//! Features and CPUs, and what the other names in IR mean for selection.

isel_macros::patterns! { platform:
    feature float = "fp-armv8";
    feature neon: [float];
    feature half = "fullfp16": [float];
    feature half_products = "fp16fml": [half, neon];
    feature crc;
    feature rdm: [neon];
    feature dotprod: [neon];
    feature aes: [neon];
    feature sha2: [neon];
    feature sha3: [sha2];
    feature lse;
    feature lse2;
    feature first_revision = "v8.1a": [lse, crc];
    feature later_atomics = "v8.4a": [first_revision, lse2];
    feature cryptography = "crypto": [aes, sha2];
    feature outline_atomics = "outline-atomics";
    feature strict_align = "strict-align";
    feature speculation_barriers = "harden-sls-retbr";
    // LLVM has attributes and module flags for these.
    feature guarded_jumps;
    feature masked_speculation;
    feature no_plt;
    feature signed_returns;
    feature signed_leaves: [signed_returns];
    feature guarded_stack;
    feature native;

    cpu generic: [neon];
    for NAME in [
        "apple-a10", "apple-a7", "apple-a8", "apple-a9", "cortex-a34", "cortex-a35", "cortex-a53", "cortex-a57",
        "cortex-a72", "cortex-a73", "cyclone", "exynos-m3", "falkor", "kryo", "thunderx", "thunderxt81", "thunderxt83",
        "thunderxt88",
    ] {
        cpu NAME: [neon];
    }
    for NAME in [
        "a64fx", "apple-a11", "apple-a12", "apple-s4", "apple-s5", "carmel", "cortex-a55", "cortex-a65", "cortex-a65ae",
        "cortex-a75", "cortex-a76", "cortex-a76ae", "cortex-a77", "cortex-a78", "cortex-a78ae", "cortex-a78c",
        "cortex-r82", "cortex-r82ae", "cortex-x1", "exynos-m4", "exynos-m5", "neoverse-e1", "neoverse-n1",
        "thunderx2t99", "thunderx3t110", "tsv110",
    ] {
        cpu NAME: [neon, lse];
    }
    for NAME in [
        "ampere1", "ampere1a", "ampere1b", "ampere1c", "apple-a13", "apple-a14", "apple-a15", "apple-a16", "apple-a17",
        "apple-a18", "apple-a19", "apple-m1", "apple-m2", "apple-m3", "apple-m4", "apple-m5", "apple-s10", "apple-s6",
        "apple-s7", "apple-s8", "apple-s9", "c1-nano", "c1-premium", "c1-pro", "c1-ultra", "cobalt-100", "cortex-a320",
        "cortex-a510", "cortex-a520", "cortex-a520ae", "cortex-a710", "cortex-a715", "cortex-a720", "cortex-a720ae",
        "cortex-a725", "cortex-x1c", "cortex-x2", "cortex-x3", "cortex-x4", "cortex-x925", "fujitsu-monaka", "gb10",
        "grace", "neoverse-512tvb", "neoverse-n2", "neoverse-n3", "neoverse-v1", "neoverse-v2", "neoverse-v3",
        "neoverse-v3ae", "olympus", "oryon-1", "saphira",
    ] {
        cpu NAME: [neon, lse, lse2];
    }

    platform {
        triple "aarch64-unknown-linux-gnu";
        data_layout "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32";
        harmless environments [
            "eabi", "eabihf", "gnueabi", "gnueabihf", "musleabi", "musleabihf",
        ], "only 32-bit ARM tells them from the usual ABI";

        enables guarded_jumps: attributes ["branch-target-enforcement", "branch-protection-pauth-lr"];
        enables guarded_jumps: flags ["branch-target-enforcement", "branch-protection-pauth-lr"];
        enables signed_returns: attributes ["sign-return-address=non-leaf"];
        enables signed_leaves: attributes ["sign-return-address=all"];
        enables signed_returns: flags ["sign-return-address"];
        enables signed_leaves: flags ["sign-return-address-all"];
        enables guarded_stack: flags ["guarded-control-stack"];
        enables masked_speculation: attributes ["speculative_load_hardening"];
        enables no_plt: flags ["RtLibUseGOT"];
        enables first_revision: features ["+v8.1a", "+v8.2a", "+v8.3a"];
        enables cryptography: features ["+crypto"];
        enables later_atomics: features [
            "+v8.4a", "+v8.5a", "+v8.6a", "+v8.7a", "+v8.8a", "+v8.9a", "+v9a", "+v9.1a", "+v9.2a", "+v9.3a", "+v9.4a",
            "+v9.5a", "+v9.6a", "+v9.7a",
        ];

        needs_llc attributes [
            "sign-return-address-key=b_key", "branch-protection-pauth-lr", "ptrauth-returns", "ptrauth-auth-traps",
            "shadowcallstack", "speculative_load_hardening",
        ];
        harmless attributes ["sign-return-address", "sign-return-address-key"], "these are the defaults";
        harmless attributes ["guarded-control-stack"], "each call returns as that stack expects";
        needs_llc attributes ["aarch64-jump-table-hardening"];
        harmless attributes ["ptrauth-calls"], "a call that authenticates has an operand bundle, which is refused";
        harmless attributes ["use-soft-float"], "only the features decide that here";
        refuses attributes ["aarch64_*"], "the streaming mode and the state of SME would have to be switched";
        refuses attributes ["ptrauth-indirect-gotos"], "addresses of blocks are not signed";
        needs_llc flags [
            "sign-return-address-with-bkey", "branch-protection-pauth-lr", "aarch64-elf-pauthabi-platform",
            "aarch64-elf-pauthabi-version", "ptrauth-sign-personality",
        ];
        harmless flags ["tag-stack-memory-buildattr"], "each function that it concerns has `sanitize_memtag`";
        harmless flags ["ptrauth-elf-got=0"], "it is off";
        refuses flags ["ptrauth-elf-got=1"], "entries of the global offset table are not authenticated";

        refuses features [
            "+reserve-x1", "+reserve-x2", "+reserve-x3", "+reserve-x4", "+reserve-x5", "+reserve-x6", "+reserve-x7",
        ], "arguments pass in that register";
        refuses features [
            "+call-saved-x10", "+call-saved-x11", "+call-saved-x12", "+call-saved-x13", "+call-saved-x14",
            "+call-saved-x15", "+call-saved-x18", "+call-saved-x8", "+call-saved-x9",
        ], "it changes the calling convention";
        refuses features ["+harden-sls-blr"], "an indirect call may go through any register";
        refuses features ["+tagged-globals"], "addresses of globals get no tag";
        needs_llc features [
            "+execute-only", "+fix-cortex-a53-835769", "+harden-sls-retbr", "+tpidr-el1", "+tpidr-el2", "+tpidr-el3",
            "+tpidrro-el0",
        ];
        harmless features [
            "call-saved-x10", "call-saved-x11", "call-saved-x12", "call-saved-x13", "call-saved-x14", "call-saved-x15",
            "call-saved-x18", "call-saved-x8", "call-saved-x9", "execute-only", "fix-cortex-a53-835769", "fmv",
            "force-32bit-jump-tables", "harden-sls-blr", "harden-sls-nocomdat", "no-bti-at-return-twice",
            "no-neg-immediates", "reserve-x1", "reserve-x18", "reserve-x2", "reserve-x3", "reserve-x4", "reserve-x5",
            "reserve-x6", "reserve-x7", "tagged-globals", "tpidr-el1", "tpidr-el2", "tpidr-el3", "tpidrro-el0",
        ], "they change nothing here, or they are off";
        harmless features [
            "a320", "a35", "a510", "a520", "a520ae", "a53", "a55", "a57", "a64fx", "a65", "a710", "a715", "a72", "a720",
            "a720ae", "a73", "a75", "a76", "a77", "a78", "a78ae", "a78c", "addr-lsl-slow-14", "aggressive-fma",
            "aggressive-interleaving", "alternate-sextload-cvt-f32-pattern", "alu-lsl-fast", "ampere1", "ampere1a",
            "ampere1b", "ampere1c", "apple-a10", "apple-a11", "apple-a12", "apple-a13", "apple-a14", "apple-a15",
            "apple-a16", "apple-a17", "apple-a7", "apple-m4", "apple-m5", "arith-bcc-fusion", "arith-cbz-fusion",
            "ascend-store-address", "avoid-ldapur", "balance-fp-ops", "c1-nano", "c1-premium", "c1-pro", "c1-ultra",
            "carmel", "cmp-bcc-fusion", "cortex-a725", "cortex-r82", "cortex-r82ae", "cortex-x1", "cortex-x2",
            "cortex-x3", "cortex-x4", "cortex-x925", "disable-fast-inc-vl", "disable-latency-sched-heuristic",
            "disable-ldp", "disable-maximize-scalable-bandwidth", "disable-stp", "disable-unpredicated-ld-st-lower",
            "enable-select-opt", "exynos-cheap-as-move", "exynosm3", "exynosm4", "falkor", "fujitsu-monaka",
            "fuse-address", "fuse-addsub-2reg-const1", "fuse-adrp-add", "fuse-aes", "fuse-arith-logic",
            "fuse-crypto-eor", "fuse-csel", "fuse-cset", "fuse-literals", "kryo", "ldp-aligned-only",
            "max-interleave-factor-4", "neoverse512tvb", "neoversee1", "neoversen1", "neoversen2", "neoversen3",
            "neoversev1", "neoversev2", "neoversev3", "neoversev3AE", "no-sve-fp-ld1r", "no-zcz-fpr64", "olympus",
            "oryon-1", "predictable-select-expensive", "saphira", "slow-misaligned-128store", "slow-paired-128",
            "slow-strqro-store", "store-pair-suppress", "stp-aligned-only", "thunderx", "thunderx2t99", "thunderx3t110",
            "thunderxt81", "thunderxt83", "thunderxt88", "tsv110", "use-experimental-zeroing-pseudos",
            "use-fixed-over-scalable-if-equal-cost", "use-postra-scheduler", "use-reciprocal-square-root",
            "use-wzr-to-vec-move", "zcm-fpr128", "zcm-fpr32", "zcm-fpr64", "zcm-gpr32", "zcm-gpr64",
            "zcz-fp-workaround", "zcz-fpr128", "zcz-gpr32", "zcz-gpr64",
        ], "they only tune llc's later passes";
        harmless features [
            "CONTEXTIDREL2", "all", "altnzcv", "am", "amvs", "bf16", "brbe", "bti", "btie", "ccdp", "ccidx",
            "ccpp", "chk", "clrbhb", "cmh", "cmpbr", "complxnum", "cpa", "cssc", "d128", "dit",
            "ecv", "el2vmsa", "el3", "ete", "f16f32dot", "f16f32mm", "f16mm", "f32mm", "f64mm", "f8f16mm",
            "f8f32mm", "faminmax", "fgt", "flagm", "fp8", "fp8dot2", "fp8dot4", "fp8fma", "fpac", "fprcvt",
            "fptoint", "gcie", "gcs", "hbc", "hcx", "i8mm", "ite", "jsconv", "lor", "ls64", "lscp",
            "lse128", "lsfe", "lsui", "lut", "mec", "mops", "mops-go", "mpam", "mpamv2", "mte", "mtetc", "nmi", "nv",
            "occmo", "pan", "pan-rwv", "pauth", "pauth-lr", "pcdphint", "perfmon", "poe2", "pops", "predres",
            "prfm-slc-target", "rand", "ras", "rasv2", "rcpc", "rcpc-immo", "rcpc3", "rme", "sb", "sel2",
            "sm4", "sme", "sme-b16b16", "sme-f16f16", "sme-f64f64", "sme-f8f16", "sme-f8f32", "sme-fa64",
            "sme-i16i64", "sme-lutv2", "sme-mop4", "sme-tmop", "sme2", "sme2p1", "sme2p2", "sme2p3", "spe", "spe-eef",
            "specres2", "specrestrict", "ssbs", "ssve-aes", "ssve-bitperm", "ssve-fexpa", "ssve-fp8dot2",
            "ssve-fp8dot4", "ssve-fp8fma", "sve", "sve-aes", "sve-aes2", "sve-b16b16", "sve-b16mm", "sve-bfscale",
            "sve-bitperm", "sve-f16f32mm", "sve-sha3", "sve-sm4", "sve2", "sve2-aes", "sve2-bitperm", "sve2-sha3",
            "sve2-sm4", "sve2p1", "sve2p2", "sve2p3", "tev", "the", "tlb-rmi", "tlbid", "tlbiw", "tracev8.4", "trbe",
            "uaops", "v8.2a", "v8.3a", "v8.4a", "v8.5a", "v8.6a", "v8.7a", "v8.8a", "v8.9a", "v8a", "v8r",
            "v9.1a", "v9.2a", "v9.3a", "v9.4a", "v9.5a", "v9.6a", "v9.7a", "v9a", "vh", "wfxt", "xs",
        ], "they add instructions, and the rules do without them";
    }
}

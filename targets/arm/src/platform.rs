//! Features and CPUs, and what the other names in IR mean for selection.

isel_macros::patterns! { platform:
    feature vfp3 = "vfp3d16";
    feature d32;
    feature vfp3_all_single = "vfp3sp": [d32];
    feature vfp3_all = "vfp3": [vfp3, vfp3_all_single];
    feature half_conversions = "fp16";
    feature vfp4_single = "vfp4d16sp": [half_conversions];
    feature vfp4 = "vfp4d16": [vfp3, vfp4_single];
    feature neon: [vfp3_all];
    feature divide = "hwdiv-arm";
    feature pic;
    feature thumb = "thumb-mode";
    feature strict_align = "strict-align";
    feature long_calls = "long-calls";
    feature tpidrurw = "read-tp-tpidrurw";
    feature tpidruro = "read-tp-tpidruro";
    feature tpidrprw = "read-tp-tpidrprw";

    cpu generic: [vfp3];
    for NAME in ["cortex-a8", "cortex-a9"] {
        cpu NAME: [vfp3];
    }
    cpu "cortex-a5": [vfp4];
    for NAME in [
        "cortex-a12", "cortex-a15", "cortex-a17", "cortex-a32", "cortex-a35", "cortex-a510", "cortex-a53", "cortex-a55",
        "cortex-a57", "cortex-a7", "cortex-a710", "cortex-a72", "cortex-a73", "cortex-a75", "cortex-a76",
        "cortex-a76ae", "cortex-a77", "cortex-a78", "cortex-a78ae", "cortex-a78c", "cortex-x1", "cortex-x1c", "cyclone",
        "exynos-m3", "exynos-m4", "exynos-m5", "krait", "kryo", "neoverse-n1", "neoverse-n2", "neoverse-v1", "swift",
    ] {
        cpu NAME: [vfp4, divide];
    }

    platform {
        triple "armv7a-unknown-linux-gnueabihf";
        data_layout "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";

        harmless environments ["eabihf", "gnueabihf", "musleabihf", "uclibceabihf"], "they all have the hard-float ABI";

        harmless attributes ["sign-return-address=none", "sign-return-address-key"], "nothing is signed";
        refuses attributes ["interrupt", "save-fp"], "a handler would return like a function";
        refuses attributes [
            "cmse_nonsecure_call", "cmse_nonsecure_entry", "branch-target-enforcement", "sign-return-address",
        ], "only M-profile CPUs have that";
        harmless flags [
            "arm-eabi-fp-denormal", "arm-eabi-fp-exceptions", "arm-eabi-fp-number-model",
        ], "llc writes them among the build attributes";
        harmless flags ["branch-target-enforcement=0", "sign-return-address=0", "sign-return-address-all=0"], "they are off";
        harmless flags ["target-abi=aapcs", "target-abi=aapcs-linux"], "it is the ABI of these triples";

        refuses features [
            "-fpregs", "-fpregs64", "-fp64", "-vfp2", "-vfp2sp", "-vfp3d16sp", "-db", "-v4t", "-v5t", "-v5te", "-v6",
            "-v6k", "-v6m", "-v6t2", "-v7", "-v7clrex", "-v8m", "-thumb2", "+no-movt",
        ], "the rules need ARMv7-A with VFPv3";
        refuses features [
            "+noarm", "+mclass", "+armv6-m", "+armv6s-m", "+armv7-m", "+armv7e-m", "+armv8-m.base", "+armv8-m.main",
            "+armv8.1-m.main", "+big-endian-instructions",
        ], "the rules make little-endian ARM instructions";
        refuses features ["+soft-float"], "floats are computed and passed in their own registers";
        refuses features ["+execute-only"], "constants lie among the code";
        refuses features ["+harden-sls-blr"], "an indirect call may go through any register";
        harmless features [
            "aapcs-frame-chain", "big-endian-instructions", "execute-only", "fix-cmse-cve-2021-35465",
            "fix-cortex-a57-aes-1742098", "harden-sls-blr", "harden-sls-nocomdat", "harden-sls-retbr",
            "no-bti-at-return-twice", "no-movt", "no-neg-immediates", "noarm", "soft-float",
        ], "llc acts on them after selection, or they are off";
        harmless features [
            "32bit", "a12", "a15", "a17", "a32", "a35", "a5", "a53", "a55", "a57", "a7", "a72", "a73", "a75", "a76",
            "a77", "a78c", "a8", "a9", "avoid-movs-shop", "avoid-muls", "avoid-partial-cpsr", "branch-align-64",
            "cheap-predicable-cpsr", "cortex-a510", "cortex-a710", "cortex-a78", "cortex-a78ae", "cortex-x1",
            "cortex-x1c", "disable-postra-scheduler", "dont-widen-vmovs", "expand-fp-mlx", "exynos", "fpao", "fuse-aes",
            "fuse-literals", "krait", "kryo", "loop-align", "m3", "m55", "m7", "m85", "muxed-units", "mve1beat",
            "mve2beat", "mve4beat", "neon-fpmovs", "neonfp", "neoverse-v1", "no-branch-predictor", "nonpipelined-vfp",
            "prefer-ishst", "prefer-vmovsr", "prof-unpr", "r4", "r5", "r52", "r7", "ret-addr-stack", "slow-fp-brcc",
            "slow-load-D-subreg", "slow-odd-reg", "slow-vdup32", "slow-vgetlni32", "slowfpvfmx", "slowfpvmlx",
            "splat-vfp-neon", "swift", "use-mipipeliner", "use-misched", "vldn-align", "vmlx-forwarding",
            "vmlx-hazards", "wide-stride-vfp", "xscale", "zcz",
        ], "they only tune llc's later passes";
        harmless features [
            "8msecext", "aclass", "acquire-release", "aes", "armv4", "armv4t", "armv5t", "armv5te", "armv5tej", "armv6",
            "armv6-m", "armv6j", "armv6k", "armv6kz", "armv6s-m", "armv6t2", "armv7-a", "armv7-m", "armv7-r",
            "armv7e-m", "armv7k", "armv7s", "armv7ve", "armv8-a", "armv8-m.base", "armv8-m.main", "armv8-r",
            "armv8.1-a", "armv8.1-m.main", "armv8.2-a", "armv8.3-a", "armv8.4-a", "armv8.5-a", "armv8.6-a", "armv8.7-a",
            "armv8.8-a", "armv8.9-a", "armv9-a", "armv9.1-a", "armv9.2-a", "armv9.3-a", "armv9.4-a", "armv9.5-a",
            "armv9.6-a", "armv9.7-a", "atomics-32", "bf16", "cde", "cdecp0", "cdecp1", "cdecp2", "cdecp3", "cdecp4",
            "cdecp5", "cdecp6", "cdecp7", "clrbhb", "crc", "crypto", "db", "dfb", "dotprod", "dsp", "fp-armv8",
            "fp-armv8d16", "fp-armv8d16sp", "fp-armv8sp", "fp16fml", "fp64", "fpregs", "fpregs16", "fpregs64",
            "fullfp16", "hwdiv", "i8mm", "iwmmxt", "iwmmxt2", "lob", "mclass", "mp", "mve", "mve.fp", "pacbti",
            "perfmon", "r52plus", "ras", "rclass", "sb", "sha2", "thumb2", "trustzone", "v4t", "v5t", "v5te", "v6",
            "v6k", "v6m", "v6t2", "v7", "v7clrex", "v8", "v8.1a", "v8.1m.main", "v8.2a", "v8.3a", "v8.4a", "v8.5a",
            "v8.6a", "v8.7a", "v8.8a", "v8.9a", "v8m", "v8m.main", "v9.1a", "v9.2a", "v9.3a", "v9.4a", "v9.5a", "v9.6a",
            "v9.7a", "v9a", "vfp2", "vfp2sp", "vfp3d16sp", "vfp4", "vfp4sp", "virtualization",
        ], "they add instructions that the rules do without, or that all of ARMv7-A has";
    }
}

//! Features and CPUs, and what the other names in IR mean for selection.

isel_macros::patterns! { platform:
    feature vectors = "power8-vector";
    feature pc_relative = "pcrelative-memops";
    for NAME in ["ppc64le", "generic", "pwr8", "pwr9"] {
        cpu NAME: [vectors];
    }
    for NAME in ["pwr10", "pwr11", "future"] {
        cpu NAME: [vectors, pc_relative];
    }

    platform {
        triple "powerpc64le-unknown-linux-gnu";
        data_layout "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512";

        harmless flags ["target-abi=elfv2"], "it is the ABI of these triples";
        harmless flags ["Code Model=3"], "the rules make code of the medium model, which also serves the small one";
        harmless flags ["float-abi"], "llc notes it in the object, and the IR names the type of `long double`";

        refuses features [
            "-64bit", "-64bit-support", "-64bitregs", "-altivec", "-direct-move", "-fcpsgn", "-fpcvt", "-fprnd", "-fpu",
            "-fsqrt", "-hard-float", "-isa-v206-instructions", "-isa-v207-instructions", "-isel", "-ldbrx", "-popcntd",
            "-partword-atomics", "-power8-altivec", "-vsx", "+spe", "+efpu2", "+e500", "+msync", "+booke",
        ], "the rules need all of POWER8";
        refuses features [
            "+aix", "+modern-aix-as", "+aix-shared-lib-tls-model-opt", "+aix-small-local-dynamic-tls",
            "+aix-small-local-exec-tls",
        ], "only ELF is supported";
        refuses features ["+rop-protect"], "MIR cannot name the slot for the hash of the return address";
        refuses features ["+longcall"], "calls are direct";
        harmless features [
            "aix", "aix-shared-lib-tls-model-opt", "aix-small-local-dynamic-tls", "aix-small-local-exec-tls",
            "longcall", "modern-aix-as", "privileged", "rop-protect", "secure-plt",
        ], "llc acts on them after selection, or they are off";
        harmless features [
            "fast-MFLR", "fuse-add-logical", "fuse-addi-load", "fuse-addis-load", "fuse-arith-add", "fuse-back2back",
            "fuse-cmp", "fuse-logical", "fuse-logical-add", "fuse-sha3", "fuse-store", "fuse-wideimm", "fuse-zeromove",
            "fusion", "invariant-function-descriptors", "ppc-postra-sched", "ppc-prera-sched",
            "predictable-select-expensive", "recipprec", "slow-popcntd", "two-const-nr", "vectors-use-two-units",
        ], "they only tune llc's later passes";
        harmless features [
            "64bit", "64bit-support", "64bitregs", "allow-unaligned-fp-access", "altivec", "booke", "bpermd", "cmpb",
            "crbits", "crypto", "direct-move", "e500", "efpu2", "extdiv", "fcpsgn", "float128", "fpcvt", "fprnd", "fpu",
            "fre", "fres", "frsqrte", "frsqrtes", "fsqrt", "hard-float", "htm", "icbt", "isa-future-instructions",
            "isa-v206-instructions", "isa-v207-instructions", "isa-v30-instructions", "isa-v31-instructions", "isel",
            "ldbrx", "lfiwax", "mfocrf", "mma", "msync", "paired-vector-memops", "partword-atomics", "popcntd",
            "power10-vector", "power8-altivec", "power9-altivec", "power9-vector", "ppc4xx", "ppc6xx", "prefix-instrs",
            "quadword-atomics", "spe", "stfiwx", "vsx",
        ], "they add instructions that the rules do without, or that POWER8 has";
    }
}

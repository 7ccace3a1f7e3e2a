//! Features and CPUs, and what the other names in IR mean for selection.

isel_macros::patterns! { platform:
    feature vector;
    feature z13 = "load-store-on-cond-2";
    feature back_chain = "backchain";
    for NAME in ["z13", "z14", "z15", "z16", "z17", "arch11", "arch12", "arch13", "arch14", "arch15"] {
        cpu NAME: [vector, z13];
    }
    for NAME in ["z10", "z196", "zEC12"] {
        cpu NAME;
    }

    platform {
        refuses attributes ["instrument-function-entry-inlined=mcount"], "that is called before the prologue here";
        triple "s390x-unknown-linux-gnu";
        data_layout "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64";

        enables back_chain: attributes ["backchain"];
        harmless attributes [
            "packed-stack", "fentry-call", "mnop-mcount", "mrecord-mcount",
        ], "llc acts on them after selection";
        harmless flags ["s390x-visible-vector-ABI"], "llc notes it in the object";

        refuses features [
            "-distinct-ops", "-fast-serialization", "-fp-extension", "-high-word", "-interlocked-access1",
            "-load-store-on-cond", "-miscellaneous-extensions", "-population-count",
        ], "the rules need all of z13";
        refuses features ["+soft-float"], "floats are computed and passed in their own registers";
        harmless features ["soft-float", "unaligned-symbols"], "they are off, or show in the alignment of each symbol";
        harmless features [
            "bear-enhancement", "concurrent-functions", "deflate-conversion", "dfp-packed-conversion",
            "dfp-zoned-conversion", "distinct-ops", "enhanced-dat-2", "enhanced-sort", "execution-hint",
            "fast-serialization", "fp-extension", "guarded-storage", "high-word", "insert-reference-bits-multiple",
            "interlocked-access1", "load-and-trap", "load-and-zero-rightmost-byte", "load-store-on-cond",
            "message-security-assist-extension12", "message-security-assist-extension3",
            "message-security-assist-extension4", "message-security-assist-extension5",
            "message-security-assist-extension7", "message-security-assist-extension8",
            "message-security-assist-extension9", "miscellaneous-extensions", "miscellaneous-extensions-2",
            "miscellaneous-extensions-3", "miscellaneous-extensions-4", "nnp-assist", "population-count",
            "processor-activity-instrumentation", "processor-assist", "reset-dat-protection",
            "reset-reference-bits-multiple", "test-pending-external-interruption", "transactional-execution",
            "vector-enhancements-1", "vector-enhancements-2", "vector-enhancements-3", "vector-packed-decimal",
            "vector-packed-decimal-enhancement", "vector-packed-decimal-enhancement-2",
            "vector-packed-decimal-enhancement-3",
        ], "they add instructions that the rules do without, or that z13 has";
    }
}

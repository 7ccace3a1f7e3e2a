//! Features and CPUs, and what the other names in IR mean for selection.

isel_macros::patterns! { platform:
    feature soft_float = "soft-float";
    feature soft_products = "soft-mul-div";
    feature pic;
    cpu v8;
    cpu v7: [soft_products];
    for NAME in [
        "at697e", "at697f", "f934", "generic", "gr712rc", "gr740", "hypersparc", "leon2", "leon3", "leon4", "ma2080",
        "ma2085", "ma2100", "ma2150", "ma2155", "ma2450", "ma2455", "ma2480", "ma2485", "ma2x5x", "ma2x8x", "myriad2",
        "myriad2.1", "myriad2.2", "myriad2.3", "niagara", "niagara2", "niagara3", "niagara4", "sparclet", "sparclite",
        "sparclite86x", "supersparc", "tsc701", "ultrasparc", "ultrasparc3", "v9",
    ] {
        cpu NAME;
    }

    platform {
        triple "sparc-unknown-linux-gnu";
        data_layout "E-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64";

        refuses features ["+64bit"], "the rules make code of 32 bits";
        refuses features [
            "+no-fmuls", "+no-fsmuld", "+fixallfdivsqrt",
        ], "the rules use the instructions that it avoids";
        refuses features [
            "+reserve-i0", "+reserve-i1", "+reserve-i2", "+reserve-i3", "+reserve-i4", "+reserve-i5", "+reserve-o0",
            "+reserve-o1", "+reserve-o2", "+reserve-o3", "+reserve-o4", "+reserve-o5",
        ], "arguments pass in that register";
        harmless features [
            "64bit", "detectroundchange", "fix-tn0009", "fix-tn0010", "fix-tn0011", "fix-tn0012", "fix-tn0013",
            "fixallfdivsqrt", "insertnopload", "no-fmuls", "no-fsmuld", "no-predictor", "reserve-g1", "reserve-g5",
            "reserve-g6", "reserve-g7", "reserve-i0", "reserve-i1", "reserve-i2", "reserve-i3", "reserve-i4",
            "reserve-i5", "reserve-o0", "reserve-o1", "reserve-o2", "reserve-o3", "reserve-o4", "reserve-o5",
            "slow-rdpc",
        ], "llc acts on them after selection, or they are off";
        harmless features [
            "crypto", "deprecated-v8", "hard-quad-float", "hasleoncasa", "hasumacsmac", "leon", "leoncyclecounter",
            "leonpwrpsr", "osa2011", "popc", "ua2005", "ua2007", "v8plus", "v9", "vis", "vis2", "vis3",
        ], "they add instructions, and the rules do without them";
    }
}

//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["r"] [intregs];
        constraint ["f", "e"] [fpregs, lowdfpregs];
        constraint ["m", "o"] [intregs] memory ["0"];
        assembly_pairs [o0_o1, o2_o3, o4_o5, l0_l1, l2_l3, l4_l5, l6_l7];
        register_name "r" [g0..=g7, o0..=o7, l0..=l7, i0..=i7];
        register_name "cc" [icc];
        assembly_exit intregs "mov @1, $@0\nba @2\nnop";
    }
}

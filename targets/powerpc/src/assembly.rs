//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["r"] [gprc, g8rc];
        constraint ["b"] [gprc_and_gprc_nor0, g8rc_and_g8rc_nox0];
        constraint ["f", "d", "ws", "ww"] [f4rc, f8rc] among [f0..=f31];
        constraint ["v"] [vrrc] among [v0..=v31];
        constraint ["wa", "wd", "wf"] [f4rc, f8rc, vrrc] among [f0..=f31, v0..=v31];
        constraint ["m", "o", "Q", "Z", "es"] [g8rc_and_g8rc_nox0] memory [];
        register_name "r" [x0..=x31];
        register_name "cc" [cr0];
        register_name "ctr" [ctr8];
        register_name "lr" [lr8];
        register_name "xer" [carry];
        assembly_exit gprc "li $@0, @1\nb @2";
    }
}

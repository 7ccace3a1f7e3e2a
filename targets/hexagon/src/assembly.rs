//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["r"] [intregs, doubleregs];
        constraint ["v"] [hvxvr, hvxwr];
        constraint ["m", "o"] [intregs] memory ["0"];
        assembly_exit intregs "$@0 = #@1\njump @2";
    }
}

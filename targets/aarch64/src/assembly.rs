//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["r"] [gpr32common, gpr64common];
        constraint ["w"] [fpr16, fpr32, fpr64, fpr128];
        constraint ["x"] [fpr16, fpr32, fpr64, fpr128] among [q0..=q15];
        constraint ["y"] [fpr16, fpr32, fpr64, fpr128] among [q0..=q7];
        constraint ["m", "o", "Q"] [gpr64common] memory [];
        register_name "v" [q0..=q31];
        register_name "r" [x0..=x28, fp, lr];
        register_name "x29" [fp];
        register_name "x30" [lr];
        register_name "cc" [nzcv];
        register_name "z" [q0..=q31];
        idle_registers ["ffr", "fpsr", "p"];
        flag_output gpr32common "cset ${@0:w}, @1";
        assembly_exit gpr32common "mov ${@0:w}, #@1\nb @2";
    }
}

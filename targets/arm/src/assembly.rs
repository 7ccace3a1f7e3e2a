//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["r", "l"] [gprnopc];
        constraint ["w"] [spr, dpr, qpr];
        constraint ["t"] [spr, dpr, qpr] among [d0..=d15];
        constraint ["x"] [spr, dpr, qpr] among [d0..=d7];
        constraint ["m", "o", "Q", "Um", "Un", "Uq", "Us", "Ut", "Uv", "Uy"] [gprnopc] memory [];
        // The others may hold the address of the frame.
        assembly_pairs [r0_r1, r2_r3, r4_r5, r8_r9];
        pair_modifier ["Q", ""];
        pair_modifier ["R", "H"];
        register_name "r" [r0..=r12, sp, lr];
        register_name "cc" [cpsr];
        idle_registers ["fpscr"];
        assembly_exit gprnopc "mov $@0, #@1\nb @2";
    }
}

//! Registers and the runtime. `llc` adds the saves of windows, and fills delay slots.

isel_macros::patterns! { machine:
    architectures "sparc";
    byte_order big;
    stack o6, align 8;
    device {
        space 0, aligned 8;
    }

    runtime {
        excludes [soft_float, soft_products];
        fixed_alignment;
        symbol_step 0;
    }

    register g0 = 0;
    flags icc;
    flags fcc0;
    flags y;

    class intregs: [i32] = [g0..=g7, o0..=o7, l0..=l7, i0..=i7];
    tuple intpair: [v2i32] = [sub_even, sub_odd] of intregs, align 2, high_first;
    class fpregs: [f32] = [f0..=f31];
    tuple lowdfpregs: [f64] = [sub_even, sub_odd] of fpregs, align 2, high_first, registers [d0..=d15];
    merge [load, store] into [v2i32];

    imm Int32: i32;
    imm Small: i32 in -4096..=4095;
}

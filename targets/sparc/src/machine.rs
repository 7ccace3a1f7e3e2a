//! Registers and the calling convention. `llc` adds the saves of windows, and fills delay slots.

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

    // `longjmp` reloads the window from the stack, as it was at its latest save.
    for (NAME, MASK) in [(c, csr), (returns_twice, rtcsr)] {
        convention NAME {
            words [o0..=o5];
            window [o0..=o5, o0_o1, o2_o3, o4_o5] as [i0..=i5, i0_i1, i2_i3, i4_i5];
            results i32: [o0..=o5], v2i32: [o0_o1, o2_o3, o4_o5];
            results f32: [f0..=f3], f64: [d0, d1];
            result_address stack 64;
            stack_offset 92;
            caller_copies;
            refuses_split_vectors;
            refuses [f128];
            preserved MASK;
            va_list [stack];
        }
    }

    imm Int32: i32;
    imm Small: i32 in -4096..=4095;
}

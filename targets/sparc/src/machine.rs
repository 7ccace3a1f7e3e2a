//! Registers and the runtime. `llc` adds the saves of windows, and fills delay slots.

isel_macros::patterns! { machine:
    architectures "sparc";
    byte_order big;
    stack o6, align 8;
    device {
        space 0, aligned 8;
    }

    runtime {
        llc_flags ["-start-after=sparc-isel"];
        frame_register i6;
        return_register i7;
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

    numbers [g0..=g7, o0..=o7, l0..=l7, i0..=i7];
    numbers [f0..=f31];
    // A scratch register for large frames, the system's three, the frame pointer and the return address.
    reserved [g1, g5..=g7, i6, i7];
    order [i0..=i5, g2..=g4, l0..=l7, o0..=o5, o7];
    for (R, NAME) in [
        (g2, "reserve-g2"), (g3, "reserve-g3"), (g4, "reserve-g4"), (l0, "reserve-l0"), (l1, "reserve-l1"),
        (l2, "reserve-l2"), (l3, "reserve-l3"), (l4, "reserve-l4"), (l5, "reserve-l5"), (l6, "reserve-l6"),
        (l7, "reserve-l7"),
    ] {
        feature [<reserve_ R>] = NAME;
        #[feature([<reserve_ R>])] reserved [R];
    }

    imm Int32: i32;
    imm Small: i32 in -4096..=4095;
}

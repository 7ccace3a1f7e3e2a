//! Registers and the runtime.

isel_macros::patterns! { machine:
    architectures "aarch64", "arm64";
    byte_order little;
    pointer 0: i64;
    stack sp, align 16;
    jump_tables "label-difference32", min_cases 7;

    runtime {
        strict_alignment [strict_align];
        llc_flags ["-start-after=aarch64-isel"];
        exception_registers [x0, x1];
        frame_register fp;
        frame_records;
        return_register lr;
    }

    subreg sub_32 = 0..32;
    subreg hsub = 0..16;
    subreg ssub = 0..32;
    subreg dsub = 0..64;

    register wzr = 0;
    register xzr = 0;
    flags nzcv;
    register fpcr;

    // Register 31 is zero for some operands and the stack pointer for others.
    class gpr32: [i32] = [w0..=w30, wzr];
    class gpr32sp: [i32] = [w0..=w30, wsp];
    class gpr32common: [i32] = [w0..=w30];
    class gpr64: [i64] = [x0..=x28, fp, lr, xzr] { sub_32: gpr32 }
    class gpr64sp: [i64] = [x0..=x28, fp, lr, sp] { sub_32: gpr32sp }
    class gpr64common: [i64] = [x0..=x28, fp, lr] { sub_32: gpr32common }
    // The registers that a function's epilogue leaves alone.
    class tcgpr64: [i64] = [x0..=x18] { sub_32: gpr32common }
    class tcgprx17: [i64] = [x17] { sub_32: gpr32common }

    #[feature(float)] {
        class fpr16: [f16] = [h0..=h31];
        class fpr32: [f32] = [s0..=s31] { hsub: fpr16 }
        class fpr64: [f64, v8i8, v4i16, v2i32, v1i64, v4f16, v2f32, v1f64] = [d0..=d31] { hsub: fpr16, ssub: fpr32 }
        class fpr128: [f128, v16i8, v8i16, v4i32, v2i64, v8f16, v4f32, v2f64] = [q0..=q31] { hsub: fpr16, ssub: fpr32, dsub: fpr64 }
    }

    numbers [x0..=x28, fp, lr, sp];
    numbers [xzr] from 31;
    numbers [q0..=q31];
    // Those that need no saving come first, and among them those in which nothing passes.
    order [x8..=x17, x0..=x7, x19..=x28, lr, fp];
    order [d16..=d31, d0..=d15];
    // Some systems keep it for themselves.
    reserved [x18];
    for (R, NAME) in [
        (x9, "reserve-x9"), (x10, "reserve-x10"), (x11, "reserve-x11"), (x12, "reserve-x12"), (x13, "reserve-x13"),
        (x14, "reserve-x14"), (x15, "reserve-x15"), (x20, "reserve-x20"), (x21, "reserve-x21"), (x22, "reserve-x22"),
        (x23, "reserve-x23"), (x24, "reserve-x24"), (x25, "reserve-x25"), (x26, "reserve-x26"), (x27, "reserve-x27"),
        (x28, "reserve-x28"), (lr, "reserve-lr-for-ra"),
    ] {
        feature [<reserve_ R>] = NAME;
        #[feature([<reserve_ R>])] reserved [R];
    }

    imm Int32: i32;
    imm Int64: i64;
}

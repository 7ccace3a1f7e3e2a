//! The rounding mode.

isel_macros::patterns! { rounding:
    #[intrinsic("llvm.arm.get.fpscr")] #[effect(other)]
    op float_status() -> i32;
    #[assembly("vmrs $0, fpscr")]
    inst READ_FPSCR() -> gprnopc = float_status();
    #[intrinsic("llvm.arm.set.fpscr")] #[effect(other)]
    op set_float_status(status: i32);
    #[ends("14, $noreg")] #[writes(fpscr)]
    inst VMSR(status: gprnopc) = set_float_status(status);

    // It is numbered as C's `FLT_ROUNDS` is.
    #[intrinsic("llvm.get.rounding")] #[effect(other)]
    op rounding_mode() -> i32;
    expand rounding_mode: rounding_mode() => and(add(srl(float_status(), 22), 1), 3);
    #[intrinsic("llvm.set.rounding")] #[effect(other)]
    op set_rounding_mode(mode: i32) = set_float_status(or(and(float_status(), -0xc0_0001), shl(and(add(mode, -1), 3), 22)));
}

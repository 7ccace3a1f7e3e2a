//! The rounding mode.

isel_macros::patterns! { rounding:
    #[effect(other)]
    op float_status() -> i32;
    #[assembly("vmrs $0, fpscr")]
    inst READ_FPSCR() -> gprnopc = float_status();

    // It is numbered as C's `FLT_ROUNDS` is.
    #[intrinsic("llvm.get.rounding")] #[effect(other)]
    op rounding_mode() -> i32;
    expand rounding_mode: rounding_mode() => and(add(srl(float_status(), 22), 1), 3);
}

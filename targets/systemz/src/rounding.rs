//! The rounding mode.

isel_macros::patterns! { rounding:
    #[intrinsic("llvm.s390.efpc")] #[effect(other)]
    op float_control() -> i32;
    #[reads(fpc)]
    inst EFPC() -> gr32bit = float_control();
    #[intrinsic("llvm.s390.sfpc")] #[effect(other)]
    op set_float_control(x: i32);
    #[writes(fpc)]
    inst SFPC(x: gr32bit) = set_float_control(x);

    // It is numbered as C's `FLT_ROUNDS` is.
    #[intrinsic("llvm.get.rounding")] #[effect(other)]
    op rounding_mode() -> i32;
    expand rounding_mode: rounding_mode() => and(srl(0b11_10_00_01, shl(and(float_control(), 3), 1)), 3);
}

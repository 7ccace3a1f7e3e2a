//! The rounding mode.

isel_macros::patterns! { rounding:
    #[effect(other)]
    op float_status() -> f64;
    #[reads(rm)]
    inst MFFS() -> f8rc = float_status();

    // It is numbered as C's `FLT_ROUNDS` is.
    #[intrinsic("llvm.get.rounding")] #[effect(other)]
    op rounding_mode() -> i32;
    expand rounding_mode: rounding_mode() => and(srl(0b11_10_00_01, shl(and(trunc(bitcast(float_status()): i64), 3), 1)), 3);
}

//! The rounding mode.

isel_macros::patterns! { rounding:
    #[intrinsic("llvm.ppc.readflm")] #[effect(other)]
    op float_status() -> f64;
    #[reads(rm)]
    inst MFFS() -> f8rc = float_status();
    // Each gives the status as it was.
    for (NAME, T, CLASS) in [(setflm, f64, f8rc), (setrnd, i32, gprc)] {
        #[intrinsic("llvm.ppc", NAME)] #[effect(other)]
        op NAME(x: T) -> f64;
        #[reads(rm)] #[writes(rm)]
        inst [<NAME:upper>](x: CLASS) -> f8rc = NAME(x);
    }

    // It is numbered as C's `FLT_ROUNDS` is.
    #[intrinsic("llvm.get.rounding")] #[effect(other)]
    op rounding_mode() -> i32;
    expand rounding_mode: rounding_mode() => and(srl(0b11_10_00_01, shl(and(trunc(bitcast(float_status()): i64), 3), 1)), 3);
}

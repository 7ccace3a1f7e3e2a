//! The rounding mode, and the registers that control floats and gather their exceptions.

isel_macros::patterns! { rounding:
    #[effect(other)] {
        #[intrinsic("llvm.aarch64.get.fpcr")]
        op float_control() -> i64;
        #[intrinsic("llvm.aarch64.set.fpcr")]
        op set_float_control(bits: i64);
    }
    format FloatControl(reads, t) = [0b1101010100, reads: 1, 0b11_011_0100_0100_000, t: 5];
    #[reads(fpcr)]
    inst MRS_FPCR() -> d: gpr64 = float_control() encodes FloatControl(1, d);
    #[writes(fpcr)]
    inst MSR_FPCR(bits: gpr64) = set_float_control(bits) encodes FloatControl(0, bits);

    // It is numbered as C's `FLT_ROUNDS` is.
    #[intrinsic("llvm.get.rounding")] #[effect(other)]
    op rounding_mode() -> i32;
    expand rounding_mode: rounding_mode() => trunc(and(add(srl(float_control(), 22), 1), 3));
    #[intrinsic("llvm.set.rounding")] #[effect(other)]
    op set_rounding_mode(mode: i32);
    expand set_rounding_mode: set_rounding_mode(mode)
        => set_float_control(or(and(float_control(), -0xc0_0001), shl(zext(and(sub(mode, 1), 3)), 22)));

    #[effect(other)] {
        #[intrinsic("llvm.aarch64.get.fpsr")]
        op float_status() -> i64;
        #[intrinsic("llvm.aarch64.set.fpsr")]
        op set_float_status(bits: i64);
    }
    register fpsr;
    format FloatStatus(reads, t) = [0b1101010100, reads: 1, 0b11_011_0100_0100_001, t: 5];
    #[reads(fpsr)]
    inst MRS_FPSR() -> d: gpr64 = float_status() encodes FloatStatus(1, d);
    #[writes(fpsr)]
    inst MSR_FPSR(bits: gpr64) = set_float_status(bits) encodes FloatStatus(0, bits);
}

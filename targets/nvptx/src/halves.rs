//! The intrinsics on floats of 16 bits and on their pairs. A `bfloat` is held as the `half` with the same bits.

isel_macros::patterns! { halves:
    for (NAME, T, CLASS) in [(f16, f16, b16), (f16x2, v2f16, b32)] {
        #[intrinsic("llvm.nvvm.fma.rn", NAME)]
        op [<fused_ NAME>](a: T, b: T, c: T) -> T means fma(a, b, c);
        inst [<INT_NVVM_FMA_rn_ NAME>](a: CLASS, b: CLASS, c: CLASS) -> CLASS = [<fused_ NAME>](a, b, c);
        #[intrinsic("llvm.nvvm.ex2.approx", T)]
        op [<rough_exp2_ NAME>](x: T) -> T means fexp2(x);
        inst [<EX2_APPROX_ NAME>](x: CLASS) -> CLASS = [<rough_exp2_ NAME>](x);
    }
    for (INTRINSIC, MODE, TYPES) in [
        ("rn.ftz", rn_ftz, [(f16, f16, b16), (f16x2, v2f16, b32)]),
        ("rn.sat", rn_sat, [(f16, f16, b16), (f16x2, v2f16, b32)]),
        ("rn.ftz.sat", rn_ftz_sat, [(f16, f16, b16), (f16x2, v2f16, b32)]),
        ("rn.ftz.relu", rn_ftz_relu, [(f16, f16, b16), (f16x2, v2f16, b32)]),
        ("rn.relu", rn_relu, [(f16, f16, b16), (f16x2, v2f16, b32)]),
        ("rn.relu", rn_relu, [(bf16, f16, b16), (bf16x2, v2f16, b32)]),
        (rn, rn, [(bf16, f16, b16), (bf16x2, v2f16, b32)]),
    ] {
        for (NAME, T, CLASS) in TYPES {
            #[intrinsic("llvm.nvvm.fma", INTRINSIC, NAME)]
            op [<fma_ MODE _ NAME>](a: T, b: T, c: T) -> T opaque "it flushes or clamps, or no type has its precision";
            inst [<INT_NVVM_FMA_ MODE _ NAME>](a: CLASS, b: CLASS, c: CLASS) -> CLASS = [<fma_ MODE _ NAME>](a, b, c);
        }
    }
    // LLVM's opcodes for a maximum are spelt so.
    for (KIND, STEM) in [(fmin, FMIN), (fmax, FMAN)] {
        for (INTRINSIC, MODE, T, CLASS) in [
            (f16, f16, f16, b16), (f16x2, f16x2, v2f16, b32), ("ftz.f16", ftz_f16, f16, b16), ("ftz.f16x2", ftz_f16x2, v2f16, b32),
            ("nan.f16", NaN_f16, f16, b16), ("nan.f16x2", NaN_f16x2, v2f16, b32),
            ("ftz.nan.f16", ftz_NaN_f16, f16, b16), ("ftz.nan.f16x2", ftz_NaN_f16x2, v2f16, b32),
            (bf16, bf16, f16, b16), (bf16x2, bf16x2, v2f16, b32), ("nan.bf16", NaN_bf16, f16, b16), ("nan.bf16x2", NaN_bf16x2, v2f16, b32),
        ] {
            #[intrinsic("llvm.nvvm", KIND, INTRINSIC)]
            op [<KIND _ MODE:lower>](a: T, b: T) -> T opaque "it has a NaN of its own";
            inst [<INT_NVVM_ STEM _ MODE>](a: CLASS, b: CLASS) -> CLASS = [<KIND _ MODE:lower>](a, b);
        }
    }
    for (INTRINSIC, NAME, T, CLASS) in [
        ("fabs.f16", ABS_F16, f16, b16), ("fabs.v2f16", ABS_F16X2, v2f16, b32), ("fabs.bf16", ABS_BF16, f16, b16), ("fabs.v2bf16", ABS_BF16X2, v2f16, b32),
        ("neg.bf16", INT_NVVM_NEG_BF16, f16, b16), ("neg.bf16x2", INT_NVVM_NEG_BF16X2, v2f16, b32),
    ] {
        #[intrinsic("llvm.nvvm", INTRINSIC)]
        op [<NAME:lower>](x: T) -> T opaque "it has a NaN of its own";
        inst NAME(x: CLASS) -> CLASS = [<NAME:lower>](x);
    }

    // The 64 in a conversion's mode clamps at zero.
    for (INTRINSIC, TAG, MODE) in [(rn, rn, 5), (rz, rz, 6), ("rn.relu", rn_relu, 69), ("rz.relu", rz_relu, 70)] {
        for PAIR in [f16x2, bf16x2] {
            #[intrinsic("llvm.nvvm", [<ff2 PAIR>], INTRINSIC)]
            op [<to_ PAIR _ TAG>](high: f32, low: f32) -> v2f16 opaque "it has a rounding of its own";
            inst [<CVT_ PAIR _ TAG>] as [<CVT_ PAIR _f32>](high: b32, low: b32, mode: Int = MODE) -> b32 = [<to_ PAIR _ TAG>](high, low);
        }
        #[intrinsic("llvm.nvvm.f2bf16", INTRINSIC)]
        op [<to_bf16_ TAG>](x: f32) -> f16 opaque "it has a rounding of its own";
        inst [<CVT_bf16_ TAG>] as CVT_bf16_f32(x: b32, mode: Int = MODE) -> b16 = [<to_bf16_ TAG>](x);
    }
}

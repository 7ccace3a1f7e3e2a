//! Functions of one `half`, which lies in the low bits of a word.

isel_macros::patterns! { half_functions:
    #[reads(mode, exec)] {
        for (OP, NAME) in [(ffloor, FLOOR), (fceil, CEIL), (ftrunc, TRUNC), (froundeven, RNDNE)] {
            inst [<V_ NAME _F16_e64>](how: Int = 0, x: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32 = to_half(OP(from_half(x)));
        }
        for (OP, NAME) in [(fminnum, MIN), (fmaxnum, MAX)] {
            inst [<V_ NAME _F16_e64>](am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32
                = to_half(OP(from_half(a), from_half(b)));
        }
        for (SINGLE, INTRINSIC, NAME) in [
            (reciprocal_f32, rcp, RCP), (inverse_root_f32, rsq, RSQ), (rough_root_f32, sqrt, SQRT), (rough_exp2, exp2, EXP),
            (rough_log2, log, LOG), (sine_of_turns, sin, SIN), (cosine_of_turns, cos, COS),
        ] {
            #[intrinsic("llvm.amdgcn", INTRINSIC, f16)]
            op [<half_ INTRINSIC>](x: i32) -> i32 means to_half(SINGLE(from_half(x)));
            inst [<V_ NAME _F16_e64>](how: Int = 0, x: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32 = [<half_ INTRINSIC>](x);
        }
        #[intrinsic("llvm.amdgcn.fract.f16")]
        op half_fraction(x: i32) -> i32 means to_half(select(
            fcmp<ogt>(fraction_f32(from_half(x)), 0.99951171875), 0.99951171875, fraction_f32(from_half(x)),
        ));
        #[intrinsic("llvm.amdgcn.frexp.mant.f16")]
        op half_mantissa(x: i32) -> i32 opaque "no operation takes a float apart";
        #[intrinsic("llvm.amdgcn.frexp.exp.i16.f16")]
        op half_exponent(x: i32) -> i32 opaque "no operation takes a float apart";
        for (OP, NAME) in [(half_fraction, FRACT), (half_mantissa, FREXP_MANT), (half_exponent, FREXP_EXP_I16)] {
            inst [<V_ NAME _F16_e64>](how: Int = 0, x: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32 = OP(x);
        }

        for (COND, NAME) in [
            (oeq, EQ), (one, LG), (olt, LT), (ole, LE), (ogt, GT), (oge, GE), (ord, O),
            (une, NEQ), (ueq, NLG), (uge, NLT), (ugt, NLE), (ule, NGT), (ult, NGE), (uno, U),
        ] {
            inst [<V_CMP_ NAME _F16_e64>](am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, clamp: Int = 0) -> sgpr_64
                = ballot(fcmp<COND>(from_half(a), from_half(b)));
        }

        // Unlike the others, these leave the high half of their result as it was.
        #[intrinsic("llvm.amdgcn.fmed3.f16")]
        op half_median(a: i32, b: i32, c: i32) -> i32 opaque "its result for a NaN depends on the mode";
        #[intrinsic("llvm.amdgcn.div.fixup.f16")]
        op settle_half_quotient(x: i32, divisor: i32, dividend: i32) -> i32 opaque "it is a step of a division";
        for (OP, NAME) in [(half_median, MED3_F16), (settle_half_quotient, DIV_FIXUP_F16_gfx9)] {
            inst [<V_ NAME _e64>](
                am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, cm: Int = 0, c: vgpr_32, clamp: Int = 0, scale: Int = 0, halves: Int = 0,
            ) -> vgpr_32 = OP(a, b, c);
        }
    }

    // After one step the quotient is right in single precision, which is enough to round it again.
    #[priority(3)]
    rule half_quotient: to_half(fdiv(from_half(a), from_half(b))) => {
        let dividend = V_CVT_F32_F16_e64(a);
        let divisor = V_CVT_F32_F16_e64(b);
        let inverse = V_RCP_F32_e64(divisor);
        let first = V_MUL_F32_e64(dividend, inverse);
        let second = V_FMA_F32_e64(V_FMA_F32_e64(divisor, first, dividend, am = 1), inverse, first);
        V_AND_B32_e64(V_DIV_FIXUP_F16_gfx9_e64(V_CVT_F16_F32_e64(second), b, a), S_MOV_B32(0xffff))
    };
    // No half is tiny as a float.
    #[approximate]
    expand logarithm_of_half: flog2(x @ from_half(_)) => rough_log2(x);
}

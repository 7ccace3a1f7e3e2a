//! Quotients and square roots, from estimates.

isel_macros::patterns! { division:
    // Each float is scaled by a little less than a power of two, so that it is never too large.
    fragment estimate_i32(y) = fptoui(fmul(reciprocal_f32(uitofp(y)), 4294966784.0));
    fragment improved(estimate, y) = add(estimate, mulhu(estimate, mul(neg(y), estimate)));
    // The quotient by the improved reciprocal is at most two too small.
    op corrected<T: int>(x: T, y: T, quotient: T) -> T means {
        let rest = sub(x, mul(quotient, y));
        let is_short = icmp<uge>(rest, y);
        let better = select(is_short, add(quotient, 1), quotient);
        select(icmp<uge>(select(is_short, sub(rest, y), rest), y), add(better, 1), better)
    };
    expand corrected: corrected(x: T, y, quotient) => {
        let rest = sub(x, mul(quotient, y));
        let is_short = icmp<uge>(rest, y);
        let better = select(is_short, add(quotient, 1), quotient);
        select(icmp<uge>(select(is_short, sub(rest, y), rest), y), add(better, 1), better)
    };
    expand unsigned_quotient: udiv(x: i32, y) => {
        let estimate = estimate_i32(y): i32;
        corrected(x, y, mulhu(x, improved(estimate, y)))
    };
    expand long_quotient: udiv(x: i64, y) => {
        let scaled = fmul(reciprocal_f32(fma(uitofp(high(y)), 4294967296.0, uitofp(low(y)))), 18446739675663040512.0);
        let upper = ftrunc(fmul(scaled, 2.3283064365386963e-10));
        let estimate = build_pair(fptoui(fma(upper, -4294967296.0, scaled)): i32, fptoui(upper));
        let better = improved(estimate, y);
        corrected(x, y, mulhu(x, improved(better, y)))
    };
    expand signed_quotient: sdiv(x: T, y) => {
        let sign = sra(xor(x, y), { T.bits() - 1 });
        sub(xor(udiv(abs(x), abs(y)), sign), sign)
    };

    #[reads(exec)]
    inst V_CMP_NE_U32_e32(zero: Int = 0, x: vgpr_32) -> vcc means in_scc(icmp<ne>(x: i32, 0));
    for (F, CLASS) in [(F32, vgpr_32), (F64, vreg_64)] {
        #[reads(mode, exec)] {
            inst [<V_DIV_SCALE_ F _e64>](
                xm: Int = 0, x: CLASS, bm: Int = 0, divisor: CLASS, am: Int = 0, dividend: CLASS, clamp: Int = 0, scale: Int = 0,
            ) -> (CLASS, sgpr_64) opaque "it scales a quotient's operands away from the ends of their range";
            inst [<V_DIV_FMAS_ F _e64>](
                am: Int = 0, a: CLASS, bm: Int = 0, b: CLASS, cm: Int = 0, c: CLASS, clamp: Int = 0, scale: Int = 0, is_scaled: vcc,
            ) -> CLASS opaque "it undoes the scaling before it rounds";
            inst [<V_DIV_FIXUP_ F _e64>](
                xm: Int = 0, x: CLASS, bm: Int = 0, divisor: CLASS, am: Int = 0, dividend: CLASS, clamp: Int = 0, scale: Int = 0,
            ) -> CLASS opaque "it settles a quotient's special cases";
        }
    }
    // The first source of a scaling must be the very register of one of the others.
    rule single_quotient: fdiv(a: f32, b) => {
        let top = a as vgpr_32;
        let bottom = b as vgpr_32;
        let (divisor, _ignored) = V_DIV_SCALE_F32_e64(bottom, bottom, top);
        let (dividend, is_scaled) = V_DIV_SCALE_F32_e64(top, bottom, top);
        let rough = V_RCP_F32_e64(divisor);
        let inverse = V_FMA_F32_e64(V_FMA_F32_e64(divisor, rough, S_MOV_B32(0x3f80_0000), am = 1), rough, rough);
        let first = V_MUL_F32_e64(dividend, inverse);
        let second = V_FMA_F32_e64(V_FMA_F32_e64(divisor, first, dividend, am = 1), inverse, first);
        let rest = V_FMA_F32_e64(divisor, second, dividend, am = 1);
        V_DIV_FIXUP_F32_e64(V_DIV_FMAS_F32_e64(rest, inverse, second, V_CMP_NE_U32_e32(MASK_BIT(is_scaled))), b, a)
    };
    rule double_quotient: fdiv(a: f64, b) => {
        let top = a as vreg_64;
        let bottom = b as vreg_64;
        let (divisor, _ignored) = V_DIV_SCALE_F64_e64(bottom, bottom, top);
        let (dividend, is_scaled) = V_DIV_SCALE_F64_e64(top, bottom, top);
        let one = S_MOV_B64_IMM_PSEUDO(0x3ff0_0000_0000_0000);
        let rough = V_RCP_F64_e64(divisor);
        let better = V_FMA_F64_e64(rough, V_FMA_F64_e64(divisor, rough, one, am = 1), rough);
        let inverse = V_FMA_F64_e64(better, V_FMA_F64_e64(divisor, better, one, am = 1), better);
        let first = V_MUL_F64_e64(dividend, inverse);
        let rest = V_FMA_F64_e64(divisor, first, dividend, am = 1);
        V_DIV_FIXUP_F64_e64(V_DIV_FMAS_F64_e64(rest, inverse, first, V_CMP_NE_U32_e32(MASK_BIT(is_scaled))), b, a)
    };
    // The remainders of these methods can be denormal.
    #[feature(flushes_denormals)] #[priority(1)] {
        expand quotient_in_double: fdiv(a: f32, b) => fptrunc(fdiv(fpext(a): f64, fpext(b)));
        expand root_in_double: fsqrt(x: f32) => fptrunc(fsqrt(fpext(x): f64));
    }

    // The estimate is off by at most one place, and the remainders show to which side.
    expand single_root: fsqrt(x: f32) => {
        let is_tiny = fcmp<olt>(x, 1.262177448353619e-29);
        let scaled = fmul(x, select(is_tiny, 4294967296.0, 1.0));
        let root = rough_root_f32(scaled);
        let below = bitcast(add(bitcast(root): i32, -1)): f32;
        let above = bitcast(add(bitcast(root): i32, 1)): f32;
        let lowered = select(fcmp<ole>(fma(fneg(below), root, scaled), 0.0), below, root);
        let nearest = select(fcmp<ogt>(fma(fneg(above), root, scaled), 0.0), above, lowered);
        select(is_own_root(x), x, select(fcmp<oge>(x, 0.0), fmul(nearest, select(is_tiny, 0.0000152587890625, 1.0)), root))
    };
    // Goldschmidt's iteration refines the root and half its inverse together.
    expand double_root: fsqrt(x: f64) => {
        let is_tiny = fcmp<olt>(x, 1.2882297539194267e-231);
        let scaled = fmul(x, select(is_tiny, 1.157920892373162e77, 1.0));
        let inverse = inverse_root_f64(scaled);
        let (rough, rough_half) = (fmul(scaled, inverse), fmul(inverse, 0.5));
        let error = fma(fneg(rough_half), rough, 0.5);
        let (first, half) = (fma(rough, error, rough), fma(rough_half, error, rough_half));
        let second = fma(fma(fneg(first), first, scaled), half, first);
        let third = fma(fma(fneg(second), second, scaled), half, second);
        select(is_own_root(x), x, fmul(third, select(is_tiny, 2.938735877055719e-39, 1.0)))
    };
    // Zeros and infinity are the only numbers that doubling leaves as they are.
    fragment is_own_root(x) = and(fcmp<oeq>(fadd(x, x), x), fcmp<oge>(x, 0.0));
}

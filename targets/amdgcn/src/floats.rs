//! Float arithmetic, with source modifiers and clamping.

isel_macros::patterns! { floats:
    op modified<T: float>(x: T, how: i32) -> T means {
        let size = select(icmp<ne>(and(how, 2), 0), fabs(x), x);
        select(icmp<ne>(and(how, 1), 0), fneg(size), size)
    };
    fragment Modified(x, how) =
        | fneg(fabs(x)) with how = 3
        | fabs(x) with how = 2
        | fneg(x) with how = 1
        | x with how = 0;
    fragment Negated(x, how) = fneg(x) with how = 1 | x with how = 0;

    for (F, T, CLASS, BELOW_ONE, NAN) in [
        (F32, f32, vgpr_32, 0.9999999403953552, 0x7fc0_0000: i32), (F64, f64, vreg_64, 0.9999999999999999, 0x7ff8_0000_0000_0000: i64),
    ] {
        #[intrinsic("llvm.amdgcn.rcp", T)]
        op [<reciprocal_ T>](x: T) -> T means fdiv(1.0, x);
        #[intrinsic("llvm.amdgcn.rsq", T)]
        op [<inverse_root_ T>](x: T) -> T means fdiv(1.0, fsqrt(x));
        #[intrinsic("llvm.amdgcn.sqrt", T)]
        op [<rough_root_ T>](x: T) -> T means fsqrt(x);
        #[intrinsic("llvm.amdgcn.frexp.mant", T)]
        op [<mantissa_ T>](x: T) -> T opaque "no operation takes a float apart";
        #[intrinsic("llvm.amdgcn.frexp.exp.i32", T)]
        op [<exponent_ T>](x: T) -> i32 opaque "no operation takes a float apart";
        #[intrinsic("llvm.frexp", T, "i32")]
        op [<take_apart_ T>](x: T) -> (T, i32) opaque "no operation takes a float apart";
        expand take_apart: [<take_apart_ T>](x) => ([<mantissa_ T>](x), [<exponent_ T>](x));
        #[intrinsic("llvm.ldexp", T, "i32")]
        op [<scale_ T>](x: T, exponent: i32) -> T opaque "no operation scales a float";

        // It is never 1, and a NaN for an infinity.
        #[intrinsic("llvm.amdgcn.fract", T)]
        op [<fraction_ T>](x: T) -> T means {
            let rest = fsub(x, ffloor(x));
            select(fcmp<oeq>(rest, 1.0), BELOW_ONE, rest)
        };

        #[reads(mode, exec)] {
            for (OP, NAME) in [(fadd, ADD), (fmul, MUL), (fminnum, MIN), (fmaxnum, MAX)] {
                inst [<V_ NAME _ F _e64>](am: Int = 0, a: CLASS, bm: Int = 0, b: CLASS, clamp: Int = 0, scale: Int = 0) -> CLASS
                    means OP(modified(a: T, am), modified(b, bm));
                rule binary: OP(Modified(a, am), Modified(b, bm)): T => [<V_ NAME _ F _e64>](a, b, am = am, bm = bm);
            }
            inst [<V_FMA_ F _e64>](
                am: Int = 0, a: CLASS, bm: Int = 0, b: CLASS, cm: Int = 0, c: CLASS, clamp: Int = 0, scale: Int = 0,
            ) -> CLASS means fma(modified(a: T, am), modified(b, bm), modified(c, cm));
            inst [<CLAMP_ F>] as [<V_MAX_ F _e64>](am: Int = 0, a: CLASS, bm: Int = 0, b: CLASS, clamp: Int = 1, scale: Int = 0) -> CLASS
                means fminnum(fmaxnum(fmaxnum(a: T, b), 0.0), 1.0);
            for (OP, NAME) in [
                (ffloor, FLOOR), (fceil, CEIL), (ftrunc, TRUNC), (froundeven, RNDNE), ([<fraction_ T>], FRACT),
                ([<reciprocal_ T>], RCP), ([<inverse_root_ T>], RSQ), ([<rough_root_ T>], SQRT), ([<mantissa_ T>], FREXP_MANT),
            ] {
                inst [<V_ NAME _ F _e64>](how: Int = 0, x: CLASS, clamp: Int = 0, scale: Int = 0) -> CLASS means OP(modified(x: T, how));
                rule unary: OP(Modified(x, how)): T => [<V_ NAME _ F _e64>](x, how = how);
            }
            inst [<V_LDEXP_ F _e64>](xm: Int = 0, x: CLASS, em: Int = 0, exponent: vgpr_32, clamp: Int = 0, scale: Int = 0) -> CLASS
                = [<scale_ T>](x, exponent);
        }
        rule difference: fsub(Modified(a, am), b): T => [<V_ADD_ F _e64>](a, b, am = am, bm = 1);
        for OP in [fma, fmuladd] {
            rule fused: OP(Negated(a, am), Negated(b, bm), Negated(c, cm)): T => [<V_FMA_ F _e64>](a, b, c, am = am, bm = bm, cm = cm);
        }
        #[priority(1)] {
            rule contracted: fadd<contract>(fmul<contract>(a, b), c): T => [<V_FMA_ F _e64>](a, b, c);
            // A shader does not tell signalling NaNs from quiet ones, which the meanings do.
            #[feature(shader)] #[approximate]
            rule clamped: fminnum(fmaxnum(x, 0.0), 1.0): T => [<CLAMP_ F>](x, x);
        }
        for OP in [frint, fnearbyint] {
            expand round_to_even: OP(x: T) => froundeven(x);
        }
        expand round_away: fround(x: T) => {
            let whole = ftrunc(x);
            fadd(whole, fcopysign(select(fcmp<oge>(fabs(fsub(x, whole)), 0.5), 1.0, 0.0), x))
        };
        // Among numbers, the instructions take -0 to be less than +0.
        for (OP, NAME) in [(fminimum, MIN), (fmaximum, MAX)] {
            op [<OP _of_numbers_ T>](a: T, b: T) -> T means select(fcmp<uno>(a, b), undef, OP(a, b));
            #[reads(mode, exec)]
            inst [<ORDERED_ NAME _ F>] as [<V_ NAME _ F _e64>](am: Int = 0, a: CLASS, bm: Int = 0, b: CLASS, clamp: Int = 0, scale: Int = 0) -> CLASS
                = [<OP _of_numbers_ T>](a, b);
            expand nan_wins: OP(a: T, b) => select(fcmp<uno>(a, b), bitcast(NAN), [<OP _of_numbers_ T>](a, b));
        }
        // A maximum of a value with itself makes a signalling NaN quiet.
        for (OP, NAME) in [(fminnum, minimumnum), (fmaxnum, maximumnum)] {
            #[intrinsic("llvm", NAME, T)]
            op [<NAME _ T>](a: T, b: T) -> T means OP(fmaxnum(a, a), fmaxnum(b, b));
            expand number_wins: [<NAME _ T>](a, b) => OP(fmaxnum(a, a), fmaxnum(b, b));
        }
    }
    for (OP, LOGIC, MASK) in [(fneg, xor, 0x8000_0000), (fabs, and, 0x7fff_ffff)] {
        rule sign: OP(x: f32) => bitcast(LOGIC(bitcast(x): i32, MASK));
        rule double_sign: OP(x: f64) => {
            let bits = bitcast(x): i64;
            bitcast(build_pair(low(bits), LOGIC(high(bits), MASK)))
        };
    }
    rule copied_sign: fcopysign(x: f32, sign) => V_BFI_B32_e64(S_MOV_B32(0x7fff_ffff), x, sign);

    #[intrinsic("llvm.amdgcn.fmad.ftz.f32")]
    op unfused(a: f32, b: f32, c: f32) -> f32 means fadd(fmul(a, b), c);
    #[reads(mode, exec)] {
        inst V_MAD_F32_e64(
            am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, cm: Int = 0, c: vgpr_32, clamp: Int = 0, scale: Int = 0,
        ) -> vgpr_32 means unfused(modified(a, am), b, c);
        inst V_FREXP_EXP_I32_F32_e64(how: Int = 0, x: vgpr_32, clamp: Int = 0) -> vgpr_32 = exponent_f32(x);
        inst V_FREXP_EXP_I32_F64_e64(how: Int = 0, x: vreg_64, clamp: Int = 0, scale: Int = 0) -> vgpr_32 = exponent_f64(x);
        // These take neither denormals nor radians.
        for (OP, INTRINSIC, NAME, MEANING) in [
            (rough_exp2, exp2, EXP, fexp2(x)), (rough_log2, log, LOG, flog2(x)),
            (sine_of_turns, sin, SIN, fsin(fmul(x, 6.283185307179586))), (cosine_of_turns, cos, COS, fcos(fmul(x, 6.283185307179586))),
        ] {
            #[intrinsic("llvm.amdgcn", INTRINSIC, "f32")]
            op OP(x: f32) -> f32 means MEANING;
            inst [<V_ NAME _F32_e64>](how: Int = 0, x: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32 = OP(x);
        }
    }
    rule unfused: unfused(Negated(a, am), b, c) => V_MAD_F32_e64(a, b, c, am = am);

    // Preparation puts this for a quotient that may be 2.5 places off. The inverse of a large divisor would be denormal.
    #[intrinsic("llvm.amdgcn.fdiv.fast")]
    op fast_quotient(a: f32, b: f32) -> f32 means fdiv(a, b);

    #[approximate] {
        expand fast_quotient: fast_quotient(a, b) => {
            let scale = select(fcmp<ogt>(fabs(b), 7.922816251426434e28), 2.3283064365386963e-10, 1.0);
            fmul(scale, fmul(a, reciprocal_f32(fmul(b, scale))))
        };
        expand power_of_two: fexp2(x: f32) => {
            let is_tiny = fcmp<olt>(x, -126.0);
            fmul(rough_exp2(fadd(x, select(is_tiny, 64.0, 0.0))), select(is_tiny, 5.421010862427522e-20, 1.0))
        };
        expand logarithm: flog2(x: f32) => {
            let is_tiny = fcmp<olt>(x, 1.1754943508222875e-38);
            fsub(rough_log2(fmul(x, select(is_tiny, 4294967296.0, 1.0))), select(is_tiny, 32.0, 0.0))
        };
        for (OP, OF_TURNS) in [(fsin, sine_of_turns), (fcos, cosine_of_turns)] {
            expand wave: OP(x: f32) => OF_TURNS(fmul(x, 0.15915494309189535));
        }
    }
}

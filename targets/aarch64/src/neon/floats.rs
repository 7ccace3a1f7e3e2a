//! Arithmetic, compares and conversions on float lanes.

isel_macros::patterns! { floats: #[feature(neon)] {
    for (V, INTS, CLASS, NEEDS, THREE, TWO) in [
        (v2f32, v2i32, fpr64, neon, ThreeSame, TwoMisc), (v4f32, v4i32, fpr128, neon, ThreeSame, TwoMisc), (v2f64, v2i64, fpr128, neon, ThreeSame, TwoMisc),
        (v4f16, v4i16, fpr64, half, ThreeHalves, TwoHalves), (v8f16, v8i16, fpr128, half, ThreeHalves, TwoHalves),
    ] { #[feature(NEEDS)] {
        inst [<FNEG V>](x: CLASS) -> CLASS = fneg(x): V encodes TWO(Shape.V + Misc.FNEG, d, x);
        inst [<FABS V>](x: CLASS) -> CLASS = fabs(x): V encodes TWO(Shape.V + Misc.FABS, d, x);
        expand fuse_lanes: fmuladd(a, b, c): V => fma(a, b, c);

        #[reads(fpcr)] {
            for (NAME, OP) in [
                (FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv),
                (FMINNM, fminnum), (FMAXNM, fmaxnum), (FMIN, fminimum), (FMAX, fmaximum),
            ] {
                inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): V encodes THREE(Shape.V + Same.NAME, d, a, b);
            }
            for (NAME, OP) in [
                (FSQRT, fsqrt), (FRINTM, ffloor), (FRINTP, fceil), (FRINTZ, ftrunc),
                (FRINTA, fround), (FRINTN, froundeven), (FRINTX, frint), (FRINTI, fnearbyint),
            ] {
                inst [<NAME V>](x: CLASS) -> CLASS = OP(x): V encodes TWO(Shape.V + Misc.NAME, d, x);
            }
            inst [<FMLA V>](c: CLASS, a: CLASS, b: CLASS) -> tied c = fma(a, b, c): V
                encodes THREE(Shape.V + Same.FMLA, d, a, b);
            inst [<FMLS V>](c: CLASS, a: CLASS, b: CLASS) -> tied c = fma(fneg(a), b, c): V
                encodes THREE(Shape.V + Same.FMLS, d, a, b);

            for (SIGN, TO_FLOAT, TO_INT, SATURATING) in [(S, sitofp, fptosi, fptosi_sat), (U, uitofp, fptoui, fptoui_sat)] {
                inst [<SIGN CVTF V>](x: CLASS) -> CLASS = TO_FLOAT(x: INTS): V
                    encodes TWO(Shape.V + Misc.CVTF + Sign.SIGN, d, x);
                inst [<FCVTZ SIGN V>](x: CLASS) -> CLASS = SATURATING(x: V): INTS
                    encodes TWO(Shape.V + Misc.FCVTZ + Sign.SIGN, d, x);
                rule to_ints: TO_INT(x: V): INTS => [<FCVTZ SIGN V>](x);
            }
            for (NAME, COND) in [(FCMEQ, oeq), (FCMGE, oge), (FCMGT, ogt)] {
                inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = fcmp_mask<COND>(a: V, b)
                    encodes THREE(Shape.V + Same.NAME, d, a, b);
            }
            for (NAME, COND) in [(FCMEQ, oeq), (FCMGE, oge), (FCMGT, ogt), (FCMLE, ole), (FCMLT, olt)] {
                inst [<NAME INTS rz>](x: CLASS) -> CLASS = fcmp_mask<COND>(x: V, splat(0.0)) encodes TWO(Shape.V + Misc.NAME, d, x);
            }
            for (NAME, COND, SWAPPED) in [(FACGE, oge, ole), (FACGT, ogt, olt)] {
                inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = fcmp_mask<COND>(fabs(a: V), fabs(b)) encodes THREE(Shape.V + Same.NAME, d, a, b);
                rule smaller_magnitude: fcmp_mask<SWAPPED>(fabs(a: V), fabs(b)) => [<NAME V>](b, a);
            }
            inst [<FABD V>](a: CLASS, b: CLASS) -> CLASS = fabs(fsub(a, b)): V encodes THREE(Shape.V + Same.FABD, d, a, b);
            for (MODE, ROUND) in [(A, fround), (M, ffloor), (N, froundeven), (P, fceil)] {
                for (SIGN, TO_INT, SATURATING) in [(S, fptosi, fptosi_sat), (U, fptoui, fptoui_sat)] {
                    inst [<FCVT MODE SIGN V>](x: CLASS) -> CLASS = SATURATING(ROUND(x: V)): INTS
                        encodes TWO(Shape.V + Misc.[<FCVT MODE _>] + Sign.SIGN, d, x);
                    rule round_to_ints: TO_INT(ROUND(x: V)): INTS => [<FCVT MODE SIGN V>](x);
                }
            }
        }
        rule contract_add: fadd<contract>(fmul<contract>(a, b), c): V => [<FMLA V>](c, a, b);
        rule contract_sub: fsub<contract>(c, fmul<contract>(a, b)): V => [<FMLS V>](c, a, b);
        rule less: fcmp_mask<olt>(a: V, b) => [<FCMGT V>](b, a);
        rule less_or_equal: fcmp_mask<ole>(a: V, b) => [<FCMGE V>](b, a);
    }}
    expand fuse_lane: fmuladd(a, b, c): v1f64 => bitcast(fma(bitcast(a): f64, bitcast(b), bitcast(c)));

    for (HALF, WHOLE, WIDE, HALF_NAME, WHOLE_NAME) in [(v4f16, v8f16, v4f32, v4i16, v8i16), (v2f32, v4f32, v2f64, v2i32, v4i32)] {
        #[reads(fpcr)] {
            inst [<FCVTL HALF_NAME>](x: fpr64) -> fpr128 = fpext(x: HALF): WIDE
                encodes TwoMisc(Shape.HALF_NAME + Misc.FCVTL - Shape.v4i16, d, x);
            inst [<FCVTL WHOLE_NAME>](x: fpr128) -> fpr128 = fpext(high_half(x: WHOLE)): WIDE
                encodes TwoMisc(Shape.WHOLE_NAME + Misc.FCVTL - Shape.v4i16, d, x);
            inst [<FCVTN HALF_NAME>](x: fpr128) -> fpr64 = fptrunc(x: WIDE): HALF
                encodes TwoMisc(Shape.HALF_NAME + Misc.FCVTN - Shape.v4i16, d, x);
            inst [<FCVTN WHOLE_NAME>](whole: fpr128, x: fpr128) -> tied whole means concat(low_half(whole: WHOLE), fptrunc(x: WIDE))
                encodes TwoMisc(Shape.WHOLE_NAME + Misc.FCVTN - Shape.v4i16, d, x);
            rule round_into_high: concat(low, fptrunc(x: WIDE)): WHOLE => [<FCVTN WHOLE_NAME>](fpr128 { dsub: low, ..undef }, x);
        }
    }

    format ByLane(is_double, index, d, n, m) = [0b01011111_1, is_double: 1, index[0], m: 5, 0b1001, index[1], 0b0, n: 5, d: 5];
    format PairToOne(kind, d, n) = [0b01, 0b1, 0b11110, kind[5..7], 0b11000, kind[0..5], 0b10, n: 5, d: 5];
    codes Pairwise { FADDP = 0b00_01101, FMAXNMP = 0b00_01100, FMINNMP = 0b10_01100, FMAXP = 0b00_01111, FMINP = 0b10_01111 }
    #[reads(fpcr)]
    for (BITS, FPR, V, LANE, PAIR, PAIRS) in [(32, fpr32, v4f32, Lane4, v2f32, fpr64), (64, fpr64, v2f64, Lane2, v2f64, fpr128)] {
        inst [<FMULv1i BITS _indexed>](x: FPR, v: fpr128, i: LANE) -> FPR means fmul(x, extract(v: V, i))
            encodes ByLane({ BITS == 64 }, { i.value() * BITS / 32 }, d, x, v);
        rule times_lane: fmul(x, extract(v: V, const i)) if i != 0 => [<FMULv1i BITS _indexed>](x, v, i);
        for (NAME, OP) in [(FADDP, fadd), (FMAXNMP, fmaxnum), (FMINNMP, fminnum), (FMAXP, fmaximum), (FMINP, fminimum)] {
            inst [<NAME v2i BITS p>](v: PAIRS) -> FPR = OP(extract(v: PAIR, 0), extract(v, 1))
                encodes PairToOne(Pairwise.NAME + BITS - 32, d, v);
        }
    }

    // Numbers with bits of fraction.
    #[reads(fpcr)]
    for (V, INTS, CLASS, BITS, FRACTION, BIAS) in [(v2f32, v2i32, fpr64, 32, 23, 127), (v4f32, v4i32, fpr128, 32, 23, 127), (v2f64, v2i64, fpr128, 64, 52, 1023)] {
        imm [<Power V>](c): [<i BITS>] if c.trailing_zeros() >= FRACTION && (c >> FRACTION).unsigned() > BIAS && (c >> FRACTION).unsigned() <= BIAS + BITS
            => { (c >> FRACTION) - BIAS };
        for (SIGN, TO_INT, SATURATING) in [(S, fptosi, fptosi_sat), (U, fptoui, fptoui_sat)] {
            inst [<FCVTZ SIGN INTS _shift>](x: CLASS, power: [<Power V>]) -> CLASS
                means SATURATING(fmul(x: V, bitcast(splat(power): INTS))): INTS
                encodes ShiftLanes(Extent.INTS, Sign.SIGN + 0b11111, d, x, { 2 * BITS - power.value() });
            for OP in [TO_INT, SATURATING] {
                rule to_fixed_point: OP(fmul(x: V, splat(const power))): INTS => [<FCVTZ SIGN INTS _shift>](x, { power });
            }
        }
    }
}}

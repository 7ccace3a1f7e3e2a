//! Arithmetic, compares and conversions on float lanes.

isel_macros::patterns! { floats: #[feature(neon)] {
    for (V, INTS, CLASS) in [(v2f32, v2i32, fpr64), (v4f32, v4i32, fpr128), (v2f64, v2i64, fpr128)] {
        inst [<FNEG V>](x: CLASS) -> CLASS = fneg(x): V encodes TwoMisc(Shape.V + Misc.FNEG, d, x);
        inst [<FABS V>](x: CLASS) -> CLASS = fabs(x): V encodes TwoMisc(Shape.V + Misc.FABS, d, x);
        expand fuse_lanes: fmuladd(a, b, c): V => fma(a, b, c);

        #[reads(fpcr)] {
            for (NAME, OP) in [
                (FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv),
                (FMINNM, fminnum), (FMAXNM, fmaxnum), (FMIN, fminimum), (FMAX, fmaximum),
            ] {
                inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): V encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
            }
            for (NAME, OP) in [
                (FSQRT, fsqrt), (FRINTM, ffloor), (FRINTP, fceil), (FRINTZ, ftrunc),
                (FRINTA, fround), (FRINTN, froundeven), (FRINTX, frint), (FRINTI, fnearbyint),
            ] {
                inst [<NAME V>](x: CLASS) -> CLASS = OP(x): V encodes TwoMisc(Shape.V + Misc.NAME, d, x);
            }
            inst [<FMLA V>](c: CLASS, a: CLASS, b: CLASS) -> tied c = fma(a, b, c): V
                encodes ThreeSame(Shape.V + Same.FMLA, d, a, b);
            inst [<FMLS V>](c: CLASS, a: CLASS, b: CLASS) -> tied c = fma(fneg(a), b, c): V
                encodes ThreeSame(Shape.V + Same.FMLS, d, a, b);

            for (SIGN, TO_FLOAT, TO_INT, SATURATING) in [(S, sitofp, fptosi, fptosi_sat), (U, uitofp, fptoui, fptoui_sat)] {
                inst [<SIGN CVTF V>](x: CLASS) -> CLASS = TO_FLOAT(x: INTS): V
                    encodes TwoMisc(Shape.V + Misc.CVTF + Sign.SIGN, d, x);
                inst [<FCVTZ SIGN V>](x: CLASS) -> CLASS = SATURATING(x: V): INTS
                    encodes TwoMisc(Shape.V + Misc.FCVTZ + Sign.SIGN, d, x);
                rule to_ints: TO_INT(x: V): INTS => [<FCVTZ SIGN V>](x);
            }
            for (NAME, COND) in [(FCMEQ, oeq), (FCMGE, oge), (FCMGT, ogt)] {
                inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = fcmp_mask<COND>(a: V, b)
                    encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
            }
        }
        rule less: fcmp_mask<olt>(a: V, b) => [<FCMGT V>](b, a);
        rule less_or_equal: fcmp_mask<ole>(a: V, b) => [<FCMGE V>](b, a);
        for (COND, OTHER) in [(one, ogt), (ord, oge)] {
            expand either: fcmp_mask<COND>(a: V, b) => or(fcmp_mask<olt>(a, b), fcmp_mask<OTHER>(a, b));
        }
        for (COND, INVERSE) in [(uno, ord), (ueq, one), (une, oeq), (ult, oge), (ule, ogt), (ugt, ole), (uge, olt)] {
            expand unordered: fcmp_mask<COND>(a: V, b) => vnot(fcmp_mask<INVERSE>(a, b));
        }
    }

    for (HALF, WHOLE, WIDE, HALF_NAME, WHOLE_NAME) in [(v4f16, v8f16, v4f32, v4i16, v8i16), (v2f32, v4f32, v2f64, v2i32, v4i32)] {
        #[reads(fpcr)] {
            inst [<FCVTL HALF_NAME>](x: fpr64) -> fpr128 = fpext(x: HALF): WIDE
                encodes TwoMisc(Shape.HALF_NAME + Misc.FCVTL - Shape.v4i16, d, x);
            inst [<FCVTL WHOLE_NAME>](x: fpr128) -> fpr128 = fpext(high_half(x: WHOLE)): WIDE
                encodes TwoMisc(Shape.WHOLE_NAME + Misc.FCVTL - Shape.v4i16, d, x);
            inst [<FCVTN HALF_NAME>](x: fpr128) -> fpr64 = fptrunc(x: WIDE): HALF
                encodes TwoMisc(Shape.HALF_NAME + Misc.FCVTN - Shape.v4i16, d, x);
        }
    }
}}

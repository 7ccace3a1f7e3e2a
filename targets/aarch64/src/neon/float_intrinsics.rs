//! The intrinsics on floats. Most are generic operations under another name.

isel_macros::patterns! { float_intrinsics: #[feature(neon)] {
    for (NAME, OP) in [(fmax, fmaximum), (fmin, fminimum), (fmaxnm, fmaxnum), (fminnm, fminnum)] {
        #[intrinsic("llvm.aarch64.neon", NAME)]
        op [<neon_ NAME>]<T: f16 | f32 | f64 | v1f64 | v4f16 | v8f16 | v2f32 | v4f32 | v2f64>(a: T, b: T) -> T = OP(a, b);
    }
    for PREFIX in [neon, sisd] {
        #[intrinsic("llvm.aarch64", PREFIX, fabd)]
        op [<PREFIX _fabd>]<T: f16 | f32 | f64 | v1f64 | v4f16 | v8f16 | v2f32 | v4f32 | v2f64>(a: T, b: T) -> T = fabs(fsub(a, b));
    }

    // LLVM names an instruction on two operands after `TWO`, and one on a single one after `ONE`.
    for (T, TWO, ONE, CLASS, NEEDS, THREE_FORM, TWO_FORM) in [
        (f16, 16, v1f16, fpr16, half, ThreeHalves, TwoHalves), (f32, 32, v1i32, fpr32, neon, ThreeSame, TwoMisc), (f64, 64, v1i64, fpr64, neon, ThreeSame, TwoMisc),
        (v4f16, v4f16, v4f16, fpr64, half, ThreeHalves, TwoHalves), (v8f16, v8f16, v8f16, fpr128, half, ThreeHalves, TwoHalves),
        (v2f32, v2f32, v2f32, fpr64, neon, ThreeSame, TwoMisc), (v4f32, v4f32, v4f32, fpr128, neon, ThreeSame, TwoMisc),
        (v2f64, v2f64, v2f64, fpr128, neon, ThreeSame, TwoMisc),
    ] { #[feature(NEEDS)] #[needs(NEEDS)] #[reads(fpcr)] {
        for NAME in [fmulx, frecps, frsqrts] {
            #[intrinsic("llvm.aarch64.neon", NAME, T)]
            op [<NAME T>](a: T, b: T) -> T opaque "it has a product of zero and infinity of its own";
            inst [<NAME:upper TWO>](a: CLASS, b: CLASS) -> CLASS = [<NAME T>](a, b) encodes THREE_FORM(Shape.T + Same.NAME, d, a, b);
        }
        for NAME in [frecpe, frsqrte] {
            #[intrinsic("llvm.aarch64.neon", NAME, T)]
            op [<NAME T>](x: T) -> T opaque "it is an estimate";
            inst [<NAME:upper ONE>](x: CLASS) -> CLASS = [<NAME T>](x) encodes TWO_FORM(Shape.T + Misc.NAME, d, x);
        }
    }}
    for (T, ONE, CLASS, NEEDS, FORM) in [(f16, v1f16, fpr16, half, TwoHalves), (f32, v1i32, fpr32, neon, TwoMisc), (f64, v1i64, fpr64, neon, TwoMisc)] {
        #[feature(NEEDS)] #[needs(NEEDS)] #[reads(fpcr)] {
            #[intrinsic("llvm.aarch64.neon.frecpx", T)]
            op [<frecpx T>](x: T) -> T opaque "it is an estimate";
            inst [<FRECPX ONE>](x: CLASS) -> CLASS = [<frecpx T>](x) encodes FORM(Shape.T + Misc.frecpx, d, x);
        }
    }
    for NAME in [fmulx, frecps, frsqrts] {
        #[intrinsic("llvm.aarch64.neon", NAME, v1f64)]
        op [<NAME v1f64>](a: v1f64, b: v1f64) -> v1f64 = bitcast([<NAME f64>](bitcast(a), bitcast(b)));
    }
    for NAME in [frecpe, frsqrte] {
        #[intrinsic("llvm.aarch64.neon", NAME, v1f64)]
        op [<NAME v1f64>](x: v1f64) -> v1f64 = bitcast([<NAME f64>](bitcast(x)));
    }

    for (V, CLASS, NEEDS, FORM) in [
        (v4f16, fpr64, half, ThreeHalves), (v8f16, fpr128, half, ThreeHalves), (v2f32, fpr64, neon, ThreeSame), (v4f32, fpr128, neon, ThreeSame),
        (v2f64, fpr128, neon, ThreeSame),
    ] {
        #[feature(NEEDS)] #[needs(NEEDS)] #[reads(fpcr)]
        for (NAME, OP) in [(faddp, fadd), (fmaxp, fmaximum), (fminp, fminimum), (fmaxnmp, fmaxnum), (fminnmp, fminnum)] {
            #[intrinsic("llvm.aarch64.neon", NAME, V)]
            op [<NAME V>](a: V, b: V) -> V means OP(unzip_even(a, b), unzip_odd(a, b));
            inst [<NAME:upper V>](a: CLASS, b: CLASS) -> CLASS = [<NAME V>](a, b) encodes FORM(Shape.V + Same.NAME, d, a, b);
        }
    }
    for (NAME, PAIRS) in [(faddv, faddp), (fmaxv, fmaxp), (fminv, fminp), (fmaxnmv, fmaxnmp), (fminnmv, fminnmp)] {
        for (T, V, NEEDS, ROUNDS) in [(f32, v2f32, neon, 1), (f64, v2f64, neon, 1), (f32, v4f32, neon, 2), (f16, v4f16, half, 2), (f16, v8f16, half, 3)] {
            fragment [<NAME V _1>](x) = [<PAIRS V>](x, x);
            fragment [<NAME V _2>](x) = [<NAME V _1>]([<NAME V _1>](x));
            fragment [<NAME V _3>](x) = [<NAME V _1>]([<NAME V _2>](x));
            #[intrinsic("llvm.aarch64.neon", NAME, T, V)] #[needs(NEEDS)]
            op [<NAME V>](x: V) -> T = extract([<NAME V _ ROUNDS>](x), 0);
        }
    }

    for (NAME, COND) in [(facge, oge), (facgt, ogt)] {
        for (INTS, V) in [(v4i16, v4f16), (v8i16, v8f16), (v2i32, v2f32), (v4i32, v4f32), (v1i64, v1f64), (v2i64, v2f64)] {
            #[intrinsic("llvm.aarch64.neon", NAME, INTS, V)]
            op [<NAME V>](a: V, b: V) -> INTS = fcmp_mask<COND>(fabs(a), fabs(b));
        }
        for (INT, T, WIDEN) in [(i32, f16, unchanged), (i32, f32, unchanged), (i64, f64, zext)] {
            #[intrinsic("llvm.aarch64.neon", NAME, INT, T)]
            op [<NAME T>](a: T, b: T) -> INT = neg(WIDEN(fcmp<COND>(fabs(a), fabs(b))));
        }
    }

    for (S, SATURATING, TO_FLOAT) in [(s, fptosi_sat, sitofp), (u, fptoui_sat, uitofp)] {
        for (MODE, ROUND) in [(a, fround), (m, ffloor), (n, froundeven), (p, fceil), (z, unchanged)] {
            for (INT, FLOATS) in [
                (i32, [f16, f32, f64]), (i64, [f16, f32, f64]), (v4i16, [v4f16]), (v8i16, [v8f16]), (v2i32, [v2f32]), (v4i32, [v4f32]), (v1i64, [v1f64]),
                (v2i64, [v2f64]),
            ] {
                for T in FLOATS {
                    #[intrinsic("llvm.aarch64.neon", [<fcvt MODE S>], INT, T)]
                    op [<fcvt MODE S INT T>](x: T) -> INT = SATURATING(ROUND(x));
                }
            }
            #[intrinsic("llvm.aarch64.neon", [<fcvt MODE S>], i16, f16)]
            op [<fcvt MODE S i16>](x: f16) -> i32 = zext(SATURATING(ROUND(x)): i16);
        }

        // Numbers with `n` bits of fraction. `WORK` holds each power of two that scales them.
        for (INT, T, WORK, POWER, WIDEN, NARROW) in [
            (i32, f32, f32, single_power, unchanged, unchanged), (i64, f64, f64, double_power, unchanged, unchanged),
            (i32, f16, f64, double_power, fpext, fptrunc), (i64, f16, f64, double_power, fpext, fptrunc),
            (v2i32, v2f32, v2f32, single_powers, unchanged, unchanged), (v4i32, v4f32, v4f32, single_powers, unchanged, unchanged),
            (v1i64, v1f64, v1f64, double_powers, unchanged, unchanged), (v2i64, v2f64, v2f64, double_powers, unchanged, unchanged),
            (v4i16, v4f16, v4f32, single_powers, fpext, fptrunc), (v8i16, v8f16, v8f32, single_powers, fpext, fptrunc),
        ] {
            #[intrinsic("llvm.aarch64.neon", [<vcvtfp2fx S>], INT, T)]
            op [<to_fixed_ S INT T>](x: T, n: const i32) -> INT = SATURATING(fmul(WIDEN(x): WORK, POWER(n)));
            #[intrinsic("llvm.aarch64.neon", [<vcvtfx S 2fp>], T, INT)]
            op [<from_fixed_ S INT T>](x: INT, n: const i32) -> T = NARROW(fmul(TO_FLOAT(x): WORK, POWER(neg(n))));
        }
    }
    fragment single_power(n) = bitcast(shl(add(n: i32, 127), 23)): f32;
    fragment double_power(n) = bitcast(shl(sext(add(n: i32, 1023)): i64, 52)): f64;
    fragment single_powers(n) = splat(single_power(n));
    fragment double_powers(n) = splat(double_power(n));

    #[intrinsic("llvm.aarch64.neon.vcvtfp2hf")]
    op to_half_bits(x: v4f32) -> v4i16 = bitcast(fptrunc(x): v4f16);
    #[intrinsic("llvm.aarch64.neon.vcvthf2fp")]
    op from_half_bits(x: v4i16) -> v4f32 = fpext(bitcast(x): v4f16);
    #[intrinsic("llvm.aarch64.neon.fcvtxn.v2f32")]
    op round_to_odd(x: v2f64) -> v2f32 opaque "it has a rounding of its own";
    #[reads(fpcr)]
    inst FCVTXNv2f32(x: fpr128) -> fpr64 = round_to_odd(x) encodes TwoMisc(Misc.FCVTXN, d, x);
    #[intrinsic("llvm.aarch64.sisd.fcvtxn")]
    op round_one_to_odd(x: f64) -> f32 = extract(round_to_odd(first_lane(x)), 0);

    #[feature(half_products)] #[needs(half_products)] #[reads(fpcr)]
    for (V, HALF, HALVES, CLASS) in [(v2f32, v2f16, v4f16, fpr64), (v4f32, v4f16, v8f16, fpr128)] {
        for (NAME, PART, SIGNED, OPCODE) in [
            (fmlal, low_half, unchanged, 0b0_00_11101), (fmlsl, low_half, fneg, 0b0_10_11101),
            (fmlal2, high_half, unchanged, 0b1_00_11001), (fmlsl2, high_half, fneg, 0b1_10_11001),
        ] {
            #[intrinsic("llvm.aarch64.neon", NAME, V)]
            op [<NAME V>](sum: V, a: HALVES, b: HALVES) -> V means fma(SIGNED(fpext(PART(a): HALF)), fpext(PART(b): HALF), sum);
            inst [<NAME:upper HALVES>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = [<NAME V>](sum, a, b) encodes ThreeSame(Shape.V + OPCODE, d, a, b);
        }
    }
}}

//! Sums that cannot overflow: means, distances, neighbouring lanes, dot products, and all lanes together.

isel_macros::patterns! { sums: #[feature(neon)] {
    codes Reduce { ADDV = 0b0_00_11011, SMAXV = 0b0_00_01010, SMINV = 0b0_00_11010, UMAXV = 0b1_00_01010, UMINV = 0b1_00_11010, ADDLV = 0b00011 }

    for (SIGN, LOWER, SHIFT, EXTEND, LEAST, MOST) in [(S, s, sra, sext, smin, smax), (U, u, srl, zext, umin, umax)] {
        fragment [<LOWER distance>](a, b) = sub(MOST(a, b), LEAST(a, b));
        #[intrinsic("llvm.aarch64.neon", [<LOWER abd>])]
        op [<LOWER abd>]<T: int>(a: T, b: T) -> T = [<LOWER distance>](a, b);

        for (V, CLASS) in [(v8i8, fpr64), (v4i16, fpr64), (v2i32, fpr64), (v16i8, fpr128), (v8i16, fpr128), (v4i32, fpr128)] {
            #[intrinsic("llvm.aarch64.neon", [<LOWER hadd>], V)]
            op [<LOWER hadd V>](a: V, b: V) -> V means add(and(a, b), SHIFT(xor(a, b), splat(1)));
            #[intrinsic("llvm.aarch64.neon", [<LOWER rhadd>], V)]
            op [<LOWER rhadd V>](a: V, b: V) -> V means sub(or(a, b), SHIFT(xor(a, b), splat(1)));
            #[intrinsic("llvm.aarch64.neon", [<LOWER hsub>], V)]
            op [<LOWER hsub V>](a: V, b: V) -> V means sub(SHIFT(xor(a, b), splat(1)), and(vnot(a), b));
            for (NAME, OP) in [(HADD, hadd), (RHADD, rhadd), (HSUB, hsub)] {
                inst [<SIGN NAME V>](a: CLASS, b: CLASS) -> CLASS = [<LOWER OP V>](a, b) encodes ThreeSame(Shape.V + Sign.SIGN + Same.NAME, d, a, b);
            }
            inst [<SIGN ABD V>](a: CLASS, b: CLASS) -> CLASS = [<LOWER distance>](a, b): V encodes ThreeSame(Shape.V + Sign.SIGN + Same.ABD, d, a, b);
            #[prefer(-1)]
            inst [<SIGN ABA V>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = add(sum, [<LOWER distance>](a, b)): V
                encodes ThreeSame(Shape.V + Sign.SIGN + Same.ABA, d, a, b);
        }
        for (HALF, WIDE) in [(v8i8, v8i16), (v4i16, v4i32), (v2i32, v2i64)] {
            fragment [<LOWER sum WIDE>](a, b) = add(EXTEND(a: HALF), EXTEND(b: HALF)): WIDE;
            fragment [<LOWER Rounded WIDE>](a, b) = add([<LOWER sum WIDE>](a, b), splat(1)) | add(add(EXTEND(a: HALF), splat(1)), EXTEND(b: HALF)): WIDE;
            for HALVE in [srl, sra] {
                combine mean: trunc(HALVE([<LOWER sum WIDE>](a, b), splat(1))): HALF => [<LOWER hadd HALF>](a, b);
                combine rounded_mean: trunc(HALVE([<LOWER Rounded WIDE>](a, b), splat(1))): HALF => [<LOWER rhadd HALF>](a, b);
            }
        }

        for (V, WIDE, CLASS, BITS) in [
            (v8i8, v4i16, fpr64, 8), (v4i16, v2i32, fpr64, 16), (v2i32, v1i64, fpr64, 32),
            (v16i8, v8i16, fpr128, 8), (v8i16, v4i32, fpr128, 16), (v4i32, v2i64, fpr128, 32),
        ] {
            #[intrinsic("llvm.aarch64.neon", [<LOWER addlp>], WIDE)]
            op [<LOWER addlp V>](x: V) -> WIDE means add(SHIFT(bitcast(x), splat(BITS)), SHIFT(shl(bitcast(x), splat(BITS)), splat(BITS)));
            inst [<SIGN ADDLP V _ WIDE>](x: CLASS) -> CLASS = [<LOWER addlp V>](x) encodes TwoMisc(Shape.V + Sign.SIGN + Misc.ADDLP, d, x);
            #[prefer(-1)]
            inst [<SIGN ADALP V _ WIDE>](sum: CLASS, x: CLASS) -> tied sum = add(sum, [<LOWER addlp V>](x))
                encodes TwoMisc(Shape.V + Sign.SIGN + Misc.ADALP, d, x);
        }

        #[feature(dotprod)] #[needs(dotprod)]
        for (V, BYTES, CLASS) in [(v2i32, v8i8, fpr64), (v4i32, v16i8, fpr128)] {
            fragment [<LOWER byte V>](x, above) = SHIFT(shl(bitcast(x: BYTES): V, splat(above)), splat(24));
            fragment [<LOWER term V>](a, b, above) = mul([<LOWER byte V>](a, above), [<LOWER byte V>](b, above));
            #[intrinsic("llvm.aarch64.neon", [<LOWER dot>], V)]
            op [<LOWER dot V>](sum: V, a: BYTES, b: BYTES) -> V
                means add(add(add(sum, [<LOWER term V>](a, b, 0)), [<LOWER term V>](a, b, 8)), add([<LOWER term V>](a, b, 16), [<LOWER term V>](a, b, 24)));
            inst [<SIGN DOT BYTES>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = [<LOWER dot V>](sum, a, b)
                encodes ThreeExtra(Shape.V + Sign.SIGN + 0b10010, d, a, b);
        }

        for (V, CLASS, WIDE) in [(v8i8, fpr64, v8i16), (v16i8, fpr128, v16i16)] {
            #[zeroes(fpr32)]
            inst [<SIGN ADDLV V v>](x: CLASS) -> fpr16 means bitcast(trunc(reduce_add(EXTEND(x: V): WIDE)): i16)
                encodes Across(Shape.V + Sign.SIGN + Reduce.ADDLV, 0, d, x);
        }
        for (V, CLASS, WIDE, T, FLOAT, FPR, MOVE) in [
            (v4i16, fpr64, v4i32, i32, f32, fpr32, FMOVSWr), (v8i16, fpr128, v8i32, i32, f32, fpr32, FMOVSWr), (v4i32, fpr128, v4i64, i64, f64, fpr64, FMOVDXr),
        ] {
            #[intrinsic("llvm.aarch64.neon", [<LOWER addlv>], T, V)]
            op [<LOWER addlv V>](x: V) -> T means reduce_add(EXTEND(x): WIDE);
            inst [<SIGN ADDLV V v>](x: CLASS) -> FPR means bitcast([<LOWER addlv V>](x)): FLOAT encodes Across(Shape.V + Sign.SIGN + Reduce.ADDLV, 0, d, x);
            rule long_sum: [<LOWER addlv V>](x) => MOVE([<SIGN ADDLV V v>](x));
        }
        combine sum_of_extended: reduce_add(EXTEND(x: v4i16): v4i32) => [<LOWER addlv v4i16>](x);
        combine sum_of_extended_halves: reduce_add(add(EXTEND(low_half(x: v8i16)), EXTEND(high_half(x))): v4i32) => [<LOWER addlv v8i16>](x);
        #[intrinsic("llvm.aarch64.neon", [<LOWER addlv>], i64, v2i32)]
        op [<LOWER addlv v2i32>](x: v2i32) -> i64 = extract([<LOWER addlp v2i32>](x), 0);
    }
    for (V, WIDE) in [(v8i8, v8i32), (v16i8, v16i32)] {
        #[intrinsic("llvm.aarch64.neon.saddlv.i32", V)]
        op [<saddlv V>](x: V) -> i32 means reduce_add(sext(x): WIDE);
        rule signed_byte_sum: [<saddlv V>](x) => SMOVvi16to32(fpr128 { hsub: [<SADDLV V v>](x), ..undef }, 0);
        #[intrinsic("llvm.aarch64.neon.uaddlv.i32", V)]
        op [<uaddlv V>](x: V) -> i32 means reduce_add(zext(x): WIDE);
        rule byte_sum: [<uaddlv V>](x) => FMOVSWr(fpr32 { hsub: [<UADDLV V v>](x), ..zero });
    }

    for (NAME, OP) in [(ADDV, reduce_add), (SMINV, reduce_smin), (SMAXV, reduce_smax), (UMINV, reduce_umin), (UMAXV, reduce_umax)] {
        for (V, CLASS) in [(v4i16, fpr64), (v8i16, fpr128)] {
            #[zeroes(fpr32)]
            inst [<NAME V v>](x: CLASS) -> fpr16 means bitcast(trunc(OP(x: V)): i16) encodes Across(Shape.V + Reduce.NAME, 0, d, x);
            rule reduce: OP(x: V) => FMOVSWr(fpr32 { hsub: [<NAME V v>](x), ..zero });
        }
        inst [<NAME v4i32v>](x: fpr128) -> fpr32 means bitcast(OP(x: v4i32)) encodes Across(Shape.v4i32 + Reduce.NAME, 0, d, x);
        rule reduce_words: OP(x: v4i32) => FMOVSWr([<NAME v4i32v>](x));
    }
    for (NAME, OP) in [(ADDP, reduce_add), (SMINP, reduce_smin), (SMAXP, reduce_smax), (UMINP, reduce_umin), (UMAXP, reduce_umax)] {
        rule reduce_two: OP(x: v2i32) => FMOVSWr([<NAME v2i32>](x, x).ssub);
    }
    // No class holds a single byte, which the other reductions of bytes would give.
    for V in [v8i8, v16i8] {
        rule sum_bytes: reduce_add(x: V) => UMOVvi8(fpr128 { hsub: [<UADDLV V v>](x), ..undef }, 0);
    }
    for (NAME, OP) in [(SMINP, reduce_smin), (SMAXP, reduce_smax), (UMINP, reduce_umin), (UMAXP, reduce_umax)] {
        for (V, EIGHT) in [(v8i8, x), (v16i8, [<NAME v16i8>](x, x).dsub)] {
            rule reduce_bytes: OP(x: V) => {
                let eight = EIGHT;
                let four = [<NAME v8i8>](eight, eight);
                let two = [<NAME v8i8>](four, four);
                UMOVvi8(fpr128 { dsub: [<NAME v8i8>](two, two), ..undef }, 0)
            };
        }
    }
    inst ADDPv2i64p(x: fpr128) -> fpr64 means bitcast(reduce_add(x: v2i64)): f64 encodes Across(Shape.v2i64 + Reduce.ADDV, 1, d, x);
    rule sum_longs: reduce_add(x: v2i64) => FMOVDXr(ADDPv2i64p(x));
    for (NAME, OP, BYTE, HALF) in [
        (uaddv, reduce_add, unchanged, unchanged), (uminv, reduce_umin, unchanged, unchanged), (umaxv, reduce_umax, unchanged, unchanged),
        (saddv, reduce_add, sxtb, sxth), (sminv, reduce_smin, sxtb, sxth), (smaxv, reduce_smax, sxtb, sxth),
    ] {
        for (T, V, EXTEND) in [
            (i32, v8i8, BYTE), (i32, v16i8, BYTE), (i32, v4i16, HALF), (i32, v8i16, HALF), (i32, v2i32, unchanged), (i32, v4i32, unchanged), (i64, v2i64, unchanged),
        ] {
            #[intrinsic("llvm.aarch64.neon", NAME, T, V)]
            op [<NAME V>](x: V) -> T = EXTEND(OP(x));
        }
    }

    for (BYTES, HALVES, WORDS, LONGS) in [(v8i8, v4i16, v2i32, v1i64), (v16i8, v8i16, v4i32, v2i64)] {
        fragment [<ones_in HALVES>](x) = [<uaddlp BYTES>](ctpop(bitcast(x): BYTES));
        expand count_in_halves: ctpop(x: HALVES) => [<ones_in HALVES>](x);
        expand count_in_words: ctpop(x: WORDS) => [<uaddlp HALVES>]([<ones_in HALVES>](x));
        expand count_in_longs: ctpop(x: LONGS) => [<uaddlp WORDS>]([<uaddlp HALVES>]([<ones_in HALVES>](x)));
    }
    rule count_ones32: ctpop(x) => FMOVSWr(fpr32 { hsub: UADDLVv8i8v(CNTv8i8(fpr64 { ssub: FMOVWSr(x), ..zero })), ..zero });
    rule count_ones64: ctpop(x) => gpr64 { sub_32: FMOVSWr(fpr32 { hsub: UADDLVv8i8v(CNTv8i8(FMOVXDr(x))), ..zero }), ..zero };
}}

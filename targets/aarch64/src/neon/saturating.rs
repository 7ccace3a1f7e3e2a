//! Arithmetic on lanes that saturates: sums of mixed signs, narrowing, and doubled products.

isel_macros::patterns! { saturating: #[feature(neon)] {
    codes Narrowing { sqxtn = 0b0_00_10010, uqxtn = 0b1_00_10010, sqxtun = 0b1_00_10000 }
    codes Doubling { MULL = 0b1101, MLAL = 0b1001, MLSL = 0b1011, sqrdmlah = 0b1_00_10000, sqrdmlsh = 0b1_00_10001 }
    fragment flipped(x) = xor(x, vnot(srl(splat(-1), splat(1))));

    for (V, CLASS) in [
        (v8i8, fpr64), (v4i16, fpr64), (v2i32, fpr64), (v1i64, fpr64), (v16i8, fpr128), (v8i16, fpr128), (v4i32, fpr128), (v2i64, fpr128),
    ] {
        for (NAME, SUM) in [(suqadd, uadd_sat), (usqadd, sadd_sat)] {
            #[intrinsic("llvm.aarch64.neon", NAME, V)]
            op [<NAME V>](a: V, b: V) -> V means flipped(SUM(flipped(a), b));
            inst [<NAME:upper V>](a: CLASS, b: CLASS) -> tied a = [<NAME V>](a, b) encodes TwoMisc(Shape.V + Misc.NAME, d, b);
        }
        #[intrinsic("llvm.aarch64.neon.sqneg", V)]
        op [<sqneg V>](x: V) -> V means ssub_sat(splat(0), x);
        #[intrinsic("llvm.aarch64.neon.sqabs", V)]
        op [<sqabs V>](x: V) -> V means smax(x, [<sqneg V>](x));
        for NAME in [sqneg, sqabs] {
            inst [<NAME:upper V>](x: CLASS) -> CLASS = [<NAME V>](x) encodes TwoMisc(Shape.V + Misc.NAME, d, x);
        }
    }
    for (T, V) in [(i32, v2i32), (i64, v1i64)] {
        for NAME in [suqadd, usqadd] {
            #[intrinsic("llvm.aarch64.neon", NAME, T)]
            op [<NAME T>](a: T, b: T) -> T = extract([<NAME V>](splat(a), splat(b)), 0);
        }
        for NAME in [sqneg, sqabs] {
            #[intrinsic("llvm.aarch64.neon", NAME, T)]
            op [<NAME T>](x: T) -> T = extract([<NAME V>](splat(x)), 0);
        }
    }

    for (NAME, OP, COND) in [(Least, smin, slt), (Most, smax, sgt), (Below, umin, ult)] {
        for WIDE in [v8i16, v4i32] {
            fragment [<NAME WIDE>](x, c) = OP(x: WIDE, splat(c));
        }
        // Lanes of 64 bits have no minimum or maximum, so there these are choices.
        fragment [<NAME v2i64>](x, c) = OP(x: v2i64, splat(c)) | blend(icmp_mask<COND>(x: v2i64, limit @ splat(c)), x, limit);
    }
    for (HALF, WHOLE, WIDE, BITS, LEAST, MOST, ONES) in [
        (v8i8, v16i8, v8i16, 8, -0x80, 0x7f, 0xff), (v4i16, v8i16, v4i32, 16, -0x8000, 0x7fff, 0xffff),
        (v2i32, v4i32, v2i64, 32, -0x8000_0000, 0x7fff_ffff, 0xffff_ffff),
    ] {
        fragment [<sqxtn_of WIDE>](x) = smax(smin(x: WIDE, splat(MOST)), splat(LEAST));
        fragment [<uqxtn_of WIDE>](x) = umin(x: WIDE, splat(ONES));
        fragment [<sqxtun_of WIDE>](x) = smin(smax(x: WIDE, splat(0)), splat(ONES));
        for (NAME, S, SHIFT, PLAIN, ROUNDING) in [(sqxtn, s, sra, sqshrn, sqrshrn), (uqxtn, u, srl, uqshrn, uqrshrn), (sqxtun, s, sra, sqshrun, sqrshrun)] {
            #[intrinsic("llvm.aarch64.neon", NAME, HALF)]
            op [<NAME HALF>](x: WIDE) -> HALF means trunc([<NAME _of WIDE>](x));
            inst [<NAME:upper HALF>](x: fpr128) -> fpr64 = [<NAME HALF>](x) encodes TwoMisc(Shape.HALF + Misc.NAME, d, x);
            inst [<NAME:upper WHOLE>](whole: fpr128, x: fpr128) -> tied whole means concat(low_half(whole: WHOLE), [<NAME HALF>](x))
                encodes TwoMisc(Shape.WHOLE + Misc.NAME, d, x);
            #[priority(1)]
            rule narrow_into_high: concat(low, [<NAME HALF>](x)) => [<NAME:upper WHOLE>](fpr128 { dsub: low, ..undef }, x);

            #[intrinsic("llvm.aarch64.neon", PLAIN, HALF)]
            op [<PLAIN HALF>](x: WIDE, n: const i32) -> HALF = [<NAME HALF>](SHIFT(x, [<amount WIDE>](n)));
            inst [<PLAIN:upper HALF _shift>](x: fpr128, n: [<Drop BITS>]) -> fpr64 = [<NAME HALF>](SHIFT(x, splat(n)))
                encodes ShiftLanes(Extent.HALF, Narrowing.NAME, d, x, { 2 * BITS - n.value() });
            #[intrinsic("llvm.aarch64.neon", ROUNDING, HALF)]
            op [<ROUNDING HALF>](x: WIDE, n: const i32) -> HALF = [<NAME HALF>]([<S rshl WIDE>](x, [<amount WIDE>](neg(n))));
            inst [<ROUNDING:upper HALF _shift>](x: fpr128, n: [<Narrowing BITS>]) -> fpr64 = [<NAME HALF>]([<S rshl WIDE>](x, splat(n)))
                encodes ShiftLanes(Extent.HALF, Narrowing.NAME + 1, d, x, { 2 * BITS - n.value() });
        }

        fragment [<sqxtn_clamps WIDE>](x) = [<Most WIDE>]([<Least WIDE>](x, MOST), LEAST) | [<Least WIDE>]([<Most WIDE>](x, LEAST), MOST);
        fragment [<uqxtn_clamps WIDE>](x) = [<Below WIDE>](x, ONES);
        fragment [<sqxtun_clamps WIDE>](x) =
            | [<Most WIDE>]([<Least WIDE>](x, ONES), 0) | [<Least WIDE>]([<Most WIDE>](x, 0), ONES) | [<Below WIDE>]([<Most WIDE>](x, 0), ONES);
        for NAME in [sqxtn, sqxtun, uqxtn] {
            combine saturate: trunc([<NAME _clamps WIDE>](x)): HALF => [<NAME HALF>](x);
        }
    }
    for (NAME, PLAIN, ROUNDING) in [(sqxtn, sqshrn, sqrshrn), (uqxtn, uqshrn, uqrshrn), (sqxtun, sqshrun, sqrshrun)] {
        #[intrinsic("llvm.aarch64.neon.scalar", NAME)]
        op [<NAME i32>](x: i64) -> i32 = extract([<NAME v2i32>](splat(x)), 0);
        for SHIFT in [PLAIN, ROUNDING] {
            #[intrinsic("llvm.aarch64.neon", SHIFT, i32)]
            op [<SHIFT i32>](x: i64, n: const i32) -> i32 = extract([<SHIFT v2i32>](splat(x), n), 0);
        }
    }

    for (V, CLASS, WIDE, BITS, LEAST, MOST, HALF, WHOLE) in [
        (v4i16, fpr64, v4i32, 16, -0x8000, 0x7fff, v4i16, v8i16), (v8i16, fpr128, v8i32, 16, -0x8000, 0x7fff, v4i16, v8i16),
        (v2i32, fpr64, v2i64, 32, -0x8000_0000, 0x7fff_ffff, v2i32, v4i32), (v4i32, fpr128, v4i64, 32, -0x8000_0000, 0x7fff_ffff, v2i32, v4i32),
    ] {
        fragment [<product V>](a, b) = mul(sext(a: V): WIDE, sext(b: V));
        fragment [<clamped V>](x) = trunc(smax(smin(x: WIDE, splat(MOST)), splat(LEAST))): V;
        fragment [<rounded V>](x) = sra(add(sra(x: WIDE, splat(BITS - 2)), splat(1)), splat(1));
        #[intrinsic("llvm.aarch64.neon.sqdmulh", V)]
        op [<sqdmulh V>](a: V, b: V) -> V means [<clamped V>](sra([<product V>](a, b), splat(BITS - 1)));
        #[intrinsic("llvm.aarch64.neon.sqrdmulh", V)]
        op [<sqrdmulh V>](a: V, b: V) -> V means [<clamped V>]([<rounded V>]([<product V>](a, b)));
        for NAME in [sqdmulh, sqrdmulh] {
            #[reads(fpcr)]
            inst [<NAME:upper V>](a: CLASS, b: CLASS) -> CLASS = [<NAME V>](a, b) encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
            for (LANE, FROM) in [(lane, HALF), (laneq, WHOLE)] {
                #[intrinsic("llvm.aarch64.neon", NAME, LANE, V)]
                op [<NAME _ LANE V>](a: V, b: FROM, i: const i32) -> V = [<NAME V>](a, splat(extract(b, i)));
            }
        }
        #[feature(rdm)] #[needs(rdm)]
        for (NAME, SIGNED) in [(sqrdmlah, unchanged), (sqrdmlsh, vneg)] {
            #[intrinsic("llvm.aarch64.neon", NAME, V)]
            op [<NAME V>](sum: V, a: V, b: V) -> V means [<clamped V>](add(sext(sum), [<rounded V>](SIGNED([<product V>](a, b)))));
            inst [<NAME:upper V>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = [<NAME V>](sum, a, b)
                encodes ThreeExtra(Shape.V + Doubling.NAME, d, a, b);
        }
    }
    for NAME in [sqdmulh, sqrdmulh] {
        #[intrinsic("llvm.aarch64.neon", NAME, i32)]
        op [<NAME i32>](a: i32, b: i32) -> i32 = extract([<NAME v2i32>](splat(a), splat(b)), 0);
    }
    #[needs(rdm)]
    for NAME in [sqrdmlah, sqrdmlsh] {
        #[intrinsic("llvm.aarch64.neon", NAME, i32)]
        op [<NAME i32>](sum: i32, a: i32, b: i32) -> i32 = extract([<NAME v2i32>](splat(sum), splat(a), splat(b)), 0);
    }

    for (HALF, WHOLE, WIDE) in [(v4i16, v8i16, v4i32), (v2i32, v4i32, v2i64)] {
        #[intrinsic("llvm.aarch64.neon.sqdmull", WIDE)]
        op [<sqdmull WIDE>](a: HALF, b: HALF) -> WIDE means sadd_sat([<product HALF>](a, b), [<product HALF>](a, b));
        for (FROM, CLASS, PART) in [(HALF, fpr64, unchanged), (WHOLE, fpr128, high_half)] {
            inst [<SQDMULL FROM _ WIDE>](a: CLASS, b: CLASS) -> fpr128 = [<sqdmull WIDE>](PART(a: FROM), PART(b: FROM))
                encodes ThreeDifferent(Shape.FROM + Doubling.MULL, d, a, b);
            for (NAME, OP) in [(MLAL, sadd_sat), (MLSL, ssub_sat)] {
                inst [<SQD NAME FROM _ WIDE>](sum: fpr128, a: CLASS, b: CLASS) -> tied sum = OP(sum, [<sqdmull WIDE>](PART(a: FROM), PART(b: FROM)))
                    encodes ThreeDifferent(Shape.FROM + Doubling.NAME, d, a, b);
            }
        }
    }
    #[intrinsic("llvm.aarch64.neon.sqdmulls.scalar")]
    op sqdmulli64(a: i32, b: i32) -> i64 = extract(sqdmullv2i64(splat(a), splat(b)), 0);
}}

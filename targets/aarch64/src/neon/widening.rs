//! Instructions whose result has wider or narrower integer lanes than an operand, and the sums of
//! products that compete with them.

isel_macros::patterns! { widening: #[feature(neon)] {
    codes Longer { ADDL = 0b0000, ADDW = 0b0001, SUBL = 0b0010, SUBW = 0b0011, MLAL = 0b1000, MLSL = 0b1010, MULL = 0b1100, ABDL = 0b0111, ABAL = 0b0101, ADD = 0b0100, SUB = 0b0110 }

    for (V, CLASS) in [(v8i8, fpr64), (v4i16, fpr64), (v2i32, fpr64), (v16i8, fpr128), (v8i16, fpr128), (v4i32, fpr128)] {
        inst [<MLA V>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = add(sum, mul(a, b)): V
            encodes ThreeSame(Shape.V + Same.MLA, d, a, b);
        inst [<MLS V>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = sub(sum, mul(a, b)): V
            encodes ThreeSame(Shape.V + Same.MLS, d, a, b);
    }

    for (HALF, WHOLE, WIDE, BITS, LANE) in [(v8i8, v16i8, v8i16, 8, i32), (v4i16, v8i16, v4i32, 16, i32), (v2i32, v4i32, v2i64, 32, i64)] {
        imm [<Raise BITS>]: LANE in 0..=BITS - 1;
        imm [<Drop BITS>]: LANE in 1..=BITS;
        imm [<Narrowing BITS>](n): LANE in -BITS..=-1 => { -n };
        inst [<XTN HALF>](x: fpr128) -> fpr64 = trunc(x: WIDE): HALF encodes TwoMisc(Shape.HALF + Misc.XTN, d, x);
        inst [<SHRN HALF _shift>](x: fpr128, n: [<Drop BITS>]) -> fpr64 = trunc(srl(x: WIDE, splat(n))): HALF
            encodes ShiftLanes(Extent.HALF, 0b10000, d, x, { 2 * BITS - n.value() });

        for (NAME, OP) in [(ADD, add), (SUB, sub)] {
            inst [<NAME HN WIDE _ HALF>](a: fpr128, b: fpr128) -> fpr64 = trunc(srl(OP(a: WIDE, b), splat(BITS))): HALF
                encodes ThreeDifferent(Shape.HALF + Longer.NAME, d, a, b);
            #[intrinsic("llvm.aarch64.neon", [<OP hn>], HALF)]
            op [<OP hn HALF>](a: WIDE, b: WIDE) -> HALF = trunc(srl(OP(a, b), splat(BITS)));
            #[intrinsic("llvm.aarch64.neon", [<r OP hn>], HALF)]
            op [<r OP hn HALF>](a: WIDE, b: WIDE) -> HALF means trunc(srl(add(OP(a, b), shl(splat(1), splat(BITS - 1))), splat(BITS)));
            inst [<R NAME HN WIDE _ HALF>](a: fpr128, b: fpr128) -> fpr64 = [<r OP hn HALF>](a, b)
                encodes ThreeDifferent(Shape.HALF + Sign.U + Longer.NAME, d, a, b);
        }
        #[prefer(1)]
        rule narrow_both: concat(trunc(a: WIDE): HALF, trunc(b: WIDE)) => [<UZP1 WHOLE>](a, b);
        #[intrinsic("llvm.aarch64.neon.rshrn", HALF)]
        op [<rshrn HALF>](x: WIDE, n: const i32) -> HALF = trunc([<urshl WIDE>](x, [<amount WIDE>](neg(n))));
        inst [<RSHRN HALF _shift>](x: fpr128, n: [<Narrowing BITS>]) -> fpr64 = trunc([<urshl WIDE>](x, splat(n))): HALF
            encodes ShiftLanes(Extent.HALF, 0b10001, d, x, { 2 * BITS - n.value() });
        fragment [<Rounded WIDE>](x, n) = srl(add(x: WIDE, splat(const half)), splat(const n))
            if n != 0 && n.unsigned() <= BITS && half == (half & 0 | 1) << (n - 1);
        rule round_and_narrow: trunc([<Rounded WIDE>](x, const n)): HALF => [<RSHRN HALF _shift>](x, { -n });
        inst [<RSHRN WHOLE _shift>](whole: fpr128, x: fpr128, n: [<Narrowing BITS>]) -> tied whole
            means concat(low_half(whole: WHOLE), trunc([<urshl WIDE>](x, splat(n))): HALF)
            encodes ShiftLanes(Extent.WHOLE, 0b10001, d, x, { 2 * BITS - n.value() });
        rule round_and_narrow_both: concat(trunc([<Rounded WIDE>](a, const n)): HALF, trunc([<Rounded WIDE>](b, const m)))
            => [<RSHRN WHOLE _shift>](fpr128 { dsub: [<RSHRN HALF _shift>](a, { -n }), ..undef }, b, { -m });

        for (SIGN, EXTEND, PRODUCT, HIGH, DISTANCE, FITS) in [(U, zext, umull, mulhu, udistance, fits_unsigned), (S, sext, smull, mulhs, sdistance, fits_signed)] {
            rule high_products: HIGH(a, b): WHOLE
                => [<UZP2 WHOLE>]([<SIGN MULL HALF _ WIDE>](a.dsub, b.dsub), [<SIGN MULL WHOLE _ WIDE>](a, b));
            rule high_products_of_half: HIGH(a, b): HALF => [<SHRN HALF _shift>]([<SIGN MULL HALF _ WIDE>](a, b), BITS);
            inst [<SIGN ABDL HALF _ WIDE>](a: fpr64, b: fpr64) -> fpr128 = zext(DISTANCE(a: HALF, b)): WIDE
                encodes ThreeDifferent(Shape.HALF + Sign.SIGN + Longer.ABDL, d, a, b);
            #[priority(1)]
            inst [<SIGN ABAL HALF _ WIDE>](sum: fpr128, a: fpr64, b: fpr64) -> tied sum = add(sum, zext(DISTANCE(a: HALF, b))): WIDE
                encodes ThreeDifferent(Shape.HALF + Sign.SIGN + Longer.ABAL, d, a, b);
            combine narrow_distance: abs(sub(EXTEND(a: HALF), EXTEND(b: HALF))): WIDE => zext(DISTANCE(a, b));

            fragment [<EXTEND _ HALF>](x) = EXTEND(x: HALF): WIDE;
            fragment [<EXTEND _ WHOLE _high>](x) = EXTEND(high_half(x: WHOLE)): WIDE;
            for (FROM, CLASS, LONG) in [(HALF, fpr64, [<EXTEND _ HALF>]), (WHOLE, fpr128, [<EXTEND _ WHOLE _high>])] {
                inst [<SIGN SHLL FROM _shift>](x: CLASS, n: [<Raise BITS>]) -> fpr128 = shl(LONG(x), splat(n))
                    encodes ShiftLanes(Extent.FROM, Sign.SIGN + 0b10100, d, x, { BITS + n.value() });
                rule extend_lanes: LONG(x) => [<SIGN SHLL FROM _shift>](x, 0);
                inst [<SIGN MULL FROM _ WIDE>](a: CLASS, b: CLASS) -> fpr128 = mul(LONG(a), LONG(b))
                    encodes ThreeDifferent(Shape.FROM + Sign.SIGN + Longer.MULL, d, a, b);
                // A constant factor that fits in the narrow lanes.
                fragment [<Scaled SIGN FROM>](a, b) = mul(LONG(a), splat(const c)) if c.FITS(BITS) with b = splat(const { c }: i32): FROM;
                rule long_by_constant: [<Scaled SIGN FROM>](a, b) => [<SIGN MULL FROM _ WIDE>](a, b);
                for (NAME, ACCUMULATE, OP) in [(ADD, MLAL, add), (SUB, MLSL, sub)] {
                    inst [<SIGN NAME L FROM _ WIDE>](a: CLASS, b: CLASS) -> fpr128 = OP(LONG(a), LONG(b))
                        encodes ThreeDifferent(Shape.FROM + Sign.SIGN + Longer.[<NAME L>], d, a, b);
                    inst [<SIGN NAME W FROM _ WIDE>](a: fpr128, b: CLASS) -> fpr128 = OP(a, LONG(b))
                        encodes ThreeDifferent(Shape.FROM + Sign.SIGN + Longer.[<NAME W>], d, a, b);
                    inst [<SIGN ACCUMULATE FROM _ WIDE>](sum: fpr128, a: CLASS, b: CLASS) -> tied sum = OP(sum, mul(LONG(a), LONG(b)))
                        encodes ThreeDifferent(Shape.FROM + Sign.SIGN + Longer.ACCUMULATE, d, a, b);
                    rule accumulate_by_constant: OP(sum, [<Scaled SIGN FROM>](a, b)) => [<SIGN ACCUMULATE FROM _ WIDE>](sum, a, b);
                }
            }
            #[intrinsic("llvm.aarch64.neon", PRODUCT, WIDE)]
            op [<PRODUCT _ WIDE>](a: HALF, b: HALF) -> WIDE = mul(EXTEND(a), EXTEND(b));
        }
    }
}}

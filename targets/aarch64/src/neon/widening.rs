//! Instructions whose result has wider or narrower integer lanes than an operand, and the sums of
//! products that compete with them.

isel_macros::patterns! { widening: #[feature(neon)] {
    codes Longer { ADDL = 0b0000, ADDW = 0b0001, SUBL = 0b0010, SUBW = 0b0011, MLAL = 0b1000, MLSL = 0b1010, MULL = 0b1100 }

    for (V, CLASS) in [(v8i8, fpr64), (v4i16, fpr64), (v2i32, fpr64), (v16i8, fpr128), (v8i16, fpr128), (v4i32, fpr128)] {
        inst [<MLA V>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = add(sum, mul(a, b)): V
            encodes ThreeSame(Shape.V + Same.MLA, d, a, b);
        inst [<MLS V>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = sub(sum, mul(a, b)): V
            encodes ThreeSame(Shape.V + Same.MLS, d, a, b);
    }

    for (HALF, WHOLE, WIDE, BITS, LANE) in [(v8i8, v16i8, v8i16, 8, i32), (v4i16, v8i16, v4i32, 16, i32), (v2i32, v4i32, v2i64, 32, i64)] {
        imm [<Raise BITS>]: LANE in 0..=BITS - 1;
        imm [<Drop BITS>]: LANE in 1..=BITS;
        inst [<XTN HALF>](x: fpr128) -> fpr64 = trunc(x: WIDE): HALF encodes TwoMisc(Shape.HALF + Misc.XTN, d, x);
        inst [<SHRN HALF _shift>](x: fpr128, n: [<Drop BITS>]) -> fpr64 = trunc(srl(x: WIDE, splat(n))): HALF
            encodes ShiftLanes(0, 0b10000, d, x, { 2 * BITS - n.value() });

        for (SIGN, EXTEND, PRODUCT) in [(U, zext, umull), (S, sext, smull)] {
            fragment [<EXTEND _ HALF>](x) = EXTEND(x: HALF): WIDE;
            fragment [<EXTEND _ WHOLE _high>](x) = EXTEND(high_half(x: WHOLE)): WIDE;
            for (FROM, CLASS, LONG) in [(HALF, fpr64, [<EXTEND _ HALF>]), (WHOLE, fpr128, [<EXTEND _ WHOLE _high>])] {
                inst [<SIGN SHLL FROM _shift>](x: CLASS, n: [<Raise BITS>]) -> fpr128 = shl(LONG(x), splat(n))
                    encodes ShiftLanes(Whole.CLASS, Sign.SIGN + 0b10100, d, x, { BITS + n.value() });
                rule extend_lanes: LONG(x) => [<SIGN SHLL FROM _shift>](x, 0);
                inst [<SIGN MULL FROM _ WIDE>](a: CLASS, b: CLASS) -> fpr128 = mul(LONG(a), LONG(b))
                    encodes ThreeDifferent(Shape.FROM + Sign.SIGN + Longer.MULL, d, a, b);
                for (NAME, ACCUMULATE, OP) in [(ADD, MLAL, add), (SUB, MLSL, sub)] {
                    inst [<SIGN NAME L FROM _ WIDE>](a: CLASS, b: CLASS) -> fpr128 = OP(LONG(a), LONG(b))
                        encodes ThreeDifferent(Shape.FROM + Sign.SIGN + Longer.[<NAME L>], d, a, b);
                    inst [<SIGN NAME W FROM _ WIDE>](a: fpr128, b: CLASS) -> fpr128 = OP(a, LONG(b))
                        encodes ThreeDifferent(Shape.FROM + Sign.SIGN + Longer.[<NAME W>], d, a, b);
                    inst [<SIGN ACCUMULATE FROM _ WIDE>](sum: fpr128, a: CLASS, b: CLASS) -> tied sum = OP(sum, mul(LONG(a), LONG(b)))
                        encodes ThreeDifferent(Shape.FROM + Sign.SIGN + Longer.ACCUMULATE, d, a, b);
                }
            }
            #[intrinsic("llvm.aarch64.neon", PRODUCT, WIDE)]
            op [<PRODUCT _ WIDE>](a: HALF, b: HALF) -> WIDE means mul(EXTEND(a), EXTEND(b));
            expand long_products: [<PRODUCT _ WIDE>](a, b) => mul(EXTEND(a), EXTEND(b));
        }
    }
}}

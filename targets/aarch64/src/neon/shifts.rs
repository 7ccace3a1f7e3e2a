//! Shifts of lanes, also those that round, saturate or insert.

isel_macros::patterns! { shifts: #[feature(neon)] {
    for (BITS, LANE) in [(8, i32), (16, i32), (32, i32), (64, i64)] {
        imm [<Left BITS>]: LANE in 0..=BITS - 1;
        imm [<Right BITS>]: LANE in 1..=BITS - 1;
        imm [<Back BITS>](n): LANE in -BITS..=-1 => { -n };
        imm [<InsertLeft BITS>]: i32 in 0..=BITS - 1;
        imm [<InsertRight BITS>]: i32 in 1..=BITS;
    }

    // LLVM names the forms with a constant after `K`.
    for (V, K, CLASS, BITS, WIDEN) in [
        (v8i8, v8i8_shift, fpr64, 8, unchanged), (v4i16, v4i16_shift, fpr64, 16, unchanged), (v2i32, v2i32_shift, fpr64, 32, unchanged),
        (v16i8, v16i8_shift, fpr128, 8, unchanged), (v8i16, v8i16_shift, fpr128, 16, unchanged), (v4i32, v4i32_shift, fpr128, 32, unchanged),
        (v1i64, d, fpr64, 64, sext), (v2i64, v2i64_shift, fpr128, 64, sext),
    ] {
        fragment [<amount V>](n) = splat(WIDEN(n: i32)): V;
        // The amount is the low byte of a lane, with its sign. A negative one shifts right.
        fragment [<low_byte V>](by) = sra(shl(by: V, splat(BITS - 8)), splat(BITS - 8));
        fragment [<unless_far V>](shifted, n) = and(shifted, icmp_mask<ult>(n, splat(BITS)));
        fragment [<goes_right V>](by) = icmp_mask<slt>([<low_byte V>](by), splat(0));
        fragment [<s_limit V>](x) = xor(sra(x, splat(BITS - 1)), srl(splat(-1), splat(1)));
        fragment [<u_limit V>](x) = or(x, splat(-1));

        #[intrinsic("llvm.aarch64.neon.ushl", V)]
        op [<ushl V>](x: V, by: V) -> V means {
            let n = [<low_byte V>](by);
            or([<unless_far V>](shl(x, n), n), [<unless_far V>](srl(x, vneg(n)), vneg(n)))
        };
        #[intrinsic("llvm.aarch64.neon.sshl", V)]
        op [<sshl V>](x: V, by: V) -> V means {
            let n = [<low_byte V>](by);
            or([<unless_far V>](shl(x, n), n), and(sra(x, umin(vneg(n), splat(BITS - 1))), icmp_mask<slt>(n, splat(0))))
        };

        inst [<SHL K>](x: CLASS, n: [<Left BITS>]) -> CLASS = shl(x, splat(n)): V
            encodes ShiftLanes(Extent.V, 0b01010, d, x, { BITS + n.value() });
        rule shift_lanes_left: shl(x, n): V => [<USHL V>](x, n);
        rule funnel: or(high @ shl(_, splat(const left)), srl(low, splat(const right))): V if left + right == BITS
            => [<USRA K>](high, low, right);

        for (SIGN, LOWER, SHIFT) in [(U, u, srl), (S, s, sra)] {
            inst [<SIGN SHR K>](x: CLASS, n: [<Right BITS>]) -> CLASS = SHIFT(x, splat(n)): V
                encodes ShiftLanes(Extent.V, Sign.SIGN, d, x, { 2 * BITS - n.value() });
            inst [<SIGN SRA K>](sum: CLASS, x: CLASS, n: [<Right BITS>]) -> tied sum = add(sum, SHIFT(x, splat(n))): V
                encodes ShiftLanes(Extent.V, Sign.SIGN + 0b00010, d, x, { 2 * BITS - n.value() });
            rule shift_lanes_right: SHIFT(x, n): V => [<SIGN SHL V>](x, [<NEG V>](n));

            #[intrinsic("llvm.aarch64.neon", [<LOWER rshl>], V)]
            op [<LOWER rshl V>](x: V, by: V) -> V means {
                let twice = [<LOWER shl V>](x, add(by, splat(1)));
                blend([<goes_right V>](by), sub(twice, SHIFT(twice, splat(1))), [<LOWER shl V>](x, by))
            };
            #[intrinsic("llvm.aarch64.neon", [<LOWER qshl>], V)]
            op [<LOWER qshl V>](x: V, by: V) -> V means {
                let shifted = [<LOWER shl V>](x, by);
                let fits = or([<goes_right V>](by), icmp_mask<eq>([<LOWER shl V>](shifted, vneg(by)), x));
                blend(fits, shifted, [<LOWER _limit V>](x))
            };
            #[intrinsic("llvm.aarch64.neon", [<LOWER qrshl>], V)]
            op [<LOWER qrshl V>](x: V, by: V) -> V means blend([<goes_right V>](by), [<LOWER rshl V>](x, by), [<LOWER qshl V>](x, by));
            for (NAME, OP) in [(SHL, shl), (RSHL, rshl), (QSHL, qshl), (QRSHL, qrshl)] {
                inst [<SIGN NAME V>](x: CLASS, by: CLASS) -> CLASS = [<LOWER OP V>](x, by) encodes ThreeSame(Shape.V + Sign.SIGN + Same.NAME, d, x, by);
            }
            inst [<SIGN RSHR K>](x: CLASS, n: [<Back BITS>]) -> CLASS = [<LOWER rshl V>](x, splat(n))
                encodes ShiftLanes(Extent.V, Sign.SIGN + 0b00100, d, x, { 2 * BITS - n.value() });
            inst [<SIGN RSRA K>](sum: CLASS, x: CLASS, n: [<Back BITS>]) -> tied sum = add(sum, [<LOWER rshl V>](x, splat(n)))
                encodes ShiftLanes(Extent.V, Sign.SIGN + 0b00110, d, x, { 2 * BITS - n.value() });
            inst [<SIGN QSHL K>](x: CLASS, n: [<Left BITS>]) -> CLASS = [<LOWER qshl V>](x, splat(n))
                encodes ShiftLanes(Extent.V, Sign.SIGN + 0b01110, d, x, { BITS + n.value() });
        }

        #[intrinsic("llvm.aarch64.neon.sqshlu", V)]
        op [<sqshlu V>](x: V, by: V) -> V = and([<uqshl V>](x, by), icmp_mask<sge>(x, splat(0)));
        inst [<SQSHLU K>](x: CLASS, n: [<Left BITS>]) -> CLASS = [<sqshlu V>](x, splat(n))
            encodes ShiftLanes(Extent.V, Sign.U + 0b01100, d, x, { BITS + n.value() });

        #[intrinsic("llvm.aarch64.neon.vsli", V)]
        op [<sli V>](old: V, x: V, n: const i32) -> V = blend([<ushl V>](splat(-1), [<amount V>](n)), [<ushl V>](x, [<amount V>](n)), old);
        inst [<SLI K>](old: CLASS, x: CLASS, n: [<InsertLeft BITS>]) -> tied old = [<sli V>](old, x, n)
            encodes ShiftLanes(Extent.V, Sign.U + 0b01010, d, x, { BITS + n.value() });
        #[intrinsic("llvm.aarch64.neon.vsri", V)]
        op [<sri V>](old: V, x: V, n: const i32) -> V
            = blend([<ushl V>](splat(-1), [<amount V>](neg(n))), [<ushl V>](x, [<amount V>](neg(n))), old);
        inst [<SRI K>](old: CLASS, x: CLASS, n: [<InsertRight BITS>]) -> tied old = [<sri V>](old, x, n)
            encodes ShiftLanes(Extent.V, Sign.U + 0b01000, d, x, { 2 * BITS - n.value() });
    }

    // A scalar is shifted in a vector.
    for (T, V, NAMES) in [
        (i32, v2i32, [sqshl, uqshl, sqrshl, uqrshl, sqshlu]),
        (i64, v1i64, [sqshl, uqshl, sqrshl, uqrshl, sqshlu, sshl, ushl, srshl, urshl]),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.aarch64.neon", NAME, T)]
            op [<NAME T>](x: T, by: T) -> T = extract([<NAME V>](splat(x), splat(by)), 0);
        }
    }
}}

//! Values of 16 bits: pairs in one register, and half-precision floats.

isel_macros::patterns! { halves:
    // The same classes under other names, so that no rule for words takes a pair.
    class SGPR_32: [v2i16, v2f16, v4i8] = [sgpr_32];
    #[divergent]
    class VGPR_32: [v2i16, v2f16, v4i8] = [vgpr_32];

    fragment pair_bits(v) = bitcast(v: v2i16): i32;
    expand packed: build_vector(a: i32, b): v2i16 => bitcast(or(and(a, 0xffff), shl(b, 16)));
    inst S_PACK_LL_B32_B16(a: sgpr_32, b: sgpr_32) -> sgpr_32 means or(and(a, 0xffff), shl(b, 16)): i32;
    rule scalar_packed: or<uniform>(and(a: i32, 0xffff), shl(b, 16)) => S_PACK_LL_B32_B16(a, b);
    expand repacked: or(and(x: i32, 0xffff), shl(srl(x, 16), 16)) => x;
    expand packed_lane: extract(v: v2i16, index): i32 => and(srl(pair_bits(v), shl(index, 4)), 0xffff);
    expand packed_with_lane: insert(v: v2i16, x: i32, index) => {
        let shift = shl(index, 4);
        bitcast(or(and(pair_bits(v), not(shl(0xffff, shift))), shl(and(x, 0xffff), shift)))
    };
    for OP in [and, or, xor] {
        expand packed_logic: OP(a: v2i16, b) => bitcast(OP(pair_bits(a), pair_bits(b)));
    }
    for PAIR in [v2i16, v2f16, v4i8] {
        expand packed_select: select(holds, a: PAIR, b) => bitcast(select(holds, bitcast(a): i32, bitcast(b)));
        for SPACE in [0, 1, 3, 4, 5] {
            expand packed_load: load<space = SPACE>(address): PAIR => bitcast(load<space = SPACE>(address): i32);
            expand packed_store: store<space = SPACE>(v: PAIR, address) => store<space = SPACE>(bitcast(v): i32, address);
        }
    }

    // A modifier of 8 takes the high half of a source for the high half of the result.
    #[reads(exec)] {
        for (OP, NAME) in [
            (add, ADD_U16), (sub, SUB_I16), (mul, MUL_LO_U16), (smin, MIN_I16), (smax, MAX_I16), (umin, MIN_U16), (umax, MAX_U16),
        ] {
            inst [<V_PK_ NAME>](
                am: Int = 8, a: VGPR_32, bm: Int = 8, b: VGPR_32,
                clamp: Int = 0, low_from: Int = 0, high_from: Int = 0, negate_low: Int = 0, negate_high: Int = 0,
            ) -> VGPR_32 = OP(a: v2i16, b);
        }
        for (OP, NAME) in [(shl, LSHLREV_B16), (srl, LSHRREV_B16), (sra, ASHRREV_I16)] {
            inst [<V_PK_ NAME>](
                nm: Int = 8, n: VGPR_32, xm: Int = 8, x: VGPR_32,
                clamp: Int = 0, low_from: Int = 0, high_from: Int = 0, negate_low: Int = 0, negate_high: Int = 0,
            ) -> VGPR_32 = OP(x: v2i16, n);
        }
    }

    // A modifier of 11 also negates both halves.
    op pair_source(x: v2f16, how: i32) -> v2f16 means select(icmp<eq>(how, 11), fneg(x), x);
    fragment PairSource(x, how) = fneg(x) with how = 11 | x with how = 8;
    #[reads(mode, exec)] {
        for (OP, NAME) in [(fadd, ADD), (fmul, MUL), (fminnum, MIN), (fmaxnum, MAX)] {
            inst [<V_PK_ NAME _F16>](
                am: Int = 8, a: VGPR_32, bm: Int = 8, b: VGPR_32,
                clamp: Int = 0, low_from: Int = 0, high_from: Int = 0, negate_low: Int = 0, negate_high: Int = 0,
            ) -> VGPR_32 means OP(pair_source(a, am), pair_source(b, bm));
            rule packed_binary: OP(PairSource(a, am), PairSource(b, bm)): v2f16 => [<V_PK_ NAME _F16>](a, b, am = am, bm = bm);
        }
        inst V_PK_FMA_F16(
            am: Int = 8, a: VGPR_32, bm: Int = 8, b: VGPR_32, cm: Int = 8, c: VGPR_32,
            clamp: Int = 0, low_from: Int = 0, high_from: Int = 0, negate_low: Int = 0, negate_high: Int = 0,
        ) -> VGPR_32 means fma(pair_source(a, am), pair_source(b, bm), pair_source(c, cm));
    }
    rule packed_difference: fsub(PairSource(a, am), b): v2f16 => V_PK_ADD_F16(a, b, am = am, bm = 11);
    for OP in [fma, fmuladd] {
        rule packed_fused: OP(PairSource(a, am), PairSource(b, bm), PairSource(c, cm)): v2f16
            => V_PK_FMA_F16(a, b, c, am = am, bm = bm, cm = cm);
    }
    #[priority(1)]
    rule packed_contracted: fadd<contract>(fmul<contract>(a, b), c): v2f16 => V_PK_FMA_F16(a, b, c);
    for (OP, LOGIC, MASK) in [(fneg, xor, 0x8000_8000), (fabs, and, 0x7fff_7fff)] {
        rule packed_sign: OP(x: v2f16) => bitcast(LOGIC(bitcast(x): i32, MASK));
    }

    // Rounding to single precision on the way changes nothing. These clear the high half.
    #[reads(mode, exec)]
    for (OP, NAME) in [(fadd, ADD), (fsub, SUB), (fmul, MUL)] {
        inst [<V_ NAME _F16_e64>](am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32
            = to_half(OP(from_half(a), from_half(b)));
    }
}

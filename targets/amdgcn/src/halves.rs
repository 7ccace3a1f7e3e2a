//! Values of 16 bits: pairs of integers in one register, and half-precision floats.

isel_macros::patterns! { halves:
    // The same classes under other names, so that no rule for words takes a pair.
    class SGPR_32: [v2i16] = [sgpr_32];
    #[divergent]
    class VGPR_32: [v2i16] = [vgpr_32];

    fragment pair_bits(v) = bitcast(v: v2i16): i32;
    expand packed: build_vector(a: i32, b): v2i16 => bitcast(or(and(a, 0xffff), shl(b, 16)));
    expand packed_lane: extract(v: v2i16, index): i32 => and(srl(pair_bits(v), shl(index, 4)), 0xffff);
    expand packed_with_lane: insert(v: v2i16, x: i32, index) => {
        let shift = shl(index, 4);
        bitcast(or(and(pair_bits(v), not(shl(0xffff, shift))), shl(and(x, 0xffff), shift)))
    };
    expand packed_select: select(holds, a: v2i16, b) => bitcast(select(holds, pair_bits(a), pair_bits(b)));
    for OP in [and, or, xor] {
        expand packed_logic: OP(a: v2i16, b) => bitcast(OP(pair_bits(a), pair_bits(b)));
    }
    for SPACE in [0, 1, 3, 4, 5] {
        expand packed_load: load<space = SPACE>(address): v2i16 => bitcast(load<space = SPACE>(address): i32);
        expand packed_store: store<space = SPACE>(v: v2i16, address) => store<space = SPACE>(pair_bits(v), address);
    }

    // A modifier of 8 takes the high half of a source for the high half of the result.
    #[reads(exec)] {
        for (OP, NAME) in [
            (add, ADD_U16), (sub, SUB_I16), (mul, MUL_LO_U16), (smin, MIN_I16), (smax, MAX_I16), (umin, MIN_U16), (umax, MAX_U16),
        ] {
            inst [<V_PK_ NAME>](
                am: Int = 8, a: VGPR_32, bm: Int = 8, b: VGPR_32,
                clamp: Int = 0, low_from: Int = 0, high_from: Int = 0, negate_low: Int = 0, negate_high: Int = 0,
            ) -> VGPR_32 = OP(a, b);
        }
        for (OP, NAME) in [(shl, LSHLREV_B16), (srl, LSHRREV_B16), (sra, ASHRREV_I16)] {
            inst [<V_PK_ NAME>](
                nm: Int = 8, n: VGPR_32, xm: Int = 8, x: VGPR_32,
                clamp: Int = 0, low_from: Int = 0, high_from: Int = 0, negate_low: Int = 0, negate_high: Int = 0,
            ) -> VGPR_32 = OP(x, n);
        }
    }

    // Rounding to single precision on the way changes nothing. These clear the high half.
    #[reads(mode, exec)]
    for (OP, NAME) in [(fadd, ADD), (fsub, SUB), (fmul, MUL)] {
        inst [<V_ NAME _F16_e64>](am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32
            = to_half(OP(from_half(a), from_half(b)));
    }
}

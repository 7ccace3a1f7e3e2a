//! Four bytes, or two halves, in one register. Only logic works on all of them at once.

isel_macros::patterns! { packed:
    // The same class under another name, so that no rule for words takes these.
    class R600_Reg32: [v4i8, v2i16, v2f16] = [r600_reg32];

    for V in [v4i8, v2i16, v2f16] {
        for WORD in [i32, f32] {
            rule as_packed: bitcast(x: WORD): V => x;
            rule as_word: bitcast(v: V): WORD => v;
        }
        expand packed_select: select(holds, a: V, b) => bitcast(select(holds, bitcast(a): i32, bitcast(b)));
        expand packed_load: load<plain, space = _>(address): V => bitcast(load(address): i32);
        expand packed_store: store<plain, space = _>(v: V, address) => store(bitcast(v): i32, address);
    }

    fragment word_of_v4i8(a, b, c, d) = or(or(and(a, 0xff), shl(and(b, 0xff), 8)), or(shl(and(c, 0xff), 16), shl(d, 24)));
    fragment word_of_v2i16(a, b) = or(and(a, 0xffff), shl(b, 16));
    for (V, LANES, LOG, MASK) in [(v4i8, [a, b, c, d], 3, 0xff), (v2i16, [a, b], 4, 0xffff)] {
        // They are packed only where the word is needed, so that the next operation finds the lanes.
        rule pack: build_vector(for L in LANES { L: i32 }): V => bitcast([<word_of_ V>](for L in LANES { L }));
        expand bits_of_lanes: bitcast(build_vector(for L in LANES { L: i32 }): V): i32 => [<word_of_ V>](for L in LANES { L });
        expand constant_lanes: build_vector(for L in LANES { const L: i32 }): V => bitcast([<word_of_ V>](for L in LANES { L }));

        expand packed_lane: extract(v: V, index): i32 => and(srl(bitcast(v): i32, shl(index, LOG)), MASK);
        expand packed_with_lane: insert(v: V, x: i32, index) => {
            let shift = shl(index, LOG);
            bitcast(or(and(bitcast(v): i32, not(shl(MASK, shift))), shl(and(x, MASK), shift)))
        };
        for OP in [and, or, xor] {
            expand packed_logic: OP(a: V, b) => bitcast(OP(bitcast(a): i32, bitcast(b)));
        }
    }
}

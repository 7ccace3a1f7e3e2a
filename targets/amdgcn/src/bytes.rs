//! Four bytes in one register. Only logic works on all of them at once.

isel_macros::patterns! { bytes:
    fragment quad_bits(v) = bitcast(v: v4i8): i32;
    fragment word_of_bytes(a, b, c, d) = or(or(or(and(a, 0xff), shl(and(b, 0xff), 8)), shl(and(c, 0xff), 16)), shl(d, 24));

    // They are packed only where the word is needed, so that the next operation finds the lanes.
    rule packed_bytes: build_vector(a: i32, b, c, d): v4i8 => bitcast(word_of_bytes(a, b, c, d));
    expand bits_of_bytes: quad_bits(build_vector(a: i32, b, c, d)) => word_of_bytes(a, b, c, d);
    expand constant_bytes: build_vector(const a: i32, const b, const c, const d): v4i8 => bitcast(word_of_bytes(a, b, c, d));

    expand byte: extract(v: v4i8, index): i32 => and(srl(quad_bits(v), shl(index, 3)), 0xff);
    expand with_byte: insert(v: v4i8, x: i32, index) => {
        let shift = shl(index, 3);
        bitcast(or(and(quad_bits(v), not(shl(0xff, shift))), shl(and(x, 0xff), shift)))
    };
    for OP in [and, or, xor] {
        expand byte_logic: OP(a: v4i8, b) => bitcast(OP(quad_bits(a), quad_bits(b)));
    }
}

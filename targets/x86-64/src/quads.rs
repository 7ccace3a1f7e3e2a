//! `__float128`, which fills a vector register. Its arithmetic is the library's.

isel_macros::patterns! { quads:
    inst CMOV_QUAD as CMOV_VR128(otherwise: vr128, then: vr128, cc: Code, f: eflags) -> vr128
        means select(holds(cc, f), then: f128, otherwise)
        encodes [Unless(d, otherwise, then, cc, done), Otherwise(d, otherwise, then), done:];
    rule select: select(Condition(cc, f), a: f128, b) => CMOV_QUAD(b, a, cc, f);

    rule to_words: bitcast(x: f128): v2i64 => x;
    rule from_words: bitcast(x: v2i64): f128 => x;

    fragment quad_sign() = build_vector(0, 0x8000_0000_0000_0000): v2i64;
    fragment quad_magnitude(x) = and(bitcast(x: f128): v2i64, build_vector(-1, 0x7fff_ffff_ffff_ffff));
    expand negate: fneg(x: f128) => bitcast(xor(bitcast(x): v2i64, quad_sign()));
    expand magnitude: fabs(x: f128) => bitcast(quad_magnitude(x));
    expand copy_sign: fcopysign(x: f128, sign) => bitcast(or(quad_magnitude(x), and(bitcast(sign): v2i64, quad_sign())));
}

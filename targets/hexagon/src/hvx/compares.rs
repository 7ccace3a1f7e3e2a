//! Compares and choices. A predicate has a bit for each byte of a vector. Its type is as wide as a
//! vector, so that each of its bits reads as a whole byte of ones or zeros.

isel_macros::patterns! { compares: #[feature(hvx)] {
    fragment in_predicate(mask) = bitcast(mask): v2i512;
    fragment predicate_bytes(q) = bitcast(q: v2i512): v128i8;

    inst V6_vandvrt(v: hvxvr, bits: intregs) -> hvxqr
        means in_predicate(icmp_mask<ne>(and(v: v128i8, bitcast(splat(bits): v32i32)), splat(0)): v128i8);
    inst V6_vandqrt(q: hvxqr, bits: intregs) -> hvxvr means and(bitcast(q: v2i512), splat(bits)): v32i32;
    op chosen(q: v2i512, a: v128i8, b: v128i8) -> v128i8 means blend(predicate_bytes(q), a, b);
    inst V6_vmux(q: hvxqr, a: hvxvr, b: hvxvr) -> hvxvr = chosen(q, a, b);
    inst V6_vandvqv(q: hvxqr, v: hvxvr) -> hvxvr means and(predicate_bytes(q), v);
    inst V6_vandvnqv(q: hvxqr, v: hvxvr) -> hvxvr means and(vnot(predicate_bytes(q)), v);

    op mask_of(q: v2i512) -> v128i8 means predicate_bytes(q);
    rule mask_of: mask_of(q) => V6_vandqrt(q, A2_tfrsi(-1));
    combine predicate_back: predicate_of_b(mask_of(q)) => q;

    for (L, V) in [(b, v128i8), (h, v64i16), (w, v32i32)] {
        op [<predicate_of_ L>](mask: V) -> v2i512 means in_predicate(select_lanes(mask, splat(-1), splat(0)));
        rule predicate_of: [<predicate_of_ L>](mask) => V6_vandvrt(mask, A2_tfrsi(-1));
        rule choose_lanes: select_lanes(mask, a, b): V => V6_vmux([<predicate_of_ L>](mask), a, b);
        rule choose_vector: select(truth, a, b): V => PS_vselect(holds(truth), a, b);

        for (NAME, COND) in [(veq, eq), (vgt, sgt), (vgtu, ugt)] {
            inst [<V6_ NAME L>](a: hvxvr, b: hvxvr) -> hvxqr means in_predicate(icmp_mask<COND>(a: V, b): V);
            rule compare: [<predicate_of_ L>](icmp_mask<COND>(a: V, b)) => [<V6_ NAME L>](a, b);
            rule compare_into_lanes: icmp_mask<COND>(a: V, b): V => V6_vandqrt([<V6_ NAME L>](a, b), A2_tfrsi(-1));
            rule keep_where: and(icmp_mask<COND>(a: V, b), v): V => V6_vandvqv([<V6_ NAME L>](a, b), v);
            rule keep_unless: and(vnot(icmp_mask<COND>(a: V, b)), v): V => V6_vandvnqv([<V6_ NAME L>](a, b), v);
            for OP in [and, or, xor] {
                inst [<V6_ NAME L _ OP>](q: hvxqr, a: hvxvr, b: hvxvr) -> tied q
                    means in_predicate(OP(bitcast(q: v2i512): V, icmp_mask<COND>(a: V, b)));
                rule compare_again: [<predicate_of_ L>](OP(first @ icmp_mask(_: V, _), icmp_mask<COND>(a: V, b)))
                    => [<V6_ NAME L _ OP>]([<predicate_of_ L>](first), a, b);
            }
        }
    }
    inst PS_vselect(p: predregs, a: hvxvr, b: hvxvr) -> hvxvr means select(is_set(p), a, b): v128i8;
}}

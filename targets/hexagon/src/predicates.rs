//! Predicate registers: the compares that set them, and the choices that read them.

isel_macros::patterns! { predicates:
    fragment predicate(truth) = bitcast(truth: i32): flags;
    fragment is_set(p) = and(bitcast(p): i32, 1);

    #[commutative]
    op equal<T: int>(a: T, b: T) -> flags means predicate(icmp<eq>(a, b));
    op greater<T: int>(a: T, b: T) -> flags means predicate(icmp<sgt>(a, b));
    op above<T: int>(a: T, b: T) -> flags means predicate(icmp<ugt>(a, b));
    op disjoint(a: i32, b: i32) -> flags means predicate(icmp<eq>(and(a, b), 0));
    for (NAME, OP) in [(eq, equal), (gt, greater), (gtu, above)] {
        inst [<C2_cmp NAME i>](a: intregs, c: Int32) -> predregs = OP(a, c);
        inst [<C2_cmp NAME>](a: intregs, b: intregs) -> predregs = OP(a: i32, b);
        inst [<C2_cmp NAME p>](a: doubleregs, b: doubleregs) -> predregs = OP(a: i64, b);
    }
    imm Bits: i32 in 0..=63;
    inst C2_bitsclri(x: intregs, mask: Bits) -> predregs = disjoint(x, mask);
    inst C2_bitsclr(x: intregs, mask: intregs) -> predregs = disjoint(x, mask);

    for (NAME, COND) in [(eq, oeq), (gt, ogt), (ge, oge), (uo, uno)] {
        op [<floats_ NAME>]<T: float>(a: T, b: T) -> flags means predicate(fcmp<COND>(a, b));
        #[reads(usr)] {
            inst [<F2_sfcmp NAME>](a: intregs, b: intregs) -> predregs = [<floats_ NAME>](a: f32, b);
            inst [<F2_dfcmp NAME>](a: doubleregs, b: doubleregs) -> predregs = [<floats_ NAME>](a: f64, b);
        }
    }

    // A truth value is a predicate, or the opposite of one.
    for (KIND, EQ, SGT, SLT, UGT, ULT, SGE, UGE, OEQ, OGT, OLT, OGE, OLE, UNO) in [
        (Holds, eq, sgt, slt, ugt, ult, sge, uge, oeq, ogt, olt, oge, ole, uno),
        (Fails, ne, sle, sge, ule, uge, slt, ult, une, ule, uge, ult, ugt, ord),
    ] {
        fragment KIND(p) =
            | icmp<EQ>(and(a, b), 0) with p = disjoint(a, b)
            | icmp<SGE>(a, const c: i32) if c != i32::MIN as i64 with p = greater(a, const { c - 1 })
            | icmp<UGE>(a, const c: i32) if c != 0 with p = above(a, const { c - 1 })
            | icmp<EQ>(a: T, b) with p = equal(a, b)
            | icmp<SGT>(a: T, b) with p = greater(a, b)
            | icmp<SLT>(a: T, b) with p = greater(b, a)
            | icmp<UGT>(a: T, b) with p = above(a, b)
            | icmp<ULT>(a: T, b) with p = above(b, a)
            | fcmp<OEQ>(a: T, b) with p = floats_eq(a, b)
            | fcmp<OGT>(a: T, b) with p = floats_gt(a, b)
            | fcmp<OLT>(a: T, b) with p = floats_gt(b, a)
            | fcmp<OGE>(a: T, b) with p = floats_ge(a, b)
            | fcmp<OLE>(a: T, b) with p = floats_ge(b, a)
            | fcmp<UNO>(a: T, b) with p = floats_uo(a, b);
    }
    fragment Refutes(p) = Fails(p) | truth: bool with p = equal(truth, 0);

    inst C2_muxii(p: predregs, a: Int32, b: Byte) -> intregs means select(is_set(p), a, b);
    inst C2_muxir(p: predregs, a: intregs, b: Int32) -> intregs means select(is_set(p), a, b);
    inst C2_muxri(p: predregs, a: Int32, b: intregs) -> intregs means select(is_set(p), a, b);
    inst C2_mux(p: predregs, a: intregs, b: intregs) -> intregs means select(is_set(p), a, b): i32;
    // It chooses each byte by its own bit, and a compare sets all eight.
    inst C2_vmux(p: predregs, a: doubleregs, b: doubleregs) -> doubleregs means select(is_set(p), a, b): i64;

    inst A4_rcmpeqi(a: intregs, c: Int32) -> intregs = icmp<eq>(a, c);
    inst A4_rcmpneqi(a: intregs, c: Int32) -> intregs = icmp<ne>(a, c);
    rule set_if: Holds(p) => C2_muxii(p, 1, 0);
    rule set_unless: Fails(p) => C2_muxii(p, 0, 1);

    op choose<T: any>(p: flags, a: T, b: T) -> T means select(is_set(p), a, b);
    rule choose_constant: choose(p, const a: i32, b) => C2_muxri(p, a, b);
    rule choose_else_constant: choose(p, a, const b: i32) => C2_muxir(p, a, b);
    for (T, MUX) in [(i32, C2_mux), (f32, C2_mux), (i64, C2_vmux), (f64, C2_vmux)] {
        rule choose: choose(p, a, b): T => MUX(p, a, b);
        rule select: select(Holds(p), a, b): T => choose(p, a, b);
        rule select_other: select(Refutes(p), a, b): T => choose(p, b, a);
    }
}

//! Predicate registers: the compares that set them, and the choices that read them.

isel_macros::patterns! { predicates:
    // A predicate has eight bits, which a compare of scalars sets alike.
    fragment predicate(truth) = bitcast(and(neg(truth: i32), 0xff)): flags;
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
    op has_bit(x: i32, n: i32) -> flags means predicate(and(srl(x, n), 1));
    inst S2_tstbit_i(x: intregs, n: Amount) -> predregs = has_bit(x, n);
    inst S2_tstbit_r(x: intregs, n: intregs) -> predregs = has_bit(x, n);
    op covers(a: i32, b: i32) -> flags means predicate(icmp<eq>(and(a, b), b));
    inst C2_bitsset(x: intregs, mask: intregs) -> predregs = covers(x, mask);
    imm UnsignedByte: i32 in 0..=255;
    imm Small: i32 in 0..=127;
    inst A4_cmpbeqi(x: intregs, c: UnsignedByte) -> predregs = equal(and(x, 0xff), c);
    inst A4_cmpheqi(x: intregs, c: Small) -> predregs = equal(and(x, 0xffff), c);
    inst A4_cmpbgtui(x: intregs, c: Small) -> predregs = above(and(x, 0xff), c);
    inst A4_cmphgtui(x: intregs, c: Small) -> predregs = above(and(x, 0xffff), c);
    for (NAME, NARROW, MASK) in [(b, i8, 0xff), (h, i16, 0xffff)] {
        inst [<A4_cmp NAME eq>](a: intregs, b: intregs) -> predregs = equal(and(a, MASK), and(b, MASK));
        inst [<A4_cmp NAME gtu>](a: intregs, b: intregs) -> predregs = above(and(a, MASK), and(b, MASK));
        inst [<A4_cmp NAME gt>](a: intregs, b: intregs) -> predregs = greater(sext_in<NARROW>(a: i32), sext_in<NARROW>(b));
        inst [<A4_cmp NAME gti>](a: intregs, c: Byte) -> predregs = greater(sext_in<NARROW>(a), c);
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
    for (KIND, EQ, NE, SGT, SLT, UGT, ULT, SGE, UGE, OEQ, OGT, OLT, OGE, OLE, UNO) in [
        (Holds, eq, ne, sgt, slt, ugt, ult, sge, uge, oeq, ogt, olt, oge, ole, uno),
        (Fails, ne, eq, sle, sge, ule, uge, slt, ult, une, ule, uge, ult, ugt, ord),
    ] {
        fragment KIND(p) =
            | icmp<NE>(and(x, const c: i32), 0) if c.is_power_of_two() with p = has_bit(x, const { c.trailing_zeros() })
            | icmp<NE>(and(x, shl(1, n @ and(_: i32, 31))), 0) with p = has_bit(x, n)
            | icmp<EQ>(and(a, b: i32), b) with p = covers(a, b)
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
    fragment Test(truth) = truth @ icmp(_: T, _) | truth @ fcmp(_: T, _);
    fragment Joined(p) =
        | and(Test(a), Test(b)) with p = both(a, b)
        | or(Test(a), Test(b)) with p = either(a, b);
    fragment Affirms(p) = Holds(p) | Joined(p) | and(x, 1): i32 with p = has_bit(x, const 0);
    fragment Refutes(p) = Fails(p) | truth: bool with p = equal(truth, 0);

    fragment predicate_bits(p) = and(bitcast(p: flags): i32, 0xff);
    inst C2_not(p: predregs) -> predregs means bitcast(xor(predicate_bits(p), 0xff));
    inst C4_cmpneqi(a: intregs, c: Int32) -> predregs means predicate(icmp<ne>(a, c));
    op holds(truth: i32) -> flags means predicate(icmp<ne>(truth, 0));
    rule holds: holds(Holds(p)) => p;
    rule holds_not: holds(Fails(p)) => C2_not(p);
    rule is_not_zero: holds(truth) => C4_cmpneqi(truth, 0);
    for (NAME, OP) in [(both, and), (either, or)] {
        #[commutative]
        op NAME(a: i32, b: i32) -> flags means predicate(OP(icmp<ne>(a, 0), icmp<ne>(b, 0)));
        inst [<C2_ OP>](p: predregs, q: predregs) -> predregs means bitcast(OP(predicate_bits(p), predicate_bits(q)));
        inst [<C2_ OP n>](p: predregs, q: predregs) -> predregs means bitcast(OP(predicate_bits(p), xor(predicate_bits(q), 0xff)));
        rule join: NAME(a, b) => [<C2_ OP>](holds(a), holds(b));
        rule join_with_opposite: NAME(a, Fails(q)) => [<C2_ OP n>](holds(a), q);
    }

    inst C2_muxii(p: predregs, a: Int32, b: Byte) -> intregs means select(is_set(p), a, b);
    inst C2_muxir(p: predregs, a: intregs, b: Int32) -> intregs means select(is_set(p), a, b);
    inst C2_muxri(p: predregs, a: Int32, b: intregs) -> intregs means select(is_set(p), a, b);
    inst C2_mux(p: predregs, a: intregs, b: intregs) -> intregs means select(is_set(p), a, b): i32;
    fragment bytes_set_in(p) = icmp_mask<ne>(and(splat(bitcast(p: flags): i32), bitcast(0x8040_2010_0804_0201: i64)): v8i8, splat(0)): v8i8;
    inst C2_vmux(p: predregs, a: doubleregs, b: doubleregs) -> doubleregs means blend(bytes_set_in(p), a, b);

    inst A4_rcmpeqi(a: intregs, c: Int32) -> intregs = icmp<eq>(a, c);
    inst A4_rcmpneqi(a: intregs, c: Int32) -> intregs = icmp<ne>(a, c);
    inst A4_rcmpeq(a: intregs, b: intregs) -> intregs = icmp<eq>(a: i32, b);
    inst A4_rcmpneq(a: intregs, b: intregs) -> intregs = icmp<ne>(a: i32, b);
    rule set_if: Holds(p) => C2_muxii(p, 1, 0);
    rule set_if_joined: Joined(p) => C2_muxii(p, 1, 0);
    rule set_unless: Fails(p) => C2_muxii(p, 0, 1);

    op choose(p: flags, a: i32, b: i32) -> i32 means select(is_set(p), a, b);
    rule choose_constant: choose(p, const a: i32, b) => C2_muxri(p, a, b);
    rule choose_else_constant: choose(p, a, const b: i32) => C2_muxir(p, a, b);
    rule ones_if: neg(Holds(p)) => C2_muxii(p, -1, 0);
    rule ones_unless: neg(Fails(p)) => C2_muxii(p, 0, -1);
    rule choose_constants: choose(p, const a: i32, const b) => C2_muxii(p, a, b);
    rule choose: choose(p, a, b) => C2_mux(p, a, b);
    rule select: select(Affirms(p), a, b): i32 => choose(p, a, b);
    rule select_other: select(Refutes(p), a, b): i32 => choose(p, b, a);
    for (MUX, TYPES) in [(C2_mux, [f32, v4i8, v2i16]), (C2_vmux, [i64, f64, v8i8, v4i16, v2i32])] {
        for T in TYPES {
            rule select_as_bits: select(truth, a, b): T => MUX(holds(truth), a, b);
        }
    }
    for (MUX, T) in [(C2_mux, f32), (C2_vmux, i64), (C2_vmux, f64)] {
        rule select_by_opposite: select(Fails(p), a, b): T => MUX(p, b, a);
    }
}

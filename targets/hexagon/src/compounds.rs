//! Instructions that do two operations.

isel_macros::patterns! { compounds:
    inst A4_orn(a: intregs, b: intregs) -> intregs = or_not(a, b): i32;
    inst A4_ornp(a: doubleregs, b: doubleregs) -> doubleregs = or_not(a, b): i64;
    // A shift or a constant within the inner operation is better folded there.
    #[prefer(-1)] {
        for (OUTER, INNERS) in [(and, [and, or, xor]), (or, [and, or, xor]), (xor, [and, or])] {
            for INNER in INNERS {
                inst [<M4_ OUTER _ INNER>](a: intregs, b: intregs, c: intregs) -> tied a = OUTER(a, INNER(b, c)): i32;
            }
            inst [<M4_ OUTER _andn>](a: intregs, b: intregs, c: intregs) -> tied a = OUTER(a, and_not(b, c)): i32;
        }
        inst XOR_PAIRS as M4_xor_xacc(a: doubleregs, b: doubleregs, c: doubleregs) -> tied a = xor(a, xor(b, c)): i64;
        inst M2_nacci(a: intregs, b: intregs, c: intregs) -> tied a = sub(a, add(b, c)): i32;
        inst M2_subacc(a: intregs, b: intregs, c: intregs) -> tied a = add(a, sub(b, c)): i32;
    }
    inst S4_or_andi(a: intregs, b: intregs, c: Int32) -> tied a = or(a, and(b, c));
    inst S4_or_ori(a: intregs, b: intregs, c: Int32) -> tied a = or(a, or(b, c));
    inst S4_subaddi(a: intregs, c: Int32, b: intregs) -> intregs = add(sub(a, b), c);
    inst M2_naccii(a: intregs, b: intregs, c: Int32) -> tied a = sub(a, add(b, c));

    for (NAME, SHIFT) in [(asl, shl), (lsr, srl)] {
        for OP in [add, sub, and, or] {
            #[prefer(-1)]
            inst [<S4_ OP i_ NAME _ri>](c: Int32, x: intregs, n: Amount) -> tied x = OP(c, SHIFT(x, n));
        }
    }
    for (NAME, SHIFT) in [(asl, shl), (lsr, srl), (asr, sra)] {
        for (ENDING, OP) in [(acc, add), (nac, sub), (and, and)] {
            #[prefer(-2)]
            inst [<S2_ NAME _r_r_ ENDING>](a: intregs, x: intregs, n: intregs) -> tied a = OP(a, SHIFT(x, n)): i32;
        }
    }
    inst S2_asr_i_r_rnd(x: intregs, n: Amount) -> intregs means trunc(sra(add(sext(sra(x, n)): i64, 1), 1));
    rule rounding_shift: sra(add(sra(x, const n: i32), 1), 1) => S2_asr_i_r_rnd(x, n);

    imm Factor: i32 in 0..=63;
    inst M4_mpyri_addi(c: Int32, a: intregs, factor: Factor) -> intregs = add(mul(a, factor), c);
    inst M4_mpyrr_addi(c: Int32, a: intregs, b: intregs) -> intregs = add(mul(a, b), c);
    inst M4_mpyri_addr(sum: intregs, a: intregs, factor: Int32) -> intregs = add(sum, mul(a, factor));
    inst M2_macsin(rest: intregs, a: intregs, factor: Int32) -> tied rest = sub(rest, mul(a, factor));

    #[prefer(-3)] {
        #[feature(pic)]
        rule movable_sum: add(symbol s, x) => A2_add(symbol s, x);
        rule address_sum: add(symbol s, x) => A2_addi(x, s);
    }

    fragment signed_l(x) = sext_in<i16>(x: i32);
    fragment signed_h(x) = sra(x: i32, 16);
    fragment unsigned_l(x) = and(x: i32, 0xffff);
    fragment unsigned_h(x) = srl(x: i32, 16);
    for (NAME, SIGN) in [(mpy, signed), (mpyu, unsigned)] {
        for (A, B) in [(l, l), (h, l), (h, h)] {
            rule product_of_halves: mul([<SIGN _ A>](a), [<SIGN _ B>](b)) => [<M2_ NAME _ A B _s0>](a, b);
            for (ENDING, OP) in [(acc, add), (nac, sub)] {
                rule with_product_of_halves: OP(x, mul([<SIGN _ A>](a), [<SIGN _ B>](b))) => [<M2_ NAME _ ENDING _ A B _s0>](x, a, b);
            }
        }
    }
    rule saturating_sum: sadd_sat(a, b): i32 => A2_addsat(a, b);
    rule saturating_difference: ssub_sat(a, b): i32 => A2_subsat(a, b);
}

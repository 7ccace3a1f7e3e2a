//! Constants, arithmetic, logic and shifts in single registers, and the same in pairs.

isel_macros::patterns! { integers:
    imm Amount: i32 in 0..=31;
    imm AmountP: i64 in 0..=63;
    imm Scale: i32 in 1..=7;

    // llc's `expand-condsets` loses the old value of a `mux` if that is undefined on some path.
    #[duty(undefined)]
    inst A2_tfrsi(c: Int32) -> intregs = c;
    inst A2_addi(a: intregs, c: Int32) -> intregs = add(a, c);
    inst A2_subri(c: Int32, a: intregs) -> intregs = sub(c, a);
    inst A2_zxth(x: intregs) -> intregs = and(x, 0xffff);
    inst A2_andir(a: intregs, c: Int32) -> intregs = and(a, c);
    inst A2_orir(a: intregs, c: Int32) -> intregs = or(a, c);
    inst A2_sxtb(x: intregs) -> intregs = sext_in<i8>(x);
    inst A2_sxth(x: intregs) -> intregs = sext_in<i16>(x);
    inst A2_swiz(x: intregs) -> intregs = bswap(x);
    inst S2_cl0(x: intregs) -> intregs = ctlz(x);
    inst S2_ct0(x: intregs) -> intregs = cttz(x);
    rule not: not(x) => A2_subri(-1, x);

    inst S2_addasl_rrri(a: intregs, x: intregs, n: Scale) -> intregs = add(a, shl(x, n));
    inst S4_addaddi(a: intregs, b: intregs, c: Int32) -> intregs = add(add(a, b), c);
    inst M2_acci(a: intregs, b: intregs, c: intregs) -> tied a = add(a, add(b, c));
    inst M4_xor_xacc as M2_xor_xacc(a: intregs, b: intregs, c: intregs) -> tied a = xor(a, xor(b, c));

    inst M2_mpysmi(a: intregs, c: Int32) -> intregs = mul(a, c);
    inst M2_mpyi(a: intregs, b: intregs) -> intregs = mul(a, b);
    inst M2_maci(sum: intregs, a: intregs, b: intregs) -> tied sum = add(sum, mul(a, b));
    inst M2_mnaci(rest: intregs, a: intregs, b: intregs) -> tied rest = sub(rest, mul(a, b));
    inst M2_mpy_up(a: intregs, b: intregs) -> intregs = mulhs(a, b);
    inst M2_mpyu_up(a: intregs, b: intregs) -> intregs = mulhu(a, b);

    for (R, CLASS, T, BITS, BY, NAMES) in [
        (r, intregs, i32, 32, Amount, [(add, add), (sub, sub), (and, and), (or, or), (xor, xor), (min, smin), (max, smax), (minu, umin), (maxu, umax)]),
        (p, doubleregs, i64, 64, AmountP, [(addp, add), (subp, sub), (andp, and), (orp, or), (xorp, xor), (minp, smin), (maxp, smax), (minup, umin), (maxup, umax)]),
    ] {
        for (NAME, OP) in NAMES {
            inst [<A2_ NAME>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): T;
        }
        for (NAME, SHIFT) in [(asl, shl), (lsr, srl), (asr, sra)] {
            inst [<S2_ NAME _i_ R>](x: CLASS, n: BY) -> CLASS = SHIFT(x, n);
            for (ENDING, OP) in [(acc, add), (nac, sub), (and, and), (or, or)] {
                inst [<S2_ NAME _i_ R _ ENDING>](a: CLASS, x: CLASS, n: BY) -> tied a = OP(a, SHIFT(x, n));
            }
        }
        for (NAME, SHIFT) in [(asl, shl), (lsr, srl)] {
            inst [<S2_ NAME _i_ R _xacc>](a: CLASS, x: CLASS, n: BY) -> tied a = xor(a, SHIFT(x, n));
        }
        inst [<S6_rol_i_ R>](x: CLASS, n: BY) -> CLASS = rotl(x, n);
        rule rotate_right: rotr(x, const n: T) => [<S6_rol_i_ R>](x, { -n & BITS - 1 });
    }
    for (NAME, SHIFT) in [(asl, shl), (lsr, srl), (asr, sra)] {
        inst [<S2_ NAME _r_r>](x: intregs, n: intregs) -> intregs = SHIFT(x, n): i32;
        inst [<S2_ NAME _r_r_or>](a: intregs, x: intregs, n: intregs) -> tied a = or(a, SHIFT(x, n)): i32;
        inst [<S2_ NAME _r_p>](x: doubleregs, n: intregs) -> doubleregs means SHIFT(x, zext(n: i32)): i64;
        rule shift_pair: SHIFT(x, n): i64 => [<S2_ NAME _r_p>](x, n.isub_lo);
    }

    imm Field(mask): i32 if mask.is_low_mask() && mask != -1 => { mask.count_ones() };
    imm FieldP(mask): i64 if mask.is_low_mask() && mask != -1 => { mask.count_ones() };
    for (CLASS, T, MASK, BY, ABS, BREV, EXTRACT, ANDN) in [
        (intregs, i32, Field, Amount, A2_abs, S2_brev, S2_extractu, A4_andn),
        (doubleregs, i64, FieldP, AmountP, A2_absp, S2_brevp, S2_extractup, A4_andnp),
    ] {
        inst ABS(x: CLASS) -> CLASS = abs(x): T;
        inst BREV(x: CLASS) -> CLASS = bitreverse(x): T;
        inst EXTRACT(x: CLASS, mask: MASK, start: BY) -> CLASS = and(srl(x, start), mask);
        inst ANDN(a: CLASS, b: CLASS) -> CLASS = and(a, not(b)): T;
    }
}

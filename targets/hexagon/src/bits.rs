//! Single bits, fields and halves of words.

isel_macros::patterns! { bits:
    inst S2_setbit_i(x: intregs, bit: OneBit4) -> intregs means or(x, bit);
    inst S2_togglebit_i(x: intregs, bit: OneBit4) -> intregs = xor(x, bit);
    inst S2_clrbit_i(x: intregs, others: AllButOne4) -> intregs means and(x, others);
    // Smaller constants fit in `and` and `or`, which more of a packet's slots can do.
    #[prefer(1)] {
        rule set_high_bit: or(x, const c: i32) if !c.fits_signed(10) => S2_setbit_i(x, c);
        rule clear_high_bit: and(x, const c: i32) if !c.fits_signed(10) => S2_clrbit_i(x, c);
    }
    #[prefer(2)] {
        inst S2_setbit_r(x: intregs, n: intregs) -> intregs = or(x, shl(1, n)): i32;
        inst S2_togglebit_r(x: intregs, n: intregs) -> intregs = xor(x, shl(1, n)): i32;
        inst S2_clrbit_r(x: intregs, n: intregs) -> intregs = and(x, not(shl(1, n))): i32;
    }
    imm Tiny6: i32 in -32..=31;
    inst S4_lsli(c: Tiny6, n: intregs) -> intregs = shl(c, n);
    inst S2_cl1(x: intregs) -> intregs = ctlz(not(x)): i32;
    inst S2_ct1(x: intregs) -> intregs = cttz(not(x)): i32;

    for (A, HIGH) in [(l, shl(a, 16)), (h, and(a, -0x1_0000))] {
        for (B, LOW) in [(l, and(b, 0xffff)), (h, srl(b, 16))] {
            inst [<A2_combine_ A B>](a: intregs, b: intregs) -> intregs = or(HIGH, LOW): i32;
        }
    }
    for OP in [add, sub] {
        inst [<A2_ OP h_l16_ll>](a: intregs, b: intregs) -> intregs = sext_in<i16>(OP(a, b)): i32;
        inst [<A2_ OP h_h16_ll>](a: intregs, b: intregs) -> intregs = shl(OP(a, b), 16): i32;
    }

    imm Width: i32 in 1..=31;
    inst S4_extract(x: intregs, width: Width, start: Amount) -> intregs
        means select(icmp<ule>(add(start, width), 32), sra(shl(x, sub(32, add(start, width))), sub(32, width)), undef);
    rule signed_field: sra(shl(x, const up), const down: i32) if up.unsigned() <= down.unsigned()
        => S4_extract(x, { -down + 32 }, { down - up });
    for (NARROW, BITS) in [(i8, 8), (i16, 16)] {
        rule extend_field: sext_in<NARROW>(srl(x, const start: i32)) if start.unsigned() + BITS <= 32 => S4_extract(x, BITS, start);
    }
    rule unsigned_field: srl(shl(x, const up), const down: i32) if up.unsigned() <= down.unsigned()
        => S2_extractu(x, { (down | -1) >> down }, { down - up });

    inst S2_insert(old: intregs, x: intregs, mask: Field, start: Amount) -> tied old
        means or(and(old, not(shl(mask, start))), shl(and(x, mask), start));
    rule insert_field: or(and(old, const kept: i32), and(shl(x, const start), const mask))
        if (mask >> start).is_low_mask() && kept == !(mask >> start << start) => S2_insert(old, x, { mask >> start }, start);
    rule insert_low_field: or(and(old, const kept: i32), and(x, const mask)) if kept == !mask => S2_insert(old, x, mask, 0);
}

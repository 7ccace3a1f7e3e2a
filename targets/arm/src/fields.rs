//! Bytes, halves and fields of words.

isel_macros::patterns! { fields:
    imm Turn(bits): i32 in 8..=24 step 8 => { bits >> 3 };
    imm Left: i32 in 0..=31;
    imm Right: i32 in 1..=31;

    #[ends("14, $noreg")] {
        for (SIZE, NARROW, MASK) in [(B, i8, 0xff), (H, i16, 0xffff)] {
            #[prefer(-1)]
            inst [<SXTA SIZE>](a: gprnopc, b: gprnopc, rotation: Int32 = 0) -> gprnopc = add(a, sext_in<NARROW>(b));
            inst [<SXT SIZE _turned>] as [<SXT SIZE>](x: gprnopc, n: Turn) -> gprnopc = sext_in<NARROW>(rotr(x, n));
            inst [<UXT SIZE _turned>] as [<UXT SIZE>](x: gprnopc, n: Turn) -> gprnopc = and(rotr(x, n), MASK);
            inst [<SXTA SIZE _turned>] as [<SXTA SIZE>](a: gprnopc, b: gprnopc, n: Turn) -> gprnopc = add(a, sext_in<NARROW>(rotr(b, n)));
            inst [<UXTA SIZE _turned>] as [<UXTA SIZE>](a: gprnopc, b: gprnopc, n: Turn) -> gprnopc = add(a, and(rotr(b, n), MASK));
        }
        #[prefer(1)]
        inst UXTB16(x: gprnopc, rotation: Int32 = 0) -> gprnopc = and(x, 0xff_00ff);
        inst PKHBT(low: gprnopc, high: gprnopc, n: Left) -> gprnopc means or(and(low, 0xffff), and(shl(high, n), -0x1_0000));
        inst PKHTB(high: gprnopc, low: gprnopc, n: Right) -> gprnopc = or(and(high, -0x1_0000), and(sra(low, n), 0xffff));
        inst BFI(old: gprnopc, x: gprnopc, kept: Kept) -> tied old means or(and(old, kept), and(shl(x, cttz(not(kept))), not(kept)));
    }
    for (NARROW, BITS, SIZE, MASK) in [(i8, 8, B, 0xff), (i16, 16, H, 0xffff)] {
        rule extend_field: sext_in<NARROW>(srl(x, const n: i32)) if n.unsigned() + BITS <= 32 => SBFX(x, n, BITS);
        rule add_field: add(a, and(srl(b, const n: i32), MASK)) if n.unsigned() + BITS <= 32 => [<UXTA SIZE _turned>](a, b, n);
        rule add_signed_field: add(a, sext_in<NARROW>(srl(b, const n: i32))) if n.unsigned() + BITS <= 32 => [<SXTA SIZE _turned>](a, b, n);
    }
    #[prefer(1)] {
        rule pack_shifted: or(and(low, 0xffff), and(shl(high, const n), -0x1_0000)) => PKHBT(low, high, n);
        rule pack_raised: or(and(low, 0xffff), shl(high, const n: i32)) if n.unsigned() >= 16 => PKHBT(low, high, n);
        rule pack: or(and(low, 0xffff), and(high, -0x1_0000)) => PKHBT(low, high, 0);
        rule pack_high_halves: or(and(high, -0x1_0000), srl(low, 16)) => PKHTB(high, low, 16);
    }
    rule insert_field: or(and(old, const kept: i32), and(shl(x, const start), const mask))
        if (mask >> start).is_low_mask() && kept == !(mask >> start << start) => BFI(old, x, kept);
    rule insert_low_field: or(and(old, const kept: i32), and(x, const mask)) if kept == !mask && mask.is_low_mask() => BFI(old, x, kept);
    rule masked_field: srl(and(x, const mask: i32), const n) if (mask >> n).is_low_mask() => UBFX(x, n, { (mask >> n).count_ones() });
}

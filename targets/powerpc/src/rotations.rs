//! Shifts, and the instructions that rotate and then mask. Bits are numbered from the highest.

isel_macros::patterns! { rotations:
    imm AmountW: i32 in 0..=31;
    imm AmountD: i64 in 0..=63;
    // A run may wrap around from the lowest bit to the highest.
    imm Run(mask): i32 if mask.is_run() || (mask != 0 && (!mask).is_run())
        => { if mask.is_run() { mask.leading_zeros() } else { 32 - (!mask).trailing_zeros() } },
        { if mask.is_run() { 31 - mask.trailing_zeros() } else { (!mask).leading_zeros() - 1 } };
    imm Low(mask): i64 if mask.is_low_mask() => { mask.leading_zeros() };
    imm High(mask): i64 if mask.is_run() && mask.leading_zeros() == 0 => { 63 - mask.trailing_zeros() };

    inst RLWINM(x: gprc, n: AmountW, mask: Run) -> gprc means and(rotl(x, n), mask);
    inst RLWIMI(old: gprc, x: gprc, n: AmountW, mask: Run) -> tied old means or(and(old, not(mask)), and(rotl(x, n), mask));
    inst RLDICL(x: g8rc, n: AmountD, mask: Low) -> g8rc means and(rotl(x, n), mask);
    inst RLDICR(x: g8rc, n: AmountD, mask: High) -> g8rc means and(rotl(x, n), mask);
    inst RLDIC(x: g8rc, n: AmountD, mask: Low) -> g8rc means select(icmp<ne>(srl(mask, n), 0), and(shl(x, n), mask), undef);

    #[priority(1)]
    for (NAME, FORM) in [(RLWINM, Rotation), (RLDICL, RightField), (RLDICL, Turned), (RLDICR, LeftField)] {
        rule rotate_and_mask: FORM(x, n, mask) => NAME(x, n, mask);
    }
    #[priority(1)]
    rule clear_low_bits: and(x, const mask) => RLDICR(x, 0, mask);
    rule zero_extend: zext(x: i32): i64 => RLDICL(g8rc { sub_32: x, ..undef }, 0, 0xffff_ffff);
    #[priority(1)] {
        rule zero_extend_masked: zext(and(x, const mask: i32)): i64 => RLDICL(g8rc { sub_32: x, ..undef }, 0, { mask.unsigned() });
        rule shift_word: shl(zext(x: i32), const n: i64) if n.unsigned() <= 32
            => RLDIC(g8rc { sub_32: x, ..undef }, n, { u64::MAX >> (32 - n.unsigned()) });
        rule shift_field: shl(and(x, const mask: i64), const n) if mask.is_low_mask()
            => RLDIC(x, n, { (mask << n) | ((1u64 << n.unsigned()) - 1) as i64 });
        rule shift_and_mask: and(shl(x, const n), const mask: i64) if mask >> n != 0
            => RLDIC(x, n, { mask | ((1u64 << n.unsigned()) - 1) as i64 });
    }
    // It replaces the bits of the mask from bit `n` on.
    inst RLDIMI(old: g8rc, x: g8rc, n: AmountD, mask: Low) -> tied old
        means select(icmp<ne>(srl(mask, n), 0), or(and(old, not(and(mask, shl(-1, n)))), and(shl(x, n), mask)), undef);
    #[priority(1)] {
        rule insert_in_word: or(and(a, const others: i32), Rotation(x, n, const mask)) if others == !mask => RLWIMI(a, x, n, mask);
        for FORM in [LeftField, RightField] {
            rule fill_in_word: or(a, FORM(x: i32, n, const mask)) if (mask & !a.zeros()) == 0 => RLWIMI(a, x, n, mask);
        }
        rule insert: or(and(a, const others: i64), Raised(x, const n, const mask)) if others == !mask && mask.is_run() && n == mask.trailing_zeros() as i64
            => RLDIMI(a, x, n, { mask | (mask - 1) });
        rule fill_in: or(a, Raised(x, const n, const mask)) if (mask & !a.zeros()) == 0 && mask.is_run() && n == mask.trailing_zeros() as i64
            => RLDIMI(a, x, n, { mask | (mask - 1) });
    }
    fragment Raised(x, n, mask) =
        | LeftField(x: i64, n, mask)
        | and(x: i64, const mask) with n = 0
        | shl(zext(word: i32), const n: i64) with x = anyext(word), mask = { 0xffff_ffffu64 << n.unsigned() };
    rule clear_both_ends: and(x, const mask: i64) if mask.is_run() && !mask.fits_unsigned(16) && !mask.is_low_mask()
        => RLDICR(RLDICL(x, 0, { mask | (mask - 1) }), 0, { mask | -mask });
    rule swap_long: bswap(x): i64 => RLDIMI(anyext(bswap(trunc(srl(x, 32)): i32)), anyext(bswap(trunc(x): i32)), 32, -1);
    rule swap_bytes: bswap(x): i32 => RLWIMI(RLWIMI(RLWINM(x, 8, -1), x, 24, -0x100_0000), x, 24, 0xff00);

    inst RLWNM(x: gprc, n: gprc, mask: Run = -1) -> gprc means and(rotl(x, n), mask);
    inst RLDCL(x: g8rc, n: gprc, mask: Low = -1) -> g8rc means and(rotl(x, zext(n)), mask);
    rule rotate_word: rotl(x, n): i32 => RLWNM(x, n);
    rule rotate: rotl(x, n): i64 => RLDCL(x, n.sub_32);
    expand rotate_right: rotr(x, n): T => rotl(x, neg(n));

    for (WORD, DOUBLE, SHIFT) in [(SLW, SLD, shl), (SRW, SRD, srl)] {
        inst WORD(x: gprc, n: gprc) -> gprc = SHIFT(x, n);
        inst DOUBLE(x: g8rc, n: gprc) -> g8rc means SHIFT(x, zext(n));
        rule shift: SHIFT(x, n): i64 => DOUBLE(x, n.sub_32);
    }
    #[clobbers(carry)] {
        inst SRAW(x: gprc, n: gprc) -> gprc = sra(x, n);
        inst SRAD(x: g8rc, n: gprc) -> g8rc means sra(x, zext(n));
    }
    // The carry is set if a negative number loses a one.
    for (NAME, GPR, L) in [(SRAWI, gprc, W), (SRADI, g8rc, D)] {
        inst NAME(x: GPR, n: [<Amount L>]) -> (GPR, carry) means (sra(x, n), bitcast(and(icmp<slt>(x, 0), icmp<ne>(shl(sra(x, n), n), x))));
        rule shift_by_constant: sra(x, const n) => NAME(x, n).0;
    }
    rule shift_with_sign: sra(x, n): i64 => SRAD(x, n.sub_32);
}

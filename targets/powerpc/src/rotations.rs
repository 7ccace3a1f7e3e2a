//! Shifts, and the instructions that rotate and then mask. Bits are numbered from the highest.

isel_macros::patterns! { rotations:
    imm AmountW: i32 in 0..=31;
    imm AmountD: i64 in 0..=63;
    imm Run(mask): i32 if mask.is_run() => { mask.leading_zeros() }, { 31 - mask.trailing_zeros() };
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
        inst SRAWI(x: gprc, n: AmountW) -> gprc = sra(x, n);
        inst SRADI(x: g8rc, n: AmountD) -> g8rc = sra(x, n);
        inst SRAW(x: gprc, n: gprc) -> gprc = sra(x, n);
        inst SRAD(x: g8rc, n: gprc) -> g8rc means sra(x, zext(n));
    }
    rule shift_with_sign: sra(x, n): i64 => SRAD(x, n.sub_32);
}

//! Shifts, and the instructions that rotate and then work on a run of bits. Bits are numbered from the highest.

isel_macros::patterns! { rotations:
    // The amount of a shift is written like an address, of which six bits count.
    imm Amount: i32 in 0..=31;
    imm AmountG: i64 in 0..=63;
    imm More(c): i32 => { c & 63 };
    fragment Summed(n, more) = add(n, const c) with more = { c.signed() & 63 } | n with more = 0;
    fragment Low6(n, more) = and(Summed(n, more), const mask) if mask & 63 == 63 | Summed(n, more);
    fragment low6(n, more) = and(add(n, more), 63);
    for (WORD, LONG, SHIFT, CLOBBERED) in [(SLLK, SLLG, shl, []), (SRLK, SRLG, srl, []), (SRAK, SRAG, sra, [cc]), (RLL, RLLG, rotl, [])] {
        #[clobbers(for R in CLOBBERED { R })] {
            inst WORD(x: gr32bit, base: addr32bit = noreg, n: Amount) -> gr32bit = SHIFT(x, n);
            inst LONG(x: gr64bit, base: addr32bit = noreg, n: AmountG) -> gr64bit = SHIFT(x, n);
            inst [<WORD _by>] as WORD(x: gr32bit, n: addr32bit, more: More) -> gr32bit means SHIFT(x, low6(n, more));
            inst [<LONG _by>] as LONG(x: gr64bit, n: addr32bit, more: More) -> gr64bit means SHIFT(x, zext(low6(n, more)));
        }
        rule shift_word: SHIFT(x, Low6(n, const more)): i32 => [<WORD _by>](x, n, { more });
        rule shift: SHIFT(x, Low6(n, const more)): i64 => [<LONG _by>](x, n.subreg_l32, { more });
        rule shift_by_word: SHIFT(x, zext(Low6(n: i32, const more))): i64 => [<LONG _by>](x, n, { more });
        rule shift_by_signed_word: SHIFT(x, sext(Low6(n: i32, const more))): i64 => [<LONG _by>](x, n, { more });
    }
    expand rotate_right: rotr(x, n): T => rotl(x, neg(n));

    // A run may wrap around from the lowest bit to the highest.
    for (NAME, CLEARS) in [(Kept, 128), (Selected, 0)] {
        imm NAME(mask): i64 if mask.is_run() || (mask != 0 && (!mask).is_run())
            => { if mask.is_run() { mask.leading_zeros() } else { 64 - (!mask).trailing_zeros() } },
            { CLEARS + if mask.is_run() { 63 - mask.trailing_zeros() } else { (!mask).leading_zeros() - 1 } };
    }
    inst RISBGN(old: gr64bit, x: gr64bit, mask: Kept, n: AmountG) -> tied old means and(rotl(x, n), mask);
    inst INSERT_BITS as RISBGN(a: gr64bit, x: gr64bit, mask: Selected, n: AmountG) -> tied a means or(and(a, not(mask)), and(rotl(x, n), mask));
    #[clobbers(cc)]
    inst RNSBG(a: gr64bit, x: gr64bit, mask: Selected, n: AmountG) -> tied a means and(a, or(rotl(x, n), not(mask)));

    // The bits of a word that a shift keeps, as those of a rotation of the whole register.
    fragment WordField(x, n, mask) =
        | LeftField(x: i32, const by, const kept) with n = { by.signed() }, mask = { kept.unsigned() & 0xffff_ffff }
        | RightField(x: i32, const by, const kept) with n = { by.signed() + 32 }, mask = { kept.unsigned() }
        | and(x: i32, const kept) with n = 0, mask = { kept.unsigned() };
    fragment Field(x, n, mask) =
        | Rotation(x: i64, n, mask)
        | zext(WordField(word, n, mask)): i64 with x = long(word)
        | shl(zext(word: i32), const n: i64) with x = long(word), mask = { 0xffff_ffffu64 << n.unsigned() };
    fragment MaskedWord(x, n, mask) =
        | and(srl(word, const by), const kept: i32) with x = long(word), n = { 64 - by.signed() }, mask = { (kept << by >> by).unsigned() }
        | and(shl(word, const by), const kept: i32) with x = long(word), n = { by.signed() }, mask = { (kept >> by << by).unsigned() }
        | shl(and(word, const kept: i32), const by) with x = long(word), n = { by.signed() }, mask = { (kept << by).unsigned() }
        | srl(and(word, const kept: i32), const by) with x = long(word), n = { 64 - by.signed() }, mask = { (kept >> by).unsigned() }
        | and(trunc(srl(x: i64, const by)), const kept: i32) if by.unsigned() <= 32 with n = { 64 - by.signed() }, mask = { kept.unsigned() };

    rule rotate_and_mask: Field(x, n, mask) => RISBGN(undef, x, mask, n);
    rule field_of_word: MaskedWord(x, n, mask) => RISBGN(undef, x, mask, n).subreg_l32;
    rule insert: or(and(a, const others), Field(x, n, const mask)) if others == !mask => INSERT_BITS(a, x, mask, n);
    rule insert_in_word: or(and(a, const others: i32), WordField(x, n, const mask)) if (!others).unsigned() == mask.unsigned() & 0xffff_ffff
        => INSERT_BITS(long(a), long(x), mask, n).subreg_l32;
    rule insert_word: or(and(a, -0x1_0000_0000), zext(x: i32)) => gr64bit { subreg_l32: x, ..a };
    rule mask_by_field: and(a, or(x, const others: i64)) => RNSBG(a, x, { !others }, 0);
    for (NAME, OP) in [(ROSBG, or), (RXSBG, xor)] {
        #[clobbers(cc)]
        inst NAME(a: gr64bit, x: gr64bit, mask: Selected, n: AmountG) -> tied a means OP(a, and(rotl(x, n), mask));
        rule with_rotated: OP(a, Field(x, n, mask)) => NAME(a, x, mask, n);
        rule word_with_rotated: OP(a, WordField(x, n, mask)) => NAME(long(a), long(x), mask, n).subreg_l32;
    }

    for (NAME, GPR, T, ONES, START) in [
        (IILL, gr32bit, i32, 0xffff, 0), (IILH, gr32bit, i32, 0xffff, 16), (IILL64, gr64bit, i64, 0xffff, 0), (IILH64, gr64bit, i64, 0xffff, 16),
        (IIHL64, gr64bit, i64, 0xffff, 32), (IIHH64, gr64bit, i64, 0xffff, 48), (IILF64, gr64bit, i64, 0xffff_ffff, 0), (IIHF64, gr64bit, i64, 0xffff_ffff, 32),
    ] {
        imm [<Inserted NAME>]: T in 0..=ONES;
        inst NAME(a: GPR, c: [<Inserted NAME>]) -> tied a means or(and(a, not(shl(ONES, START))), shl(c, START));
        rule insert_constant: or(and(a, const kept), const c: T) if (!kept | c) >> START << START == (!kept | c)
            && (!kept | c) >> START == ONES => NAME(a, { c >> START });
    }
}

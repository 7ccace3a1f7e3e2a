//! Constants, arithmetic, logic and shifts.

isel_macros::patterns! { integers:
    imm Half: i32 in -32768..=32767;
    imm Word(c): i32 => { c.unsigned() };
    imm HalfG: i64 in -32768..=32767;
    imm SignedG: i64 in -0x8000_0000..=0x7fff_ffff;
    imm LowerG: i64 in 0..=0xffff_ffff;
    imm UpperG(c): i64 if c.trailing_zeros() >= 32 => { c >> 32 };

    inst LHI(c: Half) -> gr32bit = c;
    inst IILF(c: Word) -> gr32bit = c;
    inst LGHI(c: HalfG) -> gr64bit = c;
    inst LGFI(c: SignedG) -> gr64bit = c;
    inst LLILF(c: LowerG) -> gr64bit = c;
    inst LLIHF(c: UpperG) -> gr64bit = c;
    imm UpperPart(c): i64 => { c >> 32 };
    imm LowerPart(c): i64 => { c & 0xffff_ffff };
    inst LOAD_UPPER as LLIHF(c: UpperPart) -> gr64bit means and(c, -0x1_0000_0000);
    inst INSERT_LOWER as IILF64(x: gr64bit, c: LowerPart) -> tied x means or(and(x, -0x1_0000_0000), and(c, 0xffff_ffff));
    rule constant: const c: i64 => INSERT_LOWER(LOAD_UPPER(c), c);

    rule truncate: trunc(x: i64): i32 => x.subreg_l32;
    rule widen: anyext(x: i32): i64 => gr64bit { subreg_l32: x, ..undef };
    inst LLGFR(x: gr32bit) -> gr64bit = zext(x);
    inst LGFR(x: gr32bit) -> gr64bit = sext(x);
    rule sign_extend_word: sext_in<i32>(x): i64 => LGFR(x.subreg_l32);
    inst LLCR(x: gr32bit) -> gr32bit = and(x, 0xff);
    inst LLHR(x: gr32bit) -> gr32bit = and(x, 0xffff);
    for (NAME, GPR, NARROW) in [(LBR, gr32bit, i8), (LHR, gr32bit, i16), (LGBR, gr64bit, i8), (LGHR, gr64bit, i16)] {
        inst NAME(x: GPR) -> GPR = sext_in<NARROW>(x);
    }
    inst LRVR(x: gr32bit) -> gr32bit = bswap(x);
    inst LRVGR(x: gr64bit) -> gr64bit = bswap(x);

    inst MSFI(a: gr32bit, c: Int32) -> tied a = mul(a, c);
    inst MSGFI(a: gr64bit, c: SignedG) -> tied a = mul(a, c);
    inst MSR(a: gr32bit, b: gr32bit) -> tied a = mul(a, b);
    inst MSGR(a: gr64bit, b: gr64bit) -> tied a = mul(a, b);

    imm Displacement: i64 in -0x8_0000..=0x7_ffff;
    inst LAY(base: addr64bit | slot, offset: Displacement, index: addr64bit = noreg) -> gr64bit means add(base, offset);
    inst LAY_indexed as LAY(base: addr64bit | slot, offset: Displacement, index: addr64bit) -> gr64bit = add(add(base, index), offset);
    rule slot_address: slot s => LAY(s, 0);
    rule add_displacement: add(base, const offset) => LAY(base, offset);

    #[clobbers(cc)] {
        inst AHIK(a: gr32bit, c: Half) -> gr32bit = add(a, c);
        inst AFI(a: gr32bit, c: Int32) -> tied a = add(a, c);
        inst AGFI(a: gr64bit, c: SignedG) -> tied a = add(a, c);
        inst AGFR(a: gr64bit, b: gr32bit) -> tied a = add(a, sext(b));
        inst ALGFR(a: gr64bit, b: gr32bit) -> tied a = add(a, zext(b));
        inst NILF(a: gr32bit, c: Word) -> tied a = and(a, c);
        for (L, OP) in [(O, or), (X, xor)] {
            inst [<L ILF>](a: gr32bit, c: Word) -> tied a = OP(a, c);
            inst [<L ILF64>](a: gr64bit, c: LowerG) -> tied a = OP(a, c);
            inst [<L IHF64>](a: gr64bit, c: UpperG) -> tied a = OP(a, c);
        }
        for (L, OP) in [(A, add), (S, sub), (N, and), (O, or), (X, xor)] {
            inst [<L RK>](a: gr32bit, b: gr32bit) -> gr32bit = OP(a, b);
            inst [<L GRK>](a: gr64bit, b: gr64bit) -> gr64bit = OP(a, b);
        }
        for (NAME, GPR, OP) in [(LCR, gr32bit, neg), (LCGR, gr64bit, neg), (LPR, gr32bit, abs), (LPGR, gr64bit, abs)] {
            inst NAME(x: GPR) -> GPR = OP(x);
        }
    }

    for (L, OP, CLOBBERED) in [(A, add, [cc]), (S, sub, [cc]), (N, and, [cc]), (O, or, [cc]), (X, xor, [cc]), (MS, mul, [])] {
        for (SIZE, GPR) in [(Y, gr32bit), (G, gr64bit)] {
            #[clobbers(for R in CLOBBERED { R })]
            inst [<L SIZE>](a: GPR, base: addr64bit | slot, offset: Displacement, index: addr64bit) -> tied a
                means OP(a, load(at(base, offset, index)));
            rule with_memory: OP(a, load(Place(base, offset, index))) => [<L SIZE>](a, base, offset, index);
        }
    }

    // The amount of a shift is written like an address.
    imm Amount: i32 in 0..=31;
    imm AmountG: i64 in 0..=63;
    for (WORD, LONG, SHIFT, CLOBBERED) in [(SLLK, SLLG, shl, []), (SRLK, SRLG, srl, []), (SRAK, SRAG, sra, [cc]), (RLL, RLLG, rotl, [])] {
        #[clobbers(for R in CLOBBERED { R })] {
            inst WORD(x: gr32bit, base: addr32bit = noreg, n: Amount) -> gr32bit = SHIFT(x, n);
            inst LONG(x: gr64bit, base: addr32bit = noreg, n: AmountG) -> gr64bit = SHIFT(x, n);
            inst [<WORD _by>] as WORD(x: gr32bit, n: addr32bit, more: Int32 = 0) -> gr32bit = SHIFT(x, n);
            inst [<LONG _by>] as LONG(x: gr64bit, n: addr32bit, more: Int32 = 0) -> gr64bit means SHIFT(x, zext(and(n, 63)));
        }
        rule shift: SHIFT(x, n): i64 => [<LONG _by>](x, n.subreg_l32);
    }
    expand rotate_right: rotr(x, n): T => rotl(x, neg(n));

    // These rotate, and then work on a run of bits. Bits are numbered from the highest.
    imm Kept(mask): i64 if mask.is_run() => { mask.leading_zeros() }, { 128 + 63 - mask.trailing_zeros() };
    imm Selected(mask): i64 if mask.is_run() => { mask.leading_zeros() }, { 63 - mask.trailing_zeros() };
    inst RISBGN(old: gr64bit, x: gr64bit, mask: Kept, n: AmountG) -> tied old means and(rotl(x, n), mask);
    rule rotate_and_mask: Rotation(x: i64, n, mask) => RISBGN(undef, x, mask, n);
    rule field_of_word: and(srl(x, const n), const mask: i32) if n.unsigned() <= mask.leading_zeros() as u64
        => RISBGN(undef, gr64bit { subreg_l32: x, ..undef }, { mask.unsigned() }, { -n & 63 }).subreg_l32;
    rule extend_masked: zext(and(x, const mask: i32)): i64 => RISBGN(undef, gr64bit { subreg_l32: x, ..undef }, { mask.unsigned() }, 0);
    rule extend_and_shift: shl(zext(x: i32), const n: i64)
        => RISBGN(undef, gr64bit { subreg_l32: x, ..undef }, { 0xffff_ffffu64 << n.unsigned() }, n);
    for (NAME, OP) in [(ROSBG, or), (RXSBG, xor)] {
        #[clobbers(cc)]
        inst NAME(a: gr64bit, x: gr64bit, mask: Selected, n: AmountG) -> tied a means OP(a, and(rotl(x, n), mask));
        rule with_rotated: OP(a, Rotation(x: i64, n, mask)) => NAME(a, x, mask, n);
    }
}

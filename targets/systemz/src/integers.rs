//! Constants, arithmetic and logic.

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

    fragment long(x) = anyext(x: i32): i64;
    fragment SignedWord(x) = sext(x: i32): i64 | sext_in<i32>(whole: i64) with x = trunc(whole);
    fragment UnsignedWord(x) = zext(x: i32): i64 | and(whole: i64, 0xffff_ffff) with x = trunc(whole);
    rule truncate: trunc(x: i64): i32 => x.subreg_l32;
    rule widen: long(x) => gr64bit { subreg_l32: x, ..undef };
    inst LLGFR(x: gr32bit) -> gr64bit = zext(x);
    inst LGFR(x: gr32bit) -> gr64bit means sext(x);
    rule sign_extend: SignedWord(x) => LGFR(x);
    inst LLCR(x: gr32bit) -> gr32bit = and(x, 0xff);
    inst LLHR(x: gr32bit) -> gr32bit = and(x, 0xffff);
    for (WORD, LONG, NARROW) in [(LBR, LGBR, i8), (LHR, LGHR, i16)] {
        inst WORD(x: gr32bit) -> gr32bit = sext_in<NARROW>(x);
        inst LONG(x: gr64bit) -> gr64bit = sext_in<NARROW>(x);
        rule sign_extend_twice: sext(sext_in<NARROW>(x): i32) => LONG(long(x));
    }
    inst LRVR(x: gr32bit) -> gr32bit = bswap(x);
    inst LRVGR(x: gr64bit) -> gr64bit = bswap(x);

    inst MHI(a: gr32bit, c: Half) -> tied a = mul(a, c);
    inst MGHI(a: gr64bit, c: HalfG) -> tied a = mul(a, c);
    inst MSFI(a: gr32bit, c: Int32) -> tied a = mul(a, c);
    inst MSGFI(a: gr64bit, c: SignedG) -> tied a = mul(a, c);
    inst MSR(a: gr32bit, b: gr32bit) -> tied a = mul(a, b);
    inst MSGR(a: gr64bit, b: gr64bit) -> tied a = mul(a, b);

    imm LowerMask(c): i64 if (!c).fits_unsigned(32) => { c & 0xffff_ffff };
    imm UpperMask(c): i64 if (!c).trailing_zeros() >= 32 => { c >> 32 };
    #[clobbers(cc)] {
        // `llc` may turn this one into a rotation, which needs no copy.
        inst NIFMux(a: gr32bit, c: Word) -> tied a = and(a, c);
        #[prefer(-1)] {
            inst NILF64(a: gr64bit, c: LowerMask) -> tied a = and(a, c);
            inst NIHF64(a: gr64bit, c: UpperMask) -> tied a = and(a, c);
        }
        for (L, OP) in [(O, or), (X, xor)] {
            inst [<L ILF>](a: gr32bit, c: Word) -> tied a = OP(a, c);
            inst [<L ILF64>](a: gr64bit, c: LowerG) -> tied a = OP(a, c);
            inst [<L IHF64>](a: gr64bit, c: UpperG) -> tied a = OP(a, c);
        }
        for (L, OP) in [(N, and), (O, or), (X, xor)] {
            inst [<L RK>](a: gr32bit, b: gr32bit) -> gr32bit = OP(a, b);
            inst [<L GRK>](a: gr64bit, b: gr64bit) -> gr64bit = OP(a, b);
        }
        for (NAME, OP) in [(LC, neg), (LP, abs), (LN, negative)] {
            inst [<NAME R>](x: gr32bit) -> gr32bit = OP(x);
            inst [<NAME GR>](x: gr64bit) -> gr64bit = OP(x);
            inst [<NAME GFR>](x: gr32bit) -> gr64bit means OP(sext(x));
            rule of_word: OP(SignedWord(x)) => [<NAME GFR>](x);
        }
        inst POPCNT(x: gr64bit) -> gr64bit = ones_of_bytes(x);
    }
    for (L, OP) in [(O, or), (X, xor)] {
        rule with_long_constant: OP(a, const c: i64) => [<L ILF64>]([<L IHF64>](a, { c & !0xffff_ffff }), { c & 0xffff_ffff });
    }
    fragment negative(x) = neg(abs(x));
    op ones_of_bytes(x: i64) -> i64 means bitcast(ctpop(bitcast(x): v8i8));
    fragment doubled(x, by) = add(x, shl(x, by));
    expand count_ones: ctpop(x): i64 => srl(doubled(doubled(doubled(ones_of_bytes(x), 32), 16), 8), 56);
    expand count_ones_in_word: ctpop(x): i32 => srl(doubled(doubled(trunc(ones_of_bytes(anyext(x))), 16), 8), 24);
    expand trailing_zeros: cttz(x): T => sub({ T.bits() }, ctlz(and(not(x), add(x, -1))));

    for (NAME, OP, EXTEND, EXTENDED, CLOBBERED) in [
        (AGFR, add, sext, SignedWord, [cc]), (ALGFR, add, zext, UnsignedWord, [cc]), (SGFR, sub, sext, SignedWord, [cc]),
        (SLGFR, sub, zext, UnsignedWord, [cc]), (MSGFR, mul, sext, SignedWord, []),
    ] {
        #[clobbers(for R in CLOBBERED { R })]
        inst NAME(a: gr64bit, b: gr32bit) -> tied a means OP(a, EXTEND(b));
        rule with_word: OP(a, EXTENDED(b)) => NAME(a, b);
    }

    for (L, OP, CLOBBERED) in [(A, add, [cc]), (S, sub, [cc]), (N, and, [cc]), (O, or, [cc]), (X, xor, [cc]), (MS, mul, [])] {
        #[clobbers(for R in CLOBBERED { R })] #[prefer(-1)]
        for (SIZE, GPR) in [(Y, gr32bit), (G, gr64bit)] {
            inst [<L SIZE>](a: GPR, m: Place) -> tied a = OP(a, load(m));
        }
    }
    for (NAME, GPR, OP, MEANING, LOAD, CLOBBERED) in [
        (AHY, gr32bit, add, load_s16, load_s16, [cc]), (SHY, gr32bit, sub, load_s16, load_s16, [cc]), (MHY, gr32bit, mul, load_s16, load_s16, []),
        (AGF, gr64bit, add, load_s32, LongSigned32, [cc]), (SGF, gr64bit, sub, load_s32, LongSigned32, [cc]),
        (ALGF, gr64bit, add, load_u32, LongUnsigned32, [cc]), (SLGF, gr64bit, sub, load_u32, LongUnsigned32, [cc]),
        (MSGF, gr64bit, mul, load_s32, LongSigned32, []),
    ] {
        #[clobbers(for R in CLOBBERED { R })]
        inst NAME(a: GPR, m: Place) -> tied a means OP(a, MEANING(m));
        rule with_narrow_memory: OP(a, LOAD(m)) => NAME(a, m);
    }
}

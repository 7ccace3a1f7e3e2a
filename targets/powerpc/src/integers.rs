//! Constants, arithmetic and logic.

isel_macros::patterns! { integers:
    fragment nor(a, b) = not(or(a, b));
    fragment nand(a, b) = not(and(a, b));
    fragment same(a, b) = not(xor(a, b));

    for (T, GPR, BASE, L, SUM, NAMES) in [
        (i32, gprc, gprc_and_gprc_nor0, W, ADD4, [(LI, LIS, ADDI, ADDIS, SUBF, SUBFIC, NEG, MULLI, ORI, ORIS, XORI, XORIS, ANDI_rec, AND, OR, XOR, NOR, ANDC, ORC, EXTSB, EXTSH)]),
        (i64, g8rc, g8rc_and_g8rc_nox0, D, ADD8, [(LI8, LIS8, ADDI8, ADDIS8, SUBF8, SUBFIC8, NEG8, MULLI8, ORI8, ORIS8, XORI8, XORIS8, ANDI8_rec, AND8, OR8, XOR8, NOR8, ANDC8, ORC8, EXTSB8, EXTSH8)]),
    ] {
        imm [<Signed L>]: T in -32768..=32767;
        imm [<Unsigned L>]: T in 0..=65535;
        imm [<SignedUpper L>](c): T in -0x8000_0000..=0x7fff_0000 step 0x10000 => { c.signed() >> 16 };
        imm [<UnsignedUpper L>](c): T if c.fits_unsigned(32) && c.trailing_zeros() >= 16 => { c >> 16 };

        for (LI_, LIS_, ADDI_, ADDIS_, SUBF_, SUBFIC_, NEG_, MULLI_, ORI_, ORIS_, XORI_, XORIS_, ANDI_, AND_, OR_, XOR_, NOR_, ANDC_, ORC_, EXTSB_, EXTSH_) in NAMES {
            inst LI_(c: [<Signed L>]) -> GPR = c;
            inst LIS_(c: [<SignedUpper L>]) -> GPR = c;

            inst ADDI_(a: BASE | slot, c: [<Signed L>]) -> GPR = add(a, c);
            inst ADDIS_(a: BASE, c: [<SignedUpper L>]) -> GPR = add(a, c);
            rule add_word: add(a, const c: T) => ADDI_(ADDIS_(a, { (c + 0x8000) & !0xffff }), { ((c + 0x8000) & 0xffff) - 0x8000 });
            inst NEG_(x: GPR) -> GPR = neg(x);
            #[clobbers(carry)]
            inst SUBFIC_(a: GPR, c: [<Signed L>]) -> GPR = sub(c, a);
            inst MULLI_(a: GPR, c: [<Signed L>]) -> GPR = mul(a, c);
            for (LOWER, UPPER, OP) in [(ORI_, ORIS_, or), (XORI_, XORIS_, xor)] {
                inst LOWER(a: GPR, c: [<Unsigned L>]) -> GPR = OP(a, c);
                inst UPPER(a: GPR, c: [<UnsignedUpper L>]) -> GPR = OP(a, c);
            }
            for (LOWER, UPPER, OP) in [(ORI_, ORIS_, or), (XORI_, XORIS_, xor)] {
                #[prefer(-1)]
                rule with_two_halves: OP(a, const c: T) if c.fits_unsigned(32) && c != -1 => LOWER(UPPER(a, { c & !0xffff }), { c & 0xffff });
            }
            #[clobbers(cr0)]
            inst ANDI_(a: GPR, c: [<Unsigned L>]) -> GPR = and(a, c);
            rule not: not(x: T) => NOR_(x, x);
            for (NAME, OP) in [
                (SUM, add), (SUBF_, reverse_sub), (AND_, and), (OR_, or), (XOR_, xor), (NOR_, nor), (ANDC_, and_not), (ORC_, or_not),
            ] {
                inst NAME(a: GPR, b: GPR) -> GPR = OP(a, b);
            }
            inst EXTSB_(x: GPR) -> GPR = sext_in<i8>(x);
            inst EXTSH_(x: GPR) -> GPR = sext_in<i16>(x);
        }

        inst [<MULL L>](a: GPR, b: GPR) -> GPR = mul(a, b);
        inst [<MULH L>](a: GPR, b: GPR) -> GPR = mulhs(a, b);
        inst [<MULH L U>](a: GPR, b: GPR) -> GPR = mulhu(a, b);
        inst [<DIV L>](a: GPR, b: GPR) -> GPR = sdiv(a, b);
        inst [<DIV L U>](a: GPR, b: GPR) -> GPR = udiv(a, b);
        inst [<CNTLZ L>](x: GPR) -> GPR = ctlz(x);
        inst [<POPCNT L>](x: GPR) -> GPR = ctpop(x);
    }

    for (NAME, GPR, OP) in [(NAND, gprc, nand), (NAND8, g8rc, nand), (EQV, gprc, same), (EQV8, g8rc, same)] {
        inst NAME(a: GPR, b: GPR) -> GPR = OP(a, b);
    }
    #[clobbers(cr0)]
    for (NAME, GPR, L) in [(ANDIS_rec, gprc, W), (ANDIS8_rec, g8rc, D)] {
        inst NAME(a: GPR, c: [<UnsignedUpper L>]) -> GPR = and(a, c);
    }

    // Other constants are put together from pieces of 16 bits.
    imm UpperPiece(c): i32 => { c.signed() >> 16 };
    imm LowerPiece(c): i32 => { c & 0xffff };
    inst LIS_piece as LIS(c: UpperPiece) -> gprc means and(c, -0x10000);
    inst ORI_piece as ORI(x: gprc, c: LowerPiece) -> gprc means or(x, and(c, 0xffff));
    rule word_constant: const c: i32 => ORI_piece(LIS_piece(c), c);
    for (N, NAME, MASK) in [(0, ORI8, 0xffff), (1, ORIS8, 0xffff_0000)] {
        imm [<Piece N>](c): i64 => { c >> 16 * N & 0xffff };
        inst [<NAME _piece>] as NAME(x: g8rc, c: [<Piece N>]) -> g8rc means or(x, and(c, MASK));
    }
    rule short_constant: const c: i64 if c.fits_signed(32) => ORI8_piece(LIS8({ c & !0xffff }), c);
    rule shifted_constant: const c: i64 if c.shift_right_signed(c.trailing_zeros()).fits_signed(16)
        => RLDICR(LI8({ c.shift_right_signed(c.trailing_zeros()) }), { c.trailing_zeros() }, { -1i64 << c.trailing_zeros() });
    rule run_of_ones: const c: i64 if c.is_run() => RLDIC(LI8(-1), { c.trailing_zeros() }, { c | (c - 1) });
    rule unsigned_constant: const c: i64 if c.fits_unsigned(32) => RLDICL(const { c.signed() as i32 }, 0, 0xffff_ffff);
    rule shifted_word: const c: i64 if c.shift_right_signed(c.trailing_zeros()).fits_signed(32) => {
        let word = ORI8_piece(LIS8({ c.shift_right_signed(c.trailing_zeros()) & !0xffff }), { c.shift_right_signed(c.trailing_zeros()) });
        RLDICR(word, { c.trailing_zeros() }, { -1i64 << c.trailing_zeros() })
    };
    rule long_constant: const c: i64 => {
        let upper = g8rc { sub_32: const { c.signed() >> 32 }, ..undef };
        ORI8_piece(ORIS8_piece(RLDICR(upper, 32, -0x1_0000_0000), c), c)
    };

    rule truncate: trunc(x: i64): i32 => x.sub_32;
    rule widen: anyext(x: i32): i64 => g8rc { sub_32: x, ..undef };
    inst EXTSW_32_64(x: gprc) -> g8rc = sext(x);
    for (NAME, NARROW) in [(EXTSB8_32_64, i8), (EXTSH8_32_64, i16)] {
        inst NAME(x: gprc) -> g8rc = sext(sext_in<NARROW>(x));
    }
    inst EXTSW(x: g8rc) -> g8rc = sext_in<i32>(x);
}

//! Loads and stores, and the instructions that change memory in place.

isel_macros::patterns! { memory:
    // A load that is extended to 64 bits, at once or by way of 32.
    for (BITS, SIGNED, UNSIGNED) in [(8, load_s8, load_u8), (16, load_s16, load_u16), (32, load, load)] {
        fragment [<LongSigned BITS>](m) = [<load_s BITS>](m): i64 | sext(SIGNED(m): i32): i64;
        fragment [<LongUnsigned BITS>](m) = [<load_u BITS>](m): i64 | zext(UNSIGNED(m): i32): i64;
    }
    fragment load_reversed(m) = bswap(load(m));
    fragment store_reversed(x, m) = store(bswap(x), m);

    for (NAME, CLASS, LOAD) in [
        (LLC, gr32bit, load_u8), (LB, gr32bit, load_s8), (LLH, gr32bit, load_u16), (LHY, gr32bit, load_s16), (LY, gr32bit, load),
        (LG, gr64bit, load), (LEY, fp32bit, load), (LDY, fp64bit, load), (LRV, gr32bit, load_reversed), (LRVG, gr64bit, load_reversed),
    ] {
        inst NAME(m: Place) -> CLASS = LOAD(m);
    }
    for (SIGNED, UNSIGNED, BITS) in [(LGB, LLGC, 8), (LGH, LLGH, 16), (LGF, LLGF, 32)] {
        inst SIGNED(m: Place) -> gr64bit means [<load_s BITS>](m);
        inst UNSIGNED(m: Place) -> gr64bit means [<load_u BITS>](m);
        rule load_signed: [<LongSigned BITS>](m) => SIGNED(m);
        rule load_unsigned: [<LongUnsigned BITS>](m) => UNSIGNED(m);
    }
    inst LRVH(m: Place) -> gr32bit means or(srl(bswap(load_u16(m)), 16), and(undef, -0x10000));
    rule load_reversed_half: srl(bswap(load_u16(m)), 16) => LLHR(LRVH(m));
    inst IC32Y(a: gr32bit, m: Place) -> tied a = or(and(a, -256), load_u8(m));
    inst ICY(a: gr64bit, m: Place) -> tied a means or(and(a, -256), load_u8(m));
    rule insert_byte: or(and(a, -256), LongUnsigned8(m)) => ICY(a, m);

    for (NAME, CLASS, STORE) in [
        (STCY, gr32bit, store_8), (STHY, gr32bit, store_16), (STY, gr32bit, store), (STG, gr64bit, store),
        (STEY, fp32bit, store), (STDY, fp64bit, store), (STRV, gr32bit, store_reversed), (STRVG, gr64bit, store_reversed),
    ] {
        inst NAME(x: CLASS, m: Place) = STORE(x, m);
    }
    inst STRVH(x: gr32bit, m: Place) = store_16(srl(bswap(x), 16), m);
    for (NARROW, STORE) in [(i8, store_8), (i16, store_16), (i32, store)] {
        expand store_part: store<NARROW, plain | relaxed | release | seq_cst>(x: i64, address) => STORE(trunc(x): i32, address);
    }

    imm LowByte(c): i32 => { c & 0xff };
    imm LowHalf(c): i32 => { c.signed() as i16 };
    inst MVIY(m: Based, c: LowByte) = store_8(c, m);
    for (NAME, FIELD, STORE) in [(MVHHI, LowHalf, store_16), (MVHI, Half, store), (MVGHI, HalfG, store)] {
        inst NAME(m: NearBased, c: FIELD) = STORE(c, m);
    }

    imm Byte: i32 in -128..=127;
    imm ByteG: i64 in -128..=127;
    #[clobbers(cc)] {
        inst ASI(m: Based, c: Byte) = store(add(load(m), c), m);
        inst AGSI(m: Based, c: ByteG) = store(add(load(m), c), m);
        for (NAME, OP) in [(NIY, and), (OIY, or), (XIY, xor)] {
            inst NAME(m: Based, c: LowByte) = store_8(OP(load_u8(m), c), m);
        }
    }

    // These reach a symbol from the program counter, if it is aligned.
    for (NAME, GPR, MEANING, LOAD, BYTES) in [
        (LHRL, gr32bit, load_s16, load_s16, 2), (LLHRL, gr32bit, load_u16, load_u16, 2), (LRL, gr32bit, load, load, 4),
        (LGHRL, gr64bit, load_s16, LongSigned16, 2), (LLGHRL, gr64bit, load_u16, LongUnsigned16, 2),
        (LGFRL, gr64bit, load_s32, LongSigned32, 4), (LLGFRL, gr64bit, load_u32, LongUnsigned32, 4), (LGRL, gr64bit, load, load, 8),
    ] {
        inst NAME(address: Int64) -> GPR means MEANING(address);
        rule load_global: LOAD(symbol s) if s.is_local() && s.is_aligned(BYTES) => NAME(s);
    }
    for (NAME, GPR, STORE, BYTES) in [(STHRL, gr32bit, store_16, 2), (STRL, gr32bit, store, 4), (STGRL, gr64bit, store, 8)] {
        inst NAME(x: GPR, address: Int64) means STORE(x, address);
        rule store_global: STORE(x, symbol s) if s.is_local() && s.is_aligned(BYTES) => NAME(x, s);
    }
}

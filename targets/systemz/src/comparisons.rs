//! The instructions that compare, and only set the condition code.

isel_macros::patterns! { comparisons:
    // The code is 0 if no selected bit is set and 3 if all are. Otherwise the highest one decides.
    for (TEST, T) in [(test, i32), (test_long, i64)] {
        op TEST(x: T, mask: const T) -> flags means {
            let (set, clear) = (and(x, mask), and(not(x), mask));
            bitcast(select(icmp<eq>(set, 0), 0, select(icmp<eq>(clear, 0), 3, add(icmp<ugt>(set, clear), 1))): i32)
        };
    }
    op compare_signed<T: int>(a: T, b: T) -> flags means signed_order(a, b);
    op compare_unsigned<T: int>(a: T, b: T) -> flags means unsigned_order(a, b);
    op compare_floats<T: float>(a: T, b: T) -> flags means float_order(a, b);

    for (NAME, GPR, T, TEST, START) in [
        (TMLH, gr32bit, i32, test, 16), (TMLH64, gr64bit, i64, test_long, 16), (TMHL64, gr64bit, i64, test_long, 32), (TMHH64, gr64bit, i64, test_long, 48),
    ] {
        imm [<Bits NAME>](mask): T if mask.trailing_zeros() >= START && (mask >> START).fits_unsigned(16) => { mask >> START };
        inst NAME(x: GPR, mask: [<Bits NAME>]) -> cc = TEST(x, mask);
    }
    // Only masks within one halfword are made.
    imm Bits: i32;
    imm BitsG: i64;
    inst TMLL(x: gr32bit, mask: Bits) -> cc = test(x, mask);
    inst TMLL64(x: gr64bit, mask: BitsG) -> cc = test_long(x, mask);
    // In memory any mixture gives 1, so the two agree on one bit.
    imm UnsignedByte: i32 in 0..=255;
    imm OneBit(mask): i32 if mask.is_power_of_two() && mask.fits_unsigned(8);
    inst TMY(m: Based, mask: OneBit) -> cc = test(load_u8(m), mask);

    for (NAME, GPR, FIELD, OP) in [
        (CHI, gr32bit, Half, compare_signed), (CFI, gr32bit, Int32, compare_signed), (CLFI, gr32bit, Word, compare_unsigned),
        (CGHI, gr64bit, HalfG, compare_signed), (CGFI, gr64bit, SignedG, compare_signed), (CLGFI, gr64bit, LowerG, compare_unsigned),
        (CR, gr32bit, gr32bit, compare_signed), (CLR, gr32bit, gr32bit, compare_unsigned),
        (CGR, gr64bit, gr64bit, compare_signed), (CLGR, gr64bit, gr64bit, compare_unsigned),
    ] {
        inst NAME(a: GPR, b: FIELD) -> cc = OP(a, b);
    }
    for (NAME, OP, EXTEND, EXTENDED) in [(CGFR, compare_signed, sext, SignedWord), (CLGFR, compare_unsigned, zext, UnsignedWord)] {
        inst NAME(a: gr64bit, b: gr32bit) -> cc means OP(a, EXTEND(b));
        rule with_word: OP(a, EXTENDED(b)) => NAME(a, b);
    }

    for (NAME, GPR, OP, MEANING, LOAD) in [
        (CHY, gr32bit, compare_signed, load_s16, load_s16), (CY, gr32bit, compare_signed, load, load), (CLY, gr32bit, compare_unsigned, load, load),
        (CGH, gr64bit, compare_signed, load_s16, LongSigned16), (CGF, gr64bit, compare_signed, load_s32, LongSigned32),
        (CLGF, gr64bit, compare_unsigned, load_u32, LongUnsigned32), (CG, gr64bit, compare_signed, load, load), (CLG, gr64bit, compare_unsigned, load, load),
    ] {
        inst NAME(a: GPR, m: Place) -> cc means OP(a, MEANING(m));
        rule with_memory: OP(a, LOAD(m)) => NAME(a, m);
    }
    for (NAME, GPR, OP, MEANING, LOAD, BYTES) in [
        (CHRL, gr32bit, compare_signed, load_s16, load_s16, 2), (CLHRL, gr32bit, compare_unsigned, load_u16, load_u16, 2),
        (CRL, gr32bit, compare_signed, load, load, 4), (CLRL, gr32bit, compare_unsigned, load, load, 4),
        (CGHRL, gr64bit, compare_signed, load_s16, LongSigned16, 2), (CLGHRL, gr64bit, compare_unsigned, load_u16, LongUnsigned16, 2),
        (CGFRL, gr64bit, compare_signed, load_s32, LongSigned32, 4), (CLGFRL, gr64bit, compare_unsigned, load_u32, LongUnsigned32, 4),
        (CGRL, gr64bit, compare_signed, load, load, 8), (CLGRL, gr64bit, compare_unsigned, load, load, 8),
    ] {
        inst NAME(a: GPR, address: Int64) -> cc means OP(a, MEANING(address));
        rule with_global: OP(a, LOAD(symbol s)) if s.is_local() && s.is_aligned(BYTES) => NAME(a, s);
    }

    imm UnsignedHalf: i32 in 0..=65535;
    imm UnsignedHalfG: i64 in 0..=65535;
    for (NAME, ADDRESS, FIELD, OP, LOAD) in [
        (CLIY, Based, UnsignedByte, compare_unsigned, load_u8), (CHHSI, NearBased, Half, compare_signed, load_s16),
        (CLHHSI, NearBased, UnsignedHalf, compare_unsigned, load_u16), (CHSI, NearBased, Half, compare_signed, load),
        (CLFHSI, NearBased, UnsignedHalf, compare_unsigned, load), (CGHSI, NearBased, HalfG, compare_signed, load),
        (CLGHSI, NearBased, UnsignedHalfG, compare_unsigned, load),
    ] {
        inst NAME(m: ADDRESS, c: FIELD) -> cc = OP(LOAD(m), c);
    }
    for (NAME, OP, LOAD, WORD) in [
        (CLIY, compare_unsigned, LongUnsigned8, 8), (CLHHSI, compare_unsigned, LongUnsigned16, 16),
    ] {
        rule long_with_constant: OP(LOAD(m), const c) if c.fits_unsigned(WORD) => NAME(m, { c });
    }
    rule signed_long_with_constant: compare_signed(LongSigned16(m), const c) if c.fits_signed(16) => CHHSI(m, { c });

    #[reads(fpc)]
    for (P, T, FPR) in [(E, f32, fp32bit), (D, f64, fp64bit), (X, f128, fp128bit)] {
        inst [<C P BR>](a: FPR, b: FPR) -> cc = compare_floats(a, b);
        // This one signals for any NaN.
        inst [<K P BR>](a: FPR, b: FPR) -> cc means compare_floats(a, b);
    }
    #[reads(fpc)]
    for (P, FPR) in [(E, fp32bit), (D, fp64bit)] {
        inst [<LT P BRCompare_Pseudo>](a: FPR) -> cc = compare_floats(a, 0.0);
        inst [<C P B>](a: FPR, m: NearPlace) -> cc = compare_floats(a, load(m));
    }
}

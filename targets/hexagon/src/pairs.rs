//! What 64-bit integers need beyond the instructions that both widths have.

isel_macros::patterns! { pairs:
    imm Tiny: i64 in -128..=127;
    #[duty(undefined)]
    inst A2_tfrpi(c: Tiny) -> doubleregs = c;
    rule constant_pair: const c: i64 => doubleregs {
        isub_lo: A2_tfrsi({ c.unsigned() as i32 }),
        isub_hi: A2_tfrsi({ (c >> 32).unsigned() as i32 }),
    };

    rule low_word: trunc(x: i64) => x.isub_lo;
    rule high_word: trunc(srl(x: i64, 32)) => x.isub_hi;
    rule pair: build_pair(low, high): i64 => doubleregs { isub_lo: low, isub_hi: high };
    rule widen: anyext(x): i64 => doubleregs { isub_lo: x, ..undef };
    // Pairs that share one constant become a register with many partial writes, which `llc` may miscompile.
    inst A4_combineir(high: Int32, low: intregs) -> doubleregs = build_pair(low, high): i64;
    inst A4_combineri(high: intregs, low: Int32) -> doubleregs = build_pair(low, high): i64;
    rule zero_extend: zext(x): i64 => A4_combineir(0, x);
    inst A2_sxtw(x: intregs) -> doubleregs = sext(x): i64;
    rule sign_extend_low_word: sext_in<i32>(x): i64 => A2_sxtw(x.isub_lo);

    inst A2_negp(x: doubleregs) -> doubleregs = neg(x): i64;
    inst A2_notp(x: doubleregs) -> doubleregs = not(x): i64;
    rule swap_bytes: bswap(x): i64 => doubleregs { isub_lo: A2_swiz(x.isub_hi), isub_hi: A2_swiz(x.isub_lo) };
    for (NAME, OP) in [(S2_cl0p, ctlz), (S2_ct0p, cttz), (S5_popcountp, ctpop)] {
        inst NAME(x: doubleregs) -> intregs means trunc(OP(x: i64)): i32;
        rule count: OP(x): i64 => A4_combineir(0, NAME(x));
    }
    rule count_in_word: ctpop(x): i32 => S5_popcountp(A4_combineir(0, x));

    for (SIGNS, EXTEND) in [(uu, zext), (ss, sext)] {
        inst [<M2_dpmpy SIGNS _s0>](a: intregs, b: intregs) -> doubleregs = mul(EXTEND(a: i32), EXTEND(b: i32)): i64;
        inst [<M2_dpmpy SIGNS _acc_s0>](sum: doubleregs, a: intregs, b: intregs) -> tied sum
            = add(sum, mul(EXTEND(a: i32), EXTEND(b: i32))): i64;
        inst [<M2_dpmpy SIGNS _nac_s0>](rest: doubleregs, a: intregs, b: intregs) -> tied rest
            = sub(rest, mul(EXTEND(a: i32), EXTEND(b: i32))): i64;
    }
    rule product_of_low_words: mul(sext_in<i32>(a), sext_in<i32>(b)): i64 => M2_dpmpyss_s0(a.isub_lo, b.isub_lo);
    rule product_of_words: mul(a, b): i64 if a.fits_signed(32) && b.fits_signed(32) => M2_dpmpyss_s0(a.isub_lo, b.isub_lo);
    rule product_with_word: mul(a, zext(b)): i64 => {
        let low = M2_dpmpyuu_s0(a.isub_lo, b);
        doubleregs { isub_lo: low.isub_lo, isub_hi: M2_maci(low.isub_hi, a.isub_hi, b) }
    };
    rule product: mul(a, b): i64 => {
        let low = M2_dpmpyuu_s0(a.isub_lo, b.isub_lo);
        doubleregs { isub_lo: low.isub_lo, isub_hi: M2_maci(M2_maci(low.isub_hi, a.isub_lo, b.isub_hi), a.isub_hi, b.isub_lo) }
    };
}

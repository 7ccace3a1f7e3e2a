//! Products and quotients, in pairs of an even and an odd register.

isel_macros::patterns! { pairs:
    fragment odd(pair) = trunc(pair: i128): i64;
    fragment even(pair) = trunc(srl(pair: i128, 64)): i64;
    fragment odd_word(pair) = trunc(pair: i128): i32;
    fragment even_word(pair) = trunc(srl(pair: i128, 64)): i32;
    fragment words(odd, even) = build_pair(anyext(odd: i32): i64, anyext(even: i32)): i128;

    inst MLGR(pair: gr128bit, b: gr64bit) -> tied pair means build_pair(mul(odd(pair), b), mulhu(odd(pair), b)): i128;
    rule high_product: mulhu(a, b): i64 => MLGR(gr128bit { subreg_l64: a, ..undef }, b).subreg_h64;
    // `llc` merges it with the one for the high word.
    #[priority(1)]
    rule low_product: mul<paired>(a, b): i64 => MLGR(gr128bit { subreg_l64: a, ..undef }, b).subreg_l64;
    expand signed_high_product: mulhs(a, b): i64 => sub(mulhu(a, b), add(and(sra(a, 63), b), and(sra(b, 63), a)));

    // The quotient comes in the odd register, and the remainder in the even one.
    inst DSGR(pair: gr128bit, b: gr64bit) -> tied pair means build_pair(sdiv(odd(pair), b), srem(odd(pair), b)): i128;
    inst DLGR(pair: gr128bit, b: gr64bit) -> tied pair
        means select(icmp<eq>(even(pair), 0), build_pair(udiv(odd(pair), b), urem(odd(pair), b)): i128, undef);
    inst DSGFR(pair: gr128bit, b: gr32bit) -> tied pair
        means select(icmp<eq>(odd(pair), sext(odd_word(pair))), words(sdiv(odd_word(pair), b), srem(odd_word(pair), b)), undef);
    inst DLR(pair: gr128bit, b: gr32bit) -> tied pair
        means select(icmp<eq>(even_word(pair), 0), words(udiv(odd_word(pair), b), urem(odd_word(pair), b)), undef);
    inst DSG(pair: gr128bit, m: Place) -> tied pair means {
        let b = load(m);
        build_pair(sdiv(odd(pair), b), srem(odd(pair), b)): i128
    };
    rule divide_signed: (sdiv(a, b): i64, srem(a, b)) => {
        let both = DSGR(gr128bit { subreg_l64: a, ..undef }, b);
        (both.subreg_l64, both.subreg_h64)
    };
    rule divide: (udiv(a, b): i64, urem(a, b)) => {
        let both = DLGR(gr128bit { subreg_h64: LGHI(0), subreg_l64: a }, b);
        (both.subreg_l64, both.subreg_h64)
    };
    rule divide_signed_words: (sdiv(a, b): i32, srem(a, b)) => {
        let both = DSGFR(gr128bit { subreg_l64: sext(a), ..undef }, b);
        (both.subreg_l64.subreg_l32, both.subreg_h64.subreg_l32)
    };
    rule divide_words: (udiv(a, b): i32, urem(a, b)) => {
        let both = DLR(gr128bit { subreg_h64: LGHI(0), subreg_l64: long(a) }, b);
        (both.subreg_l64.subreg_l32, both.subreg_h64.subreg_l32)
    };
    for (OP, PART) in [(sdiv, subreg_l64), (srem, subreg_h64)] {
        rule divide_by_memory: OP(a, load(m)): i64 => DSG(gr128bit { subreg_l64: a, ..undef }, m).PART;
    }

    #[clobbers(cc)] {
        inst FLOGR(x: gr64bit) -> gr128bit means build_pair(undef, ctlz(x)): i128;
        inst CDSG(expected: gr128bit, new: gr128bit, address: addr64bit, offset: Int32 = 0) -> tied expected means {
            let (low, high) = cmpxchg_pair(address, odd(expected), even(expected), odd(new), even(new));
            build_pair(low, high): i128
        };
    }
    rule leading_zeros: ctlz(x): i64 => FLOGR(x).subreg_h64;
    rule leading_zeros_of_word: ctlz(x): i32 => AHIK(FLOGR(LLGFR(x)).subreg_h64.subreg_l32, -32).0;
    #[duty(load_pair)] #[effect(other)]
    op load_pair(address: ptr) -> (i64, i64) means {
        let pair = load<seq_cst>(address): i128;
        (odd(pair), even(pair))
    };
    inst LPQ(address: addr64bit, offset: Int32 = 0, index: addr64bit = noreg) -> gr128bit means load<seq_cst>(address): i128;
    rule load_pair: load_pair(address) => {
        let pair = LPQ(address);
        (pair.subreg_l64, pair.subreg_h64)
    };
    rule exchange_pair: cmpxchg_pair(address, old_low, old_high, low, high) => {
        let old = CDSG(gr128bit { subreg_h64: old_high, subreg_l64: old_low }, gr128bit { subreg_h64: high, subreg_l64: low }, address);
        (old.subreg_l64, old.subreg_h64)
    };
}

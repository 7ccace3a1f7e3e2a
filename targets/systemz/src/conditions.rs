//! What reads the condition code to make a value. A reader names the codes that can occur, and those
//! that it takes.

use isel_core::Cond;
use isel_core::conditions::{nzcv, orders};

isel_macros::patterns! { conditions:
    imm Possible: i32;
    imm Taken: i32;

    fragment Ordered(valid, taken, f) =
        | icmp<cond @ eq | ne | slt | sle | sgt | sge>(a: T, b) with valid = 14, taken = { orders(cond) }, f = compare_signed(a, b)
        | icmp<cond @ ult | ule | ugt | uge>(a: T, b) with valid = 14, taken = { orders(cond) }, f = compare_unsigned(a, b);
    fragment Comparison(valid, taken, f) =
        | icmp<cond @ eq | ne>(and(x, const mask: i32), 0) if mask != 0 && (mask >> (mask.trailing_zeros() & 16) as i64).fits_unsigned(16)
            with valid = 15, taken = { if cond == Cond::Eq { 8 } else { 7 } }, f = test(x, mask)
        | icmp<cond @ eq | ne>(and(x, const mask: i64), 0) if mask != 0 && (mask >> (mask.trailing_zeros() & 48) as i64).fits_unsigned(16)
            with valid = 15, taken = { if cond == Cond::Eq { 8 } else { 7 } }, f = test_long(x, mask)
        // Narrow values in memory have only unsigned compares.
        | icmp<cond>(a: T, const c) if a.fits_unsigned(16) && c.fits_unsigned(16)
            with valid = 14, taken = { orders(cond) }, f = compare_unsigned(a, c)
        // `llc` drops a compare with zero after an instruction that has made it.
        | icmp<sgt>(a: T, -1) with valid = 14, taken = 10, f = compare_signed(a, 0)
        | icmp<slt>(a: T, 1) with valid = 14, taken = 12, f = compare_signed(a, 0)
        | Ordered(valid, taken, f)
        | fcmp<cond>(a: T, b) with valid = 15, taken = { orders(cond) }, f = compare_floats(a, b)
        | sadd_overflow(a: T, b) with valid = 15, taken = 1, f = signed_sum(a, b)
        | ssub_overflow(a: T, const c) if c != -c with valid = 15, taken = 1, f = signed_sum(a, { -c })
        | ssub_overflow(a: T, b) with valid = 15, taken = 1, f = signed_difference(a, b)
        | uadd_overflow(a: T, b) with valid = 15, taken = 3, f = logical_sum(a, b)
        | usub_overflow(a: T, const c) with valid = 14, taken = 4, f = compare_unsigned(a, c)
        | usub_overflow(a: T, b) with valid = 15, taken = 12, f = logical_difference(a, b)
        | WideComparison(const code, a_low, a_high: i64, b_low, b_high) if code == nzcv::LO
            with valid = 15, taken = 12, f = upper_difference(a_high, b_high, logical_difference(a_low: i64, b_low));
    fragment Condition(valid, taken, f) =
        | Comparison(valid, taken, f)
        | truth: bool with valid = 14, taken = 6, f = compare_signed(truth, 0);

    for (G, GPR, FIELD) in [(LOC, gr32bit, Half), (LOCG, gr64bit, HalfG)] {
        inst [<G HI>](old: GPR, new: FIELD, valid: Possible, taken: Taken, f: cc) -> tied old means select(order_is_in(taken, f), new, old);
        inst [<G R>](old: GPR, new: GPR, valid: Possible, taken: Taken, f: cc) -> tied old means select(order_is_in(taken, f), new, old);
        rule select_constant: select(Condition(valid, taken, f), const a, b) => [<G HI>](b, a, valid, taken, f);
        rule keep_unless: select(Ordered(const valid, const taken, f), a, const b) => [<G HI>](a, b, valid, { valid ^ taken }, f);
        rule select: select(Condition(valid, taken, f), a, b) => [<G R>](b, a, valid, taken, f);

        inst G(old: GPR, m: Based, valid: Possible, taken: Taken, f: cc) -> tied old means select(order_is_in(taken, f), load(m), old);
        rule load_if: select(Ordered(valid, taken, f), load(m), b) => G(b, m, valid, taken, f);
        rule load_unless: select(Ordered(const valid, const taken, f), a, load(m)) => G(a, m, valid, { valid ^ taken }, f);
    }
    for (NAME, ALWAYS, GPR) in [(STOC, STY, gr32bit), (STOCG, STG, gr64bit)] {
        #[no_memory_operand]
        inst NAME(x: GPR, m: Based, valid: Possible, taken: Taken, f: cc) means store(select(order_is_in(taken, f), x, load(m)), m);
        #[priority(1)]
        rule store_anyway: store<volatile>(x @ select(_, _, _), m) => ALWAYS(x, m);
        rule store_if: store<plain>(select(Ordered(valid, taken, f), x, load(m)), m) => NAME(x, m, valid, taken, f);
        rule store_unless: store<plain>(select(Ordered(const valid, const taken, f), load(m), x), m) => NAME(x, m, valid, { valid ^ taken }, f);
    }
    for (NAME, FPR) in [(SelectF32, fp32bit), (SelectF64, fp64bit), (SelectF128, fp128bit)] {
        inst NAME(a: FPR, b: FPR, valid: Possible, taken: Taken, f: cc) -> FPR means select(order_is_in(taken, f), a, b);
        rule select_float: select(Condition(valid, taken, f), a, b) => NAME(a, b, valid, taken, f);
    }

    rule set_if: Comparison(valid, taken, f) => LOCHI(LHI(0), 1, valid, taken, f);
    rule set_long_if: zext(Comparison(valid, taken, f)) => LOCGHI(LGHI(0), 1, valid, taken, f);
    rule mask_if: neg(Comparison(valid, taken, f)) => LOCHI(LHI(0), -1, valid, taken, f);
    rule long_mask_if: neg(zext(Ordered(valid, taken, f))) => LOCGHI(LGHI(0), -1, valid, taken, f);

    inst IPM(f: cc) -> gr32bit means or(shl(and(bitcast(f), 3), 28), and(undef, 0x0fff_ffff));
}

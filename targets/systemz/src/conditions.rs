//! The condition code, and what reads it to make a value. A reader names the codes that can occur,
//! and those that it takes.

use isel_core::Cond;
use isel_core::conditions::orders;

isel_macros::patterns! { conditions:
    imm Possible: i32;
    imm Taken: i32;
    imm Bits: i32;

    // The code is 0 if no selected bit is set and 3 if all are. Otherwise the highest one decides.
    op test(x: i32, mask: const i32) -> flags means {
        let (set, clear) = (and(x, mask), and(not(x), mask));
        bitcast(select(icmp<eq>(set, 0), 0, select(icmp<eq>(clear, 0), 3, add(icmp<ugt>(set, clear), 1))): i32)
    };
    inst TMLL(x: gr32bit, mask: Bits) -> cc = test(x, mask);
    op compare_signed<T: int>(a: T, b: T) -> flags means signed_order(a, b);
    op compare_unsigned<T: int>(a: T, b: T) -> flags means unsigned_order(a, b);
    op compare_floats<T: float>(a: T, b: T) -> flags means float_order(a, b);

    for (NAME, GPR, FIELD, OP) in [
        (CHI, gr32bit, Half, compare_signed), (CFI, gr32bit, Int32, compare_signed), (CLFI, gr32bit, Word, compare_unsigned),
        (CGHI, gr64bit, HalfG, compare_signed), (CGFI, gr64bit, SignedG, compare_signed), (CLGFI, gr64bit, LowerG, compare_unsigned),
        (CR, gr32bit, gr32bit, compare_signed), (CLR, gr32bit, gr32bit, compare_unsigned),
        (CGR, gr64bit, gr64bit, compare_signed), (CLGR, gr64bit, gr64bit, compare_unsigned),
    ] {
        inst NAME(a: GPR, b: FIELD) -> cc = OP(a, b);
    }
    #[reads(fpc)] {
        inst CEBR(a: fp32bit, b: fp32bit) -> cc = compare_floats(a, b);
        inst CDBR(a: fp64bit, b: fp64bit) -> cc = compare_floats(a, b);
    }

    fragment Comparison(valid, taken, f) =
        | icmp<cond @ eq | ne>(and(x, const mask: i32), 0) if mask.fits_unsigned(16) && mask != 0
            with valid = 15, taken = { if cond == Cond::Eq { 8 } else { 7 } }, f = test(x, mask)
        | icmp<cond @ eq | ne | slt | sle | sgt | sge>(a: T, b) with valid = 14, taken = { orders(cond) }, f = compare_signed(a, b)
        | icmp<cond @ ult | ule | ugt | uge>(a: T, b) with valid = 14, taken = { orders(cond) }, f = compare_unsigned(a, b)
        | fcmp<cond>(a: T, b) with valid = 15, taken = { orders(cond) }, f = compare_floats(a, b);
    fragment Condition(valid, taken, f) =
        | Comparison(valid, taken, f)
        | truth: bool with valid = 14, taken = 6, f = compare_signed(truth, 0);

    for (MOVE, SET, GPR, FIELD) in [(LOCR, LOCHI, gr32bit, Half), (LOCGR, LOCGHI, gr64bit, HalfG)] {
        inst SET(old: GPR, new: FIELD, valid: Possible, taken: Taken, f: cc) -> tied old means select(order_is_in(taken, f), new, old);
        inst MOVE(old: GPR, new: GPR, valid: Possible, taken: Taken, f: cc) -> tied old means select(order_is_in(taken, f), new, old);
        rule select_constant: select(Condition(valid, taken, f), const a, b) => SET(b, a, valid, taken, f);
        rule select: select(Condition(valid, taken, f), a, b) => MOVE(b, a, valid, taken, f);
    }
    for (NAME, FPR) in [(SelectF32, fp32bit), (SelectF64, fp64bit), (SelectF128, fp128bit)] {
        inst NAME(a: FPR, b: FPR, valid: Possible, taken: Taken, f: cc) -> FPR means select(order_is_in(taken, f), a, b);
        rule select_float: select(Condition(valid, taken, f), a, b) => NAME(a, b, valid, taken, f);
    }
    rule set_if: Comparison(valid, taken, f) => LOCHI(LHI(0), 1, valid, taken, f);
}

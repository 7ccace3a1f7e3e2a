//! Truth values as condition codes, and what reads them to make a value.

use crate::flags::*;
use isel_core::Cond;
use isel_core::conditions::nzcv;

isel_macros::patterns! { conditions:
    fragment TestedBit(x, n) =
        | and(x, shl(1, n)): i32 | and(srl(x, n), 1): i32
        | and(x, shl(1, n)): i64 | and(srl(x, n), 1): i64
        | and(x, const bit: i64) if bit.is_power_of_two() && !bit.fits_signed(32) with n = { bit.trailing_zeros() };

    // A truth value that is a condition code on some flags.
    fragment Comparison(cc, f) =
        | WideComparison(const order, a_low, a_high, b_low, b_high)
            with cc = { if order == nzcv::LO { BELOW } else { LESS } }, f = compare_upper(a_high, b_high, compare(a_low: i64, b_low))
        | icmp<cond @ eq | ne>(TestedBit(x, n), 0) with cc = { if cond == Cond::Eq { NOT_BELOW } else { BELOW } }, f = test_bit(x, n)
        | icmp<cond @ eq | ne>(x, 0) with cc = { code(cond) }, f = examine(x)
        | icmp<cond @ slt | sge>(x, 0) with cc = { if cond == Cond::Slt { SIGN } else { NO_SIGN } }, f = examine(x)
        | icmp<cond @ sle | sgt>(x, -1) with cc = { if cond == Cond::Sle { SIGN } else { NO_SIGN } }, f = examine(x)
        | icmp<slt>(x, 1) with cc = { LESS_OR_EQUAL }, f = compare(x, 0)
        | icmp<cond>(a, b) with cc = { code(cond) }, f = compare(a, b)
        | FloatComparison(cc, f)
        | uadd_overflow(a, b) with cc = { BELOW }, f = compare_sum(a, b)
        | sadd_overflow(a, b) with cc = { OVERFLOW }, f = compare_sum(a, b)
        | usub_overflow(a, b) with cc = { BELOW }, f = compare(a, b)
        | ssub_overflow(a, b) with cc = { OVERFLOW }, f = compare(a, b)
        | smul_overflow(a: i32, b) with cc = { OVERFLOW }, f = signed_product(a, b)
        | smul_overflow(a: i64, b) with cc = { OVERFLOW }, f = signed_product(a, b)
        | umul_overflow(a: i32, b) with cc = { OVERFLOW }, f = unsigned_product(a, b)
        | umul_overflow(a: i64, b) with cc = { OVERFLOW }, f = unsigned_product(a, b);

    fragment Condition(cc, f) = Comparison(cc, f) | truth: bool with cc = { NOT_EQUAL }, f = examine(truth);

    inst SETCCr(cc: Code, f: eflags) -> gr8 means holds(cc, f) encodes Int(0, { 0x0f_90 + cc.value() }, 0, d);
    rule set_if: Comparison(cc, f) => SETCCr(cc, f);

    for (N, T, GPR) in [(32, i32, gr32), (64, i64, gr64)] {
        #[zeroes(gr64)] #[inverse(cc, 1)]
        inst [<CMOV N rr>](otherwise: GPR, then: GPR, cc: Code, f: eflags) -> tied otherwise means select(holds(cc, f), then, otherwise)
            encodes Int(N, { 0x0f_40 + cc.value() }, d, then);
        rule select: select(Condition(cc, f), a, b) => [<CMOV N rr>](b, a, cc, f);
        rule absolute: abs(x) => {
            let (negated, f) = [<NEG N r>](x);
            [<CMOV N rr>](negated, x, { SIGN }, f)
        };
        #[zeroes(gr64)]
        inst [<SUB N _compare>] as [<SUB N rr>](a: GPR, b: GPR) -> (tied a, eflags) means (sub(a, b), compare(a, b)) encodes Int(N, 0x29, b, a);
        rule saturated_difference: usub_sat(a, b): T => {
            let (difference, f) = [<SUB N _compare>](a, b);
            [<CMOV N rr>](difference, const 0, { BELOW }, f)
        };
        expand select_neighbour: select(truth, const a: T, const b) if a - b == 1 && truth.fits_unsigned(1) => add(zext(truth), b);
        expand select_mask: select(truth, -1, 0): T if truth.fits_unsigned(1) => neg(zext(truth));
    }
    for NARROW in [i8, i16] {
        expand select_narrow: select(truth, a, b): NARROW => trunc(select(truth, anyext(a): i32, anyext(b)));
    }
}

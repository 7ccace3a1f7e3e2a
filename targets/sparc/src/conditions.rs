//! The condition codes, and what reads them to make a value. Sparc sets C where a difference borrows.

use crate::encoding::{float_condition, integer_condition};
use isel_core::conditions::nzcv::{NE, VS, code};
use isel_core::conditions::orders;

isel_macros::patterns! { conditions:
    fragment other_carry(f) = bitcast(xor(bitcast(f): i32, 2)): flags;
    fragment holds(cond, f) = flags_meet(cond, other_carry(f));

    op compare(a: i32, b: i32) -> flags means other_carry(flags_of_difference(a, b));
    #[commutative]
    op compare_sum(a: i32, b: i32) -> flags means flags_of_sum(a, b);
    #[commutative]
    op test(a: i32, b: i32) -> flags means flags_of_result(and(a, b), 0, 0);
    op compare_wide(a_low: i32, a_high: i32, b_low: i32, b_high: i32) -> flags
        means other_carry(flags_of_upper_difference(a_high, b_high, icmp<ult>(a_low, b_low)));
    op compare_floats<T: float>(a: T, b: T) -> flags means float_order(a, b);

    imm Code(cond): i32 => { integer_condition(cond) };
    imm Orders(mask): i32 => { float_condition(mask) };

    fragment Comparison(cond, f) =
        | WideComparison(cond, a_low, a_high, b_low, b_high) with f = compare_wide(a_low, a_high, b_low, b_high)
        | icmp<cc @ eq | ne>(and(a, b), 0) with cond = { code(cc) }, f = test(a, b)
        | icmp<cc>(a, b) with cond = { code(cc) }, f = compare(a, b)
        | sadd_overflow(a, b) with cond = { VS }, f = compare_sum(a, b)
        | ssub_overflow(a, b) with cond = { VS }, f = compare(a, b);
    fragment Condition(cond, f) =
        | Comparison(cond, f)
        | and(x, 1): bool with cond = { NE }, f = test(x, 1)
        | truth: bool with cond = { NE }, f = compare(truth, 0);
    fragment FloatComparison(mask, f) =
        | fcmp<cc>(a: f32, b) with mask = { orders(cc) }, f = compare_floats(a, b)
        | fcmp<cc>(a: f64, b) with mask = { orders(cc) }, f = compare_floats(a, b);

    inst SUBCCri(a: intregs, c: Small) -> (_: intregs, icc) = compare(a, c);
    inst SUBCCrr(a: intregs, b: intregs) -> (intregs, icc) means (sub(a, b), compare(a, b));
    inst ANDCCri(a: intregs, c: Small) -> (_: intregs, icc) = test(a, c);
    inst ANDCCrr(a: intregs, b: intregs) -> (_: intregs, icc) = test(a, b);
    inst ADDCCri(a: intregs, c: Small) -> (intregs, icc) means (add(a, c), compare_sum(a, c));
    inst ADDCCrr(a: intregs, b: intregs) -> (intregs, icc) means (add(a, b), compare_sum(a, b));
    rule compare: compare(a, b) => SUBCCrr(a, b).1;
    rule carry_of_constant: compare_sum(a, const c) => ADDCCri(a, c).1;
    rule carry: compare_sum(a, b) => ADDCCrr(a, b).1;

    fragment carry(f) = flags_meet(2, f);
    inst SUBErr(a: intregs, b: intregs, f: icc) -> (intregs, icc)
        means (sub(sub(a, b), carry(f)), other_carry(flags_of_upper_difference(a, b, carry(f))));
    #[clobbers(icc)]
    inst ADDErr(a: intregs, b: intregs, f: icc) -> intregs means add(add(a, b), carry(f));
    rule compare_wide: compare_wide(a_low, a_high, b_low, b_high) => SUBErr(a_high, b_high, SUBCCrr(a_low, b_low).1).1;

    // The low word and the carry come from equal instructions, which `llc` merges.
    #[priority(1)] {
        rule low_sum_of_constant: add<paired>(a, const c) => ADDCCri(a, c).0;
        rule low_sum: add<paired>(a, b) => ADDCCrr(a, b).0;
        rule low_difference: sub<paired>(a, b) => SUBCCrr(a, b).0;
    }
    #[priority(2)] {
        rule add_carry: add(add(a, b), uadd_overflow(x, z)) => ADDErr(a, b, compare_sum(x, z));
        rule only_carry: add(a, uadd_overflow(x, z)) => ADDErr(a, g0, compare_sum(x, z));
        rule sub_borrow: sub(sub(a, b), usub_overflow(x, z)) => SUBErr(a, b, SUBCCrr(x, z).1).0;
    }

    // A choice takes branches, so a truth value comes from the carry where it can.
    fragment Carried(f) =
        | icmp<ne>(a, 0) with f = compare(0, a)
        | icmp<ult>(a, b) with f = compare(a, b)
        | icmp<ugt>(a, b) with f = compare(b, a)
        | usub_overflow(a, b) with f = compare(a, b)
        | uadd_overflow(a, b) with f = compare_sum(a, b);
    rule set_by_carry: Carried(f) => ADDErr(g0, g0, f);
    rule set_if_zero: icmp<eq>(a, 0) => ADDErr(g0, g0, compare(a, 1));

    for (K, CLASS) in [(Int, intregs), (FP, fpregs), (DFP, lowdfpregs)] {
        inst [<SELECT_CC_ K _ICC>](a: CLASS, b: CLASS, cond: Code, f: icc) -> CLASS means select(holds(cond, f), a, b);
        inst [<SELECT_CC_ K _FCC>](a: CLASS, b: CLASS, mask: Orders, f: fcc0) -> CLASS means select(order_is_in(mask, f), a, b);
        rule select: select(Condition(cond, f), a, b) => [<SELECT_CC_ K _ICC>](a, b, cond, f);
        rule select_by_floats: select(FloatComparison(mask, f), a, b) => [<SELECT_CC_ K _FCC>](a, b, mask, f);
    }
    rule set_if: Comparison(cond, f) => SELECT_CC_Int_ICC(const 1, const 0, cond, f);
    rule set_by_floats: FloatComparison(mask, f) => SELECT_CC_Int_FCC(const 1, const 0, mask, f);
}

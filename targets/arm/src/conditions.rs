//! The flags, and what reads them to make a value.

use isel_core::conditions::nzcv::{HS, LO, NE, VS, code};

isel_macros::patterns! { conditions:
    op compare(a: i32, b: i32) -> flags means flags_of_difference(a, b);
    #[commutative]
    op compare_sum(a: i32, b: i32) -> flags means flags_of_sum(a, b);
    // It serves only `eq` and `ne`, since the machine does not clear C and V.
    #[commutative]
    op test(a: i32, b: i32) -> flags means flags_of_result(and(a, b), 0, 0);
    op compare_wide(a_low: i32, a_high: i32, b_low: i32, b_high: i32) -> flags
        means flags_of_upper_difference(a_high, b_high, icmp<ult>(a_low, b_low));
    op compare_floats<T: float>(a: T, b: T) -> flags means flags_of_floats(a, b);

    imm Code: i32;

    // A truth value that is a condition code on some flags.
    fragment Comparison(cond, f) =
        | WideComparison(cond, a_low, a_high, b_low, b_high) with f = compare_wide(a_low, a_high, b_low, b_high)
        | select(icmp<eq>(a_high, b_high), icmp<uge>(a_low, b_low), icmp<cc @ uge | sge>(a_high, b_high))
            with cond = { code(cc) }, f = compare_wide(a_low, a_high, b_low, b_high)
        | select(icmp<eq>(b_high, a_high), icmp<ule>(b_low, a_low), icmp<cc @ ule | sle>(b_high, a_high))
            with cond = { code(cc.swapped()) }, f = compare_wide(a_low, a_high, b_low, b_high)
        | icmp<cc @ eq | ne>(and(a, b), 0) with cond = { code(cc) }, f = test(a, b)
        | icmp<cc @ eq | ne>(a, neg(b)) with cond = { code(cc) }, f = compare_sum(a, b)
        | icmp<cc>(a, b) with cond = { code(cc) }, f = compare(a, b)
        | FloatComparison(cond, f)
        | uadd_overflow(a, b) with cond = { HS }, f = compare_sum(a, b)
        | sadd_overflow(a, b) with cond = { VS }, f = compare_sum(a, b)
        | usub_overflow(a, b) with cond = { LO }, f = compare(a, b)
        | ssub_overflow(a, b) with cond = { VS }, f = compare(a, b);
    fragment Condition(cond, f) = Comparison(cond, f) | truth: bool with cond = { NE }, f = compare(truth, 0);

    #[ends("14, $noreg")] {
        inst CMPri(a: gprnopc, c: Rotated) -> cpsr = compare(a, c);
        inst CMPrr(a: gprnopc, b: gprnopc) -> cpsr means compare(a, b);
        inst CMNri(a: gprnopc, c: Rotated) -> cpsr means compare_sum(a, c);
        inst TSTri(a: gprnopc, c: Rotated) -> cpsr = test(a, c);
        inst TSTrr(a: gprnopc, b: gprnopc) -> cpsr = test(a, b);
        for SHIFT in [shl, srl, sra] {
            inst [<CMP_ SHIFT>] as CMPrsi(a: gprnopc, b: gprnopc, n: [<By_ SHIFT>]) -> cpsr = compare(a, SHIFT(b, n));
        }

        #[written(register_last)] {
            inst ADDSri as ADDri(a: gprnopc, c: Rotated) -> (gprnopc, cpsr) means (add(a, c), compare_sum(a, c));
            inst ADDSrr as ADDrr(a: gprnopc, b: gprnopc) -> (gprnopc, cpsr) means (add(a, b), compare_sum(a, b));
            inst SUBSri as SUBri(a: gprnopc, c: Rotated) -> (gprnopc, cpsr) means (sub(a, c), compare(a, c));
            inst SUBSrr as SUBrr(a: gprnopc, b: gprnopc) -> (gprnopc, cpsr) means (sub(a, b), compare(a, b));
            #[writes(cpsr)]
            inst SBCSrr as SBCrr(a: gprnopc, b: gprnopc, f: cpsr) -> (_: gprnopc, cpsr)
                means flags_of_upper_difference(a, b, flags_meet(3, f));
        }
    }
    rule compare: compare(a, b) => CMPrr(a, b);
    rule compare_negative: compare(a, const c) if c != 0 && c != -c => CMNri(a, { -c });
    rule compare_wide: compare_wide(a_low, a_high, b_low, b_high) => SBCSrr(a_high, b_high, CMPrr(a_low, b_low));
    rule carry_of_constant: compare_sum(a, const c) => ADDSri(a, c).1;
    rule carry_of_negative: compare_sum(a, const c) if c != 0 && c != -c => SUBSri(a, { -c }).1;
    rule carry: compare_sum(a, b) => ADDSrr(a, b).1;

    #[ends("14, $noreg, $noreg")] #[clobbers(cpsr)] {
        inst ADCri(a: gprnopc, c: Rotated, f: cpsr) -> gprnopc means add(add(a, c), flags_meet(2, f));
        inst ADCrr(a: gprnopc, b: gprnopc, f: cpsr) -> gprnopc means add(add(a, b), flags_meet(2, f));
        inst SBCri(a: gprnopc, c: Rotated, f: cpsr) -> gprnopc means sub(sub(a, c), flags_meet(3, f));
        inst SBCrr(a: gprnopc, b: gprnopc, f: cpsr) -> gprnopc means sub(sub(a, b), flags_meet(3, f));
    }
    // The low word and the carry come from equal instructions, which `llc` merges.
    #[priority(1)] {
        rule low_sum_of_constant: add<paired>(a, const c) => ADDSri(a, c).0;
        rule low_sum_of_negative: add<paired>(a, const c) => SUBSri(a, { -c }).0;
        rule low_sum: add<paired>(a, b) => ADDSrr(a, b).0;
        rule low_difference: sub<paired>(a, b) => SUBSrr(a, b).0;
    }
    #[priority(2)] {
        rule add_constant_and_carry: add(add(a, const c), uadd_overflow(x, y)) => ADCri(a, c, compare_sum(x, y));
        rule add_carry: add(add(a, b), uadd_overflow(x, y)) => ADCrr(a, b, compare_sum(x, y));
        rule only_carry: add(a, uadd_overflow(x, y)) => ADCri(a, 0, compare_sum(x, y));
        rule only_borrow_of_constant: sub(a, usub_overflow(x, const c)) => SBCri(a, 0, SUBSri(x, c).1);
        rule only_borrow: sub(a, usub_overflow(x, y)) => SBCri(a, 0, SUBSrr(x, y).1);
        rule sub_borrow: sub(sub(a, b), usub_overflow(x, y)) => SBCrr(a, b, SUBSrr(x, y).1);
    }

    #[written(register_last)] {
        inst MOVCCr(old: gprnopc, new: gprnopc, cond: Code, f: cpsr) -> tied old means select(flags_meet(cond, f), new, old);
        inst MOVCCi16(old: gprnopc, new: Half, cond: Code, f: cpsr) -> tied old means select(flags_meet(cond, f), new, old);
        inst MVNCCi(old: gprnopc, new: Rotated, cond: Code, f: cpsr) -> tied old means select(flags_meet(cond, f), not(new), old);
    }
    rule select_inverted: select(Condition(cond, f), const a, b) if a.signed() < 0 => MVNCCi(b, { !a }, cond, f);
    rule select_else_inverted: select(Condition(const cond, f), a, const b) if b.signed() < 0 => MVNCCi(a, { !b }, { cond ^ 1 }, f);
    rule select_constant: select(Condition(cond, f), const a, b) => MOVCCi16(b, a, cond, f);
    rule select_else_constant: select(Condition(const cond, f), a, const b) => MOVCCi16(a, b, { cond ^ 1 }, f);
    rule select: select(Condition(cond, f), a, b) => MOVCCr(b, a, cond, f);
    rule is_zero: icmp<eq>(x, 0) => MOV_srl(CLZ(x), 5);
    rule is_not_zero: icmp<ne>(x, 0) => MOVCCi16(x, 1, { NE }, compare(x, 0));
    rule mask_if: neg(Comparison(cond, f)) => MVNCCi(MOVi(0), 0, cond, f);
    rule is_negative: icmp<slt>(x, 0) => MOV_srl(x, 31);
    rule carry_as_number: uadd_overflow(a, b) => ADCri(MOVi(0), 0, compare_sum(a, b));
    rule at_least_zero: smax(x, 0) => BIC_sra(x, x, 31);
    rule at_most_zero: smin(x, 0) => AND_sra(x, x, 31);
    for (OP, WINS) in [(smin, 11), (smax, 12), (umin, 3), (umax, 8)] {
        rule extreme: OP(a, b): i32 => MOVCCr(b, a, WINS, compare(a, b));
    }
    rule set_if: Comparison(cond, f) => MOVCCi16(MOVi(0), 1, cond, f);
}

//! The flags, and what reads them to make a value.

use crate::immediates::satisfying;
use isel_core::Cond;
use isel_core::conditions::nzcv::{HS, LO, NE, VS, code};

isel_macros::patterns! { conditions:
    format CompareIf(sf, is_immediate, n, m, otherwise, cond)
        = [sf: 1, 0b1111010010, m: 5, cond: 4, is_immediate: 1, 0b0, n: 5, 0b0, otherwise: 4];
    format Select(sf, op, d, n, m, cond) = [sf: 1, op[1], 0b011010100, m: 5, cond: 4, 0b0, op[0], n: 5, d: 5];
    format WithCarry(op, d, n, m) = [0b1, op: 2, 0b11010000, m: 5, 0b000000, n: 5, d: 5];

    op compare<T: int>(a: T, b: T) -> flags means flags_of_difference(a, b);
    #[commutative]
    op compare_sum<T: int>(a: T, b: T) -> flags means flags_of_sum(a, b);
    #[commutative]
    op test<T: int>(a: T, b: T) -> flags means flags_of_result(and(a, b), 0, 0);
    op compare_wide(a_low: i64, a_high: i64, b_low: i64, b_high: i64) -> flags
        means flags_of_upper_difference(a_high, b_high, zext(icmp<ult>(a_low, b_low)));
    op compare_floats<T: float>(a: T, b: T) -> flags means flags_of_floats(a, b);
    op compare_if<T: int>(a: T, b: T, otherwise: const i32, cond: const i32, f: flags) -> flags
        means select(holds(cond, f), compare(a, b), bitcast(and(otherwise, 15)));

    op holds(cond: i32, f: flags) -> bool means flags_meet(cond, f);

    imm Code: i32;

    // A truth value that is a condition code on some flags.
    fragment Comparison(cond, f) =
        | WideComparison(cond, a_low: i64, a_high: i64, b_low, b_high) with f = compare_wide(a_low, a_high, b_low, b_high)
        | and(icmp<first>(a, b), icmp<cc>(x, y))
            with cond = { code(cc) }, f = compare_if(x, y, { satisfying(cc.inverse()) }, { code(first) }, compare(a, b))
        | or(icmp<first>(a, b), icmp<cc>(x, y))
            with cond = { code(cc) }, f = compare_if(x, y, { satisfying(cc) }, { code(first) ^ 1 }, compare(a, b))
        | icmp<cc @ eq | ne | slt | sle | sgt | sge>(and(a, b), 0) with cond = { code(cc) }, f = test(a, b)
        | icmp<cc @ eq | ne>(a, neg(b)) with cond = { code(cc) }, f = compare_sum(a, b)
        | icmp<cc @ sgt | ugt>(a, const c) if (c + 1).fits_unsigned(24) && (c + 1).trailing_zeros() >= 12 && c != -1 && c != 4095
            with cond = { code(if cc == Cond::Sgt { Cond::Sge } else { Cond::Uge }) }, f = compare(a, { c + 1 })
        | icmp<cc>(a, b) with cond = { code(cc) }, f = compare(a, b)
        | FloatComparison(cond, f)
        | uadd_overflow(a, b) with cond = { HS }, f = compare_sum(a, b)
        | sadd_overflow(a, b) with cond = { VS }, f = compare_sum(a, b)
        | usub_overflow(a, b) with cond = { LO }, f = compare(a, b)
        | ssub_overflow(a, b) with cond = { VS }, f = compare(a, b);

    fragment Condition(cond, f) = Comparison(cond, f) | and(x, 1): bool with cond = { NE }, f = test(x, 1) | truth: bool with cond = { NE }, f = compare(truth, 0);

    for (R, T, TOP, GPR, ZR) in [(W, i32, 31, gpr32, wzr), (X, i64, 63, gpr64, xzr)] {
        imm [<Small R>]: T in 0..=31;
        inst [<CCMP R r>](a: GPR, b: GPR, otherwise: Int32, cond: Code, f: nzcv) -> nzcv = compare_if(a, b, otherwise, cond, f)
            encodes CompareIf(Wide.R, 0, a, b, { otherwise.value() }, { cond.value() });
        inst [<CCMP R i>](a: GPR, c: [<Small R>], otherwise: Int32, cond: Code, f: nzcv) -> nzcv = compare_if(a, c, otherwise, cond, f)
            encodes CompareIf(Wide.R, 1, a, c, { otherwise.value() }, { cond.value() });

        inst [<CSEL R r>](a: GPR, b: GPR, cond: Code, f: nzcv) -> GPR means select(holds(cond, f), a, b)
            encodes Select(Wide.R, 0, d, a, b, cond);
        inst [<CSINC R r>](a: GPR, b: GPR, cond: Code, f: nzcv) -> GPR means select(holds(cond, f), a, add(b, 1))
            encodes Select(Wide.R, 1, d, a, b, cond);
        inst [<CSINV R r>](a: GPR, b: GPR, cond: Code, f: nzcv) -> GPR means select(holds(cond, f), a, not(b))
            encodes Select(Wide.R, 2, d, a, b, cond);
        inst [<CSNEG R r>](a: GPR, b: GPR, cond: Code, f: nzcv) -> GPR means select(holds(cond, f), a, neg(b))
            encodes Select(Wide.R, 3, d, a, b, cond);

        fragment [<Incremented R>](x) = add(x, 1) | 1 with x = ZR;
        fragment [<Inverted R>](x) = not(x) | -1 with x = ZR;
        for (INST, CHANGED) in [(CSINC, [<Incremented R>]), (CSINV, [<Inverted R>]), (CSNEG, neg)] {
            rule select_changed: select(Condition(cond, f), a, CHANGED(b)) => [<INST R r>](a, b, cond, f);
            rule select_changed_first: select(Condition(const cond, f), CHANGED(b), a) => [<INST R r>](a, b, { cond ^ 1 }, f);
        }
        rule select: select(Condition(cond, f), a, b) => [<CSEL R r>](a, b, cond, f);
        rule saturated_sum: uadd_sat(a, b): T => {
            let (sum, f) = [<ADDS R rr>](a, b);
            [<CSINV R r>](sum, ZR, { LO }, f)
        };
        for (OP, INST) in [(sadd_sat, ADDS), (ssub_sat, SUBS)] {
            rule saturated_signed: OP(a, b): T => {
                let (result, f) = [<INST R rr>](a, b);
                [<CSEL R r>]([<EOR R ri>]([<SBFM R ri>](result, TOP, TOP), { 1i64 << TOP }), result, { VS }, f)
            };
        }
        rule saturated_difference: usub_sat(a, b): T => {
            let (difference, f) = [<SUBS R rr>](a, b);
            [<CSEL R r>](difference, ZR, { HS }, f)
        };
    }

    rule set_if: Comparison(const cond, f) => CSINCWr(wzr, wzr, { cond ^ 1 }, f);
    rule mask_if: neg(Comparison(const cond, f)) => CSINVWr(wzr, wzr, { cond ^ 1 }, f);
    rule mask_if_wide: neg(zext(Comparison(const cond, f))) => CSINVXr(xzr, xzr, { cond ^ 1 }, f);

    inst ADCXr(a: gpr64, b: gpr64, f: nzcv) -> gpr64 means add(add(a, b), zext(holds(2, f))) encodes WithCarry(Sum.ADD, d, a, b);
    inst SBCXr(a: gpr64, b: gpr64, f: nzcv) -> gpr64 means sub(sub(a, b), zext(holds(3, f))) encodes WithCarry(Sum.SUB, d, a, b);
    inst SBCSXr(a: gpr64, b: gpr64, f: nzcv) -> (_: gpr64, nzcv) means flags_of_upper_difference(a, b, zext(holds(3, f)))
        encodes WithCarry(Sum.SUBS, d, a, b);
    rule compare_wide: compare_wide(a_low, a_high, b_low, b_high) => SBCSXr(a_high, b_high, compare(a_low, b_low));
    // These go before the sums that fold their other operand.
    #[priority(1)] {
        rule count_if: add(x, Comparison(const cond, f)) => CSINCWr(x, x, { cond ^ 1 }, f);
        rule count_if_wide: add(x, zext(Comparison(const cond, f))) => CSINCXr(x, x, { cond ^ 1 }, f);
        // The upper words of a wide sum or difference.
        rule add_carry: add(add(a, b), zext(uadd_overflow(x, y))) => ADCXr(a, b, compare_sum(x, y));
        rule sub_borrow: sub(sub(a, b), zext(usub_overflow(x, y))) => SBCXr(a, b, compare(x, y));
    }
}

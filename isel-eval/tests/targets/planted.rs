//! A machine whose rules come in pairs: `NAME` has a fault, and `NAME_fixed` is its repair.
//!
//! A feature keeps each repair apart from its fault, so that neither hides the other.

use isel_core::{Builder, Op, Value};
use isel_eval::{Finding, Report, RuleKind, Verdict};

/// Takes a negative dividend for a large one.
fn halve_unsigned(builder: &mut Builder, x: Value) -> Value {
    let one = builder.int(x.ty(), 1);
    builder.op(Op::SRL, &[x, one])
}

fn halve_signed(builder: &mut Builder, x: Value) -> Value {
    let [one, top] = [1, 31].map(|amount| builder.int(x.ty(), amount));
    let sign = builder.op(Op::SRL, &[x, top]);
    let rounded = builder.op(Op::ADD, &[x, sign]);
    builder.op(Op::SRA, &[rounded, one])
}

isel_macros::patterns! { instructions:
    feature faults;
    feature repairs;
    imm Word: i32;
    imm Offset: i32 in 0..=4092 step 4;
    relocation page(address) = "page" means and(address, -4096);
    relocation page_offset(address) = "offset" means and(address, 4095);

    for (NAME, OP) in [
        (ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor), (SHL, shl), (SRL, srl), (SRA, sra),
        (UMIN, umin), (SMIN, smin),
    ] {
        inst NAME(a: word, b: word) -> word means OP(a, b);
    }
    inst LI(c: Word) -> word means c;
    inst ADD12(a: word, c: Word) -> word means add(a, and(c, 4095));
    inst BELOW(a: word, b: word) -> word means icmp<ult>(a, b);
    inst SELECT(condition: word, a: word, b: word) -> word means select(condition, a, b);
    inst KEEP_LOW(x: word, bits: Word) -> word means and(x, sub(shl(1, bits), 1));
    inst MUL16(a: word, b: word) -> word means mul(and(a, 0xffff), b);
    inst LEADING(x: word) -> word means ctlz(x);
    inst LEADING_OF_NONZERO(x: word) -> word means select(x, ctlz(x), undef);

    inst FLESS(a: single, b: single) -> word means fcmp<olt>(a, b);
    inst FSUB(a: single, b: single) -> single means fsub(a, b);
    inst FNEG(x: single) -> single means fneg(x);
    inst FZERO() -> single means 0.0;
    inst FMADD(a: single, b: single, c: single) -> single means fma(a, b, c);
    inst FROUND(x: single) -> single means fround(x);
    inst FROUND_EVEN(x: single) -> single means froundeven(x);
    inst FIX(x: single) -> word means fptosi(x);
    inst FIX_SAT(x: single) -> word means fptosi_sat(x);

    inst LOAD(base: word, offset: Offset) -> word means load(add(base, offset));
    inst LOAD8(address: word) -> word means load<i8>(address);
    inst LOAD16(address: word) -> word means load<i16>(address);
    inst LOAD_ACQUIRE(address: word) -> word means load<acquire>(address);
    inst STORE(x: word, address: word) means store(x, address);
    inst STORE8(x: word, address: word) means store<i8>(x, address);
    inst STORE16(x: word, address: word) means store<i16>(x, address);
    inst FETCH_ADD(address: word, x: word) -> word means atomic_add(address, x);
    inst CAS(address: word, expected: word, new: word) -> word means cmpxchg(address, expected, new);
    inst FENCE_LOADS() means fence<acquire>();
    inst FENCE() means fence<seq_cst>();
    inst IF_ZERO(x: word, to: label) means brcond(icmp<eq>(x, 0), to);
    inst IF_NONZERO(x: word, to: label) means brcond(x, to);
    inst JUMP(to: word) means br_indirect(to);
    inst CALL(callee: word) means call(callee);
}

isel_macros::patterns! { faults:
    #[feature(faults)] {
        rule swapped_operands: sub(a, b) => SUB(b, a);
        rule unsigned_for_signed: smin(a, b) => UMIN(a, b);
        rule logical_shift: sra(x, n) => SRL(x, n);
        rule one_condition: icmp<ult | ule>(a, b) => BELOW(a, b);
        rule guard_off_by_one: add(a, const c) if c.unsigned() <= 4096 => ADD12(a, c);
        rule odd_limit: xor(x, const c) if c.unsigned() <= 777_777 => XOR(x, LI({ c.unsigned() % 777_777 }));
        rule guard_too_loose: and(x, const mask) if mask.is_run() && mask != -1 => KEEP_LOW(x, { mask.count_ones() });
        rule transform_off_by_one: mul(x, const c) if (c + 1).is_power_of_two()
            => SUB(SHL(x, LI({ (c + 1).trailing_zeros() + 1 })), x);
        rule unrelated_masks: or(and(a, const keep), and(b, const mask)) if (keep & mask) == 0
            => XOR(a, AND(XOR(a, b), LI(mask)));
        rule known_bits: mul(a, b) if a.fits_unsigned(17) => MUL16(a, b);
        rule full_width_shift: rotl(x, n) => OR(SHL(x, AND(n, LI(31))), SRL(x, SUB(LI(32), AND(n, LI(31)))));
        rule undefined_at_zero: ctlz(x) => LEADING_OF_NONZERO(x);
        rule truth_as_mask: select(c, a, 0) => AND(SUB(zero, c), a);
        rule wrong_half: trunc(x): i32 => x.high;
        rule undefined_lanes: zext(x) => long { low: x, ..undef };
        rule lost_carry: add(a, b): i64 => long { low: ADD(a.low, b.low), high: ADD(a.high, b.high) };

        rule nan_compare: fcmp<oge>(a, b) => XOR(FLESS(a, b), LI(1));
        rule negative_zero: fneg(x) => FSUB(FZERO(), x);
        rule fused_without_leave: fadd(fmul(a, b), c) => FMADD(a, b, c);
        rule rounding_ties: fround(x) => FROUND_EVEN(x);
        rule no_saturation: fptosi_sat(x) => FIX(x);

        rule wrong_address: load(sub(base, index)) => LOAD(ADD(base, index), 0);
        rule short_load: load<i16>(address) => LOAD8(address);
        rule short_store: store<i16>(x, address) => STORE8(x, address);
        rule stores_the_address: store(x, address) => STORE(address, x);
        rule unaligned_symbol: load(symbol s) if s.is_aligned(2) => LOAD(LI(page(s)), page_offset(s));
        rule weak_ordering: load<acquire>(address) => LOAD(address, 0);
        rule weak_fence: fence<release>() => FENCE_LOADS();
        rule wrong_update: atomic_sub(address, x) => FETCH_ADD(address, x);
        rule swapped_exchange: cmpxchg(address, expected, new) => CAS(address, new, expected);
        rule inverted_branch: brcond(icmp<ne>(x, 0), to) => IF_ZERO(x, to);
        rule wrong_destination: br_indirect(add(a, b)) => JUMP(OR(a, b));
        rule wrong_callee: call(symbol s) => CALL(LI(page(s)));

        expand wrong_expansion: umax(a, b): i32 => select(icmp<sgt>(a, b), a, b);
        expand wrong_rust: sdiv(x, 2): i32 => build halve_unsigned(x) emits [srl];
    }
}

isel_macros::patterns! { repairs:
    #[feature(repairs)] {
        rule swapped_operands_fixed: sub(a, b) => SUB(a, b);
        rule unsigned_for_signed_fixed: smin(a, b) => SMIN(a, b);
        rule logical_shift_fixed: sra(x, n) => SRA(x, n);
        rule one_condition_fixed: icmp<ult>(a, b) => BELOW(a, b);
        rule guard_off_by_one_fixed: add(a, const c) if c.unsigned() < 4096 => ADD12(a, c);
        rule guard_too_loose_fixed: and(x, const mask) if mask.is_low_mask() && mask != -1
            => KEEP_LOW(x, { mask.count_ones() });
        rule transform_off_by_one_fixed: mul(x, const c) if (c + 1).is_power_of_two()
            => SUB(SHL(x, LI({ (c + 1).trailing_zeros() })), x);
        rule unrelated_masks_fixed: or(and(a, const keep), and(b, const mask)) if keep == !mask
            => XOR(a, AND(XOR(a, b), LI(mask)));
        rule odd_limit_fixed: xor(x, const c) if c.unsigned() < 777_777 => XOR(x, LI({ c.unsigned() % 777_777 }));
        rule known_bits_fixed: mul(a, b) if a.fits_unsigned(16) => MUL16(a, b);
        rule full_width_shift_fixed: rotl(x, n) => OR(SHL(x, AND(n, LI(31))), SRL(x, AND(SUB(zero, n), LI(31))));
        rule undefined_at_zero_fixed: ctlz(x) => LEADING(x);
        rule truth_as_mask_fixed: select(c, a, 0) => SELECT(c, a, zero);
        rule wrong_half_fixed: trunc(x): i32 => x.low;
        rule undefined_lanes_fixed: zext(x) => long { low: x, high: LI(0) };
        rule lost_carry_fixed: add(a, b): i64 => {
            let sum = ADD(a.low, b.low);
            long { low: sum, high: ADD(ADD(a.high, b.high), BELOW(sum, a.low)) }
        };

        rule nan_compare_fixed: fcmp<uge>(a, b) => XOR(FLESS(a, b), LI(1));
        rule negative_zero_fixed: fneg(x) => FNEG(x);
        rule fused_without_leave_fixed: fadd<contract>(fmul<contract>(a, b), c) => FMADD(a, b, c);
        rule rounding_ties_fixed: fround(x) => FROUND(x);
        rule no_saturation_fixed: fptosi_sat(x) => FIX_SAT(x);

        rule wrong_address_fixed: load(sub(base, index)) => LOAD(SUB(base, index), 0);
        rule short_load_fixed: load<i16>(address) => LOAD16(address);
        rule short_store_fixed: store<i16>(x, address) => STORE16(x, address);
        rule stores_the_address_fixed: store(x, address) => STORE(x, address);
        rule unaligned_symbol_fixed: load(symbol s) if s.is_aligned(4) => LOAD(LI(page(s)), page_offset(s));
        rule weak_ordering_fixed: load<acquire>(address) => LOAD_ACQUIRE(address);
        rule weak_fence_fixed: fence<release>() => FENCE();
        rule wrong_update_fixed: atomic_sub(address, x) => FETCH_ADD(address, SUB(zero, x));
        rule swapped_exchange_fixed: cmpxchg(address, expected, new) => CAS(address, expected, new);
        rule inverted_branch_fixed: brcond(icmp<ne>(x, 0), to) => IF_NONZERO(x, to);
        rule wrong_destination_fixed: br_indirect(add(a, b)) => JUMP(ADD(a, b));
        rule wrong_callee_fixed: call(symbol s) => CALL(ADD(LI(page(s)), LI(page_offset(s))));

        expand wrong_expansion_fixed: umax(a, b): i32 => select(icmp<ugt>(a, b), a, b);
        expand wrong_rust_fixed: sdiv(x, 2): i32 => build halve_signed(x) emits [srl, add, sra];
    }
}

#[allow(deprecated)]
mod target {
    isel_macros::target! {
        #[under_construction]
        pub static PLANTED = "planted" {
            super::super::bare::machine, super::instructions, super::faults, super::repairs,
        }
    }
}

pub use target::PLANTED;

/// Checks that each fault has a counterexample, and that its repair gets one of these verdicts.
pub fn check(report: &Report, verdicts: &[Verdict]) {
    let written = || report.findings.iter().filter(|finding| finding.kind == RuleKind::Written);
    let faults: Vec<&Finding> = written().filter(|own| !own.name.ends_with("_fixed")).collect();
    assert_eq!(faults.len(), 35);
    for fault in faults {
        assert!(matches!(fault.verdict, Verdict::Wrong(_)), "{fault}");
        let repair = written().find(|own| own.name == format!("{}_fixed", fault.name)).unwrap();
        assert!(verdicts.contains(&repair.verdict), "{repair}");
    }
    let only_constant = written().find(|own| own.name == "odd_limit").unwrap();
    assert!(
        only_constant.to_string().contains("const c: i32 = 0xbde31 (777777)"),
        "{only_constant}"
    );
}

//! Sums, differences, logic and compares, on registers and on memory.

use crate::formats::{address, integer, with_constant};
use isel_core::encode::{Encoder, Operand, Part};

isel_macros::patterns! { arithmetic:
    codes Alu { ADD = 0, OR = 1, ADC = 2, SBB = 3, AND = 4, SUB = 5, XOR = 6, CMP = 7 }
    format Add(bits, d, a, b) = { add(out, bits.value(), d, *a, b) };
    format Count(bits, d, x, by) = {
        match d.value() == x.value() {
            true => integer(out, bits.value(), 0xff, Part::number((by.value() < 0).into()), d),
            false => add(out, bits.value(), d, *x, by),
        }
    };

    for (N, T, GPR, I, LOAD) in [
        (8, i8, gr8, i, load8), (16, i16, gr16, i, load16), (32, i32, gr32, i, load32), (64, i64, gr64, i32, load64),
    ] {
        #[zeroes(gr64)] #[prefer(1)]
        inst [<NOT N r>](x: GPR) -> tied x = not(x) encodes Int(N, 0xf7, 2, x);
        #[zeroes(gr64)] #[flags(examine)] {
            #[prefer(1)] #[untied] {
                inst [<INC N r>](x: GPR) -> (tied x, _: eflags) = add(x, 1) encodes Count(N, d, x, 1);
                inst [<DEC N r>](x: GPR) -> (tied x, _: eflags) = add(x, -1) encodes Count(N, d, x, -1);
            }
            inst [<NEG N r>](x: GPR) -> (tied x, eflags) means (neg(x), compare(0, x)) encodes Int(N, 0xf7, 3, x);
            rule negate: neg(x) => [<NEG N r>](x).0;

            #[untied]
            inst [<ADD N r I>](a: GPR, c: [<Imm N>]) -> (tied a, eflags) = (add(a, c), compare_sum(a, c)) encodes Add(N, d, a, c);
            #[untied]
            inst [<ADD N rr>](a: GPR, b: GPR) -> (tied a, eflags) = (add(a, b), compare_sum(a, b)) encodes Add(N, d, a, b);
            inst [<SUB N rr>](a: GPR, b: GPR) -> (tied a, _: eflags) = sub(a, b) encodes Int(N, 0x29, b, a);
            for (NAME, OP) in [(AND, and), (OR, or), (XOR, xor)] {
                inst [<NAME N r I>](a: GPR, c: [<Imm N>]) -> (tied a, _: eflags) = OP(a, c) encodes Alu(N, Alu.NAME, a, c);
                inst [<NAME N rr>](a: GPR, b: GPR) -> (tied a, _: eflags) = OP(a, b) encodes Int(N, 8 * Alu.NAME + 1, b, a);
            }
            // A constant in the place of a register is better still.
            #[prefer(-1)]
            for (NAME, OP) in [(ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor)] {
                inst [<NAME N rm>](a: GPR, m: Memory) -> (tied a, _: eflags) = OP(a, LOAD(m))
                    encodes Int(N, 8 * Alu.NAME + 3, a, m);
            }
        }

        inst [<INC N m>](m: Memory) -> _: eflags = store(add(LOAD(m), 1), m) encodes Int(N, 0xff, 0, m);
        inst [<DEC N m>](m: Memory) -> _: eflags = store(add(LOAD(m), -1), m) encodes Int(N, 0xff, 1, m);
        inst [<NOT N m>](m: Memory) = store(not(LOAD(m)), m) encodes Int(N, 0xf7, 2, m);
        inst [<NEG N m>](m: Memory) -> _: eflags = store(neg(LOAD(m)), m) encodes Int(N, 0xf7, 3, m);
        for (NAME, OP) in [(ADD, add), (AND, and), (OR, or), (XOR, xor)] {
            inst [<NAME N m I>](m: Memory, c: [<Imm N>]) -> _: eflags = store(OP(LOAD(m), c), m) encodes Alu(N, Alu.NAME, m, c);
        }
        for (NAME, OP) in [(ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor)] {
            inst [<NAME N mr>](m: Memory, b: GPR) -> _: eflags = store(OP(LOAD(m), b), m) encodes Int(N, 8 * Alu.NAME + 1, b, m);
        }

        inst [<TEST N m I>](m: Memory, c: [<Imm N>]) -> eflags means compare(and(LOAD(m), c), 0)
            encodes [Int(N, 0xf7, 0, m), Imm(N, c)];
        inst [<TEST N mr>](m: Memory, b: GPR) -> eflags means compare(and(LOAD(m), b), 0) encodes Int(N, 0x85, b, m);
        inst [<TEST N r I>](a: GPR, c: [<Imm N>]) -> eflags means compare(and(a, c), 0) encodes [Int(N, 0xf7, 0, a), Imm(N, c)];
        inst [<TEST N rr>](a: GPR, b: GPR) -> eflags means compare(and(a, b), 0) encodes Int(N, 0x85, b, a);
        inst [<CMP N m I>](m: Memory, c: [<Imm N>]) -> eflags = compare(LOAD(m), c) encodes Alu(N, Alu.CMP, m, c);
        rule compare_with_zero: compare(x, 0) => [<TEST N rr>](x, x);
        inst [<CMP N r I>](a: GPR, c: [<Imm N>]) -> eflags = compare(a, c) encodes Alu(N, Alu.CMP, a, c);
        inst [<CMP N rm>](a: GPR, m: Memory) -> eflags = compare(a, LOAD(m)) encodes Int(N, 0x3b, a, m);
        inst [<CMP N mr>](m: Memory, b: GPR) -> eflags = compare(LOAD(m), b) encodes Int(N, 0x39, b, m);
        inst [<CMP N rr>](a: GPR, b: GPR) -> eflags = compare(a, b) encodes Int(N, 0x39, b, a);

        rule examine_masked_memory: examine(and(LOAD(m), const c)) => [<TEST N m I>](m, c);
        rule examine_common_memory: examine(and(LOAD(m), b)) => [<TEST N mr>](m, b);
        rule examine_masked: examine(and(a, const c)) => [<TEST N r I>](a, c);
        rule examine_common: examine(and(a, b)) => [<TEST N rr>](a, b);
        rule examine_memory: examine(LOAD(m)) => [<CMP N m I>](m, 0);
        rule examine: examine(x) => [<TEST N rr>](x, x);
    }

    #[prefer(1)]
    rule mask_low_word: and(x, const mask: i64) if mask.fits_unsigned(32) => gr64 { sub_32bit: AND32ri(x.sub_32bit, { mask }), ..zero };

    // The upper words of a wide sum or difference.
    inst ADC64rr(a: gr64, b: gr64, f: eflags) -> (tied a, _: eflags) means add(add(a, b), zext(holds(2, f)))
        encodes Int(64, 0x11, b, a);
    inst SBB64rr(a: gr64, b: gr64, f: eflags) -> (tied a, eflags) means (sub(sub(a, b), zext(holds(2, f))), compare_upper(a, b, f))
        encodes Int(64, 0x19, b, a);
    rule compare_upper: compare_upper(a, b, f) => SBB64rr(a, b, f).1;
    for (N, T, GPR, I) in [(32, i32, gr32, i), (64, i64, gr64, i32)] {
        #[zeroes(gr64)] {
            inst [<ADC N r I>](a: GPR, c: [<Imm N>], f: eflags) -> (tied a, _: eflags) means add(add(a, c), zext(holds(2, f)))
                encodes Alu(N, Alu.ADC, a, c);
            inst [<SBB N r I>](a: GPR, c: [<Imm N>], f: eflags) -> (tied a, _: eflags) means sub(sub(a, c), zext(holds(2, f)))
                encodes Alu(N, Alu.SBB, a, c);
        }
        #[priority(1)] {
            rule count_carry: add(a, zext(Carry(f))) => [<ADC N r I>](a, 0, f);
            rule count_borrow: sub(a, zext(Carry(f))) => [<SBB N r I>](a, 0, f);
        }
    }
    fragment Carry(f) =
        | uadd_overflow(x, y) with f = compare_sum(x, y)
        | usub_overflow(x, y) with f = compare(x, y)
        | icmp<ult>(x, y) with f = compare(x, y);
    #[priority(1)] {
        rule add_carry: add(add(a, b), zext(uadd_overflow(x: i64, y))) => ADC64rr(a, b, compare_sum(x, y));
        rule sub_borrow: sub(sub(a, b), zext(usub_overflow(x: i64, y))) => SBB64rr(a, b, compare(x, y)).0;
    }
}

/// `ADD` if the result is in the register of an operand, and else `LEA`.
fn add(out: &mut Encoder, bits: i64, d: Operand, a: Part, b: Operand) {
    let (index, displacement) =
        if b.register().is_some() { (*b, Part::number(0)) } else { (Part::ABSENT, *b) };
    match (d.value() == a.value(), index.register()) {
        (true, None) => with_constant(out, bits, 0, d, *b),
        (true, Some(_)) => integer(out, bits, 0x01, *b, d),
        (false, Some(_)) if d.value() == b.value() => integer(out, bits, 0x01, a, d),
        _ => integer(
            out,
            bits.max(32),
            0x8d,
            Part::number(d.value()),
            Operand(&address(a, index, displacement)),
        ),
    }
}

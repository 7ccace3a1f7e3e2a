//! The shared expansions that are written in Rust. `isel-ops` declares when each applies.

use super::Builder;
use crate::calls::Entry;
use crate::graph::{Access, Node, Value};
use crate::legalize::{Legalizer, int_type};
use isel_ops::{Cond, Const, Op, Ordering, Type};

/// The node that is being expanded.
fn root(builder: &Legalizer<Entry>) -> Node {
    builder.expanding.map_or(Node::leaf(Op::UNDEF, Type::VOID, 0), |(root, _)| root)
}

pub fn divide(builder: &mut Builder, dividend: Value, divisor: Const) -> Value {
    let builder = builder.legalizer();
    match root(builder).op {
        Op::UDIV => builder.divide_unsigned(dividend, divisor),
        _ => builder.divide_signed(dividend, divisor),
    }
}

pub fn high_product(b: &mut Builder, x: Value, y: Value) -> Value {
    let b = b.legalizer();
    let (op, bits) = (root(b).op, x.ty.bits() as i64);
    if b.legality.register_type(int_type(2 * x.ty.bits())).is_some() {
        return b.high_product_by_widening(op, x, y);
    }
    // Four products of half words. Only the upper halves carry the sign.
    let shift = if op == Op::MULHS { Op::SRA } else { Op::SRL };
    let (half, mask) = (bits / 2, (1 << (bits / 2)) - 1);
    let [x0, y0] = [x, y].map(|value| b.op_constant(Op::AND, value, mask));
    let [x1, y1] = [x, y].map(|value| b.op_constant(shift, value, half));
    let multiply_add = |b: &mut Legalizer<Entry>, factors: [Value; 2], addend| {
        let product = b.op(Op::MUL, &factors);
        b.op(Op::ADD, &[product, addend])
    };
    let low = b.op(Op::MUL, &[x0, y0]);
    let carry = b.op_constant(Op::SRL, low, half);
    let first = multiply_add(b, [x1, y0], carry);
    let first_low = b.op_constant(Op::AND, first, mask);
    let second = multiply_add(b, [x0, y1], first_low);
    let carries = [first, second].map(|value| b.op_constant(shift, value, half));
    let carried = b.op(Op::ADD, &carries);
    multiply_add(b, [x1, y1], carried)
}

/// `group` ones, `group` zeros, and so on, from the lowest bit.
fn stripes(group: u32) -> i64 {
    (u64::MAX / ((1 << group) + 1)) as i64
}

/// Sums neighbouring groups of bits, of twice the size each time.
pub fn count_ones(b: &mut Builder, mut x: Value) -> Value {
    let b = b.legalizer();
    let bits = x.ty.bits();
    for group in (0..bits.ilog2()).map(|power| 1 << power) {
        let upper = b.op_constant(Op::SRL, x, group as i64);
        let lower_halves = |b: &mut Legalizer<Entry>, x| b.op_constant(Op::AND, x, stripes(group));
        // From four bits on a sum fits in its group, and from eight on so does the total.
        x = match group {
            1 => {
                let upper = lower_halves(b, upper);
                b.op(Op::SUB, &[x, upper])
            }
            2 => {
                let halves = [x, upper].map(|value| lower_halves(b, value));
                b.op(Op::ADD, &halves)
            }
            4 => {
                let sum = b.op(Op::ADD, &[x, upper]);
                lower_halves(b, sum)
            }
            _ => b.op(Op::ADD, &[x, upper]),
        };
    }
    if bits > 8 { b.op_constant(Op::AND, x, 0xff) } else { x }
}

/// Copies the highest one into all bits below it, and counts what stays zero.
pub fn leading_zeros(b: &mut Builder, mut x: Value) -> Value {
    let b = b.legalizer();
    for power in 0..x.ty.bits().ilog2() {
        let lower = b.op_constant(Op::SRL, x, 1 << power);
        x = b.op(Op::OR, &[x, lower]);
    }
    let zeros = b.op_constant(Op::XOR, x, -1);
    b.op(Op::CTPOP, &[zeros])
}

/// Exchanges neighbouring groups: from bytes up for `bswap`, and within bytes for `bitreverse`.
pub fn reverse(b: &mut Builder, mut x: Value) -> Value {
    let b = b.legalizer();
    let all = x.ty.bits().ilog2();
    let powers = if root(b).op == Op::BSWAP { 3..all } else { 0..all.min(3) };
    for group in powers.map(|power| 1 << power) {
        let upper = b.op_constant(Op::SRL, x, group as i64);
        let [upper, lower] = [upper, x].map(|value| b.op_constant(Op::AND, value, stripes(group)));
        let raised = b.op_constant(Op::SHL, lower, group as i64);
        x = b.op(Op::OR, &[upper, raised]);
    }
    if root(b).op == Op::BITREVERSE && all > 3 { b.op(Op::BSWAP, &[x]) } else { x }
}

pub fn change_sign(builder: &mut Builder, value: Value, source: Value) -> Value {
    let builder = builder.legalizer();
    builder.change_sign(root(builder).op, value, source)
}

pub fn saturating_conversion(builder: &mut Builder, value: Value) -> Value {
    let builder = builder.legalizer();
    let root = root(builder);
    builder.float_to_int_saturating(root.op, root.ty, value)
}

pub fn bitcast_through_memory(builder: &mut Builder, value: Value) -> Value {
    let builder = builder.legalizer();
    builder.bitcast_through_memory(root(builder).ty, value)
}

/// Selects the bits of two floats.
pub fn select_bits(
    builder: &mut Builder,
    condition: Value,
    then: Value,
    otherwise: Value,
) -> Value {
    let builder = builder.legalizer();
    let condition = builder.compare_constant(Cond::Ne, condition, 0);
    let [a, b] =
        [then, otherwise].map(|value| builder.convert(Op::BITCAST, value.ty.as_int(), value));
    let chosen = builder.select(condition, a, b);
    builder.convert(Op::BITCAST, then.ty, chosen)
}

pub fn updated(builder: &mut Builder, update: Op, old: Value, value: Value) -> Value {
    builder.legalizer().updated(update, old, value)
}

pub fn update_in_loop(builder: &mut Builder, address: Value, value: Value) -> Value {
    let builder = builder.legalizer();
    let root = root(builder);
    let narrow = builder.convert(Op::TRUNC, root.narrow(), value);
    let old = builder.atomic_update(narrow.ty, address, Access::of(&root), |builder, old| {
        builder.updated(root.op, old, narrow)
    });
    builder.convert(Op::ZEXT, root.ty, old)
}

/// Exchanges the aligned word around a narrow value, until its other bytes hold still.
pub fn exchange_in_word(b: &mut Builder, address: Value, expected: Value, new: Value) -> Value {
    let b = b.legalizer();
    let (root, ty) = (root(b), expected.ty);
    let (spare, ones) = (ty.bytes() - root.narrow().bytes(), (1 << root.narrow().bits()) - 1);
    let word = b.op_constant(Op::AND, address, -(ty.bytes() as i64));
    let low = b.resize(Op::ZEXT, ty, address);
    let below =
        b.op_constant(Op::XOR, low, if b.target().is_big_endian() { spare as i64 } else { 0 });
    let below = b.op_constant(Op::AND, below, spare as i64);
    let shift = b.op_constant(Op::SHL, below, 3);
    let [mask, expected, new] = [b.int(ty, -1), expected, new].map(|value| {
        let narrow = b.op_constant(Op::AND, value, ones);
        b.op(Op::SHL, &[narrow, shift])
    });
    let access = Access { align: ty.bytes() as u64, ..Access::of(&root) };
    let guess = b.load(ty, word, access.ordered(Ordering::Plain).volatile());
    let found = b.repeat(&[guess], |b, state| {
        let own = b.op(Op::AND, &[state[0], mask]);
        let others = b.op(Op::XOR, &[state[0], own]);
        let [wanted, changed] = [expected, new].map(|value| b.op(Op::OR, &[others, value]));
        let found = b.compare_exchange(word, wanted, changed, access);
        let own = b.op(Op::AND, &[found, mask]);
        let causes = [b.compare(Cond::Ne, found, wanted), b.compare(Cond::Eq, own, expected)];
        (vec![found], b.op(Op::AND, &causes))
    });
    let lowered = b.op(Op::SRL, &[found[0], shift]);
    b.op_constant(Op::AND, lowered, ones)
}

/// The access that is being expanded, as a relaxed one between two fences.
fn between_fences(b: &mut Legalizer<Entry>, operands: &[Value]) -> Value {
    let root = root(b);
    let relaxed = Access::of(&root).ordered(Ordering::Relaxed).extra(root.narrow());
    b.fence(Ordering::SeqCst);
    let result = b.apply(root.op, root.ty, operands, relaxed);
    b.fence(Ordering::SeqCst);
    result
}

pub fn fenced_load(builder: &mut Builder, address: Value) -> Value {
    let builder = builder.legalizer();
    between_fences(builder, &[address])
}

pub fn fenced_store(builder: &mut Builder, value: Value, address: Value) -> Value {
    let builder = builder.legalizer();
    between_fences(builder, &[value, address])
}

pub fn carryless_product(b: &mut Builder, x: Value, y: Value) -> Value {
    let (b, last) = (b.legalizer(), x.ty.bits() as i64 - 1);
    (0..=last).fold(b.int(x.ty, 0), |sum, bit| {
        let sign = b.op_constant(Op::SHL, y, last - bit);
        let factors = [b.op_constant(Op::SHL, x, bit), b.op_constant(Op::SRA, sign, last)];
        let term = b.op(Op::AND, &factors);
        b.op(Op::XOR, &[sum, term])
    })
}

//! Work on a pair whose one half is constant or unused is done in one register.

use crate::machine::{BIG, LANES, apply, evaluate, function, select};
use fastrand::Rng;
use isel_core::__private::LanePass;
use isel_core::{Access, Builder, Cond, Op, Subtarget, Type, Value};

fn with_constant(builder: &mut Builder, op: Op, x: Value, constant: i64) -> Value {
    let constant = builder.int(x.ty(), constant);
    builder.op(op, &[x, constant])
}

/// The arithmetic and the loads that a function of two unknown pairs is left with.
fn work(build: impl FnOnce(&mut Builder, Value, Value) -> Value) -> String {
    let mut dag = function(Subtarget::new(&LANES), 4, |b, x| {
        let [p, q] = [&x[..2], &x[2..]].map(|words| apply(b, "make_2_1", words));
        let mut result = build(b, p, q);
        if result.ty() == Type::I64 {
            let stirred = apply(b, "stir_2", &[result]);
            result = apply(b, "get_2_1_0", &[stirred]);
        }
        b.resize(Op::ZEXT, Type::I32, result)
    });
    let function = select(&mut dag, &LanePass::SCHEDULE);
    let names = function.blocks().flat_map(|block| block.instructions()).map(|it| it.name());
    let is_work = |name: &&str| name.starts_with(char::is_lowercase) || name.starts_with("LOAD");
    names.filter(is_work).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_constant_half_needs_no_work() {
    for (op, constant, expected) in [
        (Op::AND, 0xff, "and_32"),
        (Op::AND, -16, "and_32"),
        (Op::AND, 0xffff_ffff, ""),
        (Op::AND, 0x0f00_0000_00f0, "and_64"),
        (Op::OR, 1 << 63, "or_32"),
        (Op::XOR, 5, "xor_32"),
        (Op::ADD, 7 << 32, "add_32"),
        (Op::ADD, 7, "add_64"),
        (Op::MUL, 7 << 32, "mul_32"),
        (Op::SHL, 40, "shl_32"),
        (Op::SHL, 8, "shl_64"),
        (Op::SRL, 32, ""),
        (Op::SRA, 40, "sra_32 sra_32"),
    ] {
        assert_eq!(
            work(|b, p, _| with_constant(b, op, p, constant)),
            expected,
            "{op:?} {constant:#x}"
        );
    }
}

#[test]
fn known_bits_flow_through_the_halves() {
    let on_high_words = |op| {
        work(|b, p, q| {
            let highs = [p, q].map(|x| with_constant(b, Op::SRL, x, 32));
            b.op(op, &highs)
        })
    };
    assert_eq!(on_high_words(Op::UDIV), "udiv_32");
    assert_eq!(on_high_words(Op::MUL), "mul_64");
    let compared = work(|b, p, q| {
        let [p, q] = [p, q].map(|x| with_constant(b, Op::SRL, x, 32));
        b.compare(Cond::Slt, p, q)
    });
    assert_eq!(compared, "ult_32");
    let masked_twice = work(|b, p, _| {
        let (low, high) = (b.convert(Op::TRUNC, Type::I32, p), b.int(Type::I32, 0xf0));
        let pair = b.build_pair(low, high);
        with_constant(b, Op::AND, pair, 0xff_ffff_ffff)
    });
    assert_eq!(masked_twice, "");
}

#[test]
fn an_unused_high_half_is_not_computed() {
    let low_of_sum = |reads_high: bool| {
        work(|b, p, q| {
            let address = b.convert(Op::TRUNC, Type::I32, p);
            let loaded = b.load(Type::I64, address, Access::aligned(8));
            let product = b.op(Op::MUL, &[loaded, q]);
            let sum = with_constant(b, Op::ADD, product, 5);
            let low = b.convert(Op::TRUNC, Type::I32, sum);
            let other = if reads_high { apply(b, "get_2_1_1", &[product]) } else { address };
            b.op(Op::XOR, &[low, other])
        })
    };
    assert_eq!(low_of_sum(false), "LOAD1 mul_32 add_32 xor_32");
    assert_eq!(low_of_sum(true), "LOAD2 mul_64 add_32 xor_32");
}

#[test]
fn a_pair_stays_if_the_only_rule_for_its_user_needs_it() {
    let found = work(|b, p, q| {
        let sum = b.op(Op::ADD, &[p, q]);
        let low = b.convert(Op::TRUNC, Type::I32, sum);
        apply(b, "of_pair", &[low])
    });
    assert_eq!(found, "add_64");
}

/// A value, and the number that it must be.
type Known = (Value, i64);

fn random_constant(builder: &mut Builder, random: &mut Rng) -> Known {
    let mut half =
        || [0, 0, u32::MAX, random.u32(..) >> random.u32(..32)][random.usize(..4)] as i64;
    let number = half() << 32 | half();
    (builder.int(Type::I64, number), number)
}

fn random_step(builder: &mut Builder, random: &mut Rng, pool: &[Known]) -> Option<Known> {
    let mut recent = || pool[random.usize(pool.len().saturating_sub(5)..pool.len())];
    let ((x, a), other, (z, c)) = (recent(), recent(), recent());
    let (y, b) = if random.bool() { other } else { random_constant(builder, random) };
    let (ua, ub, amount) = (a as u64, b as u64, random.u32(..64));
    let (op, number) = match random.u32(..24) {
        0 => (Op::ADD, a.wrapping_add(b)),
        1 => (Op::SUB, a.wrapping_sub(b)),
        2 => (Op::MUL, a.wrapping_mul(b)),
        3 | 4 => (Op::AND, a & b),
        5 => (Op::OR, a | b),
        6 => (Op::XOR, a ^ b),
        7 => (Op::UDIV, ua.checked_div(ub)? as i64),
        8 => (Op::UREM, ua.checked_rem(ub)? as i64),
        9 => (Op::SDIV, a.checked_div(b)?),
        10 => (Op::SREM, a.checked_rem(b)?),
        11 => random.choice([(Op::UMIN, ua.min(ub) as i64), (Op::UMAX, ua.max(ub) as i64)])?,
        12 => random.choice([(Op::SMIN, a.min(b)), (Op::SMAX, a.max(b))])?,
        13 => return Some((builder.op(Op::CTPOP, &[x]), a.count_ones() as i64)),
        14..19 => {
            let (by, amount) = match random.u32(..3) {
                0 => (with_constant(builder, Op::AND, y, amount as i64), b as u32 & amount),
                _ => (builder.int(Type::I64, amount as i64), amount),
            };
            let all =
                [(Op::SHL, a << amount), (Op::SRL, (ua >> amount) as i64), (Op::SRA, a >> amount)];
            let (op, number) = random.choice(all)?;
            return Some((builder.op(op, &[x, by]), number));
        }
        19 | 20 => {
            let (op, number) =
                random.choice([(Op::ZEXT, a as u32 as i64), (Op::SEXT, a as i32 as i64)])?;
            let low = builder.convert(Op::TRUNC, Type::I32, x);
            return Some((builder.convert(op, Type::I64, low), number));
        }
        21 | 22 => {
            let all =
                [(Cond::Eq, a == b), (Cond::Ult, ua < ub), (Cond::Slt, a < b), (Cond::Sgt, a > b)];
            let (cond, holds) = random.choice(all)?;
            let condition = builder.compare(cond, x, y);
            return Some((builder.select(condition, z, y), if holds { c } else { b }));
        }
        _ => {
            let slot = builder.stack_slot(8, 8);
            let (stirred, address) = (apply(builder, "stir_2", &[y]), builder.slot_address(slot));
            builder.store(stirred, address, Access::aligned(8));
            let loaded = builder.load(Type::I64, address, Access::aligned(8));
            return Some((loaded, b.wrapping_add(12345).rotate_left(13)));
        }
    };
    Some((builder.op(op, &[x, y]), number))
}

#[test]
fn random_arithmetic_gives_what_rust_computes() {
    for seed in 0..400 {
        let (target, mut random) =
            (if seed % 2 == 0 { &LANES } else { &BIG }, Rng::with_seed(seed));
        let mut dag = function(Subtarget::new(target), 0, |b, _| {
            let unknown = |number: i64| {
                let constant = b.int(Type::I64, number);
                (apply(b, "detour", &[constant]), number)
            };
            let mut pool =
                [random.i64(..), random.i64(..), i32::MIN as i64, -1].map(unknown).to_vec();
            for _ in 0..24 {
                pool.extend(random_step(b, &mut random, &pool));
            }
            // The function gives 0 if the last values, or their low halves, are right.
            let mut wrong = b.int(Type::I32, 0);
            for &(value, number) in &pool[pool.len() - 8..] {
                let word = match random.bool() {
                    true => (b.convert(Op::TRUNC, Type::I32, value), number),
                    false => (apply(b, "get_2_1_1", &[value]), number >> 32),
                };
                let difference = with_constant(b, Op::XOR, word.0, word.1);
                wrong = b.op(Op::OR, &[wrong, difference]);
            }
            b.op(Op::CTPOP, &[wrong])
        });
        let function = select(&mut dag, &LanePass::SCHEDULE);
        assert_eq!(evaluate(&function), 0, "seed {seed}:\n{function}");
    }
}

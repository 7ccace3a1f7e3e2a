//! A proof trusts the simplifier and the statement of terms in SMT-LIB. These tests compare both
//! with plain numbers, on random formulas.

use super::terms::{Node, Term, Terms};
use crate::numbers::{Bits, Numbers};
use crate::rules::ledger::Unknown;
use crate::rules::logic::Logic;
use crate::rules::values;
use fastrand::Rng;
use isel_ops::meaning::Domain;
use isel_ops::{Cond, Op, Type};

const INPUTS: usize = 3;
const ALL: &[Op] = &[
    Op::ADD,
    Op::SUB,
    Op::MUL,
    Op::UDIV,
    Op::SDIV,
    Op::UREM,
    Op::SREM,
    Op::AND,
    Op::OR,
    Op::XOR,
    Op::SHL,
    Op::SRL,
    Op::SRA,
];

/// The values of a random computation on `inputs`. The seed alone decides what it is.
/// If it is to be linear, the right operand of all but a sum or a difference is a constant.
fn compute<D: Domain>(
    domain: &mut D,
    inputs: &[D::Bits],
    seed: u64,
    is_linear: bool,
) -> Vec<D::Bits> {
    let (mut random, mut all) = (Rng::with_seed(seed), inputs.to_vec());
    for _ in 0..12 {
        let [a, b, c] =
            [0; 3].map(|_| all[all.len() - 1 - random.usize(..all.len().min(5))].clone());
        let width = domain.width(&a);
        let number = values::draw(&mut random, Type::int(width).unwrap());
        let constant = domain.constant(width, number);
        let b = if random.u8(..3) == 0 { constant.clone() } else { domain.resize(&b, width) };
        let (op, cond) = (ALL[random.usize(..ALL.len())], Cond::ALL[random.usize(..10)]);
        let start = random.u32(..width);
        all.push(match random.u8(..10) {
            0 | 1 => domain.compare(cond, &a, &b),
            2 => {
                let holds = domain.is(cond, &c, 1);
                domain.choose(&holds, &a, &b)
            }
            3 => domain.slice(&a, start, random.u32(1..=width - start)),
            4 if width <= 32 => domain.concat(&a, &b),
            5 if width <= 64 => domain.extend(&a, width + start + 1, random.bool()),
            6 if !is_linear && matches!(width, 16 | 32 | 64) => {
                let ty = [Type::F16, Type::F32, Type::F64][width as usize / 32];
                domain.compare_floats(Cond::ALL[random.usize(10..Cond::ALL.len())], ty, &a, &b)
            }
            _ => match op {
                // A division by zero may give anything, so the divisor is odd.
                Op::UDIV | Op::SDIV | Op::UREM | Op::SREM if is_linear => {
                    domain.with(op, &a, number | 1)
                }
                Op::UDIV | Op::SDIV | Op::UREM | Op::SREM => {
                    let odd = domain.with(Op::OR, &b, 1);
                    domain.binary(op, &a, &odd)
                }
                Op::SHL | Op::SRL | Op::SRA if is_linear => domain.with(op, &a, start as i128),
                Op::MUL | Op::AND | Op::OR | Op::XOR if is_linear => {
                    domain.binary(Op::MUL, &a, &constant)
                }
                _ => domain.binary(op, &a, &b),
            },
        });
    }
    all
}

/// Each value of a random computation as a term, and as a number. The inputs come first.
fn both_ways(terms: &mut Terms, seed: u64, is_linear: bool) -> Vec<(Term, Bits)> {
    let mut random = Rng::with_seed(!seed);
    let ty = [Type::I8, Type::I32, Type::I64, Type::F16, Type::F32][random.usize(..5)];
    let numbers = [0; INPUTS].map(|_| Numbers.constant(ty.bits(), values::draw(&mut random, ty)));
    let unknowns: Vec<Term> =
        (0..INPUTS).map(|index| terms.unknown(Unknown::Input(index), ty.bits())).collect();
    let stated = compute(terms, &unknowns, seed, is_linear);
    stated.into_iter().zip(compute(&mut Numbers, &numbers, seed, is_linear)).collect()
}

fn value_of(terms: &Terms, root: Term, inputs: &[(Term, Bits)]) -> Bits {
    let mut known: rustc_hash::FxHashMap<Term, Bits> = inputs.iter().cloned().collect();
    for term in terms.below(root) {
        let width = terms.width(&term);
        let value = match terms.node(term) {
            Node::Constant(bits) => bits.clone(),
            Node::Unknown(_) | Node::Float { .. } => continue,
            Node::Binary(op, a, b) => Numbers.binary(*op, &known[a], &known[b]),
            Node::Compare(cond, a, b) => Numbers.compare(*cond, &known[a], &known[b]),
            Node::Choose(holds, a, b) => Numbers.choose(&known[holds], &known[a], &known[b]),
            Node::Slice(a, start) => Numbers.slice(&known[a], *start, width),
            Node::Concat(high, low) => Numbers.concat(&known[high], &known[low]),
            Node::SignExtend(a) => Numbers.extend(&known[a], width, true),
        };
        assert_eq!(value.width(), width);
        known.insert(term, value);
    }
    known[&root].clone()
}

#[test]
fn simplified_terms_keep_their_values() {
    for seed in 0..10_000 {
        let mut terms = Terms::default();
        let pairs = both_ways(&mut terms, seed, seed % 4 == 0);
        for (term, expected) in &pairs {
            assert_eq!(value_of(&terms, *term, &pairs[..INPUTS]), *expected, "seed {seed}");
        }
    }
}

#[test]
#[cfg(feature = "conformance")]
fn the_solver_computes_what_numbers_do() {
    use super::solver::{Answer, Limit, Solver};

    let mut solver = Solver::start(Limit::Resources(1_000_000)).expect("Z3 is installed");
    let mut unanswered = Vec::new();
    for seed in 0..300 {
        solver.begin_rule().unwrap();
        let mut terms = Terms::default();
        let pairs = both_ways(&mut terms, seed, seed % 3 != 0);
        let [are_given, are_right] = [&pairs[..INPUTS], &pairs[INPUTS..]].map(|pairs| {
            pairs.iter().fold(terms.truth(true), |all, (term, bits)| {
                let is_equal = terms.is(Cond::Eq, term, bits.low() as i128);
                terms.both(&all, &is_equal)
            })
        });
        let (right, wrong) =
            (terms.both(&are_given, &are_right), terms.unless(&are_given, &are_right));
        for (goal, is_possible) in [(right, true), (wrong, false)] {
            match solver.satisfy(&terms, goal).unwrap() {
                Answer::TimedOut => unanswered.push((seed, is_possible)),
                answer => {
                    assert_eq!(matches!(answer, Answer::Example(_)), is_possible, "seed {seed}")
                }
            }
        }
    }
    assert_eq!(unanswered, [], "the questions that got no answer");
}

#[test]
fn terms_order_malformed_extended_floats_as_numbers_do() {
    let significands = [0, 1, 1 << 62, 1 << 63, 1 << 63 | 1, u64::MAX as u128];
    let floats = [0u128, 1, 2, 0x7fff, 0x8000, 0x8001, 0xffff]
        .into_iter()
        .flat_map(|top| significands.map(|low| Bits::new(80, top << 64 | low)));
    let mut terms = Terms::default();
    let [x, y] = [0, 1].map(|index| terms.unknown(Unknown::Input(index), 80));
    for cond in [Cond::FOlt, Cond::FOeq, Cond::FUno] {
        let holds = terms.compare_floats(cond, Type::F80, &x, &y);
        for (a, b) in floats.clone().flat_map(|a| floats.clone().map(move |b| (a.clone(), b))) {
            let expected = Numbers.compare_floats(cond, Type::F80, &a, &b);
            let found = value_of(&terms, holds, &[(x, a.clone()), (y, b.clone())]);
            assert_eq!(found, expected, "{cond:?} {a:?} {b:?}");
        }
    }
}

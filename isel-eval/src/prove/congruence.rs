//! Products, quotients and float arithmetic as functions of which nothing is known.
//!
//! A solver takes minutes to compare two multipliers. Most rules only need that equal operands
//! give equal results, which is cheap to state.

use super::terms::{Node, Term, Terms};
use super::theory::Writer;
use easy_smt::SExpr;
use isel_ops::Op;
use isel_ops::meaning::Domain;

/// Each pair of them is a condition.
const MOST_CIRCUITS: usize = 128;

/// Those among `all` that are left unknown, unless that cannot help.
pub fn circuits(terms: &Terms, all: &[Term]) -> Vec<Term> {
    let is_circuit = |&term: &Term| match *terms.node(term) {
        Node::Binary(Op::MUL | Op::UDIV | Op::SDIV, _, by) => terms.value(by).is_none(),
        Node::Float { .. } => true,
        _ => false,
    };
    let circuits: Vec<Term> = all.iter().copied().filter(is_circuit).collect();
    if (2..=MOST_CIRCUITS).contains(&circuits.len()) { circuits } else { Vec::new() }
}

/// For each two of one function: they are equal if their operands are.
pub fn conditions(writer: &Writer, terms: &Terms, circuits: &[Term]) -> Vec<SExpr> {
    let equal = |a: Term, b: Term| writer.call("=", &[writer.name(a), writer.name(b)]);
    let mut conditions = Vec::new();
    for (index, &a) in circuits.iter().enumerate() {
        for &b in circuits[..index].iter().filter(|&b| terms.width(b) == terms.width(&a)) {
            let op = match (terms.node(a), terms.node(b)) {
                (&Node::Binary(own, ..), &Node::Binary(other, ..)) if own == other => own,
                (&Node::Float { op, to, from, .. }, &Node::Float { op: o, to: t, from: f, .. })
                    if (op, to, from) == (o, t, f) =>
                {
                    op
                }
                _ => continue,
            };
            let (own, mut other) = (terms.node(a).operands(), terms.node(b).operands());
            let mut state = |other: &[Term]| {
                let same: Vec<SExpr> = own.iter().zip(other).map(|(&x, &y)| equal(x, y)).collect();
                conditions.push(writer.call("=>", &[writer.call("and", &same), equal(a, b)]));
            };
            state(&other);
            if matches!(op, Op::MUL | Op::FADD | Op::FMUL | Op::FMA) {
                other.swap(0, 1);
                state(&other);
            }
        }
    }
    conditions
}

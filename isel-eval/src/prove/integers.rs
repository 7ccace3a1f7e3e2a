//! States terms in linear integer arithmetic, where each is its unsigned value.
//!
//! Products and quotients of wide bit vectors are hopeless for a SAT solver. With a constant
//! operand they are linear, and so a division by a constant can be proved. Carries and overflows
//! are much easier here too.

use super::terms::{Node, Term, Terms};
use super::theory::{Theory, Writer};
use easy_smt::SExpr;
use isel_ops::meaning::Domain;
use isel_ops::{Cond, Op};
use num_bigint::{BigInt, Sign};

pub struct Integers;

impl Integers {
    /// Whether these terms are all linear, and are about numbers more than about bits.
    pub fn suit(terms: &Terms, all: &[Term]) -> bool {
        let is_linear = |&term: &Term| match *terms.node(term) {
            Node::Binary(Op::ADD | Op::SUB, ..) => true,
            Node::Binary(Op::MUL | Op::UDIV | Op::SDIV, _, b) => {
                terms.value(b).is_some() && !terms.is_zero(&b)
            }
            Node::Binary(op, ..) => {
                matches!(op, Op::AND | Op::OR | Op::XOR) && terms.width(&term) == 1
            }
            Node::Float { .. } => false,
            _ => true,
        };
        let divides =
            |&term: &Term| matches!(terms.node(term), Node::Binary(Op::UDIV | Op::SDIV, ..));
        let cuts_bits = |&term: &Term| match *terms.node(term) {
            Node::Slice(whole, _) => !matches!(terms.node(whole), Node::Binary(..)),
            _ => false,
        };
        all.iter().all(is_linear) && (all.iter().any(divides) || !all.iter().any(cuts_bits))
    }
}

fn number(writer: &Writer, value: BigInt) -> SExpr {
    let magnitude = writer.atom(&value.magnitude().to_string());
    if value.sign() == Sign::Minus { writer.call("-", &[magnitude]) } else { magnitude }
}

fn power(writer: &Writer, exponent: u32) -> SExpr {
    number(writer, BigInt::from(1) << exponent)
}

/// A number that is no less than minus `2^width`, modulo `2^width`.
fn lifted(writer: &Writer, value: SExpr, width: u32) -> SExpr {
    let is_negative = writer.call("<", &[value, writer.atom("0")]);
    writer.call("ite", &[is_negative, writer.call("+", &[value, power(writer, width)]), value])
}

fn signed(writer: &Writer, terms: &Terms, term: Term) -> SExpr {
    let (value, width) = (writer.name(term), terms.width(&term));
    match *terms.node(term) {
        Node::Constant(ref bits) => number(writer, bits.to_integer(true)),
        Node::SignExtend(inner) => signed(writer, terms, inner),
        _ => {
            let is_small = writer.call("<", &[value, power(writer, width - 1)]);
            writer.call("ite", &[is_small, value, writer.call("-", &[value, power(writer, width)])])
        }
    }
}

/// The number of low bits that can be set.
fn used_bits(terms: &Terms, term: Term) -> u32 {
    match *terms.node(term) {
        Node::Constant(ref bits) => bits.to_integer(false).bits() as u32,
        Node::Concat(high, low) if terms.is_zero(&high) => used_bits(terms, low),
        _ => terms.width(&term),
    }
}

fn binary(writer: &Writer, terms: &Terms, op: Op, a: Term, b: Term) -> Option<SExpr> {
    let (x, y, width) = (writer.name(a), writer.name(b), terms.width(&a));
    let (zero, one) = (writer.atom("0"), writer.atom("1"));
    let factor = |is_signed| terms.value(b).map(|bits| bits.to_integer(is_signed));
    Some(match op {
        Op::ADD => lifted(
            writer,
            writer.call("-", &[writer.call("+", &[x, y]), power(writer, width)]),
            width,
        ),
        Op::SUB => lifted(writer, writer.call("-", &[x, y]), width),
        Op::MUL if used_bits(terms, a) + used_bits(terms, b) <= width => {
            writer.call("*", &[number(writer, factor(false)?), x])
        }
        Op::MUL => {
            let product =
                writer.call("*", &[number(writer, factor(true)?), signed(writer, terms, a)]);
            match *terms.node(a) {
                Node::SignExtend(inner)
                    if terms.width(&inner) + factor(true)?.bits() as u32 <= width =>
                {
                    lifted(writer, product, width)
                }
                _ => writer.call("mod", &[product, power(writer, width)]),
            }
        }
        Op::UDIV => writer.call("div", &[x, number(writer, factor(false)?)]),
        // `div` leaves a remainder that is never negative, whereas `sdiv` rounds towards zero.
        Op::SDIV => {
            let (dividend, divisor) = (signed(writer, terms, a), number(writer, factor(true)?));
            let mirrored = writer.call("div", &[writer.call("-", &[dividend]), divisor]);
            let arms = [writer.call("-", &[mirrored]), writer.call("div", &[dividend, divisor])];
            let is_negative = writer.call("<", &[dividend, zero]);
            lifted(writer, writer.call("ite", &[is_negative, arms[0], arms[1]]), width)
        }
        _ => {
            let holds =
                writer.call(&format!("{op:?}"), &[x, y].map(|own| Integers::is_set(writer, own)));
            writer.call("ite", &[holds, one, zero])
        }
    })
}

impl Theory for Integers {
    const TACTICS: &[&str] = &["simplify", "smt"];

    fn sort(writer: &Writer, _: u32) -> SExpr {
        writer.atom("Int")
    }

    fn constraint(writer: &Writer, unknown: SExpr, width: u32) -> Option<SExpr> {
        Some(writer.call("<", &[number(writer, BigInt::from(-1)), unknown, power(writer, width)]))
    }

    fn is_set(writer: &Writer, truth: SExpr) -> SExpr {
        writer.call("=", &[truth, writer.atom("1")])
    }

    fn state(writer: &Writer, terms: &Terms, term: Term) -> Option<SExpr> {
        let (name, width) = (|term| writer.name(term), terms.width(&term));
        Some(match *terms.node(term) {
            Node::Constant(ref bits) => number(writer, bits.to_integer(false)),
            Node::Unknown(_) | Node::Float { .. } => return None,
            Node::Binary(op, a, b) => binary(writer, terms, op, a, b)?,
            Node::Compare(cond, a, b) => {
                let read =
                    |term| if cond == Cond::Slt { signed(writer, terms, term) } else { name(term) };
                let holds =
                    writer.call(if cond == Cond::Eq { "=" } else { "<" }, &[a, b].map(read));
                writer.call("ite", &[holds, writer.atom("1"), writer.atom("0")])
            }
            Node::Choose(condition, a, b) => {
                writer.call("ite", &[Self::is_set(writer, name(condition)), name(a), name(b)])
            }
            Node::Slice(a, start) => {
                let lowered = writer.call("div", &[name(a), power(writer, start)]);
                match start + width == terms.width(&a) {
                    true => lowered,
                    false => writer.call("mod", &[lowered, power(writer, width)]),
                }
            }
            Node::Concat(high, low) => {
                let raised = writer.call("*", &[power(writer, terms.width(&low)), name(high)]);
                writer.call("+", &[raised, name(low)])
            }
            Node::SignExtend(a) => lifted(writer, signed(writer, terms, a), width),
        })
    }
}

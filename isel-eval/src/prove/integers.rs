//! States terms in linear integer arithmetic.
//!
//! Products and quotients of wide bit vectors are hopeless for a SAT solver. With a constant
//! operand they are linear, and so a division by a constant can be proved. Carries and overflows
//! are much easier here too.
//!
//! A term's number is right only modulo 2 to the power of its width. It is wrapped when its value
//! matters, and only as far as its bounds make that necessary.

use super::terms::{Node, Term, Terms};
use super::theory::{Theory, Writer};
use easy_smt::SExpr;
use isel_ops::meaning::Domain;
use isel_ops::{Cond, Op};
use num_bigint::{BigInt, Sign};
use rustc_hash::FxHashMap;

#[derive(Clone)]
struct Number {
    formula: SExpr,
    least: BigInt,
    most: BigInt,
    /// Its factors, if it is a constant times a number. The solver is poor at cancelling them.
    product: Option<Box<(BigInt, Number)>>,
}

#[derive(Default)]
pub struct Integers {
    named: FxHashMap<Term, Number>,
}

fn power(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

fn numeral(writer: &Writer, value: &BigInt) -> SExpr {
    let magnitude = writer.atom(&value.magnitude().to_string());
    if value.sign() == Sign::Minus { writer.call("-", &[magnitude]) } else { magnitude }
}

impl Number {
    fn new(formula: SExpr, least: BigInt, most: BigInt) -> Number {
        Number { formula, least, most, product: None }
    }

    fn constant(writer: &Writer, value: BigInt) -> Number {
        Number::new(numeral(writer, &value), value.clone(), value)
    }

    /// A function of this number that only rises or only falls.
    fn mapped(&self, formula: SExpr, function: impl Fn(&BigInt) -> BigInt) -> Number {
        let (a, b) = (function(&self.least), function(&self.most));
        Number::new(formula, a.clone().min(b.clone()), a.max(b))
    }

    fn times(&self, writer: &Writer, factor: BigInt) -> Number {
        if let Some((own, rest)) = self.product.as_deref() {
            return rest.times(writer, own * factor);
        }
        let formula = writer.call("*", &[numeral(writer, &factor), self.formula]);
        let number = self.mapped(formula, |own| own * &factor);
        Number { product: Some(Box::new((factor, self.clone()))), ..number }
    }

    /// The quotient, if this is plainly a multiple of the divisor.
    fn cancelled(&self, writer: &Writer, divisor: &BigInt) -> Option<Number> {
        let (factor, rest) = self.product.as_deref()?;
        (factor % divisor == BigInt::ZERO).then(|| rest.times(writer, factor / divisor))
    }

    fn is_zero(&self) -> bool {
        self.least == BigInt::ZERO && self.most == BigInt::ZERO
    }

    fn plus(&self, writer: &Writer, other: &Number) -> Number {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self }.clone();
        }
        let formula = writer.call("+", &[self.formula, other.formula]);
        Number::new(formula, &self.least + &other.least, &self.most + &other.most)
    }

    /// Rounds towards zero, whereas `div` leaves a remainder that is never negative.
    fn divided(&self, writer: &Writer, divisor: BigInt) -> Number {
        if let Some(quotient) = self.cancelled(writer, &divisor) {
            return quotient;
        }
        let divide = |dividend| writer.call("div", &[dividend, numeral(writer, &divisor)]);
        let mut formula = divide(self.formula);
        if self.least.sign() == Sign::Minus {
            let mirrored = writer.call("-", &[divide(writer.call("-", &[self.formula]))]);
            let is_negative = writer.call("<", &[self.formula, writer.atom("0")]);
            formula = writer.call("ite", &[is_negative, mirrored, formula]);
        }
        self.mapped(formula, |own| own / &divisor)
    }

    fn truth(writer: &Writer, holds: SExpr) -> Number {
        let formula = writer.call("ite", &[holds, writer.atom("1"), writer.atom("0")]);
        Number::new(formula, 0.into(), 1.into())
    }

    /// The signed or unsigned value of its low `width` bits.
    fn wrapped(&self, writer: &Writer, width: u32, signed: bool) -> Number {
        if let Some((factor, rest)) = self.product.as_deref()
            && (factor - 1) % power(width) == BigInt::ZERO
        {
            return rest.wrapped(writer, width, signed);
        }
        let least = if signed { -power(width - 1) } else { BigInt::ZERO };
        let [first, last] = [&self.least, &self.most].map(|bound| (bound - &least) >> width);
        let less = |amount: BigInt| self.plus(writer, &Number::constant(writer, -amount));
        let formula = if first == last {
            return less(first << width);
        } else if &first + 1 == last {
            let border = numeral(writer, &(&least + (&last << width)));
            let is_below = writer.call("<", &[self.formula, border]);
            writer
                .call("ite", &[is_below, less(first << width).formula, less(last << width).formula])
        } else {
            let rest =
                writer.call("mod", &[less(least.clone()).formula, numeral(writer, &power(width))]);
            writer.call("+", &[rest, numeral(writer, &least)])
        };
        Number::new(formula, least.clone(), least + power(width) - 1)
    }
}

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

    /// `None` for a term that is unknown.
    fn number(&self, writer: &Writer, terms: &Terms, term: Term) -> Option<Number> {
        let any = |term: Term| &self.named[&term];
        let exact = |term: Term, signed| any(term).wrapped(writer, terms.width(&term), signed);
        let is_set = |truth: Term| Self::is_set(writer, any(truth).formula);
        let constant = |term: Term, signed| terms.value(term).map(|bits| bits.to_integer(signed));
        Some(match *terms.node(term) {
            Node::Unknown(_) | Node::Float { .. } => return None,
            Node::Constant(ref bits) => Number::constant(writer, bits.to_integer(true)),
            Node::Binary(Op::ADD, a, b) => any(a).plus(writer, any(b)),
            Node::Binary(Op::SUB, a, b) => any(a).plus(writer, &any(b).times(writer, (-1).into())),
            Node::Binary(Op::MUL, a, b) => {
                let is_unsigned_quotient =
                    matches!(*terms.node(a), Node::Binary(Op::UDIV, _, by) if by == b);
                any(a).times(writer, constant(b, !is_unsigned_quotient)?)
            }
            Node::Binary(op @ (Op::UDIV | Op::SDIV), a, b) => {
                exact(a, op == Op::SDIV).divided(writer, constant(b, op == Op::SDIV)?)
            }
            Node::Binary(op, a, b) => {
                Number::truth(writer, writer.call(&format!("{op:?}"), &[a, b].map(is_set)))
            }
            Node::Compare(cond, a, b) => {
                let is_negative = |term: Term| any(term).least.sign() == Sign::Minus;
                let signed =
                    cond == Cond::Slt || (cond == Cond::Eq && is_negative(a) && is_negative(b));
                let operands = [a, b].map(|term| exact(term, signed).formula);
                Number::truth(
                    writer,
                    writer.call(if cond == Cond::Eq { "=" } else { "<" }, &operands),
                )
            }
            Node::Choose(condition, a, b) => Number::new(
                writer.call("ite", &[is_set(condition), any(a).formula, any(b).formula]),
                any(a).least.clone().min(any(b).least.clone()),
                any(a).most.clone().max(any(b).most.clone()),
            ),
            Node::Slice(a, 0) => any(a).clone(),
            Node::Slice(a, start) => any(a).cancelled(writer, &power(start)).unwrap_or_else(|| {
                let formula = writer.call("div", &[any(a).formula, numeral(writer, &power(start))]);
                any(a).mapped(formula, |own| own >> start)
            }),
            Node::Concat(high, low) => {
                any(high).times(writer, power(terms.width(&low))).plus(writer, &exact(low, false))
            }
            Node::SignExtend(a) => exact(a, true),
        })
    }
}

impl Theory for Integers {
    const TACTICS: &[&str] = &["simplify", "smt"];

    fn sort(writer: &Writer, _: u32) -> SExpr {
        writer.atom("Int")
    }

    fn constraint(writer: &Writer, unknown: SExpr, width: u32) -> Option<SExpr> {
        let most = numeral(writer, &(power(width) - 1));
        Some(writer.call("<=", &[writer.atom("0"), unknown, most]))
    }

    fn is_set(writer: &Writer, truth: SExpr) -> SExpr {
        writer.call("=", &[truth, writer.atom("1")])
    }

    fn state(&mut self, writer: &Writer, terms: &Terms, term: Term) -> Option<SExpr> {
        let (name, width) = (writer.name(term), terms.width(&term));
        // A truth value is always 0 or 1.
        let number = (self.number(writer, terms, term))
            .map(|own| if width == 1 { own.wrapped(writer, 1, false) } else { own });
        let unknown = || Number::new(name, BigInt::ZERO, power(width) - 1);
        self.named.insert(term, Number { formula: name, ..number.clone().unwrap_or_else(unknown) });
        number.map(|number| number.formula)
    }
}

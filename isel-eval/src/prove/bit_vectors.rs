//! States terms in SMT-LIB's theories of bit vectors and floats.

use super::terms::{Node, Term, Terms};
use super::theory::{Theory, Writer};
use easy_smt::SExpr;
use isel_ops::meaning::Domain;
use isel_ops::{Cond, Op, Type};

#[derive(Default)]
pub struct BitVectors;

impl Theory for BitVectors {
    const TACTICS: &[&str] = &["simplify", "fpa2bv", "simplify", "bit-blast", "sat"];

    fn sort(writer: &Writer, width: u32) -> SExpr {
        writer.indexed("BitVec", &[width])
    }

    fn constraint(_: &Writer, _: SExpr, _: u32) -> Option<SExpr> {
        None
    }

    fn is_set(writer: &Writer, truth: SExpr) -> SExpr {
        writer.call("=", &[truth, writer.atom("#b1")])
    }

    fn state(&mut self, writer: &Writer, terms: &Terms, term: Term) -> Option<SExpr> {
        let (name, width) = (|term| writer.name(term), terms.width(&term));
        Some(match *terms.node(term) {
            Node::Constant(ref bits) => {
                writer.indexed(&format!("bv{}", bits.to_integer(false)), &[width])
            }
            Node::Unknown(_) => return None,
            Node::Binary(op, a, b) => {
                let function = match op {
                    Op::SRL => "bvlshr".to_owned(),
                    Op::SRA => "bvashr".to_owned(),
                    _ => format!("bv{op:?}"),
                };
                writer.call(&function, &[name(a), name(b)])
            }
            Node::Compare(cond, a, b) => {
                let function =
                    if cond == Cond::Eq { "=".to_owned() } else { format!("bv{}", cond.name()) };
                let holds = writer.call(&function, &[name(a), name(b)]);
                writer.call("ite", &[holds, writer.atom("#b1"), writer.atom("#b0")])
            }
            Node::Choose(condition, a, b) => {
                writer.call("ite", &[Self::is_set(writer, name(condition)), name(a), name(b)])
            }
            Node::Slice(a, start) => {
                writer.apply("extract", &[start + width - 1, start], &[name(a)])
            }
            Node::Concat(high, low) => writer.call("concat", &[name(high), name(low)]),
            Node::SignExtend(a) => {
                writer.apply("sign_extend", &[width - terms.width(&a)], &[name(a)])
            }
            Node::Float { op, to, from, ref operands } => float(writer, op, to, from, operands)?,
        })
    }
}

/// The widths of a float's exponent and significand.
fn format(ty: Type) -> [u32; 2] {
    [ty.bits() - ty.fraction_bits() - 1, ty.fraction_bits() + 1]
}

/// `None` for a function of libm, and for `f80`, whose bits the solver's floats do not have. Such a
/// result is left unknown, so a proof holds whatever it is.
fn float(writer: &Writer, op: Op, to: Type, from: Type, operands: &[Term]) -> Option<SExpr> {
    if to == Type::F80 || from == Type::F80 {
        return None;
    }
    let as_float = |&term: &Term| match from.is_float() {
        true => writer.apply("to_fp", &format(from), &[writer.name(term)]),
        false => writer.name(term),
    };
    let rounding = writer.atom(match op {
        Op::FFLOOR => "RTN",
        Op::FCEIL => "RTP",
        Op::FTRUNC | Op::FPTOSI | Op::FPTOUI => "RTZ",
        Op::FROUND => "RNA",
        _ => "RNE",
    });
    let operands: Vec<SExpr> =
        [rounding].into_iter().chain(operands.iter().map(as_float)).collect();
    let result = match op {
        Op::FPTOSI => return Some(writer.apply("fp.to_sbv", &[to.bits()], &operands)),
        Op::FPTOUI => return Some(writer.apply("fp.to_ubv", &[to.bits()], &operands)),
        Op::FPEXT | Op::FPTRUNC | Op::SITOFP => writer.apply("to_fp", &format(to), &operands),
        Op::UITOFP => writer.apply("to_fp_unsigned", &format(to), &operands),
        Op::FADD => writer.call("fp.add", &operands),
        Op::FSUB => writer.call("fp.sub", &operands),
        Op::FMUL => writer.call("fp.mul", &operands),
        Op::FDIV => writer.call("fp.div", &operands),
        Op::FMA => writer.call("fp.fma", &operands),
        Op::FSQRT => writer.call("fp.sqrt", &operands),
        Op::FFLOOR | Op::FCEIL | Op::FTRUNC | Op::FROUND | Op::FROUNDEVEN => {
            writer.call("fp.roundToIntegral", &operands)
        }
        _ => return None,
    };
    let nan = writer.call("bvnot", &[writer.indexed("bv0", &[to.bits()])]);
    let (is_nan, bits) =
        (writer.call("fp.isNaN", &[result]), writer.call("fp.to_ieee_bv", &[result]));
    Some(writer.call("ite", &[is_nan, nan, bits]))
}

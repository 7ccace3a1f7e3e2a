//! Evaluates the meanings of a target's instructions, operations and relocations, in any domain.

use isel_ops::describe::{Body, Description, Meaning, Narrow, TermAttributes, TermKind};
use isel_ops::meaning::{self, Domain, Operation, Value};
use isel_ops::{Cond, Flags, Op, Ordering, Type};
use smallvec::{SmallVec, smallvec};

pub type Values<B> = SmallVec<[Value<B>; 2]>;

/// Why something could not be evaluated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A meaning is opaque, for this reason.
    Opaque(String),
    /// The program did something that has no meaning, such as an access out of bounds.
    Fault(String),
}

/// A generic operation that has an effect, or that names something outside the computation.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub op: Op,
    /// The type of its first result, or `VOID`.
    pub ty: Type,
    /// For an access, the type in memory.
    pub memory: Type,
    pub space: u16,
    pub ordering: Ordering,
}

/// What gives effects their meaning: memory and control for a run, a record for a proof.
/// A block is a value here, of whatever width the host chooses.
pub trait Host<D: Domain> {
    fn perform(
        &mut self,
        domain: &mut D,
        effect: &Effect,
        operands: &[&Value<D::Bits>],
    ) -> Result<Values<D::Bits>, Stop>;
}

/// An operation without attributes, on operands of its result's type.
pub fn plain(op: Op, ty: Type) -> Operation {
    Operation {
        op,
        ty,
        from: ty,
        cond: Cond::Eq,
        narrow: ty,
        flags: Flags::NONE,
        big_endian: false,
    }
}

pub struct Interpreter<'t> {
    pub description: &'t Description,
}

impl Interpreter<'_> {
    /// The results of an instruction that rules see. Each operand, flags included, has a value at
    /// least as wide as its type in the meaning; a result has the width of its type.
    pub fn instruction<D: Domain>(
        &self,
        domain: &mut D,
        host: &mut impl Host<D>,
        index: usize,
        operands: &[&Value<D::Bits>],
    ) -> Result<Values<D::Bits>, Stop> {
        self.meaning(domain, host, &self.description.instructions[index].meaning, operands, &[])
    }

    /// `operand_types` picks the instance of a meaning that has type variables.
    pub fn meaning<D: Domain>(
        &self,
        domain: &mut D,
        host: &mut impl Host<D>,
        meaning: &Meaning,
        operands: &[&Value<D::Bits>],
        operand_types: &[Type],
    ) -> Result<Values<D::Bits>, Stop> {
        let body = match meaning {
            Meaning::Stated(body) => body,
            Meaning::Opaque(reason) => return Err(Stop::Opaque(reason.clone())),
        };
        let mut types: SmallVec<[Type; 16]> =
            body.types.iter().map(|candidates| candidates[0]).collect();
        for (term, &ty) in body.terms.iter().zip(operand_types) {
            term.ty.into_iter().for_each(|variable| types[variable] = ty);
        }
        let mut values: Vec<Values<D::Bits>> = Vec::with_capacity(body.terms.len());
        for (index, term) in body.terms.iter().enumerate() {
            let width = term.ty.map(|variable| types[variable].bits());
            values.push(match (&term.kind, width) {
                (TermKind::Input { .. }, Some(width)) => {
                    smallvec![operands[index].resized(domain, width)]
                }
                (TermKind::Input { .. }, None) => smallvec![operands[index].clone()],
                (TermKind::Literal(value), Some(width)) => {
                    smallvec![Value::defined(domain.constant(width, *value as i128))]
                }
                (TermKind::Undefined, Some(width)) => smallvec![Value::unspecified(domain, width)],
                (TermKind::Output { of, index }, _) => smallvec![values[*of][*index].clone()],
                (TermKind::Operation { operands, attributes, .. }, _) => {
                    let operands: SmallVec<[&Value<D::Bits>; 4]> =
                        operands.iter().map(|&operand| &values[operand][0]).collect();
                    self.operation(
                        domain,
                        host,
                        (body, index, &types),
                        attributes.codes.trailing_zeros() as usize % 32,
                        &operands,
                    )?
                }
                (other, _) => return Err(Stop::Fault(format!("a meaning cannot hold {other:?}"))),
            });
        }
        Ok(body.results.iter().map(|&result| values[result][0].clone()).collect())
    }

    /// Evaluates the operation at a term of a body, given the types of that body's variables and
    /// the index of the condition or ordering. A memory type of `_` must have been replaced.
    pub fn operation<D: Domain>(
        &self,
        domain: &mut D,
        host: &mut impl Host<D>,
        (body, term, types): (&Body, usize, &[Type]),
        code: usize,
        operands: &[&Value<D::Bits>],
    ) -> Result<Values<D::Bits>, Stop> {
        let type_of =
            |term: usize| body.terms[term].ty.map_or(Type::VOID, |variable| types[variable]);
        let TermKind::Operation { op, operands: terms, attributes } = &body.terms[term].kind else {
            return Err(Stop::Fault("this term is no operation".to_owned()));
        };
        let operand_types: SmallVec<[Type; 4]> =
            terms.iter().map(|&operand| type_of(operand)).collect();
        self.apply(domain, host, (*op, type_of(term), attributes), code, operands, &operand_types)
    }

    /// Evaluates any operation, generic or the target's own.
    pub fn apply<D: Domain>(
        &self,
        domain: &mut D,
        host: &mut impl Host<D>,
        (op, ty, attributes): (Op, Type, &TermAttributes),
        code: usize,
        operands: &[&Value<D::Bits>],
        operand_types: &[Type],
    ) -> Result<Values<D::Bits>, Stop> {
        if let Some(own) = op.index().checked_sub(Op::GENERIC) {
            return self.meaning(
                domain,
                host,
                &self.description.operations[own].meaning,
                operands,
                operand_types,
            );
        }
        let narrow = match attributes.narrow {
            Narrow::Exactly(narrow) => narrow,
            _ if op == Op::STORE => operand_types[0],
            _ if op == Op::CMPXCHG_PAIR => Type::int(2 * ty.bits()).unwrap_or(ty),
            _ => ty,
        };
        let (from, cond) =
            (Operation::source(op, operand_types).unwrap_or(ty), Cond::ALL[code % Cond::ALL.len()]);
        if let Some(value) = meaning::evaluate(
            domain,
            &Operation {
                op,
                ty,
                from,
                cond,
                narrow,
                flags: attributes.flags,
                big_endian: self.description.big_endian,
            },
            operands,
        ) {
            return Ok(smallvec![value]);
        }
        let ordering = Ordering::ALL[code % Ordering::ALL.len()];
        host.perform(
            domain,
            &Effect { op, ty, memory: narrow, space: attributes.space.unwrap_or(0), ordering },
            operands,
        )
    }
}

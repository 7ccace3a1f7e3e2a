//! Expansions that are written in Rust: runs the real builder, and evaluates the nodes that it makes.

use super::case::{Case, Subject};
use super::hooks::without_panic;
use super::logic::Logic;
use super::trace::Trace;
use crate::interpreter::{Interpreter, Stop, Values};
use isel_core::__private::{Argument, Attributes, Step, Trial, try_expansion};
use isel_ops::describe::{Narrow, TermAttributes, TermId, TermKind};
use isel_ops::meaning::{Domain, Value};
use isel_ops::{Const, Op, Type};
use smallvec::smallvec;

/// The pattern's terms up to its root, which are the first steps of a trial.
fn pattern_terms(subject: Subject) -> Vec<TermId> {
    subject.terms(true).take_while(|&term| term <= subject.rule.root).collect()
}

/// What the rule builds in this case, and which step is its result. `None` if no choice of features
/// gives the case to this rule.
pub fn expand(subject: Subject, case: &Case) -> Result<Option<(Vec<Step>, usize)>, Stop> {
    let terms = pattern_terms(subject);
    let step = |&term: &TermId| {
        let (ty, choice) = (subject.type_of(case, term), &case.choices[term]);
        Ok(match (subject.kind(term), subject.number(case, term)?, choice.fact) {
            (_, Some(number), _) => Step::Constant(ty, Const::new(number, ty.bits()).unsigned()),
            (TermKind::Operation { op, operands, .. }, ..) => Step::Operation {
                op: *op,
                ty,
                operands: operands.iter().filter_map(|own| terms.binary_search(own).ok()).collect(),
                flags: choice.flags,
                code: choice.code as u8,
                narrow: match choice.narrow {
                    Narrow::Exactly(narrow) => narrow,
                    _ if *op == Op::STORE => subject.type_of(case, operands[0]),
                    _ => ty,
                },
                space: choice.space,
            },
            (.., Some(Argument::Known(known))) => Step::Input(ty, Some(known)),
            _ => Step::Input(ty, None),
        })
    };
    let pattern: Vec<Step> = terms.iter().map(step).collect::<Result<_, Stop>>()?;
    let tables = subject.tables();
    let for_type = |&ty: &Type| tables.homes.iter().find(|home| home.ty == ty);
    let homes = case.types.iter().filter_map(for_type);
    let needed = tables.runtime.needs.pick(tables.features).map(|feature| feature.1);
    let least =
        needed.chain(homes.map(|home| home.features)).fold(subject.rule.features, |a, b| a | b);
    for features in tables.cpus.iter().map(|cpu| cpu.1 | least).chain([least]) {
        match without_panic(|| try_expansion(subject.target, features, subject.rank, &pattern))? {
            Trial::Elsewhere => {}
            Trial::Built(steps, result) => return Ok(Some((steps, result))),
            Trial::Opaque(reason) => return Err(Stop::Opaque(reason.to_owned())),
            Trial::Failed(error) => return Err(Stop::Fault(error)),
        }
    }
    Ok(None)
}

/// `matched` has the values of the pattern's terms.
pub fn evaluate<D: Domain>(
    subject: Subject,
    (steps, result): &(Vec<Step>, usize),
    domain: &mut D,
    trace: &mut Trace<D>,
    matched: &[Values<D::Bits>],
) -> Result<Values<D::Bits>, Stop> {
    let interpreter = Interpreter { description: subject.description() };
    let type_of = |step: &Step| match *step {
        Step::Slot(_) | Step::Pooled { .. } => subject.pointer(),
        Step::Input(ty, _) | Step::Constant(ty, _) | Step::Undefined(ty) => ty,
        Step::Operation { ty, .. } => ty,
    };
    let mut values: Vec<Values<D::Bits>> =
        pattern_terms(subject).into_iter().map(|term| matched[term].clone()).collect();
    for step in &steps[values.len()..] {
        values.push(match *step {
            Step::Constant(ty, bits) => {
                smallvec![Value::defined(domain.constant(ty.bits(), bits as i128))]
            }
            Step::Input(ty, _) | Step::Undefined(ty) => {
                smallvec![Value::unspecified(domain, ty.bits().max(1))]
            }
            Step::Slot(bytes) => {
                let contents = Value::unspecified(domain, 8 * bytes as u32);
                smallvec![trace.allocate(domain, contents)]
            }
            Step::Pooled { ty, bits, offset } => {
                let contents = Value::defined(domain.constant(ty.bits(), bits as i128));
                let start = trace.allocate(domain, contents).bits;
                smallvec![Value::defined(domain.with(Op::ADD, &start, offset as i128))]
            }
            Step::Operation { op, ty, ref operands, flags, code, narrow, space } => {
                let kind = subject.attributes_of(op);
                let has_narrow = kind.is_access() || kind == Attributes::Narrow;
                let narrow = if has_narrow { Narrow::Exactly(narrow) } else { Narrow::Same };
                let space = kind.is_access().then_some(space);
                let attributes =
                    TermAttributes { flags, narrow, space, ..TermAttributes::default() };
                let types: Vec<Type> = operands.iter().map(|&own| type_of(&steps[own])).collect();
                let operands: Vec<_> = operands.iter().map(|&own| &values[own][0]).collect();
                interpreter.apply(
                    domain,
                    trace,
                    (op, ty, &attributes),
                    code as usize,
                    &operands,
                    &types,
                )?
            }
        });
    }
    Ok(values.swap_remove(*result))
}

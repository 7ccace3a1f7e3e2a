//! Puts into words the inputs on which a rule fails, and how it fails.

use super::case::{Case, Subject};
use super::evaluate::Instance;
use super::ledger::{Ledger, Unknown};
use crate::interpreter::Stop;
use crate::numbers::Bits;
use isel_core::__private::{Argument, Attributes};
use isel_ops::describe::{Narrow, TermId, TermKind};
use isel_ops::meaning::Value;
use isel_ops::{Cond, Flags, Ordering, Type};

pub fn describe(instance: &Instance, ledger: &Ledger<Bits>) -> String {
    let mut lines = choices(instance.subject, &instance.case);
    for (unknown, ty, bits) in &ledger.inputs {
        let name = match *unknown {
            Unknown::Input(term) => name_of(instance.subject, term),
            _ => "memory".to_owned(),
        };
        lines.push(format!("{name}: {ty} = {}", number(bits, *ty)));
    }
    if let Some(mismatch) = ledger.mismatches.iter().find(|mismatch| mismatch.occurs.low() != 0) {
        lines.push(match &mismatch.values {
            Some([expected, actual]) => format!(
                "{} is {} in the pattern, but {} in the result",
                mismatch.what,
                value(expected),
                value(actual)
            ),
            None => mismatch.what.to_owned(),
        });
    }
    lines.join("\n")
}

/// Adds to a fault the case in which it happens.
pub fn with_case(subject: Subject, case: &Case, stop: Stop) -> Stop {
    let Stop::Fault(fault) = stop else { return stop };
    Stop::Fault([choices(subject, case), vec![fault]].concat().join("\n"))
}

fn name_of(subject: Subject, term: TermId) -> String {
    match subject.kind(term) {
        TermKind::Input { name, .. } => name.clone(),
        TermKind::Operation { op, .. } => format!("{op:?}(..)"),
        _ => "_".to_owned(),
    }
}

fn choices(subject: Subject, case: &Case) -> Vec<String> {
    let mut lines = Vec::new();
    for term in subject.terms(true) {
        let (name, ty, choice) =
            (name_of(subject, term), subject.type_of(case, term), case.choices[term]);
        if let TermKind::Operation { op, .. } = *subject.kind(term) {
            let mut words: Vec<String> = Vec::new();
            if let Narrow::Exactly(narrow) = choice.narrow {
                words.push(narrow.to_string());
            }
            words.extend(match subject.attributes_of(op) {
                Attributes::None | Attributes::Narrow => None,
                Attributes::IntCond | Attributes::FloatCond => {
                    Some(Cond::ALL[choice.code].name().into())
                }
                _ => Some(Ordering::ALL[choice.code].name().into()),
            });
            let promises = Flags::NAMED.iter().filter(|flag| choice.flags.contains(flag.1));
            words.extend(promises.map(|flag| flag.0.to_owned()));
            if !words.is_empty() {
                lines.push(format!("{op:?}<{}>", words.join(", ")));
            }
        }
        match choice.fact {
            Some(Argument::Const(value)) => {
                let bits = Bits::new(ty.bits(), value.unsigned() as u128);
                lines.push(format!("const {name}: {ty} = {}", number(&bits, ty)));
            }
            Some(Argument::Known(known)) if known.zeros() != 0 => {
                lines.push(format!("{name} has the known zeros {:#x}", known.zeros().unsigned()));
            }
            _ => {}
        }
    }
    lines
}

fn number(bits: &Bits, ty: Type) -> String {
    match ty {
        Type::F32 => format!("{bits:?} ({:?})", f32::from_bits(bits.low() as u32)),
        Type::F64 => format!("{bits:?} ({:?})", f64::from_bits(bits.low() as u64)),
        _ if ty.is_int() => format!("{bits:?} ({})", bits.to_integer(true)),
        _ => format!("{bits:?}"),
    }
}

fn value(value: &Value<Bits>) -> String {
    match &value.undefined {
        Some(mask) => format!("{:?} with the bits {mask:?} undefined", value.bits),
        None => format!("{:?}", value.bits),
    }
}

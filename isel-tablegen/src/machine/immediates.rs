//! The C++ of constants: predicates of leaves, and the operands that have those and transforms.

use super::Machine;
use super::transforms::Input;
use crate::cause::{Cause, CauseKind, Outcome};
use crate::cpp::rust::{self, Condition};
use crate::names::identifier;
use crate::own::Own;
use crate::records::Record;
use isel_ops::Type;
use std::ops::RangeInclusive;

pub fn code_of<'a>(fragment: Record<'a>) -> Option<&'a str> {
    ["ImmediateCode", "PredicateCode"]
        .map(|field| fragment.text(field))
        .into_iter()
        .find(|it| !it.trim().is_empty())
}

pub fn transform_of(fragment: Record) -> Option<Record> {
    fragment.def("OperandTransform").filter(|transform| transform.name != "NOOP_SDNodeXForm")
}

/// What a fragment asks of an integer constant `c`.
pub fn condition(fragment: Record, own: &Own) -> Outcome<Condition> {
    if own.declares("fn", fragment.name) {
        return Ok(Condition { rust: format!("{}(c)", fragment.name), range: None });
    }
    let read = code_of(fragment).and_then(|code| rust::condition(code, fragment.has("IsAPInt")));
    read.filter(|_| !fragment.has("IsAPFloat"))
        .ok_or_else(|| Cause::of(CauseKind::Predicate, fragment))
}

/// A kind of immediate.
pub struct Kind<'a> {
    pub name: String,
    pub ty: Type,
    /// The fragment whose predicate it checks.
    pub checks: Option<Record<'a>>,
    pub range: Option<(RangeInclusive<i128>, i128)>,
    condition: Option<String>,
    pub transform: Option<Record<'a>>,
    /// The user declares it.
    pub is_supplied: bool,
}

impl<'a> Kind<'a> {
    /// It takes any number, and leaves it as it is.
    pub fn plain(name: String, ty: Type) -> Kind<'a> {
        Kind {
            name,
            ty,
            checks: None,
            range: None,
            condition: None,
            transform: None,
            is_supplied: false,
        }
    }

    /// An operand that is a leaf too has its predicate and its transform, if both can be read.
    pub fn of(name: String, ty: Type, record: Record<'a>, machine: &Machine) -> Kind<'a> {
        let own = machine.own;
        let (checks, transform) = (code_of(record).map(|_| record), transform_of(record));
        if own.declares("imm", &name) {
            return Kind { checks, transform, is_supplied: true, ..Kind::plain(name, ty) };
        }
        let condition = checks.map(|leaf| condition(leaf, own)).transpose();
        let is_on_constant =
            |record| machine.transforms.get(record).is_ok_and(|it| it.input == Input::Constant);
        let (Ok(condition), true) =
            (condition, transform.is_none_or(is_on_constant) && ty.is_int())
        else {
            return Kind::plain(name, ty);
        };
        let least = -1i128 << (ty.bits() - 1);
        let range = condition.as_ref().and_then(|condition| condition.range).filter(|range| {
            // Beyond that, what the range says of other values would be lost.
            let is_small = range.last < 1 << 31 && (range.first >= 0 || !range.is_unsigned);
            is_small && range.step <= !least && (!range.is_unsigned || range.last <= !least)
        });
        let range = range.map(|it| (it.first.max(least)..=it.last.min(!least), it.step));
        let range = range.filter(|range| !range.0.is_empty());
        let condition = condition.filter(|_| range.is_none()).map(|condition| condition.rust);
        Kind { checks, range, condition, transform, ..Kind::plain(name, ty) }
    }

    /// Whether it certainly takes a literal.
    pub fn holds(&self, value: i128) -> bool {
        let within = |(range, step): &(RangeInclusive<i128>, i128)| {
            range.contains(&value) && value % step == 0
        };
        self.condition.is_none() && self.range.as_ref().is_none_or(within)
    }

    /// What a format says of the sign of its numbers.
    pub fn sign(&self) -> &'static str {
        match self.range.as_ref().filter(|_| self.transform.is_none()) {
            Some((range, _)) if *range.start() < 0 => "signed ",
            Some(_) => "",
            None => "signless ",
        }
    }

    pub fn item(&self) -> String {
        let range = self.range.as_ref().map(|(range, step)| match step {
            1 => format!(" in {range:?}"),
            _ => format!(" in {range:?} step {step}"),
        });
        let condition = self.condition.as_ref().map(|rust| format!(" if {rust}"));
        let transform = self.transform.map(|it| format!(" => {{ {}(c) }}", identifier(it.name)));
        let parameter = if condition.is_some() || transform.is_some() { "(c)" } else { "" };
        let rest = String::from_iter([range, condition, transform].into_iter().flatten());
        format!("imm {}{parameter}: {}{rest};", self.name, self.ty)
    }
}

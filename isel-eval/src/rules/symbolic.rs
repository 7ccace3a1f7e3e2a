//! Runs a rule's guards and transforms on constants that have no value yet, by reading their Rust.

use super::case::{Case, Subject};
use super::ledger::Unknown;
use super::logic::Logic;
use super::reading::{Item, Reader};
use super::trace::Trace;
use crate::interpreter::{Stop, Values};
use crate::numbers::Numbers;
use isel_core::__private::Argument;
use isel_ops::describe::{Call, Guard, HookId, TermId, TermKind, View};
use isel_ops::formula::Formula;
use isel_ops::meaning::Domain;
use isel_ops::{Cond, Type};

pub struct Symbolic<'a, 't, D: Domain> {
    pub subject: Subject,
    pub case: &'a Case,
    pub domain: &'a mut D,
    pub trace: &'a mut Trace<'t, D>,
    /// Those of the terms so far.
    pub values: &'a [Values<D::Bits>],
}

fn unreadable() -> Stop {
    Stop::Opaque("its Rust code cannot be read".to_owned())
}

impl<D: Domain> Symbolic<'_, '_, D> {
    /// The value of a transform.
    pub fn transform(&mut self, term: TermId, call: &Call) -> Result<D::Bits, Stop> {
        let gives_condition = |user| matches!(self.subject.kind(user), TermKind::Operation { attributes, .. } if attributes.code_from == Some(term));
        if self.subject.terms(false).any(gives_condition) {
            return Err(unreadable());
        }
        let (arguments, width) =
            (self.arguments(call), self.subject.type_of(self.case, term).bits());
        let number = self.read(call.hook, arguments, term, |reader, code| reader.number(code));
        let number = self.domain.extend(&number.ok_or_else(unreadable)?, width.max(64), true);
        Ok(self.domain.resize(&number, width))
    }

    pub fn assume_guards(&mut self) -> Result<(), Stop> {
        let subject = self.subject;
        for (index, guard) in subject.rule.guards.iter().enumerate() {
            let (hook, arguments) = match *guard {
                Guard::Rust(ref call) if subject.call(self.case, call)?.is_some() => continue,
                Guard::Rust(ref call) => (call.hook, self.arguments(call)),
                Guard::Fits { term, .. } if subject.number(self.case, term)?.is_some() => continue,
                Guard::Fits { term, field } => {
                    let field = &subject.description().fields[field];
                    let bits = self.domain.extend(&self.values[term][0].bits, 64, true);
                    let bits = self.domain.resize(&bits, field.ty.bits());
                    if let Some(range) = field.range {
                        let is_within = self.domain.is_within(&bits, range);
                        self.trace.ledger.assume(self.domain, &is_within);
                    }
                    let Some(predicate) = field.predicate else { continue };
                    (predicate, vec![Some(Item::Const(bits))])
                }
            };
            let site = subject.rule.body.terms.len() + index;
            let holds = self.read(hook, arguments, site, |reader, code| reader.condition(code));
            self.trace.ledger.assume(self.domain, &holds);
        }
        Ok(())
    }

    fn arguments(&mut self, call: &Call) -> Vec<Option<Item<D::Bits>>> {
        let argument = |&(view, term): &(View, TermId)| {
            let ty = self.subject.type_of(self.case, term);
            let bits = || Some(self.values[term].first()?.bits.clone());
            Some(match view {
                View::Type => Item::Type(ty),
                View::Cond => Item::Cond(Cond::ALL[self.case.choices[term].code]),
                _ if ty.bits() > 64 => return None,
                View::Const => Item::Const(bits()?),
                View::Address => Item::Address(bits()?),
                View::Known if !ty.is_int() => return None,
                View::Known => {
                    Item::Known(bits()?, self.trace.draw(self.domain, Unknown::Facts(term), ty))
                }
            })
        };
        call.arguments.iter().map(argument).collect()
    }

    /// `site` tells the unknowns of this call from those of others.
    fn read<T>(
        &mut self,
        hook: HookId,
        arguments: Vec<Option<Item<D::Bits>>>,
        site: usize,
        how: impl for<'r> FnOnce(&mut Reader<'r, D>, &'r Formula) -> T,
    ) -> T {
        let source = &self.subject.description().hooks[hook.set][hook.index];
        let names = source
            .parameters
            .iter()
            .zip(arguments)
            .filter_map(|(name, item)| Some((&**name, item?)));
        let (trace, mut count) = (&mut *self.trace, 0);
        let mut fresh = |domain: &mut D| {
            count += 1;
            trace.draw(domain, Unknown::Unread(site, count), Type::I1)
        };
        how(
            &mut Reader { domain: self.domain, fresh: &mut fresh, names: names.collect() },
            &source.formula,
        )
    }
}

/// Whether the readings of a rule's Rust give what the compiled code gives, in a case that it accepts.
pub fn reads_faithfully(subject: Subject, case: &Case) -> Result<bool, Stop> {
    let transforms = subject.terms(false).filter_map(|term| match subject.kind(term) {
        TermKind::Transform(call) => Some(call),
        _ => None,
    });
    let guards = subject.rule.guards.iter().filter_map(|guard| match guard {
        Guard::Rust(call) => Some(call),
        Guard::Fits { .. } => None,
    });
    for call in transforms.chain(guards) {
        let Some(arguments) = subject.arguments(case, call)? else { continue };
        let item = |argument| match argument {
            Argument::Const(own) => {
                Some(Item::Const(Numbers.constant(own.width(), own.signed().into())))
            }
            Argument::Cond(cond) => Some(Item::Cond(cond)),
            Argument::Type(ty) => Some(Item::Type(ty)),
            Argument::Known(_) | Argument::Address(_) | Argument::Cpu(_) => None,
        };
        let source = &subject.description().hooks[call.hook.set][call.hook.index];
        let names = source
            .parameters
            .iter()
            .zip(arguments)
            .filter_map(|(name, own)| Some((&**name, item(own)?)));
        let mut is_exact = true;
        let mut fresh = |domain: &mut Numbers| {
            is_exact = false;
            domain.truth(false)
        };
        let read = Reader { domain: &mut Numbers, fresh: &mut fresh, names: names.collect() }
            .number(&source.formula);
        if read.is_some_and(|read| {
            is_exact && Ok(Some(read.low() as i64)) != subject.call(case, call).map_err(drop)
        }) {
            return Ok(false);
        }
    }
    Ok(true)
}

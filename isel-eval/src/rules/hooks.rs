//! Calls a rule's real guards and transforms, and tells what they and the builder ask of constants.

use super::case::{Case, Subject};
use crate::interpreter::Stop;
use isel_core::__private::Argument;
use isel_ops::describe::{Action, Binding, Call, Guard, HookId, Steps, TermId, TermKind, View};
use isel_ops::{Cond, Const, Op};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Which terms of a pattern get a fact. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fixed {
    /// Those that transforms and expansions in Rust read.
    ForResult,
    /// Those that guards read.
    ForGuards,
    AllConstants,
}

impl Subject {
    /// The terms that need a fact at this level, and which kind of fact.
    pub fn fixed_terms(self, level: Fixed) -> Vec<(View, TermId)> {
        let mut read: Vec<(View, TermId)> = Vec::new();
        for term in self.terms(false) {
            match self.kind(term) {
                TermKind::Transform(call) => read.extend(&call.arguments),
                // Known bits change how a division by a constant is built.
                TermKind::Build { call, .. }
                    if call.arguments.iter().any(|argument| argument.0 == View::Const) =>
                {
                    read.extend(&call.arguments)
                }
                _ => {}
            }
        }
        for guard in self.rule.guards.iter().filter(|_| level >= Fixed::ForGuards) {
            match guard {
                Guard::Rust(call) => read.extend(&call.arguments),
                Guard::Fits { term, field } => {
                    let predicate = self.description().fields[*field].predicate;
                    read.extend(predicate.map(|_| (View::Const, *term)));
                }
            }
        }
        let is_constant =
            |term| matches!(self.kind(term), TermKind::Input { binding: Binding::Const, .. });
        if level == Fixed::AllConstants || self.is_built() {
            read.extend(self.terms(true).map(|term| (View::Const, term)));
        }
        read.retain(|&(view, term)| match view {
            View::Const => is_constant(term),
            View::Address | View::Known => self.rule.body.terms[term].matched,
            View::Cond | View::Type => false,
        });
        read.sort_by_key(|read| read.1);
        read.dedup_by_key(|read| read.1);
        read
    }

    /// The values that the builder allows a constant of the pattern, if not all.
    pub fn promised(self, case: &Case, constant: TermId) -> Option<Steps> {
        let top = self.type_of(case, constant).bits() as i64 - 1;
        // Combines are what makes it so.
        let is_canonical =
            |&user: &TermId| user != self.rule.root || self.rule.action != Action::Combine;
        self.terms(true).filter(is_canonical).find_map(|user| {
            let TermKind::Operation { op, operands, .. } = self.kind(user) else { return None };
            let (first, last) = match (*op, operands.iter().rposition(|&own| own == constant)?) {
                (Op::SHL | Op::SRL | Op::SRA | Op::ROTL | Op::ROTR, 1) => (1, top),
                (Op::FSHL | Op::FSHR, 2) => (1, top),
                (Op::PREFETCH, 1 | 3) => (0, 1),
                (Op::PREFETCH, 2) => (0, 3),
                _ => return None,
            };
            Some(Steps { first, last, step: 1 })
        })
    }

    /// The ranges of the fields in which the result puts a constant.
    pub fn field_ranges(self, constant: TermId) -> impl Iterator<Item = Steps> {
        self.rule.guards.iter().filter_map(move |guard| match *guard {
            Guard::Fits { term, field } if term == constant => {
                self.description().fields[field].range
            }
            _ => None,
        })
    }

    /// Whether the guards hold. One that reads a term without a fact counts as holding.
    pub fn accepts(self, case: &Case) -> Result<bool, Stop> {
        for guard in &self.rule.guards {
            let holds = match *guard {
                Guard::Rust(ref call) => self.call(case, call)? != Some(0),
                Guard::Fits { term, field } => match self.number(case, term)? {
                    Some(value) => self.fits(field, value)?,
                    None => true,
                },
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fits(self, field: usize, value: i64) -> Result<bool, Stop> {
        let field = &self.description().fields[field];
        let value = Const::new(value, field.ty.bits());
        match field.predicate {
            _ if field.range.is_some_and(|range| !range.contains(value.signed())) => Ok(false),
            Some(hook) => Ok(self.run(hook, &[Argument::Const(value)])? != 0),
            None => Ok(true),
        }
    }

    /// The value of a literal, a transform or a constant that has a fact.
    pub fn number(self, case: &Case, term: TermId) -> Result<Option<i64>, Stop> {
        match (self.kind(term), case.choices[term].fact) {
            (TermKind::Literal(value), _) => Ok(Some(*value)),
            (TermKind::Transform(call), _) => self.call(case, call),
            (_, Some(Argument::Const(value))) => Ok(Some(value.signed())),
            _ => Ok(None),
        }
    }

    /// `None` if it reads a term without a fact.
    pub fn call(self, case: &Case, call: &Call) -> Result<Option<i64>, Stop> {
        self.arguments(case, call)?.map(|arguments| self.run(call.hook, &arguments)).transpose()
    }

    pub fn arguments(self, case: &Case, call: &Call) -> Result<Option<Vec<Argument>>, Stop> {
        if call.reads_cpu {
            return Err(Stop::Opaque("a number depends on the CPU".to_owned()));
        }
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for &(view, term) in &call.arguments {
            let (ty, choice) = (self.type_of(case, term), &case.choices[term]);
            let argument = match view {
                View::Type => Some(Argument::Type(ty)),
                View::Cond => Some(Argument::Cond(Cond::ALL[choice.code])),
                _ if choice.fact.is_some() => choice.fact,
                _ => (self.number(case, term)?)
                    .map(|value| Argument::Const(Const::new(value, ty.bits()))),
            };
            let Some(argument) = argument else { return Ok(None) };
            arguments.push(argument);
        }
        Ok(Some(arguments))
    }

    fn run(self, hook: HookId, arguments: &[Argument]) -> Result<i64, Stop> {
        let hook = self.tables().hooks[hook.set][hook.index]
            .expect("only an expansion in Rust has no entry among the hooks");
        without_panic(|| hook(arguments))
    }
}

/// A panic in a rule's Rust code is a fault of that rule, not the end of the check.
pub fn without_panic<T>(code: impl FnOnce() -> T) -> Result<T, Stop> {
    catch_unwind(AssertUnwindSafe(code)).map_err(|_| Stop::Fault("its Rust code panics".to_owned()))
}

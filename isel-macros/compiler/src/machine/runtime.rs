//! The settings of `runtime`, and the attributes that say what `llc` needs of an instruction.

use super::{Callee, Machine, Source, bounded};
use crate::diagnostics::{Outcome, fail};
use crate::syntax::{ItemKind, Name};
use isel_ops::convention::Duty;
use std::collections::BTreeMap;

/// Each argument of `#[written]`, and its variant of `Spelling`.
const SPELLINGS: &[(&str, &str)] = &[
    ("register_first", "RegisterFirst"),
    ("register_last", "RegisterLast"),
    ("without_last", "WithoutLast"),
];

#[derive(Default)]
pub struct Runtime {
    /// Each usual name, the target's, and its convention.
    pub library: Vec<(String, String, usize)>,
    pub back_chain: bool,
    pub fixed_alignment: bool,
    pub needs: u64,
    pub excludes: u64,
    pub strict_alignment: u64,
    pub triple_end: String,
    pub traps_unreachable: bool,
    pub symbol_step: Option<u32>,
    pub pinned: Option<usize>,
    pub duties: Vec<(Duty, usize)>,
    /// Each instruction's variant of `Spelling`, with its template.
    pub spellings: Vec<(usize, &'static str, Option<String>)>,
    /// The instructions that have each ending.
    pub endings: BTreeMap<String, Vec<usize>>,
}

impl<'s> Machine<'s> {
    /// Runs once all else is declared.
    pub(super) fn declare_runtime(&mut self, source: Source<'s>) -> Outcome<()> {
        let written = match &source.item.kind {
            ItemKind::Runtime(written) => written,
            ItemKind::Operation(own) => return self.declare_attributes(source, &own.name),
            ItemKind::Instruction(own) => return self.declare_attributes(source, &own.name),
            _ => return Ok(()),
        };
        for (usual, name, convention) in &written.library {
            let convention = convention.as_ref().map_or(Ok(0), |own| self.convention_named(own))?;
            self.runtime.library.push((usual.text.clone(), name.text.clone(), convention));
        }
        if let Some(step) = written.symbol_step {
            self.runtime.symbol_step = Some(bounded(step, 0..=4096)?);
        }
        if let Some(register) = &written.pinned {
            self.runtime.pinned = Some(self.registers.resolve(register, &self.broken)?);
        }
        if let Some(end) = &written.triple_end {
            self.runtime.triple_end = end.text.clone();
        }
        self.runtime.needs |= self.feature_mask(written.needs.iter())?;
        self.runtime.excludes |= self.feature_mask(written.excludes.iter())?;
        self.runtime.strict_alignment |= self.feature_mask(written.strict_alignment.iter())?;
        self.runtime.fixed_alignment |= written.fixed_alignment;
        self.runtime.back_chain |= written.back_chain;
        self.runtime.traps_unreachable |= written.traps_unreachable;
        Ok(())
    }

    fn declare_attributes(&mut self, source: Source<'s>, name: &Name) -> Outcome<()> {
        let argument = |attribute| source.item.arguments(attribute).next();
        let (duty, written, assembly) =
            (argument("duty"), argument("written"), argument("assembly"));
        if duty.or(written).or(assembly).or(argument("ends")).is_none() {
            return Ok(());
        }
        let (index, is_instruction) =
            match self.callees.find(&name.text).map(|own| self.callees[own]) {
                Some(Callee::Instruction(index)) => (index, true),
                Some(Callee::Operation(op)) => (op.index() - isel_ops::Op::GENERIC, false),
                _ => return Ok(()),
            };
        if let Some(ending) = argument("ends") {
            self.runtime.endings.entry(ending.text.clone()).or_default().push(index);
        }
        if let Some(word) = duty {
            let known =
                || Duty::NAMED.iter().filter(|own| own.1.is_of_instruction() == is_instruction);
            let Some(&(_, duty)) = known().find(|own| own.0 == word.text) else {
                return Err(self.broken.unknown("duty", word, known().map(|own| own.0)));
            };
            self.runtime.duties.push((duty, index));
        }
        match (written, assembly) {
            (Some(word), Some(_)) => return fail(word.span, "inline assembly has only one form"),
            (Some(word), None) => {
                let Some(&(_, variant)) = SPELLINGS.iter().find(|own| own.0 == word.text) else {
                    return Err(self.broken.unknown(
                        "form",
                        word,
                        SPELLINGS.iter().map(|own| own.0),
                    ));
                };
                self.runtime.spellings.push((index, variant, None));
            }
            (None, Some(first)) => {
                let parts = source.item.arguments("assembly");
                let text =
                    super::template::template(first, parts, self.instructions[index].syntax)?;
                self.runtime.spellings.push((index, "Assembly", Some(text)))
            }
            (None, None) => {}
        }
        Ok(())
    }
}

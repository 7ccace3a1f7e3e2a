//! The attributes that give a duty, and those that say how `llc` wants an instruction written.

use super::{Callee, Machine, Source};
use crate::diagnostics::{Outcome, fail};
use crate::syntax::{ItemKind, Name};
use isel_ops::Op;
use isel_ops::convention::Duty;
use isel_ops::spelling::Spelling;
use std::collections::BTreeMap;

/// The operation of this name has that duty.
const LANE_ADDRESS: &str = "lane_address";

#[derive(Default)]
pub struct Spellings {
    pub forms: Vec<(usize, Spelling<String>)>,
    /// The instructions that have each ending.
    pub endings: BTreeMap<String, Vec<usize>>,
}

impl<'s> Machine<'s> {
    /// Runs once all operations and instructions are declared.
    pub(super) fn declare_attributes(&mut self, source: Source<'s>) -> Outcome<()> {
        let name = match &source.item.kind {
            ItemKind::Operation(operation) => &operation.name,
            ItemKind::Instruction(instruction) if !instruction.is_compound => &instruction.name,
            _ => return Ok(()),
        };
        let duty = source.item.arguments("duty").next();
        match self.callees.find(&name.text).map(|index| self.callees[index]) {
            Some(Callee::Instruction(index)) => {
                self.declare_spelling(source, index)?;
                duty.map_or(Ok(()), |word| self.declare_duty(word, index, true))
            }
            Some(Callee::Operation(op)) => {
                let index = op.index() - Op::GENERIC;
                self.duties
                    .extend((name.text == LANE_ADDRESS).then_some((Duty::LaneAddress, index)));
                duty.map_or(Ok(()), |word| self.declare_duty(word, index, false))
            }
            _ => Ok(()),
        }
    }

    fn declare_duty(&mut self, word: &Name, index: usize, is_instruction: bool) -> Outcome<()> {
        let known =
            Duty::NAMED.iter().filter(|named| named.1.is_of_instruction() == is_instruction);
        let Some(&(_, duty)) = known.clone().find(|named| named.0 == word.text) else {
            return Err(self.broken.unknown("duty", word, known.map(|named| named.0)));
        };
        self.duties.push((duty, index));
        Ok(())
    }

    fn declare_spelling(&mut self, Source { item, .. }: Source<'s>, index: usize) -> Outcome<()> {
        if let Some(ending) = item.arguments("ends").next() {
            self.spellings.endings.entry(ending.text.clone()).or_default().push(index);
        }
        let form = match (item.arguments("written").next(), item.arguments("assembly").next()) {
            (Some(word), Some(_)) => return fail(word.span, "inline assembly has only one form"),
            (Some(word), None) => {
                let mut known = Spelling::NAMED.into_iter();
                let found = known.find(|named| named.0 == word.text).map(|named| named.1);
                let names = Spelling::<String>::NAMED.map(|named| named.0);
                found.ok_or_else(|| self.broken.unknown("form", word, names))?
            }
            (None, Some(first)) => Spelling::Assembly(super::template::template(
                first,
                item.arguments("assembly"),
                self.instructions[index].syntax,
            )?),
            (None, None) => return Ok(()),
        };
        self.spellings.forms.push((index, form));
        Ok(())
    }
}

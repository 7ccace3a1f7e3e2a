//! One of the target's instructions, in the variant that its operands need.

use super::{Builder, Given, Sort, given, has_one_instruction};
use crate::cause::{Outcome, cannot};
use crate::pattern::assign;
use crate::pattern::tree::Node;
use crate::translate::variants::{self, OperandKind, Variant, default_of};
use isel_ops::Type;

impl<'a> Builder<'a, '_> {
    /// With `results` of them, which may include implicit ones.
    pub(super) fn instruction(
        &mut self,
        index: usize,
        node: &Node<'a>,
        results: usize,
        zeroes: Option<usize>,
        does_all: bool,
    ) -> Outcome<Given<'a>> {
        let instruction = &self.machine.instructions.all[index];
        let (record, count) = (instruction.record, instruction.operands.len());
        let declared = instruction
            .operands
            .iter()
            .map(|operand| self.variants.declared_kind(operand, self.machine));
        let mut kinds: Vec<Option<OperandKind>> = declared.collect::<Outcome<_>>()?;
        let mut values: Vec<Option<Given>> = vec![None; count];
        let accesses = record.has("mayLoad") || record.has("mayStore");
        for (range, child) in
            assign(instruction, &node.children, self.source)?.into_iter().zip(&node.children)
        {
            let wanted = if let Some(OperandKind::Class(class)) = kinds[range.start] {
                Some(class)
            } else {
                None
            };
            let is_first = has_one_instruction(child);
            let parts = self.parts(
                child,
                wanted,
                does_all && is_first && !accesses && record.bit("mayLoad").is_some(),
            )?;
            if parts.len() != range.len() {
                return cannot("one value in place of several operands");
            }
            for (position, part) in range.zip(parts) {
                let (kind, value) = self.operand(kinds[position], part)?;
                (kinds[position], values[position]) = (Some(kind), Some(value));
            }
        }
        let (registers, is_supplied) =
            (&self.machine.registers, self.machine.own.declares("inst", record.name));
        let reads =
            |own: &mut (String, usize, Type)| record.lists("Uses", &registers.all[own.1].name);
        let fixed: Vec<_> = self.fixed.extract_if(.., reads).collect();
        let implicit = instruction.implicit_results().filter_map(|own| registers.find(own.name));
        let fixed_results: Vec<usize> =
            implicit.take(results.saturating_sub(instruction.results)).collect();
        let Some(kinds) = kinds.into_iter().collect::<Option<Vec<_>>>() else {
            return cannot("an operand of a kind that only C++ knows");
        };
        let sort = match (kinds[..instruction.results].first(), fixed_results.first()) {
            (Some(&OperandKind::Class(class)), _) => Sort::Machine(class),
            (Some(_), _) => return cannot("a result that is no register"),
            (_, Some(&register)) => {
                registers.first_class_of(register).map_or(Sort::Nothing, Sort::Machine)
            }
            _ => Sort::Nothing,
        };
        let has_default = |position: usize| {
            instruction.groups.iter().any(|it| it.has_default && it.parts.contains(&position))
        };
        let overrides =
            (0..count).any(|position| values[position].is_some() && has_default(position));
        let variant = Variant {
            instruction: index,
            kinds,
            fixed_operands: fixed.iter().map(|own| own.1).collect(),
            effects: variants::effects(record, self.effects, does_all),
            overrides_defaults: overrides && !record.get("Pattern").list().is_empty(),
            fixed_results,
            zeroes,
        };
        let argument = |(position, value): (usize, &Option<Given>)| match value {
            Some(value) => Some(value.text.clone()),
            None => default_of(&instruction.operands[position])
                .filter(|_| overrides && position >= instruction.results),
        };
        let arguments = Vec::from_iter(
            values
                .iter()
                .enumerate()
                .filter_map(argument)
                .chain(fixed.iter().map(|own| own.0.clone())),
        );
        self.needs.used.extend(fixed.iter().map(|own| own.0.clone()));
        self.needs.features.extend(variant.features(self.machine));
        self.needs.operands = values
            .into_iter()
            .map(|value| value?.local)
            .chain(fixed.into_iter().map(|own| Some(own.0)))
            .collect();
        let visible = instruction.results + variant.fixed_results.len();
        let name = match is_supplied {
            true => record.name.to_owned(),
            false => {
                let number = self.variants.number(variant, self.machine);
                self.needs.variants.push(number);
                self.variants.names[number].clone()
            }
        };
        let call = format!("{name}({})", arguments.join(", "));
        let text = match results {
            _ if results == 0 || results == visible => call,
            1 if visible > 1 => call + ".0",
            _ => return cannot("another number of results than the pattern has"),
        };
        self.emitted.push(text.clone());
        Ok(given(text, sort))
    }
}

//! The operands and results of an instruction, and what they ask of an allocator.

use super::{Callee, Instruction, Machine, Source};
use crate::diagnostics::{Outcome, Problem, fail};
use crate::syntax::{self, Name, Output};
use isel_ops::instruction::Writing;
use isel_ops::{Op, Type};

/// As many as the core's emitter has room for.
const MAX_PARTS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandKind {
    Register {
        class: usize,
        takes_slot: bool,
    },
    /// This one register, which holds a value of that class.
    Fixed {
        register: usize,
        class: usize,
    },
    Immediate(usize),
    Label,
    Flags(usize),
    /// An operand of several parts, by its operation.
    Compound(Op),
}

impl<'s> Machine<'s> {
    /// The instruction that describes the parts of an `operand`, if `op` stands for one.
    pub fn parts_of(&self, op: Op) -> Option<usize> {
        self.operations.get(op.index().checked_sub(Op::GENERIC)?)?.parts
    }

    /// The type of an `operand`'s value.
    pub fn compound_type(&self, op: Op) -> Outcome<Type> {
        self.resolve_type(&self.operations[op.index() - Op::GENERIC].syntax.results[0])
    }

    /// An operand itself, or its parts.
    pub fn flattened<'m>(&'m self, kind: &'m OperandKind) -> &'m [OperandKind] {
        match *kind {
            OperandKind::Compound(op) if let Some(parts) = self.parts_of(op) => {
                &self.instructions[parts].operands
            }
            _ => std::slice::from_ref(kind),
        }
    }

    fn named_kind(&self, name: &Name) -> Option<OperandKind> {
        let of_register = |register: usize| match self.registers[register].is_flags {
            true => Some(OperandKind::Flags(register)),
            false => {
                self.classes_of(register).next().map(|class| OperandKind::Fixed { register, class })
            }
        };
        let of_callee = |index: usize| match self.callees[index] {
            Callee::Operation(op) => self.parts_of(op).map(|_| OperandKind::Compound(op)),
            _ => None,
        };
        let text = name.text.as_str();
        (self.fields.find(text).map(OperandKind::Immediate))
            .or_else(|| self.registers.find(text).and_then(of_register))
            .or_else(|| self.callees.find(text).and_then(of_callee))
            .or((text == "label").then_some(OperandKind::Label))
    }

    pub fn operand_kind(&self, name: &Name, takes_slot: bool) -> Outcome<OperandKind> {
        if let Some(class) = self.classes.find(&name.text) {
            return Ok(OperandKind::Register { class, takes_slot });
        }
        match self.named_kind(name) {
            Some(_) if takes_slot => fail(name.span, "only a register can give way to a stack slot"),
            Some(kind) => Ok(kind),
            None if self.registers.find(&name.text).is_some() => Err(self.unless_broken(
                name.span,
                format!("no class lists `{name}`, so it holds no value; add it to one, or write `#[reads({name})]`"),
            )),
            None => {
                let compounds = self.operations.iter().filter(|operation| operation.parts.is_some());
                let compounds = compounds.map(|operation| operation.syntax.name.text.as_str());
                let known = self.classes.texts().chain(self.fields.texts()).chain(compounds);
                Err(self.broken.unknown("class or immediate", name, known.chain(["label"])))
            }
        }
    }

    pub(super) fn outputs(
        &self,
        source: Source,
        syntax: &syntax::Instruction,
        operands: &[OperandKind],
    ) -> Outcome<(Vec<OperandKind>, Vec<Writing>)> {
        // A template may write a result before it has read all operands.
        let is_template = source.item.has("assembly")
            && operands.iter().any(|kind| matches!(kind, OperandKind::Register { .. }));
        let (mut kinds, mut writing) = (Vec::new(), Vec::new());
        for Output { kind: name, is_visible, is_tied, is_early, .. } in &syntax.results {
            let (kind, written) = if *is_tied {
                let position = self.tied_operand(name, syntax, operands)?;
                if writing.contains(&Writing::Tied(position as u16)) {
                    return fail(name.span, format!("another result is tied to `{name}` already"));
                }
                (operands[position], Writing::Tied(position as u16))
            } else {
                let kind = self.operand_kind(name, false)?;
                let is_early =
                    *is_early || (is_template && matches!(kind, OperandKind::Register { .. }));
                (
                    kind,
                    match (is_early, is_visible) {
                        (true, true) => Writing::Early,
                        (true, false) => Writing::Temporary,
                        (false, true) => Writing::Late,
                        (false, false) => Writing::Discarded,
                    },
                )
            };
            match kind {
                OperandKind::Compound(_) if syntax.is_compound => {}
                OperandKind::Immediate(_) | OperandKind::Label | OperandKind::Compound(_) => {
                    return fail(name.span, "a result is a class, a register or flags");
                }
                OperandKind::Flags(_) if *is_early => {
                    return fail(
                        name.span,
                        "no operand shares a register with flags, so they are never early",
                    );
                }
                _ => {}
            }
            kinds.push(kind);
            writing.push(written);
        }
        Ok((kinds, writing))
    }

    fn tied_operand(
        &self,
        name: &Name,
        syntax: &syntax::Instruction,
        operands: &[OperandKind],
    ) -> Outcome<usize> {
        let names = syntax.operands.iter().map(|operand| operand.name.text.as_str());
        let Some(position) = names.clone().position(|known| known == name.text) else {
            return Err(self.broken.unknown("operand", name, names));
        };
        match operands[position] {
            OperandKind::Register { takes_slot: false, .. } => Ok(position),
            OperandKind::Fixed { register, .. } => {
                let register = self.registers.name(register);
                fail(name.span, format!("`{name}` is fixed; write `{register}` for the result too"))
            }
            _ => fail(
                name.span,
                format!(
                    "a result can be tied only to a register of a class, and `{name}` may be something else"
                ),
            ),
        }
    }

    /// Fixed registers that hold values at the same time must not overlap.
    pub(super) fn check_fixed(
        &self,
        syntax: &syntax::Instruction,
        operands: &[OperandKind],
        results: &[OperandKind],
    ) -> Outcome<()> {
        let fixed = |(kind, name): (&OperandKind, &Name), is_early| match *kind {
            OperandKind::Fixed { register, .. } => Some((register, name.clone(), is_early)),
            _ => None,
        };
        let read = operands
            .iter()
            .zip(&syntax.operands)
            .filter_map(|(kind, operand)| fixed((kind, &operand.kind), true));
        let written = results
            .iter()
            .zip(&syntax.results)
            .filter_map(|(kind, result)| fixed((kind, &result.kind), result.is_early));
        let written: Vec<_> = written.collect();
        let at_start: Vec<_> =
            read.chain(written.iter().filter(|result| result.2).cloned()).collect();
        for list in [at_start, written] {
            for (position, (register, name, _)) in list.iter().enumerate() {
                if let Some((_, other, _)) =
                    list[..position].iter().find(|other| self.registers_overlap(other.0, *register))
                {
                    let message = format!(
                        "`{name}` overlaps `{other}`, so they cannot hold two values at once"
                    );
                    return Err(Problem::new(name.span, message)
                        .note(other.span, format!("`{other}` is needed here")));
                }
            }
        }
        Ok(())
    }

    pub(super) fn check_parts(&self, compound: Instruction<'s>) -> Outcome<Instruction<'s>> {
        let syntax = compound.syntax;
        if !(1..=MAX_PARTS).contains(&syntax.operands.len()) {
            return fail(syntax.name.span, format!("an operand has 1 to {MAX_PARTS} parts"));
        } else if let Some(other) = self.classes.find(&syntax.name.text) {
            return Err(super::declared_twice(&syntax.name, self.classes.names[other].span));
        } else if let Some(other) = self.fields.find(&syntax.name.text) {
            return Err(super::declared_twice(&syntax.name, self.fields.names[other].span));
        }
        let is_plain = |kind: &OperandKind| {
            matches!(kind, OperandKind::Register { .. } | OperandKind::Immediate(_))
        };
        match compound.operands.iter().position(|kind| !is_plain(kind)) {
            Some(part) => {
                fail(syntax.operands[part].kind.span, "a part is a class or an immediate")
            }
            None => Ok(compound),
        }
    }
}

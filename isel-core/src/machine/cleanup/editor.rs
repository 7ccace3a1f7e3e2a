//! Changes instructions in place, and closes the gaps at the end.

use crate::machine::{InstructionData, MachineFunction, Operand, VirtualRegister, span};
use crate::target::{Class, Opcode};
use std::ops::Range;

pub(super) struct Editor<'f> {
    pub function: &'f mut MachineFunction,
    /// The position of each register's instruction.
    definitions: Vec<u32>,
    /// The register that stands for each: at first itself.
    replacements: Vec<VirtualRegister>,
    is_removed: Vec<bool>,
    has_replaced: bool,
    has_changed: bool,
}

impl<'f> Editor<'f> {
    pub fn new(function: &'f mut MachineFunction) -> Editor<'f> {
        let mut definitions = vec![0; function.classes.len()];
        for (position, instruction) in (0..).zip(&function.instructions) {
            for register in function.operands_of(instruction).iter().filter_map(|it| it.defined()) {
                definitions[register.index()] = position;
            }
        }
        Editor {
            replacements: (0..definitions.len() as u32).map(VirtualRegister).collect(),
            is_removed: vec![false; function.instructions.len()],
            definitions,
            function,
            has_replaced: false,
            has_changed: false,
        }
    }

    /// The instructions that are left, with their positions.
    pub fn instructions(&self) -> impl Iterator<Item = (usize, &InstructionData)> {
        self.function.instructions.iter().enumerate().filter(|it| !self.is_removed[it.0])
    }

    pub fn position_of(&self, register: VirtualRegister) -> usize {
        self.definitions[register.index()] as usize
    }

    pub fn at(&self, position: usize) -> (Opcode, &[Operand]) {
        let instruction = &self.function.instructions[position];
        (instruction.opcode, self.function.operands_of(instruction))
    }

    pub fn definition(&self, register: VirtualRegister) -> (Opcode, &[Operand]) {
        self.at(self.position_of(register))
    }

    pub fn bits(&self, register: VirtualRegister) -> u32 {
        self.function.target.class_bits(self.function.class(register))
    }

    /// Visits each instruction that is left, once its operands name no replaced register.
    pub fn sweep(&mut self, mut visit: impl FnMut(&mut Editor, usize)) {
        for position in 0..self.is_removed.len() {
            if !self.is_removed[position] {
                self.rename_operands(position);
                visit(self, position);
            }
        }
        for position in 0..self.is_removed.len() {
            if self.function.instructions[position].opcode == Opcode::PHI {
                self.rename_operands(position);
            }
        }
        self.has_replaced = false;
    }

    fn rename_operands(&mut self, position: usize) {
        if !self.has_replaced {
            return;
        }
        let MachineFunction { instructions, operands, .. } = self.function;
        for operand in &mut operands[span(&instructions[position].operands)] {
            if let Operand::Use(register) | Operand::Part(register, _) = operand {
                *register = self.replacements[register.index()];
            }
        }
    }

    pub fn remove(&mut self, position: usize) {
        (self.is_removed[position], self.has_changed) = (true, true);
    }

    /// Makes a generic instruction the definition of `result`, in place of its own.
    pub fn redefine(&mut self, result: VirtualRegister, opcode: Opcode, inputs: &[Operand]) {
        let position = self.position_of(result);
        let MachineFunction { instructions, operands, .. } = self.function;
        let start = operands.len() as u32;
        operands.push(Operand::Def(result));
        operands.extend_from_slice(inputs);
        instructions[position].opcode = opcode;
        instructions[position].operands = start..operands.len() as u32;
        self.has_changed = true;
    }

    /// Leaves out of a REG_SEQUENCE each part whose number `keeps` refuses.
    pub fn retain_parts(&mut self, result: VirtualRegister, keeps: impl Fn(usize) -> bool) {
        let parts = self.definition(result).1[1..].chunks(2).enumerate();
        if parts.clone().all(|part| keeps(part.0)) {
            return;
        }
        let kept: Vec<Operand> =
            parts.filter(|part| keeps(part.0)).flat_map(|part| part.1).copied().collect();
        let opcode = if kept.is_empty() { Opcode::IMPLICIT_DEF } else { Opcode::REG_SEQUENCE };
        self.redefine(result, opcode, &kept);
    }

    /// The operand that reads these bits of a register, if one does and `class` suits it. No value
    /// is moved between classes that have nothing in common: the target may have no such copy.
    pub fn operand_for(
        &self,
        register: VirtualRegister,
        bits: &Range<u32>,
        class: Class,
    ) -> Option<Operand> {
        let (target, whole) = (self.function.target, self.function.class(register));
        let (operand, own) = if *bits == (0..self.bits(register)) {
            (Operand::Use(register), whole)
        } else {
            let (part, own) = target.part_among(target.named_parts(whole), bits)?;
            (Operand::Part(register, part), own)
        };
        target.common_subclass(own, class).map(|_| operand)
    }

    /// Within a sweep: lets `value` stand for `result`, by a copy if it must.
    pub fn replace(&mut self, result: VirtualRegister, value: Operand) {
        let function = &mut *self.function;
        if let Operand::Use(source) = value
            && let Some(common) =
                function.target.common_subclass(function.class(source), function.class(result))
            && function.target.class_bits(common)
                == function.target.class_bits(function.class(result))
        {
            function.classes[source.index()] = common;
            (self.replacements[result.index()], self.has_replaced) = (source, true);
            self.remove(self.position_of(result));
        } else {
            self.redefine(result, Opcode::COPY, &[value]);
        }
    }

    pub fn finish(self) {
        if !self.has_changed {
            return;
        }
        let Editor { function, definitions, replacements: mut numbers, is_removed, .. } = self;
        let mut kept = 0;
        for (register, &position) in definitions.iter().enumerate() {
            if !is_removed[position as usize] {
                (numbers[register], function.classes[kept]) =
                    (VirtualRegister(kept as u32), function.classes[register]);
                kept += 1;
            }
        }
        function.classes.truncate(kept);
        let renumbered = |operand: &Operand| match *operand {
            Operand::Def(register) => Operand::Def(numbers[register.index()]),
            Operand::Use(register) => Operand::Use(numbers[register.index()]),
            Operand::Part(register, part) => Operand::Part(numbers[register.index()], part),
            other => other,
        };

        let mut instructions = Vec::with_capacity(function.instructions.len());
        let mut operands = Vec::with_capacity(function.operands.len());
        for block in &mut function.blocks {
            let start = instructions.len();
            for position in span(&block.instructions).filter(|&position| !is_removed[position]) {
                let (old, first) = (&function.instructions[position], operands.len() as u32);
                operands.extend(function.operands[span(&old.operands)].iter().map(renumbered));
                instructions
                    .push(InstructionData { operands: first..operands.len() as u32, ..*old });
            }
            // A phi may have become something else.
            instructions[start..].sort_by_key(|instruction| instruction.opcode != Opcode::PHI);
            block.instructions = start as u32..instructions.len() as u32;
        }
        (function.instructions, function.operands) = (instructions, operands);
    }
}

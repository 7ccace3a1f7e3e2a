//! What a target's tables come to for one set of features.

use crate::opcodes::{OpcodeFacts, RoleMarks};
use crate::registers::{Registers, Site};
use crate::support::{NONE, Result, unsupported};
use isel_core::__private::{
    Compiled, Features, Filling, FrameStep, InstructionInfo, InstructionKind, Native, OperandInfo,
    StepInfo, Tables, Template, Traits,
};
use isel_core::encode::{Encoder, Part};
use isel_core::machine::{Instruction, Operand};
use isel_core::{Opcode, Ordering, Register, Subtarget};
use smallvec::SmallVec;
use std::sync::{Mutex, PoisonError};

/// A target that has a feature of this name has it on when isel makes the machine code.
const NATIVE_FEATURE: &str = "native";

/// What to select for, if isel is to make the machine code. The target's feature `native` is then on.
pub fn for_machine_code(mut subtarget: Subtarget) -> Subtarget {
    _ = subtarget.set_feature(NATIVE_FEATURE, true);
    subtarget
}

/// A load or a store of a whole register that can be half of a pair. The numbers are positions among its operands.
#[derive(Clone, Copy)]
pub struct PlainAccess {
    pub step: &'static StepInfo,
    pub is_load: bool,
    pub bytes: u8,
    pub register: u8,
    pub base: u8,
    pub offset: u8,
}

/// Measures instructions by encoding them.
#[derive(Default)]
pub struct Ruler(Option<(&'static Isa, Encoder)>);

impl Ruler {
    /// How many of the machine's instructions one is that reads no virtual register, as far as that shows.
    #[inline]
    pub fn count(&mut self, isa: &'static Isa, instruction: Instruction) -> u32 {
        let Some((native, bytes)) =
            isa.native.and_then(|native| Some((native, native.settings.instruction_bytes?)))
        else {
            return 1;
        };
        self.0.take_if(|own| !std::ptr::eq(own.0, isa));
        let out = &mut self.0.get_or_insert_with(|| (isa, Encoder::new(isa.subtarget, native))).1;
        let part = |operand: &Operand| match *operand {
            Operand::Immediate(number) => Part::number(number.value()),
            Operand::Symbol { symbol, offset, relocation } => {
                Part::of_symbol(symbol, offset, relocation)
            }
            _ => Part::ABSENT,
        };
        out.code.clear();
        out.patches.clear();
        let (start, parts) =
            (out.mark(), instruction.operands().iter().map(part).collect::<SmallVec<[Part; 8]>>());
        (native.encode)(out, instruction.opcode().instruction().unwrap_or_default() as u16, &parts);
        out.undo_failed(start);
        (out.code.len() as u32 / bytes).max(1)
    }
}

pub struct Isa {
    pub subtarget: Subtarget,
    pub tables: &'static Tables,
    pub registers: Registers,
    pub native: Option<&'static Native>,
    pub roles: RoleMarks,
    opcodes: Vec<OpcodeFacts>,
    /// Each is sorted by width.
    moves: Vec<&'static Template>,
    spills: Vec<&'static Template>,
    reloads: Vec<&'static Template>,
    steps: Vec<&'static StepInfo>,
    parts: Vec<Part>,
    /// For each instruction, unless the target has no pairs.
    plain: Vec<Option<PlainAccess>>,
    /// The instruction that only jumps to a block.
    pub jump: u32,
    /// Spills reach this far into the frame.
    pub reach: u64,
}

impl Isa {
    /// It is made once for each process.
    pub fn of(subtarget: Subtarget) -> Result<&'static Isa> {
        static KNOWN: Mutex<Vec<(Features, &Isa)>> = Mutex::new(Vec::new());
        let (features, target) = (subtarget.feature_set(), subtarget.target());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |own: &&(Features, &Isa)| {
            own.0 == features && std::ptr::eq(own.1.subtarget.target(), target)
        };
        if let Some(&(_, isa)) = known.iter().find(is_same) {
            return Ok(isa);
        }
        let isa = Box::leak(Box::new(Isa::new(for_machine_code(subtarget))?));
        known.push((features, isa));
        Ok(isa)
    }

    fn new(subtarget: Subtarget) -> Result<Isa> {
        let (target, features) = (subtarget.target(), subtarget.feature_set());
        let (tables, native) = (Tables::of(target), Compiled::of(target).native);
        let usable = |list: fn(&'static Native) -> &'static [Template]| {
            let mut usable: Vec<_> = native
                .map_or(&[][..], list)
                .iter()
                .filter(|own| features.contains(own.features))
                .collect();
            usable.sort_by_key(|own| target.class_bits(own.classes[0]));
            usable
        };
        let is_jump = |info: &InstructionInfo| {
            info.kind == InstructionKind::Jump
                && info.results.is_empty()
                && info.operands == [OperandInfo::Label]
        };
        let reach_of = |own: &&Template| {
            let position = own.operands.iter().position(|own| matches!(own, Filling::Offset))?;
            let OperandInfo::Immediate(field) =
                *tables.instructions[own.instruction as usize].operands.get(position)?
            else {
                return None;
            };
            (4..62)
                .take_while(|&bit| tables.fields[field as usize].holds(1 << bit))
                .last()
                .map(|bit| 1 << bit)
        };
        let registers = Registers::new(subtarget)?;
        let mut isa = Isa {
            roles: RoleMarks::new(&registers),
            opcodes: OpcodeFacts::all(&registers, native),
            plain: Vec::new(),
            reach: usable(|native| native.spills).iter().filter_map(reach_of).min().unwrap_or(0),
            subtarget,
            tables,
            registers,
            native,
            moves: usable(|native| native.moves),
            spills: usable(|native| native.spills),
            reloads: usable(|native| native.reloads),
            steps: native
                .map_or(&[][..], |native| native.steps)
                .iter()
                .filter(|own| features.contains(own.features))
                .collect(),
            parts: target
                .registers()
                .map(|own| Part::of_register(own, target.hardware_number(own).unwrap_or(0)))
                .collect(),
            jump: tables.instructions.iter().position(is_jump).map_or(NONE, |index| index as u32),
        };
        isa.find_pairs();
        Ok(isa)
    }

    fn find_pairs(&mut self) {
        let loads = self.reloads.iter().map(|&own| (own, FrameStep::LoadPair));
        for (template, step) in
            loads.chain(self.spills.iter().map(|&own| (own, FrameStep::StorePair)))
        {
            let position = |is_it: fn(&Filling) -> bool| {
                template.operands.iter().position(is_it).unwrap_or_default() as u8
            };
            let Some(step) = self.steps(step).find(|own| own.classes[0] == template.classes[0])
            else {
                continue;
            };
            self.plain.resize(self.tables.instructions.len(), None);
            self.plain[template.instruction as usize] = Some(PlainAccess {
                step,
                is_load: step.step == FrameStep::LoadPair,
                bytes: (self.registers.class(template.classes[0]).bits / 8) as u8,
                register: position(|own| matches!(own, Filling::To | Filling::From)),
                base: position(|own| matches!(own, Filling::Base)),
                offset: position(|own| matches!(own, Filling::Offset)),
            });
        }
    }

    pub fn has_pairs(&self) -> bool {
        !self.plain.is_empty()
    }

    #[inline]
    pub fn plain_access(&self, instruction: usize) -> Option<PlainAccess> {
        *self.plain.get(instruction)?
    }

    #[inline]
    pub fn pairable(&self, instruction: Instruction) -> Option<PlainAccess> {
        let plain = self.plain_access(instruction.opcode().instruction()?)?;
        instruction
            .memory_access()
            .filter(|access| !access.volatile && access.ordering == Ordering::Plain)
            .map(|_| plain)
    }

    #[inline]
    pub fn info(&self, opcode: Opcode) -> Option<&'static InstructionInfo> {
        self.facts(opcode).info
    }

    #[inline]
    pub fn traits(&self, opcode: Opcode) -> &'static Traits {
        self.facts(opcode).traits
    }

    #[inline]
    pub fn facts(&self, opcode: Opcode) -> &OpcodeFacts {
        &self.opcodes[opcode.index()]
    }

    #[inline]
    pub fn part(&self, register: Register) -> Part {
        self.parts[register.index()]
    }

    pub fn native(&self) -> Result<&'static Native> {
        self.native.ok_or_else(|| unsupported(format!("{} has no encodings", self.tables.name)))
    }

    /// That of an instruction or a step, by its number for the encoder.
    pub fn name(&self, index: u16) -> &'static str {
        let step =
            || self.steps.iter().find(|own| own.index == index).map_or("", |own| own.step.name());
        self.tables.instructions.get(index as usize).map_or_else(step, |info| info.name)
    }

    #[cold]
    pub fn unencodable(&self, index: u16, reason: &str) -> isel_core::Error {
        unsupported(format!("`{}` cannot be encoded: {reason}", self.name(index)))
    }

    /// Makes these the operands of the branch that is taken when this one is not, and gives that.
    pub fn invert(&self, branch: u16, parts: &mut [Part]) -> Option<u16> {
        let traits = &self.native?.traits[branch as usize];
        let inverse = traits.inverse?;
        if let Some((position, bits)) = traits.flip {
            parts[position as usize] = Part::number(parts[position as usize].value() ^ bits as i64);
        }
        Some(inverse)
    }

    pub fn dwarf_number(&self, register: Register) -> Option<gimli::Register> {
        let is_same = |&other: &Register| {
            other == register
                || self.registers.cells_of(other) & self.registers.cells_of(register) != 0
        };
        let mut lists = self.native?.settings.dwarf.iter();
        lists.find_map(|(list, first)| {
            Some(gimli::Register(first + list.iter().position(is_same)? as u16))
        })
    }

    pub fn pointer_bytes(&self) -> u32 {
        self.registers.target.pointer_type(0).map_or(8, |ty| ty.bytes())
    }

    fn narrowest(
        &self,
        list: &[&'static Template],
        sites: [Site; 2],
        bits: u32,
    ) -> Option<(&'static Template, [Register; 2])> {
        let mut wide_enough =
            list.iter().filter(|own| self.registers.class(own.classes[0]).bits >= bits);
        wide_enough.find_map(|&own| {
            Some((
                own,
                [
                    self.registers.at(own.classes[0], sites[0])?,
                    self.registers.at(own.classes[1], sites[1])?,
                ],
            ))
        })
    }

    /// The instruction that copies at least these bits, and the registers as it names them.
    #[inline]
    pub fn mover(
        &self,
        to: Register,
        from: Register,
        bits: u32,
    ) -> Option<(&'static Template, [Register; 2])> {
        self.narrowest(&self.moves, [to, from].map(|own| self.registers.site(own)), bits)
    }

    /// The same, for a store to the frame or a load from it. Both have the same width.
    #[inline]
    pub fn transfer(
        &self,
        register: Register,
        bits: u32,
        is_load: bool,
    ) -> Option<(&'static Template, Register)> {
        let sites = [self.registers.site(register); 2];
        let (mut load, mut store) = (
            self.narrowest(&self.reloads, sites, bits)?,
            self.narrowest(&self.spills, sites, bits)?,
        );
        let width = |own: &Template| self.registers.class(own.classes[0]).bits;
        while width(load.0) != width(store.0) {
            let bits = width(load.0).max(width(store.0));
            (load, store) = (
                self.narrowest(&self.reloads, sites, bits)?,
                self.narrowest(&self.spills, sites, bits)?,
            );
        }
        Some(if is_load { (load.0, load.1[0]) } else { (store.0, store.1[0]) })
    }

    /// How much room those bits take in the frame. A tuple may go member by member.
    pub fn slot_bytes(&self, register: Register, bits: u32) -> Option<u32> {
        if let Some((template, _)) = self.transfer(register, bits, false) {
            return Some(
                self.registers.class(template.classes[0]).bits.div_ceil(8).next_power_of_two(),
            );
        }
        let members =
            Some(self.registers.stretches(register)).filter(|members| members.len() > 1)?;
        members.iter().try_fold(0, |end: u32, own| {
            Some(end.max(own.start / 8 + self.slot_bytes(own.register, own.bits)?))
        })
    }

    #[inline]
    pub fn steps(&self, step: FrameStep) -> impl Iterator<Item = &'static StepInfo> {
        self.steps.iter().copied().filter(move |own| own.step == step)
    }

    /// The first form of a step that takes these registers.
    pub fn step_for(&self, step: FrameStep, registers: &[Register]) -> Option<&'static StepInfo> {
        let has = |(&class, &register)| {
            self.registers.at(class, self.registers.site(register)) == Some(register)
        };
        self.steps(step).find(|own| {
            own.classes.len() == registers.len() && own.classes.iter().zip(registers).all(has)
        })
    }
}

//! Checks that an instruction has the operands that its opcode asks for.

use super::{Check, Verifier, require};
use crate::machine::{Instruction, LaneMask, Operand, VirtualRegister};
use crate::target::tables::{InstructionInfo, OperandInfo};
use crate::target::{Class, Opcode, Role, Subreg};
use isel_ops::instruction::Writing;

impl Verifier<'_> {
    pub(super) fn bits(&self, register: VirtualRegister) -> u32 {
        self.function.target.class_bits(self.function.class(register))
    }

    pub(super) fn part_class(&self, class: Class, part: Subreg) -> Result<Class, String> {
        let target = self.function.target;
        target.named_class(class, part).ok_or_else(|| {
            format!("{} has no {}", target.class_name(class), target.subreg_name(part))
        })
    }

    fn check_part(&self, whole: VirtualRegister, part: Subreg, value: VirtualRegister) -> Check {
        let class = self.part_class(self.function.class(whole), part)?;
        require(
            self.function.target.class_bits(class) == self.bits(value),
            "a part has the wrong size",
        )
    }

    pub(super) fn check_shape(&self, instruction: Instruction) -> Check {
        use Operand::{Def, Part, Subreg, Use};
        let target = self.function.target;
        match (instruction.opcode(), instruction.operands()) {
            (Opcode::PHI | Opcode::BARRIER | Opcode::ASSEMBLY, _)
            | (Opcode::IMPLICIT_DEF, [Def(_)]) => Ok(()),
            (Opcode::COPY | Opcode::FREEZE, &[Def(to), Use(from)]) => {
                require(self.bits(to) == self.bits(from), "it copies between sizes")
            }
            (Opcode::COPY, &[Def(to), Part(from, part)]) => self.check_part(from, part, to),
            (
                Opcode::COPY,
                [Def(_), Operand::Physical(_, Role::Use)]
                | [Operand::Physical(_, Role::Def), Use(_) | Operand::Physical(_, Role::Use)],
            ) => Ok(()),
            (Opcode::SUBREG_TO_REG, &[Def(whole), _, Use(value), Subreg(part)]) => {
                self.check_zeroed(whole, value)?;
                self.check_part(whole, part, value)
            }
            (Opcode::INSERT_SUBREG, &[Def(whole), Use(old), Use(value), Subreg(part)]) => {
                require(self.bits(whole) == self.bits(old), "the old value has another size")?;
                self.check_part(whole, part, value)
            }
            (Opcode::REG_SEQUENCE, [Def(whole), parts @ ..]) => {
                let mut written = LaneMask::NONE;
                parts.chunks(2).try_for_each(|pair| {
                    let [Use(value), Subreg(part)] = *pair else {
                        return Err("a part is malformed".to_owned());
                    };
                    let lanes = LaneMask::of_subreg(target, part);
                    require(written & lanes == LaneMask::NONE, "its parts overlap")?;
                    written = written | lanes;
                    self.check_part(*whole, part, value)
                })
            }
            (opcode, operands) => {
                let info = target.instruction_info(opcode).filter(|info| !info.is_compound);
                self.check_operands(info.ok_or("its operands are malformed")?, operands)?;
                require(
                    self.function.has_declared_implicit(opcode, operands),
                    "it lacks a fixed or implicit register that it is declared with",
                )
            }
        }
    }

    fn check_operands(&self, info: &InstructionInfo, operands: &[Operand]) -> Check {
        let declared =
            info.results.iter().chain(info.operands).filter(|kind| kind.implicit().is_none());
        let explicit = operands.iter().filter(|operand| !operand.is_implicit());
        let results = info.results.iter().filter(|kind| kind.implicit().is_none()).count();
        let is_result = |operand: &Operand| {
            matches!(operand, Operand::Def(_) | Operand::Physical(_, Role::Def))
        };
        let (wanted, given) = (declared.clone().count(), explicit.clone().count());
        let passes_more = self.function.frame.positions.is_some() && info.has_effect;
        require(
            wanted == given || (passes_more && wanted < given),
            "it has the wrong number of operands",
        )?;
        let is_in_place = |(position, operand)| is_result(operand) == (position < results);
        require(
            passes_more || explicit.clone().enumerate().all(is_in_place),
            "it has the wrong number of results",
        )?;
        declared.zip(explicit).try_for_each(|pair| match pair {
            (
                OperandInfo::Register(class) | OperandInfo::Base(class),
                Operand::Def(register) | Operand::Use(register),
            ) => {
                let own = self.function.class(*register);
                require(
                    self.function.target.common_subclass(own, *class) == Some(own),
                    "a register is not within its operand's class",
                )
            }
            (
                OperandInfo::Register(class) | OperandInfo::Base(class),
                Operand::Physical(register, _),
            ) => {
                let listed = self.function.target.class_registers(*class);
                require(
                    listed.is_empty() || listed.contains(register),
                    "a register is not within its operand's class",
                )
            }
            (OperandInfo::Register(_) | OperandInfo::Base(_), Operand::NoRegister)
            | (OperandInfo::Base(_), Operand::Slot(_))
            | (OperandInfo::Immediate(_), Operand::Immediate(_) | Operand::Symbol { .. })
            | (OperandInfo::Label, Operand::Block(_)) => Ok(()),
            (OperandInfo::Base(_), Operand::Symbol { offset: 0, .. })
                if self.function.target.device().has_records =>
            {
                Ok(())
            }
            _ => Err("an operand is of the wrong kind".to_owned()),
        })
    }

    /// Ties and early clobbers, as far as physical registers and widths decide them.
    pub(super) fn check_writing(&self, instruction: Instruction) -> Check {
        let (target, operands) = (self.function.target, instruction.operands());
        instruction.writing().into_iter().try_for_each(|(result, writing)| match (writing, operands[result]) {
            (Writing::Tied(tied), result) => match (result, operands.get(tied as usize).copied()) {
                (Operand::Def(result), Some(Operand::Use(source))) => {
                    require(self.bits(result) == self.bits(source), "a result is tied to an operand of another size")
                }
                (Operand::Physical(result, _), Some(Operand::Physical(source, _))) => {
                    require(result == source, "a result and the operand that it is tied to are different registers")
                }
                _ => Err("a result and the operand that it is tied to must both be virtual, or one physical register".to_owned()),
            },
            (Writing::Early | Writing::Temporary, Operand::Physical(early, _)) => {
                let overlaps = |(position, operand): (usize, &Operand)| {
                    position != result && operand.physical().is_some_and(|other| target.registers_overlap(early, other))
                };
                require(!operands.iter().enumerate().any(overlaps), "a result that is written early overlaps another operand")
            }
            _ => Ok(()),
        })
    }

    fn check_zeroed(&self, whole: VirtualRegister, part: VirtualRegister) -> Check {
        let (target, class) = (self.function.target, self.function.class(whole));
        let definition = self.definitions[part.index()].map(|definition| definition.opcode);
        let zeroes = definition.and_then(|opcode| target.instruction_info(opcode)?.zeroes);
        require(
            zeroes.is_some_and(|zeroed| target.common_subclass(zeroed, class).is_some()),
            "the instruction that defines its part does not zero the rest",
        )
    }
}

//! The instructions that only move lanes, and where they move them.

use super::{InstructionData, LaneMask, MachineFunction, Operand, VirtualRegister, span};
use crate::target::{Opcode, Subreg};
use smallvec::SmallVec;

/// Lanes of a result that come from one register.
#[derive(Clone, Copy)]
pub(super) struct Flow {
    pub source: VirtualRegister,
    /// As lanes of the result.
    pub lanes: LaneMask,
    /// How much higher a lane lies in the result than in the source.
    pub shift: i32,
}

impl Flow {
    /// The lanes of the result that these lanes of the source become.
    pub fn forward(self, lanes: LaneMask) -> LaneMask {
        lanes.shifted(self.shift) & self.lanes
    }

    /// The lanes of the source that these lanes of the result come from.
    pub fn backward(self, lanes: LaneMask) -> LaneMask {
        (lanes & self.lanes).shifted(-self.shift)
    }
}

/// What a copy, phi, sequence or insertion does. Lanes that no flow brings are undefined.
pub(super) struct Move {
    pub result: VirtualRegister,
    /// One for each register that it reads, in the order of its operands.
    pub flows: SmallVec<[Flow; 4]>,
}

impl MachineFunction {
    #[inline]
    pub(super) fn operands_of(&self, instruction: &InstructionData) -> &[Operand] {
        &self.operands[span(&instruction.operands)]
    }

    pub(super) fn all_lanes(&self, register: VirtualRegister) -> LaneMask {
        LaneMask::of_class(self.target, self.class(register))
    }

    /// `None` for an instruction that computes, and for one that moves parts of a byte.
    pub(super) fn as_move(&self, instruction: &InstructionData) -> Option<Move> {
        use Operand::{Def, Part, Use};
        if instruction.opcode.instruction().is_some() {
            return None;
        }
        let [Def(result), ref inputs @ ..] = *self.operands_of(instruction) else { return None };
        let whole = |source| Flow { source, lanes: self.all_lanes(result), shift: 0 };
        let part = |source, index: Subreg| {
            let bits = self.target.subreg_bits(index);
            let (shift, is_bytes) =
                (bits.start as i32 / 8, (bits.start | bits.end).is_multiple_of(8));
            is_bytes.then(|| Flow { source, lanes: LaneMask::of_bits(bits), shift })
        };
        let mut flows = SmallVec::new();
        match (instruction.opcode, inputs) {
            (Opcode::IMPLICIT_DEF, _) => {}
            (Opcode::COPY, &[Use(source)]) => flows.push(whole(source)),
            (Opcode::COPY, &[Part(source, index)]) => {
                flows.push(Flow { shift: -part(source, index)?.shift, ..whole(source) })
            }
            (Opcode::INSERT_SUBREG, &[Use(old), Use(source), Operand::Subreg(index)]) => {
                let (old, new) = (whole(old), part(source, index)?);
                flows.extend([Flow { lanes: old.lanes.without(new.lanes), ..old }, new]);
            }
            (Opcode::PHI | Opcode::REG_SEQUENCE, _) => {
                for pair in inputs.chunks(2) {
                    flows.push(match *pair {
                        [Use(source), Operand::Subreg(index)] => part(source, index)?,
                        [Use(source), _] => whole(source),
                        _ => return None,
                    });
                }
            }
            _ => return None,
        }
        Some(Move { result, flows })
    }
}

impl Operand {
    /// The virtual register that it reads, wholly or in part.
    #[inline]
    pub(super) fn read(self) -> Option<VirtualRegister> {
        match self {
            Operand::Use(register) | Operand::Part(register, _) => Some(register),
            _ => None,
        }
    }

    /// The virtual register that it defines.
    #[inline]
    pub(super) fn defined(self) -> Option<VirtualRegister> {
        if let Operand::Def(register) = self { Some(register) } else { None }
    }
}

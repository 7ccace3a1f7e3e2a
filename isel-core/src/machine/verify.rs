//! Checks a machine function without knowing how it was made.

use super::{Instruction, LaneMask, MachineBlock, MachineFunction, Operand, VirtualRegister};
use crate::cfg::{Block, Cfg};
use crate::error::{Error, ErrorKind};
use crate::symbol::Symbol;
use crate::target::tables::{InstructionInfo, OperandInfo};
use crate::target::{Class, Opcode, Register, Role, Subreg};

type Check = Result<(), String>;

fn require(holds: bool, problem: &str) -> Check {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

struct Verifier<'a> {
    function: &'a MachineFunction,
    cfg: Cfg,
    /// The block and position of each register's definition.
    definitions: Vec<Option<(Block, usize)>>,
}

impl MachineFunction {
    /// Checks SSA form, operand kinds and classes, subregisters, the lifetime of flags, phis and
    /// the order and targets of branches. A failure is a fault in a target or in the core.
    pub fn verify(&self) -> Result<(), Error> {
        let count = self.blocks.iter().map(|block| block.id.index() + 1).max().unwrap_or(1);
        let mut blocks = vec![None; count];
        self.blocks().for_each(|block| blocks[block.id().index()] = Some(block));
        if self
            .successors
            .iter()
            .any(|edge| blocks.get(edge.block.index()).is_none_or(Option::is_none))
        {
            return Err(Error::new(
                ErrorKind::Malformed,
                "a successor is not a block of the function",
            ));
        }
        let mut verifier = Verifier {
            function: self,
            cfg: Cfg::default(),
            definitions: vec![None; self.classes.len()],
        };
        verifier.cfg.compute(count, |block, index| {
            Some(blocks[block.index()]?.successors().get(index)?.block)
        });
        for pass in [Verifier::note_definitions, Verifier::check_block] {
            for block in self.blocks() {
                pass(&mut verifier, block).map_err(|problem| {
                    Error::new(
                        ErrorKind::Malformed,
                        format!("block{}: {problem}", block.id().index()),
                    )
                })?;
            }
        }
        Ok(())
    }
}

impl Verifier<'_> {
    fn note_definitions(&mut self, block: MachineBlock) -> Check {
        require(self.cfg.is_reachable(block.id()), "it cannot be reached")?;
        for (position, instruction) in block.instructions().enumerate() {
            for operand in instruction.operands() {
                if let Operand::Def(register) = operand
                    && self.definitions[register.index()].replace((block.id(), position)).is_some()
                {
                    return Err(format!("`{instruction}`: the register is defined twice"));
                }
            }
        }
        Ok(())
    }

    fn info(&self, instruction: Instruction) -> Option<&'static InstructionInfo> {
        instruction
            .opcode()
            .instruction()
            .map(|index| &self.function.target.tables.instructions[index])
    }

    fn check_block(&mut self, block: MachineBlock) -> Check {
        let (mut in_phis, mut in_terminators) = (true, false);
        let mut live_flags: Vec<Register> = Vec::new();
        let mut successors: Vec<Block> = block.successors().iter().map(|edge| edge.block).collect();
        successors.sort_unstable();
        for (position, instruction) in block.instructions().enumerate() {
            let is_phi = instruction.opcode() == Opcode::PHI;
            let is_terminator = self.info(instruction).is_some_and(|info| info.is_terminator);
            let checked = require(in_phis || !is_phi, "a phi follows another instruction")
                .and_then(|()| require(is_terminator || !in_terminators, "it follows a terminator"))
                .and_then(|()| {
                    if is_phi {
                        self.check_phi(block.id(), instruction)
                    } else {
                        self.check_uses(block.id(), position, instruction, &successors)
                    }
                })
                .and_then(|()| self.check_shape(instruction))
                .and_then(|()| self.track_flags(instruction, &mut live_flags));
            checked.map_err(|problem| format!("`{instruction}`: {problem}"))?;
            (in_phis, in_terminators) = (is_phi, is_terminator);
        }
        require(in_terminators || successors.is_empty(), "it has successors but no terminator")
    }

    fn check_use(&self, register: VirtualRegister, block: Block, position: usize) -> Check {
        let reaches = self.definitions.get(register.index()).copied().flatten().is_some_and(
            |(home, place)| {
                if home == block { place < position } else { self.cfg.dominates(home, block) }
            },
        );
        require(reaches, "a register's definition does not dominate its use")
    }

    fn check_uses(
        &self,
        block: Block,
        position: usize,
        instruction: Instruction,
        successors: &[Block],
    ) -> Check {
        let is_successor = |to: &Block| successors.binary_search(to).is_ok();
        instruction.operands().iter().try_for_each(|&operand| match operand {
            Operand::Use(register) => self.check_use(register, block, position),
            Operand::Part(register, part) => {
                self.check_use(register, block, position)?;
                self.part_class(self.function.class(register), part).map(drop)
            }
            Operand::Block(to) => {
                require(is_successor(&to), "it branches to a block that is not a successor")
            }
            Operand::Symbol { symbol: Symbol::JumpTable(index), .. } => require(
                self.function.jump_tables()[index as usize].iter().all(is_successor),
                "its table has a block that is not a successor",
            ),
            _ => Ok(()),
        })
    }

    fn check_phi(&self, block: Block, phi: Instruction) -> Check {
        let [Operand::Def(result), inputs @ ..] = phi.operands() else {
            return Err("it has no result".to_owned());
        };
        let mut sources = Vec::new();
        for input in inputs.chunks(2) {
            let [Operand::Use(register), Operand::Block(from)] = *input else {
                return Err("an input is malformed".to_owned());
            };
            self.check_use(register, from, usize::MAX)?;
            require(self.bits(register) == self.bits(*result), "an input has another size")?;
            sources.push(from);
        }
        let mut predecessors: Vec<Block> = self.cfg.predecessors(block).collect();
        predecessors.sort_unstable();
        sources.sort_unstable();
        require(sources == predecessors, "its inputs are not one for each predecessor")
    }

    fn bits(&self, register: VirtualRegister) -> u32 {
        self.function.target.class_bits(self.function.class(register))
    }

    fn part_class(&self, class: Class, part: Subreg) -> Result<Class, String> {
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

    fn check_shape(&self, instruction: Instruction) -> Check {
        use Operand::{Def, Part, Subreg, Use};
        let target = self.function.target;
        match (instruction.opcode(), instruction.operands()) {
            (Opcode::PHI | Opcode::BARRIER, _) | (Opcode::IMPLICIT_DEF, [Def(_)]) => Ok(()),
            (Opcode::COPY | Opcode::FREEZE, &[Def(to), Use(from)]) => {
                require(self.bits(to) == self.bits(from), "it copies between sizes")
            }
            (Opcode::COPY, &[Def(to), Part(from, part)]) => self.check_part(from, part, to),
            (
                Opcode::COPY,
                [Def(_), Operand::Physical(_, Role::Use)]
                | [Operand::Physical(_, Role::Def), Use(_)],
            ) => Ok(()),
            (Opcode::SUBREG_TO_REG, &[Def(whole), _, Use(value), Subreg(part)]) => {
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
            (_, operands) => self.check_operands(
                self.info(instruction).ok_or("its operands are malformed")?,
                operands,
            ),
        }
    }

    fn check_operands(&self, info: &InstructionInfo, operands: &[Operand]) -> Check {
        let is_explicit = |operand: &&Operand| match operand {
            Operand::Physical(_, role) => !role.is_implicit(),
            other => !matches!(other, Operand::Preserved(_)),
        };
        let declared = info
            .results
            .iter()
            .chain(info.operands)
            .filter(|kind| !matches!(kind, OperandInfo::Flags(_)));
        let explicit = operands.iter().filter(is_explicit);
        let (wanted, given) = (declared.clone().count(), explicit.clone().count());
        let passes_more = self.function.frame.positions.is_some() && info.has_effect;
        require(
            wanted == given || (passes_more && wanted < given),
            "it has the wrong number of operands",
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
                OperandInfo::Register(_) | OperandInfo::Base(_),
                Operand::Physical(..) | Operand::NoRegister,
            )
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

    /// Flags must be set in the same block, with no call or other writer in between.
    fn track_flags(&self, instruction: Instruction, live: &mut Vec<Register>) -> Check {
        for operand in self.info(instruction).map_or(&[][..], |info| info.operands) {
            if let OperandInfo::Flags(register) = operand {
                require(live.contains(register), "it reads flags that are not set for it")?;
            }
        }
        for operand in instruction.operands() {
            match operand {
                Operand::Physical(register, Role::ImplicitDef) if !live.contains(register) => {
                    live.push(*register)
                }
                Operand::Physical(register, Role::Clobber) => {
                    live.retain(|other| other != register)
                }
                Operand::Preserved(_) => live.clear(),
                _ => {}
            }
        }
        Ok(())
    }
}

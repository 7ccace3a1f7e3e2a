//! Checks a machine function without knowing how it was made.

mod physical;
mod shape;
#[cfg(test)]
mod tests;

use super::{Instruction, MachineBlock, MachineFunction, Operand, VirtualRegister};
use crate::cfg::{Block, Cfg};
use crate::error::{Error, ErrorKind};
use crate::symbol::Symbol;
use crate::target::{Class, Opcode};
use physical::PhysicalValues;

type Check = Result<(), String>;

fn require(holds: bool, problem: &str) -> Check {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

struct Verifier<'a> {
    function: &'a MachineFunction,
    cfg: Cfg,
    /// One more than the highest number of a block.
    blocks: usize,
    /// For each register.
    definitions: Vec<Option<Definition>>,
    physical: PhysicalValues<'a>,
}

#[derive(Clone, Copy)]
struct Definition {
    block: Block,
    position: usize,
    opcode: Opcode,
}

impl MachineFunction {
    /// Checks SSA form, phis, and the order and targets of branches; operand kinds, classes and
    /// subregisters; ties, early clobbers, and fixed and implicit registers; and that nothing
    /// overwrites a physical register, or one that overlaps it, while it is live.
    ///
    /// A failure is a fault in a target, in an edit or in the core.
    pub fn verify(&self) -> Result<(), Error> {
        let positions = self.block_positions();
        let exists = |block: Block| positions.get(block.index()).is_some_and(Option::is_some);
        if !self.successors.iter().all(|edge| exists(edge.block)) {
            return Err(Error::new(
                ErrorKind::Malformed,
                "a successor is not a block of the function",
            ));
        }
        self.check_classes().map_err(|problem| Error::new(ErrorKind::Malformed, problem))?;
        let mut verifier = Verifier {
            function: self,
            cfg: self.find_cfg(&positions),
            blocks: positions.len(),
            definitions: vec![None; self.classes.len()],
            physical: PhysicalValues::new(self),
        };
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

    fn check_classes(&self) -> Check {
        let (target, subtarget) = (self.target, self.subtarget());
        let mut is_used = vec![false; target.tables.classes.len()];
        self.classes.iter().for_each(|class| is_used[class.index()] = true);
        let is_taken = |&class: &Class| {
            let registers = target.class_registers(class);
            !registers.is_empty()
                && registers.iter().all(|&register| subtarget.is_reserved(register))
        };
        match target.classes().filter(|class| is_used[class.index()]).find(is_taken) {
            Some(class) => Err(format!(
                "a value needs a register of `{}`, which are all reserved",
                target.class_name(class)
            )),
            None => Ok(()),
        }
    }
}

impl Verifier<'_> {
    fn note_definitions(&mut self, block: MachineBlock) -> Check {
        require(self.cfg.is_reachable(block.id()), "it cannot be reached")?;
        for (position, instruction) in block.instructions().enumerate() {
            for operand in instruction.operands() {
                if let Operand::Def(register) = operand
                    && self.definitions[register.index()]
                        .replace(Definition {
                            block: block.id(),
                            position,
                            opcode: instruction.opcode(),
                        })
                        .is_some()
                {
                    return Err(format!("`{instruction}`: the register is defined twice"));
                }
            }
        }
        Ok(())
    }

    fn check_block(&mut self, block: MachineBlock) -> Check {
        let (mut in_phis, mut in_terminators) = (true, false);
        self.physical.start_block(block.live_ins());
        let mut successors: Vec<Block> = block.successors().iter().map(|edge| edge.block).collect();
        successors.sort_unstable();
        for (position, instruction) in block.instructions().enumerate() {
            let is_phi = instruction.opcode() == Opcode::PHI;
            let is_terminator = instruction.kind().is_terminator();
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
                .and_then(|()| self.check_writing(instruction))
                .and_then(|()| self.physical.step(instruction, position));
            checked.map_err(|problem| format!("`{instruction}`: {problem}"))?;
            (in_phis, in_terminators) = (is_phi, is_terminator);
        }
        require(in_terminators || successors.is_empty(), "it has successors but no terminator")
    }

    fn check_use(&self, register: VirtualRegister, block: Block, position: usize) -> Check {
        let reaches = self.definitions.get(register.index()).copied().flatten().is_some_and(
            |Definition { block: home, position: place, .. }| {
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
            require(
                from.index() < self.blocks && self.cfg.is_reachable(from),
                "its inputs are not one for each predecessor",
            )?;
            self.check_use(register, from, usize::MAX)?;
            require(self.bits(register) == self.bits(*result), "an input has another size")?;
            sources.push(from);
        }
        let mut predecessors: Vec<Block> = self.cfg.predecessors(block).collect();
        predecessors.sort_unstable();
        sources.sort_unstable();
        require(sources == predecessors, "its inputs are not one for each predecessor")
    }
}

//! Finds the calls and returns before which the steps `release` and `release_all` must stand.

use crate::allocate::{Allocation, Input, Step};
use crate::registers::{Cells, each_cell};
use isel_core::__private::{FrameStep, InstructionKind, StepInfo};
use isel_core::Register;
use isel_core::machine::{Operand, Role};

/// A step and its register, for the instruction with this number. They are sorted.
pub type Releases = Vec<(u32, &'static StepInfo, Register)>;

pub fn find(input: Input, allocation: &Allocation) -> Releases {
    let Input { function, flow, isa, .. } = input;
    let mut found = Vec::new();
    for step in isa.steps(FrameStep::Release).chain(isa.steps(FrameStep::ReleaseAll)) {
        let tracker = Tracker { input, allocation, step };
        let may_be_written = isa.registers.class(step.classes[0]).allowed & allocation.written != 0;
        if !may_be_written
            || (step.step == FrameStep::ReleaseAll
                && !function.register_classes().contains(&step.classes[0]))
        {
            continue;
        }
        let mut dirty = vec![0; flow.blocks.len()];
        dirty[0] = function.live_ins().iter().fold(0, |cells, &own| cells | tracker.cells(own));
        let (mut pending, mut is_pending): (Vec<u32>, _) =
            ((0..flow.blocks.len() as u32).rev().collect(), vec![true; flow.blocks.len()]);
        while let Some(block) = pending.pop() {
            is_pending[block as usize] = false;
            let at_end =
                tracker.follow(allocation.of_block(block), dirty[block as usize], &mut Vec::new());
            for edge in flow.blocks[block as usize].edges.clone() {
                let (arriving, to) = (
                    tracker.follow(allocation.of_edge(edge), at_end, &mut Vec::new()),
                    flow.edges[edge as usize].to,
                );
                if arriving & !dirty[to as usize] != 0
                    && !std::mem::replace(&mut is_pending[to as usize], true)
                {
                    pending.push(to);
                }
                dirty[to as usize] |= arriving;
            }
        }
        (0..).zip(dirty).for_each(|(block, dirty)| {
            _ = tracker.follow(allocation.of_block(block), dirty, &mut found)
        });
    }
    found.sort_by_key(|own| own.0);
    found
}

struct Tracker<'a> {
    input: Input<'a>,
    allocation: &'a Allocation,
    step: &'static StepInfo,
}

impl Tracker<'_> {
    /// None, unless the register is of the step's class.
    fn cells(&self, register: Register) -> Cells {
        let registers = &self.input.isa.registers;
        if registers.at(self.step.classes[0], registers.site(register)) == Some(register) {
            registers.cells_of(register)
        } else {
            0
        }
    }

    /// Gives the cells that may be in use afterwards.
    fn follow(&self, steps: &[Step], dirty: Cells, found: &mut Releases) -> Cells {
        steps.iter().fold(dirty, |dirty, step| match *step {
            Step::Remake { to, .. } | Step::Move { to, .. } | Step::Reload { to, .. } => {
                dirty | self.cells(to)
            }
            Step::Spill { .. } => dirty,
            Step::Instruction { id, registers, .. } => {
                self.instruction(id, &self.allocation.registers[registers as usize..], dirty, found)
            }
        })
    }

    fn instruction(
        &self,
        id: u32,
        assigned: &[Register],
        mut dirty: Cells,
        found: &mut Releases,
    ) -> Cells {
        let Input { function, isa, .. } = self.input;
        let (instruction, mut convention, [mut passed, mut written]) =
            (function.instruction_at(id as usize), function.convention(), [0; 2]);
        for (position, operand) in instruction.operands().iter().enumerate() {
            match *operand {
                Operand::Def(_) => written |= self.cells(assigned[position]),
                Operand::Physical(register, Role::Use | Role::ImplicitUse) => {
                    passed |= self.cells(register)
                }
                Operand::Physical(register, Role::Def | Role::ImplicitDef) => {
                    written |= self.cells(register)
                }
                Operand::Preserved(called) => convention = called,
                _ => {}
            }
        }
        if matches!(
            instruction.kind(),
            InstructionKind::Call | InstructionKind::TailCall | InstructionKind::Return
        ) {
            let kept = function
                .target()
                .preserved_set(convention)
                .iter()
                .fold(passed, |cells, &own| cells | self.cells(own));
            let (released, count) = match self.step.step {
                FrameStep::Release => (dirty & !kept, usize::MAX),
                _ => (if kept == 0 { dirty } else { 0 }, 1),
            };
            let registers = each_cell(released)
                .filter_map(|cell| isa.registers.at(self.step.classes[0], cell as u16));
            found.extend(registers.take(count).map(|register| (id, self.step, register)));
            dirty &= !released;
        }
        dirty | written
    }
}

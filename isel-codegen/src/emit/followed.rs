//! Follows some addresses through registers and spill slots, for a debugger.

use crate::allocate::{Allocation, Input, Step};
use crate::brief::Marks;
use crate::options::Origin;
use crate::registers::Cells;
use isel_core::__private::InstructionKind;
use isel_core::Register;
use isel_core::machine::{Operand, Role};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Register(Register),
    Slot(u32),
}

/// Each copy of an address, with the number of its origin.
pub type Copies = SmallVec<[(u32, Holder); 8]>;

#[derive(Clone, Copy)]
pub struct Follower<'a> {
    pub input: Input<'a>,
    pub allocation: &'a Allocation,
    pub origins: &'a [Origin],
}

impl Follower<'_> {
    /// What holds at the start of each block, whichever way it is reached.
    pub fn at_blocks(self) -> Vec<Option<Copies>> {
        let (flow, mut pending) = (self.input.flow, std::collections::BTreeSet::from([0]));
        let mut found: Vec<Option<Copies>> = vec![None; flow.blocks.len()];
        let arriving = (0..).zip(self.origins).filter_map(|(number, origin)| match *origin {
            Origin::Argument(register) => Some((number, Holder::Register(register))),
            _ => None,
        });
        found[0] = Some(arriving.collect());
        while let Some(block) = pending.pop_first() {
            let (mut copies, mut at_call) =
                (found[block as usize].clone().unwrap_or_default(), Copies::new());
            for &step in self.allocation.of_block(block) {
                self.before(step, &mut copies);
                if self.is_call(step).is_some_and(|marks| marks.contains(Marks::MAY_BE_SKIPPED)) {
                    at_call = copies.clone();
                }
                self.after(step, &mut copies);
            }
            for edge in flow.blocks[block as usize].edges.clone() {
                let own = flow.edges[edge as usize];
                let mut arriving = if own.unwinds { at_call.clone() } else { copies.clone() };
                self.allocation
                    .of_edge(edge)
                    .iter()
                    .for_each(|&step| self.after(step, &mut arriving));
                let known = &mut found[own.to as usize];
                let count = known.as_ref().map(Copies::len);
                let common = known.get_or_insert_with(|| arriving.clone());
                common.retain(|copy| arriving.contains(copy));
                pending.extend((count != Some(common.len())).then_some(own.to));
            }
        }
        found
    }

    fn is_call(self, step: Step) -> Option<Marks> {
        let Step::Instruction { id, marks, .. } = step else { return None };
        (self.input.function.instruction_at(id as usize).kind() == InstructionKind::Call)
            .then_some(marks)
    }

    /// While a call runs, a debugger finds only the registers that it preserves.
    pub fn before(self, step: Step, copies: &mut Copies) {
        let (Step::Instruction { id, .. }, function) = (step, self.input.function) else { return };
        for operand in function.instruction_at(id as usize).operands() {
            if let Operand::Preserved(convention) = *operand {
                copies.retain(|own| !matches!(own.1, Holder::Register(register) if !function.target().preserves(convention, register)));
            }
        }
    }

    pub fn after(self, step: Step, copies: &mut Copies) {
        let (to, from, bits) = match step {
            Step::Move { to, from, bits, .. } => {
                (Holder::Register(to), Holder::Register(from), bits)
            }
            Step::Spill { slot, from, bits } => (Holder::Slot(slot), Holder::Register(from), bits),
            Step::Reload { to, slot, bits } => (Holder::Register(to), Holder::Slot(slot), bits),
            Step::Remake { to, .. } => return self.overwrite(Holder::Register(to), copies),
            Step::Instruction { id, registers, .. } => {
                return self.instruction(id, registers, copies);
            }
        };
        let is_whole = bits as u32 >= 8 * self.input.isa.pointer_bytes();
        let moved = copies.iter().filter(|own| is_whole && self.overlap(own.1, from));
        let moved: Copies = moved.map(|own| (own.0, to)).collect();
        self.overwrite(to, copies);
        if !matches!(to, Holder::Register(own) if self.cells(own) & self.input.isa.registers.reserved != 0)
        {
            copies.extend(moved);
        }
    }

    fn instruction(self, id: u32, first: u32, copies: &mut Copies) {
        let (schedule, assigned) =
            (self.input.schedule, &self.allocation.registers[first as usize..]);
        for (position, operand) in
            self.input.function.instruction_at(id as usize).operands().iter().enumerate()
        {
            match *operand {
                Operand::Def(result) => {
                    let holder = Holder::Register(assigned[position]);
                    self.overwrite(holder, copies);
                    for (number, origin) in (0..).zip(self.origins) {
                        if matches!(*origin, Origin::Result(own) if schedule.name(own) == schedule.name(result))
                        {
                            copies.retain(|own| own.0 != number);
                            copies.push((number, holder));
                        }
                    }
                }
                Operand::Physical(register, Role::Def | Role::ImplicitDef | Role::Clobber) => {
                    self.overwrite(Holder::Register(register), copies)
                }
                _ => {}
            }
        }
    }

    fn cells(self, register: Register) -> Cells {
        self.input.isa.registers.cells_of(register)
    }

    fn overlap(self, a: Holder, b: Holder) -> bool {
        match (a, b) {
            (Holder::Register(a), Holder::Register(b)) => self.cells(a) & self.cells(b) != 0,
            _ => a == b,
        }
    }

    fn overwrite(self, holder: Holder, copies: &mut Copies) {
        copies.retain(|own| !self.overlap(own.1, holder));
    }
}

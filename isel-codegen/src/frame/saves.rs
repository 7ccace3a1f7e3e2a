//! The registers that a function saves, and where.

use super::Plan;
use crate::allocate::Input;
use crate::registers::Cells;
use crate::support::{Result, unsupported};
use isel_core::__private::{FrameStep, InstructionKind};
use isel_core::Register;
use isel_core::machine::{Operand, Role};
use smallvec::SmallVec;

/// A register, and how far below the caller's stack pointer it is saved.
pub type Saved = (Register, u64);

#[derive(Default)]
pub struct Saves {
    /// What each push takes, the lowest address first.
    pub pushes: SmallVec<[SmallVec<[Saved; 2]>; 10]>,
    /// Those that no push takes. They lie below the others.
    pub stores: SmallVec<[Saved; 4]>,
    /// How far below the caller's stack pointer the pushes start, and the stores end.
    pub start: u64,
    pub end: u64,
}

impl Saves {
    /// `above` is what lies between the caller's stack pointer and the first of them.
    pub fn of(input: Input, plan: &Plan, written: Cells, above: u64) -> Result<Saves> {
        let (isa, registers) = (input.isa, needed(input, plan, written));
        let (mut saves, mut rest) =
            (Saves { start: above, end: above, ..Saves::default() }, &registers[..]);
        let mut stored = SmallVec::<[Register; 4]>::new();
        while let [first, ref others @ ..] = *rest {
            let bytes = isa.registers.bits(first) as u64 / 8;
            let takes = |own: &[Register]| isa.step_for(FrameStep::Push, own).is_some();
            let pair = others.first().copied().filter(|&second| takes(&[second, first]));
            rest = &others[usize::from(pair.is_some())..];
            if pair.is_none() && !takes(&[first]) {
                stored.push(first);
                continue;
            }
            // Where two can be pushed at once, one takes as much room.
            saves.end += if takes(&[first, first]) { 2 * bytes } else { bytes };
            let lowest_first = pair.into_iter().chain([first]);
            saves.pushes.push(lowest_first.zip([saves.end, saves.end - bytes]).collect());
        }
        for register in stored {
            let name = || {
                unsupported(format!(
                    "`{}` cannot be saved",
                    isa.registers.target.register_name(register)
                ))
            };
            let bytes =
                isa.slot_bytes(register, isa.registers.bits(register)).ok_or_else(name)? as u64;
            saves.end =
                (saves.end + bytes).next_multiple_of(bytes.min(isa.tables.stack_align as u64));
            saves.stores.push((register, saves.end));
        }
        Ok(saves)
    }

    pub fn all(&self) -> impl Iterator<Item = Saved> {
        self.pushes.iter().flatten().chain(&self.stores).copied()
    }
}

/// From the highest address down. The return address and the frame pointer come first, as a record.
fn needed(input: Input, plan: &Plan, written: Cells) -> SmallVec<[Register; 20]> {
    let Input { function, isa, .. } = input;
    let (registers, target, convention) =
        (&isa.registers, function.target(), function.convention());
    let return_address = isa
        .native
        .and_then(|native| native.settings.return_address)
        .filter(|own| !own.is_pushed)
        .map(|own| own.register);
    let is_lost = |&own: &Register| {
        plan.is_calling || plan.frame_pointer.is_some() || registers.cells_of(own) & written != 0
    };
    let mut list: SmallVec<_> =
        return_address.filter(is_lost).into_iter().chain(plan.frame_pointer).collect();
    let mut settled = registers.cells_of_all(&list) | registers.reserved | result_cells(input);
    for &register in target.preserved_set(convention) {
        let is_clobbered = plan
            .conventions
            .iter()
            .any(|&called| called != convention && !target.preserves(called, register));
        let cells = registers.cells_of(register);
        if cells & !settled != 0
            && (cells & written != 0 || is_clobbered || Some(register) == plan.base_pointer)
        {
            list.push(register);
            settled |= cells;
        }
    }
    list
}

/// A convention that preserves nearly all does not preserve the registers of its results.
fn result_cells(Input { function, isa, .. }: Input) -> Cells {
    let last = function
        .blocks()
        .filter(|block| block.successors().is_empty())
        .filter_map(|block| block.instructions().next_back());
    last.filter(|own| own.kind() == InstructionKind::Return).flat_map(|own| own.operands()).fold(
        0,
        |cells, operand| match *operand {
            Operand::Physical(register, Role::ImplicitUse) => {
                cells | isa.registers.cells_of(register)
            }
            _ => cells,
        },
    )
}

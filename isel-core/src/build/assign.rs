//! Where a calling convention puts each argument and result.

use super::Builder;
use crate::signature::Passing;
use crate::target::tables::{Bank, ConventionInfo};
use crate::{Parameter, Register};
use isel_ops::Type;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Register(Register),
    /// Bytes from the stack pointer at the call.
    Stack(u32),
}

/// The places of a list of values: one for each register-sized piece, in order.
pub(super) struct Assignment {
    pub places: SmallVec<[Place; 8]>,
    /// How many registers of each bank are taken.
    pub taken: SmallVec<[usize; 4]>,
    pub stack_end: u32,
    banks: &'static [Bank],
    /// The banks that the value at hand may use.
    open: Range<usize>,
}

impl Assignment {
    pub fn uses_stack(&self) -> bool {
        self.places.iter().any(|place| matches!(place, Place::Stack(_)))
    }

    fn row(&self, ty: Type) -> Option<(usize, &'static [Register])> {
        let find = |suits: &dyn Fn(Type) -> bool| {
            let mut banks = self.open.clone().zip(&self.banks[self.open.clone()]);
            banks.find_map(|(index, bank)| {
                bank.iter().find(|row| suits(row.0)).map(|row| (index, row.1))
            })
        };
        find(&|own| own == ty)
            .or_else(|| find(&|own| ty.is_vector() && !own.is_int() && own.bits() == ty.bits()))
    }

    fn on_stack(&mut self, size: u32, align: u32) {
        let offset = self.stack_end.checked_next_multiple_of(align.max(1)).unwrap_or(u32::MAX);
        self.places.push(Place::Stack(offset));
        self.stack_end = offset.saturating_add(size);
    }

    fn next(&mut self, ty: Type, slot: u32) {
        match self.row(ty).and_then(|(bank, row)| Some((bank, *row.get(self.taken[bank])?))) {
            Some((bank, register)) => {
                self.taken[bank] += 1;
                self.places.push(Place::Register(register));
            }
            None => self.on_stack(ty.bytes().max(slot), ty.bytes().max(slot)),
        }
    }
}

impl Builder<'_> {
    /// `hidden_result` puts the address of a result in memory before the parameters.
    pub(super) fn assign_arguments(
        &mut self,
        info: &ConventionInfo,
        parameters: &[Parameter],
        hidden_result: bool,
    ) -> Assignment {
        let mut assignment = empty(info.arguments, info.stack_offset);
        let pointer = self.legality.pointer;
        let result_address = |assignment: &mut Assignment| match info.result_address {
            Some(register) => assignment.places.push(Place::Register(register)),
            None => assignment.next(pointer, info.slot),
        };
        if hidden_result {
            result_address(&mut assignment);
        }
        // The members that remain of an array that lies on the stack.
        let mut packed = 0;
        for parameter in parameters {
            let (ty, count) = self.register_shape(parameter.ty);
            assignment.open = match parameter.passing {
                Passing::InRegister => info.first_inreg..info.arguments.len(),
                _ => 0..info.first_inreg,
            };
            let row = assignment.row(ty);
            match parameter.passing {
                _ if packed > 0 => {
                    packed -= 1;
                    (0..count).for_each(|_| assignment.on_stack(ty.bytes(), 1));
                    continue;
                }
                Passing::ResultAddress if parameter.ty == pointer && !hidden_result => {
                    result_address(&mut assignment);
                    continue;
                }
                Passing::Copied { size, align } => {
                    assignment.on_stack(size.max(1), align.max(info.slot));
                    continue;
                }
                Passing::Array { length, align }
                    if info.whole_arrays && (ty.is_float() || ty.bytes() >= info.slot) =>
                {
                    let needed = length as usize * count;
                    if row.is_none_or(|(bank, row)| assignment.taken[bank] + needed > row.len()) {
                        if let Some((bank, row)) = row {
                            assignment.taken[bank] = row.len();
                        }
                        assignment.on_stack(
                            ty.bytes(),
                            align.min(self.target.tables.stack_align).max(info.slot),
                        );
                        (1..count).for_each(|_| assignment.on_stack(ty.bytes(), 1));
                        packed = length.saturating_sub(1);
                        continue;
                    }
                }
                _ if count > 1 && info.even_pairs && !parameter.ty.is_vector() => match row {
                    Some((bank, row)) if assignment.taken[bank].next_multiple_of(2) < row.len() => {
                        assignment.taken[bank] = assignment.taken[bank].next_multiple_of(2);
                    }
                    _ => {
                        if let Some((bank, row)) = row {
                            assignment.taken[bank] = row.len();
                        }
                        assignment.stack_end = assignment
                            .stack_end
                            .checked_next_multiple_of(2 * info.slot)
                            .unwrap_or(u32::MAX);
                    }
                },
                _ => {}
            }
            (0..count).for_each(|_| assignment.next(ty, info.slot));
        }
        if assignment.stack_end > i32::MAX as u32 / 2 {
            self.fail("the arguments take more than 1 GiB of stack");
            assignment.stack_end = 0;
        }
        assignment.stack_end = assignment.stack_end.next_multiple_of(info.slot);
        assignment
    }

    /// The registers of the results, or `None` if they do not fit and so go through memory.
    pub(super) fn assign_results(
        &mut self,
        info: &ConventionInfo,
        results: &[Parameter],
    ) -> Option<Assignment> {
        let mut assignment = empty(info.results, 0);
        for result in results {
            let (ty, count) = self.register_shape(result.ty);
            (0..count).for_each(|_| assignment.next(ty, info.slot));
        }
        (!assignment.uses_stack()).then_some(assignment)
    }
}

fn empty(banks: &'static [Bank], stack_end: u32) -> Assignment {
    Assignment {
        places: SmallVec::new(),
        taken: smallvec![0; banks.len()],
        stack_end,
        banks,
        open: 0..banks.len(),
    }
}

/// The offset and alignment of each result in memory, and their total size.
pub(super) fn result_layout(results: &[Parameter]) -> (Vec<(u64, u64)>, u64) {
    let mut end = 0u64;
    let place = |result: &Parameter| {
        let size = result.ty.bytes() as u64;
        let align = size.next_power_of_two().min(16);
        let offset = end.next_multiple_of(align);
        end = offset + size.next_multiple_of(align);
        (offset, align)
    };
    (results.iter().map(place).collect(), end)
}

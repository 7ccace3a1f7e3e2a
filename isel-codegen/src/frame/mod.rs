//! Where everything lies in a frame. From the caller's stack pointer down, it has
//!
//! 1. a return address that the call has pushed, and unnamed arguments that came in registers;
//! 2. the saved registers;
//! 3. a gap, if it is realigned;
//! 4. the stack protector's slot, and the other objects from the largest to the smallest;
//! 5. the spill slots;
//! 6. the arguments of calls, unless the stack pointer moves for each call.

mod plan;
mod saves;
pub mod wrap;

pub use plan::Plan;
pub use saves::Saves;

use crate::allocate::{Allocation, Input, Step};
use crate::support::{Result, unsupported};
use isel_core::Register;
use isel_core::machine::Placement;

#[derive(Clone, Copy)]
pub struct Address {
    pub base: Register,
    pub offset: i64,
}

pub struct Frame {
    pub saves: Saves,
    /// How far below the caller's stack pointer the function finds its own, and the prologue leaves
    /// it before any realignment.
    pub entry_depth: u64,
    pub depth: u64,
    /// How far below it the frame pointer points.
    pub pointer_depth: i64,
    pub objects: Vec<Address>,
    pub slots: Vec<Address>,
}

impl Frame {
    pub fn of(input: Input, plan: &Plan, allocation: &Allocation) -> Result<Frame> {
        let Input { function, isa, .. } = input;
        let (objects, stack_align, settings) =
            (function.stack_objects(), isa.tables.stack_align as u64, &isa.native()?.settings);
        let entry_depth = if settings.return_address.is_some_and(|own| own.is_pushed) {
            isa.pointer_bytes() as u64
        } else {
            0
        };
        let lowest = objects
            .iter()
            .filter_map(|own| {
                if let Placement::Argument { offset, .. } = own.placement {
                    Some(offset)
                } else {
                    None
                }
            })
            .min();
        let above = (lowest.unwrap_or(0).min(0).unsigned_abs() as u64)
            .next_multiple_of(stack_align)
            .max(entry_depth);
        let saves = Saves::of(input, plan, allocation.written, above)?;

        let mut end = if plan.is_dynamic { 0 } else { plan.outgoing };
        let mut place = |size: u64, align: u64| {
            let start = end.next_multiple_of(align);
            end = start + size;
            start
        };
        let slots: Vec<u64> = slot_sizes(input, allocation)?
            .into_iter()
            .map(|size| place(size, size.next_power_of_two().min(stack_align)))
            .collect();
        let mut locals: Vec<usize> = (0..objects.len())
            .filter(|&index| objects[index].placement == Placement::Local)
            .collect();
        locals.sort_by_key(|&index| {
            (function.guard_slot().is_some_and(|guard| guard.index() == index), objects[index].size)
        });
        let mut starts = vec![0; objects.len()];
        locals
            .into_iter()
            .for_each(|index| starts[index] = place(objects[index].size, objects[index].align));

        let is_bare = end == 0 && saves.stores.is_empty() && !plan.is_calling && !plan.is_adrift;
        let depth =
            if is_bare { saves.end } else { (saves.end + end).next_multiple_of(stack_align) };
        let record = saves.all().find(|saved| Some(saved.0) == plan.frame_pointer);
        let pointer_depth = record.map_or(0, |saved| saved.1 as i64 - settings.frame_bias as i64);
        let from_caller = |offset: i64| match plan.frame_pointer.filter(|_| plan.is_adrift) {
            Some(base) => Address { base, offset: offset + pointer_depth },
            None => Address { base: plan.stack_pointer, offset: offset + depth as i64 },
        };
        let local = |start: u64| match plan.base_pointer {
            None if plan.is_dynamic => from_caller(start as i64 - depth as i64),
            base => Address { base: base.unwrap_or(plan.stack_pointer), offset: start as i64 },
        };
        let objects = objects.iter().zip(starts).map(|(object, start)| match object.placement {
            Placement::Argument { offset, .. } => from_caller(offset as i64),
            _ => local(start),
        });
        Ok(Frame {
            objects: objects.collect(),
            slots: slots.into_iter().map(local).collect(),
            saves,
            entry_depth,
            depth,
            pointer_depth,
        })
    }
}

fn slot_sizes(Input { isa, .. }: Input, allocation: &Allocation) -> Result<Vec<u64>> {
    let mut sizes = vec![0; allocation.slots as usize];
    for step in allocation.steps.iter().take(if sizes.is_empty() { 0 } else { usize::MAX }) {
        if let Step::Spill { slot, from: register, bits }
        | Step::Reload { to: register, slot, bits } = *step
        {
            let fault = || {
                unsupported(format!(
                    "`{}` cannot be spilled",
                    isa.registers.target.register_name(register)
                ))
            };
            sizes[slot as usize] = sizes[slot as usize]
                .max(isa.slot_bytes(register, bits as u32).ok_or_else(fault)? as u64);
        }
    }
    Ok(sizes)
}

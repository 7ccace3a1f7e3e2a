//! Orders a block that has more values live than there are registers: an instruction that adds to
//! the pressure waits until its result is needed.
//!
//! Only the block's own values count, each with the cells of its class. The members of a tuple
//! end where the tuple starts, so they count once.

use super::Context;
use crate::brief::{Brief, Freedom, Marks};
use crate::schedule::Schedule;
use crate::support::{NONE, reset};
use isel_core::__private::ClassInfo;
use smallvec::{SmallVec, smallvec};

/// A shorter block is not looked at.
const LEAST_LENGTH: usize = 32;
/// So many registers of each file are taken to hold values from other blocks.
const TAKEN: i32 = 2;
/// A register of a file that overflows counts for so many others.
const SCARCE: i32 = 4;

#[derive(Default)]
pub struct Relief {
    /// For each register: how many operands of the block have read it, and the position of its
    /// instruction while that waits.
    seen: Vec<u32>,
    waiting: Vec<u32>,
    /// For each instruction that waits: what it adds to the pressure, with those that it waits for.
    costs: Vec<i32>,
    loads: Vec<u32>,
    stack: Vec<u32>,
    order: Vec<Brief>,
}

/// For each file, by its first class: by how many registers it overflows, summed over the block.
type Excess = SmallVec<[i32; 64]>;

#[derive(Clone, Copy)]
struct Block<'a> {
    context: Context<'a>,
    schedule: &'a Schedule,
    number: u32,
}

impl Block<'_> {
    fn class(self, register: u32) -> &'static ClassInfo {
        &self.context.isa.tables.classes[self.schedule.classes[register as usize].index()]
    }

    /// Notes a read, and says whether it is the last of one of the block's own values.
    fn is_last(self, seen: &mut [u32], register: u32) -> bool {
        seen[register as usize] += 1;
        seen[register as usize] == self.schedule.read_counts[register as usize]
            && self.schedule.homes[register as usize] == self.number
    }

    fn forget(self, seen: &mut [u32], briefs: &[Brief]) {
        briefs
            .iter()
            .flat_map(|own| self.schedule.reads(own))
            .for_each(|&own| seen[own as usize] = 0);
    }
}

impl Relief {
    pub(super) fn run(&mut self, context: Context, schedule: &mut Schedule) {
        self.seen.clear();
        for number in 0..context.flow.blocks.len() as u32 {
            let range = schedule.after_phis(number);
            if range.len() < LEAST_LENGTH {
                continue;
            } else if self.seen.is_empty() {
                reset(&mut self.seen, schedule.names.len(), 0);
                reset(&mut self.waiting, schedule.names.len(), NONE);
            }
            let (block, briefs) =
                (Block { context, schedule, number }, &schedule.briefs.items[range.clone()]);
            let before = excess(block, briefs, &mut self.seen);
            if before.iter().any(|&own| own > 0) {
                self.reorder(block, briefs, &before);
                if excess(block, &self.order, &mut self.seen).iter().sum::<i32>()
                    < before.iter().sum()
                {
                    schedule.briefs.items[range].copy_from_slice(&self.order);
                }
            }
        }
    }

    fn reorder(&mut self, block: Block, briefs: &[Brief], excess: &Excess) {
        let weight = |register: u32| {
            let class = block.class(register);
            class.lanes as i32 * if excess[class.file.index()] > 0 { SCARCE } else { 1 }
        };
        self.order.clear();
        reset(&mut self.costs, briefs.len(), 0);
        let (schedule, mut start) = (block.schedule, 0);
        while let Some(first) = briefs.get(start) {
            let unit = &briefs[start..][..unit_length(&briefs[start..])];
            let (mut cost, mut has_waiting) = (0, false);
            for &read in unit.iter().flat_map(|own| schedule.reads(own)) {
                let waiting = self.costs.get(self.waiting[read as usize] as usize).copied();
                has_waiting |= waiting.is_some();
                cost = waiting.unwrap_or(0).saturating_add(cost)
                    - if block.is_last(&mut self.seen, read) { weight(read) } else { 0 };
            }
            if first.freedom <= Freedom::Loads
                && cost.saturating_add(weight(schedule.result(first))) >= i32::from(!has_waiting)
            {
                self.costs[start] = cost.saturating_add(weight(schedule.result(first)));
                self.waiting[schedule.result(first) as usize] = start as u32;
                self.loads
                    .extend((first.freedom == Freedom::Loads).then_some(schedule.result(first)));
            } else {
                self.stack.extend(unit.iter().flat_map(|own| schedule.reads(own)).rev());
                if unit.iter().any(|own| own.freedom == Freedom::Effect) {
                    self.stack.extend(self.loads.drain(..).rev());
                }
                if unit.iter().any(|own| own.marks.intersects(Marks::ENDS)) {
                    self.stack
                        .extend(briefs[..start].iter().flat_map(|own| schedule.results(own)).rev());
                }
                self.release(schedule, briefs);
                self.order.extend_from_slice(unit);
            }
            start += unit.len();
        }
        // A block may end without a terminator.
        self.stack.extend(briefs.iter().flat_map(|own| schedule.results(own)).rev());
        self.release(schedule, briefs);
        self.loads.clear();
        block.forget(&mut self.seen, briefs);
    }

    /// Puts down the instructions that the registers on the stack wait for, each after its operands.
    fn release(&mut self, schedule: &Schedule, briefs: &[Brief]) {
        while let Some(&register) = self.stack.last() {
            let Some(own) = briefs.get(self.waiting[register as usize] as usize) else {
                self.stack.pop();
                continue;
            };
            match schedule.reads(own).iter().find(|&&read| self.waiting[read as usize] != NONE) {
                Some(&read) => self.stack.push(read),
                None => {
                    self.waiting[register as usize] = NONE;
                    self.order.push(*own);
                }
            }
        }
    }
}

/// How many instructions stay together: those from one that sets the flags to their last reader.
fn unit_length(briefs: &[Brief]) -> usize {
    let (mut length, mut are_live) = (1, briefs[0].marks.contains(Marks::DEFINES_FLAGS));
    for (position, own) in briefs.iter().enumerate().skip(1) {
        if !are_live {
            break;
        } else if own.marks.contains(Marks::READS_FLAGS) {
            length = position + 1;
        }
        are_live = !own.marks.intersects(Marks::WRITES_FLAGS)
            || own.marks.contains(Marks::READS_FLAGS | Marks::DEFINES_FLAGS);
    }
    length
}

fn excess(block: Block, briefs: &[Brief], seen: &mut [u32]) -> Excess {
    let (isa, schedule) = (block.context.isa, block.schedule);
    let (mut live, mut excess): (Excess, Excess) =
        (smallvec![0; isa.tables.classes.len()], smallvec![0; isa.tables.classes.len()]);
    for own in briefs {
        for &read in schedule.reads(own).iter().filter(|&&read| block.is_last(seen, read)) {
            live[block.class(read).file.index()] -= block.class(read).lanes as i32;
        }
        for &result in
            schedule.results(own).iter().filter(|&&own| schedule.read_counts[own as usize] > 0)
        {
            let (class, file) = (block.class(result), block.class(result).file);
            live[file.index()] += class.lanes as i32;
            let beyond = live[file.index()] + TAKEN - isa.registers.class(file).file_size as i32;
            excess[file.index()] =
                excess[file.index()].saturating_add(beyond.max(0)).min(i32::MAX >> 8);
        }
    }
    block.forget(seen, briefs);
    excess
}

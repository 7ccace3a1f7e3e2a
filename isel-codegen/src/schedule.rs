//! A function as the clean-up leaves it: where each instruction stands, and which registers are one.

use crate::brief::{Brief, Marks};
use crate::flow::Flow;
use crate::support::{Groups, span};
use isel_core::__private::InstructionKind;
use isel_core::Class;
use isel_core::machine::{MachineFunction, VirtualRegister};

/// Where an instruction stands in its block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    Phi,
    Sunk,
    Own,
    Hoisted,
    /// From a call with a landing pad on.
    Unwinding,
    Terminator,
}

const RANKS: u32 = Rank::Terminator as u32 + 1;

/// Registers go by *names*: the numbers of those that have taken their places.
#[derive(Default)]
pub struct Schedule {
    /// By [`Schedule::key`].
    pub briefs: Groups<Brief>,
    pub registers: Vec<u32>,
    /// For each register.
    pub names: Vec<u32>,
    /// For each name: its class, the block that defines it, and how many operands read it.
    pub classes: Vec<Class>,
    pub homes: Vec<u32>,
    pub read_counts: Vec<u32>,
}

impl Schedule {
    #[inline]
    pub fn key(block: u32, rank: Rank) -> u32 {
        block * RANKS + rank as u32
    }

    #[inline]
    fn between(&self, block: u32, first: Rank, last: Rank) -> &[Brief] {
        &self.briefs.items
            [span(&self.briefs.ranges(Schedule::key(block, first), Schedule::key(block, last)))]
    }

    /// Those of all blocks, in their order.
    pub fn all(&self, flow: &Flow) -> &[Brief] {
        &self.briefs.items[span(
            &self.briefs.ranges(0, Schedule::key(flow.blocks.len() as u32 - 1, Rank::Terminator)),
        )]
    }

    #[inline]
    pub fn of(&self, block: u32) -> &[Brief] {
        self.between(block, Rank::Phi, Rank::Terminator)
    }

    #[inline]
    pub fn phis(&self, block: u32) -> &[Brief] {
        self.between(block, Rank::Phi, Rank::Phi)
    }

    /// Those between the phis and the terminators.
    #[inline]
    pub fn middle(&self, block: u32) -> &[Brief] {
        self.between(block, Rank::Sunk, Rank::Unwinding)
    }

    #[inline]
    pub fn terminators(&self, block: u32) -> &[Brief] {
        self.between(block, Rank::Terminator, Rank::Terminator)
    }

    /// Whether a block jumps to an address that no table gives.
    pub fn is_computed_jump(&self, block: u32) -> bool {
        let all = self.of(block);
        all.last().is_some_and(|last| last.kind == InstructionKind::IndirectJump)
            && !all.iter().any(|own| own.marks.contains(Marks::JUMP_TABLE))
    }

    /// Where those after the phis stand among all.
    #[inline]
    pub fn after_phis(&self, block: u32) -> std::ops::Range<usize> {
        span(
            &self
                .briefs
                .ranges(Schedule::key(block, Rank::Sunk), Schedule::key(block, Rank::Terminator)),
        )
    }

    /// The first result.
    #[inline]
    pub fn result(&self, brief: &Brief) -> u32 {
        self.registers[brief.start as usize]
    }

    #[inline]
    pub fn results(&self, brief: &Brief) -> &[u32] {
        &self.registers[brief.start as usize..][..brief.results as usize]
    }

    #[inline]
    pub fn reads(&self, brief: &Brief) -> &[u32] {
        &self.registers[brief.start as usize + brief.results as usize..brief.end as usize]
    }

    #[inline]
    pub fn name(&self, register: VirtualRegister) -> u32 {
        self.names[register.index()]
    }

    #[inline]
    pub fn class(&self, register: VirtualRegister) -> Class {
        self.classes[self.name(register) as usize]
    }

    /// The function written out, and the new number of each instruction that is left.
    pub fn apply(&self, function: &MachineFunction, flow: &Flow) -> (MachineFunction, Vec<u32>) {
        let (mut order, mut numbers) = (Vec::new(), vec![0; function.instruction_count()]);
        for block in function.blocks() {
            order.push(Vec::from_iter(self.of(flow.place(block.id())).iter().map(|own| own.id)));
        }
        (0..).zip(order.iter().flatten()).for_each(|(new, &old)| numbers[old as usize] = new);
        (function.rearranged(&order, &self.names, &self.classes), numbers)
    }
}

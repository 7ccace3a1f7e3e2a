//! Makes the body of a function.

mod copies;
mod instructions;
mod phis;

use super::Input;
use super::body::{Body, Move, Node};
use super::uses::{End, Use, UseKind};
use super::values::{Origin, Values};
use crate::brief::Marks;
use crate::registers::{Cells, MAX_CELLS, each_cell};
use crate::support::{NONE, Result};
use isel_core::__private::InstructionKind;
use isel_core::Register;
use isel_core::machine::VirtualRegister;
use smallvec::SmallVec;

#[derive(Default)]
pub struct Buffers {
    phis: Vec<(u32, Move)>,
    /// What the moves of the next node write. That comes after all that they read.
    writes: Vec<Use>,
    /// For each block, its edge to the one whose phis are read.
    edges: Vec<u32>,
}

struct Reader<'a> {
    input: Input<'a>,
    values: &'a mut Values,
    body: &'a mut Body,
    buffers: &'a mut Buffers,
    block: u32,
    frequency: f32,
    /// The frame starts at a later block than the first, and that dominates this one.
    is_wrapped: bool,
    /// Copies into physical registers wait for the instruction that reads them.
    waiting: SmallVec<[(Register, End); 16]>,
    /// For each cell: the point of its last write, and the node that takes values out of it.
    writers: [(u32, u32); MAX_CELLS],
    /// Moves for the start and for the end of a block, by its number, the last block first.
    entered: Vec<(u32, Move)>,
    early: Vec<(u32, Move)>,
    /// The last node that only takes parts out of tuples.
    extracting: u32,
}

pub fn read(
    input: Input,
    values: &mut Values,
    body: &mut Body,
    buffers: &mut Buffers,
) -> Result<()> {
    body.clear();
    buffers.writes.clear();
    let mut reader = Reader {
        input,
        values,
        body,
        buffers,
        block: 0,
        frequency: 1.0,
        is_wrapped: false,
        waiting: SmallVec::new(),
        writers: [(0, NONE); MAX_CELLS],
        entered: Vec::new(),
        early: Vec::new(),
        extracting: NONE,
    };
    reader.read_phis();
    (0..input.flow.blocks.len() as u32).try_for_each(|block| reader.read_block(block))?;
    body.labels.push(body.nodes.len() as u32);
    // A move out of a physical register may have joined an earlier node.
    body.moves.sort_by_key(|own| own.0);
    Ok(())
}

impl Reader<'_> {
    fn enter(&mut self, block: u32) {
        (self.block, self.frequency) = (block, self.input.flow.frequency(block));
        self.is_wrapped = self.input.limits.framed != 0 && self.input.is_framed(block);
    }

    #[inline]
    fn read_block(&mut self, block: u32) -> Result<()> {
        let Input { function, flow, isa, schedule, .. } = self.input;
        self.enter(block);
        let label = self.node();
        self.body.labels.push(label);
        if block == 0 {
            self.offer(isa.registers.cells_of_all(function.live_ins()), 0);
        } else if !schedule.phis(block).is_empty() || block == self.input.limits.framed {
            flow.incoming
                .of(block)
                .iter()
                .for_each(|&edge| self.note_phis(edge, 2 * label, UseKind::EdgeTo));
            self.add_own(|this| &mut this.entered);
        }
        if function.exceptions().is_some() && flow.source(function, block).is_landing_pad() {
            let arriving = flow.source(function, block).live_ins();
            self.offer(isa.registers.cells_of_all(arriving), 2 * label);
        }
        for brief in schedule.middle(block) {
            if brief.marks.contains(Marks::MAY_BE_SKIPPED) && brief.kind == InstructionKind::Call {
                self.add_own(|this| &mut this.early);
            }
            if brief.marks.contains(Marks::GENERIC) {
                self.generic(brief)?
            } else {
                self.instruction(brief)
            }
        }
        self.add_own(|this| &mut this.early);
        self.terminators(schedule.terminators(block))?;
        let edges = &flow.blocks[block as usize].edges;
        if !edges.is_empty() && !self.body.phis.ranges(edges.start, edges.end - 1).is_empty() {
            edges
                .clone()
                .for_each(|edge| self.note_phis(edge, 2 * self.next_node() - 1, UseKind::EdgeFrom));
        }
        Ok(())
    }

    /// Makes a node of the moves that a list has for this block, if there are any.
    #[inline]
    fn add_own(&mut self, list: impl Fn(&mut Self) -> &mut Vec<(u32, Move)>) {
        let (block, count) = (self.block, list(self).len());
        while let Some((_, own)) = list(self).pop_if(|own| own.0 == block) {
            self.push_move(self.next_node(), own);
        }
        if list(self).len() < count {
            self.close_moves();
        }
    }

    #[inline]
    fn node(&mut self) -> u32 {
        self.body.nodes.push(Node { block: self.block, calls: self.body.calls.len() as u32 });
        self.body.nodes.len() as u32 - 1
    }

    /// Makes the node of the moves that were added for the next one.
    #[inline]
    fn close_moves(&mut self) -> u32 {
        self.buffers.writes.drain(..).for_each(|own| self.body.uses.push(own));
        self.node()
    }

    #[inline]
    fn next_node(&self) -> u32 {
        self.body.nodes.len() as u32
    }

    /// The value that a name stands for in this block.
    #[inline]
    fn named(&self, name: u32) -> u32 {
        let value = self.values.of(name);
        if self.is_wrapped { self.values.in_frame[value as usize] } else { value }
    }

    #[inline]
    fn value(&self, register: VirtualRegister) -> u32 {
        self.named(self.input.schedule.name(register))
    }

    /// A move, whose source is remade in place only if its instruction can write there.
    #[inline]
    fn moving(&self, to: End, from: End) -> Move {
        let from = match from {
            End::Value(value)
                if matches!(self.values.all[value as usize].origin, Origin::Remade(_))
                    && !self.can_make(value, to) =>
            {
                End::Held(value)
            }
            _ => from,
        };
        Move { to, from, modifies: false }
    }

    fn can_make(&self, value: u32, to: End) -> bool {
        let (registers, class) =
            (&self.input.isa.registers, self.input.schedule.classes[value as usize]);
        match to {
            // The stack pointer must not hold the steps towards a constant.
            End::Physical(register) => {
                registers.cells_of(register) & registers.reserved == 0
                    && registers.at(class, registers.site(register)).is_some()
            }
            End::Value(other) => {
                let (own, other) = (registers.class(class), &self.values.all[other as usize]);
                other.allowed & !own.allowed == 0
                    && (other.class == class
                        || (own.is_single && registers.class(other.class).is_single))
            }
            _ => false,
        }
    }

    #[inline]
    fn add_move(&mut self, node: u32, to: End, from: End) {
        self.push_move(node, self.moving(to, from))
    }

    #[inline(always)]
    fn push_move(&mut self, node: u32, own: Move) {
        let at_end = |end: End, other: End, point: u32, [loose, held]: [UseKind; 2]| {
            let (kind, part) = match end {
                End::Value(_) => (loose, None),
                End::Part(_, subreg) => (held, Some(subreg)),
                _ => (held, None),
            };
            Some(Use {
                other: Some(other),
                part,
                ..Use::new(end.value()?, point, kind, self.frequency)
            })
        };
        if self.values.takes_room(own.from)
            && let Some(read) =
                at_end(own.from, own.to, 2 * node, [UseKind::MoveFrom, UseKind::Read])
        {
            self.body.uses.push(read);
        }
        let (point, kind) =
            if own.modifies { (2 * node, UseKind::Modify) } else { (2 * node + 1, UseKind::Write) };
        if let Some(write) = at_end(own.to, own.from, point, [UseKind::MoveTo, kind]) {
            if node == self.next_node() { &mut self.buffers.writes } else { &mut self.body.uses }
                .push(write);
        }
        self.body.moves.push((node, own));
    }

    /// Opens the node that takes values out of cells that were written at this point.
    fn offer(&mut self, cells: Cells, point: u32) {
        let node = self.node();
        each_cell(cells).for_each(|cell| self.writers[cell] = (point, node));
    }

    /// Keeps cells from their last write up to a point.
    fn hold(&mut self, cells: Cells, end: u32) {
        let (label, first) = (2 * self.body.labels[self.block as usize], self.body.fixed.len());
        for cell in each_cell(cells & !self.input.isa.registers.reserved) {
            let start = self.writers[cell].0.max(label);
            match self.body.fixed[first..].last_mut().filter(|last| last.0.start == start) {
                Some(last) => last.1 |= 1 << cell,
                None => self.body.fixed.push((start..end, 1 << cell)),
            }
        }
    }

    /// Lets the waiting copies into these cells happen at the next node, and says if there are any.
    fn release(&mut self, cells: Cells) -> bool {
        let (registers, node, count, mut kept) =
            (&self.input.isa.registers, self.next_node(), self.waiting.len(), 0);
        for index in 0..count {
            let (register, from) = self.waiting[index];
            let own = registers.cells_of(register);
            if own & cells == 0 {
                self.waiting[kept] = (register, from);
                kept += 1;
                continue;
            }
            self.add_move(node, End::Physical(register), from);
            self.body.written |= own;
            each_cell(own).for_each(|cell| self.writers[cell] = (2 * node + 1, NONE));
        }
        self.waiting.truncate(kept);
        kept < count
    }
}

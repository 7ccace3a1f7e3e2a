//! How many registers a function needs at once.
//!
//! Exact liveness takes more than linear time. Here a lane lives from its definition to its last
//! use in the order of emission, and to the end of each loop that it enters from outside.

use super::flow::Move;
use super::{LaneMask, MachineFunction, Operand, VirtualRegister};
use crate::target::{Class, Opcode};
use std::ops::Range;

const NONE: u32 = u32::MAX;

/// The content of one lane. Moves within a register file pass it on, so it counts once.
struct Cell {
    file: Class,
    life: Range<u32>,
    /// The last register that it was passed to. A second lane of that register needs its own cell.
    holder: VirtualRegister,
}

struct Lives<'f> {
    function: &'f MachineFunction,
    cells: Vec<Cell>,
    /// The cell of each lane of each register, or `NONE` if it is undefined.
    contents: Vec<u32>,
    first_lane: Vec<usize>,
}

impl MachineFunction {
    /// The most lanes that are live at once, for each register file that it uses. A file is named
    /// by its first class, and has all classes of like divergence that share registers or parts.
    ///
    /// A lane is one member of a tuple, or any other register. A REG_SEQUENCE and its parts count
    /// once, and undefined or unread lanes do not count. Paths are not told apart, so the result
    /// can be too high.
    pub fn peak_pressure(&self) -> Vec<(Class, u32)> {
        let mut places =
            vec![0..0; self.blocks.iter().map(|it| it.id.index() + 1).max().unwrap_or(0)];
        self.blocks.iter().for_each(|block| places[block.id.index()] = block.instructions.clone());
        let mut cells = Lives::find(self, &places);
        extend_through_loops(&mut cells, &self.loop_ends(&places));
        let mut peaks = Vec::new();
        for file in self.target.classes().filter(|&it| self.target.class_info(it).file == it) {
            let mut changes = vec![0i32; self.instructions.len() + 1];
            for Cell { life, .. } in cells.iter().filter(|cell| cell.file == file) {
                changes[life.start as usize] += 1;
                changes[life.end as usize] -= 1;
            }
            let live = changes.iter().scan(0, |live, change| {
                *live += change;
                Some(*live as u32)
            });
            peaks.extend(live.max().filter(|&peak| peak > 0).map(|peak| (file, peak)));
        }
        peaks
    }

    /// For each position, the end of the loop that starts there, or 0. Any two loops are nested
    /// or apart: one that reaches into another is made to end with it.
    fn loop_ends(&self, places: &[Range<u32>]) -> Vec<u32> {
        let mut ends = vec![0; self.instructions.len() + 1];
        for block in self.blocks() {
            let own = &places[block.id().index()];
            let starts = block.successors().iter().map(|edge| places[edge.block.index()].start);
            for start in starts.filter(|&start| start < own.end) {
                ends[start as usize] = own.end.max(ends[start as usize]);
            }
        }
        let mut later: Vec<usize> = Vec::new();
        for start in (0..ends.len()).rev() {
            while let Some(inner) = later.pop_if(|inner| (*inner as u32) < ends[start]) {
                ends[start] = ends[start].max(ends[inner]);
            }
            later.extend((ends[start] > 0).then_some(start));
        }
        ends
    }
}

fn extend_through_loops(cells: &mut [Cell], loop_ends: &[u32]) {
    // The cells whose last use is at each position are a linked list.
    let (mut first, mut next) = (vec![NONE; loop_ends.len()], vec![NONE; cells.len()]);
    for (index, cell) in cells.iter().enumerate() {
        next[index] = std::mem::replace(&mut first[cell.life.end as usize], index as u32);
    }
    let mut open: Vec<Range<u32>> = Vec::new();
    for (position, &end) in (0..).zip(loop_ends) {
        while open.pop_if(|around| around.end <= position).is_some() {}
        open.extend((end > 0).then_some(position..end));
        let mut link = first[position as usize];
        while let Some(Cell { life, .. }) = cells.get_mut(link as usize) {
            let entered = open.partition_point(|around| around.start <= life.start);
            life.end = open.get(entered).map_or(life.end, |outermost| outermost.end);
            link = next[link as usize];
        }
    }
}

impl Lives<'_> {
    fn find(function: &MachineFunction, places: &[Range<u32>]) -> Vec<Cell> {
        let (mut first_lane, mut lanes) = (Vec::with_capacity(function.classes.len()), 0);
        for &class in &function.classes {
            first_lane.push(lanes);
            lanes += function.target.class_info(class).lanes as usize;
        }
        let mut lives =
            Lives { function, cells: Vec::new(), contents: vec![NONE; lanes], first_lane };
        for (position, instruction) in (0..).zip(&function.instructions) {
            let is_phi = instruction.opcode == Opcode::PHI;
            if !is_phi && let Some(found) = function.as_move(instruction) {
                lives.pass_on(found, position);
                continue;
            }
            for operand in function.operands_of(instruction) {
                if let Some(result) = operand.defined() {
                    lives.all_of(result).for_each(|lane| lives.create(result, lane, position));
                } else if let Some(source) = operand.read().filter(|_| !is_phi) {
                    lives.read(lives.all_of(source), position);
                }
            }
        }
        for phi in function.instructions.iter().filter(|it| it.opcode == Opcode::PHI) {
            for input in function.operands_of(phi)[1..].chunks(2) {
                if let [Operand::Use(source), Operand::Block(from)] = *input {
                    lives.read(lives.all_of(source), places[from.index()].end.saturating_sub(1));
                }
            }
        }
        lives.cells
    }

    /// The indices in `contents` of the lanes that hold these bytes of a register.
    fn lanes_of(&self, register: VirtualRegister, bytes: LaneMask) -> Range<usize> {
        let info = self.function.target.class_info(self.function.class(register));
        let (bits, width) = (bytes.span(), info.bits / info.lanes);
        let lane =
            |number: u32| self.first_lane[register.index()] + number.min(info.lanes) as usize;
        lane(bits.start / width)..lane(bits.end.div_ceil(width))
    }

    fn all_of(&self, register: VirtualRegister) -> Range<usize> {
        self.lanes_of(register, self.function.all_lanes(register))
    }

    fn file(&self, register: VirtualRegister) -> Class {
        self.function.target.class_info(self.function.class(register)).file
    }

    fn create(&mut self, holder: VirtualRegister, lane: usize, position: u32) {
        self.contents[lane] = self.cells.len() as u32;
        self.cells.push(Cell { file: self.file(holder), life: position..position, holder });
    }

    fn read(&mut self, lanes: Range<usize>, position: u32) {
        for &cell in self.contents[lanes].iter().filter(|&&cell| cell != NONE) {
            let life = &mut self.cells[cell as usize].life;
            life.end = life.end.max(position);
        }
    }

    fn pass_on(&mut self, Move { result, flows }: Move, position: u32) {
        let info = self.function.target.class_info(self.function.class(result));
        let width = info.bits / info.lanes;
        for flow in flows {
            for lane in self.lanes_of(result, flow.lanes) {
                let start = (lane - self.first_lane[result.index()]) as u32 * width;
                let bytes = flow.backward(LaneMask::of_bits(start..start + width));
                let sources = self.lanes_of(flow.source, bytes);
                match self.contents[sources.clone()] {
                    ref cells if cells.iter().all(|&cell| cell == NONE) => {}
                    _ if self.contents[lane] != NONE => self.read(sources, position),
                    [cell] if self.can_share(cell, result) => {
                        (self.contents[lane], self.cells[cell as usize].holder) = (cell, result)
                    }
                    _ => {
                        self.read(sources, position);
                        self.create(result, lane, position);
                    }
                }
            }
        }
    }

    fn can_share(&self, cell: u32, register: VirtualRegister) -> bool {
        let cell = &self.cells[cell as usize];
        cell.file == self.file(register) && cell.holder != register
    }
}

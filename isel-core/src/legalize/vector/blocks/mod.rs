//! Shuffles on machines whose instructions mostly work within blocks of 128 bits.
//!
//! Such a machine has many shuffles, and none that does everything. [`single`] finds one operation
//! for a shuffle, and [`composed`] cuts the others into those. Both work on integer lanes of
//! whatever width suits, since a bitcast is free.

mod composed;
mod picks;
mod single;

use super::vector_of;
use crate::graph::Value;
use crate::legalize::{Above, Legalizer, int_type};
use isel_ops::meaning::BLOCK_BITS;
use isel_ops::{Op, Type};
use picks::{Pick, Picks, Source};

pub(super) const BLOCK_BYTES: u32 = BLOCK_BITS / 8;

/// The integer vector of `bytes` bytes whose lanes have `size` bytes.
pub(super) fn ints(bytes: u32, size: u32) -> Type {
    vector_of(int_type(8 * size), bytes / size)
}

impl<A: Above> Legalizer<'_, A> {
    /// Whether a type with a class is one or two blocks, on a machine that shuffles those.
    pub(super) fn has_blocks(&mut self, ty: Type) -> bool {
        [BLOCK_BITS, 2 * BLOCK_BITS].contains(&ty.bits())
            && ty.lane().bits() >= 8
            && !self.graph.as_read
            && !self.target().is_big_endian()
            && self.serves(Op::BLOCK_ZIP_LOW, ints(BLOCK_BYTES, 4), 2)
    }

    /// A register of type `ty`, each lane of which comes from the given lane of a like register.
    pub(super) fn gather_blocks(
        &mut self,
        ty: Type,
        origins: &[Option<(Value, u32)>],
    ) -> Option<Value> {
        let size = ty.lane().bytes();
        let pick = |origin: &Option<(Value, u32)>| match *origin {
            None => Pick::Any,
            Some((register, lane)) => self.pick_of(register, size, lane),
        };
        let picks = Picks::new(size, origins.iter().map(pick).collect());
        let shuffled = self.through_mask(&picks).or_else(|| self.shuffled(&picks))?;
        self.attempt_bitcast(ty, shuffled)
    }

    fn pick_of(&self, register: Value, size: u32, lane: u32) -> Pick {
        let register = self.without_bitcasts(register);
        if (0..size).all(|byte| self.is_undefined_byte(register.node, lane * size + byte)) {
            Pick::Any
        } else if self.splat_constant(register).is_some_and(|constant| constant == 0) {
            Pick::Zero
        } else {
            Pick::From(register, lane)
        }
    }

    /// An `and` that keeps or clears whole bytes is a shuffle too. One operation may do both.
    fn through_mask(&mut self, picks: &Picks) -> Option<Value> {
        let [Some(source)] = picks.sources()[..] else { return None };
        let node = *self.graph.dag.node(source.node);
        let [kept, mask, _] = (node.op == Op::AND).then_some(node.operands)?;
        let kept = self.without_bitcasts(self.graph.value(kept));
        let pick = |&pick: &Pick| match pick {
            Pick::From(_, byte) => match self.constant_byte(mask, byte)? {
                0 => Some(Pick::Zero),
                0xff => Some(Pick::From(kept, byte)),
                _ => None,
            },
            other => Some(other),
        };
        let bytes = picks.in_bytes().list.iter().map(pick).collect::<Option<_>>()?;
        self.in_one_step(&Picks::new(1, bytes))
    }

    /// Lanes that are in registers of their own, as one block. Neighbours are zipped, then pairs.
    pub(super) fn block_from_lanes(&mut self, ty: Type, given: &[(u32, Value)]) -> Option<Value> {
        let (mut runs, mut size) = (vec![None; ty.lanes() as usize], ty.lane().bytes());
        for &(index, lane) in given {
            let lane = self.lane_operand(lane);
            runs[index as usize] = Some(self.attempt_plain(Op::FIRST_LANE, ty, &[lane])?);
        }
        while runs.len() > 1 {
            let view = ints(ty.bytes(), size);
            let zip = |pair: &[Option<Value>]| match pair[1] {
                None => Some(pair[0]),
                second => {
                    self.on_views(Op::BLOCK_ZIP_LOW, view, &[pair[0].or(second), second]).map(Some)
                }
            };
            (runs, size) = (runs.chunks(2).map(zip).collect::<Option<_>>()?, 2 * size);
        }
        self.attempt_bitcast(ty, runs[0]?)
    }

    fn view(&mut self, ty: Type, source: Source) -> Option<Value> {
        match source {
            Some(register) => self.attempt_bitcast(ty, register),
            None => self.legality.is_legal(ty).then(|| self.int(ty, 0)),
        }
    }

    /// Attempts an operation on registers that are read as `ty`.
    fn on_views(&mut self, op: Op, ty: Type, sources: &[Source]) -> Option<Value> {
        self.on_views_with(op, ty, sources, None)
    }

    fn on_views_with(
        &mut self,
        op: Op,
        ty: Type,
        sources: &[Source],
        immediate: Option<u32>,
    ) -> Option<Value> {
        let views = sources.iter().map(|&source| self.view(ty, source));
        let mut operands: Vec<Value> = views.collect::<Option<_>>()?;
        operands.extend(immediate.map(|immediate| self.count(immediate)));
        self.attempt_plain(op, ty, &operands)
    }

    /// A vector of constants, if a rule takes the operation that it is for. Else none is pooled.
    fn constants_for(
        &mut self,
        (op, operands): (Op, usize),
        picks: &Picks,
        constant: impl Fn(Pick) -> i64,
    ) -> Option<Value> {
        self.serves(op, picks.ty(), operands).then_some(())?;
        let lane = |&pick: &Pick| Some(self.int(picks.ty().lane(), constant(pick)));
        let lanes: Vec<_> = picks.list.iter().map(lane).collect();
        Some(self.part_from_lanes(picks.ty(), &lanes))
    }
}

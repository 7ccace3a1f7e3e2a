//! Loads and stores of vectors. No access reaches beyond the vector's own bytes.

use super::vector_of;
use crate::graph::{Access, Extra, NodeId, Value};
use crate::legalize::{Above, Legalizer, Words, access_of};
use isel_ops::convention::Duty;
use isel_ops::signature::Slot;
use isel_ops::{Flags, Op, Ordering, Type};

impl<A: Above> Legalizer<'_, A> {
    /// Lanes that are not whole bytes lie in memory as the bits of one integer.
    fn bit_packed(&mut self, ty: Type) -> Option<Type> {
        (!ty.lane().bits().is_multiple_of(8)).then(|| self.whole_int(ty))
    }

    /// For the first `count` lanes of a packed part: one integer that a single access moves, and
    /// the part as a vector of those.
    fn leading_word(&self, part: Type, count: u32) -> Option<(Type, Type)> {
        let word =
            Type::int(part.lane().bits() * count).filter(|word| word.bits().is_power_of_two())?;
        let view =
            word.vector(part.bits() / word.bits()).filter(|view| view.bits() == part.bits())?;
        (count > 1 && self.legality.packed_type(view) == Some(view)).then_some((word, view))
    }

    /// The type of half a part, if `count` lanes fill at least that.
    fn half_within(&self, part: Type, count: u32) -> Option<Type> {
        let half =
            part.lane().vector(part.lanes() / 2).filter(|&half| self.legality.is_legal(half))?;
        (part.lanes() > 2 && count >= half.lanes()).then_some(half)
    }

    pub(super) fn load_vector(&mut self, ty: Type, address: Value, extra: Extra) -> Value {
        let access = access_of(extra);
        if let Some(int) = self.bit_packed(ty) {
            let bits = self.load(int, address, access);
            return self.convert(Op::BITCAST, ty, bits);
        } else if let Some(loaded) = self.load_as_words(ty, address, access) {
            return loaded;
        }
        let Some(part) = self.legality.part_type(ty) else {
            let lanes = self.load_lanes(ty.lane(), ty.lanes(), address, access);
            return self.vector_from_lanes(ty, &lanes);
        };
        if let Some(count) = self.parts_in_runs(ty, part) {
            let parts = self.load_runs(part, count, address, access);
            return self.join(ty, &parts);
        }
        let mut parts = Words::new();
        for first in (0..ty.lanes()).step_by(part.lanes() as usize) {
            let offset = (first * ty.lane().bytes()) as u64;
            let at = self.offset(address, offset);
            parts.push(self.load_part(
                part,
                part.lanes().min(ty.lanes() - first),
                at,
                access.at(offset),
            ));
        }
        self.join(ty, &parts)
    }

    fn load_part(&mut self, ty: Type, count: u32, address: Value, access: Access) -> Value {
        if count == ty.lanes()
            && let Some(whole) = self.attempt(Op::LOAD, ty, &[address], access.extra(ty))
        {
            return whole;
        } else if let Some(leading) = self.load_leading(ty, count, address, access) {
            return leading;
        } else if let Some(half) = self.half_within(ty, count) {
            let (offset, low) =
                (half.bytes() as u64, self.load_part(half, half.lanes(), address, access));
            let at = self.offset(address, offset);
            let high = self.load_part(half, count - half.lanes(), at, access.at(offset));
            let mask: Vec<_> = (0..ty.lanes()).map(|lane| (lane < count).then_some(lane)).collect();
            return self.gather(ty, &[low, high], &mask);
        } else if let Some((word, view)) = self.leading_word(ty, count) {
            let bits = self.load(word, address, access);
            let words = self.part_from_lanes(view, &[Some(bits)]);
            return self.convert(Op::BITCAST, ty, words);
        }
        let lanes = self.load_lanes(ty.lane(), count, address, access);
        self.part_from_lanes(ty, &lanes)
    }

    /// Whether only the target's own operations move so many lanes of a part in few steps.
    fn is_partial(&mut self, part: Type, count: u32, access: Access) -> bool {
        (1..part.lanes()).contains(&count)
            && access.space == 0
            && !access.flags.contains(Flags::VOLATILE)
            && !self.is_pair(part)
            && !self.has_blocks(part)
            && self.lacks_lane_rule(Op::INSERT, part)
    }

    fn load_leading(
        &mut self,
        ty: Type,
        count: u32,
        address: Value,
        access: Access,
    ) -> Option<Value> {
        let index = self.target().tables.runtime.with_duty(Duty::LeadingLoad).next()?;
        let op = Op::from_index(Op::GENERIC + index as usize);
        let fits = matches!(self.target().signature(op).results, [Slot::Fixed(own)] if own.bits() == ty.bits());
        (fits && self.is_partial(ty, count, access)).then_some(())?;
        let bytes = self.int(Type::I32, (count * ty.lane().bytes()) as i64);
        let loaded = self.target_op(op, &[address, bytes]).pop()?;
        Some(self.convert(Op::BITCAST, ty, loaded))
    }

    pub(crate) fn load_lanes(
        &mut self,
        lane: Type,
        count: u32,
        address: Value,
        access: Access,
    ) -> Vec<Option<Value>> {
        if !self.target().tables.device.runs.is_empty() {
            return self.load_runs(lane, count, address, access).into_iter().map(Some).collect();
        }
        let load = |index: u32| {
            let offset = (index * lane.bytes()) as u64;
            let at = self.offset(address, offset);
            Some(self.load(lane, at, access.at(offset)))
        };
        (0..count).map(load).collect()
    }

    pub(super) fn store_vector(&mut self, vector: Value, address: Value, extra: Extra) -> Value {
        let (ty, access) = (vector.ty, access_of(extra));
        if let Some(int) = self.bit_packed(ty) {
            let bits = self.convert(Op::BITCAST, int, vector);
            self.store(bits, address, access);
        } else if self.store_as_words(vector, address, access).is_some() {
        } else if self
            .legality
            .part_type(ty)
            .and_then(|part| self.parts_in_runs(ty, part))
            .is_some()
        {
            self.store_runs(&self.parts(vector), address, access);
        } else if let Some(part) = self.legality.part_type(ty) {
            let firsts = (0..ty.lanes()).step_by(part.lanes() as usize);
            for (first, register) in firsts.zip(self.parts(vector)) {
                let offset = (first * ty.lane().bytes()) as u64;
                let at = self.offset(address, offset);
                self.store_part(
                    register,
                    part.lanes().min(ty.lanes() - first),
                    at,
                    access.at(offset),
                );
            }
        } else if let Some(words) = self.reloaded_as_words(vector, access) {
            self.store_lanes(words, words.ty.lanes(), address, access);
        } else {
            self.store_lanes(vector, ty.lanes(), address, access);
        }
        address.retype(Type::VOID)
    }

    /// A vector whose narrow lanes come straight from memory, as fewer loads of whole words.
    fn reloaded_as_words(&mut self, vector: Value, access: Access) -> Option<Value> {
        let (word, lane) = (self.legality.word, vector.ty.lane());
        let count = Some(word.bits() / lane.bits())
            .filter(|&count| count > 1 && count * lane.bits() == word.bits())?;
        let is_plain = |access: Access| {
            access.space == 0
                && access.ordering == Ordering::Plain
                && !access.flags.contains(Flags::VOLATILE)
        };
        let takes_any_address = self.legality.subtarget.required_alignment(0, word) == 1;
        (takes_any_address && is_plain(access) && vector.ty.lanes().is_multiple_of(count))
            .then_some(())?;
        let source = |part: &Value| {
            let load = Some(self.graph.dag.node(part.node)).filter(|node| node.op == Op::LOAD)?;
            let is_current = part.node >= self.graph.block_start
                && self.graph.dag.facts[part.node.index()].chain == self.graph.chain;
            (is_current && load.narrow() == lane && is_plain(Access::of(load))).then_some(())?;
            let (at, sum) = (load.operands[0], self.graph.dag.node(load.operands[0]));
            let displaced = (sum.op == Op::ADD)
                .then(|| Some((sum.operands[0], self.graph.constant(sum.operands[1])?.signed())));
            Some((displaced.flatten().unwrap_or((at, 0)), at, Access::of(load)))
        };
        let sources: Vec<_> = self.parts(vector).iter().map(source).collect::<Option<_>>()?;
        let runs = sources.chunks(count as usize);
        let adjoin = |pair: &[((NodeId, i64), NodeId, Access)]| {
            pair[1].0 == (pair[0].0.0, pair[0].0.1 + lane.bytes() as i64)
        };
        runs.clone().all(|run| run.windows(2).all(adjoin)).then_some(())?;
        let words: Vec<_> =
            runs.map(|run| Some(self.load(word, self.graph.value(run[0].1), run[0].2))).collect();
        Some(self.vector_from_lanes(vector_of(word, words.len() as u32), &words))
    }

    fn store_part(&mut self, part: Value, count: u32, address: Value, access: Access) {
        let ty = part.ty;
        if count == 0
            || (count == ty.lanes()
                && self
                    .attempt(Op::STORE, Type::VOID, &[part, address], access.extra(ty))
                    .is_some())
        {
        } else if self.masked_operation(Duty::MaskedStore, ty, address).is_some()
            && self.is_partial(ty, count, access)
        {
            let ints = ty.as_int();
            let lanes: Vec<_> = (0..ty.lanes())
                .map(|lane| Some(self.int(ints.lane(), -i64::from(lane < count))))
                .collect();
            let mask = self.part_from_lanes(ints, &lanes).retype(vector_of(Type::I1, ty.lanes()));
            self.masked_store(part, address, mask, access);
        } else if let Some(half) = self.half_within(ty, count) {
            for first in [0, half.lanes()] {
                let (offset, own) =
                    ((first * ty.lane().bytes()) as u64, self.subvector(part, first, half.lanes()));
                let at = self.offset(address, offset);
                self.store_part(own, half.lanes().min(count - first), at, access.at(offset));
            }
        } else if let Some((_, view)) = self.leading_word(ty, count) {
            let words = self.convert(Op::BITCAST, view, part);
            self.store_lanes(words, 1, address, access);
        } else {
            self.store_lanes(part, count, address, access);
        }
    }

    pub(crate) fn store_lanes(
        &mut self,
        vector: Value,
        count: u32,
        address: Value,
        access: Access,
    ) {
        if !self.target().tables.device.runs.is_empty() {
            let lanes: Vec<Value> = (0..count).map(|index| self.lane(vector, index)).collect();
            return self.store_runs(&lanes, address, access);
        }
        let mut source = self.lane_source(vector);
        for index in 0..count {
            let (offset, lane) = ((index * vector.ty.lane().bytes()) as u64, source(self, index));
            let at = self.offset(address, offset);
            self.store(lane, at, access.at(offset));
        }
    }

    /// Stores lanes on the stack, and loads them as one part.
    pub(super) fn part_through_memory(
        &mut self,
        ty: Type,
        given: &[(u32, Value)],
    ) -> Option<Value> {
        ty.lane().bits().is_multiple_of(8).then_some(())?;
        let (address, access) = self.scratch_area(ty.bytes() as u64);
        self.can_attempt(Op::LOAD, ty, &[address], access.extra(ty)).then_some(())?;
        for &(index, lane) in given {
            let offset = (index * ty.lane().bytes()) as u64;
            let at = self.offset(address, offset);
            self.store(lane, at, access.at(offset));
        }
        self.attempt(Op::LOAD, ty, &[address], access.extra(ty))
    }

    /// Whether the last effect of this block stored that register there.
    pub(super) fn was_just_stored(&self, part: Value, address: Value) -> bool {
        let is_near =
            self.graph.chain != NodeId::NONE && self.graph.chain >= self.graph.block_start;
        is_near && {
            let last = self.graph.dag.node(self.graph.chain);
            last.op == Op::STORE && self.graph.dag.operands_of(last) == [part.node, address.node]
        }
    }

    /// Reads a lane from a copy on the stack, or replaces it there with `new`. The index is in range.
    pub(super) fn through_memory(
        &mut self,
        vector: Value,
        new: Option<Value>,
        index: Value,
    ) -> Value {
        let (ty, lane) = (vector.ty, vector.ty.lane());
        let result = if new.is_some() { ty } else { lane };
        // Whole parts are moved, since their lanes may have no other way in or out.
        let part = self.legality.part_type(ty);
        let whole = vector_of(lane, ty.lanes().next_multiple_of(part.map_or(1, Type::lanes)));
        let (address, access) = self.scratch_area(whole.bytes() as u64);
        let is_stored = match part {
            _ if !lane.bits().is_multiple_of(8) => false,
            _ if part == Some(ty) && self.was_just_stored(vector, address) => true,
            Some(part) => {
                (0..).step_by(part.bytes() as usize).zip(self.parts(vector)).all(|(offset, own)| {
                    let operands = [own, self.offset(address, offset)];
                    self.attempt(Op::STORE, Type::VOID, &operands, access.at(offset).extra(part))
                        .is_some()
                })
            }
            None => {
                self.store(vector, address, access);
                true
            }
        };
        if !is_stored {
            return self.graph.refuse(
                result,
                format!("{} cannot reach the lanes of {ty}", self.target().name()),
            );
        }
        let index = self.resize(Op::ZEXT, address.ty, index);
        let offset = self.op_constant(Op::MUL, index, lane.bytes() as i64);
        let (at, one) = (self.op(Op::ADD, &[address, offset]), access.at(lane.bytes() as u64));
        let Some(new) = new else { return self.load(lane, at, one) };
        self.store(new, at, one);
        self.load(whole, address, access).retype(ty)
    }
}

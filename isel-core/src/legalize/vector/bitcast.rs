//! Bitcasts to and from vectors, which act as a store and a load would.

use super::vector_of;
use crate::graph::Value;
use crate::legalize::{Above, Legalizer, Words, int_type};
use isel_ops::meaning::lane_start;
use isel_ops::{Op, Type};
use smallvec::smallvec;
use std::ops::Range;

impl<A: Above> Legalizer<'_, A> {
    /// The integer with all of a vector's bits.
    pub(super) fn whole_int(&mut self, ty: Type) -> Type {
        Type::int(ty.bits()).unwrap_or_else(|| {
            self.graph.unsupported(format!(
                "this needs {ty} as one integer, which may have {} bits",
                Type::MAX_INT_BITS
            ));
            Type::I8
        })
    }

    /// Between two types that have classes.
    pub(crate) fn attempt_bitcast(&mut self, to: Type, mut value: Value) -> Option<Value> {
        let node = *self.graph.dag.node(value.node);
        if node.op == Op::BITCAST
            && value.ty != to
            && self.graph.value(node.operands[0]).ty.is_vector()
        {
            value = self.graph.value(node.operands[0]);
        }
        match node.op {
            _ if !self.legality.is_legal(to) => None,
            _ if value.ty == to => Some(value),
            Op::UNDEF => Some(self.undefined(to)),
            _ => self.attempt_plain(Op::BITCAST, to, &[value]),
        }
    }

    pub(super) fn bitcast_vector(&mut self, to: Type, value: Value) -> Value {
        let done = self.bitcast_parts(to, value).or_else(|| self.mask_to_bits(to, value));
        let done = done.or_else(|| self.bitcast_as_words(to, value));
        done.or_else(|| self.bitcast_by_words(to, value)).unwrap_or_else(|| self.regroup(to, value))
    }

    fn bitcast_parts(&mut self, to: Type, value: Value) -> Option<Value> {
        let [part, source] = [to, value.ty].map(|ty| match ty.is_vector() {
            true => self.legality.part_type(ty),
            false => self.legality.is_legal(ty).then_some(ty),
        });
        let part = part.filter(|part| Some(part.bits()) == source.map(Type::bits))?;
        let parts = self.parts(value).into_iter().map(|own| self.attempt_bitcast(part, own));
        let parts = parts.collect::<Option<Words>>()?;
        Some(self.join(to, &parts))
    }

    /// Between a scalar and packed lanes, by way of lanes that are as wide as its registers.
    fn bitcast_by_words(&mut self, to: Type, value: Value) -> Option<Value> {
        let (vector, scalar) = if to.is_vector() { (to, value.ty) } else { (value.ty, to) };
        let word = int_type(scalar.bits().min(self.legality.word.bits()));
        let view =
            word.vector(scalar.bits() / word.bits()).filter(|view| view.bits() == scalar.bits())?;
        let [own, viewed] = [self.legality.packed_type(vector)?, self.legality.packed_type(view)?];
        if scalar.is_vector() || view == vector || own.bits() != viewed.bits() {
            None
        } else if to.is_vector() {
            let words = self.regroup(view, value);
            self.bitcast_parts(to, words)
        } else {
            let words = self.bitcast_parts(view, value)?;
            Some(self.regroup(to, words))
        }
    }

    /// Gives each lane of a mask its bit's value, and sums them.
    fn mask_to_bits(&mut self, to: Type, mask: Value) -> Option<Value> {
        let wide = self.mask_lanes(mask).filter(|_| to.is_int())?;
        if let Some(bits) = self.mask_by_signs(mask) {
            return Some(bits);
        }
        let (lane, is_big_endian) = (wide.ty.lane(), self.target().is_big_endian());
        let count =
            Some(to.bits().min(lane.bits())).filter(|&count| to.bits().is_multiple_of(count))?;
        let (group, groups) =
            (vector_of(Type::I1, count), vector_of(int_type(count), to.bits() / count));
        let weight = |index| Some(self.int(lane, 1 << lane_start(group, index, is_big_endian)));
        let weights: Vec<_> = (0..count).map(weight).collect();
        let weights = self.vector_from_lanes(vector_of(lane, count), &weights);
        let sum = |index| {
            let own = self.subvector(wide, index * count, count);
            let weighted = self.op(Op::AND, &[own, weights]);
            let sum = self.reduce(Op::ADD, weighted);
            self.resize(Op::ZEXT, groups.lane(), sum)
        };
        let sums: Vec<Value> = (0..groups.lanes()).map(sum).collect();
        Some(self.join_bits(to, &sums))
    }

    /// The integer that these, in memory order, make up.
    fn join_bits(&mut self, ty: Type, pieces: &[Value]) -> Value {
        let (shape, unit) = (vector_of(pieces[0].ty, pieces.len() as u32), self.unit_of(ty));
        let mut units = vec![None; ty.bits().div_ceil(unit.bits()) as usize];
        for (index, &piece) in (0..).zip(pieces) {
            let (range, window, shift) = self.window(shape, index, unit);
            let wide = self.resize(Op::ZEXT, window, piece);
            let placed = if shift == 0 { wide } else { self.op_constant(Op::SHL, wide, shift) };
            for (sum, own) in units[range].iter_mut().zip(self.units(placed, unit)) {
                *sum = Some(sum.map_or(own, |sum| self.op(Op::OR, &[sum, own])));
            }
        }
        self.join(ty, &units.into_iter().flatten().collect::<Words>())
    }

    /// A long integer is handled word by word, so that a piece costs only the words that it touches.
    fn unit_of(&self, whole: Type) -> Type {
        let word = self.legality.word;
        if whole.bits() > 2 * word.bits() && !self.graph.as_read { word } else { whole }
    }

    fn units(&mut self, whole: Value, unit: Type) -> Words {
        if whole.ty == unit { smallvec![whole] } else { self.registers_of(whole, Op::ANYEXT) }
    }

    /// The units that a lane touches, the integer that they make up, and where in that it starts.
    fn window(&self, shape: Type, index: u32, unit: Type) -> (Range<usize>, Type, i64) {
        let (start, size) = (lane_start(shape, index, self.target().is_big_endian()), unit.bits());
        let (first, end) = (start / size, (start + shape.lane().bits()).div_ceil(size));
        (first as usize..end as usize, int_type((end - first) * size), (start % size) as i64)
    }

    /// The pieces of an integer, in memory order.
    fn split_bits(&mut self, whole: Value, ty: Type) -> Vec<Value> {
        let shape = vector_of(ty, whole.ty.bits() / ty.bits());
        let unit = self.unit_of(whole.ty);
        let units = self.units(whole, unit);
        let piece = |index| {
            let (range, window, shift) = self.window(shape, index, unit);
            let own = self.join(window, &units[range]);
            let lowered = if shift == 0 { own } else { self.op_constant(Op::SRL, own, shift) };
            self.resize(Op::ZEXT, ty, lowered)
        };
        (0..shape.lanes()).map(piece).collect()
    }

    /// With shifts, in the narrowest integers that hold whole lanes of both types.
    fn regroup(&mut self, to: Type, value: Value) -> Value {
        let (from, size) = (value.ty, to.lane().bits());
        let common = (1..=from.lanes())
            .map(|count| count * from.lane().bits())
            .find(|bits| bits.is_multiple_of(size));
        let group = common
            .and_then(Type::int)
            .unwrap_or_else(|| self.whole_int(if to.is_vector() { to } else { from }));
        if self.graph.has_failed() {
            return self.graph.refuse(to, "");
        }
        let piece = |index| {
            let lane = if from.is_vector() { self.lane(value, index) } else { value };
            self.convert(Op::BITCAST, lane.ty.as_int(), lane)
        };
        let pieces: Vec<Value> = (0..from.lanes()).map(piece).collect();
        let mut lanes = Vec::new();
        for own in pieces.chunks((group.bits() / from.lane().bits()) as usize) {
            let whole = self.join_bits(group, own);
            for piece in self.split_bits(whole, int_type(size)) {
                lanes.push(Some(self.convert(Op::BITCAST, to.lane(), piece)));
            }
        }
        match lanes[..] {
            [Some(scalar)] if !to.is_vector() => scalar,
            _ => self.vector_from_lanes(to, &lanes),
        }
    }
}

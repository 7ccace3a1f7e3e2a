//! Conversions of each lane.

use super::mask::is_mask;
use super::vector_of;
use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words, int_type};
use isel_ops::meaning::BLOCK_BITS;
use isel_ops::{Cond, Op, Type};

impl<A: Above> Legalizer<'_, A> {
    pub(super) fn convert_vector(&mut self, op: Op, to: Type, vector: Value) -> Value {
        let cheapest = if self.mask_lanes(vector).is_some() { Op::SEXT } else { Op::ZEXT };
        let op = if op == Op::ANYEXT { cheapest } else { op };
        let done = if to.lane().is_int() && self.is_constant(vector) {
            None
        } else if is_mask(to) || is_mask(vector.ty) {
            self.convert_mask(op, to, vector)
        } else if [to, vector.ty].iter().all(|&ty| self.legality.packed_type(ty).is_some()) {
            self.convert_packed(op, to, vector)
        } else {
            self.partwise(op, to, &[vector], Default::default())
        };
        done.unwrap_or_else(|| {
            self.unroll(to, &[vector], |builder, lane| builder.convert(op, to.lane(), lane[0]))
        })
    }

    fn convert_mask(&mut self, op: Op, to: Type, vector: Value) -> Option<Value> {
        if op == Op::TRUNC {
            self.legality.packed_type(vector.ty)?;
            let bits = self.op_constant(Op::AND, vector, 1);
            let zeros = self.int(bits.ty, 0);
            let is_set =
                self.partwise(Op::ICMP_MASK, bits.ty, &[bits, zeros], Extra::cond(Cond::Ne));
            return Some(
                is_set.map_or_else(
                    || self.compare_constant(Cond::Eq, bits, 1),
                    |mask| mask.retype(to),
                ),
            );
        }
        self.mask_lanes(vector).and(self.legality.packed_type(to.as_int()))?;
        let mut wide = self.mask_as(to.as_int(), vector);
        if matches!(op, Op::ZEXT | Op::UITOFP) {
            wide = self.op_constant(Op::AND, wide, 1);
        }
        Some(if to.lane().is_float() { self.convert(Op::SITOFP, to, wide) } else { wide })
    }

    fn convert_packed(&mut self, op: Op, to: Type, vector: Value) -> Option<Value> {
        let (wide, narrow) = (to.lane().bits(), vector.ty.lane().bits());
        let ints = |bits| vector_of(int_type(bits), to.lanes());
        let by_way_of = |builder: &mut Self, first: Op, middle: Type, second: Op| {
            let middle = builder.convert(first, middle, vector);
            Some(builder.convert(second, to, middle))
        };
        // Of a block that fills two, zips with zeros are the cheaper.
        let is_zip = op == Op::ZEXT
            && wide == 2 * narrow
            && self.legality.part_type(to)?.bits() == BLOCK_BITS
            && to.bits() > BLOCK_BITS
            && self.has_blocks(self.legality.part_type(to)?);
        if !is_zip && let Some(done) = self.by_low_lanes(op, to, vector) {
            return Some(done);
        }
        let has_blocks = self.has_blocks(self.legality.part_type(to)?);
        if to.bits() == vector.ty.bits()
            && let Some(done) = self.in_chunks(op, to, vector)
        {
            return Some(done);
        }
        let (from_halves, to_halves) = (self.singles_for(vector.ty), self.singles_for(to));
        match op {
            _ if let Some(singles) = from_halves.filter(|&singles| singles != to) => {
                by_way_of(self, Op::FPEXT, singles, op)
            }
            // An integer that single precision rounds is beyond the range of halves.
            Op::SITOFP | Op::UITOFP if let Some(singles) = to_halves => {
                by_way_of(self, op, singles, Op::FPTRUNC)
            }
            Op::FPTOSI_SAT | Op::FPTOUI_SAT => self.saturate_lanes(op, to, vector),
            // Such machines convert only signed lanes, and only of 32 bits.
            Op::SITOFP | Op::UITOFP
                if narrow < 32 && self.converts_low_lanes(self.legality.part_type(to)?) =>
            {
                let extension = if op == Op::SITOFP { Op::SEXT } else { Op::ZEXT };
                by_way_of(self, extension, ints(32), Op::SITOFP)
            }
            Op::FPTOSI | Op::FPTOUI
                if wide < 32 && self.converts_low_lanes(self.legality.part_type(to)?) =>
            {
                by_way_of(self, Op::FPTOSI, ints(32), Op::TRUNC)
            }
            // One lookup picks the lanes of one block, and once the others are clear they pack freely.
            Op::TRUNC if has_blocks && narrow > 2 * wide && !self.holds_mask(vector) => {
                if vector.ty.bits() <= BLOCK_BITS
                    && self.serves(Op::BLOCK_LOOKUP, vector_of(Type::I8, 16), 2)
                {
                    return self.truncate_by_unzip(to, vector);
                }
                let kept = self.op_constant(Op::AND, vector, (1 << wide) - 1);
                let mut widths = (wide.ilog2()..narrow.ilog2()).rev();
                widths.try_fold(kept, |own, log| self.truncate_by_unzip(ints(1 << log), own))
            }
            Op::ZEXT | Op::SEXT if wide > 2 * narrow => by_way_of(self, op, ints(2 * narrow), op),
            Op::TRUNC if narrow > 2 * wide => by_way_of(self, op, ints(narrow / 2), op),
            Op::ZEXT | Op::SEXT => {
                self.in_chunks(op, to, vector).or_else(|| self.extend_by_zip(op, to, vector))
            }
            Op::TRUNC => {
                let direct = if self.parts(vector).len() == 1 {
                    self.in_chunks(op, to, vector)
                } else {
                    None
                };
                direct.or_else(|| self.truncate_by_unzip(to, vector))
            }
            Op::SITOFP if wide > narrow => by_way_of(self, Op::SEXT, to.as_int(), op),
            Op::UITOFP if wide > narrow => by_way_of(self, Op::ZEXT, to.as_int(), op),
            Op::FPTOSI | Op::FPTOUI if wide < narrow => {
                by_way_of(self, op, ints(narrow), Op::TRUNC)
            }
            Op::FPTOSI | Op::FPTOUI if (narrow, wide) == (32, 64) => {
                by_way_of(self, Op::FPEXT, vector_of(Type::F64, to.lanes()), op)
            }
            _ => self.in_chunks(op, to, vector),
        }
    }

    /// By way of integers that are as wide as the floats.
    fn saturate_lanes(&mut self, op: Op, to: Type, vector: Value) -> Option<Value> {
        let (ints, floats) = (vector.ty.as_int(), self.legality.packed_type(vector.ty)?);
        let plain = if op == Op::FPTOSI_SAT { Op::FPTOSI } else { Op::FPTOUI };
        if to.lane() == Type::I64 && vector.ty.lane() == Type::F32 {
            let doubles = self.convert(Op::FPEXT, vector_of(Type::F64, to.lanes()), vector);
            return Some(self.convert(op, to, doubles));
        }
        let converts = |this: &mut Self, op| this.serves_from(op, floats.as_int(), floats, 1);
        if to.bits() < ints.bits() && converts(self, op) {
            let wide = self.convert(op, ints, vector);
            return Some(self.narrow_saturating(op == Op::FPTOSI_SAT, to, wide));
        }
        (to.bits() <= ints.bits() && converts(self, plain))
            .then(|| self.saturate_by_compares(op, to, vector))
    }

    /// Attempts a conversion between two registers, of as many lanes as both have.
    pub(super) fn convert_low_lanes(&mut self, op: Op, to: Type, part: Value) -> Option<Value> {
        let op = if to.lanes() == part.ty.lanes() { op } else { op.on_low_lanes()? };
        self.attempt_plain(op, to, &[part])
    }

    /// Whether the machine converts between vectors that have different numbers of lanes.
    fn converts_low_lanes(&mut self, part: Type) -> bool {
        let [words, halves] =
            [(Type::I32, 4), (Type::I16, 8)].map(|(lane, count)| vector_of(lane, count));
        self.has_blocks(part) || self.serves_from(Op::SEXT_LOW, words, halves, 1)
    }

    /// The wider lanes fill their registers, and the others need not.
    fn by_low_lanes(&mut self, op: Op, to: Type, vector: Value) -> Option<Value> {
        let wider = if to.bits() > vector.ty.bits() { to } else { vector.ty };
        let part = self.legality.part_type(wider).filter(|_| to.bits() != vector.ty.bits())?;
        (op != Op::TRUNC && self.converts_low_lanes(part)).then_some(())?;
        [part.lanes(), part.lanes() / 2].into_iter().find_map(|lanes| {
            let [result, source] = [to, vector.ty].map(|ty| vector_of(ty.lane(), lanes));
            let [result, source] =
                [self.legality.part_type(result)?, self.legality.part_type(source)?];
            (result.lanes().min(source.lanes()) == lanes).then_some(())?;
            let convert = |start| {
                let chunk = self.subvector(vector, start, lanes).retype(source);
                Some(self.convert_low_lanes(op, result, chunk)?.retype(vector_of(to.lane(), lanes)))
            };
            let chunks =
                (0..to.lanes()).step_by(lanes as usize).map(convert).collect::<Option<Words>>()?;
            Some(self.gather(to, &chunks, &(0..to.lanes()).map(Some).collect::<Vec<_>>()))
        })
    }

    /// Attempts the conversion on as many lanes at a time as a part of either type has.
    fn in_chunks(&mut self, op: Op, to: Type, vector: Value) -> Option<Value> {
        let [a, b] =
            [self.legality.part_type(to)?, self.legality.part_type(vector.ty)?].map(Type::lanes);
        [a.min(b), a.max(b)].into_iter().find_map(|lanes| {
            let [result, source] = [to, vector.ty].map(|ty| vector_of(ty.lane(), lanes));
            [result, source].iter().all(|&ty| self.legality.is_legal(ty)).then_some(())?;
            let convert = |start| {
                let chunk = self.subvector(vector, start, lanes);
                self.attempt_plain(op, result, &[chunk])
            };
            let chunks =
                (0..to.lanes()).step_by(lanes as usize).map(convert).collect::<Option<Words>>()?;
            Some(self.gather(to, &chunks, &(0..to.lanes()).map(Some).collect::<Vec<_>>()))
        })
    }

    /// The narrow lanes as many as make up the wide ones.
    fn halves_of(wide: Type, narrow: Type) -> Option<Type> {
        narrow.lane().vector(2 * wide.lanes()).filter(|halves| halves.bits() == wide.bits())
    }

    fn extend_by_zip(&mut self, op: Op, to: Type, vector: Value) -> Option<Value> {
        let (halves, lanes) = (Self::halves_of(to, vector.ty)?, to.lanes());
        let has_blocks = self.has_blocks(self.legality.part_type(to)?);
        let fill = match op {
            Op::SEXT if has_blocks && self.holds_mask(vector) => vector,
            // Without such a shift, one would be made from this very extension.
            Op::SEXT if !has_blocks && !self.shifts_by_constant(Op::SRA, vector) => {
                let is_negative = self.compare_constant(Cond::Slt, vector, 0);
                self.convert(Op::SEXT, vector.ty, is_negative)
            }
            Op::SEXT => self.op_constant(Op::SRA, vector, vector.ty.lane().bits() as i64 - 1),
            _ => self.int(vector.ty, 0),
        };
        let mut sources = [vector, fill];
        self.in_memory_order(&mut sources);
        let mask: Vec<_> = (0..2 * lanes).map(|lane| Some(lane % 2 * lanes + lane / 2)).collect();
        let zipped = self.gather(halves, &sources, &mask);
        Some(self.convert(Op::BITCAST, to, zipped))
    }

    fn truncate_by_unzip(&mut self, to: Type, vector: Value) -> Option<Value> {
        let ratio = vector.ty.bits() / to.bits();
        let pieces =
            to.lane().vector(ratio * to.lanes()).filter(|it| it.bits() == vector.ty.bits())?;
        let pieces = self.convert(Op::BITCAST, pieces, vector);
        let low = if self.target().is_big_endian() { ratio - 1 } else { 0 };
        let mask: Vec<_> = (0..to.lanes()).map(|lane| Some(ratio * lane + low)).collect();
        Some(self.gather(to, &[pieces], &mask))
    }
}

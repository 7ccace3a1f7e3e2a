//! Vectors of `i1`: compares, selects, and the masks between them.
//!
//! A mask that a vector compare made stays as it is: integer lanes that are all ones or all zeros,
//! as wide as those that were compared. The type of its node tells how wide. Any other mask is held
//! lane by lane. Between blocks, each type of mask has one fixed form.

use super::vector_of;
use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legality, Legalizer, Words};
use isel_ops::{Cond, Op, Type};

pub(super) fn is_mask(ty: Type) -> bool {
    ty.is_vector() && ty.lane() == Type::I1
}

impl Legality {
    /// The type as which a vector is held between blocks.
    pub(super) fn phi_type(&self, ty: Type) -> Type {
        if !is_mask(ty) || self.part_type(ty).is_some() {
            return ty;
        }
        let suits = |own: &Type| own.lane().is_int() && self.packed_type(*own).is_some();
        let best =
            self.vectors().filter(suits).min_by_key(|own| (own.lanes() != ty.lanes(), own.lane()));
        best.map_or(ty, |best| vector_of(best.lane(), ty.lanes()))
    }
}

impl<A: Above> Legalizer<'_, A> {
    /// The integer vector that stands for a mask, if one does.
    pub(super) fn mask_lanes(&self, mask: Value) -> Option<Value> {
        let held = self.graph.dag.node(mask.node).ty;
        (is_mask(mask.ty) && held.is_vector() && !is_mask(held))
            .then(|| mask.retype(vector_of(held.lane(), mask.ty.lanes())))
    }

    /// A mask as `ty`: a vector of integers that are all ones or all zeros, or for its own type,
    /// held lane by lane. Any other vector stays as it is.
    pub(super) fn mask_as(&mut self, ty: Type, mask: Value) -> Value {
        match self.mask_lanes(mask) {
            None if ty == mask.ty => mask,
            Some(wide) if ty != mask.ty => self.resize(Op::SEXT, ty, wide),
            _ => self
                .unroll(ty, &[mask], |builder, lane| builder.convert(Op::SEXT, ty.lane(), lane[0])),
        }
    }

    /// A mask as an integer with a bit for each lane, if `sign_bits` serves.
    pub(super) fn mask_by_signs(&mut self, mask: Value) -> Option<Value> {
        let (wide, to) = (self.mask_lanes(mask)?, Type::int(mask.ty.lanes())?);
        let bytes = self.legality.packed_type(vector_of(Type::I8, 1))?;
        (!self.target().is_big_endian() && self.serves_from(Op::SIGN_BITS, Type::I32, bytes, 1))
            .then_some(())?;
        let (word, lanes) = (self.legality.word, to.bits());
        if lanes <= 2 * word.bits() {
            return self.signs_of_lanes(to, wide);
        }
        // Word by word, or each register's bits would be shifted through the whole integer.
        let words = (0..lanes).step_by(word.bits() as usize).map(|start| {
            let own = self.subvector(wide, start, word.bits().min(lanes - start));
            self.signs_of_lanes(word, own)
        });
        let words: Words = words.collect::<Option<_>>()?;
        Some(self.join(to, &words))
    }

    fn signs_of_lanes(&mut self, to: Type, mut wide: Value) -> Option<Value> {
        // Narrowing is cheaper than joining the bits of several registers.
        while wide.ty.lane() != Type::I8 {
            if let [part] = self.parts(wide)[..]
                && let Some(signs) = self.signs_of(part)
            {
                return Some(self.resize(Op::ZEXT, to, signs));
            }
            let narrow = Type::int(wide.ty.lane().bits() / 2)?.vector(wide.ty.lanes())?;
            wide = self.convert(Op::TRUNC, narrow, wide);
        }
        let mut all = self.int(to, 0);
        for (index, part) in (0..).zip(self.parts(wide)) {
            let signs = self.signs_of(part)?;
            let signs = self.resize(Op::ZEXT, to, signs);
            let placed = self.op_constant(Op::SHL, signs, index * part.ty.lanes() as i64);
            all = self.op(Op::OR, &[all, placed]);
        }
        Some(all)
    }

    fn signs_of(&mut self, part: Value) -> Option<Value> {
        if let Some(signs) = self.attempt_plain(Op::SIGN_BITS, Type::I32, &[part]) {
            self.graph.assume_extended(signs.node, part.ty.lanes(), Op::ZEXT);
            return Some(signs);
        }
        (part.ty.lane() == Type::I8 && self.has_two_blocks(part.ty)).then_some(())?;
        let [low, high] = [self.half(part, false)?, self.half(part, true)?];
        let [low, high] = [self.signs_of(low)?, self.signs_of(high)?];
        let raised = self.op_constant(Op::SHL, high, part.ty.lanes() as i64 / 2);
        Some(self.op(Op::OR, &[low, raised]))
    }

    /// Masks as integer vectors of one type, if any of them is held as one.
    pub(super) fn masks_alike(&mut self, masks: &[Value]) -> Option<Words> {
        let ty = masks.iter().filter_map(|&mask| self.mask_lanes(mask)).map(Value::ty).min()?;
        Some(masks.iter().map(|&mask| self.mask_as(ty, mask)).collect())
    }

    /// The integer vector that this one is the complement of, if it is written as one.
    fn complement_of(&mut self, bits: Value) -> Option<Value> {
        let inner = |&part: &Value| {
            let node = Some(self.graph.dag.node(part.node)).filter(|node| node.op == Op::XOR)?;
            let [inner, ones] = [0, 1].map(|side| self.graph.value(node.operands[side]));
            (self.splat_constant(ones)? == -1).then_some(inner)
        };
        let parts: Words = self.parts(bits).iter().map(inner).collect::<Option<_>>()?;
        Some(self.join(bits.ty, &parts))
    }

    pub(super) fn inverted(&mut self, bits: Value) -> Value {
        self.complement_of(bits).unwrap_or_else(|| self.op_constant(Op::XOR, bits, -1))
    }

    /// Chooses each lane by its own condition.
    pub(crate) fn select_lanes(&mut self, mask: Value, then: Value, otherwise: Value) -> Value {
        let ty = then.ty;
        if let Some(wide) = self.masks_alike(&[then, otherwise]) {
            return self.select_lanes(mask, wide[0], wide[1]).retype(ty);
        }
        let is_packed = self.legality.packed_type(ty.as_int()).is_some() && !is_mask(ty);
        if is_packed && self.is_constant(mask) {
            let source = |lane| {
                let chooses = self.lane(mask, lane);
                let is_first = self.constant_of(chooses).is_some_and(|it| it != 0);
                Some(if is_first { lane } else { ty.lanes() + lane })
            };
            let sources: Vec<_> = (0..ty.lanes()).map(source).collect();
            return self.gather(ty, &[then, otherwise], &sources);
        }
        let is_cheap = self.mask_lanes(mask).is_some()
            || ty.lanes() > 2
            || self.serves_parts(Op::SELECT_LANES, ty.as_int(), 3);
        if self.graph.as_read || !is_packed || !is_cheap {
            return self.unroll(ty, &[mask, then, otherwise], |builder, lanes| {
                builder.select(lanes[0], lanes[1], lanes[2])
            });
        }
        let bits = self.mask_as(ty.as_int(), mask);
        self.choose(bits, then, otherwise)
    }

    /// [`Legalizer::blend`] by lanes that are all ones or all zeros.
    fn choose(&mut self, bits: Value, then: Value, otherwise: Value) -> Value {
        if !self.serves_parts(Op::SELECT_LANES, bits.ty, 3) {
            return self.blend(bits, then, otherwise);
        } else if let Some(inverse) = self.complement_of(bits) {
            return self.choose(inverse, otherwise, then);
        }
        let constants = [then, otherwise].map(|it| self.splat_constant(it).map(|it| it.signed()));
        let [a, b] = [then, otherwise].map(|choice| self.convert(Op::BITCAST, bits.ty, choice));
        let chosen = match constants {
            [_, Some(0)] => Some(self.op(Op::AND, &[bits, a])),
            [Some(-1), _] => Some(self.op(Op::OR, &[bits, b])),
            [Some(0), _] => {
                let others = self.inverted(bits);
                Some(self.op(Op::AND, &[others, b]))
            }
            _ => self.partwise(Op::SELECT_LANES, bits.ty, &[bits, a, b], Extra::default()),
        };
        let chosen = chosen.unwrap_or_else(|| self.blend(bits, a, b));
        self.convert(Op::BITCAST, then.ty, chosen)
    }

    /// The bits of `then` where those of `bits` are set, and else those of `otherwise`.
    pub(super) fn blend(&mut self, bits: Value, then: Value, otherwise: Value) -> Value {
        let [a, b] = [then, otherwise].map(|choice| self.convert(Op::BITCAST, bits.ty, choice));
        let others = self.op_constant(Op::XOR, bits, -1);
        let halves = [self.op(Op::AND, &[bits, a]), self.op(Op::AND, &[others, b])];
        let blended = self.op(Op::OR, &halves);
        self.convert(Op::BITCAST, then.ty, blended)
    }

    /// Chooses between two vectors by one value of the truth type.
    pub(super) fn select_whole(&mut self, truth: Value, then: Value, otherwise: Value) -> Value {
        let ty = then.ty;
        if let Some(known) = self.graph.constant(truth.node) {
            return if known == 0 { otherwise } else { then };
        } else if let Some(wide) = self.masks_alike(&[then, otherwise]) {
            return self.select_whole(truth, wide[0], wide[1]).retype(ty);
        }
        let pairs = self.parts(then).into_iter().zip(self.parts(otherwise));
        let chosen: Option<Words> =
            pairs.map(|(a, b)| self.attempt_plain(Op::SELECT, a.ty, &[truth, a, b])).collect();
        if let Some(chosen) = chosen {
            return self.join(ty, &chosen);
        }
        let holds = self.compare_constant(Cond::Ne, truth, 0);
        if self.legality.packed_type(ty.as_int()).is_none() {
            return self.unroll(ty, &[then, otherwise], |builder, lanes| {
                builder.select(holds, lanes[0], lanes[1])
            });
        }
        let lane = self.convert(Op::SEXT, ty.lane().as_int(), holds);
        let bits = self.splat(ty.lanes(), lane);
        self.choose(bits, then, otherwise)
    }
}

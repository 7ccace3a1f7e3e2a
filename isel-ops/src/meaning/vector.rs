//! Operations on lanes. A vector is one string of bits, which a bitcast leaves as it is.

use super::{Domain, Maths, Operation, Value, evaluate_scalar};
use crate::{Cond, Flags, Op, Type};

/// The lowest bit of a lane. Lane 0 lies where a load of the whole puts the first byte.
#[inline]
pub fn lane_start(ty: Type, lane: u32, big_endian: bool) -> u32 {
    ty.lane().bits() * if big_endian { ty.lanes() - 1 - lane } else { lane }
}

/// The operations whose names start with `block` treat each run of this many bits on its own.
pub const BLOCK_BITS: u32 = 128;

const LOW_CONVERSIONS: [(Op, Op); 6] = [
    (Op::ZEXT, Op::ZEXT_LOW),
    (Op::SEXT, Op::SEXT_LOW),
    (Op::FPEXT, Op::FPEXT_LOW),
    (Op::SITOFP, Op::SITOFP_LOW),
    (Op::FPTRUNC, Op::FPTRUNC_LOW),
    (Op::FPTOSI, Op::FPTOSI_LOW),
];

impl Op {
    /// The form of a conversion for vectors with different numbers of lanes.
    #[doc(hidden)]
    pub fn on_low_lanes(self) -> Option<Op> {
        LOW_CONVERSIONS.iter().find(|pair| pair.0 == self).map(|pair| pair.1)
    }

    /// For an operation that merges two vectors of `lanes` lanes in a fixed way, where a lane of
    /// the result comes from. The lanes of the second vector are numbered after those of the first.
    #[doc(hidden)]
    pub fn source_lane(self, lane: u32, lanes: u32) -> Option<u32> {
        let side = lane % 2 * lanes;
        Some(match self {
            Op::ZIP_LOW => side + lane / 2,
            Op::ZIP_HIGH => side + (lanes + lane) / 2,
            Op::UNZIP_EVEN => 2 * lane,
            Op::UNZIP_ODD => 2 * lane + 1,
            Op::TRANSPOSE_EVEN => side + lane / 2 * 2,
            Op::TRANSPOSE_ODD => side + lane / 2 * 2 + 1,
            _ => return None,
        })
    }

    /// The same for the two zips of blocks, on a vector of this type.
    #[doc(hidden)]
    pub fn source_lane_in_block(self, lane: u32, ty: Type) -> Option<u32> {
        let whole = match self {
            Op::BLOCK_ZIP_LOW => Op::ZIP_LOW,
            Op::BLOCK_ZIP_HIGH => Op::ZIP_HIGH,
            _ => return None,
        };
        let count = block_lanes(ty);
        let own = whole.source_lane(lane % count, count)?;
        Some(own / count * ty.lanes() + lane / count * count + own % count)
    }
}

fn block_lanes(ty: Type) -> u32 {
    (BLOCK_BITS / ty.lane().bits()).clamp(1, ty.lanes())
}

type Lanes<D> = Vec<Value<<D as Domain>::Bits>>;

struct Vectors<'d, D> {
    domain: &'d mut D,
    operation: Operation,
}

pub(super) fn evaluate<D: Domain>(
    domain: &mut D,
    operation: &Operation,
    operands: &[&Value<D::Bits>],
) -> Option<Value<D::Bits>> {
    let Operation { op, ty, from, .. } = *operation;
    let (first, last) = (*operands.first()?, *operands.last()?);
    let mut this = Vectors { domain, operation: *operation };
    let (bits, count) = (ty.lane().bits(), ty.lanes() as usize);
    let lanes = match op {
        _ if op >= Op::LOAD => return None,
        Op::BUILD_PAIR => return Some(last.concat(this.domain, first)),
        // The builder takes the high half of an integer that is a pair of registers.
        Op::HIGH_HALF if from.is_int() => return Some(first.slice(this.domain, bits, bits)),
        Op::EXTRACT => {
            let lanes = this.split(&[first], from);
            let lane = this.pick(&lanes, last);
            return Some(this.widened(lane));
        }
        _ if op >= Op::REDUCE_ADD => return this.reduce(first),
        Op::SIGN_BITS => return this.sign_bits(first),
        Op::SPLAT_FIRST => vec![this.split(operands, ty).swap_remove(0); count],
        Op::SWIZZLE | Op::MIX_LANES => this.by_selectors(operands),
        Op::BLOCK_ZIP_LOW | Op::BLOCK_ZIP_HIGH => {
            let both = this.split(operands, ty);
            let source = |lane| both.get(op.source_lane_in_block(lane, ty)? as usize).cloned();
            (0..ty.lanes()).map(source).collect::<Option<_>>()?
        }
        Op::BLOCK_SLIDE => {
            let (both, count) = (this.joined_blocks(operands, ty), block_lanes(ty) as usize);
            let windows = both.chunks(2 * count).flat_map(|own| own.windows(count).take(count));
            windows.map(|window| this.pick(window, last)).collect()
        }
        Op::BLOCK_LOOKUP => this.look_up_in_blocks(first, last),
        Op::BLOCK_PACK | Op::BLOCK_PACK_UNSIGNED => this.pack(operands)?,
        _ if let Some(&(each, _)) = LOW_CONVERSIONS.iter().find(|pair| pair.1 == op) => {
            let sources = this.split(operands, from);
            let lane = |lane: usize| match sources.get(lane) {
                Some(source) => this.scalar(each, ty.lane(), &[source]),
                None => Some(Value::unspecified(this.domain, bits)),
            };
            (0..count).map(lane).collect::<Option<_>>()?
        }
        Op::UMUL_HALVES | Op::SMUL_HALVES => this.multiply_halves(operands)?,
        Op::SELECT_LANES => this.select(operands),
        Op::SPLAT => vec![first.resized(this.domain, bits); count],
        Op::COUNT_FROM => {
            let start = first.resized(this.domain, bits);
            let lane = |lane| {
                let step = Value::defined(this.domain.constant(bits, lane));
                this.scalar(Op::ADD, ty.lane(), &[&start, &step])
            };
            (0..count as i128).map(lane).collect::<Option<_>>()?
        }
        Op::FIRST_LANE => {
            let mut lanes = vec![Value::unspecified(this.domain, bits); count];
            lanes[0] = first.resized(this.domain, bits);
            lanes
        }
        _ if op.is_build_vector() => {
            operands.iter().map(|lane| lane.resized(this.domain, bits)).collect()
        }
        Op::INSERT => this.insert(first, operands[1], last),
        Op::CONCAT => this.split(operands, from),
        Op::LOW_HALF => this.split(operands, from)[..count].to_vec(),
        Op::HIGH_HALF => this.split(operands, from)[count..].to_vec(),
        Op::SLIDE => {
            let both = this.split(&operands[..2], ty);
            (0..count).map(|lane| this.pick(&both[lane..lane + count], last)).collect()
        }
        Op::LOOKUP | Op::PERMUTE => {
            let table = this.split(&operands[..operands.len() - 1], ty);
            this.split(&[last], ty).iter().map(|index| this.pick(&table, index)).collect()
        }
        _ if (Op::ZIP_LOW..=Op::TRANSPOSE_ODD).contains(&op) => {
            let both = this.split(operands, ty);
            let source = |lane| Some(both.get(op.source_lane(lane, ty.lanes())? as usize)?.clone());
            (0..ty.lanes()).map(source).collect::<Option<_>>()?
        }
        _ => this.each_lane(operands)?,
    };
    this.join(lanes)
}

impl<D: Domain> Vectors<'_, D> {
    /// The lanes of some vectors of one type.
    fn split(&mut self, vectors: &[&Value<D::Bits>], ty: Type) -> Lanes<D> {
        let (bits, big_endian) = (ty.lane().bits(), self.operation.big_endian);
        let all = vectors.iter().flat_map(|vector| (0..ty.lanes()).map(move |lane| (vector, lane)));
        all.map(|(vector, lane)| vector.slice(self.domain, lane_start(ty, lane, big_endian), bits))
            .collect()
    }

    fn join(&mut self, mut lanes: Lanes<D>) -> Option<Value<D::Bits>> {
        if self.operation.big_endian {
            lanes.reverse();
        }
        lanes.into_iter().reduce(|low, high| high.concat(self.domain, &low))
    }

    fn scalar(&mut self, op: Op, ty: Type, operands: &[&Value<D::Bits>]) -> Option<Value<D::Bits>> {
        let from = self.operation.from.lane();
        evaluate_scalar(self.domain, &Operation { op, ty, from, ..self.operation }, operands)
    }

    fn each_lane(&mut self, operands: &[&Value<D::Bits>]) -> Option<Lanes<D>> {
        let Operation { op, ty, from, .. } = self.operation;
        let (all, count) = (self.split(operands, from), ty.lanes() as usize);
        let lane = |lane: usize| {
            let own: Vec<_> = all[lane..].iter().step_by(count).collect();
            let compare = match op {
                Op::ICMP_MASK => Op::ICMP,
                Op::FCMP_MASK => Op::FCMP,
                _ => return self.scalar(op, ty.lane(), &own),
            };
            let holds = self.scalar(compare, Type::I1, &own)?;
            let extension =
                Operation { op: Op::SEXT, ty: ty.lane(), from: Type::I1, ..self.operation };
            evaluate_scalar(self.domain, &extension, &[&holds])
        };
        (0..count).map(lane).collect()
    }

    fn sign_bits(&mut self, vector: &Value<D::Bits>) -> Option<Value<D::Bits>> {
        let from = self.operation.from;
        let lanes = self.split(&[vector], from).into_iter().take(32);
        let signs: Lanes<D> =
            lanes.map(|lane| lane.slice(self.domain, from.lane().bits() - 1, 1)).collect();
        let signs = signs.into_iter().reduce(|low, high| high.concat(self.domain, &low))?;
        Some(self.widened(signs))
    }

    fn by_selectors(&mut self, operands: &[&Value<D::Bits>]) -> Lanes<D> {
        let Operation { op, ty, .. } = self.operation;
        let sources = [0, 1].map(|side| self.split(&operands[side..=side], ty));
        let lane = |lane: usize| {
            let (choices, width) = match op {
                Op::MIX_LANES => (sources.iter().map(|source| source[lane].clone()).collect(), 1),
                _ => (sources[lane % 4 / 2].chunks(4).nth(lane / 4).unwrap_or(&[]).to_vec(), 2),
            };
            let selector = operands[2].slice(self.domain, lane as u32 % 8 * width, width);
            self.pick(&choices, &selector)
        };
        (0..ty.lanes() as usize).map(lane).collect()
    }

    /// For each block, its lanes in the first operand and then those in the second.
    fn joined_blocks(&mut self, operands: &[&Value<D::Bits>], ty: Type) -> Lanes<D> {
        let [a, b] = [0, 1].map(|side| self.split(&operands[side..=side], ty));
        let count = block_lanes(ty) as usize;
        a.chunks(count).zip(b.chunks(count)).flat_map(|(a, b)| [a, b].concat()).collect()
    }

    fn look_up_in_blocks(&mut self, table: &Value<D::Bits>, indices: &Value<D::Bits>) -> Lanes<D> {
        let ty = self.operation.ty;
        let (bits, count) = (ty.lane().bits(), block_lanes(ty) as usize);
        let (table, indices) = (self.split(&[table], ty), self.split(&[indices], ty));
        let zero = Value::defined(self.domain.constant(bits, 0));
        let blocks = table.chunks(count).flat_map(|block| std::iter::repeat_n(block, count));
        let lane = |(block, index): (&[Value<D::Bits>], Value<D::Bits>)| {
            let low = index.slice(self.domain, 0, count.ilog2().max(1));
            let (found, sign) = (self.pick(block, &low), index.slice(self.domain, bits - 1, 1));
            self.pick(&[found, zero.clone()], &sign)
        };
        blocks.zip(indices).map(lane).collect()
    }

    fn pack(&mut self, operands: &[&Value<D::Bits>]) -> Option<Lanes<D>> {
        let Operation { op, ty, from, .. } = self.operation;
        let bits = ty.lane().bits();
        let least = if op == Op::BLOCK_PACK { -1 << (bits - 1) } else { 0 };
        let [least, greatest] = [least, least + (1 << bits) - 1]
            .map(|bound| Value::defined(self.domain.constant(2 * bits, bound)));
        let wide = self.joined_blocks(operands, from);
        let lane = |lane| {
            let raised = self.scalar(Op::SMAX, from.lane(), &[lane, &least])?;
            let bounded = self.scalar(Op::SMIN, from.lane(), &[&raised, &greatest])?;
            Some(bounded.slice(self.domain, 0, bits))
        };
        wide.iter().map(lane).collect()
    }

    fn multiply_halves(&mut self, operands: &[&Value<D::Bits>]) -> Option<Lanes<D>> {
        let Operation { op, ty, .. } = self.operation;
        let half = Type::int(ty.lane().bits() / 2)?;
        let op = if op == Op::SMUL_HALVES { Op::SEXT } else { Op::ZEXT };
        let extension = Operation { op, ty: ty.lane(), from: half, ..self.operation };
        let lanes = self.split(operands, ty);
        let extend = |lane: &Value<D::Bits>| {
            let low = lane.slice(self.domain, 0, half.bits());
            evaluate_scalar(self.domain, &extension, &[&low])
        };
        let factors: Lanes<D> = lanes.iter().map(extend).collect::<Option<_>>()?;
        let (a, b) = factors.split_at(ty.lanes() as usize);
        a.iter().zip(b).map(|(a, b)| self.scalar(Op::MUL, ty.lane(), &[a, b])).collect()
    }

    fn select(&mut self, operands: &[&Value<D::Bits>]) -> Lanes<D> {
        let ty = self.operation.ty;
        let [mask, a, b] = [0, 1, 2].map(|side| self.split(&operands[side..=side], ty));
        let poison = Value::unspecified(self.domain, ty.lane().bits());
        let lane = |((mask, a), b): ((&Value<D::Bits>, _), _)| {
            let inverse = Value { bits: Maths(self.domain).not(&mask.bits), ..mask.clone() };
            let [is_set, is_clear] = [&inverse, mask].map(|it| self.certainly(Cond::Eq, it, 0));
            let otherwise = self.choose(&is_clear, b, &poison);
            self.choose(&is_set, a, &otherwise)
        };
        mask.iter().zip(&a).zip(&b).map(lane).collect()
    }

    fn reduce(&mut self, vector: &Value<D::Bits>) -> Option<Value<D::Bits>> {
        let op = match self.operation.op {
            Op::REDUCE_ADD => Op::ADD,
            Op::REDUCE_SMIN => Op::SMIN,
            Op::REDUCE_SMAX => Op::SMAX,
            Op::REDUCE_UMIN => Op::UMIN,
            _ => Op::UMAX,
        };
        self.operation.flags = Flags::NONE;
        let (ty, mut lanes) = (self.operation.from, self.split(&[vector], self.operation.from));
        // By neighbours, as `ctpop` counts, which makes proofs with both much easier.
        while lanes.len() > 1 {
            let pair = |pair: &[Value<D::Bits>]| match pair {
                [a, b] => self.scalar(op, ty.lane(), &[a, b]),
                _ => pair.first().cloned(),
            };
            lanes = lanes.chunks(2).map(pair).collect::<Option<_>>()?;
        }
        Some(self.widened(lanes.pop()?))
    }

    /// A lane, extended with zeros to the result's type.
    fn widened(&mut self, lane: Value<D::Bits>) -> Value<D::Bits> {
        match self.operation.ty.bits() - self.domain.width(&lane.bits) {
            0 => lane,
            added => Value::defined(self.domain.constant(added, 0)).concat(self.domain, &lane),
        }
    }

    /// Whether an index is defined, and compares so with `number`.
    fn certainly(&mut self, cond: Cond, index: &Value<D::Bits>, number: usize) -> D::Bits {
        let width = self.domain.width(&index.bits).max(32);
        let (wide, mask) = (self.domain.extend(&index.bits, width, false), index.mask(self.domain));
        let mut maths = Maths(self.domain);
        let (holds, is_defined) =
            (maths.is(cond, &wide, number as i128), maths.is(Cond::Eq, &mask, 0));
        self.domain.binary(Op::AND, &holds, &is_defined)
    }

    fn choose(
        &mut self,
        holds: &D::Bits,
        then: &Value<D::Bits>,
        otherwise: &Value<D::Bits>,
    ) -> Value<D::Bits> {
        let masks = [then, otherwise].map(|value| value.mask(self.domain));
        let bits = self.domain.choose(holds, &then.bits, &otherwise.bits);
        let undefined = self.domain.choose(holds, &masks[0], &masks[1]);
        Value::new(self.domain, bits, Some(undefined))
    }

    /// The lane that an index names, or poison.
    fn pick(&mut self, lanes: &[Value<D::Bits>], index: &Value<D::Bits>) -> Value<D::Bits> {
        let poison = Value::unspecified(self.domain, self.domain.width(&lanes[0].bits));
        let is_valid = self.certainly(Cond::Ult, index, lanes.len());
        let width = self.domain.width(&index.bits).max(32);
        let digits = self.domain.extend(&index.bits, width, false);
        let lane = self.pick_by_digits(lanes, &digits);
        self.choose(&is_valid, &lane, &poison)
    }

    /// Halves the lanes for each binary digit of an index that is in range.
    fn pick_by_digits(&mut self, lanes: &[Value<D::Bits>], index: &D::Bits) -> Value<D::Bits> {
        let Some(digit) = (lanes.len() - 1).checked_ilog2() else { return lanes[0].clone() };
        let (low, high) = lanes.split_at(1 << digit);
        let is_high = self.domain.slice(index, digit, 1);
        let is_low = Maths(self.domain).not(&is_high);
        if self.domain.is_zero(&is_high) {
            self.pick_by_digits(low, index)
        } else if self.domain.is_zero(&is_low) {
            self.pick_by_digits(high, index)
        } else {
            let [then, otherwise] = [high, low].map(|half| self.pick_by_digits(half, index));
            self.choose(&is_high, &then, &otherwise)
        }
    }

    fn insert(
        &mut self,
        vector: &Value<D::Bits>,
        value: &Value<D::Bits>,
        index: &Value<D::Bits>,
    ) -> Lanes<D> {
        let ty = self.operation.ty;
        let value = value.resized(self.domain, ty.lane().bits());
        let poison = Value::unspecified(self.domain, ty.lane().bits());
        let named: Vec<_> =
            (0..ty.lanes() as usize).map(|lane| self.certainly(Cond::Eq, index, lane)).collect();
        let is_valid =
            named.iter().fold(named[0].clone(), |any, own| self.domain.binary(Op::OR, &any, own));
        let lanes = self.split(&[vector], ty).into_iter().zip(named);
        lanes
            .map(|(old, is_named)| {
                let new = self.choose(&is_named, &value, &old);
                self.choose(&is_valid, &new, &poison)
            })
            .collect()
    }
}

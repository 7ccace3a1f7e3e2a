//! Intrinsics that move the lanes of vectors.

use super::{Lowering, Values};
use crate::intrinsic::Rearrangement;
use isel_core::{Access, Cond, Op, Type, Value};
use smallvec::smallvec;

impl Lowering<'_, '_> {
    /// Gives nothing if the arguments do not fit.
    pub(super) fn rearrange(
        &mut self,
        how: Rearrangement,
        arguments: &[Value],
        results: &[Type],
    ) -> Option<Values> {
        use Rearrangement::*;
        let (&ty, count) = (results.first().filter(|ty| ty.is_vector())?, results[0].lanes());
        let number = |this: &Self, value| this.builder.constant_of(value).map(|it| it.signed());
        Some(smallvec![match (how, arguments) {
            (Reverse, &[vector]) => self.pick(vector, vector, (0..count).rev()),
            (SpliceLeft | SpliceRight, &[a, b, by]) => {
                let by = u32::try_from(number(self, by)?).ok().filter(|&by| by <= count)?;
                let start = if how == SpliceLeft { by } else { count - by };
                self.pick(a, b, start..start + count)
            }
            (Part, &[vector, start]) => {
                let start = u32::try_from(number(self, start)?).ok()?;
                self.pick(vector, vector, start..start.checked_add(count)?)
            }
            (WithPart, &[vector, part, start]) => {
                let (start, length) =
                    (u32::try_from(number(self, start)?).ok()?, part.ty().lanes());
                let place = start..start.checked_add(length).filter(|&end| end <= count)?;
                let mask: Vec<_> =
                    (0..count).map(|lane| place.contains(&lane).then(|| lane - start)).collect();
                let placed = self.builder.shuffle(part, part, &mask);
                self.pick(
                    vector,
                    placed,
                    (0..count).map(|lane| if place.contains(&lane) { count + lane } else { lane }),
                )
            }
            (Interleave, [_, _, ..]) => {
                let (factor, length) = (arguments.len() as u32, arguments[0].ty().lanes());
                let order = (0..count).map(|lane| lane % factor * length + lane / factor);
                let last = arguments[arguments.len() - 1];
                let (mut front, mut filled) = (arguments[0], length);
                for &next in &arguments[1..arguments.len() - 1] {
                    let padded = self.padded(next, filled);
                    (front, filled) =
                        (self.pick(front, padded, 0..filled + length), filled + length);
                }
                let last = self.padded(last, filled);
                self.pick(front, last, order)
            }
            (Deinterleave, &[vector]) => {
                let factor = results.len() as u32;
                let member =
                    |first| self.pick(vector, vector, (0..count).map(|lane| first + lane * factor));
                return Some((0..factor).map(member).collect());
            }
            (Steps, []) => self.steps(ty),
            (ActiveLanes, &[start, limit]) => {
                let (left, indices) =
                    (self.builder.op(Op::USUB_SAT, &[limit, start]), start.ty().vector(count)?);
                let (left, steps) = (self.builder.splat(count, left), self.steps(indices));
                self.builder.compare(Cond::Ult, steps, left)
            }
            (Compress, &[vector, mask, others]) if ty.lane().bits().is_multiple_of(8) => {
                let access = Access::aligned(1 << ty.lane().bytes().trailing_zeros().min(3));
                let slot = self.builder.stack_slot(ty.bytes() as u64, 8);
                let address = self.builder.slot_address(slot);
                self.builder.store(others, address, access);
                let addresses = self.packed_addresses(address, mask, ty)?;
                self.builder.masked_store(vector, addresses, mask, access);
                self.builder.load(ty, address, access)
            }
            _ => return None,
        }])
    }

    fn pick(&mut self, a: Value, b: Value, lanes: impl Iterator<Item = u32>) -> Value {
        self.builder.shuffle(a, b, &Vec::from_iter(lanes.map(Some)))
    }

    /// A vector with undefined lanes after its own.
    fn padded(&mut self, vector: Value, count: u32) -> Value {
        let mask =
            Vec::from_iter((0..count).map(|lane| (lane < vector.ty().lanes()).then_some(lane)));
        self.builder.shuffle(vector, vector, &mask)
    }

    fn steps(&mut self, ty: Type) -> Value {
        let lanes: Values =
            (0..ty.lanes()).map(|lane| self.builder.int(ty.lane(), lane.into())).collect();
        self.builder.build_vector(&lanes)
    }

    /// Where each lane of `ty` lies if only those that the mask chooses take room.
    pub(super) fn packed_addresses(
        &mut self,
        mut address: Value,
        mask: Value,
        ty: Type,
    ) -> Option<Value> {
        (Some(mask.ty()) == Type::I1.vector(ty.lanes())).then_some(())?;
        let mut addresses = Vec::new();
        for index in 0..ty.lanes() {
            addresses.push(address);
            let is_chosen = self.lane(mask, index);
            let count = self.builder.convert(Op::ZEXT, address.ty(), is_chosen);
            let size = self.with_constant(Op::MUL, count, ty.lane().bytes().into());
            address = self.builder.op(Op::ADD, &[address, size]);
        }
        Some(self.builder.build_vector(&addresses))
    }
}

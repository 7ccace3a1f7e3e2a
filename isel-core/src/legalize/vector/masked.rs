//! Loads and stores of the lanes that a mask chooses.

use super::vector_of;
use crate::graph::{Access, Value};
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::convention::Duty;
use isel_ops::signature::Slot;
use isel_ops::{Op, Type};

impl<A: Above> Legalizer<'_, A> {
    pub fn masked_load(
        &mut self,
        address: Value,
        mask: Value,
        others: Value,
        access: Access,
    ) -> Value {
        let ty = others.ty;
        if !self.check_masked(ty, address, mask, access) {
            return others;
        }
        let loaded = match self.masked_parts(Duty::MaskedLoad, ty, address, mask) {
            Some((op, places)) => {
                let load = |place: &[Value; 2]| self.target_op(op, place).first().copied();
                let parts: Words = places.iter().filter_map(load).collect();
                let ints = self.join(ty.as_int(), &parts);
                let loaded = self.convert(Op::BITCAST, ty, ints);
                if self.splat_constant(others).is_some_and(|other| other == 0) {
                    return loaded;
                }
                loaded
            }
            None => {
                let load = |lane| {
                    let (at, access) = self.lane_or_scratch(ty, (address, access), mask, lane);
                    Some(self.load(ty.lane(), at, access))
                };
                let lanes: Vec<_> = (0..ty.lanes()).map(load).collect();
                self.vector_from_lanes(ty, &lanes)
            }
        };
        if self.parts(others).iter().all(|&part| self.is_undefined(part)) {
            return loaded;
        }
        self.select(mask, loaded, others)
    }

    pub fn masked_store(&mut self, vector: Value, address: Value, mask: Value, access: Access) {
        let ty = vector.ty;
        if !self.check_masked(ty, address, mask, access) {
        } else if let Some((op, places)) = self.masked_parts(Duty::MaskedStore, ty, address, mask) {
            let ints = self.convert(Op::BITCAST, ty.as_int(), vector);
            for ([at, mask], part) in places.into_iter().zip(self.parts(ints)) {
                self.target_op(op, &[at, mask, part]);
            }
        } else {
            for index in 0..ty.lanes() {
                let lane = self.lane(vector, index);
                let (at, access) = self.lane_or_scratch(ty, (address, access), mask, index);
                self.store(lane, at, access);
            }
        }
    }

    fn check_masked(&mut self, ty: Type, address: Value, mask: Value, access: Access) -> bool {
        let pointer = self.legality.pointer;
        let has_stack =
            self.target().tables.stack_pointer.is_some() && self.target().stack_space() == 0;
        if !ty.is_vector() {
            self.graph.fail(format!("expected a vector, but this is {ty}"));
        } else if access.space != 0 || !has_stack || !ty.lane().bits().is_multiple_of(8) {
            self.graph.unsupported(format!(
                "a masked access to {ty} needs lanes of whole bytes, in the address space of the stack"
            ));
        } else {
            let addresses =
                if address.ty.is_vector() { vector_of(pointer, ty.lanes()) } else { pointer };
            self.graph.expect(address, addresses, "an address");
            self.graph.expect(mask, vector_of(Type::I1, ty.lanes()), "a mask");
        }
        !self.graph.has_failed()
    }

    /// The target's operation with this duty, for one part.
    pub(super) fn masked_operation(
        &mut self,
        duty: Duty,
        part: Type,
        address: Value,
    ) -> Option<Op> {
        (!self.graph.as_read && !address.ty.is_vector()).then_some(())?;
        let (target, part) = (self.target(), part.as_int());
        let op = (target.tables.runtime.with_duty(duty))
            .map(|index| Op::from_index(Op::GENERIC + index as usize))
            .find(|&op| target.signature(op).operands.get(1) == Some(&Slot::Fixed(part)))?;
        let any = self.undefined(part);
        let (result, count) = if duty == Duty::MaskedLoad { (part, 2) } else { (Type::VOID, 3) };
        (!self.refuses(op, result, &[address, any, any][..count])).then_some(op)
    }

    /// The target's operation for each part, with the parts' addresses and masks.
    fn masked_parts(
        &mut self,
        duty: Duty,
        ty: Type,
        address: Value,
        mask: Value,
    ) -> Option<(Op, Vec<[Value; 2]>)> {
        let part = self.legality.packed_type(ty.as_int())?;
        let op = self.masked_operation(duty, part, address)?;

        // Spare lanes must not reach memory.
        let whole = vector_of(part.lane(), ty.lanes().next_multiple_of(part.lanes()));
        let sources = [self.mask_as(ty.as_int(), mask), self.int(ty.as_int(), 0)];
        let lanes: Vec<_> = (0..whole.lanes()).map(|lane| Some(lane.min(ty.lanes()))).collect();
        let filled = self.gather(whole, &sources, &lanes);
        let offsets = (0..).step_by(part.bytes() as usize);
        let places =
            offsets.zip(self.parts(filled)).map(|(by, own)| [self.offset(address, by), own]);
        Some((op, places.collect()))
    }

    /// A lane that is not chosen goes to or comes from the stack, which needs no branch.
    fn lane_or_scratch(
        &mut self,
        ty: Type,
        (address, access): (Value, Access),
        mask: Value,
        index: u32,
    ) -> (Value, Access) {
        let size = ty.lane().bytes() as u64;
        let own = match address.ty.is_vector() {
            true => self.lane(address, index),
            false => self.offset(address, index as u64 * size),
        };
        let (is_chosen, (scratch, spare)) = (self.lane(mask, index), self.scratch_area(size));
        (self.select(is_chosen, own, scratch), access.at(size).at(spare.align))
    }
}

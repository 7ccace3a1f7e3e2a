//! Masked loads and stores, gathers and scatters.

use super::{Lowering, Values};
use crate::body::{Call, Constant, Memory, Operand, Source, span};
use crate::error::Result;
use isel_core::{Ordering, Type, Value};

impl Lowering<'_, '_> {
    /// With a constant mask, each run of wanted lanes is a vector of its own. llc's preparation of
    /// GPU IR makes those of runs of loads with gaps.
    #[cold]
    pub(super) fn masked_load(
        &mut self,
        call: &Call,
        address: &Operand,
        mask: &Operand,
        others: &Operand,
    ) -> Result<Value> {
        let (base, mut vector) = (self.scalar(address)?, self.scalar(others)?);
        let (lane, count) = (vector.ty().lane(), vector.ty().lanes() as usize);
        let fits = |wanted: &Vec<bool>| wanted.len() == count && lane.bits().is_multiple_of(8);
        let memory = self.masked_memory(call, 0, address);
        let Some(wanted) = self.truths(mask).filter(fits).filter(|_| !base.ty().is_vector()) else {
            let mask = self.scalar(mask)?;
            return Ok(self.builder.masked_load(base, mask, vector, memory.access()));
        };
        let mut first = 0;
        for run in wanted.chunk_by(|a, b| a == b) {
            let (offset, length) = (first * lane.bytes(), run.len() as u32);
            if let Some(ty) = lane.vector(length).filter(|_| run[0]) {
                let at = self.offset(base, offset as i64);
                let loaded = self.builder.load(ty, at, memory.at(offset as u64).access());
                for index in 0..length {
                    let [from, to] =
                        [index, first + index].map(|it| self.builder.int(Type::I32, it as i64));
                    let value = self.builder.extract(loaded, from);
                    vector = self.builder.insert(vector, value, to);
                }
            }
            first += length;
        }
        Ok(vector)
    }

    #[cold]
    pub(super) fn masked_store(
        &mut self,
        call: &Call,
        vector: &Operand,
        address: &Operand,
        mask: &Operand,
    ) -> Result<()> {
        let access = self.masked_memory(call, 1, address).access();
        let (vector, address, mask) =
            (self.scalar(vector)?, self.scalar(address)?, self.scalar(mask)?);
        self.builder.masked_store(vector, address, mask, access);
        Ok(())
    }

    /// Gives nothing if the arguments do not fit.
    #[cold]
    pub(super) fn packed_access(
        &mut self,
        call: &Call,
        operands: &[Operand],
        arguments: &[Value],
    ) -> Option<Values> {
        let is_load = call.result.ty.is_value();
        let (&[first, second, third], position) = (arguments.as_array()?, usize::from(!is_load));
        let (address, mask, vector) =
            if is_load { (first, second, third) } else { (second, third, first) };
        let size = vector.ty().lane().bytes() as u64;
        let access = self.masked_memory(call, position, &operands[position]).at(size).access();
        let addresses = self.packed_addresses(address, mask, vector.ty())?;
        if is_load {
            return Some(Values::from_slice(&[self
                .builder
                .masked_load(addresses, mask, vector, access)]));
        }
        self.builder.masked_store(vector, addresses, mask, access);
        Some(Values::new())
    }

    fn masked_memory(&self, call: &Call, position: usize, address: &Operand) -> Memory {
        let align = self.body.arguments[call.arguments.start as usize + position].align;
        let space = self.types.lane(address.ty).space().unwrap_or(0);
        Memory { align: align.unwrap_or(1), space, ordering: Ordering::Plain, volatile: false }
    }

    fn truths(&self, mask: &Operand) -> Option<Vec<bool>> {
        let Source::Constant(id) = mask.source else { return None };
        let Constant::Aggregate(lanes) = &self.body.constants[id as usize] else { return None };
        let truth = |lane: &Operand| match lane.source {
            Source::Int(bit) => Some(bit != 0),
            _ => None,
        };
        self.body.constant_operands[span(lanes)].iter().map(truth).collect()
    }
}

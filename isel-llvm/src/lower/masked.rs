//! Masked loads. llc's preparation of GPU IR makes them of runs of loads with gaps.

use super::Lowering;
use crate::body::{Call, Constant, Memory, Operand, Source, span};
use crate::error::{Fault, Result};
use crate::types::Ty;
use isel_core::{Ordering, Type, Value};

impl Lowering<'_, '_> {
    /// Loads each run of wanted lanes as a vector of its own.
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
        let (Ty::Pointer(space), Some(wanted)) = (address.ty, self.truths(mask).filter(fits))
        else {
            let what = "`llvm.masked.load` without a list of constants as its mask, or of bits";
            return Err(Fault::unsupported(self.at, what));
        };
        let align = self.body.arguments[call.arguments.start as usize].align.unwrap_or(1);
        let memory = Memory { align, space, ordering: Ordering::Plain, volatile: false };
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

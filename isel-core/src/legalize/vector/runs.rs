//! Accesses to adjacent values that have a register each, on a target with `runs`.

use crate::graph::{Access, Value};
use crate::legalize::{Above, Legalizer};
use isel_ops::{Flags, Op, Type};

const LENGTHS: [usize; 2] = [4, 2];

impl<A: Above> Legalizer<'_, A> {
    /// The operation for the most of `count` values that one access moves, their number, and their
    /// type as integers.
    fn longest_run(
        &self,
        direction: Op,
        ty: Type,
        count: usize,
        access: Access,
    ) -> Option<(Op, usize, Type)> {
        let bits = Type::int(ty.bits()).filter(|_| !access.flags.contains(Flags::VOLATILE))?;
        let fits =
            |&length: &usize| length <= count && length as u64 * ty.bytes() as u64 <= access.align;
        LENGTHS.into_iter().filter(fits).find_map(|length| {
            let wanted = (direction, length, bits, access.space);
            let mut runs = self.target().tables.device.runs.iter();
            let run = runs.find(|run| (run.access, run.length, run.ty, run.space) == wanted)?;
            Some((run.operation, length, bits))
        })
    }

    /// The number of a vector's parts, if it has several and fills them.
    pub(super) fn parts_in_runs(&self, ty: Type, part: Type) -> Option<u32> {
        let fills = ty != part && ty.lanes().is_multiple_of(part.lanes());
        (!self.target().tables.device.runs.is_empty() && fills).then(|| ty.lanes() / part.lanes())
    }

    pub(super) fn load_runs(
        &mut self,
        ty: Type,
        count: u32,
        address: Value,
        access: Access,
    ) -> Vec<Value> {
        let mut values = Vec::new();
        while values.len() < count as usize {
            let offset = values.len() as u64 * ty.bytes() as u64;
            let (at, access) = (self.offset(address, offset), access.at(offset));
            let Some((op, _, bits)) =
                self.longest_run(Op::LOAD, ty, count as usize - values.len(), access)
            else {
                values.push(self.load(ty, at, access));
                continue;
            };
            for register in self.target_op(op, &[at]) {
                if !self.graph.has_failed() {
                    self.graph.assume_extended(register.node, bits.bits(), Op::ZEXT);
                }
                values.push(self.convert(Op::BITCAST, ty, register.retype(bits)));
            }
        }
        values
    }

    pub(super) fn store_runs(&mut self, mut values: &[Value], address: Value, access: Access) {
        let mut offset = 0;
        while let Some(&first) = values.first() {
            let (at, access) = (self.offset(address, offset), access.at(offset));
            let mut length = 1;
            if let Some(run) = self.longest_run(Op::STORE, first.ty, values.len(), access) {
                let mut operands = Vec::new();
                for &value in &values[..run.1] {
                    let bits = self.convert(Op::BITCAST, run.2, value);
                    operands.push(self.register(bits));
                }
                operands.push(at);
                self.target_op(run.0, &operands);
                length = run.1;
            } else {
                self.store(first, at, access);
            }
            (values, offset) =
                (&values[length..], offset + length as u64 * first.ty.bytes() as u64);
        }
    }
}

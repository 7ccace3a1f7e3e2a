//! Results, in registers or in memory: returning them, and receiving them.

use super::CallLowering;
use super::assign::Passage;
use super::call::Outgoing;
use super::form::Values;
use super::places::Place;
use crate::graph::{Access, Value};
use crate::rules::Position;
use crate::target::convention::ConventionInfo;
use crate::target::{Parameter, Passing, Signature};
use isel_ops::Op;
use isel_ops::convention::Duty;

/// The most that results in memory are aligned to.
const MAX_ALIGN: u64 = 128;

/// Results in memory.
pub(super) struct ResultLayout {
    offsets: Vec<u64>,
    pub size: u64,
    /// No data layout prefers more for them.
    align: u64,
}

pub(super) fn result_layout(results: &[Parameter]) -> ResultLayout {
    let mut layout = ResultLayout { offsets: Vec::new(), size: 0, align: 1 };
    for result in results {
        let size = result.ty.bytes() as u64;
        let align = size.next_power_of_two().min(16);
        let offset = match result.passing {
            Passing::Placed { offset } => offset as u64,
            _ => layout.size.next_multiple_of(align),
        };
        layout.offsets.push(offset);
        layout.size = layout.size.max(offset + size.next_multiple_of(align));
        let preferred = if result.ty.is_vector() { size.next_power_of_two() } else { align };
        layout.align = layout.align.max(preferred.min(MAX_ALIGN));
    }
    layout
}

impl CallLowering<'_> {
    /// The address of a new slot for results that go through memory.
    pub(super) fn result_area(&mut self, signature: &Signature) -> Value {
        let ResultLayout { size, align, .. } = result_layout(&signature.results);
        let tables = &self.target().tables;
        let least = tables.stack_align.min(16) as u64;
        // No ABI asks more for a scalar than its stack gives.
        let has_vectors = signature.results.iter().any(|result| result.ty.is_vector());
        let align = if tables.runtime.has_fixed_alignment && !has_vectors { least } else { align };
        let slot = self.legalizer.stack_slot(size, align.max(least));
        self.legalizer.slot_address(slot)
    }

    /// The address of each result in memory.
    fn result_addresses(&mut self, results: &[Parameter], area: Value) -> Vec<(Value, Access)> {
        let most = self.target().tables.stack_align.min(16);
        let address = |(result, offset): (&Parameter, u64)| {
            let align = result.ty.bytes().next_power_of_two().min(most);
            (self.legalizer.offset(area, offset), Access::aligned(align as u64).at(offset))
        };
        results.iter().zip(result_layout(results).offsets).map(address).collect()
    }

    pub(super) fn load_results(&mut self, results: &[Parameter], area: Value) -> Vec<Value> {
        let places = results.iter().zip(self.result_addresses(results, area));
        places.map(|(result, (at, access))| self.legalizer.load(result.ty, at, access)).collect()
    }

    /// All registers are read before any is taken apart, which might overwrite another.
    #[inline]
    pub(super) fn result_pieces(&mut self, results: &Passage) -> Values {
        let mut pieces = Values::new();
        for (step, places) in results.held() {
            for &place in places {
                let piece = match place {
                    Place::Register(register) => self.legalizer.get_register(step.piece, register),
                    _ => self.arrival(step.piece, 0, Position::Result),
                };
                if places.len() == 1 {
                    self.assume_passed(piece, step.parameter);
                }
                pieces.push(piece);
            }
        }
        pieces
    }

    #[inline]
    pub(super) fn results_of_pieces(
        &mut self,
        results: &Passage,
        mut pieces: Values,
    ) -> Vec<Value> {
        let mut rest = &mut pieces[..];
        let mut held = Vec::with_capacity(results.steps.len());
        for (step, places) in results.held() {
            let pieces = rest.split_off_mut(..places.len()).unwrap_or_default();
            held.push(self.value_of_pieces(step.parameter.ty, pieces));
        }
        if results.has_forms { self.out_of_forms(&results.steps, &held) } else { held }
    }

    pub fn ret(&mut self, values: &[Value]) {
        let (results, convention) = (self.entry().results.clone(), self.entry().convention);
        let Some(info) = self.convention(convention) else { return };
        let (mut op, mut outgoing) = (Op::RET, Outgoing::default());
        if !self.check_values("the function returns", &results, values) {
            return;
        } else if self.legalizer.graph.as_read {
            return self.leave_as_read(Op::RET, values);
        } else if self.lowered(|lowering, calls| lowering.put_results(calls, values)).is_some() {
        } else if let Some(area) = self.entry().result_address {
            for (&value, (address, access)) in
                values.iter().zip(self.result_addresses(&results, area))
            {
                self.legalizer.store(value, address, access);
            }
        } else if let Some(returned) = self.entry_mut().returned.take() {
            self.prepare_results(info, &returned, values, &mut outgoing);
            self.entry_mut().returned = Some(returned);
        }
        if let Some(address) = self.entry().marked_address {
            op = self.target().tables.runtime.operation(Duty::ReturnWithResult).unwrap_or(op);
            let register = self.entry().returned_address;
            outgoing.registers.extend(register.map(|register| (info.in_callee(register), address)));
        }
        self.transfer(op, &[], convention, &outgoing, None);
        self.legalizer.graph.end_block(&mut [], false);
    }

    fn prepare_results(
        &mut self,
        info: &ConventionInfo,
        returned: &Passage,
        values: &[Value],
        outgoing: &mut Outgoing,
    ) {
        let held = (returned.has_forms)
            .then(|| self.in_forms(&returned.steps, values, &mut Self::copy_in_frame));
        for ((step, places), &value) in returned.held().zip(held.as_deref().unwrap_or(values)) {
            for (piece, &place) in self.pieces_to_pass(step, value).into_iter().zip(places) {
                match place {
                    Place::Register(register) => {
                        outgoing.registers.push((info.in_callee(register), piece))
                    }
                    _ => outgoing.by_position.push(piece),
                }
            }
        }
    }
}

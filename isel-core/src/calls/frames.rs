//! The addresses of frames, and those that calls return to.

use super::CallLowering;
use crate::graph::{Access, Extra, Value};
use isel_ops::Op;
use isel_ops::convention::Duty;

impl CallLowering<'_> {
    /// Comes first in a function, before any call takes the register.
    #[cold]
    pub(crate) fn receive_return_address(&mut self) {
        let (runtime, ty) = (&self.target().tables.runtime, self.legalizer.legality.pointer);
        self.entry_mut().return_address = match runtime.return_register {
            Some(register) => {
                self.legalizer.graph.dag.frame.live_ins.push(register);
                Some(self.legalizer.get_register(ty, register))
            }
            None => (runtime.operation(Duty::ReturnAddress))
                .map(|op| self.legalizer.apply(op, ty, &[], Extra::default())),
        };
    }

    fn refuse_frame(&mut self, what: &str) -> Value {
        let message = format!("{what} is not supported on {}", self.target().name());
        self.legalizer.graph.refuse(self.legalizer.legality.pointer, message)
    }

    fn word_at(&mut self, address: Value) -> Value {
        self.legalizer.load(address.ty, address, Access::aligned(address.ty.bytes() as u64))
    }

    /// That of the function so many calls up.
    pub fn frame_address(&mut self, depth: u32) -> Value {
        let runtime = &self.target().tables.runtime;
        let Some(register) = runtime.frame_register.filter(|_| !self.legalizer.graph.as_read)
        else {
            return self.refuse_frame("the address of a frame");
        };
        if depth > 0 && !runtime.has_frame_records && !runtime.has_back_chain {
            return self.refuse_frame("the address of a caller's frame");
        }
        self.legalizer.graph.dag.frame.is_address_taken = true;
        let own = self.legalizer.get_register(self.legalizer.legality.pointer, register);
        (0..depth).fold(own, |frame, _| self.word_at(frame))
    }

    /// Where the return address of that function is saved.
    pub fn return_slot(&mut self, depth: u32) -> Value {
        if !self.target().tables.runtime.has_frame_records {
            return self.refuse_frame("to find a return address in a frame");
        }
        let frame = self.frame_address(depth);
        self.legalizer.offset(frame, frame.ty.bytes() as u64)
    }

    pub fn return_address(&mut self, depth: u32) -> Value {
        let saved = self.entry().return_address.filter(|_| depth == 0).unwrap_or_else(|| {
            let slot = self.return_slot(depth);
            self.word_at(slot)
        });
        let strip = self.target().tables.runtime.operation(Duty::PlainAddress);
        strip.map_or(saved, |op| self.legalizer.apply(op, saved.ty, &[saved], Extra::default()))
    }

    /// How far above the stack pointer the last dynamic object starts.
    pub fn dynamic_area_offset(&mut self) -> Value {
        let ty = self.legalizer.legality.pointer;
        let area = self.target().tables.runtime.operation(Duty::DynamicArea);
        let Some(area) = area.filter(|_| !self.legalizer.graph.as_read) else {
            return self.legalizer.int(ty, 0);
        };
        let anchor = self.legalizer.scratch_area(1).0;
        let start = self.legalizer.apply(area, ty, &[anchor], Extra::default());
        let pointer = self.legalizer.stack_pointer();
        self.legalizer.op(Op::SUB, &[start, pointer])
    }
}

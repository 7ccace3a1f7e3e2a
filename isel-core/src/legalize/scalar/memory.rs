//! Loads and stores of types without a class, in pieces whose sizes are powers of two.

use crate::graph::{Access, Extra, Node, Value};
use crate::legalize::{Above, Layout, Legalizer, Words, int_type};
use isel_ops::{Op, Type};
use smallvec::SmallVec;

/// Part of a register in memory.
struct Piece {
    register: usize,
    shift: u32,
    offset: u64,
    ty: Type,
}

impl<A: Above> Legalizer<'_, A> {
    fn memory_pieces(&self, ty: Type, register: Type) -> SmallVec<[Piece; 4]> {
        let (size, step) = (ty.bytes(), register.bytes());
        let mut pieces = SmallVec::new();
        let mut done = 0;
        while done < size {
            let bytes = 1 << (size - done).min(step).ilog2();
            let offset =
                if self.target().is_big_endian() { size - done - bytes } else { done } as u64;
            pieces.push(Piece {
                register: (done / step) as usize,
                shift: done % step * 8,
                offset,
                ty: int_type(bytes * 8),
            });
            done += bytes;
        }
        pieces
    }

    pub(super) fn load_pieces(&mut self, ty: Type, address: Value, extra: Extra) -> Value {
        let (access, register) = (access_of(extra), self.register_shape(ty).0);
        let mut words = Words::new();
        for piece in self.memory_pieces(ty, register) {
            let at = self.offset(address, piece.offset);
            let loaded =
                self.apply(Op::LOAD, register, &[at], access.at(piece.offset).extra(piece.ty));
            if piece.shift == 0 {
                words.push(loaded);
            } else {
                let raised = self.op_constant(Op::SHL, loaded, piece.shift as i64);
                words[piece.register] = self.op(Op::OR, &[words[piece.register], raised]);
            }
        }
        self.join(ty, &words)
    }

    pub(super) fn store_pieces(&mut self, value: Value, address: Value, extra: Extra) -> Value {
        let extension = if value.ty.bits().is_multiple_of(8) { Op::ANYEXT } else { Op::ZEXT };
        let (access, words) = (access_of(extra), self.registers_of(value, extension));
        for piece in self.memory_pieces(value.ty, words[0].ty) {
            let lowered = if piece.shift == 0 {
                words[piece.register]
            } else {
                self.op_constant(Op::SRL, words[piece.register], piece.shift as i64)
            };
            let stored = self.graph.value(self.low_bits(lowered.node, piece.ty.bits()));
            let at = self.offset(address, piece.offset);
            self.apply(
                Op::STORE,
                Type::VOID,
                &[stored, at],
                access.at(piece.offset).extra(piece.ty),
            );
        }
        address.retype(Type::VOID)
    }

    pub(super) fn bitcast_pieces(&mut self, to: Type, value: Value) -> Value {
        if [to, value.ty].iter().any(|&ty| self.legality.layout(ty) == Layout::Soft)
            && to.as_int() == value.ty.as_int()
        {
            return value.retype(to);
        }
        match self.constant_of(value) {
            Some(bits) if to.is_float() => self.float(to, bits.unsigned() as u128),
            Some(bits) if to.is_int() => self.int(to, bits.signed()),
            _ => self
                .bitcast_by_vector(to, value)
                .or_else(|| self.bitcast_by_operation(to, value))
                .or_else(|| self.bitcast_in_lane(to, value))
                .unwrap_or_else(|| self.bitcast_through_memory(to, value)),
        }
    }

    /// By an intrinsic such as `bitcast.i64.f64`, which takes or gives the words of the integer.
    fn bitcast_by_operation(&mut self, to: Type, value: Value) -> Option<Value> {
        let op = self.available_intrinsic(&format!("bitcast.{to}.{}", value.ty))?;
        let operands = self.registers_of(value, Op::ANYEXT);
        let registers = self.target_op(op, &operands);
        Some(self.join(to, &registers))
    }

    /// Between a float and a split integer, by way of a vector of words that has a class.
    fn bitcast_by_vector(&mut self, to: Type, value: Value) -> Option<Value> {
        let word = self.legality.word;
        let view = word.vector(to.bits() / word.bits()).filter(|view| view.bits() == to.bits())?;
        if !self.legality.is_legal(view) {
            None
        } else if to.is_int() {
            let words = self.attempt_bitcast(view, value)?;
            Some(self.convert(Op::BITCAST, to, words))
        } else {
            let words = self.convert(Op::BITCAST, view, value);
            self.attempt_bitcast(to, words)
        }
    }

    /// Between a half and its bits, in the first lane of vectors that have a class.
    fn bitcast_in_lane(&mut self, to: Type, value: Value) -> Option<Value> {
        let is_held = |own: &Type| to.bits() == 16 && self.legality.is_legal(*own);
        let (from, view) = (value.ty.vector(4).filter(is_held)?, to.vector(4).filter(is_held)?);
        let vector = self.vector_from_lanes(from, &[Some(value), None, None, None]);
        let vector = self.attempt_bitcast(view, vector)?;
        Some(self.lane(vector, 0))
    }

    pub(crate) fn bitcast_through_memory(&mut self, to: Type, value: Value) -> Value {
        let (address, access) = self.scratch_area(to.bytes() as u64);
        self.store(value, address, access);
        self.load(to, address, access)
    }

    /// Stack space that is free again after the operation at hand.
    pub(crate) fn scratch_area(&mut self, size: u64) -> (Value, Access) {
        let slot = match self.scratch {
            Some(slot) if self.graph.dag.frame.objects[slot.index()].size >= size => slot,
            _ => {
                let tables = &self.target().tables;
                let most = if tables.runtime.has_fixed_alignment { tables.stack_align } else { 16 };
                self.stack_slot(size, size.next_power_of_two().min(most as u64))
            }
        };
        self.scratch = Some(slot);
        let access = Access::aligned(self.graph.dag.frame.objects[slot.index()].align);
        (self.slot_address(slot), access.in_space(self.target().stack_space()))
    }
}

pub(crate) fn access_of(extra: Extra) -> Access {
    Access::of(&Node {
        flags: extra.flags,
        code: extra.code,
        ..Node::leaf(Op::LOAD, Type::VOID, extra.payload)
    })
}

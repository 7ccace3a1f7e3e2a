//! Constants, and operations on scalars and vectors.

use super::Builder;
use crate::graph::Value;
use crate::symbol::Global;
use isel_ops::{Cond, Const, Flags, Op, Ordering, Type};

impl Builder<'_> {
    /// An integer constant: `value`, cut or extended with its sign to fit `ty`. A vector has it in
    /// each lane.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.calls.legalizer.int(ty, value)
    }

    /// An integer constant of any width, from 64-bit words with the least significant first.
    /// Missing words are zero.
    pub fn wide_int(&mut self, ty: Type, words: &[u64]) -> Value {
        self.calls.legalizer.wide_int(ty, words)
    }

    /// A float constant, from its bits. A vector has it in each lane.
    pub fn float(&mut self, ty: Type, bits: u128) -> Value {
        self.calls.legalizer.float(ty, bits)
    }

    /// A value whose bits do not matter.
    pub fn undefined(&mut self, ty: Type) -> Value {
        self.calls.legalizer.undefined(ty)
    }

    /// The value of an integer or float constant of up to 64 bits, folded ones included.
    pub fn constant_of(&self, value: Value) -> Option<Const> {
        self.calls.legalizer.constant_of(value)
    }

    /// The address of a global in address space 0; for a thread-local one, of this thread's copy.
    pub fn global(&mut self, global: Global) -> Value {
        self.calls.legalizer.global(global)
    }

    /// The address of a function of the C library or the compiler's run-time library.
    pub fn library_function(&mut self, name: &str) -> Value {
        self.calls.legalizer.library_function(name)
    }

    /// An arithmetic operation whose operands all have one type, such as [`Op::ADD`] or
    /// [`Op::FMA`]. The result has that type too, or `i1` for the overflow tests. On vectors it is
    /// done for each lane.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.calls.legalizer.op(op, operands)
    }

    /// [`Builder::op`] with promises such as [`Flags::NSW`].
    pub fn op_with(&mut self, op: Op, flags: Flags, operands: &[Value]) -> Value {
        self.calls.legalizer.op_with(op, flags, operands)
    }

    /// A conversion to `ty`, such as [`Op::ZEXT`], [`Op::BITCAST`] or [`Op::SITOFP`].
    /// Resizing or casting a value to its own type gives that value.
    pub fn convert(&mut self, op: Op, ty: Type, value: Value) -> Value {
        self.calls.legalizer.convert(op, ty, value)
    }

    /// Truncates an integer to `ty`, or widens it with `extension`: [`Op::ZEXT`], [`Op::SEXT`] or
    /// [`Op::ANYEXT`].
    pub fn resize(&mut self, extension: Op, ty: Type, value: Value) -> Value {
        self.calls.legalizer.resize(extension, ty, value)
    }

    /// Compares two integers or floats, giving an `i1`, or two vectors, giving one for each lane.
    pub fn compare(&mut self, cond: Cond, a: Value, b: Value) -> Value {
        self.calls.legalizer.compare(cond, a, b)
    }

    /// `then` if the `i1` condition holds, else `otherwise`. A vector of conditions chooses each lane.
    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.calls.legalizer.select(condition, then, otherwise)
    }

    /// One of the target's own operations or intrinsics; see [`Target::intrinsic`](crate::Target::intrinsic).
    /// Integer operands that are narrower than declared are extended with zeros.
    pub fn target_op(&mut self, op: Op, operands: &[Value]) -> Vec<Value> {
        self.calls.legalizer.target_op(op, operands)
    }

    /// [`Builder::target_op`], with the types of results that the operands leave open.
    pub fn target_op_giving(&mut self, op: Op, operands: &[Value], results: &[Type]) -> Vec<Value> {
        self.calls.legalizer.target_op_giving(op, operands, results)
    }

    /// `value`, with the same bits at every use even if it is undefined.
    pub fn freeze(&mut self, value: Value) -> Value {
        self.calls.legalizer.freeze(value)
    }

    /// The operation, type in memory and ordering of the access that an expansion replaces.
    #[doc(hidden)]
    pub fn replaced_access(&self) -> Option<(Op, Type, Ordering)> {
        self.calls.legalizer.replaced_access()
    }

    /// A vector with `value` in each of its lanes.
    pub fn splat(&mut self, lanes: u32, value: Value) -> Value {
        self.calls.legalizer.splat(lanes, value)
    }

    /// A vector of these lanes, which have one type.
    pub fn build_vector(&mut self, lanes: &[Value]) -> Value {
        self.calls.legalizer.build_vector(lanes)
    }

    /// The lane at an unsigned index of any integer type. It is undefined if there is no such lane.
    pub fn extract(&mut self, vector: Value, index: Value) -> Value {
        self.calls.legalizer.extract(vector, index)
    }

    /// The vector with the lane at `index` replaced. It is undefined if there is no such lane.
    pub fn insert(&mut self, vector: Value, value: Value, index: Value) -> Value {
        self.calls.legalizer.insert(vector, value, index)
    }

    /// A vector with a lane for each entry of `mask`: undefined, or that lane of `a` and `b`, which
    /// have one type. The lanes of `b` are numbered after those of `a`.
    pub fn shuffle(&mut self, a: Value, b: Value, mask: &[Option<u32>]) -> Value {
        self.calls.legalizer.shuffle(a, b, mask)
    }

    /// Combines all lanes, in any order, with a commutative operation such as [`Op::ADD`].
    pub fn reduce(&mut self, op: Op, vector: Value) -> Value {
        self.calls.legalizer.reduce(op, vector)
    }

    /// The integer of twice the width that has these halves.
    pub fn build_pair(&mut self, low: Value, high: Value) -> Value {
        self.calls.legalizer.build_pair(low, high)
    }
}

//! Operations on types that have no register class.
//!
//! A [`Value`] of such a type keeps its type, while its node holds the bits:
//!
//! - A narrow integer is *promoted*: it lies in the low bits of a wider register. The bits above
//!   it are unspecified, unless the node's known bits say otherwise.
//! - A wide integer is *split*: its node lists its words, least significant first. The spare bits
//!   of the last word are unspecified.
//! - A float is *soft*: it is held as the integer of its width. `f80` has no such form, since no
//!   library does its arithmetic.
//! - For vectors, see [`crate::legalize::vector`].

mod aligned;
mod convert;
mod divide;
mod library;
mod memory;
mod promote;
mod split;

pub(crate) use memory::access_of;

use super::{Above, Layout, Legalizer};
use crate::cfg::Block;
use crate::graph::{Extra, Node, Value};
use isel_ops::{Op, Type};
use smallvec::{SmallVec, smallvec};

pub(crate) type Words = SmallVec<[Value; 4]>;

/// An integer type that the legalizer derives from another.
pub(crate) fn int_type(bits: u32) -> Type {
    Type::from_raw(bits)
}

impl<A: Above> Legalizer<'_, A> {
    /// Builds an operation of which some type has no class, from operations that have.
    pub(crate) fn legalize(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> Value {
        let types = || operands.iter().map(|operand| operand.ty).chain([ty]);
        if let Some(unsupported) =
            types().find(|&ty| self.legality.layout(ty) == Layout::Unsupported)
        {
            self.refuse_type(unsupported);
        }
        if self.graph.has_failed() {
            return self.graph.refuse(ty, "");
        } else if types().any(Type::is_vector) {
            return self.vector_operation(op, ty, operands, extra);
        }
        let subject = operands.last().map_or(ty, |operand| operand.ty);
        let result = match op {
            Op::LOAD => self.load_pieces(ty, operands[0], extra),
            Op::STORE => self.store_pieces(operands[0], operands[1], extra),
            Op::SELECT => self.select_pieces(operands[0], operands[1], operands[2]),
            Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::TRUNC => self.resize_pieces(op, ty, operands[0]),
            Op::BITCAST => self.bitcast_pieces(ty, operands[0]),
            Op::SITOFP | Op::UITOFP => self.int_to_float(op, ty, operands[0]),
            Op::FPTOSI | Op::FPTOUI => self.float_to_int(op, ty, operands[0]),
            Op::FPTOSI_SAT | Op::FPTOUI_SAT => self.float_to_int_saturating(op, ty, operands[0]),
            _ if subject.is_float() => self.library_operation(op, ty, operands, extra.code),
            Op::MULHS | Op::MULHU => self.high_product_by_widening(op, operands[0], operands[1]),
            _ => {
                let direct = match self.legality.layout(subject) {
                    Layout::Split => self.split_operation(op, operands, extra),
                    _ => self.promoted_operation(op, operands, extra),
                };
                direct.unwrap_or_else(|| self.expand_any_width(op, ty, operands))
            }
        };
        if result.ty == Type::I1 && ty != Type::I1 { self.truth(result) } else { result }
    }

    /// Uses the shared expansion of `op`, which holds for integers of any width.
    fn expand_any_width(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match self.rules.any_width.iter().find(|entry| entry.0 == op) {
            Some(&(_, expand)) => self.run_expansion(expand, Node::leaf(op, ty, 0), operands)[0],
            None => {
                let name = self.target().signature(op).name;
                self.graph.refuse(ty, format!("`{name}` needs types that have a register class"))
            }
        }
    }

    #[cold]
    pub(crate) fn refuse_type(&mut self, ty: Type) -> Value {
        self.graph.refuse(ty, format!("the type {ty} is not supported on {}", self.target().name()))
    }

    /// The type and number of the registers that hold a value of type `ty`.
    #[inline]
    pub(crate) fn register_shape(&mut self, ty: Type) -> (Type, usize) {
        let word = self.legality.word;
        match self.legality.layout(ty) {
            Layout::Legal if ty != Type::VOID && ty != Type::FLAGS => (ty, 1),
            Layout::Promoted(register) => (register, 1),
            Layout::Split => (word, ty.bits().div_ceil(word.bits()) as usize),
            Layout::Soft => self.register_shape(ty.as_int()),
            Layout::Vector => self.vector_shape(ty),
            _ => {
                self.refuse_type(ty);
                (word, 1)
            }
        }
    }

    /// The register of a value that has just one, with its spare bits as they are.
    #[inline]
    pub(crate) fn register(&self, value: Value) -> Value {
        self.graph.value(value.node)
    }

    /// The registers of a value, least significant first, with spare bits filled by `extension`.
    #[inline]
    pub(crate) fn registers_of(&mut self, value: Value, extension: Op) -> Words {
        if self.legality.is_legal(value.ty) {
            return smallvec![value];
        } else if value.ty.is_vector() {
            let declared = self.expanding.take();
            let registers = self.vector_registers(value);
            self.expanding = declared;
            return registers;
        }
        let (ty, count) = self.register_shape(value.ty);
        let node = self.graph.dag.node(value.node);
        let mut registers: Words = match node.op {
            Op::PARTS if !self.graph.has_failed() => {
                self.graph.dag.operands_of(node).iter().map(|&node| Value { node, ty }).collect()
            }
            _ => smallvec![value.retype(ty); count],
        };
        if !self.graph.has_failed() {
            let declared = self.expanding.take();
            let used = value.ty.bits() - (count as u32 - 1) * ty.bits();
            registers[count - 1] = self.extend_in(registers[count - 1], used, extension);
            self.expanding = declared;
        }
        registers
    }

    /// The value of type `ty` that the next registers hold.
    #[inline]
    pub(crate) fn assemble(
        &mut self,
        ty: Type,
        registers: &mut impl Iterator<Item = Value>,
    ) -> Value {
        let count = self.register_shape(ty).1;
        let registers: Words = registers.take(count).collect();
        self.join(ty, &registers)
    }

    /// The value of type `ty` that these registers hold.
    pub(crate) fn join(&mut self, ty: Type, registers: &[Value]) -> Value {
        match registers {
            [] => self.graph.fail_with(ty, "a value has no register"),
            [register] => register.retype(ty),
            _ => {
                // Nothing selects this node, so it needs no open block.
                let open = self.graph.current.replace(Block::ENTRY);
                // The lanes of a mask are as wide as its node says.
                let held = if registers[0].ty.is_vector() { registers[0].ty } else { ty.as_int() };
                let node = self.graph.draft(Op::PARTS, held, registers, Extra::default());
                let node = self.graph.push(node);
                self.graph.current = open;
                Value { node, ty }
            }
        }
    }

    fn select_pieces(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let pairs = self
            .registers_of(then, Op::ANYEXT)
            .into_iter()
            .zip(self.registers_of(otherwise, Op::ANYEXT));
        let chosen: Words = pairs
            .map(|(a, b)| self.apply(Op::SELECT, a.ty, &[condition, a, b], Extra::default()))
            .collect();
        self.join(then.ty, &chosen)
    }
}

impl<A: Above> Legalizer<'_, A> {
    /// Turns pieces from least significant first into the order in which they are passed, or back.
    pub(crate) fn in_memory_order(&self, pieces: &mut [Value]) {
        if self.target().is_big_endian() {
            pieces.reverse();
        }
    }
}

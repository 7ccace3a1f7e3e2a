//! The forms in which values pass, and the nodes that change a value into its form and back.

use super::CallLowering;
use super::assign::Step;
use crate::graph::{Access, Node, Value};
use crate::target::{Parameter, Passing};
use isel_ops::{Op, Type};
use smallvec::SmallVec;

/// What passes for a value. Each form but the first gives new values, which have forms in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// The registers that hold it.
    Held,
    /// An integer, a vector of them or a float, extended to this type.
    Extended(Type),
    /// Its bytes, cut into values of this type. The last is filled up, as is a lane that takes several.
    Parts(Type),
    /// The address of a copy in the caller's frame.
    Address,
}

pub(super) type Values = SmallVec<[Value; 8]>;

/// The number of parts that a value is cut into.
pub(super) fn part_count(whole: Type, part: Type) -> u32 {
    match whole.lane().bits() {
        lane if lane > part.bits() => whole.lanes() * lane.div_ceil(part.bits()),
        _ => whole.bits().div_ceil(part.bits()),
    }
}

/// A type with other lanes than its parts is filled up to the first of these types, and then
/// bitcast to the second.
pub(super) fn filled_types(whole: Type, part: Type) -> Option<(Type, Type)> {
    let (count, lane) = (part_count(whole, part), whole.lane());
    let bits = count.checked_mul(part.bits())?;
    let filled = match () {
        _ if bits == whole.bits() => whole,
        _ if !whole.is_vector() => Type::int(bits)?,
        _ if lane.bits() > part.bits() => Type::int(bits / whole.lanes())?.vector(whole.lanes())?,
        _ if bits.is_multiple_of(lane.bits()) => lane.vector(bits / lane.bits())?,
        _ => Type::int(bits)?,
    };
    Some((filled, if count == 1 { part } else { part.lane().vector(count * part.lanes())? }))
}

pub(super) fn has_lanes_of(whole: Type, part: Type) -> bool {
    whole.is_vector() && whole.lane() == part.lane()
}

/// The size and alignment of the copy of a value that passes as an address.
fn copy_layout(parameter: Parameter, stack_align: u32) -> (u32, u32) {
    parameter
        .copy_layout()
        .unwrap_or((parameter.ty.bytes().next_power_of_two(), stack_align.min(8)))
}

impl CallLowering<'_> {
    /// The values that pass as they are held, in place of `values`. `copy` gives the address that
    /// passes for a value.
    pub(super) fn in_forms(
        &mut self,
        mut steps: &[Step],
        values: &[Value],
        copy: &mut dyn FnMut(&mut Self, Parameter, Value) -> Value,
    ) -> Values {
        let (mut held, mut waiting) =
            (Values::new(), values.iter().rev().copied().collect::<Values>());
        while let (Some(step), Some(value)) = (steps.split_off_first(), waiting.pop()) {
            match step.form {
                Form::Held => held.push(value),
                Form::Extended(ty) => {
                    let extension = match () {
                        _ if ty.is_int() => step.parameter.filling(),
                        _ if ty.is_float() => Op::FPEXT,
                        _ => Op::ZEXT,
                    };
                    let extended = self.legalizer.convert(extension, ty, value);
                    let is_mask = ty.is_vector() && value.ty.lane() == Type::I1;
                    let is_loose = is_mask && step.parameter.filling() == Op::ANYEXT;
                    waiting.push(if is_loose { self.before_masking(extended) } else { extended })
                }
                Form::Parts(part) => waiting.extend(self.cut(value, part).into_iter().rev()),
                Form::Address => waiting.push(copy(self, step.parameter, value)),
            }
        }
        held
    }

    /// A vector with the same lowest bit in each lane, without the work of clearing the others.
    fn before_masking(&self, lanes: Value) -> Value {
        let graph = &self.legalizer.graph;
        let node = graph.dag.node(lanes.node);
        let is_one = |mask: &Node| {
            mask.op == Op::SPLAT && graph.constant(mask.operands[0]).is_some_and(|own| own == 1)
        };
        let is_masked = node.op == Op::AND && is_one(graph.dag.node(node.operands[1]));
        if is_masked { Value { node: node.operands[0], ..lanes } } else { lanes }
    }

    /// The values that `held` passed for.
    pub(super) fn out_of_forms(&mut self, mut steps: &[Step], held: &[Value]) -> Vec<Value> {
        let mut held = held.iter().copied();
        std::iter::from_fn(|| self.out_of_form(&mut steps, &mut held)).collect()
    }

    fn out_of_form(
        &mut self,
        steps: &mut &[Step],
        held: &mut impl Iterator<Item = Value>,
    ) -> Option<Value> {
        let Step { parameter, form, .. } = *steps.split_off_first()?;
        Some(match form {
            Form::Held => held.next()?,
            Form::Extended(ty) if ty.is_float() => {
                let extended = self.out_of_form(steps, held)?;
                self.legalizer.convert(Op::FPTRUNC, parameter.ty, extended)
            }
            Form::Extended(_) => {
                let extended = self.out_of_form(steps, held)?;
                if self.legalizer.graph.dag.node(extended.node).op == Op::GET_REGISTER {
                    self.assume_passed(self.legalizer.register(extended), parameter);
                }
                self.legalizer.convert(Op::TRUNC, parameter.ty, extended)
            }
            Form::Parts(part) => {
                let parts =
                    (0..part_count(parameter.ty, part)).map(|_| self.out_of_form(steps, held));
                let parts: Values = parts.collect::<Option<_>>()?;
                self.join_parts(parameter.ty, &parts)
            }
            Form::Address => {
                let address = self.out_of_form(steps, held)?;
                self.entry_mut().copies.push((parameter, address));
                match parameter.passing {
                    Passing::Copied { .. } => address,
                    _ => self.legalizer.load(parameter.ty, address, self.copy_access(parameter)),
                }
            }
        })
    }

    fn cut(&mut self, value: Value, part: Type) -> Values {
        let count = part_count(value.ty, part);
        let whole = match filled_types(value.ty, part) {
            Some((filled, whole)) if !has_lanes_of(value.ty, part) => {
                let filled = self.fill(value, filled);
                self.legalizer.convert(Op::BITCAST, whole, filled)
            }
            _ => value,
        };
        let part_at = |index: u32| match () {
            _ if whole.ty == part => whole,
            _ if part.is_vector() => self.lanes_from(&[whole], index * part.lanes(), part),
            _ => self.legalizer.lane(whole, index),
        };
        (0..count).map(part_at).collect()
    }

    fn join_parts(&mut self, ty: Type, parts: &[Value]) -> Value {
        let types = filled_types(ty, parts[0].ty).filter(|_| !has_lanes_of(ty, parts[0].ty));
        let (filled, whole) = types.unwrap_or((ty, ty));
        let joined = match parts[0].ty {
            part if part == whole => parts[0],
            part if part.is_vector() => self.lanes_from(parts, 0, whole),
            _ => self.legalizer.build_vector(parts),
        };
        let filled = self.legalizer.convert(Op::BITCAST, filled, joined);
        self.unfill(filled, ty)
    }

    /// A vector of type `ty`, with the lanes of `sources` from `start` on.
    fn lanes_from(&mut self, sources: &[Value], start: u32, ty: Type) -> Value {
        let end = sources.len() as u32 * sources[0].ty.lanes();
        let lanes: Vec<_> =
            (start..start + ty.lanes()).map(|at| (at < end).then_some(at)).collect();
        self.legalizer.gather(ty, sources, &lanes)
    }

    /// How far up a wider integer the bits of `ty` lie if they come first in memory.
    fn leading_shift(&self, ty: Type, filled: Type) -> i64 {
        let is_shifted = self.target().is_big_endian() && filled.is_int();
        if is_shifted { (filled.bits() - ty.bits()) as i64 } else { 0 }
    }

    fn fill(&mut self, value: Value, filled: Type) -> Value {
        if value.ty == filled {
            return value;
        } else if filled.is_vector() && has_lanes_of(value.ty, filled) {
            return self.lanes_from(&[value], 0, filled);
        }
        let bits = self.legalizer.convert(Op::BITCAST, bits_within(value.ty, filled), value);
        let extended = self.legalizer.convert(Op::ZEXT, filled, bits);
        match self.leading_shift(value.ty, filled) {
            0 => extended,
            shift => self.legalizer.op_constant(Op::SHL, extended, shift),
        }
    }

    fn unfill(&mut self, filled: Value, ty: Type) -> Value {
        if filled.ty == ty {
            return filled;
        } else if filled.ty.is_vector() && has_lanes_of(ty, filled.ty) {
            return self.lanes_from(&[filled], 0, ty);
        }
        let lowered = match self.leading_shift(ty, filled.ty) {
            0 => filled,
            shift => self.legalizer.op_constant(Op::SRL, filled, shift),
        };
        let bits = self.legalizer.convert(Op::TRUNC, bits_within(ty, filled.ty), lowered);
        self.legalizer.convert(Op::BITCAST, ty, bits)
    }

    fn copy_access(&self, parameter: Parameter) -> Access {
        Access::aligned(copy_layout(parameter, self.target().tables.stack_align).1 as u64)
    }

    pub(super) fn copy_in_frame(&mut self, parameter: Parameter, value: Value) -> Value {
        let (size, align) = copy_layout(parameter, self.target().tables.stack_align);
        let slot = self.legalizer.stack_slot(size as u64, align as u64);
        let copy = self.legalizer.slot_address(slot);
        self.write_copy(copy, parameter, value);
        copy
    }

    /// Stores a value, or for `byval` the bytes that it points to.
    pub(super) fn write_copy(&mut self, copy: Value, parameter: Parameter, value: Value) {
        let access = self.copy_access(parameter);
        if let Passing::Copied { size, .. } = parameter.passing {
            let size = self.legalizer.int(self.legalizer.legality.pointer, size as i64);
            self.legalizer.copy_memory((copy, access), (value, access), size, false);
        } else {
            self.legalizer.store(value, copy, access);
        }
    }
}

/// The integer, or vector of them, that has the bits of `ty` and can be extended to `filled`.
fn bits_within(ty: Type, filled: Type) -> Type {
    if filled.is_vector() { ty.as_int() } else { crate::legalize::int_type(ty.bits()) }
}

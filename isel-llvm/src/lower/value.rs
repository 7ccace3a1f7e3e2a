//! Operands, and the operations that constants share with instructions.
//!
//! Constants are built anew at each use. Recursion follows their nesting, which the parser limits.

use super::{Binding, Lowering, Values};
use crate::body::{Constant, Kind, Operand, Source, span};
use crate::error::{Fault, Offset, Result};
use crate::read::{Lexer, unescape};
use crate::types::{Ty, Types};
use isel_core::{Flags, Global, Op, Target, Type, Value};

/// The core's type for a leaf.
#[inline]
pub fn scalar_type(at: Offset, target: &Target, types: &Types, ty: Ty) -> Result<Type> {
    match ty {
        Ty::Scalar(ty) => Ok(ty),
        Ty::Pointer(space) if target.device().descriptor_space == Some(space) => Ok(Type::I128),
        Ty::Pointer(space) => target.pointer_type(space as u16).ok_or_else(|| {
            Fault::new(at, format!("{} has no address space {space}", target.name()))
        }),
        _ => vector_type(at, target, types, ty),
    }
}

fn vector_type(at: Offset, target: &Target, types: &Types, ty: Ty) -> Result<Type> {
    let vector = match types.lanes(ty) {
        Some(count) => scalar_type(at, target, types, types.lane(ty))?.vector(count),
        None => (Some(ty) == types.bfloat).then_some(Type::F16),
    };
    vector.ok_or_else(|| types.misfit(at, ty, "a scalar or a vector"))
}

impl Lowering<'_, '_> {
    #[inline]
    pub(super) fn scalar_type(&self, ty: Ty) -> Result<Type> {
        scalar_type(self.at, self.module.target(), self.types, ty)
    }

    pub(super) fn zero(&mut self, ty: Type) -> Value {
        if ty.lane().is_float() { self.builder.float(ty, 0) } else { self.builder.int(ty, 0) }
    }

    #[inline]
    pub(super) fn scalar(&mut self, operand: &Operand) -> Result<Value> {
        if let Source::Local(id) = operand.source
            && let Binding::Scalar(value) = self.buffers.bindings[id as usize]
        {
            return Ok(value);
        }
        self.scalar_constant(operand)
    }

    fn scalar_constant(&mut self, operand: &Operand) -> Result<Value> {
        let (ty, contents) = (self.scalar_type(operand.ty)?, &self.module.contents);
        Ok(match operand.source {
            Source::Local(id) => match self.buffers.bindings[id as usize] {
                Binding::Leaves(vector, _) => self.buffers.leaves[vector as usize],
                _ => return Err(self.not_dominated()),
            },
            Source::Int(value) => self.builder.int(ty, value),
            Source::Zero => self.zero(ty),
            Source::Undefined => self.builder.undefined(ty),
            Source::Global(id) if operand.ty != Ty::Pointer(0) => self.global_in_space(id, ty)?,
            Source::BlockAddress(_) if operand.ty != Ty::Pointer(0) => {
                return Err(Fault::unsupported(self.at, "a global outside address space 0"));
            }
            Source::Global(id) if self.module.is_emulated(id) => self.emulated_address(id),
            Source::Global(id) => self.builder.global(contents.symbols[id as usize].global),
            Source::BlockAddress(index) => {
                self.builder.global(Global::new(contents.symbols.len() as u32 + index).block())
            }
            Source::Constant(index) => match &self.body.constants[index as usize] {
                Constant::WideInt(words) => self.builder.wide_int(ty, words),
                Constant::Float(bits) => self.builder.float(ty, *bits),
                Constant::Expression(kind, operands) => self.expression(
                    *kind,
                    operand.ty,
                    &self.body.constant_operands[span(operands)],
                )?,
                Constant::Aggregate(lanes) if ty.is_vector() => {
                    self.vector_constant(&self.body.constant_operands[span(lanes)])?
                }
                Constant::Text(_) | Constant::Aggregate(_) => {
                    return Err(self.fault("expected a scalar, found an aggregate"));
                }
            },
        })
    }

    #[cold]
    fn not_dominated(&self) -> Fault {
        self.fault("a value is used where its definition does not dominate the use")
    }

    pub(super) fn scalars(&mut self, operands: &[Operand]) -> Result<Values> {
        operands.iter().map(|operand| self.scalar(operand)).collect()
    }

    /// The leaves of a value of any type.
    #[inline]
    pub(super) fn values(&mut self, operand: &Operand) -> Result<Values> {
        let mut values = Values::new();
        self.add_values(operand, &mut values)?;
        Ok(values)
    }

    #[inline]
    pub(super) fn add_values(&mut self, operand: &Operand, values: &mut Values) -> Result<()> {
        if let Ty::Compound(_) = operand.ty {
            return self.add_aggregate(operand, values);
        }
        self.scalar(operand).map(|value| values.push(value))
    }

    fn add_aggregate(&mut self, operand: &Operand, values: &mut Values) -> Result<()> {
        if !self.types.is_aggregate(operand.ty) {
            return self.scalar(operand).map(|vector| values.push(vector));
        }
        let leaves = self.types.leaves(self.at, operand.ty)?;
        match operand.source {
            Source::Local(id) => match self.buffers.bindings[id as usize] {
                Binding::Leaves(start, end) => {
                    values.extend_from_slice(&self.buffers.leaves[span(&(start..end))]);
                }
                _ => return Err(self.not_dominated()),
            },
            Source::Constant(index) => match &self.body.constants[index as usize] {
                Constant::Aggregate(members) => {
                    for member in &self.body.constant_operands[span(members)] {
                        self.add_values(member, values)?;
                    }
                }
                Constant::Text(at) => {
                    let bytes = unescape(Lexer::new(self.module.text, *at).string()?);
                    values
                        .extend(bytes.iter().map(|&byte| self.builder.int(Type::I8, byte as i64)));
                }
                _ => return Err(self.fault("expected an aggregate, found a scalar")),
            },
            source => {
                for leaf in leaves {
                    values.push(self.scalar(&Operand { ty: leaf.ty, source })?);
                }
            }
        }
        Ok(())
    }

    /// An operation on scalars or vectors that has no effect.
    pub(super) fn expression(&mut self, kind: Kind, ty: Ty, operands: &[Operand]) -> Result<Value> {
        let first = self.scalar(&operands[0])?;
        Ok(match (kind, &operands[1..]) {
            (Kind::Address(offset, flags), indices) => {
                let base = match ty {
                    Ty::Pointer(_) => first,
                    _ => self.spread(first, self.scalar_type(ty)?),
                };
                self.address(base, indices, offset, flags)?
            }
            (Kind::Lane, [index]) => {
                let index = self.scalar(index)?;
                self.builder.extract(first, index)
            }
            (Kind::Lane, [value, index]) => {
                let (value, index) = (self.scalar(value)?, self.scalar(index)?);
                self.builder.insert(first, value, index)
            }
            (Kind::Shuffle, _) => self.shuffle(operands)?,
            (Kind::Arithmetic(op, flags), []) => self.builder.op_with(op, flags, &[first]),
            (Kind::Arithmetic(op, flags), [second]) => {
                let second = self.scalar(second)?;
                self.builder.op_with(op, flags, &[first, second])
            }
            (Kind::Compare(cond), [second]) => {
                let second = self.scalar(second)?;
                self.builder.compare(cond, first, second)
            }
            (Kind::Truth(holds), _) => self.builder.int(self.scalar_type(ty)?, holds as i64),
            (Kind::Convert(op), []) => self.builder.convert(op, self.scalar_type(ty)?, first),
            (Kind::Resize, []) => self.builder.resize(Op::ZEXT, self.scalar_type(ty)?, first),
            (Kind::SpaceCast, []) => self.space_cast(first, operands[0].ty, ty)?,
            _ => return Err(self.fault("malformed expression")),
        })
    }

    /// The constant comes last, where an addressing mode can take it.
    fn address(
        &mut self,
        base: Value,
        indices: &[Operand],
        offset: i64,
        flags: Flags,
    ) -> Result<Value> {
        let (ty, mut address) = (base.ty(), base);
        for [index, scale] in indices.as_chunks().0 {
            let index = self.scalar(index)?;
            let index = self.spread(index, ty);
            let mut step = self.builder.resize(Op::SEXT, ty, index);
            if let Source::Int(scale @ (0 | 2..)) = scale.source {
                let scale = self.builder.int(ty, scale);
                step = self.builder.op(Op::MUL, &[step, scale]);
            }
            address = self.builder.op_with(Op::ADD, flags, &[address, step]);
        }
        if offset == 0 {
            return Ok(address);
        }
        let offset = self.builder.int(ty, offset);
        Ok(self.builder.op_with(Op::ADD, flags, &[address, offset]))
    }

    #[inline]
    pub(super) fn offset(&mut self, address: Value, offset: i64) -> Value {
        if offset == 0 { address } else { self.with_constant(Op::ADD, address, offset) }
    }

    #[inline]
    pub(super) fn with_constant(&mut self, op: Op, value: Value, constant: i64) -> Value {
        let constant = self.builder.int(value.ty(), constant);
        self.builder.op(op, &[value, constant])
    }
}

//! Calls of intrinsics.

use super::{Lowering, Values};
use crate::body::{Call, Memory, Operand, Source, span};
use crate::error::{Fault, Result};
use crate::intrinsic::Intrinsic;
use crate::limits::MAX_INLINE_LENGTH;
use crate::read::{Name, Parameter};
use isel_core::{Access, Cond, Flags, Op, Ordering, Type, Value};
use smallvec::smallvec;

impl Lowering<'_, '_> {
    pub(super) fn intrinsic(
        &mut self,
        name: &Name,
        intrinsic: Intrinsic,
        call: &Call,
        operands: &[Operand],
    ) -> Result<Values> {
        let intrinsic = match intrinsic {
            Intrinsic::Unsupported => (self.by_element_type(name, call)).ok_or_else(|| {
                Fault::unsupported(self.at, format_args!("the intrinsic `{name}`"))
            })?,
            known => known,
        };
        let types = self.leaf_types(call.result.ty)?;
        let results = match (intrinsic, operands) {
            _ if self.types.bfloat.is_some()
                && let Some(results) = self.bfloat_intrinsic(intrinsic, call, operands)? =>
            {
                results
            }
            (Intrinsic::Hint, _) => {
                Some(types.iter().map(|&ty| self.builder.undefined(ty)).collect())
            }
            (Intrinsic::Identity, [first, ..]) => Some(self.values(first)?),
            (Intrinsic::MaskedLoad, [address, mask, others]) => {
                Some(smallvec![self.masked_load(call, address, mask, others)?])
            }
            (Intrinsic::MaskedStore, [vector, address, mask]) => {
                self.masked_store(call, vector, address, mask)?;
                Some(Values::new())
            }
            (Intrinsic::Frame(query), _) => self.frame_query(query, operands, &types)?,
            (Intrinsic::Selector, [ty]) => Some(smallvec![self.selector(ty)?]),
            (Intrinsic::Constrained, _) => self.constrained(&name.to_string(), operands, &types)?,
            (Intrinsic::Truth(holds), _) => {
                Some(smallvec![self.builder.int(Type::I1, holds as i64)])
            }
            _ => {
                let arguments = self.scalars(operands)?;
                self.computed(intrinsic, call, operands, &arguments, &types)?
            }
        };
        let fits = |results: &Values| results.iter().map(|value| value.ty()).eq(types.clone());
        results.filter(fits).ok_or_else(|| self.fault(format!("malformed call of `{name}`")))
    }

    /// A target's intrinsic whose name goes on with the `elementtype` of an argument.
    fn by_element_type(&mut self, name: &Name, call: &Call) -> Option<Intrinsic> {
        let element = self.body.arguments[crate::body::span(&call.arguments)]
            .iter()
            .find_map(|own| own.element)?;
        let element = self.scalar_type(element).ok()?;
        self.module.target().intrinsic(&format!("{name}.{element}")).map(Intrinsic::Target)
    }

    /// An intrinsic on the values of its operands, unless they do not fit it.
    pub(super) fn computed(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
        operands: &[Operand],
        arguments: &[Value],
        types: &[Type],
    ) -> Result<Option<Values>> {
        let parameters = &self.body.arguments[span(&call.arguments)];
        Ok(match (intrinsic, types) {
            (Intrinsic::Target(op), _) if self.module.target().device().passes_words => {
                Some(self.on_words(op, arguments, types))
            }
            (Intrinsic::Target(op), _) => {
                Some(self.builder.target_op_giving(op, arguments, types).into())
            }
            (Intrinsic::Rearrange(how), _) => self.rearrange(how, arguments, types),
            (Intrinsic::ExpandingLoad | Intrinsic::CompressingStore, _) => {
                self.packed_access(call, operands, arguments)
            }
            (Intrinsic::Math(stem), _) => {
                self.each_lane(arguments, types, |this, arguments, types| {
                    this.math_function(stem, arguments, types)
                })
            }
            (Intrinsic::FloatClass | Intrinsic::IntegerPower, [_]) => {
                self.each_lane(arguments, types, |this, arguments, types| {
                    Some(smallvec![
                        this.function(intrinsic, types[0], call.math, arguments, operands)?
                    ])
                })
            }
            (_, []) => self.effect(intrinsic, arguments, parameters)?.map(|()| smallvec![]),
            (_, &[ty]) => self
                .function(intrinsic, ty, call.math, arguments, operands)
                .map(|value| smallvec![value]),
            _ => self.pair(intrinsic, arguments),
        })
    }

    fn literal(&self, value: Value) -> Option<u64> {
        self.builder.constant_of(value).map(|constant| constant.unsigned())
    }

    /// An intrinsic with one result, unless the arguments do not fit it.
    fn function(
        &mut self,
        intrinsic: Intrinsic,
        ty: Type,
        flags: Flags,
        arguments: &[Value],
        operands: &[Operand],
    ) -> Option<Value> {
        Some(match (intrinsic, arguments) {
            (Intrinsic::Arithmetic(op), _) => self.builder.op_with(op, flags, arguments),
            (Intrinsic::WithPoisonFlag(op), &[value, _]) => self.builder.op(op, &[value]),
            (Intrinsic::IgnoringNan(op), &[a, b]) => {
                let numbers = [(a, b), (b, a)].map(|(own, other)| {
                    let is_nan = self.builder.compare(Cond::FUno, own, own);
                    self.builder.select(is_nan, other, own)
                });
                self.builder.op_with(op, flags, &numbers)
            }
            (Intrinsic::Convert(op), &[value]) => self.builder.convert(op, ty, value),
            (Intrinsic::ThreeWay { signed }, &[a, b]) => {
                let less = if signed { Cond::Slt } else { Cond::Ult };
                let is_greater = self.builder.compare(less.swapped(), a, b);
                let otherwise = self.builder.convert(Op::ZEXT, ty, is_greater);
                let (is_less, then) = (self.builder.compare(less, a, b), self.builder.int(ty, -1));
                self.builder.select(is_less, then, otherwise)
            }
            (Intrinsic::Reduce(op), &[vector]) => self.builder.reduce(op, vector),
            (Intrinsic::Reduce(op), &[start, vector]) => self.reduce_from(op, flags, start, vector),
            (Intrinsic::PartialSums, &[sums, terms])
                if terms.ty().lanes().is_multiple_of(sums.ty().lanes()) =>
            {
                self.partial_sums(sums, terms)
            }
            (Intrinsic::FirstSetLane, &[vector, _]) => self.first_set_lane(ty, vector),
            (Intrinsic::MaskPointer, &[_, _]) => self.builder.op(Op::AND, arguments),
            (Intrinsic::ObjectSize, [_, _, _, _]) => {
                let wants_most = operands[1].source == Source::Int(0);
                self.builder.int(ty, -(wants_most as i64))
            }
            (Intrinsic::FloatClass, &[value, classes]) if value.ty().is_float() => {
                self.float_class(value, self.literal(classes)?)
            }
            (Intrinsic::IntegerPower, &[base, exponent]) => {
                match self.small_power(base, exponent) {
                    Some(power) => power,
                    None => self.integer_power(base, exponent)?,
                }
            }
            (Intrinsic::LoadRelative, &[table, offset]) => {
                let offset = self.builder.resize(Op::SEXT, table.ty(), offset);
                let entry = self.builder.op(Op::ADD, &[table, offset]);
                let distance = self.builder.load(Type::I32, entry, Access::aligned(4));
                let distance = self.builder.resize(Op::SEXT, table.ty(), distance);
                self.builder.op(Op::ADD, &[table, distance])
            }
            (Intrinsic::FixedPoint(kind), &[a, b, scale]) => {
                self.fixed_point(kind, [a, b], self.literal(scale)?)?
            }
            (Intrinsic::FromHalfBits, &[bits]) => {
                let half = self.builder.convert(Op::BITCAST, Type::F16, bits);
                self.builder.convert(Op::FPEXT, ty, half)
            }
            (Intrinsic::ToHalfBits, &[value]) => {
                let half = self.builder.convert(Op::FPTRUNC, Type::F16, value);
                self.builder.convert(Op::BITCAST, ty, half)
            }
            (Intrinsic::Canonical, &[value]) if ty.lane().is_float() => {
                let negative_zero = self.builder.float(ty, 1 << (ty.lane().bits() - 1));
                self.builder.op(Op::FADD, &[value, negative_zero])
            }
            (Intrinsic::Fence, &[value]) => self.builder.freeze(value),
            (Intrinsic::StackSave, []) => self.builder.stack_pointer(),
            _ => return None,
        })
    }

    /// An intrinsic with two results.
    fn pair(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Option<Values> {
        let ops = match intrinsic {
            Intrinsic::WithOverflow(op, test @ (Op::UADD_OVERFLOW | Op::USUB_OVERFLOW))
                if arguments.iter().all(|own| own.ty().is_int()) =>
            {
                let low = self.builder.op_with(op, Flags::PAIRED, arguments);
                return Some(smallvec![low, self.builder.op(test, arguments)]);
            }
            Intrinsic::WithOverflow(op, test) => [op, test],
            Intrinsic::SineAndCosine => [Op::FSIN, Op::FCOS],
            _ => return None,
        };
        Some(ops.into_iter().map(|op| self.builder.op(op, arguments)).collect())
    }

    /// An intrinsic without a result.
    fn effect(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Value],
        parameters: &[Parameter],
    ) -> Result<Option<()>> {
        use Intrinsic::*;
        match (intrinsic, arguments) {
            (Copy { .. } | CopyInline | Fill | FillInline, &[to, source, length, volatile]) => {
                let volatile = self.literal(volatile) != Some(0);
                let [written, read] = [0, 1].map(|index| memory_of(&parameters[index], volatile));
                self.bulk(intrinsic, (to, written), (source, read), length)?;
            }
            (Prefetch, &[address, write, locality, data]) => {
                let options = [write, locality, data].map(|option| self.literal(option));
                let [Some(write), Some(locality), Some(data)] = options else { return Ok(None) };
                self.builder.prefetch(address, write != 0, locality as u8, data != 0);
            }
            (ClearCache, [_, _]) => _ = self.library_call("__clear_cache", arguments, &[]),
            (StackRestore, &[saved]) => self.builder.set_stack_pointer(saved),
            (VaStart, &[list]) => self.builder.va_start(list),
            (VaCopy, &[to, from]) => self.builder.va_copy(to, from),
            (Trap, _) => self.builder.trap(),
            (DebugTrap, []) => self.builder.debug_trap(),
            _ => return Ok(None),
        }
        Ok(Some(()))
    }

    /// `source` is an address for a copy, and a byte for a fill.
    fn bulk(
        &mut self,
        intrinsic: Intrinsic,
        to: (Value, Memory),
        source: (Value, Memory),
        length: Value,
    ) -> Result<()> {
        let whole = |(address, memory): (Value, Memory)| (address, memory.access());
        if let Intrinsic::Copy { may_overlap } = intrinsic {
            self.builder.copy_memory(whole(to), whole(source), length, may_overlap);
            return Ok(());
        } else if intrinsic == Intrinsic::Fill {
            self.builder.fill_memory(whole(to), source.0, length);
            return Ok(());
        }
        let Some(length) = self.literal(length).filter(|&length| length <= MAX_INLINE_LENGTH)
        else {
            let what =
                format!("an inline copy or fill of unknown or over {MAX_INLINE_LENGTH} bytes");
            return Err(Fault::unsupported(self.at, what));
        };
        // The inline forms must not call, so they go in parts that the core does not call for.
        let pointer = self.builder.pointer_type();
        let step = 4 * pointer.bytes() as u64;
        for offset in (0..length).step_by(step as usize) {
            let size = self.builder.int(pointer, step.min(length - offset) as i64);
            let mut part = |(base, memory): (Value, Memory)| {
                (self.offset(base, offset as i64), memory.at(offset).access())
            };
            let to = part(to);
            if intrinsic == Intrinsic::CopyInline {
                let from = part(source);
                self.builder.copy_memory(to, from, size, false);
            } else {
                self.builder.fill_memory(to, source.0, size);
            }
        }
        Ok(())
    }
}

fn memory_of(pointer: &Parameter, volatile: bool) -> Memory {
    let space = pointer.ty.space().unwrap_or(0);
    Memory { align: pointer.align.unwrap_or(1), space, ordering: Ordering::Plain, volatile }
}

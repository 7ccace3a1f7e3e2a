//! Values that pass in another form than they have.
//!
//! Vectors without a class pass as LLVM passes them, which is not how they are held: integer lanes
//! get wider if a class then holds the vector, and an odd number of lanes that fill no register
//! pass one by one.

use super::CallLowering;
use crate::graph::{Access, Value};
use crate::legalize::int_type;
use crate::target::convention::ConventionInfo;
use crate::target::{Parameter, Passing, Signature};
use isel_ops::convention::Switches;
use isel_ops::{Op, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Argument,
    Result,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Same,
    /// The address of a copy in the caller's frame.
    Address,
    /// Another type with the same bits.
    Bits(Type),
    /// A vector with wider lanes.
    Promoted(Type),
    Lanes,
    /// In pieces of 32 bits; see [`super::words`].
    Words,
}

impl CallLowering<'_> {
    #[inline]
    pub(super) fn form(&self, info: &ConventionInfo, side: Side, parameter: &Parameter) -> Form {
        let ty = parameter.ty;
        if self.target().tables.device.passes_words {
            let is_same = super::words::parameters(&[*parameter]) == [*parameter];
            return if is_same || info.buffer.is_some() { Form::Same } else { Form::Words };
        }
        let has_bank = || {
            let mut rows = info.results.iter().flat_map(|bank| bank.iter());
            rows.any(|row| !row.0.is_int() && row.0.bits() == ty.bits())
        };
        match (side, parameter.passing) {
            (Side::Argument, Passing::Copied { .. }) if info.has(Switches::CALLER_COPIES) => {
                Form::Address
            }
            _ if let Some(words) = self.one_wide_lane_as_words(info, ty) => Form::Bits(words),
            (Side::Argument, _) if ty.lane().bits() > info.widest_direct => Form::Address,
            _ if ty.is_int() => Form::Same,
            (Side::Result, _)
                if !info.words.is_empty()
                    && self.legalizer.legality.is_legal(ty)
                    && !has_bank() =>
            {
                Form::Bits(int_type(ty.bits()))
            }
            _ if info.has(Switches::REFUSES_SPLIT_VECTORS) => Form::Same,
            _ if ty.is_vector() && !self.legalizer.legality.is_legal(ty) => {
                self.vector_form(info, ty)
            }
            _ => Form::Same,
        }
    }

    /// A vector of one lane still passes in a vector register, though that lane alone would not.
    fn one_wide_lane_as_words(&self, info: &ConventionInfo, ty: Type) -> Option<Type> {
        (ty.is_vector() && ty.lanes() == 1 && ty.bits() > info.widest_direct).then_some(())?;
        let word = self.legalizer.legality.word;
        let words = word.vector(ty.bits() / word.bits())?;
        (words.bits() == ty.bits() && self.legalizer.legality.is_legal(words)).then_some(words)
    }

    fn vector_form(&self, info: &ConventionInfo, ty: Type) -> Form {
        let (lane, lanes) = (ty.lane(), ty.lanes());
        let is_usual = lane.bits() >= 8 && lane.bits().is_power_of_two();
        let is_widened = info.has(Switches::WIDENED_VECTORS) && lanes.is_power_of_two() && is_usual;
        if lane != Type::I1 && (lanes == 1 || is_widened) {
            return Form::Same;
        } else if !lanes.is_power_of_two() {
            let fits = lane
                .vector(lanes.next_power_of_two())
                .is_some_and(|ty| self.legalizer.legality.is_legal(ty));
            return if fits { Form::Same } else { Form::Lanes };
        }
        let types = self.legalizer.legality.subtarget.homes().map(|home| home.ty);
        let wider = types.filter(|own| {
            lanes > 1 && own.lanes() == lanes && own.lane().is_int() && own.lane() > lane
        });
        wider.min().map_or(if lane == Type::I1 { Form::Lanes } else { Form::Same }, Form::Promoted)
    }

    fn passed_list(&self, info: &ConventionInfo, side: Side, list: &[Parameter]) -> Vec<Parameter> {
        let passed = |parameter: &Parameter| match self.form(info, side, parameter) {
            Form::Same => vec![*parameter],
            Form::Address => vec![Parameter::new(self.legalizer.legality.pointer)],
            Form::Bits(ty) | Form::Promoted(ty) => vec![Parameter::new(ty)],
            Form::Lanes => vec![Parameter::new(parameter.ty.lane()); parameter.ty.lanes() as usize],
            Form::Words => super::words::parameters(&[*parameter]),
        };
        list.iter().flat_map(passed).collect()
    }

    /// The convention in which a signature passes, and the signature as which, if that is another.
    #[inline]
    pub(super) fn passed_signature(
        &self,
        signature: &Signature,
    ) -> Option<(&'static ConventionInfo, Signature)> {
        let conventions = self.target().tables.conventions;
        let other = conventions.get(signature.convention.0 as usize)?.variadic;
        let convention = signature.variadic.and(other).unwrap_or(signature.convention);
        let info = &conventions[convention.0 as usize];
        let changes = |side, list: &[Parameter]| {
            list.iter().any(|parameter| self.form(info, side, parameter) != Form::Same)
        };
        if convention == signature.convention
            && !changes(Side::Argument, &signature.parameters)
            && !changes(Side::Result, &signature.results)
        {
            return None;
        }
        let arguments = |count: usize| {
            let leading = &signature.parameters[..count.min(signature.parameters.len())];
            self.passed_list(info, Side::Argument, leading)
        };
        let passed = Signature {
            convention,
            parameters: arguments(usize::MAX),
            results: self.passed_list(info, Side::Result, &signature.results),
            variadic: signature.variadic.map(|named| arguments(named).len()),
            ..signature.clone()
        };
        Some((info, passed))
    }

    pub(super) fn passed_values(
        &mut self,
        info: &ConventionInfo,
        side: Side,
        list: &[Parameter],
        values: &[Value],
    ) -> Vec<Value> {
        let mut passed = Vec::new();
        for (parameter, &value) in list.iter().zip(values) {
            match self.form(info, side, parameter) {
                Form::Same => passed.push(value),
                Form::Address => passed.push(self.copy_in_frame(parameter, value)),
                Form::Bits(ty) => passed.push(self.legalizer.convert(Op::BITCAST, ty, value)),
                Form::Promoted(ty) => passed.push(self.legalizer.convert(Op::ZEXT, ty, value)),
                Form::Lanes => {
                    passed.extend((0..value.ty.lanes()).map(|at| self.legalizer.lane(value, at)))
                }
                Form::Words => passed.extend(self.in_words(&[value])),
            }
        }
        passed
    }

    fn indirect_access(&self) -> Access {
        Access::aligned(self.target().tables.stack_align.min(8) as u64)
    }

    pub(super) fn copy_in_frame(&mut self, parameter: &Parameter, value: Value) -> Value {
        let (size, align) = match parameter.passing {
            Passing::Copied { size, align } => (size as u64, align as u64),
            _ => (value.ty.bytes().next_power_of_two() as u64, self.indirect_access().align),
        };
        let (slot, access) = (self.legalizer.stack_slot(size, align), Access::aligned(align));
        let copy = self.legalizer.slot_address(slot);
        if let Passing::Copied { .. } = parameter.passing {
            let size = self.legalizer.int(self.legalizer.legality.pointer, size as i64);
            self.legalizer.copy_memory((copy, access), (value, access), size, false);
        } else {
            self.legalizer.store(value, copy, access);
        }
        copy
    }

    /// The values of `list`, from those that passed for them.
    pub(super) fn received_values(
        &mut self,
        info: &ConventionInfo,
        side: Side,
        list: &[Parameter],
        mut passed: &[Value],
    ) -> Vec<Value> {
        let receive = |parameter: &Parameter| {
            let count = self.passed_list(info, side, &[*parameter]).len();
            let Some(own) = passed.split_off(..count) else {
                return self.legalizer.graph.refuse(parameter.ty, "");
            };
            match self.form(info, side, parameter) {
                Form::Address if !matches!(parameter.passing, Passing::Copied { .. }) => {
                    self.legalizer.load(parameter.ty, own[0], self.indirect_access())
                }
                Form::Same | Form::Address => own[0],
                Form::Bits(_) => self.legalizer.convert(Op::BITCAST, parameter.ty, own[0]),
                Form::Promoted(_) => self.legalizer.convert(Op::TRUNC, parameter.ty, own[0]),
                Form::Lanes => self.legalizer.build_vector(own),
                Form::Words => self.out_of_words(&[*parameter], own)[0],
            }
        };
        list.iter().map(receive).collect()
    }
}

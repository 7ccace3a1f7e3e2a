//! Arguments and results on a target that passes everything in registers of 32 bits.
//! Two lanes of 16 bits share one, and narrower lanes have one each.

use super::CallLowering;
use crate::graph::Value;
use crate::target::{Parameter, Passing};
use isel_ops::{Op, Type};

/// The type and number of the values that pass for one of type `ty`.
fn shape(ty: Type) -> (Type, u32) {
    match ty.lane().bits() {
        16 if ty.is_vector() => (Type::I32, ty.lanes().div_ceil(2)),
        ..=32 => (ty.lane(), ty.lanes()),
        bits => (Type::I32, ty.lanes() * bits.div_ceil(32)),
    }
}

/// An integer for each lane of `ty`, filled up to whole words.
fn padded(ty: Type) -> Option<Type> {
    Type::int(ty.lane().bits().next_multiple_of(32))?
        .vector(ty.lanes())
        .filter(|_| ty.is_vector())
        .or(Type::int(ty.bits().next_multiple_of(32)))
}

pub(super) fn parameters(list: &[Parameter]) -> Vec<Parameter> {
    let passed = |own: &Parameter| {
        let (ty, count) = shape(own.ty);
        let passing = if own.passing == Passing::InRegister { own.passing } else { Passing::Plain };
        let part = if ty == own.ty { *own } else { Parameter { passing, ..Parameter::new(ty) } };
        std::iter::repeat_n(part, count as usize)
    };
    list.iter().flat_map(passed).collect()
}

impl CallLowering<'_> {
    pub(super) fn in_words(&mut self, values: &[Value]) -> Vec<Value> {
        let mut words = Vec::new();
        for &value in values {
            let (ty, (word, count)) = (value.ty, shape(value.ty));
            let whole = match (ty.lane().bits(), padded(ty), word.vector(count)) {
                _ if word == ty => {
                    words.push(value);
                    continue;
                }
                _ if word == ty.lane() => value,
                (16, _, Some(all)) => {
                    let lanes: Vec<_> =
                        (0..2 * count).map(|it| Some(it.min(ty.lanes() - 1))).collect();
                    let even = self.legalizer.shuffle(value, value, &lanes);
                    self.legalizer.convert(Op::BITCAST, all, even)
                }
                (_, Some(padded), Some(all)) => {
                    let is_whole = padded.bits() == ty.bits();
                    let filled = if is_whole {
                        value
                    } else {
                        self.legalizer.convert(Op::ZEXT, padded, value)
                    };
                    self.legalizer.convert(Op::BITCAST, all, filled)
                }
                _ => return vec![self.legalizer.refuse_type(ty)],
            };
            words.extend((0..count).map(|lane| self.legalizer.lane(whole, lane)));
        }
        words
    }

    /// The values of `list`, from the words that passed for them.
    pub(super) fn out_of_words(&mut self, list: &[Parameter], mut words: &[Value]) -> Vec<Value> {
        let receive = |&Parameter { ty, .. }: &Parameter| {
            let (word, count) = shape(ty);
            let whole = match words.split_off(..count as usize) {
                Some(&[value]) if word == ty => return value,
                Some(own) => self.legalizer.build_vector(own),
                None => return self.legalizer.refuse_type(ty),
            };
            match (ty.lane().bits(), padded(ty), ty.lane().vector(2 * count)) {
                _ if word == ty.lane() => whole,
                (16, _, Some(even)) => {
                    let even = self.legalizer.convert(Op::BITCAST, even, whole);
                    self.legalizer.shuffle(
                        even,
                        even,
                        &(0..ty.lanes()).map(Some).collect::<Vec<_>>(),
                    )
                }
                (_, Some(padded), _) if padded.bits() == ty.bits() => {
                    self.legalizer.convert(Op::BITCAST, ty, whole)
                }
                (_, Some(padded), _) => {
                    let filled = self.legalizer.convert(Op::BITCAST, padded, whole);
                    self.legalizer.convert(Op::TRUNC, ty, filled)
                }
                _ => self.legalizer.refuse_type(ty),
            }
        };
        list.iter().map(receive).collect()
    }
}

//! The intrinsics of a target that `passes_words`. Its operations take and give the bits of any type.

use super::{Lowering, Values};
use isel_core::__private::{Slot, Tables, WaveRole};
use isel_core::{Op, Type, Value};
use smallvec::smallvec;

/// `i32`, or a vector of it, with at least these bits.
fn words(bits: u32) -> Type {
    Type::I32.vector(bits.div_ceil(32)).filter(|_| bits > 32).unwrap_or(Type::I32)
}

impl Lowering<'_, '_> {
    /// The same low bits, as another type. `extension` gives any others.
    pub(super) fn reinterpret(&mut self, value: Value, ty: Type, extension: Op) -> Value {
        if value.ty().bits() == ty.bits() {
            return self.builder.convert(Op::BITCAST, ty, value);
        }
        let [from, to] = [value.ty(), ty].map(|own| Type::int(own.bits()).unwrap_or(own));
        let bits = self.builder.convert(Op::BITCAST, from, value);
        let resized = self.builder.resize(extension, to, bits);
        self.builder.convert(Op::BITCAST, ty, resized)
    }

    pub(super) fn on_words(&mut self, op: Op, arguments: &[Value], wanted: &[Type]) -> Values {
        let shape =
            &Tables::of(self.module.target()).operations[op.index() - Op::GENERIC].signature;
        if let ([Slot::Fixed(Type::I32)], &[ty]) = (shape.results, wanted)
            && ty.bits() > 32
        {
            return smallvec![self.each_word(op, arguments, ty)];
        }
        let as_declared = |(index, &value): (usize, &Value)| match shape.operands.get(index) {
            Some(&Slot::Fixed(ty)) if ty.bits() >= value.ty().bits() => {
                self.reinterpret(value, ty, if value.ty().is_int() { Op::ZEXT } else { Op::ANYEXT })
            }
            _ => value,
        };
        let operands: Values = arguments.iter().enumerate().map(as_declared).collect();
        let results = self.builder.target_op(op, &operands);
        let as_wanted = |(value, &ty): (Value, &Type)| match value.ty().bits() >= ty.bits() {
            true => self.reinterpret(value, ty, Op::ANYEXT),
            false => value,
        };
        results.into_iter().zip(wanted).map(as_wanted).collect()
    }

    /// Does an operation for each word of the arguments that have the type of its result.
    fn each_word(&mut self, op: Op, arguments: &[Value], ty: Type) -> Value {
        let view = words(ty.bits());
        let as_words =
            |&own: &Value| (own.ty() == ty).then(|| self.reinterpret(own, view, Op::ANYEXT));
        let split: Vec<Option<Value>> = arguments.iter().map(as_words).collect();
        let mut results = Values::new();
        for index in 0..view.lanes() {
            let operand = |(&whole, split): (&Value, &Option<Value>)| {
                split.map_or(whole, |words| self.lane(words, index))
            };
            let operands: Values = arguments.iter().zip(&split).map(operand).collect();
            results.extend(self.builder.target_op(op, &operands));
        }
        let joined = self.builder.build_vector(&results);
        self.reinterpret(joined, ty, Op::ANYEXT)
    }

    /// The value of the first active work item, which is certain to lie in scalar registers.
    pub(super) fn of_first_lane(&mut self, value: Value) -> Value {
        let target = self.module.target();
        let mut operations = target.intrinsics().map(|own| own.0);
        match operations.find(|&op| target.wave_role(op) == Some(WaveRole::First)) {
            Some(op) if self.builder.constant_of(value).is_none() => {
                self.on_words(op, &[value], &[value.ty()])[0]
            }
            _ => value,
        }
    }
}

//! Vectors without a class in calls. They pass as LLVM passes them, which is not how they are held:
//! integer lanes get wider if a class then holds the vector, and an odd number of lanes that fill
//! no register pass one by one.

use super::{Builder, Value};
use crate::{Parameter, Signature};
use isel_ops::{Op, Type};

impl Builder<'_> {
    /// The type and number of the values that pass for one of type `ty`.
    fn passing_shape(&self, ty: Type) -> (Type, u32) {
        let (lane, lanes) = (ty.lane(), ty.lanes());
        if !ty.is_vector() || (lanes == 1 && lane != Type::I1) || self.legality.is_legal(ty) {
            return (ty, 1);
        } else if !lanes.is_power_of_two() {
            let fits =
                lane.vector(lanes.next_power_of_two()).is_some_and(|ty| self.legality.is_legal(ty));
            return if fits { (ty, 1) } else { (lane, lanes) };
        }
        let types = self.subtarget.homes().map(|home| home.ty);
        let wider = types.filter(|own| {
            lanes > 1 && own.lanes() == lanes && own.lane().is_int() && own.lane() > lane
        });
        wider
            .min()
            .map_or(if lane == Type::I1 { (lane, lanes) } else { (ty, 1) }, |wider| (wider, 1))
    }

    fn passed_list(&self, list: &[Parameter]) -> Vec<Parameter> {
        let passed = |parameter: &Parameter| {
            let (ty, count) = self.passing_shape(parameter.ty);
            std::iter::repeat_n(
                if ty == parameter.ty { *parameter } else { Parameter::new(ty) },
                count as usize,
            )
        };
        list.iter().flat_map(passed).collect()
    }

    /// The signature as which one passes, if that is another.
    #[inline]
    pub(super) fn passed_signature(&self, signature: &Signature) -> Option<Signature> {
        if self.target.tables.device.passes_words {
            let [parameters, results] = [&signature.parameters, &signature.results]
                .map(|list| super::words::parameters(list));
            let changes = parameters != signature.parameters || results != signature.results;
            return (changes && !self.target.has_argument_buffer(signature.convention))
                .then(|| Signature { parameters, results, ..signature.clone() });
        }
        let changes =
            |own: &Parameter| own.ty.is_vector() && self.passing_shape(own.ty).0 != own.ty;
        signature.parameters.iter().chain(&signature.results).any(changes).then(|| {
            let named = |count: usize| {
                self.passed_list(&signature.parameters[..count.min(signature.parameters.len())])
                    .len()
            };
            let mut passed = signature.clone();
            passed.parameters = self.passed_list(&signature.parameters);
            passed.results = self.passed_list(&signature.results);
            passed.variadic = signature.variadic.map(named);
            passed
        })
    }

    pub(super) fn passed_values(&mut self, values: &[Value]) -> Vec<Value> {
        if self.target.tables.device.passes_words {
            return self.in_words(values);
        }
        let mut passed = Vec::new();
        for &value in values {
            match self.passing_shape(value.ty) {
                (ty, _) if ty == value.ty => passed.push(value),
                (ty, _) if ty.is_vector() => passed.push(self.convert(Op::ZEXT, ty, value)),
                (_, count) => passed.extend((0..count).map(|lane| self.lane(value, lane))),
            }
        }
        passed
    }

    /// The values of `list`, from those that passed for them.
    pub(super) fn received_values(
        &mut self,
        list: &[Parameter],
        mut passed: &[Value],
    ) -> Vec<Value> {
        if self.target.tables.device.passes_words {
            return self.out_of_words(list, passed);
        }
        let receive = |parameter: &Parameter| {
            let own = passed.split_off(..self.passing_shape(parameter.ty).1 as usize);
            match own.unwrap_or_default() {
                &[value] if value.ty == parameter.ty => value,
                &[value] if value.ty.is_vector() => self.convert(Op::TRUNC, parameter.ty, value),
                lanes => self.build_vector(lanes),
            }
        };
        list.iter().map(receive).collect()
    }
}

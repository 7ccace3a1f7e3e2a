//! What a description says of the machine, apart from its patterns.

pub mod features;
pub mod immediates;
pub mod instructions;
pub mod registers;
mod sets;
pub mod transforms;
pub mod types;

use crate::own::Own;
use crate::records::Record;
use features::{FeatureSet, Features};
use instructions::Instructions;
use isel_ops::Type;
use registers::Registers;
use std::collections::BTreeMap;
use transforms::Transforms;
use types::{Mode, class_of};

/// What LLVM keeps in C++, as far as the patterns show it or the user states it.
pub struct Facts {
    /// The integers that the target computes in.
    pub integers: Vec<Type>,
    pub pointers: BTreeMap<u16, Type>,
    pub boolean: Type,
}

pub struct Machine<'a> {
    pub target: Record<'a>,
    pub mode: Mode<'a>,
    pub own: &'a Own,
    pub facts: Facts,
    pub features: Features<'a>,
    pub registers: Registers<'a>,
    pub transforms: Transforms<'a>,
    pub instructions: &'a Instructions<'a>,
}

impl<'a> Machine<'a> {
    pub fn new(
        target: Record<'a>,
        mode: Mode<'a>,
        own: &'a Own,
        facts: Facts,
        instructions: &'a Instructions<'a>,
    ) -> Self {
        let is_legal = |ty: Type| !ty.is_int() || facts.integers.contains(&ty);
        let registers = Registers::new(target.records, mode, is_legal);
        let features = Features::new(target.records);
        let transforms = Transforms::new(target.records, &features, own);
        let mut machine =
            Machine { target, mode, own, facts, features, registers, transforms, instructions };
        machine.find_features_of_classes();
        machine
    }

    /// A class needs what all the instructions on it need, unless it has the integers.
    fn find_features_of_classes(&mut self) {
        let mut common: Vec<Option<FeatureSet>> = vec![None; self.registers.classes.len()];
        for instruction in self.instructions.all.iter().filter(|it| !it.record.has("isPseudo")) {
            let needed =
                self.features.closure(&self.features.needed_by(instruction.record, "Predicates"));
            let classes = instruction.operands.iter().filter_map(|operand| class_of(operand.kind));
            for class in classes.filter_map(|class| self.registers.class(class)) {
                common[class] =
                    Some(common[class].as_ref().map_or(needed.clone(), |known| known & &needed));
            }
        }
        let of_mode =
            self.mode.0.map(|mode| self.features.needed_by(mode, "Predicates")).unwrap_or_default();
        let has_cpus = self.features.keep_cpus_with(&of_mode);
        for (class, common) in self.registers.classes.iter_mut().zip(common) {
            if !class.types.is_empty() && !class.types.iter().any(|ty| ty.is_int()) {
                class.features = common.unwrap_or_default();
                if !has_cpus && class.record.def("RegInfos").is_some() {
                    class.features.extend(&of_mode);
                }
            }
        }
    }

    pub fn pointer(&self) -> Type {
        self.facts.pointers[&0]
    }

    pub fn is_held(&self, ty: Type) -> bool {
        self.registers.home(ty).is_some()
    }

    /// The type in which isel handles a lane of this vector.
    pub fn lane_register(&self, vector: Type) -> Type {
        let wide_enough = self.facts.integers.iter().copied().filter(|&ty| ty >= vector.lane());
        wide_enough.filter(|&ty| self.is_held(ty)).min().unwrap_or(vector.lane())
    }
}

//! The code that `target!` generates from a target's rules.

use super::{Builder, Expansion};
use crate::calls::{CallHooks, DeviceHooks};
use crate::encode::tables::Native;
use crate::graph::{Results, Value};
use crate::machine::NO_RULE;
use crate::rules::{RuleTables, Rules};
use crate::target::Target;
use crate::target::tables::Tables;
use std::any::Any;

pub type ExpandFn = fn(&mut Expansion) -> Results;

/// An expansion that is written in Rust.
pub type BuildHook = fn(&mut Builder, &[Value]) -> Value;

#[derive(Clone, Copy)]
pub struct Compiled {
    pub tables: RuleTables,
    pub expansions: &'static [ExpandFn],
    pub hooks: CallHooks,
    pub native: Option<&'static Native>,
}

impl Compiled {
    /// Stands in for the rules of a target whose patterns have errors.
    pub const EMPTY: Compiled = Compiled {
        tables: RuleTables {
            select: |_, _| NO_RULE,
            expand: |_, _| NO_RULE,
            combine: |_, _| NO_RULE,
            expandable: &[],
            rules: Rules { codes: &[], code_of: &[], opcodes: &[], first_opcode: &[] },
            any_width: &[],
        },
        expansions: &[],
        hooks: CallHooks { conventions: &[], device: DeviceHooks::DEFAULT },
        native: None,
    };

    pub const fn for_machine(&'static self, tables: Tables) -> Target {
        Target::new(tables, self)
    }

    #[inline]
    pub fn of(target: &Target) -> &'static Compiled {
        let compiled: &'static dyn Any = target.compiled;
        compiled.downcast_ref().expect("`for_machine` makes each target")
    }

    /// A copy of a target with these rules in place of its own, for tools that watch or time them.
    pub fn in_place_of(self, target: &Target) -> Target {
        Box::leak(Box::new(self)).for_machine(target.tables)
    }
}

impl Target {
    /// Whether it has encodings, so that `isel-codegen` can make its machine code.
    pub fn has_encodings(&self) -> bool {
        Compiled::of(self).native.is_some()
    }
}

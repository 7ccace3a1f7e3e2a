//! What a target's compiled rules call: the questions of a matcher, and the steps of a result.

mod assembly;
mod emit;
mod flags;
mod folds;
mod matcher;
mod parts;
mod prepare;
mod transfer;
pub(crate) mod tuples;

pub use emit::Emitter;
pub(crate) use emit::MAX_PARTS;
pub use matcher::{Matcher, Question};
pub use prepare::Preparer;
pub(crate) use transfer::Position;

use crate::graph::NodeId;
use isel_ops::Op;

pub type MatchFn = fn(&mut Matcher, NodeId) -> u32;

/// The three matchers, and what their answers stand for.
#[derive(Clone, Copy)]
pub struct RuleTables {
    pub select: MatchFn,
    pub expand: MatchFn,
    pub combine: MatchFn,
    /// For each operation, whether `expand` has any rule for it.
    pub expandable: &'static [bool],
    pub rules: Rules,
    /// The shared expansions that also serve integer types without a class, by their numbers.
    pub any_width: &'static [(Op, u32)],
}

/// The rules, by the numbers that matchers give. Those that differ only in their instructions
/// share one code.
#[derive(Clone, Copy)]
pub struct Rules {
    pub codes: &'static [RuleCode],
    pub code_of: &'static [u32],
    pub opcodes: &'static [u16],
    pub first_opcode: &'static [u32],
}

impl Rules {
    #[inline]
    pub fn get(&self, rule: u32) -> Option<&'static RuleCode> {
        Some(&self.codes[*self.code_of.get(rule as usize)? as usize])
    }

    /// The instructions to give to a rule's `emit`, and after them those of other rules.
    #[inline]
    pub fn opcodes(&self, rule: u32) -> &'static [u16] {
        &self.opcodes[self.first_opcode[rule as usize] as usize..]
    }
}

#[derive(Clone, Copy)]
pub enum RuleCode {
    Select {
        /// This many leading captures must be in registers.
        registers: u16,
        /// Builds the operations that the result names.
        prepare: Option<fn(&mut Preparer)>,
        emit: fn(&mut Emitter, &[NodeId], &[u16]),
    },
    /// The number of its function among the target's expansions.
    Expand(u32),
    /// A combine whose result is the one value that it captures.
    Captured,
    Unsupported(&'static str),
}

/// What selection knows of a node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// The number of live uses.
    pub uses: u32,
    /// It gets instructions of its own, rather than being folded into all its users.
    pub needed: bool,
    pub rule: u32,
    pub captures: u32,
    /// The register that holds it, once it is emitted.
    pub register: u32,
    /// For a floating node: one more than the block in which `register` is valid. For another: the
    /// number of the function's instructions once it was emitted.
    pub emitted: u32,
    /// A rule of another node has settled how it is selected.
    pub is_joined: bool,
}

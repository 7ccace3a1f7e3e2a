//! A byte table and its interpreter, after the design of LLVM's SelectionDAG matcher.
//!
//! The table holds the decision tree that isel turns into `match` statements, and after it the
//! program that emits each rule's result. Guards and transforms are compiled Rust, which the table
//! names by number.

mod bytes;
mod emitter;
mod matcher;
pub mod opcodes;

pub use bytes::Encode;
pub use matcher::Arguments;

use isel_core::__private::{Compiled, Matcher, NodeId, RuleCode, RuleTables, Rules};
use isel_core::Target;

/// What `isel_baselines::table::generate` writes for a target.
///
/// # Safety
///
/// The interpreter checks no bounds, as LLVM's does not. So all items must be just as one call of
/// that wrote them: then each program stays within `BYTES`, reads only the slots that it
/// has filled, and fits the interpreter's arrays.
#[allow(unsafe_code)]
pub unsafe trait Table {
    const BYTES: &[u8];
    /// For each operation, where its part of the table starts; 0 if it has none.
    const ROOTS: &[u32];
    /// For each rule, where the program of its result starts: the low half, then the high.
    const RESULTS: &[[u16; 2]];

    fn predicate(number: u32, m: &Matcher, arguments: &mut Arguments) -> bool;
    fn transform(number: u32, m: &Matcher, c: &[NodeId]) -> i64;
}

/// The target, with the table in place of its matcher and emitters.
pub fn interpreted<T: Table>(target: &'static Target) -> Target {
    let Compiled { tables, expansions, hooks, native } = *Compiled::of(target);
    let codes = tables.rules.codes.iter().map(|code| match *code {
        RuleCode::Select { registers, prepare, .. } => {
            RuleCode::Select { registers, prepare, emit: emitter::emit::<T> }
        }
        other => other,
    });
    let rules = Rules {
        codes: Vec::from_iter(codes).leak(),
        opcodes: T::RESULTS.as_flattened(),
        first_opcode: Vec::from_iter((0..T::RESULTS.len() as u32).map(|rule| 2 * rule)).leak(),
        ..tables.rules
    };
    let tables = RuleTables { select: matcher::select::<T>, rules, ..tables };
    Compiled { tables, expansions, hooks, native }.in_place_of(target)
}

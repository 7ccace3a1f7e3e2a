//! Checks on the rules as a whole: their order and their coverage.

pub mod coverage;
mod cycles;
mod near;
mod overlap;
pub mod probe;
mod shadow;
mod tables;

use crate::diagnostics::{Diagnostics, Stage};
use crate::program::Program;
use crate::syntax::Name;
use crate::tree::Tree;

/// Marks the dead rules. `files` has the file of each set.
pub fn check(
    program: &mut Program,
    target: &Name,
    files: &[String],
    under_construction: bool,
    diagnostics: &mut Diagnostics,
) {
    // A rule with an error is missing here, which would show as a gap.
    let is_complete = !diagnostics.has_failed();
    diagnostics.stage = Stage::Order;
    let unguarded = check_order(program, files, diagnostics);
    diagnostics.stage = Stage::Coverage;
    if is_complete {
        coverage::check(program, &unguarded, target, under_construction, diagnostics);
        tables::check(program, &unguarded, diagnostics);
    }
}

/// Gives the tree of the unguarded rules.
pub fn check_order(program: &mut Program, files: &[String], diagnostics: &mut Diagnostics) -> Tree {
    let unguarded = program.tree(|form| !program.rule_of(form).is_guarded());
    let has_only_ranges =
        |form| shadow::ranges(program.machine, &program.rule_of(form).rule).all(|it| it.is_some());
    program.dead = shadow::find_dead(program, &program.tree_of(has_only_ranges), diagnostics);
    cycles::check(program, diagnostics);
    overlap::check(program, &unguarded, files, diagnostics);
    unguarded
}

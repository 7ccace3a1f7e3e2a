//! The public face of the graph, the legalizer and call lowering, and what expansions build with.

mod calls;
mod compiled;
mod control;
mod exceptions;
mod expansion;
mod memory;
pub mod shared;
pub(crate) mod trial;
mod values;
mod variables;

pub use compiled::{BuildHook, Compiled, ExpandFn};
pub use expansion::{Expansion, constant_of};

use crate::calls::{CallLowering, Entry};
use crate::error::Error;
use crate::graph::divergence;
use crate::graph::{Dag, Node, Results, Value};
use crate::legalize::{Above, Legalizer};
use crate::rewrite;
use crate::target::{Signature, Subtarget};
use isel_ops::{Op, Type};
use ref_cast::{RefCastCustom, ref_cast_custom};

/// Builds one function into a [`Dag`].
///
/// Blocks may be filled in any order. A value may be used wherever its block dominates, and a
/// [variable](Builder::variable) anywhere.
/// Any integer, float or vector type will do: those that the target lacks are legalized on the way.
///
/// No method fails on its own. The first mistake or unsupported operation is kept, later calls
/// give placeholders, and [`Builder::finish`] reports it.
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct Builder<'dag> {
    calls: CallLowering<'dag>,
}

impl<'dag> CallLowering<'dag> {
    #[ref_cast_custom]
    fn as_builder(calls: &mut Self) -> &mut Builder<'dag>;

    /// The builder that it is part of.
    #[inline]
    pub fn builder(&mut self) -> &mut Builder<'dag> {
        Self::as_builder(self)
    }
}

impl Above for Entry {
    fn call(
        legalizer: &mut Legalizer<Entry>,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value> {
        Legalizer::as_calls(legalizer).call(signature, callee, arguments)
    }

    fn expand(
        legalizer: &mut Legalizer<Entry>,
        expansion: u32,
        root: Node,
        captures: &[Value],
    ) -> Results {
        let expand = Compiled::of(legalizer.target()).expansions[expansion as usize];
        expand(&mut Expansion { legalizer, root, captures })
    }

    fn launch_input(legalizer: &mut Legalizer<Entry>, op: Op) -> Option<Value> {
        Legalizer::as_calls(legalizer).launch_input(op)
    }
}

impl<'dag> Builder<'dag> {
    /// Empties `dag` and starts a function in it, at [`Block::ENTRY`](crate::Block::ENTRY).
    pub fn new(dag: &'dag mut Dag, subtarget: Subtarget, signature: &Signature) -> Builder<'dag> {
        let Compiled { tables, hooks, .. } = Compiled::of(subtarget.target);
        let mut calls = CallLowering::new(dag, subtarget, tables, hooks, signature);
        if signature.reads_return_address {
            calls.receive_return_address();
        }
        calls.receive_signature(signature);
        Builder { calls }
    }

    /// Like [`Builder::new`], but every operation stays as it is given, whatever its types.
    /// The result can be evaluated, but not selected.
    #[doc(hidden)]
    pub fn as_read(
        dag: &'dag mut Dag,
        subtarget: Subtarget,
        signature: &Signature,
    ) -> Builder<'dag> {
        let Compiled { tables, hooks, .. } = Compiled::of(subtarget.target);
        let mut calls = CallLowering::new(dag, subtarget, tables, hooks, signature);
        calls.legalizer.keep_as_read();
        calls.receive_as_read(signature);
        Builder { calls }
    }

    /// The builder that a legalizer is part of, for the closures and expansions of users.
    fn around<'b>(legalizer: &'b mut Legalizer<'dag, Entry>) -> &'b mut Builder<'dag> {
        Legalizer::as_calls(legalizer).builder()
    }

    fn legalizer(&mut self) -> &mut Legalizer<'dag, Entry> {
        &mut self.calls.legalizer
    }

    /// The legalizer, for a branch.
    #[inline]
    fn exiting(&mut self) -> &mut Legalizer<'dag, Entry> {
        self.calls.legalizer.exit();
        &mut self.calls.legalizer
    }

    /// Sets the number, such as a line, that errors about the following operations carry.
    #[inline]
    pub fn set_location(&mut self, location: u32) {
        self.calls.legalizer.graph.location = location;
    }

    /// Makes every following switch use compares and branches only.
    pub fn forbid_jump_tables(&mut self) {
        self.calls.legalizer.jump_tables = false;
    }

    /// Makes every following [`Builder::allocate`] touch the stack at steps of `page` bytes, so that
    /// it cannot pass over the guard area.
    pub fn probe_allocations(&mut self, page: u32) {
        self.calls.legalizer.probed_page = Some(page);
    }

    /// Makes every following copy of memory use integer registers only.
    #[doc(hidden)]
    pub fn forbid_copies_in_floats(&mut self) {
        self.calls.legalizer.copies_in_floats = false;
    }

    /// Does without the rewrites that replace values, so that [`Dag::is_divergent`] can find them.
    pub fn keep_values(&mut self) {
        self.calls.legalizer.keeps_values = true;
    }

    /// The type of addresses in address space 0.
    #[inline]
    pub fn pointer_type(&self) -> Type {
        self.calls.legalizer.legality.pointer
    }

    /// Whether a mistake has been recorded, so that further building is in vain.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.calls.legalizer.graph.has_failed()
    }

    /// Completes the function, or reports the first thing that went wrong.
    pub fn finish(mut self) -> Result<(), Error> {
        self.calls.finish();
        let Legalizer { mut graph, legality, rules, halves, keeps_values, .. } =
            self.calls.legalizer;
        let (subtarget, as_read, tracks_divergence) =
            (legality.subtarget, graph.as_read, graph.tracks_divergence);
        if keeps_values && graph.is_unresolved() {
            graph.fail("values cannot be kept if variables cross blocks, or a block is left open");
        }
        let dag = graph.finish()?;
        if !as_read && !keeps_values {
            if let Some(halves) = halves {
                rewrite::narrow_unused_halves(dag, subtarget, rules, halves);
            }
            if !subtarget.target.tables.merges.is_empty() {
                rewrite::merge_accesses(dag, subtarget, rules);
            }
        }
        if tracks_divergence && !as_read {
            divergence::analyze(dag, subtarget)?;
        }
        (dag.is_as_read, dag.built) = (as_read, dag.nodes.len());
        dag.subtarget = (!as_read).then_some(subtarget);
        Ok(())
    }
}

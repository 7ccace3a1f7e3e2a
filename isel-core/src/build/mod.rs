//! Building a DAG.

mod argument_words;
mod arithmetic;
mod as_read;
mod assign;
mod atomic;
mod bulk;
mod call;
mod control;
mod entry;
mod freeze;
mod halves;
mod kernel;
mod known;
mod launch;
mod make;
mod memory;
mod passing;
mod records;
mod share;
mod simplify;
mod switch;
pub(crate) mod trial;
mod variadic;
mod vector;
mod wave;
mod words;

pub(crate) use halves::Halves;
pub(crate) use make::{Extra, has_effect};
pub use memory::Access;
pub(crate) use share::SharingTable;
pub use switch::Case;

use crate::dag::{Node, NodeId};
use crate::legalize::Legality;
use crate::{Block, Dag, Error, Signature, StackSlot, Subtarget, Target};
use isel_ops::{Op, Type};
use passing::Side;

/// A value in the function being built. It means nothing to another [`Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// For a type without a class, this node has another type; see [`crate::legalize`].
    pub(crate) node: NodeId,
    pub(crate) ty: Type,
}

impl Value {
    /// Its type.
    #[inline]
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The same node, read as another type.
    #[inline]
    pub(crate) fn retype(self, ty: Type) -> Value {
        Value { ty, ..self }
    }
}

/// Builds one function into a [`Dag`].
///
/// Fill each block once, and a value's block before those that use it; reverse postorder does.
/// Any integer, float or vector type will do: those that the target lacks are legalized on the way.
///
/// No method fails on its own. The first mistake or unsupported operation is kept, later calls
/// give placeholders, and [`Builder::finish`] reports it.
pub struct Builder<'dag> {
    pub(crate) dag: &'dag mut Dag,
    pub(crate) target: &'static Target,
    pub(crate) subtarget: Subtarget,
    pub(crate) legality: Legality,
    /// Set if the widest integer is a pair of registers.
    halves: Option<Halves>,
    /// The block being filled, if it has not ended.
    pub(crate) current: Option<Block>,
    pub(crate) block_start: NodeId,
    pub(crate) chain: NodeId,
    pub(crate) location: u32,
    pub(crate) error: Option<Error>,
    /// The error is that the target cannot do something, rather than a mistake.
    pub(crate) is_unsupported: bool,
    /// How many expansions are under way.
    pub(crate) depth: u32,
    /// While an expansion in Rust runs: the node that it replaces, and what it may make.
    pub(crate) expanding: Option<(Node, &'static [Op])>,
    /// For moving bits between register files.
    pub(crate) scratch: Option<StackSlot>,
    /// The slots whose addresses are rounded up within a larger object, and to what.
    realigned: Vec<(StackSlot, u64)>,
    pub(crate) jump_tables: bool,
    copies_in_floats: bool,
    keeps_values: bool,
    pub(crate) entry: entry::Entry,
}

impl<'dag> Builder<'dag> {
    /// Empties `dag` and starts a function in it, at [`Block::ENTRY`].
    pub fn new(dag: &'dag mut Dag, subtarget: Subtarget, signature: &Signature) -> Builder<'dag> {
        let mut builder = Builder::start(dag, subtarget, signature);
        if let Some(scheme) = subtarget.target.device().records {
            builder.receive_records(scheme, signature);
        } else if let Some((info, passed)) = builder.passed_signature(signature) {
            builder.entry.convention = passed.convention;
            builder.entry.declared_results =
                Some(std::mem::replace(&mut builder.entry.results, passed.results[..].into()));
            // In a buffer, a vector lies as it does in any memory.
            if info.buffer.is_some() {
                builder.receive_parameters(&Signature {
                    results: passed.results,
                    ..signature.clone()
                });
                return builder;
            }
            builder.receive_parameters(&passed);
            let received = std::mem::take(&mut builder.entry.parameters);
            builder.entry.parameters =
                builder.received_values(info, Side::Argument, &signature.parameters, &received);
        } else {
            builder.receive_parameters(signature);
        }
        builder
    }

    #[inline]
    fn start(dag: &'dag mut Dag, subtarget: Subtarget, signature: &Signature) -> Builder<'dag> {
        dag.clear();
        let mut builder = Builder {
            dag,
            target: subtarget.target,
            subtarget,
            legality: Legality::new(subtarget),
            halves: None,
            current: None,
            block_start: NodeId(0),
            chain: NodeId::NONE,
            location: 0,
            error: None,
            is_unsupported: false,
            depth: 0,
            expanding: None,
            scratch: None,
            realigned: Vec::new(),
            jump_tables: true,
            copies_in_floats: true,
            keeps_values: false,
            entry: entry::Entry::default(),
        };
        builder.halves = Halves::of(subtarget, builder.legality.word);
        let entry = builder.create_block();
        builder.switch_to(entry);
        // Node 0 stands in for every value after an error.
        builder.push(Node::leaf(Op::UNDEF, builder.legality.word, 0));
        builder.require_features();
        builder.entry.convention = signature.convention;
        builder.entry.results.extend_from_slice(&signature.results);
        builder
    }

    fn require_features(&mut self) {
        let (tables, features) = (&self.target.tables, self.subtarget.features);
        let wrong = (tables.runtime.needs & !features) | (tables.runtime.excludes & features);
        if let Some((name, _)) = tables.features.get(wrong.trailing_zeros() as usize) {
            let verb =
                if features >> wrong.trailing_zeros() & 1 == 0 { "needs" } else { "cannot have" };
            self.fail(format!("{} {verb} the feature `{name}`", tables.name));
        }
    }

    /// Sets the number, such as a line, that errors about the following operations carry.
    #[inline]
    pub fn set_location(&mut self, location: u32) {
        self.location = location;
    }

    /// Makes every following switch use compares and branches only.
    pub fn forbid_jump_tables(&mut self) {
        self.jump_tables = false;
    }

    /// Makes every following copy of memory use integer registers only.
    #[doc(hidden)]
    pub fn forbid_copies_in_floats(&mut self) {
        self.copies_in_floats = false;
    }

    /// Does without the rewrites that replace values, so that [`Dag::is_divergent`] can find them.
    pub fn keep_values(&mut self) {
        self.keeps_values = true;
    }

    /// The type of addresses in address space 0.
    #[inline]
    pub fn pointer_type(&self) -> Type {
        self.legality.pointer
    }

    /// Whether a mistake has been recorded, so that further building is in vain.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Completes the function, or reports the first thing that went wrong.
    pub fn finish(mut self) -> Result<(), Error> {
        if self.current.is_some() {
            self.fail("the last block has no terminator");
        }
        if let Some(edge) =
            self.dag.edges.iter().find(|edge| !self.dag.blocks[edge.to.index()].started)
        {
            self.fail(format!("block {} is branched to but never filled", edge.to.0));
        }
        if self.target.tables.device.is_structured && !self.has_failed() {
            self.require_structure();
        }
        if self.dag.frame.plan.is_some() {
            self.claim_stack_if_accessed();
        }
        if !self.has_failed() && !self.legality.as_read && !self.keeps_values {
            if let Some(halves) = self.halves {
                crate::rewrite::narrow_unused_halves(self.dag, self.subtarget, halves);
            }
            if !self.target.tables.merges.is_empty() {
                crate::rewrite::merge_accesses(self.dag, self.subtarget);
            }
        }
        if self.legality.tracks_divergence && !self.legality.as_read && !self.has_failed() {
            crate::divergence::analyze(self.dag, self.subtarget)?;
        }
        match self.error {
            Some(error) => Err(error),
            None => {
                self.dag.is_as_read = self.legality.as_read;
                self.dag.subtarget = (!self.legality.as_read).then_some(self.subtarget);
                self.dag.built = self.dag.nodes.len();
                Ok(())
            }
        }
    }

    fn require_structure(&mut self) {
        if let Some(block) = crate::cfg::structure::unstructured_block(self.dag) {
            let branch = self.dag.blocks[block.index()].nodes.end as usize - 1;
            self.location = self.dag.facts[branch].location;
            let problem =
                format!("{} needs structured control flow, with one return", self.target.name());
            self.fail(self.target.unprepared(&problem));
        }
    }

    #[cold]
    pub(crate) fn fail(&mut self, message: impl Into<String>) {
        if self.error.is_none() {
            self.error = Some(Error::at(self.location, message));
        }
    }

    /// Records an error, and gives a placeholder for the value that could not be made.
    #[cold]
    pub(crate) fn refuse(&mut self, ty: Type, message: impl Into<String>) -> Value {
        self.fail(message);
        Value { node: NodeId(0), ty }
    }

    /// Whether `value` has type `ty`; an error if not.
    #[inline]
    pub(crate) fn expect(&mut self, value: Value, ty: Type, role: &str) -> bool {
        if value.ty != ty {
            self.fail(format!("{role} must be {ty}, but is {}", value.ty));
        }
        value.ty == ty
    }

    /// A node as a value of its own type.
    #[inline]
    pub(crate) fn value(&self, node: NodeId) -> Value {
        Value { node, ty: self.dag.node(node).ty }
    }
}

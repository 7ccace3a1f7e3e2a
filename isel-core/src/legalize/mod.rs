//! Turns operations on any types into nodes that a target's rules take.
//!
//! Each node is shared, combined and expanded as it is made; see [`make`]. Types without a register
//! class go through [`scalar`] and [`vector`].

mod arithmetic;
mod atomic;
mod bulk;
mod combine;
mod control;
mod fold;
mod forward;
mod freeze;
mod halves;
mod legality;
mod make;
mod memory;
mod scalar;
mod switch;
mod variables;
mod vector;
mod wave;

pub(crate) use halves::Halves;
pub(crate) use legality::{Layout, Legality};
pub(crate) use scalar::{Words, access_of, int_type};
pub use switch::Case;

use crate::graph::{Dag, GraphBuilder, Node, Results, Value};
use crate::machine::StackSlot;
use crate::rules::RuleTables;
use crate::target::{Signature, Subtarget, Target};
use isel_ops::Op;

/// What the legalizer needs of the rooms above it. Their state lies in it, so that these can be
/// handed the whole.
pub(crate) trait Above: Sized {
    /// Calls a function of the run-time library.
    fn call(
        legalizer: &mut Legalizer<Self>,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value>;

    /// Runs the target's expansion of this number.
    fn expand(
        legalizer: &mut Legalizer<Self>,
        expansion: u32,
        root: Node,
        captures: &[Value],
    ) -> Results;

    /// The value of an operation that reads an input of a kernel's launch, if it is one.
    fn launch_input(legalizer: &mut Legalizer<Self>, op: Op) -> Option<Value>;
}

pub(crate) struct Legalizer<'dag, A> {
    pub graph: GraphBuilder<'dag>,
    pub legality: Legality,
    pub rules: &'static RuleTables,
    /// Set if the widest integer is a pair of registers.
    pub halves: Option<Halves>,
    /// How many expansions and combines are under way.
    depth: u32,
    /// While an expansion in Rust runs: the node that it replaces, and what it may make.
    pub expanding: Option<(Node, &'static [Op])>,
    /// For moving bits between register files.
    scratch: Option<StackSlot>,
    /// The slots whose addresses are rounded up within a larger object, and to what.
    realigned: Vec<(StackSlot, u64)>,
    /// Where stack objects lie in registers, they start after this many, in which values pass.
    pub passed_registers: usize,
    /// Dynamic objects touch the stack at steps of this size.
    pub probed_page: Option<u32>,
    pub jump_tables: bool,
    pub copies_in_floats: bool,
    /// No rewrite may replace a value once the function is complete.
    pub keeps_values: bool,
    pub above: A,
}

impl<'dag, A: Above> Legalizer<'dag, A> {
    #[inline]
    pub fn new(
        dag: &'dag mut Dag,
        subtarget: Subtarget,
        rules: &'static RuleTables,
        above: A,
    ) -> Self {
        let legality = Legality::new(subtarget);
        let mut legalizer = Legalizer {
            graph: GraphBuilder::new(dag, subtarget),
            halves: Halves::of(subtarget, legality.word),
            legality,
            rules,
            depth: 0,
            expanding: None,
            scratch: None,
            realigned: Vec::new(),
            passed_registers: 0,
            probed_page: None,
            jump_tables: true,
            copies_in_floats: true,
            keeps_values: false,
            above,
        };
        // Node 0 stands in for every value after an error.
        legalizer.graph.push(Node::leaf(Op::UNDEF, legalizer.legality.word, 0));
        legalizer.require_features();
        legalizer
    }

    /// From here on, every operation stays as it is given, whatever its types.
    pub fn keep_as_read(&mut self) {
        self.legality.admit_all_scalars();
        self.graph.as_read = true;
    }

    #[inline]
    pub fn target(&self) -> &'static Target {
        self.graph.target
    }

    fn require_features(&mut self) {
        let (tables, features) = (&self.target().tables, self.legality.subtarget.features);
        let missing = tables.runtime.needs.without(features);
        let wrong = missing | (tables.runtime.excludes & features);
        if !wrong.is_empty()
            && let Some((index, (name, _))) = wrong.pick(tables.features.iter().enumerate()).next()
        {
            let verb = if missing.has(index) { "needs" } else { "cannot have" };
            self.graph.unsupported(format!("{} {verb} the feature `{name}`", tables.name));
        }
    }
}

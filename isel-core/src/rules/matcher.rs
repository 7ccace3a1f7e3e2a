//! What a compiled matcher asks about nodes.

use super::{MatchFn, Usage};
use crate::graph::inspect::Inspector;
use crate::graph::{Dag, Node, NodeId};
use crate::guard::hook::Argument;
use crate::guard::{Address, Known};
use crate::target::Subtarget;
use isel_ops::{Const, Features, Flags, Op, Type};

/// One call of a matcher.
#[derive(Clone, Copy)]
pub struct Question {
    pub(crate) root: NodeId,
    pub(crate) floor: NodeId,
    origin: NodeId,
    pub(crate) at_any_price: bool,
}

pub struct Matcher<'a> {
    pub(super) dag: &'a Dag,
    /// The DAG's, one load nearer.
    nodes: &'a [Node],
    pub(super) usage: &'a [Usage],
    captures: &'a mut Vec<NodeId>,
    features: &'a Features,
    /// The first node of the root's block.
    pub(super) floor: NodeId,
    /// The root of the rule whose result made this root, or `NONE`.
    pub(crate) origin: NodeId,
    /// Folds that are legal but do not pay are allowed.
    pub(super) at_any_price: bool,
}

/// A matcher ends in a jump to one of these. Inlined, the growth of the list would be a call in
/// each rule, which costs build time and makes the matcher save registers.
macro_rules! accept {
    ($($name:ident($($capture:ident),*);)*) => {$(
        #[inline(never)]
        pub fn $name(&mut self, rule: u32, $($capture: NodeId),*) -> u32 {
            // Only this saves registers around a call.
            #[cold]
            #[inline(never)]
            fn grow(m: &mut Matcher, rule: u32, $($capture: NodeId),*) -> u32 {
                m.accept_list(rule, &[$($capture),*])
            }
            let nodes: &[NodeId] = &[$($capture),*];
            if self.captures.capacity() - self.captures.len() < nodes.len() {
                return grow(self, rule, $($capture),*);
            }
            self.captures.extend_from_slice(nodes);
            rule
        }
    )*};
}

impl<'a> Matcher<'a> {
    #[inline]
    pub(crate) fn new(
        dag: &'a Dag,
        subtarget: &'a Subtarget,
        usage: &'a [Usage],
        captures: &'a mut Vec<NodeId>,
        floor: NodeId,
    ) -> Self {
        Matcher {
            dag,
            nodes: &dag.nodes,
            usage,
            captures,
            features: &subtarget.features,
            floor,
            origin: NodeId::NONE,
            at_any_price: false,
        }
    }

    /// While a DAG is built, uses are unknown. The matcher for expansions does not ask for them.
    #[inline]
    pub(crate) fn for_expansion(
        dag: &'a Dag,
        subtarget: &'a Subtarget,
        captures: &'a mut Vec<NodeId>,
    ) -> Self {
        Matcher::new(dag, subtarget, &[], captures, NodeId(0))
    }

    /// For the arguments of transforms, once a rule has matched.
    #[inline]
    pub(crate) fn for_reading(dag: &'a Dag, captures: &'a mut Vec<NodeId>) -> Self {
        Matcher {
            dag,
            nodes: &dag.nodes,
            usage: &[],
            captures,
            features: dag.subtarget.as_ref().map_or(&Features::NONE, |own| &own.features),
            floor: NodeId(0),
            origin: NodeId::NONE,
            at_any_price: false,
        }
    }

    /// The builder keeps a node if a rule would match it with all pure folds allowed.
    pub(crate) fn at_any_price(&mut self) -> &mut Self {
        self.at_any_price = true;
        self
    }

    /// Finds the rules that will match whatever uses the nodes get.
    pub(crate) fn without_uses(&mut self) -> &mut Self {
        self.floor = NodeId::NONE;
        self.at_any_price()
    }

    /// Whether the builder only wants to know what would happen, and will not use the rule.
    pub fn is_trial(&self) -> bool {
        self.floor == NodeId::NONE
    }

    /// Whether no rule matched before, so that cost no longer counts.
    pub fn is_at_any_price(&self) -> bool {
        self.at_any_price
    }

    pub fn inspector(&self) -> Inspector<'a> {
        Inspector::of(self.dag)
    }

    /// The number of a node's live uses, once they are counted.
    pub fn uses(&self, id: NodeId) -> u32 {
        self.usage.get(id.index()).map_or(0, |usage| usage.uses)
    }

    /// What is being asked, for [`Selector::replay`](super::Selector::replay).
    pub fn question(&self, root: NodeId) -> Question {
        Question { root, floor: self.floor, origin: self.origin, at_any_price: self.at_any_price }
    }

    #[inline]
    pub(crate) fn turn_to(&mut self, question: Question) {
        Question { floor: self.floor, origin: self.origin, at_any_price: self.at_any_price, .. } =
            question;
    }

    /// What `select` answers and captures. It leaves no trace, so that matchers can be compared.
    pub fn try_out(&mut self, select: MatchFn, root: NodeId) -> (u32, Vec<NodeId>) {
        let start = self.captures.len();
        (select(self, root), self.captures.split_off(start))
    }

    #[inline(always)]
    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// Its place in a matcher's table of roots: three for each operation, by [`Type::ROOTS`].
    #[inline]
    pub fn root(&self, id: NodeId) -> usize {
        let (&Node { op, ty, .. }, [first, second]) = (self.node(id), Type::ROOTS);
        3 * op.index() + usize::from(ty == first) + 2 * usize::from(ty == second)
    }

    /// Whether a node's operation is one of a set, or has the same last bits as one.
    #[inline]
    pub fn may_be(&self, id: NodeId, operations: u64) -> bool {
        operations >> (self.op(id).index() % 64) & 1 != 0
    }

    /// A node's operation, and the operands that it has if they are at most three.
    #[inline]
    pub fn open(&self, id: NodeId) -> (Op, NodeId, NodeId, NodeId) {
        let &Node { op, operands: [a, b, c], .. } = self.node(id);
        (op, a, b, c)
    }

    #[inline]
    pub fn op(&self, id: NodeId) -> Op {
        self.node(id).op
    }

    #[inline]
    pub fn ty(&self, id: NodeId) -> Type {
        self.node(id).ty
    }

    /// An operand of a node that has at most three.
    #[inline]
    pub fn operand(&self, id: NodeId, index: usize) -> NodeId {
        self.node(id).operands[index]
    }

    /// An operand of a node that has more than three.
    #[inline]
    pub fn pooled_operand(&self, id: NodeId, index: usize) -> NodeId {
        self.dag.pool[self.node(id).operands[0].index() + index]
    }

    /// The bits of a constant, extended with its sign.
    #[inline]
    pub fn constant(&self, id: NodeId) -> i64 {
        let node = self.node(id);
        let unused = node.ty.lane().bits().wrapping_neg() % 64;
        (node.payload << unused) as i64 >> unused
    }

    /// The number of a compare's condition, or of an access's ordering.
    #[inline]
    pub fn code(&self, id: NodeId) -> u8 {
        self.node(id).code
    }

    /// The narrow type of `sext_in`.
    #[inline]
    pub fn narrow(&self, id: NodeId) -> Type {
        self.node(id).narrow()
    }

    /// The type in memory of an access that extends or truncates; `VOID` for one that does not.
    #[inline]
    pub fn memory(&self, id: NodeId) -> Type {
        let node = self.node(id);
        let value = if node.op == Op::STORE { self.ty(node.operands[0]) } else { node.ty };
        if node.narrow() == value || node.op == Op::CMPXCHG_PAIR {
            Type::VOID
        } else {
            node.narrow()
        }
    }

    #[inline]
    pub fn space(&self, id: NodeId) -> u16 {
        self.node(id).space()
    }

    /// Whether the address of an access is a multiple of its size.
    #[inline]
    pub fn is_aligned(&self, id: NodeId) -> bool {
        let node = self.node(id);
        node.align() >= node.narrow().bytes() as u64
    }

    #[inline]
    pub fn has_flags(&self, id: NodeId, flags: u16) -> bool {
        self.node(id).flags.contains(Flags::from_raw(flags))
    }

    #[inline]
    pub fn has_features(&self, word: usize, bits: u128) -> bool {
        self.features.0[word] & bits == bits
    }

    #[inline]
    pub fn cpu_argument(&self) -> Argument {
        Argument::Cpu(crate::guard::Cpu(*self.features))
    }

    pub fn features(&self) -> Features {
        *self.features
    }

    #[inline]
    pub fn accept_all(&mut self, rule: u32, captures: impl IntoIterator<Item = NodeId>) -> u32 {
        self.captures.extend(captures);
        rule
    }

    #[inline(never)]
    pub fn accept_list(&mut self, rule: u32, captures: &[NodeId]) -> u32 {
        self.captures.extend_from_slice(captures);
        rule
    }

    accept! {
        accept0();
        accept1(a);
        accept2(a, b);
        accept3(a, b, c);
        accept4(a, b, c, d);
    }

    #[inline(always)]
    pub fn const_argument(&self, id: NodeId) -> Argument {
        Argument::Const(self.node(id).constant())
    }

    #[inline]
    pub fn cond_argument(&self, id: NodeId) -> Argument {
        Argument::Cond(self.node(id).cond())
    }

    #[inline]
    pub fn address_argument(&self, id: NodeId) -> Argument {
        self.dag.address_argument(id)
    }

    #[inline]
    pub fn known_argument(&self, id: NodeId) -> Argument {
        Argument::Known(Known { near: id >= self.floor, ..self.dag.known_argument(id).known() })
    }

    /// Whether the builder is replacing such an operation, so that no combine may bring it back.
    #[inline]
    pub fn is_expanding(&self, op: Op, ty: Type) -> bool {
        self.dag.expansions.contains(&(op, ty))
    }
}

impl Dag {
    #[inline]
    pub(crate) fn address_argument(&self, id: NodeId) -> Argument {
        let node = self.node(id);
        Argument::Address(Address { traits: node.symbol_traits(), offset: node.symbol_offset() })
    }

    #[inline]
    pub(crate) fn known_argument(&self, id: NodeId) -> Argument {
        let (node, facts) = (self.node(id), &self.facts[id.index()]);
        let zeros = Const::new(facts.zeros as i64, node.ty.bits());
        Argument::Known(Known {
            zeros,
            signs: facts.signs as u32,
            divergent: node.flags.contains(Flags::DIVERGENT),
            near: true,
            align: if node.op == Op::LOAD { node.align() } else { 0 },
        })
    }
}

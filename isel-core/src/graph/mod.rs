//! The graph of one function.
//!
//! Nodes lie in one arena in the order in which they were built. So operands come before their
//! users, a block is a range of nodes, and the order of effects is the order of the arena.

mod access;
mod blocks;
mod builder;
pub(crate) mod divergence;
pub(crate) mod inspect;
mod known;
pub(crate) mod share;
pub(crate) mod structure;
mod value;
pub(crate) mod variables;

pub use access::Access;
pub(crate) use builder::{GraphBuilder, has_effect};
pub(crate) use value::Extra;
pub use value::{NewAttributes, Results, Value};

use crate::cfg::Block;
use crate::graph::share::SharingTable;
use crate::machine::{Frame, MemoryAccess, span};
use crate::symbol::{Symbol, Traits};
use crate::target::{Convention, Register, Subtarget, Target};
use isel_ops::signature::Attributes;
use isel_ops::{Cond, Const, Flags, Op, Ordering, Type};
use std::ops::Range;

/// A node, and the value that is its first result. Result `k` is the node `k` places later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    pub(crate) const NONE: NodeId = NodeId(u32::MAX);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn result(self, index: usize) -> NodeId {
        NodeId(self.0 + index as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub op: Op,
    pub count: u16,
    pub flags: Flags,
    /// A condition, an ordering or a kind of symbol.
    pub code: u8,
    pub ty: Type,
    /// The operands; with more than three, the first is where they start in the pool.
    /// Nodes without operands may keep other data here.
    pub operands: [NodeId; 3],
    /// A constant, an access, a symbol with its offset, or an index.
    pub payload: u64,
}

impl Node {
    #[inline]
    pub fn leaf(op: Op, ty: Type, payload: u64) -> Node {
        Node {
            op,
            count: 0,
            flags: Flags::NONE,
            code: 0,
            ty,
            operands: Default::default(),
            payload,
        }
    }

    #[inline]
    pub fn constant(&self) -> Const {
        Const::fitting(self.payload, self.ty.lane().bits())
    }

    #[inline]
    pub fn cond(&self) -> Cond {
        Cond::ALL[self.code as usize]
    }

    #[inline]
    pub fn ordering(&self) -> Ordering {
        Ordering::ALL[self.code as usize]
    }

    /// The type in memory of an access, or the narrow type of `sext_in`.
    #[inline]
    pub fn narrow(&self) -> Type {
        Type::from_raw(self.payload as u32)
    }

    #[inline]
    pub fn space(&self) -> u16 {
        (self.payload >> 32) as u16
    }

    pub fn access_payload(ty: Type, space: u16, align: u64) -> u64 {
        ty.to_raw() as u64 | (space as u64) << 32 | (align.max(1).trailing_zeros() as u64) << 48
    }

    #[inline]
    pub fn align(&self) -> u64 {
        1 << (self.payload >> 48)
    }

    #[inline]
    pub fn memory_access(&self) -> MemoryAccess {
        MemoryAccess {
            reads: self.op != Op::STORE,
            writes: self.op != Op::LOAD,
            bytes: self.narrow().bytes(),
            align: self.align().min(1 << 31) as u32,
            space: self.space(),
            ordering: self.ordering(),
            volatile: self.flags.contains(Flags::VOLATILE),
            invariant: self.flags.contains(Flags::INVARIANT),
        }
    }

    pub fn for_symbol(ty: Type, symbol: Symbol, traits: Traits, size: u32) -> Node {
        let (code, id) = symbol.pack();
        let operands = [NodeId(traits.0), NodeId(size), NodeId(0)];
        Node { code, operands, ..Node::leaf(Op::SYMBOL, ty, id as u64) }
    }

    #[inline]
    pub fn symbol(&self) -> Symbol {
        Symbol::unpack(self.code, self.payload as u32)
    }

    #[inline]
    pub fn symbol_offset(&self) -> i32 {
        (self.payload >> 32) as i32
    }

    #[inline]
    pub fn symbol_traits(&self) -> Traits {
        Traits(self.operands[0].0)
    }

    #[inline]
    pub fn symbol_size(&self) -> u32 {
        self.operands[1].0
    }
}

/// What is known of a node, apart from its identity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    /// Bits that are zero, within the width of an integer.
    pub zeros: u64,
    /// The last effect before the node. A load moves only among nodes with the same chain.
    pub chain: NodeId,
    /// Its block, or `ANYWHERE` for a floating node.
    pub block: Block,
    pub location: u32,
    /// How many leading bits equal the sign bit, itself included.
    pub signs: u8,
}

pub(crate) const ANYWHERE: Block = Block(u32::MAX);
pub(crate) const NOT_DOMINATED: &str =
    "a value is used where its definition does not dominate the use";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub to: Block,
    pub weight: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct BlockInfo {
    pub nodes: Range<u32>,
    pub edges: Range<u32>,
    /// The user's block of which this is a part. A switch or a loop splits one block into many.
    pub origin: Block,
    /// The head of the list of its phis.
    pub last_phi: NodeId,
    /// The part in which it goes on, while the user has left it without a terminator.
    pub rest: Option<Block>,
    pub started: bool,
    /// The weights of its edges were given, not guessed.
    pub weighted: bool,
    pub cold: bool,
    pub address_taken: bool,
}

/// The physical registers that a call or a return reads and writes.
#[derive(Clone, Debug)]
pub(crate) struct Transfer {
    pub convention: Convention,
    pub uses: Range<u32>,
    pub defs: Range<u32>,
    /// The type of a result that passes by position.
    pub result: Option<Type>,
}

/// The graph of one function. A [`Builder`](crate::Builder) fills it, and a
/// [`Selector`](crate::Selector) reads it. Reuse it for the next function.
#[derive(Default)]
pub struct Dag {
    /// Set once the function is complete.
    pub(crate) subtarget: Option<Subtarget>,
    /// Set in its place for a function that was built as read.
    pub(crate) is_as_read: bool,
    pub(crate) nodes: Vec<Node>,
    pub(crate) facts: Vec<Facts>,
    /// How many nodes the builder made. Selection adds those that rules' results name.
    pub(crate) built: usize,
    pub(crate) pool: Vec<NodeId>,
    pub(crate) blocks: Vec<BlockInfo>,
    /// The blocks in the order of their nodes.
    pub(crate) filled: Vec<Block>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) transfers: Vec<Transfer>,
    pub(crate) transfer_registers: Vec<Register>,
    pub(crate) frame: Frame,
    pub(crate) sharing: SharingTable,
    pub(crate) captures: Vec<NodeId>,
    /// The operations that the builder is expanding, with their types.
    pub(crate) expansions: Vec<(Op, Type)>,
    pub(crate) variables: variables::Variables,
}

impl Dag {
    /// An empty graph.
    pub fn new() -> Dag {
        Dag::default()
    }

    pub(crate) fn clear(&mut self) {
        self.subtarget = None;
        self.expansions.clear();
        self.is_as_read = false;
        self.nodes.clear();
        self.facts.clear();
        self.pool.clear();
        self.blocks.clear();
        self.filled.clear();
        self.edges.clear();
        self.transfers.clear();
        self.transfer_registers.clear();
        self.frame.clear();
        self.variables.clear();
    }

    pub(crate) fn forget_selection(&mut self) {
        self.nodes.truncate(self.built);
        self.facts.truncate(self.built);
    }

    #[inline]
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    #[inline]
    pub(crate) fn operands_of<'a>(&'a self, node: &'a Node) -> &'a [NodeId] {
        let count = node.count as usize;
        match node.operands.get(..count) {
            Some(inline) => inline,
            None => &self.pool[node.operands[0].index()..][..count],
        }
    }

    /// A node with these operands. It is not yet in the graph.
    #[inline]
    pub(crate) fn draft(
        &mut self,
        op: Op,
        ty: Type,
        operands: impl ExactSizeIterator<Item = NodeId>,
    ) -> Node {
        let mut node = Node { count: operands.len() as u16, ..Node::leaf(op, ty, 0) };
        if operands.len() <= node.operands.len() {
            node.operands.iter_mut().zip(operands).for_each(|(slot, operand)| *slot = operand);
        } else {
            node.operands[0] = NodeId(self.pool.len() as u32);
            self.pool.extend(operands);
        }
        node
    }

    #[inline]
    pub(crate) fn push(&mut self, node: Node, facts: Facts) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(node);
        self.facts.push(facts);
        id
    }

    /// Removes the last node, which nothing uses.
    #[inline]
    pub(crate) fn pop(&mut self) -> Node {
        self.facts.pop();
        self.nodes.pop().expect("a node was pushed")
    }

    #[inline]
    pub(crate) fn successors(&self, block: Block) -> &[Edge] {
        &self.edges[span(&self.blocks[block.index()].edges)]
    }

    /// The nodes of a list that is linked through the last operand slot: a block's phis, or a
    /// phi's inputs.
    pub(crate) fn linked(&self, head: NodeId) -> impl Iterator<Item = NodeId> {
        let present = |id: NodeId| (id != NodeId::NONE).then_some(id);
        std::iter::successors(present(head), move |&id| present(self.node(id).operands[2]))
    }

    /// A node's operation, attributes and types, as a pattern would spell them.
    pub(crate) fn describe(&self, target: &Target, id: NodeId) -> String {
        let node = self.node(id);
        let signature = target.signature(node.op);
        let attributes = match signature.attributes {
            Attributes::None => String::new(),
            Attributes::IntCond | Attributes::FloatCond => format!("<{}>", node.cond().name()),
            Attributes::Narrow => format!("<{}>", node.narrow()),
            Attributes::Fence => format!("<{}>", node.ordering().name()),
            _ => {
                format!("<{}, {}, space = {}>", node.narrow(), node.ordering().name(), node.space())
            }
        };
        let operands: Vec<String> =
            self.operands_of(node).iter().map(|&id| self.node(id).ty.to_string()).collect();
        let result = if node.ty == Type::VOID { String::new() } else { format!(": {}", node.ty) };
        format!("{}{attributes}({}){result}", signature.name, operands.join(", "))
    }

    pub(crate) fn phi_inputs(&self, phi: NodeId) -> impl Iterator<Item = NodeId> {
        self.linked(self.node(phi).operands[0])
    }
}

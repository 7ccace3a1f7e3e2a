//! Adds nodes in the middle of a finished DAG.

use crate::graph::{Dag, Facts, Node, NodeId};
use crate::machine::NO_RULE;
use crate::rules::{Matcher, RuleCode, RuleTables, tuples};
use crate::target::Subtarget;
use isel_ops::{Const, Flags, Op, Type};

/// New nodes wait at the end of the arena, until [`Splice::finish`] moves them into place.
pub(super) struct Splice<'d> {
    pub dag: &'d mut Dag,
    pub subtarget: Subtarget,
    rules: &'static RuleTables,
    old_pool: usize,
    /// For each new node, the old one before which it belongs.
    anchors: Vec<NodeId>,
    /// Old nodes, and those that stand for them.
    replaced: Vec<(NodeId, NodeId)>,
}

impl<'d> Splice<'d> {
    pub fn new(dag: &'d mut Dag, subtarget: Subtarget, rules: &'static RuleTables) -> Splice<'d> {
        Splice {
            old_pool: dag.pool.len(),
            dag,
            subtarget,
            rules,
            anchors: Vec::new(),
            replaced: Vec::new(),
        }
    }

    /// Adds a node before `anchor`, whose block, chain and location it takes, if it can be selected.
    pub fn add(&mut self, anchor: NodeId, mut node: Node) -> Option<NodeId> {
        for &operand in self.dag.operands_of(&{ node }) {
            node.flags |= self.dag.node(operand).flags & Flags::DIVERGENT;
        }
        let facts = Facts { zeros: 0, signs: 1, ..self.dag.facts[anchor.index()] };
        let id = self.push(anchor, node, facts);
        is_selected(self.dag, self.subtarget, self.rules, id).then_some(id)
    }

    pub fn operation(
        &mut self,
        anchor: NodeId,
        op: Op,
        ty: Type,
        operands: &[NodeId],
    ) -> Option<NodeId> {
        let node = self.dag.draft(op, ty, operands.iter().copied());
        self.add(anchor, node)
    }

    /// A constant for an operand that stays immediate, whether or not a rule could select it.
    pub fn immediate(&mut self, anchor: NodeId, value: Const, ty: Type) -> NodeId {
        let value = Const::new(value.signed(), ty.bits());
        let (zeros, block) = ((!value).unsigned(), crate::graph::ANYWHERE);
        let facts = Facts { zeros, signs: 1, block, ..self.dag.facts[anchor.index()] };
        self.push(anchor, Node::leaf(Op::CONST, ty, value.unsigned()), facts)
    }

    pub fn constant(&mut self, anchor: NodeId, value: Const, ty: Type) -> Option<NodeId> {
        let id = self.immediate(anchor, value, ty);
        is_selected(self.dag, self.subtarget, self.rules, id).then_some(id)
    }

    pub fn push(&mut self, anchor: NodeId, node: Node, facts: Facts) -> NodeId {
        self.anchors.push(anchor);
        self.dag.push(node, facts)
    }

    /// Keeps the changes of `work` only if it comes to its end.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (nodes, pool) = (self.dag.nodes.len(), self.dag.pool.len());
        let (anchors, replaced) = (self.anchors.len(), self.replaced.len());
        let outcome = work(self);
        if outcome.is_none() {
            self.dag.nodes.truncate(nodes);
            self.dag.facts.truncate(nodes);
            self.dag.pool.truncate(pool);
            self.anchors.truncate(anchors);
            self.replaced.truncate(replaced);
        }
        outcome
    }

    /// Removes `old`, and gives its users `new`, which must come before them.
    pub fn replace(&mut self, old: NodeId, new: NodeId) {
        self.replaced.push((old, new));
    }

    /// The builder may have kept a node because a rule folds its operands. If one of those is now
    /// gone, and the node is left without a rule, all changes are given up.
    pub fn finish(self) {
        let Splice { dag, subtarget, rules, old_pool, anchors, replaced } = self;
        if anchors.is_empty() && replaced.is_empty() {
            return;
        }
        let old_count = dag.nodes.len() - anchors.len();
        // Where the nodes before each old one start. One more entry stands for the end.
        let mut starts = vec![0u32; old_count + 1];
        anchors.iter().for_each(|anchor| starts[anchor.index() + 1] += 1);
        for index in 0..old_count {
            starts[index + 1] += starts[index] + 1;
        }
        let mut next = starts.clone();
        let added = anchors.iter().map(|anchor| {
            next[anchor.index()] += 1;
            next[anchor.index()] - 1
        });
        let places: Vec<NodeId> =
            starts[1..].iter().map(|end| end - 1).chain(added).map(NodeId).collect();
        let (nodes, facts) = (dag.nodes[..old_count].to_vec(), dag.facts[..old_count].to_vec());
        let before = (nodes, facts, dag.pool[..old_pool].to_vec(), dag.blocks.clone());
        let mut values = places.clone();
        for (old, new) in replaced {
            dag.nodes[old.index()] = Node::leaf(Op::UNDEF, dag.node(old).ty, 0);
            values[old.index()] = values[new.index()];
        }
        renumber(dag, &places, &values);
        for block in &mut dag.blocks {
            block.nodes = starts[block.nodes.start as usize]..starts[block.nodes.end as usize];
        }
        let is_lost = |&id: &NodeId| {
            let op = dag.node(id).op;
            (op.is_optional() && !is_selected(dag, subtarget, rules, id))
                || (rules.expandable[op.index()] && is_expanded(dag, subtarget, rules, id))
        };
        let has_operands = |id: &&NodeId| dag.node(**id).count > 0;
        if places[..old_count].iter().filter(has_operands).any(is_lost) {
            (dag.nodes, dag.facts, dag.pool, dag.blocks) = before;
        }
    }
}

/// Whether the builder would expand or refuse a node.
fn is_expanded(dag: &Dag, subtarget: Subtarget, rules: &RuleTables, id: NodeId) -> bool {
    let mut captures = Vec::new();
    let mut matcher = Matcher::for_expansion(dag, &subtarget, &mut captures);
    let first = (rules.expand)(matcher.without_uses(), id);
    !matches!(rules.rules.get(first), None | Some(RuleCode::Select { .. }))
}

fn is_selected(dag: &Dag, subtarget: Subtarget, rules: &RuleTables, id: NodeId) -> bool {
    let mut captures = Vec::new();
    let mut matcher = Matcher::for_expansion(dag, &subtarget, &mut captures);
    !is_expanded(dag, subtarget, rules, id)
        && ((rules.select)(matcher.without_uses(), id) != NO_RULE
            || tuples::plan(dag, subtarget, id).is_some())
}

/// Moves each node to its entry in `places`, and each use of it to that in `values`.
fn renumber(dag: &mut Dag, places: &[NodeId], values: &[NodeId]) {
    let link = |id: &mut NodeId| *id = places.get(id.index()).copied().unwrap_or(NodeId::NONE);
    let operand = |id: &mut NodeId| *id = values[id.index()];
    let (nodes, facts) = (dag.nodes.clone(), dag.facts.clone());
    for ((mut node, mut facts), place) in nodes.into_iter().zip(facts).zip(places) {
        node.operands.get_mut(..node.count as usize).into_iter().flatten().for_each(operand);
        match node.op {
            Op::PHI => node.operands.iter_mut().for_each(link),
            Op::PHI_INPUT => link(&mut node.operands[2]),
            _ => {}
        }
        link(&mut facts.chain);
        (dag.nodes[place.index()], dag.facts[place.index()]) = (node, facts);
    }
    dag.pool.iter_mut().for_each(operand);
    dag.blocks.iter_mut().for_each(|block| link(&mut block.last_phi));
}

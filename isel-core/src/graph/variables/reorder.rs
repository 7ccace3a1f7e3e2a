//! Writes a graph anew: the reachable blocks in reverse postorder, each with its phis, its parts and
//! the inputs that its exits give. No placeholder is left.

use super::Variables;
use super::ssa::Input;
use crate::cfg::{Block, Cfg, reset};
use crate::error::{Error, ErrorKind};
use crate::graph::{ANYWHERE, Dag, Facts, NOT_DOMINATED, Node, NodeId};
use isel_ops::{Flags, Op, Type};
use std::mem::{replace, swap};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Buffers {
    /// The old graph.
    nodes: Vec<Node>,
    facts: Vec<Facts>,
    pool: Vec<NodeId>,
    filled: Vec<Block>,
    /// For each old node, its new place.
    places: Vec<NodeId>,
    /// For each block, its place in postorder.
    ranks: Vec<Option<u32>>,
    /// The parts of each reachable visit, after the rank of its block.
    visits: Vec<(u32, Range<usize>)>,
}

struct Writer<'a> {
    old: &'a mut Buffers,
    dag: &'a mut Dag,
}

pub(super) fn reorder(
    dag: &mut Dag,
    cfg: &Cfg,
    variables: &Variables,
    inputs: &[Input],
    old: &mut Buffers,
) -> Result<(), Error> {
    old.take_from(dag);
    old.unlink_inputs(dag);
    old.order_visits(cfg, variables, dag.blocks.len());
    let mut writer = Writer { old, dag };
    writer.place(NodeId(0));
    for visit in 0..writer.old.visits.len() {
        for position in writer.old.visits[visit].1.clone() {
            let part = writer.old.filled[position];
            if cfg.is_reachable(part) {
                writer.copy_part(part, variables, inputs)?;
            }
        }
    }
    for (_, info) in (0..).zip(&mut dag.blocks).filter(|own| !cfg.is_reachable(Block(own.0))) {
        (info.nodes, info.edges, info.last_phi) = (0..0, 0..0, NodeId::NONE);
    }
    dag.blocks[Block::ENTRY.index()].nodes.start = 0;
    Ok(())
}

impl Buffers {
    fn take_from(&mut self, dag: &mut Dag) {
        self.nodes.clear();
        self.facts.clear();
        self.pool.clear();
        self.filled.clear();
        swap(&mut self.nodes, &mut dag.nodes);
        swap(&mut self.facts, &mut dag.facts);
        swap(&mut self.pool, &mut dag.pool);
        swap(&mut self.filled, &mut dag.filled);
        reset(&mut self.places, self.nodes.len(), NodeId::NONE);
    }

    /// Each old input then names its phi in the place of its link.
    fn unlink_inputs(&mut self, dag: &Dag) {
        for block in &dag.blocks {
            let mut phi = block.last_phi;
            while let Some(&Node { operands: [mut input, _, next], .. }) =
                self.nodes.get(phi.index())
            {
                while let Some(own) = self.nodes.get_mut(input.index()) {
                    input = replace(&mut own.operands[2], phi);
                }
                phi = next;
            }
        }
    }

    fn order_visits(&mut self, cfg: &Cfg, variables: &Variables, blocks: usize) {
        reset(&mut self.ranks, blocks, None);
        (0..).zip(cfg.postorder()).for_each(|(rank, own)| self.ranks[own.index()] = Some(rank));
        let ends = variables.visits[1..].iter().map(|next| next.first_part as usize);
        let visits = variables.visits.iter().zip(ends.chain([self.filled.len()]));
        self.visits.clear();
        self.visits.extend(visits.filter_map(|(visit, end)| {
            Some((self.ranks[visit.block.index()]?, visit.first_part as usize..end))
        }));
        self.visits.sort_by_key(|visit| std::cmp::Reverse(visit.0));
    }
}

impl Writer<'_> {
    fn link_phis(&mut self, block: Block) {
        let (mut next, mut last) = (self.dag.blocks[block.index()].last_phi, NodeId::NONE);
        while next != NodeId::NONE {
            let phi = self.phi(next);
            self.dag.nodes[phi.index()].operands[2] = replace(&mut last, phi);
            next = self.old.nodes[next.index()].operands[2];
        }
        self.dag.blocks[block.index()].last_phi = last;
    }

    /// A phi is copied when it is first needed, since it must come before its inputs.
    fn phi(&mut self, old: NodeId) -> NodeId {
        if self.link(old) == NodeId::NONE {
            let node = Node { operands: [NodeId::NONE; 3], ..self.old.nodes[old.index()] };
            let facts = Facts { chain: NodeId::NONE, ..self.old.facts[old.index()] };
            self.old.places[old.index()] = self.dag.push(node, facts);
        }
        self.link(old)
    }

    fn copy_part(
        &mut self,
        part: Block,
        variables: &Variables,
        inputs: &[Input],
    ) -> Result<(), Error> {
        let (nodes, start) = (self.dag.blocks[part.index()].nodes.clone(), self.dag.nodes.len());
        self.link_phis(part);
        let exit_of = |input: &Input| &variables.exits[input.exit as usize];
        let first = inputs.partition_point(|own| exit_of(own).before.0 < nodes.start);
        let mut inputs = inputs[first..].iter().peekable();
        let stray = |location| Error::at(ErrorKind::Misuse, location, NOT_DOMINATED);
        for id in nodes.map(NodeId) {
            while let Some(input) = inputs.next_if(|own| exit_of(own).before == id) {
                let exit = exit_of(input);
                let value = self.place(input.value).ok_or_else(|| stray(exit.location))?;
                let (chain, location) = (self.link(exit.chain), exit.location);
                let facts = Facts { zeros: 0, signs: 1, chain, block: part, location };
                self.feed(input.phi, value, facts);
            }
            let copied = match self.old.nodes[id.index()] {
                node if node.is_placeholder() => self.stand_for(id, node.operands[0]),
                Node { op: Op::PHI | Op::PARTS, .. } => continue,
                _ if self.link(id) != NodeId::NONE => continue,
                _ => self.copy(id),
            };
            copied.ok_or_else(|| stray(self.old.facts[id.index()].location))?;
        }
        self.dag.blocks[part.index()].nodes = start as u32..self.dag.nodes.len() as u32;
        self.dag.filled.push(part);
        Ok(())
    }

    #[inline]
    fn link(&self, old: NodeId) -> NodeId {
        self.old.places.get(old.index()).copied().unwrap_or(NodeId::NONE)
    }

    /// The new place of an operand, unless its block is still to come.
    #[inline]
    fn place(&mut self, old: NodeId) -> Option<NodeId> {
        match self.old.places[old.index()] {
            NodeId::NONE => self.place_early(old),
            place => Some(place),
        }
    }

    #[inline(never)]
    fn place_early(&mut self, old: NodeId) -> Option<NodeId> {
        (self.old.facts[old.index()].block == ANYWHERE).then(|| self.copy(old))?
    }

    fn stand_for(&mut self, placeholder: NodeId, value: NodeId) -> Option<NodeId> {
        let place = self.place(value)?;
        // Its users were built on what was known of the placeholder.
        let (known, facts) =
            (self.old.facts[placeholder.index()], &mut self.dag.facts[place.index()]);
        (facts.zeros, facts.signs) = (facts.zeros | known.zeros, facts.signs.max(known.signs));
        self.old.places[placeholder.index()] = place;
        Some(place)
    }

    #[inline]
    fn copy(&mut self, old: NodeId) -> Option<NodeId> {
        let (mut node, mut facts) = (self.old.nodes[old.index()], self.old.facts[old.index()]);
        facts.chain = self.link(facts.chain);
        if let Some(operands) = node.operands.get_mut(..node.count as usize) {
            for operand in operands {
                *operand = self.place(*operand)?;
            }
        } else {
            let pooled = node.operands[0].index()..node.operands[0].index() + node.count as usize;
            pooled.clone().try_for_each(|at| self.place(self.old.pool[at]).map(drop))?;
            node.operands[0] = NodeId(self.dag.pool.len() as u32);
            let Buffers { pool, places, .. } = &*self.old;
            self.dag.pool.extend(pool[pooled].iter().map(|own| places[own.index()]));
        }
        let place = match node.op {
            Op::PHI_INPUT => self.feed(node.operands[2], node.operands[0], facts),
            _ => self.dag.push(node, facts),
        };
        self.old.places[old.index()] = place;
        Some(place)
    }

    fn feed(&mut self, old_phi: NodeId, value: NodeId, facts: Facts) -> NodeId {
        let (phi, input) = (self.phi(old_phi), NodeId(self.dag.nodes.len() as u32));
        let operands =
            [value, NodeId(0), replace(&mut self.dag.nodes[phi.index()].operands[0], input)];
        let flags = self.dag.node(value).flags & Flags::DIVERGENT;
        let node = Node { count: 1, operands, flags, ..Node::leaf(Op::PHI_INPUT, Type::VOID, 0) };
        self.dag.push(node, facts)
    }
}

//! Finds what each placeholder stands for, and makes the phis that this needs and no others.
//!
//! The work for a slot follows its assignments and reads, and not the blocks that it lives through.

use super::frontiers::Frontiers;
use super::{Exit, Mention, Variables};
use crate::cfg::{Block, Cfg, reset};
use crate::error::{Error, ErrorKind};
use crate::graph::{Dag, Facts, Node, NodeId};
use std::ops::Range;

/// An input that a phi needs at an exit.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub exit: u32,
    pub phi: NodeId,
    pub value: NodeId,
}

#[derive(Clone, Copy)]
enum Definition {
    Write(NodeId),
    Join(Block),
}

/// The positions that a definition dominates. A block's start has twice its number in the
/// dominator tree, and its end the next.
#[derive(Clone, Copy)]
struct Scope {
    start: u32,
    end: u32,
    definition: Definition,
}

#[derive(Default)]
pub(super) struct Ssa {
    frontiers: Frontiers,
    /// For each block: the last slot whose values meet there, and its phi once it has one.
    joins: Vec<(u32, NodeId)>,
    pending: Vec<Block>,
    scopes: Vec<Scope>,
    open: Vec<Scope>,
    /// From each of these positions on, this definition holds.
    bounds: Vec<(u32, Option<Definition>)>,
    /// For each block, the last exit before its end.
    exits: Vec<u32>,
    /// For each exit, the last phi that got an input there.
    fed: Vec<NodeId>,
    inputs: Vec<Input>,
    starts: Vec<u32>,
    spare_mentions: Vec<Mention>,
    spare_inputs: Vec<Input>,
}

impl Ssa {
    /// Gives the inputs in the order of their exits.
    pub fn resolve(
        &mut self,
        dag: &mut Dag,
        cfg: &Cfg,
        variables: &mut Variables,
    ) -> Result<&[Input], Error> {
        self.frontiers.compute(cfg, dag.blocks.len());
        reset(&mut self.joins, dag.blocks.len(), (u32::MAX, NodeId::NONE));
        reset(&mut self.fed, variables.exits.len(), NodeId::NONE);
        self.find_exits(dag, &variables.exits);
        self.pending.clear();
        self.inputs.clear();
        for mentions in [&mut variables.reads, &mut variables.writes] {
            mentions.retain(|own| cfg.is_reachable(own.block));
            sort(mentions, (&mut self.starts, &mut self.spare_mentions), variables.slots, |own| {
                own.slot
            });
        }
        let mut writes = &variables.writes[..];
        for reads in variables.reads.chunk_by(|a, b| a.slot == b.slot) {
            let slot = reads[0].slot;
            writes = &writes[writes.iter().take_while(|own| own.slot < slot).count()..];
            let count = writes.iter().take_while(|own| own.slot == slot).count();
            self.find_scopes(cfg, &writes[..count], region(cfg, reads, &writes[..count]));
            self.find_bounds();
            for read in reads {
                if self.resolve_read(dag, cfg, variables, read).is_none() {
                    let number = variables.states.partition_point(|own| own.first_slot <= slot) - 1;
                    let message = format!("variable {number} may be read before it is assigned");
                    let location = dag.facts[read.node.index()].location;
                    return Err(Error::at(ErrorKind::Misuse, location, message));
                }
            }
        }
        let exits = variables.exits.len() as u32;
        sort(&mut self.inputs, (&mut self.starts, &mut self.spare_inputs), exits, |own| own.exit);
        Ok(&self.inputs)
    }

    fn find_exits(&mut self, dag: &Dag, exits: &[Exit]) {
        reset(&mut self.exits, dag.blocks.len(), 0);
        let mut last = 0;
        for block in &dag.filled {
            let end = NodeId(dag.blocks[block.index()].nodes.end);
            last += exits.iter().skip(last + 1).take_while(|own| own.before < end).count();
            self.exits[block.index()] = last as u32;
        }
    }

    /// A phi outside `region` would have a path without an assignment, so no right read needs it.
    fn find_scopes(&mut self, cfg: &Cfg, writes: &[Mention], region: Range<u32>) {
        let scope = |block: Block, within: u32, definition: Definition| {
            let dominated = cfg.dominated(block);
            Scope { start: 2 * dominated.start + within, end: 2 * dominated.end, definition }
        };
        self.scopes.clear();
        for write in writes {
            self.scopes.push(scope(write.block, 1, Definition::Write(write.node)));
            self.pending.push(write.block);
            while let Some(block) = self.pending.pop() {
                for join in self.frontiers.of(block) {
                    if self.joins[join.index()].0 != write.slot
                        && region.contains(&cfg.dominated(join).start)
                    {
                        self.joins[join.index()] = (write.slot, NodeId::NONE);
                        self.scopes.push(scope(join, 0, Definition::Join(join)));
                        self.pending.push(join);
                    }
                }
            }
        }
        self.scopes.sort_unstable_by_key(|scope| scope.start);
    }

    fn find_bounds(&mut self) {
        reset(&mut self.bounds, 1, (0, None));
        for next in self.scopes.iter().map(Some).chain([None]) {
            while let Some(ended) =
                self.open.pop_if(|own| next.is_none_or(|it| own.end <= it.start))
            {
                self.bounds.push((ended.end, self.open.last().map(|outer| outer.definition)));
            }
            self.open.extend(next);
            self.bounds.extend(next.map(|own| (own.start, Some(own.definition))));
        }
    }

    /// Gives nothing if some path to the read has no assignment.
    fn resolve_read(
        &mut self,
        dag: &mut Dag,
        cfg: &Cfg,
        variables: &Variables,
        read: &Mention,
    ) -> Option<()> {
        let value = self.value_at(dag, 2 * cfg.dominated(read.block).start, read)?;
        dag.nodes[read.node.index()].operands[0] = value;
        while let Some(join) = self.pending.pop() {
            let phi = self.joins[join.index()].1;
            for from in cfg.predecessors(join) {
                let exit = self.exits[from.index()] as usize;
                if std::mem::replace(&mut self.fed[exit], phi) != phi {
                    let position = 2 * cfg.dominated(variables.exits[exit].block).start + 1;
                    let value = self.value_at(dag, position, read)?;
                    self.inputs.push(Input { exit: exit as u32, phi, value });
                }
            }
        }
        Some(())
    }

    /// A new phi is like the placeholder of `read`, and waits for its inputs in `pending`.
    fn value_at(&mut self, dag: &mut Dag, position: u32, read: &Mention) -> Option<NodeId> {
        let block = match self.bounds[self.bounds.partition_point(|own| own.0 <= position) - 1].1? {
            Definition::Write(value) => return Some(value),
            Definition::Join(block) => block,
        };
        let phi = &mut self.joins[block.index()].1;
        if *phi == NodeId::NONE {
            let operands = [NodeId::NONE, NodeId::NONE, dag.blocks[block.index()].last_phi];
            let node = Node { operands, payload: 0, ..*dag.node(read.node) };
            *phi = dag.push(node, Facts { block, ..dag.facts[read.node.index()] });
            dag.blocks[block.index()].last_phi = *phi;
            self.pending.push(block);
        }
        Some(*phi)
    }
}

/// The numbers of the blocks below the last one that dominates all mentions of a slot.
fn region(cfg: &Cfg, reads: &[Mention], writes: &[Mention]) -> Range<u32> {
    let (number, blocks) =
        (|own: &Block| cfg.dominated(*own).start, reads.iter().chain(writes).map(|own| own.block));
    let last = blocks.clone().map(|own| number(&own)).max().unwrap_or(0);
    let mut top = blocks.min_by_key(number).unwrap_or(Block::ENTRY);
    while !cfg.dominated(top).contains(&last) {
        top = cfg.dominator(top);
    }
    cfg.dominated(top).start + 1..cfg.dominated(top).end
}

/// A stable sort by counting, for keys below `keys`.
fn sort<T: Copy>(
    items: &mut Vec<T>,
    (starts, spare): (&mut Vec<u32>, &mut Vec<T>),
    keys: u32,
    key: impl Fn(&T) -> u32,
) {
    reset(starts, keys as usize + 1, 0);
    items.iter().for_each(|item| starts[key(item) as usize + 1] += 1);
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    spare.clone_from(items);
    for item in spare {
        let place = &mut starts[key(item) as usize];
        items[*place as usize] = *item;
        *place += 1;
    }
}

//! An estimate of register pressure before selection: a value takes up the lanes of its class from
//! its node to its last user in the arena.

use crate::graph::{ANYWHERE, Dag, NodeId, has_effect};
use crate::target::{Class, Subtarget};
use isel_ops::{Flags, Op};

pub(super) struct Live {
    subtarget: Subtarget,
    /// The last user of each value that is still needed.
    last_user: Vec<NodeId>,
    /// The lanes in use, for each class that names a register file.
    lanes: Vec<u32>,
}

/// Whether a node stays although nothing uses it. The input of a dead phi is taken to.
pub(super) fn is_root(dag: &Dag, subtarget: Subtarget, id: NodeId) -> bool {
    let node = dag.node(id);
    node.op == Op::PHI_INPUT || has_effect(node, subtarget.target.signature(node.op))
}

/// The register file of a value, and the lanes that it takes up there.
pub(super) fn footprint(dag: &Dag, subtarget: Subtarget, id: NodeId) -> (Class, u32) {
    let node = dag.node(id);
    let Some(home) = subtarget.home(node.ty) else { return (Class(0), 0) };
    let class = if node.flags.contains(Flags::DIVERGENT) { home.divergent } else { home.uniform };
    let info = subtarget.target.class_info(class);
    (info.file, info.lanes)
}

impl Live {
    pub fn new(dag: &Dag, subtarget: Subtarget) -> Live {
        let mut last_user = vec![NodeId::NONE; dag.nodes.len()];
        for id in (0..dag.nodes.len() as u32).rev().map(NodeId) {
            if last_user[id.index()] != NodeId::NONE || is_root(dag, subtarget, id) {
                for operand in dag.operands_of(dag.node(id)) {
                    let last = &mut last_user[operand.index()];
                    *last = if *last == NodeId::NONE { id } else { *last };
                }
            }
        }
        Live { subtarget, last_user, lanes: vec![0; subtarget.target.tables.classes.len()] }
    }

    /// Moves past the next node, and tells whether that is needed.
    pub fn pass(&mut self, dag: &Dag, id: NodeId) -> bool {
        for &operand in dag.operands_of(dag.node(id)) {
            if self.last_user[operand.index()] == id {
                self.last_user[operand.index()] = NodeId::NONE;
                let (file, lanes) = self.held_by(dag, operand);
                self.lanes[file.index()] -= lanes;
            }
        }
        let is_used = self.last_user[id.index()] != NodeId::NONE;
        if is_used {
            let (file, lanes) = self.held_by(dag, id);
            self.lanes[file.index()] += lanes;
        }
        is_used || is_root(dag, self.subtarget, id)
    }

    /// Constants and addresses are mostly folded, or made where they are used.
    fn held_by(&self, dag: &Dag, id: NodeId) -> (Class, u32) {
        let (file, lanes) = footprint(dag, self.subtarget, id);
        (file, if dag.facts[id.index()].block == ANYWHERE { 0 } else { lanes })
    }

    pub fn lanes(&self, file: Class) -> u32 {
        self.lanes[file.index()]
    }
}

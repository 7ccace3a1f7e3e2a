//! Finds the values that may differ between the work items that run together.
//!
//! Divergence starts at registers of divergent classes, at operations that are declared so, at
//! results of writes and at loads from private memory. It spreads in three ways:
//!
//! - from an operand to its users;
//! - from a branch to the phis where its paths join;
//! - from a branch to the uses after a loop that work items may leave in different rounds.

mod joins;

use super::{ANYWHERE, Dag, Node, NodeId};
use crate::cfg::{Block, Cfg};
use crate::error::{Error, ErrorKind};
use crate::target::{Register, Subtarget};
use isel_ops::signature::Effect;
use isel_ops::wave::WaveRole;
use isel_ops::{Flags, Op};
use joins::{Budget, Joins};

/// Deep nests make the search for joins quadratic. Beyond this many steps for each node, all that
/// follows the entry block counts as divergent.
const STEPS_PER_NODE: usize = 256;

/// Sets the flag `DIVERGENT` of each node, and checks that what must be uniform is.
pub(crate) fn analyze(dag: &mut Dag, subtarget: Subtarget) -> Result<(), Error> {
    let mut cfg = Cfg::default();
    cfg.compute(dag.blocks.len(), |block, index| dag.successors(block).get(index).map(|it| it.to));
    let mut analysis = Analysis::new(dag, subtarget, &cfg);
    analysis.run();
    analysis.check()?;
    let is_divergent = analysis.is_divergent;
    for (node, is_divergent) in dag.nodes.iter_mut().zip(is_divergent) {
        let others = Flags::from_raw(node.flags.to_raw() & !Flags::DIVERGENT.to_raw());
        node.flags = if is_divergent { others | Flags::DIVERGENT } else { others };
    }
    // An input is copied into the bank of its phi.
    for phi in (0..dag.nodes.len()).map(|index| NodeId(index as u32)) {
        if dag.node(phi).op == Op::PHI {
            for input in dag.phi_inputs(phi).collect::<Vec<_>>() {
                dag.nodes[input.index()].flags = dag.node(phi).flags;
            }
        }
    }
    Ok(())
}

struct Analysis<'a> {
    dag: &'a Dag,
    subtarget: Subtarget,
    cfg: &'a Cfg,
    /// Each value with one of its users, sorted.
    uses: Vec<(NodeId, NodeId)>,
    is_divergent: Vec<bool>,
    /// Masks of control flow belong to the whole wave, whichever way a work item came.
    is_mask: Vec<bool>,
    pending: Vec<NodeId>,
    /// The blocks that end in a divergent branch, and whose joins are still to be found.
    branches: Vec<Block>,
}

impl<'a> Analysis<'a> {
    fn new(dag: &'a Dag, subtarget: Subtarget, cfg: &'a Cfg) -> Analysis<'a> {
        let (is_divergent, is_mask) = (vec![false; dag.nodes.len()], vec![false; dag.nodes.len()]);
        let (uses, pending, branches) = Default::default();
        let mut analysis =
            Analysis { dag, subtarget, cfg, uses, is_divergent, is_mask, pending, branches };
        let uses = |user| analysis.inputs(user).map(move |value| (value, user));
        analysis.uses = analysis.reachable().flat_map(uses).collect();
        analysis.uses.sort_unstable();
        analysis.find_masks();
        analysis
    }

    fn block(&self, id: NodeId) -> Block {
        self.dag.facts[id.index()].block
    }

    fn is_reachable(&self, id: NodeId) -> bool {
        self.block(id) == ANYWHERE || self.cfg.is_reachable(self.block(id))
    }

    fn reachable(&self) -> impl Iterator<Item = NodeId> {
        (0..self.dag.nodes.len() as u32).map(NodeId).filter(|&id| self.is_reachable(id))
    }

    fn inputs(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let node = self.dag.node(id);
        let fed = self.dag.linked(if node.op == Op::PHI { node.operands[0] } else { NodeId::NONE });
        let operands = self.dag.operands_of(node).iter().copied();
        operands.chain(fed.filter(|&input| self.is_reachable(input)))
    }

    fn role(&self, id: NodeId) -> Option<WaveRole> {
        self.subtarget.target.wave_role(self.dag.node(id).op)
    }

    fn is_always_uniform(&self, id: NodeId) -> bool {
        self.role(id).is_some_and(|role| !role.is_divergent())
            || self.assembly_output(id) == Some(false)
    }

    /// For an output of inline assembly, whether its register is divergent.
    fn assembly_output(&self, id: NodeId) -> Option<bool> {
        let node = self.dag.node(id);
        let root = if node.op == Op::RESULT { node.operands[0] } else { id };
        let assembly = Some(self.dag.node(root)).filter(|root| root.op == Op::ASSEMBLY)?;
        let mut outputs = self.dag.frame.assemblies[assembly.payload as usize].outputs();
        Some(outputs.nth(id.index() - root.index())?.is_divergent(self.subtarget.target))
    }

    fn mask_operands(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let width = self.subtarget.target.device().wave_size;
        let has_masks = self.role(id).is_some_and(WaveRole::has_masks);
        self.inputs(id).filter(move |&it| has_masks && Some(self.dag.node(it).ty.bits()) == width)
    }

    fn find_masks(&mut self) {
        let mut masks: Vec<NodeId> =
            self.reachable().flat_map(|id| self.mask_operands(id)).collect();
        while let Some(mask) = masks.pop() {
            if !std::mem::replace(&mut self.is_mask[mask.index()], true)
                && matches!(self.dag.node(mask).op, Op::PHI | Op::PHI_INPUT)
            {
                masks.extend(self.inputs(mask));
            }
        }
    }

    fn is_source(&self, id: NodeId) -> bool {
        let (node, target) = (self.dag.node(id), self.subtarget.target);
        let signature = target.signature(node.op);
        match node.op {
            Op::GET_REGISTER => !self.subtarget.home(node.ty).is_some_and(|home| {
                let divergent = target.class_info(home.divergent).registers;
                !divergent.is_empty() && !divergent.contains(&Register(node.payload as u16))
            }),
            Op::RESULT => self.assembly_output(id) == Some(true),
            // Address space 0 includes private memory.
            Op::LOAD => node.space() == 0 || node.space() == target.stack_space(),
            _ if self.role(id).is_some_and(WaveRole::is_divergent) => true,
            _ => signature.divergent || (signature.effect == Effect::Writes && node.ty.bits() > 0),
        }
    }

    fn mark(&mut self, id: NodeId) {
        if !self.is_always_uniform(id)
            && !std::mem::replace(&mut self.is_divergent[id.index()], true)
        {
            self.pending.push(id);
        }
    }

    fn spread_to_users(&mut self) {
        while let Some(value) = self.pending.pop() {
            if matches!(self.dag.node(value).op, Op::BRCOND | Op::BR_TABLE | Op::BR_INDIRECT) {
                self.branches.push(self.block(value));
            }
            let mut next = self.uses.partition_point(|pair| pair.0 < value);
            while let Some(&(_, user)) = self.uses.get(next).filter(|pair| pair.0 == value) {
                self.mark(user);
                next += 1;
            }
        }
    }

    fn run(&mut self) {
        for id in self.reachable().collect::<Vec<_>>() {
            if self.role(id).is_some_and(WaveRole::branches) {
                self.branches.push(self.block(id));
            } else if self.is_source(id) {
                self.mark(id);
            }
        }
        self.spread_to_users();
        if !self.branches.is_empty() && self.spread_from_branches().is_none() {
            for id in self.reachable().collect::<Vec<_>>() {
                let is_settled = matches!(self.block(id), ANYWHERE | Block::ENTRY);
                if !is_settled && !self.is_mask[id.index()] {
                    self.mark(id);
                }
            }
            self.spread_to_users();
        }
    }

    /// `None` if control flow is irreducible, or too deeply nested.
    fn spread_from_branches(&mut self) -> Option<()> {
        let budget = Budget::new(STEPS_PER_NODE * self.dag.nodes.len());
        let mut joins = Joins::new(self.dag, self.cfg, &budget)?;
        let mut late_uses = self.late_uses(&joins)?;
        let mut is_joined = vec![false; self.dag.blocks.len()];
        let mut kept_for = vec![ANYWHERE; self.dag.nodes.len()];
        while let Some(branch) = self.branches.pop() {
            let reach = joins.of(branch)?;
            for block in reach.joins {
                if !std::mem::replace(&mut is_joined[block.index()], true) {
                    self.mark_phis(block);
                }
            }
            for header in reach.loops {
                let mut kept = Vec::new();
                for (value, user) in std::mem::take(&mut late_uses[header.index()]) {
                    self.mark(user);
                    kept.extend((self.dag.node(user).op != Op::PHI).then_some(value));
                }
                // A phi gets a copy that is made within the loop. Any other user reads the value
                // itself, or folds it, so each work item must keep all that it was computed from.
                while let Some(value) = kept.pop() {
                    if joins.contains(header, self.block(value))?
                        && std::mem::replace(&mut kept_for[value.index()], header) != header
                    {
                        self.is_divergent[value.index()] |= self.is_always_uniform(value);
                        self.mark(value);
                        kept.extend(self.dag.operands_of(self.dag.node(value)));
                    }
                }
            }
            self.spread_to_users();
        }
        Some(())
    }

    /// For each loop, by its header: the uses outside it of values that it defines.
    fn late_uses(&self, joins: &Joins) -> Option<Vec<Vec<(NodeId, NodeId)>>> {
        let mut late = vec![Vec::new(); self.dag.blocks.len()];
        for &(value, user) in &self.uses {
            let value = match self.dag.node(user).op {
                Op::PARTS => continue,
                Op::PHI => self.dag.node(value).operands[0],
                _ => value,
            };
            if self.block(value) != self.block(user) && !self.is_mask[value.index()] {
                for header in joins.loops_left(self.block(value), self.block(user))? {
                    late[header.index()].push((value, user));
                }
            }
        }
        Some(late)
    }

    fn mark_phis(&mut self, block: Block) {
        for phi in self.dag.linked(self.dag.blocks[block.index()].last_phi) {
            if !self.is_mask[phi.index()] && !self.has_one_value(phi) {
                self.mark(phi);
            }
        }
    }

    /// Whether a phi gives the same on each edge where it gives anything.
    fn has_one_value(&self, phi: NodeId) -> bool {
        let dag = self.dag;
        // A narrow input is masked.
        let is_undefined = |node: &Node| {
            node.op == Op::UNDEF
                || (node.op == Op::AND
                    && dag.node(node.operands[0]).op == Op::UNDEF
                    && dag.node(node.operands[1]).op == Op::CONST)
        };
        let values = self.inputs(phi).map(|input| dag.node(input).operands[0]);
        let mut values = values.filter(|&value| value != phi && !is_undefined(dag.node(value)));
        let Some(first) = values.next() else { return true };
        let is_leaf = self.block(first) == ANYWHERE;
        values.all(|value| value == first || (is_leaf && dag.node(value) == dag.node(first)))
    }

    fn check(&self) -> Result<(), Error> {
        let target = self.subtarget.target;
        let has_waves = target.device().wave_size.is_some();
        for id in self.reachable() {
            let (node, is_divergent) =
                (self.dag.node(id), |id: NodeId| self.is_divergent[id.index()]);
            let name = target.own_info(node.op).and_then(|info| info.intrinsic);
            let name = name.unwrap_or(target.signature(node.op).name);
            let required = target.own_info(node.op).map_or(0, |info| info.uniform_operands);
            let mut operands = (0..64).zip(self.dag.operands_of(node));
            let message = match node.op {
                Op::BRCOND | Op::BR_TABLE | Op::BR_INDIRECT if has_waves && is_divergent(id) => {
                    target.unprepared("work items may take this branch in different ways")
                }
                Op::TAIL_CALL if has_waves && is_divergent(node.operands[0]) => {
                    "the callee of a tail call must be the same in all work items".to_owned()
                }
                _ if self.is_always_uniform(id) && is_divergent(id) => {
                    target.unprepared(&format!("`{name}` is used after its loop without a phi"))
                }
                _ if self.mask_operands(id).any(is_divergent) => {
                    format!("the mask of `{name}` must be the same in all work items")
                }
                _ => {
                    match operands.find(|&(bit, &it)| required >> bit & 1 == 1 && is_divergent(it))
                    {
                        Some((index, _)) => {
                            format!(
                                "operand {} of `{name}` must be the same in all work items",
                                index + 1
                            )
                        }
                        None => continue,
                    }
                }
            };
            return Err(Error::at(
                ErrorKind::Unsupported,
                self.dag.facts[id.index()].location,
                message,
            ));
        }
        Ok(())
    }
}

impl Dag {
    /// Whether a value of the finished function may differ between work items. It is `None` for a
    /// constant, and for a value that is undefined. It needs
    /// [`Builder::keep_values`](crate::Builder::keep_values).
    pub fn is_divergent(&self, value: super::Value) -> Option<bool> {
        let node = self.nodes.get(value.node.index())?;
        (!matches!(node.op, Op::CONST | Op::UNDEF)).then(|| node.flags.contains(Flags::DIVERGENT))
    }
}

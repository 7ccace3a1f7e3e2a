//! Does the work on a pair in one register, where nothing reads the high half.
//!
//! The narrow nodes are added beside the wide ones, which lose their users.

use super::live::is_root;
use super::splice::Splice;
use crate::graph::{Dag, Facts, Node, NodeId};
use crate::legalize::Halves;
use crate::rules::RuleTables;
use crate::target::Subtarget;
use isel_ops::{Flags, Op};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    Nothing,
    Low,
    All,
}

struct Narrowing<'d> {
    splice: Splice<'d>,
    halves: Halves,
    /// The narrow node for each wide one that has lost its high half.
    lows: Vec<NodeId>,
}

#[inline(never)]
pub(crate) fn narrow_unused_halves(
    dag: &mut Dag,
    subtarget: Subtarget,
    rules: &'static RuleTables,
    halves: Halves,
) {
    let demands = demands(dag, subtarget, halves);
    let lows = vec![NodeId::NONE; demands.len()];
    let mut narrowing = Narrowing { splice: Splice::new(dag, subtarget, rules), halves, lows };
    for (id, demand) in (0..).map(NodeId).zip(demands) {
        let node = *narrowing.splice.dag.node(id);
        if demand == Demand::Low && can_narrow(narrowing.splice.dag, subtarget, halves, id) {
            narrowing.lows[id.index()] = narrowing.narrowed(id, node).unwrap_or(NodeId::NONE);
        } else if demand != Demand::Nothing && takes_low(narrowing.splice.dag, halves, &node) {
            let low = narrowing.lows[node.operands[0].index()];
            if low != NodeId::NONE {
                let facts = &mut narrowing.splice.dag.facts;
                let Facts { zeros, signs, .. } = facts[id.index()];
                facts[low.index()] = Facts { zeros, signs, ..facts[low.index()] };
                narrowing.splice.replace(id, low);
            }
        }
    }
    narrowing.splice.finish();
}

fn takes_low(dag: &Dag, halves: Halves, node: &Node) -> bool {
    (node.op, node.ty) == (Op::TRUNC, halves.half) && dag.node(node.operands[0]).ty == halves.whole
}

/// Whether the low half of a node follows from those of its operands.
fn can_narrow(dag: &Dag, subtarget: Subtarget, halves: Halves, id: NodeId) -> bool {
    let (node, bits) = (dag.node(id), halves.half.bits());
    match node.op {
        Op::ADD | Op::SUB | Op::MUL | Op::AND | Op::OR | Op::XOR | Op::SELECT => true,
        Op::SHL => {
            let amount = dag.node(node.operands[1]);
            amount.op == Op::CONST && amount.payload < bits as u64
        }
        Op::LOAD => {
            !is_root(dag, subtarget, id)
                && (node.narrow().bits() <= bits || !subtarget.target.is_big_endian())
        }
        _ => false,
    }
}

fn demands(dag: &Dag, subtarget: Subtarget, halves: Halves) -> Vec<Demand> {
    let mut demands = vec![Demand::Nothing; dag.nodes.len()];
    for id in (0..dag.nodes.len() as u32).rev().map(NodeId) {
        let node = dag.node(id);
        let passed = match demands[id.index()] {
            Demand::Nothing if !is_root(dag, subtarget, id) => continue,
            Demand::Low if node.op != Op::LOAD && can_narrow(dag, subtarget, halves, id) => {
                Demand::Low
            }
            _ if takes_low(dag, halves, node) => Demand::Low,
            _ => Demand::All,
        };
        for (position, &operand) in dag.operands_of(node).iter().enumerate() {
            let is_condition = node.op == Op::SELECT && position == 0;
            let demand = &mut demands[operand.index()];
            *demand = if is_condition { Demand::All } else { passed.max(*demand) };
        }
    }
    demands
}

impl Narrowing<'_> {
    fn narrowed(&mut self, id: NodeId, wide: Node) -> Option<NodeId> {
        let (half, lows) = (self.halves.half, &self.lows);
        self.splice.attempt(|splice| {
            // A promise such as `nuw` says nothing of the low half.
            let mut node = Node { ty: half, flags: wide.flags & Flags::DIVERGENT, ..wide };
            if wide.op == Op::LOAD {
                let payload =
                    Node::access_payload(wide.narrow().min(half), wide.space(), wide.align());
                return splice.add(id, Node { flags: wide.flags, payload, ..node });
            }
            let first = (wide.op == Op::SELECT) as usize;
            for operand in &mut node.operands[first..wide.count as usize] {
                let own = *splice.dag.node(*operand);
                *operand = match own.op {
                    _ if lows[operand.index()] != NodeId::NONE => lows[operand.index()],
                    Op::CONST => splice.constant(id, own.constant(), half)?,
                    Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::BUILD_PAIR
                        if splice.dag.node(own.operands[0]).ty == half =>
                    {
                        own.operands[0]
                    }
                    _ => splice.operation(id, Op::TRUNC, half, &[*operand])?,
                };
            }
            splice.add(id, node)
        })
    }
}

//! The graph that the builder made, as the rules see it.

use super::dot::{Dot, Edge, Look};
use crate::names::Names;
use crate::rules::signature;
use isel_core::__private::{Effect, Inspector};
use isel_core::{Op, Type};
use std::collections::BTreeMap;

pub fn draw(dot: &mut Dot, names: &Names, dag: Inspector) {
    let mut blocks: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for node in live_nodes(names, dag) {
        let Some(block) = dag.block(node) else {
            if !is_inline(dag, node) {
                draw_node(dot, names, dag, node);
            }
            continue;
        };
        blocks.entry(block).or_default().push(node);
    }
    let count = blocks.len();
    for (block, nodes) in blocks {
        dot.block(
            &format!("before{}", block.index()),
            &names.block_title(dag, block),
            count,
            |dot| {
                nodes.into_iter().for_each(|node| draw_node(dot, names, dag, node));
            },
        );
    }
}

/// Constants, addresses and labels stand in the text of their users.
fn is_inline(dag: Inspector, node: usize) -> bool {
    dag.block(node).is_none() && dag.operands(node).next().is_none()
}

fn inputs(dag: Inspector, node: usize) -> Vec<usize> {
    match dag.node(node).op {
        Op::PHI => dag.phi_inputs(node).flat_map(|input| dag.operands(input)).collect(),
        _ => dag.operands(node).collect(),
    }
}

fn live_nodes(names: &Names, dag: Inspector) -> impl Iterator<Item = usize> + use<> {
    let all = dag.blocks().flat_map(|block| block.1);
    let mut pending: Vec<usize> = all.filter(|&node| dag.has_effect(names.target, node)).collect();
    let mut is_live = vec![false; dag.node_count()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_live[node], true) {
            pending.extend(inputs(dag, node));
        }
    }
    (0..is_live.len()).filter(move |&node| is_live[node])
}

fn draw_node(dot: &mut Dot, names: &Names, dag: Inspector, node: usize) {
    let (view, inputs, id) = (dag.node(node), inputs(dag, node), |node| format!("n{node}"));
    let signature = signature(names.target, view.op);
    let mut text =
        names.value(dag, node).map_or(String::new(), |name| name + " = ") + &names.head(dag, node);
    if !inputs.is_empty() {
        let operand = |&input: &usize| match dag.operands(input).next() {
            None => names.tree(dag, input, 0),
            Some(_) => names.value(dag, input).unwrap_or("·".to_owned()),
        };
        text += &format!("({})", inputs.iter().map(operand).collect::<Vec<_>>().join(", "));
    }
    if view.ty != Type::VOID {
        text += &format!(": {}", view.ty);
    }
    let is_ordered = dag.has_effect(names.target, node)
        || (signature.effect == Effect::Reads && !signature.internal);
    let look = match (signature.internal, is_ordered) {
        (true, _) => Look::Plumbing,
        (_, true) => Look::Effect,
        _ => Look::Pure,
    };
    dot.node(&id(node), &text, None, look);
    for &input in inputs.iter().filter(|&&input| !is_inline(dag, input)) {
        let edge = if view.op == Op::PHI && dag.block(input) >= dag.block(node) {
            Edge::Backward
        } else {
            Edge::Value
        };
        dot.edge(&id(input), &id(node), edge);
    }
    // What a call leaves in registers is tied to it only by the chain.
    let follows = is_ordered || view.op == Op::GET_REGISTER;
    if let Some(chain) = dag.chain(node).filter(|&own| follows && dag.block(own) == dag.block(node))
    {
        dot.edge(&id(chain), &id(node), Edge::Chain);
    }
}

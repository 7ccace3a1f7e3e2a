//! Finds unguarded rules of different files that only the order of the files separates.

use super::probe::{Probe, ProbeNode};
use super::shadow::general_inputs;
use crate::diagnostics::Diagnostics;
use crate::forms::{INLINE_OPERANDS, intersects};
use crate::program::{Program, standing};
use crate::tree::{self, Tree};
use isel_ops::Op;
use isel_ops::signature::Effect;
use std::collections::HashMap;

/// How many general inputs of each rule are tried.
const MAX_INPUTS: usize = 256;

pub fn check(program: &Program, unguarded: &Tree, files: &[String], diagnostics: &mut Diagnostics) {
    let standings: Vec<_> = program.rules.iter().map(|lowered| standing(&lowered.rule)).collect();
    // For each root and standing, the file of its first rule, unless another file has one too.
    let mut sole_files: HashMap<_, Option<&String>> = HashMap::new();
    for (index, form) in program.forms.iter().enumerate() {
        let later = program.rule_of(index);
        if later.is_guarded()
            || program.combines(index)
            || later.is_shared()
            || program.dead[form.rule]
        {
            continue;
        }
        let file = Some(&files[later.rule.place.set]);
        let sole_file = sole_files.entry((form.root_op(), standings[form.rule])).or_insert(file);
        if *sole_file == file {
            continue;
        }
        *sole_file = None;
        let mut input = None;
        let enters = |key, values: &[i64]| {
            form.tests.iter().all(|test| test.key != key || intersects(&test.values, values))
        };
        let mut conflicts = |other: usize| {
            let (rank, earlier) = (program.forms[other].rule, program.rule_of(other));
            rank < form.rule
                && standings[rank] == standings[form.rule]
                && files[earlier.rule.place.set] != files[later.rule.place.set]
                && !program.dead[rank]
                && {
                    input = common_input(program, other, index);
                    input.is_some()
                }
        };
        if let (Some(other), Some(input)) =
            (tree::search(unguarded, &enters, &mut conflicts), input)
        {
            let earlier = program.rule_of(other);
            let message = format!(
                "`{}` and `{}` both match `{}`, and only the order of their files decides; give one a `#[prefer(1)]`, or move them into one file",
                later.name,
                earlier.name,
                input.spell(program.machine),
            );
            diagnostics.report(
                later
                    .problem(message)
                    .note(earlier.name.span, format!("`{}` is declared here", earlier.name)),
            );
        }
    }
}

fn common_input(program: &Program, a: usize, b: usize) -> Option<Probe> {
    let inputs = |form: usize| general_inputs(program, &program.forms[form]).take(MAX_INPUTS);
    let others: Vec<Probe> = inputs(b).collect();
    inputs(a).find_map(|own| others.iter().find_map(|other| unify(program, &own, other)))
}

/// The most general DAG that is a special case of both.
fn unify(program: &Program, a: &Probe, b: &Probe) -> Option<Probe> {
    let offset = a.nodes.len();
    let shifted = b.nodes.iter().map(|node| ProbeNode {
        operands: node.operands.iter().map(|operand| operand + offset).collect(),
        ..node.clone()
    });
    let mut nodes: Vec<ProbeNode> = a.nodes.iter().cloned().chain(shifted).collect();
    let mut leader: Vec<usize> = (0..nodes.len()).collect();
    let find = |leader: &[usize], node: usize| {
        std::iter::successors(Some(node), |&node| Some(leader[node]).filter(|&up| up != node))
            .last()
            .unwrap_or(node)
    };
    let mut pending = vec![(a.root, b.root + offset)];
    while let Some((x, y)) = pending.pop() {
        let (x, y) = (find(&leader, x), find(&leader, y));
        // The more specific node leads.
        let (x, y) = if (nodes[x].op.is_some(), nodes[x].value.is_some())
            >= (nodes[y].op.is_some(), nodes[y].value.is_some())
        {
            (x, y)
        } else {
            (y, x)
        };
        let (kept, merged) = (nodes[x].clone(), &nodes[y]);
        let traits = |node: &ProbeNode| {
            (
                node.op,
                node.code,
                node.narrow,
                node.space,
                node.flags.contains(isel_ops::Flags::DIVERGENT),
            )
        };
        if kept.ty != merged.ty
            || (merged.op.is_some() && traits(&kept) != traits(merged))
            || (merged.value.is_some() && kept.value != merged.value)
        {
            return None;
        }
        if x != y {
            pending.extend(kept.operands.iter().copied().zip(merged.operands.iter().copied()));
            nodes[x].flags = kept.flags | nodes[y].flags;
            leader[y] = x;
        }
    }
    nodes
        .iter_mut()
        .flat_map(|node| &mut node.operands)
        .for_each(|operand| *operand = find(&leader, *operand));
    let probe = Probe {
        nodes,
        root: find(&leader, a.root),
        features: a.features | b.features,
        folds: Vec::new(),
    };
    can_be_built(program, &probe, probe.root, &mut vec![None; leader.len()]).then_some(probe)
}

/// Whether the DAG has no cycle, and constants stand where the builder puts and leaves them.
fn can_be_built(
    program: &Program,
    probe: &Probe,
    index: usize,
    verdicts: &mut [Option<bool>],
) -> bool {
    if let Some(verdict) = verdicts[index] {
        return verdict;
    }
    verdicts[index] = Some(false);
    let node = &probe.nodes[index];
    let is_constant = |position: usize| {
        node.operands
            .get(position)
            .is_some_and(|&operand| probe.nodes[operand].op == Some(Op::CONST))
    };
    let is_canonical = node.op.is_none_or(|op| match op {
        Op::SUB => !is_constant(1),
        _ if node.operands.len() > INLINE_OPERANDS => true,
        _ if op.signature().is_some()
            && node.ty.is_int()
            && node.operands.len() == 2
            && is_constant(0)
            && is_constant(1) =>
        {
            program.machine.shape(op).traits.effect != Effect::Pure
        }
        _ => {
            !is_constant(0)
                || is_constant(1)
                || !(program.machine.shape(op).traits.commutative
                    || matches!(op, Op::ICMP | Op::FCMP))
        }
    });
    let verdict = is_canonical
        && node.operands.iter().all(|&operand| can_be_built(program, probe, operand, verdicts));
    verdicts[index] = Some(verdict);
    verdict
}

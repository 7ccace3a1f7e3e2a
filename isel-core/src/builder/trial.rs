//! Runs one expansion on its own, so that the rule test and the prover can check what it builds.

use super::{Builder, Compiled};
use crate::calls::Entry;
use crate::error::ErrorKind;
use crate::graph::{Dag, Node, NodeId};
use crate::guard::Known;
use crate::legalize::Legalizer;
use crate::rules::{Matcher, RuleCode};
use crate::symbol::Symbol;
use crate::target::{Signature, Subtarget, Target};
use isel_ops::signature::Attributes;
use isel_ops::{Const, Flags, Op, Type};

/// A node, apart from any graph. Operands are indices of earlier steps.
#[derive(Clone, Debug)]
pub enum Step {
    Input(Type, Option<Known>),
    Constant(Type, u64),
    Undefined(Type),
    /// The address of a stack object of this many bytes.
    Slot(u64),
    /// An address, at an offset into a constant in memory.
    Pooled {
        ty: Type,
        bits: u128,
        offset: i32,
    },
    Operation {
        op: Op,
        ty: Type,
        operands: Vec<usize>,
        flags: Flags,
        code: u8,
        narrow: Type,
        /// That of an access.
        space: u16,
    },
}

pub enum Trial {
    /// The builder folds this input, or gives it to another rule.
    Elsewhere,
    /// The pattern's steps, then those of the expansion, and which of them is the result.
    Built(Vec<Step>, usize),
    /// It builds more than a list of steps can hold.
    Opaque(&'static str),
    Failed(String),
}

/// Builds `pattern`, whose last step is its root, and lets the rule of this rank expand it.
pub fn try_expansion(
    target: &'static Target,
    features: isel_ops::Features,
    rank: usize,
    pattern: &[Step],
) -> Trial {
    let (mut dag, subtarget) = (Dag::new(), Subtarget { target, features });
    let mut builder = Builder::new(&mut dag, subtarget, &Signature::new(&[], &[]));
    let (legalizer, rules) = (builder.legalizer(), &Compiled::of(target).tables);
    // A target without a calling convention has expansions too.
    legalizer.graph.error = None;
    let first = legalizer.graph.dag.nodes.len();
    pattern.iter().for_each(|step| legalizer.push_step(step, first));

    let id = NodeId(legalizer.graph.dag.nodes.len() as u32 - 1);
    let root = *legalizer.graph.dag.node(id);
    let mut captures = Vec::new();
    let mut matcher = Matcher::for_expansion(legalizer.graph.dag, &subtarget, &mut captures);
    let is_chosen = (rules.expand)(&mut matcher, id) as usize == rank;
    let expand = match rules.rules.get(rank as u32) {
        Some(&RuleCode::Expand(expand)) if is_chosen => expand,
        _ => return Trial::Elsewhere,
    };
    if legalizer.find_combine(id).is_some()
        || legalizer.fold_leaves(&mut { root }, target.signature(root.op)).is_some()
        || legalizer
            .halves
            .is_some_and(|halves| legalizer.narrow_by_halves(&root, halves).is_some())
    {
        return Trial::Elsewhere;
    }
    let captures: Vec<_> = captures.iter().map(|&capture| legalizer.graph.value(capture)).collect();
    let results = legalizer.run_expansion(expand, root, &captures);
    if legalizer.graph.error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Unsupported) {
        return Trial::Opaque("it needs an operation that the target refuses");
    } else if let Some(error) = &legalizer.graph.error {
        return Trial::Failed(error.to_string());
    }
    let made = legalizer.graph.dag.nodes[id.index() + 1..]
        .iter()
        .map(|node| legalizer.step_of(node, first));
    match made.collect::<Option<Vec<Step>>>() {
        _ if legalizer.graph.dag.blocks.len() > 1 => Trial::Opaque("it builds a loop or a branch"),
        Some(made) => {
            let result = results.first().map_or(id, |result| result.node);
            Trial::Built([pattern, &made].concat(), result.index().saturating_sub(first))
        }
        None => Trial::Opaque("it calls the run-time library"),
    }
}

impl Legalizer<'_, Entry> {
    fn push_step(&mut self, step: &Step, first: usize) {
        let node = match *step {
            Step::Constant(ty, bits) => {
                Node::leaf(Op::CONST, ty, Const::new(bits as i64, ty.bits()).unsigned())
            }
            Step::Operation { op, ty, ref operands, flags, code, narrow, space } => {
                let operands = operands.iter().map(|index| NodeId((first + index) as u32));
                let payload = match self.target().signature(op).attributes {
                    Attributes::Narrow => narrow.to_raw() as u64,
                    kind if kind.is_access() => {
                        Node::access_payload(narrow, space, narrow.bytes() as u64)
                    }
                    _ => 0,
                };
                Node { flags, code, payload, ..self.graph.dag.draft(op, ty, operands) }
            }
            Step::Input(ty, _) | Step::Undefined(ty) => Node::leaf(Op::GET_REGISTER, ty, 0),
            Step::Slot(_) | Step::Pooled { .. } => {
                Node::leaf(Op::GET_REGISTER, self.legality.pointer, 0)
            }
        };
        let id = self.graph.push(node);
        if let Step::Input(_, Some(known)) = step {
            let facts = &mut self.graph.dag.facts[id.index()];
            (facts.zeros, facts.signs) = (known.zeros.unsigned(), known.signs as u8);
        }
    }

    /// `None` for a part of a call.
    fn step_of(&self, node: &Node, first: usize) -> Option<Step> {
        let frame = &self.graph.dag.frame;
        Some(match node.op {
            Op::CONST => Step::Constant(node.ty, node.payload),
            Op::UNDEF | Op::PARTS => Step::Undefined(node.ty),
            Op::SLOT => Step::Slot(frame.objects[node.payload as usize].size),
            Op::SYMBOL => {
                let Symbol::Constant(index) = node.symbol() else { return None };
                let constant = &frame.constants[index as usize];
                (constant.ty.bits() <= u128::BITS).then_some(())?;
                Step::Pooled { ty: constant.ty, bits: constant.bits, offset: node.symbol_offset() }
            }
            op if self.target().signature(op).internal => return None,
            op => {
                let operands = self.graph.dag.operands_of(node).iter();
                Step::Operation {
                    op,
                    ty: node.ty,
                    operands: operands.map(|id| id.index().saturating_sub(first)).collect(),
                    flags: node.flags,
                    code: node.code,
                    narrow: node.narrow(),
                    space: node.space(),
                }
            }
        })
    }
}

//! Small symbolic DAGs, for asking which rule would take an input.

use crate::forms::{Fold, Form, Key, Path, Property, op_of};
use crate::lower::operation::{code_name, codes};
use crate::machine::Machine;
use crate::program::Program;
use crate::tree::{self, Tree};
use isel_ops::describe::{Action, Body, Narrow, TermId, TermKind};
use isel_ops::signature::Attributes;
use isel_ops::{Features, Flags, Op, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProbeNode {
    /// `None` for a value that no pattern can look into, such as a parameter.
    pub op: Option<Op>,
    pub ty: Type,
    pub operands: Vec<usize>,
    /// `None` for a constant that equals no literal.
    pub value: Option<i64>,
    pub code: usize,
    /// The memory type where it differs from the value's, or the narrow type of `sext_in`.
    pub narrow: Option<Type>,
    pub space: u16,
    pub flags: Flags,
}

impl ProbeNode {
    pub fn opaque(ty: Type) -> ProbeNode {
        ProbeNode {
            op: None,
            ty,
            operands: Vec::new(),
            value: None,
            code: 0,
            narrow: None,
            space: 0,
            flags: Flags::NONE,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Probe {
    pub nodes: Vec<ProbeNode>,
    pub root: usize,
    pub features: Features,
    /// For each node, the strongest fold that the core is known to allow.
    pub folds: Vec<Fold>,
}

/// The memory types of an access to a value of this type.
pub fn memory_types(ty: Type) -> impl Iterator<Item = Option<Type>> {
    let narrower = [Type::I8, Type::I16, Type::I32]
        .into_iter()
        .filter(move |&narrow| ty.is_int() && narrow < ty);
    std::iter::once(None).chain(narrower.map(Some))
}

/// The nodes that one term can stand for, given the types of its body. Operands are term numbers.
pub fn candidates(
    machine: &Machine,
    body: &Body,
    term: TermId,
    types: &[Type],
    swapped: bool,
) -> Vec<ProbeNode> {
    let type_of = |term: TermId| body.terms[term].ty.map_or(Type::VOID, |variable| types[variable]);
    let kind = &body.terms[term].kind;
    let mut node = ProbeNode { op: op_of(kind), ..ProbeNode::opaque(type_of(term)) };
    let TermKind::Operation { op, operands, attributes } = kind else {
        node.value = if let TermKind::Literal(value) = kind { Some(*value) } else { None };
        return vec![node];
    };
    (node.operands, node.flags) = (operands.clone(), attributes.flags);
    if swapped {
        node.operands.swap(0, 1);
    }
    let narrows: Vec<Option<Type>> = match attributes.narrow {
        Narrow::Same => vec![None],
        Narrow::Exactly(ty) => vec![Some(ty)],
        Narrow::Any => {
            memory_types(type_of(if *op == Op::STORE { operands[0] } else { term })).collect()
        }
    };
    let spaces: Vec<u16> = attributes.space.map_or_else(
        || machine.pointers.iter().map(|pointer| pointer.0).collect(),
        |space| vec![space],
    );
    let banks = [false, true].into_iter().filter(|&bank| {
        attributes.divergent.map_or(!bank || machine.tracks_divergence(), |wanted| wanted == bank)
    });
    let mut nodes = Vec::new();
    for divergent in banks {
        for code in codes(attributes.codes.max(1)) {
            for (&narrow, &space) in
                narrows.iter().flat_map(|narrow| spaces.iter().map(move |space| (narrow, space)))
            {
                let flags = if divergent { node.flags | Flags::DIVERGENT } else { node.flags };
                nodes.push(ProbeNode { code, narrow, space, flags, ..node.clone() });
            }
        }
    }
    nodes
}

impl Probe {
    pub fn at(&self, program: &Program, path: Path) -> Option<usize> {
        match program.paths.hop(path) {
            None => Some(self.root),
            Some(hop) => {
                self.nodes[self.at(program, hop.parent)?].operands.get(hop.operand).copied()
            }
        }
    }

    pub fn property(&self, program: &Program, key: Key) -> Option<i64> {
        let node = &self.nodes[self.at(program, key.path)?];
        match key.property {
            Property::Op => node.op.map(|op| op.index() as i64),
            Property::Type => Some(node.ty.to_raw() as i64),
            Property::Constant => node.value,
            Property::Cond | Property::Ordering => Some(node.code as i64),
            Property::Narrow | Property::Memory => {
                Some(node.narrow.unwrap_or(Type::VOID).to_raw() as i64)
            }
            Property::Space => Some(node.space as i64),
        }
    }

    /// Whether the conditions of a form hold, apart from its tests, guards and folds.
    fn meets(&self, program: &Program, form: &Form) -> bool {
        let node = |path| self.at(program, path).map(|index| &self.nodes[index]);
        // Equal literals are one node.
        let is_same = |&(a, b): &(Path, Path)| {
            self.at(program, a) == self.at(program, b)
                || (node(a) == node(b) && node(a).is_some_and(|node| node.value.is_some()))
        };
        self.features.contains(program.rules[form.rule].rule.features)
            && form.same.iter().all(is_same)
            && form
                .same_type
                .iter()
                .all(|&(a, b)| node(a).map(|node| node.ty) == node(b).map(|node| node.ty))
            && form.flags.iter().all(|&(path, flags, set)| {
                node(path).is_some_and(|node| node.flags.contains(flags) == set)
            })
    }

    /// The first form in `tree` that matches and passes `accept`.
    pub fn first_match(
        &self,
        program: &Program,
        tree: &Tree,
        mut accept: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        tree::follow(tree, &|key| self.property(program, key), &mut |form| {
            accept(form) && self.meets(program, &program.forms[form])
        })
    }

    /// Whether the core is sure to allow all of a form's folds.
    pub fn allows_folds(&self, program: &Program, form: usize) -> bool {
        let allowed = |path| {
            self.at(program, path)
                .and_then(|index| self.folds.get(index).copied())
                .unwrap_or_default()
        };
        program.rule_of(form).rule.action != Action::Select
            || program.forms[form].folds.iter().all(|&(path, fold)| allowed(path) >= fold)
    }

    /// The DAG as a pattern would spell it.
    pub fn spell(&self, machine: &Machine) -> String {
        self.spell_node(machine, self.root, &mut Vec::new())
    }

    fn spell_node(&self, machine: &Machine, index: usize, leaves: &mut Vec<usize>) -> String {
        let node = &self.nodes[index];
        let mut name = |prefix: &str| {
            let number = leaves.iter().position(|&leaf| leaf == index).unwrap_or(leaves.len());
            leaves.extend((number == leaves.len()).then_some(index));
            format!(
                "{prefix}{}",
                if number < 26 {
                    ((b'a' + number as u8) as char).to_string()
                } else {
                    format!("x{number}")
                }
            )
        };
        let text = match (node.op, node.value) {
            (_, Some(value)) => value.to_string(),
            (None, _) => name(""),
            (Some(op @ (Op::CONST | Op::SYMBOL | Op::SLOT)), _) => {
                name(&format!("{} ", machine.op_name(op)))
            }
            (Some(op), _) => {
                let operands: Vec<String> = node
                    .operands
                    .iter()
                    .map(|&operand| self.spell_node(machine, operand, leaves))
                    .collect();
                format!(
                    "{}{}({})",
                    machine.op_name(op),
                    spell_attributes(machine, op, node),
                    operands.join(", ")
                )
            }
        };
        let is_void = |ty| ty == Type::VOID;
        let is_telling = index == self.root
            || (node.operands.is_empty()
                && node.value.is_none()
                && node.ty != self.nodes[self.root].ty);
        if is_telling && !is_void(node.ty) { format!("{text}: {}", node.ty) } else { text }
    }
}

fn spell_attributes(machine: &Machine, op: Op, node: &ProbeNode) -> String {
    let kind = machine.shape(op).traits.attributes;
    let is_plain = kind.is_access() && node.code == 0;
    let has_code = !matches!(kind, Attributes::None | Attributes::Narrow) && !is_plain;
    let mut words: Vec<String> = node.narrow.iter().map(Type::to_string).collect();
    words.extend(has_code.then(|| code_name(kind, node.code).to_owned()));
    words.extend((node.space != 0).then(|| format!("space = {}", node.space)));
    let named = Flags::NAMED.iter().chain(&[("divergent", Flags::DIVERGENT)]);
    words.extend(named.filter(|flag| node.flags.contains(flag.1)).map(|flag| flag.0.to_owned()));
    if words.is_empty() { String::new() } else { format!("<{}>", words.join(", ")) }
}

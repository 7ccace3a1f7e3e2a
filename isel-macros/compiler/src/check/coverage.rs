//! Checks that each CPU can select whatever the builder can make.

use super::near::near_miss;
use super::probe::{Probe, ProbeNode, candidates};
use crate::diagnostics::{Diagnostics, Problem, Severity};
use crate::lower::operation::{all_codes, codes};
use crate::machine::Machine;
use crate::program::Program;
use crate::syntax::Name;
use crate::tree::Tree;
use isel_ops::describe::{Action, Narrow, TermId, TermKind, combinations};
use isel_ops::library;
use isel_ops::signature::{Attributes, Effect, Slot};
use isel_ops::{Features, Flags, Op, Ordering, Type};
use std::collections::{BTreeMap, HashSet};

/// How many operations an error lists, and how many forms of each.
const MAX_LISTED: usize = 40;
const MAX_LISTED_FORMS: usize = 4;

/// The inputs that are one operation on opaque operands, in all forms that the builder makes.
pub fn forms_of(machine: &Machine, op: Op, features: Features) -> Vec<Probe> {
    let (shape, legal) = (machine.shape(op), machine.legal_types(features));
    let kind = shape.traits.attributes;
    let admits = |index: usize, ty: Type| {
        shape.admits(index, ty)
            && match op {
                Op::CONST => !ty.is_vector() && ty.bits() <= 64,
                Op::SYMBOL => Some(ty) == machine.pointer(0),
                Op::SLOT => Some(ty) == machine.pointer(machine.device.stack_space),
                Op::BSWAP => ty.is_int() && ty.bits() >= 16,
                _ if kind == Attributes::Update => ty.is_int() && ty.bits() >= 8,
                // The core does the rest lane by lane, in subregisters or else through memory.
                Op::LOAD | Op::STORE => !machine.is_tuple(ty),
                _ => !ty.is_vector() || op.signature().is_none(),
            }
    };
    let domains: Vec<Vec<Type>> = (0..shape.kinds.len())
        .map(|index| legal.iter().copied().filter(|&ty| admits(index, ty)).collect())
        .collect();
    let spaces = &machine.pointers[..if kind.is_access() { machine.pointers.len() } else { 1 }];
    let mut probes = Vec::new();
    for choice in combinations(domains.iter().map(Vec::len).collect()) {
        let types: Vec<Type> =
            choice.iter().zip(&domains).map(|(&index, domain)| domain[index]).collect();
        if matches!(types[..], [to, from] if op.signature().is_some() && !shape.traits.relation.admits(to, from))
        {
            continue;
        }
        let is_vector_access = kind.is_access() && types.first().is_some_and(|ty| ty.is_vector());
        for &(space, pointer) in spaces.iter().filter(|space| space.0 == 0 || !is_vector_access) {
            let leaf = |slot: &Slot| match *slot {
                Slot::Var(index) => ProbeNode::opaque(types[index as usize]),
                Slot::Fixed(ty) => ProbeNode::opaque(ty),
                Slot::Bool => ProbeNode::opaque(machine.boolean),
                Slot::Word => ProbeNode::opaque(machine.word()),
                Slot::Pointer => ProbeNode::opaque(pointer),
                Slot::Label => ProbeNode::opaque(Type::VOID),
                Slot::Immediate(ty) => ProbeNode { op: Some(Op::CONST), ..ProbeNode::opaque(ty) },
                Slot::Symbol => ProbeNode { op: Some(Op::SYMBOL), ..ProbeNode::opaque(pointer) },
            };
            let leaves: Vec<ProbeNode> = shape.operands.iter().map(leaf).collect();
            let ty = shape.results.first().map_or(Type::VOID, |slot| leaf(slot).ty);
            if leaves
                .iter()
                .map(|leaf| leaf.ty)
                .chain([ty])
                .any(|ty| machine.home(ty, false).is_some() && !legal.contains(&ty))
            {
                continue;
            }
            for (code, narrow) in attribute_forms(kind, types.first().copied(), &legal) {
                for &flags in banks(machine, op, &leaves) {
                    let root = ProbeNode {
                        op: Some(op),
                        ty,
                        operands: (0..leaves.len()).collect(),
                        value: None,
                        code,
                        narrow,
                        space,
                        flags,
                    };
                    probes.push(Probe {
                        nodes: [&leaves[..], &[root]].concat(),
                        root: leaves.len(),
                        features,
                        folds: Vec::new(),
                    });
                }
            }
        }
    }
    probes
}

/// Whether a node can be uniform, divergent or both, by the builder's rules.
fn banks(machine: &Machine, op: Op, leaves: &[ProbeNode]) -> &'static [Flags] {
    let shape = machine.shape(op);
    let is_value = |leaf: &ProbeNode| leaf.op.is_none() && leaf.ty != Type::VOID;
    if !machine.tracks_divergence() {
        &[Flags::NONE]
    } else if shape.traits.divergent
        || (shape.traits.effect == Effect::Writes && !shape.results.is_empty())
    {
        &[Flags::DIVERGENT]
    } else if leaves.iter().any(is_value) {
        &[Flags::NONE, Flags::DIVERGENT]
    } else {
        &[Flags::NONE]
    }
}

/// Each condition or ordering, with each narrow type.
fn attribute_forms(
    kind: Attributes,
    value: Option<Type>,
    legal: &[Type],
) -> Vec<(usize, Option<Type>)> {
    let narrows: Vec<Option<Type>> = match value {
        Some(ty) if kind.is_access() => super::probe::memory_types(ty).collect(),
        Some(ty) if kind == Attributes::Narrow => super::probe::memory_types(ty).skip(1).collect(),
        _ => vec![None],
    };
    // An atomic access is to an integer, in the narrowest register that holds it.
    let can_be_atomic = |narrow: Option<Type>| match value {
        Some(ty) => {
            ty.is_int()
                && ty.bits() >= 8
                && legal.iter().find(|&&legal| legal >= narrow.unwrap_or(ty)) == Some(&ty)
        }
        None => true,
    };
    let pairs = codes(all_codes(kind).max(1))
        .flat_map(|code| narrows.iter().map(move |&narrow| (code, narrow)));
    pairs
        .filter(|&(code, narrow)| {
            !kind.is_access() || code == Ordering::Plain as usize || can_be_atomic(narrow)
        })
        .collect()
}

struct Coverage<'p> {
    program: &'p Program<'p>,
    unguarded: &'p Tree,
    /// The types that have classes on this CPU.
    legal: &'p [Type],
    /// The operations of expansions in Rust whose forms have all been followed, with their types.
    built: HashSet<(Op, Type)>,
    /// Inputs that are known to end in rules, or to have been reported.
    settled: HashSet<(String, bool)>,
    /// The inputs that are being followed, with the rules that took them.
    trail: Vec<(String, usize)>,
    gaps: Vec<Gap>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    op: Op,
    form: String,
    /// Why the nearest rule does not take it.
    near: Option<String>,
    /// A rule's result makes it, so only another `rule` can take it.
    is_in_result: bool,
}

impl Coverage<'_> {
    /// `selecting` says that the input comes from a rule's result, too late to be expanded.
    fn follow(&mut self, probe: &Probe, selecting: bool) {
        let (program, machine) = (self.program, self.program.machine);
        let (input, op) = (probe.spell(machine), probe.nodes[probe.root].op.unwrap_or(Op::CONST));
        if let Some(start) = self.trail.iter().position(|step| step.0 == input) {
            let names: Vec<String> = self.trail[start..]
                .iter()
                .map(|step| format!("`{}`", program.rules[step.1].rule.name))
                .collect();
            let form = format!("{input}, which comes back through {}", names.join(" and "));
            return self.gaps.push(Gap { op, form, near: None, is_in_result: selecting });
        }
        if !self.settled.insert((input.clone(), selecting)) {
            return;
        }
        let takes = |form: usize| {
            let is_select = program.rule_of(form).rule.action == Action::Select;
            (is_select || !selecting) && !program.forms[form].moves_load()
        };
        let Some(form) = probe.first_match(program, self.unguarded, takes) else {
            let origin =
                self.trail.last().filter(|_| selecting).map(|step| {
                    format!(", in the result of `{}`", program.rules[step.1].rule.name)
                });
            let general = with_opaque_operands(machine, op, probe);
            let (form, near) = (
                general.spell(machine) + &origin.unwrap_or_default(),
                near_miss(program, &general, selecting),
            );
            return self.gaps.push(Gap { op, form, near, is_in_result: selecting });
        };
        let (rule, root) = (&program.rule_of(form).rule, &probe.nodes[probe.root]);
        if rule.body.terms.iter().any(|term| term.kind == TermKind::Library)
            && let Some(&operand) = root.operands.first()
            && !has_library_function(op, root.ty, probe.nodes[operand].ty)
        {
            let near = Some(format!(
                "`{}` calls the library, which has no function for these types",
                rule.name
            ));
            return self.gaps.push(Gap { op, form: input, near, is_in_result: false });
        }
        self.trail.push((input, program.forms[form].rule));
        let agrees = |types: &Vec<Type>| {
            let placed = rule.body.terms.iter().zip(&program.forms[form].places);
            placed
                .filter_map(|(term, place)| Some((term.ty?, probe.at(program, (*place)?)?)))
                .all(|(variable, node)| types[variable] == probe.nodes[node].ty)
        };
        if let Some(types) = rule.body.assignments().find(agrees) {
            self.follow_result(program.forms[form].rule, &types, root, probe.features);
        }
        self.trail.pop();
    }

    /// Follows each operation in a rule's result.
    fn follow_result(&mut self, rank: usize, types: &[Type], root: &ProbeNode, features: Features) {
        let (machine, rule) = (self.program.machine, &self.program.rules[rank].rule);
        let (body, legal, selecting) = (&rule.body, self.legal, rule.action == Action::Select);
        for (term, kind) in body
            .terms
            .iter()
            .enumerate()
            .filter(|(_, term)| !term.matched)
            .map(|(index, term)| (index, &term.kind))
        {
            match kind {
                // All conditions are covered on their own, and which one Rust code picks is unknown.
                TermKind::Operation { attributes, .. }
                    if attributes.code_from.is_some_and(|from| from != rule.root) && !selecting => {
                }
                TermKind::Operation { operands, attributes, .. } => {
                    let leaf =
                        |&operand: &TermId| match candidates(machine, body, operand, types, false)
                            .remove(0)
                        {
                            node if node.operands.is_empty()
                                && matches!(node.op, Some(Op::CONST | Op::SYMBOL)) =>
                            {
                                node
                            }
                            node => ProbeNode::opaque(node.ty),
                        };
                    let mut nodes: Vec<ProbeNode> = operands.iter().map(leaf).collect();
                    let mut made = candidates(machine, body, term, types, false).remove(0);
                    made.operands = (0..nodes.len()).collect();
                    made.code = if attributes.codes == 0
                        && machine.shape(made.op.unwrap_or(Op::CONST)).traits.attributes
                            != Attributes::None
                    {
                        root.code
                    } else {
                        made.code
                    };
                    made.narrow =
                        if attributes.narrow == Narrow::Any { root.narrow } else { made.narrow };
                    made.space = if made
                        .op
                        .is_some_and(|op| machine.shape(op).traits.attributes.is_access())
                    {
                        root.space
                    } else {
                        0
                    };
                    made.flags |= root.flags & Flags::DIVERGENT;
                    nodes.push(made);
                    // The legalizer turns other types into forms that are covered on their own.
                    let is_generic =
                        |node: &ProbeNode| node.op.is_none_or(|op| op.signature().is_some());
                    let is_optional = |node: &ProbeNode| {
                        node.ty.is_vector() || node.op.is_some_and(Op::is_optional)
                    };
                    if !selecting && nodes.iter().all(is_generic) && nodes.iter().any(is_optional) {
                        continue;
                    }
                    if nodes.iter().all(|node| {
                        legal.contains(&node.ty)
                            || matches!(node.ty, Type::VOID | Type::FLAGS)
                            || node.op == Some(Op::CONST)
                    }) {
                        self.follow(
                            &Probe { root: nodes.len() - 1, nodes, features, folds: Vec::new() },
                            selecting,
                        );
                    }
                }
                TermKind::Materialized(constant) if !body.terms[*constant].matched => {
                    self.follow(
                        &Probe {
                            nodes: candidates(machine, body, *constant, types, false),
                            root: 0,
                            features,
                            folds: Vec::new(),
                        },
                        true,
                    );
                }
                TermKind::Build { emits, .. } => {
                    // Rust code is taken to work in the type of what it replaces.
                    let is_arithmetic = |&&op: &&Op| {
                        machine.shape(op).traits.attributes == Attributes::None
                            && machine.shape(op).kinds.len() == 1
                    };
                    for &op in emits.iter().filter(is_arithmetic) {
                        if self.built.contains(&(op, root.ty)) {
                            continue;
                        }
                        for probe in forms_of(machine, op, features)
                            .iter()
                            .filter(|probe| probe.nodes[probe.root].ty == root.ty)
                        {
                            self.follow(probe, false);
                        }
                        self.built.insert((op, root.ty));
                    }
                }
                _ => {}
            }
        }
    }

    /// Guarded and special rules are on no path above, but the operations in their results need rules too.
    fn follow_guarded_results(&mut self, features: Features) {
        let (program, legal) = (self.program, self.legal);
        for (rank, lowered) in
            program.rules.iter().enumerate().filter(|&(rank, _)| !program.dead[rank])
        {
            let body = &lowered.rule.body;
            let is_nested = |term: &isel_ops::describe::Term| match term.kind {
                TermKind::Operation { op, .. } => {
                    !term.matched && (!lowered.is_shared() || op.signature().is_none())
                }
                _ => false,
            };
            if !features.contains(lowered.rule.features) || !body.terms.iter().any(is_nested) {
                continue;
            }
            let is_available =
                |ty: &Type| legal.contains(ty) || program.machine.home(*ty, false).is_none();
            for types in body.assignments().filter(|types| types.iter().all(is_available)) {
                self.trail.push((String::new(), rank));
                for root in candidates(program.machine, body, lowered.rule.root, &types, false) {
                    self.follow_result(rank, &types, &root, features);
                }
                self.trail.pop();
            }
        }
    }
}

fn has_library_function(op: Op, to: Type, from: Type) -> bool {
    library::needs_wider_float(op, to, from) || library::exists(op, to, from)
}

/// What no rule takes with a constant operand, none takes with a register. That is the gap to report.
fn with_opaque_operands(machine: &Machine, op: Op, probe: &Probe) -> Probe {
    let mut general = probe.clone();
    for (slot, &operand) in machine.shape(op).operands.iter().zip(&probe.nodes[probe.root].operands)
    {
        if !matches!(slot, Slot::Immediate(_) | Slot::Symbol) {
            general.nodes[operand] = ProbeNode::opaque(probe.nodes[operand].ty);
        }
    }
    general
}

/// The operations that a user of the builder can cause.
pub fn buildable_ops(machine: &Machine, features: Features) -> impl Iterator<Item = Op> {
    machine.nameable_ops().filter(move |&op| match op.index().checked_sub(Op::GENERIC) {
        Some(own) if !features.contains(machine.operations[own].needs) => false,
        // The builder reads a kernel's inputs itself.
        Some(own) if machine.operations[own].kernel.is_some() => {
            machine.operations[own].results.is_empty()
        }
        Some(own) => machine.operations[own].intrinsic.is_some(),
        None if op == Op::SLOT => !machine.device.has_frame_registers,
        None => !op.is_optional() && (op != Op::BR_TABLE || machine.has_jump_tables(features)),
    })
}

pub fn check(
    program: &Program,
    unguarded: &Tree,
    target: &Name,
    under_construction: bool,
    diagnostics: &mut Diagnostics,
) {
    let machine = program.machine;
    let mut cpus: BTreeMap<Features, Vec<&str>> = BTreeMap::new();
    machine
        .cpus
        .texts()
        .zip(&machine.cpus.values)
        .for_each(|(name, &features)| cpus.entry(features).or_default().push(name));
    if cpus.is_empty() {
        cpus.insert(Features::NONE, Vec::new());
    }
    // For each list of CPUs and each operation, the forms that they lack.
    let mut lacking: BTreeMap<Gap, Vec<&str>> = BTreeMap::new();
    for (&features, names) in &cpus {
        let mut coverage = Coverage {
            program,
            unguarded,
            legal: &machine.legal_types(features),
            built: HashSet::new(),
            settled: HashSet::new(),
            trail: Vec::new(),
            gaps: Vec::new(),
        };
        buildable_ops(machine, features)
            .flat_map(|op| forms_of(machine, op, features))
            .for_each(|probe| coverage.follow(&probe, false));
        coverage.follow_guarded_results(features);
        coverage.gaps.sort();
        coverage.gaps.dedup();
        coverage.gaps.into_iter().for_each(|gap| lacking.entry(gap).or_default().extend(names));
    }
    if !lacking.is_empty() {
        let problem = Problem::new(target.span, report(machine, target, &lacking));
        diagnostics.report(if under_construction {
            problem.with(Severity::Warning)
        } else {
            problem
        });
    }
}

fn report(machine: &Machine, target: &Name, lacking: &BTreeMap<Gap, Vec<&str>>) -> String {
    let mut by_op: BTreeMap<Op, Vec<String>> = BTreeMap::new();
    for (Gap { op, form, near, .. }, cpus) in lacking {
        let only = if cpus.len() < machine.cpus.len() {
            format!(" (on {})", cpus.join(", "))
        } else {
            String::new()
        };
        let near = near.as_ref().map(|why| format!("\n    nearly: {why}")).unwrap_or_default();
        by_op.entry(*op).or_default().push(format!("{form}{only}{near}"));
    }
    let mut text = format!("`{target}` cannot select:\n");
    for (&op, forms) in by_op.iter().take(MAX_LISTED) {
        forms.iter().take(MAX_LISTED_FORMS).for_each(|form| text += &format!("  {form}\n"));
        if forms.len() > MAX_LISTED_FORMS {
            text += &format!(
                "  and {} more forms of `{}`\n",
                forms.len() - MAX_LISTED_FORMS,
                machine.op_name(op)
            );
        }
    }
    if by_op.len() > MAX_LISTED {
        text += &format!(
            "  and forms of {}\n",
            by_op
                .keys()
                .skip(MAX_LISTED)
                .map(|&op| machine.op_name(op))
                .collect::<Vec<_>>()
                .join(", ")
        );
    }
    let has = |is_in_result| lacking.keys().any(|gap| gap.is_in_result == is_in_result);
    text + match (has(false), has(true)) {
        (_, false) => "Each needs a `rule` without a guard, an `expand` or an `unsupported`.",
        (false, true) => "Each needs a `rule` without a guard.",
        (true, true) => {
            "Each needs a `rule` without a guard. Unless it is in a result, an `expand` or an `unsupported` will do too."
        }
    } + " `#[under_construction]` on the target makes this a warning."
}

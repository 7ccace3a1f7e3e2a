//! Compares the checks on order, and the decision tree, with brute force over all small DAGs.
//!
//! The brute force has patterns and a matcher of its own, and shares only source text with the
//! compiler.

use crate::check::probe::{Probe, ProbeNode};
use crate::diagnostics::Diagnostics;
use crate::machine::Machine;
use crate::program::Program;
use crate::syntax::{Name, Set};
use crate::{check, lower, syntax};
use fastrand::Rng;
use isel_ops::{Features, Op, Type};
use proc_macro2::Span;
use std::cmp::Reverse;
use std::collections::BTreeSet;

const SEEDS: u64 = 200;
/// One that commutes and one that does not.
const OPS: [Op; 2] = [Op::ADD, Op::SHL];
const TYPES: [Type; 2] = [Type::I32, Type::I64];
const LITERALS: [i64; 2] = [1, 2];
/// A pattern can have two constants, so two more stand for those that no pattern names.
const CONSTANTS: [i64; 4] = [1, 2, 8, 9];

const MACHINE: &str = "
    feature extra;
    class gpr: [i32, i64];
    inst ANY() -> gpr;
";

#[derive(Clone)]
enum Pattern {
    Name(usize),
    AnyConstant,
    Literal(i64),
    Operation(Op, Box<[Pattern; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
enum Dag {
    Parameter(usize),
    Constant(i64),
    /// Equal nodes are one node, unless their last field differs.
    Operation(Op, Box<[Dag; 2]>, bool),
}

struct Input {
    dag: Dag,
    ty: Type,
    has_feature: bool,
}

struct Rule {
    pattern: Pattern,
    ty: Option<Type>,
    needs_feature: bool,
    is_guarded: bool,
    priority: i32,
    file: usize,
}

impl Pattern {
    fn random_operation(random: &mut Rng, depth: u32) -> Pattern {
        let mut operand = || match random.u32(..10) {
            0..3 if depth > 1 => Pattern::random_operation(random, depth - 1),
            3 => Pattern::AnyConstant,
            4 => Pattern::Literal(LITERALS[random.usize(..2)]),
            _ => Pattern::Name(random.usize(..4)),
        };
        match [operand(), operand()] {
            [a, b] if a.is_constant() && b.is_constant() => {
                Pattern::random_operation(random, depth)
            }
            operands => Pattern::Operation(OPS[random.usize(..2)], Box::new(operands)),
        }
    }

    fn is_constant(&self) -> bool {
        matches!(self, Pattern::AnyConstant | Pattern::Literal(_))
    }

    fn size(&self) -> usize {
        match self {
            Pattern::Operation(_, operands) => 1 + operands[0].size() + operands[1].size(),
            leaf => leaf.is_constant() as usize,
        }
    }

    fn text(&self) -> String {
        match self {
            Pattern::Name(index) => format!("_x{index}"),
            Pattern::AnyConstant => "const _".to_owned(),
            Pattern::Literal(value) => value.to_string(),
            Pattern::Operation(op, operands) => {
                format!("{op:?}({}, {})", operands[0].text(), operands[1].text())
            }
        }
    }

    /// Every way to extend `names` so that the pattern matches.
    fn bindings<'d>(
        &self,
        dag: &'d Dag,
        mut names: [Option<&'d Dag>; 4],
    ) -> Vec<[Option<&'d Dag>; 4]> {
        let matches = match (self, dag) {
            (Pattern::Name(index), _) => *names[*index].get_or_insert(dag) == dag,
            (Pattern::AnyConstant, Dag::Constant(_)) => true,
            (Pattern::Literal(own), Dag::Constant(value)) => own == value,
            (Pattern::Operation(own, patterns), Dag::Operation(op, operands, _)) if own == op => {
                let in_order = |first: usize| {
                    let left = patterns[0].bindings(&operands[first], names).into_iter();
                    left.flat_map(move |names| patterns[1].bindings(&operands[1 - first], names))
                };
                return (0..if *op == Op::ADD { 2 } else { 1 }).flat_map(in_order).collect();
            }
            _ => false,
        };
        if matches { vec![names] } else { Vec::new() }
    }
}

impl Rule {
    fn random(random: &mut Rng, file: usize) -> Rule {
        let depth = random.u32(1..=2);
        Rule {
            pattern: Pattern::random_operation(random, depth),
            ty: TYPES.get(random.usize(..4)).copied(),
            needs_feature: random.u32(..5) == 0,
            is_guarded: random.u32(..6) == 0,
            priority: [0, 0, 0, 0, 0, 1, -1][random.usize(..7)],
            file,
        }
    }

    fn text(&self, index: usize) -> String {
        format!(
            "{} #[priority({})] rule r{index}: {}: {} {} => ANY();\n",
            if self.needs_feature { "#[feature(extra)]" } else { "" },
            self.priority,
            self.pattern.text(),
            self.ty.map_or("T".to_owned(), |ty| ty.to_string()),
            if self.is_guarded { "if unknown()" } else { "" },
        )
    }

    fn standing(&self) -> (i32, usize) {
        (self.priority, self.pattern.size())
    }

    fn matches(&self, input: &Input) -> bool {
        self.ty.is_none_or(|ty| ty == input.ty)
            && (input.has_feature || !self.needs_feature)
            && !self.pattern.bindings(&input.dag, [None; 4]).is_empty()
    }
}

/// The operations on these operands that the builder would leave as they are.
fn operations(operands: &[Dag]) -> Vec<Dag> {
    let is_constant = |dag: &Dag| matches!(dag, Dag::Constant(_));
    let mut dags = Vec::new();
    for op in OPS {
        for (a, b) in operands.iter().flat_map(|a| operands.iter().map(move |b| (a, b))) {
            if is_constant(a) && (is_constant(b) || op == Op::ADD) {
                continue;
            }
            dags.push(Dag::Operation(op, Box::new([a.clone(), b.clone()]), false));
            if let (Dag::Operation(inner, same, _), true) = (a, a == b) {
                let twin = Dag::Operation(*inner, same.clone(), true);
                dags.push(Dag::Operation(op, Box::new([a.clone(), twin]), false));
            }
        }
    }
    dags
}

/// Whether parameters first appear in rising order. Other DAGs only rename them.
fn is_numbered_in_order(dag: &Dag, seen: &mut usize) -> bool {
    match dag {
        Dag::Parameter(index) => {
            *seen += (index == seen) as usize;
            index < seen
        }
        Dag::Constant(_) => true,
        Dag::Operation(_, operands, _) => {
            operands.iter().all(|dag| is_numbered_in_order(dag, seen))
        }
    }
}

fn all_inputs() -> Vec<Input> {
    let leaves: Vec<Dag> = (0..4).map(Dag::Parameter).chain(CONSTANTS.map(Dag::Constant)).collect();
    let mut inputs = Vec::new();
    for dag in operations(&[operations(&leaves), leaves].concat()) {
        if is_numbered_in_order(&dag, &mut 0) {
            for (ty, has_feature) in TYPES.into_iter().flat_map(|ty| [(ty, false), (ty, true)]) {
                inputs.push(Input { dag: dag.clone(), ty, has_feature });
            }
        }
    }
    inputs
}

fn probe(input: &Input) -> Probe {
    fn add<'d>(dag: &'d Dag, ty: Type, added: &mut Vec<(&'d Dag, ProbeNode)>) -> usize {
        if let Some(index) = added.iter().position(|node| node.0 == dag) {
            return index;
        }
        let mut node = ProbeNode::opaque(ty);
        match dag {
            Dag::Parameter(_) => {}
            Dag::Constant(value) => (node.op, node.value) = (Some(Op::CONST), Some(*value)),
            Dag::Operation(op, operands, _) => {
                node.op = Some(*op);
                node.operands = operands.iter().map(|dag| add(dag, ty, added)).collect();
            }
        }
        added.push((dag, node));
        added.len() - 1
    }
    let mut added = Vec::new();
    let root = add(&input.dag, input.ty, &mut added);
    let nodes = added.into_iter().map(|node| node.1).collect();
    Probe {
        nodes,
        root,
        features: if input.has_feature { Features::only(0) } else { Features::NONE },
        folds: Vec::new(),
    }
}

/// Compiles one set for each file, without the shared expansions.
fn with_program(files: [String; 2], then: impl FnOnce(&Program, &Diagnostics)) {
    let name = Name { text: "test".to_owned(), span: Span::call_site() };
    let mut diagnostics = Diagnostics::default();
    let sets: Vec<Set> = [MACHINE, &files[0], &files[1], ""]
        .map(|text| syntax::parse_set(name.clone(), text.parse().unwrap(), &mut diagnostics))
        .into();
    let mut machine = Machine::new(&name, &sets, &mut diagnostics);
    let rules = lower::lower_rules(&mut machine, &sets, &mut diagnostics);
    let mut program = Program::new(&machine, rules, &mut diagnostics);
    assert!(!diagnostics.has_failed(), "{:?}", diagnostics.problems);
    let files = ["machine", "first", "second", "shared"].map(str::to_owned);
    check::check_order(&mut program, &files, &mut diagnostics);
    then(&program, &diagnostics);
}

/// The rules about which an error says `verdict`.
fn reported(diagnostics: &Diagnostics, verdict: &str) -> BTreeSet<usize> {
    let problems = diagnostics.problems.iter().filter(|problem| problem.message.contains(verdict));
    problems.map(|problem| number(problem.message.split('`').nth(1).unwrap())).collect()
}

fn number(rule_name: &str) -> usize {
    rule_name[1..].parse().unwrap()
}

#[test]
fn verdicts_and_choices_agree_with_brute_force() {
    let inputs = all_inputs();
    let probes: Vec<Probe> = inputs.iter().map(probe).collect();
    let (mut all_dead, mut all_overlapping) = (0, 0);
    for seed in 0..SEEDS {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(4..=9);
        let rules: Vec<Rule> =
            (0..count).map(|index| Rule::random(&mut random, index * 2 / count)).collect();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&index| (Reverse(rules[index].standing()), index));
        // For each input, the rules that match it, in the stated order.
        let matching: Vec<Vec<usize>> = (inputs.iter())
            .map(|input| {
                order.iter().copied().filter(|&index| rules[index].matches(input)).collect()
            })
            .collect();

        let mut dead: BTreeSet<usize> = (0..count).collect();
        for candidates in &matching {
            let certain = candidates.iter().position(|&index| !rules[index].is_guarded);
            candidates
                .iter()
                .take(certain.map_or(count, |position| position + 1))
                .for_each(|index| _ = dead.remove(index));
        }
        let mut overlapping = BTreeSet::new();
        for candidates in &matching {
            let rivals = || {
                candidates
                    .iter()
                    .copied()
                    .filter(|index| !rules[*index].is_guarded && !dead.contains(index))
            };
            let ties = |earlier: usize, later: usize| {
                rules[earlier].file < rules[later].file
                    && rules[earlier].standing() == rules[later].standing()
            };
            overlapping
                .extend(rivals().filter(|&later| rivals().any(|earlier| ties(earlier, later))));
        }
        (all_dead, all_overlapping) = (all_dead + dead.len(), all_overlapping + overlapping.len());

        let files = [0, 1].map(|file| {
            let own = rules.iter().enumerate().filter(|(_, rule)| rule.file == file);
            own.map(|(index, rule)| rule.text(index)).collect::<String>()
        });
        let source = format!("seed {seed}:\n{}", files.join("-- next file\n"));
        with_program(files, |program, diagnostics| {
            assert_eq!(reported(diagnostics, "can never fire"), dead, "{source}");
            assert_eq!(reported(diagnostics, "both match"), overlapping, "{source}");
            let tree = program.selection_tree();
            let rule_of = |form: usize| number(&program.rule_of(form).rule.name);
            for ((input, probe), candidates) in inputs.iter().zip(&probes).zip(&matching) {
                let guards = random.u32(..);
                let passes = |index: usize| !rules[index].is_guarded || guards >> index & 1 == 1;
                let chosen = probe.first_match(program, &tree, |form| passes(rule_of(form)));
                let expected = candidates.iter().copied().find(|&index| passes(index));
                assert_eq!(chosen.map(rule_of), expected, "{:?} in {source}", input.dag);
            }
        });
    }
    assert!(
        all_dead > 50 && all_overlapping > 10,
        "{all_dead} dead, {all_overlapping} overlapping"
    );
}

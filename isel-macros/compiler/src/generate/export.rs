//! A target's selection rules as plain data, from which the benchmarks make other matchers.

use super::captures::Captures;
use super::conditions::{Condition, conditions};
use super::tail::Nodes;
use super::terms::Reader;
use super::{constants, kept_rules, set_alias};
use crate::diagnostics::Diagnostics;
use crate::input::Header;
use crate::machine::Machine;
use crate::native::Native;
use crate::program::Program;
use isel_ops::Op;
use isel_ops::describe::{Action, Rule, TermId, TermKind};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::HashMap;

pub use super::captures::{given, holder, is_value};
pub use super::matcher::accept;
pub use crate::forms::{Fold, Hop, Key, Path, Property, Test};
pub use crate::machine::OperandKind;
pub use crate::tree::{Step, Tree};

pub struct Export {
    /// The name of the target's static.
    pub ident: String,
    /// The items that the code of predicates and transforms needs, in the module of `target!`.
    pub scope: String,
    /// The module that `#[names]` asks for, if any.
    pub names: String,
    /// The hop to each path after the root.
    pub hops: Vec<Hop>,
    pub tree: Tree,
    /// By the numbers that the tree gives them. `None` for those that are not in it.
    pub forms: Vec<Option<Form>>,
    /// By the numbers that a matcher returns. `None` for expansions.
    pub rules: Vec<Option<Selection>>,
    pub instructions: Vec<Instruction>,
    /// How many parts each `operand` has.
    pub parts: HashMap<Op, usize>,
}

pub struct Instruction {
    pub operands: Vec<OperandKind>,
    pub results: Vec<OperandKind>,
    pub overwrites_flags: bool,
}

pub struct Form {
    pub rule: usize,
    pub tests: Vec<Test>,
    pub checks: Vec<Check>,
    pub captures: Vec<Path>,
}

#[derive(Clone, PartialEq)]
pub enum Check {
    Features(usize, u128),
    Same(Path, Path),
    Fold(Path, Fold),
    /// Rust that asks the matcher `m` about these nodes, which it calls `a0`, `a1` and so on.
    Predicate(String, Vec<Path>),
}

pub struct Selection {
    pub rule: Rule,
    /// The term of each node that the rule's emitter is given.
    pub captures: Vec<TermId>,
    /// Rust that asks `m` about the captures `c`.
    pub transforms: HashMap<TermId, String>,
    /// For each move that may be left out: its operand, and the classes of the whole and of the part.
    pub zeroing_moves: HashMap<TermId, (TermId, usize, usize)>,
}

/// Compiles the input of `target!` with the inputs of its `patterns!`, or gives the errors.
/// Each set comes with the path of its module.
pub fn export(
    header: TokenStream,
    sets: Vec<(Vec<String>, TokenStream)>,
) -> Result<Export, String> {
    let mut diagnostics = Diagnostics::default();
    let header: Header = syn::parse2(header).map_err(|error| error.to_string())?;
    let mut by_path = HashMap::new();
    for (mut path, tokens) in sets {
        let Some(set) = crate::offline::unrolled(tokens, &mut diagnostics) else { continue };
        path.push(set.name.to_string());
        by_path.insert(path, set);
    }
    let mut inputs = Vec::new();
    for path in &header.sets {
        let path: Vec<String> = path.segments.iter().map(|part| part.ident.to_string()).collect();
        inputs.push(by_path.remove(&path).ok_or(format!("no set is at {}", path.join("::")))?);
    }
    let sets = crate::parse_sets(inputs, &mut diagnostics);
    crate::analyze(&header, &sets, &mut diagnostics, |program, _, native, _, diagnostics| {
        let messages = || diagnostics.problems.iter().map(|problem| &*problem.message);
        match diagnostics.has_failed() {
            true => Err(messages().collect::<Vec<_>>().join("\n")),
            false => Ok(of_program(program, native, &header, &sets[sets.len() - 1])),
        }
    })
}

fn of_program(
    program: &Program,
    native: Option<&Native>,
    header: &Header,
    shared: &crate::syntax::Set,
) -> Export {
    let selects =
        |rank: usize| !program.dead[rank] && program.rules[rank].rule.action == Action::Select;
    let kept = kept_rules(program);
    let captures: Vec<Captures> =
        program.rules.iter().map(|lowered| Captures::of(&lowered.rule)).collect();
    let forms = program.forms.iter().enumerate().map(|(index, form)| {
        let place = |&term: &TermId| form.places[term].unwrap_or(0);
        selects(form.rule).then(|| Form {
            rule: kept.partition_point(|&rank| rank < form.rule),
            tests: form.tests.clone(),
            checks: (conditions(program, index, true).iter())
                .map(|condition| check(program, index, condition))
                .collect(),
            captures: captures[form.rule].terms.iter().map(place).collect(),
        })
    });
    let rules = kept.iter().map(|&rank| {
        selects(rank)
            .then(|| selection(program.machine, &program.rules[rank].rule, &captures[rank]))
    });
    let (aliases, paths) = ((0..header.sets.len()).map(set_alias), &header.sets);
    let constants = constants(program.machine);
    let shared = crate::syntax::rust::define_hooks(&set_alias(paths.len()), &shared.hooks);
    let scope = quote! {
        use ::isel_core::__private::*;
        use ::isel_core::{Cond, Const, Op, Type};
        #(type #aliases = #paths;)*
        #shared
        #constants
    };
    Export {
        ident: header.ident.to_string(),
        scope: scope.to_string(),
        names: header
            .names
            .iter()
            .map(|name| super::names::module(program.machine, native, name).to_string())
            .collect(),
        hops: program.paths.hops().to_vec(),
        tree: program.selection_tree(),
        forms: forms.collect(),
        rules: rules.collect(),
        instructions: (program.machine.instructions.iter())
            .map(|own| Instruction {
                operands: own.operands.clone(),
                results: own.results.clone(),
                overwrites_flags: program.machine.overwrites_flags(own),
            })
            .collect(),
        parts: (program.machine.instructions.iter())
            .filter_map(|own| match own.results[..] {
                [OperandKind::Compound(op)] => Some((op, own.operands.len())),
                _ => None,
            })
            .collect(),
    }
}

fn check(program: &Program, form: usize, condition: &Condition) -> Check {
    match *condition {
        Condition::Features(word, bits) => return Check::Features(word, bits),
        Condition::Same(a, b) => return Check::Same(a, b),
        Condition::Fold(path, fold) => return Check::Fold(path, fold),
        _ => {}
    }
    let nodes = Nodes::new(program, &Vec::new());
    let code = condition.spell(program, form, &|path| nodes.spell(path));
    Check::Predicate(code, nodes.into_parameters())
}

fn selection(machine: &Machine, rule: &Rule, captures: &Captures) -> Selection {
    let node = |term: TermId| format!("c[{}]", captures.position(holder(rule, term)));
    let reader = Reader { rule, node: &node, root_type: None };
    let transforms = rule.body.terms.iter().enumerate().filter_map(|(id, term)| match &term.kind {
        TermKind::Transform(call) => Some((id, reader.call(call))),
        _ => None,
    });
    Selection {
        rule: rule.clone(),
        captures: captures.terms.iter().chain(&captures.made).copied().collect(),
        transforms: transforms.collect(),
        zeroing_moves: super::emitter::zeroing_moves(machine, rule, captures),
    }
}

//! Turns a decision tree into nested `match` statements, cut into functions of bounded size.
//!
//! It writes text: in an unoptimized macro, that is several times as fast as joining tokens.

use super::captures::Captures;
use super::conditions::conditions;
use super::terms::{op_path, tokens, type_name};
use crate::forms::{INLINE_OPERANDS, Key, Path, Property};
use crate::program::Program;
use crate::tree::{Step, Tree};
use isel_ops::describe::Action;
use isel_ops::{Cond, Op, Ordering, Type};
use proc_macro2::{Ident, TokenStream};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// The most tests and rules in one function. Compile time grows faster than a function's size.
const BUDGET: usize = 160;

/// The most functions in one unit of code generation. rustc optimizes units side by side.
const UNIT: usize = 64;

const ROOT_OP: Key = Key { path: 0, property: Property::Op };

/// Statements that return a rule or fall through.
#[derive(Default)]
struct Piece {
    code: String,
    weight: usize,
    /// The nodes that it reads but does not declare.
    free: BTreeSet<Path>,
}

impl Piece {
    fn join(pieces: impl IntoIterator<Item = Piece>) -> Piece {
        pieces.into_iter().fold(Piece::default(), |mut all, piece| {
            all.code += &piece.code;
            all.weight += piece.weight;
            all.free.extend(piece.free);
            all
        })
    }
}

/// Consecutive items in groups that each fit the budget.
fn chunks<T>(items: Vec<T>, weight: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
    let (mut groups, mut total) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        total += weight(&item);
        match groups.last_mut().filter(|_| total <= BUDGET) {
            Some(group) => group.push(item),
            None => {
                total = weight(&item);
                groups.push(vec![item]);
            }
        }
    }
    groups
}

pub struct Generator<'a> {
    program: &'a Program<'a>,
    captures: &'a [Captures],
    rule_names: &'a [Ident],
    name: &'a str,
    /// The builder's matcher runs before uses are known, and asks about no fold.
    checks_folds: bool,
    /// The variable of each path: `n` for the root, `n0` for its first operand, `n0_1` for that
    /// one's second.
    nodes: Vec<String>,
    functions: Vec<String>,
}

/// The function `name`, and those that it calls.
pub fn generate(
    program: &Program,
    tree: &Tree,
    name: &str,
    checks_folds: bool,
    captures: &[Captures],
    rule_names: &[Ident],
) -> TokenStream {
    let mut nodes = vec!["n".to_owned()];
    for hop in program.paths.hops() {
        let separator = if hop.parent == 0 { "" } else { "_" };
        nodes.push(format!("{}{separator}{}", nodes[hop.parent], hop.operand));
    }
    let mut generator = Generator {
        program,
        captures,
        rule_names,
        name,
        checks_folds,
        nodes,
        functions: Vec::new(),
    };
    let (body, functions) = (generator.sequence(tree).code, generator.functions.concat());
    tokens(&format!(
        "fn {name}(m: &mut Matcher, n: NodeId) -> u32 {{ {body} NO_RULE }} {functions}"
    ))
}

/// The expression with which a matcher answers.
pub fn accept(rule: &str, captures: &[String]) -> String {
    match (captures.len(), captures.join(",")) {
        (count @ 0..=4, list) => format!("m.accept{count}({rule}, {list})"),
        (_, list) => format!("m.accept_all({rule}, [{list}])"),
    }
}

impl Generator<'_> {
    fn sequence(&mut self, steps: &Tree) -> Piece {
        let mut pieces: Vec<Piece> = (steps.iter())
            .map(|step| match step {
                Step::Accept(form) => self.accept(*form),
                Step::Switch { key, arms } => self.switch(*key, arms),
            })
            .collect();
        while pieces.len() > 1 && pieces.iter().map(|piece| piece.weight).sum::<usize>() > BUDGET {
            pieces = chunks(pieces, |piece| piece.weight)
                .into_iter()
                .map(|group| self.outline(Piece::join(group)))
                .collect();
        }
        Piece::join(pieces)
    }

    fn outline(&mut self, piece: Piece) -> Piece {
        let (number, unit) = (self.functions.len(), self.functions.len() / UNIT);
        let mut name = format!("{}_{number}", self.name);
        let nodes: Vec<&str> = piece.free.iter().map(|&path| &*self.nodes[path]).collect();
        let parameters: String = nodes.iter().flat_map(|node| [node, ": NodeId,"]).collect();
        let mut function = format!(
            "#[inline(never)] fn {name}(m: &mut Matcher, {parameters}) -> u32 {{ {} NO_RULE }}",
            piece.code
        );
        // A unit is a module, but one could not see the items of the block around it. A method
        // belongs to the unit of its type, wherever it is written.
        if unit > 0 {
            let module = format!("{}_unit{unit}", self.name);
            function = format!("impl {module}::Unit {{ {function} }}");
            if number % UNIT == 0 {
                function += &format!("mod {module} {{ pub enum Unit {{}} }}");
            }
            name = format!("{module}::Unit::{name}");
        }
        self.functions.push(function);
        let code = format!(
            "let rule = {name}(m, {}); if rule != NO_RULE {{ return rule; }}",
            nodes.join(",")
        );
        Piece { code, weight: 1, free: piece.free }
    }

    fn switch(&mut self, key: Key, arms: &[(Vec<i64>, Tree)]) -> Piece {
        let mut bodies: Vec<Piece> = Vec::new();
        for (_, tree) in arms {
            let mut body = self.sequence(tree);
            if key.property == Property::Op {
                body = self.declare_pooled_operands(key.path, body);
            }
            bodies.push(body);
        }
        // The first function only jumps, and so has no registers to save.
        let budget = if key == ROOT_OP { 0 } else { BUDGET };
        let mut heaviest: Vec<usize> = (0..bodies.len()).collect();
        heaviest.sort_by_key(|&arm| std::cmp::Reverse(bodies[arm].weight));
        let mut total: usize = bodies.iter().map(|body| body.weight).sum();
        for arm in heaviest {
            if total > budget && bodies[arm].weight > 1 {
                total -= bodies[arm].weight - 1;
                bodies[arm] = self.outline(std::mem::take(&mut bodies[arm]));
            }
        }
        let arms = arms.iter().map(|arm| &arm.0[..]).zip(bodies).collect();
        let groups = if key == ROOT_OP { vec![arms] } else { chunks(arms, |arm| arm.1.weight) };
        let mut matches: Vec<Piece> =
            groups.into_iter().map(|group| self.match_statement(key, group)).collect();
        if matches.len() > 1 {
            matches = matches.into_iter().map(|piece| self.outline(piece)).collect();
        }
        Piece::join(matches)
    }

    /// The operands of `parent` that `body` reads, by position. They are no longer free in it.
    fn bind_operands(&self, parent: Path, pooled: bool, body: &mut Piece) -> Vec<(usize, &str)> {
        let mut operands = Vec::new();
        body.free.retain(|&path| {
            let hop = self.program.paths.hop(path);
            let hop = hop.filter(|hop| hop.parent == parent && hop.pooled == pooled);
            operands.extend(hop.map(|hop| (hop.operand, &*self.nodes[path])));
            hop.is_none()
        });
        operands
    }

    fn declare_pooled_operands(&self, parent: Path, mut body: Piece) -> Piece {
        let (node, mut code) = (&self.nodes[parent], String::new());
        for (position, name) in self.bind_operands(parent, true, &mut body) {
            code += &format!("let {name} = m.pooled_operand({node}, {position});");
            body.free.insert(parent);
            body.weight += 1;
        }
        Piece { code: code + &body.code, ..body }
    }

    fn match_statement(&self, key: Key, arms: Vec<(&[i64], Piece)>) -> Piece {
        let method = match key.property {
            Property::Op => "open",
            Property::Type => "ty",
            Property::Constant => "constant",
            Property::Cond => "cond",
            Property::Ordering => "ordering",
            Property::Narrow => "narrow",
            Property::Memory => "memory",
            Property::Space => "space",
        };
        let mut arms = Piece::join(arms.into_iter().map(|(values, mut body)| {
            let patterns: Vec<String> =
                values.iter().map(|&value| self.pattern(key.property, value)).collect();
            let mut pattern = patterns.join(" | ");
            // Binding operands in the pattern costs rustc less than a call for each.
            if key.property == Property::Op {
                let mut names = ["_"; INLINE_OPERANDS];
                for (position, name) in self.bind_operands(key.path, false, &mut body) {
                    names[position] = name;
                }
                pattern = format!("({pattern}, {})", names.join(","));
            }
            Piece { code: format!("{pattern} => {{ {} }}", body.code), ..body }
        }));
        arms.free.insert(key.path);
        let code =
            format!("match m.{method}({}) {{ {} _ => {{}} }}", self.nodes[key.path], arms.code);
        Piece { code, weight: arms.weight + 1, free: arms.free }
    }

    fn pattern(&self, property: Property, value: i64) -> String {
        match property {
            Property::Op => op_path(self.program.machine, Op::from_index(value as usize)),
            Property::Type | Property::Narrow | Property::Memory => {
                type_name(Type::from_raw(value as u32))
            }
            Property::Constant | Property::Space => value.to_string(),
            Property::Cond => format!("Cond::{:?}", Cond::ALL[value as usize]),
            Property::Ordering => format!("Ordering::{:?}", Ordering::ALL[value as usize]),
        }
    }

    fn accept(&self, index: usize) -> Piece {
        let (form, rule) = (&self.program.forms[index], &self.program.rule_of(index).rule);
        let free = RefCell::new(BTreeSet::new());
        let at = |path: Path| {
            free.borrow_mut().insert(path);
            self.nodes[path].clone()
        };
        let conditions: Vec<String> = conditions(self.program, index, self.checks_folds)
            .iter()
            .map(|condition| condition.spell(self.program, index, &at))
            .collect();
        // The builder only needs to know that a rule which selects has won.
        let is_kept = !self.checks_folds && rule.action == Action::Select;
        let captures: Vec<String> = self.captures[form.rule]
            .terms
            .iter()
            .filter(|_| !is_kept)
            .map(|&term| at(form.places[term].unwrap_or(0)))
            .collect();
        let accept =
            format!("return {};", accept(&self.rule_names[form.rule].to_string(), &captures));
        let code = match conditions.is_empty() {
            true => accept,
            false => format!("if {} {{ {accept} }}", conditions.join(" && ")),
        };
        Piece { code, weight: 1 + conditions.len(), free: free.take() }
    }
}

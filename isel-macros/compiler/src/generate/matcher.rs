//! Turns a decision tree into nested `match` statements, cut into functions of bounded size.
//!
//! It writes text: in an unoptimized macro, that is several times as fast as joining tokens.

use super::captures::Captures;
use super::terms::{Reader, hook_path, op_path, tokens, type_name};
use crate::forms::{Fold, Key, Path, Property};
use crate::program::Program;
use crate::tree::{Step, Tree};
use isel_ops::describe::{Action, Guard, Steps, TermId};
use isel_ops::{Cond, Op, Ordering, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// The most tests and rules in one function. Compile time grows faster than a function's size.
const BUDGET: usize = 160;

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
        let name = format!("{}_{}", self.name, self.functions.len());
        let nodes: Vec<&str> = piece.free.iter().map(|&path| &*self.nodes[path]).collect();
        let parameters: String = nodes.iter().flat_map(|node| [node, ": NodeId,"]).collect();
        self.functions.push(format!(
            "fn {name}(m: &mut Matcher, {parameters}) -> u32 {{ {} NO_RULE }}",
            piece.code
        ));
        let code = format!(
            "let rule = {name}(m, {}); if rule != NO_RULE {{ return rule; }}",
            nodes.join(",")
        );
        Piece { code, weight: 1, free: piece.free }
    }

    fn switch(&mut self, key: Key, arms: &[(Vec<i64>, Tree)]) -> Piece {
        let mut bodies: Vec<Piece> = Vec::new();
        for (_, tree) in arms {
            let body = self.sequence(tree);
            bodies.push(if key.property == Property::Op {
                self.declare_operands(key.path, body)
            } else {
                body
            });
        }
        let mut heaviest: Vec<usize> = (0..bodies.len()).collect();
        heaviest.sort_by_key(|&arm| std::cmp::Reverse(bodies[arm].weight));
        let mut total: usize = bodies.iter().map(|body| body.weight).sum();
        for arm in heaviest {
            if total > BUDGET && bodies[arm].weight > 1 {
                total -= bodies[arm].weight - 1;
                bodies[arm] = self.outline(std::mem::take(&mut bodies[arm]));
            }
        }
        let groups =
            chunks(arms.iter().map(|arm| &arm.0[..]).zip(bodies).collect(), |arm| arm.1.weight);
        let mut matches: Vec<Piece> =
            groups.into_iter().map(|group| self.match_statement(key, group)).collect();
        if matches.len() > 1 {
            matches = matches.into_iter().map(|piece| self.outline(piece)).collect();
        }
        Piece::join(matches)
    }

    /// Once a node's operation is known, so is where its operands are.
    fn declare_operands(&self, parent: Path, mut body: Piece) -> Piece {
        let (node, mut code) = (&self.nodes[parent], String::new());
        body.free.retain(|&path| {
            let Some(hop) = self.program.paths.hop(path).filter(|hop| hop.parent == parent) else {
                return true;
            };
            let method = if hop.pooled { "pooled_operand" } else { "operand" };
            code += &format!("let {} = m.{method}({node}, {});", self.nodes[path], hop.operand);
            false
        });
        body.free.extend((!code.is_empty()).then_some(parent));
        Piece { code: code + &body.code, ..body }
    }

    fn match_statement(&self, key: Key, arms: Vec<(&[i64], Piece)>) -> Piece {
        let method = match key.property {
            Property::Op => "op",
            Property::Type => "ty",
            Property::Constant => "constant",
            Property::Cond => "cond",
            Property::Ordering => "ordering",
            Property::Narrow => "narrow",
            Property::Memory => "memory",
            Property::Space => "space",
        };
        let mut arms = Piece::join(arms.into_iter().map(|(values, body)| {
            let patterns: Vec<String> =
                values.iter().map(|&value| self.pattern(key.property, value)).collect();
            Piece { code: format!("{} => {{ {} }}", patterns.join(" | "), body.code), ..body }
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
            self.nodes[path].as_str()
        };
        let node = |term: TermId| at(form.places[term].unwrap_or(0));

        let mut conditions = Vec::new();
        if rule.features != 0 {
            conditions.push(format!("m.has_features({})", rule.features));
        }
        conditions.extend(form.same.iter().map(|&(a, b)| format!("{} == {}", at(a), at(b))));
        conditions.extend(
            form.same_type.iter().map(|&(a, b)| format!("m.ty({}) == m.ty({})", at(a), at(b))),
        );
        for &(path, flags, set) in &form.flags {
            let not = if set { "" } else { "!" };
            conditions.push(format!("{not}m.has_flags({}, {})", at(path), flags.to_raw()));
        }
        for &(path, fold) in form.folds.iter().filter(|_| self.checks_folds) {
            let node = at(path);
            conditions.push(match fold {
                Fold::Free | Fold::Near => format!("m.is_near({node})"),
                Fold::Sole => format!("m.is_sole({node})"),
                Fold::Unshared => format!("m.is_unshared({node})"),
                Fold::Moved => format!("m.can_move({node}, {})", at(0)),
            });
        }
        let reader = Reader {
            rule,
            node: &|term| format_ident!("{}", node(term)).into_token_stream(),
            root_type: None,
        };
        for guard in &rule.guards {
            self.guard(&reader, guard, &mut conditions);
        }
        // The builder only needs to know that a rule which selects has won.
        let is_kept = !self.checks_folds && rule.action == Action::Select;
        let captures: Vec<&str> = self.captures[form.rule]
            .terms
            .iter()
            .filter(|_| !is_kept)
            .map(|&term| node(term))
            .collect();
        let accept =
            format!("return m.accept({}, &[{}]);", self.rule_names[form.rule], captures.join(","));
        let code = match conditions.is_empty() {
            true => accept,
            false => format!("if {} {{ {accept} }}", conditions.join(" && ")),
        };
        Piece { code, weight: 1 + conditions.len(), free: free.take() }
    }

    fn guard(&self, reader: &Reader, guard: &Guard, conditions: &mut Vec<String>) {
        let (term, field) = match guard {
            Guard::Rust(call) => return conditions.push(format!("{} != 0", reader.call(call))),
            Guard::Fits { term, field } => (*term, &self.program.machine.fields[*field].0),
        };
        let (number, bits) = (reader.number(term), field.ty.bits());
        if let Some(Steps { first, last, step }) = field.range {
            conditions.push(format!("in_steps({number}, {bits}, {first}, {last}, {step})"));
        }
        if let Some(predicate) = field.predicate.map(hook_path) {
            conditions.push(format!(
                "{predicate}(&[Argument::Const(Const::new({number}, {bits}))]) != 0"
            ));
        }
    }
}

//! Turns a decision tree into nested `match` statements, cut into functions of bounded size.

use super::captures::Captures;
use super::terms::{Reader, hook_path, int, op_constant, type_constant};
use crate::forms::{Fold, Key, Path, Property};
use crate::program::Program;
use crate::tree::{Step, Tree};
use isel_ops::describe::{Action, Guard, TermId};
use isel_ops::{Cond, Op, Ordering, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// The most tests and rules in one function. Compile time grows faster than a function's size.
const BUDGET: usize = 160;

/// Statements that return a rule or fall through.
#[derive(Default)]
struct Piece {
    code: TokenStream,
    weight: usize,
    /// The nodes that it reads but does not declare.
    free: BTreeSet<Path>,
}

impl Piece {
    fn join(pieces: impl IntoIterator<Item = Piece>) -> Piece {
        pieces.into_iter().fold(Piece::default(), |mut all, piece| {
            all.code.extend(piece.code);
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
    functions: Vec<TokenStream>,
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
    let mut generator =
        Generator { program, captures, rule_names, name, checks_folds, functions: Vec::new() };
    let (name, body) = (format_ident!("{name}"), generator.sequence(tree).code);
    let functions = generator.functions;
    quote! {
        fn #name(m: &mut Matcher, n: NodeId) -> u32 {
            #body
            NO_RULE
        }
        #(#functions)*
    }
}

impl Generator<'_> {
    /// `n` for the root, `n0` for its first operand, `n0_1` for that one's second.
    fn node(&self, path: Path) -> Ident {
        let mut operands: Vec<String> = Vec::new();
        let mut hop = self.program.paths.hop(path);
        while let Some(step) = hop {
            operands.insert(0, step.operand.to_string());
            hop = self.program.paths.hop(step.parent);
        }
        format_ident!("n{}", operands.join("_"))
    }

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
        let name = format_ident!("{}_{}", self.name, self.functions.len());
        let (nodes, body): (Vec<Ident>, _) =
            (piece.free.iter().map(|&path| self.node(path)).collect(), piece.code);
        self.functions.push(quote! {
            fn #name(m: &mut Matcher, #(#nodes: NodeId),*) -> u32 {
                #body
                NO_RULE
            }
        });
        let code = quote! {
            let rule = #name(m, #(#nodes),*);
            if rule != NO_RULE {
                return rule;
            }
        };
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
        let (node, mut code) = (self.node(parent), TokenStream::new());
        body.free.retain(|&path| {
            let Some(hop) = self.program.paths.hop(path).filter(|hop| hop.parent == parent) else {
                return true;
            };
            let (name, index) = (self.node(path), int(hop.operand));
            code.extend(if hop.pooled {
                quote!(let #name = m.pooled_operand(#node, #index);)
            } else {
                quote!(let #name = m.operand(#node, #index);)
            });
            false
        });
        body.free.extend((!code.is_empty()).then_some(parent));
        code.extend(body.code);
        Piece { code, ..body }
    }

    fn match_statement(&self, key: Key, arms: Vec<(&[i64], Piece)>) -> Piece {
        let method = format_ident!(
            "{}",
            match key.property {
                Property::Op => "op",
                Property::Type => "ty",
                Property::Constant => "constant",
                Property::Cond => "cond",
                Property::Ordering => "ordering",
                Property::Narrow => "narrow",
                Property::Memory => "memory",
                Property::Space => "space",
            }
        );
        let arms = Piece::join(arms.into_iter().map(|(values, body)| {
            let (patterns, code) =
                (values.iter().map(|&value| self.pattern(key.property, value)), &body.code);
            Piece { code: quote!(#(#patterns)|* => { #code }), ..body }
        }));
        let (node, code, mut free) = (self.node(key.path), arms.code, arms.free);
        free.insert(key.path);
        Piece {
            code: quote!(match m.#method(#node) { #code _ => {} }),
            weight: arms.weight + 1,
            free,
        }
    }

    fn pattern(&self, property: Property, value: i64) -> TokenStream {
        let variant = |of: TokenStream, name: String| {
            let name = format_ident!("{name}");
            quote!(#of::#name)
        };
        match property {
            Property::Op => op_constant(self.program.machine, Op::from_index(value as usize)),
            Property::Type | Property::Narrow | Property::Memory => {
                type_constant(Type::from_raw(value as u32)).into_token_stream()
            }
            Property::Constant | Property::Space => int(value).into_token_stream(),
            Property::Cond => variant(quote!(Cond), format!("{:?}", Cond::ALL[value as usize])),
            Property::Ordering => {
                variant(quote!(Ordering), format!("{:?}", Ordering::ALL[value as usize]))
            }
        }
    }

    fn accept(&self, index: usize) -> Piece {
        let (form, rule) = (&self.program.forms[index], &self.program.rule_of(index).rule);
        let free = RefCell::new(BTreeSet::new());
        let at = |path: Path| {
            free.borrow_mut().insert(path);
            self.node(path)
        };
        let node = |term: TermId| at(form.places[term].unwrap_or(0)).into_token_stream();
        let reader = Reader { rule, node: &node, root_type: None };

        let mut conditions = Vec::new();
        if rule.features != 0 {
            let features = int(rule.features);
            conditions.push(quote!(m.has_features(#features)));
        }
        conditions
            .extend(form.same.iter().map(|&(a, b)| (at(a), at(b))).map(|(a, b)| quote!(#a == #b)));
        conditions.extend(
            form.same_type
                .iter()
                .map(|&(a, b)| (at(a), at(b)))
                .map(|(a, b)| quote!(m.ty(#a) == m.ty(#b))),
        );
        for &(path, flags, set) in &form.flags {
            let (node, flags, not) = (at(path), int(flags.to_raw()), (!set).then(|| quote!(!)));
            conditions.push(quote!(#not m.has_flags(#node, #flags)));
        }
        for &(path, fold) in form.folds.iter().filter(|_| self.checks_folds) {
            let node = at(path);
            conditions.push(match fold {
                Fold::Free | Fold::Near => quote!(m.is_near(#node)),
                Fold::Sole => quote!(m.is_sole(#node)),
                Fold::Unshared => quote!(m.is_unshared(#node)),
                Fold::Moved => {
                    let root = at(0);
                    quote!(m.can_move(#node, #root))
                }
            });
        }
        for guard in &rule.guards {
            self.guard(&reader, guard, &mut conditions);
        }
        // The builder only needs to know that a rule which selects has won.
        let is_kept = !self.checks_folds && rule.action == Action::Select;
        let captures: Vec<TokenStream> = self.captures[form.rule]
            .terms
            .iter()
            .filter(|_| !is_kept)
            .map(|&term| node(term))
            .collect();
        let name = &self.rule_names[form.rule];
        let accept = quote!(return m.accept(#name, &[#(#captures),*]););
        let code =
            if conditions.is_empty() { accept } else { quote!(if #(#conditions)&&* { #accept }) };
        Piece { code, weight: 1 + conditions.len(), free: free.take() }
    }

    fn guard(&self, reader: &Reader, guard: &Guard, conditions: &mut Vec<TokenStream>) {
        let (term, field) = match guard {
            Guard::Rust(call) => {
                let call = reader.call(call);
                return conditions.push(quote!(#call != 0));
            }
            Guard::Fits { term, field } => (*term, &self.program.machine.fields[*field].0),
        };
        let (number, bits) = (reader.number(term), int(field.ty.bits()));
        if let Some(range) = field.range {
            let (first, last, step) = (int(range.first), int(range.last), int(range.step));
            conditions.push(quote!(in_steps(#number, #bits, #first, #last, #step)));
        }
        if let Some(predicate) = field.predicate.map(hook_path) {
            conditions
                .push(quote!(#predicate(&[Argument::Const(Const::new(#number, #bits))]) != 0));
        }
    }
}

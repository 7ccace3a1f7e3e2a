//! Rust expressions for types, operations and the numbers that guards and transforms compute.
//!
//! Whatever is written once for each rule is text: in an unoptimized macro, that is several times
//! as fast as joining tokens.

use crate::spell::{tokens, type_name};
use crate::syntax::rust::hook_name;
use isel_ops::Type;
use isel_ops::describe::{
    Call, HookId, Narrow, Origin, Rule, TermAttributes, TermId, TermKind, View,
};
use proc_macro2::{Ident, TokenStream};
use quote::format_ident;
use std::fmt::{Display, Write};

pub fn set_alias(set: usize) -> Ident {
    format_ident!("Set{set}")
}

pub fn hook_text(hook: HookId) -> String {
    format!("Set{}::{}", hook.set, hook_name(hook.index))
}

pub fn hook_path(hook: HookId) -> TokenStream {
    tokens(&hook_text(hook))
}

/// The items, with commas between them.
pub fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut text = String::new();
    for item in items {
        _ = write!(text, "{}{item}", if text.is_empty() { "" } else { ", " });
    }
    text
}

pub fn option_text(value: Option<String>) -> String {
    value.map_or("None".to_owned(), |value| format!("Some({value})"))
}

/// The pattern's term that tells the type of `term`, unless that type is always the same.
pub fn type_source(rule: &Rule, term: TermId) -> Option<TermId> {
    let (body, variable) = (&rule.body, rule.body.terms[term].ty?);
    let is_fixed = body.types[variable].len() == 1 && rule.origin != Origin::AnyWidth;
    let sources = (0..body.terms.len())
        .filter(|&other| body.terms[other].matched && body.terms[other].ty == Some(variable));
    sources.min_by_key(|&source| source == rule.root).filter(|_| !is_fixed)
}

/// Reads a rule's terms through a variable `m`, given an expression for each matched node.
pub struct Reader<'a> {
    pub rule: &'a Rule,
    pub node: &'a dyn Fn(TermId) -> String,
    /// An expansion has the root's type at hand, even where it has no root.
    pub root_type: Option<&'a str>,
}

impl Reader<'_> {
    pub fn ty(&self, term: TermId) -> String {
        match (type_source(self.rule, term), self.root_type) {
            (Some(source), Some(root_type)) if source == self.rule.root => root_type.to_owned(),
            (Some(source), _) => format!("m.ty({})", (self.node)(source)),
            (None, _) => {
                type_name(self.rule.body.types_of(term).first().copied().unwrap_or(Type::VOID))
            }
        }
    }

    /// A literal or a transform, as an `i64`.
    pub fn number(&self, term: TermId) -> String {
        match &self.rule.body.terms[term].kind {
            TermKind::Transform(call) => self.call(call),
            TermKind::Literal(value) => value.to_string(),
            _ => format!("m.constant({})", (self.node)(term)),
        }
    }

    pub fn argument(&self, view: View, term: TermId) -> String {
        let method = match view {
            View::Type => return format!("Argument::Type({})", self.ty(term)),
            _ if !self.rule.body.terms[term].matched => {
                let (number, ty) = (self.number(term), self.ty(term));
                return format!("Argument::Const(Const::new({number}, {ty}.bits()))");
            }
            View::Const => "const_argument",
            View::Cond => "cond_argument",
            View::Address => "address_argument",
            View::Known => "known_argument",
        };
        format!("m.{method}({})", (self.node)(term))
    }

    pub fn call(&self, call: &Call) -> String {
        let arguments = call.arguments.iter().map(|&(view, term)| self.argument(view, term));
        let cpu = call.reads_cpu.then(|| "m.cpu_argument()".to_owned());
        format!("{}(&[{}])", hook_text(call.hook), commas(arguments.chain(cpu)))
    }

    /// The flags, the condition or ordering (-1 for the root's) and the narrow type of a new node.
    /// `value` is the term whose type an access has in memory by default.
    pub fn attributes(&self, attributes: &TermAttributes, value: Option<TermId>) -> String {
        let code = match attributes.code_from {
            Some(compare) if self.rule.body.terms[compare].matched => {
                format!("m.code({}) as i64", (self.node)(compare))
            }
            Some(transform) => self.number(transform),
            None if attributes.codes == 0 => "-1".to_owned(),
            None => attributes.codes.trailing_zeros().to_string(),
        };
        let narrow = option_text(match attributes.narrow {
            Narrow::Exactly(ty) => Some(type_name(ty)),
            Narrow::Same => value.map(|term| self.ty(term)),
            Narrow::Any => None,
        });
        format!("({}, {code}, {narrow})", attributes.flags.to_raw())
    }
}

//! The code that builds an expansion's result.

use super::captures::Captures;
use super::terms::{Reader, hook_path, int, op_constant};
use crate::machine::Machine;
use isel_ops::Op;
use isel_ops::describe::{Rule, TermId, TermKind};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

/// The body of `fn(m) -> Results`.
pub fn expand(machine: &Machine, rule: &Rule, captures: &Captures) -> TokenStream {
    let body = &rule.body;
    let node = |term: TermId| {
        let position = int(captures.position(term));
        if body.terms[term].matched {
            quote!(m.capture(#position))
        } else {
            format_ident!("v{term}").into_token_stream()
        }
    };
    let reader = Reader { rule, node: &node, root_type: Some(quote!(m.root_type())) };
    let is_operand = |term: TermId| {
        let uses = |kind: &TermKind| matches!(kind, TermKind::Operation { operands, .. } if operands.contains(&term));
        body.results.contains(&term) || body.terms.iter().any(|user| uses(&user.kind))
    };
    let statement = |term: TermId| {
        let (name, ty) = (node(term), reader.ty(term));
        let value = match &body.terms[term].kind {
            TermKind::Literal(_) | TermKind::Transform(_) if is_operand(term) => {
                let number = reader.number(term);
                quote!(m.number(#ty, #number))
            }
            TermKind::Undefined => quote!(m.undefined(#ty)),
            TermKind::Library => quote!(m.library_call()),
            TermKind::Build { call, emits } => {
                let (hook, arguments) =
                    (hook_path(call.hook), call.arguments.iter().map(|argument| node(argument.1)));
                let emits = emits.iter().map(|&op| op_constant(machine, op));
                quote!(m.build(#hook, &[#(#arguments),*], &[#(#emits),*]))
            }
            TermKind::Output { of, index } => {
                let (results, index) = (node(*of), int(*index));
                quote!(#results[#index])
            }
            TermKind::Operation { op, operands, attributes } => {
                let (shape, constant, nodes) = (
                    machine.shape(*op),
                    op_constant(machine, *op),
                    operands.iter().map(|&operand| node(operand)),
                );
                if shape.results.len() > 1 {
                    let outputs =
                        (term + 1..).take(shape.results.len()).map(|output| reader.ty(output));
                    quote!(m.apply_many(#constant, &[#(#outputs),*], &[#(#nodes),*]))
                } else {
                    let value = shape
                        .traits
                        .attributes
                        .is_access()
                        .then(|| if *op == Op::STORE { operands[0] } else { term });
                    let attributes = reader.attributes(attributes, value);
                    quote!(m.apply(#constant, #ty, &[#(#nodes),*], #attributes))
                }
            }
            _ => return None,
        };
        Some(quote!(let #name = #value;))
    };
    let statements =
        (0..body.terms.len()).filter(|&term| !body.terms[term].matched).filter_map(statement);
    let results = body.results.iter().map(|&result| node(result));
    quote!(#(#statements)* Results::from_slice(&[#(#results),*]))
}

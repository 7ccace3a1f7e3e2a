//! The code that builds an expansion's result.

use super::captures::Captures;
use super::terms::{Reader, commas, hook_text};
use crate::machine::Machine;
use crate::spell::op_path;
use isel_ops::Op;
use isel_ops::describe::{Rule, TermId, TermKind};

/// The body of `fn(m) -> Results`.
pub fn expand(machine: &Machine, rule: &Rule, captures: &Captures) -> String {
    let body = &rule.body;
    let node = |term: TermId| match body.terms[term].matched {
        true => format!("m.capture({})", captures.position(term)),
        false => format!("v{term}"),
    };
    let nodes = |terms: &[TermId]| commas(terms.iter().map(|&term| node(term)));
    let reader = Reader { rule, node: &node, root_type: Some("m.root_type()") };
    let is_operand = |term: TermId| {
        let uses = |kind: &TermKind| matches!(kind, TermKind::Operation { operands, .. } if operands.contains(&term));
        body.results.contains(&term) || body.terms.iter().any(|user| uses(&user.kind))
    };
    let statement = |term: TermId| {
        let ty = reader.ty(term);
        let value = match &body.terms[term].kind {
            TermKind::Literal(_) | TermKind::Transform(_) if is_operand(term) => {
                format!("m.number({ty}, {})", reader.number(term))
            }
            TermKind::Undefined => format!("m.undefined({ty})"),
            TermKind::Library => "m.library_call()".to_owned(),
            TermKind::Build { call, emits } => {
                let arguments = commas(call.arguments.iter().map(|argument| node(argument.1)));
                let emits = commas(emits.iter().map(|&op| op_path(machine, op)));
                format!("m.build({}, &[{arguments}], &[{emits}])", hook_text(call.hook))
            }
            TermKind::Output { of, index } => format!("{}[{index}]", node(*of)),
            TermKind::Operation { op, operands, attributes } => {
                let (shape, name) = (machine.shape(*op), op_path(machine, *op));
                if shape.results.len() > 1 {
                    let outputs = (term + 1..).take(shape.results.len());
                    let types = commas(outputs.map(|output| reader.ty(output)));
                    format!("m.apply_many({name}, &[{types}], &[{}])", nodes(operands))
                } else {
                    let value = (shape.traits.attributes.is_access())
                        .then(|| if *op == Op::STORE { operands[0] } else { term });
                    let attributes = reader.attributes(attributes, value);
                    format!("m.apply({name}, {ty}, &[{}], {attributes})", nodes(operands))
                }
            }
            _ => return None,
        };
        Some(format!("let {} = {value};", node(term)))
    };
    let built = (0..body.terms.len()).filter(|&term| !body.terms[term].matched);
    let statements: String = built.filter_map(statement).collect();
    format!("{statements} Results::from_slice(&[{}])", nodes(&body.results))
}

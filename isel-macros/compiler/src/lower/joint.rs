//! Patterns of several operations on the same operands, such as a quotient and its remainder.

use crate::diagnostics::{Outcome, fail};
use crate::machine::{Callee, Machine};
use crate::syntax::{Expr, ExprKind};
use isel_ops::Op;
use isel_ops::signature::{Attributes, Effect, Slot};

fn untyped(expr: &Expr) -> &Expr {
    if let ExprKind::Typed(inner, _) = &expr.kind { untyped(inner) } else { expr }
}

/// An operation whose operands and result have one type, and the names of its operands.
fn member<'e>(machine: &Machine, expr: &'e Expr) -> Outcome<(Op, Vec<&'e str>)> {
    const SHAPE: &str = "each member of such a pattern is one arithmetic operation on names, as in `(udiv(a, b), urem(a, b))`";
    let ExprKind::Call { name, attributes, arguments, .. } = &untyped(expr).kind else {
        return fail(expr.span, SHAPE);
    };
    let Callee::Operation(op) = machine.callee(name, "operation")? else {
        return fail(expr.span, SHAPE);
    };
    let shape = machine.shape(op);
    let is_like_result = |slot: &Slot| [*slot] == shape.results;
    if !attributes.is_empty()
        || shape.traits.attributes != Attributes::None
        || !matches!(shape.traits.effect, Effect::Pure | Effect::Traps)
        || shape.operands.is_empty()
        || !shape.operands.iter().all(is_like_result)
    {
        return fail(expr.span, SHAPE);
    }
    let name = |(_, argument): &'e (_, Expr)| match &untyped(argument).kind {
        ExprKind::Name(name) => Ok(name.text.as_str()),
        _ => fail(argument.span, SHAPE),
    };
    Ok((op, arguments.iter().map(name).collect::<Outcome<_>>()?))
}

/// The operation of each member.
pub fn joint_operations(machine: &Machine, members: &[Expr]) -> Outcome<Vec<Op>> {
    let (mut operations, mut first) = (Vec::new(), None);
    for expr in members {
        let (op, names) = member(machine, expr)?;
        if *first.get_or_insert(names.clone()) != names {
            return fail(
                expr.span,
                "the members of a pattern have the same operands, in the same order",
            );
        } else if operations.contains(&op) {
            return fail(expr.span, format!("the pattern has `{}` already", machine.op_name(op)));
        }
        operations.push(op);
    }
    Ok(operations)
}

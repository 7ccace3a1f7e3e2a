//! Guards and transforms as formulas, for the prover.

use isel_ops::formula::Formula;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Lit, Pat, RangeLimits, Stmt, Token, UnOp};

pub fn of(code: &TokenStream) -> Formula {
    Block::parse_within.parse2(code.clone()).map_or(Formula::Other, |all| statements(&all))
}

fn statements(all: &[Stmt]) -> Formula {
    match all {
        [Stmt::Expr(last, None)] => expression(last),
        [Stmt::Macro(last)] if last.semi_token.is_none() => membership(&last.mac),
        [Stmt::Local(local), rest @ ..] => match (&local.pat, &local.init) {
            (Pat::Ident(name), Some(value))
                if name.mutability.is_none() && name.by_ref.is_none() =>
            {
                let parts = [expression(&value.expr), statements(rest)];
                Formula::Let(name.ident.to_string(), Box::new(parts))
            }
            _ => Formula::Other,
        },
        _ => Formula::Other,
    }
}

fn spelled(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "")
}

fn binary(operator: &str, a: Formula, b: Formula) -> Formula {
    Formula::Binary(operator.to_owned(), Box::new([a, b]))
}

fn expression(expr: &Expr) -> Formula {
    let inner = |expr| Box::new(expression(expr));
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            expression(expr)
        }
        Expr::Block(block) if block.label.is_none() => statements(&block.block.stmts),
        Expr::Lit(literal) => self::literal(&literal.lit),
        Expr::Path(path) => Formula::Name(spelled(path)),
        Expr::Unary(unary) => match unary.op {
            UnOp::Neg(_) => Formula::Negate(inner(&unary.expr)),
            UnOp::Not(_) => Formula::Not(inner(&unary.expr)),
            _ => Formula::Other,
        },
        Expr::Binary(both) => {
            binary(&spelled(both.op), expression(&both.left), expression(&both.right))
        }
        Expr::Cast(cast) => Formula::Cast(inner(&cast.expr), spelled(&cast.ty)),
        Expr::MethodCall(call) => match (bare(&call.receiver), call.args.first()) {
            (Expr::Range(range), Some(Expr::Reference(value))) if call.method == "contains" => {
                within(&expression(&value.expr), range)
            }
            (receiver, _) => {
                let arguments = [receiver].into_iter().chain(&call.args).map(expression);
                Formula::Method(call.method.to_string(), arguments.collect())
            }
        },
        Expr::Call(call) => {
            Formula::Call(spelled(&call.func), call.args.iter().map(expression).collect())
        }
        Expr::If(choice) => match &choice.else_branch {
            Some((_, otherwise)) => {
                let then = statements(&choice.then_branch.stmts);
                Formula::If(Box::new([expression(&choice.cond), then, expression(otherwise)]))
            }
            None => Formula::Other,
        },
        Expr::Match(choice) => {
            let value = expression(&choice.expr);
            let mut arms = choice.arms.iter().rev();
            // The arms are exhaustive, so the last needs no test.
            let last = arms.next().filter(|arm| !matches!(arm.pat, Pat::Ident(_)));
            arms.fold(last.map_or(Formula::Other, |arm| expression(&arm.body)), |otherwise, arm| {
                let guard = arm.guard.as_ref().map_or(Formula::Truth(true), |it| expression(&it.1));
                match fits(&value, &arm.pat) {
                    Some(fits) => Formula::If(Box::new([
                        binary("&&", fits, guard),
                        expression(&arm.body),
                        otherwise,
                    ])),
                    None => Formula::Other,
                }
            })
        }
        Expr::Macro(call) => membership(&call.mac),
        _ => Formula::Other,
    }
}

fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            bare(expr)
        }
        other => other,
    }
}

fn literal(literal: &Lit) -> Formula {
    match literal {
        Lit::Bool(truth) => Formula::Truth(truth.value),
        Lit::Int(number) => {
            let (digits, suffix) = (number.base10_digits(), number.suffix().to_owned());
            let Ok(magnitude) = digits.trim_start_matches('-').parse() else {
                return Formula::Other;
            };
            let magnitude = Formula::Number(magnitude, suffix);
            if digits.starts_with('-') { Formula::Negate(Box::new(magnitude)) } else { magnitude }
        }
        _ => Formula::Other,
    }
}

fn within(value: &Formula, range: &syn::ExprRange) -> Formula {
    let below = if matches!(range.limits, RangeLimits::Closed(_)) { "<=" } else { "<" };
    let test = |operator, limit: &Option<Box<Expr>>| {
        limit
            .as_ref()
            .map_or(Formula::Truth(true), |it| binary(operator, value.clone(), expression(it)))
    };
    binary("&&", test(">=", &range.start), test(below, &range.end))
}

/// `matches!(value, pattern)`.
fn membership(call: &syn::Macro) -> Formula {
    let arguments = |input: ParseStream| {
        let (value, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
        Ok(fits(&expression(&value), &Pat::parse_multi(input)?))
    };
    let parsed = call.path.is_ident("matches").then(|| call.parse_body_with(arguments).ok());
    parsed.flatten().flatten().unwrap_or(Formula::Other)
}

/// Whether a value fits a pattern that binds nothing.
fn fits(value: &Formula, pattern: &Pat) -> Option<Formula> {
    Some(match pattern {
        Pat::Wild(_) => Formula::Truth(true),
        Pat::Lit(own) => binary("==", value.clone(), literal(&own.lit)),
        Pat::Path(path) => binary("==", value.clone(), Formula::Name(spelled(path))),
        Pat::Range(range) => within(value, range),
        Pat::Or(all) => (all.cases.iter()).try_fold(Formula::Truth(false), |any, own| {
            Some(binary("||", any, fits(value, own)?))
        })?,
        _ => return None,
    })
}

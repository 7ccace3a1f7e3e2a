//! Patterns, with fragments inlined.

use super::context::{Bound, Local, Lowering, Scope, ScopeId};
use super::operation::{Arguments, positional};
use crate::diagnostics::{Outcome, Problem, Severity, fail};
use crate::machine::Callee;
use crate::syntax::{self, Alternative, Expr, ExprKind, Name};
use isel_ops::Op;
use isel_ops::describe::{Binding, Guard, Part, TermId, TermKind};
use isel_ops::signature::Effect;
use proc_macro2::Span;

pub fn spell_binding(binding: Binding) -> &'static str {
    match binding {
        Binding::Value => "a value",
        Binding::Const => "a constant",
        Binding::Symbol => "a symbol",
        Binding::Slot => "a stack slot",
        Binding::Label => "a block",
    }
}

impl<'a> Lowering<'a> {
    pub fn pattern(&mut self, expr: &'a Expr, scope: ScopeId) -> Outcome<TermId> {
        match &expr.kind {
            ExprKind::Wildcard => self.input("_", expr.span, scope),
            ExprKind::Integer(_) | ExprKind::Float(_) => {
                let term = self.literal(expr, true)?;
                self.spot(Part::Term(term), expr.span, scope);
                self.mark(term, Binding::Const, expr.span).map(|()| term)
            }
            ExprKind::Name(name) if self.combines && name.text == "undef" => {
                let term = self.push_typed(TermKind::Undefined, true, expr.span)?;
                self.spot(Part::Term(term), expr.span, scope);
                Ok(term)
            }
            ExprKind::Name(name) => self.named_input(name, scope),
            ExprKind::Marked(binding, inner) => {
                let term = self.pattern(inner, scope)?;
                self.mark(term, *binding, inner.span).map(|()| term)
            }
            ExprKind::Named(name, inner) => {
                let term = self.pattern(inner, scope)?;
                self.bind(name, Bound::Term(term), scope).map(|()| term)
            }
            ExprKind::Typed(inner, ty) => {
                let term = self.pattern(inner, scope)?;
                self.annotate(term, ty, scope).map(|()| term)
            }
            ExprKind::Call { name, attributes, arguments, parentheses } => match self
                .machine
                .callee(name, "operation")?
            {
                Callee::Operation(op) => {
                    let (term, _) =
                        self.operation(op, (name, attributes, arguments), scope, true)?;
                    self.spot(Part::Term(term), *parentheses, scope);
                    self.check_operands(op, term).map(|()| term)
                }
                Callee::Fragment(_) if !attributes.is_empty() => {
                    fail(name.span, "a fragment takes no attributes")
                }
                Callee::Fragment(fragment) => {
                    let call = self.shown_at(*parentheses, scope);
                    self.inline(fragment, name, arguments, scope, |lowering, alternative, scope| {
                        lowering.scopes[scope].call = Some(call);
                        lowering.alternative(alternative, scope)
                    })
                }
                _ => fail(
                    name.span,
                    format!(
                        "`{name}` is not an operation, so a pattern cannot match it; match its meaning instead"
                    ),
                ),
            },
            _ => fail(expr.span, "this can stand only in a result, not in a pattern"),
        }
    }

    fn input(&mut self, name: &str, span: Span, scope: ScopeId) -> Outcome<TermId> {
        let kind = TermKind::Input { name: name.to_owned(), binding: Binding::Value };
        let term = self.push_typed(kind, true, span)?;
        self.spot(Part::Term(term), span, scope);
        Ok(term)
    }

    /// A shared fragment has no lines of its own, so its call stands for all of it.
    fn shown_at(&self, span: Span, scope: ScopeId) -> (usize, Span) {
        let Scope { set, call, .. } = self.scopes[scope];
        call.filter(|_| set == self.machine.shared_set).unwrap_or((set, span))
    }

    fn spot(&mut self, part: Part, span: Span, scope: ScopeId) {
        let (set, span) = self.shown_at(span, scope);
        self.spots.push((part, set, span));
    }

    pub fn guard(&mut self, guard: Option<&syntax::Guard>, scope: ScopeId) -> Outcome<()> {
        let Some(guard) = guard else { return Ok(()) };
        let call = self.call(&guard.condition, scope)?;
        self.spot(Part::Guard(self.guards.len()), guard.keyword, scope);
        self.guards.push(Guard::Rust(call));
        Ok(())
    }

    /// A name's first use binds it; each further one must be the same value.
    fn named_input(&mut self, name: &'a Name, scope: ScopeId) -> Outcome<TermId> {
        let is_lazy = self.scopes[scope]
            .locals
            .iter()
            .any(|local| local.name.text == name.text && matches!(local.bound, Bound::Lazy(..)));
        match if is_lazy { None } else { self.lookup(name, scope)? } {
            Some(Bound::Term(term)) if self.terms[term].matched => {
                self.spot(Part::Term(term), name.span, scope);
                return Ok(term);
            }
            None if !is_lazy => {}
            _ => {
                return fail(
                    name.span,
                    format!(
                        "`{name}` is already bound, and not to a value that a pattern can match"
                    ),
                );
            }
        }
        let argument = self.argument(name, scope);
        let term = match argument {
            Some((argument, caller)) => {
                // The argument is the caller's text, so using the fragment there is no recursion.
                let fragment = self.inlining.pop();
                let term = self.pattern(argument, caller);
                self.inlining.extend(fragment);
                term?
            }
            None => self.input(&name.text, name.span, scope)?,
        };
        if let Some(&(_, binding)) =
            self.scopes[scope].declared.iter().find(|declared| declared.0.text == name.text)
        {
            self.mark(term, binding, name.span)?;
        }
        self.scopes[scope].locals.push(Local {
            name: name.clone(),
            bound: Bound::Term(term),
            used: argument.is_some(),
        });
        Ok(term)
    }

    /// Narrows an input to a constant, symbol, slot or block.
    pub fn mark(&mut self, term: TermId, wanted: Binding, span: Span) -> Outcome<()> {
        match &mut self.terms[term].kind {
            TermKind::Input { binding, .. } if *binding == Binding::Value || *binding == wanted => {
                *binding = wanted
            }
            TermKind::Literal(_) if wanted == Binding::Const => {}
            _ => return fail(span, format!("this must be {}", spell_binding(wanted))),
        }
        match (wanted, self.terms[term].ty) {
            (Binding::Label, _) => self.terms[term].ty = None,
            (Binding::Const, Some(var)) => {
                let is_small =
                    |ty: isel_ops::Type| (ty.is_int() || ty.is_float()) && ty.bits() <= 64;
                self.types.restrict(var, span, is_small, || {
                    "a constant is a scalar of up to 64 bits".to_owned()
                })?;
            }
            (Binding::Symbol | Binding::Slot, Some(var)) => {
                let space =
                    if wanted == Binding::Slot { self.machine.device.stack_space } else { 0 };
                self.types.require(
                    var,
                    span,
                    self.machine.pointer(space).unwrap_or(self.machine.word()),
                )?
            }
            _ => {}
        }
        Ok(())
    }

    /// Refuses operands that cannot be folded, and forms that the builder never makes.
    fn check_operands(&mut self, op: Op, term: TermId) -> Outcome<()> {
        let operands = self.terms[term].kind.inputs();
        for &operand in &operands {
            let TermKind::Operation { op: inner, .. } = self.terms[operand].kind else { continue };
            let shape = self.machine.shape(inner);
            if self.machine.parts_of(inner).is_some() {
                let name = self.machine.op_name(inner);
                return fail(
                    self.spans[operand],
                    format!(
                        "`{name}` is an operand, so it can only be the root of a pattern; match the plain value, and give that to the instruction"
                    ),
                );
            }
            if shape.traits.effect >= Effect::Writes || shape.results.len() > 1 {
                let why = if shape.results.len() > 1 {
                    "has several results"
                } else {
                    "has an effect that cannot move"
                };
                return fail(
                    self.spans[operand],
                    format!(
                        "`{}` {why}, so it can only be the root of a pattern",
                        self.machine.op_name(inner)
                    ),
                );
            }
        }
        let is_constant = |&term: &TermId| {
            matches!(
                self.terms[term].kind,
                TermKind::Literal(_) | TermKind::Input { binding: Binding::Const, .. }
            )
        };
        let advice = match (
            op,
            operands.first().is_some_and(is_constant),
            operands.get(1).is_some_and(is_constant),
        ) {
            (Op::SUB, _, true) if !self.combines => {
                "the builder turns `sub(x, c)` into `add(x, -c)`, so match that"
            }
            (Op::ICMP | Op::FCMP, true, false) => {
                "the builder puts the constant of a compare on the right"
            }
            _ => return Ok(()),
        };
        // Like contradictory types, this rules out only one alternative of a fragment.
        fail(self.spans[term], format!("this pattern can never match: {advice}"))
            .map_err(|problem| problem.with(Severity::Types))
    }

    /// Lowers one alternative of a fragment in a scope of its own.
    pub fn inline<T>(
        &mut self,
        index: usize,
        name: &Name,
        arguments: &'a Arguments,
        caller: ScopeId,
        lower: impl FnOnce(&mut Self, &'a Alternative, ScopeId) -> Outcome<T>,
    ) -> Outcome<T> {
        let (source, fragment) = self.machine.fragments[index];
        if self.machine.broken_fragments.contains(&index) {
            return Err(Problem::silent());
        }
        if self.inlining.contains(&index) {
            return fail(
                name.span,
                format!(
                    "the fragment `{name}` includes itself; a pattern has a fixed depth, so write out each level"
                ),
            );
        }
        let arguments = positional(name, arguments, fragment.parameters.len())?;
        let arguments = fragment
            .parameters
            .iter()
            .zip(arguments)
            .map(|(parameter, argument)| (parameter, argument, caller))
            .collect();
        self.scopes.push(Scope { set: source.set, arguments, ..Scope::default() });
        let alternative = &fragment.alternatives
            [self.choices.choose(index, name.span, fragment.alternatives.len())];
        self.inlining.push(index);
        let lowered = lower(self, alternative, self.scopes.len() - 1);
        self.inlining.pop();
        lowered
    }

    pub fn alternative(&mut self, alternative: &'a Alternative, scope: ScopeId) -> Outcome<TermId> {
        let term = self.pattern(&alternative.pattern, scope)?;
        self.guard(alternative.guard.as_ref(), scope)?;
        for (name, value) in &alternative.with {
            self.bind(name, Bound::Lazy(value, scope), scope)?;
        }
        let Scope { arguments, locals, .. } = &self.scopes[scope];
        match arguments
            .iter()
            .find(|argument| locals.iter().all(|local| local.name.text != argument.0.text))
        {
            Some((parameter, ..)) => fail(
                alternative.pattern.span,
                format!(
                    "this alternative does not bind `{parameter}`; match it, or add `with {parameter} = ...`"
                ),
            ),
            None => Ok(term),
        }
    }
}

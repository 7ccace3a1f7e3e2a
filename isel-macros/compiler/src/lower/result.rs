//! Results and meanings: what is built, as opposed to what is matched.

use super::context::{Bound, Local, Lowering, Mode, ScopeId};
use super::operation::{Arguments, positional};
use crate::diagnostics::{Outcome, counted, fail};
use crate::machine::Callee;
use crate::syntax::{Expr, ExprKind, Name, OpAttribute};
use isel_ops::describe::{Binding, Term, TermId, TermKind};
use isel_ops::signature::Effect;
use isel_ops::{Op, Type};

impl<'a> Lowering<'a> {
    /// An expression that gives exactly one value.
    pub fn value(&mut self, expr: &'a Expr, scope: ScopeId) -> Outcome<TermId> {
        match self.values(expr, scope)?[..] {
            [term] => Ok(term),
            [] => fail(expr.span, "this has no result, but a value is needed"),
            ref several => fail(
                expr.span,
                format!("this has {} results, but one is needed; pick it with `.0`", several.len()),
            ),
        }
    }

    pub fn values(&mut self, expr: &'a Expr, scope: ScopeId) -> Outcome<Vec<TermId>> {
        let span = expr.span;
        let term = match &expr.kind {
            ExprKind::Integer(_) | ExprKind::Float(_) => self.literal(expr, false)?,
            ExprKind::Name(name) => self.name(name, scope)?,
            ExprKind::Transform(_) if self.mode == Mode::Meaning => {
                return fail(span, "a meaning is made of operations, without Rust code");
            }
            ExprKind::Transform(rust) => {
                let call = self.call(rust, scope)?;
                self.number(TermKind::Transform(call), false, span)?
            }
            ExprKind::Typed(inner, ty) => {
                let term = self.value(inner, scope)?;
                self.annotate(term, ty, scope)?;
                term
            }
            ExprKind::Output(inner, index) => {
                let results = self.values(inner, scope)?;
                let picked = usize::try_from(index.value).ok().and_then(|index| results.get(index));
                *picked.map_or_else(
                    || {
                        fail(
                            index.span,
                            format!("this has only {}", counted(results.len(), "result")),
                        )
                    },
                    Ok,
                )?
            }
            ExprKind::Tuple(members) => {
                return members.iter().map(|member| self.value(member, scope)).collect();
            }
            ExprKind::Block(statements, last) => {
                for (names, statement) in statements {
                    self.statement(names, statement, scope)?;
                }
                return self.values(last, scope);
            }
            ExprKind::Call { name, attributes, arguments, .. } => {
                return self.apply(name, attributes, arguments, scope);
            }
            ExprKind::Wildcard | ExprKind::Named(..) => {
                return fail(span, "this can stand only in a pattern");
            }
            ExprKind::Marked(_, inner) if self.mode != Mode::Select => self.value(inner, scope)?,
            _ if self.mode != Mode::Select => {
                return fail(
                    span,
                    "registers and their parts can stand only in the result of a `rule`",
                );
            }
            ExprKind::Marked(binding, inner) => self.materialize(*binding, inner, scope)?,
            ExprKind::Cast(inner, class) => self.copy_to(inner, class, scope)?,
            ExprKind::Part(inner, part) => self.extract(inner, part, scope)?,
            ExprKind::Sequence { class, parts, rest } => {
                self.sequence(class, parts, rest.as_deref(), scope)?
            }
        };
        Ok(vec![term])
    }

    fn statement(&mut self, names: &[Name], statement: &'a Expr, scope: ScopeId) -> Outcome<()> {
        let results = self.values(statement, scope)?;
        if !names.is_empty() && names.len() != results.len() {
            return fail(
                statement.span,
                format!(
                    "this has {}, but `let` binds {}",
                    counted(results.len(), "result"),
                    names.len()
                ),
            );
        }
        names
            .iter()
            .zip(results)
            .try_for_each(|(name, term)| self.bind(name, Bound::Term(term), scope))
    }

    fn name(&mut self, name: &Name, scope: ScopeId) -> Outcome<TermId> {
        let register =
            self.machine.registers.find(&name.text).filter(|_| self.mode == Mode::Select);
        match (self.lookup(name, scope)?, name.text.as_str(), register) {
            (Some(Bound::Term(term)), ..) => Ok(term),
            (Some(_), ..) => fail(
                name.span,
                format!(
                    "`{name}` is a condition; turn it into a number with Rust code, as in `{{ code({name}) }}`"
                ),
            ),
            (None, "undef", _) => self.push_typed(TermKind::Undefined, false, name.span),
            (None, "noreg", _) if self.mode == Mode::Select => {
                self.push(TermKind::NoRegister, None, false, name.span)
            }
            (None, _, Some(register)) => {
                self.push(TermKind::Register(register), None, false, name.span)
            }
            (None, "scratch", _) if self.mode == Mode::Select => {
                match self.terms.iter().position(|term| term.kind == TermKind::Scratch) {
                    Some(term) => Ok(term),
                    None => self.push(TermKind::Scratch, None, false, name.span),
                }
            }
            _ => Err(self.unbound(name, scope)),
        }
    }

    fn apply(
        &mut self,
        name: &'a Name,
        attributes: &'a [OpAttribute],
        arguments: &'a Arguments,
        scope: ScopeId,
    ) -> Outcome<Vec<TermId>> {
        let selects = self.mode == Mode::Select;
        if name.text == "pool" && selects {
            let is_constant =
                |kind: &TermKind| matches!(kind, TermKind::Input { binding: Binding::Const, .. });
            let constant = self.only_operand(
                name,
                arguments,
                scope,
                |terms, term| match &term.kind {
                    TermKind::Operation { op: Op::SPLAT, operands, .. } => {
                        term.matched && is_constant(&terms[operands[0]].kind)
                    }
                    kind => is_constant(kind),
                },
                "a `const` of the pattern, or a `splat` of one",
            )?;
            let fits = |ty: Type| ty.bits() <= 256;
            self.types.restrict(self.var(constant, name.span)?, name.span, fits, || {
                "a constant in the pool has up to 256 bits".to_owned()
            })?;
            return Ok(vec![self.push(TermKind::Pooled(constant), None, false, name.span)?]);
        }
        match self.machine.callee(name, if selects { "instruction" } else { "operation" })? {
            Callee::Operation(op) if let Some(parts) = self.machine.parts_of(op) => {
                match selects && attributes.is_empty() {
                    true => self.instruction(parts, name, arguments, scope),
                    false => fail(
                        name.span,
                        format!(
                            "`{name}` is an operand; only the result of a `rule` can give its parts"
                        ),
                    ),
                }
            }
            Callee::Operation(op) => {
                self.check_buildable(op, name)?;
                let (term, results) =
                    self.operation(op, (name, attributes, arguments), scope, false)?;
                if selects {
                    self.require_class(term, name.span)?;
                }
                Ok(results)
            }
            _ if !attributes.is_empty() => fail(name.span, "only operations take attributes"),
            Callee::Fragment(index) => self.substitute(index, name, arguments, scope),
            _ if !selects => fail(
                name.span,
                format!("`{name}` is not an operation; only the result of a `rule` can use it"),
            ),
            Callee::Instruction(index) => self.instruction(index, name, arguments, scope),
            Callee::Relocation(relocation) => {
                let is_symbol = |_: &[Term], term: &Term| {
                    matches!(
                        term.kind,
                        TermKind::Input { binding: Binding::Symbol, .. } | TermKind::Pooled(_)
                    )
                };
                let symbol = self.only_operand(name, arguments, scope, is_symbol, "a symbol")?;
                Ok(vec![self.push(
                    TermKind::Relocated { symbol, relocation },
                    None,
                    false,
                    name.span,
                )?])
            }
        }
    }

    fn only_operand(
        &mut self,
        name: &Name,
        arguments: &'a Arguments,
        scope: ScopeId,
        suits: impl Fn(&[Term], &Term) -> bool,
        wanted: &str,
    ) -> Outcome<TermId> {
        positional(name, arguments, 1).map(drop)?;
        let term = self.value(&arguments[0].1, scope)?;
        if suits(&self.terms, &self.terms[term]) {
            Ok(term)
        } else {
            fail(arguments[0].1.span, format!("`{name}` takes {wanted}"))
        }
    }

    fn check_buildable(&self, op: Op, name: &Name) -> Outcome<()> {
        let shape = self.machine.shape(op);
        match self.mode {
            Mode::Select if shape.traits.effect > Effect::Traps || shape.results.len() != 1 => {
                fail(
                    name.span,
                    format!(
                        "`{name}` has an effect; the result of a `rule` can name only pure operations, so use `expand`"
                    ),
                )
            }
            Mode::Expand if matches!(op, Op::CALL | Op::TAIL_CALL | Op::RET) => {
                fail(name.span, format!("only the core makes `{name}`"))
            }
            _ => Ok(()),
        }
    }

    /// A fragment with one plain alternative can be built as well as matched.
    fn substitute(
        &mut self,
        index: usize,
        name: &Name,
        arguments: &'a Arguments,
        caller: ScopeId,
    ) -> Outcome<Vec<TermId>> {
        let fragment = self.machine.fragments[index].1;
        if !matches!(&fragment.alternatives[..], [only] if only.guard.is_none() && only.with.is_empty())
        {
            return fail(
                name.span,
                format!(
                    "`{name}` has alternatives, a guard or `with`, so only a pattern can use it"
                ),
            );
        }
        let mut locals = Vec::new();
        for (parameter, argument) in
            fragment.parameters.iter().zip(positional(name, arguments, fragment.parameters.len())?)
        {
            locals.push(Local {
                name: parameter.clone(),
                bound: Bound::Term(self.value(argument, caller)?),
                used: true,
            });
        }
        self.inline(index, name, arguments, caller, |lowering, alternative, scope| {
            (lowering.scopes[scope].locals, lowering.scopes[scope].arguments) =
                (locals, Vec::new());
            lowering.values(&alternative.pattern, scope)
        })
    }
}

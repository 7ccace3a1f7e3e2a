//! The state of lowering one body: its terms, their types, and the names in scope.

use super::choices::Choices;
use super::operation::condition_hint;
use super::types::{Solver, Var, spell};
use crate::diagnostics::{Outcome, Problem, fail, suggestion};
use crate::machine::{Machine, declared_twice};
use crate::syntax::{Expr, ExprKind, Name, Rust};
use isel_ops::Type;
use isel_ops::describe::{
    Binding, Body, Call, Guard, HookId, Narrow, Part, Term, TermId, TermKind, View,
};
use proc_macro2::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Select,
    Expand,
    Meaning,
}

#[derive(Clone, Copy)]
pub enum Bound<'a> {
    Term(TermId),
    /// The condition of this compare.
    Cond(TermId),
    /// A fragment's `with`, which is lowered if something uses it.
    Lazy(&'a Expr, ScopeId),
}

pub struct Local<'a> {
    pub name: Name,
    pub bound: Bound<'a>,
    pub used: bool,
}

pub type ScopeId = usize;

#[derive(Default)]
pub struct Scope<'a> {
    pub set: usize,
    /// For a fragment in a pattern, the set and the span of its call.
    pub call: Option<(usize, Span)>,
    pub locals: Vec<Local<'a>>,
    /// A fragment's parameters, with the caller's arguments and scope.
    pub arguments: Vec<(&'a Name, &'a Expr, ScopeId)>,
    /// How the operands of an instruction are bound when its meaning is a pattern.
    pub declared: Vec<(&'a Name, Binding)>,
    /// Each type variable, and a term that has it.
    pub variables: Vec<(String, TermId)>,
}

/// Fragments that use fragments can double a pattern at each level.
const MAX_TERMS: usize = 2048;

pub struct Lowering<'a> {
    pub machine: &'a Machine<'a>,
    pub mode: Mode,
    /// The rule is a combine, which sees nodes before they are canonical.
    pub combines: bool,
    pub terms: Vec<Term>,
    pub spans: Vec<Span>,
    pub spots: Vec<(Part, usize, Span)>,
    pub types: Solver<'a>,
    pub scopes: Vec<Scope<'a>>,
    pub guards: Vec<Guard>,
    pub choices: &'a mut Choices,
    /// The fragments that are being inlined.
    pub inlining: Vec<usize>,
    /// Literals as they were written, to be checked once their types are known.
    pub literals: Vec<(TermId, &'a ExprKind)>,
}

impl<'a> Lowering<'a> {
    pub fn new(machine: &'a Machine<'a>, mode: Mode, set: usize, choices: &'a mut Choices) -> Self {
        Lowering {
            machine,
            mode,
            combines: false,
            terms: Vec::new(),
            spans: Vec::new(),
            spots: Vec::new(),
            types: Solver::new(machine),
            scopes: vec![Scope { set, ..Scope::default() }],
            guards: Vec::new(),
            choices,
            inlining: Vec::new(),
            literals: Vec::new(),
        }
    }

    pub fn push(
        &mut self,
        kind: TermKind,
        ty: Option<Var>,
        matched: bool,
        span: Span,
    ) -> Outcome<TermId> {
        if self.terms.len() == MAX_TERMS {
            return fail(span, format!("a rule may have {MAX_TERMS} terms"));
        }
        if let Some(var) = ty {
            self.types.get(var).marks.matched |= matched;
        }
        self.terms.push(Term { kind, ty, matched });
        self.spans.push(span);
        Ok(self.terms.len() - 1)
    }

    /// A term with a type variable of its own.
    pub fn push_typed(&mut self, kind: TermKind, matched: bool, span: Span) -> Outcome<TermId> {
        let var = self.types.fresh(span);
        self.push(kind, Some(var), matched, span)
    }

    /// A literal or a transform.
    pub fn number(&mut self, kind: TermKind, matched: bool, span: Span) -> Outcome<TermId> {
        let var = self.types.fresh(span);
        self.types.restrict(var, span, |ty| !ty.is_vector(), String::new)?;
        self.push(kind, Some(var), matched, span)
    }

    pub fn literal(&mut self, expr: &'a Expr, matched: bool) -> Outcome<TermId> {
        let value = if let ExprKind::Integer(value) = expr.kind { value as i64 } else { 0 };
        let term = self.number(TermKind::Literal(value), matched, expr.span)?;
        self.literals.push((term, &expr.kind));
        if let ExprKind::Float(_) = expr.kind {
            let var = self.var(term, expr.span)?;
            self.types
                .restrict(var, expr.span, Type::is_float, || "expected a float".to_owned())?;
        }
        Ok(term)
    }

    pub fn var(&self, term: TermId, span: Span) -> Outcome<Var> {
        self.terms[term].ty.ok_or_else(|| match self.terms[term].kind {
            TermKind::Operation { .. } => Problem::new(span, "this operation has no value"),
            TermKind::Input { .. } => Problem::new(span, "this is a block, not a value"),
            _ => Problem::new(
                span,
                "this is a machine operand: it has no type, and only an instruction can take it",
            ),
        })
    }

    /// `term: name`.
    pub fn annotate(&mut self, term: TermId, name: &Name, scope: ScopeId) -> Outcome<()> {
        let var = self.var(term, self.spans[term])?;
        if !name.is_type_variable() {
            let ty = self.machine.resolve_type(name)?;
            let is_register = matches!(
                self.terms[term].kind,
                TermKind::Operation { .. } | TermKind::Input { binding: Binding::Value, .. }
            );
            if self.terms[term].matched
                && is_register
                && ty != Type::FLAGS
                && self.machine.home(ty, false).is_none()
            {
                let message = format!(
                    "no class holds {ty}, so the builder leaves no such value to match; add it to a class"
                );
                return Err(self.types.contradiction(Problem::new(name.span, message)));
            }
            return self.types.require(var, name.span, ty);
        }
        match self.scopes[scope].variables.iter().find(|variable| variable.0 == name.text) {
            Some(&(_, other)) => self.types.unify(var, self.var(other, name.span)?, name.span),
            None => {
                self.types.get(var).marks.named = true;
                self.scopes[scope].variables.push((name.text.clone(), term));
                Ok(())
            }
        }
    }

    /// Binds a new name. A fragment's parameter also binds the caller's argument, which is a name.
    pub fn bind(&mut self, name: &Name, bound: Bound<'a>, scope: ScopeId) -> Outcome<()> {
        if let Some(earlier) =
            self.scopes[scope].locals.iter().find(|local| local.name.text == name.text)
        {
            return Err(declared_twice(name, earlier.name.span));
        }
        let argument = self.argument(name, scope);
        if name.text != "_" {
            self.scopes[scope].locals.push(Local {
                name: name.clone(),
                bound,
                used: argument.is_some(),
            });
        }
        let Some((mut argument, caller)) = argument else { return Ok(()) };
        while let ExprKind::Marked(_, inner) = &argument.kind {
            argument = inner;
        }
        match &argument.kind {
            ExprKind::Wildcard => Ok(()),
            ExprKind::Name(outer) => self.bind(outer, bound, caller),
            _ => Err(Problem::new(argument.span, "this argument must be a name")
                .note(name.span, "the fragment gives it a value here")),
        }
    }

    pub fn argument(&self, name: &Name, scope: ScopeId) -> Option<(&'a Expr, ScopeId)> {
        self.scopes[scope]
            .arguments
            .iter()
            .find(|argument| argument.0.text == name.text)
            .map(|&(_, expr, caller)| (expr, caller))
    }

    /// What a name is bound to, if it is. This counts as a use.
    pub fn lookup(&mut self, name: &Name, scope: ScopeId) -> Outcome<Option<Bound<'a>>> {
        let Some(index) =
            self.scopes[scope].locals.iter().rposition(|local| local.name.text == name.text)
        else {
            return Ok(None);
        };
        self.scopes[scope].locals[index].used = true;
        if let Bound::Lazy(expr, home) = self.scopes[scope].locals[index].bound {
            // While it is being lowered, the name stands for nothing.
            let text = std::mem::take(&mut self.scopes[scope].locals[index].name.text);
            let term = self.value(expr, home)?;
            let local = &mut self.scopes[scope].locals[index];
            (local.name.text, local.bound) = (text, Bound::Term(term));
        }
        Ok(Some(self.scopes[scope].locals[index].bound))
    }

    pub fn unbound(&self, name: &Name, scope: ScopeId) -> Problem {
        if self.machine.broken.0.contains("*") {
            return Problem::silent();
        }
        let locals = self.scopes[scope].locals.iter().map(|local| local.name.text.as_str());
        let hint = suggestion(
            &name.text,
            locals.chain(self.machine.registers.texts().filter(|_| name.text.len() > 2)),
        );
        let hint = if hint.is_empty() { "; bind it in the pattern, or with `let`" } else { &hint };
        Problem::new(name.span, format!("`{name}` is not bound{hint}"))
    }

    fn unused(&self, scope: ScopeId) -> impl Iterator<Item = &Local<'a>> {
        self.scopes[scope]
            .locals
            .iter()
            .filter(|local| !local.used && !local.name.text.starts_with('_'))
    }

    pub fn check_unused(&self, scope: ScopeId) -> Outcome<()> {
        self.check_conditions(scope)?;
        self.unused(scope).next().map_or(Ok(()), |Local { name, .. }| {
            fail(name.span, format!("`{name}` is never used; write `_` if it does not matter"))
        })
    }

    /// A misspelt condition is a name for any condition, which nothing then uses.
    pub fn check_conditions<'s>(&'s self, scope: ScopeId) -> Outcome<()> {
        let as_condition = |local: &'s Local| match local.bound {
            Bound::Cond(compare) => Some((&local.name, self.terms[compare].kind.op()?)),
            _ => None,
        };
        self.unused(scope).find_map(as_condition).map_or(Ok(()), |(name, compare)| {
            let hint = condition_hint(self.machine.shape(compare).traits.attributes, &name.text);
            let hint =
                if hint.is_empty() { "; leave it out to match all conditions" } else { &hint };
            fail(
                name.span,
                format!("`{name}` is no condition, and as a name it is never used{hint}"),
            )
        })
    }

    /// Resolves the names that a piece of Rust mentions.
    pub fn call(&mut self, rust: &Rust, scope: ScopeId) -> Outcome<Call> {
        let mut arguments = Vec::new();
        for (name, view) in &rust.parameters {
            let variable = self.scopes[scope]
                .variables
                .iter()
                .find(|variable| *view == View::Type && variable.0 == name.text);
            let bound = match variable {
                Some(&(_, term)) => Bound::Term(term),
                None => self.lookup(name, scope)?.ok_or_else(|| self.unbound(name, scope))?,
            };
            let (Bound::Term(term) | Bound::Cond(term)) = bound else {
                return Err(self.unbound(name, scope));
            };
            let suits = match (view, &self.terms[term].kind) {
                (View::Cond, _) => matches!(bound, Bound::Cond(_)),
                _ if matches!(bound, Bound::Cond(_)) => false,
                (
                    View::Const,
                    TermKind::Input { binding: Binding::Const, .. }
                    | TermKind::Literal(_)
                    | TermKind::Transform(_),
                ) => true,
                (View::Address, TermKind::Input { binding: Binding::Symbol, .. })
                | (View::Type, _) => true,
                (View::Known, _) => self.terms[term].matched && self.terms[term].ty.is_some(),
                _ => false,
            };
            if !suits {
                let message = format!(
                    "Rust code cannot read `{name}` as the pattern binds it; a constant from a fragment is written `const {name}`"
                );
                return fail(name.span, message);
            }
            arguments.push((*view, term));
        }
        let hook = HookId { set: self.scopes[scope].set, index: rust.hook };
        Ok(Call { hook, arguments, reads_cpu: rust.reads_cpu })
    }

    /// Settles all types, and checks what depends on them.
    pub fn finish(&mut self, results: Vec<TermId>) -> Outcome<Body> {
        self.settle_memory_types()?;
        if self.combines && self.scopes[0].set == self.machine.shared_set {
            self.suit_literals()?;
        }
        self.types.propagate()?;
        self.types.prefer_scalars()?;
        let mut roots: Vec<Var> = Vec::new();
        for term in 0..self.terms.len() {
            let Some(var) = self.terms[term].ty.map(|var| self.types.find(var)) else { continue };
            if !roots.contains(&var) {
                self.check_ambiguity(var, self.spans[term])?;
                roots.push(var);
            }
        }
        for (term, written) in self.literals.clone() {
            self.settle_literal(term, written)?;
        }
        let renumber = |term: &Term| Term {
            ty: term.ty.and_then(|var| roots.iter().position(|&root| root == self.types.find(var))),
            ..term.clone()
        };
        Ok(Body {
            terms: self.terms.iter().map(renumber).collect(),
            types: roots.iter().map(|&var| self.types.types(var)).collect(),
            results,
        })
    }

    /// A shared combine applies to the types that hold its literals.
    fn suit_literals(&mut self) -> Outcome<()> {
        for (term, written) in self.literals.clone() {
            let (Some(var), &ExprKind::Integer(value)) = (self.terms[term].ty, written) else {
                continue;
            };
            let is_open = self.types.types(var).len() > 1;
            let holds = |ty: Type| !ty.is_vector() && (!is_open || ty.bits() > 1 || value <= 0);
            self.types.restrict(var, self.spans[term], holds, String::new)?;
        }
        Ok(())
    }

    /// `load<i32>` of an `i32` is a plain load; of other types, an extending one.
    fn settle_memory_types(&mut self) -> Outcome<()> {
        for term in 0..self.terms.len() {
            let TermKind::Operation { op, operands, attributes } = &self.terms[term].kind else {
                continue;
            };
            let (Narrow::Exactly(narrow), Some(var)) = (
                attributes.narrow,
                self.terms[term].ty.or_else(|| self.terms[*operands.first()?].ty),
            ) else {
                continue;
            };
            if self.types.types(var) != [narrow] || *op == isel_ops::Op::SEXT_IN {
                self.types.restrict(
                    var,
                    self.spans[term],
                    |ty| ty != narrow,
                    || format!("expected an integer wider than {narrow}"),
                )?;
            } else if let TermKind::Operation { attributes, .. } = &mut self.terms[term].kind {
                attributes.narrow = Narrow::Same;
            }
        }
        Ok(())
    }

    fn check_ambiguity(&mut self, var: Var, span: Span) -> Outcome<()> {
        let (types, variable) = (self.types.types(var), self.types.get(var).clone());
        let marks = variable.marks;
        let is_ambiguous = match self.mode {
            _ if types.len() == 1 => false,
            Mode::Meaning if marks.named || (marks.in_class && !marks.sensitive) => false,
            _ if marks.matched => marks.in_class && marks.sensitive && !marks.named,
            // A number that only Rust code reads.
            _ if !marks.in_operation && !marks.in_class => {
                return self.types.require(var, span, Type::I64);
            }
            _ => true,
        };
        if !is_ambiguous {
            return Ok(());
        }
        let shown = if types.len() > 5 { "of many types".to_owned() } else { spell(&types) };
        let problem = Problem::new(
            span,
            format!("ambiguous type: this could be {shown}; say which, as in `x: {}`", types[0]),
        );
        Err(problem.note(variable.reason, "this allows more than one"))
    }

    fn settle_literal(&mut self, term: TermId, written: &ExprKind) -> Outcome<()> {
        let (span, types) = (
            self.spans[term],
            self.terms[term].ty.map(|var| self.types.types(var)).unwrap_or_default(),
        );
        let value = match (written, &types[..]) {
            (&ExprKind::Float(value), _) if value.to_bits() == 0 => 0,
            (&ExprKind::Float(value), [Type::F64]) => value.to_bits() as i64,
            (&ExprKind::Float(value), [Type::F32]) => (value as f32).to_bits() as i32 as i64,
            (&ExprKind::Integer(value), _) => {
                // A pattern compares sign-extended bits, so for several types the sign must be clear.
                let signed_only = self.terms[term].matched && types.len() > 1;
                let fits = |ty: &Type| {
                    let bits = ty.bits().min(64);
                    value >= -(1 << (bits - 1))
                        && value < 1 << (bits - (signed_only || ty.bits() > 64) as u32)
                };
                if let Some(ty) = types.iter().find(|ty| !fits(ty)) {
                    return fail(span, format!("the constant {value} does not fit in {ty}"));
                }
                if let [only] = types[..] {
                    isel_ops::Const::new(value as i64, only.bits()).signed()
                } else {
                    value as i64
                }
            }
            _ => {
                return fail(
                    span,
                    "a float literal other than 0.0 must be either f32 or f64; write other floats as their bits",
                );
            }
        };
        self.terms[term].kind = TermKind::Literal(value);
        Ok(())
    }
}

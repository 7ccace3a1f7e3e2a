//! From syntax to typed rules: names, fragments, types, subregisters and effects.

mod choices;
mod context;
pub mod effects;
mod joint;
mod machine_terms;
mod meaning;
pub mod operation;
mod pattern;
mod result;
mod types;

pub use meaning::state_meanings;

use crate::diagnostics::{
    Diagnostics, Instance, Outcome, Problem, Severity, counted, fail, position,
};
use crate::machine::{Callee, Instruction, Machine, Source, declared_twice, sources};
use crate::syntax::{self, Expr, ExprKind, ItemKind, Name, RuleResult, Set};
use choices::Choices;
use context::{Lowering, Mode};
use isel_ops::describe::{
    Action, Binding, Body, Guard, Origin, Part, Place, Rule, TermId, TermKind,
};
use isel_ops::signature::Effect;
use isel_ops::{Features, Op, Type};
use machine_terms::Sort;
use proc_macro2::Span;
use std::collections::HashMap;

/// Fragments within one pattern multiply their alternatives.
const MAX_ALTERNATIVES: usize = 1024;

/// A typed rule, with what errors about it need.
pub struct Lowered {
    pub rule: Rule,
    /// The name as it is written.
    pub name: Name,
    /// Alternatives of one instance of a rule have the same number here.
    pub written: usize,
    pub instance: Option<Instance>,
    /// The set and the span of each part of the pattern.
    pub spots: Vec<(Part, usize, Span)>,
}

impl Lowered {
    pub fn is_shared(&self) -> bool {
        matches!(self.rule.origin, Origin::Shared | Origin::AnyWidth)
    }

    /// A check of a literal does not depend on the input.
    pub fn is_guarded(&self) -> bool {
        let is_fixed = |guard: &Guard| matches!(guard, Guard::Fits { term, .. } if matches!(self.rule.body.terms[*term].kind, TermKind::Literal(_)));
        !self.rule.guards.iter().all(is_fixed)
            || self.rule.body.terms.iter().any(|term| term.matched && term.kind.is_aligned())
    }

    pub fn problem(&self, message: String) -> Problem {
        Problem::new(self.name.span, message).in_instance(self.instance.as_ref())
    }
}

/// All rules, in the order of their declaration. The last set is the shared one.
pub fn lower_rules<'s>(
    machine: &mut Machine<'s>,
    sets: &'s [Set],
    diagnostics: &mut Diagnostics,
) -> Vec<Lowered> {
    check_fragments(machine, diagnostics);
    let machine = &*machine;
    let mut names: HashMap<(usize, &str), Span> = HashMap::new();
    let mut lowered = Vec::new();
    let mut written = 0;
    let mut instructions =
        machine.instructions.iter().filter(|it| !it.syntax.is_compound).peekable();
    for source in sources(sets) {
        let is_shared = source.set + 1 == sets.len();
        let instruction =
            instructions.next_if(|instruction| std::ptr::eq(instruction.source.item, source.item));
        let mut lower = |rule: &syntax::Rule, origin| {
            written += 1;
            members(Job {
                machine,
                source,
                rule,
                instruction,
                origin,
                written,
                pattern: &rule.pattern,
                joint: None,
            })
        };
        let outcome = match (&source.item.kind, instruction) {
            (ItemKind::Rule(rule), _) if is_shared => {
                let origin =
                    if source.item.has("any_width") { Origin::AnyWidth } else { Origin::Shared };
                // It does not apply to a target that lacks its types.
                lower(rule, origin).or_else(|problem| {
                    if problem.severity == Severity::Error { Err(problem) } else { Ok(Vec::new()) }
                })
            }
            (ItemKind::Rule(rule), _) => {
                match *names.entry((source.set, &rule.name.text)).or_insert(rule.name.span) {
                    earlier if position(earlier) != position(rule.name.span) => {
                        Err(declared_twice(&rule.name, earlier))
                    }
                    _ if source.item.has("approximate") => lower(rule, Origin::Approximate),
                    _ => lower(rule, Origin::Written),
                }
            }
            (ItemKind::Operation(operation), None)
                if !diagnostics.has_failed()
                    && let Some(rule) = meaning::expansion_of(operation) =>
            {
                lower(&rule, Origin::Meaning)
            }
            (_, Some(instruction)) if !instruction.is_broken => {
                meaning::rules_of(machine, instruction)
                    .and_then(|rules| {
                        rules
                            .iter()
                            .map(|rule| lower(rule, Origin::Meaning))
                            .collect::<Outcome<Vec<_>>>()
                    })
                    .map(|rules| rules.into_iter().flatten().collect())
            }
            _ => continue,
        };
        lowered.extend(
            diagnostics
                .take(outcome.map_err(|problem| problem.in_instance(source.item.instance.as_ref())))
                .into_iter()
                .flatten(),
        );
    }
    lowered
}

/// Checks each fragment on its own, so that its mistakes are reported once and in its own terms.
fn check_fragments(machine: &mut Machine, diagnostics: &mut Diagnostics) {
    for index in 0..machine.fragments.len() {
        let (source, fragment) = machine.fragments[index];
        let name = &fragment.name;
        let arguments: Vec<_> = fragment
            .parameters
            .iter()
            .map(|_| (None, Expr { kind: ExprKind::Wildcard, span: name.span }))
            .collect();
        let (mut choices, mut is_broken) = (Choices::default(), false);
        for _ in 0..MAX_ALTERNATIVES {
            let mut lowering = Lowering::new(machine, Mode::Select, source.set, &mut choices);
            let checked =
                lowering.inline(index, name, &arguments, 0, |lowering, alternative, scope| {
                    lowering.alternative(alternative, scope)?;
                    alternative
                        .with
                        .iter()
                        .try_for_each(|(name, _)| lowering.lookup(name, scope).map(drop))?;
                    lowering.check_unused(scope)
                });
            if let Some(problem) =
                checked.err().filter(|problem| problem.severity != Severity::Types)
            {
                diagnostics.report(
                    choices
                        .place(problem, machine)
                        .within(Some(&format!("the fragment `{name}`")))
                        .in_instance(source.item.instance.as_ref()),
                );
                is_broken = true;
            }
            if !choices.advance() {
                break;
            }
        }
        // From here on its users fail silently, the other fragments of a cycle among them.
        machine.broken_fragments.extend(is_broken.then_some(index));
    }
}

#[derive(Clone, Copy)]
struct Job<'a> {
    machine: &'a Machine<'a>,
    source: Source<'a>,
    rule: &'a syntax::Rule,
    /// The instruction whose meaning the rule restates.
    instruction: Option<&'a Instruction<'a>>,
    origin: Origin,
    written: usize,
    /// The rule's pattern, or one of its members.
    pattern: &'a Expr,
    /// The operations of all members, and the position of this one.
    joint: Option<(&'a [Op], usize)>,
}

/// A pattern of several members gives rules for each.
fn members(job: Job) -> Outcome<Vec<Lowered>> {
    let members = match &job.pattern.kind {
        ExprKind::Tuple(members) if !members.is_empty() => members,
        _ => return alternatives(&job),
    };
    if !matches!(job.rule.result, RuleResult::Select(_)) {
        return fail(job.pattern.span, "only a `rule` can match several operations at once");
    }
    let operations = joint::joint_operations(job.machine, members)?;
    let of_member = |(position, pattern)| {
        alternatives(&Job { pattern, joint: Some((&operations, position)), ..job })
    };
    Ok(members
        .iter()
        .enumerate()
        .map(of_member)
        .collect::<Outcome<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// One typed rule for each combination of alternatives whose types fit.
fn alternatives(job: &Job) -> Outcome<Vec<Lowered>> {
    let (mut all, mut misfit, mut choices) = (Vec::new(), None, Choices::default());
    for count in 0.. {
        if count == MAX_ALTERNATIVES {
            return fail(
                job.rule.name.span,
                format!("the fragments of a rule may combine in {MAX_ALTERNATIVES} ways"),
            );
        }
        let mode = if matches!(job.rule.result, RuleResult::Select(_)) {
            Mode::Select
        } else {
            Mode::Expand
        };
        let mut lowering = Lowering::new(job.machine, mode, job.source.set, &mut choices);
        lowering.combines = matches!(job.rule.result, RuleResult::Combine(_));
        let outcome = lower_rule(&mut lowering, job);
        let explain = |problem| {
            let context = choices
                .describe(job.machine)
                .map(|taken| format!("`{}`, with {taken}", job.rule.name));
            choices.place(problem, job.machine).within(context.as_deref())
        };
        match outcome.map_err(explain) {
            Ok(lowered) => all.push(lowered),
            Err(problem) if problem.severity == Severity::Types => {
                misfit = misfit.or(Some(problem))
            }
            Err(problem) => return Err(problem),
        }
        if !choices.advance() {
            break;
        }
    }
    if all.len() > 1 {
        all.iter_mut()
            .enumerate()
            .for_each(|(index, lowered)| lowered.rule.name += &format!("#{}", index + 1));
    }
    misfit.filter(|_| all.is_empty()).map_or(Ok(all), Err)
}

fn lower_rule<'a>(lowering: &mut Lowering<'a>, job: &Job<'a>) -> Outcome<Lowered> {
    let Job { machine, source, rule: syntax, .. } = *job;
    if let Some(instruction) = job.instruction {
        let bindings = instruction.operands.iter().map(|&kind| meaning::binding_of(kind));
        lowering.scopes[0].declared =
            instruction.syntax.operands.iter().map(|operand| &operand.name).zip(bindings).collect();
    }
    let root = lowering.pattern(job.pattern, 0)?;
    if matches!(lowering.terms[root].kind, TermKind::Input { binding: Binding::Value, .. }) {
        return fail(
            job.pattern.span,
            "a pattern starts with an operation, a constant, a symbol or a slot",
        );
    }
    lowering.require_class(root, job.pattern.span)?;
    lowering.guard(syntax.guard.as_ref(), 0)?;
    let (mut action, mut results, mut joint) = (Action::Select, Vec::new(), Vec::new());
    if let (Some((operations, position)), RuleResult::Select(expr)) = (job.joint, &syntax.result) {
        let values = lowering.replacement(root, &vec![root; operations.len()], expr)?;
        results.push(values[position]);
        joint.extend(operations.iter().copied().zip(values));
    } else {
        (action, results) = lowering.rule_result(root, syntax)?;
    }
    match syntax.result {
        RuleResult::Library | RuleResult::Unsupported(_) => lowering.check_conditions(0)?,
        _ => lowering.check_unused(0)?,
    }
    let body = lowering.finish(results)?;
    let rank = |attribute| {
        source.item.arguments(attribute).next().map_or(Ok(0), |number: &Name| {
            number.text.parse().or_else(|_| fail(number.span, "a priority is a small integer"))
        })
    };
    let instance = source.item.instance.as_ref().filter(|_| job.origin != Origin::Meaning);
    let mut rule = Rule {
        name: instance.map_or_else(
            || syntax.name.text.clone(),
            |instance| format!("{}[{}]", syntax.name, values(&instance.values)),
        ),
        place: Place { set: source.set, line: syntax.name.span.start().line },
        origin: job.origin,
        action,
        priority: rank("priority")?,
        // What an operation is declared to equal is its last resort.
        preference: if matches!(source.item.kind, ItemKind::Operation(_)) {
            -1
        } else {
            rank("prefer")?
        },
        joint,
        features: machine.features_of(source.item)?
            | machine.feature_mask(source.item.arguments("needs"))?
            | job.instruction.map_or(Features::NONE, |instruction| instruction.features),
        body,
        root,
        guards: std::mem::take(&mut lowering.guards),
    };
    let spans = std::mem::take(&mut lowering.spans);
    if rule.action == Action::Select {
        check_existing_values(machine, &rule, &spans, syntax)?;
        check_features(machine, &rule, &spans)?;
    }
    effects::check(machine, &mut rule, &spans)?;
    Ok(Lowered {
        rule,
        name: syntax.name.clone(),
        written: job.written,
        instance: source.item.instance.clone(),
        spots: std::mem::take(&mut lowering.spots),
    })
}

/// `x,y` from `A = x, B = y`.
fn values(instance: &str) -> String {
    instance
        .split(", ")
        .map(|pair| pair.split_once(" = ").map_or(pair, |pair| pair.1))
        .collect::<Vec<_>>()
        .join(",")
}

/// The terms of the root's results.
pub fn root_results(body_terms: &[isel_ops::describe::Term], root: TermId) -> Vec<TermId> {
    let is_output = |&term: &TermId| {
        body_terms[term].matched
            && matches!(body_terms[term].kind, TermKind::Output { of, .. } if of == root)
    };
    let outputs: Vec<TermId> = (0..body_terms.len()).filter(is_output).collect();
    if outputs.is_empty() && body_terms[root].ty.is_some() { vec![root] } else { outputs }
}

impl<'a> Lowering<'a> {
    fn rule_result(
        &mut self,
        root: TermId,
        syntax: &'a syntax::Rule,
    ) -> Outcome<(Action, Vec<TermId>)> {
        let (wanted, span) = (root_results(&self.terms, root), syntax.pattern.span);
        let root_op = self.terms[root].kind.op();
        if root_op.is_some_and(|op| self.machine.parts_of(op).is_some())
            && !matches!(syntax.result, RuleResult::Select(_))
        {
            return fail(span, "only a `rule` can give the parts of an operand");
        }
        let kind = match &syntax.result {
            RuleResult::Unsupported(reason) => {
                return Ok((Action::Unsupported(reason.clone()), Vec::new()));
            }
            RuleResult::Select(expr) => {
                return Ok((Action::Select, self.replacement(root, &wanted, expr)?));
            }
            RuleResult::Expand(expr) => {
                return Ok((Action::Expand, self.replacement(root, &wanted, expr)?));
            }
            RuleResult::Combine(expr) => {
                let is_pure = |op| self.machine.shape(op).traits.effect <= Effect::Traps;
                let results = self.replacement(root, &wanted, expr)?;
                let mut ops = self.terms.iter().filter_map(|term| term.kind.op());
                if wanted.len() != 1 || root_op.is_none() || !ops.all(is_pure) {
                    return fail(
                        span,
                        "a combine replaces one value of operations without effects; write `expand`",
                    );
                }
                return Ok((Action::Combine, results));
            }
            RuleResult::Library if root_op.is_some_and(isel_ops::library::covers) => {
                TermKind::Library
            }
            RuleResult::Library => {
                return fail(span, "the run-time library has no function for this operation");
            }
            // That gives its two words as one integer.
            RuleResult::Build { .. } if wanted.len() > 1 && root_op != Some(Op::CMPXCHG_PAIR) => {
                return fail(span, "an expansion in Rust gives at most one value");
            }
            RuleResult::Build { call, emits } => {
                let emit = |name: &Name| match self.machine.callee(name, "operation")? {
                    Callee::Operation(op) => Ok(op),
                    _ => fail(name.span, format!("`{name}` is not an operation")),
                };
                TermKind::Build {
                    emits: emits.iter().map(emit).collect::<Outcome<_>>()?,
                    call: self.call(call, 0)?,
                }
            }
        };
        let term = self.push(kind, self.terms[root].ty, false, span)?;
        Ok((Action::Expand, wanted.iter().map(|_| term).collect()))
    }

    /// Lowers a result, and fits each of its values to that of the root.
    fn replacement(
        &mut self,
        root: TermId,
        wanted: &[TermId],
        expr: &'a Expr,
    ) -> Outcome<Vec<TermId>> {
        let results = self.values(expr, 0)?;
        let span = if let ExprKind::Block(_, last) = &expr.kind { last.span } else { expr.span };
        let uses_root = |term: &isel_ops::describe::Term| match &term.kind {
            TermKind::Materialized(inner) => *inner == root,
            TermKind::Operation { operands, .. } => operands.contains(&root),
            TermKind::Transform(_) | TermKind::Pooled(_) | TermKind::Relocated { .. } => false,
            other => other.inputs().contains(&root) && !matches!(self.sort(root), Sort::Immediate),
        };
        if results.contains(&root) || self.terms.iter().any(|term| !term.matched && uses_root(term))
        {
            return fail(span, "the result uses the very value that it is to compute");
        }
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        if results.len() != wanted.len() {
            return fail(
                span,
                format!(
                    "this has {}, but the pattern has {}; pick with `.0`, or list them as `(a, b)`",
                    counted(results.len(), "result"),
                    wanted.len()
                ),
            );
        }
        for (&result, &wanted) in results.iter().zip(wanted) {
            let var = self.var(wanted, span)?;
            let compound =
                self.terms[root].kind.op().filter(|&op| self.machine.parts_of(op).is_some());
            match self.sort(result) {
                Sort::Compound(op) if Some(op) == compound => {}
                _ if let Some(op) = compound => {
                    let name = self.machine.op_name(op);
                    return fail(
                        span,
                        format!("a rule for `{name}` gives its parts, as in `{name}(a, b)`"),
                    );
                }
                Sort::Compound(_) => {
                    return fail(span, "this is an operand, and only an instruction can take it");
                }
                _ if self.mode == Mode::Expand => {
                    self.types.unify(self.var(result, span)?, var, span)?
                }
                Sort::Value(_) if self.terms[result].matched => {}
                Sort::Value(own) => self.types.unify(own, var, span)?,
                Sort::Machine(class) => self.in_class(var, class, span)?,
                Sort::Flags(_) => self.types.require(var, span, Type::FLAGS)?,
                Sort::Physical(Some(register)) => {
                    let classes = &self.machine.classes.values;
                    let holders =
                        || classes.iter().filter(|class| class.registers.contains(&register));
                    let holds = |ty| {
                        holders().count() == 0 || holders().any(|class| class.types.contains(&ty))
                    };
                    self.types.restrict(var, span, holds, || {
                        format!(
                            "no class of `{}` holds the result",
                            self.machine.registers.name(register)
                        )
                    })?;
                }
                Sort::Undefined => {
                    return fail(span, "say which class is undefined, as in `undef as gpr`");
                }
                Sort::Immediate => {
                    return fail(
                        span,
                        "this is an immediate, but a register is needed; write `const` before it to put it in one",
                    );
                }
                Sort::Label | Sort::Physical(None) => {
                    return fail(span, "the result must be in a register");
                }
            }
        }
        Ok(results)
    }
}

/// A value that exists already can be the result only if its register can stand for the root's.
fn check_existing_values(
    machine: &Machine,
    rule: &Rule,
    spans: &[Span],
    syntax: &syntax::Rule,
) -> Outcome<()> {
    let body: &Body = &rule.body;
    let span =
        if let RuleResult::Select(expr) = &syntax.result { expr.span } else { syntax.name.span };
    for (&result, wanted) in body.results.iter().zip(root_results(&body.terms, rule.root)) {
        let (true, Some(own), Some(root)) =
            (body.terms[result].matched, body.terms[result].ty, body.terms[wanted].ty)
        else {
            continue;
        };
        for (own, root) in body
            .assignments()
            .take(MAX_ALTERNATIVES)
            .map(|types| (types[own], types[root]))
            .filter(|pair| pair.0 != pair.1)
        {
            let classes = (machine.home(own, false), machine.home(root, false));
            let message = match classes {
                (Some(a), Some(b)) if machine.classes[a].bits == machine.classes[b].bits => {
                    match machine.classes[a].file == machine.classes[b].file {
                        true => continue,
                        false => format!(
                            "{own} and {root} live in different register files; write `as {}` to copy it across",
                            machine.classes.name(b)
                        ),
                    }
                }
                _ => format!(
                    "this is {own}, which cannot stand for {root}: their sizes differ; take a part of it, or build a sequence around it"
                ),
            };
            return Err(Problem::new(span, message).note(spans[wanted], format!("this is {root}")));
        }
    }
    Ok(())
}

/// The features without which a rule cannot match: its own, and those that its types need.
pub fn implied_features(machine: &Machine, rule: &Rule) -> Features {
    let needed_by = |ty: &Type| {
        machine
            .classes
            .values
            .iter()
            .filter(|class| class.types.contains(ty))
            .map(|class| class.features)
            .reduce(|a, b| a & b)
    };
    let matched = (0..rule.body.terms.len()).filter(|&term| rule.body.terms[term].matched);
    let of_term = |term| {
        rule.body
            .types_of(term)
            .iter()
            .map(|ty| needed_by(ty).unwrap_or_default())
            .reduce(|a, b| a & b)
            .unwrap_or_default()
    };
    matched.map(of_term).fold(rule.features, |all, features| all | features)
}

fn check_features(machine: &Machine, rule: &Rule, spans: &[Span]) -> Outcome<()> {
    for (term, span) in rule.body.terms.iter().zip(spans) {
        let (name, needed) = match term.kind {
            TermKind::Instruction { index, .. } => (
                machine.instructions[index].syntax.name.text.as_str(),
                machine.instructions[index].features,
            ),
            TermKind::CopyTo { class, .. } | TermKind::Sequence { class, .. } => {
                (machine.classes.name(class), machine.classes[class].features)
            }
            _ => continue,
        };
        if !rule.features.contains(needed) && !implied_features(machine, rule).contains(needed) {
            let missing = machine.feature_names(needed.without(implied_features(machine, rule)));
            return fail(
                *span,
                format!(
                    "`{name}` needs a feature that this rule does not require; add `#[feature({missing})]`"
                ),
            );
        }
    }
    Ok(())
}

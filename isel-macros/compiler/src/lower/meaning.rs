//! The meanings of instructions, operations and relocations.

use super::choices::Choices;
use super::context::{Bound, Lowering, Mode};
use super::joint::joint_operations;
use crate::diagnostics::{Diagnostics, Outcome, counted, fail};
use crate::machine::{
    Callee, Effect, Instruction, Machine, OperandKind, Operation, Source, sources,
};
use crate::syntax::{Expr, ExprKind, ItemKind, MeaningSyntax, Name, Set};
use isel_ops::describe::{Binding, Body, Meaning, TermId, TermKind};
use isel_ops::signature::{Kind, Slot};
use isel_ops::{Op, Type};

/// Lowers each meaning, and derives the effects of instructions from theirs.
pub fn state_meanings<'s>(
    machine: &mut Machine<'s>,
    sets: &'s [Set],
    diagnostics: &mut Diagnostics,
) {
    let mut take = |source: Source, outcome: Outcome<Meaning>| {
        diagnostics
            .take(outcome.map_err(|problem| problem.in_instance(source.item.instance.as_ref())))
    };
    for index in 0..machine.operations.len() {
        let operation = &machine.operations[index];
        if let Some(meaning) = take(operation.source, of_operation(machine, operation, index)) {
            machine.operations[index].meaning = meaning;
        }
    }
    for index in 0..machine.instructions.len() {
        let instruction = &machine.instructions[index];
        let Some(meaning) = take(instruction.source, of_instruction(machine, instruction)) else {
            machine.instructions[index].is_broken = true;
            continue;
        };
        if let Meaning::Stated(body) = &meaning {
            let effects: Vec<Effect> = (0..body.terms.len())
                .flat_map(|term| super::effects::of_term(machine, body, term))
                .collect();
            if instruction.syntax.is_compound && !effects.is_empty() {
                let problem = fail(
                    instruction.syntax.name.span,
                    "an operand only computes a value; the instruction that has it may load or store",
                );
                machine.instructions[index].is_broken = take(instruction.source, problem).is_none();
                continue;
            }
            machine.instructions[index].effects.extend(effects);
        }
        machine.instructions[index].meaning = meaning;
    }
    for source in sources(sets) {
        if let ItemKind::Relocation { name, parameter, meaning, .. } = &source.item.kind
            && let Ok(Callee::Relocation(index)) = machine.callee(name, "")
            && let Some(meaning) = take(
                source,
                of_relocation(machine, source, parameter.as_ref().unwrap_or(name), meaning),
            )
        {
            machine.relocations[index].meaning = meaning;
        }
    }
}

/// The operands are bound already. `output` constrains the nth of `count` results.
fn lower<'a>(
    lowering: &mut Lowering<'a>,
    syntax: &'a MeaningSyntax,
    count: usize,
    output: impl Fn(&mut Lowering<'a>, usize, TermId, &Expr) -> Outcome<()>,
) -> Outcome<Meaning> {
    let expr = match syntax {
        MeaningSyntax::None => return Ok(Meaning::Opaque("no meaning is stated".to_owned())),
        MeaningSyntax::Opaque(reason) => return Ok(Meaning::Opaque(reason.clone())),
        MeaningSyntax::Rule(expr) | MeaningSyntax::Stated(expr) => expr,
    };
    stated(lowering, expr, count, output)
        .map_err(|problem| lowering.choices.place(problem, lowering.machine))
}

fn stated<'a>(
    lowering: &mut Lowering<'a>,
    expr: &'a Expr,
    count: usize,
    output: impl Fn(&mut Lowering<'a>, usize, TermId, &Expr) -> Outcome<()>,
) -> Outcome<Meaning> {
    let results = lowering.values(expr, 0)?;
    if results.len() != count {
        return fail(
            expr.span,
            format!(
                "this has {}, but the declaration has {count}; give a value for each, or hide one as `_: class`",
                counted(results.len(), "result")
            ),
        );
    }
    for (index, &term) in results.iter().enumerate() {
        output(lowering, index, term, expr)?;
    }
    lowering.check_unused(0)?;
    lowering.finish(results).map(Meaning::Stated)
}

impl Lowering<'_> {
    fn operand(&mut self, name: &Name, binding: Binding) -> Outcome<TermId> {
        let term = self.push_typed(
            TermKind::Input { name: name.text.clone(), binding },
            false,
            name.span,
        )?;
        if binding == Binding::Label {
            self.terms[term].ty = None;
        }
        self.bind(name, Bound::Term(term), 0)?;
        self.lookup(name, 0).map(|_| term)
    }

    fn of_kind(&mut self, term: TermId, kind: OperandKind, span: proc_macro2::Span) -> Outcome<()> {
        match kind {
            OperandKind::Compound(op) => {
                self.types.require(self.var(term, span)?, span, self.machine.compound_type(op)?)
            }
            OperandKind::Register { class, .. } | OperandKind::Fixed { class, .. } => {
                self.in_class(self.var(term, span)?, class, span)
            }
            OperandKind::Immediate(field) => {
                self.types.require(self.var(term, span)?, span, self.machine.fields[field].0.ty)
            }
            OperandKind::Flags(_) => self.types.require(self.var(term, span)?, span, Type::FLAGS),
            OperandKind::Label => Ok(()),
        }
    }
}

pub fn binding_of(kind: OperandKind) -> Binding {
    match kind {
        OperandKind::Immediate(_) => Binding::Const,
        OperandKind::Label => Binding::Label,
        _ => Binding::Value,
    }
}

fn of_instruction(machine: &Machine, instruction: &Instruction) -> Outcome<Meaning> {
    for position in (0..instruction.operands.len())
        .filter(|&position| instruction.syntax.operands[position].default.is_some())
    {
        let mut choices = Choices::default();
        let mut lowering =
            Lowering::new(machine, Mode::Select, instruction.source.set, &mut choices);
        lowering.instruction_operand(instruction, position, None)?;
        lowering.finish(Vec::new())?;
    }
    let mut choices = Choices::default();
    let mut lowering = Lowering::new(machine, Mode::Meaning, instruction.source.set, &mut choices);
    for (operand, &kind) in instruction.syntax.operands.iter().zip(&instruction.operands) {
        let term = lowering.operand(&operand.name, binding_of(kind))?;
        if let MeaningSyntax::Rule(_) | MeaningSyntax::Stated(_) = instruction.syntax.meaning {
            lowering.of_kind(term, kind, operand.kind.span)?;
        }
    }
    let visible = instruction.visible_results();
    lower(
        &mut lowering,
        &instruction.syntax.meaning,
        visible.len(),
        |lowering, index, term, expr| {
            lowering.of_kind(term, instruction.results[visible[index]], expr.span)
        },
    )
}

fn of_operation(machine: &Machine, operation: &Operation, index: usize) -> Outcome<Meaning> {
    let (syntax, mut choices) = (operation.syntax, Choices::default());
    let mut lowering = Lowering::new(machine, Mode::Meaning, operation.source.set, &mut choices);
    let legal = &machine.held;
    let of_slot = |lowering: &mut Lowering, term, slot, ty: &Name| match slot {
        Slot::Label => Ok(()),
        Slot::Symbol => lowering.types.require(
            lowering.var(term, ty.span)?,
            ty.span,
            machine.pointer(0).unwrap_or(machine.word()),
        ),
        Slot::Var(variable) => {
            let kind: Kind = operation.kinds[variable as usize];
            let listed = &operation.listed[variable as usize];
            lowering.annotate(term, ty, 0)?;
            lowering.types.restrict(
                lowering.var(term, ty.span)?,
                ty.span,
                |ty| {
                    kind.admits(ty)
                        && legal.contains(&ty)
                        && (listed.is_empty() || listed.contains(&ty))
                },
                || "no class holds such a type".to_owned(),
            )
        }
        _ => lowering.annotate(term, ty, 0),
    };
    for ((name, _, ty), &slot) in syntax.operands.iter().zip(&operation.operands) {
        let term = lowering
            .operand(name, if slot == Slot::Label { Binding::Label } else { Binding::Value })?;
        of_slot(&mut lowering, term, slot, ty)?;
    }
    let meaning =
        lower(&mut lowering, &syntax.meaning, syntax.results.len(), |lowering, index, term, _| {
            of_slot(lowering, term, operation.results[index], &syntax.results[index])
        })?;
    if matches!(&meaning, Meaning::Stated(body) if leads_to(machine, body, Op::from_index(Op::GENERIC + index)))
    {
        return fail(syntax.name.span, format!("the meaning of `{}` uses itself", syntax.name));
    }
    Ok(meaning)
}

/// Whether a body uses `op`, also through the meanings that are accepted so far.
fn leads_to(machine: &Machine, body: &Body, op: Op) -> bool {
    let (mut seen, mut pending) = (Vec::new(), vec![body]);
    while let Some(body) = pending.pop() {
        for term in &body.terms {
            if let TermKind::Operation { op: used, .. } = term.kind
                && let Some(own) =
                    used.index().checked_sub(Op::GENERIC).filter(|_| !seen.contains(&used))
            {
                seen.push(used);
                pending.extend(if let Meaning::Stated(body) = &machine.operations[own].meaning {
                    Some(body)
                } else {
                    None
                });
            }
        }
    }
    seen.contains(&op)
}

fn of_relocation(
    machine: &Machine,
    source: Source,
    parameter: &Name,
    syntax: &MeaningSyntax,
) -> Outcome<Meaning> {
    let (pointer, mut choices) = (machine.pointer(0).unwrap_or(machine.word()), Choices::default());
    let mut lowering = Lowering::new(machine, Mode::Meaning, source.set, &mut choices);
    let is_pointer = |lowering: &mut Lowering, term, span| {
        lowering.types.require(lowering.var(term, span)?, span, pointer)
    };
    let symbol = lowering.operand(parameter, Binding::Value)?;
    is_pointer(&mut lowering, symbol, parameter.span)?;
    lower(&mut lowering, syntax, 1, |lowering, _, term, expr| is_pointer(lowering, term, expr.span))
}

/// The rules that `inst NAME(...) = meaning` stands for: one for each member of a tuple,
/// unless those can be joint.
pub fn rules_of(machine: &Machine, instruction: &Instruction) -> Outcome<Vec<crate::syntax::Rule>> {
    let syntax = instruction.syntax;
    let MeaningSyntax::Rule(meaning) = &syntax.meaning else { return Ok(Vec::new()) };
    let members = match &meaning.kind {
        ExprKind::Tuple(members) if joint_operations(machine, members).is_err() => &members[..],
        _ => std::slice::from_ref(meaning),
    };
    let rule = |(index, pattern): (usize, &Expr)| {
        let mut arguments = Vec::new();
        for operand in &syntax.operands {
            let name = operand.name.clone();
            if mentions(pattern, &name.text) {
                arguments.push((
                    Some(name.clone()),
                    Expr { span: name.span, kind: ExprKind::Name(name) },
                ));
            } else if operand.default.is_none() {
                return fail(
                    name.span,
                    format!(
                        "the meaning does not mention `{name}`, so it cannot be a rule; give a default, or write `means` for `=`"
                    ),
                );
            }
        }
        let (name, span) = (syntax.name.clone(), syntax.name.span);
        let mut result = Expr {
            kind: ExprKind::Call {
                name: name.clone(),
                attributes: Vec::new(),
                arguments,
                parentheses: span,
            },
            span,
        };
        if members.len() > 1 {
            result = Expr {
                kind: ExprKind::Output(
                    Box::new(result),
                    crate::syntax::Number { value: index as i128, span },
                ),
                span,
            };
        }
        Ok(crate::syntax::Rule {
            name,
            pattern: pattern.clone(),
            guard: None,
            result: crate::syntax::RuleResult::Select(result),
        })
    };
    members.iter().enumerate().map(rule).collect()
}

/// The expansion of an operation into its meaning, if it is declared with `=`.
pub fn expansion_of(operation: &crate::syntax::Operation) -> Option<crate::syntax::Rule> {
    let MeaningSyntax::Rule(meaning) = &operation.meaning else { return None };
    let (name, span) = (operation.name.clone(), operation.name.span);
    let typed = |kind, span, ty: &Name| {
        let is_variable = operation.variables.iter().any(|own| own.0.text == ty.text);
        let plain = Expr { kind, span };
        if is_variable {
            Expr { kind: ExprKind::Typed(Box::new(plain), ty.clone()), span }
        } else {
            plain
        }
    };
    let argument = |(name, _, ty): &(Name, bool, Name)| {
        (None, typed(ExprKind::Name(name.clone()), name.span, ty))
    };
    let arguments = operation.operands.iter().map(argument).collect();
    let call =
        ExprKind::Call { name: name.clone(), attributes: Vec::new(), arguments, parentheses: span };
    let pattern = match &operation.results[..] {
        [ty] => typed(call, span, ty),
        _ => Expr { kind: call, span },
    };
    let result = crate::syntax::RuleResult::Expand(meaning.clone());
    Some(crate::syntax::Rule { name, pattern, guard: None, result })
}

fn mentions(expr: &Expr, name: &str) -> bool {
    match &expr.kind {
        ExprKind::Name(own) => own.text == name,
        ExprKind::Typed(inner, _) | ExprKind::Marked(_, inner) => mentions(inner, name),
        ExprKind::Tuple(members) => members.iter().any(|member| mentions(member, name)),
        ExprKind::Call { arguments, .. } => {
            arguments.iter().any(|argument| mentions(&argument.1, name))
        }
        _ => false,
    }
}

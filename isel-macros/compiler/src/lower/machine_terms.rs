//! The parts of a result that only a `rule` has: instructions, registers and subregisters.

use super::context::{Lowering, Mode, Scope, ScopeId};
use super::operation::Arguments;
use super::types::{Var, spell};
use crate::diagnostics::{Outcome, Problem, counted, fail, suggestion};
use crate::machine::{Instruction, OperandKind, declared_twice};
use crate::syntax::{Expr, ExprKind, Name};
use isel_ops::describe::{Binding, Guard, Meaning, Rest, TermAttributes, TermId, TermKind};
use isel_ops::{Const, Op, Type};
use proc_macro2::Span;

/// An error names this many of a class's parts.
const LISTED_PARTS: usize = 8;

/// What a term can be an operand of.
#[derive(Clone, Copy)]
pub enum Sort {
    /// A value of the DAG, in whatever register its own rule gives it.
    Value(Var),
    Immediate,
    Label,
    Machine(usize),
    Flags(usize),
    /// The parts of the `operand` with this operation.
    Compound(Op),
    Physical(Option<usize>),
    Undefined,
}

impl<'a> Lowering<'a> {
    pub fn sort(&self, term: TermId) -> Sort {
        match (&self.terms[term].kind, self.terms[term].ty) {
            (TermKind::Input { binding: Binding::Label, .. }, _) => Sort::Label,
            (
                TermKind::Input {
                    binding: Binding::Const | Binding::Symbol | Binding::Slot, ..
                },
                _,
            ) => Sort::Immediate,
            (
                TermKind::Literal(_)
                | TermKind::Transform(_)
                | TermKind::Relocated { .. }
                | TermKind::Pooled(_)
                | TermKind::Scratch,
                _,
            ) => Sort::Immediate,
            (TermKind::Undefined, _) => Sort::Undefined,
            (_, Some(var)) => Sort::Value(var),
            (TermKind::Register(register), _) => Sort::Physical(Some(*register)),
            (
                TermKind::UndefinedIn { class }
                | TermKind::Sequence { class, .. }
                | TermKind::CopyTo { class, .. },
                _,
            ) => Sort::Machine(*class),
            (TermKind::Extract { class, part, .. }, _) => {
                Sort::Machine(self.machine.classes[*class].part(*part).unwrap_or(*class))
            }
            (TermKind::Output { of, index }, _) => {
                match self.producer(*of).map(|instruction| instruction.results[*index]) {
                    Some(
                        OperandKind::Register { class, .. } | OperandKind::Fixed { class, .. },
                    ) => Sort::Machine(class),
                    Some(OperandKind::Compound(op)) => Sort::Compound(op),
                    Some(OperandKind::Flags(register)) => Sort::Flags(register),
                    _ => Sort::Label,
                }
            }
            _ => Sort::Physical(None),
        }
    }

    fn producer(&self, term: TermId) -> Option<&'a Instruction<'a>> {
        if let TermKind::Instruction { index, .. } = self.terms[term].kind {
            Some(&self.machine.instructions[index])
        } else {
            None
        }
    }

    /// The expression for each operand; `None` where its default applies.
    fn assign_operands(
        &self,
        instruction: &Instruction,
        name: &Name,
        arguments: &'a Arguments,
    ) -> Outcome<Vec<Option<&'a Expr>>> {
        let declared = &instruction.syntax.operands;
        let mut given: Vec<Option<&Expr>> = vec![None; declared.len()];
        for (label, argument) in
            arguments.iter().filter_map(|(label, argument)| Some((label.as_ref()?, argument)))
        {
            let Some(position) =
                declared.iter().position(|operand| operand.name.text == label.text)
            else {
                let hint = suggestion(
                    &label.text,
                    declared.iter().map(|operand| operand.name.text.as_str()),
                );
                return fail(label.span, format!("`{name}` has no operand `{label}`{hint}"));
            };
            if let Some(earlier) = given[position].replace(argument) {
                return Err(declared_twice(label, earlier.span));
            }
        }
        let unlabelled: Vec<&Expr> = arguments
            .iter()
            .filter(|argument| argument.0.is_none())
            .map(|argument| &argument.1)
            .collect();
        let open: Vec<usize> =
            (0..declared.len()).filter(|&position| given[position].is_none()).collect();
        let required: Vec<usize> =
            open.iter().copied().filter(|&position| declared[position].default.is_none()).collect();
        let leading =
            open.get(..unlabelled.len()).filter(|it| required.iter().all(|own| it.contains(own)));
        let Some(positions) = leading.or((required.len() == unlabelled.len()).then_some(&required))
        else {
            let names: Vec<&str> =
                required.iter().map(|&position| declared[position].name.text.as_str()).collect();
            let message = format!(
                "`{name}` takes {} ({}), but is given {}",
                counted(names.len(), "operand"),
                names.join(", "),
                unlabelled.len()
            );
            return fail(name.span, message);
        };
        positions
            .iter()
            .zip(unlabelled)
            .for_each(|(&position, argument)| given[position] = Some(argument));
        Ok(given)
    }

    pub fn instruction(
        &mut self,
        index: usize,
        name: &Name,
        arguments: &'a Arguments,
        scope: ScopeId,
    ) -> Outcome<Vec<TermId>> {
        let instruction = &self.machine.instructions[index];
        if instruction.is_broken {
            return Err(Problem::silent());
        }
        let given = self.assign_operands(instruction, name, arguments)?;
        // Flags come last, so that no other operand's instructions overwrite them.
        let mut order: Vec<usize> = (0..given.len()).collect();
        order.sort_by_key(|&position| {
            matches!(instruction.operands[position], OperandKind::Flags(_))
        });
        let mut operands = vec![0; given.len()];
        for position in order {
            let declared = &instruction.syntax.operands[position];
            if let (Some(expr), Some(_), Meaning::Stated(meaning)) =
                (given[position], &declared.default, &instruction.meaning)
                && !meaning.results.contains(&position)
                && meaning.terms.iter().all(|term| !term.kind.inputs().contains(&position))
            {
                return fail(
                    expr.span,
                    format!(
                        "the meaning of `{name}` does not mention `{}`, so it holds only for the default",
                        declared.name
                    ),
                );
            }
            operands[position] = self.instruction_operand(
                instruction,
                position,
                given[position].map(|expr| (expr, scope)),
            )?;
        }
        let term = self.push(
            TermKind::Instruction { index, operands, access: None },
            None,
            false,
            name.span,
        )?;
        instruction
            .visible_results()
            .into_iter()
            .map(|index| self.push(TermKind::Output { of: term, index }, None, false, name.span))
            .collect()
    }

    /// Lowers and checks what is `given` for an operand, or else its default.
    pub fn instruction_operand(
        &mut self,
        instruction: &'a Instruction,
        position: usize,
        given: Option<(&'a Expr, ScopeId)>,
    ) -> Outcome<TermId> {
        let (expr, scope) = match (given, &instruction.syntax.operands[position].default) {
            (Some(given), _) => given,
            (None, default) => {
                self.scopes.push(Scope { set: instruction.source.set, ..Scope::default() });
                (default.as_ref().ok_or_else(Problem::silent)?, self.scopes.len() - 1)
            }
        };
        let (term, span) = (self.value(expr, scope)?, expr.span);
        match (instruction.operands[position], self.sort(term)) {
            (OperandKind::Register { takes_slot: true, .. }, _)
                if matches!(
                    self.terms[term].kind,
                    TermKind::Input { binding: Binding::Slot, .. } | TermKind::Scratch
                ) => {}
            _ if self.terms[term].kind == TermKind::Scratch => {
                return fail(
                    span,
                    "`scratch` can only be an operand that is declared with `| slot`",
                );
            }
            (OperandKind::Fixed { .. }, Sort::Physical(None)) => {
                return fail(span, "a fixed register needs a value");
            }
            (OperandKind::Register { class, .. } | OperandKind::Fixed { class, .. }, _) => {
                self.in_register(term, class, span)?
            }
            (OperandKind::Compound(wanted), Sort::Compound(op)) if op == wanted => {}
            (OperandKind::Compound(op), Sort::Value(var)) => {
                self.types.require(var, span, self.machine.compound_type(op)?)?;
                let attributes = TermAttributes { space: Some(0), ..TermAttributes::default() };
                return self.push(
                    TermKind::Operation { op, operands: vec![term], attributes },
                    Some(var),
                    false,
                    span,
                );
            }
            (OperandKind::Compound(op), _) => {
                let name = self.machine.op_name(op);
                return fail(
                    span,
                    format!(
                        "a value of the pattern is needed here, or the parts of a `{name}`, as in `{name}(a, b)`"
                    ),
                );
            }
            (OperandKind::Immediate(field), Sort::Immediate) => self.in_field(term, field, span)?,
            (OperandKind::Immediate(_), _) => {
                return fail(span, "an immediate is needed here; match the value as `const name`");
            }
            (OperandKind::Label, Sort::Label) => {}
            (OperandKind::Label, _) => return fail(span, "a block is needed here"),
            (OperandKind::Flags(wanted), Sort::Flags(register)) if register == wanted => {}
            (OperandKind::Flags(_), Sort::Value(var)) => {
                self.types.require(var, span, Type::FLAGS)?
            }
            (OperandKind::Flags(wanted), _) => {
                return fail(
                    span,
                    format!("the flags `{}` are needed here", self.machine.registers.name(wanted)),
                );
            }
        }
        Ok(term)
    }

    /// A constant that a field may not hold makes the rule not match.
    fn in_field(&mut self, term: TermId, index: usize, span: Span) -> Outcome<()> {
        let field = &self.machine.fields[index].0;
        let literal = match self.terms[term].kind {
            TermKind::Input { binding: Binding::Slot, .. } => {
                return fail(
                    span,
                    "a stack slot can only be an operand that is declared with `| slot`",
                );
            }
            TermKind::Input { binding: Binding::Const, .. } | TermKind::Transform(_) => None,
            TermKind::Literal(value) => Some(Const::new(value, field.ty.bits()).signed()),
            _ => return Ok(()),
        };
        self.types.restrict(
            self.var(term, span)?,
            span,
            |ty| ty == field.ty,
            || format!("`{}` is an immediate of type {}", field.name, field.ty),
        )?;
        if let (Some(value), Some(range)) = (literal, field.range)
            && !range.contains(value)
        {
            let step = if range.step > 1 {
                format!(", in steps of {}", range.step)
            } else {
                String::new()
            };
            let message = format!(
                "the constant {value} does not fit in `{}`, which is from {} to {}{step}",
                field.name, range.first, range.last
            );
            return Err(Problem::new(span, message).note(self.spans[term], "it is written here"));
        }
        let guard = Guard::Fits { term, field: index };
        if (field.predicate.is_some() || (field.range.is_some() && literal.is_none()))
            && !self.guards.contains(&guard)
        {
            self.guards.push(guard);
        }
        Ok(())
    }

    /// Keeps the types of `var` that `class` holds.
    pub fn in_class(&mut self, var: Var, class: usize, span: Span) -> Outcome<()> {
        let (name, types) = (self.machine.classes.name(class), &self.machine.classes[class].types);
        let bits = self.machine.classes[class].bits;
        if types.is_empty() && self.mode == Mode::Meaning {
            let reason = || format!("`{name}` has {bits} bits; write a type of that width");
            return self.types.restrict(var, span, |ty| ty.bits() == bits, reason);
        } else if types.is_empty() {
            return fail(span, format!("`{name}` holds no type; build it from parts, or take one"));
        }
        self.types.get(var).marks.in_class = true;
        self.types.restrict(
            var,
            span,
            |ty| types.contains(&ty),
            || format!("the class `{name}` holds {}", spell(types)),
        )
    }

    pub fn in_register(&mut self, term: TermId, class: usize, span: Span) -> Outcome<()> {
        let classes = &self.machine.classes;
        let (name, wanted) = (classes.name(class), &classes[class]);
        match self.sort(term) {
            Sort::Value(var) => self.in_class(var, class, span),
            Sort::Undefined => {
                (self.terms[term].kind, self.terms[term].ty) =
                    (TermKind::UndefinedIn { class }, None);
                Ok(())
            }
            Sort::Machine(own) if classes[own].bits != wanted.bits => fail(
                span,
                format!(
                    "this is a `{}` of {} bits, but a `{name}` of {} is needed",
                    classes.name(own),
                    classes[own].bits,
                    wanted.bits
                ),
            ),
            Sort::Machine(own)
                if classes[own].file != wanted.file
                    && !classes[own].types.iter().any(|ty| wanted.types.contains(ty)) =>
            {
                fail(
                    span,
                    format!(
                        "this is a `{}`, but a `{name}` is needed; write `as {name}` to copy it across",
                        classes.name(own)
                    ),
                )
            }
            Sort::Physical(Some(register))
                if !wanted.registers.is_empty() && !wanted.registers.contains(&register) =>
            {
                fail(
                    span,
                    format!(
                        "`{}` is not in the class `{name}`",
                        self.machine.registers.name(register)
                    ),
                )
            }
            Sort::Machine(_) | Sort::Physical(_) => Ok(()),
            Sort::Immediate => fail(
                span,
                "this is an immediate, but a register is needed; write `const`, `symbol` or `slot` before it to put it in one",
            ),
            Sort::Label | Sort::Flags(_) | Sort::Compound(_) => {
                fail(span, format!("a register of class `{name}` is needed here"))
            }
        }
    }

    /// `const c` in a result.
    pub fn materialize(
        &mut self,
        binding: Binding,
        inner: &'a Expr,
        scope: ScopeId,
    ) -> Outcome<TermId> {
        let term = self.value(inner, scope)?;
        let suits = match self.terms[term].kind {
            TermKind::Input { binding: own, .. } => own == binding,
            TermKind::Literal(_) | TermKind::Transform(_) => binding == Binding::Const,
            _ => false,
        };
        if !suits {
            return fail(
                inner.span,
                format!("this must be {}", super::pattern::spell_binding(binding)),
            );
        }
        self.push(TermKind::Materialized(term), self.terms[term].ty, false, inner.span)
    }

    pub fn copy_to(&mut self, inner: &'a Expr, name: &Name, scope: ScopeId) -> Outcome<TermId> {
        let classes = &self.machine.classes;
        let (value, class) =
            (self.value(inner, scope)?, classes.resolve(name, &self.machine.broken)?);
        let bits = classes[class].bits;
        match self.sort(value) {
            Sort::Value(var) => {
                let fits = |ty| {
                    self.machine.home(ty, false).is_some_and(|home| classes[home].bits == bits)
                };
                self.types
                    .restrict(var, inner.span, fits, || format!("`{name}` has {bits} bits"))?;
            }
            Sort::Machine(own) if classes[own].bits == bits => {}
            _ => self.in_register(value, class, inner.span)?,
        }
        self.push(TermKind::CopyTo { value, class }, None, false, name.span)
    }

    fn lacks_part(&self, class: usize, part: &Name) -> Problem {
        let (classes, subregs) = (&self.machine.classes, &self.machine.subregs);
        let own: Vec<&str> = classes[class].parts.iter().map(|part| subregs.name(part.0)).collect();
        let own = match own.len() {
            0 => "it has no parts".to_owned(),
            1..=LISTED_PARTS => format!("it has {}", own.join(", ")),
            all => {
                format!("it has {} and {} more", own[..LISTED_PARTS].join(", "), all - LISTED_PARTS)
            }
        };
        self.machine.unless_broken(
            part.span,
            format!("the class `{}` has no part `{part}`; {own}", classes.name(class)),
        )
    }

    pub fn extract(&mut self, inner: &'a Expr, name: &Name, scope: ScopeId) -> Outcome<TermId> {
        let classes = &self.machine.classes;
        let (whole, part) =
            (self.value(inner, scope)?, self.machine.subregs.resolve(name, &self.machine.broken)?);
        let class = match self.sort(whole) {
            Sort::Machine(class) => class,
            Sort::Value(var) => {
                self.types.propagate()?;
                let types = self.types.types(var);
                let holders = (0..classes.len())
                    .filter(|&class| classes[class].types.iter().any(|ty| types.contains(ty)));
                let class =
                    holders.min_by_key(|&class| classes[class].part(part).is_none()).unwrap_or(0);
                self.in_class(var, class, inner.span)?;
                class
            }
            _ => return fail(inner.span, "only a value in a virtual register has parts"),
        };
        classes[class].part(part).ok_or_else(|| self.lacks_part(class, name))?;
        self.push(TermKind::Extract { whole, class, part }, None, false, name.span)
    }

    pub fn sequence(
        &mut self,
        name: &Name,
        written: &'a [(Name, Expr)],
        rest: Option<&'a Expr>,
        scope: ScopeId,
    ) -> Outcome<TermId> {
        let machine = self.machine;
        let class = machine.classes.resolve(name, &machine.broken)?;
        let mut parts: Vec<(usize, TermId)> = Vec::new();
        for (part_name, expr) in written {
            let part = machine.subregs.resolve(part_name, &machine.broken)?;
            let part_class = machine.classes[class]
                .part(part)
                .ok_or_else(|| self.lacks_part(class, part_name))?;
            let bits = &machine.subregs[part];
            let overlaps = |earlier: &(usize, TermId)| {
                machine.subregs[earlier.0].start < bits.end
                    && bits.start < machine.subregs[earlier.0].end
            };
            if let Some(earlier) = parts.iter().position(overlaps) {
                let other = &written[earlier].0;
                let message = if parts[earlier].0 == part {
                    format!("`{part_name}` is given twice; give each part once")
                } else {
                    format!("`{part_name}` overlaps `{other}`; give each bit once")
                };
                return Err(Problem::new(part_name.span, message)
                    .note(other.span, "these bits are first given here"));
            }
            let value = self.value(expr, scope)?;
            self.in_register(value, part_class, expr.span)?;
            parts.push((part, value));
        }
        let is_missing =
            |bit: &u32| parts.iter().all(|part| !machine.subregs[part.0].contains(bit));
        let is_word =
            |expr: &Expr, word| matches!(&expr.kind, ExprKind::Name(name) if name.text == word);
        let rest = match (rest, (0..machine.classes[class].bits).find(is_missing)) {
            _ if parts.is_empty() => return fail(name.span, "a sequence has at least one part"),
            (None, Some(start)) => {
                let end = (start..machine.classes[class].bits)
                    .take_while(is_missing)
                    .last()
                    .unwrap_or(start)
                    + 1;
                return fail(
                    name.span,
                    format!(
                        "bits {start}..{end} of `{name}` are missing; give them, or write `..undef`"
                    ),
                );
            }
            (None, None) => Rest::Undefined,
            (Some(expr), _) if is_word(expr, "undef") => Rest::Undefined,
            (Some(expr), _) if is_word(expr, "zero") => self.zeroed(class, &parts, expr.span)?,
            (Some(expr), _) => {
                let whole = self.value(expr, scope)?;
                self.in_register(whole, class, expr.span)?;
                Rest::Of(whole)
            }
        };
        self.push(TermKind::Sequence { class, parts, rest }, None, false, name.span)
    }

    /// Only an instruction can promise zeros, never a rule.
    fn zeroed(&self, class: usize, parts: &[(usize, TermId)], span: Span) -> Outcome<Rest> {
        let machine = self.machine;
        if let [(part, value)] = *parts
            && let TermKind::Output { of, index: 0 } = self.terms[value].kind
            && machine.subregs[part].start == 0
            && machine.classes[class].named_parts().iter().any(|named| named.0 == part)
            && self
                .producer(of)
                .and_then(|instruction| instruction.zeroes)
                .is_some_and(|zeroed| machine.common_subclass(zeroed, class).is_some())
        {
            return Ok(Rest::Zero);
        }
        fail(
            span,
            format!(
                "`..zero` needs one low part, straight from an instruction that is declared `#[zeroes({})]`",
                machine.classes.name(class)
            ),
        )
    }
}

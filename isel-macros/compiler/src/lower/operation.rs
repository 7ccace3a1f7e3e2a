//! Operations, in patterns and in results: their attributes, operands and types.

use super::context::{Bound, Lowering, Mode, ScopeId};
use super::types::Var;
use crate::diagnostics::{Outcome, counted, fail, suggestion};
use crate::syntax::{Expr, Name, OpAttribute};
use isel_ops::describe::{Binding, Narrow, TermAttributes, TermId, TermKind};
use isel_ops::signature::{Attributes, Kind, Slot};
use isel_ops::{Cond, Flags, Op, Ordering, Type};
use proc_macro2::Span;

pub type Arguments = [(Option<Name>, Expr)];

/// A bit for each condition or ordering that an operation can have.
pub fn all_codes(kind: Attributes) -> u32 {
    let conds = |float| {
        Cond::ALL
            .iter()
            .filter(|cond| cond.is_float() == float)
            .fold(0, |mask, &cond| mask | 1 << cond as u32)
    };
    match kind {
        Attributes::IntCond => conds(false),
        Attributes::FloatCond => conds(true),
        _ => kind.orderings().iter().fold(0, |mask, &ordering| mask | 1 << ordering as u32),
    }
}

pub fn is_compare(kind: Attributes) -> bool {
    matches!(kind, Attributes::IntCond | Attributes::FloatCond)
}

pub fn code_name(kind: Attributes, code: usize) -> &'static str {
    if is_compare(kind) { Cond::ALL[code].name() } else { Ordering::ALL[code].name() }
}

pub fn codes(mask: u32) -> impl Iterator<Item = usize> + Clone {
    (0..32).filter(move |code| mask >> code & 1 == 1)
}

/// A hint at the conditions of one kind of compare that are closest to a word, or nothing.
pub fn condition_hint(kind: Attributes, word: &str) -> String {
    let known = codes(all_codes(kind)).map(|code| code_name(kind, code));
    // `lt` does not say whether it is signed, or ordered.
    match known.clone().filter(|name| name.len() == 3 && name[1..] == *word).collect::<Vec<_>>()[..]
    {
        [a, b] => format!("; did you mean `{a}` or `{b}`?"),
        _ => suggestion(word, known),
    }
}

pub fn positional<'a>(
    name: &Name,
    arguments: &'a Arguments,
    expected: usize,
) -> Outcome<impl Iterator<Item = &'a Expr> + use<'a>> {
    if let Some(label) = arguments.iter().find_map(|argument| argument.0.as_ref()) {
        return fail(label.span, "only an instruction's operands can be given by name");
    }
    if arguments.len() != expected {
        return fail(
            name.span,
            format!(
                "`{name}` takes {}, but is given {}",
                counted(expected, "operand"),
                arguments.len()
            ),
        );
    }
    Ok(arguments.iter().map(|argument| &argument.1))
}

impl<'a> Lowering<'a> {
    /// Lowers an operation of a pattern or a result. Gives its term, and the terms of its results.
    pub fn operation(
        &mut self,
        op: Op,
        (name, written, arguments): (&'a Name, &'a [OpAttribute], &'a Arguments),
        scope: ScopeId,
        matched: bool,
    ) -> Outcome<(TermId, Vec<TermId>)> {
        let op = match Op::build_vector(arguments.len()) {
            _ if !op.is_build_vector() => op,
            Some(fitting) => fitting,
            None => return fail(name.span, "`build_vector` takes 2, 3, 4, 8, 16 or 32 operands"),
        };
        let shape = self.machine.shape(op);
        // The core has its own ways with vectors that no rule takes.
        let takes_vectors = self.combines || self.scopes[0].set != self.machine.shared_set;
        let arguments = positional(name, arguments, shape.operands.len())?;
        let (attributes, cond_name) = self.attributes(op, name, written, scope, matched)?;
        let mut variables = Vec::new();
        for (index, &kind) in shape.kinds.iter().enumerate() {
            let var = self.types.fresh(name.span);
            let takes_flags = self.mode == Mode::Meaning && kind == Kind::Any;
            self.types.restrict(
                var,
                name.span,
                |ty| {
                    (kind.admits(ty) && (takes_vectors || !ty.is_vector()))
                        || (takes_flags && ty == Type::FLAGS)
                },
                || "this needs a class that holds vectors".to_owned(),
            )?;
            if let Some(types) = shape.listed_types(index) {
                let wanted = || format!("`{name}` takes {}", super::types::spell(types));
                self.types.restrict(var, name.span, |ty| types.contains(&ty), wanted)?;
            }
            // Their results are one truth value, and one narrow type.
            if shape.results == [Slot::Bool] || shape.traits.attributes == Attributes::Narrow {
                self.types.restrict(var, name.span, |ty| !ty.is_vector(), String::new)?;
            }
            let marks = &mut self.types.get(var).marks;
            (marks.in_operation, marks.sensitive) = (true, !shape.traits.bitwise);
            variables.push(var);
        }
        if let [to, from] = variables[..]
            && op.signature().is_some()
        {
            self.types.relate(shape.traits.relation, to, from, name.span);
        }
        if let (Narrow::Exactly(narrow), Some(&var)) = (attributes.narrow, variables.first()) {
            let holds = |ty: Type| ty == narrow || (ty.is_int() && narrow.is_int() && ty > narrow);
            self.types.restrict(var, name.span, holds, || {
                format!("expected an integer that can hold {narrow}")
            })?;
        }

        let mut operands = Vec::new();
        for (&slot, argument) in shape.operands.iter().zip(arguments) {
            let term =
                if matched { self.pattern(argument, scope)? } else { self.value(argument, scope)? };
            self.check_operand(term, slot, argument.span, matched)?;
            if let Some(expected) =
                self.slot_variable(slot, &variables, attributes.space, name.span)?
            {
                self.types.unify(self.var(term, argument.span)?, expected, argument.span)?;
                if matched && !matches!(slot, Slot::Immediate(_)) {
                    self.require_class(term, argument.span)?;
                }
            }
            operands.push(term);
        }
        let mut types = Vec::new();
        for &slot in shape.results {
            types.push(self.slot_variable(slot, &variables, attributes.space, name.span)?);
        }
        let term = self.push(
            TermKind::Operation { op, operands, attributes },
            types.first().copied().flatten(),
            matched,
            name.span,
        )?;
        if let Some(cond_name) = cond_name {
            self.bind(cond_name, Bound::Cond(term), scope)?;
        }
        if types.len() == 1 {
            return Ok((term, vec![term]));
        }
        let output =
            |(index, ty)| self.push(TermKind::Output { of: term, index }, ty, matched, name.span);
        Ok((term, types.into_iter().enumerate().map(output).collect::<Outcome<_>>()?))
    }

    /// The DAG holds only types that have a class.
    pub fn require_class(&mut self, term: TermId, span: Span) -> Outcome<()> {
        let Some(var) = self.terms[term].ty else { return Ok(()) };
        let legal = &self.machine.held;
        self.types.restrict(
            var,
            span,
            |ty| ty == Type::FLAGS || legal.contains(&ty),
            || "a rule sees only types that have a class".to_owned(),
        )
    }

    fn check_operand(
        &mut self,
        term: TermId,
        slot: Slot,
        span: Span,
        matched: bool,
    ) -> Outcome<()> {
        let binding = match slot {
            Slot::Immediate(_) => Binding::Const,
            Slot::Symbol => Binding::Symbol,
            Slot::Label => Binding::Label,
            _ => return Ok(()),
        };
        match (&self.terms[term].kind, binding) {
            _ if matched => self.mark(term, binding, span),
            _ if self.mode == Mode::Meaning
                && (binding == Binding::Label) == self.terms[term].ty.is_none() =>
            {
                Ok(())
            }
            (TermKind::Literal(_) | TermKind::Transform(_), Binding::Const) => Ok(()),
            (TermKind::Input { binding: own, .. }, _) if *own == binding => Ok(()),
            _ => fail(
                span,
                format!("this operand must be {}", super::pattern::spell_binding(binding)),
            ),
        }
    }

    fn slot_variable(
        &mut self,
        slot: Slot,
        variables: &[Var],
        space: Option<u16>,
        span: Span,
    ) -> Outcome<Option<Var>> {
        let machine = self.machine;
        let test: &dyn Fn(Type) -> bool = match slot {
            Slot::Var(index) => return Ok(Some(variables[index as usize])),
            Slot::Label => return Ok(None),
            Slot::Fixed(fixed) | Slot::Immediate(fixed) => &move |ty| ty == fixed,
            Slot::Bool => &|ty| ty == machine.boolean,
            Slot::Word => &|ty| ty == machine.word(),
            Slot::Pointer | Slot::Symbol => &|ty| {
                machine
                    .pointers
                    .iter()
                    .any(|pointer| pointer.1 == ty && space.is_none_or(|space| space == pointer.0))
            },
        };
        let var = self.types.fresh(span);
        self.types.restrict(var, span, test, String::new)?;
        self.types.get(var).marks.in_operation = true;
        Ok(Some(var))
    }

    /// Also gives the name that a pattern binds to the condition.
    fn attributes(
        &mut self,
        op: Op,
        name: &Name,
        written: &'a [OpAttribute],
        scope: ScopeId,
        matched: bool,
    ) -> Outcome<(TermAttributes, Option<&'a Name>)> {
        let kind = self.machine.shape(op).traits.attributes;
        let mut attributes = TermAttributes { space: Some(0), ..TermAttributes::default() };
        let mut cond_name = None;
        for attribute in written {
            match attribute {
                OpAttribute::Space(span, _) if !kind.is_access() => {
                    return fail(*span, format!("`{name}` has no address space"));
                }
                OpAttribute::Space(_, None) => attributes.space = None,
                OpAttribute::Space(_, Some(space)) => match u16::try_from(space.value)
                    .ok()
                    .filter(|&space| self.machine.pointer(space).is_some())
                {
                    Some(known) => attributes.space = Some(known),
                    None => {
                        return Err(self.machine.unless_broken(
                            space.span,
                            format!("no `pointer` item declares address space {}", space.value),
                        ));
                    }
                },
                OpAttribute::Transform(rust)
                    if matched || !is_compare(kind) || self.mode == Mode::Meaning =>
                {
                    return fail(
                        rust.span,
                        "Rust code can give only the condition of a compare in a result",
                    );
                }
                OpAttribute::Transform(rust) => {
                    let call = self.call(rust, scope)?;
                    attributes.code_from =
                        Some(self.push_typed(TermKind::Transform(call), false, rust.span)?);
                }
                OpAttribute::Words(words) => {
                    for word in words {
                        if !read_word(word, kind, matched, &mut attributes) {
                            self.unknown_word(
                                word,
                                (op, name),
                                scope,
                                matched.then_some(&mut cond_name).filter(|_| words.len() == 1),
                                &mut attributes,
                            )?;
                        }
                    }
                }
            }
        }
        let is_chosen = attributes.code_from.is_some() || attributes.codes.count_ones() == 1;
        if kind == Attributes::Narrow
            && !matches!(attributes.narrow, Narrow::Exactly(Type::I8 | Type::I16 | Type::I32))
        {
            return fail(name.span, "write `sext_in<i8>`, `sext_in<i16>` or `sext_in<i32>`");
        } else if matched && attributes.codes == 0 {
            let usual = 1 << Ordering::Plain as u32 | 1 << Ordering::Relaxed as u32;
            attributes.codes = if matches!(kind, Attributes::Load | Attributes::Store) {
                usual
            } else {
                all_codes(kind)
            };
        } else if !matched && !is_chosen && (is_compare(kind) || attributes.codes != 0) {
            return fail(
                name.span,
                format!(
                    "this `{name}` needs exactly one {}",
                    if is_compare(kind) { "condition" } else { "ordering" }
                ),
            );
        }
        Ok((attributes, cond_name))
    }

    /// A word that is no attribute names a condition: a pattern binds it, and a result uses it.
    fn unknown_word(
        &mut self,
        word: &'a Name,
        (op, name): (Op, &Name),
        scope: ScopeId,
        binds: Option<&mut Option<&'a Name>>,
        attributes: &mut TermAttributes,
    ) -> Outcome<()> {
        let kind = self.machine.shape(op).traits.attributes;
        if is_compare(kind) && !crate::syntax::is_attribute_word(&word.text) {
            if let Some(cond_name) = binds.filter(|name| name.is_none()) {
                *cond_name = Some(word);
                return Ok(());
            }
            if let Some(Bound::Cond(compare)) = self.lookup(word, scope)? {
                attributes.code_from = Some(compare);
                let is_same_kind = matches!(self.terms[compare].kind, TermKind::Operation { op: other, .. } if self.machine.shape(other).traits.attributes == kind);
                return if is_same_kind {
                    Ok(())
                } else {
                    fail(word.span, "integer and float compares have different conditions")
                };
            }
        }
        let known = codes(all_codes(kind))
            .map(|code| code_name(kind, code))
            .chain(Flags::NAMED.iter().map(|flag| flag.0));
        let condition = Some(condition_hint(kind, &word.text)).filter(|hint| hint.contains(" or "));
        let hint = condition.unwrap_or_else(|| suggestion(&word.text, known));
        fail(word.span, format!("`{name}` has no attribute `{word}`{hint}"))
    }
}

/// Whether the word is an attribute that this kind of operation takes.
fn read_word(
    word: &Name,
    kind: Attributes,
    matched: bool,
    attributes: &mut TermAttributes,
) -> bool {
    let text = word.text.as_str();
    let has_narrow = kind.is_access() || kind == Attributes::Narrow;
    if let Some(code) = codes(all_codes(kind)).find(|&code| code_name(kind, code) == text) {
        attributes.codes |= 1 << code;
    } else if let Some(&(_, flag)) = Flags::NAMED.iter().find(|flag| flag.0 == text) {
        attributes.flags |= flag;
    } else if let Some(ty) =
        Type::from_name(text).filter(|_| has_narrow && attributes.narrow == Narrow::Same)
    {
        attributes.narrow = Narrow::Exactly(ty);
    } else if text == "_" && has_narrow {
        attributes.narrow = Narrow::Any;
    } else if text == "aligned" && kind.is_access() {
        attributes.aligned = true;
    } else if matched && (text == "uniform" || text == "divergent") {
        attributes.divergent = Some(text == "divergent");
    } else {
        return text == "_" && matched && is_compare(kind);
    }
    true
}

//! The side of a pattern that emits instructions.

use super::source::{Binding, Effects};
use super::term::{Form, spell_number};
use super::variants::{self, OperandKind, Variant, Variants, default_of};
use crate::cause::{Outcome, cannot};
use crate::machine::Machine;
use crate::machine::features::FeatureSet;
use crate::machine::immediates::{self, transform_of};
use crate::machine::instructions::is_generic;
use crate::machine::types::class_of;
use crate::names::{Names, identifier};
use crate::pattern::assign;
use crate::pattern::tree::{Head, Node};
use crate::records::Record;
use isel_ops::{Const, Type};
use std::collections::{HashMap, HashSet};

#[derive(Clone)]
enum Sort<'a> {
    /// A value of the pattern. An open one may be taken as a constant.
    Value {
        ty: Type,
        is_open: bool,
    },
    Machine(usize),
    Const {
        ty: Type,
        checks: Vec<Record<'a>>,
    },
    /// A call of a transform, with what it is given if that is a constant of the pattern.
    Transformed(Record<'a>, Option<Box<Given<'a>>>),
    Literal(i64),
    Symbol,
    Slot,
    Label,
    Register(Option<usize>),
    Undefined,
    /// From a fragment of the user's, so that only the pattern compiler knows.
    Supplied,
    Nothing,
}

#[derive(Clone)]
struct Given<'a> {
    text: String,
    sort: Sort<'a>,
    /// The name of the pattern that it is, perhaps converted.
    local: Option<String>,
}

fn given(text: String, sort: Sort) -> Given {
    Given { text, sort, local: None }
}

/// What a result needs, and what it says of the names of its pattern.
#[derive(Default)]
pub struct Needs<'a> {
    pub variants: Vec<usize>,
    pub transforms: Vec<Record<'a>>,
    pub features: FeatureSet,
    pub used: HashSet<String>,
    pub constants: HashSet<String>,
    /// The predicates that the kinds of operands check anyway.
    pub implied: Vec<(String, Record<'a>)>,
    /// For the last instruction, the name that each operand is given as it is, if any.
    pub operands: Vec<Option<String>>,
}

pub struct Builder<'a, 's> {
    pub machine: &'s mut Machine<'a>,
    pub variants: &'s mut Variants<'a>,
    pub source: &'s Node<'a>,
    pub bindings: HashMap<String, Binding<'a>>,
    pub fixed: Vec<(String, usize, Type)>,
    pub effects: Effects,
    pub needs: Needs<'a>,
    /// The text of each instruction.
    pub emitted: Vec<String>,
}

impl<'a> Builder<'a, '_> {
    pub fn root(&mut self, node: &Node<'a>, locals: &mut Names) -> Outcome<String> {
        let (wanted, ty) = (self.source.types.len(), self.source.ty().and_then(|ty| ty.own()));
        let is_sole = node
            .walk()
            .iter()
            .filter(|it| it.record().is_some_and(|own| own.is("Instruction") && !is_generic(own)))
            .count()
            == 1;
        let result = match node.record().and_then(|own| self.machine.instructions.find(own)) {
            Some(index) => self.instruction(index, node, wanted, None, true)?,
            None if wanted == 1 => self.one(node, None, is_sole)?,
            None => return cannot("a result that is no instruction"),
        };
        if let Some((_, register, _)) = self.fixed.first() {
            return cannot(format!(
                "a value in `{}` that no instruction reads",
                self.machine.registers.all[*register].name
            ));
        }
        let registers = &self.machine.registers;
        let text = match (&result.sort, ty.and_then(|ty| Some((ty, registers.home(ty)?)))) {
            (&Sort::Machine(class), Some((ty, home)))
                if !registers.classes[class].types.contains(&ty) =>
            {
                self.copy(result, home)?.text
            }
            (&Sort::Value { ty: own, .. }, Some((_, home)))
                if registers.home(own) != Some(home) =>
            {
                self.copy(result, home)?.text
            }
            (Sort::Undefined, Some((_, home))) => self.copy(result, home)?.text,
            _ => result.text,
        };
        Ok(self.share(text, locals))
    }

    /// LLVM makes one node of equal ones.
    fn share(&mut self, result: String, locals: &mut Names) -> String {
        self.emitted.sort_by_key(|text| (std::cmp::Reverse(text.len()), text.clone()));
        self.emitted.dedup();
        let (mut texts, mut names) = (vec![result], Vec::new());
        for call in &self.emitted {
            let places = |text: &str| {
                let starts_word = |&at: &usize| {
                    !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
                };
                Vec::from_iter(text.match_indices(call).map(|found| found.0).filter(starts_word))
            };
            if texts.iter().map(|text| places(text).len()).sum::<usize>() > 1 {
                let name = locals.fresh("shared");
                for text in &mut texts {
                    places(text)
                        .into_iter()
                        .rev()
                        .for_each(|at| text.replace_range(at..at + call.len(), &name));
                }
                texts.push(call.clone());
                names.push(name);
            }
        }
        let lets = String::from_iter(
            names
                .iter()
                .zip(&texts[1..])
                .rev()
                .map(|(name, text)| format!("let {name} = {text}; ")),
        );
        if lets.is_empty() { texts.swap_remove(0) } else { format!("{{ {lets}{} }}", texts[0]) }
    }

    /// `wanted` is the class that its user takes. An instruction in it `does_all` of the pattern.
    fn one(
        &mut self,
        node: &Node<'a>,
        wanted: Option<usize>,
        does_all: bool,
    ) -> Outcome<Given<'a>> {
        let mut all = self.parts(node, wanted, does_all)?;
        all.pop()
            .filter(|_| all.is_empty())
            .map_or_else(|| cannot("several operands in place of one"), Ok)
    }

    fn parts(
        &mut self,
        node: &Node<'a>,
        wanted: Option<usize>,
        does_all: bool,
    ) -> Outcome<Vec<Given<'a>>> {
        let mut all = match (node.head, node.names.first()) {
            (Head::Any | Head::Leaf(_), Some(name)) => self.named(name)?,
            (Head::Apply(record), Some(name)) if record.is("SDNode") => self.named(name)?,
            (Head::Int(value), _) => vec![given(spell_number(value), Sort::Literal(value))],
            (Head::Leaf(record), _) if record.name == "zero_reg" => {
                vec![given("noreg".to_owned(), Sort::Register(None))]
            }
            (Head::Leaf(record), _) if record.name == "undef_tied_input" => {
                vec![given("undef".to_owned(), Sort::Undefined)]
            }
            (Head::Leaf(record), _)
                if let Some(register) = self.machine.registers.find(record.name) =>
            {
                vec![given(identifier(record.name), Sort::Register(Some(register)))]
            }
            (Head::Apply(record), _)
                if let Some(index) = self.machine.instructions.find(record) =>
            {
                vec![self.instruction(index, node, 1, None, does_all)?]
            }
            (Head::Apply(record), _) if record.is("Instruction") => {
                vec![self.generic(record, node, wanted, does_all)?]
            }
            (Head::Apply(record), _)
                if let ([inner], true) = (&node.children[..], record.is("SDNodeXForm")) =>
            {
                let inner = self.one(inner, None, false)?;
                vec![self.transform(
                    record,
                    inner,
                    node.children[0].ty().map_or(64, |ty| ty.bits),
                )?]
            }
            (Head::Apply(record), _) if record.is("ComplexPattern") || record.is("Operand") => node
                .children
                .iter()
                .map(|part| self.one(part, None, false))
                .collect::<Outcome<_>>()?,
            _ => {
                return cannot(format!(
                    "`{}` in a result",
                    node.record().map_or("?", |own| own.name)
                ));
            }
        };
        let transform = match node.head {
            Head::Leaf(leaf) => transform_of(leaf),
            _ => node.transform(),
        };
        if let (Some(transform), 1) = (transform, all.len()) {
            all = vec![self.transform(
                transform,
                all.remove(0),
                node.ty().map_or(64, |ty| ty.bits),
            )?];
        }
        Ok(all)
    }

    fn named(&mut self, name: &str) -> Outcome<Vec<Given<'a>>> {
        let Some(Binding { locals, form, types, checks, is_open, .. }) =
            self.bindings.get(name).cloned()
        else {
            return cannot("a name that the pattern lacks");
        };
        if let Form::Literal(text) = &form {
            return Ok(vec![given(
                text.clone(),
                text.parse().map_or(Sort::Supplied, Sort::Literal),
            )]);
        }
        self.needs.used.extend(locals.iter().cloned());
        let part = |local: String| {
            let (text, sort) = match (&form, types) {
                (Form::Const, Some((ty, _))) => {
                    (local.clone(), Sort::Const { ty, checks: checks.clone() })
                }
                (Form::Symbol, _) => (local.clone(), Sort::Symbol),
                (Form::Slot, _) => (local.clone(), Sort::Slot),
                (Form::Label, _) => (local.clone(), Sort::Label),
                (Form::Supplied(_), _) | (_, None) => (local.clone(), Sort::Supplied),
                (_, Some((own, ty))) if own == ty => (local.clone(), Sort::Value { ty, is_open }),
                (_, Some((own, ty))) => {
                    let conversion = if own > ty { "trunc" } else { "zext" };
                    (format!("{conversion}({local}): {ty}"), Sort::Value { ty, is_open: false })
                }
            };
            Given { text, sort, local: Some(local) }
        };
        Ok(locals.into_iter().map(part).collect())
    }

    fn as_constant(&mut self, mut value: Given<'a>) -> Given<'a> {
        if let Sort::Value { ty, is_open: true } = value.sort {
            self.needs.constants.extend(value.local.clone());
            value.sort = Sort::Const { ty, checks: Vec::new() };
        }
        value
    }

    fn transform(&mut self, record: Record<'a>, input: Given<'a>, bits: u32) -> Outcome<Given<'a>> {
        if self.machine.cpu_transform(record).is_some() {
            self.needs.transforms.push(record);
            return Ok(given(
                format!("{}(cpu)", identifier(record.name)),
                Sort::Transformed(record, None),
            ));
        }
        let (function, body) = immediates::transform(record, self.machine.own)?;
        if body.as_deref() == Some("c") {
            return Ok(input);
        }
        let input = self.as_constant(input);
        let argument = match input.sort {
            Sort::Const { .. } | Sort::Transformed(..) => input.text.clone(),
            Sort::Literal(value) => format!("Const::new({value}, {bits})"),
            Sort::Supplied if input.local.is_some() => {
                self.needs.constants.extend(input.local.clone());
                input.text.clone()
            }
            _ => return cannot("a transform of what is no constant"),
        };
        self.needs.transforms.push(record);
        let constant = matches!(input.sort, Sort::Const { .. }).then(|| Box::new(input));
        Ok(given(format!("{function}({argument})"), Sort::Transformed(record, constant)))
    }

    /// The kind of operand that takes a value, and how the value is written for it.
    fn operand(
        &mut self,
        declared: Option<OperandKind>,
        value: Given<'a>,
    ) -> Outcome<(OperandKind, Given<'a>)> {
        let kind = if let Some(OperandKind::Immediate(kind)) = declared {
            Some(&self.variants.kinds[kind])
        } else {
            None
        };
        let (kind_type, kind_transform, kind_checks) =
            (kind.map(|it| it.ty), kind.and_then(|it| it.transform), kind.and_then(|it| it.checks));
        let holds = |value: i64| {
            kind.is_some_and(|it| it.holds(Const::new(value, it.ty.bits()).signed() as i128))
        };
        let is_taken = if let Sort::Literal(value) = value.sort { holds(value) } else { true };
        let mut value = if kind.is_some() { self.as_constant(value) } else { value };
        let mut keeps_kind = kind_type.is_some() && kind_transform.is_none() && is_taken;
        if let Sort::Transformed(own, Some(input)) = &value.sort
            && Some(*own) == kind_transform
        {
            (value, keeps_kind) = ((**input).clone(), true);
        }
        let (registers, pointer) = (&self.machine.registers, self.machine.pointer());
        let class = if let Some(OperandKind::Class(class)) = declared { Some(class) } else { None };
        let own_class = match value.sort {
            Sort::Value { ty, .. } => class.or(registers.home(ty)),
            Sort::Machine(own) => class.or(Some(own)),
            Sort::Register(Some(own)) => class
                .filter(|&it| registers.classes[it].contains.contains(&own))
                .or(registers.first_class_of(own)),
            Sort::Register(None) | Sort::Undefined => class.or(registers.home(pointer)),
            Sort::Slot | Sort::Supplied => class,
            Sort::Label => return Ok((OperandKind::Label, value)),
            Sort::Nothing => return cannot("an instruction without a result as an operand"),
            _ => None,
        };
        if let Some(class) = own_class {
            return Ok((OperandKind::Class(class), self.in_class(value, class)?));
        }
        let ty = match value.sort {
            Sort::Const { ty, .. } => kind_type.unwrap_or(ty),
            Sort::Symbol => kind_type.unwrap_or(pointer),
            Sort::Literal(_) | Sort::Transformed(..) => kind_type.unwrap_or(Type::I64),
            Sort::Supplied if let Some(declared) = declared => return Ok((declared, value)),
            _ => return cannot("an operand of a kind that only C++ knows"),
        };
        match &value.sort {
            Sort::Literal(number) if ty.bits() > 1 => {
                value.text = spell_number(Const::new(*number, ty.bits()).signed())
            }
            Sort::Transformed(..) => value.text = format!("{{ {} }}", value.text),
            Sort::Const { ty: own, .. } if *own != ty => {
                value.text = format!("{{ {} }}", value.text)
            }
            Sort::Const { checks, .. } if keeps_kind => {
                let implied = kind_checks.filter(|leaf| checks.contains(leaf));
                self.needs.implied.extend(value.local.clone().zip(implied));
            }
            _ => {}
        }
        let kind = declared
            .filter(|_| keeps_kind)
            .unwrap_or_else(|| self.variants.immediate(None, ty, self.machine));
        Ok((kind, value))
    }

    /// Copies a value where the pattern compiler would not do so by itself.
    fn in_class(&mut self, mut value: Given<'a>, class: usize) -> Outcome<Given<'a>> {
        let classes = &self.machine.registers.classes;
        let wanted = &classes[class];
        match value.sort {
            Sort::Value { ty, .. } if !wanted.types.contains(&ty) => self.copy(value, class),
            Sort::Machine(own) if classes[own].bits != wanted.bits => self.copy(value, class),
            Sort::Machine(own)
                if classes[own].contains.is_disjoint(&wanted.contains)
                    && !classes[own].types.iter().any(|ty| wanted.types.contains(ty)) =>
            {
                self.copy(value, class)
            }
            Sort::Const { .. }
            | Sort::Literal(_)
            | Sort::Symbol
            | Sort::Slot
            | Sort::Transformed(..) => {
                value.text = match value.sort {
                    Sort::Symbol => format!("symbol {}", value.text),
                    Sort::Slot => format!("slot {}", value.text),
                    Sort::Transformed(..) => format!("const {{ {} }}", value.text),
                    _ => format!("const {}", value.text),
                };
                Ok(given(value.text, Sort::Supplied))
            }
            _ => Ok(value),
        }
    }

    fn class_of(&self, value: &Given) -> Option<usize> {
        match value.sort {
            Sort::Machine(class) => Some(class),
            Sort::Value { ty, .. } => self.machine.registers.home(ty),
            _ => None,
        }
    }

    fn class_name(&mut self, class: usize) -> String {
        let class = &self.machine.registers.classes[class];
        self.needs.features.extend(&class.features);
        class.name.clone()
    }

    /// Between classes of different widths, a copy is to or from the lowest part.
    fn copy(&mut self, value: Given<'a>, class: usize) -> Outcome<Given<'a>> {
        let registers = &self.machine.registers;
        let (from, to) = (
            self.class_of(&value).map(|own| registers.classes[own].bits),
            registers.classes[class].bits,
        );
        let lowest = |whole: usize, bits: u32| {
            let is_it = |index: &&str| {
                registers.indices[index] == (0..bits)
                    && registers.part_class(whole, index).is_some()
            };
            registers.classes[whole]
                .parts
                .keys()
                .copied()
                .chain(registers.indices.keys().copied())
                .find(is_it)
        };
        let value = match (from, self.class_of(&value)) {
            (Some(from), _)
                if from < to
                    && let Some(index) = lowest(class, from) =>
            {
                return self.sequence(class, vec![(index, value)], Some("undef".to_owned()));
            }
            (Some(from), Some(own))
                if from > to
                    && let Some(index) = lowest(own, to) =>
            {
                self.extract(value, index)?
            }
            (Some(from), _) if from != to => {
                return cannot("a copy between classes of different widths");
            }
            (None, _)
                if !matches!(value.sort, Sort::Undefined | Sort::Register(_) | Sort::Supplied) =>
            {
                self.in_class(value, class)?
            }
            _ => value,
        };
        Ok(given(format!("{} as {}", value.text, self.class_name(class)), Sort::Machine(class)))
    }

    fn extract(&mut self, whole: Given<'a>, index: &'a str) -> Outcome<Given<'a>> {
        let registers = &self.machine.registers;
        let has_part = |&class: &usize| registers.part_class(class, index).is_some();
        let (own, other) = match whole.sort {
            Sort::Value { ty, .. } => (registers.home(ty), registers.holders(ty).find(has_part)),
            Sort::Machine(own) => {
                let is_within = |&it: &usize| {
                    registers.classes[it].bits == registers.classes[own].bits
                        && registers.classes[it]
                            .contains
                            .is_subset(&registers.classes[own].contains)
                };
                (
                    Some(own),
                    [own]
                        .into_iter()
                        .chain(0..registers.classes.len())
                        .filter(is_within)
                        .find(has_part),
                )
            }
            _ => (None, None),
        };
        let Some(class) = other else { return cannot("a part that no class has") };
        let whole =
            if own == other { whole.text } else { format!("({})", self.copy(whole, class)?.text) };
        let part = self.machine.registers.declare_part(class, index).unwrap_or(class);
        let text = if whole.contains(" as ") && !whole.ends_with(')') {
            format!("({whole}).{index}")
        } else {
            format!("{whole}.{index}")
        };
        Ok(given(text, Sort::Machine(part)))
    }

    fn sequence(
        &mut self,
        class: usize,
        parts: Vec<(&'a str, Given<'a>)>,
        rest: Option<String>,
    ) -> Outcome<Given<'a>> {
        let (mut texts, mut bits) = (Vec::new(), 0);
        for (index, value) in parts {
            let Some(part) = self.machine.registers.declare_part(class, index) else {
                return cannot("a part that no class has");
            };
            bits += self.machine.registers.classes[part].bits;
            texts.push(format!("{index}: {}", self.in_class(value, part)?.text));
        }
        let is_whole = bits >= self.machine.registers.classes[class].bits;
        texts.extend(
            rest.or((!is_whole).then(|| "undef".to_owned())).map(|rest| format!("..{rest}")),
        );
        Ok(given(
            format!("{} {{ {} }}", self.class_name(class), texts.join(", ")),
            Sort::Machine(class),
        ))
    }

    /// The class around a part, for a value of this type or one that goes to `wanted`.
    fn around(
        &self,
        index: &str,
        part: Option<usize>,
        ty: Option<Type>,
        wanted: Option<usize>,
    ) -> Outcome<usize> {
        let registers = &self.machine.registers;
        let suits = |&class: &usize| {
            let is_near = |own: usize| {
                part.is_none_or(|it| {
                    !registers.classes[it].contains.is_disjoint(&registers.classes[own].contains)
                })
            };
            registers.part_class(class, index).map(|own| (!is_near(own), class))
        };
        let candidates =
            wanted.into_iter().chain(ty.into_iter().flat_map(|ty| registers.holders(ty)));
        let best = candidates.filter_map(|class| suits(&class)).min_by_key(|found| found.0);
        best.map_or_else(|| cannot("a part that no class has"), |found| Ok(found.1))
    }

    fn generic(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        wanted: Option<usize>,
        does_all: bool,
    ) -> Outcome<Given<'a>> {
        let class = |node: &Node, this: &Self| {
            let known = node
                .record()
                .and_then(class_of)
                .and_then(|class| this.machine.registers.class(class));
            known.map_or_else(|| cannot("a class that isel cannot have"), Ok)
        };
        let index = |node: &Node<'a>| {
            node.record()
                .filter(|own| own.is("SubRegIndex"))
                .map_or_else(|| cannot("a computed subregister index"), |own| Ok(own.name))
        };
        let ty = node.ty().and_then(|ty| ty.own());
        match (record.name, &node.children[..]) {
            ("IMPLICIT_DEF", []) => Ok(given("undef".to_owned(), Sort::Undefined)),
            ("COPY", [value]) => self.one(value, wanted, does_all),
            ("COPY_TO_REGCLASS", [value, to]) => {
                let class = class(to, self)?;
                let value = self.one(value, Some(class), does_all)?;
                self.copy(value, class)
            }
            ("EXTRACT_SUBREG", [whole, part]) => {
                let (index, whole) = (index(part)?, self.one(whole, None, does_all)?);
                self.extract(whole, index)
            }
            ("INSERT_SUBREG", [whole, value, part]) => {
                let (index, whole, value) = (
                    index(part)?,
                    self.one(whole, wanted, does_all)?,
                    self.one(value, None, does_all)?,
                );
                let own = if let Sort::Machine(own) = whole.sort { Some(own) } else { wanted };
                let class = self.around(index, self.class_of(&value), ty, own)?;
                let rest = self.in_class(whole, class)?.text;
                self.sequence(class, vec![(index, value)], Some(rest))
            }
            ("SUBREG_TO_REG", [zero, value, part]) if zero.head == Head::Int(0) => {
                let Some(inner) =
                    value.record().and_then(|own| self.machine.instructions.find(own))
                else {
                    return cannot("SUBREG_TO_REG of what is no instruction");
                };
                let result = self.machine.instructions.all[inner]
                    .operands
                    .first()
                    .and_then(|own| class_of(own.kind));
                let index = index(part)?;
                let class = self.around(
                    index,
                    result.and_then(|own| self.machine.registers.class(own)),
                    ty,
                    wanted,
                )?;
                let value = self.instruction(inner, value, 1, Some(class), does_all)?;
                self.sequence(class, vec![(index, value)], Some("zero".to_owned()))
            }
            // Any other number promises nothing.
            ("SUBREG_TO_REG", [_, value, part]) => {
                let (index, value) = (index(part)?, self.one(value, None, does_all)?);
                let class = self.around(index, self.class_of(&value), ty, wanted)?;
                self.sequence(class, vec![(index, value)], None)
            }
            ("REG_SEQUENCE", [whole, rest @ ..]) if rest.len() % 2 == 0 => {
                let (class, mut parts) = (class(whole, self)?, Vec::new());
                for pair in rest.chunks(2) {
                    let index = index(&pair[1])?;
                    parts.push((
                        index,
                        self.one(
                            &pair[0],
                            self.machine.registers.part_class(class, index),
                            does_all,
                        )?,
                    ));
                }
                self.sequence(class, parts, None)
            }
            _ => cannot(format!("`{}` in a result", record.name)),
        }
    }

    /// With `results` of them, which may include implicit ones.
    fn instruction(
        &mut self,
        index: usize,
        node: &Node<'a>,
        results: usize,
        zeroes: Option<usize>,
        does_all: bool,
    ) -> Outcome<Given<'a>> {
        let instruction = &self.machine.instructions.all[index];
        let (record, count) = (instruction.record, instruction.operands.len());
        let declared = instruction
            .operands
            .iter()
            .map(|operand| self.variants.declared_kind(operand, self.machine));
        let mut kinds: Vec<Option<OperandKind>> = declared.collect::<Outcome<_>>()?;
        let mut values: Vec<Option<Given>> = vec![None; count];
        let accesses = record.has("mayLoad") || record.has("mayStore");
        for (range, child) in
            assign(instruction, &node.children, self.source)?.into_iter().zip(&node.children)
        {
            let wanted = if let Some(OperandKind::Class(class)) = kinds[range.start] {
                Some(class)
            } else {
                None
            };
            let is_first = child
                .walk()
                .iter()
                .filter(|it| {
                    it.record().is_some_and(|own| own.is("Instruction") && !is_generic(own))
                })
                .count()
                == 1;
            let parts = self.parts(
                child,
                wanted,
                does_all && is_first && !accesses && record.bit("mayLoad").is_some(),
            )?;
            if parts.len() != range.len() {
                return cannot("one value in place of several operands");
            }
            for (position, part) in range.zip(parts) {
                let (kind, value) = self.operand(kinds[position], part)?;
                (kinds[position], values[position]) = (Some(kind), Some(value));
            }
        }
        let (registers, is_supplied) =
            (&self.machine.registers, self.machine.own.declares("inst", record.name));
        let reads =
            |own: &mut (String, usize, Type)| record.lists("Uses", &registers.all[own.1].name);
        let fixed: Vec<_> = self.fixed.extract_if(.., reads).collect();
        let implicit = instruction.implicit_results().filter_map(|own| registers.find(own.name));
        let fixed_results: Vec<usize> =
            implicit.take(results.saturating_sub(instruction.results)).collect();
        let Some(kinds) = kinds.into_iter().collect::<Option<Vec<_>>>() else {
            return cannot("an operand of a kind that only C++ knows");
        };
        let sort = match (kinds[..instruction.results].first(), fixed_results.first()) {
            (Some(&OperandKind::Class(class)), _) => Sort::Machine(class),
            (Some(_), _) => return cannot("a result that is no register"),
            (_, Some(&register)) => {
                registers.first_class_of(register).map_or(Sort::Nothing, Sort::Machine)
            }
            _ => Sort::Nothing,
        };
        let has_default = |position: usize| {
            instruction.groups.iter().any(|it| it.has_default && it.parts.contains(&position))
        };
        let overrides =
            (0..count).any(|position| values[position].is_some() && has_default(position));
        let variant = Variant {
            instruction: index,
            kinds,
            fixed_operands: fixed.iter().map(|own| own.1).collect(),
            effects: variants::effects(record, self.effects, does_all),
            overrides_defaults: overrides && !record.get("Pattern").list().is_empty(),
            fixed_results,
            zeroes,
        };
        let argument = |(position, value): (usize, &Option<Given>)| match value {
            Some(value) => Some(value.text.clone()),
            None => default_of(&instruction.operands[position])
                .filter(|_| overrides && position >= instruction.results),
        };
        let arguments = Vec::from_iter(
            values
                .iter()
                .enumerate()
                .filter_map(argument)
                .chain(fixed.iter().map(|own| own.0.clone())),
        );
        self.needs.used.extend(fixed.iter().map(|own| own.0.clone()));
        self.needs.features.extend(variant.features(self.machine));
        self.needs.operands = values
            .into_iter()
            .map(|value| value?.local)
            .chain(fixed.into_iter().map(|own| Some(own.0)))
            .collect();
        let visible = instruction.results + variant.fixed_results.len();
        let name = match is_supplied {
            true => record.name.to_owned(),
            false => {
                let number = self.variants.number(variant, self.machine);
                self.needs.variants.push(number);
                self.variants.names[number].clone()
            }
        };
        let call = format!("{name}({})", arguments.join(", "));
        let text = match results {
            _ if results == 0 || results == visible => call,
            1 if visible > 1 => call + ".0",
            _ => return cannot("another number of results than the pattern has"),
        };
        self.emitted.push(text.clone());
        Ok(given(text, sort))
    }
}

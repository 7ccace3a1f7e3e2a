//! Writes a compiled rule back in the pattern language.

use super::attributes;
use isel_core::{Class, Op, Register, Relocation, Subreg, Target, Type};
use isel_ops::describe::{
    Action, Binding, Call, Guard, HookSource, Part, Rest, Rule, TermAttributes, TermId, TermKind,
    View,
};
use isel_ops::signature::Signature;
use std::collections::HashMap;
use std::ops::Range;

#[derive(Default)]
pub struct Spelled {
    pub text: String,
    parts: Vec<(Part, Range<usize>)>,
}

impl Spelled {
    /// The columns of a part, where it stands last.
    pub fn columns(&self, part: Part) -> Range<usize> {
        let bytes = self
            .parts
            .iter()
            .rfind(|own| own.0 == part)
            .map_or(0..self.text.len(), |own| own.1.clone());
        self.text[..bytes.start].chars().count()..self.text[..bytes.end].chars().count()
    }

    fn add(&mut self, part: Part, text: &str) {
        self.parts.push((part, self.text.len()..self.text.len() + text.len()));
        self.text += text;
    }
}

struct Spelling<'a> {
    target: &'a Target,
    rule: &'a Rule,
    /// The names of the pattern's values, of their conditions and types, and of `let`s.
    names: HashMap<(Aspect, TermId), String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aspect {
    Value,
    Condition,
    Type,
}

impl Aspect {
    fn of(view: View) -> Aspect {
        match view {
            View::Cond => Aspect::Condition,
            View::Type => Aspect::Type,
            _ => Aspect::Value,
        }
    }
}

pub fn spell(target: &Target, rule: &Rule) -> Spelled {
    let mut spelling = Spelling { target, rule, names: HashMap::new() };
    spelling.name_terms();
    let features = list(rule.features.pick(target.features()).map(str::to_owned));
    let mut out = Spelled::default();
    if !features.is_empty() {
        out.add(Part::Features, &format!("#[feature({features})]"));
        out.text += " ";
    }
    if rule.priority != 0 {
        out.text += &format!("#[priority({})] ", rule.priority);
    }
    if rule.preference != 0 {
        out.text += &format!("#[prefer({})] ", rule.preference);
    }
    let (word, result) = match &rule.action {
        Action::Select => ("rule", spelling.result()),
        Action::Expand => ("expand", spelling.result()),
        Action::Combine => ("combine", spelling.result()),
        Action::Unsupported(reason) => ("unsupported", format!("{reason:?}")),
    };
    out.text += &format!("{word} ");
    out.add(Part::Name, &super::name(rule));
    out.text += ": ";
    spelling.pattern(rule.root, None, &mut out);
    spelling.guards(&mut out);
    out.text += &format!(" => {result}");
    out
}

/// Takes out spaces that tokens get when they are printed.
pub fn tidy(code: &str) -> String {
    code.replace(" ::", "::").replace(":: ", "::").replace("! ", "!")
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn keyword(binding: Binding) -> &'static str {
    match binding {
        Binding::Const => "const ",
        Binding::Symbol => "symbol ",
        Binding::Slot => "slot ",
        Binding::Value | Binding::Label => "",
    }
}

impl<'a> Spelling<'a> {
    fn kind(&self, term: TermId) -> &'a TermKind {
        &self.rule.body.terms[term].kind
    }

    fn source(&self, call: &Call) -> &'a HookSource {
        &self.target.description().hooks[call.hook.set][call.hook.index]
    }

    fn signature(&self, op: Op) -> &'static Signature {
        super::signature(self.target, op)
    }

    fn made_terms(&self) -> impl Iterator<Item = TermId> + use<'a> {
        let terms = &self.rule.body.terms;
        (0..terms.len()).filter(|&term| !terms[term].matched)
    }

    /// Terms keep the names that Rust code has for them. Others get one if the result needs it.
    fn name_terms(&mut self) {
        let guards = self.rule.guards.iter();
        let mut calls: Vec<&Call> = guards
            .filter_map(|it| if let Guard::Rust(call) = it { Some(call) } else { None })
            .collect();
        let mut needed: Vec<(Aspect, TermId)> = Vec::new();
        for term in self.made_terms() {
            match self.kind(term) {
                TermKind::Transform(call) | TermKind::Build { call, .. } => calls.push(call),
                TermKind::Operation { operands, attributes, .. } => {
                    needed.extend(operands.iter().map(|&input| (Aspect::Value, input)));
                    needed.extend(attributes.code_from.map(|from| (Aspect::Condition, from)));
                }
                other => needed.extend(other.inputs().into_iter().map(|it| (Aspect::Value, it))),
            }
        }
        for term in 0..self.rule.body.terms.len() {
            if let TermKind::Input { name, .. } = self.kind(term) {
                self.name(Aspect::Value, term, name);
            }
        }
        for call in calls {
            for (&(view, term), name) in call.arguments.iter().zip(&self.source(call).parameters) {
                self.name(Aspect::of(view), term, name);
            }
        }
        needed.extend(self.rule.body.results.iter().map(|&result| (Aspect::Value, result)));
        for (aspect, term) in needed {
            self.name(aspect, term, if aspect == Aspect::Value { "value" } else { "cond" });
        }
    }

    /// Names a part of the pattern. Fragments have scopes of their own, so a name may be taken.
    fn name(&mut self, aspect: Aspect, term: TermId, wanted: &str) {
        let is_literal = aspect == Aspect::Value && matches!(self.kind(term), TermKind::Literal(_));
        if self.rule.body.terms[term].matched
            && !is_literal
            && !self.names.contains_key(&(aspect, term))
        {
            self.names.insert((aspect, term), self.unused_name(wanted));
        }
    }

    fn unused_name(&self, wanted: &str) -> String {
        let mut names =
            (1..).map(|n| if n == 1 { wanted.to_owned() } else { format!("{wanted}{n}") });
        let is_free = |name: &String| name == "_" || self.names.values().all(|other| other != name);
        names.find(is_free).unwrap_or_default()
    }

    /// The Rust of a guard or transform, with the names that its arguments have here.
    fn code(&self, call: &Call) -> String {
        let HookSource { code, parameters, .. } = self.source(call);
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (code, mut text) = (tidy(code), String::new());
        for piece in code.split_inclusive(|c| !is_word(c)) {
            let word = piece.trim_end_matches(|c| !is_word(c));
            let is_member = text.ends_with("::") || (text.ends_with('.') && !text.ends_with(".."));
            let argument =
                parameters.iter().zip(&call.arguments).find(|it| it.0 == word && !is_member);
            text += &argument.map_or(word.to_owned(), |(_, &(view, term))| {
                self.names
                    .get(&(Aspect::of(view), term))
                    .cloned()
                    .unwrap_or_else(|| self.value(term))
            });
            text += &piece[word.len()..];
        }
        text
    }

    fn guards(&self, out: &mut Spelled) {
        let guard = |guard: &Guard| match guard {
            Guard::Rust(call) => self.code(call),
            Guard::Fits { term, field } => {
                format!(
                    "{} in {}",
                    self.value(*term),
                    self.target.description().fields[*field].name
                )
            }
        };
        for (index, own) in self.rule.guards.iter().enumerate() {
            out.text += if index == 0 { " if " } else { ", " };
            out.add(Part::Guard(index), &guard(own));
        }
    }

    /// A term's type is written unless it is that of its user.
    fn annotation(&self, term: TermId, user: Option<TermId>) -> String {
        let terms = &self.rule.body.terms;
        let types: Vec<String> =
            self.rule.body.types_of(term).iter().map(Type::to_string).collect();
        match self.names.get(&(Aspect::Type, term)) {
            Some(variable) => format!(": {variable} @ {}", types.join(" | ")),
            None if types.is_empty() || user.is_some_and(|it| terms[it].ty == terms[term].ty) => {
                String::new()
            }
            None => format!(": {}", types.join(" | ")),
        }
    }

    fn pattern(&self, term: TermId, user: Option<TermId>, out: &mut Spelled) {
        let start = out.text.len();
        match self.kind(term) {
            TermKind::Input { binding, .. } => {
                out.text.extend([keyword(*binding), &self.value(term)])
            }
            TermKind::Operation { op, operands, attributes } => {
                if let Some(name) = self.names.get(&(Aspect::Value, term)) {
                    out.text.extend([name, " @ "]);
                }
                out.text.extend([&self.head(term, *op, attributes), "("]);
                for (position, &operand) in operands.iter().enumerate() {
                    out.text += if position == 0 { "" } else { ", " };
                    self.pattern(operand, Some(term), out);
                }
                out.text += ")";
            }
            _ => out.text += &self.expression(term),
        }
        out.text += &self.annotation(term, user);
        out.parts.push((Part::Term(term), start..out.text.len()));
    }

    /// An operation's name and attributes.
    fn head(&self, term: TermId, op: Op, own: &TermAttributes) -> String {
        let Signature { name, attributes: kind, .. } = *self.signature(op);
        let condition = |term| self.names.get(&(Aspect::Condition, term)).cloned();
        let codes = match (own.code_from, condition(term), attributes::codes(kind, own.codes)) {
            (Some(from), ..) => condition(from).or_else(|| Some(self.value(from))),
            (_, Some(name), Some(codes)) => Some(format!("{name} @ {codes}")),
            (_, name, codes) => name.or(codes),
        };
        format!("{name}{}", attributes::spell(kind, own, codes))
    }

    /// A term with no user is a statement, and one with several gets a `let`.
    fn result(&mut self) -> String {
        let body = &self.rule.body;
        let mut uses = vec![0; body.terms.len()];
        body.results.iter().for_each(|&result| uses[result] += 1);
        for term in self.made_terms().collect::<Vec<_>>().into_iter().rev() {
            let weight = if let TermKind::Output { .. } = self.kind(term) { uses[term] } else { 1 };
            self.kind(term).inputs().into_iter().for_each(|input| uses[input] += weight);
        }
        let mut steps = Vec::new();
        for term in self.made_terms().filter(|&term| uses[term] != 1) {
            use TermKind::*;
            let does_work = matches!(
                self.kind(term),
                Instruction { .. } | Operation { .. } | Sequence { .. } | Library | Build { .. }
            );
            if does_work && uses[term] == 0 {
                steps.push(self.expression(term));
            } else if does_work {
                let name = self.unused_name("value");
                steps.push(format!("let {name} = {}", self.expression(term)));
                self.names.insert((Aspect::Value, term), name);
            }
        }
        let values = list(body.results.iter().map(|&result| self.value(result)));
        match body.results.len() {
            0 => {}
            1 => steps.push(values),
            _ => steps.push(format!("({values})")),
        }
        if let [only] = &steps[..] { only.clone() } else { format!("{{ {} }}", steps.join("; ")) }
    }

    fn value(&self, term: TermId) -> String {
        self.names.get(&(Aspect::Value, term)).cloned().unwrap_or_else(|| self.expression(term))
    }

    fn values(&self, terms: &[TermId]) -> String {
        list(terms.iter().map(|&term| self.value(term)))
    }

    fn literal(&self, term: TermId, bits: i64) -> String {
        match self.rule.body.types_of(term) {
            [Type::F32] => format!("{:?}", f32::from_bits(bits as u32)),
            [Type::F64] => format!("{:?}", f64::from_bits(bits as u64)),
            _ if bits > 0xff => format!("{bits:#x}"),
            _ => bits.to_string(),
        }
    }

    /// Numbers that have defaults are left out if none differs from its own.
    fn instruction(&self, index: usize, operands: &[TermId]) -> String {
        let declared = &self.target.description().instructions[index];
        let pairs = operands.iter().copied().zip(&declared.defaults);
        let is_plain = pairs.clone().all(|(operand, default)| {
            default.is_none_or(|default| *self.kind(operand) == TermKind::Literal(default))
        });
        let shown = pairs.filter(|pair| !is_plain || pair.1.is_none());
        format!("{}({})", declared.name, list(shown.map(|pair| self.value(pair.0))))
    }

    fn output(&self, of: TermId, index: usize) -> String {
        let TermKind::Instruction { index: instruction, .. } = *self.kind(of) else {
            return format!("{}.{index}", self.value(of));
        };
        let visible = &self.target.description().instructions[instruction].visible;
        let count = |results: &[bool]| results.iter().filter(|&&is_visible| is_visible).count();
        match count(visible) {
            1 => self.value(of),
            _ => format!("{}.{}", self.value(of), count(&visible[..index])),
        }
    }

    fn expression(&self, term: TermId) -> String {
        let target = self.target;
        let class_name = |class: &usize| target.class_name(Class(*class as u16));
        let part_name = |part: &usize| target.subreg_name(Subreg(*part as u16));
        match self.kind(term) {
            TermKind::Input { name, .. } => name.clone(),
            TermKind::Literal(bits) => self.literal(term, *bits),
            TermKind::Transform(call) => format!("{{ {} }}", self.code(call)),
            TermKind::Operation { op, operands, attributes } => {
                format!("{}({})", self.head(term, *op, attributes), self.values(operands))
            }
            TermKind::Output { of, index } => self.output(*of, *index),
            TermKind::Undefined | TermKind::UndefinedIn { .. } => "undef".to_owned(),
            TermKind::Library => "library".to_owned(),
            TermKind::Build { call, emits } => {
                let arguments = list(call.arguments.iter().map(|argument| self.value(argument.1)));
                let emits = list(emits.iter().map(|&op| self.signature(op).name.to_owned()));
                format!("build {}({arguments}) emits [{emits}]", tidy(&self.source(call).code))
            }
            TermKind::Instruction { index, operands, .. } => self.instruction(*index, operands),
            TermKind::Materialized(inner) => match self.kind(*inner) {
                TermKind::Input { binding, .. } => {
                    format!("{}{}", keyword(*binding), self.value(*inner))
                }
                _ => format!("const {}", self.value(*inner)),
            },
            TermKind::Register(register) => {
                target.register_name(Register(*register as u16)).to_owned()
            }
            TermKind::NoRegister => "noreg".to_owned(),
            TermKind::Scratch => "scratch".to_owned(),
            TermKind::Relocated { symbol, relocation } => {
                let spelling = target.relocation_name(Relocation(*relocation as u8));
                format!("{spelling:?}({})", self.value(*symbol))
            }
            TermKind::Pooled(constant) => format!("pool({})", self.value(*constant)),
            TermKind::Extract { whole, part, .. } => {
                format!("{}.{}", self.value(*whole), part_name(part))
            }
            TermKind::Sequence { class, parts, rest } => {
                let width =
                    |part: &(usize, _)| target.subreg_bits(Subreg(part.0 as u16)).len() as u32;
                let is_full =
                    parts.iter().map(width).sum::<u32>() == target.class_bits(Class(*class as u16));
                let rest = match rest {
                    Rest::Undefined => (!is_full).then(|| "..undef".to_owned()),
                    Rest::Zero => Some("..zero".to_owned()),
                    Rest::Of(whole) => Some(format!("..{}", self.value(*whole))),
                };
                let parts = parts
                    .iter()
                    .map(|(part, it)| format!("{}: {}", part_name(part), self.value(*it)));
                format!("{} {{ {} }}", class_name(class), list(parts.chain(rest)))
            }
            TermKind::CopyTo { value, class } => {
                format!("({} as {})", self.value(*value), class_name(class))
            }
        }
    }
}

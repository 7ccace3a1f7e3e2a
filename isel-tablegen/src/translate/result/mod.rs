//! The side of a pattern that emits instructions.

mod classes;
mod instruction;
mod operands;

use super::source::{Binding, Effects};
use super::term::{Form, read_number, spell_number};
use super::variants::Variants;
use crate::cause::{Outcome, cannot};
use crate::machine::Machine;
use crate::machine::features::FeatureSet;
use crate::machine::immediates::transform_of;
use crate::machine::instructions::is_generic;
use crate::names::{Names, identifier};
use crate::pattern::tree::{Head, Node};
use crate::records::Record;
use isel_ops::Type;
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

/// Copies and their kin do not count.
fn has_one_instruction(node: &Node) -> bool {
    let records = node.walk().into_iter().filter_map(Node::record);
    records.filter(|&record| record.is("Instruction") && !is_generic(record)).count() == 1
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
        let is_sole = has_one_instruction(node);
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
                read_number(text).map_or(Sort::Supplied, Sort::Literal),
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
}

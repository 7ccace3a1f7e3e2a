//! The declarations of instructions. LLVM lets a pattern give an operand something else than it is
//! declared for, so one opcode may need several.

use super::operations::spell_results;
use super::source::Effects;
use super::term::spell_number;
use crate::cause::{Cause, CauseKind, Outcome, cannot};
use crate::machine::Machine;
use crate::machine::features::FeatureSet;
use crate::machine::immediates::Kind;
use crate::machine::instructions::{Instruction, Operand};
use crate::machine::types::class_of;
use crate::names::{Names, identifier, spelled};
use crate::records::{Record, Value};
use isel_ops::Type;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OperandKind {
    Class(usize),
    Immediate(usize),
    Label,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    pub instruction: usize,
    /// For the results, and then the operands.
    pub kinds: Vec<OperandKind>,
    /// Implicit registers whose values rules give or take.
    pub fixed_operands: Vec<usize>,
    pub fixed_results: Vec<usize>,
    pub effects: Vec<&'static str>,
    /// Its meaning holds only for the defaults.
    pub overrides_defaults: bool,
    pub zeroes: Option<usize>,
}

pub struct Variants<'a> {
    pub all: Vec<Variant>,
    pub names: Vec<String>,
    numbers: HashMap<Variant, usize>,
    pub kinds: Vec<Kind<'a>>,
    kind_numbers: HashMap<(&'a str, Type), usize>,
    kind_names: Names,
    /// Those of operations, fragments and instructions.
    pub callees: Names,
}

/// The text of an operand's default.
pub fn default_of(operand: &Operand) -> Option<String> {
    let mut value = operand.default?;
    while let [(inner, _)] = value.arguments() {
        value = inner;
    }
    Some(match value {
        Value::Def("zero_reg") => "noreg".to_owned(),
        Value::Def(name) if operand.kind.records.get(name).is("Register") => identifier(name),
        _ => value.int().map_or("undef".to_owned(), spell_number),
    })
}

impl<'a> Variants<'a> {
    pub fn new(machine: &Machine<'a>) -> Self {
        let registers = &machine.registers;
        let places = registers
            .classes
            .iter()
            .map(|it| it.name.clone())
            .chain(registers.all.iter().map(|it| it.name.clone()));
        let kind_names = Names(places.chain(machine.own.names(&["class", "imm"])).collect());
        let generic =
            isel_ops::Op::generic().filter_map(|op| Some(op.signature()?.name.to_owned()));
        let callees = Names(
            generic
                .chain(machine.own.names(&["op", "inst", "fragment", "format", "relocation"]))
                .collect(),
        );
        let (all, names, numbers, kinds, kind_numbers) = Default::default();
        Variants { all, names, numbers, kinds, kind_numbers, kind_names, callees }
    }

    pub fn number(&mut self, variant: Variant, machine: &Machine) -> usize {
        *self.numbers.entry(variant).or_insert_with_key(|variant| {
            self.names.push(
                self.callees.fresh(machine.instructions.all[variant.instruction].record.name),
            );
            self.all.push(variant.clone());
            self.all.len() - 1
        })
    }

    /// The kind that takes any number of a type, or that of one of LLVM's operands.
    pub fn immediate(
        &mut self,
        record: Option<Record<'a>>,
        ty: Type,
        machine: &Machine<'a>,
    ) -> OperandKind {
        let number =
            self.kind_numbers.entry((record.map_or("", |it| it.name), ty)).or_insert_with(|| {
                self.kinds.push(match record {
                    Some(record) if machine.own.declares("imm", record.name) => {
                        Kind::of(record.name.to_owned(), ty, record, machine)
                    }
                    Some(record) => {
                        Kind::of(self.kind_names.fresh(record.name), ty, record, machine)
                    }
                    None => Kind::plain(self.kind_names.fresh(&format!("any_{ty}")), ty),
                });
                self.kinds.len() - 1
            });
        OperandKind::Immediate(*number)
    }

    /// What an operand is declared for. The error is for a class that isel cannot have.
    pub fn declared_kind(
        &mut self,
        operand: &Operand<'a>,
        machine: &Machine<'a>,
    ) -> Outcome<Option<OperandKind>> {
        let (record, default) = (operand.kind, default_of(operand));
        if let Some(class) = class_of(record) {
            let known = machine
                .registers
                .class(class)
                .ok_or_else(|| Cause::new(CauseKind::Type, format!("those of {}", class.name)));
            return known.map(|class| Some(OperandKind::Class(class)));
        } else if default.is_some_and(|text| text.starts_with(char::is_alphabetic)) {
            return Ok(machine.registers.home(machine.pointer()).map(OperandKind::Class));
        }
        let Some(ty) = machine.mode.type_of(record, "Type").filter(|_| record.is("Operand")) else {
            return Ok(None);
        };
        let is_leaf = |fragments: &[Value]| {
            let mut value = fragments.first();
            while let Some([(inner, _)]) = value.map(Value::arguments) {
                value = Some(inner);
            }
            value.is_none_or(|own| {
                matches!(own, Value::Def("imm" | "timm"))
                    || own.dag().is_some_and(|it| matches!(it.operator, "imm" | "timm"))
            })
        };
        Ok(
            match ty
                .own()
                .filter(|ty| !ty.is_vector() && ty.bits() <= 64)
                .or(ty.is_pointer().then(|| machine.pointer()))
            {
                _ if ty.name == "OtherVT" => Some(OperandKind::Label),
                Some(ty) => Some(self.immediate(
                    Some(record).filter(|it| is_leaf(it.get("Fragments").list())),
                    ty,
                    machine,
                )),
                None => None,
            },
        )
    }

    /// An instruction as it is declared, for a rule that is yet to be written. As in TableGen, one
    /// that says nothing of its effects has some, unless it `is_selected` by a pattern.
    pub fn plain(
        &mut self,
        index: usize,
        is_selected: bool,
        machine: &Machine<'a>,
    ) -> Outcome<usize> {
        let instruction = &machine.instructions.all[index];
        let kind = |operand| {
            self.declared_kind(operand, machine)?
                .map_or_else(|| cannot(format!("the operand `{}`", operand.kind.name)), Ok)
        };
        let kinds = instruction.operands.iter().map(kind).collect::<Outcome<_>>()?;
        let other = instruction.record.bit("hasSideEffects").unwrap_or(!is_selected);
        let effects = effects(instruction.record, Effects { other, ..Effects::default() }, false);
        let (fixed_operands, fixed_results) = Default::default();
        Ok(self.number(
            Variant {
                instruction: index,
                kinds,
                fixed_operands,
                fixed_results,
                effects,
                overrides_defaults: false,
                zeroes: None,
            },
            machine,
        ))
    }
}

pub fn leaves_block(instruction: Record) -> bool {
    ["isBranch", "isReturn", "isTerminator"].into_iter().any(|flag| instruction.has(flag))
}

/// Those of an instruction in a pattern that has `wanted`. As in TableGen, the flags that are unset
/// follow from the pattern, if the instruction `does_all` of it.
pub fn effects(instruction: Record, wanted: Effects, does_all: bool) -> Vec<&'static str> {
    let flag = |name, is_wanted: bool| {
        instruction.bit(name).unwrap_or(does_all && (is_wanted || wanted.updates))
    };
    let (loads, stores) = (flag("mayLoad", wanted.loads), flag("mayStore", wanted.stores));
    let updates = loads && stores && !(wanted.loads && wanted.stores);
    let has_other = wanted.other && (does_all || instruction.bit("hasSideEffects") != Some(false));
    let all = [
        ("load", loads && !updates),
        ("store", stores && !updates),
        ("update", updates),
        ("call", instruction.has("isCall") && !leaves_block(instruction)),
        ("other", has_other),
        ("branch", leaves_block(instruction)),
    ];
    all.into_iter().filter(|effect| effect.1).map(|effect| effect.0).collect()
}

impl Variant {
    pub fn features(&self, machine: &Machine) -> FeatureSet {
        let mut features = machine
            .features
            .needed_by(machine.instructions.all[self.instruction].record, "Predicates");
        let class = |kind: &OperandKind| {
            if let OperandKind::Class(class) = kind { Some(*class) } else { None }
        };
        let fixed = self
            .fixed_operands
            .iter()
            .chain(&self.fixed_results)
            .filter_map(|&it| machine.registers.first_class_of(it));
        self.kinds
            .iter()
            .filter_map(class)
            .chain(fixed)
            .for_each(|it| features.extend(&machine.registers.classes[it].features));
        features
    }

    /// For its results, its operands and its fixed operands.
    pub fn operand_names(&self, machine: &Machine) -> Vec<String> {
        let (instruction, mut names) =
            (&machine.instructions.all[self.instruction], Names::default());
        let fixed =
            self.fixed_operands.iter().map(|&own| machine.registers.all[own].name.to_lowercase());
        instruction
            .operands
            .iter()
            .map(|it| it.name.clone())
            .chain(fixed)
            .map(|name| names.fresh(&name))
            .collect()
    }

    /// The attributes for what it does besides giving its results.
    pub fn attributes(&self, machine: &Machine, has_meaning: bool) -> String {
        let (instruction, registers) =
            (&machine.instructions.all[self.instruction], &machine.registers);
        let attribute = |word: &str, list: Vec<String>| {
            if list.is_empty() { String::new() } else { format!("#[{word}({})] ", list.join(", ")) }
        };
        let implicit = |field, fixed: &[usize]| {
            let all =
                instruction.record.defs(field).filter_map(|register| registers.find(register.name));
            all.filter(|own| !fixed.contains(own))
                .map(|own| spelled(&registers.all[own].name))
                .collect()
        };
        let is_read_later = self.effects.contains(&"other") && !self.effects.contains(&"call");
        let effects = self.effects.iter().filter(|_| !has_meaning).map(|effect| effect.to_string());
        [
            machine
                .features
                .attribute(&machine.features.needed_by(instruction.record, "Predicates")),
            attribute("effect", effects.collect()),
            attribute("reads", implicit("Uses", &self.fixed_operands)),
            attribute(
                if is_read_later { "writes" } else { "clobbers" },
                implicit("Defs", &self.fixed_results),
            ),
            attribute(
                "zeroes",
                Vec::from_iter(self.zeroes.map(|class| registers.classes[class].name.clone())),
            ),
        ]
        .concat()
    }

    /// `(operands) -> results`. An encoding needs the names of the results.
    pub fn signature(
        &self,
        machine: &Machine,
        kinds: &[Kind],
        names: &[String],
        is_encoded: bool,
    ) -> String {
        let instruction: &Instruction = &machine.instructions.all[self.instruction];
        let kind = |position: usize| match self.kinds[position] {
            OperandKind::Class(class) => &*machine.registers.classes[class].name,
            OperandKind::Immediate(kind) => &kinds[kind].name,
            OperandKind::Label => "label",
        };
        let register = |&own: &usize| spelled(&machine.registers.all[own].name);
        let operand = |position: usize| {
            let is_number = matches!(self.kinds[position], OperandKind::Immediate(_));
            let default = default_of(&instruction.operands[position])
                .filter(|it| it.starts_with(char::is_alphabetic) != is_number);
            format!(
                "{}: {}{}",
                names[position],
                kind(position),
                default.map_or(String::new(), |it| format!(" = {it}"))
            )
        };
        let fixed = names[self.kinds.len()..]
            .iter()
            .zip(&self.fixed_operands)
            .map(|(name, own)| format!("{name}: {}", register(own)));
        let operands =
            Vec::from_iter((instruction.results..self.kinds.len()).map(operand).chain(fixed));
        let result = |position: usize| {
            let name = if is_encoded { format!("{}: ", names[position]) } else { String::new() };
            match instruction.ties.iter().find(|tie| tie.0 == position) {
                Some(tie) => format!("{name}tied {}", names[tie.1]),
                None if instruction.early.contains(&position) => {
                    format!("{name}early {}", kind(position))
                }
                None => format!("{name}{}", kind(position)),
            }
        };
        let results =
            (0..instruction.results).map(result).chain(self.fixed_results.iter().map(register));
        format!("({}){}", operands.join(", "), spell_results(results.collect()))
    }
}

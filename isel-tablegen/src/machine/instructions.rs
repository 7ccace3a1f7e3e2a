//! Instructions as LLVM declares them, with operands of several parts taken apart.

use super::types::class_of;
use crate::records::{Record, Records, Value};
use std::collections::HashMap;
use std::ops::Range;

pub struct Operand<'a> {
    pub name: String,
    /// A class, an `Operand`, or whatever else stands there.
    pub kind: Record<'a>,
    pub default: Option<&'a Value<'a>>,
    /// C++ works out its bits.
    pub has_encoder: bool,
}

/// An operand as it is declared.
pub struct Group<'a> {
    pub name: &'a str,
    pub parts: Range<usize>,
    pub has_default: bool,
}

pub struct Instruction<'a> {
    pub record: Record<'a>,
    /// The results, and then the operands.
    pub operands: Vec<Operand<'a>>,
    pub results: usize,
    /// Of the operands that are no results.
    pub groups: Vec<Group<'a>>,
    /// A result, and the operand that it is tied to.
    pub ties: Vec<(usize, usize)>,
    pub early: Vec<usize>,
}

pub struct Instructions<'a> {
    pub all: Vec<Instruction<'a>>,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> Instructions<'a> {
    pub fn new(records: &'a Records<'a>) -> Self {
        let mut own: Vec<Record> =
            records.of_class("Instruction").filter(|&it| !is_generic(it)).collect();
        own.sort_by_cached_key(|record| record.position());
        let numbers = own.iter().map(|record| record.name).zip(0..).collect();
        Instructions { all: own.into_iter().map(Instruction::new).collect(), numbers }
    }

    pub fn find(&self, record: Record) -> Option<usize> {
        self.numbers.get(record.name).copied()
    }
}

/// `COPY` and its kin, which every target has.
pub fn is_generic(instruction: Record) -> bool {
    instruction.text("Namespace") == "TargetOpcode"
}

impl<'a> Instruction<'a> {
    fn new(record: Record<'a>) -> Self {
        let (operands, groups, ties, early) = Default::default();
        let mut own = Instruction { record, operands, results: 0, groups, ties, early };
        let mut positions = HashMap::new();
        own.read_operands("OutOperandList", &mut positions);
        (own.results, own.groups) = (own.operands.len(), Vec::new());
        own.read_operands("InOperandList", &mut positions);
        let position = |name: &str| positions.get(name.trim().trim_start_matches('$')).copied();
        for constraint in record.text("Constraints").split(',').map(str::trim) {
            if let Some(name) = constraint.strip_prefix("@earlyclobber") {
                own.early.extend(position(name));
            } else if let Some((Some(a), Some(b))) =
                constraint.split_once('=').map(|(a, b)| (position(a), position(b)))
            {
                own.ties.push((a.min(b), a.max(b)));
            }
        }
        own
    }

    fn read_operands(&mut self, list: &str, positions: &mut HashMap<String, usize>) {
        let record = self.record;
        for (value, name) in record.get(list).arguments() {
            let kind =
                value.dag().map(|dag| record.records.get(dag.operator)).or(record.named_by(value));
            let Some(kind) = kind.filter(|kind| kind.name != "variable_ops") else { continue };
            let (start, name) = (self.operands.len(), name.unwrap_or("operand"));
            let parts =
                if class_of(kind).is_some() { &[] } else { kind.get("MIOperandInfo").arguments() };
            let default =
                |part: usize| kind.get("DefaultOps").arguments().get(part).map(|it| &it.0);
            let has_encoder = |kind: Record| !kind.text("EncoderMethod").is_empty();
            positions.insert(name.to_owned(), start);
            if parts.is_empty() {
                let has_encoder = has_encoder(kind);
                self.operands.push(Operand {
                    name: name.to_owned(),
                    kind,
                    default: default(0),
                    has_encoder,
                });
            }
            for (part, (own, inner)) in parts.iter().enumerate() {
                let given = value.arguments().get(part).and_then(|argument| argument.1);
                let own_name = match (given, inner) {
                    (Some(given), _) => given.to_owned(),
                    _ if parts.len() == 1 => name.to_owned(),
                    (_, Some(inner)) => format!("{name}_{inner}"),
                    _ => format!("{name}_{part}"),
                };
                positions.extend(inner.map(|inner| (format!("{name}.{inner}"), start + part)));
                positions.insert(own_name.clone(), start + part);
                let own = record.named_by(own).unwrap_or(kind);
                let has_encoder = has_encoder(kind) || has_encoder(own);
                self.operands.push(Operand {
                    name: own_name,
                    kind: own,
                    default: default(part),
                    has_encoder,
                });
            }
            let has_default = kind.is("OperandWithDefaultOps") && default(0).is_some();
            self.groups.push(Group { name, parts: start..self.operands.len(), has_default });
        }
    }

    /// The registers that it writes without naming them.
    pub fn implicit_results(&self) -> impl Iterator<Item = Record<'a>> + use<'a> {
        self.record.defs("Defs")
    }
}

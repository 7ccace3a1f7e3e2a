//! LLVM's patterns, from `Pat` records and from instructions.

pub mod facts;
pub mod idioms;
pub mod infer;
pub mod tree;

use crate::cause::{Outcome, cannot};
use crate::machine::instructions::{Instruction, Instructions};
use crate::records::{Record, Records, Value};
use std::ops::Range;
use tree::{Head, Node, Parser};

pub struct Pattern<'a> {
    pub record: Record<'a>,
    /// The instruction whose own pattern it is.
    pub of: Option<usize>,
    pub alternatives: Outcome<Vec<Alternative<'a>>>,
}

#[derive(Clone)]
pub struct Alternative<'a> {
    pub source: Node<'a>,
    pub result: Node<'a>,
}

/// All but those that TableGen drops too, in the order of each file.
pub fn read<'a>(records: &'a Records<'a>, instructions: &Instructions<'a>) -> Vec<Pattern<'a>> {
    let own = instructions.all.iter().enumerate().filter_map(|(index, instruction)| {
        let (record, dags) = (instruction.record, instruction.record.get("Pattern").list());
        Some(Pattern {
            record,
            of: Some(index),
            alternatives: of_instruction(instruction, dags.first()?),
        })
    });
    let written = records.of_class("Pattern").map(|record| Pattern {
        record,
        of: None,
        alternatives: of_record(record),
    });
    let mut all: Vec<Pattern> = own.chain(written).collect();
    all.retain(|pattern| !pattern.alternatives.as_ref().is_ok_and(Vec::is_empty));
    all.sort_by_cached_key(|pattern| (pattern.record.position(), pattern.record.serial()));
    all
}

fn of_record(record: Record) -> Outcome<Vec<Alternative>> {
    let sources =
        Parser::new(record.records, false).trees(record.get("PatternToMatch"), None, 0)?;
    let results = match record.get("ResultInstrs").list() {
        _ if sources.is_empty() => Vec::new(),
        [only] => Parser::new(record.records, true).trees(only, None, 0)?,
        _ => return cannot("several results"),
    };
    let Some(result) = results.first() else { return Ok(Vec::new()) };
    Ok(sources.into_iter().map(|source| Alternative { source, result: result.clone() }).collect())
}

/// `(set results..., source)`, or a source without results.
fn of_instruction<'a>(
    instruction: &Instruction<'a>,
    dag: &Value<'a>,
) -> Outcome<Vec<Alternative<'a>>> {
    let record = instruction.record;
    let (outputs, source, name) = match (dag.dag().map(|dag| dag.operator), dag.arguments()) {
        (Some("implicit"), _) => return Ok(Vec::new()),
        (Some("set"), [outputs @ .., (source, name)]) => (outputs, source, *name),
        _ => (&[][..], dag, None),
    };
    let mut parser = Parser::new(record.records, false);
    let said = match outputs.first() {
        Some((first, _)) => parser
            .trees(first, None, 0)?
            .pop()
            .map(|it| it.annotations.iter().copied().chain(it.record()).collect()),
        None => None,
    };
    let alternative = |mut source: Node<'a>| {
        source.annotations.extend(said.clone().unwrap_or(Vec::new()));
        let mut arguments = Vec::new();
        for (position, group) in instruction.groups.iter().enumerate() {
            let parts = instruction.operands[group.parts.clone()].iter().map(|part| &*part.name);
            let names: Vec<&str> = match source.named(group.name) {
                Some(_) => vec![group.name],
                None if group.has_default => continue,
                None => parts.collect(),
            };
            for (part, name) in names.into_iter().enumerate() {
                let Some(matched) = source.named(name) else {
                    return cannot("an operand that the instruction's pattern lacks");
                };
                let mut argument = Node::new(Head::Any, Vec::new());
                argument.names.push(name.to_owned());
                if let Some(transform) = matched.transform() {
                    argument = Node::new(Head::Apply(transform), vec![argument]);
                }
                arguments.push(Node { group: (part == 0).then_some(position), ..argument });
            }
        }
        Ok(Alternative { source, result: Node::new(Head::Apply(record), arguments) })
    };
    parser.trees(source, name, 0)?.into_iter().map(alternative).collect()
}

/// The operands that each argument of an instruction gives. Those with defaults may have none.
pub fn assign(
    instruction: &Instruction,
    arguments: &[Node],
    source: &Node,
) -> Outcome<Vec<Range<usize>>> {
    let groups = &instruction.groups;
    let overridable = groups.len() - groups.iter().rev().take_while(|it| it.has_default).count();
    let width = |argument: &Node| {
        let matched =
            argument.names.first().and_then(|name| source.named(name)).unwrap_or(argument);
        let of_complex = matched.complex().and_then(|complex| complex.int("NumOperands"));
        of_complex.map_or(matched.width(), |count| (count as usize).max(1))
    };
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for (position, group) in groups.iter().enumerate() {
        let is_given = arguments
            .get(ranges.len())
            .is_some_and(|next| next.group.map_or(position >= overridable, |own| own == position));
        let mut start = group.parts.start;
        while start < group.parts.end && (is_given || !group.has_default) {
            let Some(argument) = arguments.get(ranges.len()) else {
                return cannot("too few operands for an instruction");
            };
            let end = start.saturating_add(width(argument)).min(group.parts.end);
            ranges.push(start..end);
            start = end;
        }
    }
    if ranges.len() < arguments.len() {
        cannot("an instruction with any number of operands")
    } else {
        Ok(ranges)
    }
}

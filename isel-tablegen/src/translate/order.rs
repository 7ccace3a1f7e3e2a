//! Makes isel try the rules in LLVM's order.
//!
//! LLVM ranks by one sum of a pattern's size and its added complexity, and then by the cost of its
//! result. isel ranks by priority, size and preference in turn.

use super::term::Form;
use super::{Fate, Rule};
use crate::pattern::Alternative;
use crate::pattern::tree::{Head, Node};
use crate::records::Record;
use std::cmp::Reverse;
use std::collections::HashMap;

/// The higher comes first.
pub type Rank = (i64, Reverse<i64>, Reverse<i64>);

pub fn rank(record: Record, Alternative { source, result }: &Alternative) -> Rank {
    let instructions =
        || result.walk().into_iter().filter_map(Node::record).filter(|own| own.is("Instruction"));
    let cost = instructions().map(|own| 1 + 10 * own.has("usesCustomInserter") as i64).sum();
    let size = instructions()
        .fold(0, |sum: i64, own| sum.saturating_add(own.int("CodeSize").unwrap_or(0)));
    (
        complexity(source).saturating_add(record.int("AddedComplexity").unwrap_or(0)),
        Reverse(cost),
        Reverse(size),
    )
}

fn complexity(node: &Node) -> i64 {
    let has_predicate = node.fragments.iter().any(|own| {
        crate::machine::immediates::code_of(own.fragment).is_some()
            || node.record().is_some_and(|it| it.lists("Properties", "SDNPMemOperand"))
    }) as i64;
    match (node.head, node.complex()) {
        (_, Some(complex)) => {
            let by_operands = complex.int("NumOperands").unwrap_or(0).saturating_mul(3);
            3 + complex
                .int("Complexity")
                .filter(|&stated| stated >= 0)
                .unwrap_or(by_operands)
                .clamp(0, 1 << 32)
        }
        (Head::Int(_), _) => 5,
        // It counts as a `build_vector` with a predicate.
        (Head::Leaf(leaf), _) if matches!(leaf.name, "immAllOnesV" | "immAllZerosV") => 4,
        (Head::Apply(_), _) if node.opcode() != "BasicBlock" => {
            3 + has_predicate + node.children.iter().map(complexity).sum::<i64>()
        }
        _ => has_predicate,
    }
}

/// The last tie goes to what is defined first. Only the numbers of nameless records tell which file that is.
fn order_of_files<'a>(fates: &[Fate<'a>]) -> HashMap<&'a str, u32> {
    let middle = |file: &[Fate<'a>]| {
        let mut serials = Vec::from_iter(file.iter().filter_map(|fate| fate.record.serial()));
        serials.sort_unstable();
        (file[0].record.place().0, serials.get(serials.len() / 2).copied().unwrap_or(0))
    };
    fates.chunk_by(|a, b| a.record.place().0 == b.record.place().0).map(middle).collect()
}

/// Gives each rule the least priority and preference that put it before those that LLVM tries later.
pub fn settle(rules: &mut [Rule], fates: &[Fate]) {
    let files = order_of_files(fates);
    let mut rivals = HashMap::<_, Vec<usize>>::new();
    for (index, rule) in rules.iter().enumerate() {
        let root = match &rule.pattern.form {
            Form::Generic(name) => (name.to_string(), 0),
            Form::Supplied(name) => (name.clone(), 0),
            Form::Own(number) => (String::new(), number + 1),
            _ => (String::new(), 0),
        };
        let ty = rule.pattern.ty.or_else(|| rule.pattern.operands.first()?.ty);
        rivals.entry((root, ty)).or_default().push(index);
    }
    for mut group in rivals.into_values() {
        group.sort_by_key(|&index| {
            (
                rules[index].rank,
                Reverse((files[fates[rules[index].origin].record.place().0], index)),
            )
        });
        for (position, &index) in group.iter().enumerate() {
            let (own, size) = (&rules[index], rules[index].size);
            let later = || {
                group[..position]
                    .iter()
                    .map(|&other| (other, &rules[other]))
                    .filter(|it| it.1.pattern.may_meet(&own.pattern))
            };
            let priority = later()
                .map(|(_, other)| other.priority + (other.size > size) as u32)
                .max()
                .unwrap_or(0);
            let ties =
                later().filter(|(_, other)| (other.priority, other.size) == (priority, size));
            let preference = ties
                .map(|(at, other)| other.preference + (at < index || other.set != own.set) as u32)
                .max();
            (rules[index].priority, rules[index].preference) = (priority, preference.unwrap_or(0));
        }
    }
}

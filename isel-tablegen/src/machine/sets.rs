//! TableGen's operators on ordered sets of registers.

use crate::records::{Dag, Records, Value};
use std::collections::HashSet;

const MAX_DEPTH: usize = 64;
const MAX_SEQUENCE: u64 = 1 << 16;

/// The names in a set. A tuple's are those of its members, joined as LLVM joins them.
pub fn evaluate<'a>(records: &'a Records<'a>, value: &Value) -> Option<Vec<String>> {
    Sets { records, budget: 1 << 24 }.members(value, 0)
}

/// For a `RegisterTuples`, the members of each of its registers.
pub fn tuples<'a>(records: &'a Records<'a>, lists: &Value) -> Option<Vec<Vec<String>>> {
    Sets { records, budget: 1 << 24 }.tuples(lists, 0)
}

struct Sets<'a> {
    records: &'a Records<'a>,
    /// Sets that name sets can take time that doubles with each.
    budget: usize,
}

impl Sets<'_> {
    fn tuples(&mut self, lists: &Value, depth: usize) -> Option<Vec<Vec<String>>> {
        let lists = lists.list().iter().map(|list| self.members(list, depth + 1));
        let lists: Vec<Vec<String>> = lists.collect::<Option<_>>()?;
        let count = lists.iter().map(Vec::len).min()?;
        Some((0..count).map(|row| lists.iter().map(|list| list[row].clone()).collect()).collect())
    }

    fn union<'v>(
        &mut self,
        values: impl Iterator<Item = &'v Value<'v>>,
        depth: usize,
    ) -> Option<Vec<String>> {
        let parts: Option<Vec<_>> = values.map(|value| self.members(value, depth + 1)).collect();
        Some(parts?.concat())
    }

    fn members(&mut self, value: &Value, depth: usize) -> Option<Vec<String>> {
        let mut members = match value {
            _ if depth > MAX_DEPTH => return None,
            Value::List(values) => self.union(values.iter(), depth)?,
            Value::Def(name) => match self.records.find(name)? {
                class if class.is("RegisterClass") => {
                    self.members(class.get("MemberList"), depth + 1)?
                }
                own if own.is("RegisterTuples") => {
                    self.tuples(own.get("SubRegs"), depth)?.iter().map(|it| it.join("_")).collect()
                }
                _ => vec![name.to_string()],
            },
            Value::Dag(dag) => self.apply(dag, depth)?,
            _ => return None,
        };
        self.budget = self.budget.checked_sub(members.len() + 1)?;
        let mut seen = HashSet::new();
        members.retain(|name| seen.insert(name.clone()));
        Some(members)
    }

    fn apply(&mut self, dag: &Dag, depth: usize) -> Option<Vec<String>> {
        let values = || dag.arguments.iter().map(|argument| &argument.0);
        let number = |position: usize| dag.arguments.get(position)?.0.int();
        match dag.operator {
            "add" => return self.union(values(), depth),
            "sequence" => {
                let (pattern, first, last) = (values().next()?.text(), number(1)?, number(2)?);
                let step = number(3).unwrap_or(1).unsigned_abs().max(1);
                let distances = (0..=Some(first.abs_diff(last)).filter(|&it| it < MAX_SEQUENCE)?)
                    .step_by(step as usize);
                let numbers = distances
                    .map(|by| if first <= last { first + by as i64 } else { first - by as i64 });
                let name = |number: i64| {
                    ["%u", "%d", "%i"].iter().fold(pattern.to_owned(), |name, mark| {
                        name.replace(mark, &number.to_string())
                    })
                };
                let names: Vec<String> = numbers.map(name).collect();
                let values: Vec<Value> = names.iter().map(|name| Value::Def(name)).collect();
                return self.union(values.iter(), depth);
            }
            "interleave" => {
                let lists: Option<Vec<_>> =
                    values().map(|it| self.members(it, depth + 1)).collect();
                let lists = lists?;
                let rows = 0..lists.iter().map(Vec::len).max()?;
                return Some(
                    rows.flat_map(|row| lists.iter().filter_map(move |it| it.get(row).cloned()))
                        .collect(),
                );
            }
            _ => {}
        }
        let mut first = self.members(values().next()?, depth + 1)?;
        let count = || usize::try_from(number(1)?).ok();
        match dag.operator {
            "sub" | "and" => {
                let others: HashSet<String> =
                    self.union(values().skip(1), depth)?.into_iter().collect();
                first.retain(|name| others.contains(name) == (dag.operator == "and"));
            }
            "shl" => _ = first.drain(..count()?.min(first.len())),
            "trunc" => first.truncate(count()?),
            "decimate" => first = first.into_iter().step_by(count()?.max(1)).collect(),
            "rotl" | "rotr" if !first.is_empty() => {
                let by = number(1)?.rem_euclid(first.len() as i64) as usize;
                if dag.operator == "rotl" { first.rotate_left(by) } else { first.rotate_right(by) }
            }
            "rotl" | "rotr" => {}
            _ => return None,
        }
        Some(first)
    }
}

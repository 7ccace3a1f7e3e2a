//! Prints decisions, with each failed test under its part of the rule.

use super::attempt::{Miss, Test};
use super::excerpt::{self, Excerpt};
use super::record::Decision;
use crate::rules;
use isel_core::Target;
use isel_ops::describe::{Action, Part};
use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::Range;

const WIDTH: usize = 100;

/// With `is_brief`, the many rules for other types of the root get only their names, and
/// alternatives that fail alike are shown once.
pub fn decision(
    out: &mut impl Write,
    target: &Target,
    decision: &Decision,
    is_brief: bool,
) -> io::Result<()> {
    let all = &target.description().rules;
    let user = if decision.covers_value { ", whose match takes in the value" } else { "" };
    writeln!(out, "  node {}{user}", decision.node)?;
    let winner = decision.winner.map(|winner| &all[winner]);
    if let Some(rule) = winner {
        let verb = match rule.action {
            Action::Select => "selected",
            Action::Expand => "expanded",
            Action::Combine => "combined",
            Action::Unsupported(_) => "refused",
        };
        writeln!(
            out,
            "    {verb} by {} at {}",
            rules::name(rule),
            rules::place(target, rule.place)
        )?;
        writeln!(out, "      {}", rules::spell(target, rule).text)?;
    }
    if let Some(remark) = decision.remark {
        writeln!(out, "    {}{remark}", if winner.is_some() { "  " } else { "" })?;
    }
    let mut other_types: Vec<String> = Vec::new();
    let mut shown = HashSet::new();
    for (index, own) in &decision.misses {
        let rule = &all[*index];
        let is_at_root = own.test == Test::Type && own.part == Part::Term(rule.root);
        if is_brief && is_at_root {
            let name = rules::instance(rule);
            other_types.extend((!other_types.contains(&name)).then_some(name));
            continue;
        }
        let text = miss(target, *index, own, is_brief);
        if shown.insert(text.clone()) {
            out.write_all(text.as_bytes())?;
        }
    }
    if !other_types.is_empty() {
        let mut line = "    not these, whose root has another type:".to_owned();
        for name in other_types {
            if line.len() + name.len() >= WIDTH {
                writeln!(out, "{}", std::mem::replace(&mut line, " ".repeat(5)))?;
            }
            line = format!("{line} {name}");
        }
        writeln!(out, "{line}")?;
    }
    writeln!(out)
}

/// Shows the test in the source, and in the rule as it was compiled if that reads differently.
fn miss(target: &Target, index: usize, miss: &Miss, is_brief: bool) -> String {
    let rule = &target.description().rules[index];
    let excerpt = excerpt::find(target, index, miss.part, miss.test == Test::Operand);
    let place = excerpt.as_ref().map_or(rule.place, |excerpt| excerpt.place);
    let name = if is_brief { rules::instance(rule) } else { rules::name(rule) };
    let heading = format!("    not {name} at {}\n", rules::place(target, place));
    let remark = format!(" {}: {}", miss.test.name(), miss.reason);
    let spelled = rules::spell(target, rule);
    let compiled = |remark| underlined("means", &spelled.text, spelled.columns(miss.part), remark);
    let Some(Excerpt { text, columns, .. }) = excerpt else { return heading + &compiled(&remark) };
    let written = heading + &underlined(&place.line.to_string(), &text, columns, &remark);
    let pattern = rules::compact(spelled.text.split("=>").next().unwrap_or_default());
    if is_brief || rules::compact(&text).contains(&pattern) {
        written
    } else {
        written + &compiled("")
    }
}

fn underlined(label: &str, text: &str, columns: Range<usize>, remark: &str) -> String {
    let (indent, carets) = (" ".repeat(columns.start), "^".repeat(columns.len()));
    format!("{label:>10} | {text}\n{:10} | {indent}{carets}{remark}\n", "")
}

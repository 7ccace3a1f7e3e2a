//! Prints decisions, with each failed test under its part of the rule.

use super::attempt::{Miss, Test};
use super::record::Decision;
use crate::rules::{self, Part};
use isel_core::Target;
use isel_ops::describe::Action;
use std::io::{self, Write};

const WIDTH: usize = 100;

/// With `is_brief`, the many rules for other types of the root get only their names.
pub fn decision(
    out: &mut impl Write,
    target: &Target,
    decision: &Decision,
    is_brief: bool,
) -> io::Result<()> {
    let all = &target.description().rules;
    let user = if decision.covers_value { ", whose match takes in the value" } else { "" };
    writeln!(out, "  node {}{user}", decision.node)?;
    match decision.winner.map(|winner| &all[winner]) {
        Some(rule) => {
            let verb = match rule.action {
                Action::Select => "selected",
                Action::Expand => "expanded",
                Action::Unsupported(_) => "refused",
            };
            writeln!(out, "    {verb} by {} at {}", rules::name(rule), rules::place(target, rule))?;
            writeln!(out, "      {}", rules::spell(target, rule).text)?;
        }
        None => writeln!(
            out,
            "    no rule matches, which is an error unless subregisters make the node"
        )?,
    }
    if let Some(remark) = decision.remark {
        writeln!(out, "      {remark}")?;
    }
    let mut other_types: Vec<String> = Vec::new();
    for (rule, Miss { test, part, reason }) in &decision.misses {
        let rule = &all[*rule];
        let is_at_root = *test == Test::Type && *part == Part::Term(rule.root);
        if is_brief && is_at_root {
            let name = rules::instance(rule);
            other_types.extend((!other_types.contains(&name)).then_some(name));
            continue;
        }
        let spelled = rules::spell(target, rule);
        let columns = spelled.columns(*part);
        let (indent, carets) = (" ".repeat(columns.start), "^".repeat(columns.len()));
        writeln!(out, "    not {} at {}", rules::name(rule), rules::place(target, rule))?;
        writeln!(out, "      {}\n      {indent}{carets} {}: {reason}", spelled.text, test.name())?;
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

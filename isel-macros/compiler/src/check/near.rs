//! Finds the rule that nearly takes an input, and says why it does not.

use super::probe::Probe;
use crate::forms::{Form, Property};
use crate::lower::operation::code_name;
use crate::program::Program;
use isel_ops::describe::{Action, Guard, TermKind};
use isel_ops::{Flags, Op, Type};

/// `selecting` says that the input comes from a rule's result.
pub fn near_miss(program: &Program, probe: &Probe, selecting: bool) -> Option<String> {
    let op = probe.nodes[probe.root].op?;
    let written = |form: &&Form| {
        form.root_op() == op && !program.dead[form.rule] && !program.rules[form.rule].is_shared()
    };
    let misses = program.forms.iter().filter(written);
    let misses =
        misses.filter_map(|form| Some((form.rule, reasons(program, probe, form, selecting)?)));
    let (rule, reasons) =
        misses.filter(|miss| !miss.1.is_empty()).min_by_key(|miss| miss.1.len())?;
    Some(format!("`{}` {}", program.rules[rule].rule.name, reasons.join(", and ")))
}

/// `None` if the form is for other types, or for a larger pattern.
fn reasons(program: &Program, probe: &Probe, form: &Form, selecting: bool) -> Option<Vec<String>> {
    let (machine, rule) = (program.machine, &program.rules[form.rule].rule);
    let mut reasons = Vec::new();
    if selecting && rule.action != Action::Select {
        let word = if rule.action == Action::Expand { "expand" } else { "unsupported" };
        reasons.push(format!("is an `{word}`, which acts before a `rule` makes this operation"));
    }
    for test in &form.tests {
        if probe.property(program, test.key).is_some_and(|value| test.values.contains(&value)) {
            continue;
        }
        let node = &probe.nodes[probe.at(program, test.key.path)?];
        let list = |spell: &dyn Fn(i64) -> String| {
            test.values.iter().map(|&it| spell(it)).collect::<Vec<_>>().join(" | ")
        };
        reasons.push(match test.key.property {
            Property::Op if test.values == [Op::CONST.index() as i64] => {
                "takes only a constant operand".to_owned()
            }
            Property::Op | Property::Type => return None,
            Property::Constant => format!("takes only {}", list(&|value| value.to_string())),
            Property::Cond | Property::Ordering => {
                let kind = machine.shape(node.op?).traits.attributes;
                format!(
                    "takes only `<{}>`",
                    list(&|code| code_name(kind, code as usize).to_owned())
                )
            }
            Property::Memory if test.values == [Type::VOID.to_raw() as i64] => {
                "takes only the value's own size in memory, where `<_>` would take any".to_owned()
            }
            Property::Memory | Property::Narrow => {
                format!("takes only `<{}>`", list(&|raw| Type::from_raw(raw as u32).to_string()))
            }
            Property::Space => {
                format!("takes only `<space = {}>`", list(&|space| space.to_string()))
            }
        });
    }
    if !form.same.is_empty() {
        return None;
    }
    for &(path, flags, is_set) in &form.flags {
        if probe.nodes[probe.at(program, path)?].flags.contains(flags) != is_set {
            let divergence = if is_set { "divergent" } else { "uniform" };
            let named = Flags::NAMED.iter().copied().chain([(divergence, Flags::DIVERGENT)]);
            let names: Vec<&str> =
                named.filter(|flag| flags.contains(flag.1)).map(|flag| flag.0).collect();
            reasons.push(format!("takes only `<{}>`", names.join(", ")));
        }
    }
    let missing = rule.features.without(probe.features);
    if !missing.is_empty() {
        reasons.push(format!("needs `{}`", machine.feature_names(missing)));
    }
    for guard in &rule.guards {
        match *guard {
            Guard::Rust(_) => reasons.push("has a guard".to_owned()),
            Guard::Fits { term, .. }
                if matches!(rule.body.terms[term].kind, TermKind::Literal(_)) => {}
            Guard::Fits { field, .. } => {
                let field = &machine.fields[field].0;
                let limit = match field.range {
                    Some(range) => format!("from {} to {}", range.first, range.last),
                    None => "what its condition allows".to_owned(),
                };
                reasons.push(format!(
                    "is guarded by the immediate `{}`, which holds only {limit}",
                    field.name
                ));
            }
        }
    }
    Some(reasons)
}

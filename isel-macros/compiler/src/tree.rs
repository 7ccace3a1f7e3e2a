//! The decision tree.
//!
//! It accepts the rule that trying all rules in rank order would accept. Each form stands in it
//! once, so its size is linear: where a branch fails, control falls through to the next step.

use crate::forms::{Form, Key, Test, compatible, intersects};

/// To join a switch, a form must be shown to exclude each form of another rule that it overtakes.
/// Stopping after this many keeps the work linear.
const MAX_OVERTAKEN: usize = 48;

pub type Tree = Vec<Step>;

/// Values, and the steps that any of them leads to.
pub type Arm = (Vec<i64>, Tree);

#[derive(Clone)]
pub enum Step {
    /// The arms' values are disjoint.
    Switch { key: Key, arms: Vec<Arm> },
    /// All tests of this form have passed; its other conditions remain.
    Accept(usize),
}

/// A form, with the tests that the path to here has not made.
struct Pending {
    form: usize,
    rule: usize,
    tests: Vec<Test>,
}

/// The tree of the forms with these indices, which are in rank order.
pub fn build(forms: &[Form], indices: impl Iterator<Item = usize>) -> Tree {
    sequence(
        indices
            .map(|form| Pending { form, rule: forms[form].rule, tests: forms[form].tests.clone() })
            .collect(),
    )
}

fn sequence(mut pending: Vec<Pending>) -> Tree {
    let mut steps = Vec::new();
    // Reversed, so that the next form is at the end.
    pending.reverse();
    while let Some(first) = pending.last() {
        let Some(key) = first.tests.first().map(|test| test.key) else {
            steps.extend(pending.pop().map(|first| Step::Accept(first.form)));
            continue;
        };
        let mut arms: Vec<(Vec<i64>, Vec<Pending>)> = Vec::new();
        let mut overtaken: Vec<Pending> = Vec::new();
        while let Some(mut next) = pending.pop_if(|_| overtaken.len() < MAX_OVERTAKEN) {
            let position = next.tests.iter().position(|test| test.key == key);
            let arm = position.and_then(|position| {
                let values = &next.tests[position].values;
                let arm =
                    arms.iter().position(|arm| intersects(&arm.0, values)).unwrap_or(arms.len());
                let fits = arms.get(arm).is_none_or(|arm| arm.0 == *values);
                let may_overtake = |other: &Pending| {
                    other.rule == next.rule || !compatible(&other.tests, &next.tests)
                };
                (fits && overtaken.iter().all(may_overtake)).then_some((arm, position))
            });
            let Some((arm, position)) = arm else {
                overtaken.push(next);
                continue;
            };
            let test = next.tests.remove(position);
            if arm == arms.len() {
                arms.push((test.values, Vec::new()));
            }
            arms[arm].1.push(next);
        }
        pending.extend(overtaken.into_iter().rev());
        steps.push(Step::Switch {
            key,
            arms: arms.into_iter().map(|(values, forms)| (values, sequence(forms))).collect(),
        });
    }
    steps
}

/// Offers `accept` each form that the arms which pass `enters` lead to, in the tree's order, until
/// it takes one.
pub fn search(
    tree: &Tree,
    enters: &impl Fn(Key, &[i64]) -> bool,
    accept: &mut impl FnMut(usize) -> bool,
) -> Option<usize> {
    tree.iter().find_map(|step| match step {
        Step::Accept(form) => accept(*form).then_some(*form),
        Step::Switch { key, arms } => arms
            .iter()
            .filter(|arm| enters(*key, &arm.0))
            .find_map(|arm| search(&arm.1, enters, accept)),
    })
}

/// As [`search`], for an input that has at most one value for each key.
pub fn follow(
    tree: &Tree,
    value_of: &dyn Fn(Key) -> Option<i64>,
    accept: &mut dyn FnMut(usize) -> bool,
) -> Option<usize> {
    tree.iter().find_map(|step| match step {
        Step::Accept(form) => accept(*form).then_some(*form),
        Step::Switch { key, arms } => {
            let value = value_of(*key)?;
            let (_, arm) = arms.iter().find(|arm| match arm.0[..] {
                [only] => only == value,
                _ => arm.0.contains(&value),
            })?;
            follow(arm, value_of, accept)
        }
    })
}

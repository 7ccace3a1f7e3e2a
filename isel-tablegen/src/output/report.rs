//! What came over, and what did not.

use super::draft::{Draft, Part, Sets, Strike, spell_place};
use crate::cause::{Cause, CauseKind};
use crate::translate::term::Form;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The totals of an import. Its `Display` is one line.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The name of the target.
    pub target: String,
    /// All patterns that TableGen would compile: the sum of the next five.
    pub patterns: usize,
    /// Those that use scalable vectors, which isel does not have.
    pub scalable: usize,
    /// Those that are for another hardware mode.
    pub of_other_modes: usize,
    /// Those that became rules.
    pub imported: usize,
    /// Those that are left out since no input can reach them.
    pub never_fire: usize,
    /// Those that something keeps from coming over, in all or in one of their alternatives.
    pub blocked: usize,
    /// The imported ones that match only generic operations and intrinsics, and so need no expansion to fire.
    pub ready: usize,
    /// The instructions that are declared.
    pub instructions: usize,
    /// Those of them with a meaning.
    pub meanings: usize,
    /// Those of them with an encoding.
    pub encodings: usize,
    /// Each cause with the number of patterns that it blocks, the commonest first. A pattern may have several.
    pub causes: Vec<(Cause, usize)>,
    /// The errors in the user's file, each with its place.
    pub errors: Vec<String>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Summary {
            target,
            patterns,
            scalable,
            of_other_modes,
            imported,
            never_fire,
            blocked,
            ..
        } = self;
        let eligible = patterns - scalable - of_other_modes;
        let share = 100.0 * *imported as f64 / eligible.max(1) as f64;
        write!(
            f,
            "{target}: {imported} of {eligible} patterns imported ({share:.1}%), {never_fire} can never fire, {blocked} blocked"
        )?;
        let others =
            [(scalable, "use scalable vectors"), (of_other_modes, "are for other hardware modes")];
        others
            .iter()
            .filter(|it| *it.0 > 0)
            .try_for_each(|(count, why)| write!(f, "; {count} more {why}"))
    }
}

/// The totals, and the text that names each thing that is left out.
pub fn write(draft: &Draft, sets: &Sets, target: String) -> (Summary, String) {
    let translation = &draft.translation;
    let mut summary = Summary { target, patterns: translation.fates.len(), ..Summary::default() };
    let (mut blocked, mut dead) = (BTreeMap::<Cause, Vec<String>>::new(), String::new());
    let mut alone = BTreeMap::<Cause, usize>::new();
    let mut rules = translation.rules.iter().enumerate().peekable();
    for (origin, fate) in translation.fates.iter().enumerate() {
        let (mut causes, mut stands, mut is_ready) = (fate.causes.clone(), false, false);
        while let Some((number, rule)) = rules.next_if(|rule| rule.1.origin == origin) {
            match draft.strike_of(Part::Rule(number)) {
                Some(Strike::Refused(cause)) => _ = causes.insert(cause.clone()),
                Some(Strike::NeverFires(reason)) => {
                    dead += &format!(
                        "  {}: {reason}\n      {}\n",
                        spell_place(fate.record),
                        draft.rule(number)
                    );
                }
                None => {
                    let is_made = |form: &Form| !matches!(*form, Form::Own(own) if translation.operations.all[own].intrinsic.is_none());
                    (stands, is_ready) = (
                        true,
                        is_ready || rule.pattern.walk().iter().all(|term| is_made(&term.form)),
                    );
                }
            }
        }
        if fate.is_scalable {
            summary.scalable += 1;
        } else if !causes.is_empty() {
            summary.blocked += 1;
            if let (Some(only), 1) = (causes.first(), causes.len()) {
                *alone.entry(only.clone()).or_default() += 1;
            }
            causes
                .into_iter()
                .for_each(|cause| blocked.entry(cause).or_default().push(spell_place(fate.record)));
        } else if stands {
            (summary.imported, summary.ready) =
                (summary.imported + 1, summary.ready + is_ready as usize);
        } else if fate.is_of_other_mode {
            summary.of_other_modes += 1;
        } else {
            summary.never_fire += 1;
        }
    }
    let mut blocked = Vec::from_iter(blocked);
    blocked.sort_by_key(|(_, places)| std::cmp::Reverse(places.len()));
    let mut text = "Patterns that are blocked, by cause and number\n\n".to_owned();
    for (cause, mut places) in blocked {
        let record = translation
            .machine
            .target
            .records
            .find(&cause.subject)
            .filter(|_| cause.kind < CauseKind::Type);
        let place = record.map_or(String::new(), |record| format!(", at {}", spell_place(record)));
        text += &format!(
            "{:6}  {cause}{place} (the only cause for {})\n",
            places.len(),
            alone.get(&cause).unwrap_or(&0)
        );
        summary.causes.push((cause, places.len()));
        places.dedup();
        places.iter().for_each(|place| text += &format!("            {place}\n"));
    }
    text += &format!(
        "\nRules that can never fire\n\n{dead}\nPredicates that are features of their own, and off\n\n"
    );
    translation
        .machine
        .features
        .open(&sets.features)
        .iter()
        .for_each(|line| text += &format!("  {line}\n"));
    text += &format!(
        "\nInstructions that are not declared\n\n{}\n{summary}\n",
        instructions(draft, &mut summary)
    );
    (summary, text)
}

/// Counts them, and lists those that are missing.
fn instructions(draft: &Draft, summary: &mut Summary) -> String {
    let (machine, variants) = (&draft.translation.machine, &draft.translation.variants.all);
    let count = |test: &dyn Fn(usize) -> bool| {
        let passing = (0..variants.len())
            .filter(|&own| draft.strike_of(Part::Variant(own)).is_none() && test(own));
        BTreeSet::from_iter(passing.map(|own| variants[own].instruction))
    };
    let (declared, mut missing) = (count(&|_| true), BTreeMap::<&Cause, BTreeSet<&str>>::new());
    summary.instructions = declared.len();
    summary.meanings = count(&|own| draft.has_meaning(own)).len();
    summary.encodings = count(&|own| draft.is_encoded(own)).len();
    for (number, variant) in
        variants.iter().enumerate().filter(|it| !declared.contains(&it.1.instruction))
    {
        if let Some(Strike::Refused(cause)) = draft.strike_of(Part::Variant(number)) {
            missing
                .entry(cause)
                .or_default()
                .insert(machine.instructions.all[variant.instruction].record.name);
        }
    }
    draft
        .undeclared
        .iter()
        .for_each(|(record, cause)| _ = missing.entry(cause).or_default().insert(record.name));
    let line = |(cause, names): (&Cause, BTreeSet<&str>)| {
        format!("{:6}  {cause}: {}\n", names.len(), Vec::from_iter(names).join(" "))
    };
    missing.into_iter().map(line).collect()
}

//! Has the pattern compiler judge a draft, until it takes all that is left.

use super::draft::{Draft, Part, Sets, Strike};
use crate::ImportError;
use crate::cause::{Cause, CauseKind};
use isel_compiler::offline::{self, Finding, Stage};
use proc_macro2::{Span, TokenStream};
use std::collections::HashMap;

/// Each round strikes something, and few uncover more.
const MAX_ROUNDS: usize = 24;

/// An error in the user's file.
pub struct OwnError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// The message without the names and numbers that make it one of many.
fn cause_of(finding: &Finding) -> Cause {
    let first = finding.message.split([';', '\n']).next().unwrap_or_default();
    let text = String::from_iter(
        first.split('`').enumerate().map(|(at, piece)| if at % 2 == 1 { "X" } else { piece }),
    );
    let general = |word: &str| {
        if word.contains(|c: char| c.is_ascii_digit()) { "N".to_owned() } else { word.to_owned() }
    };
    Cause::new(CauseKind::Check, Vec::from_iter(text.split(' ').map(general)).join(" "))
}

pub fn run<'a>(draft: &mut Draft<'a>) -> Result<(Sets<'a>, Vec<OwnError>), ImportError> {
    let own = draft.translation.machine.own;
    let lex = |text: &str| {
        text.parse::<TokenStream>().map_err(|error| ImportError::Unsupported(error.to_string()))
    };
    for _ in 0..MAX_ROUNDS {
        let sets = draft.sets();
        let (mut inputs, mut files) =
            (offline::inputs_of("patterns", lex(&own.text)?), HashMap::new());
        for file in &sets.files {
            inputs.push(lex(&file.input())?);
            files.extend(
                inputs[inputs.len() - 1]
                    .clone()
                    .into_iter()
                    .next()
                    .map(|name| (name.span().file(), file)),
            );
        }
        let header = lex("#[under_construction] static IMPORTED = \"imported\" {}")?;
        let findings = offline::check(header, inputs);
        let part_at =
            |span: Span| files.get(&span.file()).and_then(|file| file.owner(span.start().line));
        // A rule that seems to cover another may be about to go.
        let has_casualties =
            findings.iter().any(|it| it.stage < Stage::Rules && part_at(it.span).is_some());
        let (before, mut errors, mut has_changed) = (draft.struck.len(), Vec::new(), false);
        for finding in findings.iter().filter(|it| it.stage != Stage::Order || !has_casualties) {
            match part_at(finding.span) {
                Some(Part::Essential) => {
                    return Err(ImportError::Unsupported(finding.message.clone()));
                }
                Some(part) => {
                    has_changed |= strike(
                        draft,
                        part,
                        finding,
                        finding.notes.iter().map(|&it| part_at(it)).collect(),
                    )
                }
                None if finding.stage == Stage::Declarations && own.text.is_empty() => {
                    return Err(ImportError::Unsupported(finding.message.clone()));
                }
                None => {
                    let (start, message) = (finding.span.start(), finding.message.clone());
                    errors.push(OwnError { line: start.line, column: start.column + 1, message });
                }
            }
        }
        if draft.struck.len() == before && !has_changed {
            return Ok((sets, errors));
        }
    }
    Err(ImportError::Unsupported("the pattern compiler finds ever more errors".to_owned()))
}

/// Strikes the least that does away with a finding. Says whether it changed a rule instead.
fn strike(draft: &mut Draft, part: Part, finding: &Finding, notes: Vec<Option<Part>>) -> bool {
    let rule_of = |part, draft: &Draft| match part {
        Part::Variant(own) => draft.restated(own),
        Part::Rule(own) => Some(own),
        _ => None,
    };
    let (part, strike) = match (part, finding.stage, rule_of(part, draft)) {
        (_, Stage::Order, Some(rule)) if finding.message.contains("can never fire") => {
            let reason = finding.message.split_once(": ").map_or("", |it| it.1).split(';').next();
            (Part::Rule(rule), Strike::NeverFires(reason.unwrap_or_default().to_owned()))
        }
        // Only a fragment of the user's hides an overlap from the ranking.
        (_, Stage::Order, Some(rule)) => {
            let winner = notes.first().copied().flatten().and_then(|other| rule_of(other, draft));
            let Some(winner) = winner else {
                let cause = Cause::new(
                    CauseKind::Check,
                    "it overlaps a supplied rule, which needs a `#[prefer]`",
                );
                draft.struck.insert(Part::Rule(rule), Strike::Refused(cause));
                return false;
            };
            let rules = &mut draft.translation.rules;
            rules[winner].preference = rules[rule].preference + 1;
            return true;
        }
        (Part::Rule(_), ..) if finding.message.starts_with("this pattern can never match") => (
            part,
            Strike::NeverFires(
                finding.message.split_once(": ").map_or("", |it| it.1).lines().take(1).collect(),
            ),
        ),
        (Part::Variant(own), stage, _) => {
            let piece = match stage {
                Stage::Meanings if draft.has_meaning(own) => Part::Meaning(own),
                Stage::Rules if draft.restated(own).is_some() => Part::Restatement(own),
                Stage::Encodings => Part::Encoding(own),
                _ => part,
            };
            (piece, Strike::Refused(cause_of(finding)))
        }
        _ => (part, Strike::Refused(cause_of(finding))),
    };
    draft.struck.entry(part).or_insert(strike);
    false
}

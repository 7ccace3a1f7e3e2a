//! The generated matcher against the byte table and ISLE.

use crate::chart::{self, Bar};
use crate::cost::median;
use crate::page::{Table, count, ratio};
use anyhow::Result;
use isel_benches::{MATCHERS, Replay, Subject, subjects};
use isel_core::__private::{Compiled, RuleCode};
use isel_core::Target;
use isel_llvm::Phase;
use std::io;
use std::time::Duration;

const REPLAYS: usize = 51;
const SELECTIONS: usize = 9;

pub fn measure() -> Result<String> {
    let titles = ["time for a node", "isel", "byte table", "against isel", "ISLE", "against isel"];
    let (mut table, mut bars, mut sizes) = (Table::new(&titles), Vec::new(), String::new());
    for subject in subjects() {
        let (name, corpus) = (subject.name, subject.corpus()?);
        let mut replay = Replay::record(&subject, &corpus)?;
        let calls = replay.calls();
        let alone: Vec<_> =
            (0..REPLAYS).map(|_| subject.matchers().map(|select| replay.time(select))).collect();
        let (mut walks, mut wholes) =
            (vec![[Duration::ZERO; 3]; SELECTIONS], vec![[Duration::ZERO; 3]; SELECTIONS]);
        for round in 0..SELECTIONS {
            for (index, variant) in subject.variants.into_iter().enumerate() {
                (walks[round][index], wholes[round][index]) = select(&subject, variant, &corpus)?;
            }
        }
        let nanoseconds = |rounds: &[[Duration; 3]]| {
            [0, 1, 2].map(|index| {
                median(rounds.iter().map(|round| round[index].as_nanos() as f64)) / calls as f64
            })
        };
        let spelled = |time: f64| format!("{time:.1} ns");
        for (what, rounds) in
            [("matching alone", &alone), ("with the walk", &walks), ("with emission", &wholes)]
        {
            let [own, bytes, isle] = nanoseconds(rounds);
            let cells = [
                spelled(own),
                spelled(bytes),
                ratio(bytes / own),
                spelled(isle),
                ratio(isle / own),
            ];
            table.row(&format!("{name}, {what}"), &cells);
        }
        bars.extend(MATCHERS.into_iter().zip(nanoseconds(&alone)).map(|(matcher, value)| Bar {
            label: format!("{name}, {matcher}"),
            value,
            spelled: spelled(value),
            is_own: matcher == MATCHERS[0],
        }));
        let rules = Compiled::of(subject.variants[0]).tables.rules;
        let codes = (0..).map_while(|rule| rules.get(rule));
        let rules = codes.filter(|code| matches!(code, RuleCode::Select { .. })).count();
        sizes += &format!(
            "For {name}, each matcher has {} rules and is asked about {} nodes.\n",
            count(rules),
            count(calls)
        );
    }
    let chart = chart::draw("matching", "Matching alone: time for a node", &bars)?;
    Ok(format!("{chart}\n{table}\n{sizes}"))
}

/// The time of the phase that matches, and of that and emission, within whole selections.
fn select(
    subject: &Subject,
    variant: &'static Target,
    corpus: &[Vec<u8>],
) -> Result<(Duration, Duration)> {
    let (mut matching, mut emitting) = (Duration::ZERO, Duration::ZERO);
    for text in corpus {
        let stats = subject.module(text, variant)?.select(&mut io::sink())?;
        matching += stats.time(Phase::Match);
        emitting += stats.time(Phase::Emit);
    }
    Ok((matching, matching + emitting))
}

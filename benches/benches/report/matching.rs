//! The generated matcher against the byte table and ISLE.

use crate::chart::{self, Bar};
use crate::page::{Table, count};
use crate::turns::{Rounds, order};
use anyhow::Result;
use isel_benches::{MATCHERS, Replay, Subject, subjects};
use isel_core::{Dag, Selector};
use std::time::{Duration, Instant};

const REPLAYS: usize = 36;
const SELECTIONS: usize = 12;

pub fn measure() -> Result<String> {
    let titles = ["time for a node", "isel", "byte table", "against isel", "ISLE", "against isel"];
    let (mut table, mut bars, mut sizes) = (Table::new(&titles), Vec::new(), String::new());
    for subject in subjects() {
        let (name, corpus) = (subject.name, subject.corpus()?);
        let mut replay = Replay::record(&subject, &corpus)?;
        let calls = replay.calls();
        let replay_all = |round| {
            let mut times = [Duration::ZERO; 3];
            order::<3>(round)
                .into_iter()
                .for_each(|index| times[index] = replay.time(subject.matchers()[index]));
            times
        };
        let alone = Rounds((0..REPLAYS).map(replay_all).collect());
        let [walks, wholes] = select(&subject, &corpus)?;
        let nanoseconds =
            |rounds: &Rounds<3>| [0, 1, 2].map(|index| 1e9 * rounds.seconds(index) / calls as f64);
        let spelled = |time: f64| format!("{time:.1} ns");
        for (what, rounds) in
            [("matching alone", &alone), ("with the walk", &walks), ("with emission", &wholes)]
        {
            let [own, bytes, isle] = nanoseconds(rounds).map(spelled);
            table.row(
                &format!("{name}, {what}"),
                &[own, bytes, rounds.ratio(1), isle, rounds.ratio(2)],
            );
        }
        bars.extend(MATCHERS.into_iter().zip(nanoseconds(&alone)).map(|(matcher, value)| Bar {
            label: format!("{name}, {matcher}"),
            value,
            spelled: spelled(value),
            is_own: matcher == MATCHERS[0],
        }));
        sizes += &format!("For {name}, each matcher is asked about {} nodes.\n", count(calls));
    }
    let chart = chart::draw("matching", "Matching alone: time for a node", &bars)?;
    Ok(format!("{chart}\n{table}\n{sizes}"))
}

/// The times of the phase that matches, and of that and emission. The turn passes with each function.
fn select(subject: &Subject, corpus: &[Vec<u8>]) -> Result<[Rounds<3>; 2]> {
    let mut dags: [Vec<Dag>; 3] = Default::default();
    for (dags, variant) in dags.iter_mut().zip(subject.variants) {
        for text in corpus {
            dags.extend(subject.module(text, variant)?.dags()?);
        }
    }
    let [mut walks, mut wholes] = [(); 2].map(|()| Rounds(vec![[Duration::ZERO; 3]; SELECTIONS]));
    let (mut selector, functions) = (Selector::new(), dags[0].len());
    for round in 0..SELECTIONS {
        for function in 0..functions {
            for index in order::<3>(round + function) {
                // Each is at another function, so that none finds the branches learnt.
                let dag = &mut dags[index][(function + index * functions / 3) % functions];
                selector.analyze(dag)?;
                let start = Instant::now();
                selector.match_rules(dag)?;
                walks.0[round][index] += start.elapsed();
                selector.emit(dag)?;
                wholes.0[round][index] += start.elapsed();
            }
        }
    }
    Ok([walks, wholes])
}

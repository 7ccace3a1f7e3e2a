//! The passes that work on lanes: what each does, and that none changes what a program computes.

mod generate;
mod halves;
mod machine;
mod merging;
mod passes;
mod pressure;

use isel_core::__private::LanePass;
use isel_core::Subtarget;
use machine::{LANES, evaluate, function, select};

const PROGRAMS: u64 = 100;

#[test]
fn random_programs_evaluate_the_same_after_each_pass() {
    let schedule = &LanePass::SCHEDULE;
    let mut changed = [0; LanePass::SCHEDULE.len()];
    for seed in 0..PROGRAMS {
        let mut dag = function(Subtarget::new(&LANES), 0, |b, _| generate::program(b, seed));
        let mut before = select(&mut dag, &[]);
        let expected = evaluate(&before);
        for (last, count) in changed.iter_mut().enumerate() {
            let [alone, after] = [last, 0].map(|first| select(&mut dag, &schedule[first..=last]));
            for cleaned in [&alone, &after] {
                assert_eq!(
                    evaluate(cleaned),
                    expected,
                    "seed {seed}, pass {last}:\n{before}\n{cleaned}"
                );
            }
            *count += (after.to_string() != before.to_string()) as u64;
            before = after;
        }
    }
    assert!(changed.iter().all(|&count| count >= PROGRAMS / 50), "{changed:?}");
}

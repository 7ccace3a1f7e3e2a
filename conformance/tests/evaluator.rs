//! Programs print the same under `isel run` and `isel run --before` as on a machine.

use std::process::ExitCode;

use isel_conformance::evaluator::{Stage, evaluate};
use isel_conformance::{
    Level, Linkage, MACHINES, Machine, Program, csmith, excuses, hazards, topics, trials,
};
use libtest_mimic::{Arguments, Trial};

const LONG_TOPICS: &[&str] = &["-wide", "atomics", "constant_factors", "immediates"];

/// These run only with `--include-ignored`.
fn takes_long(program: &Program) -> bool {
    let is_long = LONG_TOPICS.iter().any(|name| program.name.contains(name));
    program.is_extra
        || (program.name.starts_with("programs/") && (is_long || program.level != Level::O2))
}

/// The other machines evaluate the selected code of a few hazards.
fn runs_by_default(machine: &Machine, program: &Program, stage: Stage) -> bool {
    let is_chosen =
        ["bitcast_lanes/O2", "pair_halves/O2"].iter().any(|end| program.name.ends_with(end));
    machine.name == "aarch64" || (stage == Stage::Selected && is_chosen)
}

fn main() -> anyhow::Result<ExitCode> {
    let mut programs =
        [hazards::all()?, topics::all()?, csmith::first(csmith::count(3)?)?].concat();
    programs.retain(|program| program.linkage == Linkage::Freestanding);
    let mut trials = Vec::new();
    for &machine in MACHINES {
        let (list, mut names) = (format!("evaluator/{}", machine.name), Vec::new());
        for program in &programs {
            if !program.suits(machine)? {
                continue;
            }
            for stage in [Stage::Before, Stage::Selected] {
                let name = format!("{}/{stage:?}", program.name);
                names.push(name.clone());
                let (list, own) = (list.clone(), program.clone());
                let trial = Trial::test(format!("{}/{name}", machine.name), move || {
                    excuses::require(&list, &name, evaluate(machine, &own, stage))
                        .map_err(|error| trials::explain(&error).into())
                });
                trials.push(trial.with_ignored_flag(
                    takes_long(program) || !runs_by_default(machine, program, stage),
                ));
            }
        }
        excuses::require_known(&list, names.iter().map(String::as_str))?;
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

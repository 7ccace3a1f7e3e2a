//! `musttail` on each CPU, wherever llc alone can do it.

use std::process::ExitCode;

use isel_conformance::trials::trial;
use isel_conformance::{MACHINES, tail_calls};
use libtest_mimic::Arguments;

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for &machine in MACHINES.iter().filter(|machine| machine.selector.is_none()) {
        let name = machine.name;
        trials.push(trial(format!("{name}/selected"), || tail_calls::check_selected(machine)));
        let refused = trial(format!("{name}/refused"), || tail_calls::check_refused(machine));
        trials.push(refused.with_ignored_flag(true));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

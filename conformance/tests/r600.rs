//! R600 selects the expected opcodes, llc finishes them, piglit's kernels run, and Z3 proves the rules.

mod support;

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use isel_conformance::gpu::cases::{self, Case};
use isel_conformance::gpu::piglit::{self, Outcome};
use isel_conformance::gpu::{R600, Selection, trial};
use isel_conformance::trials::explain;
use isel_eval::Prover;
use libtest_mimic::Arguments;
use rayon::prelude::*;

const INSTRUCTIONS: usize = 205;
const MAX_EXCUSES: usize = 20;
/// Each function in these files has exactly one bit-field instruction.
const ONE_FIELD_EACH: &[&str] = &["bfe.ll", "bfi32.ll", "sha256.ll"];

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for case in cases::cases(&R600)? {
        let name = format!("cases/{}/{}", case.file, case.cpu);
        trials.push(trial(name, move || case_selects_its_opcodes(&case)));
    }
    trials.push(trial("instructions/selected", each_instruction_has_an_input));
    trials.push(trial("instructions/on_their_cpus", no_cpu_gets_an_instruction_that_it_lacks));
    for cpu in ["cypress", "cayman"] {
        trials.push(trial(format!("piglit/{cpu}"), move || piglit_selects_and_runs(cpu)));
    }
    trials.push(trial("proofs", integer_rules_are_proved));
    // The long tests use all cores.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

fn case_selects_its_opcodes(case: &Case) -> Result<()> {
    let mir = case.check(&R600)?;
    if ONE_FIELD_EACH.contains(&case.file.as_str()) {
        for function in mir.split("\nname: ").skip(1) {
            let fields = function.matches("= BFE_").count() + function.matches("= BFI_").count();
            ensure!(fields == 1, "this has {fields} bit-field instructions: {function}");
        }
    }
    Ok(())
}

/// The tests of the cases show that each selects the opcodes of its row.
fn each_instruction_has_an_input() -> Result<()> {
    let selected: BTreeSet<String> =
        cases::cases(&R600)?.into_iter().flat_map(|case| case.opcodes).collect();
    let instructions = cases::instructions(&R600)?;
    let opcodes: BTreeSet<&str> = instructions.iter().map(|it| it.opcode.as_str()).collect();
    ensure!(opcodes.len() == INSTRUCTIONS, "the list has {} instructions", opcodes.len());
    for instruction in &instructions {
        ensure!(
            selected.contains(&instruction.opcode) != instruction.excuse.is_some(),
            "{} needs either a case or a reason",
            instruction.opcode
        );
    }
    let excused = instructions.iter().filter(|it| it.excuse.is_some()).count();
    println!("{} of {INSTRUCTIONS} instructions have an input", INSTRUCTIONS - excused);
    ensure!(excused <= MAX_EXCUSES, "{excused} instructions have no input");
    Ok(())
}

fn no_cpu_gets_an_instruction_that_it_lacks() -> Result<()> {
    let files: BTreeSet<String> = cases::cases(&R600)?.into_iter().map(|case| case.file).collect();
    files.par_iter().try_for_each(|file| {
        R600.cpus.iter().try_for_each(|cpu| match cases::select(&R600, file, cpu, "any")? {
            Selection::Selected { mir, opcodes } => {
                cases::require_known(&R600, cpu, &opcodes).context(file.clone())?;
                R600.finish(&mir, &opcodes, cpu)
            }
            Selection::Refused(_) => Ok(()),
        })
    })
}

fn piglit_selects_and_runs(cpu: &str) -> Result<()> {
    let programs = piglit::programs()?;
    let outcomes: Vec<Result<Outcome>> =
        programs.par_iter().with_max_len(1).map(|program| program.check(&R600, cpu)).collect();
    let (mut taken, mut finished, mut tests, mut failures) = (0, 0, 0, String::new());
    for (program, outcome) in programs.iter().zip(outcomes) {
        match outcome {
            Ok(Outcome::NotTaken) => continue,
            Ok(Outcome::Finished { evaluated }) => {
                (finished, tests) = (finished + 1, tests + evaluated)
            }
            Ok(Outcome::Refused(error)) => println!("{}:{error}", program.name),
            Err(error) => failures += &format!("{}: {}\n", program.name, explain(&error)),
        }
        taken += 1;
    }
    println!(
        "llc takes {taken} of {} programs; {finished} select and finish; {tests} tests on integers pass",
        programs.len()
    );
    ensure!(failures.is_empty(), "{failures}");
    ensure!(taken >= 100 && tests >= 500, "too little of piglit was run");
    ensure!(10 * finished >= 9 * taken, "too few programs are selected");
    Ok(())
}

fn integer_rules_are_proved() -> Result<()> {
    let report = Prover::new(&isel_r600::R600).timeout(Duration::from_secs(5)).run(|_| {})?;
    println!("{report}");
    support::require_proofs(&report, &[])
}

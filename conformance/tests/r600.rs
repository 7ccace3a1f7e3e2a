//! R600 selects the expected opcodes, llc finishes them, piglit's kernels run, and Z3 proves the rules.

mod support;

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use isel_conformance::gpu::cases::{self, Case};
use isel_conformance::gpu::outcome::{Outcome, require_listed};
use isel_conformance::gpu::{R600, Selection, piglit, prepared};
use isel_conformance::trials::trial;
use libtest_mimic::Arguments;
use rayon::prelude::*;

const INSTRUCTIONS: usize = 205;
/// Each function in these files has exactly one bit-field instruction.
const ONE_FIELD_EACH: &[&str] = &["bfe.ll", "bfi32.ll", "sha256.ll"];

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for case in cases::cases(&R600)? {
        let name = format!("cases/{}/{}", case.file, case.cpu);
        trials.push(trial(name, move || case_selects_its_opcodes(&case)));
    }
    trials.push(trial("prepared", || prepared::check_all(&R600, "cypress")));
    trials.push(trial("instructions/selected", each_instruction_has_an_input));
    trials.push(trial("instructions/on_their_cpus", no_cpu_gets_an_instruction_that_it_lacks));
    for cpu in ["cypress", "cayman"] {
        let piglit = trial(format!("piglit/{cpu}"), move || piglit_selects_and_runs(cpu));
        trials.push(piglit.with_ignored_flag(cpu == "cayman"));
    }
    trials.push(trial("opaque", || support::require_tests(&isel_r600::R600)));
    trials.push(
        trial("proofs", || support::require_proofs(&isel_r600::R600)).with_ignored_flag(true),
    );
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
    Ok(())
}

fn no_cpu_gets_an_instruction_that_it_lacks() -> Result<()> {
    let files: BTreeSet<String> = cases::cases(&R600)?.into_iter().map(|case| case.file).collect();
    let on_each_cpu = |file| R600.cpus.iter().map(move |&cpu| (file, cpu));
    let pairs: Vec<_> = files.iter().flat_map(on_each_cpu).collect();
    let check = |&(file, cpu): &(&String, &str)| match cases::select(&R600, file, cpu, "any")? {
        Selection::Selected { mir, opcodes } => {
            cases::require_known(&R600, cpu, &opcodes)?;
            R600.finish(&mir, &opcodes, cpu)?;
            Ok(Outcome::Finished { result: (), left_out: None })
        }
        Selection::Refused(error) => Ok(Outcome::Refused(error)),
    };
    let outcomes: Vec<_> = pairs.par_iter().map(check).collect();
    let names: Vec<_> = pairs.iter().map(|(file, cpu)| format!("{file} on {cpu}")).collect();
    require_listed("r600/cases", names.iter().zip(outcomes)).map(drop)
}

fn piglit_selects_and_runs(cpu: &str) -> Result<()> {
    let programs = piglit::programs()?;
    let outcomes: Vec<_> =
        programs.par_iter().with_max_len(1).map(|program| program.check(&R600, cpu)).collect();
    let names = programs.iter().map(|program| &program.name);
    let tests = require_listed(&format!("r600/piglit-{cpu}"), names.zip(outcomes))?;
    println!("{} tests on integers pass", tests.iter().sum::<usize>());
    Ok(())
}

//! NVPTX selects the expected opcodes, llc and ptxas finish them, programs and piglit's kernels run
//! in the evaluator, and Z3 proves the rules.

mod intrinsics;
mod operations;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use isel_conformance::gpu::nvidia::{self, CPU, Ptx, programs, suite};
use isel_conformance::gpu::{NVPTX, Selection, cases, piglit, trial};
use isel_conformance::trials::explain;
use isel_eval::Prover;
use libtest_mimic::Arguments;
use rayon::prelude::*;

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for case in cases::cases(&NVPTX)? {
        trials.push(trial(format!("cases/{}", case.file), move || case_selects_its_opcodes(&case)));
    }
    trials.push(trial("intrinsics/opcodes", intrinsics::anonymous_opcodes_are_those_of_llc));
    trials.push(trial("intrinsics/ptx", intrinsics::each_becomes_what_llc_makes_of_it));
    trials.push(trial("operations", operations::each_opcode_is_selected_and_assembled));
    trials.push(trial("samples", || suite::build_samples(&suite::default_folder()?)));
    trials.push(trial("hazards", || programs_run(false, 10)));
    trials.push(trial("programs", || programs_run(true, 20)).with_ignored_flag(true));
    trials.push(trial("piglit", piglit_selects_and_runs).with_ignored_flag(true));
    trials.push(trial("proofs", integer_rules_are_proved).with_ignored_flag(true));
    // The long tests use all cores.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

/// A word `ptx:NAME` of a row is a mnemonic in the PTX, and any other an opcode.
fn case_selects_its_opcodes(case: &cases::Case) -> Result<()> {
    let (mir, opcodes) = match cases::select(&NVPTX, &case.file, CPU, "case")? {
        Selection::Selected { mir, opcodes } => (mir, opcodes),
        Selection::Refused(error) => bail!("{}:{error}", case.file),
    };
    let ptx = Ptx::finish(&mir)?;
    let is_missing = |word: &&String| match word.strip_prefix("ptx:") {
        Some(mnemonic) => {
            !ptx.text.split_whitespace().any(|own| own.trim_end_matches(';') == mnemonic)
        }
        None => !opcodes.contains(*word),
    };
    let missing: Vec<_> = case.opcodes.iter().filter(is_missing).collect();
    ensure!(missing.is_empty(), "{} lacks {missing:?}", mir.display());
    ptx.assemble()
}

enum Outcome<T> {
    /// clang or llc itself refuses it.
    NotTaken,
    Refused(String),
    Finished(T),
}

/// Prints the refusals, and gives their number and what came of the others. None may have failed.
fn finished<'a, T>(
    outcomes: impl Iterator<Item = (&'a String, Result<Outcome<T>>)>,
) -> Result<(usize, Vec<T>)> {
    let (mut refused, mut finished, mut failures) = (0, Vec::new(), String::new());
    for (name, outcome) in outcomes {
        match outcome {
            Ok(Outcome::NotTaken) => {}
            Ok(Outcome::Refused(error)) => {
                println!("{name}:{error}");
                refused += 1;
            }
            Ok(Outcome::Finished(result)) => finished.push(result),
            Err(error) => failures += &format!("{name}: {}\n", explain(&error)),
        }
    }
    println!("{} select and finish, and {refused} more that llc takes are refused", finished.len());
    ensure!(failures.is_empty(), "{failures}");
    Ok((refused, finished))
}

fn programs_run(is_extra: bool, least: usize) -> Result<()> {
    let mut all = programs::all()?;
    all.retain(|program| program.is_extra == is_extra);
    let check = |program| {
        let Some(ir) = programs::for_evaluator(program)? else { return Ok(Outcome::NotTaken) };
        match NVPTX.select(&ir, CPU, &program.name)? {
            Selection::Selected { mir, .. } => Ptx::finish(&mir)?.assemble()?,
            Selection::Refused(error) => return Ok(Outcome::Refused(error)),
        }
        programs::evaluate(program, &ir).map(Outcome::Finished)
    };
    let outcomes: Vec<_> = all.par_iter().with_max_len(1).map(check).collect();
    let count = finished(all.iter().map(|program| &program.name).zip(outcomes))?.1.len();
    ensure!(count >= least, "too few programs are selected");
    Ok(())
}

/// Gives the number of tests that were evaluated, and the size of the code relative to llc's.
fn check_opencl(program: &piglit::Program) -> Result<Outcome<(usize, f64)>> {
    let Some(ir) = program.prepared(&NVPTX, CPU)? else { return Ok(Outcome::NotTaken) };
    let ptx = match NVPTX.select(&ir, CPU, &format!("piglit/{}", program.name))? {
        Selection::Selected { mir, .. } => Ptx::finish(&mir)?,
        Selection::Refused(error) => return Ok(Outcome::Refused(error)),
    };
    ptx.assemble()?;
    let size = ptx.instructions() as f64 / NVPTX.own_count(&ir, CPU)? as f64;
    Ok(Outcome::Finished((nvidia::evaluate(program, &ir, &ptx)?, size)))
}

fn piglit_selects_and_runs() -> Result<()> {
    let programs = piglit::programs()?;
    let outcomes: Vec<_> = programs.par_iter().with_max_len(1).map(check_opencl).collect();
    let (refused, finished) = finished(programs.iter().map(|program| &program.name).zip(outcomes))?;
    let tests: usize = finished.iter().map(|result| result.0).sum();
    let mean = finished.iter().map(|result| result.1).sum::<f64>() / finished.len() as f64;
    println!(
        "{tests} tests on integers pass; the code has {mean:.3} times the instructions of llc's own, in the mean"
    );
    ensure!(finished.len() >= 100 && tests >= 500, "too little of piglit was run");
    ensure!(finished.len() >= 9 * refused, "too few programs are selected");
    ensure!(mean <= 1.15, "the code is too long");
    Ok(())
}

fn integer_rules_are_proved() -> Result<()> {
    let report = Prover::new(&isel_nvptx::NVPTX).timeout(Duration::from_secs(5)).run(|_| {})?;
    println!("{report}");
    support::require_proofs(&report, &[])
}

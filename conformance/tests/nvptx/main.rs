//! NVPTX selects the expected opcodes, llc and ptxas finish them, programs and piglit's kernels run
//! in the evaluator, and Z3 proves the rules.

mod intrinsics;
mod operations;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use isel_conformance::gpu::nvidia::{self, CPU, Ptx, programs, suite};
use isel_conformance::gpu::outcome::{Outcome, require_listed};
use isel_conformance::gpu::{NVPTX, Selection, cases, piglit, prepared};
use isel_conformance::trials::trial;
use libtest_mimic::Arguments;
use rayon::prelude::*;

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for case in cases::cases(&NVPTX)? {
        trials.push(trial(format!("cases/{}", case.file), move || case_selects_its_opcodes(&case)));
    }
    trials.push(trial("intrinsics/ptx", intrinsics::each_becomes_what_llc_makes_of_it));
    trials.push(trial("operations", operations::each_opcode_is_selected_and_assembled));
    trials.push(trial("prepared", || prepared::check_all(&NVPTX, CPU)));
    trials.push(trial("samples", || suite::build_samples(&suite::default_folder()?)));
    let launches = || suite::build_tests(&NVPTX.folder(CPU)?.join("all-launches"));
    trials.push(trial("launches", launches).with_ignored_flag(true));
    trials.push(trial("hazards", || programs_run(false, "nvptx/hazards")));
    trials.push(trial("programs", || programs_run(true, "nvptx/programs")).with_ignored_flag(true));
    trials.push(trial("piglit", piglit_selects_and_runs).with_ignored_flag(true));
    trials.push(trial("opaque", || support::require_tests(&isel_nvptx::NVPTX)));
    trials.push(
        trial("proofs", || support::require_proofs(&isel_nvptx::NVPTX)).with_ignored_flag(true),
    );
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
    NVPTX.finish_in_other_ways(&mir, &opcodes, CPU)?;
    ptx.assemble()
}

fn programs_run(is_extra: bool, list: &str) -> Result<()> {
    let mut all = programs::all()?;
    all.retain(|program| program.is_extra == is_extra);
    let check = |program| {
        let Some(ir) = programs::for_evaluator(program)? else { return Ok(Outcome::NotTaken) };
        match NVPTX.select(&ir, CPU, &program.name)? {
            Selection::Selected { mir, .. } => Ptx::finish(&mir)?.assemble()?,
            Selection::Refused(error) => return Ok(Outcome::Refused(error)),
        }
        programs::evaluate(program, &ir).map(|result| Outcome::Finished { result, left_out: None })
    };
    let outcomes: Vec<_> = all.par_iter().with_max_len(1).map(check).collect();
    require_listed(list, all.iter().map(|program| &program.name).zip(outcomes)).map(drop)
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
    let evaluated = nvidia::evaluate(program, &ir, &ptx)?;
    Ok(program.finished(evaluated, (evaluated, size)))
}

fn piglit_selects_and_runs() -> Result<()> {
    let programs = piglit::programs()?;
    let outcomes: Vec<_> = programs.par_iter().with_max_len(1).map(check_opencl).collect();
    let names = programs.iter().map(|program| &program.name);
    let finished = require_listed("nvptx/piglit", names.zip(outcomes))?;
    let tests: usize = finished.iter().map(|result| result.0).sum();
    let mean = finished.iter().map(|result| result.1).sum::<f64>() / finished.len() as f64;
    println!(
        "{tests} tests on integers pass; the code has {mean:.3} times the instructions of llc's own, in the mean"
    );
    ensure!(mean <= 1.15, "the code is too long");
    Ok(())
}

//! AMDGCN selects the expected opcodes, llc finishes them, piglit's kernels run, its divergence is
//! LLVM's, and Z3 proves its rules.

mod launches;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use isel_conformance::gpu::outcome::{Outcome, require_listed};
use isel_conformance::gpu::piglit::{self, Program};
use isel_conformance::gpu::waves::Agreement;
use isel_conformance::gpu::{AMDGCN, AMDGCN_MESA, Gpu, Selection, cases, prepared};
use isel_conformance::trials::trial;
use libtest_mimic::Arguments;
use rayon::prelude::*;

const CPU: &str = "gfx900";

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for case in cases::cases(&AMDGCN)? {
        trials.push(trial(format!("cases/{}", case.file), move || case.check(&AMDGCN).map(drop)));
    }
    trials.push(trial("prepared", || prepared::check_all(&AMDGCN, CPU)));
    trials.push(trial("cpus", each_cpu_has_the_instructions));
    trials.push(trial("launches", launches::each_input_is_where_llc_puts_it));
    for (name, gpu) in [("piglit/amdhsa", &AMDGCN), ("piglit/mesa3d", &AMDGCN_MESA)] {
        trials
            .push(trial(name, move || piglit_selects_and_runs(gpu, name)).with_ignored_flag(true));
    }
    trials.push(trial("opaque", || support::require_tests(&isel_amdgcn::AMDGCN)));
    trials.push(
        trial("proofs", || support::require_proofs(&isel_amdgcn::AMDGCN)).with_ignored_flag(true),
    );
    // The long tests use all cores.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

fn each_cpu_has_the_instructions() -> Result<()> {
    let (cases, cpus) = (cases::cases(&AMDGCN)?, Vec::from_iter(isel_amdgcn::AMDGCN.cpus()));
    cpus.par_iter().try_for_each(|cpu| {
        cases.iter().try_for_each(|case| match cases::select(&AMDGCN, &case.file, cpu, "any")? {
            Selection::Selected { mir, opcodes } => AMDGCN.finish(&mir, &opcodes, cpu),
            Selection::Refused(error) => bail!("{}:{error}", case.file),
        })
    })
}

struct Finished {
    evaluated: usize,
    /// Relative to llc's own code.
    size: f64,
    agreement: Agreement,
}

fn check(gpu: &Gpu, test: &str, program: &Program) -> Result<Outcome<Finished>> {
    let Some(ir) = program.prepared(gpu, CPU)? else { return Ok(Outcome::NotTaken) };
    let mir = match gpu.select(&ir, CPU, &format!("{test}/{}", program.name))? {
        Selection::Selected { mir, .. } => mir,
        Selection::Refused(error) => return Ok(Outcome::Refused(error)),
    };
    let size = gpu.finish_and_count(&mir, CPU)? as f64 / gpu.own_count(&ir, CPU)? as f64;
    // The evaluator cannot run a template.
    let text = std::fs::read_to_string(&mir)?;
    let has_template = text.split("INLINEASM &\"").skip(1).any(|rest| !rest.starts_with('"'));
    let evaluated = if has_template { 0 } else { program.evaluate(&ir)? };
    let mut agreement = gpu.compare_divergence(&ir, CPU)?;
    for line in agreement.bolder.iter_mut().chain(&mut agreement.warier) {
        *line = format!("{}: {line}\n", program.name);
    }
    Ok(program.finished(evaluated, Finished { evaluated, size, agreement }))
}

fn piglit_selects_and_runs(gpu: &Gpu, test: &str) -> Result<()> {
    let programs = piglit::programs()?;
    let outcomes: Vec<_> =
        programs.par_iter().with_max_len(1).map(|program| check(gpu, test, program)).collect();
    let list = format!("amdgcn/{}", test.replace('/', "-"));
    let finished = require_listed(&list, programs.iter().map(|it| &it.name).zip(outcomes))?;
    let mean = finished.iter().map(|it| it.size).sum::<f64>() / finished.len() as f64;
    println!("{} tests on integers pass", finished.iter().map(|it| it.evaluated).sum::<usize>());
    let mut all = Agreement::default();
    for Finished { agreement, .. } in finished {
        all.values += agreement.values;
        all.bolder.extend(agreement.bolder);
        all.warier.extend(agreement.warier);
    }
    println!("the code has {mean:.3} times the instructions of llc's own, in the mean");
    println!(
        "of {} values, {} are uniform only here, and {} only in LLVM",
        all.values,
        all.bolder.len(),
        all.warier.len()
    );
    ensure!(mean <= 1.15, "the code is too long");
    ensure!(all.bolder.is_empty(), "LLVM calls these divergent:\n{}", all.bolder.concat());
    ensure!(all.warier.is_empty(), "LLVM calls these uniform:\n{}", all.warier.concat());
    Ok(())
}

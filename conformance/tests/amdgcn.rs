//! AMDGCN selects the expected opcodes, llc finishes them, piglit's kernels run, its divergence is
//! LLVM's, and Z3 proves its rules.

mod support;

use std::fs;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use isel_conformance::gpu::piglit::{self, Program};
use isel_conformance::gpu::waves::Agreement;
use isel_conformance::gpu::{AMDGCN, AMDGCN_MESA, Gpu, Selection, cases, trial};
use isel_conformance::trials::explain;
use isel_eval::Prover;
use libtest_mimic::Arguments;
use rayon::prelude::*;

const CPU: &str = "gfx900";

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for case in cases::cases(&AMDGCN)? {
        trials.push(trial(format!("cases/{}", case.file), move || case_selects_its_opcodes(&case)));
    }
    for (name, gpu) in [("piglit/amdhsa", &AMDGCN), ("piglit/mesa3d", &AMDGCN_MESA)] {
        trials
            .push(trial(name, move || piglit_selects_and_runs(gpu, name)).with_ignored_flag(true));
    }
    trials.push(trial("proofs", integer_rules_are_proved).with_ignored_flag(true));
    // The long tests use all cores.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

fn case_selects_its_opcodes(case: &cases::Case) -> Result<()> {
    let (mir, opcodes) = match cases::select(&AMDGCN, &case.file, CPU, "case")? {
        Selection::Selected { mir, opcodes } => (mir, opcodes),
        Selection::Refused(error) => bail!("{}:{error}", case.file),
    };
    let missing: Vec<_> = case.opcodes.difference(&opcodes).collect();
    ensure!(missing.is_empty(), "{} lacks {missing:?}", mir.display());
    AMDGCN.finish(&mir, &opcodes, CPU)
}

enum Outcome {
    NotTaken,
    Refused(String),
    Finished { evaluated: usize, size: f64, agreement: Agreement },
}

fn check(gpu: &Gpu, test: &str, program: &Program) -> Result<Outcome> {
    let Some(ir) = program.prepared(gpu, CPU)? else { return Ok(Outcome::NotTaken) };
    let mir = match gpu.select(&ir, CPU, &format!("{test}/{}", program.name))? {
        Selection::Selected { mir, .. } => mir,
        Selection::Refused(error) => return Ok(Outcome::Refused(error)),
    };
    let size = gpu.finish_and_count(&mir, CPU)? as f64 / gpu.own_count(&ir, CPU)? as f64;
    let runnable = mir.with_extension("ll");
    fs::write(&runnable, with_sizes_from_packet(&fs::read_to_string(&ir)?))?;
    let (evaluated, agreement) = (program.evaluate(&runnable)?, gpu.compare_divergence(&ir, CPU)?);
    Ok(Outcome::Finished { evaluated, size, agreement })
}

/// For Mesa, libclc 22 asks for the size and the number of groups with R600's intrinsics, which on
/// this GPU give nonsense, with llc too. This reads them from the dispatch packet instead.
fn with_sizes_from_packet(ir: &str) -> String {
    const PACKET: &str = "ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()";
    if !ir.contains("@llvm.r600.read.") {
        return ir.to_owned();
    }
    let rewritten = |line: &str| {
        let (result, call) = line.trim_start().strip_prefix('%')?.split_once(" = ")?;
        let (name, _) = call.split_once("@llvm.r600.read.")?.1.split_once('(')?;
        let (quantity, axis) = name.rsplit_once('.')?;
        let axis = "xyz".find(axis)?;
        let field = |name: &str, ty: &str, offset: usize| {
            format!(
                "%{name}.at{result} = getelementptr i8, ptr addrspace(4) %packet{result}, i64 {offset}
                 %{name}{result} = load {ty}, ptr addrspace(4) %{name}.at{result}"
            )
        };
        let (group, grid) =
            (field("group", "i16", 4 + 2 * axis), field("grid", "i32", 12 + 4 * axis));
        let value = match quantity {
            "local.size" => format!("add i32 %size{result}, 0"),
            "ngroups" => format!("udiv i32 %grid{result}, %size{result}"),
            _ => return None,
        };
        Some(format!(
            "%packet{result} = call {PACKET}\n{group}\n{grid}
             %size{result} = zext i16 %group{result} to i32
             %{result} = {value}"
        ))
    };
    let mut lines: Vec<String> =
        ir.lines().map(|line| rewritten(line).unwrap_or_else(|| line.to_owned())).collect();
    if !ir.contains("@llvm.amdgcn.dispatch.ptr(") {
        lines.push(format!("declare {PACKET}"));
    }
    lines.join("\n").replace("\"amdgpu-no-dispatch-ptr\"", "")
}

fn piglit_selects_and_runs(gpu: &Gpu, test: &str) -> Result<()> {
    let programs = piglit::programs()?;
    let outcomes: Vec<Result<Outcome>> =
        programs.par_iter().with_max_len(1).map(|program| check(gpu, test, program)).collect();
    let (mut taken, mut tests, mut sizes, mut failures) = (0, 0, Vec::new(), String::new());
    let mut all = Agreement::default();
    for (program, outcome) in programs.iter().zip(outcomes) {
        match outcome {
            Ok(Outcome::NotTaken) => continue,
            Ok(Outcome::Finished { evaluated, size, agreement }) => {
                let place = |line: String| format!("{}: {line}\n", program.name);
                all.bolder.extend(agreement.bolder.into_iter().map(place));
                all.warier.extend(agreement.warier.into_iter().map(place));
                (all.values, tests) = (all.values + agreement.values, tests + evaluated);
                sizes.push(size);
            }
            Ok(Outcome::Refused(error)) => println!("{}:{error}", program.name),
            Err(error) => failures += &format!("{}: {}\n", program.name, explain(&error)),
        }
        taken += 1;
    }
    let (finished, mean) = (sizes.len(), sizes.iter().sum::<f64>() / sizes.len() as f64);
    println!(
        "llc takes {taken} of {} programs; {finished} select and finish; {tests} tests on integers pass",
        programs.len()
    );
    println!("the code has {mean:.3} times the instructions of llc's own, in the mean");
    println!(
        "of {} values, {} are uniform only here, and {} only in LLVM",
        all.values,
        all.bolder.len(),
        all.warier.len()
    );
    ensure!(failures.is_empty(), "{failures}");
    ensure!(taken >= 100 && tests >= 500, "too little of piglit was run");
    ensure!(10 * finished >= 9 * taken, "too few programs are selected");
    ensure!(mean <= 1.15, "the code is too long");
    ensure!(all.bolder.is_empty(), "LLVM calls these divergent:\n{}", all.bolder.concat());
    ensure!(all.warier.is_empty(), "LLVM calls these uniform:\n{}", all.warier.concat());
    Ok(())
}

fn integer_rules_are_proved() -> Result<()> {
    let report = Prover::new(&isel_amdgcn::AMDGCN).timeout(Duration::from_secs(2)).run(|_| {})?;
    println!("{report}");
    // Buffers and exports lie outside the memory that meanings describe.
    support::require_proofs(&report, &["buffers.rs"])
}

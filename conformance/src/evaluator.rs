//! Runs a program in `isel`'s evaluator, and compares what it prints with its oracle.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::cache::read;
use crate::check::{in_folder_named, run_and_compare_on};
use crate::compile::llvm_ir;
use crate::machine::Machine;
use crate::program::Program;
use crate::tool::{LLVM_LINK, run, run_within};

const LIMIT: Duration = Duration::from_secs(600);

/// What `isel run` evaluates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Before,
    Selected,
}

/// The program must exit with 0 and print what its oracle prints. Its sources, peers included,
/// become one module.
pub fn evaluate(machine: &Machine, program: &Program, stage: Stage) -> Result<()> {
    in_folder_named(&format!("run-{stage:?}"), machine, program, |folder| {
        let isel = command(machine, program, stage, folder)?;
        run_and_compare_on(Some(machine), program, isel, LIMIT, folder)
    })
}

/// What the program prints before selection.
pub(crate) fn output_as_read(
    machine: &Machine,
    program: &Program,
    folder: &Path,
) -> Result<Vec<u8>> {
    let printed = folder.join("evaluator.stdout");
    run_within(LIMIT, &mut command(machine, program, Stage::Before, folder)?, &printed)?;
    read(&printed)
}

fn command(machine: &Machine, program: &Program, stage: Stage, folder: &Path) -> Result<Command> {
    let module = folder.join("program.ll");
    let parts = program.sources.iter().map(|source| llvm_ir(machine, program, source));
    match &parts.collect::<Result<Vec<_>>>()?[..] {
        [only] => _ = fs::copy(only, &module)?,
        parts => _ = run(LLVM_LINK.command()?.args(parts).args(["-S", "-o"]).arg(&module))?,
    }
    let mut isel = Command::new(machine.isel()?);
    isel.arg("run").args((stage == Stage::Before).then_some("--before")).arg(module);
    // Wide divisions at `-O0` on Sparc take more than the default.
    isel.arg("--max-steps=10000000000");
    Ok(isel)
}

//! Runs a program in `isel`'s evaluator, and compares what it prints with its oracle.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::cargo::isel_binary;
use crate::check::{in_folder_named, run_and_compare};
use crate::compile::llvm_ir;
use crate::machine::Machine;
use crate::program::Program;
use crate::tool::{LLVM_LINK, run};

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
        let module = folder.join("program.ll");
        let parts = program.sources.iter().map(|source| llvm_ir(machine, program, source));
        match &parts.collect::<Result<Vec<_>>>()?[..] {
            [only] => _ = fs::copy(only, &module)?,
            parts => _ = run(LLVM_LINK.command()?.args(parts).args(["-S", "-o"]).arg(&module))?,
        }
        let mut isel = Command::new(isel_binary()?);
        isel.arg("run").args((stage == Stage::Before).then_some("--before")).arg(module);
        run_and_compare(program, isel, LIMIT, folder)
    })
}

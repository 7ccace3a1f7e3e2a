//! The allocator and its checker on real programs, for machines whose registers overlap and pair.

use anyhow::{Context, Result, ensure};
use isel_codegen::Compiler;
use isel_conformance::{ARM, HEXAGON, Machine, SYSTEMZ, hazards, llvm_ir, real};
use isel_core::Target;
use isel_llvm::{Module, Options};

fn check(machine: &Machine, target: &'static Target) -> Result<()> {
    let (mut compiler, mut outcomes) = (Compiler::new(), Vec::new());
    for program in hazards::all()?
        .iter()
        .filter(|own| own.level == machine.level)
        .chain(&real::freestanding()?)
    {
        for source in &program.sources {
            let text = std::fs::read(llvm_ir(machine, program, source)?)?;
            Module::scan(&text, &[target], &Options::default())?.for_each_function(|selected| {
                let name =
                    selected.symbol_name(selected.symbol()).unwrap_or_default().escape_ascii();
                outcomes.push(
                    compiler
                        .check_allocation(selected.machine_function(), &[])
                        .with_context(|| format!("{name} of {}", program.name)),
                )
            })?;
        }
    }
    ensure!(outcomes.len() > 200, "only {} functions", outcomes.len());
    outcomes.into_iter().collect()
}

#[test]
fn arm() -> Result<()> {
    check(&ARM, &isel_arm::ARM)
}

#[test]
fn hexagon() -> Result<()> {
    check(&HEXAGON, &isel_hexagon::HEXAGON)
}

#[test]
fn systemz() -> Result<()> {
    check(&SYSTEMZ, &isel_systemz::SYSTEMZ)
}

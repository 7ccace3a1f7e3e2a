//! Runs programs through `isel jit`, on this computer or for AArch64 under qemu.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;

use crate::cargo::{cargo, isel_binary, share, target_folder};
use crate::check::{EMULATOR_LIMIT, in_folder_named, run_and_compare_on};
use crate::compile::llvm_ir;
use crate::machine::{AARCH64, Machine};
use crate::program::Program;
use crate::tool::{CLANG, LLD, LLVM_LINK, run};

/// All of the program's sources become one module, which must print what the oracle does.
pub fn check(machine: &Machine, program: &Program) -> Result<()> {
    in_folder_named("jit", machine, program, |folder| {
        let (module, mut isel) = (module(machine, program, folder)?, command(machine)?);
        isel.arg("--verify");
        if program.sources.iter().any(|source| source.is_cpp()) {
            isel.arg("--library=libstdc++.so.6");
        }
        isel.arg(module);
        run_and_compare_on(Some(machine), program, isel, 4 * EMULATOR_LIMIT, folder)
    })
}

pub fn module(machine: &Machine, program: &Program, folder: &Path) -> Result<PathBuf> {
    let (mut link, module) = (LLVM_LINK.command()?, folder.join("program.ll"));
    for source in &program.sources {
        link.arg(llvm_ir(machine, program, source)?);
    }
    run(link.arg("-S").arg("-o").arg(&module)).map(|_| module)
}

/// `isel jit`, for a machine.
pub fn command(machine: &Machine) -> Result<Command> {
    static CROSS_BUILT: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
        let choice = ["--release", "--package=isel-cli", "--no-default-features", "--features=jit"];
        run(for_aarch64("build")?.args(choice))?;
        Ok(target_folder()?.join(AARCH64.triple).join("release/isel"))
    });
    let mut isel = machine.launcher()?;
    isel.arg(if (machine.host_is_one)() { isel_binary()? } else { share(&CROSS_BUILT)? })
        .arg("jit");
    Ok(isel)
}

/// Cargo, which builds for AArch64 and runs the results under qemu.
pub fn for_aarch64(action: &str) -> Result<Command> {
    let (mut cargo, triple, emulator) =
        (cargo(action, "Cargo.toml"), AARCH64.triple, AARCH64.emulator()?);
    let runner = Vec::from_iter([emulator.get_program()].into_iter().chain(emulator.get_args()));
    let flags = [format!("--target={triple}"), format!("--ld-path={}", LLD.name)];
    let flags = flags.map(|flag| format!("-Clink-arg={flag}"));
    for setting in [
        format!("linker={:?}", CLANG.name),
        format!("runner={runner:?}"),
        format!("rustflags={flags:?}"),
    ] {
        cargo.arg(format!("--config=target.{triple}.{setting}"));
    }
    cargo.args(["--target", triple]);
    Ok(cargo)
}

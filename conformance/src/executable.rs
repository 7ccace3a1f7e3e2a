//! Links a program for a machine, and runs it in the emulator.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::backend::Backend;
use crate::compile::{llvm_ir, peer_object, runtime_objects};
use crate::machine::Machine;
use crate::program::{Linkage, Program, Source, stem};
use crate::tool::{CLANG, LLD, require, run, run_on};

/// Builds the program in a folder, and returns the executable.
pub(crate) fn build(
    machine: &Machine,
    program: &Program,
    backend: Backend,
    folder: &Path,
) -> Result<PathBuf> {
    let linkage = program.linkage;
    let (mut objects, mut peers) = (Vec::new(), Vec::new());
    for source in &program.sources {
        if source.peer {
            peers.push(peer_object(machine, linkage, source)?);
            continue;
        }
        let ir = llvm_ir(machine, program, source)?;
        // An IR file has the name of the C file that calls it.
        let suffix = if source.is_ir() { "-ir" } else { "" };
        let base = folder.join(stem(&source.path) + suffix);
        objects.push(backend.object(machine, linkage, &ir, &base)?);
    }
    if let Some((archive, package)) = machine.helpers {
        require(archive, package)?;
    }

    let executable = folder.join("program");
    let mut link = match linkage {
        Linkage::Freestanding => freestanding_linker(machine)?,
        Linkage::Hosted => hosted_linker(machine, "-static")?,
        Linkage::Pie | Linkage::Shared => hosted_linker(machine, "-pie")?,
    };
    if linkage == Linkage::Shared {
        // Only here does the linker refuse a direct reference to a symbol that may be overridden.
        let library = folder.join("libprogram.so");
        let mut link = hosted_linker(machine, "-shared")?;
        run(link.args(&objects).arg("-o").arg(&library))?;
        objects = vec![library];
    }
    run(link.args(peers).args(objects).arg("-o").arg(&executable))?;
    Ok(executable)
}

/// Links an object with a freestanding driver, and returns what that prints for an input.
pub fn run_object(
    machine: &Machine,
    object: &Path,
    driver: &Source,
    input: &Path,
) -> Result<Vec<u8>> {
    let executable = object.with_extension("");
    let mut link = freestanding_linker(machine)?;
    link.arg(peer_object(machine, Linkage::Freestanding, driver)?);
    run(link.arg(object).arg("-o").arg(&executable))?;
    run_on(machine.launcher()?.arg(executable), File::open(input)?.into())
}

pub(crate) fn freestanding_linker(machine: &Machine) -> Result<Command> {
    let mut link = machine.linker.command()?;
    link.args(machine.linker_flags);
    link.args(runtime_objects(machine)?);
    link.args(machine.helpers.map(|(archive, _)| archive));
    Ok(link)
}

pub(crate) fn hosted_linker(machine: &Machine, kind: &str) -> Result<Command> {
    LLD.command()?;
    let mut link = CLANG.command()?;
    link.arg(format!("--target={}", machine.triple));
    link.args(["-fuse-ld=lld", kind, "-lm"]);
    Ok(link)
}

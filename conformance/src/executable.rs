//! Links a program for a machine, and runs it in the emulator.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::backend::Backend;
use crate::compile::{llvm_ir, peer_object, runtime_objects};
use crate::machine::Machine;
use crate::program::{Linkage, Program, Source, stem};
use crate::tool::{CLANG, LLD, Tool, require, run, run_on};

/// Builds the program in a folder, and returns the executable.
pub(crate) fn build(
    machine: &Machine,
    program: &Program,
    backend: Backend,
    folder: &Path,
) -> Result<PathBuf> {
    let [objects, peers] = objects(machine, program, folder, &|ir, base| {
        backend.object(machine, program.linkage, ir, base)
    })?;
    if let (Backend::Native, Some(linker)) = (backend, machine.gnu_linker) {
        fs::create_dir_all(folder.join(GNU_FOLDER))?;
        link(machine, linker, program, [&objects, &peers], &folder.join(GNU_FOLDER))?;
    }
    link(machine, machine.linker, program, [&objects, &peers], folder)
}

/// Makes an object from a file of IR, and gives its path. It may leave files at the second path.
pub type Compile<'a> = dyn Fn(&Path, &Path) -> Result<PathBuf> + 'a;

/// Those that `compile` makes, and those of the peers.
pub(crate) fn objects(
    machine: &Machine,
    program: &Program,
    folder: &Path,
    compile: &Compile,
) -> Result<[Vec<PathBuf>; 2]> {
    let (mut objects, mut peers) = (Vec::new(), Vec::new());
    for source in &program.sources {
        if source.peer {
            peers.push(peer_object(machine, program.linkage, source)?);
            continue;
        }
        let ir = llvm_ir(machine, program, source)?;
        // An IR file has the name of the C file that calls it.
        let suffix = if source.is_ir() { "-ir" } else { "" };
        let base = folder.join(stem(&source.path) + suffix);
        objects.push(compile(&ir, &base)?);
    }
    if let Some((archive, package)) = machine.helpers {
        require(archive, package)?;
    }
    Ok([objects, peers])
}

/// Where a program is that GNU's linker has linked.
pub(crate) const GNU_FOLDER: &str = "gnu";

pub(crate) fn link(
    machine: &Machine,
    linker: Tool,
    program: &Program,
    [objects, peers]: [&[PathBuf]; 2],
    folder: &Path,
) -> Result<PathBuf> {
    let linkage = program.linkage;
    let [executable, library] = ["program", "libprogram.so"].map(|name| folder.join(name));
    let mut inputs = [peers, objects].concat();
    if linkage == Linkage::Shared {
        // Only here does the linker refuse a direct reference to a symbol that may be overridden.
        run(driver(machine, linker, "-shared")?
            .args(objects)
            .args(program.libraries())
            .arg("-o")
            .arg(&library))?;
        inputs = [peers, &[library]].concat();
    }
    let mut link = match linkage {
        Linkage::Freestanding => linker.command()?,
        Linkage::Hosted => driver(machine, linker, "-static")?,
        Linkage::Pie | Linkage::Shared => driver(machine, linker, "-pie")?,
    };
    // GNU's linker searches a library only for what comes before it.
    link.args(inputs);
    if linkage == Linkage::Freestanding {
        link.args(freestanding_arguments(machine)?)
    } else {
        link.args(program.libraries())
    };
    run(link.arg("-o").arg(&executable)).map(|_| executable)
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

fn freestanding_arguments(machine: &Machine) -> Result<Vec<OsString>> {
    let runtime = runtime_objects(machine)?.into_iter().map(Into::into);
    Ok(machine
        .linker_flags
        .iter()
        .map(Into::into)
        .chain(runtime)
        .chain(machine.helpers.map(|(archive, _)| archive.into()))
        .collect())
}

pub(crate) fn freestanding_linker(machine: &Machine) -> Result<Command> {
    let mut link = machine.linker.command()?;
    link.args(freestanding_arguments(machine)?);
    Ok(link)
}

/// Clang, which has a linker link a program of this kind with the C library.
pub fn driver(machine: &Machine, linker: Tool, kind: &str) -> Result<Command> {
    linker.command()?;
    let mut link = CLANG.command()?;
    link.args([format!("--target={}", machine.triple), format!("--ld-path={}", linker.name)])
        .arg(kind);
    Ok(link)
}

pub(crate) fn hosted_linker(machine: &Machine, kind: &str) -> Result<Command> {
    let mut link = driver(machine, LLD, kind)?;
    link.args(["-lstdc++", "-lm"]);
    Ok(link)
}

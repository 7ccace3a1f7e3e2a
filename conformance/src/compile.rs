//! Runs clang, and caches what it writes.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::cache::{cached, read};
use crate::cargo::own;
use crate::machine::Machine;
use crate::program::{Linkage, Program, Source, stem};
use crate::tool::{CLANG, require, run};

/// Compiles one of a program's sources to LLVM IR, and returns the cached file.
pub fn llvm_ir(machine: &Machine, program: &Program, source: &Source) -> Result<PathBuf> {
    let mut flags = machine_flags(machine, program.linkage)?;
    // Clang finds the headers of C++ by itself, and they must come before those of C.
    flags.retain(|flag| {
        !source.is_cpp() || !(flag == "-nostdlibinc" || flag.starts_with("-isystem"))
    });
    flags.push(format!("-{:?}", program.level));
    if program.is_scalar {
        // xxHash has its own vector code.
        flags.extend(["-fno-vectorize", "-fno-slp-vectorize", "-DXXH_VECTOR=0"].map(String::from));
    }
    if program.has_unaligned_pointers && machine.traps_unaligned {
        flags.push("-fmax-type-align=1".into());
    }
    for feature in &program.features {
        let flag = machine.feature_flag(feature);
        let flag = flag.with_context(|| format!("{} has no {feature}", machine.name))?;
        flags.push(flag.into());
    }
    clang(source, &flags, "ll", &["-S", "-emit-llvm"])
}

/// Compiles a source with clang's own back end.
pub(crate) fn peer_object(machine: &Machine, linkage: Linkage, source: &Source) -> Result<PathBuf> {
    let mut flags = machine_flags(machine, linkage)?;
    flags.push("-O2".into());
    object(source, &flags)
}

/// What a freestanding program has in place of a C library.
pub(crate) fn runtime_objects(machine: &Machine) -> Result<Vec<PathBuf>> {
    let files = ["support/runtime.c", "support/helpers.c"];
    let object = |file: &&str| {
        // Small loops keep llc's own faults with vectors out of every program.
        let flags = ["-ffreestanding", "-fno-vectorize", "-fno-slp-vectorize"];
        peer_object(machine, Linkage::Freestanding, &Source::own(own(file)).with_flags(flags))
    };
    files[..1 + machine.helpers.is_none() as usize].iter().map(object).collect()
}

pub(crate) fn object(source: &Source, flags: &[String]) -> Result<PathBuf> {
    clang(source, flags, "o", &["-c"])
}

pub(crate) fn machine_flags(machine: &Machine, linkage: Linkage) -> Result<Vec<String>> {
    let mut flags = vec![format!("--target={}", machine.triple)];
    let relocation = match linkage {
        Linkage::Freestanding | Linkage::Hosted => "-fno-pic",
        Linkage::Pie => "-fPIE",
        Linkage::Shared => "-fPIC",
    };
    flags.extend(["-nostdlibinc", relocation].map(String::from));
    flags.extend(machine.clang_flags.iter().map(ToString::to_string));
    if linkage == Linkage::Freestanding {
        flags.extend(machine.freestanding_flags.iter().map(ToString::to_string));
        flags.push(format!("-I{}", own("support/include").display()));
    } else {
        let libc = machine.libc.as_ref();
        let libc = libc.with_context(|| format!("{} has no C library", machine.name))?;
        require(format!("{}/include/stdio.h", libc.root), libc.package)?;
        flags.push(format!("-isystem{}/include", libc.root));
    }
    Ok(flags)
}

fn clang(source: &Source, flags: &[String], ending: &str, action: &[&str]) -> Result<PathBuf> {
    let mut flags = [flags, &source.flags].concat();
    if source.is_ir() {
        // Clang gives the module its triple and layout, and leaves the rest as it was written.
        flags.extend(["-Xclang", "-disable-llvm-passes", "-w"].map(String::from));
    }
    let command = || -> Result<_> {
        let mut command = CLANG.command()?;
        command.args(&flags).arg(&source.path);
        Ok(command)
    };
    // Preprocessed text stands for the source and all of its headers.
    let text = if source.is_ir() { read(&source.path)? } else { run(command()?.arg("-E"))? };
    let name = format!("{}.{ending}", stem(&source.path));
    cached(&name, (llvm_version()?, &flags, text), |output| {
        run(command()?.args(action).arg("-o").arg(output)).map(drop)
    })
}

/// Belongs in the key of all that LLVM makes.
pub(crate) fn llvm_version() -> Result<&'static [u8]> {
    static VERSION: OnceLock<Vec<u8>> = OnceLock::new();
    if let Some(version) = VERSION.get() {
        return Ok(version);
    }
    let version = run(CLANG.command()?.arg("--version"))?;
    Ok(VERSION.get_or_init(|| version))
}

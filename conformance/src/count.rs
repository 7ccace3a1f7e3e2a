//! Counts the guest instructions that a program executes: the measure of code quality.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::backend::Backend;
use crate::cache::cached;
use crate::cargo::own;
use crate::check::{build_and_compare, in_folder};
use crate::compile::object;
use crate::machine::Machine;
use crate::program::{Program, Source};
use crate::tool::{CLANG, Tool, run};

const LLVM_SIZE: Tool = Tool::new("llvm-size-22", "llvm-22");

/// Guest instructions of one program, with each [`Backend`].
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub isel: u64,
    /// With no part of llc, where the machine allows that.
    pub native: Option<u64>,
    pub llc_selector: u64,
    pub llc: u64,
    /// The part of the first that lies in memory functions and compilers' helpers.
    pub runtime: u64,
}

impl Counts {
    pub fn measure(machine: &Machine, program: &Program) -> Result<Self> {
        let (isel, runtime) = count(machine, program, Backend::Isel)?;
        Ok(Self {
            isel,
            runtime,
            native: machine
                .gnu_linker
                .map(|_| guest_instructions(machine, program, Backend::Native))
                .transpose()?,
            llc_selector: guest_instructions(machine, program, Backend::LlcSelector)?,
            llc: guest_instructions(machine, program, Backend::Llc)?,
        })
    }

    /// Above 1, the code from `isel` executes more than that from llc's selector.
    pub fn ratio_to_llc_selector(&self) -> f64 {
        self.isel as f64 / self.llc_selector as f64
    }

    /// The same, against llc with its IR passes.
    pub fn ratio_to_llc(&self) -> f64 {
        self.isel as f64 / self.llc as f64
    }
}

/// Counts the whole process, libraries included. A program with wrong output gets no count.
/// Where qemu does not run it, the bytes of its code stand in.
pub fn guest_instructions(machine: &Machine, program: &Program, backend: Backend) -> Result<u64> {
    Ok(count(machine, program, backend)?.0)
}

fn code_bytes(executable: &Path) -> Result<u64> {
    let sections = run(LLVM_SIZE.command()?.arg("-A").arg(executable))?;
    let sections = String::from_utf8(sections)?;
    let code =
        sections.lines().find_map(|line| line.strip_prefix("CODE")?.split_whitespace().next());
    Ok(code.context("the program has no code section")?.parse()?)
}

fn count(machine: &Machine, program: &Program, backend: Backend) -> Result<(u64, u64)> {
    in_folder(machine, program, backend, |folder| {
        if !machine.is_emulated_by_qemu() {
            build_and_compare(machine, program, backend, machine.emulator()?, folder)?;
            return Ok((code_bytes(&folder.join("program"))?, 0));
        }
        let count = folder.join("count");
        let plugin = format!("{},out={}", plugin()?.display(), count.display());
        let mut emulator = machine.emulator()?;
        // The C library's start-up reads the environment, so that would show in the count.
        emulator.env_clear();
        emulator.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        emulator.args(["-U", "PATH", "-plugin", &plugin]);
        build_and_compare(machine, program, backend, emulator, folder)?;
        let count = fs::read_to_string(count).context("qemu wrote no count")?;
        let (all, runtime) = count.trim().split_once(' ').context("qemu wrote one count")?;
        Ok((all.parse()?, runtime.parse()?))
    })
}

fn plugin() -> Result<PathBuf> {
    let source = Source::own(own("support/count_plugin.c"));
    let object = object(&source, &["-O2".into(), "-fPIC".into()])?;
    cached("count_plugin.so", &object, |plugin| {
        let mut link = CLANG.command()?;
        run(link.arg(&object).args(["-shared", "-o"]).arg(plugin)).map(drop)
    })
}

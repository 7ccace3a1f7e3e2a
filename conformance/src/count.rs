//! Counts the guest instructions that a program executes: the measure of code quality.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::backend::Backend;
use crate::cache::cached;
use crate::cargo::own;
use crate::check::{build_and_compare, in_folder};
use crate::compile::object;
use crate::executable::emulator;
use crate::machine::Machine;
use crate::program::{Program, Source};
use crate::tool::{CLANG, run};

/// Guest instructions of one program, with each [`Backend`].
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub isel: u64,
    pub llc_selector: u64,
    pub llc: u64,
}

impl Counts {
    pub fn measure(machine: &Machine, program: &Program) -> Result<Self> {
        Ok(Self {
            isel: guest_instructions(machine, program, Backend::Isel)?,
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
pub fn guest_instructions(machine: &Machine, program: &Program, backend: Backend) -> Result<u64> {
    in_folder(machine, program, backend, |folder| {
        let count = folder.join("count");
        let plugin = format!("{},out={}", plugin()?.display(), count.display());
        let mut emulator = emulator(machine, program)?;
        // The C library's start-up reads the environment, so that would show in the count.
        emulator.env_clear();
        emulator.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        emulator.args(["-U", "PATH", "-plugin", &plugin]);
        build_and_compare(machine, program, backend, emulator, folder)?;
        let count = fs::read_to_string(count).context("qemu wrote no count")?;
        Ok(count.trim().parse()?)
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

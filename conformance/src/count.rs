//! Counts the guest instructions that a program executes: the measure of code quality.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::backend::Backend;
use crate::cache::cached;
use crate::cargo::own;
use crate::check::{EMULATOR_LIMIT, in_folder, run_and_compare_on};
use crate::compile::object;
use crate::executable::{Compile, link, objects};
use crate::machine::Machine;
use crate::program::{Program, Source};
use crate::tool::{CLANG, Tool, run};

const LLVM_SIZE: Tool = Tool::new("llvm-size-22", "llvm-22");

/// Guest instructions of one program, with each [`Backend`].
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub isel: u64,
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

/// A program that is built to be measured.
pub struct Specimen<'a> {
    machine: &'a Machine,
    program: &'a Program,
    objects: Vec<PathBuf>,
    pub executable: PathBuf,
}

impl<'a> Specimen<'a> {
    pub fn build(
        machine: &'a Machine,
        program: &'a Program,
        folder: &Path,
        compile: &Compile,
    ) -> Result<Specimen<'a>> {
        let [objects, peers] = objects(machine, program, folder, compile)?;
        let executable = link(machine, machine.linker, program, [&objects, &peers], folder)?;
        Ok(Specimen { machine, program, objects, executable })
    }

    /// The size of the code in its own objects.
    pub fn code_bytes(&self) -> Result<u64> {
        section_bytes(&self.objects, ".text")
    }

    /// Those of the whole process, and the part of them in the runtime. Wrong output is an error.
    pub fn guest_instructions(&self) -> Result<(u64, u64)> {
        let (count, mut emulator) =
            (self.executable.with_file_name("count"), self.machine.emulator()?);
        // The C library's start-up reads the environment, so that would show in the count.
        emulator.env_clear();
        emulator.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        emulator.args([
            "-U",
            "PATH",
            "-plugin",
            &format!("{},out={}", plugin()?.display(), count.display()),
        ]);
        self.run(emulator)?;
        let count = fs::read_to_string(count).context("qemu wrote no count")?;
        let (all, runtime) = count.trim().split_once(' ').context("qemu wrote one count")?;
        Ok((all.parse()?, runtime.parse()?))
    }

    fn run(&self, mut emulator: Command) -> Result<()> {
        emulator.arg(&self.executable);
        let folder = self.executable.parent().context("a program lies in no folder")?;
        run_and_compare_on(Some(self.machine), self.program, emulator, EMULATOR_LIMIT, folder)
    }
}

/// The size of the sections whose names start so.
fn section_bytes(files: &[PathBuf], start: &str) -> Result<u64> {
    let sections = String::from_utf8(run(LLVM_SIZE.command()?.arg("-A").args(files))?)?;
    let sizes = sections
        .lines()
        .filter(|line| line.starts_with(start))
        .filter_map(|line| line.split_whitespace().nth(1));
    let bytes = sizes.map(str::parse::<u64>).sum::<Result<u64, _>>()?;
    ensure!(bytes > 0, "the program has no section `{start}`");
    Ok(bytes)
}

fn count(machine: &Machine, program: &Program, backend: Backend) -> Result<(u64, u64)> {
    in_folder(machine, program, backend, |folder| {
        let specimen = Specimen::build(machine, program, folder, &|ir, base| {
            backend.object(machine, program.linkage, ir, base)
        })?;
        if machine.is_emulated_by_qemu() {
            return specimen.guest_instructions();
        }
        specimen.run(machine.emulator()?)?;
        Ok((section_bytes(&[specimen.executable], "CODE")?, 0))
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

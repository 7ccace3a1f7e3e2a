//! `isel run`.

use crate::input::Input;
use crate::kernel::Kernel;
use crate::progress::{self, Beside};
use anyhow::{Context, Result};
use clap::Args;
use isel_core::Target;
use isel_llvm::Module;
use std::io::{self, LineWriter, Write};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  clang-22 --target=aarch64-linux-gnu -O2 -S -emit-llvm main.c
  isel run main.ll
  isel run --before main.ll
  isel run scale.ll --kernel scale --global-size 4 --arg 'i32[4]=1,2,3,4' --arg i32=10";

/// Select LLVM IR, and evaluate its `main` or a kernel from the meanings of the instructions
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    input: Input,

    /// Evaluate the functions as they are read, neither legalized nor selected
    #[arg(long)]
    before: bool,

    /// Give up after this many instructions
    #[arg(long, value_name = "N", default_value_t = 1_000_000_000)]
    max_steps: u64,

    #[command(flatten)]
    kernel: Kernel,
}

impl Run {
    /// Gives the program's exit status.
    pub fn run(&self, targets: &[&'static Target]) -> Result<ExitCode> {
        let mut options = self.input.options();
        options.verify = true;
        let text = self.input.read()?;
        let build = if self.before { Module::program_as_read } else { Module::selected_program };
        let explain = |error| self.input.explain(error);
        let module = Module::scan(&text, targets, &options).map_err(explain)?;
        let spinner = progress::spinner("evaluating");
        let program = build(&module).map_err(explain)?;
        if let Some(name) = &self.kernel.kernel {
            let program = (&program, module.target().is_big_endian());
            self.kernel.run(name, program, self.max_steps, &mut Beside(&spinner))?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut output = Watched { out: LineWriter::new(Beside(&spinner)), failure: None };
        let ending = program.run(&mut output, self.max_steps);
        spinner.finish_and_clear();
        let written = output.failure.map_or_else(|| output.out.flush(), |kind| Err(kind.into()));
        written.context("cannot write the output")?;
        Ok(ExitCode::from(ending?))
    }
}

/// Remembers why writing failed, so that a closed pipe can end the command quietly.
struct Watched<W> {
    out: W,
    failure: Option<io::ErrorKind>,
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.out.write_all(bytes).map(|()| bytes.len());
        outcome.inspect_err(|error| self.failure = Some(error.kind()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

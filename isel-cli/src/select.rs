//! `isel select`.

use crate::input::Input;
use crate::job::Job;
use crate::output::Output;
use crate::progress;
use anyhow::Result;
use clap::Args;
use isel_core::Target;
use isel_llvm::Module;
use std::path::PathBuf;
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  clang-22 --target=aarch64-linux-gnu -O2 -S -emit-llvm main.c
  isel select main.ll -o main.mir
  llc-22 -start-after=aarch64-isel -relocation-model=pic -filetype=obj main.mir

  isel select --target aarch64 --features +lse - < main.ll
  isel select -j 1 --stats main.ll -o /dev/null";

/// Select instructions for LLVM IR, and write Machine IR that llc finishes
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Select {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    job: Job,

    /// Where the MIR goes [default: standard output]
    #[arg(short, long, value_name = "OUTPUT.mir")]
    output: Option<PathBuf>,
}

impl Select {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let (start, input) = (Instant::now(), &self.input);
        let (text, explain) = (input.read()?, |error| input.explain(error));
        let module =
            Module::scan(&text, targets, &self.job.options(&self.input)).map_err(explain)?;
        let mut output = Output::open(self.output.as_deref())?;
        let spinner = progress::spinner("selecting: {bytes} of Machine IR");
        let stats = module.select(&mut spinner.wrap_write(&mut output)).map_err(explain)?;
        spinner.finish_and_clear();
        output.commit()?;
        Ok(self.job.report(&self.input, &stats, start)?)
    }
}

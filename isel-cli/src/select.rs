//! `isel select`.

use crate::input::Input;
use crate::output::Output;
use crate::progress;
use anyhow::Result;
use clap::Args;
use isel_core::Target;
use isel_llvm::{Module, Peak, Phase, Stats};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

pub const EXAMPLES: &str = "\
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

    /// Where the MIR goes [default: standard output]
    #[arg(short, long, value_name = "OUTPUT.mir")]
    output: Option<PathBuf>,

    /// How many functions to select at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Print the time of each phase and the peak register pressure to standard error
    #[arg(long)]
    stats: bool,

    /// Check each selected function
    #[arg(long)]
    verify: bool,
}

impl Select {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let start = Instant::now();
        let mut options = self.input.options();
        options.threads = self.jobs.or_else(|| thread::available_parallelism().ok());
        options.verify = self.verify;
        options.pressure = self.stats;
        let text = self.input.read()?;
        let explain = |error| self.input.explain(error);
        let module = Module::scan(&text, targets, &options).map_err(explain)?;
        let mut output = Output::open(self.output.as_deref())?;
        let spinner = progress::spinner("selecting: {bytes} of Machine IR");
        let stats = module.select(&mut spinner.wrap_write(&mut output)).map_err(explain)?;
        spinner.finish_and_clear();
        output.commit()?;
        for warning in &stats.warnings {
            writeln!(io::stderr(), "warning: {}:{warning}", self.input.name())?;
        }
        if self.stats {
            print_stats(&stats, start.elapsed())?;
        }
        Ok(())
    }
}

fn print_stats(stats: &Stats, elapsed: Duration) -> io::Result<()> {
    let mut out = io::stderr().lock();
    let Stats { functions, ir_instructions, machine_instructions, .. } = stats;
    writeln!(
        out,
        "{functions} functions, {ir_instructions} IR instructions, {machine_instructions} machine instructions"
    )?;
    let phases = Phase::ALL.iter().map(|&phase| (phase.name(), stats.time(phase)));
    for (name, time) in phases.filter(|(_, time)| !time.is_zero()).chain([("elapsed", elapsed)]) {
        writeln!(out, "{name:<8}{:>9.2} ms", time.as_secs_f64() * 1e3)?;
    }
    for Peak { class, lanes, function, .. } in &stats.peaks {
        writeln!(out, "peak pressure in {class}: {lanes}, in `{function}`")?;
    }
    Ok(())
}

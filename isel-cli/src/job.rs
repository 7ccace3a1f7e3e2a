//! What `select`, `compile` and `jit` have in common.

use crate::input::Input;
use clap::Args;
use isel_llvm::{Options, Peak, Phase, Stats};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::thread;
use std::time::Instant;

#[derive(Args)]
pub struct Job {
    /// How many functions to work on at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Print the time of each phase and the peak register pressure to standard error
    #[arg(long)]
    stats: bool,

    /// Check each selected function, and each allocation of registers
    #[arg(long)]
    verify: bool,
}

impl Job {
    pub fn options(&self, input: &Input) -> Options {
        let mut options = input.options();
        options.threads = self.jobs.or_else(|| thread::available_parallelism().ok());
        options.verify = self.verify;
        options.pressure = self.stats;
        options
    }

    /// Prints the warnings, and the figures if they are asked for.
    pub fn report(&self, input: &Input, stats: &Stats, start: Instant) -> io::Result<()> {
        let mut out = io::stderr().lock();
        for warning in &stats.warnings {
            writeln!(out, "warning: {}:{warning}", input.name())?;
        }
        if !self.stats {
            return Ok(());
        }
        let Stats { functions, ir_instructions, machine_instructions, .. } = stats;
        writeln!(
            out,
            "{functions} functions, {ir_instructions} IR instructions, {machine_instructions} machine instructions"
        )?;
        let phases = Phase::ALL.iter().map(|&phase| (phase.name(), stats.time(phase)));
        for (name, time) in
            phases.filter(|(_, time)| !time.is_zero()).chain([("elapsed", start.elapsed())])
        {
            writeln!(out, "{name:<8}{:>9.2} ms", time.as_secs_f64() * 1e3)?;
        }
        for Peak { class, lanes, function, .. } in &stats.peaks {
            writeln!(out, "peak pressure in {class}: {lanes}, in `{function}`")?;
        }
        Ok(())
    }
}

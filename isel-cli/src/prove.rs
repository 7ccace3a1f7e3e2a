//! `isel prove`.

use anyhow::{Context, Result};
use clap::Args;
use isel_core::Target;
use isel_eval::{Prover, Report};
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  isel prove --target aarch64
  isel prove --target aarch64 shift_twice";

/// Prove with Z3 that the result of each rule does what its pattern does
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Prove {
    /// The target
    #[arg(long, value_name = "NAME")]
    target: String,

    /// Only the rule of this name, with all its instances and alternatives [default: all rules]
    rule: Option<String>,

    /// How long Z3 gets for one question
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = Prover::DEFAULT_TIMEOUT.as_secs(),
        value_parser = clap::value_parser!(u64).range(1..)
    )]
    timeout: u64,
}

impl Prove {
    /// Fails if a rule does.
    pub fn run(&self, targets: &[&'static Target]) -> Result<ExitCode> {
        let target = crate::target_named(targets, &self.target)?;
        let mut prover = Prover::new(target).timeout(Duration::from_secs(self.timeout));
        if let Some(rule) = &self.rule {
            prover = prover.only(rule)?;
        }
        let bar = crate::progress::bar(prover.rule_count());
        let report = prover.run(|finding| {
            bar.set_message(finding.name.clone());
            bar.inc(1);
        });
        bar.finish_and_clear();
        let report = report?;
        // A closed pipe must not turn a wrong rule into a success.
        if let Err(error) = print(&report)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            return Err(error).context("cannot write the output");
        }
        Ok(if report.failures().next().is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// Failures come last, where they are seen.
fn print(report: &Report) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let others = report.findings.iter().filter(|finding| !finding.verdict.is_failure());
    others.chain(report.failures()).try_for_each(|finding| writeln!(out, "{finding}"))?;
    writeln!(out, "{report}")?;
    out.flush()
}

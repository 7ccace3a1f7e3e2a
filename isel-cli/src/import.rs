//! `isel import`.

use anyhow::{Context, Result};
use clap::Args;
use isel_tablegen::{ImportError, Summary};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  llvm-tblgen --dump-json -I include -I lib/Target/LoongArch lib/Target/LoongArch/LoongArch.td -o LoongArch.json
  isel import LoongArch.json -o loongarch";

/// The commonest causes are printed, and all stand in the folder.
const SHOWN_CAUSES: usize = 20;

/// Write a crate with the registers, instructions and patterns of one of LLVM's targets
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// What `llvm-tblgen --dump-json` wrote
    #[arg(value_name = "FILE.json")]
    input: PathBuf,

    /// The crate. Its `src/own.rs` supplies what LLVM has in C++, and is never overwritten
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    /// The hardware mode [default: that with the widest types]
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
}

impl Import {
    /// Fails if the user's own file has errors.
    pub fn run(&self) -> Result<ExitCode> {
        let input = self.input.display();
        let json = std::fs::read(&self.input).with_context(|| format!("cannot read {input}"))?;
        let summary = match isel_tablegen::import(&json, &self.output, self.mode.as_deref()) {
            Err(error @ (ImportError::NotTableGen(_) | ImportError::Unsupported(_))) => {
                return Err(error).context(input.to_string());
            }
            outcome => outcome?,
        };
        summary.errors.iter().for_each(|error| eprintln!("error: {error}"));
        self.print(&summary)?;
        Ok(if summary.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn print(&self, summary: &Summary) -> io::Result<()> {
        let mut out = io::stdout().lock();
        for (cause, patterns) in summary.causes.iter().take(SHOWN_CAUSES) {
            writeln!(out, "{patterns:6}  {cause}")?;
        }
        let Summary { instructions, meanings, encodings, ready, .. } = summary;
        writeln!(out, "{} names all that is left out", self.output.join("left-out.txt").display())?;
        writeln!(
            out,
            "{instructions} instructions, {meanings} with meanings and {encodings} with encodings"
        )?;
        writeln!(out, "{ready} of the imported patterns need no node of the target's own")?;
        writeln!(out, "{summary}")
    }
}

//! The IR that a subcommand reads, and the options that say what it is selected for.

use anyhow::{Context, Result, anyhow};
use clap::Args;
use isel_llvm::{Error, Options};
use std::io::{self, Read};
use std::path::PathBuf;

#[derive(Args)]
pub struct Input {
    /// LLVM IR as text, or `-` for standard input
    #[arg(value_name = "INPUT.ll")]
    path: PathBuf,

    /// The target [default: that of the IR's triple]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,

    /// The CPU [default: each function's "target-cpu"]
    #[arg(long)]
    cpu: Option<String>,

    /// Features to turn on or off after each function's own, as in `+lse,-outline-atomics`
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    features: Option<String>,
}

impl Input {
    fn is_standard(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    fn name(&self) -> String {
        if self.is_standard() { "<stdin>".into() } else { self.path.display().to_string() }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let mut piped = Vec::new();
        let text = match self.is_standard() {
            true => io::stdin().read_to_end(&mut piped).map(|_| piped),
            false => std::fs::read(&self.path),
        };
        text.with_context(|| format!("cannot read {}", self.name()))
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.target = self.target.clone();
        options.cpu = self.cpu.clone();
        options.features = self.features.clone();
        options
    }

    /// Puts the name of the file before an error's line.
    pub fn explain(&self, error: Error) -> anyhow::Error {
        match error {
            Error::Input(diagnostic) => anyhow!("{}:{diagnostic}", self.name()),
            Error::Output(error) => anyhow!(error).context("cannot write the output"),
            other => other.into(),
        }
    }
}

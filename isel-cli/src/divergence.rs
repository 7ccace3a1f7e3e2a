//! `isel divergence`.

use crate::input::Input;
use anyhow::{Context, Result};
use clap::Args;
use isel_core::Target;
use isel_llvm::Module;
use std::io::{self, BufWriter, Write};

const EXAMPLES: &str = "\
Examples:
  isel divergence kernel.ll
  isel divergence --target amdgcn kernel.ll | grep uniform";

/// Say of each value whether it is uniform or divergent among a GPU's work items
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Divergence {
    #[command(flatten)]
    input: Input,
}

impl Divergence {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let text = self.input.read()?;
        let values =
            Module::scan(&text, targets, &self.input.options()).and_then(|it| it.uniformity());
        let mut out = BufWriter::new(io::stdout().lock());
        for value in values.map_err(|error| self.input.explain(error))? {
            let kind = if value.is_divergent { "divergent" } else { "uniform" };
            writeln!(out, "@{} %{} {kind}", value.function, value.value)
                .context("cannot write the output")?;
        }
        out.flush().context("cannot write the output")
    }
}

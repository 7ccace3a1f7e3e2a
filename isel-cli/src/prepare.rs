//! `isel prepare`.

use crate::input::Input;
use crate::llc::Llc;
use crate::output::Output;
use anyhow::{Context, Result, bail};
use clap::Args;
use isel_core::Target;
use isel_llvm::Module;
use std::io::Write;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  isel prepare kernel.ll -o prepared.ll
  isel prepare --target r600 --cpu cypress kernel.ll | isel select - -o kernel.mir";

/// Run llc's passes on IR for a GPU, and write the IR that `select` takes
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Prepare {
    #[command(flatten)]
    input: Input,

    /// Where the IR goes [default: standard output]
    #[arg(short, long, value_name = "OUTPUT.ll")]
    output: Option<PathBuf>,

    #[command(flatten)]
    llc: Llc,
}

impl Prepare {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let text = self.input.read()?;
        let module = Module::scan(&text, targets, &self.input.options())
            .map_err(|error| self.input.explain(error))?;
        let Some(prepared) = self.llc.prepare(&module, &self.input.name())? else {
            let (name, device) = (module.target().name(), module.target().device());
            match device.prepare {
                Some(command) => bail!("IR for {name} is prepared with `{command}`"),
                None => bail!("IR for {name} needs no preparation; give it to `isel select`"),
            }
        };
        let mut output = Output::open(self.output.as_deref())?;
        output.write_all(&prepared).context("cannot write the output")?;
        output.commit()
    }
}

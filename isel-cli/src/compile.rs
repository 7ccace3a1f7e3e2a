//! `isel compile`.

use crate::input::Input;
use crate::job::Job;
use crate::llc::Llc;
use crate::output::Output;
use crate::progress;
use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use isel_core::Target;
use isel_llvm::Module;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Instant;

pub const EXAMPLES: &str = "\
Examples:
  clang-22 -O2 -S -emit-llvm main.c
  isel compile main.ll -o main.o
  cc main.o -o main

  isel compile --listing main.ll -o /dev/null
  isel compile --via llc main.ll -o main.o";

/// Compile LLVM IR to an object file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compile {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    job: Job,

    /// Where the object goes, or `-` for standard output [default: the input, ending in `.o`]
    #[arg(short, long, value_name = "OUTPUT.o")]
    output: Option<PathBuf>,

    /// Give each function a section of its own
    #[arg(long)]
    function_sections: bool,

    /// Give each variable a section of its own
    #[arg(long)]
    data_sections: bool,

    /// Print each instruction with its bytes, its registers and its rule
    #[arg(long)]
    listing: bool,

    /// What finishes the selected code [default: isel, if the target has encodings]
    #[arg(long, value_enum)]
    via: Option<Route>,

    #[command(flatten)]
    llc: Llc,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Route {
    Isel,
    Llc,
}

impl Compile {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let (start, input, mut options) =
            (Instant::now(), &self.input, self.job.options(&self.input));
        (options.function_sections, options.data_sections, options.listing) =
            (self.function_sections, self.data_sections, self.listing);
        let path = self.output.clone().unwrap_or_else(|| input.beside("o"));
        if path.as_os_str() == "-" {
            ensure!(
                !self.listing,
                "the listing goes to standard output, so name a file for the object with `-o`"
            );
            ensure!(
                !io::stdout().is_terminal(),
                "an object is not for a terminal; name a file with `-o`"
            );
        }
        let text = input.read()?;
        ensure!(!input.is_at(&path), "the object would overwrite its input, {}", input.name());
        let module =
            Module::scan(&text, targets, &options).map_err(|error| input.explain(error))?;
        let mut output = Output::open(Some(&path))?;
        let spinner = progress::spinner("compiling");
        let (object, listing, stats) = match self.via {
            Some(Route::Isel) | None if self.via.is_some() || module.target().has_encodings() => {
                let compiled = module.compile().map_err(|error| input.explain(error))?;
                (compiled.object, compiled.listing, compiled.stats)
            }
            _ => {
                ensure!(
                    !self.listing,
                    "there is no listing of code that llc finishes; `isel select` shows what it is given"
                );
                let explain = |error| input.explain(error);
                let (object, stats) =
                    self.llc.finish(&module, &options, &[], &input.name(), &explain)?;
                (object, String::new(), stats)
            }
        };
        spinner.finish_and_clear();
        output.write_all(&object).context("cannot write the output")?;
        output.commit()?;
        self.job.report(&self.input, &stats, start)?;
        Ok(io::stdout().write_all(listing.as_bytes())?)
    }
}

//! `isel prepare`.

use crate::input::Input;
use crate::output::Output;
use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use isel_core::Target;
use isel_llvm::__private::Preparation;
use isel_llvm::Module;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::thread;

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

    /// LLVM 22's llc
    #[arg(long, value_name = "PROGRAM", default_value = "llc-22")]
    llc: PathBuf,
}

impl Prepare {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let text = self.input.read()?;
        let module = Module::scan(&text, targets, &self.input.options())
            .map_err(|error| self.input.explain(error))?;
        let Some(preparation) = Preparation::of(&module) else {
            let (name, device) = (module.target().name(), module.target().device());
            match device.prepare {
                Some(command) => bail!("IR for {name} is prepared with `{command}`"),
                None => bail!("IR for {name} needs no preparation; give it to `isel select`"),
            }
        };
        let prepared = match &preparation.flags {
            Some(flags) => self.passes(flags, &preparation.input)?,
            None => preparation.input,
        };
        let mut output = Output::open(self.output.as_deref())?;
        output.write_all(&prepared).context("cannot write the output")?;
        output.commit()
    }

    /// The module that llc's passes leave. Its warnings go to standard error.
    fn passes(&self, flags: &[String], ir: &[u8]) -> Result<Vec<u8>> {
        let llc = self.llc.display();
        let finished = self.run_llc(flags, ir).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("cannot find `{llc}`; install LLVM 22, or name its llc with `--llc`")
            }
            _ => anyhow!("cannot run `{llc}`: {error}"),
        })?;
        let remarks = String::from_utf8_lossy(&finished.stderr);
        let remarks = remarks.replace("<stdin>", &self.input.name());
        if !finished.status.success() {
            let (name, cause) = (self.input.name(), cause(&remarks));
            let cause = cause.trim_start_matches(&format!("{llc}: "));
            bail!("`{llc}` cannot prepare {name} ({}): {cause}", finished.status);
        }
        let prepared = Preparation::module_in(&finished.stdout)
            .with_context(|| format!("`{llc}` printed no module"))?;
        _ = io::stderr().write_all(remarks.as_bytes());
        Ok(prepared)
    }

    fn run_llc(&self, flags: &[String], ir: &[u8]) -> io::Result<process::Output> {
        let mut command = Command::new(&self.llc);
        command.args(flags);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let input = child.stdin.take();
        thread::scope(|scope| {
            // If llc stops reading, its status says why.
            scope.spawn(|| input.map(|mut input| input.write_all(ir)));
            child.wait_with_output()
        })
    }
}

/// The line of llc's remarks that says why it failed.
fn cause(remarks: &str) -> &str {
    let first_with = |mark| remarks.lines().find(|line| line.contains(mark));
    // The verifier gives its reason first, and calls only the summary an error.
    let error = first_with("error: ").filter(|line| !line.contains("cannot be verified"));
    // After a crash, the last pass that it names is the innermost.
    let pass = remarks.lines().rfind(|line| line.contains("Running pass"));
    let line = error.or(first_with("ERROR: ")).or(pass);
    let line = line.or(remarks.lines().next()).unwrap_or("it gives no reason");
    line.split_once("error: ").map_or(line, |(_, message)| message).trim()
}

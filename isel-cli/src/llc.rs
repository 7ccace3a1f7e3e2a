//! Runs LLVM's `llc`.

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use isel_llvm::__private::Preparation;
use isel_llvm::{Error, Module, Options, Stats};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::thread;

pub const USUAL: &str = "llc-22";

#[derive(Args)]
pub struct Llc {
    /// LLVM 22's llc
    #[arg(long = "llc", value_name = "PROGRAM", default_value = USUAL)]
    pub program: PathBuf,
}

impl Llc {
    /// The module that llc's passes leave, unless its target takes IR as it is.
    pub fn prepare(&self, module: &Module, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(preparation) = Preparation::of(module) else { return Ok(None) };
        let Some(flags) = &preparation.flags else { return Ok(Some(preparation.input)) };
        let printed = self.run(flags, &preparation.input, "prepare", name)?;
        Preparation::module_in(&printed)
            .map(Some)
            .with_context(|| format!("`{}` printed no module", self.program.display()))
    }

    /// Selects the module, and gives what llc makes of that, with `more` flags.
    pub fn finish(
        &self,
        module: &Module,
        options: &Options,
        more: &[String],
        name: &str,
        explain: &dyn Fn(Error) -> anyhow::Error,
    ) -> Result<(Vec<u8>, Stats)> {
        let (target, prepared) = (module.target(), self.prepare(module, name)?);
        let rescanned = prepared.as_ref().map(|text| Module::scan(text, &[target], options));
        let rescanned = rescanned.transpose().map_err(explain)?;
        let (module, mut mir) = (rescanned.as_ref().unwrap_or(module), Vec::new());
        let own = module.llc_flags().with_context(|| {
            format!("{} has no `llc_flags`, so llc cannot finish its code", target.name())
        })?;
        let stats = module.select(&mut mir).map_err(explain)?;
        Ok((self.run(&[&own, more, &["-x=mir".into()]].concat(), &mir, "finish", name)?, stats))
    }

    /// Gives what it makes of the file `name`. Its warnings go to standard error.
    pub fn run(&self, flags: &[String], input: &[u8], task: &str, name: &str) -> Result<Vec<u8>> {
        let llc = self.program.display();
        let finished = self.start(flags, input).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("cannot find `{llc}`; install LLVM 22, or name its llc with `--llc`")
            }
            _ => anyhow!("cannot run `{llc}`: {error}"),
        })?;
        let remarks = String::from_utf8_lossy(&finished.stderr).replace("<stdin>", name);
        if !finished.status.success() {
            let cause = cause(&remarks).trim_start_matches(&format!("{llc}: "));
            bail!("`{llc}` cannot {task} {name} ({}): {cause}", finished.status);
        }
        _ = io::stderr().write_all(remarks.as_bytes());
        Ok(finished.stdout)
    }

    fn start(&self, flags: &[String], text: &[u8]) -> io::Result<process::Output> {
        let mut command = Command::new(&self.program);
        command.args(flags);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let input = child.stdin.take();
        thread::scope(|scope| {
            // If llc stops reading, its status says why.
            scope.spawn(|| input.map(|mut input| input.write_all(text)));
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

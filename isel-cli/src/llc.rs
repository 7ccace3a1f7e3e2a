//! Runs LLVM's `llc`.

use anyhow::{Result, anyhow, bail};
use clap::Args;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::thread;

#[derive(Args)]
pub struct Llc {
    /// LLVM 22's llc
    #[arg(long = "llc", value_name = "PROGRAM", default_value = "llc-22")]
    pub program: PathBuf,
}

impl Llc {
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

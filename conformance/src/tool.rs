//! Outside tools, and how they are run.

use std::fmt;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use wait_timeout::ChildExt;

pub const CLANG: Tool = Tool::new("clang-22", "clang-22");
pub const LLC: Tool = Tool::new("llc-22", "llvm-22");
pub const LLD: Tool = Tool::new("ld.lld-22", "lld-22");
pub const LLVM_LINK: Tool = Tool::new("llvm-link-22", "llvm-22");
pub const LLVM_MC: Tool = Tool::new("llvm-mc-22", "llvm-22");
pub const OBJDUMP: Tool = Tool::new("llvm-objdump-22", "llvm-22");
pub const OPT: Tool = Tool::new("opt-22", "llvm-22");
pub const CSMITH: Tool = Tool::new("csmith", "csmith");

/// The most lines of a tool's complaint that an error repeats.
const COMPLAINT_LINES: usize = 20;

/// A program that Debian packages.
#[derive(Clone, Copy, Debug)]
pub struct Tool {
    pub name: &'static str,
    pub package: &'static str,
}

impl Tool {
    pub const fn new(name: &'static str, package: &'static str) -> Self {
        Self { name, package }
    }

    /// Starts a command line, or says which package to install.
    pub fn command(self) -> Result<Command> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let found = std::env::split_paths(&path).any(|folder| folder.join(self.name).is_file());
        ensure!(found, missing(self.name, self.package));
        Ok(Command::new(self.name))
    }
}

/// Checks that a file from a Debian package is there.
pub(crate) fn require(file: impl AsRef<Path>, package: &str) -> Result<()> {
    let file = file.as_ref();
    ensure!(file.exists(), missing(file.display(), package));
    Ok(())
}

fn missing(what: impl fmt::Display, package: &str) -> String {
    format!("{what} is missing: install the Debian package {package}")
}

/// The error of a command that ran past its limit.
#[derive(Debug)]
pub(crate) struct TimedOut(pub Duration);

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "timed out after {:?}", self.0)
    }
}

impl std::error::Error for TimedOut {}

/// Runs a command that is trusted to end, and returns its standard output.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    run_on(command, Stdio::null())
}

pub(crate) fn run_on(command: &mut Command, input: Stdio) -> Result<Vec<u8>> {
    let output = command.stdin(input).output();
    let output = output.map_err(|error| cannot_start(command, error))?;
    judge(output.status, &output.stderr).with_context(|| failed(command))?;
    Ok(output.stdout)
}

/// Runs a command that may hang. Its output goes to `log`, and its errors to a file beside that.
pub(crate) fn run_within(limit: Duration, command: &mut Command, log: &Path) -> Result<()> {
    let status = status_within(limit, command.stdin(Stdio::null()), log)?;
    judge(status, &fs::read(log.with_extension("stderr"))?).with_context(|| failed(command))
}

/// The same, for a command whose failure is for the caller to judge.
pub(crate) fn status_within(
    limit: Duration,
    command: &mut Command,
    log: &Path,
) -> Result<ExitStatus> {
    let errors = File::create(log.with_extension("stderr"))?;
    let child = command.stdout(File::create(log)?).stderr(errors).spawn();
    let mut child = child.map_err(|error| cannot_start(command, error))?;
    let Some(status) = child.wait_timeout(limit)? else {
        child.kill()?;
        child.wait()?;
        return Err(TimedOut(limit)).with_context(|| failed(command));
    };
    Ok(status)
}

fn judge(status: ExitStatus, errors: &[u8]) -> Result<()> {
    if status.success() {
        return Ok(());
    }
    bail!("{status}\n{}", complaint(errors))
}

/// The part of a tool's errors that says what went wrong.
pub(crate) fn complaint(errors: &[u8]) -> String {
    let errors = String::from_utf8_lossy(errors);
    // The machine verifier prints the whole function before it says what is wrong.
    let start = errors.find("*** Bad machine code").unwrap_or(0);
    // LLVM's stack traces are long, and say less than the lines above them.
    let is_frame = |line: &str| line.trim_start().starts_with('#');
    let lines = errors[start..].lines().filter(|line| !is_frame(line));
    lines.take(COMPLAINT_LINES).collect::<Vec<_>>().join("\n")
}

fn cannot_start(command: &Command, error: std::io::Error) -> anyhow::Error {
    let program = command.get_program().display();
    match error.kind() {
        ErrorKind::NotFound => anyhow!("{program} does not exist"),
        _ => anyhow!("cannot start {program}: {error}"),
    }
}

fn failed(command: &Command) -> String {
    format!("this command failed: {}", spell(command))
}

/// The command line, to paste into a shell.
pub(crate) fn spell(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_tool_names_its_package() {
        let error = Tool::new("no-such-tool", "its-package").command();
        assert_eq!(
            error.unwrap_err().to_string(),
            "no-such-tool is missing: install the Debian package its-package"
        );
    }
}

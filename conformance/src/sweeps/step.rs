//! One run of a tool in a sweep, where a failure may be a verdict and not an error.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

use crate::cargo::isel_binary;
use crate::excuses::without_place;
use crate::tool::{TimedOut, Tool, complaint, spell};

const PRLIMIT: Tool = Tool::new("prlimit", "util-linux");

/// Processor time, so that a busy machine gives the same verdicts.
const LIMIT: Duration = Duration::from_secs(60);
/// For a program in an emulator. Some of GCC's have undefined behaviour, and never end.
pub(super) const PROGRAM_LIMIT: Duration = Duration::from_secs(10);
/// For a tool that waits and does not work.
const WALL_LIMIT: Duration = Duration::from_secs(1800);
const SIGXCPU: i32 = 24;

/// The files of an input, in its folder.
pub(super) const IR: &str = "input.ll";
pub(super) const OBJECT: &str = "native.o";
pub(super) const MIR: &str = "input.mir";

/// What a tool made, or its complaint.
pub(super) type Attempt<T> = Result<T, String>;

/// Runs a command in a folder, and gives what it prints. A time-out is an error, so no cache keeps it.
pub(super) fn attempt(command: &Command, folder: &Path) -> Result<Attempt<Vec<u8>>> {
    attempt_within(LIMIT, command, folder)
}

pub(super) fn attempt_within(
    limit: Duration,
    command: &Command,
    folder: &Path,
) -> Result<Attempt<Vec<u8>>> {
    let status = finish(limit, command, folder)?;
    if status.success() {
        return Ok(Ok(fs::read(folder.join("stdout"))?));
    }
    let errors = complaint(&fs::read(folder.join("stderr"))?);
    Ok(Err(format!("{}: {status}\n{errors}", spell(command))))
}

/// Makes a time-out a failure like any other.
pub(super) fn in_time<T>(result: Result<Attempt<T>>) -> Result<Attempt<T>> {
    match result {
        Err(error) if error.is::<TimedOut>() => Ok(Err(format!("{error:#}"))),
        result => result,
    }
}

fn finish(limit: Duration, command: &Command, folder: &Path) -> Result<ExitStatus> {
    let mut limited = PRLIMIT.command()?;
    limited.arg(format!("--cpu={}:", limit.as_secs())).args(["--core=0", "--"]);
    limited.arg(command.get_program()).args(command.get_args()).current_dir(folder);
    // The first makes a read of freed memory show. A stack trace with names takes seconds.
    limited.env("MALLOC_PERTURB_", "85").env("LLVM_DISABLE_SYMBOLIZATION", "1");
    limited.stdin(Stdio::null()).stdout(File::create(folder.join("stdout"))?);
    let mut child = limited.stderr(File::create(folder.join("stderr"))?).spawn()?;
    let Some(status) = child.wait_timeout(WALL_LIMIT)? else {
        child.kill()?;
        child.wait()?;
        return Err(TimedOut(WALL_LIMIT)).with_context(|| spell(command));
    };
    if status.signal() == Some(SIGXCPU) {
        return Err(TimedOut(limit)).with_context(|| spell(command));
    }
    Ok(status)
}

/// Selects [`IR`] into [`MIR`], and gives that, or the clear error without its place.
pub(super) fn select(folder: &Path, flags: &[&str]) -> Result<Attempt<Vec<u8>>> {
    make(folder, &["select"], MIR, flags)
}

/// The same, for an [`OBJECT`] that `isel` makes by itself.
pub(super) fn compile(folder: &Path, flags: &[&str]) -> Result<Attempt<Vec<u8>>> {
    make(folder, &["compile", "--via=isel"], OBJECT, flags)
}

fn make(folder: &Path, command: &[&str], output: &str, flags: &[&str]) -> Result<Attempt<Vec<u8>>> {
    let arguments = [command, &["-j1", IR, "-o", output], flags].concat();
    let Some(message) = refusal(folder, &[&arguments[..], &["--verify"]].concat())? else {
        return Ok(Ok(fs::read(folder.join(output))?));
    };
    ensure!(!folder.join(output).exists(), "isel refuses, but leaves output: {message}");
    let is_refusal = refusal(folder, &arguments)?.is_some_and(|again| again == message);
    ensure!(is_refusal, "the code fails `--verify`: {message}");
    Ok(Err(message))
}

/// Runs `isel`, which must succeed or give a clear error.
pub(super) fn refusal(folder: &Path, arguments: &[&str]) -> Result<Option<String>> {
    let mut isel = Command::new(isel_binary()?);
    let status = finish(LIMIT, isel.args(arguments), folder)?;
    if status.success() {
        return Ok(None);
    }
    let errors = String::from_utf8_lossy(&fs::read(folder.join("stderr"))?).into_owned();
    match without_place(&errors) {
        Some(message) if status.code() == Some(1) => Ok(Some(message.into())),
        _ => bail!("{} gives no clear error: {status}\n{errors}", spell(&isel)),
    }
}

//! The `isel` command, run as a user runs it.

mod compile;
mod coverage;
mod dag;
mod errors;
mod explain;
mod forms;
mod functions;
mod help;
#[cfg(feature = "import")]
mod import;
#[cfg(all(
    feature = "jit",
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod jit;
#[cfg(feature = "r600")]
mod kernel;
#[cfg(target_os = "linux")]
mod limits;
mod options;
mod output;
#[cfg(unix)]
mod passes;
mod platform;
#[cfg(all(unix, feature = "r600"))]
mod prepare;
mod protector;
mod prove;
mod rules;
mod run;
mod slots;

use std::io::Write;
use std::process::{Command, Output, Stdio};

const TRIPLE: &str = "target triple = \"aarch64-unknown-linux-gnu\"\n";
const SUM: &str = "define i32 @sum(i32 %a, i32 %b) {\n  %c = add i32 %a, %b\n  ret i32 %c\n}\n";

fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs `isel select -` on `text` as it stands.
fn select_text(arguments: &[&str], text: impl AsRef<[u8]>) -> Output {
    let mut child = command().args(["select", "--verify", "-"]).args(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_ref()).unwrap();
    child.wait_with_output().unwrap()
}

/// The same, with a triple as line 1.
fn select(arguments: &[&str], ir: &str) -> Output {
    select_text(arguments, format!("{TRIPLE}{ir}"))
}

#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The one line of a failure, which must print nothing else.
#[track_caller]
fn complaint(output: Output) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert_eq!((output.stdout.len(), message.lines().count()), (0, 1), "{message}");
    message
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// Enough functions for several threads.
fn many_functions() -> String {
    (0..4000).map(|number| SUM.replace("sum", &format!("sum{number}"))).collect()
}

/// Runs another subcommand on `ir`, with a triple as line 1.
fn with_ir(name: &str, arguments: &[&str], ir: &str) -> Output {
    let mut child = command().arg(name).args(arguments).arg("-").spawn().unwrap();
    // The command may fail before it reads.
    _ = child.stdin.take().unwrap().write_all(format!("{TRIPLE}{ir}").as_bytes());
    child.wait_with_output().unwrap()
}

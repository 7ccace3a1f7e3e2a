//! The native build, whose output is the oracle.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::cache::{cached, read};
use crate::compile::object;
use crate::program::Program;
use crate::tool::{CLANG, TimedOut, run, run_within};

/// Builds and runs the program on this computer. Returns what it prints, or `None` if it is
/// still running at the limit. Both answers are cached.
pub(crate) fn output(program: &Program, limit: Duration) -> Result<Option<Vec<u8>>> {
    // Unoptimized code is the quickest to build, and shares no optimizer with the code under test.
    let mut flags = vec!["-O0", "-fPIE", "-funsigned-char", "-ffp-contract=off"];
    if cfg!(target_arch = "x86_64") {
        flags.push("-mcx16"); // 128-bit atomics without libatomic
    }
    let flags: Vec<_> = flags.into_iter().map(String::from).collect();
    let objects = program.sources.iter().map(|source| object(source, &flags));
    let objects: Vec<PathBuf> = objects.collect::<Result<_>>()?;

    // The path of a cached object holds the hash of its source.
    let printed = cached("native.stdout", (&objects, limit), |printed| {
        let binary = printed.with_file_name("program");
        let mut link = CLANG.command()?;
        run(link.args(&objects).args(program.libraries()).arg("-o").arg(&binary))?;
        match run_within(limit, &mut Command::new(&binary), printed) {
            Err(error) if error.is::<TimedOut>() => Ok(fs::remove_file(printed)?),
            result => result,
        }
    })?;
    printed.exists().then(|| read(&printed)).transpose()
}

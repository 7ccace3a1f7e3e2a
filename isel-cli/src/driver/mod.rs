//! `isel cc` and `isel c++`.
//!
//! Clang's driver reads the command line and says what it would run. Those steps are run here,
//! with isel in the place of clang's back end.

mod flags;
mod routes;
mod steps;

use crate::interrupt::remove_if_interrupted;
use anyhow::{Context, Result};
use clap::Args;
use isel_core::Target;
use routes::Router;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};
use std::{env, fs};
use steps::Step;

pub const C_EXAMPLES: &str = "\
Examples:
  isel cc -O2 main.c util.c -o main
  isel cc --no-fallback --target=aarch64-linux-gnu -c main.c
  ln -s \"$(which isel)\" isel-cc && make CC=$PWD/isel-cc";

pub const CXX_EXAMPLES: &str = "\
Examples:
  isel c++ -g main.cpp -o main
  cmake -DCMAKE_C_COMPILER=isel-cc -DCMAKE_CXX_COMPILER=isel-c++ ..";

const NO_FALLBACK: &str = "--no-fallback";

/// Only the help is made of this: clang reads its own arguments.
#[derive(Args)]
pub struct Usage {
    /// As the first argument: fail where llc or clang would make the code
    #[arg(long)]
    no_fallback: bool,

    /// What clang takes. ISEL_CLANG and ISEL_LLC name the programs [default: clang-22, llc-22]
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

pub struct Driver {
    is_cxx: bool,
    falls_back: bool,
    arguments: Vec<OsString>,
}

impl Driver {
    /// If the process was started as a compiler: by a link's name, or by its first argument.
    pub fn of_process() -> Option<Driver> {
        let mut words = env::args_os();
        let name = words.next()?;
        let is_cxx = match Path::new(&name).file_stem()?.to_str() {
            Some(stem) if stem.ends_with("isel-cc") => false,
            Some(stem) if stem.ends_with("isel-c++") => true,
            _ if env::args_os().skip(2).eq(["--help"]) => return None,
            _ => words.next().filter(|word| word == "cc" || word == "c++")? == "c++",
        };
        let mut words = words.peekable();
        let falls_back = words.next_if(|word| word == NO_FALLBACK).is_none();
        Some(Driver { is_cxx, falls_back, arguments: words.collect() })
    }

    pub fn run(&self, targets: &[&'static Target]) -> ExitCode {
        self.run_steps(targets).unwrap_or_else(|error| {
            say(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        })
    }

    fn run_steps(&self, targets: &[&'static Target]) -> Result<ExitCode> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        remove_if_interrupted(folder.path())?;
        let steps = match self.plan(folder.path())? {
            Ok(steps) => steps,
            Err(status) => return Ok(exit_code(status)),
        };
        let llc = env::var_os("ISEL_LLC").unwrap_or(crate::llc::USUAL.into()).into();
        let mut router = Router::new(targets, llc, folder.path(), self.falls_back);
        let (mut missing, mut failure) = (Vec::<&OsStr>::new(), None);
        for step in &steps {
            if !missing.iter().any(|path| step.has(path)) {
                let code = router.run(step).unwrap_or_else(|error| {
                    say(format_args!("error: {error:#}"));
                    ExitCode::FAILURE
                });
                if code == ExitCode::SUCCESS {
                    continue;
                }
                failure = failure.or(Some(code));
                // An older result must not pass for this one.
                let stale = step.output().filter(|&path| path != "-" && Path::new(path).is_file());
                _ = stale.map(fs::remove_file);
            }
            missing.extend(step.output().filter(|&path| path != "-" && path != "/dev/null"));
        }
        Ok(failure.unwrap_or(ExitCode::SUCCESS))
    }

    /// Clang itself answers questions such as `--version`, and reports on the command line.
    fn plan(&self, folder: &Path) -> Result<Result<Vec<Step>, ExitStatus>> {
        let program = env::var_os("ISEL_CLANG").unwrap_or("clang-22".into());
        let (mut clang, log) = (Command::new(&program), folder.join("steps"));
        clang.args(self.is_cxx.then_some("--driver-mode=g++"));
        if !self.arguments.iter().any(|word| word == "-###" || word == "-fdriver-only") {
            clang.arg("-fdriver-only").env("TMPDIR", folder);
            clang.env("CC_PRINT_OPTIONS", "1").env("CC_PRINT_OPTIONS_FILE", &log);
            // The program may be a link to ccache, which would run it more than once.
            clang.env("CCACHE_DISABLE", "1");
        }
        fs::write(&log, "").context("cannot make a temporary file")?;
        let status = clang.args(&self.arguments).status().with_context(|| {
            format!(
                "cannot run `{}`; install clang 22, or name it in ISEL_CLANG",
                program.display()
            )
        })?;
        Ok(if status.success() { Ok(steps::parse(&fs::read(log)?)) } else { Err(status) })
    }
}

fn exit_code(status: ExitStatus) -> ExitCode {
    status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8))
}

/// One line, in one piece, as several compilers may share the terminal.
fn say(message: std::fmt::Arguments) {
    _ = io::stderr().write_all(format!("isel: {message}\n").as_bytes());
}

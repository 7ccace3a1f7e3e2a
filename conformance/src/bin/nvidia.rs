//! Runs selected kernels on an NVIDIA GPU, and compares their results with the CPU's.

use std::env;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};
use isel_conformance::gpu::nvidia::suite;

const USAGE: &str = "usage: nvidia [build [--all] FOLDER | run FOLDER]";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [] => {
            let folder = suite::default_folder()?;
            suite::build_samples(&folder)?;
            run(&folder)
        }
        ["build", "--all", folder] => {
            suite::build_samples(folder.as_ref())?;
            suite::build_tests(folder.as_ref())
        }
        ["build", folder] if !folder.starts_with('-') => suite::build_samples(folder.as_ref()),
        ["run", path] if fs::metadata(path).is_ok_and(|it| it.is_file()) => {
            suite::run_file(path.as_ref())
        }
        ["run", folder] => run(folder.as_ref()),
        _ => bail!(USAGE),
    }
}

fn run(folder: &Path) -> Result<()> {
    let program = env::current_exe()?;
    suite::run_folder(folder, |file| {
        let mut command = Command::new(&program);
        command.arg("run").arg(file);
        command
    })
}

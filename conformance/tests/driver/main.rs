//! `isel cc` and `isel c++`, run as build systems run them.

mod builds;
mod command_line;
mod runtimes;

use anyhow::{Result, ensure};
use isel_conformance::isel_binary;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// A folder with the links `bin/isel-cc` and `bin/isel-c++`, in which shell commands run.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Result<Project> {
        let project = Project(TempDir::new()?);
        ["bin", "tmp"].iter().try_for_each(|name| fs::create_dir(project.file(name)))?;
        for name in ["bin/isel", "bin/isel-cc", "bin/isel-c++"] {
            std::os::unix::fs::symlink(isel_binary()?, project.file(name))?;
        }
        files.iter().try_for_each(|(name, text)| fs::write(project.file(name), text))?;
        Ok(project)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn shell(&self, line: &str) -> Command {
        let mut shell = Command::new("bash");
        shell.arg("-c").arg(format!("PATH=$PWD/bin:$PATH; set -eo pipefail; {line}"));
        shell.current_dir(&self.0).env("TMPDIR", self.file("tmp")).stdin(Stdio::null());
        shell
    }

    /// The exit status, and what is printed on both streams.
    fn attempt(&self, line: &str) -> Result<(Option<i32>, String)> {
        let output = self.shell(&format!("exec 2>&1; {line}")).output()?;
        Ok((output.status.code(), String::from_utf8_lossy(&output.stdout).into_owned()))
    }

    fn run(&self, line: &str) -> Result<String> {
        let (status, text) = self.attempt(line)?;
        ensure!(status == Some(0), "`{line}` ends with {status:?}:\n{text}");
        Ok(text)
    }
}

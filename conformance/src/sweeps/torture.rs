//! GCC's torture tests. Each checks itself, and must pass if it does with llc alone.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use super::runner::Runner;
use super::step::{Attempt, IR, attempt, in_time};
use super::{Verdict, chosen, files_below, sweep};
use crate::backend::Backend;
use crate::cache::{read, remembered};
use crate::compile::{llvm_version, machine_flags};
use crate::debian::gcc_torture_tests;
use crate::exact::{self, Extent};
use crate::machine::Machine;
use crate::program::Level;
use crate::tool::CLANG;

const SAMPLE: usize = 50;

/// The tests are older than C99's rules.
const OLD_C: &[&str] = &[
    "-w",
    "-std=gnu17",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-incompatible-pointer-types",
    "-Wno-int-conversion",
    "-Wno-return-mismatch",
];

/// The flags in a test's `dg-options` that change what its C means.
const DIALECTS: &[&str] =
    &["-fgnu89-inline", "-fno-strict-aliasing", "-fno-strict-overflow", "-fwrapv"];

/// No test may show a fault, and those that do not pass are an exact list.
pub fn run(machine: &Machine, level: Level, backend: Backend, extent: Extent) -> Result<()> {
    let root = gcc_torture_tests()?;
    let mut files = files_below(&root, "c")?;
    // These replace parts of the C library, to see which calls GCC makes.
    files.retain(|name| !name.starts_with("builtins/"));
    let (names, extent) = chosen(files, extent, SAMPLE);
    let title = format!("torture/{}{}-{level:?}", backend.prefix(), machine.name);
    let runner = Runner::new(machine)?;
    let outcomes = sweep(&title, &names, |name, folder| {
        match in_time(compile(&runner, level, &root, name, folder))? {
            Ok(ir) => judge(&runner, level, backend, &ir, folder),
            Err(_) => Ok(Verdict::Void("clang cannot compile it")),
        }
    })?;
    exact::require(&title, extent, &outcomes)
}

fn judge(
    runner: &Runner,
    level: Level,
    backend: Backend,
    ir: &str,
    folder: &Path,
) -> Result<Verdict> {
    fs::write(folder.join(IR), ir)?;
    let level = format!("-{level:?}");
    let flags = [&level, "-relocation-model=static", "-filetype=obj"];
    let failure = match runner.run_through(backend, &flags, folder)? {
        Ok(Ok(_)) => return Ok(Verdict::Passed),
        Ok(Err(complaint)) => Err(complaint),
        Err(message) => Ok(message),
    };
    match (runner.run(IR, ir.as_bytes(), &flags, folder)?, failure) {
        (Err(_), _) => Ok(Verdict::Void("it fails with llc alone")),
        (Ok(_), Ok(message)) => Ok(Verdict::Refused(message)),
        (Ok(_), Err(complaint)) => bail!("{complaint}"),
    }
}

fn compile(
    runner: &Runner,
    level: Level,
    root: &Path,
    name: &str,
    folder: &Path,
) -> Result<Attempt<String>> {
    let source = read(&root.join(name))?;
    let text = String::from_utf8_lossy(&source);
    let asked = |flag: &&str| text.lines().any(|it| it.contains("{ dg-") && it.contains(flag));
    let mut flags = machine_flags(runner.machine, runner.linkage)?;
    flags.push(format!("-{level:?}"));
    flags.extend(
        OLD_C.iter().copied().chain(DIALECTS.iter().copied().filter(asked)).map(Into::into),
    );
    // The headers of this crate count by their content, wherever it lies.
    let key: Vec<_> = flags.iter().filter(|flag| !flag.starts_with("-I")).collect();
    remembered("compiled", (llvm_version()?, key, &runner.support, name, &source), || {
        let mut clang = CLANG.command()?;
        clang.arg("-working-directory").arg(root).args(&flags);
        clang.args(["-S", "-emit-llvm", name, "-o", "-"]);
        Ok(attempt(&clang, folder)?.map(|ir| String::from_utf8_lossy(&ir).into_owned()))
    })
}

//! What it costs to build a target, with generated code and with a byte table.

use crate::cost::Cost;
use crate::page::{Table, count, megabytes, seconds};
use crate::{generated_rules, in_workspace};
use anyhow::{Result, ensure};
use isel_baselines::{Sources, table};
use isel_conformance::tool::{Tool, run};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const GENERATED: [usize; 2] = [1_000, 10_000];
const LLVM_SIZE: Tool = Tool::new("llvm-size-22", "llvm-22");
const CHECK: &[&str] = &["check"];
const RELEASE: &[&str] = &["build", "--release"];

pub fn measure() -> Result<String> {
    let (package, generated) = (Package::new()?, tempfile::tempdir()?);
    let mut targets = Vec::new();
    for subject in isel_benches::subjects() {
        targets.push((subject.name.to_owned(), Sources::read(subject.sources.as_ref())?));
    }
    for rules in GENERATED {
        generated_rules::write(rules, generated.path())?;
        targets.push((format!("{} generated", count(rules)), Sources::read(generated.path())?));
    }
    let mut compiled = Table::new(&[
        "target",
        "rules",
        "forms",
        "`cargo check`",
        "release build",
        "peak memory",
        "code",
    ]);
    let mut interpreted = Table::new(&[
        "as a byte table",
        "generator",
        "release build",
        "peak memory",
        "table",
        "code",
    ]);
    let kilobytes = |bytes: usize| format!("{} kB", count(bytes / 1000));
    for (name, sources) in targets {
        let start = Instant::now();
        let export = sources.compile()?;
        let (table, generator) = (table::generate(&export), start.elapsed().as_secs_f64());

        let check = || {
            package.fill(|src| sources.copy_to(src, str::to_owned, ""))?;
            package.cost(CHECK)
        };
        let check = Cost::median(&[check()?, check()?, check()?]);
        let release = package.cost(RELEASE)?;
        let sizes = [export.rules.iter().flatten().count(), export.forms.iter().flatten().count()];
        let (memory, code) =
            (megabytes(release.memory.max(check.memory)), kilobytes(package.code_bytes()?));
        let cells = [seconds(check.elapsed), seconds(release.elapsed), memory, code];
        compiled.row(&name, &[&sizes.map(count)[..], &cells].concat());

        let without_target = |text: &str| {
            text.replace("\nisel_macros::target!", "\n#[cfg(false)] isel_macros::target!")
        };
        // The target's own Rust still names it.
        let appendix = format!(
            "pub static {}: isel_core::Target = isel_core::__private::Compiled::EMPTY.for_machine(isel_core::__private::Tables::EMPTY);
            {} pub mod table {{ use super::*; {} {} }}",
            export.ident, export.names, export.scope, table.code
        );
        package.fill(|src| sources.copy_to(src, without_target, &appendix))?;
        let (release, code) = (package.cost(RELEASE)?, kilobytes(package.code_bytes()?));
        let (time, memory) = (seconds(release.elapsed), megabytes(release.memory));
        interpreted.row(&name, &[seconds(generator), time, memory, kilobytes(table.bytes), code]);
    }
    Ok(format!("{compiled}\n{interpreted}"))
}

/// A crate outside the workspace, with cargo's default profiles, whose dependencies are built.
struct Package(PathBuf);

impl Package {
    fn new() -> Result<Package> {
        let package = Package(Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-cost"));
        package.fill(|src| Ok(fs::write(src.join("lib.rs"), "")?))?;
        let [core, macros, table] = ["isel-core", "isel-macros", "benches/table"].map(in_workspace);
        let manifest = format!(
            "[workspace]
            [package]
            name = 'subject'
            edition = '2024'
            [dependencies]
            isel-core.path = {core:?}
            isel-macros.path = {macros:?}
            isel-byte-table.path = {table:?}
            [lints.rust]
            warnings = 'allow'"
        );
        fs::write(package.0.join("Cargo.toml"), manifest)?;
        fs::copy(in_workspace("Cargo.lock"), package.0.join("Cargo.lock"))?;
        run(&mut package.cargo(CHECK))?;
        run(&mut package.cargo(RELEASE))?;
        Ok(package)
    }

    fn cargo(&self, action: &[&str]) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(action)
            .args(["--offline", "--quiet", "--manifest-path"])
            .arg(self.0.join("Cargo.toml"));
        cargo.arg("--target-dir").arg(self.0.join("target"));
        cargo
    }

    /// Replaces the sources, and forgets what earlier builds of them left for later ones.
    fn fill(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let src = self.0.join("src");
        for folder in [&src, &self.0.join("target/debug/incremental")] {
            if folder.exists() {
                fs::remove_dir_all(folder)?;
            }
        }
        fs::create_dir_all(&src)?;
        write(&src)
    }

    fn cost(&self, action: &[&str]) -> Result<Cost> {
        Cost::of(&self.cargo(action))
    }

    /// The size of the functions that match and emit, with their jump tables.
    fn code_bytes(&self) -> Result<usize> {
        let library = self.0.join("target/release/libsubject.rlib");
        let listing = run(LLVM_SIZE.command()?.arg("-A").arg(library))?;
        // Each function has sections of its own. In their names, a length precedes each identifier.
        let is_counted = |section: &str| {
            let is_part = |word: &str| {
                ["select", "emit", "transform"].iter().any(|part| word.starts_with(part))
            };
            (section.starts_with(".text.") || section.starts_with(".rodata."))
                && section.split(char::is_numeric).any(is_part)
        };
        let size = |line: &str| {
            let mut columns = line.split_whitespace();
            columns.next().filter(|section| is_counted(section))?;
            columns.next()?.parse::<usize>().ok()
        };
        let total = str::from_utf8(&listing)?.lines().filter_map(size).sum();
        ensure!(total > 0, "the library has no matcher");
        Ok(total)
    }
}

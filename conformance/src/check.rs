//! Runs a program, and compares what it prints with its oracle.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::backend::Backend;
use crate::cache::read;
use crate::cargo::target_folder;
use crate::executable::{GNU_FOLDER, build};
use crate::machine::Machine;
use crate::native;
use crate::program::{Oracle, Program, stem};
use crate::tool::{run_within, spell};

const NATIVE_LIMIT: Duration = Duration::from_secs(60);
pub(crate) const EMULATOR_LIMIT: Duration = Duration::from_secs(60);
const DIFFERENCES_SHOWN: usize = 12;

/// Builds and runs a program, which must exit with 0 and print what its oracle prints.
/// A failure leaves its files behind, and says where.
pub fn check(machine: &Machine, program: &Program, backend: Backend) -> Result<()> {
    in_folder(machine, program, backend, |folder| {
        build_and_compare(machine, program, backend, machine.launcher()?, folder)?;
        if backend != Backend::Native || machine.gnu_linker.is_none() {
            return Ok(());
        }
        let (folder, mut emulator) = (folder.join(GNU_FOLDER), machine.launcher()?);
        emulator.arg(folder.join("program"));
        run_and_compare_on(Some(machine), program, emulator, EMULATOR_LIMIT, &folder)
    })
}

/// Gives `work` an empty folder, which stays only if the work fails.
pub(crate) fn in_folder<T>(
    machine: &Machine,
    program: &Program,
    backend: Backend,
    work: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    in_folder_named(&format!("{backend:?}"), machine, program, work)
}

pub(crate) fn in_folder_named<T>(
    group: &str,
    machine: &Machine,
    program: &Program,
    work: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    let place = format!("conformance/{}/{}/{}", group.to_lowercase(), machine.name, program.name);
    let folder = target_folder()?.join(place);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let result = work(&folder).with_context(|| leftovers(&folder))?;
    fs::remove_dir_all(&folder)?;
    Ok(result)
}

fn build_and_compare(
    machine: &Machine,
    program: &Program,
    backend: Backend,
    mut emulator: Command,
    folder: &Path,
) -> Result<()> {
    emulator.arg(build(machine, program, backend, folder)?);
    if let (Backend::Isel, Some(selects)) = (backend, &program.selects) {
        let mir = folder.join(stem(&program.sources[0].path)).with_extension("mir");
        selects.check(&fs::read_to_string(mir)?)?;
    }
    run_and_compare_on(Some(machine), program, emulator, EMULATOR_LIMIT, folder)
}

/// What the program prints when llc alone compiles it.
fn output_through_llc(machine: &Machine, program: &Program, folder: &Path) -> Result<Vec<u8>> {
    let (folder, mut emulator) = (folder.join("llc"), machine.launcher()?);
    fs::create_dir_all(&folder)?;
    emulator.arg(build(machine, program, Backend::Llc, &folder)?).current_dir(&folder);
    let printed = folder.join("program.stdout");
    run_within(EMULATOR_LIMIT, &mut emulator, &printed)?;
    read(&printed)
}

/// llc has faults of its own, so where it fails or disagrees, the evaluator has the last word.
fn settled(machine: &Machine, program: &Program, actual: &[u8], folder: &Path) -> Result<Vec<u8>> {
    let through_llc = output_through_llc(machine, program, folder);
    if through_llc.as_ref().is_ok_and(|printed| printed == actual) {
        return through_llc;
    }
    match crate::evaluator::output_as_read(machine, program, folder) {
        Ok(printed) => {
            if printed == actual {
                eprintln!("llc alone gets {}/{} wrong", machine.name, program.name);
            }
            Ok(printed)
        }
        Err(error) => through_llc.with_context(|| format!("the evaluator failed too: {error:#}")),
    }
}

/// For a program that must print what it does on this computer.
pub(crate) fn run_and_compare(
    program: &Program,
    emulator: Command,
    limit: Duration,
    folder: &Path,
) -> Result<()> {
    run_and_compare_on(None, program, emulator, limit, folder)
}

pub(crate) fn run_and_compare_on(
    machine: Option<&Machine>,
    program: &Program,
    mut emulator: Command,
    limit: Duration,
    folder: &Path,
) -> Result<()> {
    let printed = folder.join("program.stdout");
    // The folder also takes the core file of a crash.
    emulator.current_dir(folder);
    let ending = run_within(limit, &mut emulator, &printed);
    let actual = read(&printed)?;
    let expected = match (&program.oracle, machine.filter(|own| !own.is_like_native)) {
        (Oracle::File(file), _) => read(file)?,
        (Oracle::Native, Some(_)) if ending.is_err() => return ending,
        (Oracle::Native, Some(machine)) => settled(machine, program, &actual, folder)?,
        (Oracle::Native | Oracle::Portable, _) => {
            native::output(program, NATIVE_LIMIT)?.context("the native build timed out")?
        }
    };
    ensure!(!expected.is_empty(), "the oracle prints nothing");
    fs::write(folder.join("expected.stdout"), &expected)?;
    if actual == expected {
        return ending;
    }
    let report =
        differences(&String::from_utf8_lossy(&expected), &String::from_utf8_lossy(&actual));
    ending.with_context(|| report.clone())?;
    bail!("wrong output from: {}\n{report}", spell(&emulator))
}

fn leftovers(folder: &Path) -> String {
    let files = folder.read_dir().into_iter().flatten().flatten();
    let mut listed: Vec<_> = files
        .map(|file| file.path().display().to_string())
        .filter(|file| file.ends_with(".ll") || file.ends_with(".mir"))
        .collect();
    listed.sort();
    listed.insert(0, format!("the files are in {}", folder.display()));
    listed.join("\n  ")
}

/// Compares line by line, because each line has its place.
fn differences(expected: &str, actual: &str) -> String {
    let mut report = String::new();
    let (mut expected, mut actual) = (expected.split('\n'), actual.split('\n'));
    let mut wrong = 0;
    for line in 1.. {
        let (want, got) = match (expected.next(), actual.next()) {
            (None, None) => break,
            (want, got) => (want.unwrap_or("(the end)"), got.unwrap_or("(the end)")),
        };
        if want == got {
            continue;
        }
        wrong += 1;
        if wrong <= DIFFERENCES_SHOWN {
            let _ = writeln!(report, "line {line}: expected `{want}`, got `{got}`");
        }
    }
    report + &format!("lines that differ: {wrong}")
}

#[cfg(test)]
mod tests {
    use super::differences;

    #[test]
    fn differences_name_wrong_and_missing_lines() {
        assert_eq!(
            differences("a 1\nb 2\nc 3", "a 1\nb 9"),
            "line 2: expected `b 2`, got `b 9`\n\
             line 3: expected `c 3`, got `(the end)`\n\
             lines that differ: 2"
        );
    }
}

//! Folders of PTX and launches. Building one needs no GPU, and running it needs nothing else.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::driver::{self, Module};
use super::launch::Launch;
use super::{CPU, NVPTX, Ptx, opencl, operations, programs, samples};
use crate::cargo::own;
use crate::gpu::{Selection, piglit};
use crate::tool::run_within;
use crate::{Level, Source};

const LIMIT: Duration = Duration::from_secs(120);

pub fn default_folder() -> Result<PathBuf> {
    Ok(NVPTX.folder(CPU)?.join("launches"))
}

fn add(folder: &Path, name: &str, ptx: &Ptx, launches: &[Launch]) -> Result<()> {
    let file = folder.join(name.replace(['/', '.'], "-"));
    if !launches.is_empty() {
        fs::write(file.with_extension("ptx"), &ptx.text)?;
        fs::write(file.with_extension("json"), serde_json::to_vec(launches)?)?;
    }
    Ok(())
}

/// Writes the vector add, the reduction and the matrix product.
pub fn build_samples(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let ir = programs::prepared(&[Source::own(own("gpu/nvptx/samples.c"))], Level::O2)?;
    let ptx = Ptx::select(&ir.context("clang or llc refuses the samples")?, "samples")?;
    ptx.assemble()?;
    add(folder, "samples", &ptx, &samples::launches())
}

/// Writes the operations, and piglit's tests and the C programs as far as they are selected.
pub fn build_tests(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (name, ptx, launches) in operations::modules()? {
        add(folder, &name, &ptx, &launches)?;
    }
    let selected = |ir: &Path, name: &str| match NVPTX.select(ir, CPU, &format!("launch/{name}"))? {
        Selection::Selected { mir, .. } => Ptx::finish(&mir).map(Some),
        Selection::Refused(_) => Ok(None),
    };
    piglit::programs()?.par_iter().try_for_each(|program| {
        let Some(ir) = program.prepared(&NVPTX, CPU)? else { return Ok(()) };
        let Some(ptx) = selected(&ir, &program.name)? else { return Ok(()) };
        let launches = opencl::launches(program, &ptx).context(program.name.clone())?;
        add(folder, &format!("piglit/{}", program.name), &ptx, &launches)
    })?;
    programs::all()?.par_iter().try_for_each(|program| {
        let Some((ir, launch)) = programs::for_gpu(program)? else { return Ok(()) };
        let ptx = selected(&ir, &program.name)?.filter(|ptx| !ptx.is_incomplete());
        ptx.map_or(Ok(()), |ptx| add(folder, &program.name, &ptx, &[launch]))
    })
}

/// Runs the launches of one file of PTX, and prints a line for each.
pub fn run_file(ptx: &Path) -> Result<()> {
    let launches: Vec<Launch> = serde_json::from_slice(&fs::read(ptx.with_extension("json"))?)?;
    let module = Module::load(&fs::read_to_string(ptx)?)?;
    for launch in launches {
        match module.run(&launch) {
            Ok(()) => println!("{}: ok", launch.name),
            Err(error) => println!("{}: WRONG: {error:#}", launch.name),
        }
    }
    Ok(())
}

/// Runs each file in a process of its own, since a fault ends a process's use of the GPU. `runner`
/// gives the command that calls [`run_file`].
pub fn run_folder(folder: &Path, runner: impl Fn(&Path) -> Command + Sync) -> Result<()> {
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut files: Vec<PathBuf> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "ptx"));
    files.sort();
    driver::open()?;
    let report = |file: &PathBuf| {
        let log = file.with_extension("stdout");
        let failure = run_within(LIMIT, &mut runner(file), &log).err();
        let failure =
            failure.map(|error| format!("WRONG: {}", error.root_cause()).replace('\n', ": "));
        Ok(fs::read_to_string(log)? + &failure.unwrap_or_default())
    };
    let reports: Vec<String> =
        files.par_iter().with_max_len(1).map(report).collect::<Result<_>>()?;
    let (mut right, mut wrong) = (0, 0);
    for (file, report) in files.iter().zip(reports) {
        for line in report.lines() {
            println!("{}: {line}", file.file_stem().unwrap_or_default().display());
            *if line.ends_with(": ok") { &mut right } else { &mut wrong } += 1;
        }
    }
    println!("{right} launches give the expected results, and {wrong} do not");
    ensure!(right > 0 && wrong == 0, "the GPU did not confirm all results");
    Ok(())
}

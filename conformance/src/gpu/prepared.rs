//! The kernels in `gpu/prepared/`, whose IR llc's passes change in ways that once went wrong.
//!
//! Each file starts with comments: `targets:` and their names, `run:` and the options of `isel run`,
//! and `prints:` for each line of the output. One without `run:` must only be finished by llc.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::{Gpu, Selection};
use crate::cargo::{isel_binary, own};
use crate::tool::run;

/// Each kernel for this GPU goes through `isel prepare`, and then through llc and the evaluator.
pub fn check_all(gpu: &Gpu, cpu: &str) -> Result<()> {
    let mut checked = 0;
    for entry in fs::read_dir(own("gpu/prepared"))? {
        let path = entry?.path();
        let text = fs::read_to_string(&path)?;
        if values(&text, "targets").any(|names| names.split(' ').any(|name| name == gpu.name)) {
            check(gpu, cpu, &path, &text).with_context(|| path.display().to_string())?;
            checked += 1;
        }
    }
    ensure!(checked > 0, "no kernel is for {}", gpu.name);
    Ok(())
}

fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines()
        .filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(": "))
}

fn check(gpu: &Gpu, cpu: &str, path: &Path, text: &str) -> Result<()> {
    let name = format!("prepared-{}", path.file_stem().unwrap_or_default().display());
    let ir = gpu.folder(cpu)?.join(&name).with_extension("ll");
    fs::write(&ir, text.replace("amdgpu_kernel", gpu.kernel_convention))?;
    let mut prepare = Command::new(isel_binary()?);
    run(prepare.args(["prepare", "--target", gpu.name, "--cpu", cpu]).arg(&ir).arg("-o").arg(&ir))?;
    match gpu.select(&ir, cpu, &name)? {
        Selection::Selected { mir, opcodes } => {
            gpu.finish_with(&[gpu.final_output], &mir, &opcodes, cpu)?;
            gpu.finish_in_other_ways(&mir, &opcodes, cpu)?;
        }
        Selection::Refused(error) => bail!("{}:{error}", ir.display()),
    }
    let Some(options) = values(text, "run").next() else { return Ok(()) };
    let printed = run(Command::new(isel_binary()?).arg("run").arg(&ir).args(options.split(' ')))?;
    let printed = String::from_utf8(printed)?;
    ensure!(printed.lines().eq(values(text, "prints")), "it prints:\n{printed}");
    Ok(())
}

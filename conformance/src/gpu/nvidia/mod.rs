//! PTX: from MIR through llc and ptxas, and onto an NVIDIA GPU where there is one.

mod driver;
mod launch;
mod opencl;
mod operations;
mod pitfalls;
pub mod programs;
mod samples;
pub mod suite;
pub mod templates;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::{NVPTX, Selection};
use crate::cache::cached;
use crate::tool::{Tool, run};

pub use opencl::evaluate;

pub const CPU: &str = "sm_80";
const PYTHON: Tool = Tool::new("python3", "python3-pip");
const PTXAS_PACKAGE: &str = "nvidia-cuda-nvcc-cu12==12.9.86";

/// NVIDIA's assembler, which the first caller installs from PyPI.
fn ptxas() -> Result<Command> {
    let package = cached("nvcc", PTXAS_PACKAGE, |folder| {
        let mut pip = PYTHON.command()?;
        pip.args(["-m", "pip", "install", "--no-deps", "--upgrade", PTXAS_PACKAGE, "--target"]);
        run(pip.arg(folder)).map(drop)
    })?;
    Ok(Command::new(package.join("nvidia/cuda_nvcc/bin/ptxas")))
}

/// A file of PTX.
pub struct Ptx {
    pub path: PathBuf,
    pub text: String,
}

impl Ptx {
    fn written_by(mut llc: Command, path: PathBuf) -> Result<Ptx> {
        run(llc.arg("-o").arg(&path))?;
        Ok(Ptx { text: fs::read_to_string(&path)?, path })
    }

    /// Has llc finish MIR, with its verifier.
    pub fn finish(mir: &Path) -> Result<Ptx> {
        let mut llc = NVPTX.llc(CPU)?;
        llc.args([NVPTX.resume_flag, "-verify-machineinstrs"]).arg(mir);
        Ptx::written_by(llc, mir.with_extension("ptx"))
    }

    /// Selects prepared IR, which must not be refused, and finishes it.
    pub fn select(ir: &Path, name: &str) -> Result<Ptx> {
        match NVPTX.select(ir, CPU, name)? {
            Selection::Selected { mir, .. } => Ptx::finish(&mir),
            Selection::Refused(error) => bail!("{}:{error}", ir.display()),
        }
    }

    /// What llc makes of prepared IR by itself.
    pub fn of_llc(ir: &Path, name: &str) -> Result<Ptx> {
        let mut llc = NVPTX.llc(CPU)?;
        llc.arg("-start-before=nvptx-isel").arg(ir);
        Ptx::written_by(llc, NVPTX.folder(CPU)?.join(name.replace('/', "-") + ".llc.ptx"))
    }

    /// ptxas must accept it. Its optimizer checks nothing more, and takes most of the time.
    pub fn assemble(&self) -> Result<()> {
        pitfalls::require_none(&self.text).with_context(|| self.path.display().to_string())?;
        let mut ptxas = ptxas()?;
        ptxas.args([&format!("-arch={CPU}"), "-O0", "--compile-only"]).arg(&self.path);
        run(ptxas.arg("-o").arg(self.path.with_extension("cubin"))).map(drop)
    }

    pub fn instructions(&self) -> usize {
        super::waves::count(&self.text)
    }

    /// Whether it calls a function that it does not define.
    fn is_incomplete(&self) -> bool {
        let lines = self.text.lines().filter(|line| line.starts_with(".extern .func"));
        let mut names = lines.filter_map(|line| line.split_whitespace().next_back());
        names.any(|name| self.text.contains(&format!(" {name}, (")))
    }

    /// The declarations of a kernel's parameters.
    fn parameters_of(&self, kernel: &str) -> Result<&str> {
        let rest = self
            .text
            .rsplit_once(&format!(".entry {kernel}("))
            .context("there is no such kernel")?
            .1;
        Ok(rest.split(')').next().unwrap_or(rest))
    }
}

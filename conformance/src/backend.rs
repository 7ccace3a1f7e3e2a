//! From LLVM IR to an object file, with `isel` or without.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::cache::cached;
use crate::compile::llvm_version;
use crate::machine::Machine;
use crate::program::{Linkage, stem};
use crate::tool::{LLC, run, run_within, spell};

const ISEL_LIMIT: Duration = Duration::from_secs(120);
const LLC_LIMIT: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// `isel compile`, with no part of LLVM's back end.
    Native,
    /// `isel select`, and then the rest of llc.
    Isel,
    /// llc from its own selector on. Like `isel`, it goes without llc's IR passes.
    LlcSelector,
    /// All of `llc -O2`.
    Llc,
}

impl Backend {
    /// The ways through `isel` that a machine has.
    pub fn all_for(machine: &Machine) -> &'static [Backend] {
        if machine.gnu_linker.is_some() { &[Self::Isel, Self::Native] } else { &[Self::Isel] }
    }

    /// What the names of its tests start with.
    pub fn prefix(self) -> &'static str {
        if self == Self::Native { "native/" } else { "" }
    }

    /// Compiles a cached IR file. The steps through `isel` leave their files at `base`.
    pub fn object(
        self,
        machine: &Machine,
        linkage: Linkage,
        ir: &Path,
        base: &Path,
    ) -> Result<PathBuf> {
        let mut llc = llc(machine, linkage)?;
        match self {
            Self::Native => natively(machine, ir, base),
            Self::Isel => through_isel(machine, llc.arg(machine.resume_flag), ir, base),
            Self::LlcSelector => through_llc(llc.arg(machine.baseline_flag), ir),
            Self::Llc => through_llc(&mut llc, ir),
        }
    }
}

fn natively(machine: &Machine, ir: &Path, base: &Path) -> Result<PathBuf> {
    let [input, object] = ["ll", "o"].map(|ending| base.with_extension(ending));
    fs::copy(ir, &input)?;
    let mut isel = Command::new(machine.isel()?);
    isel.args(["compile", "--via=isel", "--verify"]).arg(&input).arg("-o").arg(&object);
    run_within(ISEL_LIMIT, &mut isel, &base.with_extension("isel.stdout")).map(|()| object)
}

fn through_isel(machine: &Machine, llc: &mut Command, ir: &Path, base: &Path) -> Result<PathBuf> {
    let [input, mir, object] = ["ll", "mir", "o"].map(|ending| base.with_extension(ending));
    fs::copy(ir, &input)?;

    let mut isel = Command::new(machine.isel()?);
    isel.arg("select").arg(&input).arg("-o").arg(&mir);
    isel.args(machine.select_flags);
    run_within(ISEL_LIMIT, &mut isel, &base.with_extension("isel.stdout"))?;

    llc.arg("-verify-machineinstrs");
    llc.arg(&mir).arg("-o").arg(&object);
    run_within(LLC_LIMIT, llc, &base.with_extension("llc.stdout"))?;
    Ok(object)
}

fn through_llc(llc: &mut Command, ir: &Path) -> Result<PathBuf> {
    let key = (llvm_version()?, spell(llc.arg(ir)));
    cached(&format!("{}.o", stem(ir)), key, |object| run(llc.arg("-o").arg(object)).map(drop))
}

fn llc(machine: &Machine, linkage: Linkage) -> Result<Command> {
    let relocation = match linkage {
        Linkage::Freestanding | Linkage::Hosted => "-relocation-model=static",
        Linkage::Pie | Linkage::Shared => "-relocation-model=pic",
    };
    let mut llc = LLC.command()?;
    llc.arg(format!("-mtriple={}", machine.triple));
    llc.args(machine.llc_flags);
    llc.args(["-O2", relocation, "-filetype=obj"]);
    Ok(llc)
}

//! LLVM's own CodeGen tests. Each finishes under llc's verifier or isel's checker, or gets a clear error.
//!
//! Only their IR is used, moved to the one triple and CPU that the suite names.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use super::step::{Attempt, IR, MIR, attempt, compile, in_time, refusal, select};
use super::{Verdict, chosen, files_below, sample, sweep};
use crate::backend::Backend;
use crate::cache::{read, remembered};
use crate::compile::llvm_version;
use crate::debian::llvm_codegen_tests;
use crate::exact::{self, Extent};
use crate::tool::{LLC, OPT, Tool, spell};

const SAMPLE: usize = 60;

/// The IR before `isel prepare`.
pub(super) const UNPREPARED: &str = "unprepared.ll";

const PIC: &[&str] = &["-relocation-model=pic"];
const FINALIZE: &str = "-start-before=finalize-isel";

/// The tests of one target.
pub struct Suite {
    pub name: &'static str,
    /// Its folder in `llvm/test/CodeGen`.
    pub(super) folder: &'static str,
    triple: &'static str,
    pub(super) cpu: &'static str,
    /// For each call of opt and llc.
    flags: &'static [&'static str],
    pub(super) resume_flag: &'static str,
    /// Its IR goes through `isel prepare`.
    pub(super) is_gpu: bool,
}

#[rustfmt::skip]
pub static SUITES: [Suite; 12] = [
    cpu("aarch64", "AArch64", "aarch64-linux-gnu", "generic", "-start-after=aarch64-isel", PIC),
    gpu("amdgcn", "AMDGPU", "amdgcn-amd-amdhsa", "gfx900", "-start-after=amdgpu-isel"),
    cpu("arm", "ARM", "armv7a-linux-gnueabihf", "cortex-a15", "-start-after=arm-isel", &[]),
    cpu("hexagon", "Hexagon", "hexagon-unknown-none-elf", "hexagonv67", "-start-after=hexagon-isel",
        &["-mattr=+hvxv67,+hvx-length128b", "-hexagon-small-data-threshold=0"]),
    gpu("nvptx", "NVPTX", "nvptx64-nvidia-cuda", "sm_80", FINALIZE),
    cpu("powerpc", "PowerPC", "powerpc64le-linux-gnu", "pwr8", "-start-after=ppc-isel", PIC),
    gpu("r600", "AMDGPU", "r600--", "cypress", FINALIZE),
    cpu("sparc", "SPARC", "sparc-linux-gnu", "v8", "-start-after=sparc-isel", &[]),
    cpu("systemz", "SystemZ", "s390x-linux-gnu", "z13", "-start-after=systemz-isel", PIC),
    cpu("wasm", "WebAssembly", "wasm32", "generic", FINALIZE, &["-mattr=+simd128"]),
    cpu("x86-64", "X86", "x86_64-linux-gnu", "x86-64", "-start-after=x86-isel", &[]),
    cpu("x86-64-v3", "X86", "x86_64-linux-gnu", "x86-64-v3", "-start-after=x86-isel", &[]),
];

const fn cpu(
    name: &'static str,
    folder: &'static str,
    triple: &'static str,
    cpu: &'static str,
    resume_flag: &'static str,
    flags: &'static [&'static str],
) -> Suite {
    Suite { name, folder, triple, cpu, flags, resume_flag, is_gpu: false }
}

const fn gpu(
    name: &'static str,
    folder: &'static str,
    triple: &'static str,
    model: &'static str,
    resume_flag: &'static str,
) -> Suite {
    Suite { is_gpu: true, ..cpu(name, folder, triple, model, resume_flag, &[]) }
}

const DEAD_ASSEMBLY: [(&str, &str); 3] = [
    ("ARM", "2009-08-15-RegScavenger-EarlyClobber.ll"),
    ("X86", "2007-03-18-LiveIntervalAssert.ll"),
    ("X86", "2009-09-23-LiveVariablesBug.ll"),
];

/// Its assembly needs the scalar registers that isel reserves for the stack.
const TOO_FEW_REGISTERS: (&str, &str) = ("amdgcn", "attr-amdgpu-num-sgpr.ll");

impl Suite {
    /// No file may show a fault. Those of the sample that do not pass are an exact list.
    pub fn run(&self, backend: Backend, extent: Extent) -> Result<()> {
        let root = llvm_codegen_tests()?.join(self.folder);
        let files = self.files(&root)?;
        let listed = sample(files.clone(), SAMPLE);
        let (names, _) = chosen(files, extent, SAMPLE);
        let title = format!("codegen/{}{}", backend.prefix(), self.name);
        let mut outcomes = sweep(&title, &names, |name, folder| {
            if backend != Backend::Native && DEAD_ASSEMBLY.contains(&(self.folder, name)) {
                return Ok(Verdict::Void(
                    "its assembly is invalid, and only llc's passes on IR remove it",
                ));
            }
            let verdict = self.judge(backend, &read(&root.join(name))?, folder);
            if (self.name, name) == TOO_FEW_REGISTERS {
                const COMPLAINT: &str = "inline assembly requires more registers than available";
                let Err(error) = verdict else { bail!("it needs no exception") };
                ensure!(error.to_string().contains(COMPLAINT), error);
                return Ok(Verdict::Refused(COMPLAINT.to_owned()));
            }
            verdict
        })?;
        outcomes.retain(|name, _| listed.contains(name));
        match outcomes.len() {
            0 if !names.is_empty() => Ok(()),
            count if count == listed.len() => exact::require(&title, Extent::Whole, &outcomes),
            _ => exact::require(&title, Extent::Sample, &outcomes),
        }
    }

    pub(super) fn files(&self, root: &Path) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for name in files_below(root, "ll")? {
            // Two targets share this folder.
            if self.folder != "AMDGPU" || self.is_named_by(&read(&root.join(&name))?) {
                files.push(name);
            }
        }
        Ok(files)
    }

    /// A test that names neither target of its folder counts as AMDGCN's.
    fn is_named_by(&self, test: &[u8]) -> bool {
        let text = String::from_utf8_lossy(test);
        let names = |target: &str| {
            let mut lines = text.lines().filter(|it| it.contains("RUN:") || it.contains("triple"));
            lines.any(|line| {
                line.split(['=', ' ', '"']).any(|word| word.split('-').next() == Some(target))
            })
        };
        names(self.name) || (self.name == "amdgcn" && !names("r600"))
    }

    fn judge(&self, backend: Backend, test: &[u8], folder: &Path) -> Result<Verdict> {
        let Ok(ir) = in_time(self.upgrade(test, folder))? else {
            return Ok(Verdict::Void("LLVM 22 cannot read it"));
        };
        if !ir.contains("\ndefine ") {
            return Ok(Verdict::Void("it defines no function"));
        }
        let alone = if self.is_gpu { UNPREPARED } else { IR };
        fs::write(folder.join(alone), &ir)?;
        let finishes_alone = |kind| -> Result<bool> {
            Ok(self.finish(alone, ir.as_bytes(), &[kind], folder)?.is_ok())
        };
        if self.is_gpu {
            match refusal(folder, &["prepare", "--cpu", self.cpu, UNPREPARED, "-o", IR]) {
                Ok(None) => {}
                Ok(Some(message)) => return Ok(Verdict::Refused(message)),
                Err(error) if finishes_alone("-filetype=asm")? => return Err(error),
                Err(_) => return Ok(Verdict::Void("llc alone fails")),
            }
        }
        if backend == Backend::Native {
            return Ok(compile(folder, &["--cpu", self.cpu])?
                .map_or_else(Verdict::Refused, |_| Verdict::Passed));
        }
        let mir = match select(folder, &["--cpu", self.cpu])? {
            Ok(mir) => mir,
            Err(message) => return Ok(Verdict::Refused(message)),
        };
        // Some tests hold what only assembly can say, and NVPTX has no objects.
        for kind in &["-filetype=obj", "-filetype=asm"][usize::from(self.name == "nvptx")..] {
            match self.finish(MIR, &mir, &[kind, self.resume_flag], folder)? {
                Ok(()) => return Ok(Verdict::Passed),
                Err(complaint) if finishes_alone(kind)? => bail!("{complaint}"),
                Err(_) => {}
            }
        }
        Ok(Verdict::Void("llc alone fails"))
    }

    /// Has opt write a test as LLVM 22's IR for this suite's machine.
    pub(super) fn upgrade(&self, test: &[u8], folder: &Path) -> Result<Attempt<String>> {
        let neutral = without_machine(&String::from_utf8_lossy(test));
        let mut opt = self.command(OPT)?;
        opt.args(["-S", "test.ll"]);
        remembered("upgraded", (llvm_version()?, spell(&opt), &neutral), || {
            fs::write(folder.join("test.ll"), &neutral)?;
            Ok(attempt(&opt, folder)?.map(|ir| String::from_utf8_lossy(&ir).into_owned()))
        })
    }

    /// Runs llc on a file of the folder, which holds `text`.
    fn finish(
        &self,
        file: &str,
        text: &[u8],
        flags: &[&str],
        folder: &Path,
    ) -> Result<Attempt<()>> {
        let mut llc = self.command(LLC)?;
        if self.flags.is_empty()
            && !self.is_gpu
            && String::from_utf8_lossy(text).contains("PIC Level")
        {
            llc.args(PIC);
        }
        llc.arg("-verify-machineinstrs").args(flags).args([file, "-o", "output"]);
        let key = (llvm_version()?, spell(&llc), text);
        in_time(remembered("finished", key, || Ok(attempt(&llc, folder)?.map(drop))))
    }

    pub(super) fn command(&self, tool: Tool) -> Result<Command> {
        let mut command = tool.command()?;
        command.arg(format!("-mtriple={}", self.triple)).arg(format!("-mcpu={}", self.cpu));
        command.args(self.flags);
        Ok(command)
    }
}

/// Drops the comments, the triple, the data layout, and each function's CPU and features.
fn without_machine(test: &str) -> String {
    let is_dropped = |line: &str| {
        [";", "target triple", "target datalayout"].iter().any(|start| line.starts_with(start))
    };
    let lines = test.lines().filter(|line| !is_dropped(line.trim_start()));
    let mut text = lines.collect::<Vec<_>>().join("\n");
    for key in ["\"target-cpu\"=\"", "\"tune-cpu\"=\"", "\"target-features\"=\""] {
        let mut parts = text.split(key);
        let first = parts.next().unwrap_or_default().to_owned();
        // A group of attributes may not be empty, and opt adds only those that are missing.
        text = parts.fold(first, |text, part| {
            text + "\"no-builtins\"" + part.split_once('"').map_or(part, |halves| halves.1)
        });
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_loses_its_machine() {
        let test = "; RUN: llc\ntarget triple = \"x\"\n\
                    attributes #0 = { \"target-cpu\"=\"a\" cold \"target-features\"=\"+b,+c\" }";
        assert_eq!(
            without_machine(test),
            "attributes #0 = { \"no-builtins\" cold \"no-builtins\" }"
        );
    }

    #[test]
    fn a_test_of_the_shared_folder_goes_to_the_targets_that_it_names() {
        let takers = |test: &str| -> Vec<_> {
            let sharing = SUITES.iter().filter(|suite| suite.folder == "AMDGPU");
            sharing.filter(|it| it.is_named_by(test.as_bytes())).map(|it| it.name).collect()
        };
        assert_eq!(takers("; RUN: llc -mtriple=r600-- < %s"), ["r600"]);
        assert_eq!(takers("; RUN: llc -march=r600\n; RUN: llc -march=amdgcn"), ["amdgcn", "r600"]);
        assert_eq!(takers("; RUN: llc < %s"), ["amdgcn"]);
    }
}

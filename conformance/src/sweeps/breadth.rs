//! How many of LLVM's CodeGen tests finish, and how long their code is beside llc's.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;

use super::codegen::{Suite, UNPREPARED};
use super::sample;
use super::step::{IR, MIR, attempt, in_time, refusal, select};
use crate::cache::{read, remembered};
use crate::compile::llvm_version;
use crate::debian::llvm_codegen_tests;
use crate::tool::{LLC, spell};

pub struct Breadth {
    /// The tests that llc alone takes.
    pub taken: usize,
    pub finished: usize,
    /// Static instructions against llc's, in the geometric mean of the files.
    pub instructions: f64,
}

enum Outcome {
    Void,
    Unfinished,
    Counted { own: usize, of_llc: usize },
}

impl Suite {
    pub fn breadth(&self, sample_size: usize) -> Result<Breadth> {
        let root = llvm_codegen_tests()?.join(self.folder);
        let measure =
            |name: &String| self.measure(&read(&root.join(name))?, tempfile::tempdir()?.path());
        let mut outcomes: Vec<_> = sample(self.files(&root)?, sample_size)
            .par_iter()
            .map(measure)
            .collect::<Result<_>>()?;
        outcomes.retain(|outcome| !matches!(outcome, Outcome::Void));
        let logarithm = |outcome: &Outcome| match *outcome {
            Outcome::Counted { own, of_llc } => {
                Some((own.max(1) as f64 / of_llc.max(1) as f64).ln())
            }
            _ => None,
        };
        let logarithms: Vec<f64> = outcomes.iter().filter_map(logarithm).collect();
        let instructions = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
        Ok(Breadth { taken: outcomes.len(), finished: logarithms.len(), instructions })
    }

    fn measure(&self, test: &[u8], folder: &Path) -> Result<Outcome> {
        let Some(ir) =
            in_time(self.upgrade(test, folder))?.ok().filter(|ir| ir.contains("\ndefine "))
        else {
            return Ok(Outcome::Void);
        };
        let input = if self.is_gpu { UNPREPARED } else { IR };
        fs::write(folder.join(input), &ir)?;
        let Some(of_llc) = self.count(input, &[], folder)? else { return Ok(Outcome::Void) };
        let prepare = ["prepare", "--cpu", self.cpu, UNPREPARED, "-o", IR];
        if (self.is_gpu && refusal(folder, &prepare)?.is_some())
            || select(folder, &["--cpu", self.cpu])?.is_err()
        {
            return Ok(Outcome::Unfinished);
        }
        let own = self.count(MIR, &[self.resume_flag], folder)?;
        Ok(own.map_or(Outcome::Unfinished, |own| Outcome::Counted { own, of_llc }))
    }

    /// The instructions that llc makes of a file, unless it fails.
    fn count(&self, file: &str, flags: &[&str], folder: &Path) -> Result<Option<usize>> {
        let mut llc = self.command(LLC)?;
        llc.arg("-verify-machineinstrs").args(flags).args([file, "-o", "-"]);
        let key = (llvm_version()?, spell(&llc), read(&folder.join(file))?);
        let count =
            || Ok(attempt(&llc, folder)?.map(|text| instructions(&String::from_utf8_lossy(&text))));
        Ok(in_time(remembered("counted", key, count))?.ok())
    }
}

/// The indented lines that start with a mnemonic.
fn instructions(assembly: &str) -> usize {
    static MNEMONIC: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]+[@A-Za-z][\w.%!$]*(?:[^\w.%!$:]|$)").expect("it is valid")
    });
    MNEMONIC.find_iter(assembly.split(".amdgpu_metadata").next().unwrap_or_default()).count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_and_directives_are_no_instructions() {
        let assembly = "f:\n\t.cfi_startproc\n\tadd w0, w0, w1 // sum\n  again:\n\t@%p1 bra again;\n\tret\n\t.amdgpu_metadata\n  a b";
        assert_eq!(super::instructions(assembly), 3);
    }
}

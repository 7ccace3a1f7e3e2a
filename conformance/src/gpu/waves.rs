//! Comparisons with LLVM on a GPU with waves: the divergence of values, and the size of the code.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::Gpu;
use crate::cache::{cached, read};
use crate::cargo::isel_binary;
use crate::compile::llvm_version;
use crate::tool::{Tool, run};

const OPT: Tool = Tool::new("opt-22", "llvm-22");

/// How `isel divergence` and LLVM's uniformity analysis compare on one module.
#[derive(Default)]
pub struct Agreement {
    pub values: usize,
    /// The instructions that only LLVM calls divergent.
    pub bolder: Vec<String>,
    /// The values that only isel calls divergent.
    pub warier: Vec<String>,
}

impl Gpu {
    pub fn compare_divergence(&self, ir: &Path, cpu: &str) -> Result<Agreement> {
        let mut opt = OPT.command()?;
        opt.args([&format!("-mcpu={cpu}"), "-passes=print<uniformity>", "-disable-output"]);
        let printed = String::from_utf8(opt.arg(ir).output()?.stderr)?;
        let (mut function, mut divergent) = ("", std::collections::HashMap::new());
        let (mut functions, masks) = (HashSet::new(), masks(&printed));
        for line in printed.lines().map(str::trim) {
            if let Some(name) = line.strip_prefix("UniformityInfo for function '") {
                function = name.trim_end_matches("':");
                functions.insert(function);
            } else if let Some(instruction) = line.strip_prefix("DIVERGENT:").map(str::trim)
                && let Some((value, _)) = instruction.split_once(" = ")
            {
                divergent.insert((function, value), instruction);
            }
        }
        divergent.retain(|value, _| !masks.contains(value));
        let own = run(Command::new(isel_binary()?).args(["divergence", "--cpu", cpu]).arg(ir))?;
        let mut agreement = Agreement::default();
        for line in String::from_utf8(own)?.lines() {
            let [function, value, kind] = line[1..].split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            functions.get(function).with_context(|| format!("opt says nothing of `{function}`"))?;
            agreement.values += 1;
            match (kind, divergent.get(&(function, value))) {
                ("uniform", Some(instruction)) => {
                    agreement.bolder.push(format!("@{function} {instruction}"))
                }
                ("divergent", None) => agreement.warier.push(line.to_owned()),
                _ => {}
            }
        }
        Ok(agreement)
    }

    /// Finishes MIR, with the verifier, and counts the instructions in the assembly.
    pub fn finish_and_count(&self, mir: &Path, cpu: &str) -> Result<usize> {
        let mut llc = self.llc(cpu)?;
        llc.args([self.resume_flag, "-verify-machineinstrs", "-o", "-"]).arg(mir);
        Ok(count(&String::from_utf8(run(&mut llc)?)?))
    }

    /// The number of instructions that llc makes of prepared IR by itself.
    pub fn own_count(&self, ir: &Path, cpu: &str) -> Result<usize> {
        let file = cached("instructions", (llvm_version()?, cpu, read(ir)?), |file| {
            let assembly = run(self.llc(cpu)?.args([self.select_flag, "-o", "-"]).arg(ir))?;
            Ok(fs::write(file, count(&String::from_utf8(assembly)?).to_string())?)
        })?;
        Ok(fs::read_to_string(file)?.parse()?)
    }
}

/// The masks of control flow, by function. LLVM keeps them in scalar registers, although its
/// analysis calls their phis divergent.
fn masks(printed: &str) -> HashSet<(&str, &str)> {
    const READERS: [&str; 4] = ["end.cf", "else", "if.break", "loop"];
    let mut masks = HashSet::new();
    for listing in printed.split("UniformityInfo for function '").skip(1) {
        let function = listing.split('\'').next().unwrap_or_default();
        let words =
            |line| str::split(line, [' ', ',', '(', ')']).filter(|word| word.starts_with('%'));
        let reads =
            |line: &&str| READERS.iter().any(|it| line.contains(&format!("@llvm.amdgcn.{it}.")));
        let mut pending: Vec<&str> =
            listing.lines().filter(reads).filter_map(|it| words(it).next_back()).collect();
        while let Some(mask) = pending.pop() {
            let is_its_phi = |line: &&str| line.contains(&format!(" {mask} = phi "));
            if masks.insert((function, mask)) {
                pending.extend(listing.lines().filter(is_its_phi).flat_map(words));
            }
        }
    }
    masks
}

pub(super) fn count(assembly: &str) -> usize {
    // In PTX, a predicate or a temporary register may come first.
    let starts = |it: &str| {
        it.starts_with(|c: char| c.is_lowercase() || c == '@') || it.starts_with("{ .reg")
    };
    let is_instruction = |line: &&str| line.strip_prefix('\t').is_some_and(starts);
    assembly.lines().filter(is_instruction).count()
}

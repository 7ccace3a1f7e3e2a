//! Sweeps: many inputs, each judged on its own, with what outside tools made of them kept by content.
//!
//! So a sweep with a new `isel` pays only for the Machine IR that changed.

pub mod breadth;
pub mod codegen;
mod runner;
mod step;
pub mod torture;
pub mod vectors;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::cargo::target_folder;
use crate::exact::{Extent, Outcomes};

/// What became of one input. A fault of `isel` is an error instead.
#[derive(Debug)]
enum Verdict {
    Passed,
    /// `isel` gave this clear error.
    Refused(String),
    /// The input says nothing about `isel`, for this reason.
    Void(&'static str),
}

/// Puts names in an order that has nothing to do with their topics, and keeps the first few.
fn sample(mut names: Vec<String>, size: usize) -> Vec<String> {
    names.sort_by_cached_key(|name| (xxh3_64(name.as_bytes()), name.clone()));
    names.truncate(size);
    names
}

/// The names that a run tries. `SWEEP_ONLY` narrows it to those that hold one of its words.
fn chosen(names: Vec<String>, extent: Extent, sample_size: usize) -> (Vec<String>, Extent) {
    let mut names = if extent == Extent::Whole { names } else { sample(names, sample_size) };
    let Ok(words) = std::env::var("SWEEP_ONLY") else { return (names, extent) };
    names.retain(|name| words.split_whitespace().any(|word| name.contains(word)));
    (names, Extent::Sample)
}

/// Judges each input in an empty folder, which stays only if it shows a fault. All verdicts go to
/// `target/conformance/sweeps/TITLE.tsv`.
fn sweep(
    title: &str,
    names: &[String],
    judge: impl Fn(&str, &Path) -> Result<Verdict> + Sync,
) -> Result<Outcomes> {
    let root = target_folder()?.join("conformance/sweeps").join(title);
    if root.exists() {
        fs::remove_dir_all(&root)?;
    }
    fs::create_dir_all(&root)?;
    let judge_one = |name: &String| -> Result<Verdict> {
        let folder = root.join(name.replace('/', "-"));
        fs::create_dir(&folder)?;
        let verdict = judge(name, &folder)?;
        fs::remove_dir_all(&folder)?;
        Ok(verdict)
    };
    let verdicts: Vec<_> = names.par_iter().map(judge_one).collect();

    let (mut outcomes, mut faults) = (Outcomes::new(), Vec::new());
    let (mut counts, mut table) = (BTreeMap::<_, usize>::new(), String::new());
    for (name, verdict) in names.iter().zip(verdicts) {
        let (kind, reason) = match verdict {
            Ok(Verdict::Passed) => ("passed", None),
            Ok(Verdict::Refused(message)) => ("refused", Some(format!("refused: {message}"))),
            Ok(Verdict::Void(reason)) => ("void", Some(reason.into())),
            Err(error) => {
                faults.push(format!("{name}: {error:#}"));
                ("failed", Some(format!("{error:#}").replace('\n', " ")))
            }
        };
        *counts.entry(kind).or_default() += 1;
        table += &format!("{name}\t{kind}\t{}\n", reason.as_deref().unwrap_or_default());
        outcomes.insert(name.clone(), reason);
    }
    fs::write(root.with_added_extension("tsv"), table)?;
    let counts: Vec<_> = counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    println!("{title}: {} inputs: {}", names.len(), counts.join(", "));
    ensure!(faults.is_empty(), "{}\nthe files are in {}", faults.join("\n\n"), root.display());
    Ok(outcomes)
}

/// The files below a folder that have this ending, by their paths from there and in order.
fn files_below(root: &Path, ending: &str) -> Result<Vec<String>> {
    let (mut folders, mut names) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|own| own == ending) {
                names.push(path.strip_prefix(root)?.to_string_lossy().into_owned());
            }
        }
    }
    names.sort();
    Ok(names)
}

//! Exact lists of exceptions: what a test excuses stands in a file, by name and with its reason.
//!
//! A list is `expected/LIST.tsv`, with a line `NAME<tab>REASON` for each exception. An empty list
//! has no file. With `UPDATE_LISTS=1`, a test writes what it finds there instead of comparing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::cargo::own;

const UPDATE: &str = "UPDATE_LISTS";

/// How much of what a list is about was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Everything, so an entry that names nothing is no longer needed.
    Whole,
    /// Only a part. The entries of the rest are left alone.
    Sample,
}

/// Each name that was tried, with the reason why it is an exception, if it is one.
pub type Outcomes = BTreeMap<String, Option<String>>;

type Entries = BTreeMap<String, String>;

/// Fails if the list lacks an exception, gives it another reason, or has an entry that is not needed.
pub fn require(list: &str, extent: Extent, outcomes: &Outcomes) -> Result<()> {
    // Several tests of one program may each update their part of a list.
    static UPDATING: Mutex<()> = Mutex::new(());
    let _alone = UPDATING.lock().unwrap_or_else(PoisonError::into_inner);

    ensure!(!outcomes.is_empty(), "nothing was tried for the list `{list}`");
    let file = file_of(list);
    let listed = read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let found = updated(&listed, extent, outcomes);
    if found != listed && std::env::var_os(UPDATE).is_some_and(|value| value == "1") {
        return write(&file, &found).with_context(|| format!("cannot write {}", file.display()));
    }
    ensure!(
        found == listed,
        "{} does not hold; if the change is meant, run this test with {UPDATE}=1\n{}",
        file.display(),
        differences(&listed, &found).join("\n")
    );
    Ok(())
}

/// The names that a list has now.
pub fn names(list: &str) -> Result<Vec<String>> {
    Ok(read(&file_of(list))?.into_keys().collect())
}

fn file_of(list: &str) -> PathBuf {
    own(&format!("expected/{list}.tsv"))
}

fn updated(listed: &Entries, extent: Extent, outcomes: &Outcomes) -> Entries {
    let mut entries = if extent == Extent::Sample { listed.clone() } else { Entries::new() };
    for (name, reason) in outcomes {
        match reason {
            Some(reason) => entries.insert(one_field(name), one_field(reason)),
            None => entries.remove(&one_field(name)),
        };
    }
    entries
}

fn one_field(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn differences(listed: &Entries, found: &Entries) -> Vec<String> {
    let names: BTreeSet<_> = listed.keys().chain(found.keys()).collect();
    let difference = |name| match (listed.get(name), found.get(name)) {
        (None, Some(now)) => Some(format!("not listed: {name}: {now}")),
        (Some(was), None) => Some(format!("no longer needed: {name}: {was}")),
        (Some(was), Some(now)) if was != now => {
            Some(format!("another reason: {name}: {now} (listed: {was})"))
        }
        _ => None,
    };
    names.into_iter().filter_map(difference).collect()
}

fn read(file: &Path) -> Result<Entries> {
    let text = match fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        text => text?,
    };
    let mut entries = Entries::new();
    for line in text.lines() {
        let (name, reason) = line.split_once('\t').with_context(|| format!("no tab: {line}"))?;
        ensure!(entries.insert(name.into(), reason.into()).is_none(), "{name} is listed twice");
    }
    Ok(entries)
}

fn write(file: &Path, entries: &Entries) -> Result<()> {
    if entries.is_empty() {
        return Ok(fs::remove_file(file)?);
    }
    fs::create_dir_all(file.parent().context("a list lies in a folder")?)?;
    let lines = entries.iter().map(|(name, reason)| format!("{name}\t{reason}\n"));
    Ok(fs::write(file, lines.collect::<String>())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(extent: Extent, outcomes: &[(&str, Option<&str>)]) -> Vec<String> {
        let listed = Entries::from([("a".into(), "slow".into()), ("b".into(), "wide".into())]);
        let outcomes = outcomes.iter().map(|&(name, why)| (name.into(), why.map(Into::into)));
        differences(&listed, &updated(&listed, extent, &outcomes.collect()))
    }

    #[test]
    fn each_kind_of_difference_is_named() {
        assert_eq!(
            compare(Extent::Sample, &[("a", None), ("b", Some("odd")), ("c", Some("too\tlong\n"))]),
            [
                "no longer needed: a: slow",
                "another reason: b: odd (listed: wide)",
                "not listed: c: too long"
            ]
        );
    }

    #[test]
    fn only_a_whole_run_judges_entries_that_were_not_tried() {
        let outcomes = [("a", Some("slow")), ("c", None)];
        assert!(compare(Extent::Sample, &outcomes).is_empty());
        assert_eq!(compare(Extent::Whole, &outcomes), ["no longer needed: b: wide"]);
    }

    #[test]
    fn a_list_reads_back_and_an_empty_one_has_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("group/list.tsv");
        let entries = Entries::from([("a b".into(), "why not".into())]);
        write(&file, &entries).unwrap();
        assert_eq!(read(&file).unwrap(), entries);
        write(&file, &Entries::new()).unwrap();
        assert!(!file.exists() && read(&file).unwrap().is_empty());
    }
}

//! The parts of `docs/performance.md` that are measured.

use crate::in_workspace;
use anyhow::{Context, Result};
use isel_conformance::tool::run;
use std::fmt::{self, Display};
use std::process::Command;
use std::{fs, thread};

/// Puts `text` between the markers of a part, with the machine that it was measured on.
pub fn replace(part: &str, text: &str) -> Result<()> {
    let path = in_workspace("docs/performance.md");
    let (begin, end) = (format!("<!-- begin {part} -->"), format!("<!-- end {part} -->"));
    let page = fs::read_to_string(&path)?;
    let (before, rest) =
        page.split_once(&begin).with_context(|| format!("the page lacks {begin}"))?;
    let (_, after) = rest.split_once(&end).with_context(|| format!("the page lacks {end}"))?;
    Ok(fs::write(path, format!("{before}{begin}\n\n{text}\n{}\n\n{end}{after}", machine()?))?)
}

fn machine() -> Result<String> {
    let cpus = fs::read_to_string("/proc/cpuinfo")?;
    let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let model = model.map_or(std::env::consts::ARCH, |(_, name)| name);
    let rustc = String::from_utf8(run(Command::new("rustc").arg("--version"))?)?;
    let version = rustc.split(' ').nth(1).context("rustc names no version")?;
    Ok(format!(
        "Measured on {model}, {} cores, with Rust {version}.",
        thread::available_parallelism()?
    ))
}

/// A table in Markdown. The first column is text, and the others are numbers.
pub struct Table(String);

impl Table {
    pub fn new(titles: &[&str]) -> Table {
        Table(format!("| {} |\n|---|{}\n", titles.join(" | "), "--:|".repeat(titles.len() - 1)))
    }

    pub fn row(&mut self, name: &str, cells: &[String]) {
        self.0 += &format!("| {name} | {} |\n", cells.join(" | "));
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// With commas between the thousands.
pub fn count(number: impl Display) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

pub fn seconds(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

pub fn megabytes(bytes: f64) -> String {
    format!("{:.0} MB", bytes / 1e6)
}

pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.2}×")
}

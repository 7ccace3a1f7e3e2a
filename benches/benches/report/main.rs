//! Runs the comparisons, and writes their tables and charts into `docs/performance.md`.
//! Arguments choose parts by name.

mod allocators;
mod build_cost;
mod chart;
mod code;
mod cost;
mod everyday;
mod generated_rules;
mod growth;
mod guest;
mod jit;
mod matching;
mod native;
mod objects;
mod page;
mod passes;
mod process;
mod regalloc;
mod shapes;
mod turns;

use anyhow::{Result, bail};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Measures, and gives Markdown.
type Part = fn() -> Result<String>;

const PARTS: [(&str, Part); 12] = [
    ("matching", matching::measure),
    ("process", process::measure),
    ("objects", objects::measure),
    ("everyday", everyday::measure),
    ("code", code::measure),
    ("passes", passes::measure),
    ("allocators", allocators::measure),
    ("jit", jit::measure),
    ("libraries", jit::measure_cost),
    ("growth", growth::measure),
    ("build", build_cost::measure),
    ("guest", guest::measure),
];

fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn main() -> Result<()> {
    let mut wanted: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, command @ ..] = &wanted[..]
        && flag == cost::GO_BETWEEN
    {
        return cost::go_between(command);
    }
    // `cargo test --benches` also starts this program, and wants no measurement.
    if wanted.pop_if(|last| last == "--bench").is_none() {
        return Ok(());
    }
    let names = PARTS.map(|part| part.0);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no part `{unknown}`; the parts are: {}", names.join(", "));
    }
    for (name, measure) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let start = Instant::now();
            let text = measure()?;
            println!("== {name}, after {:.0?}\n\n{text}", start.elapsed());
            page::replace(name, &text)?;
        }
    }
    Ok(())
}

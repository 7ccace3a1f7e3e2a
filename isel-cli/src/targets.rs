//! `isel targets`.

use anyhow::{Context, Result};
use clap::Args;
use isel_core::{Subtarget, Target};
use std::io::{self, Write};

const EXAMPLES: &str = "\
Examples:
  isel targets
  isel targets aarch64";

/// List the targets, with their CPUs and features
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Targets {
    /// Only this target, and the features of each of its CPUs
    name: Option<String>,
}

impl Targets {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let text = match &self.name {
            None => targets.iter().map(|target| summary(target)).collect(),
            Some(name) => {
                let target = crate::target_named(targets, name)?;
                let mut text = summary(target);
                for cpu in target.cpus() {
                    text +=
                        &row(&format!("cpu {cpu}"), Subtarget::for_cpu(target, cpu)?.features());
                }
                text
            }
        };
        io::stdout().write_all(text.as_bytes()).context("cannot write the output")
    }
}

fn summary(target: &Target) -> String {
    let triples = row("architectures", target.architectures().iter().copied());
    let (cpus, features) = (row("cpus", target.cpus()), row("features", target.features()));
    format!("{}\n{triples}{cpus}{features}", target.name())
}

fn row(title: &str, names: impl Iterator<Item = &'static str>) -> String {
    let names = names.collect::<Vec<_>>().join(", ");
    format!("  {title}: {}\n", if names.is_empty() { "none" } else { &names })
}

//! `isel rules`.

mod attributes;
mod facts;
mod spelling;

pub use facts::{compact, instance, name, named, op_of, place, root_op, signature};
pub use spelling::{spell, tidy};

use anyhow::{Context, Result};
use clap::Args;
use isel_core::__private::Tables;
use isel_core::{Subtarget, Target};
use isel_ops::describe::Rule;
use std::io::{self, Write};

const EXAMPLES: &str = "\
Examples:
  isel rules --target aarch64 | grep rotr
  isel rules --target aarch64 --cpu neoverse-n1";

/// List each rule with its place, name, pattern and result, in the order in which they are tried
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Rules {
    /// The target
    #[arg(long, value_name = "NAME")]
    target: String,

    /// Only the rules that this CPU can use [default: all rules]
    #[arg(long)]
    cpu: Option<String>,
}

impl Rules {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let target = crate::target_named(targets, &self.target)?;
        let features = match &self.cpu {
            Some(cpu) => feature_mask(Subtarget::for_cpu(target, cpu)?),
            None => u64::MAX,
        };
        print(target, features).context("cannot write the output")
    }
}

fn feature_mask(subtarget: Subtarget) -> u64 {
    let is_on = |name| subtarget.features().any(|own| own == name);
    (0..).zip(subtarget.target().features()).map(|(bit, name)| (is_on(name) as u64) << bit).sum()
}

/// A rule also needs the features without which a type in its pattern has no class.
fn is_usable(target: &Target, rule: &Rule, features: u64) -> bool {
    let (homes, body) = (Tables::of(target).homes, &rule.body);
    let is_absent = |&ty: &_| homes.iter().any(|it| it.ty == ty && it.features & !features != 0);
    let mut types = body.terms.iter().filter(|term| term.matched).filter_map(|term| term.ty);
    rule.features & !features == 0 && !types.any(|own| body.types[own].iter().all(is_absent))
}

fn print(target: &Target, features: u64) -> io::Result<()> {
    let (description, mut out) = (target.description(), io::BufWriter::new(io::stdout().lock()));
    for rule in description.rules.iter().filter(|rule| is_usable(target, rule, features)) {
        writeln!(out, "{}: {}", place(target, rule.place), spell(target, rule).text)?;
    }
    out.flush()
}

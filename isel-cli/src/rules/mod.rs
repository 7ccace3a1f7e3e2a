//! `isel rules`.

mod attributes;
mod facts;
mod spelling;

pub use facts::{compact, instance, name, named, op_of, place, root_op, signature};
pub use spelling::{spell, tidy};

use anyhow::{Context, Result};
use clap::Args;
use isel_core::__private::{Features, Tables};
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
            Some(cpu) => Subtarget::for_cpu(target, cpu)?.feature_set(),
            None => Features::ALL,
        };
        print(target, features).context("cannot write the output")
    }
}

/// A rule also needs the features without which a type in its pattern has no class.
fn is_usable(target: &Target, rule: &Rule, features: Features) -> bool {
    let (homes, body) = (Tables::of(target).homes, &rule.body);
    let is_absent = |&ty: &_| homes.iter().any(|it| it.ty == ty && !features.contains(it.features));
    let mut types = body.terms.iter().filter(|term| term.matched).filter_map(|term| term.ty);
    features.contains(rule.features) && !types.any(|own| body.types[own].iter().all(is_absent))
}

fn print(target: &Target, features: Features) -> io::Result<()> {
    let (description, mut out) = (target.description(), io::BufWriter::new(io::stdout().lock()));
    for rule in description.rules.iter().filter(|rule| is_usable(target, rule, features)) {
        writeln!(out, "{}: {}", place(target, rule.place), spell(target, rule).text)?;
    }
    out.flush()
}

//! `isel coverage`.

use crate::input::{Input, Machine};
use crate::watch::{self, Phase, Watched, Watcher};
use crate::{progress, rules};
use anyhow::{Context, Result};
use clap::Args;
use indicatif::ProgressBar;
use isel_core::__private::{Matcher, NodeId};
use isel_core::{Target, Type};
use isel_llvm::Module;
use isel_ops::describe::Action;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  isel coverage tests/*.ll
  isel coverage --cpu neoverse-n1 tests/*.ll | grep 'never.*atomics'";

/// Count how often each rule fires, and list those that never do
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Coverage {
    /// LLVM IR as text, or `-` for standard input
    #[arg(value_name = "FILES", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    machine: Machine,
}

/// The rules that fired in one function.
struct Firings(Vec<usize>);

impl Watcher for Firings {
    fn decided(&mut self, _: Phase, _: &Matcher, _: NodeId, rule: Option<usize>) {
        self.0.extend(rule);
    }

    fn legalized(&mut self, rule: usize, _: Type, _: u32) {
        self.0.push(rule);
    }
}

/// By the name of each target that was met: how often each of its rules fired.
type Counts = BTreeMap<&'static str, (&'static Target, Vec<u64>)>;

impl Coverage {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let (watched, mut counts) = (Watched::new(targets), Counts::new());
        let bar = progress::bar(self.files.len());
        for path in &self.files {
            count(&Input::new(path.clone(), self.machine.clone()), &watched, &bar, &mut counts)?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        let mut out = BufWriter::new(io::stdout().lock());
        let printed = counts.values().try_for_each(|(target, own)| print(&mut out, target, own));
        printed.and_then(|()| out.flush()).context("cannot write the output")
    }
}

fn count(input: &Input, watched: &Watched, bar: &ProgressBar, counts: &mut Counts) -> Result<()> {
    let text = input.read()?;
    let module = Module::scan(&text, &watched.copies, &input.options());
    let module = module.map_err(|error| input.explain(error))?;
    let target = watched.original(module.target());
    let zeros = || (target, vec![0; target.description().rules.len()]);
    let (_, counts) = counts.entry(target.name()).or_insert_with(zeros);
    module.survey(|survey| {
        for (function, name) in survey.functions().iter().enumerate() {
            bar.set_message(format!("{}: {name}", input.name()));
            let selected = survey.select(function, || watch::start(target, Firings(Vec::new())));
            selected.map_err(|error| input.explain(error))?;
            watch::finish::<Firings>().0.into_iter().for_each(|rule| counts[rule] += 1);
        }
        Ok(())
    })
}

/// The most frequent first, and equals in the order of the source.
fn print(out: &mut impl Write, target: &Target, counts: &[u64]) -> io::Result<()> {
    let all = target.description().rules.iter().zip(counts);
    // A refusal ends the run, so it can never be counted.
    let mut rows: Vec<_> =
        all.filter(|row| !matches!(row.0.action, Action::Unsupported(_))).collect();
    rows.sort_by_key(|&(rule, count)| (Reverse(count), rule.place.set, rule.place.line));
    for &(rule, &count) in &rows {
        let count = if count == 0 { "never".to_owned() } else { count.to_string() };
        writeln!(out, "{count:>8}  {}  {}", rules::name(rule), rules::place(target, rule.place))?;
    }
    let fired = rows.iter().filter(|row| *row.1 > 0).count();
    writeln!(out, "{}: {fired} of {} rules fired", target.name(), rows.len())
}

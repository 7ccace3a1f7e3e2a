//! `isel explain`.

mod attempt;
mod excerpt;
mod record;
mod report;

use crate::input::Input;
use crate::names::{self, Names};
use crate::progress::{self, Beside};
use crate::rules;
use crate::watch::{self, Watched};
use anyhow::{Result, bail, ensure};
use clap::Args;
use indicatif::ProgressBar;
use isel_core::Target;
use isel_llvm::__private::Survey;
use isel_llvm::Module;
use record::{Decision, Focus, Recorder};
use std::collections::HashMap;
use std::io::{BufWriter, Write};
use std::rc::Rc;

const EXAMPLES: &str = "\
Examples:
  isel explain main.ll --function checksum --value %added
  isel explain main.ll --function checksum --value %added --rule MADDWrrr
  isel explain main.ll --rule MADDWrrr";

/// Show which rule took each node, and the first test that each other candidate failed
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    #[command(flatten)]
    input: Input,

    /// Only this function [default: all]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,

    /// Only the nodes that were made for this value of the IR
    #[arg(long, value_name = "%NAME")]
    value: Option<String>,

    /// Only this rule, with all its instances and alternatives, beside the winner
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
}

impl Explain {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let (text, watched) = (self.input.read()?, Watched::new(targets));
        let module = Module::scan(&text, &watched.copies, &self.input.options());
        let module = module.map_err(|error| self.input.explain(error))?;
        let target = watched.original(module.target());
        let bar = progress::bar(1);
        let mut out = BufWriter::new(Beside(&bar));
        let outcome = module.survey(|survey| self.explain(survey, target, &text, &bar, &mut out));
        outcome.and(out.flush().map_err(Into::into))
    }

    fn focus(&self, target: &Target) -> Result<Focus> {
        let mut candidates: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, rule) in target.description().rules.iter().enumerate() {
            candidates.entry(rules::root_op(rule)).or_default().push(index);
        }
        let rules = self.rule.as_ref().map(|name| rules::named(target, name)).transpose()?;
        Ok(Focus { candidates, rules })
    }

    fn explain(
        &self,
        survey: &mut Survey,
        target: &'static Target,
        text: &[u8],
        bar: &ProgressBar,
        out: &mut impl Write,
    ) -> Result<()> {
        let (functions, focus) = (survey.functions(), Rc::new(self.focus(target)?));
        let chosen = match &self.function {
            Some(name) => names::find_function(&functions, name).map(|index| index..index + 1)?,
            None => 0..functions.len(),
        };
        let (globals, mut has_shown): (Rc<[String]>, _) = (survey.globals().into(), false);
        let ends: Vec<usize> = (0..text.len()).filter(|&at| text[at] == b'\n').collect();
        bar.set_length(chosen.len() as u64);
        for (done, function) in chosen.enumerate() {
            bar.set_position(done as u64);
            let outline = survey.outline(function).map_err(|error| self.input.explain(error))?;
            let names = Names { target, globals: globals.clone(), outline: Rc::new(outline) };
            let value = self.value.as_ref().and_then(|value| location_of(&names, value));
            if value.is_none() && self.value.is_some() {
                continue;
            }
            let selected = survey.select(function, || {
                let (names, focus) = (names.clone(), focus.clone());
                let recorder =
                    Recorder { names, focus, value, decisions: Vec::new(), disagreement: None };
                watch::start(target, recorder)
            });
            let Recorder { mut decisions, disagreement, .. } = watch::finish();
            if let Some(node) = disagreement {
                bail!("the compiled matcher and the rules' description differ on `{node}`");
            }
            let heading = |out: &mut dyn Write, at: u32| {
                let line = ends.partition_point(|&end| end < at as usize);
                let source = &text[at as usize..ends.get(line).copied().unwrap_or(text.len())];
                let (file, name) = (self.input.name(), names::written('@', &functions[function]));
                writeln!(
                    out,
                    "{file}:{}: in {name}: {}",
                    line + 1,
                    String::from_utf8_lossy(source).trim_end()
                )
            };
            if decisions.iter().any(|decision| decision.is_relevant) {
                decisions.retain(|decision| decision.is_relevant || decision.covers_value);
            }
            decisions.sort_by_key(|decision| (decision.covers_value, decision.location));
            for group in decisions.chunk_by(|a, b| a.location == b.location) {
                let Decision { location, .. } = group[0];
                match names.statement(location) {
                    Some(_) => heading(out, location)?,
                    None => {
                        writeln!(out, "on entry to {}", names::written('@', &functions[function]))?
                    }
                }
                let is_brief = self.rule.is_none();
                group.iter().try_for_each(|own| report::decision(out, target, own, is_brief))?;
            }
            selected.map_err(|error| self.input.explain(error))?;
            if let Some(at) = value.filter(|_| decisions.is_empty()) {
                heading(out, at)?;
                writeln!(
                    out,
                    "  no rule was asked: it is unused, a constant, equal to an earlier value, or a phi"
                )?;
            }
            has_shown |= value.is_some() || !decisions.is_empty();
        }
        if let Some(value) = &self.value {
            let place =
                self.function.as_ref().map_or("the module".to_owned(), |name| format!("`{name}`"));
            ensure!(has_shown, "no instruction of {place} gives the value `{value}`");
        } else if let Some(rule) = self.rule.as_ref().filter(|_| !has_shown) {
            writeln!(
                out,
                "opcode: no node that was matched has the operation at the root of `{rule}`"
            )?;
        }
        Ok(())
    }
}

fn location_of(names: &Names, value: &str) -> Option<u32> {
    let is_meant = |name: &String| names::means(value, '%', name);
    let mut all = names.outline.statements.iter();
    all.find(|statement| statement.result.as_ref().is_some_and(is_meant)).map(|own| own.at)
}

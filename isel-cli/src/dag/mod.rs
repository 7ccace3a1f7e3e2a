//! `isel dag`.

mod after;
mod before;
mod dot;

use crate::input::Input;
use crate::names::{self, Names};
use crate::output::Output;
use anyhow::{Result, bail};
use clap::Args;
use dot::Dot;
use isel_core::__private::Inspector;
use isel_core::Target;
use isel_llvm::__private::Survey;
use isel_llvm::Module;
use std::io::Write;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  isel dag main.ll --function checksum | dot -Tsvg > checksum.svg
  isel dag main.ll --function checksum --after -o checksum.dot";

/// Draw a function before and after selection, for Graphviz
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Dag {
    #[command(flatten)]
    input: Input,

    /// The function [default: the only one]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,

    /// Only the graph that the rules are matched on
    #[arg(long, conflicts_with = "after")]
    before: bool,

    /// Only the machine instructions
    #[arg(long)]
    after: bool,

    /// Where the picture goes [default: standard output]
    #[arg(short, long, value_name = "OUTPUT.dot")]
    output: Option<PathBuf>,
}

impl Dag {
    pub fn run(&self, targets: &[&'static Target]) -> Result<()> {
        let text = self.input.read()?;
        let module = Module::scan(&text, targets, &self.input.options());
        let module = module.map_err(|error| self.input.explain(error))?;
        let picture = module.survey(|survey| self.draw(survey, module.target()))?;
        let mut output = Output::open(self.output.as_deref())?;
        output.write_all(picture.as_bytes())?;
        output.commit()
    }

    fn draw(&self, survey: &mut Survey, target: &'static Target) -> Result<String> {
        let functions = survey.functions();
        let function = match &self.function {
            Some(name) => names::find_function(&functions, name)?,
            None if functions.len() == 1 => 0,
            None => bail!(
                "choose a function of the module with --function; {}",
                names::listed(&functions)
            ),
        };
        let outline = survey.outline(function).map_err(|error| self.input.explain(error))?;
        let names = Names { target, globals: survey.globals().into(), outline: outline.into() };
        let selected = survey.select(function, || ()).map_err(|error| self.input.explain(error))?;
        let dag = Inspector::of(survey.dag());
        let mut dot = Dot::new(&format!(
            "{} on {}",
            names::written('@', &functions[function]),
            target.name()
        ));
        if !self.after {
            dot.cluster("before", "before selection", |dot| before::draw(dot, &names, dag));
        }
        if !self.before {
            dot.cluster("after", "after selection", |dot| after::draw(dot, &names, dag, &selected));
        }
        Ok(dot.finish())
    }
}

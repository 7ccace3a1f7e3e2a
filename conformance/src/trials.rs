//! Turns programs into tests.

use std::process::ExitCode;

use anyhow::{Result, bail};
use libtest_mimic::{Arguments, Trial};

use crate::{Backend, MACHINES, Machine, Program, check, excuses};

/// The `main` of a test binary: one test for each program on each machine that it suits.
pub fn run(programs: Vec<Program>) -> Result<ExitCode> {
    let mut trials = Vec::new();
    for &machine in MACHINES {
        let own = || programs.iter().filter(|it| it.is_for(machine));
        for &backend in backends(machine)? {
            let list = machine.lacking_list(backend);
            excuses::require_known(&list, own().map(|it| &*it.name))?;
            for program in own().cloned() {
                if backend == Backend::Llc && !program.suits(machine)? {
                    continue;
                }
                let (name, list) = (
                    format!("{}{}/{}", backend.prefix(), machine.name, program.name),
                    list.clone(),
                );
                let is_extra = program.is_extra_on(machine, backend);
                let test = move || {
                    excuses::require(&list, &program.name, check(machine, &program, backend))
                };
                trials.push(trial(name, test).with_ignored_flag(is_extra));
            }
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

/// `BACKEND=llc` takes `isel` out, to tell a wrong test from a wrong selector.
pub fn backends(machine: &Machine) -> Result<&'static [Backend]> {
    match std::env::var("BACKEND").as_deref() {
        Err(_) | Ok("isel") => Ok(Backend::all_for(machine)),
        Ok("llc") => Ok(&[Backend::Llc]),
        Ok(other) => bail!("BACKEND is `{other}`, but must be `isel` or `llc`"),
    }
}

/// A test that fails with its error and all the causes of that.
pub fn trial(name: impl Into<String>, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| explain(&error).into()))
}

/// An error with all its causes, one to a line.
pub fn explain(error: &anyhow::Error) -> String {
    let causes: Vec<_> = error.chain().map(ToString::to_string).collect();
    causes.join("\n")
}

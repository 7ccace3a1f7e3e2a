//! LLVM's CodeGen tests, GCC's torture tests and random vector programs: a fixed sample of each,
//! and all with `--ignored`.

use std::process::ExitCode;

use anyhow::Result;
use isel_conformance::exact::Extent;
use isel_conformance::sweeps::{codegen, torture, vectors};
use isel_conformance::{AARCH64, Level, MACHINES, X86_64, trials};
use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for suite in &codegen::SUITES {
        trials.extend(both(&format!("codegen/{}", suite.name), |extent| suite.run(extent)));
    }
    let cpus = MACHINES.iter().copied().filter(|machine| machine.package.is_none());
    for machine in cpus.clone() {
        let name = format!("vectors/{}", machine.name);
        trials.extend(both(&name, move |extent| vectors::run(machine, extent)));
    }
    for (machine, level) in
        cpus.map(|cpu| (cpu, cpu.level)).chain([&AARCH64, &X86_64].map(|cpu| (cpu, Level::O0)))
    {
        let name = format!("torture/{}-{level:?}", machine.name);
        trials.extend(both(&name, move |extent| torture::run(machine, level, extent)));
    }
    // Each test uses all cores.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn both(name: &str, sweep: impl Fn(Extent) -> Result<()> + Copy + Send + 'static) -> [Trial; 2] {
    [("sample", Extent::Sample), ("all", Extent::Whole)].map(|(suffix, extent)| {
        trials::trial(format!("{name}/{suffix}"), move || sweep(extent))
            .with_ignored_flag(extent == Extent::Whole)
    })
}

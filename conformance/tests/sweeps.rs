//! LLVM's CodeGen tests, GCC's torture tests and random vector programs: a fixed sample of each,
//! and all with `--ignored`.

use std::process::ExitCode;

use anyhow::Result;
use isel_conformance::exact::Extent;
use isel_conformance::sweeps::{codegen, torture, vectors};
use isel_conformance::{AARCH64, Backend, Level, MACHINES, X86_64, trials};
use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for suite in &codegen::SUITES {
        let machine = MACHINES.iter().find(|machine| machine.name == suite.name);
        for &backend in machine.map_or(&[Backend::Isel][..], |machine| Backend::all_for(machine)) {
            trials.extend(both(
                &format!("codegen/{}{}", backend.prefix(), suite.name),
                move |extent| suite.run(backend, extent),
            ));
        }
    }
    for &machine in MACHINES.iter().filter(|machine| machine.selector.is_none()) {
        let is_unoptimized_too = [AARCH64.name, X86_64.name].contains(&machine.name);
        for &backend in Backend::all_for(machine) {
            let name = format!("{}{}", backend.prefix(), machine.name);
            trials.extend(both(&format!("vectors/{name}"), move |extent| {
                vectors::run(machine, backend, extent)
            }));
            for level in [machine.level].into_iter().chain(is_unoptimized_too.then_some(Level::O0))
            {
                trials.extend(both(&format!("torture/{name}-{level:?}"), move |extent| {
                    torture::run(machine, level, backend, extent)
                }));
            }
        }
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

//! Seeded signatures against clang's code: a fixed sample, and 500 with `--ignored`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use isel_conformance::signatures::ABIS;
use isel_conformance::trials::{backends, trial};
use libtest_mimic::Arguments;

const SAMPLE: u64 = 50;
const ALL: u64 = 500;

fn main() -> Result<ExitCode> {
    let all = match std::env::var("SIGNATURE_SEEDS") {
        Ok(seeds) => {
            let (first, end) = seeds.split_once("..").context("SIGNATURE_SEEDS is FIRST..END")?;
            first.parse()?..end.parse()?
        }
        Err(_) => 0..ALL,
    };
    let mut trials = Vec::new();
    for abi in ABIS {
        for &backend in backends(abi.machine)? {
            let (name, all) = (format!("{}{}", backend.prefix(), abi.name), all.clone());
            trials.push(trial(format!("{name}/sample"), move || abi.check(0..SAMPLE, backend)));
            trials.push(
                trial(format!("{name}/all"), move || abi.check(all, backend))
                    .with_ignored_flag(true),
            );
        }
        trials.push(
            trial(format!("{}/exclusions", abi.name), || abi.check_exclusions())
                .with_ignored_flag(true),
        );
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

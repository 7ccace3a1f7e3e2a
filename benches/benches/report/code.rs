//! The code of `isel compile` against that of `llc -O2`: what it executes, its size, and how long it runs.

use crate::cost::Cost;
use crate::native::{geometric_mean, name, programs, side_by_side};
use crate::page::{Table, count};
use anyhow::Result;
use isel_conformance::{AARCH64, Backend, Machine, Program, Specimen, X86_64};
use std::fs;
use std::path::Path;
use std::process::Command;

const RUNS: usize = 41;

pub fn measure() -> Result<String> {
    let titles = [
        "program",
        "guest instructions",
        "against llc",
        "bytes of code",
        "against llc",
        "run time",
        "against llc",
    ];
    let (mut table, programs) = (Table::new(&titles), programs()?);
    let ratio = |ratio: f64| if ratio.is_nan() { String::new() } else { format!("{ratio:.3}×") };
    for machine in [&AARCH64, &X86_64] {
        let (folder, mut ratios) = (tempfile::tempdir()?, Vec::new());
        let built = side_by_side(&programs, |program| {
            Ok([
                build(machine, program, Backend::Native, folder.path())?,
                build(machine, program, Backend::Llc, folder.path())?,
            ])
        })?;
        for (program, [(own, figures), (other, others)]) in programs.iter().zip(built) {
            // Only the host can tell how long its code runs.
            let mut times = [f64::NAN; 2];
            if (machine.host_is_one)() {
                let costs = Cost::in_turns(
                    RUNS,
                    &[(&own, 1), (&other, 1)],
                    &folder.path().join("nothing"),
                )?;
                times = [costs[0].cpu, costs[1].cpu];
            }
            let row = [
                figures[0] as f64 / others[0] as f64,
                figures[1] as f64 / others[1] as f64,
                times[0] / times[1],
            ];
            let time =
                if times[0].is_nan() { String::new() } else { format!("{:.1} ms", 1e3 * times[0]) };
            let cells = [
                count(figures[0]),
                ratio(row[0]),
                count(figures[1]),
                ratio(row[1]),
                time,
                ratio(row[2]),
            ];
            table.row(&format!("{}, {}", machine.name, name(program)), &cells);
            ratios.push(row);
        }
        let means = [0, 1, 2].map(|column| {
            [String::new(), ratio(geometric_mean(ratios.iter().map(|row| row[column])))]
        });
        table.row(&format!("{}, geometric mean", machine.name), means.as_flattened());
    }
    Ok(table.to_string())
}

/// What runs the program, with its guest instructions and its size.
fn build(
    machine: &Machine,
    program: &Program,
    backend: Backend,
    folder: &Path,
) -> Result<(Command, [u64; 2])> {
    let folder = folder.join(format!("{}-{backend:?}", name(program)));
    fs::create_dir(&folder)?;
    let specimen = Specimen::build(machine, program, &folder, &|ir, base| {
        backend.object(machine, program.linkage, ir, base)
    })?;
    Ok((
        Command::new(&specimen.executable),
        [specimen.guest_instructions()?.0, specimen.code_bytes()?],
    ))
}

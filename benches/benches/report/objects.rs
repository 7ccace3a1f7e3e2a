//! From SQLite's IR to an object: `isel compile`, `isel select` with the rest of llc, and llc alone.

use crate::cost::Cost;
use crate::page::{Table, megabytes, ratio, seconds};
use crate::process::isel;
use anyhow::Result;
use isel_conformance::tool::{LLC, run};
use isel_conformance::{AARCH64, Machine, X86_64, real};
use std::path::Path;
use std::process::Command;

const ROUNDS: usize = 3;
/// A short run is a noisy one, so `isel` runs this often in each round.
const OWN_RUNS: usize = 5;

pub fn measure() -> Result<String> {
    Ok(format!("{}\n{}", measure_on(&AARCH64, "AArch64")?, measure_on(&X86_64, "x86-64")?))
}

fn measure_on(machine: &Machine, title: &str) -> Result<String> {
    let (ir, folder) = (real::sqlite_ir(machine)?, tempfile::tempdir()?);
    let (mir, output) = (folder.path().join("selected.mir"), folder.path().join("output"));
    run(&mut isel("select", 1, &ir, &mir)?)?;
    let llc = |flag: &str, input: &Path| -> Result<Command> {
        let mut llc = LLC.command()?;
        llc.args([flag, "-filetype=obj", "-disable-verify"]);
        llc.arg(input).arg("-o").arg(&output);
        Ok(llc)
    };
    let contenders = [
        ("isel compile -j 1", isel("compile", 1, &ir, &output)?, OWN_RUNS),
        ("isel compile -j 2", isel("compile", 2, &ir, &output)?, OWN_RUNS),
        ("isel select -j 1", isel("select", 1, &ir, &output)?, OWN_RUNS),
        ("the rest of llc -O2, from that MIR", llc(machine.resume_flag, &mir)?, 1),
        ("llc -O2", llc("-O2", &ir)?, 1),
        ("llc -O0", llc("-O0", &ir)?, 2),
    ];
    let commands = contenders.each_ref().map(|(_, command, runs)| (command, *runs));
    let costs = Cost::in_turns(ROUNDS, &commands, &output)?;

    let title = format!("from IR to an object, for {title}");
    let mut table = Table::new(&[
        &title,
        "CPU time",
        "against the first",
        "elapsed time",
        "against the first",
        "peak memory",
    ]);
    for ((name, ..), cost) in contenders.iter().zip(&costs) {
        let cells = [
            seconds(cost.cpu),
            ratio(cost.cpu / costs[0].cpu),
            seconds(cost.elapsed),
            ratio(cost.elapsed / costs[0].elapsed),
            megabytes(cost.memory),
        ];
        table.row(name, &cells);
    }
    Ok(table.to_string())
}

//! Whole processes on SQLite's IR: `isel select` against llc's three selectors.
//!
//! All of them read the IR. `isel` also writes its MIR to a file, while llc writes nothing.

use crate::chart::{self, Bar};
use crate::cost::Cost;
use crate::page::{Table, megabytes, ratio, seconds};
use anyhow::Result;
use isel_conformance::tool::LLC;
use isel_conformance::{AARCH64, isel_binary, real};
use std::path::Path;
use std::process::Command;

const ROUNDS: usize = 5;
/// A short run is a noisy one, so `isel` runs this often in each round.
const OWN_RUNS: usize = 5;

const BASELINES: [(&str, &str); 3] = [
    (
        "FastISel",
        "-O0 -global-isel=0 -fast-isel -start-before=aarch64-isel -stop-after=aarch64-isel",
    ),
    (
        "GlobalISel",
        "-O2 -global-isel -global-isel-abort=2 -start-before=irtranslator \
         -stop-after=instruction-select",
    ),
    ("SelectionDAG", "-O2 -start-before=aarch64-isel -stop-after=aarch64-isel"),
];

pub fn isel_select(threads: usize, ir: &Path, output: &Path) -> Result<Command> {
    let mut isel = Command::new(isel_binary()?);
    isel.args(["select", "-j", &threads.to_string()]).arg(ir).arg("-o").arg(output);
    Ok(isel)
}

pub fn measure() -> Result<String> {
    let (ir, folder) = (real::sqlite_ir(&AARCH64)?, tempfile::tempdir()?);
    let output = folder.path().join("out.mir");
    let (one, two) = (isel_select(1, &ir, &output)?, isel_select(2, &ir, &output)?);
    let mut baselines = Vec::new();
    for (_, flags) in BASELINES {
        let mut llc = LLC.command()?;
        llc.args(flags.split_whitespace()).args(["-disable-verify", "-filetype=null"]).arg(&ir);
        llc.arg("-o").arg(folder.path().join("nothing"));
        baselines.push(llc);
    }
    let mut commands = vec![(&two, OWN_RUNS), (&one, OWN_RUNS)];
    commands.extend(baselines.iter().map(|llc| (llc, 1)));
    let costs = Cost::in_turns(ROUNDS, &commands, &output)?;
    let (two, one) = (costs[0], costs[1]);

    let mut table =
        Table::new(&["selector", "CPU time", "against isel", "peak memory", "against isel"]);
    let mut bars = Vec::new();
    let names = ["isel select -j 1"].into_iter().chain(BASELINES.map(|baseline| baseline.0));
    for (name, &Cost { cpu, memory, .. }) in names.zip(&costs[1..]) {
        table.row(
            name,
            &[seconds(cpu), ratio(cpu / one.cpu), megabytes(memory), ratio(memory / one.memory)],
        );
        bars.push(Bar {
            label: name.into(),
            value: cpu,
            spelled: seconds(cpu),
            is_own: bars.is_empty(),
        });
    }
    let mut threads = Table::new(&["threads", "elapsed time", "speed", "peak memory"]);
    for (name, Cost { elapsed, memory, .. }) in [("1", one), ("2", two)] {
        threads.row(name, &[seconds(elapsed), ratio(one.elapsed / elapsed), megabytes(memory)]);
    }
    let chart = chart::draw(
        "process",
        "Selecting SQLite for AArch64: CPU time of the whole process",
        &bars,
    )?;
    Ok(format!("{chart}\n{table}\n{threads}"))
}

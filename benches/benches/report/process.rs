//! Whole processes on SQLite's IR: `isel select` against llc's selectors.
//!
//! All of them read the IR. `isel` also writes its MIR to a file, while llc writes nothing.

use crate::chart::{self, Bar};
use crate::cost::Cost;
use crate::page::{Table, megabytes, ratio, seconds};
use anyhow::Result;
use isel_conformance::tool::LLC;
use isel_conformance::{AARCH64, Machine, X86_64, isel_binary, real};
use std::path::Path;
use std::process::Command;

const ROUNDS: usize = 5;
/// A short run is a noisy one, so `isel` runs this often in each round.
const OWN_RUNS: usize = 5;

/// A selector of llc, and its flags. `{}` stands for the pass that is SelectionDAG.
type Baseline = (&'static str, &'static str);

const FAST: Baseline =
    ("FastISel", "-O0 -global-isel=0 -fast-isel -start-before={} -stop-after={}");
const GLOBAL: Baseline = (
    "GlobalISel",
    "-O2 -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=instruction-select",
);
const DAG: Baseline = ("SelectionDAG", "-O2 -start-before={} -stop-after={}");

pub fn isel(command: &str, threads: usize, ir: &Path, output: &Path) -> Result<Command> {
    let mut isel = Command::new(isel_binary()?);
    isel.args([command, "-j", &threads.to_string()]).arg(ir).arg("-o").arg(output);
    Ok(isel)
}

pub fn measure() -> Result<String> {
    let aarch64 = measure_on(&AARCH64, "AArch64", "process", &[FAST, GLOBAL, DAG])?;
    // GlobalISel is not complete for x86-64.
    Ok(format!("{aarch64}\n{}", measure_on(&X86_64, "x86-64", "process-x86-64", &[FAST, DAG])?))
}

fn measure_on(
    machine: &Machine,
    title: &str,
    chart: &str,
    selectors: &[Baseline],
) -> Result<String> {
    let pass = machine.resume_flag.trim_start_matches("-start-after=");
    let (ir, folder) = (real::sqlite_ir(machine)?, tempfile::tempdir()?);
    let output = folder.path().join("out.mir");
    let (one, two) = (isel("select", 1, &ir, &output)?, isel("select", 2, &ir, &output)?);
    let mut baselines = Vec::new();
    for (_, flags) in selectors {
        let mut llc = LLC.command()?;
        llc.args(flags.replace("{}", pass).split_whitespace())
            .args(["-disable-verify", "-filetype=null"])
            .arg(&ir);
        llc.arg("-o").arg(folder.path().join("nothing"));
        baselines.push(llc);
    }
    let mut commands = vec![(&two, OWN_RUNS), (&one, OWN_RUNS)];
    commands.extend(baselines.iter().map(|llc| (llc, 1)));
    let costs = Cost::in_turns(ROUNDS, &commands, &output)?;
    let (two, one) = (costs[0], costs[1]);

    let mut table = Table::new(&[
        &format!("selector for {title}"),
        "CPU time",
        "against isel",
        "peak memory",
        "against isel",
    ]);
    let mut bars = Vec::new();
    let names = ["isel select -j 1"].into_iter().chain(selectors.iter().map(|baseline| baseline.0));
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
        chart,
        &format!("Selecting SQLite for {title}: CPU time of the whole process"),
        &bars,
    )?;
    Ok(format!("{chart}\n{table}\n{threads}"))
}

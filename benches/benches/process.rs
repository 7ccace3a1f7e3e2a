//! Whole processes on SQLite's IR: `isel select` on one thread, against llc's three selectors.
//!
//! All of them read the IR. `isel` also writes its MIR to a file, while llc writes nothing.

use anyhow::{Result, ensure};
use isel_conformance::tool::LLC;
use isel_conformance::{AARCH64, isel_binary, real};
use std::process::Command;
use std::time::Duration;
use wait4::Wait4;

const ROUNDS: usize = 5;

const BASELINES: &[(&str, &str)] = &[
    ("SelectionDAG", "-O2 -start-before=aarch64-isel -stop-after=aarch64-isel"),
    (
        "GlobalISel",
        "-O2 -global-isel -global-isel-abort=2 -start-before=irtranslator \
         -stop-after=instruction-select",
    ),
    (
        "FastISel",
        "-O0 -global-isel=0 -fast-isel -start-before=aarch64-isel -stop-after=aarch64-isel",
    ),
];

struct Contender {
    name: &'static str,
    command: Command,
    times: Vec<Duration>,
    peak_bytes: u64,
}

impl Contender {
    fn new(name: &'static str, command: Command) -> Contender {
        Contender { name, command, times: Vec::new(), peak_bytes: 0 }
    }

    fn run(&mut self) -> Result<()> {
        let ended = self.command.spawn()?.wait4()?;
        ensure!(ended.status.success(), "{:?} ended with {}", self.command, ended.status);
        self.times.push(ended.rusage.utime + ended.rusage.stime);
        self.times.sort();
        self.peak_bytes = self.peak_bytes.max(ended.rusage.maxrss);
        Ok(())
    }

    /// The median CPU time in seconds, and the peak memory in megabytes.
    fn cost(&self) -> (f64, f64) {
        (self.times[self.times.len() / 2].as_secs_f64(), self.peak_bytes as f64 / 1e6)
    }
}

fn main() -> Result<()> {
    let (ir, folder) = (real::sqlite_ir(&AARCH64)?, tempfile::tempdir()?);
    let mut isel = Command::new(isel_binary()?);
    isel.args(["select", "-j", "1"]).arg(&ir).arg("-o").arg(folder.path().join("sqlite.mir"));
    let mut contenders = vec![Contender::new("isel select -j 1", isel)];
    for &(name, flags) in BASELINES {
        let mut llc = LLC.command()?;
        llc.args(flags.split_whitespace()).args(["-disable-verify", "-filetype=null"]).arg(&ir);
        llc.arg("-o").arg(folder.path().join("nothing"));
        contenders.push(Contender::new(name, llc));
    }
    // They take turns, so that a change in the machine's speed meets all of them.
    for _ in 0..ROUNDS {
        contenders.iter_mut().try_for_each(Contender::run)?;
    }
    let (own_time, own_memory) = contenders[0].cost();
    println!("| selector | CPU time | times isel's | peak memory | times isel's |");
    println!("|---|---|---|---|---|");
    for contender in &contenders {
        let (name, (time, memory)) = (contender.name, contender.cost());
        let (slower, larger) = (time / own_time, memory / own_memory);
        println!("| {name} | {time:.3} s | {slower:.1} | {memory:.0} MB | {larger:.1} |");
    }
    Ok(())
}

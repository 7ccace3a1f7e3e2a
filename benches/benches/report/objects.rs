//! From SQLite's IR to an object: `isel select` and the rest of llc, against llc alone.

use crate::cost::Cost;
use crate::page::{Table, ratio, seconds};
use crate::process::isel_select;
use anyhow::Result;
use isel_conformance::tool::{LLC, run};
use isel_conformance::{AARCH64, real};
use std::path::Path;
use std::process::Command;

const ROUNDS: usize = 3;

pub fn measure() -> Result<String> {
    let (ir, folder) = (real::sqlite_ir(&AARCH64)?, tempfile::tempdir()?);
    let (mir, output) = (folder.path().join("selected.mir"), folder.path().join("output"));
    run(&mut isel_select(1, &ir, &mir)?)?;
    let llc = |flag: &str, input: &Path| -> Result<Command> {
        let mut llc = LLC.command()?;
        llc.args([flag, "-filetype=obj"]).arg(input).arg("-o").arg(&output);
        Ok(llc)
    };
    let commands = [
        isel_select(1, &ir, &output)?,
        llc(AARCH64.resume_flag, &mir)?,
        llc("-O2", &ir)?,
        llc("-O0", &ir)?,
    ];
    let costs = Cost::in_turns(ROUNDS, &commands.each_ref().map(|command| (command, 1)), &output)?;
    let [select, rest, optimized, quick] = [0, 1, 2, 3].map(|index| costs[index].cpu);

    let mut table = Table::new(&["from IR to an object", "CPU time", "against llc -O2"]);
    for (name, time) in [
        ("isel select -j 1", select),
        ("the rest of llc -O2, from that MIR", rest),
        ("both", select + rest),
        ("llc -O2 alone", optimized),
        ("llc -O0 alone", quick),
    ] {
        table.row(name, &[seconds(time), ratio(time / optimized)]);
    }
    Ok(table.to_string())
}

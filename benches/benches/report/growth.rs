//! How time and memory grow with ten times the input.

use crate::cost::Cost;
use crate::page::{Table, count, megabytes, ratio, seconds};
use crate::process::isel;
use crate::shapes::{FOR_NVPTX, SHAPES};
use anyhow::Result;
use isel_conformance::{AARCH64, X86_64};
use std::fs;

const ROUNDS: usize = 3;
/// A short run is a noisy one, so the small input runs this often in each round.
const SMALL_RUNS: usize = 3;

pub fn measure() -> Result<String> {
    let titles =
        ["input", "time at a tenth", "time", "growth", "memory at a tenth", "memory", "growth"];
    let (mut table, folder) = (Table::new(&titles), tempfile::tempdir()?);
    let output = folder.path().join("output");
    let on_both = [&AARCH64, &X86_64].into_iter().flat_map(|machine| {
        SHAPES.iter().map(move |shape| (machine.name, "compile", machine, shape))
    });
    // Without encodings, `compile` would measure llc.
    for (target, subcommand, machine, shape) in
        on_both.chain([("nvptx", "select", &AARCH64, &FOR_NVPTX)])
    {
        let command = |size: usize| {
            let ir = folder.path().join(format!("{size}.ll"));
            fs::write(&ir, (shape.module)(machine, size)?)?;
            isel(subcommand, 1, &ir, &output)
        };
        let (small, large) = (command(shape.size / 10)?, command(shape.size)?);
        let costs = Cost::in_turns(ROUNDS, &[(&small, SMALL_RUNS), (&large, 1)], &output)?;
        let (small, large) = (costs[0], costs[1]);
        let time = [seconds(small.cpu), seconds(large.cpu), ratio(large.cpu / small.cpu)];
        let memory =
            [megabytes(small.memory), megabytes(large.memory), ratio(large.memory / small.memory)];
        table.row(
            &format!("{target}, {}", shape.name.replace("{}", &count(shape.size))),
            &[time, memory].concat(),
        );
    }
    Ok(table.to_string())
}

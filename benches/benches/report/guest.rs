//! The guest instructions that the real programs execute: the measure of code quality.

use crate::page::{Table, count};
use anyhow::Result;
use isel_conformance::{Counts, MACHINES, real};
use std::thread;

pub fn measure() -> Result<String> {
    let titles =
        ["program", "isel", "llc's selector", "isel against it", "all of llc", "isel against it"];
    let mut table = Table::new(&titles);
    let mut native = Table::new(&["program", "isel compile", "llc -O2", "isel against it"]);
    let ratio = |ratio: f64| format!("{ratio:.3}×");
    for machine in MACHINES.iter().filter(|machine| machine.package.is_none()) {
        let programs = real::measured(machine)?;
        // A count does not depend on what else runs.
        let all: Vec<Counts> = thread::scope(|scope| {
            let start = |program| scope.spawn(move || Counts::measure(machine, program));
            let threads: Vec<_> = programs.iter().map(start).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().expect("counting ends"))
                .collect::<Result<_>>()
        })?;
        for (program, counts) in programs.iter().zip(&all) {
            let name = program.name.trim_start_matches("real/");
            let (selector, llc) =
                (ratio(counts.ratio_to_llc_selector()), ratio(counts.ratio_to_llc()));
            let cells =
                [count(counts.isel), count(counts.llc_selector), selector, count(counts.llc), llc];
            let name = format!("{}, {name}", machine.name);
            table.row(&name, &cells);
            if let Some(own) = counts.native {
                let against = ratio(own as f64 / counts.llc as f64);
                native.row(&name, &[count(own), count(counts.llc), against]);
            }
        }
        if !all.is_empty() {
            let mean = |of: fn(&Counts) -> f64| {
                ratio(all.iter().map(of).product::<f64>().powf(1.0 / all.len() as f64))
            };
            let (selector, llc) = (mean(Counts::ratio_to_llc_selector), mean(Counts::ratio_to_llc));
            let cells = [String::new(), String::new(), selector, String::new(), llc];
            table.row(&format!("{}, geometric mean", machine.name), &cells);
        }
    }
    Ok(format!("{native}\n{table}"))
}

//! The guest instructions that the real programs execute: the measure of code quality.

use crate::native::{geometric_mean, side_by_side};
use crate::page::{Table, count};
use anyhow::Result;
use isel_conformance::{Counts, MACHINES, real};

pub fn measure() -> Result<String> {
    let titles =
        ["program", "isel", "llc's selector", "isel against it", "all of llc", "isel against it"];
    let mut table = Table::new(&titles);
    let ratio = |ratio: f64| format!("{ratio:.3}×");
    for machine in MACHINES.iter().filter(|machine| machine.selector.is_none()) {
        let programs = real::measured(machine)?;
        let all = side_by_side(&programs, |program| Counts::measure(machine, program))?;
        for (program, counts) in programs.iter().zip(&all) {
            let name = program.name.trim_start_matches("real/");
            let (selector, llc) =
                (ratio(counts.ratio_to_llc_selector()), ratio(counts.ratio_to_llc()));
            let cells =
                [count(counts.isel), count(counts.llc_selector), selector, count(counts.llc), llc];
            let name = format!("{}, {name}", machine.name);
            table.row(&name, &cells);
        }
        if !all.is_empty() {
            let mean = |of: fn(&Counts) -> f64| ratio(geometric_mean(all.iter().map(of)));
            let (selector, llc) = (mean(Counts::ratio_to_llc_selector), mean(Counts::ratio_to_llc));
            let cells = [String::new(), String::new(), selector, String::new(), llc];
            table.row(&format!("{}, geometric mean", machine.name), &cells);
        }
    }
    Ok(table.to_string())
}

//! Prints the guest instructions that the real programs execute, with `isel` and with llc.
//! Arguments choose programs by name.

use anyhow::{Result, ensure};
use isel_conformance::{Counts, MACHINES, real};

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let mut programs = real::all()?;
    if !wanted.is_empty() {
        programs.retain(|program| wanted.iter().any(|name| program.name.contains(name)));
        ensure!(!programs.is_empty(), "choose from sqlite, zlib and xxhash");
    }

    println!("| machine | program | isel | llc's selector | ratio | llc -O2 | ratio |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for machine in MACHINES {
        for program in programs.iter().filter(|program| program.suits(machine)) {
            let counts = Counts::measure(machine, program)?;
            println!(
                "| {} | {} | {} | {} | {:.3} | {} | {:.3} |",
                machine.name,
                program.name,
                counts.isel,
                counts.llc_selector,
                counts.ratio_to_llc_selector(),
                counts.llc,
                counts.ratio_to_llc(),
            );
        }
    }
    Ok(())
}

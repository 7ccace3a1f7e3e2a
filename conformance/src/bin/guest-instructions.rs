//! Prints the guest instructions that the real programs execute, with `isel` and with llc.
//! Arguments choose machines and programs by name.

use anyhow::{Result, ensure};
use isel_conformance::{Counts, MACHINES, real};

fn main() -> Result<()> {
    let (machines, programs): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| MACHINES.iter().any(|own| own.name == word));
    let is_wanted = |name: &str, words: &[String]| {
        words.is_empty() || words.iter().any(|word| name.contains(word))
    };
    ensure!(
        programs.iter().all(|name| ["sqlite", "zlib", "xxhash"].contains(&name.as_str())),
        "choose from the machines, and from sqlite, zlib and xxhash"
    );

    println!(
        "| machine | program | isel | in the runtime | llc's selector | ratio | llc -O2 | ratio |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for machine in MACHINES.iter().filter(|machine| is_wanted(machine.name, &machines)) {
        for program in real::measured(machine)?.iter().filter(|own| is_wanted(&own.name, &programs))
        {
            let counts = Counts::measure(machine, program)?;
            println!(
                "| {} | {} | {} | {:.1}% | {} | {:.3} | {} | {:.3} |",
                machine.name,
                program.name,
                counts.isel,
                100.0 * counts.runtime as f64 / counts.isel as f64,
                counts.llc_selector,
                counts.ratio_to_llc_selector(),
                counts.llc,
                counts.ratio_to_llc(),
            );
        }
    }
    Ok(())
}

//! Prints how much of LLVM's CodeGen tests each target takes. Arguments choose targets by name.

use anyhow::Result;
use isel_conformance::sweeps::codegen::SUITES;

const SAMPLE: usize = 200;

fn main() -> Result<()> {
    let names: Vec<_> = std::env::args().skip(1).collect();
    println!("| target | llc takes | finish | instructions against llc's |\n|---|--:|--:|--:|");
    for suite in SUITES
        .iter()
        .filter(|suite| names.is_empty() || names.iter().any(|name| name == suite.name))
    {
        let breadth = suite.breadth(SAMPLE)?;
        let share = 100.0 * breadth.finished as f64 / breadth.taken as f64;
        println!(
            "| `{}` | {} | {share:.0}% | {:.2}× |",
            suite.name, breadth.taken, breadth.instructions
        );
    }
    Ok(())
}

//! SQLite, zlib and xxHash print what their native builds print.

use std::process::ExitCode;

use isel_conformance::{Level, Program, real, trials};

fn main() -> anyhow::Result<ExitCode> {
    let scalar = real::all()?;
    let vectorized: Vec<Program> = scalar.iter().flat_map(Program::vectorized).collect();
    let mut programs = [scalar, vectorized, real::freestanding()?].concat();
    // Each build of SQLite takes over a minute.
    for program in programs.iter_mut().filter(|program| program.name.contains("sqlite")) {
        program.is_extra = program.is_scalar || program.level == Level::O3;
    }
    trials::run(programs)
}

//! SQLite, zlib and xxHash print what their native builds print.

use std::process::ExitCode;

use isel_conformance::{Program, real, trials};

fn main() -> anyhow::Result<ExitCode> {
    let scalar = real::all()?;
    let vectorized: Vec<Program> = scalar.iter().flat_map(Program::vectorized).collect();
    trials::run([scalar, vectorized].concat())
}

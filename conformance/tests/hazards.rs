//! Each hazard prints its expected output.

use std::process::ExitCode;

use isel_conformance::{hazards, trials};

fn main() -> anyhow::Result<ExitCode> {
    trials::run(hazards::all()?)
}

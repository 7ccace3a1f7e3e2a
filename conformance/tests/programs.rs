//! Each topic's program prints what its native build prints.

use std::process::ExitCode;

use isel_conformance::{topics, trials};

fn main() -> anyhow::Result<ExitCode> {
    trials::run([topics::all()?, topics::particulars()?].concat())
}

//! SQLite, zlib and xxHash print what their native builds print.

use std::process::ExitCode;

use isel_conformance::{real, trials};

fn main() -> anyhow::Result<ExitCode> {
    trials::run(real::all()?)
}

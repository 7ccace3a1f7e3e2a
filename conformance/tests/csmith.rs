//! Csmith's programs give the checksums of their native builds.

use std::process::ExitCode;

use isel_conformance::{csmith, trials};

fn main() -> anyhow::Result<ExitCode> {
    trials::run(csmith::first(csmith::count(30)?)?)
}

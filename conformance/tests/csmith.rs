//! Csmith's programs give the checksums of their native builds.

use std::process::ExitCode;

use anyhow::Context;
use isel_conformance::{csmith, trials};

fn main() -> anyhow::Result<ExitCode> {
    let count = match std::env::var("CSMITH_PROGRAMS") {
        Ok(count) => count.parse().context("CSMITH_PROGRAMS must be a number")?,
        Err(_) => 30,
    };
    trials::run(csmith::first(count)?)
}

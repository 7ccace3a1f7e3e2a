//! Random programs from Csmith.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::cache::cached;
use crate::cargo::own;
use crate::native;
use crate::program::{Level, Program, Source};
use crate::tool::{CSMITH, require, run};

const HEADERS: &str = "/usr/include/csmith";

/// Nearly all programs end within milliseconds, or never.
const NATIVE_LIMIT: Duration = Duration::from_secs(2);

/// How many programs `CSMITH_PROGRAMS` asks for.
pub fn count(default: usize) -> Result<usize> {
    match std::env::var("CSMITH_PROGRAMS") {
        Ok(count) => count.parse().context("CSMITH_PROGRAMS must be a number"),
        Err(_) => Ok(default),
    }
}

/// The first `count` programs that end natively, from seed 1 on, each at `-O1` and `-O2` without
/// vectors, and at `-O2` and `-O3` with them.
pub fn first(count: usize) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    let mut next = 1;
    while programs.len() < count {
        let seeds = next..next + count - programs.len();
        next = seeds.end;
        let batch: Result<Vec<_>> = seeds.into_par_iter().map(if_it_ends).collect();
        programs.extend(batch?.into_iter().flatten());
    }
    let levels = |(index, program): (usize, &Program)| {
        let scalar = Program { is_scalar: true, ..program.clone() };
        let vectorized = Program { is_extra: index % 4 != 0, ..program.clone() }.vectorized();
        [scalar.at_levels(&[Level::O1, Level::O2]), vectorized].concat()
    };
    Ok(programs.iter().enumerate().flat_map(levels).collect())
}

/// The program of one seed, which may never end.
pub fn program(seed: usize) -> Result<Program> {
    let headers = Path::new(HEADERS);
    require(headers.join("safe_math.h"), "libcsmith-dev")?;
    let version = csmith(&["--version"])?;
    let arguments = ["--no-argc", "--seed", &seed.to_string()];
    let file = cached(&format!("seed_{seed}.c"), (version, arguments), |file| {
        Ok(fs::write(file, csmith(&arguments)?)?)
    })?;
    let source = Source::outside(file).including(&own("support")).including(headers);
    let program = Program::new(format!("csmith/seed_{seed}"), vec![source]);
    Ok(Program { has_unaligned_pointers: true, ..program })
}

fn if_it_ends(seed: usize) -> Result<Option<Program>> {
    let program = program(seed)?;
    let output = native::output(&program, NATIVE_LIMIT).with_context(|| format!("seed {seed}"))?;
    Ok(output.map(|_| program))
}

/// Csmith leaves a file wherever it runs, and reads it the next time, so each call gets a folder.
fn csmith(arguments: &[&str]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    run(CSMITH.command()?.args(arguments).current_dir(&folder))
}

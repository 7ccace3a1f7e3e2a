//! The programs in `hazards/`. Each aims at one way in which selectors go wrong.

use anyhow::Result;

use crate::program::{Level, Oracle, Program, Source, VECTORS, c_files, stem};

const WITH_VECTORS: &[&str] = &["bitcast_lanes"];

/// Every hazard, at `-O1` and `-O2`.
pub fn all() -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for file in c_files("hazards")? {
        let name = stem(&file);
        if !VECTORS && WITH_VECTORS.contains(&name.as_str()) {
            continue;
        }
        let source = Source::own(&file).with_flags(["-ffp-contract=off"]);
        let program = Program {
            oracle: Oracle::File(file.with_extension("expected")),
            ..Program::new(format!("hazards/{name}"), vec![source])
        };
        programs.extend(program.at_levels(&[Level::O1, Level::O2]));
    }
    Ok(programs)
}

//! The programs in `hazards/`. Each aims at one way in which selectors go wrong.

use anyhow::Result;

use crate::program::{Level, Oracle, Program, Source, c_files, stem};

/// Every hazard, at `-O1`, `-O2` and `-O3`.
pub fn all() -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for file in c_files("hazards")? {
        let name = stem(&file);
        let source = Source::own(&file).with_flags(["-ffp-contract=off"]);
        let program = Program {
            oracle: Oracle::File(file.with_extension("expected")),
            ..Program::new(format!("hazards/{name}"), vec![source])
        };
        programs.extend(program.at_levels(&[Level::O1, Level::O2, Level::O3]));
    }
    Ok(programs)
}

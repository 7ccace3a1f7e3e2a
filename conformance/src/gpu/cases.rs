//! The small inputs in `gpu/`, the opcodes that each must select, and the list of instructions.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{Gpu, Opcodes, Selection};
use crate::cargo::own;
use crate::steps::{Row, table};

/// The opcodes that every target has.
const GENERIC: &[&str] = &["COPY", "PHI", "IMPLICIT_DEF", "REG_SEQUENCE", "INSERT_SUBREG"];

/// A row of `expected.tsv`.
pub struct Case {
    pub file: String,
    pub cpu: String,
    pub opcodes: Opcodes,
}

/// A row of `instructions.tsv`.
pub struct Instruction {
    pub opcode: String,
    cpus: String,
    /// Why no input selects it.
    pub excuse: Option<String>,
}

fn rows(gpu: &Gpu, name: &str) -> Result<Vec<Row>> {
    table(&Path::new("gpu").join(gpu.name).join(name))
}

pub fn cases(gpu: &Gpu) -> Result<Vec<Case>> {
    let case = |row: Row| Case {
        file: row["file"].clone(),
        cpu: row["cpu"].clone(),
        opcodes: row["opcodes"].split(' ').map(str::to_owned).collect(),
    };
    Ok(rows(gpu, "expected.tsv")?.into_iter().map(case).collect())
}

pub fn instructions(gpu: &Gpu) -> Result<Vec<Instruction>> {
    let instruction = |row: Row| Instruction {
        opcode: row["opcode"].clone(),
        cpus: row["cpus"].clone(),
        excuse: Some(row["why no input selects it"].clone()).filter(|why| !why.is_empty()),
    };
    Ok(rows(gpu, "instructions.tsv")?.into_iter().map(instruction).collect())
}

/// llc does not check that a CPU has the instructions that it is given.
pub fn require_known(gpu: &Gpu, cpu: &str, opcodes: &Opcodes) -> Result<()> {
    let instructions = instructions(gpu)?;
    for opcode in opcodes.iter().filter(|opcode| !GENERIC.contains(&opcode.as_str())) {
        let has = |known: &Instruction| {
            known.opcode == *opcode && known.cpus.split(' ').any(|own| own == cpu || own == "all")
        };
        ensure!(instructions.iter().any(has), "{cpu} has no {opcode}");
    }
    Ok(())
}

/// Selects one of the inputs. `purpose` keeps the files of tests that run at once apart.
pub fn select(gpu: &Gpu, file: &str, cpu: &str, purpose: &str) -> Result<Selection> {
    let name = format!("{purpose}/{}", file.trim_end_matches(".ll"));
    gpu.select(&own(&format!("gpu/{}/{file}", gpu.name)), cpu, &name)
}

impl Case {
    /// It must select its opcodes, and llc must finish it. Gives the MIR.
    pub fn check(&self, gpu: &Gpu) -> Result<String> {
        let (mir, opcodes) = match select(gpu, &self.file, &self.cpu, "case")? {
            Selection::Selected { mir, opcodes } => (mir, opcodes),
            Selection::Refused(error) => bail!("{}:{error}", self.file),
        };
        let missing: Vec<_> = self.opcodes.difference(&opcodes).collect();
        ensure!(missing.is_empty(), "{} lacks {missing:?}", mir.display());
        gpu.finish(&mir, &opcodes, &self.cpu)?;
        gpu.finish_in_other_ways(&mir, &opcodes, &self.cpu)?;
        Ok(fs::read_to_string(mir)?)
    }
}

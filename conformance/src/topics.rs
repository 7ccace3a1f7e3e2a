//! The programs in `programs/`, one for each topic of the IR.
//!
//! A line `// build: WORDS` or `// build NAME: WORDS` in a C file asks for one build of it, and
//! `docs/testing.md` lists the words. An IR file beside it, of the same name, is linked in.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::cargo::own;
use crate::machine::{MACHINES, X86_64_V3};
use crate::program::{Level, Linkage, Program, Source, c_files, stem};
use crate::selection::Selection;

/// Every build of every topic, at `-O0`, `-O1` and `-O2`, and for x86-64-v3 at `-O3`.
pub fn all() -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for file in c_files("programs")? {
        let text = fs::read_to_string(&file)?;
        let builds = builds(&file, &text).with_context(|| file.display().to_string())?;
        for program in builds {
            programs.extend(program.at_levels(&[Level::O0, Level::O1, Level::O2]));
            programs.extend(
                Program { machine: Some(X86_64_V3.name), ..program }.at_levels(&[Level::O3]),
            );
        }
    }
    Ok(programs)
}

/// The programs in `particulars/MACHINE/`, each about something that only that machine has.
pub fn particulars() -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for machine in MACHINES.iter().filter(|machine| own("particulars").join(machine.name).exists())
    {
        for file in c_files(&format!("particulars/{}", machine.name))? {
            let text = fs::read_to_string(&file)?;
            let selects = Selection::asked_by(&text).with_context(|| file.display().to_string())?;
            programs.extend(builds(&file, &text)?.into_iter().map(|program| Program {
                name: program.name.replace("programs/", "particulars/"),
                machine: Some(machine.name),
                level: machine.level,
                selects: Some(selects.clone()),
                ..program
            }));
        }
    }
    Ok(programs)
}

fn builds(file: &Path, text: &str) -> Result<Vec<Program>> {
    let mut lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("// build")).collect();
    if lines.is_empty() {
        lines.push(":");
    }
    lines.into_iter().map(|line| build(file, line)).collect()
}

fn build(file: &Path, line: &str) -> Result<Program> {
    let (variant, words) = line.split_once(':').context("a build line needs a colon")?;
    let name = format!("programs/{}{}", stem(file), variant.replace(' ', "-"));
    let mut program = Program::new(name, Vec::new());
    let mut source = Source::own(file).with_flags(["-ffp-contract=off", "-fno-math-errno"]);
    let mut has_peer = false;
    for word in words.split_whitespace() {
        match word {
            "hosted" => program.linkage = Linkage::Hosted,
            "pie" => program.linkage = Linkage::Pie,
            "shared" => program.linkage = Linkage::Shared,
            "peer" => has_peer = true,
            _ if word.starts_with('-') => source.flags.push(word.into()),
            _ if is_feature(word) => program.features.push(word.into()),
            _ => bail!("unknown word `{word}` in a build line"),
        }
    }
    if has_peer {
        let peer = source.clone().with_flags(["-DPEER"]);
        program.sources.push(Source { peer: true, ..peer });
    }
    program.sources.push(source);
    let ir = file.with_extension("ll");
    if ir.exists() {
        program.sources.push(Source::own(ir));
    }
    Ok(program)
}

fn is_feature(word: &str) -> bool {
    let mut machines = MACHINES.iter();
    machines.any(|machine| machine.feature_flag(word).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_build_line_makes_a_program() {
        let text = "// build: peer\n// build fast: shared lse -DFAST\nint x;";
        let [plain, fast] = &builds(Path::new("a.c"), text).unwrap()[..] else {
            panic!("expected two programs");
        };
        assert_eq!(plain.name, "programs/a");
        assert!(plain.sources[0].peer && !plain.sources[1].peer);
        assert_eq!(fast.name, "programs/a-fast");
        assert_eq!(fast.linkage, Linkage::Shared);
        assert_eq!(fast.features, ["lse"]);
        assert_eq!(fast.sources[0].flags.last().unwrap(), "-DFAST");
    }

    #[test]
    fn a_misspelled_word_is_an_error() {
        let error = builds(Path::new("a.c"), "// build: hostde").unwrap_err();
        assert_eq!(error.to_string(), "unknown word `hostde` in a build line");
    }
}

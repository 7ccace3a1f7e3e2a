//! The crate on disk. An import owns `src/llvm/`, `src/lib.rs` and the report, and writes the rest
//! only where it is missing.

use super::draft::Sets;
use super::manifest;
use crate::ImportError;
use crate::machine::Machine;
use crate::machine::transforms::{Input, Transform};
use crate::names::{identifier, remark};
use crate::output::draft::spell_place;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

pub const OWN: &str = "src/own.rs";
pub const REPORT: &str = "left-out.txt";
const GENERATED: &str = "src/llvm";
const LIBRARY: &str = "src/lib.rs";
const MARK: &str =
    "// Written by `isel import`, which replaces this file only while it is unchanged: ";

const OWN_TEMPLATE: &str = "\
//! What LLVM has in C++. After a change to what this file declares, import again.
//!
//! An item here takes the place of LLVM's of the same name. A `fragment` stands for a complex
//! pattern, a `PatFrag` or a node. A `pub fn NAME(c: Const) -> bool` stands for a leaf's predicate,
//! and a `pub fn NAME(c: Const) -> Const` for a transform.

isel_macros::patterns! { own:
    // To come: `architectures`, `byte_order`, `stack`, `reserved`, a `convention`, and rules for
    // constants, addresses, calls and returns.
}
";

fn failure(path: &Path) -> impl Fn(io::Error) -> ImportError {
    move |error| ImportError::Io { path: path.to_owned(), error }
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.replace('\r', "").as_bytes()))
}

fn marked(text: &str) -> String {
    format!("{MARK}{}\n{text}", checksum(text))
}

/// A link counts, also if it leads nowhere.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Fails if an import would overwrite the user's work.
pub fn check(folder: &Path) -> Result<(), ImportError> {
    if is_there(folder) && !folder.is_dir() {
        return Err(failure(folder)(io::ErrorKind::NotADirectory.into()));
    }
    let mut files = vec![folder.join(LIBRARY)];
    if folder.join(GENERATED).exists() {
        let entries = fs::read_dir(folder.join(GENERATED))
            .and_then(|all| all.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>());
        files.extend(entries.map_err(failure(&folder.join(GENERATED)))?);
    } else if folder.join("Cargo.toml").exists() && !files[0].exists() {
        return Err(ImportError::WouldOverwrite(folder.join("Cargo.toml")));
    }
    for file in files.into_iter().filter(|file| is_there(file)) {
        let text = String::from_utf8_lossy(&fs::read(&file).map_err(failure(&file))?).into_owned();
        let (first, rest) =
            text.trim_start_matches('\u{feff}').split_once('\n').unwrap_or_default();
        if first.trim_end().strip_prefix(MARK) != Some(&checksum(rest)) {
            return Err(ImportError::WouldOverwrite(file));
        }
    }
    Ok(())
}

/// The user's file, or what it starts as.
pub fn read_own(folder: &Path) -> Result<String, ImportError> {
    let own = folder.join(OWN);
    if is_there(&own) {
        fs::read_to_string(&own).map_err(failure(&own))
    } else {
        Ok(OWN_TEMPLATE.to_owned())
    }
}

fn transforms(sets: &Sets) -> String {
    let mut text = "//! The transforms of constants.\n\n#![allow(dead_code, non_snake_case, unused_comparisons, unused_parens, unused_variables, clippy::all)]\n\npub use isel_core::Const;\n".to_owned();
    for (record, Transform { input, name, body }) in &sets.transforms {
        let parameter = match input {
            Input::Constant => "c: Const",
            Input::Cpu(_) => "cpu: isel_core::guard::Cpu",
        };
        let place = spell_place(*record);
        text.extend(body.as_ref().map(|body| {
            format!("\n// {place}\npub fn {name}({parameter}) -> Const {{\n    {body}\n}}\n")
        }));
    }
    text
}

/// The target's name, as the command and the crate have it.
pub fn name_of(machine: &Machine) -> String {
    identifier(machine.target.name).to_lowercase()
}

/// Each file's path within the folder, its text, and whether it replaces one that is there.
fn files(machine: &Machine, sets: &Sets, report: &str) -> Vec<(PathBuf, String, bool)> {
    let (name, included) = (name_of(machine), &sets.files[..sets.files.len() - 1]);
    let own = machine.own.sets.iter().map(|set| format!("own::{set}"));
    let paths = own.chain(included.iter().map(|file| format!("llvm::{0}::{0}", file.name)));
    let mode = machine
        .mode
        .0
        .map_or(String::new(), |mode| format!(", in the hardware mode `{}`", remark(mode.name)));
    let reads_cpu = sets.transforms.iter().any(|(_, transform)| transform.input != Input::Constant);
    let names = if reads_cpu { "\n    #[names(names)]" } else { "" };
    let library = format!(
        "//! LLVM's target `{}`{mode}.\n\n#![recursion_limit = \"512\"]\n\n#[rustfmt::skip]\nmod llvm;\nmod own;\n\n\
         isel_macros::target! {{\n    #[under_construction]{names}\n    pub static {} = \"{name}\" {{\n{}    }}\n}}\n",
        remark(machine.target.name),
        name.to_uppercase(),
        String::from_iter(paths.map(|path| format!("        {path},\n"))),
    );
    let modules =
        String::from_iter(included.iter().map(|file| format!("pub mod {};\n", file.name)));
    let main = format!(
        "fn main() -> std::process::ExitCode {{\n    isel_cli::run(&[&isel_{name}::{}])\n}}\n",
        name.to_uppercase()
    );
    let generated = |file: &str, text: String| {
        (Path::new(GENERATED).join(file).with_extension("rs"), marked(&text), true)
    };
    let mut files = vec![
        ("Cargo.toml".into(), manifest::text(&name), false),
        ("src/main.rs".into(), main, false),
        (OWN.into(), machine.own.text.clone(), false),
        (LIBRARY.into(), marked(&library), true),
        (REPORT.into(), report.to_owned(), true),
        generated(
            "mod",
            format!(
                "//! What is imported.\n\n#![allow(unused_imports)]\n\n{modules}pub mod transforms;\n"
            ),
        ),
        generated("transforms", transforms(sets)),
    ];
    files.extend(sets.files.iter().map(|file| {
        let uses = "use super::transforms::*;\nuse crate::own::*;";
        generated(
            &file.name,
            format!(
                "//! {}\n\n{uses}\n\nisel_macros::patterns! {{ {}}}\n",
                file.title,
                file.input()
            ),
        )
    }));
    files
}

/// All is written beside its place first, and then moved there.
pub fn write(
    folder: &Path,
    machine: &Machine,
    sets: &Sets,
    report: &str,
) -> Result<(), ImportError> {
    // An import takes long enough for the user to edit a file meanwhile.
    check(folder)?;
    let attempt = || -> io::Result<()> {
        let folder = std::path::absolute(folder)?;
        let near = folder.ancestors().find(|it| it.exists()).unwrap_or(&folder);
        let staging = tempfile::Builder::new().prefix(".isel-").tempdir_in(near)?;
        let (new, mut files) = (staging.path().join("new"), files(machine, sets, report));
        files.retain(|(path, _, replaces)| *replaces || !is_there(&folder.join(path)));
        fs::create_dir_all(new.join(GENERATED))?;
        files.iter().try_for_each(|(path, text, _)| fs::write(new.join(path), text))?;
        if !folder.exists() {
            return fs::create_dir_all(folder.parent().unwrap_or(near))
                .and_then(|()| fs::rename(new, &folder));
        }
        fs::create_dir_all(folder.join("src"))?;
        let others = files.iter().map(|file| &*file.0).filter(|path| !path.starts_with(GENERATED));
        let mut moves = Vec::new();
        for (number, path) in others.chain([Path::new(GENERATED)]).enumerate() {
            let (from, to) = (new.join(path), folder.join(path));
            if to.exists() && to.is_dir() == from.is_dir() {
                moves.push((to.clone(), staging.path().join(number.to_string())));
            }
            moves.push((from, to));
        }
        move_all_or_none(&moves)
    };
    attempt().map_err(failure(folder))
}

fn move_all_or_none(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    moves.iter().enumerate().try_for_each(|(done, (from, to))| {
        fs::rename(from, to).inspect_err(|_| {
            moves[..done].iter().rev().for_each(|(from, to)| _ = fs::rename(to, from))
        })
    })
}

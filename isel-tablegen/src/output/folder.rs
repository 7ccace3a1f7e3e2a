//! The crate on disk. An import owns `src/llvm/`, `src/lib.rs` and the report, and writes the rest
//! only where it is missing.

use super::draft::Sets;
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

/// The user's file, or what it starts as. Fails if an import would overwrite the user's work.
pub fn read_own(folder: &Path) -> Result<String, ImportError> {
    let mut files = vec![folder.join(LIBRARY)];
    if folder.join(GENERATED).exists() {
        let entries = fs::read_dir(folder.join(GENERATED))
            .and_then(|all| all.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>());
        files.extend(entries.map_err(failure(&folder.join(GENERATED)))?);
    } else if folder.join("Cargo.toml").exists() && !files[0].exists() {
        return Err(ImportError::WouldOverwrite(folder.join("Cargo.toml")));
    }
    for file in files.into_iter().filter(|file| file.exists()) {
        let text = String::from_utf8_lossy(&fs::read(&file).map_err(failure(&file))?).into_owned();
        let (first, rest) =
            text.trim_start_matches('\u{feff}').split_once('\n').unwrap_or_default();
        if first.trim_end().strip_prefix(MARK) != Some(&checksum(rest)) {
            return Err(ImportError::WouldOverwrite(file));
        }
    }
    let own = folder.join(OWN);
    if own.exists() {
        fs::read_to_string(&own).map_err(failure(&own))
    } else {
        Ok(OWN_TEMPLATE.to_owned())
    }
}

/// Each crate comes from beside this one, if the command was built from a checkout.
fn dependency(name: &str, rest: &str) -> String {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name);
    let path = beside.to_str().filter(|_| beside.join("Cargo.toml").exists());
    let path =
        path.map_or(String::new(), |path| format!(", path = {}", serde_json::Value::from(path)));
    format!("{name} = {{ version = \"={}\"{path}{rest} }}\n", env!("CARGO_PKG_VERSION"))
}

fn manifest(name: &str) -> String {
    let dependencies = [
        dependency("isel-cli", ", default-features = false"),
        dependency("isel-core", ""),
        dependency("isel-macros", ""),
    ];
    format!(
        "[package]\nname = \"isel-{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n{}",
        dependencies.concat()
    )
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
        ("Cargo.toml".into(), manifest(&name), false),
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
    let attempt = || -> io::Result<()> {
        let folder = std::path::absolute(folder)?;
        let near = folder.ancestors().find(|it| it.exists()).unwrap_or(&folder);
        let staging = tempfile::Builder::new().prefix(".isel-").tempdir_in(near)?;
        let (new, mut files) = (staging.path().join("new"), files(machine, sets, report));
        files.retain(|(path, _, replaces)| *replaces || !folder.join(path).exists());
        fs::create_dir_all(new.join(GENERATED))?;
        files.iter().try_for_each(|(path, text, _)| fs::write(new.join(path), text))?;
        if !folder.exists() {
            return fs::create_dir_all(folder.parent().unwrap_or(near))
                .and_then(|()| fs::rename(new, &folder));
        }
        fs::create_dir_all(folder.join("src"))?;
        if folder.join(GENERATED).exists() {
            fs::rename(folder.join(GENERATED), staging.path().join("old"))?;
        }
        let others = files.iter().map(|file| &*file.0).filter(|path| !path.starts_with(GENERATED));
        others
            .chain([Path::new(GENERATED)])
            .try_for_each(|path| fs::rename(new.join(path), folder.join(path)))
    };
    attempt().map_err(failure(folder))
}

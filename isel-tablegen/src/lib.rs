//! Imports a target from LLVM's TableGen descriptions, as a crate of isel's patterns.
//!
//! ```no_run
//! let json = std::fs::read("LoongArch.json")?; // from `llvm-tblgen --dump-json`
//! let summary = isel_tablegen::import(&json, "loongarch".as_ref(), None)?;
//! println!("{summary}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `records` reads the JSON. `machine` and `pattern` find the declarations and the typed trees in it,
//! `translate` makes rules of those, and `output` has the pattern compiler judge them.

mod cause;
mod cpp;
mod machine;
mod names;
mod output;
mod own;
mod pattern;
mod records;
mod translate;

pub use cause::{Cause, CauseKind};
pub use output::report::Summary;

use machine::Machine;
use machine::instructions::Instructions;
use machine::types::Mode;
use output::draft::Draft;
use output::origins::Origins;
use output::{folder, judge, report};
use own::Own;
use pattern::infer::Inference;
use records::Records;
use std::path::{Path, PathBuf};
use translate::Translation;

/// Why nothing was imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The input is malformed, or other JSON.
    #[error("this is not what `llvm-tblgen --dump-json` writes: {0}")]
    NotTableGen(String),
    /// The records are no target, or one that isel cannot declare.
    #[error("this cannot be imported: {0}")]
    Unsupported(String),
    /// The hardware mode that was asked for is none of these.
    #[error("there is no such hardware mode; the modes are: {}", .0.join(", "))]
    UnknownMode(Vec<String>),
    /// The user's file has a syntax error, which this text names with its place.
    #[error("{0}")]
    Own(String),
    /// This file is the user's, or has been edited since it was imported.
    #[error("{} is not as an import left it; move your changes to {}, or name another folder", .0.display(), folder::OWN)]
    WouldOverwrite(PathBuf),
    /// The folder cannot be read or written.
    #[error("cannot use {}: {error}", .path.display())]
    Io {
        /// The file or the folder.
        path: PathBuf,
        /// What the system said.
        error: std::io::Error,
    },
}

/// Writes the target in `json` to `folder`, with what the `src/own.rs` there supplies.
///
/// `mode` names one of the target's `HwMode`s. The default is that with the widest types.
pub fn import(json: &[u8], folder: &Path, mode: Option<&str>) -> Result<Summary, ImportError> {
    folder::check(folder)?;
    let place = |line, column| format!("{}:{line}:{column}", folder.join(folder::OWN).display());
    let own = Own::read(&folder::read_own(folder)?).map_err(|(span, message)| {
        ImportError::Own(format!(
            "{}: {message}",
            place(span.start().line, span.start().column + 1)
        ))
    })?;
    // This follows a byte order mark: a redirection in Windows PowerShell writes UTF-16.
    let (json, encoding, is_malformed) = encoding_rs::UTF_8.decode(json);
    if is_malformed {
        return Err(ImportError::NotTableGen(format!("it is not valid {}", encoding.name())));
    }
    let records = Records::read(&json).map_err(ImportError::NotTableGen)?;
    let unsupported = |reason: &str| ImportError::Unsupported(reason.to_owned());
    let target = records
        .of_class("Target")
        .next()
        .ok_or_else(|| unsupported("it has no `Target`; dump the target's top file"))?;
    let mode = match mode {
        None => Mode::widest(&records),
        Some(name) => Mode(Some(
            records.of_class("HwMode").find(|mode| mode.name == name).ok_or_else(|| {
                ImportError::UnknownMode(
                    records.of_class("HwMode").map(|mode| mode.name.to_owned()).collect(),
                )
            })?,
        )),
    };

    let instructions = Instructions::new(&records);
    let patterns = pattern::read(&records, &instructions);
    let mut inference = Inference::new(&records, mode, &instructions);
    let facts = pattern::facts::read(&patterns, &inference, &own)
        .ok_or_else(|| unsupported("no class holds an integer of 8 to 64 bits"))?;
    let machine = Machine::new(target, mode, &own, facts, &instructions);
    inference.pointer = records.find(&machine.pointer().to_string()).map(|ty| ty.name);

    let places = Vec::from_iter(patterns.iter().map(|pattern| pattern.record));
    let origins = Origins::new(&places, instructions.all.iter().map(|own| own.record));
    let others = records
        .of_class("HwMode")
        .map(|other| Inference::new(&records, Mode(Some(other)), &instructions));
    let inferences = Vec::from_iter([inference].into_iter().chain(others));
    let translation =
        Translation::new(machine, patterns, &inferences, |record| origins.set_of(record));
    let mut draft = Draft::new(translation, origins);
    let (sets, errors) = judge::run(&mut draft)?;

    let machine = &draft.translation.machine;
    let (mut summary, text) = report::write(&draft, &sets, folder::name_of(machine));
    summary.errors =
        errors.iter().map(|it| format!("{}: {}", place(it.line, it.column), it.message)).collect();
    folder::write(folder, machine, &sets, &text)?;
    Ok(summary)
}

//! Output that appears whole or not at all.

use anyhow::{Context, Result};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Nothing reaches the destination before [`Output::commit`].
pub enum Output {
    Standard(Vec<u8>),
    /// A file beside the destination, which takes its place.
    Replacing(PathBuf, NamedTempFile),
    /// For a link, a device or a pipe, which must stay what it is.
    Through(PathBuf, Vec<u8>),
}

impl Output {
    /// No path, or `-`, is standard output.
    pub fn open(path: Option<&Path>) -> Result<Output> {
        let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
            return Ok(Output::Standard(Vec::new()));
        };
        let existing = fs::symlink_metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Output::Through(path.into(), Vec::new()));
        }
        let file = replacement(path, existing).with_context(|| cannot_write(path))?;
        Ok(Output::Replacing(path.into(), file))
    }

    pub fn commit(self) -> Result<()> {
        match self {
            Output::Standard(text) => {
                let mut out = io::stdout().lock();
                let written = out.write_all(&text).and_then(|()| out.flush());
                written.context("cannot write to standard output")
            }
            Output::Replacing(path, file) => {
                let renamed = file.persist(&path).map_err(|failure| failure.error);
                renamed.map(drop).with_context(|| cannot_write(&path))
            }
            Output::Through(path, text) => {
                fs::write(&path, text).with_context(|| cannot_write(&path))
            }
        }
    }
}

/// A temporary file with the permissions that writing to `path` itself would leave.
fn replacement(path: &Path, existing: Option<fs::Metadata>) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let file =
        tempfile::Builder::new().prefix(".isel-").make_in(folder, |at| fs::File::create_new(at))?;
    #[cfg(unix)]
    crate::interrupt::remove_if_interrupted(file.path())?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Output::Standard(text) | Output::Through(_, text) => text.write(bytes),
            Output::Replacing(_, file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

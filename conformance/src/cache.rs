//! Keeps what does not depend on `isel` from one run to the next.

use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3;

use crate::cargo::target_folder;

/// Returns the file `name` that belongs to `key`. The first caller has `make` write it, in a
/// folder of its own, while other threads and processes wait.
pub(crate) fn cached(
    name: &str,
    key: impl Hash,
    make: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let mut hasher = Xxh3::new();
    key.hash(&mut hasher);
    let entry = format!("conformance/cache/{name}-{:016x}", hasher.digest());
    let folder = target_folder()?.join(entry);
    fs::create_dir_all(&folder)?;

    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    let (file, done) = (folder.join(name), folder.join("done"));
    if !done.exists() {
        make(&file)?;
        File::create(done)?;
    }
    Ok(file)
}

/// Reads a file, and names it in the error.
pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

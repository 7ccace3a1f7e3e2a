//! Keeps what outside tools made from one run to the next, by the content of their input.

use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;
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

/// Returns the value of this `kind` that belongs to `key`. It is lighter than [`cached`], for the
/// thousands of steps of a sweep. Errors are not kept.
pub(crate) fn remembered<T: Serialize + DeserializeOwned>(
    kind: &str,
    key: impl Hash,
    find: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut hasher = Xxh3::new();
    key.hash(&mut hasher);
    let folder = target_folder()?.join("conformance/cache").join(kind);
    let file = folder.join(format!("{:032x}", hasher.digest128()));
    if let Some(value) = fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
        return Ok(value);
    }
    let value = find()?;
    fs::create_dir_all(&folder)?;
    let unfinished = NamedTempFile::new_in(folder)?;
    fs::write(&unfinished, serde_json::to_vec(&value)?)?;
    unfinished.persist(file)?;
    Ok(value)
}

/// Reads a file, and names it in the error.
pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

//! What cargo provides: the target folder, the `isel` command and outside sources.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use crate::tool::run;

/// A file or folder of this crate.
pub(crate) fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The `isel` command: the one that `ISEL` names, or else a release build of this workspace.
pub fn isel_binary() -> Result<&'static Path> {
    static BINARY: LazyLock<Result<PathBuf>> =
        LazyLock::new(|| named_or_built("ISEL", &["--release", "-pisel-cli"], "release/isel"));
    share(&BINARY)
}

/// The same for the tutorial's target, with `ISEL_EXAMPLE`.
pub(crate) fn example_binary() -> Result<&'static Path> {
    static BINARY: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
        named_or_built("ISEL_EXAMPLE", &["--release", "-pisel-riscv"], "release/isel-riscv")
    });
    share(&BINARY)
}

fn named_or_built(variable: &str, options: &[&str], built: &str) -> Result<PathBuf> {
    if let Some(binary) = env::var_os(variable) {
        return Ok(binary.into());
    }
    run(cargo("build", "Cargo.toml").args(options))?;
    Ok(target_folder()?.join(built))
}

pub(crate) fn target_folder() -> Result<&'static Path> {
    static FOLDER: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
        let workspace = metadata("Cargo.toml", "--no-deps")?;
        let folder = workspace["target_directory"].as_str();
        Ok(folder.context("cargo names no target folder")?.into())
    });
    share(&FOLDER)
}

/// Fetches a crate that `sources/Cargo.toml` pins, and returns its folder.
pub fn fetch(name: &str) -> Result<PathBuf> {
    let sources = metadata("sources/Cargo.toml", "--locked")?;
    let mut packages = sources["packages"].as_array().into_iter().flatten();
    let folder = packages
        .find(|package| package["name"] == name)
        .and_then(|package| Path::new(package["manifest_path"].as_str()?).parent())
        .with_context(|| format!("sources/Cargo.toml does not pin {name}"))?;
    Ok(folder.into())
}

fn metadata(manifest: &str, option: &str) -> Result<Value> {
    let json = run(cargo("metadata", manifest).args(["--format-version=1", option]))?;
    Ok(serde_json::from_slice(&json)?)
}

pub(crate) fn cargo(action: &str, manifest: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    // A relative CARGO_TARGET_DIR means the workspace's root, but tests start in this crate.
    command.current_dir(own(".."));
    command.args([action, "--manifest-path"]).arg(own(manifest));
    command
}

pub(crate) fn share(path: &Result<PathBuf>) -> Result<&Path> {
    path.as_deref().map_err(|error| anyhow!("{error:#}"))
}

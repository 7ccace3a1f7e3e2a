//! Crates that `isel import` makes of TableGen's descriptions.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;

use crate::cargo::{isel_binary, own, share, target_folder};
use crate::tablegen::dump;
use crate::tool::run;

pub struct Imported {
    pub folder: PathBuf,
    /// What the command printed.
    pub output: String,
}

/// Imports a description afresh, into the folder of this name. `own` is the text of its `src/own.rs`.
pub fn import(description: &Path, name: &str, supplied: Option<&str>) -> Result<Imported> {
    let folder = target_folder()?.join("conformance/imported").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    if let Some(text) = supplied {
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join("src/own.rs"), text)?;
    }
    let mut isel = Command::new(isel_binary()?);
    let output = run(isel.arg("import").arg(dump(description)?).arg("-o").arg(&folder))?;
    fs::copy(own("../Cargo.lock"), folder.join("Cargo.lock"))?;
    Ok(Imported { folder, output: String::from_utf8(output)? })
}

impl Imported {
    /// All imported crates share the builds of their dependencies.
    pub fn cargo(&self, action: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.folder).args([action, "--offline", "--target-dir", "../target"]);
        cargo
    }

    /// Builds the crate's command, whose name has that of the target.
    pub fn command(&self, target: &str) -> Result<PathBuf> {
        run(&mut self.cargo("build"))?;
        let command = self.folder.join("isel");
        fs::copy(self.folder.join(format!("../target/debug/isel-{target}")), &command)?;
        Ok(command)
    }
}

pub(crate) fn loongarch_binary() -> Result<&'static Path> {
    static BINARY: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
        let supplied = fs::read_to_string(own("../examples/loongarch/src/own.rs"))?;
        import("LoongArch/LoongArch.td".as_ref(), "example", Some(&supplied))?.command("loongarch")
    });
    share(&BINARY)
}

//! The Rust files of a target's crate.

use anyhow::{Context, Error, Result, anyhow};
use isel_compiler::export::{Export, export};
use isel_compiler::offline::inputs_of;
use proc_macro2::TokenStream;
use std::fs;
use std::path::{Path, PathBuf};

/// Each file's path within the `src` folder, and its text.
pub struct Sources(Vec<(PathBuf, String)>);

impl Sources {
    pub fn read(src: &Path) -> Result<Sources> {
        let (mut files, mut folders) = (Vec::new(), vec![src.to_owned()]);
        while let Some(folder) = folders.pop() {
            let entries = folder.read_dir();
            for entry in entries.with_context(|| format!("cannot list {}", folder.display()))? {
                let path = entry?.path();
                if path.is_dir() {
                    folders.push(path);
                } else {
                    files.push((path.strip_prefix(src)?.to_owned(), fs::read_to_string(&path)?));
                }
            }
        }
        Ok(Sources(files))
    }

    /// Runs the pattern compiler on the macros in the files.
    pub fn compile(&self) -> Result<Export> {
        let (mut sets, mut headers) = (Vec::new(), Vec::new());
        let is_rust = |path: &Path| path.extension().is_some_and(|ending| ending == "rs");
        for (path, text) in self.0.iter().filter(|file| is_rust(&file.0)) {
            let tokens = text.parse::<TokenStream>();
            let tokens = tokens.map_err(|error| anyhow!("{}: {error}", path.display()))?;
            let own = inputs_of("patterns", tokens.clone());
            sets.extend(own.into_iter().map(|set| (module_of(path), set)));
            if path == Path::new("lib.rs") {
                headers = inputs_of("target", tokens);
            }
        }
        export(headers.pop().context("lib.rs has no `target!`")?, sets).map_err(Error::msg)
    }

    /// Writes the files, changed by `edit`, with `appendix` at the end of `lib.rs`.
    pub fn copy_to(&self, src: &Path, edit: impl Fn(&str) -> String, appendix: &str) -> Result<()> {
        for (path, text) in &self.0 {
            let end = if path == Path::new("lib.rs") { appendix } else { "" };
            let copy = src.join(path);
            fs::create_dir_all(copy.parent().unwrap_or(src))?;
            fs::write(copy, edit(text) + end)?;
        }
        Ok(())
    }
}

fn module_of(file: &Path) -> Vec<String> {
    let file = file.with_extension("");
    let names = file.iter().filter(|&name| name != "lib" && name != "mod");
    names.map(|name| name.to_string_lossy().into_owned()).collect()
}

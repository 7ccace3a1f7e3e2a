//! Sources that Debian ships, unpacked into the cache.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache::cached;
use crate::tool::{Tool, require, run};

const APT: Tool = Tool::new("apt-get", "apt");
const TAR: Tool = Tool::new("tar", "tar");
const XZ: Tool = Tool::new("xz", "xz-utils");

const LLVM: &str = "llvm-toolchain-19";

fn llvm_archive() -> Result<PathBuf> {
    cached("llvm.tar.xz", LLVM, |file| {
        let download = tempfile::tempdir_in(file.parent().context("the cache has folders")?)?;
        let archive = download_source(LLVM, download.path())
            .with_context(|| format!("cannot fetch Debian's source package {LLVM}"))?;
        Ok(fs::rename(archive, file)?)
    })
}

/// LLVM 19's `llvm/test/CodeGen`.
pub(crate) fn llvm_codegen_tests() -> Result<PathBuf> {
    cached("llvm-codegen", LLVM, |folder| {
        unpack(&llvm_archive()?, "llvm/test/CodeGen", &[""], folder)
    })
}

/// The `.td` files in LLVM 19's `llvm/include` and `llvm/lib/Target`.
pub(crate) fn llvm_descriptions() -> Result<PathBuf> {
    const FILES: &[&str] =
        &["/include/*/*/*.td", "/include/*/*/*/*.td", "/lib/Target/*/*.td", "/lib/Target/*/*/*.td"];
    cached("llvm-descriptions", LLVM, |folder| unpack(&llvm_archive()?, "llvm", FILES, folder))
}

/// GCC 12's `gcc.c-torture/execute`.
pub(crate) fn gcc_torture_tests() -> Result<PathBuf> {
    part_of_gcc("gcc-torture", "gcc/testsuite/gcc.c-torture/execute")
}

/// All of zlib, with its build files and tests.
pub fn zlib_project() -> Result<PathBuf> {
    part_of_gcc("zlib-project", "zlib")
}

fn part_of_gcc(name: &str, part: &str) -> Result<PathBuf> {
    const ARCHIVE: &str = "/usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz";
    require(ARCHIVE, "gcc-12-source")?;
    cached(name, ARCHIVE, |folder| unpack(Path::new(ARCHIVE), part, &[""], folder))
}

/// Unpacks one folder of an archive that has everything under one top folder, or those of its
/// `files` that are named.
fn unpack(archive: &Path, part: &str, files: &[&str], folder: &Path) -> Result<()> {
    XZ.command()?;
    fs::create_dir_all(folder)?;
    let mut tar = TAR.command()?;
    tar.arg("-xJf").arg(archive).arg("-C").arg(folder);
    tar.arg(format!("--strip-components={}", 1 + part.split('/').count()));
    tar.args(["--wildcards", "--no-wildcards-match-slash"]);
    tar.args(files.iter().map(|file| format!("*/{part}{file}")));
    run(&mut tar).map(drop)
}

/// Returns the upstream archive. apt keeps its lists in `folder`, so this needs no privileges.
fn download_source(package: &str, folder: &Path) -> Result<PathBuf> {
    for part in ["sources", "lists/partial", "cache"] {
        fs::create_dir_all(folder.join(part))?;
    }
    let mut files = vec![PathBuf::from("/etc/apt/sources.list")];
    let parts = fs::read_dir("/etc/apt/sources.list.d").into_iter().flatten().flatten();
    files.extend(parts.map(|entry| entry.path()));
    for (index, file) in files.iter().enumerate() {
        if let (Ok(text), Some(ending)) = (fs::read_to_string(file), file.extension()) {
            let copy = folder.join(format!("sources/{index}")).with_extension(ending);
            fs::write(copy, as_source_entries(&text))?;
        }
    }
    let apt = |arguments: &[&str]| {
        let mut apt = APT.command()?;
        apt.args(["-qq", "-oDir::Etc::SourceList=/dev/null"]).current_dir(folder);
        for (option, part) in
            [("Etc::SourceParts", "sources"), ("State::Lists", "lists"), ("Cache", "cache")]
        {
            apt.arg(format!("-oDir::{option}={}", folder.join(part).display()));
        }
        run(apt.args(arguments))
    };
    // An archive of someone else's may have no sources, which matters only if the package is missing.
    let update = apt(&["update"]);
    if let Err(error) = apt(&["source", "--download-only", package]) {
        return Err(update.err().unwrap_or(error));
    }
    let mut downloads = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let archive = downloads.find(|file| file.to_string_lossy().ends_with(".orig.tar.xz"));
    archive.context("it has no upstream archive")
}

/// Turns apt's entries for binary packages, in either of its formats, into entries for sources.
fn as_source_entries(text: &str) -> String {
    let convert = |line: &str| match line.trim_start().split_once([' ', '\t']) {
        Some(("deb", rest)) => format!("deb-src {rest}\n"),
        Some(("Types:", _)) => "Types: deb-src\n".into(),
        _ => format!("{line}\n"),
    };
    text.lines().map(convert).collect()
}

#[cfg(test)]
mod tests {
    use super::as_source_entries;

    #[test]
    fn entries_of_both_formats_ask_for_sources() {
        assert_eq!(
            as_source_entries("deb file:/a stable main\n# deb file:/b stable main"),
            "deb-src file:/a stable main\n# deb file:/b stable main\n"
        );
        assert_eq!(
            as_source_entries("Types: deb deb-src\nURIs: file:/a\n"),
            "Types: deb-src\nURIs: file:/a\n"
        );
    }
}

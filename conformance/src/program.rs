//! What a test program is made of, whatever the machine.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::backend::Backend;
use crate::cargo::own;
use crate::exact;
use crate::machine::Machine;
use crate::selection::Selection;

/// How the names of the programs start that every machine runs by default.
const EVERYWHERE: &[&str] = &[
    "hazards/",
    "programs/calls/",
    "programs/variadic/",
    "programs/stack/",
    "programs/poison",
    "programs/globals-shared/",
    "programs/thread_locals-pie/",
    "csmith/seed_1-vectors/",
    "csmith/seed_5-vectors/",
    "real/zlib-freestanding/",
    "real/xxhash-freestanding/",
];

#[derive(Clone, Debug)]
pub struct Program {
    /// Unique among all programs. It names the test and its folder.
    pub name: String,
    pub sources: Vec<Source>,
    pub level: Level,
    /// Clang's vectorizers are off.
    pub is_scalar: bool,
    /// It has plain pointers to the members of packed structs.
    pub has_unaligned_pointers: bool,
    pub linkage: Linkage,
    /// Names from [`Machine::features`].
    pub features: Vec<String>,
    pub oracle: Oracle,
    /// Its test runs only with `--include-ignored`.
    pub is_extra: bool,
    /// The one machine that it is for.
    pub machine: Option<&'static str>,
    pub selects: Option<Selection>,
}

/// A file of C, C++ or LLVM IR.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    /// Flags for clang, in the native build too.
    pub flags: Vec<String>,
    /// Clang alone compiles a peer, so that selected code has to agree with it on the ABI.
    pub peer: bool,
}

/// How hard clang optimizes the IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    O0,
    O1,
    O2,
    O3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Static, with `support/runtime.c` in place of a C library.
    Freestanding,
    /// Static, with the C library.
    Hosted,
    /// A position-independent executable.
    Pie,
    /// A shared library, whose symbols the peers may override from the executable.
    Shared,
}

/// Where the right output comes from.
#[derive(Clone, Debug)]
pub enum Oracle {
    /// The same sources, built for this computer. On a machine of another byte order or width of
    /// `long`, it is the same IR through llc alone.
    Native,
    /// The same sources, built for this computer, whatever the machine.
    Portable,
    File(PathBuf),
}

impl Program {
    /// A freestanding program at `-O2`, with the native build as its oracle.
    pub fn new(name: impl Into<String>, sources: Vec<Source>) -> Self {
        Self {
            name: name.into(),
            sources,
            level: Level::O2,
            is_scalar: false,
            has_unaligned_pointers: false,
            linkage: Linkage::Freestanding,
            features: Vec::new(),
            oracle: Oracle::Native,
            is_extra: false,
            machine: None,
            selects: None,
        }
    }

    /// One copy for each level, with the level in its name.
    pub fn at_levels(&self, levels: &[Level]) -> Vec<Self> {
        let copy =
            |&level| Self { name: format!("{}/{level:?}", self.name), level, ..self.clone() };
        levels.iter().map(copy).collect()
    }

    /// A copy at `-O2` and one at `-O3`, with vectors.
    pub fn vectorized(&self) -> Vec<Self> {
        let name = format!("{}-vectors", self.name);
        Self { name, is_scalar: false, ..self.clone() }.at_levels(&[Level::O2, Level::O3])
    }

    /// What a hosted one is linked with.
    pub(crate) fn libraries(&self) -> &'static [&'static str] {
        if self.sources.iter().any(Source::is_cpp) { &["-lstdc++", "-lm"] } else { &["-lm"] }
    }

    /// Whether the machine has the library and the features that this program is about.
    pub fn is_for(&self, machine: &Machine) -> bool {
        let has = |feature: &String| machine.feature_flag(feature).is_some();
        (self.linkage == Linkage::Freestanding || machine.libc.is_some())
            && self.features.iter().all(has)
            && self.machine.is_none_or(|name| name == machine.name)
    }

    /// Whether it is for the machine, and not listed as beyond what that can run.
    pub fn suits(&self, machine: &Machine) -> Result<bool> {
        Ok(self.is_for(machine)
            && !exact::names(&machine.lacking_list(Backend::Isel))?.contains(&self.name))
    }

    /// Whether its test on this machine runs only with `--include-ignored`.
    pub fn is_extra_on(&self, machine: &Machine, backend: Backend) -> bool {
        let is_chosen = self.level == machine.level
            && (self.selects.is_some()
                || EVERYWHERE.iter().any(|start| self.name.starts_with(start)));
        // The native route tries the same selection.
        let is_thorough = machine.is_thorough && backend != Backend::Isel;
        self.is_extra || !(is_thorough || is_chosen)
    }
}

impl Source {
    /// One of this project's files, which must compile without a warning.
    pub fn own(path: impl Into<PathBuf>) -> Self {
        let source = Self::new(path).with_flags(["-Wall", "-Wextra", "-Werror"]);
        source.including(&own("support"))
    }

    /// Someone else's file, whose warnings are not ours to fix.
    pub fn outside(path: impl Into<PathBuf>) -> Self {
        Self::new(path).with_flags(["-w"])
    }

    fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), flags: Vec::new(), peer: false }
    }

    pub fn with_flags(mut self, flags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Searches a folder for headers that are named in quotes.
    pub fn including(self, folder: &Path) -> Self {
        self.with_flags([format!("-iquote{}", folder.display())])
    }

    pub(crate) fn is_cpp(&self) -> bool {
        self.path.extension().is_some_and(|ending| ending == "cpp")
    }

    pub(crate) fn is_ir(&self) -> bool {
        self.path.extension().is_some_and(|ending| ending == "ll")
    }
}

/// The C files of one of this crate's folders, in order.
pub(crate) fn c_files(folder: &str) -> Result<Vec<PathBuf>> {
    let entries = own(folder).read_dir();
    let entries = entries.with_context(|| format!("cannot list {folder}"))?;
    let mut files: Vec<_> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "c"));
    files.sort();
    Ok(files)
}

/// A file's name without its folder and ending.
pub(crate) fn stem(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

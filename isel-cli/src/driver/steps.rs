//! The commands that clang's driver would run.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Step {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// From a source to an object.
    Compile,
    /// From a source to assembly.
    Print,
    /// From a source to the IR that the linker compiles.
    Defer,
    Assemble,
    /// Anything else that clang does itself.
    FrontEnd,
    /// The linker, or another tool.
    Tool,
}

/// Each command is a line of words in quotes, in which a backslash escapes.
pub fn parse(log: &[u8]) -> Vec<Step> {
    let (mut steps, mut words, mut bytes) = (Vec::new(), Vec::new(), log.iter().copied());
    while let Some(byte) = bytes.next() {
        if byte == b'"' {
            let next = || {
                bytes
                    .next()
                    .filter(|&own| own != b'"')
                    .and_then(|own| if own == b'\\' { bytes.next() } else { Some(own) })
            };
            words.push(OsString::from_vec(std::iter::from_fn(next).collect()));
        } else if byte == b'\n' && !words.is_empty() {
            steps.push(Step {
                program: words.remove(0).into(),
                arguments: std::mem::take(&mut words),
            });
        }
    }
    steps
}

impl Step {
    pub fn kind(&self) -> Kind {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy();
        match self.arguments.first().and_then(|first| first.to_str()) {
            Some("-cc1") if self.has("-emit-obj") => Kind::Compile,
            Some("-cc1") if self.has("-S") => Kind::Print,
            Some("-cc1")
                if self.has("-emit-llvm-bc")
                    && self.words().any(|own| own.starts_with("-flto=")) =>
            {
                Kind::Defer
            }
            Some("-cc1") => Kind::FrontEnd,
            Some("-cc1as") => Kind::Assemble,
            _ if name == "as" || name.ends_with("-as") => Kind::Assemble,
            _ => Kind::Tool,
        }
    }

    pub fn has(&self, word: impl AsRef<OsStr>) -> bool {
        self.arguments.iter().any(|own| own == word.as_ref())
    }

    /// An argument that is no text is a path, and stands here as an empty word.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().map(|own| own.to_str().unwrap_or_default())
    }

    pub fn value_of(&self, flag: &str) -> Option<&OsStr> {
        self.arguments.windows(2).rfind(|pair| pair[0] == flag).map(|pair| &*pair[1])
    }

    pub fn output(&self) -> Option<&OsStr> {
        self.value_of("-o")
    }

    /// That of a step with one input.
    pub fn input(&self) -> &OsStr {
        self.arguments.last().map_or(OsStr::new(""), |last| last)
    }

    /// What the user calls its input.
    pub fn source_name(&self) -> String {
        match self.input() {
            path if path == "-" => "<stdin>".into(),
            path if self.kind() == Kind::Assemble => {
                self.value_of("-main-file-name").unwrap_or(path).display().to_string()
            }
            path => path.display().to_string(),
        }
    }

    /// The same step, which stops at the optimized IR.
    pub fn writing_ir(&self, path: &Path) -> Step {
        let mut step = self.clone();
        step.arguments.retain(|word| word != "-emit-obj" && word != "-S");
        // Of several outputs, the last counts.
        step.arguments.extend(["-emit-llvm".into(), "-o".into(), path.into()]);
        step
    }

    /// The arguments, as a response file holds them.
    pub fn quoted(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for word in &self.arguments {
            text.push(b'"');
            for &byte in word.as_encoded_bytes() {
                text.extend(
                    matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]),
                );
            }
            text.extend(b"\"\n");
        }
        text
    }
}

//! The IR that a subcommand reads, and the options that say what it is selected for.

use anyhow::{Context, Result, anyhow};
use clap::Args;
use isel_llvm::{Error, Options};
use memmap2::{Mmap, MmapOptions};
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::PathBuf;

#[derive(Args)]
pub struct Input {
    /// LLVM IR as text, or `-` for standard input
    #[arg(value_name = "INPUT.ll")]
    path: PathBuf,

    /// The target [default: that of the IR's triple]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,

    /// The CPU [default: each function's "target-cpu"]
    #[arg(long)]
    cpu: Option<String>,

    /// Features to turn on or off after each function's own, as in `+lse,-outline-atomics`
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    features: Option<String>,
}

impl Input {
    fn is_standard(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    fn name(&self) -> String {
        if self.is_standard() { "<stdin>".into() } else { self.path.display().to_string() }
    }

    pub fn read(&self) -> Result<Text> {
        let text = match self.is_standard() {
            true => Text::read(io::stdin()),
            false => File::open(&self.path).and_then(Text::of_file),
        };
        text.with_context(|| format!("cannot read {}", self.name()))
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.target = self.target.clone();
        options.cpu = self.cpu.clone();
        options.features = self.features.clone();
        options
    }

    /// Puts the name of the file before an error's line.
    pub fn explain(&self, error: Error) -> anyhow::Error {
        match error {
            Error::Input(diagnostic) => anyhow!("{}:{diagnostic}", self.name()),
            Error::Output(error) => anyhow!(error).context("cannot write the output"),
            other => other.into(),
        }
    }
}

pub enum Text {
    Mapped(Mmap),
    Read(Vec<u8>),
}

impl Text {
    fn read(mut source: impl Read) -> io::Result<Text> {
        let mut text = Vec::new();
        source.read_to_end(&mut text).map(|_| Text::Read(text))
    }

    /// Maps a large file, since a copy and its page faults would be a twentieth of a selection.
    fn of_file(file: File) -> io::Result<Text> {
        const LARGE: u64 = 1 << 20;
        if file.metadata().is_ok_and(|about| about.is_file() && about.len() >= LARGE) {
            // SAFETY: nothing may write to the input while the command runs. Compilers and
            // linkers that map their input ask the same.
            #[allow(unsafe_code)]
            if let Ok(map) = unsafe { MmapOptions::new().populate().map(&file) } {
                return Ok(Text::Mapped(map));
            }
        }
        Text::read(file)
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Text::Mapped(map) => map,
            Text::Read(text) => text,
        }
    }
}

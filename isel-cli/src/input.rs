//! The IR that a subcommand reads, and the options that say what it is selected for.

use anyhow::{Context, Result, anyhow};
use clap::Args;
use isel_llvm::{Error, Options};
use memmap2::{Mmap, MmapOptions};
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Input {
    /// LLVM IR as text, or `-` for standard input
    #[arg(value_name = "INPUT.ll")]
    path: PathBuf,

    #[command(flatten)]
    machine: Machine,
}

#[derive(Args, Clone)]
pub struct Machine {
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
    pub fn new(path: PathBuf, machine: Machine) -> Input {
        Input { path, machine }
    }

    fn is_standard(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub fn name(&self) -> String {
        if self.is_standard() { "<stdin>".into() } else { self.path.display().to_string() }
    }

    /// The file of the same name with another ending. That of standard input is standard output.
    pub fn beside(&self, ending: &str) -> PathBuf {
        if self.is_standard() { self.path.clone() } else { self.path.with_extension(ending) }
    }

    pub fn is_at(&self, path: &Path) -> bool {
        let [own, other] =
            [&self.path, path].map(|path| path.canonicalize().ok().filter(|own| own.is_file()));
        own.is_some() && own == other
    }

    pub fn read(&self) -> Result<Text> {
        let text = match self.is_standard() {
            true => Text::copied(io::stdin()),
            false => File::open(&self.path).and_then(Text::of_file),
        };
        text.with_context(|| format!("cannot read {}", self.name()))
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.target = self.machine.target.clone();
        options.cpu = self.machine.cpu.clone();
        options.features = self.machine.features.clone();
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
    Copied(Vec<u8>),
    Mapped(Mmap),
}

impl Text {
    /// Copying a smaller file takes no time to speak of.
    const LEAST_MAPPED: u64 = 1 << 20;
    /// The reader refuses this much, so there is no use in reading more.
    const TOO_LONG: u64 = u32::MAX as u64;

    fn copied(source: impl Read) -> io::Result<Text> {
        let mut bytes = Vec::new();
        source.take(Text::TOO_LONG).read_to_end(&mut bytes).map(|_| Text::Copied(bytes))
    }

    #[allow(unsafe_code)]
    pub fn of_file(file: File) -> io::Result<Text> {
        let length = file.metadata()?.len();
        if length < Text::LEAST_MAPPED {
            return Text::copied(file);
        } else if length >= Text::TOO_LONG {
            return Err(io::Error::other("the input must be smaller than 4 GiB"));
        }
        // SAFETY: the file must not change while the command runs, as with any compiler that maps
        // its input. The command itself writes its output only after it has read all of this.
        let mapped = unsafe { MmapOptions::new().populate().map(&file) };
        mapped.map(Text::Mapped).or_else(|_| Text::copied(file))
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Text::Copied(bytes) => bytes,
            Text::Mapped(bytes) => bytes,
        }
    }
}

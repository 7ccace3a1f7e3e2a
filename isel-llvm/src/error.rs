//! Why a module could not be selected.

use std::{fmt, io};

/// Why a module could not be selected.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The IR is malformed, or has a construct that is not supported.
    Input(Diagnostic),
    /// The [`Options`](crate::Options) name a target, CPU or feature that does not exist.
    Options(String),
    /// The MIR could not be written.
    Output(io::Error),
}

/// What is wrong with the IR, and where. It displays as `LINE: in function `NAME`: MESSAGE`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The line, counted from 1.
    pub line: usize,
    /// The function that the line belongs to.
    pub function: Option<String>,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: ", self.line)?;
        if let Some(function) = &self.function {
            write!(f, "in function `{function}`: ")?;
        }
        f.write_str(&self.message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Input(diagnostic) => write!(f, "line {diagnostic}"),
            Error::Options(message) => f.write_str(message),
            Error::Output(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// A byte offset in the input. Lines are counted only for an error.
pub(crate) type Offset = u32;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// A [`Diagnostic`] on its way out, one word wide so that results stay in registers.
#[derive(Clone, Debug)]
pub(crate) struct Fault(Box<FaultData>);

#[derive(Clone, Debug)]
struct FaultData {
    at: Offset,
    function: Option<String>,
    message: String,
}

impl Fault {
    #[cold]
    pub fn new(at: Offset, message: impl Into<String>) -> Fault {
        Fault(Box::new(FaultData { at, function: None, message: message.into() }))
    }

    #[cold]
    pub fn unsupported(at: Offset, construct: impl fmt::Display) -> Fault {
        Fault::new(at, format!("{construct} is not supported"))
    }

    pub fn at(&self) -> Offset {
        self.0.at
    }

    pub fn in_function(mut self, name: impl fmt::Display) -> Fault {
        self.0.function = Some(name.to_string());
        self
    }

    pub fn locate(self, text: &[u8]) -> Error {
        let FaultData { at, function, message } = *self.0;
        let end = (at as usize).min(text.len().saturating_sub(1));
        let line = memchr::memchr_iter(b'\n', &text[..end]).count() + 1;
        Error::Input(Diagnostic { line, function, message })
    }

    /// In the order of the text, which is read once.
    pub fn locate_all(mut faults: Vec<Fault>, text: &[u8]) -> Vec<Diagnostic> {
        faults.sort_by_key(|fault| fault.0.at);
        let (mut done, mut line) = (0, 1);
        let locate = |fault: Fault| {
            let FaultData { at, function, message } = *fault.0;
            line += memchr::memchr_iter(b'\n', &text[done..at as usize]).count();
            done = at as usize;
            Diagnostic { line, function, message }
        };
        faults.into_iter().map(locate).collect()
    }
}

/// Bytes of the input, as one line of a message.
pub(crate) fn shown(bytes: &[u8]) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    String::from_utf8_lossy(bytes).chars().map(escape).collect()
}

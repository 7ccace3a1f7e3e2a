//! Why a function could not be selected.

use std::fmt;

/// Why a function could not be built or selected, or why a name is unknown to a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    location: Option<u32>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// What was asked is valid, but the target cannot do it. Another back end may.
    Unsupported,
    /// The interface was used wrongly, as by adding values of two types. No target would take it.
    Misuse,
    /// A machine function fails [`verify`](crate::machine::MachineFunction::verify).
    Malformed,
    /// The operating system has refused something, such as memory for a JIT.
    System,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into(), location: None }
    }

    #[doc(hidden)]
    pub fn at(kind: ErrorKind, location: u32, message: impl Into<String>) -> Error {
        Error { kind, message: message.into(), location: Some(location) }
    }

    /// Whether the input is unsupported, or wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What [`Builder::set_location`](crate::Builder::set_location) had last been given when the
    /// offending operation was built.
    pub fn location(&self) -> Option<u32> {
        self.location
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

//! Why a function could not be selected.

use std::fmt;

/// Why a function could not be built or selected, or why a name is unknown to a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    location: Option<u32>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error { message: message.into(), location: None }
    }

    pub(crate) fn at(location: u32, message: impl Into<String>) -> Error {
        Error { message: message.into(), location: Some(location) }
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

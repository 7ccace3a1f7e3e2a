//! Why a pattern or an instruction cannot be carried over.

use crate::records::Record;
use std::fmt;

/// The kinds of what blocks a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CauseKind {
    /// A `ComplexPattern`, whose matcher is C++.
    ComplexPattern,
    /// The C++ of a `PatFrag` or an `ImmLeaf`.
    Predicate,
    /// The C++ of an `SDNodeXForm`.
    Transform,
    /// A type that isel lacks, or that no class holds.
    Type,
    /// Something else that the pattern language cannot say.
    Construct,
    /// The pattern compiler refuses the rule.
    Check,
}

impl fmt::Display for CauseKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            CauseKind::ComplexPattern => "complex pattern",
            CauseKind::Predicate => "C++ predicate",
            CauseKind::Transform => "C++ transform",
            CauseKind::Type => "type",
            CauseKind::Construct => "construct",
            CauseKind::Check => "check",
        })
    }
}

/// One thing that blocks patterns.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Cause {
    /// Its kind.
    pub kind: CauseKind,
    /// The name under which a user can supply it, or else what it is.
    pub subject: String,
}

pub(crate) type Outcome<T> = Result<T, Cause>;

impl Cause {
    pub(crate) fn new(kind: CauseKind, subject: impl ToString) -> Cause {
        Cause { kind, subject: subject.to_string() }
    }

    pub(crate) fn of(kind: CauseKind, record: Record) -> Cause {
        Cause::new(kind, record.name)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.subject)
    }
}

pub(crate) fn cannot<T>(construct: impl ToString) -> Outcome<T> {
    Err(Cause::new(CauseKind::Construct, construct))
}

//! The Rust of a guard or a transform, as far as a prover can read it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Formula {
    /// With its suffix, which may be empty.
    Number(u128, String),
    Truth(bool),
    /// A variable, or a path such as `u32::MAX`.
    Name(String),
    Negate(Box<Formula>),
    Not(Box<Formula>),
    /// With the operator as Rust spells it.
    Binary(String, Box<[Formula; 2]>),
    /// To the type of this name.
    Cast(Box<Formula>, String),
    /// The receiver is the first argument.
    Method(String, Vec<Formula>),
    Call(String, Vec<Formula>),
    If(Box<[Formula; 3]>),
    /// A name, its value, and what follows.
    Let(String, Box<[Formula; 2]>),
    /// Anything else.
    Other,
}

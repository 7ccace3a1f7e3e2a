//! Writes an imported target as a crate.

pub mod draft;
mod encodings;
pub mod folder;
pub mod judge;
mod manifest;
pub mod origins;
mod registers;
pub mod report;
mod terms;
mod text;

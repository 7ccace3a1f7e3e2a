//! Imports of small descriptions, which need no LLVM. The conformance tests have LLVM's own.

mod description;
mod folder;
mod input;
mod meaning;

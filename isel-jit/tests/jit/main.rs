//! The JIT, used as a language would use it.

#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#![allow(unsafe_code)]

mod exceptions;
mod linking;
mod memory;
mod misuse;
mod random;
#[path = "../support/mod.rs"]
mod support;
mod tools;
mod variables;

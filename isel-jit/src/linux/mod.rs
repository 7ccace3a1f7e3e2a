//! Linux, on the machines that have encodings.

mod gdb;
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
mod machine;
mod pages;
mod process;
mod thread_locals;
mod unwind;

pub use gdb::Announcement;
pub use machine::{FEATURES_FOR_IR, host};
pub use pages::{Pages, Supply, page_bytes};
pub use process::{become_program, environment, exit, finalize, find, has_variable};
pub use unwind::Frames;

//! A system that has no JIT. Nothing gets further than [`host`].

use crate::host::Host;
use isel_core::{Error, ErrorKind};
use std::env::consts::{ARCH, OS};
use std::ffi::CString;

pub const FEATURES_FOR_IR: &str = "";

fn refusal() -> Error {
    let message = format!("the JIT runs on x86-64 and AArch64 Linux, not on {ARCH} {OS}");
    Error::new(ErrorKind::Unsupported, message)
}

pub fn host() -> Result<Host, Error> {
    Err(refusal())
}

pub fn find(_: &[u8]) -> Option<u64> {
    None
}

#[allow(unsafe_code)]
pub unsafe fn become_program(
    _: *mut std::ffi::c_char,
    _: &[CString],
    _: extern "C" fn(),
) -> Result<[(&'static str, *const u8); 0], Error> {
    Err(refusal())
}

pub fn has_variable(_: &[u8]) -> bool {
    false
}

#[allow(unsafe_code)]
pub unsafe fn finalize(_: u64) {}

pub use std::process::exit;
pub use std::ptr::null_mut as environment;

pub fn page_bytes() -> usize {
    1
}

#[derive(Default)]
pub struct Supply;

impl Supply {
    pub fn take(&mut self, _: usize, _: usize) -> Result<Writable, Error> {
        Err(refusal())
    }
}

pub enum Writable {}

impl Writable {
    pub fn bytes(&mut self) -> &mut [u8] {
        match *self {}
    }

    pub fn seal(self, _: usize, _: usize) -> Result<Pages, Error> {
        match self {}
    }
}

pub struct Pages;

pub struct Frames;

impl Frames {
    #[allow(unsafe_code)]
    pub unsafe fn register(_: u64) -> Frames {
        Frames
    }
}

pub struct Announcement;

impl Announcement {
    pub fn new(_: Vec<u8>) -> Announcement {
        Announcement
    }
}

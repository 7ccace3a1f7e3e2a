//! Memory that is writable first, and executable only once it no longer is.

#![allow(unsafe_code)]

use super::machine::flush;
use isel_core::{Error, ErrorKind};
use libc::{PROT_EXEC, PROT_READ, PROT_WRITE};
use std::{io, ptr, slice};

/// A new mapping and its first touch cost more than to compile a small function, so pages come in
/// runs. Each is twice as long as the last, up to this.
const MAX_RUN: usize = 256 << 10;

/// Whole pages, which nothing else owns. They are unmapped when it is dropped.
#[derive(Default)]
pub struct Pages {
    start: usize,
    bytes: usize,
}

/// Pages that may be read and written.
pub struct Writable(Pages);

/// Writable pages of zeros, that no module has had.
#[derive(Default)]
pub struct Supply {
    rest: Pages,
    last_run: usize,
}

pub fn page_bytes() -> usize {
    // SAFETY: it only reads a number.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn failure(what: &str) -> Error {
    Error::new(ErrorKind::System, format!("cannot {what}: {}", io::Error::last_os_error()))
}

impl Pages {
    fn map(bytes: usize, flags: i32) -> Result<Pages, Error> {
        let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: the kernel chooses addresses that nothing uses.
        match unsafe { libc::mmap(ptr::null_mut(), bytes, PROT_READ | PROT_WRITE, flags, -1, 0) } {
            libc::MAP_FAILED => Err(failure("map memory")),
            start => Ok(Pages { start: start as usize, bytes }),
        }
    }

    fn split_off_first(&mut self, bytes: usize) -> Pages {
        let first = Pages { start: self.start, bytes };
        (self.start, self.bytes) = (self.start + bytes, self.bytes.strict_sub(bytes));
        first
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if self.bytes > 0 {
            // SAFETY: nothing else owns them.
            unsafe { libc::munmap(self.start as _, self.bytes) };
        }
    }
}

impl Supply {
    /// Both numbers are multiples of the page.
    pub fn take(&mut self, bytes: usize, align: usize) -> Result<Writable, Error> {
        let page = page_bytes();
        let bytes = bytes.max(page);
        if bytes > MAX_RUN / 2 || align > page {
            let mut all = Pages::map(bytes + align - page, 0)?;
            all.split_off_first(all.start.next_multiple_of(align) - all.start);
            return Ok(Writable(all.split_off_first(bytes)));
        }
        if self.rest.bytes < bytes {
            self.last_run = (2 * self.last_run).clamp(bytes, MAX_RUN);
            self.rest = Pages::map(self.last_run, libc::MAP_POPULATE)?;
        }
        Ok(Writable(self.rest.split_off_first(bytes)))
    }
}

impl Writable {
    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: they are mapped for reading and writing, and only this owns them.
        unsafe { slice::from_raw_parts_mut(self.0.start as *mut u8, self.0.bytes) }
    }

    /// Makes what lies before `code_end` executable, and nothing before `constants_end` writable.
    pub fn seal(mut self, code_end: usize, constants_end: usize) -> Result<Pages, Error> {
        let (code, constants) = self.bytes()[..constants_end].split_at_mut(code_end);
        for (part, rights) in [(&*code, PROT_READ | PROT_EXEC), (&*constants, PROT_READ)] {
            // SAFETY: these are its own pages, and nothing can write them once `self` is gone.
            if !part.is_empty()
                && unsafe { libc::mprotect(part.as_ptr() as _, part.len(), rights) } != 0
            {
                return Err(failure("protect memory"));
            }
        }
        flush(code);
        Ok(self.0)
    }
}

//! What this process and its libraries offer by name.

#![allow(unsafe_code)]

use isel_core::{Error, ErrorKind};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::LazyLock;

unsafe extern "C" {
    static environ: *mut *mut c_char;
    fn at_quick_exit(function: extern "C" fn()) -> c_int;
}

/// Looks in the process's libraries, and then in libm, which a Rust program may not have loaded.
pub fn find(name: &[u8]) -> Option<u64> {
    // SAFETY: libm has no constructor that could do harm. It stays open.
    static MATH: LazyLock<usize> =
        LazyLock::new(|| unsafe { libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_NOW) as usize });
    let name = CString::new(name).ok()?;
    find_loaded(&name).or_else(|| find_in(*MATH as _, &name))
}

pub fn find_loaded(name: &CStr) -> Option<u64> {
    find_in(libc::RTLD_DEFAULT, name)
}

fn find_in(library: *mut c_void, name: &CStr) -> Option<u64> {
    // SAFETY: the handle is that of an open library, or null for all of them.
    let address = unsafe { libc::dlsym(library, name.as_ptr()) };
    (!address.is_null()).then_some(address as u64)
}

/// Makes the process like one that a C program starts with, and has `at_end` run last at its exit.
/// Gives what a linker would add to the program from static libraries.
///
/// # Safety
/// The libraries' constructors run, and Rust's handlers of signals are taken away.
pub unsafe fn become_program(
    libraries: &[CString],
    at_end: extern "C" fn(),
) -> Result<[(&'static str, *const u8); 4], Error> {
    static HANDLE: u8 = 0;
    // SAFETY: the caller vouches for the libraries, and `dlerror` has a message after a failure.
    unsafe {
        for library in libraries {
            if libc::dlopen(library.as_ptr(), libc::RTLD_NOW | libc::RTLD_GLOBAL).is_null() {
                let message = CStr::from_ptr(libc::dlerror()).to_string_lossy();
                return Err(Error::new(ErrorKind::System, message));
            }
        }
        for signal in [libc::SIGPIPE, libc::SIGSEGV, libc::SIGBUS] {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::atexit(at_end);
    }
    Ok([
        ("__dso_handle", &raw const HANDLE),
        ("atexit", libc::atexit as _),
        ("at_quick_exit", at_quick_exit as _),
        ("pthread_atfork", libc::pthread_atfork as _),
    ])
}

pub fn environment() -> *mut *mut c_char {
    // SAFETY: only the pointer is read.
    unsafe { environ }
}

/// Unlike Rust's, it takes no lock that a second call from a handler would trip over.
pub fn exit(status: c_int) -> ! {
    // SAFETY: it is what returning from `main` does.
    unsafe { libc::exit(status) }
}

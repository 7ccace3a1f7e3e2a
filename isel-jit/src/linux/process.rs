//! What this process and its libraries offer by name.

#![allow(unsafe_code)]

use isel_core::{Error, ErrorKind};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::LazyLock;

unsafe extern "C" {
    fn __cxa_finalize(handle: *mut c_void);
    static environ: *mut *mut c_char;
    fn at_quick_exit(function: extern "C" fn()) -> c_int;
}

/// Looks in the process's libraries, and then in libm, which a Rust program may not have loaded.
pub fn find(name: &[u8]) -> Option<u64> {
    // SAFETY: libm has no constructor that could do harm. It stays open.
    static MATH: LazyLock<usize> =
        LazyLock::new(|| unsafe { libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_NOW) as usize });
    if name == b"__emutls_get_address" {
        return Some(super::thread_locals::address as *const u8 as u64);
    }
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

/// Whether a library has a variable of this name, as opposed to a function.
pub fn has_variable(name: &[u8]) -> bool {
    unsafe extern "C" fn holds(
        library: *mut libc::dl_phdr_info,
        _: usize,
        address: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader has described a library.
        let (base, segments) = unsafe {
            let library = &*library;
            (
                library.dlpi_addr,
                std::slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into()),
            )
        };
        let mut writable = segments
            .iter()
            .filter(|own| own.p_type == libc::PT_LOAD && own.p_flags & libc::PF_W != 0);
        writable.any(|own| (address as u64).wrapping_sub(base + own.p_vaddr) < own.p_memsz).into()
    }
    // SAFETY: `holds` takes the address as a number.
    find(name)
        .is_some_and(|address| unsafe { libc::dl_iterate_phdr(Some(holds), address as _) } != 0)
}

/// Runs the destructors that C++ has registered for a module.
///
/// # Safety
/// They must be sound to run.
pub unsafe fn finalize(handle: u64) {
    // SAFETY: the caller has vouched for them.
    unsafe { __cxa_finalize(handle as _) }
}

/// Makes the process like one that a C program starts with, and has `at_end` run last at its exit.
/// Gives what a linker would add to the program from static libraries.
///
/// # Safety
/// `name` is a string that is never freed. The libraries' constructors run, and Rust's handlers of signals are taken away.
pub unsafe fn become_program(
    name: *mut c_char,
    libraries: &[CString],
    at_end: extern "C" fn(),
) -> Result<[(&'static str, *const u8); 3], Error> {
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
        let slash = libc::strrchr(name, b'/'.into());
        let last = if slash.is_null() { name } else { slash.add(1) };
        for (variable, value) in
            [(c"program_invocation_name", name), (c"program_invocation_short_name", last)]
        {
            find_loaded(variable)
                .into_iter()
                .for_each(|place| *(place as *mut *mut c_char) = value);
        }
        libc::atexit(at_end);
    }
    Ok([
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

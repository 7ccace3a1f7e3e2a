//! A module as the program of this process.

#![allow(unsafe_code)]

use crate::jit::{Jit, Linked};
use crate::mapped::Hook;
use crate::system;
use isel_codegen::Module;
use isel_core::{Error, ErrorKind};
use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int};
use std::ptr::null_mut;
use std::sync::OnceLock;

type Main = unsafe extern "C-unwind" fn(c_int, *mut *mut c_char, *mut *mut c_char) -> c_int;

static DESTRUCTORS: OnceLock<Vec<Hook>> = OnceLock::new();

/// What must be turned on or off in IR, for it to run here.
pub fn features_for_ir() -> &'static str {
    system::FEATURES_FOR_IR
}

/// Runs a module's constructors and its `main`, and ends the process as C does.
///
/// # Safety
/// The module and the libraries take over the process.
pub unsafe fn run(
    jit: &Jit,
    module: &Module,
    libraries: &[CString],
    arguments: &[CString],
) -> Result<Infallible, Error> {
    // SAFETY: the caller gives up the process.
    let provided = unsafe { system::become_program(libraries, destroy)? };
    provided.into_iter().for_each(|(name, address)| jit.provide(name, address));
    let Linked { mapped, symbols, constructors, destructors } = jit.link(module)?;
    let main = symbols.iter().find(|own| own.name == b"main" && own.is_code);
    let main = main.ok_or_else(|| Error::new(ErrorKind::Misuse, "the module defines no `main`"))?;
    DESTRUCTORS.get_or_init(|| destructors);
    std::mem::forget(mapped);
    let copies = arguments.iter().cloned().map(CString::into_raw);
    let list = Vec::leak(copies.chain([null_mut()]).collect()).as_mut_ptr();
    // SAFETY: the same. In C, a function may take fewer arguments than it gets.
    let status = unsafe {
        let call = |function: Main| function(arguments.len() as c_int, list, system::environment());
        constructors.into_iter().for_each(|own| _ = call(std::mem::transmute::<Hook, Main>(own)));
        call(std::mem::transmute::<usize, Main>(main.addresses.start as usize))
    };
    system::exit(status)
}

extern "C" fn destroy() {
    // SAFETY: the module is never unmapped.
    DESTRUCTORS.get().into_iter().flatten().rev().for_each(|destructor| unsafe { destructor() });
}

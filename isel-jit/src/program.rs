//! A module as the program of this process.

#![allow(unsafe_code)]

use crate::jit::{Jit, Linked};
use crate::mapped::Hook;
use crate::system;
use isel_codegen::__private::Defined;
use isel_codegen::{Compiler, FunctionOptions, Module};
use isel_core::{Error, ErrorKind, Signature, Type};
use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::sync::OnceLock;

/// Calls its last argument with the others.
type Entrance = unsafe extern "C" fn(c_int, *mut *mut c_char, *mut *mut c_char, usize) -> c_int;

/// Memory from these passes between a program and its libraries.
const ALLOCATORS: [&str; 10] = [
    "malloc", "calloc", "realloc", "free", "_Znwm", "_Znam", "_ZdlPv", "_ZdlPvm", "_ZdaPv",
    "_ZdaPvm",
];

static DESTRUCTORS: OnceLock<Vec<Hook>> = OnceLock::new();

/// What must be turned on or off in IR, for it to run here.
pub fn features_for_ir() -> &'static str {
    system::FEATURES_FOR_IR
}

/// Runs a module's constructors and its `main`, and ends the process as C does.
///
/// # Safety
/// The module and the libraries take over the process. There is an argument, the program's name.
pub unsafe fn run(
    jit: &Jit,
    module: &Module,
    libraries: &[CString],
    arguments: &[CString],
) -> Result<Infallible, Error> {
    let copies = arguments.iter().cloned().map(CString::into_raw);
    let list = Vec::leak(copies.chain([null_mut()]).collect());
    // SAFETY: the caller gives up the process.
    let provided = unsafe { system::become_program(list[0], libraries, destroy)? };
    provided.into_iter().for_each(|(name, address)| jit.provide(name, address));
    let Linked { mapped, symbols, constructors, destructors } = jit.link(module)?;
    symbols.iter().try_for_each(refuse_replacement)?;
    let main = symbols.iter().find(|own| own.name == b"main" && own.is_code);
    let main = main.ok_or_else(|| Error::new(ErrorKind::Misuse, "the module defines no `main`"))?;
    let (enter, count, list) = (entrance(jit)?, arguments.len() as c_int, list.as_mut_ptr());
    DESTRUCTORS.get_or_init(|| destructors);
    std::mem::forget(mapped);
    // SAFETY: the same. In C, a function may take fewer arguments than it gets.
    let call = |function: usize| unsafe { enter(count, list, system::environment(), function) };
    constructors.into_iter().for_each(|own| _ = call(own as usize));
    system::exit(call(main.addresses.start as usize))
}

/// The libraries are bound already, so they and the module would each use their own.
fn refuse_replacement(own: &Defined) -> Result<(), Error> {
    let is_shared = match own.is_code {
        true => {
            ALLOCATORS.iter().any(|name| name.as_bytes() == own.name)
                && system::find(own.name).is_some()
        }
        false => system::has_variable(own.name),
    };
    if own.is_exported && !own.is_weak && is_shared {
        let message = format!(
            "in a JIT, a program cannot replace its libraries' `{}`",
            own.name.escape_ascii()
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    Ok(())
}

/// It has no unwind table, so `pthread_exit` stops there, and does not meet Rust's frames.
fn entrance(jit: &Jit) -> Result<Entrance, Error> {
    let (mut module, mut compiler, mut options) =
        (jit.module(), Compiler::new(), FunctionOptions::default());
    let types = [Type::I32, Type::I64, Type::I64, Type::I64];
    let mut b = compiler.builder(module.subtarget(), &Signature::new(&types, &[Type::I32]));
    let values = b.parameters().to_vec();
    let status = b.call(&Signature::new(&types[..3], &[Type::I32]), values[3], &values[..3]);
    b.ret(&status);
    b.finish()?;
    options.unwinds = false;
    let symbol = module.symbol("entrance");
    module.define(symbol, compiler.compile_built(&options)?)?;
    // SAFETY: it has no constructors, has this type, and is never dropped.
    unsafe { ManuallyDrop::new(jit.load(&module)?).function(symbol) }
}

extern "C" fn destroy() {
    // SAFETY: the module is never unmapped.
    DESTRUCTORS.get().into_iter().flatten().rev().for_each(|destructor| unsafe { destructor() });
}

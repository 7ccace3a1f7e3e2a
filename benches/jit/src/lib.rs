//! The same functions through isel's JIT and Cranelift's. Each library is a feature.

#![allow(unsafe_code, reason = "compiled code is called through a pointer")]

#[cfg(feature = "cranelift")]
pub mod cranelift;
#[cfg(feature = "isel")]
pub mod isel;
pub mod kernels;
pub mod program;
pub mod random;

use program::Program;

/// How many words of memory a function may use.
const WORDS: usize = 1 << 20;

/// It takes a number and the address of its memory.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Function(unsafe extern "C" fn(i64, *mut i64) -> i64);

pub trait Contender {
    /// From the first call of the builder to a pointer, which holds until `reset`.
    fn compile(&mut self, program: &Program) -> Function;

    /// Frees all functions.
    fn reset(&mut self);
}

pub struct Memory(Vec<i64>);

impl Default for Memory {
    fn default() -> Memory {
        Memory((0..WORDS as i64).collect())
    }
}

impl Function {
    pub fn run(self, number: i64, memory: &mut Memory) -> i64 {
        // SAFETY: this crate's programs stay within the memory.
        unsafe { self.0(number, memory.0.as_mut_ptr()) }
    }
}

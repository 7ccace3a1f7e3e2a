//! The code that wraps a variadic function, and so runs before llc's frame is laid out.

use super::text::{Escaped, put};
use crate::Module;
use crate::module::Definition;

/// The local symbol of the code that all these functions share.
const SHARED: &str = "__isel_variadic_frame";

pub fn write_prologue(module: &Module, definition: &Definition, out: &mut Vec<u8>) {
    let Some(prologue) = module.variadic_prologue(definition) else { return };
    let words = prologue.code.len() + prologue.assembly.is_some() as usize;
    put!(out, " prologue [", words, " x i32] ");
    for (index, &word) in prologue.code.iter().enumerate() {
        put!(out, if index == 0 { "[i32 " } else { ", i32 " }, word as i32);
    }
    if prologue.assembly.is_some() {
        put!(
            out,
            ", i32 sub (i32 sub (i32 ptrtoint (ptr @",
            SHARED,
            " to i32), i32 ptrtoint (ptr @"
        );
        put!(out, *module.contents.name_of(definition), " to i32)), i32 ", 4 * words, ")");
    }
    put!(out, "] ");
}

pub fn write_shared_code(module: &Module, out: &mut Vec<u8>) {
    let mut definitions = module.contents.definitions.iter();
    let Some(code) = definitions.find_map(|it| module.variadic_prologue(it)?.assembly) else {
        return;
    };
    let code = format!(".pushsection .text\n.p2align 2\n{SHARED}:{code}\n.popsection");
    for line in code.lines() {
        put!(out, "\n  module asm \"", Escaped(line.trim().as_bytes()), "\"");
    }
    put!(out, "\n  declare dso_local void @", SHARED, "()");
}

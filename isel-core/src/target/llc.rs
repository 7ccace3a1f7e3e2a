//! What only `llc` needs. Nothing that builds or selects a function reads it.

use super::{Class, Register};
use crate::settings::define;
use isel_ops::Type;
use isel_ops::spelling::Spelling;

#[derive(Clone, Copy)]
pub struct Llc {
    /// The instructions that MIR has in another form than as they are declared.
    pub forms: &'static [(u16, Spelling)],
    /// The operands that always follow the explicit ones of these instructions, as MIR.
    pub endings: &'static [(&'static str, &'static [u16])],
    pub relocations: &'static [&'static str],
    /// One for each kind of jump table.
    pub jump_tables: &'static [TableSpelling],
    /// One for each convention.
    pub conventions: &'static [ConventionSpelling],
    pub runtime: RuntimeSpelling,
}

isel_ops::convention_spelling!(define);
isel_ops::runtime_spelling!(define);

/// Constraints of inline assembly that mean the same.
pub struct Letters {
    pub names: &'static [&'static str],
    /// Each type that they take, with its class.
    pub classes: &'static [(Type, Class)],
    /// If there are any, the operand overlaps one of these.
    pub among: &'static [Register],
    /// It is memory, and these follow its address in MIR.
    pub memory: Option<&'static [&'static str]>,
}

/// Assembly that is added to a template, and writes a register of its own.
#[derive(Clone, Copy)]
pub struct Snippet {
    pub ty: Type,
    pub class: Class,
    pub text: &'static str,
}

pub struct TableSpelling {
    pub kind: &'static str,
    /// A function with more instructions than this must do without tables.
    pub max_instructions: u32,
}

/// What wraps a variadic function, to make room below its arguments where MIR cannot.
#[derive(Clone, Copy)]
pub struct VariadicPrologue {
    /// Machine code that stands before the function.
    pub code: &'static [u32],
    /// The bytes that it puts below the arguments.
    pub pushed: u32,
    /// Code that all these functions share. The distance to it follows `code`, and counts from the
    /// end of that word.
    pub assembly: Option<&'static str>,
}

impl Llc {
    pub const EMPTY: Llc = Llc {
        forms: &[],
        endings: &[],
        relocations: &[],
        jump_tables: &[],
        conventions: &[],
        runtime: RuntimeSpelling::DEFAULT,
    };
}

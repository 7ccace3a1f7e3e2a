//! Reading LLVM IR: the top level of a module first, then each function on its own.

mod attributes;
mod call;
mod constant;
mod function;
mod instruction;
mod lexer;
mod memory;
mod names;
mod number;
mod origin;
mod resolve;
mod stack_guard;
mod top_level;
mod vector;

pub use attributes::{AttributeGroups, FunctionAttributes, FunctionFlags, Parameter, Passing};
pub use function::Parser;
pub use lexer::{Lexer, Name, is_word_byte, unescape};
pub use resolve::scan;
pub use top_level::Details;

//! Reading LLVM IR: the top level of a module first, then each function on its own.

mod attributes;
mod call;
mod constant;
mod details;
mod function;
mod function_attributes;
mod instruction;
mod lexer;
mod memory;
mod metadata;
mod module_flags;
mod names;
mod number;
mod one_thread;
mod origin;
mod overruling;
mod records;
mod resolve;
mod stack_guard;
mod top_level;
mod unwinding;
mod vector;

pub use attributes::{Parameter, Passing};
pub use details::{Details, Linkage, Visibility};
pub use function::Parser;
pub use function_attributes::{
    AttributeGroups, FunctionAttributes, FunctionFlags, Stated, each_attribute,
};
pub use lexer::{Lexer, Name, is_word_byte, unescape};
pub use metadata::{Metadata, Node, NodeTable, skip_value};
pub use module_flags::ModuleFlags;
pub use number::float as float_bits;
pub use resolve::scan;

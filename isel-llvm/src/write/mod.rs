//! Writing MIR: a YAML document that holds the IR module, then one for each function.

mod body;
mod expressible;
mod frozen;
mod function;
mod module;
mod text;
mod unusual;
mod variadic;

pub use expressible::check_expressible;
pub use function::write_function;
pub use module::{Spellings, write_module};

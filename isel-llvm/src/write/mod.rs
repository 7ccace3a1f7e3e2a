//! Writing MIR: a YAML document that holds the IR module, then one for each function.

mod annotated;
mod assembly;
mod body;
mod exceptions;
mod expressible;
mod frozen;
mod function;
mod module;
mod text;
mod unusual;
mod variadic;

pub use annotated::Annotations;
pub use expressible::check_expressible;
pub use function::write_function;
pub use module::{Spellings, write_module};

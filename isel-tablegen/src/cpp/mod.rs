//! The little C++ that predicates and transforms usually are.

pub mod rust;
pub mod syntax;
#[cfg(test)]
mod tests;

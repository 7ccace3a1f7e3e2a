//! What isel does with the meanings of instructions: it runs selected code, tests every rule and
//! proves them. It knows no target.

mod interpreter;
mod numbers;

//! The SystemZ target of the isel instruction selector: big-endian, from z13 on.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_systemz::SYSTEMZ, "z13").unwrap();
//! assert_eq!(subtarget.target().name(), "systemz");
//! ```

mod assembly;
mod conditions;
mod control;
mod convention;
mod floats;
mod integers;
mod machine;
mod memory;
mod pairs;
mod platform;
mod quads;
mod rounding;
mod vectors;

isel_macros::target! {
    /// SystemZ.
    pub static SYSTEMZ = "systemz" {
        machine::machine,
        convention::conventions,
        platform::platform,
        assembly::assembly,
        integers::integers,
        pairs::pairs,
        conditions::conditions,
        floats::floats,
        memory::memory,
        quads::quads,
        control::control,
        rounding::rounding,
        vectors::vectors,
    }
}

//! The PowerPC target of the isel instruction selector: 64-bit, little-endian, from POWER8 on.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_powerpc::POWERPC, "pwr8").unwrap();
//! assert_eq!(subtarget.target().name(), "powerpc");
//! ```

mod assembly;
mod conditions;
mod control;
mod convention;
mod encoding;
mod floats;
mod integers;
mod machine;
mod memory;
mod platform;
mod rotations;
mod rounding;
mod vectors;

isel_macros::target! {
    /// PowerPC.
    pub static POWERPC = "powerpc" {
        machine::machine,
        convention::conventions,
        platform::platform,
        assembly::assembly,
        integers::integers,
        rotations::rotations,
        conditions::conditions,
        floats::floats,
        memory::memory,
        control::control,
        rounding::rounding,
        vectors::vectors,
    }
}

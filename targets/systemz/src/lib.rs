//! The SystemZ target of the isel instruction selector: big-endian, from z13 on.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_systemz::SYSTEMZ, "z13").unwrap();
//! assert_eq!(subtarget.target().name(), "systemz");
//! ```

mod addresses;
mod assembly;
mod atomics;
mod comparisons;
mod conditions;
mod control;
mod convention;
mod floats;
mod integers;
mod intrinsics;
mod lanes;
mod machine;
mod memory;
mod pairs;
mod platform;
mod quads;
mod rotations;
mod rounding;
mod strict;
mod sums;
mod vectors;

isel_macros::target! {
    /// SystemZ.
    pub static SYSTEMZ = "systemz" {
        machine::machine,
        convention::conventions,
        platform::platform,
        assembly::assembly,
        addresses::addresses,
        integers::integers,
        sums::sums,
        rotations::rotations,
        pairs::pairs,
        comparisons::comparisons,
        conditions::conditions,
        floats::floats,
        memory::memory,
        atomics::atomics,
        quads::quads,
        control::control,
        rounding::rounding,
        vectors::vectors,
        lanes::lanes,
        strict::strict,
        intrinsics::intrinsics,
    }
}

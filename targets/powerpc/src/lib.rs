//! The PowerPC target of the isel instruction selector: 64-bit, little-endian, from POWER8 on.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_powerpc::POWERPC, "pwr8").unwrap();
//! assert_eq!(subtarget.target().name(), "powerpc");
//! ```

mod altivec;
mod assembly;
mod atomics;
mod carries;
mod conditions;
mod control;
mod convention;
mod encoding;
mod floats;
mod integers;
mod intrinsics;
mod lanes;
mod library;
mod machine;
mod memory;
mod platform;
mod rotations;
mod rounding;
mod strict;
mod vectors;
mod vsx;

isel_macros::target! {
    /// PowerPC.
    pub static POWERPC = "powerpc" {
        machine::machine,
        convention::conventions,
        library::library,
        platform::platform,
        assembly::assembly,
        integers::integers,
        rotations::rotations,
        conditions::conditions,
        carries::carries,
        floats::floats,
        memory::memory,
        atomics::atomics,
        control::control,
        rounding::rounding,
        vectors::vectors,
        lanes::lanes,
        strict::strict,
        intrinsics::intrinsics,
        altivec::altivec,
        vsx::vsx,
    }
}

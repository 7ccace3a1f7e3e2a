//! The ARM target of the isel instruction selector: ARMv7-A in the A32 instruction set, with hard float.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_arm::ARM, "cortex-a15").unwrap();
//! assert_eq!(subtarget.target().name(), "arm");
//! ```

mod assembly;
mod atomics;
mod conditions;
mod control;
mod convention;
mod coprocessors;
mod dsp;
mod encoding;
mod fields;
mod floats;
mod integers;
mod interleaving;
mod machine;
mod memory;
mod neon;
mod neon_intrinsics;
mod platform;
mod rounding;
mod structures;
mod system;

isel_macros::target! {
    /// ARM.
    pub static ARM = "arm" {
        machine::machine,
        convention::conventions,
        platform::platform,
        assembly::assembly,
        integers::integers,
        fields::fields,
        dsp::dsp,
        conditions::conditions,
        floats::floats,
        memory::memory,
        atomics::atomics,
        control::control,
        rounding::rounding,
        coprocessors::coprocessors,
        system::system,
        neon::neon,
        neon_intrinsics::intrinsics,
        interleaving::interleaving,
        structures::structures,
    }
}

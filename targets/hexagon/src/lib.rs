//! The Hexagon target of the isel instruction selector: V67, with HVX.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_hexagon::HEXAGON, "hexagonv67").unwrap();
//! assert_eq!(subtarget.target().name(), "hexagon");
//! ```

mod assembly;
mod control;
mod convention;
mod floats;
mod integers;
mod machine;
mod memory;
mod pairs;
mod platform;
mod predicates;
mod vectors;

isel_macros::target! {
    /// Hexagon.
    #[names(names)]
    pub static HEXAGON = "hexagon" {
        machine::machine,
        convention::conventions,
        platform::platform,
        assembly::assembly,
        integers::integers,
        pairs::pairs,
        predicates::predicates,
        floats::floats,
        memory::memory,
        control::control,
        vectors::vectors,
    }
}

//! The Hexagon target of the isel instruction selector: V67, with HVX.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_hexagon::HEXAGON, "hexagonv67").unwrap();
//! assert_eq!(subtarget.target().name(), "hexagon");
//! ```

mod assembly;
mod bits;
mod builtins;
mod compounds;
mod control;
mod convention;
mod floats;
mod hvx;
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
        bits::bits,
        compounds::compounds,
        pairs::pairs,
        predicates::predicates,
        floats::floats,
        memory::memory,
        control::control,
        vectors::vectors,
        hvx::memory::memory,
        hvx::arithmetic::arithmetic,
        hvx::compares::compares,
        hvx::shuffles::shuffles,
        builtins::plain::plain,
        builtins::fixed_point::fixed_point,
        builtins::packed::packed,
        builtins::predicated::predicated,
        builtins::system::system,
        builtins::long::long,
        builtins::unstated::unstated,
    }
}

//! The Sparc target of the isel instruction selector: V8, big-endian.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_sparc::SPARC, "v8").unwrap();
//! assert_eq!(subtarget.target().name(), "sparc");
//! ```

mod assembly;
mod conditions;
mod control;
mod convention;
mod encoding;
mod floats;
mod integers;
mod library;
mod machine;
mod memory;
mod platform;

isel_macros::target! {
    /// Sparc.
    #[names(names)]
    pub static SPARC = "sparc" {
        machine::machine,
        convention::conventions,
        library::library,
        platform::platform,
        assembly::assembly,
        integers::integers,
        conditions::conditions,
        floats::floats,
        memory::memory,
        control::control,
    }
}

//! The WebAssembly target of the isel instruction selector: wasm32, with SIMD128.
//!
//! ```
//! let subtarget = isel_core::Subtarget::for_cpu(&isel_wasm::WASM, "generic").unwrap();
//! assert_eq!(subtarget.target().name(), "wasm");
//! ```

mod assembly;
mod control;
mod convention;
mod intrinsics;
mod machine;
mod memory;
mod numbers;
mod platform;
mod simd;
mod simd_conversions;
mod simd_memory;

isel_macros::target! {
    /// WebAssembly.
    pub static WASM = "wasm" {
        machine::machine,
        convention::conventions,
        platform::platform,
        assembly::assembly,
        numbers::numbers,
        memory::memory,
        control::control,
        simd::simd,
        simd_conversions::conversions,
        simd_memory::memory,
        intrinsics::intrinsics,
    }
}

//! The WebAssembly target of the isel instruction selector: wasm32, with SIMD128.

mod control;
mod machine;
mod memory;
mod numbers;
mod simd;

isel_macros::target! {
    /// WebAssembly.
    pub static WASM = "wasm" {
        machine::machine,
        numbers::numbers,
        memory::memory,
        control::control,
        simd::simd,
    }
}

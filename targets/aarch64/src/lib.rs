//! The AArch64 target of the isel instruction selector: little-endian, ELF, the small code model.
//!
//! ```
//! use isel_core::{Builder, Dag, Op, Selector, Signature, Subtarget, Type};
//!
//! let mut dag = Dag::new();
//! let signature = Signature::new(&[Type::I64; 3], &[Type::I64]);
//! let mut builder = Builder::new(&mut dag, Subtarget::new(&isel_aarch64::AARCH64), &signature);
//! let &[a, b, c] = builder.parameters() else { unreachable!() };
//! let product = builder.op(Op::MUL, &[a, b]);
//! let sum = builder.op(Op::ADD, &[product, c]);
//! builder.ret(&[sum]);
//! builder.finish()?;
//! assert!(Selector::new().select(&mut dag)?.to_string().contains("MADDXrrr"));
//! # Ok::<(), isel_core::Error>(())
//! ```

mod addresses;
mod arithmetic;
mod assembly;
mod atomics;
mod bits;
mod checksums;
mod conditions;
mod control;
mod convention;
mod exclusives;
mod floats;
mod frame;
mod immediates;
mod machine;
mod memory;
mod neon;
mod platform;
mod rounding;

isel_macros::target! {
    /// AArch64.
    #[names(names)]
    pub static AARCH64 = "aarch64" {
        machine::machine,
        convention::conventions,
        platform::platform,
        assembly::assembly,
        frame::frame,
        arithmetic::arithmetic,
        bits::bits,
        checksums::checksums,
        conditions::conditions,
        floats::floats,
        addresses::addresses,
        memory::memory,
        atomics::atomics,
        exclusives::exclusives,
        control::control,
        rounding::rounding,
        neon::formats::formats,
        neon::constants::constants,
        neon::lanes::lanes,
        neon::integers::integers,
        neon::widening::widening,
        neon::floats::floats,
        neon::tuples::tuples,
        neon::shifts::shifts,
        neon::saturating::saturating,
        neon::sums::sums,
        neon::float_intrinsics::float_intrinsics,
        neon::structures::structures,
        neon::cryptography::cryptography,
    }
}

//! The R600 target of the isel instruction selector: AMD's GPUs from R600 to Cayman.
//!
//! ```
//! use isel_core::{Access, Builder, Dag, Op, Selector, Signature, Subtarget, Type};
//!
//! let (mut dag, cypress) = (Dag::new(), Subtarget::for_cpu(&isel_r600::R600, "cypress")?);
//! let mut builder = Builder::new(&mut dag, cypress, &Signature::new(&[Type::I32; 3], &[]));
//! let &[out, x, amount] = builder.parameters() else { unreachable!() };
//! let rotated = builder.op(Op::ROTR, &[x, amount]);
//! builder.store(rotated, out, Access::aligned(4).in_space(1));
//! builder.ret(&[]);
//! builder.finish()?;
//! assert!(Selector::new().select(&mut dag)?.to_string().contains("BIT_ALIGN_INT_eg"));
//! # Ok::<(), isel_core::Error>(())
//! ```

mod alu;
mod arguments;
mod atomics;
mod bits;
mod conditions;
mod constants;
mod control;
mod floats;
mod graphics;
mod integers;
mod machine;
mod memory;
mod packed;
mod platform;
mod vectors;

isel_macros::target! {
    /// R600.
    pub static R600 = "r600" {
        machine::machine,
        platform::platform,
        alu::alu,
        integers::integers,
        bits::bits,
        floats::floats,
        conditions::conditions,
        vectors::vectors,
        packed::packed,
        arguments::arguments,
        constants::constants,
        memory::memory,
        atomics::atomics,
        graphics::graphics,
        control::control,
    }
}

//! The x86-64 target of the isel instruction selector: System V, ELF, the small code model.
//!
//! ```
//! use isel_core::{Access, Builder, Dag, Op, Selector, Signature, Subtarget, Type};
//!
//! let mut dag = Dag::new();
//! let signature = Signature::new(&[Type::I64; 2], &[Type::I64]);
//! let mut builder = Builder::new(&mut dag, Subtarget::new(&isel_x86_64::X86_64), &signature);
//! let &[a, address] = builder.parameters() else { unreachable!() };
//! let b = builder.load(Type::I64, address, Access::aligned(8));
//! let sum = builder.op(Op::ADD, &[a, b]);
//! builder.ret(&[sum]);
//! builder.finish()?;
//! assert!(Selector::new().select(&mut dag)?.to_string().contains("ADD64rm"));
//! # Ok::<(), isel_core::Error>(())
//! ```

mod addresses;
mod arithmetic;
mod assembly;
mod atomics;
mod bits;
mod conditions;
mod control;
mod convention;
mod conversions;
mod flags;
mod floats;
mod formats;
mod frame;
mod halves;
mod machine;
mod moves;
mod platform;
mod products;
mod quads;
mod rounding;
mod shifts;
mod system;
mod threads;
mod vectors;
mod word_intrinsics;
mod x87;

isel_macros::target! {
    /// x86-64.
    #[names(names)]
    pub static X86_64 = "x86-64" {
        machine::machine,
        convention::conventions,
        platform::platform,
        assembly::assembly,
        formats::formats,
        frame::frame,
        addresses::addresses,
        threads::threads,
        moves::moves,
        flags::flags,
        arithmetic::arithmetic,
        products::products,
        shifts::shifts,
        bits::bits,
        conditions::conditions,
        atomics::atomics,
        control::control,
        rounding::rounding,
        system::system,
        floats::floats,
        conversions::conversions,
        halves::halves,
        x87::x87,
        quads::quads,
        vectors::moves::moves,
        vectors::lanes::lanes,
        vectors::shuffles::shuffles,
        vectors::integers::integers,
        vectors::products::products,
        vectors::shifts::shifts,
        vectors::masks::masks,
        vectors::floats::floats,
        vectors::conversions::conversions,
        vectors::intrinsics::intrinsics,
        vectors::float_intrinsics::float_intrinsics,
        vectors::integer_intrinsics::integer_intrinsics,
        vectors::gathers::gathers,
        vectors::strings::strings,
        word_intrinsics::word_intrinsics,
    }
}

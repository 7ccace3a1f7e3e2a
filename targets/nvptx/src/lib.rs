//! The NVPTX target of the isel instruction selector: NVIDIA's PTX 7.0 for sm_80.
//!
//! ```
//! use isel_core::{Builder, Dag, Op, Selector, Signature, Subtarget, Type};
//! use isel_nvptx::NVPTX;
//!
//! let (mut dag, signature) = (Dag::new(), Signature::new(&[Type::I32; 2], &[Type::I32]));
//! let mut builder = Builder::new(&mut dag, Subtarget::new(&NVPTX), &signature);
//! let &[start, step] = builder.parameters() else { unreachable!() };
//! let thread = builder.target_op(NVPTX.intrinsic("llvm.nvvm.read.ptx.sreg.tid.x").unwrap(), &[])[0];
//! let distance = builder.op(Op::MUL, &[thread, step]);
//! let position = builder.op(Op::ADD, &[start, distance]);
//! builder.ret(&[position]);
//! builder.finish()?;
//! assert!(Selector::new().select(&mut dag)?.to_string().contains("MAD_LO_S32rrr"));
//! # Ok::<(), isel_core::Error>(())
//! ```

mod addresses;
mod assembly;
mod atomics;
mod barriers;
mod bits;
mod calls;
mod conditions;
mod control;
mod conversions;
mod floats;
mod flushing;
mod halves;
mod integers;
mod machine;
mod math;
mod matrices;
mod memory;
mod platform;
mod predicates;
mod records;
mod runs;
mod special;
mod surfaces;
mod textures;
mod warps;

isel_macros::target! {
    /// NVPTX.
    #[names(names)]
    pub static NVPTX = "nvptx" {
        machine::machine,
        platform::platform,
        calls::calls,
        addresses::addresses,
        runs::runs,
        memory::memory,
        atomics::atomics,
        integers::integers,
        bits::bits,
        predicates::predicates,
        conditions::conditions,
        floats::floats,
        conversions::conversions,
        control::control,
        special::special,
        math::math,
        halves::halves,
        barriers::barriers,
        assembly::assembly,
        flushing::flushing,
        warps::warps,
        matrices::matrices,
        textures::textures,
        surfaces::surfaces,
    }
}

//! The AMDGCN target of the isel instruction selector: AMD's gfx900, with waves of 64.
//!
//! ```
//! use isel_amdgcn::AMDGCN;
//! use isel_core::{Builder, Dag, Op, Selector, Signature, Subtarget, Type};
//!
//! let (mut dag, signature) = (Dag::new(), Signature::new(&[Type::I32], &[Type::I32]));
//! let mut builder = Builder::new(&mut dag, Subtarget::new(&AMDGCN), &signature);
//! let group = builder.target_op(AMDGCN.intrinsic("llvm.amdgcn.workgroup.id.x").unwrap(), &[])[0];
//! let uniform = builder.op(Op::MUL, &[group, group]);
//! let divergent = builder.op(Op::MUL, &[uniform, builder.parameters()[0]]);
//! builder.ret(&[divergent]);
//! builder.finish()?;
//! let listing = Selector::new().select(&mut dag)?.to_string();
//! assert!(listing.contains("S_MUL_I32") && listing.contains("V_MUL_LO_U32_e64"));
//! # Ok::<(), isel_core::Error>(())
//! ```

mod assembly;
mod atomics;
mod buffers;
mod bytes;
mod calls;
mod conditions;
mod control;
mod conversions;
mod division;
mod floats;
mod functions;
mod graphics;
mod half_functions;
mod halves;
mod hardware;
mod images;
mod inline_constants;
mod inputs;
mod integers;
mod launch;
mod machine;
mod media;
mod memory;
mod pairs;
mod platform;
mod source;
mod wave;

isel_macros::target! {
    /// AMDGCN.
    #[names(names)]
    pub static AMDGCN = "amdgcn" {
        machine::machine,
        platform::platform,
        integers::integers,
        pairs::pairs,
        conditions::conditions,
        wave::wave,
        floats::floats,
        conversions::conversions,
        functions::functions,
        halves::halves,
        half_functions::half_functions,
        bytes::bytes,
        media::media,
        inline_constants::inline_constants,
        division::division,
        memory::memory,
        atomics::atomics,
        buffers::buffers,
        images::images,
        graphics::graphics,
        hardware::hardware,
        assembly::assembly,
        inputs::inputs,
        control::control,
    }
}

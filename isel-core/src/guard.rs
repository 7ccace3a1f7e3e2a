//! What the Rust in a pattern sees.
//!
//! In a guard or transform, a name that the pattern binds has one of these types:
//!
//! | bound as | type |
//! |---|---|
//! | `const c` | [`Const`] |
//! | `symbol s` | [`Address`] |
//! | `icmp<cc>`, `fcmp<cc>` | [`Cond`] |
//! | `T` | [`Type`] |
//! | any other value | [`Known`] |
//!
//! A transform in a rule also sees `cpu`, a [`Cpu`].

use crate::symbol::{ThreadModel, Traits};
use isel_ops::{Cond, Const, Features, Type};

/// The features of the function that is being selected.
#[derive(Clone, Copy, Debug)]
pub struct Cpu(pub(crate) Features);

impl Cpu {
    /// Whether it has a feature, which `#[names]` on `target!` gives a constant.
    #[inline]
    pub fn has_feature(self, feature: Features) -> bool {
        self.0.contains(feature)
    }
}

/// What is known of a value that is not a constant.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub(crate) zeros: Const,
    pub(crate) signs: u32,
    pub(crate) divergent: bool,
    pub(crate) near: bool,
    pub(crate) align: u64,
}

impl Known {
    /// A mask of the bits that are certainly zero.
    #[inline]
    pub fn zeros(self) -> Const {
        self.zeros
    }

    /// Whether the value is certainly below 2 to the power of `bits`.
    #[inline]
    pub fn fits_unsigned(self, bits: u32) -> bool {
        (!self.zeros).fits_unsigned(bits)
    }

    /// Whether a signed field of `bits` bits certainly holds the value.
    #[inline]
    pub fn fits_signed(self, bits: u32) -> bool {
        self.zeros.width() - self.signs < bits
    }

    /// Whether the value may differ between the work items that run together.
    #[inline]
    pub fn is_divergent(self) -> bool {
        self.divergent
    }

    /// Whether it is computed in the block of the pattern's root. A combine that looks through a
    /// value from elsewhere keeps that value's operands alive for longer.
    #[inline]
    pub fn is_near(self) -> bool {
        self.near
    }

    /// Whether it is loaded from an address that is certainly a multiple of `bytes`.
    #[inline]
    pub fn is_aligned_load(self, bytes: u64) -> bool {
        self.align >= bytes
    }
}

/// What is known of a symbol's address.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub(crate) traits: Traits,
    pub(crate) offset: i32,
}

impl Address {
    /// Whether it is certainly in the same executable or shared object, so that code can reach it
    /// without the global offset table.
    #[inline]
    pub fn is_local(self) -> bool {
        self.traits.has(Traits::LOCAL) && !self.traits.has(Traits::WEAK)
    }

    /// Whether it may be null, because nothing need define it.
    #[inline]
    pub fn is_weak(self) -> bool {
        self.traits.has(Traits::WEAK)
    }

    /// Whether calls should go through the global offset table, and not the procedure linkage table.
    #[inline]
    pub fn is_eager(self) -> bool {
        self.traits.has(Traits::EAGER) && !self.is_local()
    }

    /// Whether it is the address of a block.
    #[inline]
    pub fn is_block(self) -> bool {
        self.traits.has(Traits::BLOCK)
    }

    /// Whether it is the address of a constant that the builder has put in the function's pool.
    #[inline]
    pub fn is_pooled(self) -> bool {
        self.traits.has(Traits::POOLED)
    }

    /// The offset that was folded into it. Only local symbols get one.
    #[inline]
    pub fn offset(self) -> i64 {
        self.offset as i64
    }

    /// Whether the address, offset included, is certainly a multiple of `bytes`.
    #[inline]
    pub fn is_aligned(self, bytes: u64) -> bool {
        (self.traits.align() | self.offset as u64).is_multiple_of(bytes)
    }

    /// For a thread-local variable, how its address is found.
    #[inline]
    pub fn thread_model(self) -> Option<ThreadModel> {
        self.traits.thread_model()
    }
}

pub(crate) mod hook {
    use super::*;

    /// A guard or a transform. One signature for all lets tools call them from a table; the
    /// matcher calls them directly, and inlining removes the wrapping.
    pub type Hook = fn(&[Argument]) -> i64;

    /// Whether `value`, cut to `bits` bits, is a multiple of `step` from `first` to `last`.
    #[inline(always)]
    pub fn in_steps(value: i64, bits: u32, first: i64, last: i64, step: i64) -> bool {
        isel_ops::describe::Steps { first, last, step }.contains(Const::new(value, bits).signed())
    }

    macro_rules! arguments {
        ($($variant:ident $method:ident;)*) => {
            #[derive(Clone, Copy, Debug)]
            pub enum Argument { $($variant($variant),)* }

            impl Argument {$(
                #[inline(always)]
                pub fn $method(self) -> $variant {
                    match self {
                        Argument::$variant(value) => value,
                        _ => unreachable!("the pattern compiler passes each name as it was bound"),
                    }
                }
            )*}
        };
    }

    impl Argument {
        /// What a hook sees of a value with these known zeros and this many sign bits.
        pub fn of_value(zeros: Const, signs: u32, divergent: bool) -> Argument {
            Argument::Known(Known { zeros, signs, divergent, near: true, align: u64::MAX })
        }

        /// What a hook sees of an address in a global.
        pub fn of_global(global: crate::symbol::Global, offset: i32) -> Argument {
            Argument::Address(Address { traits: global.traits, offset })
        }
    }

    arguments! {
        Const constant;
        Cond cond;
        Address address;
        Known known;
        Type ty;
        Cpu cpu;
    }

    #[diagnostic::on_unimplemented(
        message = "a transform must give an integer, a `bool`, a `Const` or a `Cond`, not `{Self}`"
    )]
    pub trait IntoImmediate {
        fn into_immediate(self) -> i64;
    }

    macro_rules! immediates {
        ($($ty:ty)*) => {$(
            impl IntoImmediate for $ty {
                #[inline(always)]
                fn into_immediate(self) -> i64 {
                    self as i64
                }
            }
        )*};
    }

    immediates!(i8 i16 i32 i64 u8 u16 u32 u64 usize bool Cond);

    impl IntoImmediate for Const {
        #[inline(always)]
        fn into_immediate(self) -> i64 {
            self.signed()
        }
    }
}

//! Which types have a register class, and how the others are held.

use crate::target::Subtarget;
use isel_ops::Type;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Legal,
    Promoted(Type),
    Split,
    Soft,
    Vector,
    Unsupported,
}

/// The types that have a class on one subtarget.
pub(crate) struct Legality {
    /// Bit `n - 1` is set if `n`-bit integers have a class.
    pub(super) int_widths: u64,
    /// The other types with a class, apart from vectors.
    others: SmallVec<[Type; 8]>,
    pub subtarget: Subtarget,
    pub word: Type,
    pub pointer: Type,
    pub boolean: Type,
    /// The function is built as it is read, so every type counts as having a class.
    pub admits_all: bool,
}

impl Legality {
    pub fn new(subtarget: Subtarget) -> Legality {
        let (mut int_widths, mut others) = (0u64, smallvec![Type::VOID]);
        for home in subtarget.homes() {
            match home.ty.bits() {
                bits @ 1..=64 if home.ty.is_int() => int_widths |= 1 << (bits - 1),
                _ if home.ty.is_vector() => {}
                _ => others.push(home.ty),
            }
        }
        others.push(Type::FLAGS);
        let word = Type::int(64 - int_widths.leading_zeros()).unwrap_or(Type::I32);
        Legality {
            int_widths,
            others,
            subtarget,
            word,
            pointer: subtarget.target.pointer_type(0).unwrap_or(word),
            boolean: subtarget.target.tables.boolean,
            admits_all: false,
        }
    }

    pub fn admit_all_scalars(&mut self) {
        (self.int_widths, self.boolean, self.admits_all) = (u64::MAX, Type::I1, true);
    }

    #[inline]
    pub fn is_legal(&self, ty: Type) -> bool {
        self.is_plain(ty)
            || (ty.is_vector() && (self.admits_all || self.subtarget.home(ty).is_some()))
    }

    /// Whether it has a class and is no vector, so that all operations on it have rules.
    #[inline]
    pub fn is_plain(&self, ty: Type) -> bool {
        match ty.to_raw() {
            bits @ 1..=64 => self.int_widths >> (bits - 1) & 1 == 1,
            _ => self.others.contains(&ty) || (self.admits_all && !ty.is_vector()),
        }
    }

    /// The narrowest integer type with a class that holds the integer type `ty`.
    #[inline]
    pub fn register_type(&self, ty: Type) -> Option<Type> {
        let bits = ty.to_raw();
        let wider = self.int_widths.checked_shr(bits - 1).filter(|&wider| wider != 0)?;
        Some(Type::from_raw(bits + wider.trailing_zeros()))
    }

    #[inline]
    pub fn layout(&self, ty: Type) -> Layout {
        if self.is_legal(ty) {
            Layout::Legal
        } else if ty.is_int() {
            self.register_type(ty).map_or(Layout::Split, Layout::Promoted)
        } else if ty.is_float() && ty != Type::F80 {
            Layout::Soft
        } else if ty.is_vector() {
            self.vector_layout(ty)
        } else {
            Layout::Unsupported
        }
    }
}

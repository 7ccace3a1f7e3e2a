//! The bytes that encodings write, and the places in them that still need an address.

use super::tables::Native;
use super::{Fixup, Part};
use crate::symbol::Symbol;
use crate::target::Subtarget;
use isel_ops::Features;
use isel_ops::native::{FixupInfo, Formula};

/// What a fixup leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Symbol(Symbol),
    Block(u32),
    /// A place within one encoding.
    Label(u32),
    /// A function that the encoding itself names.
    Library(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub offset: u32,
    pub fixup: Fixup,
    pub destination: Destination,
    pub addend: i64,
}

/// Where an encoding starts.
#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

/// Takes the bytes of instructions. Encodings know it as `out`.
pub struct Encoder {
    #[doc(hidden)]
    pub code: Vec<u8>,
    #[doc(hidden)]
    pub patches: Vec<Patch>,
    /// This many forms of a branch are known to be too short.
    #[doc(hidden)]
    pub short_forms: u8,
    #[doc(hidden)]
    pub flags_are_dead: bool,
    failure: Option<&'static str>,
    /// The offset of each label of the encodings that are under way.
    labels: Vec<u32>,
    fixups: &'static [FixupInfo],
    features: Features,
    is_big_endian: bool,
}

impl Encoder {
    const MISFIT: &str = "an operand does not fit its field";

    #[doc(hidden)]
    pub fn new(subtarget: Subtarget, native: &'static Native) -> Encoder {
        Encoder {
            code: Vec::new(),
            patches: Vec::new(),
            short_forms: 0,
            flags_are_dead: false,
            failure: None,
            labels: Vec::new(),
            fixups: native.fixups,
            features: subtarget.features,
            is_big_endian: subtarget.target.is_big_endian(),
        }
    }

    /// Writes one byte.
    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.code.push(byte)
    }

    /// Writes these bytes.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.code.extend_from_slice(bytes)
    }

    /// Writes the low `N` bytes of a number, in the target's byte order.
    #[inline]
    pub fn integer<const N: usize>(&mut self, value: i64) {
        match self.is_big_endian {
            true => self.bytes(&value.to_be_bytes()[8 - N..]),
            false => self.bytes(&value.to_le_bytes()[..N]),
        }
    }

    /// The number for a field of what is written next. For an address that is 0, and the fixup
    /// puts in the rest later, with `addend` added.
    #[inline]
    pub fn fix(&mut self, fixup: Fixup, part: Part, addend: i64) -> i64 {
        let Some((destination, offset)) = part.address() else { return part.value() };
        let serves = self.fixups[fixup.0 as usize].serves;
        if part.relocation().is_some_and(|relocation| !serves.contains(&relocation.0.into())) {
            self.refuse("its fixup does not serve the relocation of its symbol");
        }
        if self.short_forms > 0 && matches!(destination, Destination::Block(_)) {
            self.short_forms -= 1;
            self.refuse("its block is out of reach");
        }
        self.patch(fixup, destination, offset + addend);
        0
    }

    /// The same, for a function of the run-time library.
    pub fn fix_library(&mut self, fixup: Fixup, name: &'static str, addend: i64) {
        self.patch(fixup, Destination::Library(name), addend)
    }

    #[inline]
    fn patch(&mut self, fixup: Fixup, destination: Destination, addend: i64) {
        self.patches.push(Patch { offset: self.code.len() as u32, fixup, destination, addend })
    }

    /// If a relative fixup has just been written, it counts from this many bytes further on. That
    /// is for a machine whose distances count from the end of an instruction.
    #[inline]
    pub fn lengthen(&mut self, bytes: usize) {
        if let Some(patch) = self.patches.last_mut() {
            let info = &self.fixups[patch.fixup.0 as usize];
            let is_last = patch.offset as usize + info.bytes as usize == self.code.len();
            if is_last && info.formula == Formula::Relative {
                patch.addend -= bytes as i64;
            }
        }
    }

    /// Whether nothing reads the flags as they are after this instruction.
    #[inline]
    pub fn flags_are_dead(&self) -> bool {
        self.flags_are_dead
    }

    /// Whether the function has a feature, which `#[names]` has a constant for.
    #[inline]
    pub fn has_feature(&self, feature: Features) -> bool {
        self.features.contains(feature)
    }

    /// Gives up on this encoding. The next one after a `|` is tried, or else compiling fails.
    #[cold]
    pub fn refuse(&mut self, reason: &'static str) {
        self.failure = Some(reason)
    }

    /// Gives up if any of these bits is set, which no field has room for.
    #[doc(hidden)]
    #[inline]
    pub fn require_zero(&mut self, excess: i64) {
        if excess != 0 {
            self.refuse(Encoder::MISFIT)
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.code.len(), self.patches.len())
    }

    /// If the encoding from the mark on has failed, takes it back and says why.
    #[doc(hidden)]
    #[inline]
    pub fn undo_failed(&mut self, Mark(bytes, patches): Mark) -> Option<&'static str> {
        let reason = self.failure.take()?;
        self.code.truncate(bytes);
        self.patches.truncate(patches);
        Some(reason)
    }

    /// Gives the first of some new labels.
    #[doc(hidden)]
    pub fn open_labels(&mut self, count: usize) -> u32 {
        self.labels.resize(self.labels.len() + count, 0);
        (self.labels.len() - count) as u32
    }

    #[doc(hidden)]
    pub fn bind(&mut self, label: u32) {
        self.labels[label as usize] = self.code.len() as u32;
    }

    /// Fills in the branches to the labels from `first` on.
    #[doc(hidden)]
    pub fn close_labels(&mut self, first: u32, Mark(_, patches): Mark) {
        for patch in self.patches.split_off(patches) {
            match patch.destination {
                Destination::Label(label) if label >= first => {
                    let distance = self.labels[label as usize] as i64 - patch.offset as i64;
                    let (info, place) =
                        (&self.fixups[patch.fixup.0 as usize], patch.offset as usize);
                    if !Encoder::fill(
                        &mut self.code[place..],
                        info,
                        distance + patch.addend,
                        self.is_big_endian,
                    ) {
                        self.refuse(Encoder::MISFIT);
                    }
                }
                _ => self.patches.push(patch),
            }
        }
        self.labels.truncate(first as usize);
    }

    /// Puts a fixup's value into the code that starts at its place, if it fits.
    #[doc(hidden)]
    #[inline]
    pub fn fill(code: &mut [u8], info: &FixupInfo, value: i64, is_big_endian: bool) -> bool {
        let (Some(bits), size) = (info.place(value), info.bytes as usize) else { return false };
        let bits = if is_big_endian { bits.swap_bytes() >> (64 - 8 * size) } else { bits };
        code[..size].iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, own)| *byte |= own);
        true
    }
}

//! Parts of classes. All follows from the bits that each index stands for.

use super::tables::ClassInfo;
use super::{Class, Register, Subreg, Target};
use std::ops::Range;

/// The same bits, counted in a register that holds theirs from bit `start` on.
pub(crate) fn raised(bits: Range<u32>, start: u32) -> Range<u32> {
    bits.start + start..bits.end + start
}

/// The same bits, counted from the start of `outer`, if they lie within it.
pub(crate) fn within(bits: &Range<u32>, outer: &Range<u32>) -> Option<Range<u32>> {
    (outer.start <= bits.start && bits.end <= outer.end)
        .then(|| bits.start - outer.start..bits.end - outer.start)
}

impl Target {
    #[inline]
    pub(crate) fn class_info(&self, class: Class) -> &'static ClassInfo {
        &self.tables.classes[class.index()]
    }

    /// Its register classes.
    pub fn classes(&self) -> impl Iterator<Item = Class> + use<> {
        (0..self.tables.classes.len() as u16).map(Class)
    }

    /// The registers of a class, if the target lists them.
    pub fn class_registers(&self, class: Class) -> &'static [Register] {
        self.class_info(class).registers
    }

    /// Each index that the registers of a class have, with the class of that part.
    pub fn class_parts(&self, class: Class) -> &'static [(Subreg, Class)] {
        self.class_info(class).parts
    }

    /// The name of a subregister index.
    pub fn subreg_name(&self, subreg: Subreg) -> &'static str {
        self.tables.subregs[subreg.index()].name
    }

    /// The bits that a subregister index stands for.
    pub fn subreg_bits(&self, subreg: Subreg) -> Range<u32> {
        let info = &self.tables.subregs[subreg.index()];
        info.start..info.end
    }

    /// The class of a part of `class`, if its registers have that part.
    pub fn subreg_class(&self, class: Class, subreg: Subreg) -> Option<Class> {
        let parts = self.tables.classes[class.index()].parts;
        parts.iter().find(|part| part.0 == subreg).map(|part| part.1)
    }

    /// The index for these bits of a class's registers, if they are a part.
    pub fn subreg_at(&self, class: Class, bits: Range<u32>) -> Option<Subreg> {
        self.part_among(self.class_parts(class), &bits).map(|part| part.0)
    }

    /// The index for part `inner` of part `outer` of a class's registers.
    pub fn compose_subregs(&self, class: Class, outer: Subreg, inner: Subreg) -> Option<Subreg> {
        self.subreg_class(self.subreg_class(class, outer)?, inner)?;
        self.subreg_at(class, raised(self.subreg_bits(inner), self.subreg_bits(outer).start))
    }

    /// The parts of a class whose indices LLVM knows.
    #[inline]
    pub(crate) fn named_parts(&self, class: Class) -> &'static [(Subreg, Class)] {
        let info = self.class_info(class);
        &info.parts[..info.named]
    }

    /// The class of a part, if LLVM knows its index.
    #[inline]
    pub(crate) fn named_class(&self, class: Class, subreg: Subreg) -> Option<Class> {
        self.named_parts(class).iter().find(|part| part.0 == subreg).map(|part| part.1)
    }

    pub(crate) fn part_among(
        &self,
        parts: &[(Subreg, Class)],
        bits: &Range<u32>,
    ) -> Option<(Subreg, Class)> {
        parts.iter().copied().find(|part| self.subreg_bits(part.0) == *bits)
    }
}

//! Parts of classes and of registers. All follows from the bits that each index stands for.

use super::tables::{ClassInfo, TupleInfo};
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

    /// The register that is this part of `register`.
    ///
    /// That is known for a tuple of listed registers. In another class, the registers pair up by
    /// position with those of a part's class, if the lists are equally long and no other part has
    /// that class.
    pub fn subregister(&self, register: Register, subreg: Subreg) -> Option<Register> {
        let mut holders = self.places_of(register);
        holders.find(|place| self.subreg_class(place.0, subreg).is_some())?;
        self.register_at(register, self.subreg_bits(subreg), u32::MAX)
    }

    /// The register of `class` whose part `subreg` is `register`.
    pub fn super_register(
        &self,
        register: Register,
        subreg: Subreg,
        class: Class,
    ) -> Option<Register> {
        self.subreg_class(class, subreg)?;
        let mut candidates = self.class_registers(class).iter().copied();
        candidates.find(|&whole| self.subregister(whole, subreg) == Some(register))
    }

    /// Each class that lists a register, and its position there.
    fn places_of(&self, register: Register) -> impl Iterator<Item = (Class, usize)> {
        self.classes().filter_map(move |class| {
            Some((class, self.class_registers(class).iter().position(|&own| own == register)?))
        })
    }

    /// Classes wider than `width` are passed over, so each step down leads to a narrower one.
    fn register_at(&self, register: Register, bits: Range<u32>, width: u32) -> Option<Register> {
        self.places_of(register).find_map(|(class, position)| match self.class_info(class) {
            info if info.bits > width || info.bits < bits.end => None,
            info if bits == (0..info.bits) => Some(register),
            ClassInfo { tuple: Some(tuple), bits: whole, .. } => {
                self.member_at(*tuple, position, *whole, bits.clone())
            }
            info => self.named_parts(class).iter().find_map(|&(subreg, part)| {
                let (inner, own) =
                    (within(&bits, &self.subreg_bits(subreg))?, self.class_info(part));
                let is_sole = self.named_parts(class).iter().filter(|it| it.1 == part).count() == 1;
                (is_sole && own.bits < info.bits && own.registers.len() == info.registers.len())
                    .then(|| self.register_at(own.registers[position], inner, own.bits))?
            }),
        })
    }

    fn member_at(
        &self,
        tuple: TupleInfo,
        position: usize,
        whole: u32,
        bits: Range<u32>,
    ) -> Option<Register> {
        let ClassInfo { bits: width, registers: list, .. } = *self.class_info(tuple.member);
        let first = if tuple.high_first { whole - bits.end } else { bits.start } / width;
        let start =
            (position * tuple.align + first as usize * tuple.stride).checked_rem(list.len())?;
        let floor = bits.start / width * width;
        if let Some(inner) = within(&bits, &(floor..floor + width)) {
            return self.register_at(list[start], inner, width);
        }
        self.tables.classes.iter().find_map(|run| {
            let shape =
                run.tuple.filter(|_| floor == bits.start && run.bits == bits.len() as u32)?;
            let is_alike = (shape.member, shape.stride, shape.high_first)
                == (tuple.member, tuple.stride, tuple.high_first);
            (is_alike && start.is_multiple_of(shape.align))
                .then(|| run.registers.get(start / shape.align).copied())?
        })
    }
}

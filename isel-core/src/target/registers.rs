//! Physical registers: their parts and units, their numbers, and which of them are allocated.

use super::parts::within;
use super::{Class, Convention, Register, RegisterUnit, Subreg, Subtarget, Target};
use smallvec::SmallVec;
use std::ops::Range;

type Units = SmallVec<[RegisterUnit; 4]>;

/// What follows from the declared parts. Selection needs none of it.
pub(crate) struct RegisterFile {
    /// For each register, the width of its widest class; 0 if it has none.
    bits: Vec<u32>,
    /// For each register, in ascending order.
    units: Vec<Units>,
    unit_count: u16,
}

impl RegisterFile {
    fn of(target: &Target) -> RegisterFile {
        let count = target.tables.registers.len();
        let mut file =
            RegisterFile { bits: vec![0; count], units: vec![Units::new(); count], unit_count: 0 };
        for class in target.tables.classes {
            for register in class.registers {
                file.bits[register.index()] = file.bits[register.index()].max(class.bits);
            }
        }
        let mut narrow_first: Vec<Register> = target.registers().collect();
        narrow_first.sort_by_key(|register| file.bits[register.index()]);
        narrow_first.into_iter().for_each(|register| file.add(target, register));
        file
    }

    /// A register has the units of its parts, and one more if they leave any of its bits out.
    fn add(&mut self, target: &Target, register: Register) {
        let mut parts: Vec<_> = target.direct_parts(register).collect();
        parts.sort_by_key(|part| part.0.start);
        let reach = |end: u32, (bits, _): &(Range<u32>, _)| {
            if bits.start <= end { end.max(bits.end) } else { end }
        };
        let mut units: Units =
            parts.iter().flat_map(|part| self.units[part.1.index()].clone()).collect();
        if units.is_empty() || parts.iter().fold(0, reach) < self.bits[register.index()] {
            units.push(RegisterUnit(self.unit_count));
            self.unit_count += 1;
        }
        units.sort_unstable_by_key(|unit| unit.0);
        units.dedup();
        self.units[register.index()] = units;
    }
}

impl Target {
    fn register_file(&self) -> &RegisterFile {
        self.register_file.get_or_init(|| RegisterFile::of(self))
    }

    fn direct_parts(
        &self,
        whole: Register,
    ) -> impl Iterator<Item = (Range<u32>, Register)> + use<> {
        let all = self.tables.physical.parts;
        let rows = all[all.partition_point(|row| row[0] < whole.0)..].iter();
        rows.take_while(move |row| row[0] == whole.0)
            .map(|&[_, start, end, part]| (start as u32..end as u32, Register(part)))
    }

    /// Its physical registers.
    pub fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        (0..self.tables.registers.len() as u16).map(Register)
    }

    /// The physical register of this name.
    pub fn register(&self, name: &str) -> Option<Register> {
        self.registers().find(|&register| self.register_name(register) == name)
    }

    /// The stack pointer, if it has one.
    pub fn stack_pointer(&self) -> Option<Register> {
        self.tables.stack_pointer
    }

    /// The number of its register units.
    pub fn unit_count(&self) -> usize {
        self.register_file().unit_count as usize
    }

    /// The units that a register consists of, in ascending order. `eax` has one, and `rax` has that
    /// and another for its upper half.
    pub fn register_units(&self, register: Register) -> &[RegisterUnit] {
        &self.register_file().units[register.index()]
    }

    /// Whether two registers share a unit.
    pub fn registers_overlap(&self, a: Register, b: Register) -> bool {
        self.register_units(a).iter().any(|unit| self.register_units(b).contains(unit))
    }

    /// The number that instructions encode a register as, if the target declares it. A register
    /// without its own has that of the one whose low part it is, or else that of its first part.
    pub fn hardware_number(&self, register: Register) -> Option<u16> {
        let numbers = self.tables.physical.numbers;
        numbers.binary_search_by_key(&register.0, |pair| pair.0).ok().map(|at| numbers[at].1)
    }

    /// The registers that a convention declares as preserved by a call: its callee-saved registers.
    pub fn preserved_set(&self, convention: Convention) -> &'static [Register] {
        self.tables.conventions[convention.index()].preserved
    }

    /// Whether all bits of a register are the same after a call in this convention.
    pub fn preserves(&self, convention: Convention, register: Register) -> bool {
        let is_kept = |unit| {
            self.preserved_set(convention)
                .iter()
                .any(|&kept| self.register_units(kept).contains(unit))
        };
        self.register_units(register).iter().all(is_kept)
    }

    /// The register that is this part of `register`.
    ///
    /// That is known for a tuple of listed registers, and where `subregisters` declares it. In
    /// another class, the registers pair up by position with those of a part's class, if the lists
    /// are equally long and no other part has that class.
    pub fn subregister(&self, register: Register, subreg: Subreg) -> Option<Register> {
        let holders =
            self.classes().filter(|&class| self.class_registers(class).contains(&register));
        let indices: Vec<_> = holders.flat_map(|class| self.class_parts(class)).collect();
        let may_have = indices.is_empty() || indices.iter().any(|part| part.0 == subreg);
        let part = may_have.then(|| self.register_at(register, self.subreg_bits(subreg)))?;
        part.filter(|&part| part != register || !indices.is_empty())
    }

    /// The register of `class` whose part `subreg` is `register`.
    pub fn super_register(
        &self,
        register: Register,
        subreg: Subreg,
        class: Class,
    ) -> Option<Register> {
        let mut candidates = self.class_registers(class).iter().copied();
        candidates.find(|&whole| {
            self.registers_overlap(whole, register)
                && self.subregister(whole, subreg) == Some(register)
        })
    }

    fn register_at(&self, whole: Register, bits: Range<u32>) -> Option<Register> {
        if bits == (0..self.register_file().bits[whole.index()]) {
            return Some(whole);
        }
        let inside =
            |(outer, part): (Range<u32>, _)| self.register_at(part, within(&bits, &outer)?);
        // A run of a tuple's members may be a shorter tuple.
        let run = || {
            self.direct_parts(whole)
                .filter_map(|(inner, part)| Some((within(&inner, &bits)?, part)))
        };
        let is_run = |&other: &Register| {
            self.register_file().bits[other.index()] == bits.len() as u32
                && run().count() > 1
                && self.direct_parts(other).eq(run())
        };
        self.direct_parts(whole).find_map(inside).or_else(|| self.registers().find(is_run))
    }
}

impl Subtarget {
    /// Whether an allocator must leave a register alone: it overlaps the stack pointer, a constant
    /// register, or one that is declared `reserved` under these features.
    pub fn is_reserved(self, register: Register) -> bool {
        let lists = self.target.tables.physical.reserved.iter();
        let mut reserved =
            lists.filter(|list| self.features.contains(list.0)).flat_map(|list| list.1);
        reserved.any(|&other| self.target.registers_overlap(register, Register(other)))
    }

    /// The registers of a class that may be allocated, the best first. Those that overlap a
    /// register of the declared `order` follow it; the others come after them, as they are listed.
    pub fn allocation_order(self, class: Class) -> Vec<Register> {
        let (target, order) = (self.target, self.target.tables.physical.order);
        let mut registers = target.class_registers(class).to_vec();
        registers.retain(|&register| !self.is_reserved(register));
        // A tuple is as good as its worst member.
        let rank = |&register: &Register| {
            order
                .iter()
                .rposition(|&listed| target.registers_overlap(register, Register(listed)))
                .unwrap_or(order.len())
        };
        registers.sort_by_cached_key(rank);
        registers
    }
}

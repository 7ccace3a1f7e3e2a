//! Puts moves that happen at once into an order.

use super::values::Value;
use super::{Allocation, Step};
use crate::registers::{Cells, MAX_CELLS, Registers, Site, each_cell};
use crate::support::{NONE, Result, unsupported};
use isel_core::{Class, Register};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Register(Register),
    /// With the class that it is stored and loaded as.
    Slot(u32, Class),
    /// This instruction, whose result has this class.
    Remade(u32, Class),
}

#[derive(Clone, Copy)]
pub struct Copy {
    pub to: Place,
    pub from: Place,
    /// One that holds all that is moved, and whose registers can carry it from slot to slot.
    pub class: Class,
    pub is_partial: bool,
}

/// The registers that are at hand, besides those of the moves.
#[derive(Clone, Copy)]
pub struct Spare<'a> {
    /// Those that hold nothing.
    pub free: Cells,
    /// Those that may not even be borrowed.
    pub reserved: Cells,
    /// Those that the function would have to save first.
    pub costly: Cells,
    pub values: &'a [Value],
}

#[derive(Default)]
pub struct Shuffler {
    pub copies: Vec<Copy>,
    /// For each cell, and then each slot: how many moves have yet to read it, and which one writes it.
    readers: Vec<u32>,
    writers: Vec<u32>,
    /// Slots for values on their way, by their width. Those before `borrowed` are in use.
    spare_slots: Vec<(u32, u32)>,
    borrowed: usize,
    /// Those of the function's values, once they are needed.
    classes: Vec<Class>,
}

struct Run<'a> {
    own: &'a mut Shuffler,
    registers: &'a Registers,
    spare: Spare<'a>,
    out: &'a mut Allocation,
}

impl Shuffler {
    pub fn restart(&mut self) {
        self.spare_slots.clear();
        self.classes.clear();
        self.copies.clear();
    }

    /// A tuple goes from register to register member by member, since the two may overlap.
    #[inline]
    pub fn add(&mut self, registers: &Registers, copy: Copy) {
        match (copy.to, copy.from) {
            (Place::Register(to), Place::Register(from))
                if registers.site(to) == registers.site(from) => {}
            (Place::Slot(to, _), Place::Slot(from, _)) if to == from => {}
            (Place::Register(to), Place::Register(from))
                if let Some(member) = member_of(registers, copy.class) =>
            {
                let bits = registers.class(member).bits;
                let member_at = |whole, start| registers.member(whole, start..start + bits);
                for start in (0..registers.class(copy.class).bits).step_by(bits as usize) {
                    let (Some(to), Some(from)) = (member_at(to, start), member_at(from, start))
                    else {
                        continue;
                    };
                    self.add(
                        registers,
                        Copy {
                            to: Place::Register(to),
                            from: Place::Register(from),
                            class: member,
                            ..copy
                        },
                    );
                }
            }
            _ => self.copies.push(copy),
        }
    }

    #[inline]
    pub fn flush(
        &mut self,
        registers: &Registers,
        spare: Spare,
        out: &mut Allocation,
    ) -> Result<()> {
        let mut run = Run { own: self, registers, spare, out };
        let outcome = match run.own.copies[..] {
            [] => return Ok(()),
            [only] => run.emit(only),
            _ if run.is_in_order() => {
                (0..run.own.copies.len()).try_for_each(|index| run.emit(run.own.copies[index]))
            }
            _ => run.order(),
        };
        self.copies.clear();
        self.borrowed = 0;
        outcome
    }
}

fn member_of(registers: &Registers, class: Class) -> Option<Class> {
    isel_core::__private::Tables::of(registers.target).classes[class.index()].member
}

impl Run<'_> {
    fn keys(&self, place: Place) -> impl Iterator<Item = usize> + use<> {
        let (cells, slot) = match place {
            Place::Register(register) => (self.registers.cells_of(register), None),
            Place::Slot(slot, _) => (0, Some(MAX_CELLS + slot as usize)),
            Place::Remade(..) => (0, None),
        };
        each_cell(cells).chain(slot)
    }

    fn is_ready(&self, index: usize) -> bool {
        self.keys(self.own.copies[index].to).all(|key| self.own.readers[key] == 0)
    }

    /// Whether all go to registers that no later one reads.
    fn is_in_order(&self) -> bool {
        let mut written = 0;
        self.own.copies.iter().all(|own| {
            let is_intact = !matches!(own.from, Place::Register(from) if self.registers.cells_of(from) & written != 0);
            let Place::Register(to) = own.to else { return false };
            written |= self.registers.cells_of(to);
            is_intact
        })
    }

    fn order(&mut self) -> Result<()> {
        let (count, keys) = (self.own.copies.len(), MAX_CELLS + self.out.slots as usize);
        if self.own.readers.len() < keys {
            self.own.readers.resize(keys, 0);
            self.own.writers.resize(keys, NONE);
        }
        for index in 0..count {
            let Copy { to, from, .. } = self.own.copies[index];
            self.keys(from).for_each(|key| self.own.readers[key] += 1);
            self.keys(to).for_each(|key| self.own.writers[key] = index as u32);
        }
        let (mut is_done, mut is_saved) = (
            SmallVec::<[bool; 32]>::from_elem(false, count),
            SmallVec::<[bool; 32]>::from_elem(false, count),
        );
        let mut ready: SmallVec<[usize; 32]> =
            (0..count).rev().filter(|&index| self.is_ready(index)).collect();
        let mut next_in_cycle = 0;
        loop {
            let index = ready.pop();
            let index = match index
                .or_else(|| (next_in_cycle..count).find(|&own| !is_done[own] && !is_saved[own]))
            {
                Some(own) if is_done[own] => continue,
                Some(own) => (own, index.is_some()),
                None => break,
            };
            let (copy, was_saved) = (self.own.copies[index.0], is_saved[index.0]);
            if index.1 {
                self.emit(copy)?;
                is_done[index.0] = true;
                self.keys(copy.to).for_each(|key| self.own.writers[key] = NONE);
            } else {
                // All that is left waits for each other. This one's source is set aside.
                (next_in_cycle, is_saved[index.0]) = (index.0 + 1, true);
                if self.keys(copy.from).any(|key| self.own.writers[key] != NONE) {
                    self.own.copies[index.0].from = self.set_aside(copy)?;
                }
            }
            for key in self.keys(copy.from).filter(|_| !was_saved) {
                self.own.readers[key] -= 1;
                let writer = self.own.writers[key];
                ready.extend(
                    (writer != NONE && self.is_ready(writer as usize)).then_some(writer as usize),
                );
            }
        }
        Ok(())
    }

    fn free_site(&mut self, class: Class) -> Option<Site> {
        let within = |cells: Cells| {
            self.registers
                .class(class)
                .order
                .iter()
                .copied()
                .find(|&site| self.registers.cells(site) & !cells == 0)
        };
        let site = within(self.spare.free & !(self.spare.costly & !self.out.written))
            .or_else(|| within(self.spare.free))?;
        self.out.written |= self.registers.cells(site);
        Some(site)
    }

    fn spare_slot(&mut self, class: Class) -> u32 {
        let (own, bits) = (&mut *self.own, self.registers.class(class).bits);
        let found = own.spare_slots[own.borrowed..]
            .iter()
            .position(|slot| slot.0 == bits)
            .unwrap_or_else(|| {
                own.spare_slots.push((bits, self.out.slots));
                self.out.slots += 1;
                own.spare_slots.len() - 1 - own.borrowed
            });
        own.spare_slots.swap(own.borrowed, own.borrowed + found);
        own.borrowed += 1;
        own.spare_slots[own.borrowed - 1].1
    }

    fn set_aside(&mut self, copy: Copy) -> Result<Place> {
        let class = if let Place::Slot(_, stored) = copy.from { stored } else { copy.class };
        let to = match self.free_site(class).and_then(|site| self.registers.at(class, site)) {
            Some(register) => {
                self.spare.free &= !self.registers.cells_of(register);
                Place::Register(register)
            }
            None => Place::Slot(self.spare_slot(class), class),
        };
        self.emit(Copy { to, is_partial: false, ..copy }).map(|()| to)
    }

    /// The register at the same site that is as wide as a class.
    #[inline]
    fn resized(&self, register: Register, class: Class) -> Register {
        let (site, bits) = (self.registers.site(register), self.registers.class(class).bits);
        self.registers
            .at(class, site)
            .or_else(|| self.registers.of_width(bits, site))
            .unwrap_or(register)
    }

    #[inline]
    fn emit(&mut self, Copy { to, from, class, is_partial }: Copy) -> Result<()> {
        let bits = |class| self.registers.class(class).bits as u16;
        // No load or store need take the stack pointer.
        let is_special = |register| {
            self.registers.cells_of(register) & self.registers.reserved != 0
                && !self.registers.is_constant(register)
        };
        let step = match (to, from) {
            (Place::Register(register), Place::Slot(..))
            | (Place::Slot(..), Place::Register(register))
                if is_special(register) =>
            {
                return self.through_register(Copy { to, from, class, is_partial });
            }
            (Place::Register(to), Place::Register(from)) => Step::Move {
                to: self.resized(to, class),
                from: self.resized(from, class),
                bits: bits(class),
                is_partial,
            },
            (Place::Register(to), Place::Slot(slot, stored)) if !is_partial => {
                Step::Reload { to: self.resized(to, stored), slot, bits: bits(stored) }
            }
            (Place::Register(to), Place::Remade(id, made)) if !is_partial => {
                Step::Remake { id, to: self.resized(to, made) }
            }
            (Place::Slot(slot, stored), Place::Register(from)) => {
                Step::Spill { slot, from: self.resized(from, stored), bits: bits(stored) }
            }
            _ => return self.through_register(Copy { to, from, class, is_partial }),
        };
        self.out.steps.push(step);
        Ok(())
    }

    #[inline(never)]
    fn through_register(&mut self, copy: Copy) -> Result<()> {
        let class = if let Place::Slot(_, class) | Place::Remade(_, class) = copy.from {
            class
        } else {
            copy.class
        };
        let (registers, borrowed) = (self.registers, self.own.borrowed);
        let mut saved = SmallVec::<[(Register, u32, Class); 2]>::new();
        let site =
            match self.free_site(class) {
                Some(site) => site,
                None => {
                    let written =
                        if let Place::Register(to) = copy.to { registers.cells_of(to) } else { 0 };
                    let victim =
                        registers.class(class).order.iter().copied().find(|&site| {
                            registers.cells(site) & (written | self.spare.reserved) == 0
                        });
                    let site = victim.ok_or_else(|| {
                        unsupported("a move through the frame has no register to use")
                    })?;
                    saved.extend(
                        self.covering(registers.cells(site))
                            .into_iter()
                            .map(|(register, class)| (register, self.spare_slot(class), class)),
                    );
                    self.out.written |=
                        saved.iter().fold(0, |cells, own| cells | registers.cells_of(own.0));
                    site
                }
            };
        let between = Place::Register(
            registers
                .at(class, site)
                .ok_or_else(|| unsupported("a class lacks one of its own registers"))?,
        );
        let plain = |to, from, class| Copy { to, from, class, is_partial: false };
        let saves = saved.iter().map(|&(register, slot, class)| {
            plain(Place::Slot(slot, class), Place::Register(register), class)
        });
        let restores = saves.clone().map(|own| plain(own.from, own.to, own.class));
        saves
            .chain([plain(between, copy.from, class), Copy { from: between, ..copy }])
            .chain(restores)
            .try_for_each(|own| self.emit(own))?;
        self.own.borrowed = borrowed;
        Ok(())
    }

    /// Registers that have all that any value of the function can have in these cells.
    fn covering(&mut self, mut cells: Cells) -> SmallVec<[(Register, Class); 2]> {
        if self.own.classes.is_empty() {
            let is_used = |&class: &Class| self.spare.values.iter().any(|own| own.class == class);
            self.own.classes.extend(self.registers.target.classes().filter(is_used));
        }
        let (registers, mut found) = (self.registers, SmallVec::new());
        let all =
            self.own.classes.iter().flat_map(|&class| {
                registers.class(class).order.iter().map(move |&site| (class, site))
            });
        let merit = |&(class, site): &(Class, Site)| {
            let count = registers.cells(site).count_ones();
            (registers.class(class).bits / count, std::cmp::Reverse(count))
        };
        while let Some((class, site)) =
            all.clone().filter(|own| registers.cells(own.1) & cells != 0).max_by_key(merit)
        {
            found.extend(registers.at(class, site).map(|register| (register, class)));
            cells &= !registers.cells(site);
        }
        found
    }
}

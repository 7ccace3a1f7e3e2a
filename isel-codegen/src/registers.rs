//! A target's registers, as an allocator sees them.
//!
//! A *cell* is a register without parts, together with all that it is the only part of: `al`, `eax`
//! and `rax` are one. A *site* is a set of cells that some register consists of. Values are given
//! sites, and two may be live at once if their sites share no cell.

use crate::support::{Result, unsupported};
use isel_core::__private::{OperandInfo, Tables};
use isel_core::{Class, Convention, Register, Subreg, Subtarget, Target};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

/// A bit for each cell. The highest bits stand for calls, one for each convention.
pub type Cells = u128;

pub const MAX_CELLS: usize = 112;

/// That of a single cell has the cell's number.
pub type Site = u16;

pub const NO_SITE: Site = Site::MAX;

/// Some bits of a register that lie in one cell.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub cell: u8,
    /// The register that is just these bits.
    pub register: Register,
    pub start: u32,
    pub bits: u32,
    /// Where they start in the widest register of that cell.
    pub start_in_cell: u32,
}

pub struct ClassFacts {
    pub bits: u32,
    /// The sites that may be allocated, the best first.
    pub order: Vec<Site>,
    pub allowed: Cells,
    /// Each of its registers is one cell.
    pub is_single: bool,
    /// For the first class of a register file: how many of that file's registers may be allocated.
    pub file_size: u32,
    at: Vec<Option<Register>>,
    /// For each convention, the cells in which a call leaves its values alone.
    preserved: Vec<Cells>,
}

#[derive(Clone, Default)]
struct RegisterFacts {
    site: Site,
    cells: Cells,
    bits: u32,
    stretches: SmallVec<[Stretch; 1]>,
    is_constant: bool,
    is_flags: bool,
}

pub struct Registers {
    pub target: &'static Target,
    pub reserved: Cells,
    classes: Vec<ClassFacts>,
    registers: Vec<RegisterFacts>,
    sites: Vec<Cells>,
    site_numbers: FxHashMap<Cells, Site>,
}

pub fn each_cell(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize)?;
        cells &= cells - 1;
        Some(cell)
    })
}

/// The bit that marks a call in this convention.
#[inline]
pub fn call_bit(convention: Convention) -> Cells {
    1 << (MAX_CELLS + convention.index())
}

impl Registers {
    pub fn new(subtarget: Subtarget) -> Result<Registers> {
        let (target, tables) = (subtarget.target(), Tables::of(subtarget.target()));
        let blank = RegisterFacts { site: NO_SITE, ..RegisterFacts::default() };
        let mut own = Registers {
            target,
            reserved: 0,
            classes: Vec::new(),
            registers: vec![blank; tables.registers.len()],
            sites: (0..MAX_CELLS).map(|cell| 1 << cell).collect(),
            site_numbers: FxHashMap::default(),
        };
        for class in tables.classes {
            for register in class.registers {
                let bits = &mut own.registers[register.index()].bits;
                *bits = class.bits.max(*bits);
            }
        }
        let has_few_conventions = tables.conventions.len() <= Cells::BITS as usize - MAX_CELLS;
        if !has_few_conventions || own.find_cells(tables).is_none() {
            return Err(unsupported(format!(
                "{} has too many registers or conventions to allocate",
                target.name()
            )));
        }
        own.find_roles(subtarget, tables);
        own.classes = target.classes().map(|class| own.class_facts(tables, class)).collect();
        for (class, info) in tables.classes.iter().enumerate().filter(|own| own.1.lanes == 1) {
            let size = own.classes[class].order.len() as u32;
            own.classes[info.file.index()].file_size = own.class(info.file).file_size.max(size);
        }
        Ok(own)
    }

    fn find_cells(&mut self, tables: &Tables) -> Option<()> {
        let mut narrow_first: Vec<Register> =
            self.target.registers().filter(|&it| self.bits(it) > 0).collect();
        narrow_first.sort_by_key(|&register| self.bits(register));
        let all = tables.physical.parts;
        let parts_of = |whole: Register| {
            let rows = all[all.partition_point(|row| row[0] < whole.0)..].iter();
            rows.take_while(move |row| row[0] == whole.0)
                .map(|row| (row[1] as u32, Register(row[3])))
        };
        let mut count = 0;
        for &register in &narrow_first {
            let mut cells =
                parts_of(register).fold(0, |cells, (_, part)| cells | self.cells_of(part));
            if cells == 0 {
                (count < MAX_CELLS).then_some(())?;
                cells = 1 << count;
                count += 1;
            }
            let next = self.sites.len() as Site;
            let site = *self.site_numbers.entry(cells).or_insert(if cells.is_power_of_two() {
                cells.trailing_zeros() as Site
            } else {
                next
            });
            self.sites.extend((site == next).then_some(cells));
            let facts = &mut self.registers[register.index()];
            (facts.site, facts.cells) = (site, cells);
        }
        let mut starts = vec![0; self.registers.len()];
        for &whole in
            narrow_first.iter().rev().filter(|&&whole| self.cells_of(whole).is_power_of_two())
        {
            parts_of(whole)
                .for_each(|(start, part)| starts[part.index()] = starts[whole.index()] + start);
        }
        for &register in &narrow_first {
            let (site, bits, mut stretches) =
                (self.site(register), self.bits(register), SmallVec::<[Stretch; 1]>::new());
            if (site as usize) < MAX_CELLS {
                stretches.push(Stretch {
                    cell: site as u8,
                    register,
                    start: 0,
                    bits,
                    start_in_cell: starts[register.index()],
                });
            } else {
                for (start, part) in parts_of(register) {
                    stretches.extend(
                        self.stretches(part)
                            .iter()
                            .map(|own| Stretch { start: start + own.start, ..*own }),
                    );
                }
                stretches.sort_by_key(|own| (own.cell, std::cmp::Reverse(own.bits)));
                stretches.dedup_by_key(|own| own.cell);
                stretches.sort_by_key(|own| own.start);
            }
            self.registers[register.index()].stretches = stretches;
        }
        Some(())
    }

    fn find_roles(&mut self, subtarget: Subtarget, tables: &Tables) {
        for &register in tables.physical.constants {
            self.registers[register as usize].is_constant = true;
        }
        for kind in tables.instructions.iter().flat_map(|info| info.results) {
            if let OperandInfo::Flags(register) = kind {
                self.registers[register.index()].is_flags = true;
            }
        }
        let lists =
            tables.physical.reserved.iter().filter(|list| subtarget.feature_set().contains(list.0));
        self.reserved = lists
            .flat_map(|list| list.1)
            .fold(0, |cells, &own| cells | self.cells_of(Register(own)));
    }

    fn class_facts(&self, tables: &Tables, class: Class) -> ClassFacts {
        let (target, registers) = (self.target, self.target.class_registers(class));
        let mut at = vec![None; self.sites.len()];
        registers.iter().for_each(|&register| at[self.site(register) as usize] = Some(register));
        let mut usable: Vec<Register> = registers
            .iter()
            .copied()
            .filter(|&it| self.cells_of(it) & self.reserved == 0)
            .collect();
        // A tuple is as good as its worst member.
        let listed = tables.physical.order;
        usable.sort_by_cached_key(|&own| {
            listed
                .iter()
                .rposition(|&other| self.cells_of(Register(other)) & self.cells_of(own) != 0)
                .unwrap_or(listed.len())
        });
        let bits = target.class_bits(class);
        let preserved = tables.conventions.iter().map(|convention| {
            let mut kept_bits = [0; MAX_CELLS];
            for stretch in convention.preserved.iter().flat_map(|&kept| self.stretches(kept)) {
                kept_bits[stretch.cell as usize] =
                    stretch.bits.max(kept_bits[stretch.cell as usize]);
            }
            let stretches = usable.iter().flat_map(|&register| self.stretches(register));
            stretches
                .filter(|own| own.bits.min(bits) <= kept_bits[own.cell as usize])
                .fold(0, |cells, own| cells | 1 << own.cell)
        });
        ClassFacts {
            bits,
            order: usable.iter().map(|&register| self.site(register)).collect(),
            allowed: usable.iter().fold(0, |cells, &register| cells | self.cells_of(register)),
            is_single: registers.iter().all(|&register| self.cells_of(register).is_power_of_two()),
            file_size: 0,
            at,
            preserved: preserved.collect(),
        }
    }

    #[inline]
    pub fn class(&self, class: Class) -> &ClassFacts {
        &self.classes[class.index()]
    }

    #[inline]
    pub fn site(&self, register: Register) -> Site {
        self.registers[register.index()].site
    }

    #[inline]
    pub fn cells(&self, site: Site) -> Cells {
        self.sites[site as usize]
    }

    /// None for a register that no class lists.
    #[inline]
    pub fn cells_of(&self, register: Register) -> Cells {
        self.registers[register.index()].cells
    }

    pub fn cells_of_all(&self, registers: &[Register]) -> Cells {
        registers.iter().fold(0, |cells, &register| cells | self.cells_of(register))
    }

    /// The width of its widest class.
    #[inline]
    pub fn bits(&self, register: Register) -> u32 {
        self.registers[register.index()].bits
    }

    /// From its lowest bits up.
    #[inline]
    pub fn stretches(&self, register: Register) -> &[Stretch] {
        &self.registers[register.index()].stretches
    }

    #[inline]
    pub fn is_constant(&self, register: Register) -> bool {
        self.registers[register.index()].is_constant
    }

    #[inline]
    pub fn is_flags(&self, register: Register) -> bool {
        self.registers[register.index()].is_flags
    }

    /// The register of a class at a site, reserved or not.
    #[inline]
    pub fn at(&self, class: Class, site: Site) -> Option<Register> {
        self.class(class).at.get(site as usize).copied().flatten()
    }

    /// A register at a site for a value of this width.
    pub fn of_width(&self, bits: u32, site: Site) -> Option<Register> {
        self.classes
            .iter()
            .filter(|class| class.bits == bits)
            .find_map(|class| *class.at.get(site as usize)?)
    }

    fn site_of_bits(&self, whole: Register, bits: &Range<u32>) -> Option<Site> {
        let inside = self
            .stretches(whole)
            .iter()
            .filter(|own| own.start < bits.end && bits.start < own.start + own.bits);
        self.site_numbers.get(&inside.fold(0, |cells, own| cells | 1 << own.cell)).copied()
    }

    /// The register that is these bits of another.
    pub fn member(&self, whole: Register, bits: Range<u32>) -> Option<Register> {
        self.of_width(bits.len() as u32, self.site_of_bits(whole, &bits)?)
    }

    /// The register that is a part of one of a class.
    pub fn part(&self, class: Class, site: Site, subreg: Subreg) -> Option<Register> {
        let (whole, bits) = (self.at(class, site)?, self.target.subreg_bits(subreg));
        self.at(self.target.subreg_class(class, subreg)?, self.site_of_bits(whole, &bits)?)
            .or_else(|| self.member(whole, bits))
    }

    /// The cells in which values of a class outlive all the calls that are marked in `marks`.
    #[inline]
    pub fn surviving(&self, class: Class, marks: Cells) -> Cells {
        each_cell(marks >> MAX_CELLS)
            .fold(!0, |cells, convention| cells & self.class(class).preserved[convention])
    }
}

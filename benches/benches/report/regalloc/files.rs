//! A target's integer and float registers, as regalloc2 knows them.

use isel_codegen::__private::{Cells, Input, call_bit, each_cell};
use isel_core::{Class, Convention, Register, Type};
use regalloc2::{MachineEnv, PReg, PRegSet, RegClass};

const KINDS: [RegClass; 2] = [RegClass::Int, RegClass::Float];

pub struct Files<'a> {
    input: Input<'a>,
    /// The sites of each, in the order of their numbers.
    sites: [Vec<u16>; 2],
    all: [Cells; 2],
    /// For each, the class in which its values are moved and spilled.
    pub widest: [Class; 2],
    pub environment: MachineEnv,
}

impl<'a> Files<'a> {
    pub fn of(input: Input<'a>) -> Option<Files<'a>> {
        let (registers, homes) = (&input.isa.registers, input.isa.tables.homes);
        let home = |ty| homes.iter().find(|home| home.ty == ty).map(|home| home.uniform);
        let mut widest = [home(Type::I64)?, home(Type::F64)?];
        let is_usable = |&site: &u16| registers.cells(site) & input.limits.reserved == 0;
        let sites = widest.map(|class| {
            Vec::from_iter(registers.class(class).order.iter().copied().filter(is_usable))
        });
        let all = widest.map(|class| registers.class(class).allowed & !input.limits.reserved);
        for &class in &input.schedule.classes {
            let own = registers.class(class);
            if own.allowed & all[1] != 0 && own.bits > registers.class(widest[1]).bits {
                widest[1] = class;
            }
        }
        let preserved =
            registers.cells_of_all(registers.target.preserved_set(input.function.convention()));
        let empty = [PRegSet::empty(); 3];
        let environment = MachineEnv {
            preferred_regs_by_class: empty,
            non_preferred_regs_by_class: empty,
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        };
        let mut files = Files { input, sites, all, widest, environment };
        for (kind, cells) in all.into_iter().enumerate() {
            files.environment.preferred_regs_by_class[kind] = files.set(cells & !preserved);
            files.environment.non_preferred_regs_by_class[kind] = files.set(cells & preserved);
        }
        Some(files)
    }

    /// None for a tuple, or for another file.
    pub fn kind(&self, class: Class) -> Option<RegClass> {
        let own = Some(self.input.isa.registers.class(class)).filter(|own| own.is_single)?;
        (0..2).find(|&kind| own.allowed & self.all[kind] != 0).map(|kind| KINDS[kind])
    }

    /// The registers of a class, if it lacks some of its file.
    pub fn restricted(&self, class: Class) -> Option<PRegSet> {
        let (allowed, all) =
            (self.input.isa.registers.class(class).allowed, self.all[self.kind(class)? as usize]);
        (all & !allowed != 0).then(|| self.set(all & allowed))
    }

    pub fn number(&self, site: u16) -> Option<PReg> {
        (0..2).find_map(|kind| {
            Some(PReg::new(self.sites[kind].iter().position(|&own| own == site)?, KINDS[kind]))
        })
    }

    pub fn set(&self, cells: Cells) -> PRegSet {
        each_cell(cells)
            .filter_map(|cell| self.number(cell as u16))
            .fold(PRegSet::empty(), PRegSet::with)
    }

    /// What a call may change.
    pub fn clobbered(&self, convention: Convention) -> PRegSet {
        let lost = |kind: usize| {
            self.all[kind]
                & !self.input.isa.registers.surviving(self.widest[kind], call_bit(convention))
        };
        self.set(lost(0) | lost(1))
    }

    pub fn cells(&self, number: PReg) -> Cells {
        1 << self.sites[number.class() as usize][number.hw_enc()]
    }

    pub fn register(&self, number: PReg, class: Class) -> Register {
        let (registers, site) =
            (&self.input.isa.registers, self.sites[number.class() as usize][number.hw_enc()]);
        registers
            .at(class, site)
            .or_else(|| registers.of_width(registers.class(class).bits, site))
            .expect("a file has a register of each width")
    }
}

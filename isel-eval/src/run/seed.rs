//! What a kernel finds in registers and records, where its target plans the launch.

use super::cell::Cell;
use super::from_dag::input_key;
use super::from_machine::overlap;
use super::image::Image;
use super::memory::{Area, Kind};
use super::{Definition, Launch, Outcome, number};
use isel_core::__private::Inspector;
use isel_core::__private::launch::{self, Seed};
use isel_core::{Register, Target};

const RECORD_ALIGN: u64 = 256;

pub struct Seeds<'p> {
    plan: Option<&'p launch::Launch>,
    as_read: bool,
    /// For each seed that is the address of a record, that address.
    addresses: Vec<u64>,
}

impl<'p> Seeds<'p> {
    pub fn of(kernel: &'p Definition) -> Seeds<'p> {
        let plan = match kernel {
            Definition::Selected(selected) => selected.launch(),
            Definition::AsRead(dag) => Inspector::new(dag).and_then(Inspector::launch),
            _ => None,
        };
        Seeds { plan, as_read: matches!(kernel, Definition::AsRead(_)), addresses: Vec::new() }
    }

    pub fn are_planned(&self) -> bool {
        self.plan.is_some()
    }

    fn all(&self) -> &'p [(Register, Seed)] {
        self.plan.map_or(&[], |plan| &plan.seeds)
    }

    /// Bytes of a record that no field covers are undefined.
    pub fn write_records(
        &mut self,
        image: &mut Image,
        launch: &Launch,
        arguments: &[u8],
    ) -> Outcome<()> {
        for (_, seed) in self.all() {
            let (front, start, fields) = match *seed {
                Seed::Number(..) => (&[][..], 0, &[][..]),
                Seed::Record(fields) => (&[][..], 0, fields),
                Seed::Arguments(start, fields) => (arguments, start, fields),
            };
            let end = start + fields.iter().map(|field| field.0 + field.1).max().unwrap_or(0);
            let address =
                image.memory.create(Area::Heap, end as u64, RECORD_ALIGN, Kind::Writable)?;
            image.memory.write(address, front)?;
            for &(offset, bytes, quantity, dimension) in fields {
                let value = launch.get(quantity, dimension as usize, Default::default());
                let at = address + (start + offset) as u64;
                image.memory.store(at, &number(32, value as u64), 8 * bytes)?;
            }
            image.memory.seal(address);
            self.addresses.push(address);
        }
        Ok(())
    }

    /// `ids` are those of the group and of the work item.
    pub fn registers(
        &self,
        target: &Target,
        launch: &Launch,
        ids: [[u32; 3]; 2],
    ) -> Vec<(u32, Cell)> {
        let fill = |(&(register, seed), &address): (&(Register, Seed), &u64)| {
            let value = match seed {
                Seed::Number(quantity, dimension) => {
                    number(32, launch.get(quantity, dimension as usize, ids) as u64)
                }
                _ => number(64, address),
            };
            let key = if self.as_read { input_key(register) } else { overlap(target, register).0 };
            (key, value.into())
        };
        self.all().iter().zip(&self.addresses).map(fill).collect()
    }
}

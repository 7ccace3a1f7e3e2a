//! The memory that a rule may touch.
//!
//! Each access of the pattern names a cell. The result starts from the same contents, must stay
//! within the cells, and must leave in them what the pattern does.

use super::ledger::Ledger;
use super::logic::Logic;
use isel_ops::meaning::{Domain, Value};
use isel_ops::{Cond, Op, Ordering};

pub struct Cell<B> {
    pub address: B,
    pub space: u16,
    pub initial: Value<B>,
    pub contents: Value<B>,
    /// What the pattern leaves. `None` for a constant or a stack object of the result's own.
    pub expected: Option<Value<B>>,
    pub ordering: Ordering,
}

/// Where an access may lie.
pub struct Hit<B> {
    pub cell: usize,
    pub is_inside: B,
    /// The number of bits below it, unless it is the whole cell.
    pub shift: Option<B>,
}

pub struct Memory<B> {
    pub cells: Vec<Cell<B>>,
    pub big_endian: bool,
}

impl<B: Clone> Memory<B> {
    /// Adds a cell, which is taken to lie apart from the others.
    pub fn add<D: Domain<Bits = B>>(
        &mut self,
        domain: &mut D,
        ledger: &mut Ledger<B>,
        (address, space): (&B, u16),
        initial: Value<B>,
        ordering: Ordering,
    ) {
        for other in self.cells.iter().filter(|other| other.space == space) {
            let pairs =
                [(address, &other.address, &other.initial), (&other.address, address, &initial)];
            for (upper, lower, contents) in pairs {
                let gap = domain.binary(Op::SUB, upper, lower);
                let is_apart = domain.is(Cond::Uge, &gap, domain.width(&contents.bits) as i128 / 8);
                ledger.assume(domain, &is_apart);
            }
        }
        let (address, contents) = (address.clone(), initial.clone());
        self.cells.push(Cell { address, space, initial, contents, expected: None, ordering });
    }

    /// The cells that can hold an access of `width` bits.
    pub fn find<D: Domain<Bits = B>>(
        &self,
        domain: &mut D,
        (address, space): (&B, u16),
        width: u32,
    ) -> Vec<Hit<B>> {
        let mut hits = Vec::new();
        for (index, cell) in self.cells.iter().enumerate().filter(|(_, cell)| cell.space == space) {
            let size = domain.width(&cell.initial.bits);
            let (is_inside, shift) = match size.checked_sub(width) {
                None => continue,
                Some(0) => (domain.compare(Cond::Eq, address, &cell.address), None),
                Some(spare) => {
                    let offset = domain.binary(Op::SUB, address, &cell.address);
                    let bytes = domain.resize(&offset, size);
                    let mut shift = domain.with(Op::SHL, &bytes, 3);
                    if self.big_endian {
                        let spare = domain.constant(size, spare as i128);
                        shift = domain.binary(Op::SUB, &spare, &shift);
                    }
                    (domain.is(Cond::Ule, &offset, spare as i128 / 8), Some(shift))
                }
            };
            hits.push(Hit { cell: index, is_inside, shift });
        }
        hits
    }

    /// An access that is in no cell is a fault already, so what it reads does not matter.
    pub fn read<D: Domain<Bits = B>>(
        &self,
        domain: &mut D,
        hits: &[Hit<B>],
        width: u32,
    ) -> Value<B> {
        let mut value = None;
        for hit in hits {
            let own = domain.moved(&self.cells[hit.cell].contents, |domain, bits| {
                let lowered = hit.shift.as_ref().map(|shift| domain.binary(Op::SRL, bits, shift));
                domain.resize(lowered.as_ref().unwrap_or(bits), width)
            });
            value = Some(match &value {
                Some(other) => {
                    domain.merged([&own, other], |domain, a, b| domain.choose(&hit.is_inside, a, b))
                }
                None => own,
            });
        }
        value.unwrap_or_else(|| Value::unspecified(domain, width))
    }

    pub fn write<D: Domain<Bits = B>>(
        &mut self,
        domain: &mut D,
        hits: &[Hit<B>],
        value: &Value<B>,
    ) {
        for hit in hits {
            let contents = &mut self.cells[hit.cell].contents;
            *contents = domain.merged([value, contents], |domain, new, old| {
                let Some(shift) = &hit.shift else {
                    return domain.choose(&hit.is_inside, new, old);
                };
                let ones = domain.constant(domain.width(new), -1);
                let [field, placed] = [&ones, new].map(|bits| {
                    let wide = domain.resize(bits, domain.width(old));
                    domain.binary(Op::SHL, &wide, shift)
                });
                let kept = domain.unless(old, &field);
                let changed = domain.either(&kept, &placed);
                domain.choose(&hit.is_inside, &changed, old)
            });
        }
    }
}

//! Records the effects of a pattern and then of its result, and compares them.
//!
//! That a result has the right kinds of effects in the right order is the pattern compiler's check.

use super::case::Subject;
use super::ledger::{Ledger, Mismatch, Source, Unknown};
use super::logic::Logic;
use super::memory::{Hit, Memory};
use crate::interpreter::{Effect, Host, Stop, Values, plain};
use isel_core::Target;
use isel_ops::jump_table::TableEntry;
use isel_ops::meaning::{self, Domain, Value};
use isel_ops::{Cond, Op, Ordering, Type};
use smallvec::smallvec;

/// What one side of a rule does, apart from the contents of memory.
struct Record<B> {
    is_taken: B,
    destination: B,
    /// Calls, returns and traps.
    events: Vec<(Op, Vec<Value<B>>)>,
    prefetched: Option<Value<B>>,
    fences: Vec<Ordering>,
    /// Each access, with its ordering and the number of fences before it.
    accesses: Vec<(Hit<B>, Ordering, usize)>,
}

pub struct Trace<'s, D: Domain> {
    pub ledger: Ledger<D::Bits>,
    source: Source<'s, D>,
    pointer: Type,
    target: &'static Target,
    table_entry: Option<TableEntry>,
    memory: Memory<D::Bits>,
    record: Record<D::Bits>,
    /// The pattern's record, once the result is being evaluated.
    pattern: Option<Record<D::Bits>>,
}

impl<B> Record<B> {
    fn new<D: Domain<Bits = B>>(domain: &mut D, pointer: Type) -> Record<B> {
        Record {
            is_taken: domain.truth(false),
            destination: domain.constant(pointer.bits(), 0),
            events: Vec::new(),
            prefetched: None,
            fences: Vec::new(),
            accesses: Vec::new(),
        }
    }
}

fn is_as_strong(own: Ordering, wanted: Ordering) -> bool {
    own.merge(wanted) == own
}

/// Whether an access has the wanted ordering itself, or through the fences around it.
fn is_ordered(
    own: Ordering,
    wanted: Ordering,
    (before, after): (&[Ordering], &[Ordering]),
) -> bool {
    let gives = |fences: &[Ordering], part: Ordering| {
        !is_as_strong(wanted, part)
            || is_as_strong(own, part)
            || fences.iter().any(|&fence| is_as_strong(fence, part))
    };
    let has_total_order = wanted != Ordering::SeqCst
        || [&[own], before, after].iter().any(|all| all.contains(&Ordering::SeqCst));
    gives(before, Ordering::Release) && gives(after, Ordering::Acquire) && has_total_order
}

impl<'s, D: Domain> Trace<'s, D> {
    pub fn new(domain: &mut D, source: Source<'s, D>, subject: Subject) -> Self {
        let (pointer, target) = (subject.pointer(), subject.target);
        let mut kinds = subject.tables().jump_tables.iter();
        let table_entry =
            kinds.find(|kind| subject.rule.features.contains(kind.features)).map(|kind| kind.entry);
        let (ledger, record) = (Ledger::new(domain), Record::new(domain, pointer));
        let memory = Memory { cells: Vec::new(), big_endian: target.is_big_endian() };
        Trace { ledger, source, pointer, target, table_entry, memory, record, pattern: None }
    }

    pub fn draw(&mut self, domain: &mut D, unknown: Unknown, ty: Type) -> D::Bits {
        (self.source)(domain, unknown, ty)
    }

    /// The address of new, aligned memory that only the result knows.
    pub fn allocate(&mut self, domain: &mut D, contents: Value<D::Bits>) -> Value<D::Bits> {
        let anywhere = self.draw(domain, Unknown::Address(self.memory.cells.len()), self.pointer);
        let align = domain.width(&contents.bits).div_ceil(8).next_power_of_two();
        let address = domain.with(Op::AND, &anywhere, -(align as i128));
        self.memory.add(domain, &mut self.ledger, (&address, 0), contents, Ordering::Plain);
        Value::defined(address)
    }

    pub fn end_pattern(&mut self, domain: &mut D) {
        for cell in &mut self.memory.cells {
            cell.expected = Some(std::mem::replace(&mut cell.contents, cell.initial.clone()));
        }
        self.pattern = Some(std::mem::replace(&mut self.record, Record::new(domain, self.pointer)));
    }

    pub fn finish(self, domain: &mut D) -> Ledger<D::Bits> {
        let Trace { mut ledger, memory, record: result, pattern: Some(pattern), .. } = self else {
            return self.ledger;
        };
        for cell in &memory.cells {
            if let Some(expected) = &cell.expected {
                ledger.compare(domain, "what is left in memory", [expected, &cell.contents]);
            }
        }
        for (hit, own, position) in &result.accesses {
            let wanted = memory.cells[hit.cell].ordering;
            if !is_ordered(*own, wanted, result.fences.split_at(*position)) {
                ledger.forbid("the result's access has a weaker ordering", hit.is_inside.clone());
            } else if wanted != Ordering::Plain && hit.shift.is_some() {
                ledger.forbid("the result splits an atomic access", hit.is_inside.clone());
            }
        }
        let strongest = result.fences.iter().fold(Ordering::Plain, |all, &fence| all.merge(fence));
        if !pattern.fences.iter().all(|&wanted| is_as_strong(strongest, wanted)) {
            ledger.forbid("the result's fence is weaker", domain.truth(true));
        }

        let [is_taken, destination] =
            [[&pattern.is_taken, &result.is_taken], [&pattern.destination, &result.destination]]
                .map(|pair| pair.map(|bits| Value::defined(bits.clone())));
        ledger.compare(domain, "whether it branches", is_taken.each_ref());
        ledger.compare(domain, "where it branches to", destination.each_ref());
        let falls_through = domain.not(&pattern.is_taken);
        ledger.excuse(domain, &falls_through);

        // A prefetch is a hint: it may be dropped, and only its address matters.
        if let (Some(expected), Some(actual)) = (&pattern.prefetched, &result.prefetched) {
            ledger.compare(domain, "the prefetched address", [expected, actual]);
        }
        let stands_for = |own, wanted| own == wanted || (own, wanted) == (Op::TRAP, Op::DEBUG_TRAP);
        let pairs = || pattern.events.iter().zip(&result.events);
        if pattern.events.len() != result.events.len()
            || !pairs().all(|(wanted, own)| stands_for(own.0, wanted.0))
        {
            ledger.forbid("the result has other effects", domain.truth(true));
            return ledger;
        }
        for (expected, actual) in pairs().flat_map(|(wanted, own)| wanted.1.iter().zip(&own.1)) {
            ledger.compare(domain, "the operand of the call", [expected, actual]);
        }
        ledger
    }

    fn defined(&mut self, domain: &mut D, value: &Value<D::Bits>) -> D::Bits {
        self.ledger.require_defined(domain, value, self.pattern.is_none())
    }

    fn branch(&mut self, domain: &mut D, condition: &D::Bits, destination: &Value<D::Bits>) {
        let destination = self.defined(domain, destination);
        let (destination, record) =
            (domain.resize(&destination, self.pointer.bits()), &mut self.record);
        record.destination = domain.choose(&record.is_taken, &record.destination, &destination);
        record.is_taken = domain.either(&record.is_taken, condition);
    }

    /// Does an access, and gives what memory held before. `change` gives what it is to hold.
    fn access(
        &mut self,
        domain: &mut D,
        effect: &Effect,
        address: &Value<D::Bits>,
        change: impl FnOnce(&mut D, &Value<D::Bits>) -> Option<Value<D::Bits>>,
    ) -> Value<D::Bits> {
        let (address, width) = (self.defined(domain, address), effect.memory.bytes() * 8);
        let place = (&address, effect.space);
        let space = self.target.device().space(effect.space);
        let align = space.alignment_for(effect.memory);
        if align > 1 {
            let offset = domain.with(Op::AND, &address, align as i128 - 1);
            let is_aligned = domain.is(Cond::Eq, &offset, 0);
            match self.pattern {
                None => self.ledger.assume(domain, &is_aligned),
                Some(_) => self
                    .ledger
                    .forbid("the result's access is not aligned", domain.not(&is_aligned)),
            }
        }
        let mut hits = self.memory.find(domain, place, width);
        let everywhere = domain.truth(true);
        let is_outside =
            hits.iter().fold(everywhere, |outside, hit| domain.unless(&outside, &hit.is_inside));
        if self.pattern.is_some() {
            let wanted = hits.first().map(|hit| &self.memory.cells[hit.cell].address);
            let values =
                wanted.map(|wanted| [wanted, &address].map(|own| Value::defined(own.clone())));
            let what = match values {
                Some(_) => "the address",
                None => "the result accesses bytes that the pattern does not",
            };
            self.ledger.mismatches.push(Mismatch { what, occurs: is_outside, values });
        } else if !domain.is_zero(&is_outside) && space.granule > effect.memory.bytes() {
            let (cell, ty) =
                (self.memory.cells.len(), Type::int(8 * space.granule).unwrap_or(effect.memory));
            let contents = self.draw(domain, Unknown::Contents(cell), ty);
            self.ledger.inputs.push((Unknown::Contents(cell), ty, contents.clone()));
            let start = domain.with(Op::AND, &address, -(space.granule as i128));
            self.memory.add(
                domain,
                &mut self.ledger,
                (&start, effect.space),
                Value::defined(contents),
                effect.ordering,
            );
            hits = self.memory.find(domain, place, width);
        } else if !domain.is_zero(&is_outside) {
            let (cell, ty) = (self.memory.cells.len(), effect.memory);
            let contents = self.draw(domain, Unknown::Contents(cell), ty);
            self.ledger.inputs.push((Unknown::Contents(cell), ty, contents.clone()));
            let contents = Value::defined(domain.resize(&contents, width));
            self.memory.add(domain, &mut self.ledger, place, contents, effect.ordering);
            hits = vec![Hit { cell, is_inside: domain.truth(true), shift: None }];
        }
        let old = self.memory.read(domain, &hits, width);
        if let Some(new) = change(domain, &old) {
            self.memory.write(domain, &hits, &new);
        }
        let fences = self.record.fences.len();
        self.record.accesses.extend(hits.into_iter().map(|hit| (hit, effect.ordering, fences)));
        old
    }

    fn update(
        &mut self,
        domain: &mut D,
        effect: &Effect,
        operands: &[&Value<D::Bits>],
    ) -> Values<D::Bits> {
        let (width, word) = (effect.memory.bits(), effect.ty.bits());
        let is_pair = effect.op == Op::CMPXCHG_PAIR;
        let given: Vec<Value<D::Bits>> = match is_pair {
            true => operands[1..].chunks(2).map(|pair| pair[1].concat(domain, pair[0])).collect(),
            false => operands[1..].iter().map(|value| value.resized(domain, width)).collect(),
        };
        let old = self.access(domain, effect, operands[0], |domain, old| {
            updated(domain, effect, old, &given)
        });
        match is_pair {
            true => smallvec![old.slice(domain, 0, word), old.slice(domain, word, word)],
            false => smallvec![domain.moved(&old, |domain, bits| domain.resize(bits, word))],
        }
    }
}

/// What an atomic update leaves in memory.
fn updated<D: Domain>(
    domain: &mut D,
    effect: &Effect,
    old: &Value<D::Bits>,
    given: &[Value<D::Bits>],
) -> Option<Value<D::Bits>> {
    let ty = effect.memory;
    let mut apply =
        |op, operands: &[&Value<D::Bits>]| meaning::evaluate(domain, &plain(op, ty), operands);
    let op = match effect.op {
        Op::ATOMIC_SWAP => return Some(given[0].clone()),
        Op::CMPXCHG | Op::CMPXCHG_PAIR => {
            let is_expected = apply(Op::ICMP, &[old, &given[0]])?;
            return apply(Op::SELECT, &[&is_expected, &given[1], old]);
        }
        Op::ATOMIC_ADD => Op::ADD,
        Op::ATOMIC_SUB => Op::SUB,
        Op::ATOMIC_OR => Op::OR,
        Op::ATOMIC_XOR => Op::XOR,
        Op::ATOMIC_SMIN => Op::SMIN,
        Op::ATOMIC_SMAX => Op::SMAX,
        Op::ATOMIC_UMIN => Op::UMIN,
        Op::ATOMIC_UMAX => Op::UMAX,
        _ => Op::AND,
    };
    let new = apply(op, &[old, &given[0]])?;
    Some(if effect.op == Op::ATOMIC_NAND {
        Value { bits: domain.not(&new.bits), ..new }
    } else {
        new
    })
}

impl<D: Domain> Host<D> for Trace<'_, D> {
    fn perform(
        &mut self,
        domain: &mut D,
        effect: &Effect,
        operands: &[&Value<D::Bits>],
    ) -> Result<Values<D::Bits>, Stop> {
        // As a pattern, an update or a fence without an ordering matches all. So it has the strongest.
        let is_unstated =
            effect.ordering == Ordering::Plain && !matches!(effect.op, Op::LOAD | Op::STORE);
        let ordered = Effect {
            ordering: if is_unstated { Ordering::SeqCst } else { effect.ordering },
            ..*effect
        };
        let always = domain.truth(true);
        match effect.op {
            Op::LOAD => {
                let value = self.access(domain, effect, operands[0], |_, _| None);
                let width = effect.ty.bits();
                return Ok(smallvec![
                    domain.moved(&value, |domain, bits| domain.resize(bits, width))
                ]);
            }
            Op::STORE => {
                let value = operands[0].resized(domain, effect.memory.bytes() * 8);
                self.access(domain, effect, operands[1], |_, _| Some(value));
            }
            op if (Op::ATOMIC_SWAP..=Op::CMPXCHG_PAIR).contains(&op) => {
                return Ok(self.update(domain, &ordered, operands));
            }
            Op::FENCE => self.record.fences.push(ordered.ordering),
            Op::PREFETCH => self.record.prefetched = Some(operands[0].clone()),
            Op::CALL_BEGIN | Op::CALL_END if passes_by_position(self.target) => {}
            Op::BR | Op::BR_INDIRECT => self.branch(domain, &always, operands[0]),
            Op::BRCOND => {
                let truth = self.defined(domain, operands[0]);
                let holds = domain.is(Cond::Ne, &truth, 0);
                self.branch(domain, &holds, operands[1]);
            }
            Op::BR_TABLE => {
                let index = self.defined(domain, operands[0]);
                let distance = self.table_entry.and_then(TableEntry::distance);
                let (table, memory) = (&operands[1].bits, distance.unwrap_or(self.pointer));
                let offset = domain.with(Op::SHL, &index, memory.bytes().ilog2() as i128);
                let entry = Value::defined(domain.binary(Op::ADD, table, &offset));
                let mut destination =
                    self.access(domain, &Effect { memory, ..*effect }, &entry, |_, _| None);
                if distance.is_some() {
                    let distance = self.defined(domain, &destination);
                    let distance = domain.extend(&distance, self.pointer.bits(), true);
                    destination = Value::defined(domain.binary(Op::ADD, table, &distance));
                }
                self.branch(domain, &always, &destination);
            }
            op if effect.ty == Type::VOID => {
                self.record.events.push((op, operands.iter().copied().cloned().collect()))
            }
            Op::THREAD_LOCAL => {
                return Err(Stop::Opaque("the linker lays out thread-local storage".to_owned()));
            }
            op => return Err(Stop::Opaque(format!("`{op:?}` has no meaning here"))),
        }
        Ok(Values::new())
    }
}

/// No argument lies on the stack, so a call needs no room there.
fn passes_by_position(target: &Target) -> bool {
    let conventions = isel_core::__private::Tables::of(target).conventions;
    conventions.first().is_some_and(|own| own.has(isel_ops::convention::Switches::BY_POSITION))
}

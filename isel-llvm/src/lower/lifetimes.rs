//! Lets stack objects share a slot if their lifetimes do not overlap.
//!
//! Two objects conflict if one may be alive where the other starts. A forward data-flow analysis
//! finds that for a batch of objects at once, so the work grows linearly with their number.

use crate::body::{Body, Kind, Lifetime, LocalId, static_count};
use crate::limits::MAX_TYPE_SIZE;
use crate::read::FunctionFlags;
use crate::types::Ty;
use isel_core::StackSlot;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Only objects of one batch share slots. The largest objects form the first.
const BATCH: usize = 512;

/// Objects of one batch, by their positions in it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Set([u64; BATCH / 64]);

impl Set {
    fn with(mut self, position: usize, is_member: bool) -> Set {
        let word = &mut self.0[position / 64];
        *word = *word & !(1 << (position % 64)) | (is_member as u64) << (position % 64);
        self
    }

    fn union(self, other: Set) -> Set {
        Set(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn meets(self, other: Set) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }
}

struct Object {
    local: LocalId,
    size: u64,
    align: u64,
}

pub struct SharedSlot {
    pub size: u64,
    pub align: u64,
    /// Made with the first of its objects.
    pub slot: Option<StackSlot>,
}

#[derive(Default)]
pub struct Sharing {
    slots: Vec<SharedSlot>,
    slot_of: FxHashMap<LocalId, usize>,
}

impl Sharing {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.slot_of.clear();
    }

    pub fn slot_of(&mut self, local: LocalId) -> Option<&mut SharedSlot> {
        self.slot_of.get(&local).map(|&index| &mut self.slots[index])
    }

    /// The same for all objects that share a slot.
    pub fn index_of(&self, local: LocalId) -> Option<usize> {
        self.slot_of.get(&local).copied()
    }

    pub fn find(&mut self, body: &Body) {
        // A second return takes an edge that the function does not show.
        if body.lifetimes.len() < 2 || body.callee_flags.contains(FunctionFlags::RETURNS_TWICE) {
            return;
        }
        let mut objects = marked_objects(body);
        if objects.len() < 2 {
            return;
        }
        objects.sort_by_key(|object| Reverse(object.size));
        let rank: FxHashMap<LocalId, usize> =
            objects.iter().map(|own| own.local).zip(0..).collect();
        let mut markers = vec![Vec::new(); objects.len().div_ceil(BATCH)];
        for &marker in &body.lifetimes {
            if let Some(rank) = rank.get(&marker.object) {
                markers[rank / BATCH].push((marker, rank % BATCH));
            }
        }
        for (batch, markers) in objects.chunks(BATCH).zip(markers) {
            self.assign(batch, &conflicts(body, batch.len(), &markers));
        }
    }

    /// Puts each object into the first slot that is free for it.
    fn assign(&mut self, objects: &[Object], conflicts: &[Set]) {
        let first = self.slots.len();
        // For each slot: its objects, and those that are alive where one of them starts.
        let mut tenants: Vec<(Set, Set)> = Vec::new();
        for (position, (object, &alive)) in objects.iter().zip(conflicts).enumerate() {
            let own = Set::default().with(position, true);
            let is_free =
                |(members, others): &(Set, Set)| !members.meets(alive) && !others.meets(own);
            let index = tenants.iter().position(is_free).unwrap_or_else(|| {
                self.slots.push(SharedSlot { size: object.size, align: 1, slot: None });
                tenants.push(Default::default());
                tenants.len() - 1
            });
            tenants[index] = (tenants[index].0.union(own), tenants[index].1.union(alive));
            let slot = &mut self.slots[first + index];
            slot.align = slot.align.max(object.align);
            self.slot_of.insert(object.local, first + index);
        }
    }
}

/// The objects with a fixed place whose lifetimes start somewhere. There are none if a marker
/// names another pointer than an `alloca`, since that might lead to any.
fn marked_objects(body: &Body) -> Vec<Object> {
    let mut starts: FxHashMap<LocalId, bool> = FxHashMap::default();
    for marker in &body.lifetimes {
        *starts.entry(marker.object).or_default() |= marker.starts;
    }
    let mut objects = Vec::new();
    for (index, instruction) in (0..).zip(&body.instructions) {
        if starts.is_empty() {
            break;
        } else if let Kind::Alloca(what) = instruction.kind
            && starts.remove(&instruction.result) == Some(true)
            && let Some(count) =
                static_count(&body.operands_of(instruction)[0], index < body.blocks[0].end)
            && let size @ ..=MAX_TYPE_SIZE = count.saturating_mul(what.element_size)
        {
            objects.push(Object { local: instruction.result, size, align: what.align as u64 });
        }
    }
    if starts.is_empty() { objects } else { Vec::new() }
}

/// For each object of a batch, those that may be alive where it starts.
fn conflicts(body: &Body, count: usize, markers: &[(Lifetime, usize)]) -> Vec<Set> {
    let mut conflicts = vec![Set::default(); count];
    let mut alive_in: FxHashMap<u32, Set> = FxHashMap::default();
    let mut pending: BTreeSet<u32> = markers.iter().map(|(marker, _)| marker.block).collect();
    while let Some(block) = pending.pop_first() {
        let mut alive = alive_in.get(&block).copied().unwrap_or_default();
        let own = &markers[markers.partition_point(|(marker, _)| marker.block < block)..];
        for &(marker, position) in own.iter().take_while(|(marker, _)| marker.block == block) {
            if marker.starts {
                conflicts[position] = conflicts[position].union(alive);
            }
            alive = alive.with(position, marker.starts);
        }
        let Some(terminator) = body.code(block).last().filter(|_| alive != Set::default()) else {
            continue;
        };
        for label in body.operands_of(terminator).iter().filter(|own| own.ty == Ty::Label) {
            let known = alive_in.entry(body.block_of(label)).or_default();
            if known.union(alive) != *known {
                *known = known.union(alive);
                pending.insert(body.block_of(label));
            }
        }
    }
    conflicts
}

//! The stack protector: a secret word above a function's objects, checked on each way out.

use super::Lowering;
use super::exposure::{Exposure, exposures};
use crate::body::{Kind, LocalId, static_count};
use crate::error::{Fault, Result};
use crate::limits::MAX_TYPE_SIZE;
use crate::module::StackGuard;
use crate::read::FunctionFlags;
use isel_core::{Access, Block, Cond, Op, StackSlot, Value};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// The exposed objects and the copy of the secret share one slot, since `llc` may reorder slots.
pub struct Protector {
    slot: StackSlot,
    /// Where each of those objects lies in the slot, and above them the copy.
    offsets: FxHashMap<LocalId, u64>,
    secret_offset: u64,
    /// Where a failed check leads.
    failure: Option<Block>,
}

/// Room for one object, or for several that are never alive together.
struct Room {
    exposure: Option<Exposure>,
    size: u64,
    align: u64,
    tenants: Vec<LocalId>,
}

impl Lowering<'_, '_> {
    /// Copies the secret into the frame, if the attributes and the objects call for it.
    #[cold]
    pub(super) fn start_protector(&mut self) -> Result<()> {
        let attributes = &self.prototype.attributes;
        let exposures = exposures(attributes, self.body, self.types)?;
        if !attributes.flags.contains(FunctionFlags::SSP_REQUIRED)
            && exposures.iter().all(Option::is_none)
        {
            return Ok(());
        }
        let (secret, bytes) = (self.secret()?, self.builder.pointer_type().bytes() as u64);
        let (mut offsets, mut end, mut align) = (FxHashMap::default(), 0u64, bytes);
        for room in self.exposed_rooms(&exposures) {
            let start = end.next_multiple_of(room.align);
            offsets.extend(room.tenants.iter().map(|&local| (local, start)));
            (end, align) = (start.saturating_add(room.size), align.max(room.align));
            if end > MAX_TYPE_SIZE {
                return Err(self.fault(format!("a frame may have at most {MAX_TYPE_SIZE} bytes")));
            }
        }
        let secret_offset = end.next_multiple_of(bytes);
        let slot = self.builder.stack_slot(secret_offset + bytes, align);
        self.builder.guard_frame(slot);
        let address = self.address_in(slot, secret_offset);
        self.builder.store(secret, address, Access::aligned(bytes).volatile());
        self.protector = Some(Protector { slot, offsets, secret_offset, failure: None });
        Ok(())
    }

    /// From the least exposed to the most.
    fn exposed_rooms(&mut self, exposures: &[Option<Exposure>]) -> Vec<Room> {
        let (body, mut rooms, mut shared) = (self.body, Vec::new(), FxHashMap::default());
        for instruction in &body.instructions[..body.blocks[0].end as usize] {
            let Kind::Alloca(what) = instruction.kind else { continue };
            let Some(count) = static_count(&body.operands_of(instruction)[0], true) else {
                continue;
            };
            let (local, next) = (instruction.result, rooms.len());
            let index = self
                .buffers
                .sharing
                .index_of(local)
                .map_or(next, |slot| *shared.entry(slot).or_insert(next));
            if index == next {
                rooms.push(Room { exposure: None, size: 1, align: 1, tenants: Vec::new() });
            }
            let room = &mut rooms[index];
            room.exposure = room.exposure.into_iter().chain(exposures[local as usize]).min();
            room.size = room.size.max(count.saturating_mul(what.element_size));
            room.align = room.align.max(what.align as u64);
            room.tenants.push(local);
        }
        // As read, the evaluator checks the bounds of each object.
        rooms.retain(|room| room.exposure.is_some() && !self.as_read);
        rooms.sort_by_key(|room| Reverse(room.exposure));
        rooms
    }

    fn address_in(&mut self, slot: StackSlot, offset: u64) -> Value {
        let start = self.builder.slot_address(slot);
        self.with_constant(Op::ADD, start, offset as i64)
    }

    /// The address of an object that lies below the secret.
    #[inline]
    pub(super) fn protected_address(&mut self, local: LocalId) -> Option<Value> {
        let protector = self.protector.as_ref()?;
        Some(self.address_in(protector.slot, *protector.offsets.get(&local)?))
    }

    /// Comes before each return, tail call, and call that can only leave by unwinding.
    #[inline]
    pub(super) fn check_protector(&mut self) -> Result<()> {
        let Some(Protector { slot, secret_offset, failure, .. }) = &mut self.protector else {
            return Ok(());
        };
        let (slot, offset) = (*slot, *secret_offset);
        let failure = *failure.get_or_insert_with(|| self.builder.create_block());
        let address = self.address_in(slot, offset);
        let (copy, secret) = (self.volatile_word(address), self.secret()?);
        let is_smashed = self.builder.compare(Cond::Ne, copy, secret);
        self.builder.branch_if(is_smashed, failure);
        Ok(())
    }

    #[inline]
    pub(super) fn finish_protector(&mut self) {
        if let Some(Protector { failure: Some(failure), .. }) = self.protector.take() {
            self.builder.switch_to(failure);
            self.library_call("__stack_chk_fail", &[], &[]);
            self.builder.unreachable();
        }
    }

    /// It is read anew each time, since a register might be spilled to where an overflow reaches.
    fn secret(&mut self) -> Result<Value> {
        let (contents, pointer) = (&self.module.contents, self.builder.pointer_type());
        let address = match &contents.stack_guard {
            StackGuard::Variable(id) => self.builder.global(contents.symbols[*id as usize].global),
            StackGuard::Target(op) => {
                let results = self.builder.target_op_giving(*op, &[], &[pointer]);
                *results.first().ok_or_else(|| self.fault("the stack guard has no address"))?
            }
            StackGuard::Missing(circumstance) => {
                return Err(Fault::unsupported(
                    self.at,
                    format!("a stack protector {circumstance}"),
                ));
            }
        };
        Ok(self.volatile_word(address))
    }

    fn volatile_word(&mut self, address: Value) -> Value {
        let ty = self.builder.pointer_type();
        self.builder.load(ty, address, Access::aligned(ty.bytes() as u64).volatile())
    }
}

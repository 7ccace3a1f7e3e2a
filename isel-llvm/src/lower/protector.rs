//! The stack protector: a secret word above a function's objects, checked on each way out.

use super::Lowering;
use super::exposure::{Exposure, exposures};
use crate::body::LocalId;
use crate::error::{Fault, Result};
use crate::module::StackGuard;
use crate::read::FunctionFlags;
use isel_core::{Access, Block, Cond, StackSlot, Value};
use rustc_hash::FxHashSet;

pub struct Protector {
    /// Holds the copy of the secret.
    slot: StackSlot,
    exposures: Vec<Option<Exposure>>,
    exposed: Vec<(Exposure, StackSlot)>,
    /// Where a failed check leads.
    failure: Option<Block>,
}

impl Protector {
    pub fn note_object(&mut self, local: LocalId, slot: StackSlot) {
        self.exposed.extend(self.exposures[local as usize].map(|exposure| (exposure, slot)));
    }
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
        let slot = self.builder.stack_slot(bytes, bytes);
        let address = self.builder.slot_address(slot);
        self.builder.store(secret, address, Access::aligned(bytes).volatile());
        self.protector = Some(Protector { slot, exposures, exposed: Vec::new(), failure: None });
        Ok(())
    }

    /// Comes before each return, tail call, and call that can only leave by unwinding.
    #[inline]
    pub(super) fn check_protector(&mut self) -> Result<()> {
        let Some(Protector { slot, failure, .. }) = &mut self.protector else { return Ok(()) };
        let failure = *failure.get_or_insert_with(|| self.builder.create_block());
        let address = self.builder.slot_address(*slot);
        let (copy, secret) = (self.volatile_word(address), self.secret()?);
        let is_smashed = self.builder.compare(Cond::Ne, copy, secret);
        self.builder.branch_if(is_smashed, failure);
        Ok(())
    }

    #[inline]
    pub(super) fn finish_protector(&mut self) {
        let Some(Protector { slot, mut exposed, failure, .. }) = self.protector.take() else {
            return;
        };
        exposed.sort_by_key(|object| object.0);
        // A shared slot lies where the most exposed of its objects would.
        let mut seen = FxHashSet::default();
        exposed.retain(|object| seen.insert(object.1));
        self.builder.guard_frame(slot, exposed.into_iter().map(|object| object.1));
        if let Some(failure) = failure {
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

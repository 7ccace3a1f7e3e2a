//! Atomic accesses that are misaligned or too large for any instruction. libatomic does them, with
//! each value in memory, and always as `seq_cst`.

use super::memory::updated;
use super::{Lowering, Values};
use crate::body::{Instruction, Kind, Memory, Operand, Update};
use crate::error::Result;
use isel_core::{Access, Op, Ordering, Type, Value};
use smallvec::smallvec;

/// C's `memory_order_seq_cst`.
const SEQUENTIAL: i64 = 5;

impl Lowering<'_, '_> {
    /// The results of an atomic access, if only the library can do it.
    #[cold]
    pub(super) fn library_atomic(
        &mut self,
        instruction: &Instruction,
        memory: Memory,
    ) -> Result<Option<Values>> {
        let operands = self.body.operands_of(instruction);
        let (address, ty) = match (instruction.kind, operands) {
            (Kind::Load(_), [address]) => (address, instruction.ty),
            (Kind::Store(_), [value, address]) | (_, [address, value, ..]) => (address, value.ty),
            _ => return Ok(None),
        };
        let ty = self.scalar_type(ty)?;
        let is_native =
            memory.align >= ty.bytes() && ty.bits() <= 2 * self.builder.pointer_type().bits();
        let is_valid = ty.bits() >= 8 && ty.bits().is_power_of_two() && memory.space == 0;
        if is_native || !is_valid || !self.module.target().device().has_library {
            return Ok(None);
        }
        let (address, old) = (self.scalar(address)?, self.temporary(ty));
        Ok(Some(match instruction.kind {
            Kind::Load(_) => {
                self.call_libatomic("__atomic_load", ty, &[address, old]);
                smallvec![self.builder.load(ty, old, access(ty))]
            }
            Kind::Store(_) => {
                self.put(&operands[0], old)?;
                self.call_libatomic("__atomic_store", ty, &[address, old]);
                Values::new()
            }
            Kind::Update(Update::Native(Op::ATOMIC_SWAP), _) => {
                let new = self.temporary(ty);
                self.put(&operands[1], new)?;
                self.call_libatomic("__atomic_exchange", ty, &[address, new, old]);
                smallvec![self.builder.load(ty, old, access(ty))]
            }
            Kind::Update(update, _) => {
                let (value, new) = (self.scalar(&operands[1])?, self.temporary(ty));
                let (again, done) = (self.builder.create_block(), self.builder.create_block());
                // A torn guess only costs another round.
                let guess = self.builder.load(
                    ty,
                    address,
                    Memory { ordering: Ordering::Plain, ..memory }.access().volatile(),
                );
                self.builder.store(guess, old, access(ty));
                self.builder.jump(again);
                self.builder.switch_to(again);
                let seen = self.builder.load(ty, old, access(ty));
                let result = updated(&mut self.builder, update, seen, value);
                self.builder.store(result, new, access(ty));
                let succeeded = self.exchange_in_library(ty, [address, old, new]);
                self.builder.branch(succeeded, done, again, None);
                self.builder.switch_to(done);
                smallvec![seen]
            }
            _ => {
                let new = self.temporary(ty);
                self.put(&operands[1], old)?;
                self.put(&operands[2], new)?;
                let succeeded = self.exchange_in_library(ty, [address, old, new]);
                smallvec![self.builder.load(ty, old, access(ty)), succeeded]
            }
        }))
    }

    fn temporary(&mut self, ty: Type) -> Value {
        let slot = self.builder.stack_slot(ty.bytes().into(), alignment(ty));
        self.builder.slot_address(slot)
    }

    fn put(&mut self, operand: &Operand, address: Value) -> Result<()> {
        let value = self.scalar(operand)?;
        self.builder.store(value, address, access(value.ty()));
        Ok(())
    }

    fn call_libatomic(&mut self, name: &str, ty: Type, addresses: &[Value]) {
        let arguments = self.libatomic_arguments(ty, addresses, 1);
        self.library_call(name, &arguments, &[]);
    }

    fn exchange_in_library(&mut self, ty: Type, addresses: [Value; 3]) -> Value {
        let arguments = self.libatomic_arguments(ty, &addresses, 2);
        self.library_call("__atomic_compare_exchange", &arguments, &[Type::I1])[0]
    }

    fn libatomic_arguments(
        &mut self,
        ty: Type,
        addresses: &[Value],
        orderings: usize,
    ) -> Vec<Value> {
        let size = self.builder.int(self.builder.pointer_type(), ty.bytes().into());
        [&[size], addresses, &vec![self.builder.int(Type::I32, SEQUENTIAL); orderings]].concat()
    }
}

fn alignment(ty: Type) -> u64 {
    ty.bytes().min(8).into()
}

fn access(ty: Type) -> Access {
    Access::aligned(alignment(ty))
}

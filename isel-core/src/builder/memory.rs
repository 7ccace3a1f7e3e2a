//! Loads, stores, atomic operations and the stack.

use super::Builder;
use crate::graph::{Access, Value};
use crate::machine::{Assembly, StackSlot};
use crate::target::Register;
use isel_ops::convention::Duty;
use isel_ops::{Op, Ordering, Type};

impl Builder<'_> {
    /// Applies an update such as [`Op::ATOMIC_ADD`] to memory, and gives the old value.
    pub fn atomic(&mut self, op: Op, address: Value, value: Value, access: Access) -> Value {
        self.calls.legalizer.atomic(op, address, value, access)
    }

    /// Stores the integer `new` if memory holds `expected`, and gives what it held. The access has
    /// the ordering of success and failure merged; see [`Ordering::merge`].
    pub fn compare_exchange(
        &mut self,
        address: Value,
        expected: Value,
        new: Value,
        access: Access,
    ) -> Value {
        self.calls.legalizer.compare_exchange(address, expected, new, access)
    }

    /// Replaces a value in memory by `update` of it, in a loop around a compare-exchange, and
    /// gives the old value. `update` must not assign a variable.
    pub fn atomic_update(
        &mut self,
        ty: Type,
        address: Value,
        access: Access,
        update: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let update = |legalizer: &mut _, old| update(Builder::around(legalizer), old);
        let outer = std::mem::replace(&mut self.exiting().graph.dag.variables.is_in_update, true);
        let old = self.calls.legalizer.atomic_update(ty, address, access, update);
        self.calls.legalizer.graph.dag.variables.is_in_update = outer;
        old
    }

    /// Loads the lanes that a vector of `i1` chooses, and takes the others from `others`. `address`
    /// is that of the whole, or a vector with that of each lane. No other lane's memory is touched.
    pub fn masked_load(
        &mut self,
        address: Value,
        mask: Value,
        others: Value,
        access: Access,
    ) -> Value {
        self.calls.legalizer.masked_load(address, mask, others, access)
    }

    /// Stores the lanes that `mask` chooses, from the first on. `address` is as for
    /// [`Builder::masked_load`].
    pub fn masked_store(&mut self, vector: Value, address: Value, mask: Value, access: Access) {
        self.calls.legalizer.masked_store(vector, address, mask, access)
    }

    /// Orders the accesses before and after it.
    pub fn fence(&mut self, ordering: Ordering) {
        self.calls.legalizer.fence(ordering)
    }

    /// Copies `length` bytes. The ranges may overlap only if `may_overlap` is set.
    pub fn copy_memory(
        &mut self,
        to: (Value, Access),
        from: (Value, Access),
        length: Value,
        may_overlap: bool,
    ) {
        self.calls.legalizer.copy_memory(to, from, length, may_overlap)
    }

    /// Sets `length` bytes to the `i8` value `byte`.
    pub fn fill_memory(&mut self, to: (Value, Access), byte: Value, length: Value) {
        self.calls.legalizer.fill_memory(to, byte, length)
    }

    /// Loads a value of type `ty`.
    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        self.calls.legalizer.load(ty, address, access)
    }

    /// Stores `value`.
    pub fn store(&mut self, value: Value, address: Value, access: Access) {
        self.calls.legalizer.store(value, address, access)
    }

    /// Says that memory will soon be used. `locality` is from 0 (used once) to 3.
    pub fn prefetch(&mut self, address: Value, write: bool, locality: u8, data: bool) {
        self.calls.legalizer.prefetch(address, write, locality, data)
    }

    /// Reserves `size` bytes in the frame for the whole call.
    pub fn stack_slot(&mut self, size: u64, align: u64) -> StackSlot {
        self.calls.legalizer.stack_slot(size, align)
    }

    /// Asks for `guard` to lie above all other objects.
    #[doc(hidden)]
    pub fn guard_frame(&mut self, guard: StackSlot) {
        self.calls.legalizer.guard_frame(guard)
    }

    /// The address of a stack slot, in [`Target::stack_space`](crate::Target::stack_space).
    pub fn slot_address(&mut self, slot: StackSlot) -> Value {
        self.calls.legalizer.slot_address(slot)
    }

    /// Moves the stack pointer down by `size` bytes, and gives the address of the new space.
    pub fn allocate(&mut self, size: Value, align: u64) -> Value {
        self.calls.legalizer.allocate(size, align)
    }

    /// The stack pointer, for a later [`Builder::set_stack_pointer`].
    pub fn stack_pointer(&mut self) -> Value {
        self.calls.legalizer.stack_pointer()
    }

    /// Frees what was allocated since `saved` was the stack pointer.
    pub fn set_stack_pointer(&mut self, saved: Value) {
        self.calls.legalizer.set_stack_pointer(saved)
    }

    /// Each input and each output has a type that one register holds.
    #[doc(hidden)]
    pub fn assembly(
        &mut self,
        assembly: Assembly,
        inputs: &[Value],
        outputs: &[Type],
    ) -> Vec<Value> {
        self.calls.legalizer.assembly(assembly, inputs, outputs)
    }

    /// The stack object that an address lies in, if that is known, and how far into it.
    #[doc(hidden)]
    pub fn slot_of(&self, address: Value) -> Option<(StackSlot, u64)> {
        self.calls.legalizer.slot_of(address)
    }

    /// The physical register that a value is read from.
    #[doc(hidden)]
    pub fn register_of(&self, value: Value) -> Option<Register> {
        let node = self.calls.legalizer.graph.dag.node(value.node);
        (node.op == Op::GET_REGISTER && node.code == 0).then_some(Register(node.payload as u16))
    }

    /// Whether [`Builder::allocate`] gives the new stack pointer itself.
    #[doc(hidden)]
    pub fn allocates_at_stack_pointer(&self) -> bool {
        self.calls.legalizer.target().tables.runtime.operation(Duty::DynamicArea).is_none()
    }

    /// A point that no later pass may look through, as an empty `asm` statement is. It gives the
    /// `tied` values back unchanged, keeps `inputs` alive, and may seem to change memory.
    pub fn barrier(
        &mut self,
        tied: &[Value],
        inputs: &[Value],
        clobbers_memory: bool,
    ) -> Vec<Value> {
        self.calls.legalizer.barrier(tied, inputs, clobbers_memory)
    }
}

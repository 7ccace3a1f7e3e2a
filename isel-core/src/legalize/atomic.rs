//! Atomic operations. Floats go as integers, and two words go through `cmpxchg_pair`.

use super::{Above, Layout, Legalizer};
use crate::graph::{Access, Extra, Value};
use isel_ops::convention::Duty;
use isel_ops::signature::Attributes;
use isel_ops::{Cond, Flags, Op, Ordering, Type};

impl<A: Above> Legalizer<'_, A> {
    pub fn atomic(&mut self, op: Op, address: Value, value: Value, access: Access) -> Value {
        let ty = value.ty;
        let is_update = op
            .signature()
            .is_some_and(|s| s.attributes == Attributes::Update && s.operands.len() == 2);
        if !is_update || !(ty.is_int() || op == Op::ATOMIC_SWAP) {
            return self.graph.fail_with(ty, format!("`{op:?}` is not an atomic update of {ty}"));
        }
        if !self.check_access(Attributes::Update, ty, address, access) {
            return value;
        }
        if self.legality.layout(ty.as_int()) == Layout::Split {
            return self.atomic_update(ty, address, access, |builder, old| {
                builder.updated(op, old, value)
            });
        }
        let bits = self.convert(Op::BITCAST, ty.as_int(), value);
        let register = self.register(bits);
        let old = self.apply(op, register.ty, &[address, register], access.extra(bits.ty));
        let old = self.convert(Op::BITCAST, ty, old.retype(bits.ty));
        self.unless_unused(old, access)
    }

    fn unless_unused(&mut self, old: Value, access: Access) -> Value {
        if access.flags.contains(Flags::UNUSED) { self.undefined(old.ty) } else { old }
    }

    /// What an atomic update leaves in memory.
    pub(crate) fn updated(&mut self, op: Op, old: Value, value: Value) -> Value {
        let plain = match op {
            Op::ATOMIC_ADD => Op::ADD,
            Op::ATOMIC_SUB => Op::SUB,
            Op::ATOMIC_AND | Op::ATOMIC_NAND => Op::AND,
            Op::ATOMIC_OR => Op::OR,
            Op::ATOMIC_XOR => Op::XOR,
            Op::ATOMIC_SMIN => Op::SMIN,
            Op::ATOMIC_SMAX => Op::SMAX,
            Op::ATOMIC_UMIN => Op::UMIN,
            Op::ATOMIC_UMAX => Op::UMAX,
            _ => return value,
        };
        let new = self.op(plain, &[old, value]);
        if op == Op::ATOMIC_NAND { self.op_constant(Op::XOR, new, -1) } else { new }
    }

    pub fn compare_exchange(
        &mut self,
        address: Value,
        expected: Value,
        new: Value,
        access: Access,
    ) -> Value {
        let ty = expected.ty;
        self.graph.expect(expected, ty.as_int(), "the expected value");
        self.graph.expect(new, ty, "the new value");
        if !self.check_access(Attributes::Update, ty, address, access) {
            return expected;
        }
        let mut operands = vec![address];
        operands.extend(self.registers_of(expected, Op::ANYEXT));
        operands.extend(self.registers_of(new, Op::ANYEXT));
        let register = operands[1].ty;
        if operands.len() == 3 {
            let old = self.apply(Op::CMPXCHG, register, &operands, access.extra(ty)).retype(ty);
            return self.unless_unused(old, access);
        }
        let halves = self.apply_many(Op::CMPXCHG_PAIR, &[register; 2], &operands, access.extra(ty));
        self.join(ty, &halves)
    }

    pub fn atomic_update(
        &mut self,
        ty: Type,
        address: Value,
        access: Access,
        update: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        if !self.check_access(Attributes::Update, ty, address, access) {
            return self.graph.refuse(ty, "");
        }
        let bits = ty.as_int();
        let access = Access { flags: access.flags & Flags::VOLATILE, ..access };
        // A torn first guess only costs a round.
        let guess = self.load(bits, address, access.ordered(Ordering::Plain).volatile());
        let mut old = guess;
        self.repeat(&[guess], |builder, state| {
            old = builder.convert(Op::BITCAST, ty, state[0]);
            let new = update(builder, old);
            let new = builder.convert(Op::BITCAST, bits, new);
            let found = builder.compare_exchange(address, state[0], new, access);
            (vec![found], builder.compare(Cond::Ne, found, state[0]))
        });
        old
    }

    pub fn fence(&mut self, ordering: Ordering) {
        if !Attributes::Fence.orderings().contains(&ordering) {
            return self
                .graph
                .fail(format!("a fence cannot have the ordering `{}`", ordering.name()));
        }
        self.apply(Op::FENCE, Type::VOID, &[], Extra { code: ordering as u8, ..Extra::default() });
    }

    pub(crate) fn atomic_load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        let bits = ty.as_int();
        let loaded = match self.legality.register_type(bits) {
            Some(register) => {
                self.apply(Op::LOAD, register, &[address], access.extra(bits)).retype(bits)
            }
            None if self.graph.as_read => {
                self.apply(Op::LOAD, bits, &[address], access.extra(bits))
            }
            None if let Some(op) = self.target().tables.runtime.operation(Duty::LoadPair)
                && !self.refuses(op, self.legality.word, &[address]) =>
            {
                let words =
                    self.apply_many(op, &[self.legality.word; 2], &[address], Extra::default());
                self.join(bits, &words)
            }
            // The machine has no other way, so such a value cannot lie in read-only memory.
            None => {
                let zero = self.int(bits, 0);
                self.compare_exchange(address, zero, zero, access)
            }
        };
        self.convert(Op::BITCAST, ty, loaded)
    }

    pub(crate) fn atomic_store(&mut self, value: Value, address: Value, access: Access) {
        let bits = self.convert(Op::BITCAST, value.ty.as_int(), value);
        if self.legality.layout(bits.ty) == Layout::Split {
            self.atomic(Op::ATOMIC_SWAP, address, bits, access);
        } else {
            let register = self.register(bits);
            self.apply(Op::STORE, Type::VOID, &[register, address], access.extra(bits.ty));
        }
    }
}

//! Loads, stores and the stack.

use super::{Above, Layout, Legalizer};
use crate::graph::{Access, Extra, Node, Value};
use crate::machine::{Assembly, Placement, StackObject, StackSlot};
use crate::target::Register;
use isel_ops::convention::Duty;
use isel_ops::signature::Attributes;
use isel_ops::{Cond, Flags, Op, Ordering, Type};

impl<A: Above> Legalizer<'_, A> {
    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        if !self.check_access(Attributes::Load, ty, address, access) {
            return self.graph.refuse(ty, "");
        }
        if access.ordering != Ordering::Plain {
            return self.atomic_load(ty, address, access);
        } else if let Some(stored) = self.stored_at(ty, address, access) {
            return stored;
        } else if let Some(words) = self.words_in_runs(ty, access) {
            let words = self.load(words, address, access);
            return self.convert(Op::BITCAST, ty, words);
        }
        self.apply(Op::LOAD, ty, &[address], access.extra(ty))
    }

    pub fn store(&mut self, value: Value, address: Value, access: Access) {
        if !self.check_access(Attributes::Store, value.ty, address, access) {
            return;
        }
        if access.ordering != Ordering::Plain {
            return self.atomic_store(value, address, access);
        } else if self.is_undefined(value) && !access.flags.contains(Flags::VOLATILE) {
            return;
        } else if let Some(words) = self.words_in_runs(value.ty, access) {
            let words = self.convert(Op::BITCAST, words, value);
            return self.store(words, address, access);
        }
        self.apply(Op::STORE, Type::VOID, &[value, address], access.extra(value.ty));
    }

    /// The words of a wide integer, where one access can move two of them.
    #[inline]
    fn words_in_runs(&self, ty: Type, access: Access) -> Option<Type> {
        let word = self.legality.word;
        let is_pairs = !self.target().tables.device.runs.is_empty()
            && !self.graph.as_read
            && ty.is_int()
            && ty.bits().is_multiple_of(2 * word.bits())
            && access.align >= 2 * word.bytes() as u64;
        is_pairs.then(|| word.vector(ty.bits() / word.bits()))?
    }

    #[inline]
    pub(crate) fn check_access(
        &mut self,
        kind: Attributes,
        ty: Type,
        address: Value,
        access: Access,
    ) -> bool {
        match self.target().pointer_type(access.space) {
            Some(pointer) => _ = self.graph.expect(address, pointer, "an address"),
            None => self.graph.unsupported(format!(
                "{} has no address space {}",
                self.target().name(),
                access.space
            )),
        }
        if ty == Type::VOID || ty == Type::FLAGS {
            self.graph.fail(format!("memory cannot hold {ty}"));
        }
        if access.ordering != Ordering::Plain || kind == Attributes::Update {
            if !kind.orderings().contains(&access.ordering) {
                self.graph.fail(format!(
                    "this access cannot have the ordering `{}`",
                    access.ordering.name()
                ));
            } else if ty.bits() < 8
                || !ty.bits().is_power_of_two()
                || ty.bits() > 2 * self.legality.word.bits()
            {
                self.graph.unsupported(format!("an atomic access of type {ty} is not supported"));
            } else if access.align < ty.bytes() as u64 {
                self.graph.unsupported(format!(
                    "an atomic access of type {ty} must be aligned to its size"
                ));
            }
        }
        !self.graph.has_failed()
    }

    pub fn prefetch(&mut self, address: Value, write: bool, locality: u8, data: bool) {
        self.graph.expect(address, self.legality.pointer, "an address");
        let [write, locality, data] =
            [write as u8, locality.min(3), data as u8].map(|n| self.count(n as u32));
        self.effect(Op::PREFETCH, &[address, write, locality, data]);
    }

    /// A constant for an operand that is always immediate, whether or not `i32` has a class.
    pub(crate) fn count(&mut self, value: u32) -> Value {
        Value { node: self.constant_node(Type::I32, value as i64), ty: self.legality.word }
    }

    #[inline]
    pub(crate) fn effect(&mut self, op: Op, operands: &[Value]) {
        self.apply(op, Type::VOID, operands, Extra::default());
    }

    pub fn stack_slot(&mut self, size: u64, align: u64) -> StackSlot {
        let most = self.target().tables.stack_align as u64;
        match self.target().tables.device.frame_registers {
            Some(registers) => self.slot_in_registers(registers, size.max(1), align),
            None if self.target().tables.runtime.has_fixed_alignment && align > most => {
                let slot = self.stack_object(size.saturating_add(align), most, Placement::Local);
                self.realigned.push((slot, Access::aligned(align).align));
                slot
            }
            None => self.stack_object(size.max(1), align, Placement::Local),
        }
    }

    pub fn guard_frame(&mut self, guard: StackSlot) {
        self.graph.dag.frame.guard = Some(guard);
    }

    pub(crate) fn stack_object(
        &mut self,
        size: u64,
        align: u64,
        placement: Placement,
    ) -> StackSlot {
        let objects = &mut self.graph.dag.frame.objects;
        objects.push(StackObject { size, align: Access::aligned(align).align, placement });
        StackSlot(objects.len() as u32 - 1)
    }

    pub fn slot_address(&mut self, slot: StackSlot) -> Value {
        let space = self.target().stack_space();
        let ty = self.target().pointer_type(space).unwrap_or(self.legality.pointer);
        match self.graph.dag.frame.objects.get(slot.index()).map(|object| object.placement) {
            Some(Placement::Fixed { address }) => return self.int(ty, address as i64),
            None => return self.graph.fail_with(ty, "the stack slot is of another function"),
            Some(_) => {}
        }
        let start = Value { node: self.make(Node::leaf(Op::SLOT, ty, slot.0 as u64)), ty };
        let Ok(index) = self.realigned.binary_search_by_key(&slot.0, |own| own.0.0) else {
            return start;
        };
        let align = self.realigned[index].1;
        let beyond = self.offset(start, align - 1);
        self.op_constant(Op::AND, beyond, align.wrapping_neg() as i64)
    }

    pub fn allocate(&mut self, size: Value, align: u64) -> Value {
        let stack_align = self.target().tables.stack_align as u64;
        let align = Access::aligned(align).align;
        let (device, area) = (
            &self.target().tables.device,
            self.target().tables.runtime.operation(Duty::DynamicArea),
        );
        if device.frame_registers.is_some() || device.wave_size.is_some() {
            let name = self.target().name();
            return self
                .graph
                .refuse(self.legality.pointer, format!("{name} has no dynamic stack objects"));
        }
        let realigns = align > stack_align && area.is_none();
        self.stack_object(0, if realigns { align } else { 1 }, Placement::Dynamic);
        let size = self.resize(Op::ZEXT, self.legality.pointer, size);
        if self.graph.as_read {
            return self.apply(Op::ALLOCATE, size.ty, &[size], Extra::payload(align));
        }
        let (top, mask) = (self.stack_pointer(), align.max(stack_align).wrapping_neg() as i64);
        let Some(area) = area else {
            let bottom = self.op(Op::SUB, &[top, size]);
            let address = self.op_constant(Op::AND, bottom, mask);
            self.lower_stack(top, address);
            return address;
        };
        // The area starts at an unknown distance from the stack pointer, so it is aligned within.
        let slack = align.saturating_sub(stack_align);
        let padded = self.offset(size, slack);
        let bottom = self.op(Op::SUB, &[top, padded]);
        let bottom = self.op_constant(Op::AND, bottom, stack_align.wrapping_neg() as i64);
        self.lower_stack(top, bottom);
        let anchor = self.scratch_area(1).0;
        let start = self.apply(area, size.ty, &[anchor], Extra::default());
        let beyond = self.offset(start, slack);
        if slack == 0 { start } else { self.op_constant(Op::AND, beyond, mask) }
    }

    /// Moves the stack pointer down, a page at a time if it must.
    fn lower_stack(&mut self, top: Value, bottom: Value) {
        let Some(page) = self.probed_page else { return self.set_stack_pointer(bottom) };
        let align = self.target().tables.stack_align;
        let page = self.int(top.ty, ((page / align).max(1) * align) as i64);
        self.repeat(&[top], |this, state| {
            let left = this.op(Op::SUB, &[state[0], bottom]);
            let step = this.op(Op::UMIN, &[left, page]);
            let next = this.op(Op::SUB, &[state[0], step]);
            this.set_stack_pointer(next);
            this.load(top.ty, next, Access::aligned(top.ty.bytes() as u64).volatile());
            (vec![next], this.compare(Cond::Ne, next, bottom))
        });
    }

    pub fn slot_of(&self, address: Value) -> Option<(StackSlot, u64)> {
        let (mut node, mut offset) = (self.graph.dag.node(address.node), 0);
        if matches!(node.op, Op::ADD) {
            offset = self.graph.constant(node.operands[1])?.unsigned();
            node = self.graph.dag.node(node.operands[0]);
        }
        (node.op == Op::SLOT).then_some((StackSlot(node.payload as u32), offset))
    }

    pub fn stack_pointer(&mut self) -> Value {
        let ty = self.legality.pointer;
        match self.own_stack_pointer() {
            Some(register) => self.get_register(ty, register),
            None => self.graph.refuse(ty, format!("{} has no stack pointer", self.target().name())),
        }
    }

    pub fn set_stack_pointer(&mut self, saved: Value) {
        self.graph.expect(saved, self.legality.pointer, "the stack pointer");
        match self.own_stack_pointer() {
            Some(register)
                if self.target().tables.runtime.has_back_chain && !self.graph.as_read =>
            {
                let (old, access) =
                    (self.stack_pointer(), Access::aligned(saved.ty.bytes() as u64));
                let chain = self.load(saved.ty, old, access.volatile());
                self.set_register(register, saved);
                self.store(chain, saved, access.volatile());
            }
            Some(register) => self.set_register(register, saved),
            None => {
                self.graph.unsupported(format!("{} has no stack pointer", self.target().name()))
            }
        }
    }

    /// That of a wave is no address.
    fn own_stack_pointer(&self) -> Option<Register> {
        self.target()
            .tables
            .stack_pointer
            .filter(|_| self.target().tables.device.wave_size.is_none())
    }

    pub(crate) fn get_register(&mut self, ty: Type, register: Register) -> Value {
        Value { node: self.graph.push(Node::leaf(Op::GET_REGISTER, ty, register.0 as u64)), ty }
    }

    pub(crate) fn set_register(&mut self, register: Register, value: Value) {
        let node = self.graph.draft(
            Op::SET_REGISTER,
            Type::VOID,
            &[value],
            Extra::payload(register.0 as u64),
        );
        self.graph.chain = self.graph.push(node);
    }

    /// `address + offset`.
    #[inline]
    pub(crate) fn offset(&mut self, address: Value, offset: u64) -> Value {
        if offset == 0 {
            return address;
        }
        // A part of an object lies within it. An expansion must also be right for any address.
        let is_inside =
            offset < 1 << 31 && self.graph.dag.expansions.is_empty() && !self.graph.as_read;
        let flags = if is_inside { isel_ops::Flags::NUW } else { isel_ops::Flags::NONE };
        let operands = [address, self.int(address.ty, offset as i64)];
        self.apply(Op::ADD, address.ty, &operands, Extra { flags, ..Extra::default() })
    }

    pub fn barrier(
        &mut self,
        tied: &[Value],
        inputs: &[Value],
        clobbers_memory: bool,
    ) -> Vec<Value> {
        // The x87's stack has no registers for an instruction to name, so its values go as bits.
        if tied.iter().chain(inputs).any(|value| value.ty.lane() == Type::F80) {
            let mut as_bits = |&value: &Value| match value.ty.lane() {
                Type::F80 => self.convert(Op::BITCAST, value.ty.as_int(), value),
                _ => value,
            };
            let all: Vec<Value> = tied.iter().chain(inputs).map(&mut as_bits).collect();
            let bits = self.barrier(&all[..tied.len()], &all[tied.len()..], clobbers_memory);
            let restored = |(bits, old): (Value, &Value)| self.convert(Op::BITCAST, old.ty, bits);
            return bits.into_iter().zip(tied).map(restored).collect();
        }
        let mut registers = Vec::new();
        let mut results = 0;
        for (index, &value) in tied.iter().chain(inputs).enumerate() {
            if self.legality.layout(value.ty) == Layout::Unsupported {
                self.refuse_type(value.ty);
            }
            registers.extend(self.registers_of(value, Op::ANYEXT));
            results = if index < tied.len() { registers.len() } else { results };
        }
        if registers.len() > u16::MAX as usize {
            self.graph.unsupported("a barrier has too many operands");
        }
        if self.graph.has_failed() {
            return tied.to_vec();
        }
        let types: Vec<Type> = registers[..results].iter().map(|register| register.ty).collect();
        let extra = Extra { code: clobbers_memory as u8, ..Extra::payload(results as u64) };
        let mut results = self.apply_many(Op::BARRIER, &types, &registers, extra).into_iter();
        tied.iter().map(|value| self.assemble(value.ty, &mut results)).collect()
    }

    pub fn assembly(
        &mut self,
        assembly: Assembly,
        inputs: &[Value],
        outputs: &[Type],
    ) -> Vec<Value> {
        let mut types = inputs.iter().map(|value| value.ty).chain(outputs.iter().copied());
        if self.graph.as_read {
            self.graph.unsupported("inline assembly cannot be evaluated");
        } else if let Some(ty) = types.find(|&ty| !self.legality.is_legal(ty)) {
            self.graph.unsupported(format!("with these features, no register holds {ty}"));
        }
        if self.graph.has_failed() {
            return outputs.iter().map(|&ty| self.graph.refuse(ty, "")).collect();
        }
        let all = &mut self.graph.dag.frame.assemblies;
        all.push(assembly);
        let extra = Extra::payload(all.len() as u64 - 1);
        self.apply_many(Op::ASSEMBLY, outputs, inputs, extra).into_vec()
    }

    /// Gives a stack object the next free ones among the registers from `first` up to `end`.
    fn slot_in_registers(&mut self, (first, end): (u32, u32), size: u64, align: u64) -> StackSlot {
        let word = self.legality.word.bytes() as u64;
        let free = self.graph.dag.frame.fixed_end().unwrap_or(first as u64 * word);
        let after_arguments = free.max(self.passed_registers as u64 * word);
        let address = after_arguments.next_multiple_of(Access::aligned(align).align);
        let size = size.min(u32::MAX as u64).next_multiple_of(word);
        if address + size > end as u64 * word {
            let (name, most) = (self.target().name(), (end - first) as u64 * word);
            self.graph.unsupported(format!(
                "{name} keeps the stack in registers, which hold {most} bytes"
            ));
        }
        // Padding is an object too, so that the sizes add up to the registers that are taken.
        if address > free {
            self.stack_object(address - free, word, Placement::Fixed { address: free as u32 });
        }
        self.stack_object(size, word, Placement::Fixed { address: address as u32 })
    }
}

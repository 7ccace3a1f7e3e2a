//! Kernels: arguments in a buffer, what a work item is told, and frames in registers.

use super::{Access, Builder, Value};
use crate::dag::Node;
use crate::machine::{KernelFrame, Placement};
use crate::signature::Passing;
use crate::target::convention::ConventionInfo;
use crate::{Register, Signature, StackSlot};
use isel_ops::device::{Buffer, InputPlace, KernelRole};
use isel_ops::{Op, Type};

const MAX_ARGUMENT_BYTES: u64 = 1 << 15;

impl Builder<'_> {
    /// Reads the registers that hold inputs, before anything overwrites them.
    pub(super) fn receive_inputs(&mut self, info: &ConventionInfo) {
        for (position, input) in info.inputs.iter().enumerate() {
            let InputPlace::Register(register) = input.place else { continue };
            let value = if self.legality.as_read {
                let node = self.push(Node::leaf(Op::PARAMETER, Type::I32, position as u64));
                self.value(node)
            } else {
                self.get_register(Type::I32, Register(register))
            };
            self.entry.inputs.push((Register(register), value));
        }
    }

    pub(super) fn receive_from_buffer(&mut self, buffer: Buffer, signature: &Signature) {
        if signature.variadic.is_some() {
            self.fail("a kernel cannot be variadic");
        }
        let mut end = 0u64;
        for parameter in &signature.parameters {
            let size = (parameter.ty.bytes() as u64).next_power_of_two();
            let offset = match parameter.passing {
                Passing::Placed { offset } => offset as u64,
                Passing::AddressOf { offset } => {
                    let address = self.buffer_address(buffer, buffer.offset.saturating_add(offset));
                    self.entry.parameters.push(address);
                    continue;
                }
                Passing::Copied { .. } | Passing::InRegister => {
                    self.fail("a kernel takes its arguments by value, in its buffer");
                    0
                }
                _ => end.next_multiple_of(size),
            };
            end = end.max(offset + size).min(MAX_ARGUMENT_BYTES + 1);
            let address = buffer.offset + offset.min(MAX_ARGUMENT_BYTES) as u32;
            let value = self.load_from_buffer(buffer, parameter.ty, address);
            self.entry.parameters.push(value);
        }
        let end = signature.buffer_bytes.map_or(end, u64::from);
        if end > MAX_ARGUMENT_BYTES {
            return self.fail(format!("a kernel's arguments may take {MAX_ARGUMENT_BYTES} bytes"));
        }
        let (convention, argument_bytes) = (signature.convention.0 as usize, end as u32);
        self.dag.frame.kernel = Some(KernelFrame { convention, argument_bytes });
    }

    fn buffer_address(&mut self, buffer: Buffer, address: u32) -> Value {
        if let Some(base) = self.dag.frame.plan.as_ref().and_then(|plan| plan.arguments.clone()) {
            let base = self.planned(&base);
            return self.offset(base, address as u64);
        }
        let pointer = self.target.pointer_type(buffer.space).unwrap_or(self.legality.pointer);
        self.int(pointer, address as i64)
    }

    fn load_from_buffer(&mut self, buffer: Buffer, ty: Type, address: u32) -> Value {
        let access = Access::aligned(16).at(address as u64).in_space(buffer.space).invariant();
        let address = self.buffer_address(buffer, address);
        self.load(ty, address, access)
    }

    /// The value of an operation that is declared `#[kernel(...)]`, and is no barrier.
    pub(super) fn kernel_value(&mut self, role: KernelRole, name: &str) -> Value {
        let value = self.convention(self.entry.convention).and_then(|info| {
            let end = || Some(info.buffer?.end(self.dag.frame.kernel?.argument_bytes));
            let KernelRole::Input(quantity, dimension) = role else {
                return Some(self.buffer_address(info.buffer?, end()?));
            };
            let mut inputs = info.inputs.iter();
            let input = inputs.find(|it| (it.quantity, it.dimension) == (quantity, dimension))?;
            let address = match input.place {
                InputPlace::Register(register) => return self.input_register(Register(register)),
                InputPlace::Buffer(offset) => offset,
                InputPlace::AfterArguments(offset) => end()? + offset,
            };
            Some(self.load_from_buffer(info.buffer?, Type::I32, address))
        });
        value.unwrap_or_else(|| {
            self.refuse(Type::I32, format!("this calling convention does not provide `{name}`"))
        })
    }

    pub(super) fn input_register(&mut self, register: Register) -> Option<Value> {
        if !self.dag.frame.live_ins.contains(&register) {
            self.dag.frame.live_ins.push(register);
        }
        self.entry.inputs.iter().find(|input| input.0 == register).map(|input| input.1)
    }

    /// Whether a feature holds in this function.
    #[doc(hidden)]
    pub fn has_feature(&self, name: &str) -> bool {
        self.subtarget.features().any(|feature| feature == name)
    }

    /// Gives a stack object the next free ones among the registers from `first` up to `end`.
    pub(super) fn slot_in_registers(
        &mut self,
        (first, end): (u32, u32),
        size: u64,
        align: u64,
    ) -> StackSlot {
        let word = self.legality.word.bytes() as u64;
        let free = self.dag.frame.fixed_end().unwrap_or(first as u64 * word);
        let after_arguments = free.max(self.entry.passed_registers as u64 * word);
        let address = after_arguments.next_multiple_of(Access::aligned(align).align);
        let size = size.min(u32::MAX as u64).next_multiple_of(word);
        if address + size > end as u64 * word {
            let (name, most) = (self.target.name(), (end - first) as u64 * word);
            self.fail(format!("{name} keeps the stack in registers, which hold {most} bytes"));
        }
        // Padding is an object too, so that the sizes add up to the registers that are taken.
        if address > free {
            self.stack_object(address - free, word, Placement::Fixed { address: free as u32 });
        }
        self.stack_object(size, word, Placement::Fixed { address: address as u32 })
    }
}

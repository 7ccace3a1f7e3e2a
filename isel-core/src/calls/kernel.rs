//! Kernels: arguments in a buffer, what a work item is told, and frames in registers.

use super::CallLowering;
use crate::graph::{Access, Node, Value};
use crate::target::convention::ConventionInfo;
use crate::target::{Passing, Register, Signature};
use isel_ops::device::{Buffer, InputPlace, KernelRole};
use isel_ops::{Op, Type};

const MAX_ARGUMENT_BYTES: u64 = 1 << 15;

impl CallLowering<'_> {
    /// Reads the registers that hold inputs, before anything overwrites them.
    pub(super) fn receive_inputs(&mut self, info: &ConventionInfo) {
        for (position, input) in info.inputs.iter().enumerate() {
            let InputPlace::Register(register) = input.place else { continue };
            let value = if self.legalizer.graph.as_read {
                let node = self.legalizer.graph.push(Node::leaf(
                    Op::PARAMETER,
                    Type::I32,
                    position as u64,
                ));
                self.legalizer.graph.value(node)
            } else {
                self.legalizer.get_register(Type::I32, Register(register))
            };
            self.entry_mut().inputs.push((Register(register), value));
        }
    }

    pub(super) fn receive_from_buffer(&mut self, buffer: Buffer, signature: &Signature) {
        if signature.variadic.is_some() {
            self.legalizer.graph.unsupported("a kernel cannot be variadic");
        }
        let mut end = 0u64;
        for parameter in &signature.parameters {
            let size = (parameter.ty.bytes() as u64).next_power_of_two();
            let offset = match parameter.passing {
                Passing::Placed { offset } => offset as u64,
                Passing::AddressOf { offset } => {
                    let address = self.buffer_address(buffer, buffer.offset.saturating_add(offset));
                    self.entry_mut().parameters.push(address);
                    continue;
                }
                Passing::Copied { .. } | Passing::InRegister => {
                    self.legalizer
                        .graph
                        .unsupported("a kernel takes its arguments by value, in its buffer");
                    0
                }
                _ => end.next_multiple_of(size),
            };
            end = end.max(offset + size).min(MAX_ARGUMENT_BYTES + 1);
            let address = buffer.offset + offset.min(MAX_ARGUMENT_BYTES) as u32;
            let value = self.load_from_buffer(buffer, parameter.ty, address);
            self.entry_mut().parameters.push(value);
        }
        let end = signature.buffer_bytes.map_or(end, u64::from);
        if end > MAX_ARGUMENT_BYTES {
            return self
                .legalizer
                .graph
                .unsupported(format!("a kernel's arguments may take {MAX_ARGUMENT_BYTES} bytes"));
        }
        self.set_kernel(signature.convention, end as u32);
    }

    fn buffer_address(&mut self, buffer: Buffer, address: u32) -> Value {
        if let Some(base) = self.entry().buffer_register.and_then(|it| self.input_register(it)) {
            return self.legalizer.offset(base, address as u64);
        }
        let pointer =
            self.target().pointer_type(buffer.space).unwrap_or(self.legalizer.legality.pointer);
        self.legalizer.int(pointer, address as i64)
    }

    fn load_from_buffer(&mut self, buffer: Buffer, ty: Type, address: u32) -> Value {
        let access = Access::aligned(16).at(address as u64).in_space(buffer.space).invariant();
        let address = self.buffer_address(buffer, address);
        self.legalizer.load(ty, address, access)
    }

    /// The value of an operation that is declared `#[kernel(...)]`, and is no barrier.
    pub(super) fn kernel_value(&mut self, role: KernelRole, name: &str) -> Value {
        let value = self.convention(self.entry().convention).and_then(|info| {
            let end =
                || Some(info.buffer?.end(self.legalizer.graph.dag.frame.kernel?.argument_bytes));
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
            self.legalizer
                .graph
                .refuse(Type::I32, format!("this calling convention does not provide `{name}`"))
        })
    }

    /// What a register that was received held on entry.
    pub fn input_register(&mut self, register: Register) -> Option<Value> {
        if !self.legalizer.graph.dag.frame.live_ins.contains(&register) {
            self.legalizer.graph.dag.frame.live_ins.push(register);
        }
        self.entry().inputs.iter().find(|input| input.0 == register).map(|input| input.1)
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.legalizer.legality.subtarget.features().any(|feature| feature == name)
    }
}

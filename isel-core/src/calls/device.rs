//! What a device's own [`Lowering`](super::Lowering) can do, besides building operations.

use super::CallLowering;
use super::assign::Passage;
use crate::graph::{Access, Node, Value};
use crate::machine::KernelFrame;
use crate::symbol::{Symbol, Traits};
use crate::target::launch::Launch;
use crate::target::records::RecordUse;
use crate::target::{Convention, Register, Signature};
use isel_ops::{Features, Op, Type};
use std::sync::Arc;

impl CallLowering<'_> {
    /// Whether the function is built as it is read, for the evaluator.
    pub fn is_as_read(&self) -> bool {
        self.legalizer.graph.as_read
    }

    /// Reports what the target cannot do.
    pub fn unsupported(&mut self, message: String) {
        self.legalizer.graph.unsupported(message)
    }

    pub fn convention_name(&mut self, convention: Convention) -> &'static str {
        self.convention(convention).map_or("", |info| info.names[0])
    }

    /// The signature as which one passes. It is an error if its results need memory.
    pub fn passed_in_registers(&mut self, signature: &Signature) -> Signature {
        let is_kernel = self.target().has_argument_buffer(signature.convention);
        let Some(assignment) = (!is_kernel).then(|| self.assignment(signature)).flatten() else {
            return signature.clone();
        };
        if !self.is_as_read() {
            self.count_passed_registers(&assignment, false);
        }
        let held = |passage: &Passage| passage.held().map(|(step, _)| step.parameter).collect();
        let (parameters, results) = (held(&assignment.arguments), held(&assignment.results));
        Signature { parameters, results, ..signature.clone() }
    }

    /// Turns features on in this function alone.
    pub fn enable(&mut self, features: Features) {
        self.legalizer.legality.subtarget.features |= features;
    }

    pub fn set_launch(&mut self, launch: Launch) {
        self.legalizer.graph.dag.frame.launch = Some(Arc::new(launch));
    }

    pub fn set_kernel(&mut self, convention: Convention, argument_bytes: u32) {
        let kernel = KernelFrame { convention: convention.index(), argument_bytes };
        self.legalizer.graph.dag.frame.kernel = Some(kernel);
    }

    /// Reads a register before anything overwrites it. Only its low `bits` can be set.
    pub fn receive_input(&mut self, register: Register, ty: Type, bits: u32) {
        if self.entry().inputs.iter().all(|input| input.0 != register) {
            let value = self.legalizer.get_register(ty, register);
            self.legalizer.graph.assume_extended(value.node, bits, Op::ZEXT);
            self.entry_mut().inputs.push((register, value));
        }
    }

    /// Names the input that is the address of a kernel's buffer.
    pub fn set_buffer_register(&mut self, register: Register) {
        self.entry_mut().buffer_register = Some(register);
    }

    /// What a register holds now.
    pub fn read_register(&mut self, ty: Type, register: Register) -> Value {
        self.legalizer.get_register(ty, register)
    }

    /// In a function as it is read, the address that stands for a parameter.
    pub fn parameter_address(&mut self, position: usize) -> Value {
        let node = Node::leaf(Op::PARAMETER, self.legalizer.legality.pointer, position as u64);
        let node = self.legalizer.graph.push(node);
        self.legalizer.graph.value(node)
    }

    pub fn offset(&mut self, address: Value, bytes: u32) -> Value {
        self.legalizer.offset(address, bytes as u64)
    }

    pub fn copy_in_line(&mut self, to: (Value, Access), from: (Value, Access), bytes: u32) {
        self.legalizer.copy_without_call(to, from, bytes as u64)
    }

    /// Adds a name that the function does not have yet, and gives its number.
    pub fn new_symbol(&mut self, name: String) -> u32 {
        let names = &mut self.legalizer.graph.dag.frame.library_functions;
        names.push(name);
        names.len() as u32 - 1
    }

    pub fn symbol_address(&mut self, number: u32) -> Value {
        self.legalizer.symbol(Symbol::Library(number), Traits::default(), 0)
    }

    pub fn is_symbol(&self, value: Value) -> bool {
        self.legalizer.graph.dag.node(value.node).op == Op::SYMBOL
    }

    pub fn records(&mut self) -> &mut Vec<RecordUse> {
        &mut self.legalizer.graph.dag.frame.records
    }

    /// Whether the function accesses the stack, and has no object there.
    pub fn accesses_empty_frame(&self) -> bool {
        let (dag, space) = (&self.legalizer.graph.dag, self.target().stack_space());
        let accesses =
            |node: &Node| matches!(node.op, Op::LOAD | Op::STORE) && node.space() == space;
        dag.frame.objects.is_empty() && dag.nodes.iter().any(accesses)
    }
}

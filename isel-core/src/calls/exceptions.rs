//! Calls that may unwind to a landing pad, and what arrives there.

use super::CallLowering;
use crate::cfg::Block;
use crate::graph::{ANYWHERE, Edge, Value};
use crate::machine::{Clause, Exceptions};
use crate::symbol::Global;
use crate::target::{Convention, Register, Signature};
use isel_ops::{Op, Type};

/// A call returns so many times for each time that it unwinds.
const RETURNS: u32 = 1 << 20;

impl CallLowering<'_> {
    pub(crate) fn exceptions(&mut self) -> &mut Exceptions {
        self.legalizer.graph.dag.frame.exceptions.get_or_insert_default()
    }

    /// Where an exception and its selector arrive.
    fn exception_registers(&mut self) -> Option<[Register; 2]> {
        let registers = self.target().tables.runtime.exception_registers.try_into().ok();
        if registers.is_none() {
            let name = self.target().name();
            self.legalizer.graph.unsupported(format!("exceptions are not supported on {name}"));
        }
        registers
    }

    pub fn invoke(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        pad: Block,
    ) -> Vec<Value> {
        self.legalizer.exit();
        self.legalizer.graph.owns(pad);
        self.exception_registers();
        self.call_unwinding(signature, callee, arguments, Some(pad))
    }

    /// Gives the last call the convention whose registers an unwinder restores, and has it write
    /// those of the exception.
    pub(super) fn let_unwind(&mut self) {
        let (target, usual) = (self.target(), Convention::default());
        let dag = &mut *self.legalizer.graph.dag;
        let Some(call) = dag.transfers.last_mut() else { return };
        if target.preserved_set(usual).iter().all(|&own| target.preserves(call.convention, own)) {
            call.convention = usual;
        }
        let registers = target.tables.runtime.exception_registers.iter();
        let kept = registers.filter(|&&own| target.preserves(call.convention, own));
        dag.transfer_registers.extend(kept);
        call.defs.end = dag.transfer_registers.len() as u32;
    }

    /// Ends the part that has a call and reads its `results`.
    pub(super) fn branch_on_unwinding(&mut self, pad: Block, results: &[Value]) {
        let rest = self.legalizer.graph.create_part();
        let label = self.legalizer.graph.label(rest);
        self.legalizer.effect(Op::BR, &[label]);
        self.exceptions().unwind_edges.push(pad);
        let graph = &mut self.legalizer.graph;
        graph.end_block(
            &mut [Edge { to: rest, weight: RETURNS }, Edge { to: pad, weight: 1 }],
            true,
        );
        graph.switch_to(rest);
        // So their use in the landing pad is not dominated.
        results.iter().for_each(|own| graph.dag.facts[own.node.index()].block = rest);
    }

    pub fn landing_pad(&mut self, clauses: &[Clause]) -> (Value, Value) {
        let (pointer, graph) = (self.legalizer.legality.pointer, &mut self.legalizer.graph);
        let is_idle = |index: usize| {
            graph.dag.facts[index].block == ANYWHERE || graph.dag.nodes[index].op == Op::PHI
        };
        let block = graph.current.filter(|&block| {
            block != Block::ENTRY
                && graph.dag.blocks[block.index()].origin == block
                && (graph.block_start.index()..graph.dag.nodes.len()).all(is_idle)
        });
        match block {
            None => graph.fail("a landing pad must start a block other than the entry"),
            _ if clauses.is_empty() => graph.fail("a landing pad needs a clause"),
            _ => graph.mark_cold(),
        }
        let registers = self.exception_registers().filter(|_| !self.legalizer.graph.as_read);
        let Some((block, registers)) = block.zip(registers) else {
            return (self.legalizer.undefined(pointer), self.legalizer.undefined(Type::I32));
        };
        self.exceptions().add_pad(block, clauses);
        let [exception, selector] = registers.map(|own| self.legalizer.get_register(pointer, own));
        (exception, self.legalizer.resize(Op::ZEXT, Type::I32, selector))
    }

    pub fn selector_of(&mut self, ty: Option<Global>) -> Value {
        let number = self.exceptions().type_number(ty);
        self.legalizer.int(Type::I32, number as i64)
    }

    pub fn resume(&mut self, exception: Value) {
        self.exception_registers();
        let signature = Signature::new(&[self.legalizer.legality.pointer], &[]);
        let callee = self.legalizer.library_function("_Unwind_Resume");
        self.call(&signature, callee, &[exception]);
        self.legalizer.unreachable();
    }
}

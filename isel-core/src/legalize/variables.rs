//! Variables of any type, as the registers that hold them.

use super::{Above, Legalizer};
use crate::cfg::Block;
use crate::graph::Value;
use crate::graph::variables::{Mention, PLACEHOLDER, Variable};
use isel_ops::Type;

impl<A: Above> Legalizer<'_, A> {
    pub fn variable(&mut self, ty: Type) -> Variable {
        let registers = self.register_shape(ty).1;
        self.graph.dag.variables.declare(ty, registers)
    }

    #[inline]
    fn can_use(&mut self, variable: Variable, verb: &str) -> bool {
        let problem = match self.graph.current {
            _ if !self.graph.dag.variables.owns(variable) => "in another function than its own",
            None => "after the terminator of a block",
            Some(_) => return true,
        };
        self.graph.fail(format!("variable {} is {verb} {problem}", variable.index()));
        false
    }

    #[inline]
    pub fn assign(&mut self, variable: Variable, value: Value) {
        let (number, ty) = (variable.index(), variable.ty());
        if !self.can_use(variable, "assigned") {
            return;
        } else if value.ty != ty {
            return self
                .graph
                .fail(format!("variable {number} is {ty}, but is assigned {}", value.ty));
        } else if self.graph.dag.variables.is_in_update {
            return self.graph.fail(format!("variable {number} is assigned in an atomic update"));
        }
        let variables = &mut self.graph.dag.variables;
        let visit = variables.visit();
        let state = &mut variables.states[number];
        (state.value, state.visit) = (value, visit);
        if !std::mem::replace(&mut state.is_unrecorded, true) {
            variables.unrecorded.push(number as u32);
        }
    }

    #[inline]
    pub fn read(&mut self, variable: Variable) -> Value {
        if !self.can_use(variable, "read") {
            return self.graph.fail_with(variable.ty(), "");
        }
        let variables = &self.graph.dag.variables;
        match &variables.states[variable.index()] {
            state if state.visit == variables.visit() => state.value,
            _ => self.placeholder(variable),
        }
    }

    fn placeholder(&mut self, variable: Variable) -> Value {
        let block = self.graph.visited_part();
        let registers = self.phi_registers(block, variable.ty(), PLACEHOLDER);
        let value = self.join(variable.ty(), &registers);
        let variables = &mut self.graph.dag.variables;
        let visit = variables.visit();
        let state = &mut variables.states[variable.index()];
        (state.value, state.visit) = (value, visit);
        let slots = (state.first_slot..).zip(registers);
        variables.reads.extend(slots.map(|(slot, own)| Mention { slot, block, node: own.node }));
        value
    }

    /// Records the assignments so far, before control may leave for another of the user's blocks.
    #[inline]
    pub fn exit(&mut self) {
        if !self.graph.dag.variables.unrecorded.is_empty() {
            self.record_assignments();
        }
        if let Some(block) = self.graph.current {
            self.graph.record_exit(block);
        }
    }

    /// After a terminator they are only forgotten, since control has not gone on.
    fn record_assignments(&mut self) {
        while let Some(number) = self.graph.dag.variables.unrecorded.pop() {
            let state = &mut self.graph.dag.variables.states[number as usize];
            state.is_unrecorded = false;
            let (first_slot, value) = (state.first_slot, state.value);
            if self.graph.current.is_none() {
                continue;
            }
            let registers = self.phi_inputs(value);
            let block = self.graph.current.unwrap_or(Block::ENTRY);
            let slots = (first_slot..).zip(registers);
            let writes = &mut self.graph.dag.variables.writes;
            writes.extend(slots.map(|(slot, own)| Mention { slot, block, node: own.node }));
        }
    }

    /// Goes to one of the user's blocks. If the present one has no terminator, it waits.
    pub fn visit(&mut self, block: Block) {
        if self.graph.is_visiting(block) {
            return;
        }
        self.exit();
        if self.graph.current.is_some() {
            let rest = self.graph.create_part();
            self.jump(rest);
            self.graph.leave_until(rest);
        }
        self.graph.visit(block);
    }
}

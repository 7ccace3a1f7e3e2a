//! Gives inline assembly its registers.

use super::Emitter;
use crate::graph::Node;
use crate::machine::{AssemblyPlace, Immediate, Operand};
use crate::target::{Opcode, Role};

impl Emitter<'_> {
    #[cold]
    pub(super) fn emit_assembly(&mut self, node: &Node) {
        let (dag, mut operands) = (self.dag, Vec::new());
        let assembly = &dag.frame.assemblies[node.payload as usize];
        // All are made before any goes to its physical register.
        let values: Vec<Operand> = dag.operands_of(node).iter().map(|&id| self.value(id)).collect();
        for place in assembly.outputs() {
            operands.push(match place {
                AssemblyPlace::Class(class) => Operand::Def(self.new_register(class)),
                AssemblyPlace::Register(register) | AssemblyPlace::Pair(register, _) => {
                    Operand::Physical(register, Role::Def)
                }
            });
        }
        operands.push(Operand::Immediate(Immediate::new(node.payload as i64)));
        let mut values = values.into_iter();
        for place in assembly.inputs() {
            let whole = match place {
                AssemblyPlace::Class(class) => {
                    operands.extend(
                        values
                            .next()
                            .map(|value| self.generic_value(Opcode::COPY, class, &[value])),
                    );
                    continue;
                }
                AssemblyPlace::Register(whole) | AssemblyPlace::Pair(whole, _) => whole,
            };
            for (&register, value) in place.registers().iter().zip(&mut values) {
                self.generic(Opcode::COPY, &[Operand::Physical(register, Role::Def), value]);
            }
            operands.push(Operand::Physical(whole, Role::Use));
        }
        operands.extend(assembly.clobbers.iter().map(|&own| Operand::Physical(own, Role::Clobber)));
        self.generic(Opcode::ASSEMBLY, &operands);
        let mut results = Vec::new();
        for (place, &output) in assembly.outputs().zip(&operands) {
            match output {
                Operand::Def(register) => results.push(Operand::Use(register)),
                _ => results.extend(place.registers().iter().map(|own| self.physical(own.0))),
            }
        }
        for (index, value) in results.into_iter().enumerate() {
            let copy =
                self.generic_value(Opcode::COPY, self.home(self.root.result(index)), &[value]);
            self.define(index, copy);
        }
    }
}

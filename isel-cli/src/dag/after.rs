//! The machine instructions, each with its rule.

use super::dot::{Dot, Edge, Look};
use crate::names::Names;
use isel_core::__private::{Inspector, Tables};
use isel_core::machine::{Instruction, MachineFunction, Operand, Role};
use isel_core::{Opcode, Ordering, Symbol};
use std::collections::HashMap;

pub fn draw(dot: &mut Dot, names: &Names, dag: Inspector, function: &MachineFunction) {
    let (target, id) = (names.target, |number: usize| format!("m{number}"));
    let mut definitions = HashMap::new();
    for (number, instruction) in
        function.blocks().flat_map(|block| block.instructions()).enumerate()
    {
        for operand in instruction.operands() {
            if let Operand::Def(register) = operand {
                definitions.insert(*register, number);
            }
        }
    }
    let mut numbers = 0..;
    for block in function.blocks() {
        let title = names.block_title(dag, block.id());
        dot.block(
            &format!("after{}", block.id().index()),
            &title,
            function.blocks().len(),
            |dot| {
                let (mut chain, mut writers) = (None, HashMap::new());
                for (instruction, number) in block.instructions().zip(&mut numbers) {
                    let info = instruction
                        .opcode()
                        .instruction()
                        .map(|at| &Tables::of(target).instructions[at]);
                    let access = instruction.memory_access();
                    let has_effect = instruction.opcode() == Opcode::BARRIER
                        || access.is_some_and(|it| it.volatile || it.ordering != Ordering::Plain)
                        || info.is_some_and(|info| info.has_effect || info.kind.is_terminator());
                    let is_ordered = has_effect || access.is_some_and(|it| !it.invariant);
                    let look = match instruction.rule() {
                        _ if is_ordered => Look::Effect,
                        Some(_) => Look::Pure,
                        None => Look::Plumbing,
                    };
                    let rule = instruction
                        .rule()
                        .map(|name| format!("rule {}", crate::rules::compact(name)));
                    dot.node(
                        &id(number),
                        &spell(names, function, instruction),
                        rule.as_deref(),
                        look,
                    );
                    if let Some(chain) = chain.filter(|_| is_ordered) {
                        dot.edge(&id(chain), &id(number), Edge::Chain);
                    }
                    chain = if has_effect { Some(number) } else { chain };
                    let operands = instruction.operands();
                    for (position, &operand) in operands.iter().enumerate() {
                        let (source, edge) = match (operand, operands.get(position + 1)) {
                            (Operand::Part(register, part), _)
                            | (Operand::Use(register), Some(&Operand::Subreg(part))) => (
                                definitions.get(&register),
                                Edge::Subregister(target.subreg_name(part)),
                            ),
                            (Operand::Use(register), _) => {
                                let source = definitions.get(&register);
                                (
                                    source,
                                    if source >= Some(&number) {
                                        Edge::Backward
                                    } else {
                                        Edge::Value
                                    },
                                )
                            }
                            (Operand::Physical(register, Role::Use | Role::ImplicitUse), _) => (
                                writers.get(&register),
                                Edge::Physical(target.register_name(register)),
                            ),
                            _ => continue,
                        };
                        if let Some(&source) = source {
                            dot.edge(&id(source), &id(number), edge);
                        }
                    }
                    for &operand in operands {
                        if let Operand::Physical(register, Role::Def | Role::ImplicitDef) = operand
                        {
                            writers.insert(register, number);
                        }
                    }
                }
            },
        );
    }
}

/// Without the implicit operands, which edges show.
fn spell(names: &Names, function: &MachineFunction, instruction: Instruction) -> String {
    let (mut results, mut operands) = (Vec::new(), Vec::new());
    for &operand in instruction.operands() {
        let text = function.spell(operand);
        match operand {
            Operand::Def(_) | Operand::Physical(_, Role::Def) => results.push(text),
            Operand::Physical(_, role) if role.is_implicit() => {}
            Operand::Preserved(_) => {}
            Operand::Block(block) => operands.push(names.block(block.index())),
            Operand::Symbol { symbol: Symbol::Global(id), .. } => {
                operands.push(text.replacen(&format!("global{id}"), &names.global(id), 1))
            }
            _ => operands.push(text),
        }
    }
    let equals = if results.is_empty() { "" } else { " = " };
    let text =
        format!("{}{equals}{} {}", results.join(", "), instruction.name(), operands.join(", "));
    text.trim_end().to_owned()
}

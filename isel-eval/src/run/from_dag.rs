//! Translates a function that was built as read. Values pass between functions by their position,
//! and the inputs of a launch by their register.

use super::code::{Code, Place, Step};
use super::image::Image;
use super::translate::{Translator, cell};
use super::wave::Meeting;
use super::{Outcome, number};
use crate::interpreter::plain;
use isel_core::__private::{Inspector, NodeView, Tables};
use isel_core::{Block, Dag, Register, Symbol};
use isel_ops::meaning::Operation;
use isel_ops::{Op, Type};

struct FromDag<'a, 'p> {
    image: &'a mut Image<'p>,
    dag: Inspector<'a>,
    out: Translator,
    /// Where each node's value is. The inputs of a phi share a cell, which it reads on entry, so
    /// that all phis of a block change at once.
    places: Vec<Place>,
    /// The cell of each node that has one. Those of the stack objects come first.
    cells: Vec<usize>,
    /// The inputs that the next call passes on.
    forwarded: Vec<(u32, Place)>,
}

/// The key of an input. It lies beyond all positions.
pub fn input_key(register: Register) -> u32 {
    1 << 31 | register.0 as u32
}

pub fn translate(image: &mut Image, dag: &Dag) -> Outcome<Code> {
    let dag = Inspector::new(dag).ok_or("the DAG holds no function that was built as read")?;
    let (cells, count) = assign_cells(dag);
    let places =
        (0..dag.node_count()).map(|node| cell(cells[node], dag.node(node).ty.bits())).collect();
    let out = Translator::new(image.target(), image.bridges.pointer, count);
    let mut from = FromDag { image, dag, out, places, cells, forwarded: Vec::new() };
    from.out.prologue(dag.stack_objects(), 0);
    for node in 0..dag.node_count() {
        from.place_if_floating(node)?;
    }
    for (block, nodes) in dag.blocks() {
        from.out.begin_block(block, nodes.len());
        from.out.meet(Meeting::Block);
        if block == Block::ENTRY {
            from.narrow_slots();
        }
        for phi in dag.phis(block) {
            let (own, width) = (from.cells[phi], from.places[phi].width);
            from.out.assign(own, cell(own + 1, width), width);
        }
        for node in nodes.filter(|&node| !is_floating(dag.node(node).op)) {
            from.out.begin(from.out.signature(dag.node(node).op).name);
            if let Err(message) = from.node(node) {
                from.out.fail(message);
            }
        }
        from.out.end_block();
    }
    Ok(from.out.finish())
}

fn is_floating(op: Op) -> bool {
    matches!(op, Op::CONST | Op::SYMBOL | Op::SLOT | Op::UNDEF | Op::LABEL | Op::PARTS)
}

fn assign_cells(dag: Inspector) -> (Vec<usize>, usize) {
    let (mut cells, mut count) = (vec![0; dag.node_count()], dag.stack_objects().len());
    for node in 0..dag.node_count() {
        let NodeView { op, ty, .. } = dag.node(node);
        if op == Op::PHI {
            dag.phi_inputs(node).for_each(|input| cells[input] = count + 1);
        }
        if ty != Type::VOID && !is_floating(op) {
            cells[node] = count;
            count += if op == Op::PHI { 2 } else { 1 };
        }
    }
    (cells, count)
}

impl FromDag<'_, '_> {
    /// The stack's addresses may be narrower than those that the evaluator gives its objects.
    fn narrow_slots(&mut self) {
        let (target, wide) = (self.out.target, self.out.pointer.bits());
        let own = target.pointer_type(target.stack_space()).map_or(wide, Type::bits);
        for slot in (0..self.dag.stack_objects().len()).filter(|_| own < wide) {
            self.out.assign(slot, cell(slot, wide), own);
        }
    }

    fn place_if_floating(&mut self, node: usize) -> Outcome<()> {
        let (NodeView { op, ty, payload, symbol, .. }, dag) = (self.dag.node(node), self.dag);
        self.places[node] = match op {
            Op::CONST => self.out.constant(number(ty.bits(), payload)),
            Op::LABEL => self.out.number(32, payload as i64),
            Op::UNDEF => self.out.undefined(ty.bits()),
            Op::SLOT => cell(payload as usize, ty.bits()),
            Op::SYMBOL => self.out.address(match symbol {
                Symbol::Global(id) => self.image.address(id)?,
                Symbol::Library(index) => {
                    self.image.library_function(&dag.library_functions()[index as usize])?
                }
                Symbol::Constant(index) => self.image.pool(dag.constants()[index as usize])?,
                other => return Err(format!("{other:?} cannot be evaluated")),
            }),
            Op::PARTS => {
                let mut whole = self.out.undefined(ty.bits());
                for (start, word) in (0..).step_by(64).zip(dag.operands(node)) {
                    whole =
                        self.out.insert(whole, start..ty.bits().min(start + 64), self.places[word]);
                }
                whole
            }
            _ => return Ok(()),
        };
        Ok(())
    }

    fn node(&mut self, node: usize) -> Outcome<()> {
        let NodeView { op, ty, flags, cond, narrow, payload, .. } = self.dag.node(node);
        let operands: Vec<Place> = self.dag.operands(node).map(|id| self.places[id]).collect();
        let (own, width, out) = (self.cells[node], ty.bits(), &mut self.out);
        let (to, first) = (own as u32, || operands[0].location);
        let register = Register(payload as u16);
        let is_stack_pointer = Tables::of(out.target).stack_pointer == Some(register);
        match op {
            Op::PHI | Op::RESULT => {}
            Op::PHI_INPUT => out.assign(own, operands[0], operands[0].width),
            Op::PARAMETER => out.push(Step::Receive { to, key: payload as u32, width }),
            Op::FREEZE => out.push(Step::Freeze { to, from: first() }),
            Op::ALLOCATE => {
                let align = payload.max(Tables::of(out.target).stack_align as u64);
                out.push(Step::Allocate { to, size: first(), align })
            }
            Op::GET_REGISTER if is_stack_pointer => out.push(Step::GetStackPointer { to }),
            Op::SET_REGISTER if is_stack_pointer => {
                out.push(Step::SetStackPointer { from: first() })
            }
            Op::GET_REGISTER => out.push(Step::Receive { to, key: input_key(register), width }),
            Op::SET_REGISTER => self.forwarded.push((input_key(register), operands[0])),
            Op::BARRIER => self.define(node, &operands[..payload as usize]),
            Op::CALL | Op::TAIL_CALL | Op::RET => {
                let (callee, passed) = operands.split_at((op != Op::RET) as usize);
                let by_position = (0..).zip(passed.iter().copied());
                out.passed = out.list(by_position.chain(self.forwarded.drain(..)));
                out.operation(plain(op, Type::VOID), callee, &[])?;
                let is_result = |&next: &usize| match next {
                    _ if next == node => ty != Type::VOID,
                    _ => self.dag.node(next).op == Op::RESULT,
                };
                for (key, result) in (0..).zip((node..self.dag.node_count()).take_while(is_result))
                {
                    let (to, width) = (self.cells[result] as u32, self.places[result].width);
                    out.push(Step::Receive { to, key, width });
                }
            }
            _ => {
                let types: Vec<Type> =
                    self.dag.operands(node).map(|id| self.dag.node(id).ty).collect();
                let operation = Operation { cond, narrow, flags, ..plain(op, ty) };
                out.space = self.dag.node(node).space;
                let results = out.operation(operation, &operands, &types)?;
                self.define(node, &results);
                if self.out.target.is_branch(op) && !results.is_empty() {
                    self.out.branch_last();
                }
            }
        }
        Ok(())
    }

    fn define(&mut self, node: usize, results: &[Place]) {
        let assign = if results.len() == 1 { Translator::assign_last } else { Translator::assign };
        for (result, &value) in (node..).zip(results) {
            assign(&mut self.out, self.cells[result], value, self.places[result].width);
        }
    }
}

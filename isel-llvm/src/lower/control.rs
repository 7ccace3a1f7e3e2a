//! The order of blocks, phis and terminators.

use super::{Lowering, Values};
use crate::body::{Instruction, Kind, NONE, Operand, Source, Tail};
use crate::error::{Fault, Result};
use crate::read::FunctionFlags;
use crate::types::Ty;
use isel_core::{Block, Case, Cond};

const AT_ENTRY: &str = "instrument-function-entry";
pub const AT_EXIT: &str = "instrument-function-exit";

#[derive(Default)]
pub struct Flow {
    blocks: Vec<BlockState>,
    inputs: Vec<PhiInput>,
    /// Blocks that are reached and not filled, and that the walk over the text has passed.
    passed: Vec<u32>,
    cursor: u32,
}

#[derive(Clone, Copy)]
struct BlockState {
    id: Block,
    is_reached: bool,
    /// The head of the list of the inputs that it gives to phis.
    first_input: u32,
    /// The block that last named it as a successor.
    predecessor: u32,
}

/// What a block gives to a phi. Each block lists its own, so that no edge searches a phi.
#[derive(Clone, Copy)]
struct PhiInput {
    block: u32,
    instruction: u32,
    operand: u32,
    next: u32,
}

impl Flow {
    fn inputs_from(&self, block: u32) -> impl Iterator<Item = &PhiInput> {
        let first = self.inputs.get(self.blocks[block as usize].first_input as usize);
        std::iter::successors(first, |input| self.inputs.get(input.next as usize))
    }
}

impl Lowering<'_, '_> {
    /// Fills each block after one of its predecessors, and so after all that dominate it.
    /// Where the text allows, that is the order of the text.
    pub(super) fn blocks(&mut self) -> Result<()> {
        self.create_blocks();
        self.list_phi_inputs()?;
        if self.prototype.attributes.flags.intersects(FunctionFlags::ANY_SSP) {
            self.start_protector()?;
        }
        self.instrument(AT_ENTRY)?;
        for block in 0..self.body.blocks.len() as u32 {
            let flow = &mut self.buffers.flow;
            flow.cursor = block;
            if flow.blocks[block as usize].is_reached {
                flow.passed.push(block);
            }
            while let Some(next) = self.buffers.flow.passed.pop() {
                self.fill(next)?;
                if self.builder.has_failed() {
                    return Ok(());
                }
            }
        }
        self.finish_protector();
        Ok(())
    }

    fn create_blocks(&mut self) {
        let flow = &mut self.buffers.flow;
        flow.blocks.clear();
        flow.passed.clear();
        for (index, block) in self.body.blocks.iter().enumerate() {
            let id = if index == 0 { Block::ENTRY } else { self.builder.create_block() };
            if block.address != NONE {
                self.builder.mark_address_taken(id);
            }
            let is_reached = index == 0;
            flow.blocks.push(BlockState { id, is_reached, first_input: NONE, predecessor: NONE });
        }
    }

    fn list_phi_inputs(&mut self) -> Result<()> {
        let (body, flow) = (self.body, &mut self.buffers.flow);
        flow.inputs.clear();
        for (block, range) in (0..).zip(&body.blocks) {
            for (instruction, phi) in (range.start..).zip(body.phis(block)) {
                for operand in phi.operands.clone().step_by(2) {
                    let from = body.block_of(&body.operands[operand as usize + 1]);
                    let head = &mut flow.blocks[from as usize].first_input;
                    // Each of several edges from one block has its own entry.
                    match flow.inputs.get(*head as usize).filter(|i| i.instruction == instruction) {
                        Some(twin) if differ([twin.operand, operand], &body.operands) => {
                            return Err(Fault::new(phi.at, "the phi has two values for one block"));
                        }
                        Some(_) => {}
                        None => {
                            let next = std::mem::replace(head, flow.inputs.len() as u32);
                            flow.inputs.push(PhiInput { block, instruction, operand, next });
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn fill(&mut self, block: u32) -> Result<()> {
        if block != 0 {
            self.builder.switch_to(self.buffers.flow.blocks[block as usize].id);
        }
        let Some((terminator, code)) = self.body.code(block).split_last() else { return Ok(()) };
        let (code, joined) = match (terminator.kind, code) {
            (Kind::Invoke { has_call: true } | Kind::AssemblyBranch, [code @ .., last]) => {
                (code, Some(last))
            }
            _ => (code, None),
        };
        for (index, instruction) in code.iter().enumerate() {
            self.locate(instruction);
            if let Some(op) = self.branch_operation(instruction) {
                return self.branch_by(op, block, &code[index..], terminator);
            } else if let Kind::Call(call) = instruction.kind
                && let call = &self.body.calls[call as usize]
                && call.tail != Tail::Forbidden
            {
                let is_last = index + 1 == code.len() && joined.is_none();
                if is_last
                    && self.only_returns(block, terminator, instruction)
                    && self.tail_call(call, self.body.operands_of(instruction))?
                {
                    return Ok(());
                } else if call.tail == Tail::Required {
                    return Err(self.fault("this `musttail` call cannot be made a tail call"));
                }
            }
            self.instruction(instruction, block == 0)?;
            if self.builder.has_failed() {
                return Ok(());
            }
        }
        if joined.is_some() || matches!(terminator.kind, Kind::Invoke { .. }) {
            return self.call_and_branch(block, joined, terminator);
        }
        self.feed_successors(block, terminator)?;
        self.locate(terminator);
        self.terminator(terminator)
    }

    /// `invoke` or `callbr`.
    fn call_and_branch(
        &mut self,
        block: u32,
        call: Option<&Instruction>,
        terminator: &Instruction,
    ) -> Result<()> {
        let (body, labels) = (self.body, self.body.operands_of(terminator));
        self.locate(terminator);
        match call.map(|call| (call, call.kind)) {
            Some((assembly, Kind::Assembly(index))) => {
                let mut values = self.assembly(&body.assemblies[index as usize], assembly)?;
                let taken = values.drain(self.leaf_types(assembly.ty)?.len()..).next();
                self.bind(assembly.result, assembly.ty, &values);
                if let Some(taken) = taken {
                    self.feed_successors(block, terminator)?;
                    self.locate(terminator);
                    let cases = Vec::from_iter(
                        (1..).zip(&labels[1..]).map(|own| Case::new(own.0, self.block(own.1))),
                    );
                    self.builder.switch(taken, &cases, Some(self.block(&labels[0])));
                    return Ok(());
                }
            }
            Some((call, Kind::Call(index))) => {
                self.invoke(block, &body.calls[index as usize], call, labels)?
            }
            _ => {}
        }
        self.feed(block, &labels[..1], labels.get(1), terminator)?;
        self.locate(terminator);
        self.builder.jump(self.block(&labels[0]));
        Ok(())
    }

    /// Whether the function does nothing after `call` but return its result, or no value.
    /// The return may stand alone in the next block.
    fn only_returns(&self, block: u32, terminator: &Instruction, call: &Instruction) -> bool {
        let body = self.body;
        let ret = match terminator.kind {
            Kind::Jump => &body.code(body.block_of(&body.operands_of(terminator)[0]))[0],
            _ => terminator,
        };
        if !matches!(ret.kind, Kind::Return) {
            return false;
        }
        let result = Source::Local(call.result);
        match body.operands_of(ret).first().map(|value| value.source) {
            None | Some(Source::Undefined) => true,
            Some(returned) if returned == result => true,
            Some(returned) => self.buffers.flow.inputs_from(block).any(|input| {
                returned == Source::Local(body.instructions[input.instruction as usize].result)
                    && body.operands[input.operand as usize].source == result
            }),
        }
    }

    pub(super) fn feed_successors(&mut self, block: u32, terminator: &Instruction) -> Result<()> {
        self.feed(block, self.body.operands_of(terminator), None, terminator)
    }

    /// Feeds the blocks that are among the operands. `other` is a successor that is fed apart from them.
    #[inline]
    pub(super) fn feed(
        &mut self,
        block: u32,
        operands: &[Operand],
        other: Option<&Operand>,
        terminator: &Instruction,
    ) -> Result<()> {
        let (body, other) = (self.body, other.map_or(NONE, |label| self.body.block_of(label)));
        let labels = operands.iter().filter(|operand| operand.ty == Ty::Label);
        let successors = labels.map(|label| body.block_of(label));
        let mut unfed = 0;
        for successor in successors.clone() {
            if successor == other {
                return Err(Fault::new(terminator.at, "a call cannot return to its landing pad"));
            }
            let state = &mut self.buffers.flow.blocks[successor as usize];
            if std::mem::replace(&mut state.predecessor, block) != block {
                unfed += body.phis(successor).len();
                self.reach(successor)?;
            }
        }
        let mut next = self.buffers.flow.blocks[block as usize].first_input;
        while let Some(&input) = self.buffers.flow.inputs.get(next as usize) {
            next = input.next;
            if input.block == other {
                continue;
            }
            let phi = &body.instructions[input.instruction as usize];
            self.locate(phi);
            if self.buffers.flow.blocks[input.block as usize].predecessor != block {
                return Err(self.fault("the phi names a block that does not branch to its own"));
            }
            let own = Operand { ty: phi.ty, source: Source::Local(phi.result) };
            let value = &body.operands[input.operand as usize];
            if let Ty::Compound(_) = phi.ty {
                for (phi, value) in self.values(&own)?.into_iter().zip(self.values(value)?) {
                    self.builder.feed(phi, value);
                }
            } else {
                let (phi, value) = (self.scalar(&own)?, self.scalar(value)?);
                self.builder.feed(phi, value);
            }
            unfed -= 1;
        }
        if unfed > 0 {
            let is_unfed = |phi: &&Instruction| {
                body.operands_of(phi).iter().all(|operand| body.block_of(operand) != block)
            };
            let phi = successors.flat_map(|successor| body.phis(successor)).find(is_unfed);
            let message = "the phi has no value for one of its block's predecessors";
            return Err(Fault::new(phi.unwrap_or(terminator).at, message));
        }
        Ok(())
    }

    /// The first edge into a block creates its phis, and lets it be filled.
    fn reach(&mut self, block: u32) -> Result<()> {
        let flow = &mut self.buffers.flow;
        let BlockState { id, is_reached, .. } = &mut flow.blocks[block as usize];
        let id = *id;
        if std::mem::replace(is_reached, true) {
            return Ok(());
        } else if block < flow.cursor {
            flow.passed.push(block);
        }
        for phi in self.body.phis(block) {
            self.locate(phi);
            let mut values = Values::new();
            for leaf in self.types.leaves(self.at, phi.ty)? {
                values.push(self.builder.phi(id, self.scalar_type(leaf.ty)?));
            }
            self.bind(phi.result, phi.ty, &values);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn block(&self, label: &Operand) -> Block {
        self.buffers.flow.blocks[self.body.block_of(label) as usize].id
    }

    fn terminator(&mut self, instruction: &Instruction) -> Result<()> {
        match (instruction.kind, self.body.operands_of(instruction)) {
            (Kind::Jump, [to]) => self.builder.jump(self.block(to)),
            (Kind::Branch(weights), [condition, then, otherwise]) => {
                let condition = self.scalar(condition)?;
                self.builder.branch(condition, self.block(then), self.block(otherwise), weights);
            }
            (Kind::Switch, [value, default, cases @ ..]) => {
                self.switch(value, default, cases.as_chunks().0)?;
            }
            (Kind::JumpIndirect, [address, labels @ ..]) => {
                let address = self.scalar(address)?;
                let targets: Vec<Block> = labels.iter().map(|label| self.block(label)).collect();
                self.builder.jump_indirect(address, &targets);
            }
            (Kind::Return, value) => {
                self.instrument(AT_EXIT)?;
                self.check_protector()?;
                let values = value.first().map(|value| self.values(value)).transpose()?;
                self.builder.ret(values.as_deref().unwrap_or_default());
            }
            (Kind::Resume, [pair]) => self.resume(pair)?,
            _ => self.builder.unreachable(),
        }
        Ok(())
    }

    fn switch(&mut self, value: &Operand, default: &Operand, cases: &[[Operand; 2]]) -> Result<()> {
        let value = self.scalar(value)?;
        if value.ty().bits() > 64 {
            for [case, label] in cases {
                let case = self.scalar(case)?;
                let is_equal = self.builder.compare(Cond::Eq, value, case);
                self.builder.branch_if(is_equal, self.block(label));
            }
            self.builder.jump(self.block(default));
            return Ok(());
        }
        let case = |[case, label]: &[Operand; 2]| match case.source {
            Source::Int(case) => Some(Case::new(case, self.block(label))),
            _ => None,
        };
        let cases: Vec<Case> = cases.iter().filter_map(case).collect();
        let first = &self.body.code(self.body.block_of(default))[0];
        let default = (!matches!(first.kind, Kind::Unreachable)).then(|| self.block(default));
        self.builder.switch(value, &cases, default);
        Ok(())
    }
}

/// Whether two operands are known to be different. Compound constants are not compared.
fn differ(indices: [u32; 2], operands: &[Operand]) -> bool {
    match indices.map(|index| operands[index as usize].source) {
        [Source::Constant(_), _] | [_, Source::Constant(_)] => false,
        [a, b] => a != b,
    }
}

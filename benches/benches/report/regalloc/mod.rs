//! regalloc2 in the place of isel's allocator.
//!
//! A function becomes what Cranelift would hand it: copies are gone, ties reuse their operands, fixed
//! registers are constraints, phis are parameters of blocks, and critical edges are split.

mod files;
mod translate;

use files::Files;
use isel_codegen::__private::{Allocation, Input, Marks, Step};
use isel_core::{Class, Error, ErrorKind, Register};
use regalloc2::{
    Algorithm, Block, Ctx, Edit, Function, Inst, InstOrEdit, InstRange, Operand, Output, PRegSet,
    RegClass, RegallocOptions, VReg,
};
use smallvec::SmallVec;
use std::ops::Range;

/// Where a step finds one of its registers.
#[derive(Clone, Copy)]
enum Source {
    /// The operand at this position.
    Operand(usize, Class),
    Register(Register),
}

#[derive(Clone, Copy)]
enum Action {
    /// One of the function's instructions, with so many sources.
    Instruction { id: u32, marks: Marks, sources: usize },
    /// Its two sources are the destination and the origin.
    Move { bits: u16, is_partial: bool },
}

#[derive(Default)]
struct Instruction {
    operands: SmallVec<[Operand; 4]>,
    clobbers: PRegSet,
    actions: SmallVec<[Action; 2]>,
    sources: SmallVec<[Source; 4]>,
    is_branch: bool,
    is_return: bool,
}

#[derive(Clone, Copy)]
enum Place {
    Block(u32),
    Edge(u32),
}

struct BlockData {
    place: Place,
    instructions: Range<usize>,
    successors: SmallVec<[Block; 2]>,
    predecessors: SmallVec<[Block; 2]>,
    parameters: Vec<VReg>,
    arguments: Vec<VReg>,
    is_cold: bool,
}

pub struct Translation<'a> {
    input: Input<'a>,
    files: Files<'a>,
    blocks: Vec<BlockData>,
    instructions: Vec<Instruction>,
    /// What regalloc2 reads of those, close together.
    operands: Vec<Operand>,
    starts: Vec<u32>,
    clobbers: Vec<PRegSet>,
    registers: usize,
    /// The cells that instructions name and write.
    written: u128,
}

impl Translation<'_> {
    pub fn allocate<'c>(
        &self,
        algorithm: Algorithm,
        context: &'c mut Ctx,
    ) -> Result<&'c Output, Error> {
        let options = RegallocOptions { algorithm, ..RegallocOptions::default() };
        regalloc2::run_with_ctx(self, &self.files.environment, &options, context).map_err(|error| {
            Error::new(ErrorKind::Unsupported, format!("regalloc2 fails: {error}"))
        })
    }

    pub fn steps(&self, output: &Output) -> Allocation {
        let flow = self.input.flow;
        let mut out = Allocation {
            blocks: vec![0..0; flow.blocks.len()],
            edges: vec![0..0; flow.edges.len()],
            slots: output.num_spillslots as u32,
            written: self.written,
            ..Allocation::default()
        };
        for (index, block) in self.blocks.iter().enumerate() {
            let start = out.steps.len() as u32;
            for item in output.block_insts_and_edits(self, Block::new(index)) {
                match item {
                    InstOrEdit::Inst(own) => self.add_instruction(own, output, &mut out),
                    InstOrEdit::Edit(&Edit::Move { from, to }) => self.add_edit(to, from, &mut out),
                }
            }
            match block.place {
                Place::Block(own) => out.blocks[own as usize] = start..out.steps.len() as u32,
                Place::Edge(own) => out.edges[own as usize] = start..out.steps.len() as u32,
            }
        }
        out
    }

    fn add_instruction(&self, inst: Inst, output: &Output, out: &mut Allocation) {
        let (own, places) = (&self.instructions[inst.index()], output.inst_allocs(inst));
        out.written |= places
            .iter()
            .filter_map(|own| own.as_reg())
            .fold(0, |cells, own| cells | self.files.cells(own));
        let mut registers = own.sources.iter().map(|source| match *source {
            Source::Operand(position, class) => self
                .files
                .register(places[position].as_reg().expect("an operand has a register"), class),
            Source::Register(register) => register,
        });
        for &action in &own.actions {
            match action {
                Action::Instruction { id, marks, sources } => {
                    out.steps.push(Step::Instruction {
                        id,
                        registers: out.registers.len() as u32,
                        is_swapped: false,
                        marks,
                    });
                    out.registers.extend(registers.by_ref().take(sources));
                }
                Action::Move { bits, is_partial } => {
                    let [to, from] =
                        [(); 2].map(|()| registers.next().expect("a move has two ends"));
                    out.steps.push(Step::Move { to, from, bits, is_partial });
                }
            }
        }
    }

    fn add_edit(
        &self,
        to: regalloc2::Allocation,
        from: regalloc2::Allocation,
        out: &mut Allocation,
    ) {
        let any = to.as_reg().or(from.as_reg()).expect("no move is within the frame");
        let class = self.files.widest[any.class() as usize];
        let (bits, register) = (self.input.isa.registers.class(class).bits as u16, |own| {
            self.files.register(own, class)
        });
        let slot = to.as_stack().or(from.as_stack()).map_or(0, |slot| slot.index() as u32);
        out.written |= self.files.cells(any);
        out.steps.push(match (to.as_reg().map(register), from.as_reg().map(register)) {
            (Some(to), Some(from)) => Step::Move { to, from, bits, is_partial: false },
            (Some(to), None) => Step::Reload { to, slot, bits },
            (None, _) => Step::Spill { slot, from: register(any), bits },
        });
    }
}

impl Function for Translation<'_> {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let own = &self.blocks[block.index()].instructions;
        InstRange::new(Inst::new(own.start), Inst::new(own.end))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_ret(&self, inst: Inst) -> bool {
        self.instructions[inst.index()].is_return
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.instructions[inst.index()].is_branch
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.starts[inst.index()] as usize..self.starts[inst.index() + 1] as usize]
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.clobbers[inst.index()]
    }

    fn num_vregs(&self) -> usize {
        self.registers
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].is_cold
    }
}

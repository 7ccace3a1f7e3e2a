//! Selected functions: machine instructions in SSA form, over virtual registers.

mod assembly;
pub(crate) mod cleanup;
mod constraints;
mod control;
mod display;
mod edit;
pub(crate) mod exceptions;
mod flow;
mod frame;
mod lanes;
mod operand;
mod pressure;
mod rearrange;
mod verify;

pub use crate::target::Role;
#[doc(hidden)]
pub use assembly::{Assembly, AssemblyOperand, AssemblyPlace};
pub use constraints::{Constraint, Location, RegisterUse};
pub use edit::Edits;
pub(crate) use exceptions::Clause;
#[doc(hidden)]
pub use exceptions::{Action, Exceptions};
pub(crate) use frame::Frame;
#[doc(hidden)]
pub use frame::{KernelFrame, Positions};
pub use frame::{Placement, PooledConstant, StackObject, StackSlot};
pub use isel_ops::instruction::InstructionKind;
pub use lanes::LaneMask;
pub use operand::{Immediate, MemoryAccess, Operand, VirtualRegister};

use crate::cfg::{Block, Cfg};
use crate::guard::hook::Argument;
use crate::target::{Class, Convention, Opcode, Register, Subtarget, Target};
use isel_ops::{Const, Features, Type};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// What a matcher gives when nothing matches, and the rule of what the core adds itself.
#[doc(hidden)]
pub const NO_RULE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct InstructionData {
    pub opcode: Opcode,
    pub rule: u32,
    pub operands: Range<u32>,
    pub access: u32,
    pub location: u32,
}

/// Names an instruction of a function, until that is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstructionId(u32);

impl InstructionId {
    /// Its number. A function's instructions are numbered from zero without gaps.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BlockData {
    pub id: Block,
    pub instructions: Range<u32>,
    pub successors: Range<u32>,
    pub address_taken: bool,
}

/// An edge out of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Successor {
    /// Where it leads.
    pub block: Block,
    /// How likely it is, out of [`Successor::CERTAIN`].
    pub probability: u32,
}

impl Successor {
    /// The sum of the probabilities of a block's edges.
    pub const CERTAIN: u32 = 1 << 31;
}

/// A selected function. Blocks that cannot be reached are left out.
#[derive(Clone)]
pub struct MachineFunction {
    pub(crate) target: &'static Target,
    features: Features,
    pub(crate) blocks: Vec<BlockData>,
    pub(crate) instructions: Vec<InstructionData>,
    pub(crate) operands: Vec<Operand>,
    pub(crate) accesses: Vec<MemoryAccess>,
    pub(crate) successors: Vec<Successor>,
    pub(crate) classes: Vec<Class>,
    pub(crate) frame: Frame,
    /// Found when it is first asked for.
    control_flow: OnceLock<control::ControlFlow>,
    /// Selection leaves its own here.
    pub(crate) cfg: OnceLock<Arc<Cfg>>,
}

impl MachineFunction {
    pub(crate) fn new(target: &'static Target) -> MachineFunction {
        MachineFunction {
            target,
            features: Features::NONE,
            blocks: Vec::new(),
            instructions: Vec::new(),
            operands: Vec::new(),
            accesses: Vec::new(),
            successors: Vec::new(),
            classes: Vec::new(),
            frame: Frame::default(),
            control_flow: OnceLock::new(),
            cfg: OnceLock::new(),
        }
    }

    pub(crate) fn restart(&mut self, subtarget: Subtarget, frame: &Frame) {
        (self.target, self.features) = (subtarget.target, subtarget.features);
        self.blocks.clear();
        self.instructions.clear();
        self.operands.clear();
        self.accesses.clear();
        self.successors.clear();
        self.classes.clear();
        self.frame.clone_from(frame);
        self.forget_control_flow();
    }

    /// Empties the tables of switches that cannot be reached, so that none names a missing block.
    pub(crate) fn drop_unused_jump_tables(&mut self, is_reachable: impl Fn(Block) -> bool) {
        if self.frame.jump_tables.is_empty() {
            return;
        }
        let mut used = vec![false; self.frame.jump_tables.len()];
        for operand in &self.operands {
            if let Operand::Symbol { symbol: crate::symbol::Symbol::JumpTable(index), .. } = operand
            {
                used[*index as usize] = true;
            }
        }
        for (table, used) in self.frame.jump_tables.iter_mut().zip(used) {
            table.retain(|&block| used && is_reachable(block));
        }
    }

    /// The target that it was selected for.
    pub fn target(&self) -> &'static Target {
        self.target
    }

    /// The same, with the features that hold in it.
    pub fn subtarget(&self) -> Subtarget {
        Subtarget { target: self.target, features: self.features }
    }

    /// The blocks, in layout order. The first is the entry.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = MachineBlock<'_>> {
        self.blocks.iter().map(|data| MachineBlock { function: self, data })
    }

    /// The instruction with this [number](InstructionId::index).
    #[doc(hidden)]
    #[inline]
    pub fn instruction_at(&self, index: usize) -> Instruction<'_> {
        Instruction { function: self, data: &self.instructions[index] }
    }

    #[doc(hidden)]
    pub fn operand_count(&self) -> usize {
        self.operands.len()
    }

    /// The number of its virtual registers.
    pub fn register_count(&self) -> usize {
        self.classes.len()
    }

    #[doc(hidden)]
    pub fn register_classes(&self) -> &[Class] {
        &self.classes
    }

    /// The class of a virtual register.
    #[inline]
    pub fn class(&self, register: VirtualRegister) -> Class {
        self.classes[register.index()]
    }

    /// The physical registers that hold arguments on entry.
    pub fn live_ins(&self) -> &[Register] {
        &self.frame.live_ins
    }

    /// The objects in its frame, indexed by [`StackSlot`](crate::StackSlot).
    pub fn stack_objects(&self) -> &[StackObject] {
        &self.frame.objects
    }

    #[doc(hidden)]
    pub fn kernel(&self) -> Option<KernelFrame> {
        self.frame.kernel
    }

    #[doc(hidden)]
    pub fn positions(&self) -> Option<&Positions> {
        self.frame.positions.as_ref()
    }

    /// The slot of a stack protector, which must lie above all others.
    #[doc(hidden)]
    pub fn guard_slot(&self) -> Option<StackSlot> {
        self.frame.guard
    }

    /// The convention in which its values pass. A variadic function's may differ from its signature's.
    pub fn convention(&self) -> Convention {
        self.frame.convention
    }

    /// Whether it takes unnamed arguments.
    pub fn is_variadic(&self) -> bool {
        self.frame.is_variadic
    }

    /// Whether any instruction names this physical register.
    pub fn mentions(&self, register: Register) -> bool {
        self.operands.iter().any(|operand| operand.physical() == Some(register))
    }

    #[doc(hidden)]
    pub fn records(&self) -> &[crate::target::records::RecordUse] {
        &self.frame.records
    }

    #[doc(hidden)]
    pub fn launch(&self) -> Option<&crate::target::launch::Launch> {
        self.frame.launch.as_deref()
    }

    /// The constants that it loads from memory.
    pub fn constants(&self) -> &[PooledConstant] {
        &self.frame.constants
    }

    /// The blocks of each jump table. A table that no instruction uses is empty.
    pub fn jump_tables(&self) -> &[Vec<Block>] {
        &self.frame.jump_tables
    }

    /// The names of the library functions that it refers to.
    pub fn library_functions(&self) -> &[String] {
        &self.frame.library_functions
    }

    /// Whether it makes calls, other than tail calls.
    pub fn has_calls(&self) -> bool {
        self.frame.has_calls
    }

    /// Whether it reads the address of its frame, and so needs a frame pointer.
    pub fn takes_frame_address(&self) -> bool {
        self.frame.is_address_taken
    }

    #[doc(hidden)]
    pub fn assemblies(&self) -> &[Assembly] {
        &self.frame.assemblies
    }

    /// Whether it makes tail calls.
    pub fn has_tail_calls(&self) -> bool {
        self.frame.has_tail_calls
    }

    /// The type that an immediate's field was declared with.
    #[inline]
    pub fn immediate_type(&self, immediate: Immediate) -> Type {
        self.target.tables.fields.get(immediate.field as usize).map_or(Type::I64, |field| field.ty)
    }

    /// Whether an immediate's field has an encoding.
    #[inline]
    pub fn is_encoded(&self, immediate: Immediate) -> bool {
        let field = self.target.tables.fields.get(immediate.field as usize);
        field.is_some_and(|field| !field.encode.is_empty())
    }

    /// The operands that an immediate is written as: its value, unless its field has an encoding.
    #[inline]
    pub fn encode(&self, immediate: Immediate) -> impl Iterator<Item = i64> {
        let encoders = self
            .target
            .tables
            .fields
            .get(immediate.field as usize)
            .map_or(&[][..], |field| field.encode);
        let argument =
            [Argument::Const(Const::new(immediate.value, self.immediate_type(immediate).bits()))];
        let plain = encoders.is_empty().then_some(immediate.value);
        plain.into_iter().chain(encoders.iter().map(move |encode| encode(&argument)))
    }
}

/// A block of a [`MachineFunction`].
#[derive(Clone, Copy)]
pub struct MachineBlock<'a> {
    function: &'a MachineFunction,
    data: &'a BlockData,
}

impl<'a> MachineBlock<'a> {
    /// Its name: the one that [`Builder::create_block`](crate::Builder::create_block) gave, or a
    /// new one if the core added the block.
    #[inline]
    pub fn id(self) -> Block {
        self.data.id
    }

    /// Its instructions. It never falls through to the next block.
    #[inline]
    pub fn instructions(
        self,
    ) -> impl ExactSizeIterator<Item = Instruction<'a>> + DoubleEndedIterator {
        self.function.instructions[span(&self.data.instructions)]
            .iter()
            .map(move |data| Instruction { function: self.function, data })
    }

    /// The numbers of those.
    #[doc(hidden)]
    #[inline]
    pub fn instruction_numbers(self) -> Range<u32> {
        self.data.instructions.clone()
    }

    /// The blocks that can follow it, each once.
    #[inline]
    pub fn successors(self) -> &'a [Successor] {
        &self.function.successors[span(&self.data.successors)]
    }

    /// Whether something holds its address.
    #[inline]
    pub fn is_address_taken(self) -> bool {
        self.data.address_taken
    }
}

/// An instruction of a [`MachineFunction`].
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    function: &'a MachineFunction,
    data: &'a InstructionData,
}

impl<'a> Instruction<'a> {
    /// Its name for [`Edits`].
    #[inline]
    pub fn id(self) -> InstructionId {
        let position = self.function.instructions.element_offset(self.data);
        InstructionId(position.expect("an instruction lies in its function") as u32)
    }

    /// What it does to control, or that it only moves a value.
    #[inline]
    pub fn kind(self) -> InstructionKind {
        self.function.target.instruction_kind(self.data.opcode)
    }

    /// What [`Builder::set_location`](crate::Builder::set_location) had last been given when its
    /// operation was built. A constant or an address has the location of its first user in a block.
    #[inline]
    pub fn location(self) -> u32 {
        self.data.location
    }

    /// What it does.
    #[inline]
    pub fn opcode(self) -> Opcode {
        self.data.opcode
    }

    /// The name of its opcode.
    #[inline]
    pub fn name(self) -> &'static str {
        self.function.target.opcode_name(self.data.opcode)
    }

    /// Its results, then its explicit operands, then its implicit ones.
    #[inline]
    pub fn operands(self) -> &'a [Operand] {
        &self.function.operands[span(&self.data.operands)]
    }

    /// The memory that it accesses, where that is known.
    #[inline]
    pub fn memory_access(self) -> Option<&'a MemoryAccess> {
        self.function.accesses.get(self.data.access as usize)
    }

    /// Whether it computes with floats. Such an instruction is taken not to raise exceptions.
    #[inline]
    pub fn is_float(self) -> bool {
        self.data
            .opcode
            .instruction()
            .is_some_and(|index| self.function.target.tables.instructions[index].is_float)
    }

    /// The name of the rule that selected it; `None` for what the core adds itself.
    pub fn rule(self) -> Option<&'static str> {
        (self.data.rule != NO_RULE).then(|| {
            self.function.target.description().rules[self.data.rule as usize].name.as_str()
        })
    }
}

#[inline]
pub(crate) fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

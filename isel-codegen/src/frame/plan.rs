//! What must be settled about a frame before registers are allocated.

use crate::allocate::Limits;
use crate::brief::{Brief, Marks, call_frame_bytes};
use crate::isa::Isa;
use crate::options::{FramePointer, FunctionOptions};
use crate::registers::Cells;
use crate::support::{Result, unsupported};
use isel_core::__private::{FrameStep, InstructionKind};
use isel_core::machine::{Instruction, MachineFunction, Operand, Placement, Role};
use isel_core::{Convention, Opcode, Register};
use smallvec::SmallVec;

/// Unwind tables cannot say that the stack pointer is much further than this from the caller's.
const HUGE: u64 = 1 << 30;
/// No frame is larger, so sums of its sizes cannot overflow.
const MAX_BYTES: u64 = 1 << 46;
/// No spilled value takes more.
const MAX_SPILL_BYTES: u64 = 64;

pub struct Plan {
    pub stack_pointer: Register,
    /// The body moves the stack pointer.
    pub is_dynamic: bool,
    /// Something may run on the stack below it.
    pub is_calling: bool,
    pub align: u64,
    pub realigns: bool,
    /// The most bytes that any call passes on the stack.
    pub outgoing: u64,
    pub frame_pointer: Option<Register>,
    /// The distance from the stack pointer to the caller's is unknown or huge.
    pub is_adrift: bool,
    /// It stays where the prologue leaves the stack pointer.
    pub base_pointer: Option<Register>,
    /// It is free in the prologue, and everywhere if it `is_reserved`.
    pub scratch: Option<Register>,
    pub is_scratch_reserved: bool,
    pub conventions: SmallVec<[Convention; 2]>,
    pub limits: Limits,
}

impl Plan {
    pub fn of(
        function: &MachineFunction,
        briefs: &[Brief],
        isa: &Isa,
        options: &FunctionOptions,
    ) -> Result<Plan> {
        let stack_pointer =
            isa.tables.stack_pointer.ok_or_else(|| unsupported("a frame needs a stack pointer"))?;
        let limits = Limits {
            reserved: 0,
            has_fixed_frame: true,
            returns_twice: options.returns_twice,
            framed: 0,
            framed_cells: 0,
        };
        let mut plan = Plan {
            stack_pointer,
            is_dynamic: false,
            is_calling: function.has_calls(),
            align: options.realign.unwrap_or(1).max(isa.tables.stack_align) as u64,
            realigns: options.realign.is_some(),
            outgoing: 0,
            frame_pointer: None,
            is_adrift: false,
            base_pointer: None,
            scratch: None,
            is_scratch_reserved: false,
            conventions: SmallVec::new(),
            limits,
        };
        let is_telling = |own: &&Brief| {
            own.marks.contains(Marks::STACK_POINTER)
                | matches!(own.kind, InstructionKind::Call | InstructionKind::CallFrame)
        };
        briefs
            .iter()
            .filter(is_telling)
            .for_each(|own| plan.note(isa, function.instruction_at(own.id as usize)));
        let mut most = plan.outgoing + function.register_count() as u64 * MAX_SPILL_BYTES;
        for object in function.stack_objects() {
            plan.is_dynamic |= object.placement == Placement::Dynamic;
            match object.placement {
                Placement::Argument { offset, .. } => {
                    most = most.saturating_add(offset.unsigned_abs() as u64)
                }
                Placement::Local => {
                    (most, plan.align) = (
                        most.saturating_add(object.size).saturating_add(object.align),
                        plan.align.max(object.align),
                    )
                }
                _ => {}
            }
        }
        if most > MAX_BYTES {
            return Err(unsupported(format!("a frame of over {MAX_BYTES} bytes is not supported")));
        }
        plan.realigns |= plan.align > isa.tables.stack_align as u64;
        plan.is_adrift = plan.is_dynamic || plan.realigns || most > HUGE;
        plan.limits.has_fixed_frame = !plan.is_dynamic;
        plan.choose_registers(function, isa, options)?;
        if most >= isa.reach / 2 || (plan.is_dynamic && plan.realigns) {
            plan.reserve_scratch(function, isa)?;
        }
        Ok(plan)
    }

    #[inline]
    fn note(&mut self, isa: &Isa, instruction: Instruction) {
        let operands = instruction.operands();
        let Some(info) = isa.info(instruction.opcode()) else {
            self.is_dynamic |= instruction.opcode() == Opcode::COPY
                && matches!(operands[0], Operand::Physical(own, _) if own == self.stack_pointer);
            return;
        };
        match info.kind {
            InstructionKind::CallFrame => {
                self.outgoing = self.outgoing.max(call_frame_bytes(instruction))
            }
            InstructionKind::Call => {
                for operand in operands {
                    if let Operand::Preserved(own) = operand
                        && !self.conventions.contains(own)
                    {
                        self.conventions.push(*own);
                    }
                }
            }
            InstructionKind::Ordinary => {
                self.is_calling |= info.implicit.contains(&(self.stack_pointer, Role::ImplicitUse))
            }
            _ => {}
        }
    }

    fn choose_registers(
        &mut self,
        function: &MachineFunction,
        isa: &Isa,
        options: &FunctionOptions,
    ) -> Result<()> {
        let Some(settings) = isa.native.map(|native| &native.settings) else { return Ok(()) };
        let (registers, target) = (&isa.registers, function.target());
        let survives =
            |register| self.conventions.iter().all(|&own| target.preserves(own, register));
        let is_asked = options.frame_pointer == FramePointer::Always
            || function.takes_frame_address()
            || (options.frame_pointer == FramePointer::IfCalling && self.is_calling);
        if is_asked || self.is_adrift {
            let usable = settings
                .frame_pointer
                .filter(|&own| survives(own) && !function.live_ins().contains(&own));
            self.frame_pointer = Some(usable.ok_or_else(|| {
                unsupported("the frame needs a frame pointer, and its conventions leave none")
            })?);
        }
        if self.frame_pointer.is_some() || options.frame_pointer != FramePointer::IfNeeded {
            self.limits.reserved |= registers.cells_of_all(settings.frame_pointer.as_slice());
        }
        if self.is_dynamic {
            let taken = self.limits.reserved | registers.reserved | named_cells(function, isa);
            let is_usable = |&own: &Register| {
                registers.cells_of(own) & taken == 0
                    && survives(own)
                    && isa.step_for(FrameStep::Offset, &[own; 3]).is_some()
            };
            let return_address = settings.return_address.map(|own| own.register);
            self.base_pointer = target
                .preserved_set(function.convention())
                .iter()
                .copied()
                .filter(|&own| Some(own) != return_address)
                .find(is_usable);
            self.limits.reserved |= registers.cells_of_all(self.base_pointer.as_slice());
            if self.realigns && self.base_pointer.is_none() {
                return Err(unsupported(
                    "a realigned frame of dynamic size needs one more register than its conventions preserve",
                ));
            }
        }
        let taken = registers.cells_of_all(target.preserved_set(function.convention()))
            | registers.cells_of_all(function.live_ins());
        self.scratch =
            settings.scratch.iter().copied().find(|&own| registers.cells_of(own) & taken == 0);
        self.is_scratch_reserved =
            self.scratch.is_some_and(|own| registers.cells_of(own) & registers.reserved != 0);
        Ok(())
    }

    /// Keeps a register for the offsets that instructions have no room for.
    pub fn reserve_scratch(&mut self, function: &MachineFunction, isa: &Isa) -> Result<()> {
        let Some(native) = isa.native.filter(|_| !self.is_scratch_reserved) else { return Ok(()) };
        let registers = &isa.registers;
        let taken = registers.cells_of_all(function.target().preserved_set(function.convention()))
            | named_cells(function, isa);
        let free = native
            .settings
            .scratch
            .iter()
            .copied()
            .find(|&own| registers.cells_of(own) & taken == 0);
        let free = free.ok_or_else(|| unsupported("the frame is too large to do without a scratch register, and its conventions leave none"))?;
        (self.scratch, self.is_scratch_reserved) = (Some(free), true);
        self.limits.reserved |= registers.cells_of(free);
        Ok(())
    }
}

/// Those in which values pass.
fn named_cells(function: &MachineFunction, isa: &Isa) -> Cells {
    let operands =
        function.blocks().flat_map(|block| block.instructions()).flat_map(Instruction::operands);
    operands.fold(
        isa.registers.cells_of_all(function.live_ins()),
        |cells, operand| match *operand {
            Operand::Physical(register, role) if role != Role::Clobber => {
                cells | isa.registers.cells_of(register)
            }
            _ => cells,
        },
    )
}

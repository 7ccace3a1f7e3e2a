//! From a selected function to its machine code.

use crate::allocate::{Allocation, Allocator, Input, check};
use crate::code::Code;
use crate::emit::{Assembler, Decisions, emit};
use crate::flow::Flow;
use crate::frame::{Frame, Plan};
use crate::isa::{Isa, Ruler};
use crate::layout::Layout;
use crate::options::FunctionOptions;
use crate::passes::Passes;
use crate::support::{Result, misuse};
use isel_core::machine::MachineFunction;

/// Compiles selected functions. Keep one for each thread: it reuses its buffers.
#[derive(Default)]
pub struct Compiler {
    flow: Flow,
    passes: Passes,
    ruler: Ruler,
    allocator: Allocator,
    allocation: Allocation,
    layout: Layout,
    assembler: Option<Assembler>,
    isa: Option<&'static Isa>,
}

impl Compiler {
    /// One that has no buffers yet.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// Allocates a function's registers, makes its frame, and encodes it. It must have been selected
    /// for a subtarget that [`for_machine_code`](crate::for_machine_code) gave.
    pub fn compile(
        &mut self,
        function: &MachineFunction,
        options: &FunctionOptions,
    ) -> Result<Code> {
        let isa = self.prepare(function)?;
        let native = isa.native()?;
        if isa.subtarget.feature_set() != function.subtarget().feature_set() {
            return Err(misuse(
                "the function was not selected for a subtarget from `for_machine_code`",
            ));
        }
        let function =
            self.passes.run(function, &self.flow, isa, &mut self.ruler, options.returns_twice);
        if options.verify {
            function.verify()?;
        }
        let mut plan = Plan::of(function, isa, options)?;
        loop {
            let input = Input { function, flow: &self.flow, isa, limits: plan.limits };
            self.allocator.allocate(input, &mut self.allocation)?;
            let allocation = &self.allocation;
            if options.verify {
                check::check(input, allocation)?;
            }
            let frame = &Frame::of(input, &plan, allocation)?;
            self.layout.compute(input, allocation);
            self.assembler.take_if(|assembler| !assembler.is_for(isa));
            let assembler = self.assembler.get_or_insert_with(|| Assembler::new(isa, native));
            match emit(
                Decisions { input, options, plan: &plan, allocation, frame, layout: &self.layout },
                assembler,
            )? {
                Some(code) => return Ok(code),
                None => plan.reserve_scratch(function, isa)?,
            }
        }
    }

    /// Allocates a function's registers and checks them, on any target that lists its registers.
    /// `reserved` are kept from the allocator.
    #[doc(hidden)]
    pub fn check_allocation(
        &mut self,
        function: &MachineFunction,
        reserved: &[isel_core::Register],
    ) -> Result<()> {
        let isa = self.prepare(function)?;
        let function = self.passes.run(function, &self.flow, isa, &mut self.ruler, false);
        function.verify()?;
        let mut limits = Plan::of(function, isa, &FunctionOptions::default())?.limits;
        limits.reserved |= isa.registers.cells_of_all(reserved);
        let input = Input { function, flow: &self.flow, isa, limits };
        self.allocator.allocate(input, &mut self.allocation)?;
        check::check(input, &self.allocation)
    }

    fn prepare(&mut self, function: &MachineFunction) -> Result<&'static Isa> {
        let subtarget = function.subtarget();
        let is_same = |isa: &&Isa| {
            isa.subtarget.feature_set() == subtarget.feature_set()
                && std::ptr::eq(isa.subtarget.target(), subtarget.target())
        };
        self.flow.compute(function);
        Ok(self.isa.insert(self.isa.filter(is_same).map_or_else(|| Isa::of(subtarget), Ok)?))
    }
}

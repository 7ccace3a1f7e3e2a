//! From a selected function to its machine code.

use crate::allocate::{Allocation, Allocator, Input, check};
use crate::code::Code;
use crate::emit::{Assembler, Decisions, emit};
use crate::flow::Flow;
use crate::frame::{Frame, Plan, wrap};
use crate::isa::{Isa, for_machine_code};
use crate::layout::Layout;
use crate::options::FunctionOptions;
use crate::passes::{Context, Passes};
use crate::schedule::Schedule;
use crate::support::{Result, misuse, unsupported};
use isel_core::machine::MachineFunction;
use isel_core::{Builder, Dag, Selector, Signature, Subtarget};

/// Compiles functions. Keep one for each thread: it reuses its buffers.
#[derive(Default)]
pub struct Compiler {
    /// For the functions that it builds itself.
    front: Option<Box<(Dag, Selector)>>,
    flow: Flow,
    passes: Passes,
    schedule: Schedule,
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

    /// Starts a function, for [`Compiler::compile_built`].
    pub fn builder(&mut self, subtarget: Subtarget, signature: &Signature) -> Builder<'_> {
        Builder::new(
            &mut self.front.get_or_insert_default().0,
            for_machine_code(subtarget),
            signature,
        )
    }

    /// Selects and compiles the function that its last builder has [finished](Builder::finish).
    pub fn compile_built(&mut self, options: &FunctionOptions) -> Result<Code> {
        let mut front = self.front.take().unwrap_or_default();
        let (dag, selector) = &mut *front;
        let code = selector.select(dag).and_then(|function| self.compile(function, options));
        self.front = Some(front);
        code
    }

    /// Allocates a function's registers, makes its frame, and encodes it. It must have been selected
    /// for a subtarget that [`for_machine_code`](crate::for_machine_code) gave.
    pub fn compile(
        &mut self,
        function: &MachineFunction,
        options: &FunctionOptions,
    ) -> Result<Code> {
        self.compile_with(function, options, &mut Allocator::allocate)
    }

    /// The same, with what stands in for the allocator.
    #[doc(hidden)]
    pub fn compile_with(
        &mut self,
        function: &MachineFunction,
        options: &FunctionOptions,
        allocate: &mut dyn FnMut(&mut Allocator, Input, &mut Allocation) -> Result<()>,
    ) -> Result<Code> {
        let isa = self.prepare(function, options)?;
        let native = isa.native()?;
        if isa.subtarget.feature_set() != function.subtarget().feature_set() {
            return Err(misuse(
                "the function was not selected for a subtarget from `for_machine_code`",
            ));
        }
        let (schedule, flow) = (&self.schedule, &self.flow);
        let mut plan = Plan::of(function, schedule.all(flow), isa, options)?;
        (plan.limits.framed, plan.limits.framed_cells) = wrap::propose(
            Input { function, schedule, flow, isa, limits: &plan.limits },
            &plan,
            options,
        )
        .unwrap_or_default();
        loop {
            let input = Input { function, schedule, flow, isa, limits: &plan.limits };
            let outcome = allocate(&mut self.allocator, input, &mut self.allocation);
            if plan.limits.framed != 0
                && (outcome.is_err() || !wrap::holds(input, &self.allocation))
            {
                plan.limits.framed = 0;
                continue;
            }
            outcome?;
            let allocation = &self.allocation;
            if options.verify {
                check::check(input, allocation)?;
            }
            let frame = &Frame::of(input, &plan, allocation)?;
            self.layout.compute(input, allocation, options);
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
        let options = &FunctionOptions::default();
        let (isa, schedule, flow) = (self.prepare(function, options)?, &self.schedule, &self.flow);
        let mut limits = Plan::of(function, schedule.all(flow), isa, options)?.limits;
        limits.reserved |= isa.registers.cells_of_all(reserved);
        let input = Input { function, schedule, flow, isa, limits: &limits };
        self.allocator.allocate(input, &mut self.allocation)?;
        check::check(input, &self.allocation)
    }

    /// Finds the flow and the schedule.
    fn prepare(
        &mut self,
        function: &MachineFunction,
        options: &FunctionOptions,
    ) -> Result<&'static Isa> {
        if !function.assemblies().is_empty() {
            return Err(unsupported("there is no assembler for inline assembly"));
        }
        let subtarget = function.subtarget();
        let is_same = |isa: &&Isa| {
            isa.subtarget.feature_set() == subtarget.feature_set()
                && std::ptr::eq(isa.subtarget.target(), subtarget.target())
        };
        self.flow.compute(function);
        let isa =
            *self.isa.insert(self.isa.filter(is_same).map_or_else(|| Isa::of(subtarget), Ok)?);
        self.passes.run(Context { function, flow: &self.flow, isa, options }, &mut self.schedule);
        Ok(isa)
    }
}

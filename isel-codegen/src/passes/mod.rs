//! Clean-up on machine SSA. The passes only decide where each instruction goes and which registers
//! are one; the function is then written once.

mod order;
mod pair;
mod share;
mod sink;

use crate::allocate::agree;
use crate::flow::Flow;
use crate::isa::{Isa, Ruler};
use crate::support::{Groups, NONE, reset};
use isel_core::__private::{InstructionKind, Writing};
use isel_core::machine::{Instruction, MachineFunction, Operand, Role, VirtualRegister};
use isel_core::{Class, Opcode, Ordering, Symbol};

/// How far an instruction may move. Each allows less than the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Freedom {
    /// Wherever its operands are defined.
    Pure,
    /// The same, where the flags are dead.
    ClobbersFlags,
    /// Past no write to memory.
    Loads,
    Fixed,
    /// It is fixed, and may write memory.
    Effect,
}

/// Where an instruction stands in its block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Phi,
    Sunk,
    Own,
    Hoisted,
    Terminator,
}

#[derive(Clone, Copy)]
struct Seat {
    /// `NONE` if it is removed.
    block: u32,
    rank: Rank,
    freedom: Freedom,
}

/// What the passes have decided so far.
#[derive(Default)]
struct Draft {
    /// For each instruction.
    seats: Vec<Seat>,
    /// For each register: the one that takes its place, its class, and the block that defines it.
    names: Vec<u32>,
    classes: Vec<Class>,
    homes: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Context<'a> {
    function: &'a MachineFunction,
    flow: &'a Flow,
    isa: &'static Isa,
}

/// It keeps its buffers from one function to the next.
#[derive(Default)]
pub struct Passes {
    draft: Draft,
    sharing: share::Sharing,
    uses: Vec<u32>,
    pairs: Vec<(u32, u32)>,
    order: Groups<u32>,
    cleaned: Option<MachineFunction>,
}

impl Passes {
    /// The blocks and edges stay, so `flow` also holds for the result.
    pub fn run(
        &mut self,
        function: &MachineFunction,
        flow: &Flow,
        isa: &'static Isa,
        ruler: &mut Ruler,
        returns_twice: bool,
    ) -> &MachineFunction {
        let (context, draft) = (Context { function, flow, isa }, &mut self.draft);
        reset(
            &mut draft.seats,
            function.instruction_count(),
            Seat { block: NONE, rank: Rank::Own, freedom: Freedom::Fixed },
        );
        reset(&mut draft.homes, function.register_count(), NONE);
        draft.names.clear();
        draft.names.extend(0..function.register_count() as u32);
        draft.classes.clear();
        draft.classes.extend_from_slice(function.register_classes());
        self.sharing.run(context, draft, ruler, !returns_twice);
        sink::run(context, draft, &mut self.uses, !returns_twice);
        self.order_instructions(context);
        order::run(context, &self.draft, &mut self.order, &mut self.uses);
        pair::run(context, &self.draft, &mut self.order);
        let cleaned = self.cleaned.get_or_insert_with(|| function.clone());
        cleaned.rearrange(
            function,
            |position| self.order.of(position),
            &self.draft.names,
            &self.draft.classes,
        );
        cleaned
    }

    /// By the position of their block in the function. Those of one rank keep the order of the flow.
    fn order_instructions(&mut self, Context { function, flow, .. }: Context) {
        let seats = &self.draft.seats;
        self.pairs.clear();
        let mut late = Vec::new();
        for block in 0..flow.blocks.len() as u32 {
            let mut own = flow
                .source(function, block)
                .instructions()
                .map(|own| own.id().index() as u32)
                .peekable();
            while let Some(id) = own.next_if(|&id| seats[id as usize].rank == Rank::Phi) {
                self.pairs.push((flow.position(block), id));
            }
            late.extend(own.filter(|&id| seats[id as usize].block != NONE));
        }
        for rank in [Rank::Sunk, Rank::Own, Rank::Hoisted, Rank::Terminator] {
            self.pairs.extend(
                late.iter()
                    .filter(|&&id| seats[id as usize].rank == rank)
                    .map(|&id| (flow.position(seats[id as usize].block), id)),
            );
        }
        self.order.fill(flow.blocks.len(), &self.pairs);
    }
}

impl Draft {
    #[inline]
    fn name(&self, register: VirtualRegister) -> usize {
        self.names[register.index()] as usize
    }

    /// Lets `kept` take the place of `dropped`, if enough registers suit both.
    fn merge(
        &mut self,
        function: &MachineFunction,
        isa: &Isa,
        dropped: usize,
        kept: usize,
    ) -> bool {
        let [a, b] = [dropped, kept].map(|own| self.classes[own]);
        let target = function.target();
        // Classes of different widths may have the same registers.
        let common = target
            .common_subclass(a, b)
            .filter(|&own| {
                [a, b].iter().all(|&old| target.class_bits(old) == target.class_bits(own))
            })
            .filter(|_| agree(isa.registers.class(a).allowed, isa.registers.class(b).allowed));
        common
            .map(|class| (self.names[dropped], self.classes[kept]) = (kept as u32, class))
            .is_some()
    }

    /// The registers that an instruction reads, by their new names.
    #[inline]
    fn reads<'a>(&'a self, instruction: Instruction<'a>) -> impl Iterator<Item = usize> + 'a {
        instruction.operands().iter().filter_map(|own| {
            if let Operand::Use(register) | Operand::Part(register, _) = *own {
                Some(self.name(register))
            } else {
                None
            }
        })
    }
}

impl Freedom {
    /// An instruction that can move has one virtual result, which is its first operand.
    #[inline]
    fn of(isa: &Isa, instruction: Instruction) -> Freedom {
        let (operands, registers) = (instruction.operands(), &isa.registers);
        let Some(info) = isa.info(instruction.opcode()) else {
            let is_virtual = |own: &Operand| !matches!(*own, Operand::Physical(register, role) if role != Role::Use || !registers.is_constant(register));
            return match instruction.opcode() {
                Opcode::BARRIER => Freedom::Effect,
                Opcode::PHI | Opcode::FREEZE => Freedom::Fixed,
                _ if operands.iter().all(is_virtual) => Freedom::Pure,
                _ => Freedom::Fixed,
            };
        };
        let access = instruction.memory_access().filter(|_| info.loads);
        if info.has_effect
            || (info.loads
                && access
                    .is_none_or(|access| access.volatile || access.ordering != Ordering::Plain))
        {
            return Freedom::Effect;
        }
        let is_plain = matches!(info.kind, InstructionKind::Ordinary | InstructionKind::Move)
            && !matches!(info.writing, [Writing::Temporary | Writing::Discarded, ..]);
        let ([Operand::Def(_), rest @ ..], true) = (operands, is_plain) else {
            return Freedom::Fixed;
        };
        let own = rest.iter().map(|operand| match *operand {
            Operand::Physical(register, Role::Clobber) if registers.is_flags(register) => {
                Freedom::ClobbersFlags
            }
            Operand::Physical(register, Role::Use) if registers.is_constant(register) => {
                Freedom::Pure
            }
            Operand::Physical(..) | Operand::Def(_) => Freedom::Fixed,
            // It tells which block jumps through the table.
            Operand::Symbol { symbol: Symbol::JumpTable(_), .. } => Freedom::Fixed,
            _ => Freedom::Pure,
        });
        own.fold(
            if access.is_some_and(|access| !access.invariant) {
                Freedom::Loads
            } else {
                Freedom::Pure
            },
            Freedom::max,
        )
    }
}

//! Each test plants one fault in a right allocation, and the checker must say what it is.

use super::check;
use crate::allocate::{Allocation, Allocator, Input, Step};
use crate::flow::Flow;
use crate::frame::Plan;
use crate::isa::Isa;
use crate::passes::{Context, Passes};
use crate::schedule::Schedule;
use isel_core::machine::Operand;
use isel_core::{Register, Target};
use isel_llvm::{Module, Options};

const X86: &Target = &isel_x86_64::X86_64;
const AARCH64: &Target = &isel_aarch64::AARCH64;

const DIFFERENCE: &str =
    "define i64 @f(i64 %a, i64 %b) {\n %c = sub i64 %a, %b\n %d = mul i64 %c, %a\n ret i64 %d\n}";
const ACROSS_A_CALL: &str = "declare void @g()\ndefine i64 @f(i64 %a) {\n call void @g()\n %b = xor i64 %a, 5\n ret i64 %b\n}";
const SPILLED: &str = "declare void @g()\ndefine double @f(double %a, double %b) {\n call void @g()\n %c = fsub double %a, %b\n ret double %c\n}";
const VECTOR: &str =
    "declare void @g()\ndefine <4 x i32> @f(<4 x i32> %a) {\n call void @g()\n ret <4 x i32> %a\n}";
const UPDATE: &str = "define i64 @f(ptr %p, i64 %a) {\n %b = atomicrmw nand ptr %p, i64 %a monotonic\n ret i64 %b\n}";
const SWAPPING: &str = "define i64 @f(i64 %a, i64 %b, i64 %n) {
entry:
  br label %loop
loop:
  %x = phi i64 [%a, %entry], [%y, %loop]
  %y = phi i64 [%b, %entry], [%x, %loop]
  %i = phi i64 [%n, %entry], [%j, %loop]
  %j = sub i64 %i, %x
  %more = icmp sgt i64 %j, %y
  br i1 %more, label %loop, label %end
end:
  ret i64 %x
}";
const TUPLE: &str = "declare void @llvm.aarch64.neon.st2.v4i32.p0(<4 x i32>, <4 x i32>, ptr)
define void @f(<4 x i32> %a, <4 x i32> %b, ptr %p) {
  call void @llvm.aarch64.neon.st2.v4i32.p0(<4 x i32> %b, <4 x i32> %a, ptr %p)
  ret void
}";

struct Planter<'a> {
    input: Input<'a>,
    allocation: Allocation,
}

impl Planter<'_> {
    fn register(&self, name: &str) -> Register {
        self.input.function.target().register(name).unwrap()
    }

    /// The position of the first instruction whose name starts so, and that of its registers.
    fn instruction(&self, start: &str) -> (usize, usize) {
        let found =
            self.allocation.steps.iter().enumerate().find_map(|(position, step)| match *step {
                Step::Instruction { id, registers, .. }
                    if self
                        .input
                        .function
                        .instruction_at(id as usize)
                        .name()
                        .starts_with(start) =>
                {
                    Some((position, registers as usize))
                }
                _ => None,
            });
        found.unwrap_or_else(|| panic!("no {start} in {:?}", self.allocation.steps))
    }

    fn step(&mut self, is_wanted: impl Fn(&Step) -> bool) -> &mut Step {
        self.allocation.steps.iter_mut().find(|step| is_wanted(step)).unwrap()
    }

    fn rename(&mut self, old: Register, new: Register) {
        let rename =
            |register: &mut Register| *register = if *register == old { new } else { *register };
        self.allocation.registers.iter_mut().for_each(rename);
        for step in &mut self.allocation.steps {
            if let Step::Move { to, from, .. } = step {
                [to, from].into_iter().for_each(rename);
            }
        }
        self.allocation.written |= self.input.isa.registers.cells_of(new);
    }

    /// Where the first move puts its value.
    fn kept_in(&mut self) -> Register {
        let &mut Step::Move { to, .. } = self.step(|step| matches!(step, Step::Move { .. })) else {
            unreachable!()
        };
        to
    }
}

#[track_caller]
fn finds(target: &'static Target, ir: &str, complaint: &str, plant: impl Fn(&mut Planter)) {
    let (mut options, mut found) = (Options::default(), None);
    options.target = Some(target.name().into());
    let module = Module::scan(ir.as_bytes(), &[target], &options).unwrap();
    let visited = module.for_each_function(|selected| {
        let (function, mut flow) = (selected.machine_function(), Flow::default());
        let isa = Isa::of(function.subtarget()).unwrap();
        flow.compute(function);
        let (options, mut schedule) = (&Default::default(), Schedule::default());
        Passes::default().run(Context { function, flow: &flow, isa, options }, &mut schedule);
        let limits = &Plan::of(function, schedule.all(&flow), isa, options).unwrap().limits;
        let input = Input { function, schedule: &schedule, flow: &flow, isa, limits };
        let mut planter = Planter { input, allocation: Allocation::default() };
        Allocator::default().allocate(input, &mut planter.allocation).unwrap();
        check(input, &planter.allocation).unwrap();
        plant(&mut planter);
        found = check(input, &planter.allocation).err().map(|error| error.to_string());
    });
    visited.unwrap();
    assert!(found.as_ref().is_some_and(|found| found.contains(complaint)), "{found:?}");
}

const WRONG_VALUE: &str = "does not hold the operand";

#[test]
fn operands_that_have_changed_places() {
    finds(AARCH64, DIFFERENCE, WRONG_VALUE, |own| {
        let first = own.instruction("SUB").1;
        own.allocation.registers.swap(first + 1, first + 2)
    });
}

#[test]
fn a_result_that_overwrites_a_live_value() {
    finds(AARCH64, DIFFERENCE, WRONG_VALUE, |own| {
        let first = own.instruction("SUB").1;
        own.rename(own.allocation.registers[first], own.register("x0"))
    });
}

#[test]
fn a_broken_tie() {
    finds(X86, DIFFERENCE, "tied", |own| {
        let first = own.instruction("SUB").1;
        own.allocation.registers[first] = own.register("r9")
    });
}

#[test]
fn a_temporary_that_shares_a_register_with_an_input() {
    finds(AARCH64, UPDATE, "before all operands are read", |own| {
        let first = own.instruction("CMP_SWAP").1;
        own.allocation.registers[first] = own.register("x0")
    });
}

#[test]
fn a_value_in_a_register_that_a_call_overwrites() {
    finds(AARCH64, ACROSS_A_CALL, WRONG_VALUE, |own| {
        let old = own.kept_in();
        own.rename(old, own.register("x12"))
    });
}

#[test]
fn a_vector_in_a_register_of_which_a_call_keeps_half() {
    finds(AARCH64, VECTOR, WRONG_VALUE, |own| {
        let ([q0, q8], bits, is_partial) =
            (["q0", "q8"].map(|name| own.register(name)), 128, false);
        *own.step(|step| matches!(step, Step::Spill { .. })) =
            Step::Move { to: q8, from: q0, bits, is_partial };
        *own.step(|step| matches!(step, Step::Reload { .. })) =
            Step::Move { to: q0, from: q8, bits, is_partial };
        own.allocation.written = !0;
    });
}

#[test]
fn two_values_in_one_slot() {
    finds(X86, SPILLED, WRONG_VALUE, |own| {
        for step in &mut own.allocation.steps {
            if let Step::Spill { slot, .. } | Step::Reload { slot, .. } = step {
                *slot = 0;
            }
        }
    });
}

#[test]
fn a_spill_that_is_too_narrow() {
    finds(X86, VECTOR, WRONG_VALUE, |own| {
        if let Step::Spill { bits, .. } = own.step(|step| matches!(step, Step::Spill { .. })) {
            *bits = 64;
        }
    });
}

#[test]
fn an_edge_without_its_moves() {
    finds(AARCH64, SWAPPING, WRONG_VALUE, |own| {
        let back = own.input.flow.edges.iter().position(|edge| edge.from == edge.to).unwrap();
        own.allocation.edges[back] = 0..0
    });
}

#[test]
fn a_tuple_whose_members_are_the_wrong_way_round() {
    finds(AARCH64, TUPLE, WRONG_VALUE, |own| {
        let first = own.instruction("ST2").1;
        own.allocation.registers[first] = own.register("q0_q1")
    });
}

#[test]
fn a_register_of_another_class() {
    finds(AARCH64, DIFFERENCE, "is not in", |own| {
        let first = own.instruction("SUB").1;
        own.allocation.registers[first] = own.register("d3")
    });
}

#[test]
fn a_reserved_register() {
    finds(AARCH64, DIFFERENCE, "is reserved", |own| {
        let first = own.instruction("SUB").1;
        own.rename(own.allocation.registers[first], own.register("x18"))
    });
}

#[test]
fn a_preserved_register_that_nothing_saves() {
    finds(AARCH64, ACROSS_A_CALL, "would not be saved", |own| {
        let register = own.kept_in();
        own.allocation.written &= !own.input.isa.registers.cells_of(register)
    });
}

#[test]
fn a_call_that_is_left_out() {
    finds(AARCH64, ACROSS_A_CALL, "is missing", |own| {
        let (position, to) = (own.instruction("BL").0, own.kept_in());
        own.allocation.steps[position] = Step::Move { to, from: to, bits: 64, is_partial: false }
    });
}

#[test]
fn a_computation_that_is_made_again_without_its_operands() {
    finds(AARCH64, DIFFERENCE, "cannot be done again", |own| {
        let (position, first) = own.instruction("SUB");
        let Step::Instruction { id, .. } = own.allocation.steps[position] else { unreachable!() };
        assert!(matches!(
            own.input.function.instruction_at(id as usize).operands()[1],
            Operand::Use(_)
        ));
        own.allocation.steps[position] = Step::Remake { id, to: own.allocation.registers[first] }
    });
}

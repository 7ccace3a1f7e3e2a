//! Finds a compare whose flags are still there from the block before.

use crate::allocate::{Allocation, Input, Step};
use crate::brief::Marks;
use isel_core::__private::InstructionKind;
use isel_core::Register;
use isel_core::machine::{Instruction, Operand, Role};

/// Whether a block starts with the compare that its only predecessor ends with.
#[inline]
pub fn starts_with_known_flags(input: Input, allocation: &Allocation, block: u32) -> bool {
    let Input { function, flow, isa, .. } = input;
    let is_compare = |step: &Step| matches!(step, Step::Instruction { marks, .. } if marks.contains(Marks::DEFINES_FLAGS));
    // A prologue may change the flags.
    if !allocation.of_block(block).first().is_some_and(is_compare) || block == input.limits.framed {
        return false;
    }
    let found = |step: &Step| match *step {
        Step::Instruction { id, registers, is_swapped: false, .. } => Some((
            function.instruction_at(id as usize),
            &allocation.registers[registers as usize..],
        )),
        _ => None,
    };
    let (&[edge], Some(own)) =
        (flow.incoming.of(block), allocation.of_block(block).first().and_then(found))
    else {
        return false;
    };
    let is_plain_branch = |own: Instruction| {
        matches!(own.kind(), InstructionKind::Branch | InstructionKind::Jump)
            && own
                .operands()
                .iter()
                .all(|own| !matches!(own, Operand::Physical(_, Role::Clobber | Role::ImplicitDef)))
    };
    let mut before = allocation
        .of_block(flow.edges[edge as usize].from)
        .iter()
        .rev()
        .map(found)
        .skip_while(|own| own.is_some_and(|own| is_plain_branch(own.0)));
    let is_pure = isa.info(own.0.opcode()).is_some_and(|info| {
        info.kind == InstructionKind::Ordinary && !info.has_effect && !info.loads
    });
    is_pure
        && allocation.of_edge(edge).is_empty()
        && before.next().flatten().is_some_and(|earlier| only_sets_same_flags(input, own, earlier))
}

fn only_sets_same_flags(
    input: Input,
    (own, assigned): (Instruction, &[Register]),
    (other, others): (Instruction, &[Register]),
) -> bool {
    let (registers, mut pairs) = (&input.isa.registers, assigned.iter().zip(others));
    let is_same = |(&a, &b): (&Operand, &Operand)| match (a, b) {
        (Operand::Def(_), Operand::Def(_)) => pairs
            .next()
            .is_some_and(|(&a, &b)| registers.is_constant(a) && registers.is_constant(b)),
        (Operand::Use(_) | Operand::Part(..), Operand::Use(_) | Operand::Part(..)) => {
            pairs.next().is_some_and(|(a, b)| a == b)
        }
        (Operand::Physical(register, Role::ImplicitUse), _) => {
            a == b && !registers.is_flags(register)
        }
        (Operand::Physical(register, Role::Def | Role::ImplicitDef | Role::Clobber), _) => {
            a == b && registers.is_flags(register)
        }
        _ => a == b,
    };
    own.opcode() == other.opcode()
        && own.operands().len() == other.operands().len()
        && own.operands().iter().zip(other.operands()).all(is_same)
}

//! What the back half may do with an instruction, as that follows from its meaning.

use super::arm::is_explicit;
use crate::diagnostics::{Outcome, fail};
use crate::machine::{Instruction, Machine, OperandKind};
use isel_ops::describe::{Body, Meaning, TermId, TermKind};
use isel_ops::instruction::Writing;
use isel_ops::{Cond, Op};

/// Where an operand starts among the explicit results and operands.
pub fn position(machine: &Machine, instruction: &Instruction, operand: usize) -> usize {
    let earlier = instruction.results.iter().chain(&instruction.operands[..operand]);
    earlier.filter(|kind| is_explicit(kind)).map(|kind| machine.flattened(kind).len()).sum()
}

pub fn stated<'i>(instruction: &'i Instruction) -> Option<&'i Body> {
    if let Meaning::Stated(body) = &instruction.meaning { Some(body) } else { None }
}

/// What a term is the sum of.
pub fn addends(body: &Body, term: TermId) -> Vec<TermId> {
    match &body.terms[term].kind {
        TermKind::Operation { op: Op::ADD, operands, .. } => {
            operands.iter().flat_map(|&own| addends(body, own)).collect()
        }
        _ => vec![term],
    }
}

/// The operand that can be a stack slot, and the immediate that the meaning adds to it.
pub fn base_and_displacement(instruction: &Instruction) -> Option<(usize, usize)> {
    let (body, kinds) = (stated(instruction)?, &instruction.operands);
    let base = kinds
        .iter()
        .position(|kind| matches!(kind, OperandKind::Register { takes_slot: true, .. }))?;
    let sums = (0..body.terms.len()).map(|term| addends(body, term));
    let mut beside = sums.filter(|sum| sum.contains(&base)).flatten();
    Some((base, beside.find(|&term| matches!(kinds.get(term), Some(OperandKind::Immediate(_))))?))
}

pub fn displacement(machine: &Machine, instruction: &Instruction) -> Option<usize> {
    let in_compound = |(operand, kind): (usize, &OperandKind)| {
        let &OperandKind::Compound(op) = kind else { return None };
        Some(
            position(machine, instruction, operand)
                + base_and_displacement(&machine.instructions[machine.parts_of(op)?])?.1,
        )
    };
    let own = base_and_displacement(instruction)
        .map(|(_, operand)| position(machine, instruction, operand));
    own.or_else(|| instruction.operands.iter().enumerate().find_map(in_compound))
}

/// What `#[inverse]` says: the position of an immediate, and the bits that negate it.
pub fn flip(machine: &Machine, instruction: &Instruction) -> Outcome<Option<(usize, u8)>> {
    let [name, bits] = instruction.source.item.arguments("inverse").collect::<Vec<_>>()[..] else {
        return Ok(None);
    };
    let is_named = |(operand, kind): (&crate::syntax::Operand, &OperandKind)| {
        operand.name.text == name.text && matches!(kind, OperandKind::Immediate(_))
    };
    match (
        instruction.syntax.operands.iter().zip(&instruction.operands).position(is_named),
        bits.text.parse(),
    ) {
        (Some(operand), Ok(bits @ 1..)) => {
            Ok(Some((position(machine, instruction, operand), bits)))
        }
        (None, _) => fail(name.span, format!("`{name}` is no immediate of this instruction")),
        _ => fail(bits.span, "expected a number from 1 to 255"),
    }
}

/// A tied operand, and another that may take its place.
pub fn commutes(machine: &Machine, instruction: &Instruction) -> Option<(usize, usize)> {
    let (body, &Writing::Tied(tied)) = (stated(instruction)?, instruction.writing.first()?) else {
        return None;
    };
    let (a, kinds) = (tied as usize, &instruction.operands);
    let flips = instruction.source.item.has("inverse");
    let is_symmetric = |&b: &usize| {
        let is_either = |term: &TermId| *term == a || *term == b;
        let treats_alike = |kind: &TermKind| match kind {
            TermKind::Operation { op, operands, .. } if operands.iter().any(is_either) => {
                let (pair, rest) = match *op {
                    Op::SELECT if flips => (&operands[1..], &operands[..1]),
                    _ if !flips && machine.shape(*op).traits.commutative => operands.split_at(2),
                    _ => return false,
                };
                (pair == [a, b] || pair == [b, a]) && !rest.iter().any(is_either)
            }
            _ => true,
        };
        b != a
            && kinds[b] == kinds[a]
            && !body.results.iter().any(is_either)
            && body.terms.iter().all(|term| treats_alike(&term.kind))
    };
    let b = (0..kinds.len()).find(is_symmetric)?;
    Some((position(machine, instruction, a), position(machine, instruction, b)))
}

/// The meaning of a branch on a compare, as text without its condition, and that condition.
fn branch_on_compare(instruction: &Instruction) -> Option<(String, Cond)> {
    let body = stated(instruction)?;
    let compare = body.terms.iter().find_map(|term| match &term.kind {
        TermKind::Operation { op: Op::BRCOND, operands, .. } => Some(operands[0]),
        _ => None,
    })?;
    let TermKind::Operation { op: Op::ICMP | Op::FCMP, operands, attributes } =
        &body.terms[compare].kind
    else {
        return None;
    };
    let cond = Cond::ALL.iter().find(|&&cond| attributes.codes == 1 << cond as u32)?;
    let others = body
        .terms
        .iter()
        .enumerate()
        .skip(instruction.operands.len())
        .filter(|own| own.0 != compare);
    Some((format!("{operands:?} {:?}", others.map(|own| &own.1.kind).collect::<Vec<_>>()), *cond))
}

/// For each branch, the one that is taken when it is not.
pub fn inverses(machine: &Machine) -> Vec<Option<usize>> {
    let all = &machine.instructions;
    let branches: Vec<_> = all
        .iter()
        .enumerate()
        .filter_map(|(index, own)| Some((index, branch_on_compare(own)?)))
        .collect();
    let mut inverses: Vec<_> = (0..all.len())
        .map(|index| {
            (all[index].source.item.has("inverse")
                && all[index].operands.contains(&OperandKind::Label))
            .then_some(index)
        })
        .collect();
    for (index, (meaning, cond)) in &branches {
        let (own, wanted) = (&all[*index], (meaning.clone(), cond.inverse()));
        let is_opposite = |(other, found): &&(usize, (String, Cond))| {
            let other = &all[*other];
            *found == wanted
                && other.operands == own.operands
                && own.features.contains(other.features)
                && other.syntax.encoding.is_some()
        };
        inverses[*index] =
            inverses[*index].or(branches.iter().find(is_opposite).map(|other| other.0));
    }
    inverses
}

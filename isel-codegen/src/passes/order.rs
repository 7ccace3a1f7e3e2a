//! Computes the next value of a loop's variable only after the last use of the present one, so that
//! both can have one register.

use super::{Context, Draft, Freedom, Rank};
use crate::support::{Groups, NONE, reset, span};
use isel_core::machine::{Instruction, Operand, Role};

/// An instruction moves past no more others.
const WINDOW: usize = 48;

/// `feeds` gets, for each register, a phi of a loop's header that it is an input of.
pub(super) fn run(context: Context, draft: &Draft, order: &mut Groups<u32>, feeds: &mut Vec<u32>) {
    let Context { function, flow, .. } = context;
    if flow.loops.len() == 1 {
        return;
    }
    reset(feeds, function.register_count(), NONE);
    let mut blocks = Vec::new();
    for own in &flow.loops[1..] {
        for phi in flow
            .source(function, own.blocks.start)
            .instructions()
            .take_while(|own| draft.seats[own.id().index()].rank == Rank::Phi)
        {
            let Operand::Def(result) = phi.operands()[0] else { continue };
            for input in draft.reads(phi).filter(|&input| own.blocks.contains(&draft.homes[input]))
            {
                feeds[input] = result.index() as u32;
                blocks.push(draft.homes[input]);
            }
        }
    }
    blocks.sort_unstable();
    blocks.dedup();
    for range in
        blocks.into_iter().map(|block| span(&order.range(flow.position(block)))).collect::<Vec<_>>()
    {
        let ids = &mut order.items[range];
        for position in (0..ids.len()).rev() {
            let Some(&Operand::Def(result)) =
                function.instruction_at(ids[position] as usize).operands().first()
            else {
                continue;
            };
            if feeds[result.index()] != NONE
                && let Some(distance) = delay(
                    context,
                    draft,
                    &ids[position..],
                    [result.index(), feeds[result.index()] as usize],
                )
            {
                ids[position..=position + distance].rotate_left(1);
            }
        }
    }
}

/// How far the first of these instructions must go to be past all that read `present`, if it can.
fn delay(
    Context { function, isa, .. }: Context,
    draft: &Draft,
    ids: &[u32],
    [next, present]: [usize; 2],
) -> Option<usize> {
    let freedom =
        Some(draft.seats[ids[0] as usize].freedom).filter(|&own| own <= Freedom::ClobbersFlags)?;
    let later = || ids[1..].iter().map(|&id| function.instruction_at(id as usize));
    let reads = |instruction: Instruction, register: usize| {
        draft.reads(instruction).any(|own| own == register)
    };
    let passable =
        later().take(WINDOW).take_while(|&own| !reads(own, next) && !own.kind().is_terminator());
    let distance = 1 + passable.enumerate().filter(|own| reads(own.1, present)).last()?.0;
    let flags = |own: Instruction| {
        let roles = own.operands().iter().filter_map(|own| {
            if let Operand::Physical(register, role) = *own {
                isa.registers.is_flags(register).then_some(role)
            } else {
                None
            }
        });
        roles.map(|role| role == Role::ImplicitUse).max()
    };
    let are_flags_live = || {
        later().skip(distance).take(WINDOW).find_map(flags).unwrap_or(ids.len() > distance + WINDOW)
    };
    (freedom == Freedom::Pure || !are_flags_live()).then_some(distance)
}

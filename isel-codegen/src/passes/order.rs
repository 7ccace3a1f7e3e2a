//! Computes the next value of a loop's variable only after the last use of the present one, so that
//! both can have one register.

use super::Context;
use crate::brief::{Brief, Freedom, Marks};
use crate::schedule::Schedule;
use crate::support::{NONE, reset};

/// An instruction moves past no more others.
const WINDOW: usize = 48;

/// `feeds` gets, for each register, a phi of a loop's header that it is an input of.
pub(super) fn run(Context { flow, .. }: Context, schedule: &mut Schedule, feeds: &mut Vec<u32>) {
    if flow.loops.len() == 1 {
        return;
    }
    reset(feeds, schedule.names.len(), NONE);
    let mut blocks = Vec::new();
    for own in &flow.loops[1..] {
        for phi in schedule.phis(own.blocks.start) {
            for &input in schedule
                .reads(phi)
                .iter()
                .filter(|&&input| own.blocks.contains(&schedule.homes[input as usize]))
            {
                feeds[input as usize] = schedule.result(phi);
                blocks.push(schedule.homes[input as usize]);
            }
        }
    }
    blocks.sort_unstable();
    blocks.dedup();
    for block in blocks {
        let all = schedule.after_phis(block);
        for position in all.clone().rev() {
            let (own, later) =
                (&schedule.briefs.items[position], &schedule.briefs.items[position + 1..all.end]);
            if own.freedom <= Freedom::ClobbersFlags
                && let present = feeds[schedule.result(own) as usize]
                && present != NONE
                && let Some(distance) = delay(schedule, own, later, present)
            {
                schedule.briefs.items[position..=position + distance].rotate_left(1);
            }
        }
    }
}

/// How far an instruction must go to be past all later ones that read `present`, if it can.
fn delay(schedule: &Schedule, own: &Brief, later: &[Brief], present: u32) -> Option<usize> {
    let next = schedule.result(own);
    let passable = later.iter().take(WINDOW).take_while(|own| {
        !schedule.reads(own).contains(&next) && !own.marks.intersects(Marks::ENDS)
    });
    let distance =
        1 + passable.enumerate().filter(|own| schedule.reads(own.1).contains(&present)).last()?.0;
    let are_flags_live = || {
        let first = later[distance..]
            .iter()
            .take(WINDOW)
            .find(|own| own.marks.intersects(Marks::READS_FLAGS | Marks::WRITES_FLAGS));
        first.map_or(later.len() >= distance + WINDOW, |own| own.marks.contains(Marks::READS_FLAGS))
    };
    (own.freedom == Freedom::Pure || !are_flags_live()).then_some(distance)
}

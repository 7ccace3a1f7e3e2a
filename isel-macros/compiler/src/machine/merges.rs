//! The tuple accesses that adjacent loads or stores may become.

use super::facts::power_of_two;
use super::{Machine, Source, bounded, distinct, plain_type};
use crate::diagnostics::{Outcome, fail};
use crate::syntax::{ItemKind, Name};
use isel_ops::Op;
use isel_ops::device::Merge;

fn access(name: &Name) -> Outcome<Op> {
    match name.text.as_str() {
        "load" => Ok(Op::LOAD),
        "store" => Ok(Op::STORE),
        _ => fail(name.span, "only `load` and `store` can be merged"),
    }
}

impl<'s> Machine<'s> {
    pub(super) fn declare_merge(&mut self, source: Source<'s>) -> Outcome<()> {
        let ItemKind::Merge(merge) = &source.item.kind else { return Ok(()) };
        distinct(merge.accesses.iter().chain(&merge.types))?;
        let ops: Vec<Op> = merge.accesses.iter().map(access).collect::<Outcome<_>>()?;
        let spaces: Vec<u16> = match &merge.spaces {
            Some(spaces) => {
                spaces.iter().map(|&it| self.declared_space(it)).collect::<Outcome<_>>()?
            }
            None => vec![0],
        };
        for name in &merge.types {
            let ty = plain_type(name)?;
            let (Some(whole), Some(lane), true) =
                (self.home(ty, false), self.home(ty.lane(), false), self.is_tuple(ty))
            else {
                let message = format!("{ty} must be a vector whose class has a part for each lane");
                return Err(self.unless_broken(name.span, message));
            };
            if Op::build_vector(ty.lanes() as usize).is_none() {
                return fail(name.span, "a merged access has 2, 3, 4, 8, 16 or 32 lanes");
            }
            let align = merge.align.map_or(Ok(ty.bytes().next_power_of_two()), power_of_two)?;
            let max_pressure = match (merge.max_pressure, self.classes[lane].order.len() as u32) {
                (Some(number), _) => bounded(number, 1..=u16::MAX as u32)?,
                (None, 0) => u16::MAX as u32,
                (None, registers) => registers * self.lanes(lane),
            };
            let features = self.features_of(source.item)? | self.classes[whole].features;
            for (&op, &space) in ops.iter().flat_map(|op| spaces.iter().map(move |it| (op, it))) {
                self.merges.push(Merge { op, ty, space, align, max_pressure, features });
            }
        }
        Ok(())
    }
}

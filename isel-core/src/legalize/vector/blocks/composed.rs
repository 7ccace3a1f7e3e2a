//! Shuffles that take several operations.
//!
//! A way that does not work out leaves only nodes that nothing uses.

use super::picks::{Pick, Picks, Source};
use super::{BLOCK_BYTES, ints};
use crate::graph::Value;
use crate::legalize::{Above, Legalizer};
use isel_ops::Op;

/// Gives each of two groups one unit of each.
const MIDDLE_EXCHANGED: [u32; 4] = [0, 2, 1, 3];

/// The place of `wanted` among `slots`, where it takes the first free one if it is new.
fn slot_for(slots: &mut [Pick], wanted: Pick) -> Option<u32> {
    let position = slots.iter().position(|&slot| slot == wanted || slot == Pick::Any)?;
    slots[position] = wanted;
    Some(position as u32)
}

impl<A: Above> Legalizer<'_, A> {
    pub(super) fn shuffled(&mut self, picks: &Picks) -> Option<Value> {
        let picks = &picks.widest();
        let done = self.in_one_step(picks).or_else(|| {
            if picks.bytes() > BLOCK_BYTES && !self.serves(Op::BLOCK_ZIP_LOW, picks.ty(), 2) {
                None
            } else if picks.stays_within(BLOCK_BYTES) {
                self.within_blocks(picks)
            } else {
                self.across_blocks(picks)
            }
        });
        done.or_else(|| self.block_by_block(picks))
    }

    fn within_blocks(&mut self, picks: &Picks) -> Option<Value> {
        if let Some(packed) = self.by_pack(picks, true) {
            return Some(packed);
        }
        let has_lookup = self.serves(Op::BLOCK_LOOKUP, ints(picks.bytes(), 1), 2);
        let is_alone = picks.sources().len() == 1;
        match picks.size {
            _ if !is_alone && let Some(merged) = self.in_few_steps(picks) => Some(merged),
            _ if is_alone && let Some(rotated) = self.by_two_shifts(picks) => Some(rotated),
            1 if !has_lookup => self.bytes_as_words(picks),
            _ if !is_alone => self.each_then_blend(picks),
            2 if picks.bytes() == BLOCK_BYTES => self.by_groups_of_four(picks),
            _ => None,
        }
    }

    fn across_blocks(&mut self, picks: &Picks) -> Option<Value> {
        self.after_moving_blocks(picks).or_else(|| {
            // Without a swizzle across them, the blocks are better made one by one.
            let (units, whole) = (ints(picks.bytes(), 8), picks.sources()[0]);
            self.on_views_with(Op::SWIZZLE, units, &[whole; 2], Some(0))?;
            self.across_groups(picks).or_else(|| self.each_then_blend(picks))
        })
    }

    fn block_by_block(&mut self, picks: &Picks) -> Option<Value> {
        let count = Some(BLOCK_BYTES / picks.size).filter(|&count| count < picks.lanes())?;
        let mut block = |own: &[Pick]| {
            let in_half = |&pick: &Pick| match pick {
                Pick::From(register, from) => {
                    let half = self.half(register, from >= count)?;
                    Some(self.pick_of(half, picks.size, from % count))
                }
                other => Some(other),
            };
            let own = Picks::new(picks.size, own.iter().map(in_half).collect::<Option<_>>()?);
            let block = self.shuffled(&own)?;
            self.attempt_bitcast(own.ty(), block)
        };
        let (low, high) = picks.list.split_at(count as usize);
        let halves = [block(low)?, block(high)?];
        self.joined_halves(halves)
    }

    /// Two sources, in up to three operations.
    fn in_few_steps(&mut self, picks: &Picks) -> Option<Value> {
        let [a, b] = picks.sources()[..] else { return None };
        (self.after_mixing(picks))
            .or_else(|| self.by_two_swizzles(&picks.in_lanes_of(4)?, [a, b]))
            .or_else(|| self.after_zipping(picks, [a, b]))
            .or_else(|| self.each_then(picks, Self::by_immediate, Self::by_immediate))
            .or_else(|| self.each_then_or(picks, |_, pick| pick.source() == Some(a)))
    }

    /// If no two sources are needed in the same place, they first become one.
    fn after_mixing(&mut self, picks: &Picks) -> Option<Value> {
        let mut mix = picks.blank();
        for (_, register, from) in picks.moves() {
            slot_for(&mut mix.list[from as usize..][..1], Pick::From(register, from))?;
        }
        (!picks.list.contains(&Pick::Zero)).then_some(())?;
        let mixed = self.by_immediate(&mix)?;
        self.in_one_step(&picks.map(|_, pick| match pick {
            Pick::From(_, from) => Pick::From(mixed, from),
            other => other,
        }))
    }

    /// The first brings together the lanes of each pair that has both sources.
    fn by_two_swizzles(&mut self, picks: &Picks, pair: [Source; 2]) -> Option<Value> {
        let is_mixed = |lane: u32| {
            let [own, other] = [lane, lane ^ 1].map(|it| picks.list[it as usize].source());
            own.zip(other).is_some_and(|(own, other)| own != other)
        };
        let (mut first, mut places) = (picks.blank(), vec![None; picks.list.len()]);
        for (lane, pick) in picks.numbered().filter(|&(lane, _)| is_mixed(lane)) {
            let start = lane / 4 * 4 + 2 * (pick.source() == Some(pair[1])) as u32;
            let slot = slot_for(&mut first.list[start as usize..][..2], pick)?;
            places[lane as usize] = Some(start + slot);
        }
        let first = self.by_immediate(&first)?;
        self.by_immediate(
            &picks.map(|lane, pick| {
                places[lane as usize].map_or(pick, |place| Pick::From(first, place))
            }),
        )
    }

    /// If all lanes come from the same half of their blocks, a zip has them all.
    fn after_zipping(&mut self, picks: &Picks, pair: [Source; 2]) -> Option<Value> {
        let (count, (_, _, first)) = (BLOCK_BYTES / picks.size, picks.moves().next()?);
        let is_high = |lane: u32| lane % count >= count / 2;
        picks.moves().all(|(_, _, from)| is_high(from) == is_high(first)).then_some(())?;
        let op = if is_high(first) { Op::BLOCK_ZIP_HIGH } else { Op::BLOCK_ZIP_LOW };
        let zipped = self.on_views(op, picks.ty(), &pair)?;
        self.in_one_step(&picks.map(|lane, pick| {
            let (start, side) = (lane / count * count, (pick.source() == Some(pair[1])) as u32);
            match pick {
                Pick::Any => Pick::Any,
                Pick::Zero => Pick::From(zipped, start + side),
                Pick::From(_, from) => Pick::From(zipped, start + from % (count / 2) * 2 + side),
            }
        }))
    }

    /// A rotation, as the lanes that move up and those that move down.
    fn by_two_shifts(&mut self, picks: &Picks) -> Option<Value> {
        // Two swizzles are shorter.
        (picks.size == 1 || !picks.stays_within(4 * picks.size)).then_some(())?;
        self.each_then_or(picks, |lane, pick| matches!(pick, Pick::From(_, from) if from < lane))
    }

    /// Makes some lanes and the others apart, each with zeros for the rest.
    fn each_then_or(
        &mut self,
        picks: &Picks,
        is_first: impl Fn(u32, Pick) -> bool,
    ) -> Option<Value> {
        let mut part = |first: bool| {
            let is_own = |lane, pick| pick == Pick::Any || is_first(lane, pick) == first;
            self.in_one_step(
                &picks.map(|lane, pick| if is_own(lane, pick) { pick } else { Pick::Zero }),
            )
        };
        let pair = [Some(part(true)?), Some(part(false)?)];
        self.on_views(Op::OR, picks.ty(), &pair)
    }

    fn each_then_blend(&mut self, picks: &Picks) -> Option<Value> {
        self.each_then(picks, Self::shuffled, Self::blend_in_place)
    }

    /// Puts the lanes of half of the sources in their places, then the others, and joins the two.
    fn each_then(
        &mut self,
        picks: &Picks,
        shuffle: fn(&mut Self, &Picks) -> Option<Value>,
        join: fn(&mut Self, &Picks) -> Option<Value>,
    ) -> Option<Value> {
        let sources = Some(picks.sources()).filter(|sources| sources.len() > 1)?;
        let (first, second) = sources.split_at(sources.len().div_ceil(2));
        let mut placed = picks.clone();
        for group in [first, second].into_iter().filter(|&group| group != [None]) {
            let is_own = |pick: Pick| pick.source().is_some_and(|source| group.contains(&source));
            let own = picks.map(|_, pick| if is_own(pick) { pick } else { Pick::Any });
            let own = shuffle(self, &own)?;
            for (lane, _) in picks.numbered().filter(|&(_, pick)| is_own(pick)) {
                placed.list[lane as usize] = Pick::From(own, lane);
            }
        }
        join(self, &placed)
    }

    /// Two sources, whose lanes do not move.
    fn blend_in_place(&mut self, picks: &Picks) -> Option<Value> {
        self.in_one_step(picks).or_else(|| {
            let [a, b] = picks.sources()[..] else { return None };
            let is_first = |pick: Pick| -((pick.source() == Some(a)) as i64);
            let mask = self.constants_for((Op::SELECT_LANES, 3), picks, is_first)?;
            self.on_views(Op::SELECT_LANES, picks.ty(), &[Some(mask), a, b])
        })
    }

    /// If each half of the blocks has only even or only odd lanes, they are halves of wider lanes.
    /// With `at_once`, those must be in place already.
    fn by_pack(&mut self, picks: &Picks, at_once: bool) -> Option<Value> {
        let (size, count) = (picks.size, BLOCK_BYTES / picks.size / 2);
        let side = |side: usize| {
            let own = picks.list.chunks(count as usize).skip(side).step_by(2);
            let own = Picks::new(2 * size, own.flatten().copied().collect());
            let is_odd = own.moves().any(|(_, _, from)| from % 2 == 1);
            let wide = own.map(|_, pick| match pick {
                Pick::From(register, from) => Pick::From(register, from / 2),
                other => other,
            });
            let is_in_place = wide.sources().len() < 2 && wide.stays_within(2 * size);
            let is_uniform = own.moves().all(|(_, _, from)| (from % 2 == 1) == is_odd);
            (size <= 2 && is_uniform && (is_in_place || !at_once)).then_some((wide, is_odd))
        };
        let mut halves = Vec::new();
        for (wide, is_odd) in [side(0)?, side(1)?].iter().filter(|it| !it.0.sources().is_empty()) {
            let own = self.shuffled(wide)?;
            halves.push((self.attempt_bitcast(wide.ty(), own)?, *is_odd));
        }
        self.pack_halves([*halves.first()?, *halves.last()?])
    }

    /// Packs the low halves of each register's lanes, or for `true` the high ones.
    fn pack_halves(&mut self, sides: [(Value, bool); 2]) -> Option<Value> {
        let wide = sides[0].0.ty;
        let (narrow, bits) = (ints(wide.bytes(), wide.lane().bytes() / 2), wide.lane().bits() / 2);
        let is_free = sides.iter().all(|&(own, is_high)| is_high || self.halves_are_signed(own));
        let is_signed = is_free || !self.serves_from(Op::BLOCK_PACK_UNSIGNED, narrow, wide, 2);
        let in_range = |(own, is_high): (Value, bool)| match (is_signed, is_high) {
            (true, false) if self.halves_are_signed(own) => own,
            (true, false) => {
                let raised = self.op_constant(Op::SHL, own, bits as i64);
                self.op_constant(Op::SRA, raised, bits as i64)
            }
            (true, true) => self.op_constant(Op::SRA, own, bits as i64),
            (false, false) if self.halves_are_zero(own, true) => own,
            (false, false) => self.op_constant(Op::AND, own, (1 << bits) - 1),
            (false, true) => self.op_constant(Op::SRL, own, bits as i64),
        };
        let operands = sides.map(in_range);
        let op = if is_signed { Op::BLOCK_PACK } else { Op::BLOCK_PACK_UNSIGNED };
        self.attempt_plain(op, narrow, &operands)
    }

    /// Without a lookup, bytes move only as parts of wider lanes.
    fn bytes_as_words(&mut self, picks: &Picks) -> Option<Value> {
        (picks.bytes() == BLOCK_BYTES).then_some(())?;
        if let Some(packed) = self.by_pack(picks, false) {
            return Some(packed);
        }
        let repeated = |pair: &[Pick]| {
            let own = if pair[0] == Pick::Any { pair[1] } else { pair[0] };
            [own, Pick::Any].contains(&pair[1]).then_some(own)
        };
        if let Some(doubled) = picks.list.chunks(2).map(repeated).collect::<Option<Vec<_>>>() {
            return self.widened_bytes(&doubled, Some);
        }
        let half = |own| self.widened_bytes(own, |_| None);
        let halves: Vec<_> = picks.list.chunks(8).map(half).collect::<Option<_>>()?;
        self.attempt_plain(Op::BLOCK_PACK_UNSIGNED, picks.ty(), &halves)
    }

    /// Eight bytes, each in a lane of 16 bits. `upper` says what a register is zipped with.
    fn widened_bytes(&mut self, bytes: &[Pick], upper: fn(Value) -> Source) -> Option<Value> {
        let widen = |&pick: &Pick| match pick {
            Pick::From(register, from) => {
                let op = if from < 8 { Op::BLOCK_ZIP_LOW } else { Op::BLOCK_ZIP_HIGH };
                let pair = [Some(register), upper(register)];
                Some(Pick::From(self.on_views(op, ints(BLOCK_BYTES, 1), &pair)?, from % 8))
            }
            other => Some(other),
        };
        let words = Picks::new(2, bytes.iter().map(widen).collect::<Option<_>>()?);
        let shuffled = self.shuffled(&words)?;
        self.attempt_bitcast(words.ty(), shuffled)
    }

    /// Eight lanes of one register, where a swizzle changes only four at a time.
    fn by_groups_of_four(&mut self, picks: &Picks) -> Option<Value> {
        if !picks.stays_within(4 * picks.size) {
            return self.across_groups(picks);
        }
        let register = picks.only_register()?;
        let low = picks.map(|lane, pick| if lane < 4 { pick } else { Pick::From(register, lane) });
        let low = self.by_immediate(&low)?;
        self.by_immediate(&picks.map(|lane, pick| match pick {
            Pick::From(_, from) => Pick::From(low, if lane < 4 { lane } else { from }),
            other => other,
        }))
    }

    /// If each block needs only two, one operation may do once they are in its place.
    fn after_moving_blocks(&mut self, picks: &Picks) -> Option<Value> {
        let count = BLOCK_BYTES / picks.size;
        let (mut needed, mut sides) = ([[Pick::Any; 2]; 2], vec![0; picks.list.len()]);
        for (lane, register, from) in picks.moves() {
            let block = Pick::From(register, from / count);
            sides[lane as usize] = slot_for(&mut needed[(lane / count) as usize], block)?;
        }
        let mut operand = |side: usize| {
            let blocks = Picks::new(BLOCK_BYTES, vec![needed[0][side], needed[1][side]]);
            self.by_immediate(&blocks.widest())
        };
        let operands = [operand(0)?, operand(1)?];
        let rest = picks.map(|lane, pick| match pick {
            Pick::From(_, from) => {
                let operand = operands[sides[lane as usize] as usize];
                Pick::From(operand, lane / count * count + from % count)
            }
            other => other,
        });
        // Each operand that is no source costs an operation.
        let is_source = |operand: Value| {
            let is_same = |&source: &Source| source == Some(self.without_bitcasts(operand));
            self.is_undefined(operand) || picks.sources().iter().any(is_same)
        };
        (operands.into_iter().any(is_source)).then_some(())?;
        self.in_one_step(&rest)
    }

    /// A register has two groups of two units. Lanes move freely within groups, and only units
    /// between them.
    fn across_groups(&mut self, picks: &Picks) -> Option<Value> {
        (self.before_moving_units(picks))
            .or_else(|| self.after_moving_units(picks))
            .or_else(|| self.with_groups_exchanged(picks))
    }

    fn move_units(&mut self, register: Value, units: [Option<u32>; 4]) -> Option<Value> {
        let pick = |unit: Option<u32>| unit.map_or(Pick::Any, |unit| Pick::From(register, unit));
        self.by_immediate(&Picks::new(register.ty.bytes() / 4, units.map(pick).into()))
    }

    /// Each unit is made within the group that its lanes come from.
    fn before_moving_units(&mut self, picks: &Picks) -> Option<Value> {
        let count = picks.lanes() / 4;
        let (mut within, mut places, mut taken) = (picks.blank(), [None; 4], [0; 2]);
        for (unit, own) in picks.list.chunks(count as usize).enumerate() {
            let own = Picks::new(picks.size, own.to_vec());
            let mut groups = own.moves().map(|(_, _, from)| from as usize / 2 / count as usize);
            let group = groups.next().unwrap_or((taken[0] == 2) as usize);
            if !own.sources().is_empty() {
                (groups.all(|other| other == group) && taken[group] < 2).then_some(())?;
                let place = 2 * group as u32 + taken[group];
                within.list[(place * count) as usize..][..own.list.len()]
                    .copy_from_slice(&own.list);
                (places[unit], taken[group]) = (Some(place), taken[group] + 1);
            }
        }
        let made = self.shuffled(&within)?;
        self.move_units(made, places)
    }

    /// Each group gets the units that it needs of each source.
    fn after_moving_units(&mut self, picks: &Picks) -> Option<Value> {
        let (count, mut within) = (picks.lanes() / 4, picks.clone());
        for register in picks.sources().into_iter().flatten() {
            let own = || picks.moves().filter(move |own| own.1 == register);
            // The two halves of a zip then share this step.
            let is_zip = own().all(|(lane, _, from)| from / count % 2 == lane / count / 2);
            let mut units = MIDDLE_EXCHANGED.map(|unit| Some(unit).filter(|_| is_zip));
            let mut places = Vec::new();
            for (lane, _, from) in own() {
                let start = (lane / count / 2 * 2) as usize;
                let is_free = |&place: &usize| units[place].is_none_or(|it| it == from / count);
                let place = (start..start + 2).find(is_free)?;
                units[place] = Some(from / count);
                places.push((lane, place as u32 * count + from % count));
            }
            let moved = self.move_units(register, units)?;
            for (lane, from) in places {
                within.list[lane as usize] = Pick::From(moved, from);
            }
        }
        self.shuffled(&within)
    }

    fn with_groups_exchanged(&mut self, picks: &Picks) -> Option<Value> {
        let (register, count) = (picks.only_register()?, picks.lanes() / 2);
        let exchanged = self.move_units(register, [2, 3, 0, 1].map(Some))?;
        self.shuffled(&picks.map(|lane, pick| match pick {
            Pick::From(_, from) if from / count != lane / count => {
                Pick::From(exchanged, from ^ count)
            }
            other => other,
        }))
    }
}

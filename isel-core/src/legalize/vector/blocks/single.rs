//! Shuffles that are one operation.

use super::picks::{Pick, Picks, Source};
use super::{BLOCK_BYTES, ints};
use crate::graph::Value;
use crate::legalize::{Above, Legalizer};
use isel_ops::Op;

/// The sizes of lanes, in the order in which machines favour them.
const SIZES: [u32; 4] = [4, 8, 2, 1];

impl<A: Above> Legalizer<'_, A> {
    /// The result has any type of the right size, as everywhere in this module.
    pub(super) fn in_one_step(&mut self, picks: &Picks) -> Option<Value> {
        self.by_immediate(picks).or_else(|| self.by_constants(picks))
    }

    /// Without a vector of constants, which takes a register or a load.
    pub(super) fn by_immediate(&mut self, picks: &Picks) -> Option<Value> {
        match picks.sources()[..] {
            [] => return Some(self.undefined(picks.ty())),
            [only] if picks.admits([only; 2], |lane| (0, lane)) => {
                return only.or_else(|| self.view(picks.ty(), None));
            }
            _ => {}
        }
        if let Some(joined) = picks.in_lanes_of(BLOCK_BYTES).and_then(|own| self.by_halves(&own)) {
            return Some(joined);
        }
        let views: Vec<Picks> = SIZES.iter().filter_map(|&size| picks.in_lanes_of(size)).collect();
        let ways = [Self::by_mix, Self::by_swizzle, Self::by_extension, Self::by_zip];
        for (way, own) in ways.iter().flat_map(|way| views.iter().map(move |own| (way, own))) {
            if let Some(done) = picks.pairs().into_iter().find_map(|pair| way(self, own, pair)) {
                return Some(done);
            }
        }
        let bytes = picks.in_bytes();
        (views.iter().find_map(|own| self.by_splat(own)))
            .or_else(|| self.by_shift(&bytes))
            .or_else(|| self.by_slide(&bytes))
    }

    fn by_halves(&mut self, blocks: &Picks) -> Option<Value> {
        let [low, high] = blocks.list[..] else { return None };
        let ty = ints(BLOCK_BYTES, 4);
        let mut half = |pick| match pick {
            Pick::Any => Some(self.undefined(ty)),
            Pick::Zero => self.view(ty, None),
            Pick::From(register, block) => {
                let half = self.half(register, block == 1)?;
                self.attempt_bitcast(ty, half)
            }
        };
        let halves = [half(low)?, half(high)?];
        self.joined_halves(halves)
    }

    fn by_mix(&mut self, picks: &Picks, pair: [Source; 2]) -> Option<Value> {
        let mut sides = [None; 8];
        for (lane, pick) in picks.numbered().filter(|&(_, pick)| pick != Pick::Any) {
            let side = pair.iter().position(|&source| pick.admits(source, lane))? as u32;
            (*sides[lane as usize % 8].get_or_insert(side) == side).then_some(())?;
        }
        let bits = (0..).zip(sides).map(|(lane, side)| side.unwrap_or(0) << lane).sum();
        self.on_views_with(Op::MIX_LANES, picks.ty(), &pair, Some(bits))
    }

    fn by_swizzle(&mut self, picks: &Picks, pair: [Source; 2]) -> Option<Value> {
        let count = Some(picks.lanes().min(8)).filter(|&count| count >= 4)?;
        let mut chosen = [None; 8];
        for (lane, pick) in picks.numbered() {
            let own = match pick {
                Pick::From(_, from) => *chosen[lane as usize % 8].get_or_insert(from % 4),
                _ => 0,
            };
            pick.admits(pair[lane as usize % 4 / 2], lane / 4 * 4 + own).then_some(())?;
        }
        // A rule may need one group of four to stay as it is, or both groups to be alike.
        [0, 4].into_iter().find_map(|partner| {
            let selector = |lane: u32| {
                let own = chosen[lane as usize].or(chosen[(lane ^ partner) as usize]);
                own.unwrap_or(lane % 4) << (2 * lane)
            };
            self.on_views_with(Op::SWIZZLE, picks.ty(), &pair, Some((0..count).map(selector).sum()))
        })
    }

    fn by_extension(&mut self, picks: &Picks, pair: [Source; 2]) -> Option<Value> {
        let register = pair[0].filter(|_| pair[1].is_none() || pair[0] == pair[1])?;
        let spreads = |&ratio: &u32| {
            ratio * picks.size <= 8
                && picks.admits([pair[0], None], |lane| ((lane % ratio != 0) as u32, lane / ratio))
        };
        let wide = ints(picks.bytes(), picks.size * [2, 4, 8].into_iter().find(spreads)?);
        let low = if picks.bytes() > BLOCK_BYTES { self.half(register, false)? } else { register };
        let low = self.attempt_bitcast(ints(BLOCK_BYTES, picks.size), low)?;
        self.convert_low_lanes(Op::ZEXT, wide, low)
    }

    fn by_zip(&mut self, picks: &Picks, pair: [Source; 2]) -> Option<Value> {
        let (ty, lanes) = (picks.ty(), picks.lanes());
        let zips = |op: &Op| {
            picks.admits(pair, |lane| {
                let from = op.source_lane_in_block(lane, ty).unwrap_or(lane);
                (from / lanes, from % lanes)
            })
        };
        let op = [Op::BLOCK_ZIP_LOW, Op::BLOCK_ZIP_HIGH].into_iter().find(zips)?;
        self.on_views(op, ty, &pair)
    }

    fn by_splat(&mut self, picks: &Picks) -> Option<Value> {
        let register = picks.only_register();
        picks.admits([register; 2], |_| (0, 0)).then_some(())?;
        self.on_views(Op::SPLAT_FIRST, picks.ty(), &[register])
    }

    fn by_shift(&mut self, bytes: &Picks) -> Option<Value> {
        let pair = [Some(bytes.only_register()?), None];
        let (to, _, from) = bytes.moves().next()?;
        let (op, by) = if from > to { (Op::SRL, from - to) } else { (Op::SHL, to - from) };
        let shifts = |&size: &u32| {
            bytes.admits(pair, |lane| {
                let from = (lane + from).wrapping_sub(to);
                ((from / size != lane / size) as u32, from)
            })
        };
        let ty = ints(bytes.bytes(), [2, 4, 8].into_iter().find(shifts)?);
        let operands = [self.view(ty, pair[0])?, self.int(ty, 8 * by as i64)];
        self.attempt_plain(op, ty, &operands)
    }

    fn by_slide(&mut self, bytes: &Picks) -> Option<Value> {
        let (to, _, from) = bytes.moves().next()?;
        let by = Some(from.wrapping_sub(to) % BLOCK_BYTES).filter(|&by| by != 0)?;
        let place = |lane: u32| {
            let (start, at) = (lane / BLOCK_BYTES * BLOCK_BYTES, lane % BLOCK_BYTES + by);
            (at / BLOCK_BYTES, start + at % BLOCK_BYTES)
        };
        let with_zeros = bytes.only_register().map(|only| [[Some(only), None], [None, Some(only)]]);
        let pairs = with_zeros.into_iter().flatten().chain(bytes.pairs());
        (pairs.filter(|&pair| bytes.admits(pair, place)))
            .find_map(|pair| self.on_views_with(Op::BLOCK_SLIDE, bytes.ty(), &pair, Some(by)))
    }

    fn by_constants(&mut self, picks: &Picks) -> Option<Value> {
        let register = Some(picks.only_register()?);
        let (widest, bytes) = (picks.widest(), picks.in_bytes());
        let index = |pick| if let Pick::From(_, from) = pick { from as i64 } else { -1 };
        let (op, constants) = if widest.moves().all(|(lane, _, from)| lane == from) {
            (Op::AND, self.constants_for((Op::AND, 2), &widest, |it| -((it != Pick::Zero) as i64))?)
        } else if picks.stays_within(BLOCK_BYTES) {
            let in_block = |pick| index(pick) % BLOCK_BYTES as i64;
            (Op::BLOCK_LOOKUP, self.constants_for((Op::BLOCK_LOOKUP, 2), &bytes, in_block)?)
        } else {
            let words = picks.in_lanes_of(4).filter(|_| picks.sources().len() == 1)?;
            (Op::LOOKUP, self.constants_for((Op::LOOKUP, 2), &words, |it| index(it).max(0))?)
        };
        self.on_views(op, constants.ty, &[register, Some(constants)])
    }
}

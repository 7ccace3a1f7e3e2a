//! Which cells are taken at each point, and by what.

use super::liveness::Segment;
use crate::registers::Cells;
use crate::support::{NONE, reset};

/// Each entry of a level sums up `1 << RADIX` of the level below.
const RADIX: u32 = 4;
/// Tenants are listed for stretches of `1 << STRETCH` points.
const STRETCH: u32 = 6;

/// A segment of a piece, or of a physical register if `piece` is `NONE`.
#[derive(Clone, Copy)]
pub struct Tenant {
    pub segment: Segment,
    pub piece: u32,
    pub site: u16,
    next: u32,
}

#[derive(Default)]
pub struct Occupancy {
    /// The first has an entry for each point.
    levels: Vec<Vec<Cells>>,
    depth: usize,
    /// Linked lists. A tenant stays in its lists when it is evicted.
    firsts: Vec<u32>,
    tenants: Vec<Tenant>,
}

impl Occupancy {
    pub fn clear(&mut self, points: usize) {
        let sizes = std::iter::successors(Some(points), |&size| {
            (size > 1 << RADIX).then(|| size.div_ceil(1 << RADIX))
        });
        self.depth = sizes.clone().count();
        self.levels.resize_with(self.levels.len().max(self.depth), Vec::new);
        self.levels.iter_mut().zip(sizes).for_each(|(level, size)| reset(level, size, 0));
        reset(&mut self.firsts, (points >> STRETCH) + 1, NONE);
        self.tenants.clear();
    }

    #[inline]
    pub fn at(&self, point: u32) -> Cells {
        self.levels[0][point as usize]
    }

    /// All that is taken anywhere in a segment.
    #[inline]
    pub fn within(&self, segment: Segment) -> Cells {
        let (mut start, mut end, mut taken) = (segment.start as usize, segment.end as usize, 0);
        let any = |entries: &[Cells]| entries.iter().fold(0, |all, own| all | own);
        if end - start <= 1 << RADIX {
            return any(&self.levels[0][start..end]);
        }
        for level in &self.levels[..self.depth] {
            let (inner_start, inner_end) = (start.div_ceil(1 << RADIX), end >> RADIX);
            if inner_start >= inner_end || level.len() <= 1 << RADIX {
                return taken | any(&level[start..end]);
            }
            taken |=
                any(&level[start..inner_start << RADIX]) | any(&level[inner_end << RADIX..end]);
            (start, end) = (inner_start, inner_end);
        }
        taken
    }

    #[inline]
    pub fn take(&mut self, segment: Segment, cells: Cells) {
        let (mut first, mut last) = (segment.start as usize, segment.end as usize - 1);
        for level in &mut self.levels[..self.depth] {
            level[first..=last].iter_mut().for_each(|entry| *entry |= cells);
            (first, last) = (first >> RADIX, last >> RADIX);
        }
    }

    pub fn give_up(&mut self, segment: Segment, cells: Cells) {
        let (mut first, mut last) = (segment.start as usize, segment.end as usize - 1);
        for depth in 0..self.depth {
            let (below, above) = self.levels.split_at_mut(depth);
            above[0][first..=last].iter_mut().for_each(|entry| *entry &= !cells);
            // The entries at the ends also stand for points outside the segment.
            for (below, end) in
                below.last().into_iter().flat_map(|below| [(below, first), (below, last)])
            {
                above[0][end] =
                    below[end << RADIX..].iter().take(1 << RADIX).fold(0, |all, own| all | own);
            }
            (first, last) = (first >> RADIX, last >> RADIX);
        }
    }

    #[inline]
    pub fn list(&mut self, segment: Segment, piece: u32, site: u16) {
        for first in &mut self.firsts
            [(segment.start >> STRETCH) as usize..=((segment.end - 1) >> STRETCH) as usize]
        {
            let next = std::mem::replace(first, self.tenants.len() as u32);
            self.tenants.push(Tenant { segment, piece, site, next });
        }
    }

    /// Those that overlap a segment. A long one comes several times.
    pub fn tenants(&self, segment: Segment) -> impl Iterator<Item = &Tenant> {
        let firsts = self.firsts
            [(segment.start >> STRETCH) as usize..=((segment.end - 1) >> STRETCH) as usize]
            .iter();
        let listed = firsts.flat_map(|&first| {
            std::iter::successors(self.tenants.get(first as usize), |own| {
                self.tenants.get(own.next as usize)
            })
        });
        listed.filter(move |own| own.segment.start < segment.end && segment.start < own.segment.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_levels_agree_with_the_points() {
        let (mut random, mut occupancy) = (fastrand::Rng::with_seed(1), Occupancy::default());
        for points in [1, 16, 17, 256, 300, 5000] {
            occupancy.clear(points as usize);
            for round in 0..300 {
                let mut segment = || {
                    let start = random.u32(0..points);
                    Segment {
                        start,
                        end: random.u32(start + 1..=points.min(start + (1 << (round % 13)))),
                    }
                };
                let (changed, asked) = (segment(), segment());
                if round % 3 == 0 {
                    occupancy.give_up(changed, 1 << (round % 7))
                } else {
                    occupancy.take(changed, 1 << (round % 7))
                }
                assert_eq!(
                    occupancy.within(asked),
                    (asked.start..asked.end).fold(0, |all, point| all | occupancy.at(point))
                );
            }
        }
    }
}

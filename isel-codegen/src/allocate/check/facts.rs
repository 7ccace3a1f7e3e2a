//! Which bits of which values each place is known to hold.

use smallvec::SmallVec;
use std::ops::Range;

/// From bit `at` on, something holds the bits of a value from `from` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub at: u32,
    pub value: u32,
    pub from: u32,
    pub bits: u32,
}

pub type Pieces = SmallVec<[Piece; 2]>;

impl Piece {
    fn within(self, bits: &Range<u32>) -> Option<Piece> {
        let (start, end) = (self.at.max(bits.start), (self.at + self.bits).min(bits.end));
        (start < end).then(|| Piece {
            at: start,
            from: self.from + start - self.at,
            bits: end - start,
            ..self
        })
    }

    /// The part that holds these bits of its value.
    fn holding(self, other: Piece) -> Option<Piece> {
        let (start, end) =
            (self.from.max(other.from), (self.from + self.bits).min(other.from + other.bits));
        (self.value == other.value && start < end).then(|| Piece {
            at: self.at + start - self.from,
            from: start,
            bits: end - start,
            ..self
        })
    }

    fn shift(self) -> i64 {
        self.at as i64 - self.from as i64
    }
}

/// What lies in these bits, moved to start at `to`.
pub fn slice(pieces: &[Piece], bits: Range<u32>, to: u32) -> Pieces {
    pieces
        .iter()
        .filter_map(|own| own.within(&bits))
        .map(|own| Piece { at: own.at - bits.start + to, ..own })
        .collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Cell(u8),
    Slot(u32),
    /// The bits are undefined, so any place will do.
    Anywhere,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Facts(Vec<(Place, Piece)>);

impl Facts {
    pub fn at(&self, place: Place) -> Pieces {
        self.0.iter().filter(|fact| fact.0 == place).map(|fact| fact.1).collect()
    }

    pub fn add(&mut self, place: Place, pieces: Pieces) {
        self.0.extend(pieces.into_iter().map(|piece| (place, piece)));
    }

    /// Keeps of each place only the bits that `kept` gives for it.
    pub fn clip(&mut self, kept: impl Fn(Place) -> Range<u32>) {
        self.0
            .retain_mut(|fact| fact.1.within(&kept(fact.0)).map(|piece| fact.1 = piece).is_some());
    }

    pub fn forget(&mut self, is_stale: impl Fn(u32) -> bool) {
        self.0.retain(|fact| !is_stale(fact.1.value));
    }

    pub fn holds(&self, place: Place, wanted: Piece) -> bool {
        let is_there = |fact: &&(Place, Piece)| {
            fact.1.value == wanted.value
                && (fact.0 == Place::Anywhere
                    || (fact.0 == place && fact.1.shift() == wanted.shift()))
        };
        let mut next = wanted.from;
        while next < wanted.from + wanted.bits {
            let Some(fact) = self
                .0
                .iter()
                .filter(is_there)
                .find(|fact| (fact.1.from..fact.1.from + fact.1.bits).contains(&next))
            else {
                return false;
            };
            next = fact.1.from + fact.1.bits;
        }
        true
    }

    /// Where `value` is, if it consists of these pieces and is undefined in its other bits.
    pub fn renamed(&self, value: u32, bits: u32, pieces: &[Piece], out: &mut Facts) {
        let mut sorted = Pieces::from_slice(pieces);
        sorted.sort_by_key(|own| own.at);
        let mut next = 0;
        for piece in sorted.into_iter().chain([Piece { at: bits, value, from: 0, bits: 0 }]) {
            out.0.extend((next < piece.at).then(|| {
                (Place::Anywhere, Piece { at: next, value, from: next, bits: piece.at - next })
            }));
            next = piece.at + piece.bits;
            let holders = self.0.iter().filter_map(|fact| Some((fact.0, fact.1.holding(piece)?)));
            out.0.extend(holders.map(|(place, own)| {
                let from = piece.at + own.from - piece.from;
                (
                    place,
                    Piece {
                        at: if place == Place::Anywhere { from } else { own.at },
                        value,
                        from,
                        bits: own.bits,
                    },
                )
            }));
        }
    }

    pub fn append(&mut self, other: Facts) {
        self.0.extend(other.0);
    }

    /// Sorts them by value, and joins those that touch.
    pub fn normalize(&mut self) {
        self.0.sort_by_key(|fact| (fact.1.value, fact.0, fact.1.shift(), fact.1.from));
        self.0.dedup_by(|later, earlier| {
            let touches = (later.0, later.1.value, later.1.shift())
                == (earlier.0, earlier.1.value, earlier.1.shift())
                && later.1.from <= earlier.1.from + earlier.1.bits;
            if touches {
                earlier.1.bits = earlier.1.bits.max(later.1.from + later.1.bits - earlier.1.from);
            }
            touches
        });
    }

    /// What holds on both of two paths. Both must be normalized.
    pub fn meet(&self, other: &Facts) -> Facts {
        let mut common = Facts::default();
        for &(place, piece) in &self.0 {
            let alike =
                other.0[other.0.partition_point(|fact| fact.1.value < piece.value)..].iter();
            for &(other_place, other_piece) in alike.take_while(|fact| fact.1.value == piece.value)
            {
                common.0.extend(match (place, other_place) {
                    (Place::Anywhere, _) => {
                        other_piece.holding(piece).map(|own| (other_place, own))
                    }
                    _ if other_place == Place::Anywhere
                        || (place == other_place && piece.shift() == other_piece.shift()) =>
                    {
                        piece.holding(other_piece).map(|own| (place, own))
                    }
                    _ => None,
                });
            }
        }
        common.normalize();
        common
    }
}

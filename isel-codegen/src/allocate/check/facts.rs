//! Which bits of which values each place is known to hold.

use smallvec::SmallVec;
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

/// From bit `at` on, something holds the bits of a value from `from` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub value: u32,
    pub at: u32,
    pub from: u32,
    pub bits: u32,
}

pub type Pieces = SmallVec<[Piece; 2]>;

impl Piece {
    /// It sorts before all pieces of this value.
    fn first_of(value: u32) -> Piece {
        Piece { value, at: 0, from: 0, bits: 0 }
    }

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
    /// The bits are undefined, so any place will do.
    Anywhere,
    Cell(u8),
    Slot(u32),
}

const ALL_CELLS: RangeInclusive<Place> = Place::Cell(0)..=Place::Cell(u8::MAX);
const ALL_SLOTS: RangeInclusive<Place> = Place::Slot(0)..=Place::Slot(u32::MAX);

pub type Fact = (Place, Piece);

/// Facts between blocks: sorted by value, with those that touch joined.
#[derive(Clone, PartialEq, Eq)]
pub struct Summary(Vec<Fact>);

impl Summary {
    pub fn new(mut facts: Vec<Fact>) -> Summary {
        facts.sort_by_key(|fact| (fact.1.value, fact.0, fact.1.shift(), fact.1.from));
        facts.dedup_by(|later, earlier| {
            let touches = (later.0, later.1.value, later.1.shift())
                == (earlier.0, earlier.1.value, earlier.1.shift())
                && later.1.from <= earlier.1.from + earlier.1.bits;
            if touches {
                earlier.1.bits = earlier.1.bits.max(later.1.from + later.1.bits - earlier.1.from);
            }
            touches
        });
        Summary(facts)
    }

    fn of(&self, value: u32, places: RangeInclusive<Place>) -> &[Fact] {
        let key = |fact: &Fact| (fact.1.value, fact.0);
        let later = &self.0[self.0.partition_point(|fact| key(fact) < (value, *places.start()))..];
        &later[..later.partition_point(|fact| key(fact) <= (value, *places.end()))]
    }

    /// What holds on both of two paths.
    pub fn meet(&self, other: &Summary) -> Summary {
        let mut common = Vec::new();
        for &(place, piece) in &self.0 {
            let places = match place {
                Place::Anywhere => Place::Cell(0)..=*ALL_SLOTS.end(),
                _ => place..=place,
            };
            let undefined = other.of(piece.value, Place::Anywhere..=Place::Anywhere);
            for &(other_place, other_piece) in undefined.iter().chain(other.of(piece.value, places))
            {
                common.extend(match (place, other_place) {
                    (Place::Anywhere, _) => {
                        other_piece.holding(piece).map(|own| (other_place, own))
                    }
                    _ if other_place == Place::Anywhere || piece.shift() == other_piece.shift() => {
                        piece.holding(other_piece).map(|own| (place, own))
                    }
                    _ => None,
                });
            }
        }
        Summary::new(common)
    }
}

/// Facts within a block. With both orders, a step's cost does not grow with the number of slots.
#[derive(Clone, Default)]
pub struct Facts {
    by_place: BTreeSet<Fact>,
    by_value: BTreeSet<(u32, Fact)>,
}

impl Facts {
    pub fn new(summary: &Summary) -> Facts {
        Facts {
            by_place: summary.0.iter().copied().collect(),
            by_value: summary.0.iter().map(|&fact| (fact.1.value, fact)).collect(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Fact> {
        self.by_value.iter().map(|own| own.1)
    }

    /// Those that a value is undefined, and those that it is in one of these places.
    fn of(&self, value: u32, places: &[RangeInclusive<Place>]) -> impl Iterator<Item = Fact> {
        let ranges = places.iter().cloned().chain([Place::Anywhere..=Place::Anywhere]);
        ranges.flat_map(move |places| {
            let later = self.by_value.range((value, (*places.start(), Piece::first_of(0)))..);
            later.take_while(move |own| own.0 == value && own.1.0 <= *places.end()).map(|own| own.1)
        })
    }

    pub fn at(&self, place: Place) -> Pieces {
        let later = self.by_place.range((place, Piece::first_of(0))..);
        later.take_while(|fact| fact.0 == place).map(|fact| fact.1).collect()
    }

    pub fn add(&mut self, place: Place, pieces: Pieces) {
        for piece in pieces {
            self.by_place.insert((place, piece));
            self.by_value.insert((piece.value, (place, piece)));
        }
    }

    fn remove(&mut self, (place, piece): Fact) {
        self.by_place.remove(&(place, piece));
        self.by_value.remove(&(piece.value, (place, piece)));
    }

    /// Keeps only the low bits of a place.
    pub fn clip(&mut self, place: Place, bits: u32) {
        for piece in self.at(place).into_iter().filter(|piece| piece.at + piece.bits > bits) {
            self.remove((place, piece));
            self.add(place, piece.within(&(0..bits)).into_iter().collect());
        }
    }

    pub fn forget(&mut self, value: u32) {
        for fact in self.of(value, &[ALL_CELLS, ALL_SLOTS]).collect::<SmallVec<[Fact; 4]>>() {
            self.remove(fact);
        }
    }

    pub fn holds(&self, place: Place, wanted: Piece) -> bool {
        let is_there = |fact: &Fact| fact.0 == Place::Anywhere || fact.1.shift() == wanted.shift();
        let mut next = wanted.from;
        while next < wanted.from + wanted.bits {
            let covers = |fact: &Fact| (fact.1.from..fact.1.from + fact.1.bits).contains(&next);
            let Some(fact) = self.of(wanted.value, &[place..=place]).filter(is_there).find(covers)
            else {
                return false;
            };
            next = fact.1.from + fact.1.bits;
        }
        true
    }

    /// Where `value` is, if it consists of these pieces and is undefined in its other bits.
    /// With a `slot`, the other slots are left out.
    pub fn renamed(
        &self,
        value: u32,
        bits: u32,
        pieces: &[Piece],
        slot: Option<u32>,
        out: &mut Vec<Fact>,
    ) {
        let places = [ALL_CELLS, slot.map_or(ALL_SLOTS, |own| Place::Slot(own)..=Place::Slot(own))];
        let mut sorted = Pieces::from_slice(pieces);
        sorted.sort_by_key(|own| own.at);
        let mut next = 0;
        for piece in sorted.into_iter().chain([Piece { at: bits, value, from: 0, bits: 0 }]) {
            out.extend((next < piece.at).then(|| {
                (Place::Anywhere, Piece { at: next, value, from: next, bits: piece.at - next })
            }));
            next = piece.at + piece.bits;
            let holders = self
                .of(piece.value, &places)
                .filter_map(|fact| Some((fact.0, fact.1.holding(piece)?)));
            out.extend(holders.map(|(place, own)| {
                let from = piece.at + own.from - piece.from;
                let at = if place == Place::Anywhere { from } else { own.at };
                (place, Piece { at, value, from, bits: own.bits })
            }));
        }
    }
}

//! Sets of a target's features.

use serde::{Deserialize, Serialize};
use std::ops::{BitAnd, BitOr, BitOrAssign};

/// A bit for each feature, in the order of their declaration.
// The pattern compiler runs unoptimized, so the words are few, and no operation on them loops.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Features(pub [u128; 4]);

impl Features {
    pub const MAX: usize = 4 * u128::BITS as usize;
    pub const NONE: Features = Features([0; 4]);
    pub const ALL: Features = Features([u128::MAX; 4]);

    pub const fn only(index: usize) -> Features {
        let mut words = [0; 4];
        words[index / 128] = 1 << (index % 128);
        Features(words)
    }

    #[inline]
    pub const fn with(self, Features([a, b, c, d]): Features) -> Features {
        Features([self.0[0] | a, self.0[1] | b, self.0[2] | c, self.0[3] | d])
    }

    #[inline]
    pub const fn without(self, Features([a, b, c, d]): Features) -> Features {
        Features([self.0[0] & !a, self.0[1] & !b, self.0[2] & !c, self.0[3] & !d])
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline]
    pub const fn contains(self, other: Features) -> bool {
        other.without(self).is_empty()
    }

    #[inline]
    pub const fn has(self, index: usize) -> bool {
        self.0[index / 128] >> (index % 128) & 1 == 1
    }

    /// Each word that has a bit, with its position.
    pub fn words(self) -> impl Iterator<Item = (usize, u128)> {
        self.0.into_iter().enumerate().filter(|&(_, word)| word != 0)
    }

    /// The items that have the positions of its features.
    pub fn pick<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().enumerate().filter_map(move |(at, item)| self.has(at).then_some(item))
    }
}

impl BitOr for Features {
    type Output = Features;

    #[inline]
    fn bitor(self, other: Features) -> Features {
        self.with(other)
    }
}

impl BitOrAssign for Features {
    #[inline]
    fn bitor_assign(&mut self, other: Features) {
        *self = self.with(other);
    }
}

impl BitAnd for Features {
    type Output = Features;

    #[inline]
    fn bitand(self, other: Features) -> Features {
        self.without(self.without(other))
    }
}

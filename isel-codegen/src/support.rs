//! Small things that all rooms use.

use isel_core::{Error, ErrorKind};
use std::ops::Range;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An index that stands for none.
pub const NONE: u32 = u32::MAX;

#[inline]
pub fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

pub fn reset<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.resize(length, value);
}

#[cold]
pub fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

#[cold]
pub fn misuse(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Misuse, message)
}

/// Items by small keys. Those of one key keep their order.
pub struct Groups<T> {
    starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T> Default for Groups<T> {
    fn default() -> Groups<T> {
        Groups { starts: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Groups<T> {
    pub fn fill(&mut self, keys: usize, pairs: &[(u32, T)]) {
        reset(&mut self.starts, keys + 1, 0);
        self.items.clear();
        let Some(&(_, any)) = pairs.first() else { return };
        pairs.iter().for_each(|pair| self.starts[pair.0 as usize] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.items.resize(pairs.len(), any);
        for &(key, item) in pairs.iter().rev() {
            self.starts[key as usize] -= 1;
            self.items[self.starts[key as usize] as usize] = item;
        }
    }

    #[inline]
    pub fn range(&self, key: u32) -> Range<u32> {
        self.starts[key as usize]..self.starts[key as usize + 1]
    }

    #[inline]
    pub fn of(&self, key: u32) -> &[T] {
        &self.items[span(&self.range(key))]
    }
}

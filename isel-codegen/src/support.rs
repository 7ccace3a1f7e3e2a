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
        self.fill_with(keys, pairs, |pair| pair.0, |pair| pair.1)
    }

    /// What lies beyond the items of the last key is left from earlier.
    #[inline]
    pub fn fill_with<S>(
        &mut self,
        keys: usize,
        sources: &[S],
        key: impl Fn(&S) -> u32,
        item: impl Fn(&S) -> T,
    ) {
        reset(&mut self.starts, keys + 1, 0);
        let Some(any) = sources.first() else { return };
        self.items.resize(self.items.len().max(sources.len()), item(any));
        let (starts, items, mut end) = (&mut self.starts[..], &mut self.items[..], 0);
        sources.iter().for_each(|own| starts[key(own) as usize] += 1);
        for start in &mut *starts {
            end += *start;
            *start = end;
        }
        for own in sources.iter().rev() {
            let start = &mut starts[key(own) as usize];
            *start -= 1;
            items[*start as usize] = item(own);
        }
    }

    /// That of the keys from the first to the last.
    #[inline]
    pub fn ranges(&self, first: u32, last: u32) -> Range<u32> {
        self.starts[first as usize]..self.starts[last as usize + 1]
    }

    #[inline]
    pub fn range(&self, key: u32) -> Range<u32> {
        self.ranges(key, key)
    }

    #[inline]
    pub fn of(&self, key: u32) -> &[T] {
        &self.items[span(&self.range(key))]
    }
}

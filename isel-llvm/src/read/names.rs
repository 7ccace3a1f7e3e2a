//! Finds the local value or label that a name stands for.

use super::Name;
use crate::body::{LocalId, NONE};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const INITIAL_BUCKETS: usize = 256;

#[derive(Default)]
pub struct Names<'a> {
    /// Numbers may have gaps, so only those below this limit index `numbered`.
    dense_limit: u32,
    numbered: Vec<LocalId>,
    others: Vec<(Name<'a>, LocalId)>,
    /// The hash and the position of each of `others`, open-addressed and at most half full.
    buckets: Vec<(u32, u32)>,
}

impl<'a> Names<'a> {
    pub fn restart(&mut self, body_bytes: u32) {
        self.numbered.clear();
        self.others.clear();
        self.buckets.clear();
        self.dense_limit = body_bytes;
    }

    /// It holds [`NONE`] if the name is new.
    #[inline(always)]
    pub fn slot(&mut self, name: &Name<'a>) -> &mut LocalId {
        match *name {
            Name::Number(number) if (number as usize) < self.numbered.len() => {
                &mut self.numbered[number as usize]
            }
            _ => self.other_slot(name),
        }
    }

    #[inline(never)]
    fn other_slot(&mut self, name: &Name<'a>) -> &mut LocalId {
        if let Name::Number(number) = *name
            && number < self.dense_limit
        {
            let length = number.saturating_add(64).min(self.dense_limit);
            self.numbered.resize(length as usize, NONE);
            return &mut self.numbered[number as usize];
        }
        if 2 * self.others.len() >= self.buckets.len() {
            self.grow();
        }
        let hash = hash(name);
        let bucket = self.find(hash, |position| self.others[position as usize].0 == *name);
        if self.buckets[bucket].1 == NONE {
            self.buckets[bucket] = (hash, self.others.len() as u32);
            self.others.push((name.clone(), NONE));
        }
        &mut self.others[self.buckets[bucket].1 as usize].1
    }

    /// The bucket of a name, or the empty one where it belongs.
    #[inline]
    fn find(&self, hash: u32, is_name: impl Fn(u32) -> bool) -> usize {
        let mask = self.buckets.len() - 1;
        let mut bucket = hash as usize & mask;
        loop {
            let (own, position) = self.buckets[bucket];
            if position == NONE || (own == hash && is_name(position)) {
                return bucket;
            }
            bucket = (bucket + 1) & mask;
        }
    }

    fn grow(&mut self) {
        let size = (2 * self.buckets.len()).max(INITIAL_BUCKETS);
        let old = std::mem::replace(&mut self.buckets, vec![(0, NONE); size]);
        for entry in old.into_iter().filter(|entry| entry.1 != NONE) {
            let bucket = self.find(entry.0, |_| false);
            self.buckets[bucket] = entry;
        }
    }

    pub fn all(&self) -> impl Iterator<Item = (Name<'a>, LocalId)> {
        let numbered = (0..).map(Name::Number).zip(self.numbered.iter().copied());
        numbered.chain(self.others.iter().cloned()).filter(|entry| entry.1 != NONE)
    }

    pub fn name_of(&self, id: LocalId) -> Option<Name<'a>> {
        let number = self.numbered.iter().position(|&known| known == id);
        let other = || self.others.iter().find(|entry| entry.1 == id).map(|entry| entry.0.clone());
        number.map(|number| Name::Number(number as u32)).or_else(other)
    }
}

/// Compilers number the names that they make, as in `%add17`. Those that differ only in their last
/// digit get neighbouring buckets, which spares a huge function most misses of the cache.
#[inline]
fn hash(name: &Name) -> u32 {
    match name {
        Name::Number(number) => FxBuildHasher.hash_one(number) as u32,
        Name::Text(text) => match text.split_last() {
            Some((&last, stem)) => (FxBuildHasher.hash_one(stem) as u32).wrapping_add(last as u32),
            None => 0,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_keeps_its_own_slot_as_the_table_grows() {
        let text = |number| Name::Text(format!("v{number}").into_bytes().into());
        let all: Vec<Name> = (0..3000).flat_map(|n| [text(n), Name::Number(7 * n)]).collect();
        let mut names = Names::default();
        for _ in 0..2 {
            names.restart(1000);
            for (id, name) in (0..).zip(&all) {
                assert_eq!(std::mem::replace(names.slot(name), id), NONE);
            }
            for (id, name) in (0..).zip(&all) {
                assert_eq!(*names.slot(name), id);
            }
        }
    }
}

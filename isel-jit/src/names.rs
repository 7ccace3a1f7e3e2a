//! The names that later modules can use.

use crate::mapped::Mapped;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

#[derive(Clone)]
pub struct Export {
    pub address: u64,
    /// None for what the host provides.
    pub owner: Option<Arc<Mapped>>,
}

/// What takes one export back.
pub struct Receipt(Arc<[u8]>, u64);

#[derive(Default)]
pub struct Names {
    /// The exports of each name, by their age.
    exports: HashMap<Arc<[u8]>, BTreeMap<u64, Export>>,
    count: u64,
}

impl Names {
    pub fn add(&mut self, name: &[u8], export: Export) -> Receipt {
        let name = Arc::from(name);
        self.count += 1;
        self.exports.entry(Arc::clone(&name)).or_default().insert(self.count, export);
        Receipt(name, self.count)
    }

    pub fn remove(&mut self, Receipt(name, age): &Receipt) {
        let Some(exports) = self.exports.get_mut(name) else { return };
        exports.remove(age);
        if exports.is_empty() {
            self.exports.remove(name);
        }
    }

    pub fn newest(&self, name: &[u8]) -> Option<&Export> {
        self.exports.get(name)?.values().next_back()
    }
}

//! Gives equal values one number.

use std::collections::HashMap;
use std::hash::Hash;

pub struct Numbering<T> {
    numbers: HashMap<T, usize>,
    pub values: Vec<T>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Numbering { numbers: HashMap::new(), values: Vec::new() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub fn of(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }

    /// The arms of a `match` on the numbers.
    pub fn arms(&self, body: impl Fn(&T) -> String) -> String {
        let arm = |(number, value)| format!("{number} => {{ {} }}\n", body(value));
        self.values.iter().enumerate().map(arm).collect()
    }
}

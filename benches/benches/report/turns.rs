//! Contenders that take turns within this process, and the spread of their ratios.

use crate::cost::median;
use std::time::Duration;

/// The order of `N` contenders in a turn. Each is first, and follows each other, equally often.
pub fn order<const N: usize>(turn: usize) -> [usize; N] {
    let is_reversed = turn / N % 2 == 1;
    std::array::from_fn(|place| (turn + if is_reversed { N - 1 - place } else { place }) % N)
}

/// What each contender took in each round. The first is isel.
pub struct Rounds<const N: usize>(pub Vec<[Duration; N]>);

impl<const N: usize> Rounds<N> {
    pub fn seconds(&self, contender: usize) -> f64 {
        median(self.0.iter().map(|round| round[contender].as_secs_f64()))
    }

    /// A contender's time over isel's in the same round: the median, and the quartiles.
    pub fn ratio(&self, contender: usize) -> String {
        let mut ratios: Vec<_> =
            self.0.iter().map(|round| round[contender].div_duration_f64(round[0])).collect();
        ratios.sort_by(f64::total_cmp);
        let [low, middle, high] = [1, 2, 3].map(|quarter| ratios[ratios.len() * quarter / 4]);
        format!("{middle:.2}× ({low:.2} to {high:.2})")
    }
}

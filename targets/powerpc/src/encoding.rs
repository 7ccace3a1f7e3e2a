//! How conditions are written.

use isel_core::conditions::orders;
use isel_core::{Cond, Const};

/// The orders in which a branch for `cond` is taken. One that tests for a clear bit also takes the
/// unordered.
pub fn taken(cond: Cond) -> i64 {
    let orders = orders(cond);
    orders | i64::from(orders.count_ones() == 2)
}

/// The number of the test of one bit of a condition register, which holds in one order or in three.
pub fn predicate(orders: Const) -> i64 {
    let is_set = orders.count_ones() == 1;
    let tested = if is_set { orders } else { orders ^ 15 };
    let bit = [3, 1, 0, 2][tested.trailing_zeros() as usize];
    bit << 5 | if is_set { 12 } else { 4 }
}

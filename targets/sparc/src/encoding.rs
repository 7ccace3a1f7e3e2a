//! How conditions are written.

use isel_core::Const;

/// The number of an integer condition, from its `nzcv` code.
pub fn integer_condition(code: Const) -> i64 {
    [1, 9, 13, 5, 6, 14, 7, 15, 12, 4, 11, 3, 10, 2][code.unsigned() as usize]
}

/// The number of a float condition, from the orders in which it holds.
pub fn float_condition(orders: Const) -> i64 {
    16 + [0, 7, 6, 5, 4, 3, 2, 1, 9, 10, 11, 12, 13, 14, 15][orders.unsigned() as usize]
}

//! Which constants fit in an instruction, and how they are written.

use isel_core::Const;

/// Whether it is eight bits, rotated by an even amount.
pub fn is_rotated_byte(value: Const) -> bool {
    (0..16).any(|half| (value.unsigned() as u32).rotate_left(2 * half) < 256)
}

/// An offset as a size and a bit for subtracting it.
pub fn sign_and_size(offset: i64) -> i64 {
    i64::from(offset < 0) << 8 | offset.abs()
}

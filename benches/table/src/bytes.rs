//! How numbers are written in the table, and read from it.

#![allow(unsafe_code)]

use crate::opcodes::SLOTS;
use std::mem::MaybeUninit;

const SKIP_BYTES: usize = 3;

pub trait Encode {
    fn small(&mut self, value: usize);
    fn number(&mut self, value: u64);
    fn signed(&mut self, value: i64);
    /// Leaves room for a skip, and says where it ends.
    fn open_skip(&mut self) -> usize;
    /// Makes that skip lead to what is written next.
    fn close_skip(&mut self, end: usize);
}

impl Encode for Vec<u8> {
    fn small(&mut self, value: usize) {
        assert!(value < SLOTS, "{value} is too large for a slot or a count");
        self.push(value as u8);
    }

    fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn signed(&mut self, value: i64) {
        self.number((value << 1 ^ value >> 63) as u64);
    }

    fn open_skip(&mut self) -> usize {
        self.extend([0; SKIP_BYTES]);
        self.len()
    }

    fn close_skip(&mut self, end: usize) {
        let skip = self.len() - end;
        assert!(skip >> (8 * SKIP_BYTES) == 0, "the table is too large");
        self[end - SKIP_BYTES..end].copy_from_slice(&skip.to_le_bytes()[..SKIP_BYTES]);
    }
}

/// A place in a [`Table`](crate::Table), whose promise makes reading safe.
#[derive(Clone, Copy)]
pub struct Reader(*const u8);

impl Reader {
    #[inline(always)]
    pub fn at(bytes: &'static [u8], offset: usize) -> Reader {
        Reader(bytes.as_ptr().wrapping_add(offset))
    }

    #[inline(always)]
    pub fn after(self, bytes: usize) -> Reader {
        Reader(self.0.wrapping_add(bytes))
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self) -> [u8; N] {
        // SAFETY: a program reads only what its encoder wrote, and the table ends in a spare byte.
        let bytes = unsafe { self.0.cast::<[u8; N]>().read() };
        *self = self.after(N);
        bytes
    }

    #[inline(always)]
    pub fn byte(&mut self) -> u8 {
        self.take::<1>()[0]
    }

    #[inline(always)]
    pub fn two_bytes(&mut self) -> u16 {
        u16::from_le_bytes(self.take())
    }

    #[inline(always)]
    pub fn four_bytes(&mut self) -> u32 {
        u32::from_le_bytes(self.take())
    }

    #[inline(always)]
    pub fn skip(&mut self) -> usize {
        let skip = { *self }.four_bytes() & 0xff_ffff;
        *self = self.after(SKIP_BYTES);
        skip as usize
    }

    #[inline(always)]
    pub fn number(&mut self) -> u64 {
        let mut byte = self.byte();
        let (mut value, mut shift) = (byte as u64 & 0x7f, 0);
        while byte >= 0x80 {
            (byte, shift) = (self.byte(), shift + 7);
            value |= (byte as u64 & 0x7f) << shift;
        }
        value
    }

    #[inline(always)]
    pub fn signed(&mut self) -> i64 {
        let folded = self.number();
        (folded >> 1) as i64 ^ -(folded as i64 & 1)
    }
}

/// A list that costs nothing to make, for the programs of a [`Table`](crate::Table).
pub struct Slots<T>([MaybeUninit<T>; SLOTS]);

impl<T: Copy> Slots<T> {
    #[inline(always)]
    pub fn new() -> Self {
        Slots([const { MaybeUninit::uninit() }; SLOTS])
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, value: T) {
        // SAFETY: the encoders refuse a program that needs more slots.
        unsafe { self.0.get_unchecked_mut(slot).write(value) };
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> T {
        // SAFETY: a program reads only slots that it has set.
        unsafe { self.0.get_unchecked(slot).assume_init() }
    }

    #[inline(always)]
    pub fn first(&self, count: usize) -> &[T] {
        // SAFETY: as for `get`.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), count) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_they_were_written() {
        let values = [0, 1, -1, 63, 64, -64, -65, 1 << 20, i64::MAX, i64::MIN];
        let mut bytes = Vec::new();
        values.iter().for_each(|&value| bytes.signed(value));
        assert_eq!(bytes[..6], [0, 2, 1, 126, 0x80, 1]);
        let mut reader = Reader::at(bytes.leak(), 0);
        assert_eq!(values.map(|_| reader.signed()), values);
    }
}

//! Hands out the registers, stack slots and positions of a convention, from the first on.

use crate::target::Register;
use crate::target::convention::{Bank, ConventionInfo};
use isel_ops::Type;
use isel_ops::convention::Switches;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

pub(super) const MAX_STACK_BYTES: i64 = 1 << 30;

/// Where one register-sized piece of a value passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Register(Register),
    /// Bytes from the stack pointer at the call. One of the `words` may stand for that slot.
    Stack(i32),
    /// The operand of the call, or its result, that has this number.
    Position(u32),
    /// Bytes into the caller's buffer of unnamed arguments.
    Buffer(u32),
}

impl Place {
    #[inline]
    pub fn register(self) -> Option<Register> {
        if let Place::Register(register) = self { Some(register) } else { None }
    }
}

/// The places of the arguments or of the results, and what is still free.
pub(super) struct Places {
    /// One for each piece, in order.
    pub list: SmallVec<[Place; 8]>,
    pub uses: SmallVec<[BankUse; 4]>,
    stack_start: i64,
    stack_end: i64,
    /// The largest alignment of anything on the stack.
    pub stack_align: u32,
    /// The offset of the first of the `words` that is free.
    next_word: i64,
    pub positions: u32,
    pub buffer_end: i64,
    pub buffer_align: u32,
    info: &'static ConventionInfo,
    banks: &'static [Bank],
    /// The banks that the value at hand may use. Those for `inreg` follow the others.
    pub open: Range<usize>,
    /// The value at hand has no bank for its vectors.
    pub skips_vector_banks: bool,
}

/// What is gone of a bank, in registers of its first row.
#[derive(Clone, Copy, Default)]
pub(super) struct BankUse {
    /// How many are taken or skipped.
    pub taken: usize,
    /// Those that were skipped, and can be filled later.
    skipped: u64,
}

/// A bank, and its registers for one type.
pub(super) type Row = (usize, &'static [Register]);

fn aligned(offset: i64, align: u32) -> i64 {
    (offset + align as i64 - 1) & -(align as i64)
}

/// A bit for each register of a first row before this one.
fn below(end: usize) -> u64 {
    !u64::MAX.unbounded_shl(end as u32)
}

/// The same, for those that lie in `count` registers of a row whose each takes `step` of them.
fn run(first: usize, count: usize, step: usize) -> u64 {
    below((first + count) * step) & !below(first * step)
}

impl Places {
    #[inline]
    pub fn new(info: &'static ConventionInfo, banks: &'static [Bank], stack_start: u32) -> Places {
        Places {
            list: SmallVec::new(),
            uses: smallvec![BankUse::default(); banks.len() + info.inreg.len()],
            stack_start: stack_start as i64,
            stack_end: stack_start as i64,
            stack_align: 1,
            next_word: info.first_word() as i64,
            positions: 0,
            buffer_end: 0,
            buffer_align: 1,
            info,
            banks,
            open: 0..banks.len(),
            skips_vector_banks: false,
        }
    }

    pub fn uses_stack(&self) -> bool {
        self.stack_end > self.stack_start
    }

    pub fn is_too_large(&self) -> bool {
        self.stack_end.max(self.buffer_end) > MAX_STACK_BYTES
    }

    pub fn stack_end(&self) -> u32 {
        aligned(self.stack_end, self.info.slot).min(MAX_STACK_BYTES) as u32
    }

    /// Where a further argument would lie if no bank took it.
    pub fn next_offset(&self) -> i32 {
        if self.uses_stack() { self.stack_end() as i32 } else { self.next_word as i32 }
    }

    pub fn free_words(&self) -> usize {
        ((self.stack_start - self.next_word).max(0) / self.info.slot as i64) as usize
    }

    #[inline]
    fn bank(&self, index: usize) -> Bank {
        self.banks.get(index).unwrap_or_else(|| &self.info.inreg[index - self.banks.len()])
    }

    /// A vector without a row takes that of a float or vector of its size.
    #[inline]
    pub fn row(&self, ty: Type) -> Option<Row> {
        if ty.is_vector() && self.skips_vector_banks {
            return None;
        }
        self.find_row(|held| held == ty).or_else(|| {
            self.find_row(|held| ty.is_vector() && !held.is_int() && held.bits() == ty.bits())
        })
    }

    #[inline]
    fn find_row(&self, suits: impl Fn(Type) -> bool) -> Option<Row> {
        self.open.clone().find_map(|index| {
            self.bank(index).iter().find(|row| suits(row.0)).map(|row| (index, row.1))
        })
    }

    /// How many registers of its bank's first row one of this row takes.
    #[inline]
    fn step(&self, (bank, row): Row) -> usize {
        let all = self.bank(bank)[0].1.len();
        if all == row.len() { 1 } else { (all / row.len().max(1)).max(1) }
    }

    /// The registers of a row that follow the last one taken.
    pub fn rest(&self, row: Row) -> &'static [Register] {
        row.1.get(self.uses[row.0].taken.div_ceil(self.step(row))..).unwrap_or_default()
    }

    /// How many registers of a row can still be taken.
    pub fn free(&self, row: Row) -> usize {
        let (step, rest, skipped) =
            (self.step(row), self.rest(row).len(), self.uses[row.0].skipped);
        let is_skipped = |index: &usize| run(*index, 1, step) & !skipped == 0;
        rest + if skipped == 0 { 0 } else { (0..row.1.len() - rest).filter(is_skipped).count() }
    }

    /// Leaves the next register for this type unused.
    pub fn skip(&mut self, ty: Type) {
        match self.row(ty) {
            Some(row) => self.take_before(row, row.1.len() - self.rest(row).len() + 1),
            None => self.next_word = self.stack_start.min(self.next_word + self.info.slot as i64),
        }
    }

    fn take_before(&mut self, row: Row, end: usize) {
        let end = end.min(row.1.len()) * self.step(row);
        self.uses[row.0].taken = self.uses[row.0].taken.max(end);
    }

    /// Takes a given register, and those before it in its bank or among the words.
    pub fn take_register(&mut self, register: Register) {
        let index_in = |row: &[Register]| row.iter().position(|&listed| listed == register);
        for bank in 0..self.banks.len() {
            for &(_, row) in self.banks[bank] {
                if let Some(index) = index_in(row) {
                    self.take_before((bank, row), index + 1);
                    self.uses[bank].skipped &= !run(index, 1, self.step((bank, row)));
                }
            }
        }
        if let Some(index) = index_in(self.info.words) {
            let end = self.info.first_word() as i64 + (index as i64 + 1) * self.info.slot as i64;
            self.next_word = self.next_word.max(end);
        }
        self.list.push(Place::Register(register));
    }

    /// Takes `count` registers in a row, from a multiple of `align` on. If there are none, the
    /// bank is closed.
    #[inline]
    pub fn take(&mut self, (bank, row): Row, count: usize, align: usize) -> bool {
        let (step, BankUse { taken, skipped }) = (self.step((bank, row)), self.uses[bank]);
        let mut first = if step == 1 { taken } else { taken.div_ceil(step) };
        first = (first + align - 1) & !(align - 1);
        if self.info.has(Switches::BACKFILL) {
            let run = |first: usize| run(first, count, step);
            let free = skipped | !below(taken);
            first = (0..first).find(|&earlier| run(earlier) & !free == 0).unwrap_or(first);
            self.uses[bank].skipped = free & !run(first) & below(taken.max((first + count) * step));
        }
        let Some(registers) = row.get(first..first + count) else {
            self.uses[bank] = BankUse { taken: self.bank(bank)[0].1.len(), skipped: 0 };
            return false;
        };
        self.uses[bank].taken = taken.max((first + count) * step);
        registers.iter().for_each(|&register| self.list.push(Place::Register(register)));
        true
    }

    pub fn on_stack(&mut self, size: u64, align: u32) -> i64 {
        let offset = aligned(self.stack_end, align.max(self.info.slot));
        self.stack_end = (offset + aligned(size as i64, self.info.slot)).min(2 * MAX_STACK_BYTES);
        self.stack_align = self.stack_align.max(align);
        offset
    }

    /// Among the `words`, and going on into the stack while that is empty.
    pub fn in_words(&mut self, size: u64, align: u32) -> i64 {
        let start = aligned(self.next_word, align.max(self.info.slot));
        let end = start + aligned(size as i64, self.info.slot);
        self.next_word = self.stack_start;
        if start < self.stack_start && (end <= self.stack_start || !self.uses_stack()) {
            (self.next_word, self.stack_end) = (end.min(self.stack_start), self.stack_end.max(end));
            return start;
        }
        self.on_stack(size, align)
    }

    pub fn align_buffer(&mut self, align: u32) {
        self.buffer_end = aligned(self.buffer_end, align.max(self.info.slot));
        self.buffer_align = self.buffer_align.max(align);
    }

    /// Places `count` pieces of `size` bytes side by side in the buffer.
    pub fn in_buffer(&mut self, size: u32, count: usize, align: u32) {
        self.align_buffer(align);
        for _ in 0..count {
            self.list.push(Place::Buffer(self.buffer_end as u32));
            self.buffer_end = (self.buffer_end + size as i64).min(2 * MAX_STACK_BYTES);
        }
    }

    fn lay_out(&mut self, start: i64, ty: Type, pieces: Range<usize>) {
        let offset = |piece: usize| (start + piece as i64 * ty.bytes() as i64) as i32;
        self.list.extend(pieces.map(|piece| Place::Stack(offset(piece))));
    }

    /// Places pieces that lie side by side. `align` is for memory, and `even` for registers.
    #[inline]
    pub fn group(&mut self, ty: Type, count: usize, align: u32, even: bool) {
        let size = ty.bytes() as u64 * count as u64;
        match self.row(ty) {
            _ if self.info.has(Switches::BY_POSITION) => {
                let end = self.positions.saturating_add(count as u32);
                self.list.extend((self.positions..end).map(Place::Position));
                self.positions = end;
            }
            Some(row) if self.info.has(Switches::SHADOWED) => {
                let start = self.in_words(size, align);
                let taken = (0..count).take_while(|_| self.take(row, 1, 1)).count();
                self.lay_out(start, ty, taken..count);
            }
            Some(row) if self.take(row, count, 1 + even as usize) => {}
            row => {
                let skips_words = row.is_some() && !self.info.has(Switches::OVERFLOW_TO_WORDS);
                let place = if skips_words { Self::on_stack } else { Self::in_words };
                let start = place(self, size, align);
                self.lay_out(start, ty, 0..count);
            }
        }
    }
}

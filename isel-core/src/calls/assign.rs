//! Where a calling convention puts each argument and result.

use super::CallLowering;
use crate::target::convention::{Bank, ConventionInfo, ResultAddress};
use crate::target::{Parameter, Passing, Register, Signature};
use isel_ops::Type;
use isel_ops::convention::Switches;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

const MAX_STACK_BYTES: i64 = 1 << 30;
/// WebAssembly's limit.
const MAX_POSITIONS: usize = 1000;
/// The members of a struct that `whole_structs` keeps together.
const MAX_STRUCT_MEMBERS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    /// In a convention by position, its number is the position.
    Register(Register),
    /// Bytes from the stack pointer at the call. One of the `words` may stand for that slot.
    Stack(i32),
}

/// The places of a list of values: one for each register-sized piece, in order.
pub(super) struct Assignment {
    pub places: SmallVec<[Place; 8]>,
    /// For each bank, how many registers of its first row are taken or skipped.
    pub taken: SmallVec<[usize; 4]>,
    /// The registers of a first row that were skipped, and can be filled later.
    skipped: u64,
    stack_start: i64,
    stack_end: i64,
    /// The offset of the first of the `words` that is free.
    next_word: i64,
    info: &'static ConventionInfo,
    banks: &'static [Bank],
    /// The banks that the value at hand may use.
    open: Range<usize>,
}

/// A bank, and its registers for one type.
type Row = (usize, &'static [Register]);

fn aligned(offset: i64, align: u32) -> i64 {
    (offset + align as i64 - 1) & -(align as i64)
}

impl Assignment {
    fn new(info: &'static ConventionInfo, banks: &'static [Bank], stack_start: u32) -> Assignment {
        Assignment {
            places: SmallVec::new(),
            taken: smallvec![0; banks.len() + info.inreg.len()],
            skipped: 0,
            stack_start: stack_start as i64,
            stack_end: stack_start as i64,
            next_word: info.first_word() as i64,
            info,
            banks,
            open: 0..banks.len(),
        }
    }

    pub fn uses_stack(&self) -> bool {
        self.stack_end > self.stack_start
    }

    pub fn stack_end(&self) -> u32 {
        aligned(self.stack_end, self.info.slot).min(MAX_STACK_BYTES) as u32
    }

    /// Where a further argument would lie if no bank took it.
    pub fn next_offset(&self) -> i32 {
        if self.uses_stack() { self.stack_end() as i32 } else { self.next_word as i32 }
    }

    /// Those for `inreg` follow the others.
    #[inline]
    fn bank(&self, index: usize) -> Bank {
        self.banks.get(index).unwrap_or_else(|| &self.info.inreg[index - self.banks.len()])
    }

    #[inline]
    fn row(&self, ty: Type) -> Option<Row> {
        let find = |suits: &dyn Fn(Type) -> bool| {
            let mut banks = self.open.clone().map(|index| (index, self.bank(index)));
            banks.find_map(|(index, bank)| {
                bank.iter().find(|row| suits(row.0)).map(|row| (index, row.1))
            })
        };
        find(&|own| own == ty)
            .or_else(|| find(&|own| ty.is_vector() && !own.is_int() && own.bits() == ty.bits()))
    }

    /// Takes `count` registers in a row, from a multiple of `align` on. If there are none, the
    /// bank is closed.
    #[inline]
    fn take(&mut self, (bank, row): Row, count: usize, align: usize) -> bool {
        let (all, taken) = (self.bank(bank)[0].1.len(), self.taken[bank]);
        let step = if all == row.len() { 1 } else { (all / row.len().max(1)).max(1) };
        let mut first = taken.div_ceil(step).next_multiple_of(align);
        if self.info.has(Switches::BACKFILL) {
            let below = |end: usize| !u64::MAX.unbounded_shl(end as u32);
            let run = |first: usize| below((first + count) * step) & !below(first * step);
            let free = self.skipped | !below(taken);
            first = (0..first).find(|&own| run(own) & !free == 0).unwrap_or(first);
            self.skipped = free & !run(first) & below(taken.max((first + count) * step));
        }
        let Some(registers) = row.get(first..first + count) else {
            (self.taken[bank], self.skipped) = (all, 0);
            return false;
        };
        self.taken[bank] = taken.max((first + count) * step);
        self.places.extend(registers.iter().map(|&register| Place::Register(register)));
        true
    }

    fn on_stack(&mut self, size: u64, align: u32) -> i64 {
        let offset = aligned(self.stack_end, align.max(self.info.slot));
        self.stack_end = (offset + aligned(size as i64, self.info.slot)).min(2 * MAX_STACK_BYTES);
        offset
    }

    /// Among the `words`, and going on into the stack while that is empty.
    fn in_words(&mut self, size: u64, align: u32) -> i64 {
        let start = aligned(self.next_word, align.max(self.info.slot));
        let end = start + aligned(size as i64, self.info.slot);
        self.next_word = self.stack_start;
        if start < self.stack_start && (end <= self.stack_start || !self.uses_stack()) {
            (self.next_word, self.stack_end) = (end.min(self.stack_start), self.stack_end.max(end));
            return start;
        }
        self.on_stack(size, align)
    }

    fn lay_out(&mut self, start: i64, ty: Type, pieces: Range<usize>) {
        let offset = |piece: usize| (start + piece as i64 * ty.bytes() as i64) as i32;
        self.places.extend(pieces.map(|piece| Place::Stack(offset(piece))));
    }

    /// Places pieces that lie side by side. `align` is for memory, and `even` for registers.
    #[inline]
    fn group(&mut self, ty: Type, count: usize, align: u32, even: bool) {
        let size = ty.bytes() as u64 * count as u64;
        match self.row(ty) {
            _ if self.info.has(Switches::BY_POSITION) => {
                let positions = self.places.len()..self.places.len() + count;
                self.places.extend(positions.map(|own| Place::Register(Register(own as u16))));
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

impl CallLowering<'_> {
    /// The type and number of the pieces in which a value passes.
    #[inline]
    pub(super) fn passed_shape(&mut self, info: &ConventionInfo, ty: Type) -> (Type, usize) {
        let is_split = || ty.is_vector() && !self.legalizer.legality.is_legal(ty);
        if (!info.refused.is_empty() && info.refused.contains(&ty.lane()))
            || (info.has(Switches::REFUSES_SPLIT_VECTORS) && is_split())
        {
            self.legalizer.graph.unsupported(format!(
                "{} cannot pass {ty} to or from a function",
                self.target().name()
            ));
        }
        match self.legalizer.register_shape(ty) {
            (_, 1) if info.has(Switches::WHOLE_WORDS) && ty.is_int() => {
                (self.legalizer.legality.word, 1)
            }
            shape => shape,
        }
    }

    /// What a value that passes on its own is aligned to in memory.
    fn passed_align(&self, info: &ConventionInfo, ty: Type, count: usize) -> u32 {
        let is_natural = info.words.is_empty()
            || info.has(Switches::EVEN_PAIRS)
            || (info.has(Switches::ALIGNED_VECTORS) && ty.is_vector());
        match () {
            _ if count > 1 && info.has(Switches::EVEN_PAIRS) => 2 * info.slot,
            _ if is_natural => ty.bytes().next_power_of_two().min(self.target().tables.stack_align),
            _ => info.slot,
        }
    }

    /// `hidden_result` puts the address of a result in memory before the parameters.
    pub(super) fn assign_arguments(
        &mut self,
        info: &'static ConventionInfo,
        signature: &Signature,
        hidden_result: bool,
    ) -> Assignment {
        let mut assignment = Assignment::new(info, info.arguments, info.stack_offset);
        let (pointer, widest) = (self.legalizer.legality.pointer, self.target().tables.stack_align);
        let result_address = |assignment: &mut Assignment| match info.result_address {
            ResultAddress::FirstArgument => assignment.group(pointer, 1, info.slot, false),
            ResultAddress::Register(register) => assignment.places.push(Place::Register(register)),
            ResultAddress::Stack(offset) => assignment.places.push(Place::Stack(offset as i32)),
        };
        if hidden_result {
            result_address(&mut assignment);
        }
        let mut parameters = signature.parameters.iter().enumerate();
        while let Some((index, parameter)) = parameters.next() {
            let (ty, count) = self.passed_shape(info, parameter.ty);
            let is_unnamed = signature.variadic.is_some_and(|named| index >= named);
            let skips_banks = is_unnamed
                && (info.has(Switches::UNNAMED_SKIP_BANKS)
                    || (info.has(Switches::UNNAMED_VECTORS_SKIP_BANKS) && ty.is_vector()));
            assignment.open = match parameter.passing {
                Passing::InRegister if !info.has(Switches::IGNORES_INREG) => {
                    info.arguments.len()..info.arguments.len() + info.inreg.len()
                }
                _ if skips_banks => 0..0,
                _ => 0..info.arguments.len(),
            };
            match parameter.passing {
                Passing::ResultAddress { .. } if parameter.ty == pointer && !hidden_result => {
                    result_address(&mut assignment)
                }
                Passing::Copied { size, align } => {
                    let align = if info.words.is_empty() { align } else { align.min(widest) };
                    let least = match () {
                        _ if info.has(Switches::LONG_COPIES) => 2 * info.slot,
                        // Where arguments lie as they would in memory, an empty one takes no word.
                        _ if info.has(Switches::SHADOWED) => 0,
                        _ => 1,
                    };
                    let offset = assignment.in_words(size.max(least) as u64, align);
                    assignment.places.push(Place::Stack(offset as i32));
                }
                Passing::Members { length, align, is_array }
                    if keeps_together(info, ty, length, is_array) =>
                {
                    let length = 1 + parameters.by_ref().take(length as usize - 1).count();
                    assignment.group(ty, length * count, align.min(widest), false);
                }
                _ if count > 1 && info.has(Switches::EVEN_PAIRS) && !parameter.ty.is_vector() => {
                    let align = self.passed_align(info, ty, count);
                    assignment.group(ty, 2, align, true);
                    (2..count).for_each(|_| assignment.group(ty, 1, info.slot, false));
                }
                _ if count == 2
                    && info.has(Switches::UNNAMED_EVEN_PAIRS)
                    && (is_unnamed || assignment.next_word >= assignment.stack_start) =>
                {
                    assignment.group(ty, 2, 2 * info.slot, true)
                }
                _ => {
                    let align = self.passed_align(info, ty, 1);
                    (0..count).for_each(|_| assignment.group(ty, 1, align, false));
                }
            }
        }
        if assignment.stack_end > MAX_STACK_BYTES {
            self.legalizer.graph.unsupported("the arguments take more than 1 GiB of stack");
        } else if info.has(Switches::BY_POSITION) && assignment.places.len() > MAX_POSITIONS {
            self.legalizer
                .graph
                .unsupported(format!("a function may have {MAX_POSITIONS} parameters"));
        }
        assignment
    }

    /// The registers of the results, or `None` if they do not fit and so go through memory.
    pub(super) fn assign_results(
        &mut self,
        info: &'static ConventionInfo,
        results: &[Parameter],
    ) -> Option<Assignment> {
        let mut assignment = Assignment::new(info, info.results, 0);
        for result in results {
            let (ty, count) = self.passed_shape(info, result.ty);
            let fits = if info.has(Switches::BY_POSITION) {
                assignment.group(ty, count, 1, false);
                assignment.places.len() == 1
            } else {
                let row = assignment.row(ty)?;
                (0..count).all(|_| assignment.take(row, 1, 1))
            };
            if !fits || (!result.ty.is_vector() && result.ty.bits() > info.widest_direct) {
                return None;
            }
        }
        Some(assignment)
    }
}

fn keeps_together(info: &ConventionInfo, member: Type, length: u32, is_array: bool) -> bool {
    match is_array {
        _ if length == 0 => false,
        true => {
            info.has(Switches::WHOLE_ARRAYS) && (member.is_float() || member.bytes() >= info.slot)
        }
        false => {
            info.has(Switches::WHOLE_STRUCTS) && !member.is_int() && length <= MAX_STRUCT_MEMBERS
        }
    }
}

/// The offset and alignment of each result in memory, and their total size.
pub(super) fn result_layout(results: &[Parameter]) -> (Vec<(u64, u64)>, u64) {
    let mut end = 0u64;
    let place = |result: &Parameter| {
        let size = result.ty.bytes() as u64;
        let align = size.next_power_of_two().min(16);
        let offset = end.next_multiple_of(align);
        end = offset + size.next_multiple_of(align);
        (offset, align)
    };
    (results.iter().map(place).collect(), end)
}

//! Arguments whose first slots pass in the registers that a convention lists as its `words`.

use super::CallLowering;
use super::call::Outgoing;
use crate::graph::{Access, Value};
use crate::legalize::{Words, int_type};
use crate::target::convention::ConventionInfo;
use isel_ops::{Op, Type};

impl CallLowering<'_> {
    /// How far up its word a narrower value at this offset lies.
    fn shift_in_word(&self, info: &ConventionInfo, offset: i32, bytes: u32) -> i64 {
        let before = offset.rem_euclid(info.slot as i32) as u32;
        8 * if self.target().is_big_endian() { info.slot - before - bytes } else { before } as i64
    }

    /// Adds a piece that starts in one of the words. Its end may lie on the stack.
    pub(super) fn pass_in_words(
        &mut self,
        info: &ConventionInfo,
        outgoing: &mut Outgoing,
        offset: i32,
        piece: Value,
    ) {
        let (word, bytes) = (int_type(8 * info.slot), piece.ty.bytes());
        let mut bits = self.legalizer.convert(Op::BITCAST, int_type(piece.ty.bits()), piece);
        if bytes < info.slot {
            let widened = self.legalizer.convert(Op::ZEXT, word, bits);
            bits = self.legalizer.op_constant(
                Op::SHL,
                widened,
                self.shift_in_word(info, offset, bytes),
            );
        }
        let mut words = self.legalizer.registers_of(bits, Op::ANYEXT);
        self.legalizer.in_memory_order(&mut words);
        for (offset, part) in (offset..).step_by(info.slot as usize).zip(words) {
            let Some(register) = info.word_at(offset) else {
                outgoing.stack.push((offset, part));
                continue;
            };
            match outgoing.registers.last_mut().filter(|last| last.0 == register) {
                Some(last) => last.1 = self.legalizer.op(Op::OR, &[last.1, part]),
                None => outgoing.registers.push((register, part)),
            }
        }
    }

    /// Loads the bytes of a copied argument that pass in words, and gives their number.
    pub(super) fn copy_into_words(
        &mut self,
        info: &ConventionInfo,
        outgoing: &mut Outgoing,
        offset: i32,
        (source, access): (Value, Access),
        size: u32,
    ) -> u32 {
        let mut done = 0;
        while done < size && info.word_at(offset + done as i32).is_some() {
            let (bytes, address) =
                ((size - done).min(info.slot), self.legalizer.offset(source, done as u64));
            let piece = self.legalizer.load(int_type(8 * bytes), address, access.at(done as u64));
            self.pass_in_words(info, outgoing, offset + done as i32, piece);
            done += bytes;
        }
        done
    }

    /// The word at an offset, which is in a register or among the incoming arguments.
    pub(super) fn received_word(&mut self, info: &ConventionInfo, offset: i32) -> Value {
        let word = int_type(8 * info.slot);
        let Some(register) = info.word_at(offset) else { return self.load_argument(word, offset) };
        match self.entry().last_word {
            Some((last, value)) if last == register => value,
            _ => {
                let value = self.receive_register(info, word, register);
                self.entry_mut().last_word = Some((register, value));
                value
            }
        }
    }

    /// A piece that starts in one of the words.
    pub(super) fn receive_from_words(
        &mut self,
        info: &ConventionInfo,
        offset: i32,
        ty: Type,
    ) -> Value {
        let offsets = (offset..offset + ty.bytes() as i32).step_by(info.slot as usize);
        let mut words: Words = offsets.map(|offset| self.received_word(info, offset)).collect();
        self.legalizer.in_memory_order(&mut words);
        let bits = if ty.bytes() < info.slot {
            let shift = self.shift_in_word(info, offset, ty.bytes());
            let lowered = self.legalizer.op_constant(Op::SRL, words[0], shift);
            self.legalizer.convert(Op::TRUNC, int_type(ty.bits()), lowered)
        } else {
            self.legalizer.join(int_type(ty.bits()), &words)
        };
        self.legalizer.convert(Op::BITCAST, ty, bits)
    }

    /// Stores the words from `offset` on, as far as they cover `size` bytes. Gives their bytes.
    pub(super) fn save_words(
        &mut self,
        info: &ConventionInfo,
        offset: i32,
        size: u32,
        to: Value,
    ) -> u32 {
        let mut done = 0;
        while done < size && info.word_at(offset + done as i32).is_some() {
            let word = self.received_word(info, offset + done as i32);
            let address = self.legalizer.offset(to, done as u64);
            self.legalizer.store(word, address, Access::aligned(info.slot as u64));
            done += info.slot;
        }
        done
    }
}

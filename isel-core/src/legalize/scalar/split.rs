//! Integers that are wider than a register, word by word.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words, int_type};
use isel_ops::{Cond, Flags, Op, Type};
use smallvec::smallvec;

/// Multiplying takes work in the square of the width, so wider factors go through a loop.
const MAX_INLINE_PRODUCT_WORDS: usize = 16;

fn paired_if(holds: bool) -> Flags {
    if holds { Flags::PAIRED } else { Flags::NONE }
}

impl<A: Above> Legalizer<'_, A> {
    /// `None` if the operation needs a general expansion.
    pub(super) fn split_operation(
        &mut self,
        op: Op,
        operands: &[Value],
        extra: Extra,
    ) -> Option<Value> {
        let (a, ty) = (operands[0], operands[0].ty);
        let b = operands.get(1).copied().unwrap_or(a);
        let words = match op {
            Op::ICMP => return Some(self.compare_words(Cond::ALL[extra.code as usize], a, b)),
            Op::SDIV | Op::UDIV | Op::SREM | Op::UREM => return Some(self.divide_wide(op, a, b)),
            Op::CTPOP | Op::CTLZ | Op::CTTZ => return Some(self.count_bits(op, a)),
            Op::BSWAP | Op::BITREVERSE => return Some(self.reverse(op, a)),
            Op::MUL if self.register_shape(ty).1 > MAX_INLINE_PRODUCT_WORDS => {
                return Some(self.multiply_in_loop(a, b));
            }
            Op::CLMUL => return Some(self.multiply_without_carries(a, b)),
            Op::SHL | Op::SRL | Op::SRA => self.shift_words(op, a, b),
            Op::AND | Op::OR | Op::XOR | Op::ADD | Op::SUB | Op::MUL => {
                let (a, b) = (self.registers_of(a, Op::ANYEXT), self.registers_of(b, Op::ANYEXT));
                match op {
                    Op::ADD | Op::SUB => self.add_words(op, &a, &b),
                    Op::MUL => self.multiply_words(&a, &b),
                    _ => a.iter().zip(&b).map(|(&a, &b)| self.op(op, &[a, b])).collect(),
                }
            }
            _ => return None,
        };
        Some(self.join(ty, &words))
    }

    /// Adds or subtracts, with carries.
    fn add_words(&mut self, op: Op, a: &[Value], b: &[Value]) -> Words {
        let overflow = if op == Op::ADD { Op::UADD_OVERFLOW } else { Op::USUB_OVERFLOW };
        let mut carry = self.int(Type::I1, 0);
        let mut words = Words::new();
        for (index, (&x, &y)) in a.iter().zip(b).enumerate() {
            let carried = self.convert(Op::ZEXT, x.ty, carry);
            let is_low =
                index == 0 && a.len() > 1 && self.graph.constant(y.node).is_none_or(|y| y != 0);
            let partial = self.op_with(op, paired_if(is_low), &[x, y]);
            words.push(self.op(op, &[partial, carried]));
            if index + 1 < a.len() {
                let carries = [self.op(overflow, &[x, y]), self.op(overflow, &[partial, carried])];
                carry = self.op(Op::OR, &carries);
            }
        }
        words
    }

    fn multiply_words(&mut self, a: &[Value], b: &[Value]) -> Words {
        if let ([x, _], [y, _], true) = (a, b, self.is_sign_extended(a) && self.is_sign_extended(b))
        {
            return smallvec![self.op(Op::MUL, &[*x, *y]), self.op(Op::MULHS, &[*x, *y])];
        }
        let count = a.len();
        let mut sum: Words = smallvec![self.int(a[0].ty, 0); count];
        for (row, &factor) in b.iter().enumerate() {
            for (op, start) in [(Op::MULHU, row + 1), (Op::MUL, row)] {
                let product = |(column, &word): (usize, &Value)| {
                    let has_high = op == Op::MUL && row + column + 1 < count;
                    self.op_with(op, paired_if(has_high), &[word, factor])
                };
                let products: Words = a[..count - start].iter().enumerate().map(product).collect();
                let added = self.add_words(Op::ADD, &sum[start..], &products);
                sum[start..].copy_from_slice(&added);
            }
        }
        sum
    }

    /// Whether the second of two words is the sign of the first.
    fn is_sign_extended(&self, words: &[Value]) -> bool {
        let high = self.graph.dag.node(words[1].node);
        let low = self.graph.dag.node(words[0].node);
        // Two signed shifts in a row have become one.
        let shifted = (low.op == Op::SRA).then_some(low.operands[0]);
        high.op == Op::SRA
            && (high.operands[0] == words[0].node || Some(high.operands[0]) == shifted)
            && self
                .graph
                .constant(high.operands[1])
                .is_some_and(|by| by == high.ty.bits() as i64 - 1)
    }

    /// One word of the second factor in each round.
    fn multiply_in_loop(&mut self, a: Value, b: Value) -> Value {
        let (word, count) = self.register_shape(a.ty);
        let initial = [self.int(a.ty, 0), a, b, self.int(word, count as i64)];
        self.repeat(&initial, |builder, state| {
            let words = builder.registers_of(state[1], Op::ANYEXT);
            let factor = builder.convert(Op::TRUNC, word, state[2]);
            let mut sum = builder.registers_of(state[0], Op::ANYEXT);
            for (op, start) in [(Op::MULHU, 1), (Op::MUL, 0)] {
                let products: Words =
                    words[..count - start].iter().map(|&x| builder.op(op, &[x, factor])).collect();
                let added = builder.add_words(Op::ADD, &sum[start..], &products);
                sum[start..].copy_from_slice(&added);
            }
            let left = builder.op_constant(Op::SUB, state[3], 1);
            let next = vec![
                builder.join(a.ty, &sum),
                builder.op_constant(Op::SHL, state[1], word.bits() as i64),
                builder.op_constant(Op::SRL, state[2], word.bits() as i64),
                left,
            ];
            (next, builder.compare_constant(Cond::Ne, left, 0))
        })[0]
    }

    /// One bit of the second factor in each round.
    fn multiply_without_carries(&mut self, a: Value, b: Value) -> Value {
        let zero = self.int(a.ty, 0);
        self.repeat(&[zero, a, b], |builder, state| {
            let is_set = builder.convert(Op::TRUNC, Type::I1, state[2]);
            let term = builder.select(is_set, state[1], zero);
            let left = builder.op_constant(Op::SRL, state[2], 1);
            let sum = builder.op(Op::XOR, &[state[0], term]);
            let next = vec![sum, builder.op_constant(Op::SHL, state[1], 1), left];
            (next, builder.compare_constant(Cond::Ne, left, 0))
        })[0]
    }

    fn shift_words(&mut self, op: Op, value: Value, amount: Value) -> Words {
        let (word, count) = self.register_shape(value.ty);
        let width = word.bits() as i64;
        let extension = match op {
            Op::SHL => Op::ANYEXT,
            Op::SRL => Op::ZEXT,
            _ => Op::SEXT,
        };
        let mut words = self.registers_of(value, extension);
        let fill = if op == Op::SRA {
            self.op_constant(Op::SRA, words[count - 1], width - 1)
        } else {
            self.int(word, 0)
        };
        // From here on, every shift moves words towards index 0.
        if op == Op::SHL {
            words.reverse();
        }
        let amount = self.registers_of(amount, Op::ANYEXT)[0];
        for step in (0..usize::BITS).map(|power| 1 << power).take_while(|&step| step < count) {
            let bit = self.op_constant(Op::AND, amount, step as i64 * width);
            let moves = self.compare_constant(Cond::Ne, bit, 0);
            for index in 0..count {
                words[index] = self.select(
                    moves,
                    words.get(index + step).copied().unwrap_or(fill),
                    words[index],
                );
            }
        }
        let within = self.op_constant(Op::AND, amount, width - 1);
        for index in 0..count {
            words[index] = match words.get(index + 1) {
                None => self.op(op, &[words[index], within]),
                Some(&next) if op == Op::SHL => self.op(Op::FSHL, &[words[index], next, within]),
                Some(&next) => self.op(Op::FSHR, &[next, words[index], within]),
            };
        }
        if op == Op::SHL {
            words.reverse();
        }
        words
    }

    fn compare_words(&mut self, cond: Cond, a: Value, b: Value) -> Value {
        let extension = if cond.is_signed() { Op::SEXT } else { Op::ZEXT };
        let (a, b) = (self.registers_of(a, extension), self.registers_of(b, extension));
        if matches!(cond, Cond::Eq | Cond::Ne) {
            let mut different = self.int(a[0].ty, 0);
            for (&x, &y) in a.iter().zip(&b) {
                let bits = self.op(Op::XOR, &[x, y]);
                different = self.op(Op::OR, &[different, bits]);
            }
            return self.compare_constant(cond, different, 0);
        }
        let top = a.len() - 1;
        // Where the low words of the bound cannot tip the answer, the top word decides.
        let neutral = if matches!(cond.unsigned(), Cond::Ult | Cond::Uge) { 0 } else { -1 };
        if b[..top]
            .iter()
            .all(|word| self.graph.constant(word.node).is_some_and(|known| known == neutral))
        {
            return self.compare(cond, a[top], b[top]);
        }
        let mut holds = self.compare(cond.unsigned(), a[0], b[0]);
        for index in 1..=top {
            let decides =
                self.compare(if index == top { cond } else { cond.unsigned() }, a[index], b[index]);
            let ties = self.compare(Cond::Eq, a[index], b[index]);
            holds = self.select(ties, holds, decides);
        }
        holds
    }

    fn count_bits(&mut self, op: Op, value: Value) -> Value {
        let mut words = self.registers_of(value, Op::ZEXT);
        let (word, top) = (words[0].ty, words.len() - 1);
        let spare = words.len() as u32 * word.bits() - value.ty.bits();
        if op == Op::CTTZ {
            if spare > 0 {
                words[top] = self.op_constant(Op::OR, words[top], 1 << (word.bits() - spare));
            }
            words.reverse();
        }
        // The word that is looked at last matters most.
        let mut total = self.op(op, &[words[0]]);
        for &next in &words[1..] {
            let own = self.op(op, &[next]);
            total = if op == Op::CTPOP {
                self.op(Op::ADD, &[total, own])
            } else {
                let beyond = self.op_constant(Op::ADD, total, word.bits() as i64);
                let is_zero = self.compare_constant(Cond::Eq, next, 0);
                self.select(is_zero, beyond, own)
            };
        }
        if op == Op::CTLZ {
            total = self.op_constant(Op::SUB, total, spare as i64);
        }
        self.convert(Op::ZEXT, value.ty, total)
    }

    fn reverse(&mut self, op: Op, value: Value) -> Value {
        let words: Words = self
            .registers_of(value, Op::ANYEXT)
            .iter()
            .rev()
            .map(|&word| self.op(op, &[word]))
            .collect();
        let padded = int_type(words.len() as u32 * words[0].ty.bits());
        let reversed = self.join(padded, &words);
        let lowered = self.op_constant(Op::SRL, reversed, (padded.bits() - value.ty.bits()) as i64);
        self.convert(Op::TRUNC, value.ty, lowered)
    }

    /// Two words have library functions; more go through a loop.
    fn divide_wide(&mut self, op: Op, a: Value, b: Value) -> Value {
        let signed = matches!(op, Op::SDIV | Op::SREM);
        if let Some(power) = self.constant_of(b).filter(|c| c.is_power_of_two() && !signed) {
            return match op {
                Op::UDIV => self.op_constant(Op::SRL, a, power.trailing_zeros() as i64),
                _ => self.op_constant(Op::AND, a, (power - 1).signed()),
            };
        }
        if self.register_shape(a.ty).1 == 2 && self.has_double_word_library() {
            let double = int_type(2 * self.legality.word.bits());
            let operands = [a, b]
                .map(|value| self.convert(if signed { Op::SEXT } else { Op::ZEXT }, double, value));
            let result = self.library_operation(op, double, &operands, 0);
            return self.convert(Op::TRUNC, a.ty, result);
        }
        let [dividend, divisor] =
            [a, b].map(|value| if signed { self.op(Op::ABS, &[value]) } else { value });
        let (quotient, remainder) = self.long_division(dividend, divisor);
        let (magnitude, sign) = match op {
            Op::UDIV => return quotient,
            Op::UREM => return remainder,
            Op::SDIV => (quotient, self.op(Op::XOR, &[a, b])),
            _ => (remainder, a),
        };
        let (is_negative, negated) =
            (self.compare_constant(Cond::Slt, sign, 0), self.negate(magnitude));
        self.select(is_negative, negated, magnitude)
    }

    /// One bit in each round. The dividend leaves at the top as the quotient enters at the bottom.
    fn long_division(&mut self, dividend: Value, divisor: Value) -> (Value, Value) {
        let ty = dividend.ty;
        let initial = [dividend, self.int(ty, 0), self.int(self.legality.word, ty.bits() as i64)];
        let end = self.repeat(&initial, |builder, state| {
            let incoming = builder.op_constant(Op::SRL, state[0], ty.bits() as i64 - 1);
            let doubled = builder.op_constant(Op::SHL, state[1], 1);
            let remainder = builder.op(Op::OR, &[doubled, incoming]);
            let fits = builder.compare(Cond::Uge, remainder, divisor);
            let reduced = builder.op(Op::SUB, &[remainder, divisor]);
            let quotient =
                [builder.op_constant(Op::SHL, state[0], 1), builder.convert(Op::ZEXT, ty, fits)];
            let left = builder.op_constant(Op::SUB, state[2], 1);
            let next =
                vec![builder.op(Op::OR, &quotient), builder.select(fits, reduced, remainder), left];
            (next, builder.compare_constant(Cond::Ne, left, 0))
        });
        (end[0], end[1])
    }
}

//! Integers that are narrower than a register.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words, int_type};
use isel_ops::{Cond, Const, Op, Type};

impl<A: Above> Legalizer<'_, A> {
    /// Fills the bits of a register above the low `bits` as `extension` says.
    pub(crate) fn extend_in(&mut self, register: Value, bits: u32, extension: Op) -> Value {
        let spare = register.ty.bits() - bits;
        match extension {
            _ if spare == 0 => register,
            Op::ZEXT => {
                let source = if (!self.graph.zeros(register.node)).fits_unsigned(bits) {
                    register.node
                } else {
                    self.low_bits(register.node, bits)
                };
                self.op_constant(
                    Op::AND,
                    self.graph.value(source),
                    Const::new(-1, bits).unsigned() as i64,
                )
            }
            Op::SEXT if self.graph.signs(register.node) > spare => register,
            Op::SEXT if bits == 1 && self.graph.is_boolean(register.node) => self.negate(register),
            Op::SEXT if matches!(bits, 8 | 16 | 32) => self.apply(
                Op::SEXT_IN,
                register.ty,
                &[register],
                Extra::payload(int_type(bits).to_raw() as u64),
            ),
            Op::SEXT => {
                let raised = self.op_constant(Op::SHL, register, spare as i64);
                self.op_constant(Op::SRA, raised, spare as i64)
            }
            _ => register,
        }
    }

    fn extended(&mut self, value: Value, extension: Op) -> Value {
        self.extend_in(self.register(value), value.ty.bits(), extension)
    }

    /// `None` if the operation needs a general expansion.
    pub(super) fn promoted_operation(
        &mut self,
        op: Op,
        operands: &[Value],
        extra: Extra,
    ) -> Option<Value> {
        use Op as O;
        let first = *operands.first()?;
        let (ty, bits) = (first.ty, first.ty.bits());
        let register = self.legality.register_type(ty)?;
        let spare = (register.bits() - bits) as i64;
        let extensions = match op {
            O::ICMP => {
                return Some(self.compare_promoted(
                    Cond::ALL[extra.code as usize],
                    first,
                    operands[1],
                ));
            }
            // A negative constant is a small immediate once it has its sign.
            O::ADD | O::SUB | O::MUL if self.graph.constant(operands[1].node).is_some() => {
                [O::ANYEXT, O::SEXT]
            }
            O::ADD | O::SUB | O::MUL | O::CLMUL | O::AND | O::OR | O::XOR => [O::ANYEXT; 2],
            O::CTTZ | O::BSWAP | O::BITREVERSE => [O::ANYEXT; 2],
            O::SHL => [O::ANYEXT, O::ZEXT],
            O::SRA => [O::SEXT, O::ZEXT],
            O::SRL | O::UDIV | O::UREM | O::UMIN | O::UMAX | O::CTPOP | O::CTLZ => [O::ZEXT; 2],
            O::SDIV | O::SREM | O::SMIN | O::SMAX | O::ABS => [O::SEXT; 2],
            _ => return None,
        };
        let mut registers: Words = operands
            .iter()
            .zip(extensions)
            .map(|(&value, how)| self.extended(value, how))
            .collect();
        if op == O::CTTZ {
            registers[0] = self.op_constant(O::OR, registers[0], 1 << bits);
        }
        let result = self.apply(op, register, &registers, Extra::default());
        let result = match op {
            O::CTLZ => self.op_constant(O::SUB, result, spare),
            O::BSWAP | O::BITREVERSE => self.op_constant(O::SRL, result, spare),
            _ => result,
        };
        Some(result.retype(ty))
    }

    fn compare_promoted(&mut self, cond: Cond, a: Value, b: Value) -> Value {
        // Extending both with their signs keeps the unsigned order too.
        let spare = self.register(a).ty.bits() - a.ty.bits();
        let has_sign = |value: Value| {
            self.graph.signs(value.node) > spare || self.graph.constant(value.node).is_some()
        };
        let is_negative = self.graph.zeros(a.node).signed() >= 0;
        let signed = cond.is_signed() || (has_sign(a) && has_sign(b) && is_negative);
        let [a, b] =
            [a, b].map(|value| self.extended(value, if signed { Op::SEXT } else { Op::ZEXT }));
        self.compare(cond, a, b)
    }

    /// Extends or truncates between any integer types.
    pub(super) fn resize_pieces(&mut self, op: Op, to: Type, value: Value) -> Value {
        let extension = if to.bits() > value.ty.bits() { op } else { Op::ANYEXT };
        let (register, count) = self.register_shape(to);
        let mut words = self.registers_of(value, extension);
        words.truncate(count);
        let last = words.len() - 1;
        words[last] = self.resize(extension, register, words[last]);
        if words.len() < count {
            let fill = match extension {
                Op::SEXT => self.op_constant(Op::SRA, words[last], register.bits() as i64 - 1),
                _ => self.int(register, 0),
            };
            words.resize(count, fill);
        }
        self.join(to, &words)
    }

    /// The high half of a product, from a product of twice the width.
    pub(crate) fn high_product_by_widening(&mut self, op: Op, a: Value, b: Value) -> Value {
        let (extension, shift) =
            if op == Op::MULHS { (Op::SEXT, Op::SRA) } else { (Op::ZEXT, Op::SRL) };
        let double = int_type(2 * a.ty.bits());
        let factors = [a, b].map(|factor| self.convert(extension, double, factor));
        let product = self.op(Op::MUL, &factors);
        let high = self.op_constant(shift, product, a.ty.bits() as i64);
        self.convert(Op::TRUNC, a.ty, high)
    }
}

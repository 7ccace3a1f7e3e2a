//! The methods of `Const`, `Known`, `Address`, `Cond`, `Type` and Rust's integers.

use super::{Int, Item, Read, Reader};
use crate::rules::logic::Logic;
use isel_ops::formula::Formula;
use isel_ops::meaning::{self, Domain, Operation, Value};
use isel_ops::{Cond, Flags, Op, Type};

impl<'a, D: Domain> Reader<'a, D> {
    pub(super) fn call(&mut self, path: &str, arguments: &'a [Formula]) -> Read<D> {
        let (owner, name) = path.split_once("::")?;
        if let ("Const", "new", [value, width]) = (owner, name, arguments) {
            let (value, width) = (self.int(value, Int::I64)?, self.int(width, Int::U32)?);
            let is = |own: &u32| {
                let differs = self.domain.is(Cond::Ne, &width, (*own).into());
                self.domain.is_zero(&differs)
            };
            let width = (1..=64).find(is)?;
            return Some(Item::Const(self.domain.resize(&value, width)));
        }
        let (ty, (first, rest)) = (Int::named(owner)?, arguments.split_first()?);
        if name == "from" {
            let value = self.item_or_i32(first)?;
            return Some(Item::Int(ty, self.cast(value, ty)?));
        }
        let receiver = Item::Int(ty, self.int(first, ty)?);
        self.method(name, receiver, rest)
    }

    pub(super) fn method(
        &mut self,
        name: &str,
        receiver: Item<D::Bits>,
        arguments: &'a [Formula],
    ) -> Read<D> {
        match receiver {
            Item::Const(bits) => self.of_const(name, bits, arguments),
            Item::Int(ty, bits) => self.of_int(name, ty, bits, arguments),
            Item::Known(bits, known) => {
                let zeros = self.domain.unless(&known, &bits);
                match name {
                    "zeros" => Some(Item::Const(zeros)),
                    "fits_unsigned" => {
                        let others = self.domain.not(&zeros);
                        self.of_const(name, others, arguments)
                    }
                    "fits_signed" => {
                        let fits = self.of_const(name, bits, arguments)?;
                        self.if_known(fits)
                    }
                    _ => None,
                }
            }
            Item::Address(bits) if name == "is_aligned" => {
                let (address, bytes) =
                    (self.domain.resize(&bits, 64), self.int(arguments.first()?, Int::U64)?);
                // What is known is a power of two, and so is each of its divisors.
                let below = self.domain.with(Op::ADD, &bytes, -1);
                let spare = self.domain.both(&address, &below);
                let is_aligned = self.domain.is(Cond::Eq, &spare, 0);
                self.if_known(Item::Truth(is_aligned))
            }
            Item::Cond(cond) => Some(match name {
                "inverse" => Item::Cond(cond.inverse()),
                "swapped" => Item::Cond(cond.swapped()),
                "unsigned" => Item::Cond(cond.unsigned()),
                "is_signed" => Item::Truth(self.domain.truth(cond.is_signed())),
                "is_float" => Item::Truth(self.domain.truth(cond.is_float())),
                _ => return None,
            }),
            Item::Type(ty) => self.of_type(name, ty),
            _ => None,
        }
    }

    /// The builder may fail to know what is true.
    fn if_known(&mut self, fact: Item<D::Bits>) -> Read<D> {
        let is_known = Item::Truth(self.either_way());
        self.arithmetic(Op::AND, [fact, is_known])
    }

    fn of_type(&mut self, name: &str, ty: Type) -> Read<D> {
        let number = match name {
            "lane" => return Some(Item::Type(ty.lane())),
            "as_int" => return Some(Item::Type(ty.as_int())),
            "is_int" => return Some(Item::Truth(self.domain.truth(ty.is_int()))),
            "is_float" => return Some(Item::Truth(self.domain.truth(ty.is_float()))),
            "is_vector" => return Some(Item::Truth(self.domain.truth(ty.is_vector()))),
            "bits" => ty.bits(),
            "bytes" => ty.bytes(),
            "lanes" => ty.lanes(),
            "fraction_bits" => ty.fraction_bits(),
            "significand_bits" => ty.significand_bits(),
            "exponent_bias" => ty.exponent_bias(),
            _ => return None,
        };
        Some(self.typed(number.into(), Some(Int::U32)))
    }

    fn of_const(&mut self, name: &str, bits: D::Bits, arguments: &'a [Formula]) -> Read<D> {
        let width = self.domain.width(&bits);
        let holds = match (name, arguments) {
            ("width", []) => return Some(self.typed(width.into(), Some(Int::U32))),
            ("unsigned", []) => {
                return Some(Item::Int(Int::U64, self.domain.extend(&bits, 64, false)));
            }
            ("signed", []) => {
                return Some(Item::Int(Int::I64, self.domain.extend(&bits, 64, true)));
            }
            ("shift_right_signed", [by]) => {
                let by = self.int(by, Int::U32)?;
                return Some(Item::Const(self.shift_out(Op::SRA, &bits, &by)));
            }
            ("fits_unsigned", [count]) => {
                let count = self.int(count, Int::U32)?;
                let above = self.shift_out(Op::SRL, &bits, &count);
                self.domain.is(Cond::Eq, &above, 0)
            }
            ("fits_signed", [count]) => {
                let count = self.int(count, Int::U32)?;
                let (last, signs) = (
                    self.domain.with(Op::ADD, &count, -1),
                    self.domain.with(Op::SRA, &bits, width as i128 - 1),
                );
                let above = self.shift_out(Op::SRA, &bits, &last);
                let (fits, has_bits) = (
                    self.domain.compare(Cond::Eq, &above, &signs),
                    self.domain.is(Cond::Ne, &count, 0),
                );
                self.domain.both(&fits, &has_bits)
            }
            ("is_low_mask", []) => self.ends_with(&bits, &bits, 1),
            ("is_run", []) => {
                let below = self.domain.with(Op::ADD, &bits, -1);
                let filled = self.domain.either(&bits, &below);
                self.ends_with(&bits, &filled, 1)
            }
            _ => return self.of_bits(name, &bits),
        };
        Some(Item::Truth(holds))
    }

    /// Whether `bits` is not zero, and `run` shares no bit with its sum with `step`.
    fn ends_with(&mut self, bits: &D::Bits, run: &D::Bits, step: i128) -> D::Bits {
        let next = self.domain.with(Op::ADD, run, step);
        let shared = self.domain.both(run, &next);
        let (is_alone, is_some) =
            (self.domain.is(Cond::Eq, &shared, 0), self.domain.is(Cond::Ne, bits, 0));
        self.domain.both(&is_alone, &is_some)
    }

    /// What a `Const` has in common with an integer.
    fn of_bits(&mut self, name: &str, bits: &D::Bits) -> Read<D> {
        let inverse = self.domain.not(bits);
        let (op, bits) = match name {
            "is_power_of_two" => return Some(Item::Truth(self.ends_with(bits, bits, -1))),
            "count_ones" => (Op::CTPOP, bits),
            "count_zeros" => (Op::CTPOP, &inverse),
            "leading_zeros" => (Op::CTLZ, bits),
            "leading_ones" => (Op::CTLZ, &inverse),
            "trailing_zeros" => (Op::CTTZ, bits),
            "trailing_ones" => (Op::CTTZ, &inverse),
            _ => return None,
        };
        let count = self.operation(op, &[bits])?;
        Some(Item::Int(Int::U32, self.domain.resize(&count, 32)))
    }

    fn of_int(&mut self, name: &str, ty: Int, bits: D::Bits, arguments: &'a [Formula]) -> Read<D> {
        let by_sign = |unsigned, signed| if ty.is_signed { signed } else { unsigned };
        let (op, result) = match name {
            "min" => (by_sign(Op::UMIN, Op::SMIN), ty),
            "max" => (by_sign(Op::UMAX, Op::SMAX), ty),
            "saturating_add" => (by_sign(Op::UADD_SAT, Op::SADD_SAT), ty),
            "saturating_sub" => (by_sign(Op::USUB_SAT, Op::SSUB_SAT), ty),
            "wrapping_add" => (Op::ADD, ty),
            "wrapping_sub" => (Op::SUB, ty),
            "wrapping_mul" => (Op::MUL, ty),
            "abs" | "wrapping_abs" => (Op::ABS, ty),
            "unsigned_abs" => (Op::ABS, Int { is_signed: false, ..ty }),
            "swap_bytes" => (Op::BSWAP, ty),
            "reverse_bits" => (Op::BITREVERSE, ty),
            "wrapping_neg" => {
                let zero = self.typed(0, Some(ty));
                return self.arithmetic(Op::SUB, [zero, Item::Int(ty, bits)]);
            }
            "rotate_left" | "rotate_right" => {
                let by = self.int(arguments.first()?, Int::U32)?;
                let (by, op) = (
                    self.domain.resize(&by, ty.bits),
                    if name == "rotate_left" { Op::ROTL } else { Op::ROTR },
                );
                return Some(Item::Int(ty, self.operation(op, &[&bits, &by])?));
            }
            "ilog2" => {
                let (last, zeros) = (
                    self.typed(ty.bits as i128 - 1, Some(Int::U32)),
                    self.of_bits("leading_zeros", &bits)?,
                );
                return self.arithmetic(Op::SUB, [last, zeros]);
            }
            _ => return self.of_bits(name, &bits),
        };
        let other = match arguments.first() {
            Some(other) => self.int(other, ty)?,
            None => bits.clone(),
        };
        Some(Item::Int(result, self.operation(op, &[&bits, &other])?))
    }

    fn operation(&mut self, op: Op, operands: &[&D::Bits]) -> Option<D::Bits> {
        let ty = Type::int(self.domain.width(operands[0]))?;
        let (cond, flags) = (Cond::Eq, Flags::NONE);
        let operation = Operation { op, ty, from: ty, cond, narrow: ty, flags, big_endian: false };
        let values: Vec<_> = operands.iter().map(|&bits| Value::defined(bits.clone())).collect();
        Some(meaning::evaluate(self.domain, &operation, &Vec::from_iter(&values))?.bits)
    }
}

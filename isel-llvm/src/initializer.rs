//! The bytes of a variable's first value, as an object file would hold them.
//!
//! Recursion follows the nesting of constants, which the parser limits.

use crate::Module;
use crate::body::{Body, Constant, Kind, Operand, Source, span};
use crate::error::{Fault, Offset, Result};
use crate::read::{Lexer, unescape};
use crate::types::{Shape, Ty, Types};
use isel_core::{Const, Op};
use smallvec::SmallVec;

/// Zeros before the last other byte are written out, so their number needs a limit.
const MAX_BYTES: u64 = 1 << 29;

/// A number that depends on where symbols lie.
#[derive(Default)]
pub struct Sum {
    /// Each with the factor by which its address counts.
    pub symbols: Vec<(u32, i64)>,
    pub offset: i64,
}

pub struct Initializer<'i, 't> {
    module: &'i Module<'i>,
    body: &'i Body<'i>,
    types: &'i mut Types<'t>,
    at: Offset,
    pub bytes: Vec<u8>,
    pub addresses: Vec<(u64, u32, Sum)>,
}

impl<'i, 't> Initializer<'i, 't> {
    pub fn new(module: &'i Module, body: &'i Body, types: &'i mut Types<'t>, at: Offset) -> Self {
        Initializer { module, body, types, at, bytes: Vec::new(), addresses: Vec::new() }
    }

    fn unsupported(&self, what: &str) -> Fault {
        Fault::unsupported(self.at, what)
    }

    fn bits(&mut self, ty: Ty) -> Result<u32> {
        match ty {
            Ty::Scalar(ty) => Ok(ty.bits()),
            Ty::Pointer(_) => Ok(8 * self.types.layout(self.at, ty)?.size as u32),
            _ if self.types.shape(ty) == Some(&Shape::BFloat) => Ok(16),
            _ => Err(self.types.misfit(self.at, ty, "a scalar type")),
        }
    }

    /// Writes a constant at an offset.
    pub fn place(&mut self, operand: &Operand, offset: u64) -> Result<()> {
        let constant = match operand.source {
            Source::Zero | Source::Undefined | Source::Int(0) => return Ok(()),
            Source::Int(value) => {
                return self.number(operand.ty, &[value as u64], value < 0, offset);
            }
            Source::Constant(index) => Some(&self.body.constants[index as usize]),
            _ => None,
        };
        match constant {
            Some(Constant::WideInt(words)) => self.number(operand.ty, words, false, offset),
            Some(&Constant::Float(bits)) => {
                self.number(operand.ty, &[bits as u64, (bits >> 64) as u64], false, offset)
            }
            Some(&Constant::Text(at)) => {
                self.write(&unescape(Lexer::new(self.module.text, at).string()?), offset)
            }
            Some(Constant::Aggregate(lanes))
                if let Some(&Shape::Vector(Ty::Scalar(lane), _)) = self.types.shape(operand.ty)
                    && !lane.bits().is_multiple_of(8) =>
            {
                self.pack(&self.body.constant_operands[span(lanes)], lane.bits() as usize, offset)
            }
            Some(Constant::Aggregate(members)) => {
                for (index, member) in (0..).zip(&self.body.constant_operands[span(members)]) {
                    let inner = self.member_offset(operand.ty, index)?;
                    self.place(member, offset + inner)?;
                }
                Ok(())
            }
            _ => {
                let (size, address) = (self.bits(operand.ty)?.div_ceil(8), self.address(operand)?);
                if address.symbols.is_empty() {
                    return self.number(operand.ty, &[address.offset as u64], false, offset);
                }
                self.addresses.push((offset, size, address));
                Ok(())
            }
        }
    }

    fn member_offset(&mut self, ty: Ty, index: u64) -> Result<u64> {
        let Some(&Shape::Vector(lane, _)) = self.types.shape(ty) else {
            return Ok(self.types.member(self.at, ty, index)?.offset);
        };
        Ok(index * self.bits(lane)? as u64 / 8)
    }

    /// Lanes that are not whole bytes lie as in one wide integer.
    fn pack(&mut self, lanes: &[Operand], bits: usize, offset: u64) -> Result<()> {
        let (mut bytes, is_big_endian) =
            (vec![0; (lanes.len() * bits).div_ceil(8)], self.module.target().is_big_endian());
        for (index, lane) in lanes.iter().enumerate() {
            let Some(Sum { offset: value, .. }) =
                Some(self.address(lane)?).filter(|own| own.symbols.is_empty())
            else {
                return Err(self.unsupported("an address in a lane that is not whole bytes"));
            };
            let start = bits * if is_big_endian { lanes.len() - 1 - index } else { index };
            (0..bits).for_each(|bit| {
                bytes[(start + bit) / 8] |=
                    ((value >> bit.min(63) & 1) as u8) << ((start + bit) % 8)
            });
        }
        if is_big_endian {
            bytes.reverse();
        }
        self.write(&bytes, offset)
    }

    fn number(&mut self, ty: Ty, words: &[u64], is_negative: bool, offset: u64) -> Result<()> {
        let bits = self.bits(ty)? as usize;
        let mut bytes: SmallVec<[u8; 16]> =
            words.iter().flat_map(|word| word.to_le_bytes()).collect();
        bytes.resize(bits.div_ceil(8), if is_negative { u8::MAX } else { 0 });
        bytes[(bits - 1) / 8] &= u8::MAX >> (bits.wrapping_neg() % 8);
        if self.module.target().is_big_endian() {
            bytes.reverse();
        }
        self.write(&bytes, offset)
    }

    /// Parts come in the order of their offsets.
    fn write(&mut self, bytes: &[u8], offset: u64) -> Result<()> {
        if offset > MAX_BYTES {
            return Err(self.unsupported(&format!("a variable of over {MAX_BYTES} bytes")));
        }
        self.bytes.resize(offset as usize, 0);
        self.bytes.extend(bytes);
        Ok(())
    }

    /// A constant as a sum of addresses, of which only the low bits of its type count.
    pub fn address(&mut self, operand: &Operand) -> Result<Sum> {
        let of = |symbol| Ok(Sum { symbols: vec![(symbol, 1)], offset: 0 });
        let expression = match operand.source {
            Source::Zero | Source::Undefined => return Ok(Sum::default()),
            Source::Int(offset) => return Ok(Sum { offset, ..Sum::default() }),
            Source::Global(id) => {
                let placed = self.module.contents.symbols[id as usize].address;
                return placed.map_or(of(id), |address| {
                    Ok(Sum { offset: address as i64, ..Sum::default() })
                });
            }
            Source::BlockAddress(index) => {
                return of(self.module.contents.symbols.len() as u32 + index);
            }
            Source::Constant(index) => Some(&self.body.constants[index as usize]),
            Source::Local(_) => None,
        };
        let (kind, operands) = match expression {
            Some(Constant::Expression(kind, operands)) if self.bits(operand.ty)? <= 64 => {
                (*kind, &self.body.constant_operands[span(operands)])
            }
            _ => return Err(self.unsupported(NOT_A_SUM)),
        };
        let (mut sum, from) = (self.address(&operands[0])?, self.bits(operands[0].ty)?);
        match (kind, &operands[1..]) {
            (Kind::Address(offset, _), []) => sum.offset = sum.offset.wrapping_add(offset),
            (Kind::Arithmetic(op @ (Op::ADD | Op::SUB), _), [second]) => {
                let (second, sign) = (self.address(second)?, if op == Op::ADD { 1 } else { -1 });
                sum.offset = sum.offset.wrapping_add(second.offset.wrapping_mul(sign));
                sum.symbols.extend(second.symbols.iter().map(|&(id, factor)| (id, factor * sign)));
            }
            (Kind::Resize | Kind::Convert(_), []) if sum.symbols.is_empty() => {
                sum.offset = Const::new(sum.offset, from).unsigned() as i64;
            }
            (Kind::Resize | Kind::Convert(_), []) if self.bits(operand.ty)? <= from => {}
            (Kind::SpaceCast, []) if self.module.target().device().has_one_memory() => {}
            _ => return Err(self.unsupported(NOT_A_SUM)),
        }
        Ok(sum)
    }
}

const NOT_A_SUM: &str = "an initializer that is not a sum of addresses";

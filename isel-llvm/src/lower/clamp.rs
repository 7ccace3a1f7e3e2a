//! Conversions of floats that are clamped to a narrower integer, which is what saturating ones do.

use super::Lowering;
use crate::body::{Constant, Instruction, Kind, Operand, Source, span};
use crate::error::Result;
use crate::intrinsic::Intrinsic;
use isel_core::{Cond, Op, Value};

impl<'f> Lowering<'f, '_> {
    /// A `trunc` of such a clamp, as one conversion.
    pub(super) fn clamped_conversion(&mut self, truncation: &Instruction) -> Result<Option<Value>> {
        let (mut least, mut most) = (None, None);
        let mut inner = &self.body.operands_of(truncation)[0];
        while let Some((op, clamped, bound)) = self.bounding(inner) {
            let side = if op == Op::SMAX { &mut least } else { &mut most };
            if side.replace((op, bound)).is_some() {
                return Ok(None);
            }
            inner = clamped;
        }
        let (Some(conversion), Some((upper, most))) = (self.definition_of(inner), most) else {
            return Ok(None);
        };
        let ty = self.scalar_type(truncation.ty)?;
        let (bits, least) = (ty.lane().bits(), least.map(|least| least.1));
        let op = match (conversion.kind, upper) {
            _ if !matches!(bits, 32 | 64) || self.as_read || self.types.bfloat.is_some() => {
                return Ok(None);
            }
            (Kind::Convert(Op::FPTOSI), Op::SMIN)
                if (least, most) == (Some(-1 << (bits - 1)), (1 << (bits - 1)) - 1) =>
            {
                Op::FPTOSI_SAT
            }
            (Kind::Convert(Op::FPTOSI), Op::SMIN)
                if (least, most) == (Some(0), (1 << bits) - 1) =>
            {
                Op::FPTOUI_SAT
            }
            (Kind::Convert(Op::FPTOUI), Op::UMIN) if (least, most) == (None, (1 << bits) - 1) => {
                Op::FPTOUI_SAT
            }
            _ => return Ok(None),
        };
        if self.types.double_double.is_some() {
            return Ok(None);
        }
        let float = self.scalar(&self.body.operands_of(conversion)[0])?;
        Ok(Some(self.builder.convert(op, ty, float)))
    }

    fn definition_of(&self, operand: &Operand) -> Option<&'f Instruction> {
        let Source::Local(local) = operand.source else { return None };
        let (all, mention) =
            (&self.body.instructions, self.body.locals[local as usize].first_mention);
        all.get(all.partition_point(|own| own.at < mention)).filter(|own| own.result == local)
    }

    /// The minimum or maximum with a constant that a value is, with what it bounds and that constant.
    fn bounding(&self, operand: &Operand) -> Option<(Op, &'f Operand, i128)> {
        let instruction = self.definition_of(operand)?;
        match (instruction.kind, self.body.operands_of(instruction)) {
            (Kind::Call(call), [_, value, bound]) => {
                let (Intrinsic::Arithmetic(op @ (Op::SMIN | Op::SMAX | Op::UMIN)), _) =
                    self.body.calls[call as usize].intrinsic?
                else {
                    return None;
                };
                Some((op, value, self.integer(bound)?))
            }
            (Kind::Select, [condition, value, bound]) => {
                let compare = self.definition_of(condition)?;
                let op = match compare.kind {
                    Kind::Compare(Cond::Slt) => Op::SMIN,
                    Kind::Compare(Cond::Sgt) => Op::SMAX,
                    Kind::Compare(Cond::Ult) => Op::UMIN,
                    _ => return None,
                };
                let ([compared, limit], bound) =
                    (self.body.operands_of(compare).first_chunk()?, self.integer(bound)?);
                (compared.source == value.source && self.integer(limit)? == bound)
                    .then_some((op, value, bound))
            }
            _ => None,
        }
    }

    /// A constant of up to 128 bits, or the one that all lanes have.
    fn integer(&self, operand: &Operand) -> Option<i128> {
        match operand.source {
            Source::Zero => Some(0),
            Source::Int(value) => Some(value.into()),
            Source::Constant(index) => match &self.body.constants[index as usize] {
                Constant::WideInt(words)
                    if operand.ty == crate::types::Ty::Scalar(isel_core::Type::I128) =>
                {
                    let [low, high] = words[..] else { return None };
                    Some((i128::from(high) << 64) | i128::from(low))
                }
                Constant::Aggregate(lanes) => {
                    let mut all = self.body.constant_operands[span(lanes)]
                        .iter()
                        .map(|lane| self.integer(lane));
                    let first = all.next()??;
                    all.all(|lane| lane == Some(first)).then_some(first)
                }
                _ => None,
            },
            _ => None,
        }
    }
}

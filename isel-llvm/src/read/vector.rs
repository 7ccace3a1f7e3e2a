//! The instructions on lanes, and the types that vectors give to the others.

use super::Parser;
use super::instruction::Parsed;
use crate::body::{Constant, Kind, Source, span};
use crate::error::{Fault, Offset, Result};
use crate::types::{Shape, Ty};
use isel_core::Type;

impl Parser<'_> {
    /// Reads a scalar that passes a test, or a vector of such.
    #[inline]
    pub(super) fn push_lanes(&mut self, test: impl Fn(Ty) -> bool, wanted: &str) -> Result<Ty> {
        let (at, ty) = (self.lexer.at(), self.types.parse(&mut self.lexer)?);
        let is_other_float = || {
            (Some(ty) == self.types.double_double || Some(self.types.lane(ty)) == self.types.bfloat)
                && test(Ty::Scalar(Type::F64))
        };
        if test(ty) || test(self.types.lane(ty)) || is_other_float() {
            self.push(ty).map(|()| ty)
        } else {
            Err(self.types.misfit(at, self.types.lane(ty), wanted))
        }
    }

    /// `lane`, or if `like` is a vector, one with as many of those.
    #[inline]
    pub(super) fn shaped(&mut self, lane: Ty, like: Ty) -> Ty {
        self.types.lanes(like).map_or(lane, |count| self.types.literal(Shape::Vector(lane, count)))
    }

    /// For an index of `getelementptr` that is no integer: the type of the result, and the index,
    /// which is a number if all its lanes are that number.
    #[cold]
    pub(super) fn vector_index(
        &mut self,
        at: Offset,
        pointer: Ty,
        ty: Ty,
        index: Source,
    ) -> Result<(Ty, Source)> {
        if !self.types.lane(ty).is_int() {
            return Err(self.types.misfit(at, ty, "an integer type"));
        }
        let result = self.shaped(self.types.lane(pointer), ty);
        if self.types.lanes(pointer).is_some() {
            self.require(at, result, pointer)?;
        }
        let number = match index {
            Source::Zero => Source::Int(0),
            Source::Constant(id)
                if let Constant::Aggregate(lanes) = &self.body.constants[id as usize] =>
            {
                let lanes = &self.body.constant_operands[span(lanes)];
                if lanes.iter().all(|lane| lane.source == lanes[0].source) {
                    lanes[0].source
                } else {
                    index
                }
            }
            _ => index,
        };
        Ok((result, if matches!(number, Source::Int(_)) { number } else { index }))
    }

    fn push_vector(&mut self) -> Result<(Ty, u32)> {
        let (at, ty) = (self.lexer.at(), self.push_typed()?);
        Ok((ty, self.types.lanes(ty).ok_or_else(|| self.types.misfit(at, ty, "a vector"))?))
    }

    pub(super) fn lane_access(&mut self, inserts: bool) -> Parsed {
        let (vector, _) = self.push_vector()?;
        let lane = self.types.lane(vector);
        self.lexer.expect(b',')?;
        if inserts {
            self.push_expected(lane)?;
            self.lexer.expect(b',')?;
        }
        self.push_such(Ty::is_int, "an integer type")?;
        Ok((Kind::Lane, if inserts { vector } else { lane }))
    }

    pub(super) fn shuffle(&mut self) -> Parsed {
        let (vector, count) = self.push_vector()?;
        self.lexer.expect(b',')?;
        self.push_expected(vector)?;
        self.lexer.expect(b',')?;
        let (at, (mask, _)) = (self.lexer.at(), self.push_vector()?);
        self.require(at, self.types.lane(mask), Ty::Scalar(Type::I32))?;
        let is_lane = |source| match source {
            Source::Int(index) => (0..2 * count as i64).contains(&index),
            source => source == Source::Undefined,
        };
        let is_valid = match self.body.operands[self.body.operands.len() - 1].source {
            Source::Constant(id)
                if let Constant::Aggregate(lanes) = &self.body.constants[id as usize] =>
            {
                self.body.constant_operands[span(lanes)].iter().all(|lane| is_lane(lane.source))
            }
            source => matches!(source, Source::Zero | Source::Undefined),
        };
        if !is_valid {
            return Err(Fault::new(
                at,
                format!("a mask must be constant, with lanes below {}", 2 * count),
            ));
        }
        Ok((Kind::Shuffle, self.shaped(self.types.lane(vector), mask)))
    }
}

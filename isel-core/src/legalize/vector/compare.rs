//! Compares of lanes, by the conditions that a target has.

use super::vector_of;
use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer};
use isel_ops::{Cond, Op, Type};

fn mask_op(cond: Cond) -> Op {
    if cond.is_float() { Op::FCMP_MASK } else { Op::ICMP_MASK }
}

impl<A: Above> Legalizer<'_, A> {
    pub(crate) fn compare_vectors(&mut self, cond: Cond, a: Value, b: Value) -> Value {
        let ty = vector_of(Type::I1, a.ty.lanes());
        if self.graph.as_read {
            return self.apply(mask_op(cond), ty, &[a, b], Extra::cond(cond));
        }
        let folds = self.is_constant(a) && self.is_constant(b);
        let wide = if folds { None } else { self.compare_parts(cond, a, b) };
        let otherwise = || match cond.is_float() {
            true => self.compare_floats(cond, a, b),
            false => self.compare_unsigned(cond, a, b),
        };
        match if folds { None } else { wide.or_else(otherwise) } {
            Some(wide) => wide.retype(ty),
            None => {
                self.unroll(ty, &[a, b], |builder, lanes| builder.compare(cond, lanes[0], lanes[1]))
            }
        }
    }

    /// By the condition, its mirror image, or the inverse of either.
    fn compare_parts(&mut self, cond: Cond, a: Value, b: Value) -> Option<Value> {
        let either_way = |builder: &mut Self, cond: Cond| {
            [(cond, [a, b]), (cond.swapped(), [b, a])].into_iter().find_map(|(cond, operands)| {
                builder.partwise(mask_op(cond), a.ty.as_int(), &operands, Extra::cond(cond))
            })
        };
        either_way(self, cond).or_else(|| {
            // The lanes of a tuple have no logic to invert them with.
            self.legality.packed_type(a.ty)?;
            let inverse = either_way(self, cond.inverse())?;
            Some(self.inverted(inverse))
        })
    }

    /// In single precision, or by two compares.
    fn compare_floats(&mut self, cond: Cond, a: Value, b: Value) -> Option<Value> {
        if let Some(singles) = self.singles_for(a.ty) {
            let [wide_a, wide_b] = [a, b].map(|own| self.convert(Op::FPEXT, singles, own));
            let holds = self.compare_vectors(cond, wide_a, wide_b);
            return Some(self.mask_as(a.ty.as_int(), holds));
        }
        let is_inverse = matches!(cond, Cond::FUeq | Cond::FUno);
        let other = match if is_inverse { cond.inverse() } else { cond } {
            Cond::FOne => Cond::FOgt,
            Cond::FOrd => Cond::FOge,
            _ => return None,
        };
        self.legality.packed_type(a.ty)?;
        let both = [self.compare_parts(Cond::FOlt, a, b)?, self.compare_parts(other, a, b)?];
        let either = self.op(Op::OR, &both);
        Some(if is_inverse { self.inverted(either) } else { either })
    }

    fn compare_unsigned(&mut self, cond: Cond, a: Value, b: Value) -> Option<Value> {
        self.legality.packed_type(a.ty).filter(|part| part.lane().bits() <= 64)?;
        let (signed, bound, step) = match cond {
            Cond::Ule => (Cond::Sle, Op::UMIN, 0),
            Cond::Ult => (Cond::Slt, Op::UMIN, -1),
            Cond::Uge => (Cond::Sge, Op::UMAX, 0),
            Cond::Ugt => (Cond::Sgt, Op::UMAX, 1),
            _ => return None,
        };
        // Against a constant, a strict order is the other one against its neighbour.
        let last = if step < 0 { 0 } else { -1 };
        let neighbour = self.splat_constant(b).filter(|&limit| limit != last).map(|it| it + step);
        let limit =
            if step == 0 { Some(b) } else { neighbour.map(|it| self.int(b.ty, it.signed())) };
        if let Some(bounded) =
            limit.and_then(|it| self.partwise(bound, a.ty, &[a, it], Extra::default()))
        {
            return self.compare_parts(Cond::Eq, bounded, a);
        }
        let sign = 1 << (a.ty.lane().bits() - 1);
        let [a, b] = [a, b].map(|own| match self.splat_constant(own) {
            Some(constant) => self.int(own.ty, (constant ^ sign).signed()),
            None => self.op_constant(Op::XOR, own, sign),
        });
        self.compare_parts(signed, a, b)
    }
}

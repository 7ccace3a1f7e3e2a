//! Registers as their two halves.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words};
use crate::target::Class;
use isel_ops::signature::Effect;
use isel_ops::{Op, Type};

pub(super) fn half_type(ty: Type) -> Option<Type> {
    ty.lane().vector(ty.lanes() / 2).filter(|half| 2 * half.bits() == ty.bits())
}

impl<A: Above> Legalizer<'_, A> {
    pub(super) fn half(&mut self, register: Value, is_high: bool) -> Option<Value> {
        let ty = half_type(register.ty).filter(|&ty| self.legality.is_legal(ty))?;
        let (node, source) = (*self.graph.dag.node(register.node), self.without_bitcasts(register));
        match node.op {
            Op::UNDEF => Some(self.undefined(ty)),
            Op::CONCAT => Some(self.graph.value(node.operands[is_high as usize])),
            Op::SPLAT => self.attempt_plain(Op::SPLAT, ty, &[self.graph.value(node.operands[0])]),
            Op::BITCAST if self.graph.dag.node(source.node).op == Op::CONCAT => {
                let half = self.half(source, is_high)?;
                self.attempt_bitcast(ty, half)
            }
            _ => self.attempt_plain(
                if is_high { Op::HIGH_HALF } else { Op::LOW_HALF },
                ty,
                &[register],
            ),
        }
    }

    pub(super) fn joined_halves(&mut self, halves: [Value; 2]) -> Option<Value> {
        let ty = halves[0].ty.lane().vector(2 * halves[0].ty.lanes())?;
        self.attempt_plain(Op::CONCAT, ty, &halves)
    }

    /// Whether a register is two blocks, whose lanes are reached through its halves.
    pub(super) fn has_two_blocks(&mut self, ty: Type) -> bool {
        half_type(ty).is_some_and(|half| self.legality.is_legal(half)) && self.has_blocks(ty)
    }

    /// Whether a register is a tuple of two packed ones, so that its halves cost nothing.
    pub(super) fn is_pair(&self, ty: Type) -> bool {
        let is_packed =
            |ty| self.legality.is_legal(ty) && self.legality.packed_type(ty) == Some(ty);
        let is_tuple = |home: Class| self.target().class_info(home).lanes >= 2;
        is_packed(ty)
            && half_type(ty).is_some_and(is_packed)
            && self.legality.subtarget.home(ty).is_some_and(|home| is_tuple(home.uniform))
    }

    /// The type of the halves on which an operation may be done in place of the whole.
    fn workable_half(&mut self, ty: Type) -> Option<Type> {
        half_type(ty).filter(|_| self.is_pair(ty) || self.has_two_blocks(ty))
    }

    /// The pair in one half of which an operation may be done.
    fn workable_double(&self, op: Op, ty: Type) -> Option<Type> {
        let is_harmless = self.target().signature(op).effect != Effect::Traps;
        ty.lane().vector(2 * ty.lanes()).filter(|&double| is_harmless && self.is_pair(double))
    }

    /// Attempts an operation on each lane: on the whole, on each half, or as one half of a pair.
    pub(super) fn attempt_lanewise(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        extra: Extra,
    ) -> Option<Value> {
        let whole = self.attempt(op, ty, operands, extra);
        let on_halves = whole.or_else(|| {
            let half = self.workable_half(ty)?;
            let mut one = |is_high| {
                let own = operands.iter().map(|&operand| self.half(operand, is_high));
                let own: Words = own.collect::<Option<_>>()?;
                self.attempt(op, half, &own, extra)
            };
            let halves = [one(false)?, one(true)?];
            self.joined_halves(halves)
        });
        on_halves.or_else(|| {
            let double = self.workable_double(op, ty)?;
            let doubled = |&operand: &Value| self.doubled(operand);
            let operands: Words = operands.iter().map(doubled).collect::<Option<_>>()?;
            let both = self.attempt(op, double, &operands, extra)?;
            self.half(both, false)
        })
    }

    /// A register of twice the lanes, whose low half is this one.
    fn doubled(&mut self, register: Value) -> Option<Value> {
        let node = *self.graph.dag.node(register.node);
        if node.op == Op::SPLAT {
            let double = register.ty.lane().vector(2 * register.ty.lanes())?;
            return self.attempt_plain(Op::SPLAT, double, &[self.graph.value(node.operands[0])]);
        }
        let spare = self.undefined(register.ty);
        self.joined_halves([register, spare])
    }

    /// Whether [`Legalizer::partwise`] does an operation on any `count` operands of this type.
    pub(super) fn serves_parts(&mut self, op: Op, ty: Type, count: usize) -> bool {
        let Some(part) = self.legality.packed_type(ty) else { return false };
        let others = [self.workable_half(part), self.workable_double(op, part)];
        [part].into_iter().chain(others.into_iter().flatten()).any(|ty| self.serves(op, ty, count))
    }
}

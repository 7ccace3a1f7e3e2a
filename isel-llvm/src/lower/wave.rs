//! Intrinsics whose first result decides the branch at the end of their block, and which become
//! that branch.

use super::Lowering;
use crate::body::{Instruction, Kind, Operand, Source};
use crate::error::Result;
use crate::intrinsic::Intrinsic;
use isel_core::Op;

impl Lowering<'_, '_> {
    /// The operation of a call that is such an intrinsic.
    #[inline]
    pub(super) fn branch_operation(&self, instruction: &Instruction) -> Option<Op> {
        let Kind::Call(call) = instruction.kind else { return None };
        match self.body.calls[call as usize].intrinsic {
            Some((Intrinsic::Target(op), _)) if self.module.target().is_branch(op) => Some(op),
            _ => None,
        }
    }

    /// Lowers the rest of a block, which starts with such a call. The branch takes its first way
    /// if the operation does not jump. The call's other results are those of the operation.
    #[cold]
    pub(super) fn branch_by(
        &mut self,
        op: Op,
        block: u32,
        code: &[Instruction],
        terminator: &Instruction,
    ) -> Result<()> {
        let (body, call) = (self.body, &code[0]);
        let takes_result = |it: &&Instruction| {
            matches!(it.kind, Kind::Extract(_))
                && body.operands_of(it)[0].source == Source::Local(call.result)
        };
        // Other instructions go before the branch, and so cannot use its results.
        for instruction in code[1..].iter().filter(|it| !takes_result(it)) {
            self.locate(instruction);
            self.instruction(instruction, block == 0)?;
        }
        let is_decision = |condition: &Operand| {
            let is_first = |it: &Instruction| {
                matches!(it.kind, Kind::Extract(0)) && condition.source == Source::Local(it.result)
            };
            condition.source == Source::Local(call.result)
                || code.iter().filter(takes_result).any(is_first)
        };
        self.locate(call);
        let (next, taken) = match (terminator.kind, body.operands_of(terminator)) {
            (Kind::Branch(_), [condition, next, taken]) if is_decision(condition) => (next, taken),
            _ => {
                return Err(self.fault("this intrinsic must decide the branch that ends its block"));
            }
        };
        let arguments = self.scalars(&body.operands_of(call)[1..])?;
        self.feed_successors(block, terminator)?;
        self.locate(call);
        let results = self.builder.branch_by(op, &arguments, self.block(taken), self.block(next));
        for extract in code.iter().filter(takes_result) {
            let Kind::Extract(position @ 1..) = extract.kind else { continue };
            match (results.get(position as usize - 1), self.scalar_type(extract.ty)?) {
                (Some(&value), ty) if value.ty() == ty => {
                    self.bind(extract.result, extract.ty, &[value])
                }
                _ => return Err(self.fault("this intrinsic has no such result")),
            }
        }
        Ok(())
    }
}

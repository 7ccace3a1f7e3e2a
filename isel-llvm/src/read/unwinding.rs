//! Calls that end their blocks, and landing pads.

use super::Parser;
use super::instruction::Parsed;
use crate::body::{Instruction, Kind, NONE, Tail};
use crate::error::{Fault, Offset, Result};
use crate::types::{Shape, Ty};

impl Parser<'_> {
    /// `invoke` or `callbr`. It is kept as a call, and a terminator that has its labels.
    pub(super) fn call_and_branch(&mut self, at: Offset, unwinds: bool) -> Parsed {
        let (kind, ty) = self.call(Tail::Forbidden)?;
        let first = self.body.operands.len();
        self.lexer.expect_word("to")?;
        self.push_label()?;
        let ending = match (kind, unwinds) {
            (Kind::Call(_) | Kind::Hint, true) => {
                self.lexer.expect_word("unwind")?;
                self.push_label()?;
                if let Kind::Hint = kind {
                    Kind::Invoke { has_call: false }
                } else {
                    Kind::Invoke { has_call: true }
                }
            }
            (Kind::Assembly(_), false) => self.push_labels().map(|()| Kind::AssemblyBranch)?,
            (_, true) => return Err(Fault::unsupported(at, "inline assembly that unwinds")),
            _ => return Err(Fault::unsupported(at, "`callbr` of anything but inline assembly")),
        };
        let operands = first as u32..self.body.operands.len() as u32;
        self.ending = Some(Instruction { at, result: NONE, ty: Ty::Void, operands, kind: ending });
        Ok((kind, ty))
    }

    /// Its operands are the clauses: an address for each catch, and an array for each filter.
    pub(super) fn landing_pad(&mut self) -> Parsed {
        let ty = self.types.parse(&mut self.lexer)?;
        let cleans_up = self.lexer.eat_word("cleanup");
        while self.clause()? {}
        Ok((Kind::LandingPad { cleans_up }, ty))
    }

    fn clause(&mut self) -> Result<bool> {
        if self.lexer.eat_word("catch") {
            self.push_such(Ty::is_pointer, "a pointer")?;
        } else if self.lexer.eat_word("filter") {
            let (at, ty) = (self.lexer.at(), self.push_typed()?);
            if !matches!(self.types.shape(ty), Some(Shape::Array(..))) {
                return Err(self.types.misfit(at, ty, "an array"));
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

//! Calls that end their blocks, and landing pads.

use super::instruction::Parsed;
use super::{Lexer, Parser};
use crate::body::{Instruction, Kind, NONE, Tail};
use crate::error::{Fault, Offset, Result};
use crate::types::{Shape, Ty};
use isel_core::__private::{Features, Tables};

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

    /// Whether the target unwinds only with some feature. It refuses an `invoke` that has it, so that
    /// no funclet is ever reached.
    pub(super) fn may_never_unwind(&self) -> bool {
        let runtime = &Tables::of(self.target).runtime;
        runtime.unwinds_only_with != Features::NONE && runtime.exception_registers.is_empty()
    }

    /// An instruction that starts or ends a funclet. Only its place in the function is kept.
    pub(super) fn funclet_part(&mut self, opcode: &[u8]) -> Parsed {
        let returns = opcode.ends_with(b"ret");
        self.lexer.expect_word(if returns { "from" } else { "within" })?;
        if !self.lexer.eat_word("none") {
            self.lexer.name_with(b'%')?;
        }
        if !returns {
            self.lexer.skip_group()?;
        }
        let token = self.types.parse(&mut Lexer::new(b"token ", 0))?;
        if opcode.ends_with(b"pad") {
            return Ok((Kind::LandingPad { cleans_up: false }, token));
        }
        self.lexer.expect_word(if opcode == b"catchret" { "to" } else { "unwind" })?;
        if self.lexer.eat_word("to") {
            self.lexer.expect_word("caller")?;
        } else {
            self.push_label()?;
        }
        Ok((Kind::Unreachable, if returns { Ty::Void } else { token }))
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

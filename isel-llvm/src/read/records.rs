//! The records that tell a debugger of variables.

use super::Parser;
use super::metadata::skip_value;
use crate::body::{Source, VariableRecord};
use crate::error::{Offset, Result};

impl Parser<'_> {
    /// Reads `#dbg_kind(...)`.
    #[inline(never)]
    pub(super) fn debug_record(&mut self) -> Result<()> {
        self.lexer.advance(1);
        let (kind, mut after) = (self.lexer.word(), self.lexer);
        after.skip_group()?;
        if kind != b"dbg_label" {
            self.variable_record(kind == b"dbg_declare", kind == b"dbg_assign")?;
        }
        self.lexer = after;
        Ok(())
    }

    /// Reads as much of the parentheses as matters. Older IR has them after an intrinsic.
    pub(super) fn variable_record(&mut self, declares: bool, assigns: bool) -> Result<()> {
        self.lexer.expect(b'(')?;
        self.lexer.eat_word("metadata");
        let mut address = None;
        if declares && self.lexer.peek() != b'!' {
            let ty = self.types.parse(&mut self.lexer)?;
            address = if let Source::Local(id) = self.operand(ty)? { Some(id) } else { None };
        }
        skip_value(&mut self.lexer)?;
        let (variable, expression) = (self.next_field()?, self.next_field()?);
        for _ in 0..if assigns { 3 } else { 0 } {
            self.next_field()?;
        }
        // That of an intrinsic is attached to its call.
        let location = if self.lexer.peek() == b',' { Some(self.next_field()?) } else { None };
        self.body.variables.push(VariableRecord { address, variable, expression, location });
        Ok(())
    }

    fn next_field(&mut self) -> Result<Offset> {
        self.lexer.expect(b',')?;
        self.lexer.eat_word("metadata");
        let at = self.lexer.at();
        skip_value(&mut self.lexer).map(|()| at)
    }

    /// Notes the `!dbg` of the instruction at hand, whose node is named next.
    #[inline]
    pub(super) fn note_location(&mut self) {
        let (at, body) = (self.lexer.at(), &mut self.body);
        body.locations.push((self.instruction_start, at));
        if let Some(last) = body.variables.last_mut() {
            last.location.get_or_insert(at);
        }
    }
}

//! Encodes two accesses to neighbouring memory as one, where they follow each other.

use super::Emitter;
use super::assembler::Position;
use crate::code::Line;
use crate::isa::PlainAccess;
use crate::options::Pass;
use isel_core::encode::Part;

/// An access that has just been written.
#[derive(Clone, Copy)]
pub struct Written {
    plain: PlainAccess,
    /// The register that is loaded or stored, the base and the offset.
    parts: [Part; 3],
    start: Position,
    end: Position,
}

impl Emitter<'_> {
    /// `start` is where an access has just been written with the present operands.
    #[inline]
    pub fn pair(&mut self, plain: PlainAccess, start: Position) {
        let own = Written {
            plain,
            parts: [plain.register, plain.base, plain.offset].map(|at| self.parts[at as usize]),
            start,
            end: self.assembler.position(),
        };
        let earlier = self.last_access.take().filter(|last| {
            last.end == start
                && last.plain.step.index == plain.step.index
                && last.parts[1] == own.parts[1]
        });
        if own.parts[2].is_number()
            && self.options.runs(Pass::Pair)
            && !earlier.is_some_and(|earlier| self.fuse(earlier, own))
        {
            self.last_access = Some(own);
        }
    }

    fn fuse(&mut self, first: Written, second: Written) -> bool {
        let (plain, registers) = (first.plain, &self.input.isa.registers);
        let cells = |part: Part| part.register().map_or(0, |own| registers.cells_of(own));
        let [low, high] = if first.parts[2].value() < second.parts[2].value() {
            [first.parts, second.parts]
        } else {
            [second.parts, first.parts]
        };
        let depends = plain.is_load
            && cells(first.parts[0]) & (cells(second.parts[0]) | cells(second.parts[1])) != 0;
        let parts = [low[0], high[0], low[1], low[2]];
        if depends
            || high[2].value() - low[2].value() != plain.bytes as i64
            || !self.assembler.replace(first.start, plain.step.index, &parts)
        {
            return false;
        }
        self.trace_fusion(second.start);
        if self.options.listing {
            self.lines.truncate(self.lines.len() - 2);
            self.lines.push((
                first.start,
                Line::Instruction {
                    name: plain.step.step.name(),
                    parts: parts.to_vec(),
                    origin: "pair",
                },
            ));
        }
        true
    }
}

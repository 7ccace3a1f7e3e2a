//! Generic instructions, which become moves.

use super::Reader;
use crate::allocate::body::Move;
use crate::allocate::uses::End;
use crate::allocate::values::Origin;
use crate::brief::Brief;
use crate::registers::each_cell;
use crate::support::{NONE, Result, unsupported};
use isel_core::machine::{Operand, VirtualRegister};
use isel_core::{Class, Opcode, Register, Subreg};

impl Reader<'_> {
    pub(super) fn part(&mut self, register: VirtualRegister, subreg: Subreg) -> End {
        let (value, registers) = (self.value(register), &self.input.isa.registers);
        match self.values.all[value as usize] {
            own if own.origin == Origin::Undefined || registers.class(own.class).is_single => {
                End::Value(value)
            }
            _ => {
                self.values.require_part(registers, value, subreg);
                End::Part(value, subreg)
            }
        }
    }

    #[inline]
    fn source(&mut self, operand: &Operand) -> Result<End> {
        match *operand {
            Operand::Use(register) => Ok(End::Value(self.value(register))),
            Operand::Part(register, subreg) => Ok(self.part(register, subreg)),
            Operand::Physical(register, _) => Ok(End::Physical(register)),
            _ => Err(unsupported("a copy of something that is no register")),
        }
    }

    #[inline]
    pub(super) fn generic(&mut self, brief: &Brief) -> Result<()> {
        let operands = self.input.function.instruction_at(brief.id as usize).operands();
        match *operands {
            [Operand::Physical(register, _), ref from] => self.copy_to_physical(register, from),
            _ if brief.results == 0 || self.values.is_free(self.input.schedule.result(brief)) => {
                Ok(())
            }
            [_, Operand::Physical(register, _)] => {
                self.copy_from_physical(self.input.schedule.result(brief), register);
                Ok(())
            }
            _ => self.between_values(brief, operands),
        }
    }

    fn between_values(&mut self, brief: &Brief, operands: &[Operand]) -> Result<()> {
        let (registers, node, results) =
            (&self.input.isa.registers, self.next_node(), self.input.schedule.results(brief));
        let result = results[0];
        match (brief.opcode, &operands[1..]) {
            (Opcode::BARRIER, _) => {
                for (&to, from) in results.iter().zip(&operands[results.len() + 1..]) {
                    let from = self.source(from)?;
                    self.add_move(node, End::Value(to), from);
                }
            }
            (Opcode::REG_SEQUENCE, pairs) => {
                for pair in pairs.chunks(2) {
                    let (from, Operand::Subreg(subreg)) = (self.source(&pair[0])?, pair[1]) else {
                        continue;
                    };
                    self.values.require_part(registers, result, subreg);
                    self.add_move(node, End::Part(result, subreg), from);
                }
            }
            (Opcode::INSERT_SUBREG, &[whole, part, Operand::Subreg(subreg)]) => {
                let (whole, part) = (self.source(&whole)?, self.source(&part)?);
                let modifies = whole.value().is_none_or(|whole| {
                    self.values.all[whole as usize].origin != Origin::Undefined
                });
                if modifies {
                    self.add_move(node, End::Value(result), whole);
                    self.close_moves();
                }
                self.values.require_part(registers, result, subreg);
                self.push_move(
                    self.next_node(),
                    Move { modifies, ..self.moving(End::Part(result, subreg), part) },
                );
            }
            (_, [from]) => {
                let from = self.source(from)?;
                let is_sibling =
                    |last: &(u32, Move)| last.0 + 1 == node && last.1.from.value() == from.value();
                if matches!(from, End::Part(..))
                    && self.extracting.wrapping_add(1) == node
                    && self.body.moves.last().is_some_and(is_sibling)
                {
                    self.add_move(node - 1, End::Value(result), from);
                    return Ok(());
                }
                self.extracting = if matches!(from, End::Part(..)) { node } else { NONE };
                self.add_move(node, End::Value(result), from);
            }
            _ => {
                return Err(unsupported(format!(
                    "`{}` cannot be allocated",
                    self.input.function.instruction_at(brief.id as usize)
                )));
            }
        }
        self.close_moves();
        Ok(())
    }

    fn copy_from_physical(&mut self, value: u32, register: Register) {
        let registers = &self.input.isa.registers;
        let cells = registers.cells_of(register);
        if self.values.reads[value as usize] == 0 {
            return;
        } else if self.release(cells) {
            self.close_moves();
        }
        let label = self.body.labels[self.block as usize];
        let mut offers = each_cell(cells).map(|cell| self.writers[cell].1);
        let offered = offers.next().filter(|&node| {
            node != NONE
                && node > label
                && cells & registers.reserved == 0
                && offers.all(|other| other == node)
        });
        let node = offered.unwrap_or_else(|| self.node());
        self.hold(cells, 2 * node + 1);
        self.add_move(node, End::Value(value), End::Physical(register));
    }

    fn copy_to_physical(&mut self, register: Register, operand: &Operand) -> Result<()> {
        let (registers, mut from) = (&self.input.isa.registers, self.source(operand)?);
        let cells = registers.cells_of(register);
        if let End::Physical(source) = from
            && !registers.is_constant(source)
        {
            let has_it = |class: &Class| registers.target.class_registers(*class).contains(&source);
            let class = registers
                .target
                .classes()
                .filter(has_it)
                .max_by_key(|&class| registers.class(class).bits);
            let value = self.values.add(
                self.input,
                class.ok_or_else(|| unsupported("a copy of a register of no class"))?,
            );
            self.copy_from_physical(value, source);
            from = End::Value(value);
        }
        self.waiting.retain(|other| registers.cells_of(other.0) & cells == 0);
        self.waiting.push((register, from));
        if cells & registers.reserved != 0 && self.release(cells) {
            self.close_moves();
        }
        Ok(())
    }
}

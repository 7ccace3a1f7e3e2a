//! What each register of a function should hold, in terms of the values that instructions compute.

use super::facts::{Piece, Pieces, slice};
use crate::allocate::Input;
use crate::registers::MAX_CELLS;
use isel_core::machine::{Instruction, Operand, Role, VirtualRegister};
use isel_core::{Opcode, Register};
use rustc_hash::FxHashMap;

/// A virtual register that an instruction or a phi defines is a value, and has its own number. Later
/// numbers stand for what is in a physical register: all along, or once an instruction has written it.
pub struct Meaning {
    of_virtual: Vec<Pieces>,
    /// By instruction and operand.
    of_physical: FxHashMap<(u32, usize), Pieces>,
    /// What each landing pad gets.
    pub arrivals: FxHashMap<u32, Vec<(Register, Pieces)>>,
    /// The values that physical registers have at the start.
    first_initial: u32,
    values: u32,
    /// What each cell holds, while a block is read.
    cells: Vec<Pieces>,
}

fn whole(value: u32, bits: u32) -> Pieces {
    Pieces::from_slice(&[Piece { at: 0, value, from: 0, bits }])
}

/// Whether it only moves values, so that an allocation has steps of its own in its place.
pub fn is_generic(input: Input, instruction: Instruction) -> bool {
    instruction.opcode().instruction().is_none() || input.isa.traits(instruction.opcode()).is_copy
}

impl Meaning {
    pub fn of(input: Input) -> Meaning {
        let Input { function, flow, isa, .. } = input;
        let first_initial = function.register_count() as u32;
        let mut own = Meaning {
            of_virtual: vec![Pieces::new(); function.register_count()],
            of_physical: FxHashMap::default(),
            arrivals: FxHashMap::default(),
            first_initial,
            values: first_initial + isa.tables.registers.len() as u32,
            cells: vec![Pieces::new(); MAX_CELLS],
        };
        for block in 0..flow.blocks.len() as u32 {
            own.cells.iter_mut().for_each(Pieces::clear);
            for &register in flow.source(function, block).live_ins() {
                if block == 0 {
                    own.write(input, register, &own.initial(input, register));
                } else {
                    let pieces = own.fresh(input, register);
                    own.arrivals.entry(block).or_default().push((register, pieces));
                }
            }
            for instruction in flow.source(function, block).instructions() {
                if is_generic(input, instruction) {
                    own.generic(input, instruction)
                } else {
                    own.computing(input, instruction)
                }
            }
        }
        own
    }

    pub fn initial(&self, input: Input, register: Register) -> Pieces {
        let registers = &input.isa.registers;
        let stretches = registers.stretches(register).iter();
        stretches
            .map(|own| Piece {
                at: own.start,
                value: self.first_initial + own.cell as u32,
                from: own.start_in_cell,
                bits: own.bits,
            })
            .collect()
    }

    pub fn physical(&self, instruction: Instruction, position: usize) -> Pieces {
        self.of_physical
            .get(&(instruction.id().index() as u32, position))
            .cloned()
            .unwrap_or_default()
    }

    /// A result includes the rest of its register, if its instruction zeroes that.
    pub fn result(
        &self,
        input: Input,
        instruction: Instruction,
        register: VirtualRegister,
    ) -> Pieces {
        let zeroed = input
            .isa
            .info(instruction.opcode())
            .and_then(|info| info.zeroes)
            .filter(|_| instruction.operands()[0] == Operand::Def(register));
        whole(
            register.index() as u32,
            input.function.target().class_bits(zeroed.unwrap_or(input.function.class(register))),
        )
    }

    pub fn read(&self, input: Input, operand: Operand) -> Pieces {
        let (target, registers) = (input.function.target(), &input.isa.registers);
        match operand {
            Operand::Use(register) => slice(
                &self.of_virtual[register.index()],
                0..target.class_bits(input.function.class(register)),
                0,
            ),
            Operand::Part(register, subreg) => {
                slice(&self.of_virtual[register.index()], target.subreg_bits(subreg), 0)
            }
            Operand::Physical(register, _)
                if registers.cells_of(register) & registers.reserved != 0 =>
            {
                self.initial(input, register)
            }
            Operand::Physical(register, _) => {
                let held = |own: &crate::registers::Stretch| {
                    slice(
                        &self.cells[own.cell as usize],
                        own.start_in_cell..own.start_in_cell + own.bits,
                        own.start,
                    )
                };
                registers.stretches(register).iter().flat_map(held).collect()
            }
            _ => Pieces::new(),
        }
    }

    fn write(&mut self, input: Input, register: Register, pieces: &[Piece]) {
        for own in input.isa.registers.stretches(register) {
            self.cells[own.cell as usize] =
                slice(pieces, own.start..own.start + own.bits, own.start_in_cell);
        }
    }

    /// Puts a new value into a register.
    fn fresh(&mut self, input: Input, register: Register) -> Pieces {
        let pieces = whole(self.values, input.isa.registers.bits(register));
        self.values += 1;
        self.write(input, register, &pieces);
        pieces
    }

    fn computing(&mut self, input: Input, instruction: Instruction) {
        let (id, operands) =
            (instruction.id().index() as u32, instruction.operands().iter().copied().enumerate());
        for (position, operand) in operands
            .clone()
            .filter(|own| matches!(own.1, Operand::Physical(_, Role::Use | Role::ImplicitUse)))
        {
            self.of_physical.insert((id, position), self.read(input, operand));
        }
        for (position, operand) in operands {
            match operand {
                Operand::Def(register) => {
                    self.of_virtual[register.index()] = self.result(input, instruction, register)
                }
                Operand::Physical(register, Role::Def | Role::ImplicitDef) => {
                    let pieces = self.fresh(input, register);
                    self.of_physical.insert((id, position), pieces);
                }
                _ => {}
            }
        }
    }

    fn generic(&mut self, input: Input, instruction: Instruction) {
        let (target, operands) = (input.function.target(), instruction.operands());
        let placed = |source: Operand, index: Operand| match index {
            Operand::Subreg(subreg) => slice(
                &self.read(input, source),
                0..target.subreg_bits(subreg).len() as u32,
                target.subreg_bits(subreg).start,
            ),
            _ => Pieces::new(),
        };
        let pieces = match (instruction.opcode(), operands) {
            (Opcode::BARRIER, _) => {
                let count =
                    operands.iter().take_while(|own| matches!(own, Operand::Def(_))).count();
                for (&result, &source) in operands[..count].iter().zip(&operands[count + 1..]) {
                    self.define(input, result, self.read(input, source));
                }
                return;
            }
            (Opcode::PHI, &[Operand::Def(result), ..]) => self.result(input, instruction, result),
            (Opcode::REG_SEQUENCE, _) => {
                operands[1..].chunks(2).flat_map(|pair| placed(pair[0], pair[1])).collect()
            }
            (Opcode::INSERT_SUBREG, &[_, old, part, index @ Operand::Subreg(subreg)]) => {
                let (old, bits) = (self.read(input, old), target.subreg_bits(subreg));
                [
                    slice(&old, 0..bits.start, 0),
                    placed(part, index),
                    slice(&old, bits.end..u32::MAX, bits.end),
                ]
                .into_iter()
                .flatten()
                .collect()
            }
            (Opcode::SUBREG_TO_REG, &[_, _, Operand::Use(part), _]) => {
                self.of_virtual[part.index()].clone()
            }
            (_, &[_, Operand::Use(source)]) if matches!(operands[0], Operand::Def(own) if target.class_bits(input.function.class(own)) == target.class_bits(input.function.class(source))) => {
                self.of_virtual[source.index()].clone()
            }
            (_, &[_, source]) => self.read(input, source),
            _ => Pieces::new(),
        };
        self.define(input, operands[0], pieces)
    }

    fn define(&mut self, input: Input, result: Operand, pieces: Pieces) {
        match result {
            Operand::Def(register) => self.of_virtual[register.index()] = pieces,
            Operand::Physical(register, _) => self.write(input, register, &pieces),
            _ => {}
        }
    }
}

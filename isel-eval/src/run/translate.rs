//! Turns operations and meanings into steps. What is constant is computed here, once.

use super::code::{Code, Entrance, Location, Place, Step};
use super::{Outcome, Value, number};
use crate::interpreter::plain;
use crate::numbers::Numbers;
use isel_core::__private::{Duty, Tables};
use isel_core::machine::{Placement, StackObject};
use isel_core::{Block, Target};
use isel_ops::describe::{self, Body, Declared, Meaning, Narrow, TermKind};
use isel_ops::device::KernelRole;
use isel_ops::meaning::{Domain, Operation, evaluate, lane_start};
use isel_ops::signature::Effect;
use isel_ops::{Cond, Op, Type};
use std::ops::Range;

pub struct Translator {
    pub target: &'static Target,
    pub pointer: Type,
    /// The type of a jump table's entries, if they count from the table.
    pub table_distance: Option<Type>,
    code: Code,
    constants: Vec<Value>,
    /// Cells from here on hold what only one instruction needs.
    lasting: u32,
    next_cell: u32,
    origin: &'static str,
    /// What the present instruction passes, if it calls or returns.
    pub passed: Range<u32>,
    /// The address space of the present operation.
    pub space: u16,
}

pub fn cell(index: usize, width: u32) -> Place {
    Place { location: Location::Cell(index as u32), width }
}

impl Translator {
    /// The first `lasting` cells are the caller's to assign.
    pub fn new(target: &'static Target, pointer: Type, lasting: usize) -> Translator {
        let lasting = lasting as u32;
        let code = Code { cells: lasting, ..Code::default() };
        let (constants, origin, passed, space) = Default::default();
        Translator {
            target,
            pointer,
            code,
            constants,
            lasting,
            next_cell: lasting,
            origin,
            passed,
            space,
            table_distance: None,
        }
    }

    /// Names a declaration that has no meaning, and says where it stands.
    pub fn require_meaning(
        &self,
        what: &str,
        name: &str,
        place: describe::Place,
        meaning: &Meaning,
    ) -> Outcome<()> {
        let Meaning::Opaque(reason) = meaning else { return Ok(()) };
        let place = self.target.description().spell_place(place);
        Err(format!("the {what} `{name}` is opaque: {reason}; it is declared at {place}"))
    }

    pub fn finish(self) -> Code {
        Code { constants: self.constants.into_iter().map(Into::into).collect(), ..self.code }
    }

    /// Starts an instruction or a node, which ends the life of the last one's cells.
    pub fn begin(&mut self, origin: &'static str) {
        (self.origin, self.next_cell) = (origin, self.lasting);
    }

    pub fn begin_block(&mut self, block: Block, cost: usize) {
        let (blocks, start) = (&mut self.code.blocks, self.code.steps.len() as u32);
        blocks.resize(blocks.len().max(block.index() + 1), None);
        blocks[block.index()] = Some(Entrance { start, cost: cost.max(1) as u32 });
    }

    pub fn end_block(&mut self) {
        self.begin("");
        self.fail("the program reaches code that is said to be unreachable".to_owned());
    }

    /// Puts the address of each stack object in a cell, from `first` on, and enters the function.
    pub fn prologue(&mut self, objects: &[StackObject], first: usize) {
        for (index, &StackObject { size, align, placement, .. }) in (first..).zip(objects) {
            self.begin("");
            if let Placement::Argument { offset, .. } = placement {
                let address = self.above_stack_pointer(self.pointer, offset as i64);
                self.assign(index, address, address.width);
            } else if placement == Placement::Local {
                self.push(Step::Reserve { to: index as u32, size, align });
            }
        }
        let block = self.label(Block::ENTRY).location;
        self.push(Step::Jump { block });
    }

    fn above_stack_pointer(&mut self, ty: Type, offset: i64) -> Place {
        let operands = [self.stack_pointer(), self.number(ty.bits(), offset)];
        self.compute(plain(Op::ADD, ty), &operands)
    }

    /// Moves a branch that the present instruction has made behind the writing of its results.
    pub fn branch_last(&mut self) {
        let own = self.code.origins.iter().rev().take_while(|it| std::ptr::eq(**it, self.origin));
        let start = self.code.steps.len() - own.count();
        let own = &mut self.code.steps[start..];
        if let Some(position) = own.iter().rposition(|step| matches!(step, Step::Branch { .. })) {
            own[position..].rotate_left(1);
        }
    }

    pub fn stack_pointer(&mut self) -> Place {
        self.produce(self.pointer.bits(), |to| Step::GetStackPointer { to })
    }

    pub fn push(&mut self, step: Step) {
        self.code.steps.push(step);
        self.code.origins.push(self.origin);
    }

    /// Makes it an error to get here.
    pub fn fail(&mut self, message: String) {
        self.push(Step::Fail { message: message.into() });
    }

    /// Adds a step that writes a new cell.
    pub fn produce(&mut self, width: u32, step: impl FnOnce(u32) -> Step) -> Place {
        let to = self.next_cell;
        self.next_cell += 1;
        self.code.cells = self.code.cells.max(self.next_cell);
        self.push(step(to));
        cell(to as usize, width)
    }

    /// Sets one of the lasting cells to a value, resized to `width` bits.
    pub fn assign(&mut self, index: usize, value: Place, width: u32) {
        self.push(Step::Resize { to: index as u32, from: value.location, width });
    }

    /// The same for a value that is not used again, whose step can then write that cell itself.
    pub fn assign_last(&mut self, index: usize, value: Place, width: u32) {
        match self.code.steps.last_mut() {
            Some(Step::Compute { to, .. } | Step::Load { to, .. } | Step::Resize { to, .. })
                if value.location == Location::Cell(*to)
                    && *to >= self.lasting
                    && value.width == width =>
            {
                *to = index as u32
            }
            _ => self.assign(index, value, width),
        }
    }

    pub fn list(&mut self, values: impl IntoIterator<Item = (u32, Place)>) -> Range<u32> {
        let start = self.code.keyed.len() as u32;
        self.code.keyed.extend(values.into_iter().map(|(key, place)| (key, place.location)));
        start..self.code.keyed.len() as u32
    }

    pub fn constant(&mut self, value: Value) -> Place {
        let (index, width) = (self.constants.len() as u32, value.bits.width());
        self.constants.push(value);
        Place { location: Location::Constant(index), width }
    }

    pub fn number(&mut self, width: u32, value: i64) -> Place {
        self.constant(Value::defined(Numbers.constant(width, value as i128)))
    }

    pub fn address(&mut self, address: u64) -> Place {
        self.constant(number(self.pointer.bits(), address))
    }

    pub fn label(&mut self, block: Block) -> Place {
        self.number(32, block.index() as i64)
    }

    pub fn undefined(&mut self, width: u32) -> Place {
        self.constant(Value::unspecified(&mut Numbers, width))
    }

    fn known(&self, place: Place) -> Option<&Value> {
        match place.location {
            Location::Constant(index) => Some(&self.constants[index as usize]),
            Location::Cell(_) => None,
        }
    }

    pub fn resize(&mut self, value: Place, width: u32) -> Place {
        match self.known(value) {
            _ if value.width == width => value,
            Some(known) => self.constant(known.resized(&mut Numbers, width)),
            None => self.produce(width, |to| Step::Resize { to, from: value.location, width }),
        }
    }

    pub fn slice(&mut self, value: Place, bits: Range<u32>) -> Place {
        let (from, start, width) = (value.location, bits.start, bits.len() as u32);
        match start {
            0 => self.resize(value, width),
            _ => self.produce(width, |to| Step::Slice { to, from, start, width }),
        }
    }

    pub fn insert(&mut self, whole: Place, bits: Range<u32>, part: Place) -> Place {
        let (start, part) = (bits.start, self.resize(part, bits.len() as u32));
        if let (Some(whole), Some(part)) = (self.known(whole), self.known(part)) {
            return self.constant(whole.insert(&mut Numbers, start, part));
        }
        let (width, whole, part) = (whole.width, whole.location, part.location);
        self.produce(width, |to| Step::Insert { to, whole, start, part })
    }

    pub fn compute(&mut self, operation: Operation, operands: &[Place]) -> Place {
        let known: Option<Vec<&Value>> = operands.iter().map(|&place| self.known(place)).collect();
        if let Some(value) = known.and_then(|known| evaluate(&mut Numbers, &operation, &known)) {
            return self.constant(value);
        } else if operation.op == Op::BITCAST && operands[0].width == operation.ty.bits() {
            return operands[0];
        }
        let count = operands.len();
        let operands = [0, 1, 2].map(|index: usize| operands[index.min(count - 1)].location);
        let step = |to| Step::Compute { to, operation, operands, count: count as u8 };
        self.produce(operation.ty.bits(), step)
    }

    /// The results of a meaning. `types` picks the instance of one that has type variables, and
    /// results that are not `wanted` may be left out.
    pub fn meaning(
        &mut self,
        meaning: &Meaning,
        inputs: &[Place],
        types: &[Type],
        wanted: impl Fn(usize) -> bool,
    ) -> Outcome<Vec<Option<Place>>> {
        let body = match meaning {
            Meaning::Stated(body) => body,
            Meaning::Opaque(reason) => return Err(format!("the meaning is opaque: {reason}")),
        };
        let mut chosen: Vec<Type> = body.types.iter().map(|candidates| candidates[0]).collect();
        for (term, &ty) in body.terms.iter().zip(types) {
            term.ty.into_iter().for_each(|variable| chosen[variable] = ty);
        }
        let type_of = |term: usize| body.terms[term].ty.map_or(Type::VOID, |index| chosen[index]);
        let mut values: Vec<Vec<Place>> = Vec::new();
        for (index, is_needed) in self.needed_terms(body, wanted).into_iter().enumerate() {
            let ty = type_of(index);
            values.push(match &body.terms[index].kind {
                _ if !is_needed => Vec::new(),
                TermKind::Input { .. } if ty == Type::VOID => vec![inputs[index]],
                TermKind::Input { .. } => vec![self.resize(inputs[index], ty.bits())],
                TermKind::Literal(value) => vec![self.number(ty.bits(), *value)],
                TermKind::Undefined => vec![self.undefined(ty.bits())],
                TermKind::Output { of, index } => vec![values[*of][*index]],
                TermKind::Operation { op, operands, attributes } => {
                    let types: Vec<Type> = operands.iter().map(|&term| type_of(term)).collect();
                    let operands: Vec<Place> =
                        operands.iter().map(|&term| values[term][0]).collect();
                    let narrow = match attributes.narrow {
                        Narrow::Exactly(narrow) => narrow,
                        _ if *op == Op::STORE => types[0],
                        _ => ty,
                    };
                    let code = attributes.codes.trailing_zeros() as usize;
                    let cond = Cond::ALL.get(code).copied().unwrap_or(Cond::Eq);
                    let operation =
                        Operation { cond, narrow, flags: attributes.flags, ..plain(*op, ty) };
                    self.space = attributes.space.unwrap_or(0);
                    self.operation(operation, &operands, &types)?
                }
                other => return Err(format!("a meaning cannot hold {other:?}")),
            });
        }
        Ok(body.results.iter().map(|&term| values[term].first().copied()).collect())
    }

    /// The flags that an operation gives for an integer.
    pub fn flags_of(&mut self, op: Op, value: Place) -> Outcome<Option<Place>> {
        let ty = Type::int(value.width).ok_or("these flags are not those of an integer")?;
        Ok(self.operation(plain(op, Type::FLAGS), &[value], &[ty])?.first().copied())
    }

    fn needed_terms(&self, body: &Body, wanted: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut needed = vec![false; body.terms.len()];
        for (index, &term) in body.results.iter().enumerate() {
            needed[term] |= wanted(index);
        }
        for (index, term) in body.terms.iter().enumerate().rev() {
            needed[index] |= matches!(term.kind, TermKind::Operation { op, .. } if self.effect(op) > Effect::Traps);
            if needed[index] {
                term.kind.inputs().into_iter().for_each(|input| needed[input] = true);
            }
        }
        needed
    }

    pub fn signature(&self, op: Op) -> &'static isel_ops::signature::Signature {
        let own = Tables::of(self.target).operations;
        op.signature().unwrap_or_else(|| &own[op.index() - Op::GENERIC].signature)
    }

    fn effect(&self, op: Op) -> Effect {
        self.signature(op).effect
    }

    /// The results of any operation that patterns can name, on operands of these types.
    pub fn operation(
        &mut self,
        operation: Operation,
        operands: &[Place],
        types: &[Type],
    ) -> Outcome<Vec<Place>> {
        let (op, from) =
            (operation.op, Operation::source(operation.op, types).unwrap_or(operation.ty));
        let big_endian = self.target.is_big_endian();
        if let Some(own) = op.index().checked_sub(Op::GENERIC) {
            let role = Tables::of(self.target).operations[own].kernel;
            if role == Some(KernelRole::Barrier) {
                self.push(Step::Barrier);
                return Ok(Vec::new());
            } else if let Some(KernelRole::Input(quantity, dimension)) = role {
                return Ok(vec![
                    self.produce(32, |to| Step::Input { to, word: (quantity, dimension) }),
                ]);
            } else if let Some(result) = self.wave_operation(operation, operands) {
                return Ok(vec![result]);
            } else if let Some(step) = self.block_step(own, operands) {
                self.push(step);
                return Ok(Vec::new());
            }
            let Declared { name, place, meaning } = &self.target.description().operations[own];
            self.require_meaning("operation", name, *place, meaning)?;
            return Ok(self
                .meaning(meaning, operands, types, |_| true)?
                .into_iter()
                .flatten()
                .collect());
        }
        Ok(match op {
            // A step has at most three operands.
            _ if op.is_build_vector() => {
                let (ty, mut vector) = (operation.ty, self.undefined(operation.ty.bits()));
                for (lane, &value) in (0..).zip(operands) {
                    let start = lane_start(ty, lane, big_endian);
                    vector = self.insert(vector, start..start + ty.lane().bits(), value);
                }
                vec![vector]
            }
            _ if matches!(self.effect(op), Effect::Pure | Effect::Traps) => {
                vec![self.compute(Operation { from, big_endian, ..operation }, operands)]
            }
            // There is one thread.
            Op::THREAD_LOCAL => vec![operands[0]],
            Op::FENCE | Op::PREFETCH => Vec::new(),
            Op::LOAD => vec![self.load(operands[0], operation.narrow.bits(), operation.ty.bits())],
            Op::CMPXCHG_PAIR => self.exchange_pair(operands, operation.ty)?,
            _ if (Op::ATOMIC_SWAP..=Op::CMPXCHG).contains(&op) => {
                vec![self.update(operation, operands)]
            }
            _ => self.control(operation, operands).map(|()| Vec::new())?,
        })
    }

    /// No meaning can loop, so the duty says what an operation on a block of memory does.
    fn block_step(&self, own: usize, operands: &[Place]) -> Option<Step> {
        let runtime = &Tables::of(self.target).runtime;
        let has = |duty| runtime.with_duty(duty).any(|index| index as usize == own);
        let [address, source, length] = operands.first_chunk()?.map(|place| place.location);
        if has(Duty::CopyBlock) || has(Duty::CopyArgument) {
            return Some(Step::CopyBlock { address, source, length });
        }
        has(Duty::FillBlock).then_some(Step::FillBlock { address, byte: source, length })
    }

    fn load(&mut self, address: Place, bits: u32, width: u32) -> Place {
        let (space, address) = (self.space, address.location);
        self.produce(width, |to| Step::Load { to, space, address, bits, width })
    }

    fn update(&mut self, operation: Operation, operands: &[Place]) -> Place {
        let (ty, bits, address) = (operation.narrow, operation.narrow.bits(), operands[0]);
        let (old, value) = (self.load(address, bits, bits), self.resize(operands[1], bits));
        let mut combine = |op, operands: &[Place]| self.compute(plain(op, ty), operands);
        let new = match operation.op {
            Op::ATOMIC_ADD => combine(Op::ADD, &[old, value]),
            Op::ATOMIC_SUB => combine(Op::SUB, &[old, value]),
            Op::ATOMIC_AND => combine(Op::AND, &[old, value]),
            Op::ATOMIC_OR => combine(Op::OR, &[old, value]),
            Op::ATOMIC_XOR => combine(Op::XOR, &[old, value]),
            Op::ATOMIC_SMIN => combine(Op::SMIN, &[old, value]),
            Op::ATOMIC_SMAX => combine(Op::SMAX, &[old, value]),
            Op::ATOMIC_UMIN => combine(Op::UMIN, &[old, value]),
            Op::ATOMIC_UMAX => combine(Op::UMAX, &[old, value]),
            Op::ATOMIC_NAND => {
                let operands = [combine(Op::AND, &[old, value]), self.number(bits, -1)];
                self.compute(plain(Op::XOR, ty), &operands)
            }
            Op::CMPXCHG => {
                let operands =
                    [combine(Op::ICMP, &[old, value]), self.resize(operands[2], bits), old];
                self.compute(plain(Op::SELECT, ty), &operands)
            }
            _ => value,
        };
        let (value, space, address) = (new.location, self.space, address.location);
        self.push(Step::Store { value, space, address, bits });
        self.compute(Operation { from: ty, ..plain(Op::ZEXT, operation.ty) }, &[old])
    }

    fn exchange_pair(&mut self, operands: &[Place], word: Type) -> Outcome<Vec<Place>> {
        let bits = word.bits();
        let pair = Type::int(2 * bits).ok_or("the words of a pair are too wide")?;
        let [expected, new] = [1, 3].map(|low| {
            let whole = self.resize(operands[low], 2 * bits);
            self.insert(whole, bits..2 * bits, operands[low + 1])
        });
        let old = self.update(plain(Op::CMPXCHG, pair), &[operands[0], expected, new]);
        Ok(vec![self.slice(old, 0..bits), self.slice(old, bits..2 * bits)])
    }

    /// An operation that has no result.
    fn control(&mut self, operation: Operation, operands: &[Place]) -> Outcome<()> {
        let (op, at) = (operation.op, |index: usize| operands[index].location);
        let step = match op {
            Op::STORE => Step::Store {
                value: at(0),
                space: self.space,
                address: at(1),
                bits: operation.narrow.bits(),
            },
            Op::BR => Step::Jump { block: at(0) },
            Op::BRCOND => Step::Branch { condition: at(0), block: at(1) },
            Op::BR_INDIRECT => Step::JumpToAddress { address: at(0) },
            Op::BR_TABLE => {
                let (pointer, stored) = (self.pointer, self.table_distance.unwrap_or(self.pointer));
                let step = self.number(pointer.bits(), stored.bytes() as i64);
                let offset = self.compute(plain(Op::MUL, pointer), &[operands[0], step]);
                let entry = self.compute(plain(Op::ADD, pointer), &[operands[1], offset]);
                let mut address = self.load(entry, stored.bits(), pointer.bits());
                if self.table_distance.is_some() {
                    let unused =
                        self.number(pointer.bits(), (pointer.bits() - stored.bits()) as i64);
                    let raised = self.compute(plain(Op::SHL, pointer), &[address, unused]);
                    let distance = self.compute(plain(Op::SRA, pointer), &[raised, unused]);
                    address = self.compute(plain(Op::ADD, pointer), &[operands[1], distance]);
                }
                Step::JumpToAddress { address: address.location }
            }
            Op::CALL_BEGIN | Op::CALL_END => {
                let align = Tables::of(self.target).stack_align as u64;
                let size = self.known(operands[0]).ok_or("a call's stack has no constant size")?;
                let size = (size.bits.low() as u32 as u64).next_multiple_of(align);
                if size == 0 {
                    return Ok(());
                } else if op == Op::CALL_BEGIN {
                    self.produce(self.pointer.bits(), |to| Step::Allocate {
                        to,
                        size: at(0),
                        align,
                    });
                    return Ok(());
                }
                let from = self.above_stack_pointer(self.pointer, size as i64).location;
                Step::SetStackPointer { from }
            }
            Op::CALL | Op::TAIL_CALL => {
                let is_tail = op == Op::TAIL_CALL;
                Step::Call { callee: at(0), arguments: self.passed.clone(), is_tail }
            }
            Op::RET => Step::Return { results: self.passed.clone() },
            Op::TRAP | Op::DEBUG_TRAP => return Err("the program traps".to_owned()),
            _ => return Err(format!("`{op:?}` cannot be evaluated")),
        };
        self.push(step);
        Ok(())
    }
}

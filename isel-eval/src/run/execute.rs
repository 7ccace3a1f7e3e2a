//! Runs steps. The calls of the program are kept in a list, not on the evaluator's own stack.

use super::bridge::MAILBOX_SLOT;
use super::cell::Cell;
use super::code::{Code, Location, Step};
use super::image::Image;
use super::library::{Reply, Service};
use super::memory::{Area, Kind, Mark, Private};
use super::{Launch, Outcome, RunError, Value};
use crate::numbers::Numbers;
use isel_ops::meaning::Domain;
use smallvec::SmallVec;
use std::io::Write;
use std::rc::Rc;

const MAX_DEPTH: usize = 100_000;
/// The cells of all calls together.
const MAX_CELLS: usize = 1 << 25;

/// One call of a function.
struct Activation {
    function: usize,
    /// The program's own function that this is, or on whose behalf it runs.
    blamed: Option<usize>,
    code: Rc<Code>,
    next: usize,
    first_cell: usize,
    block: u32,
    previous_block: u32,
    mark: Mark,
}

/// Why a function stops running.
enum Transfer {
    Call { callee: u64, is_tail: bool },
    Return,
    Barrier,
    Wave,
}

/// Why a thread stops running.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    Exit(u8),
    Return,
    Barrier { function: usize, step: usize },
    Wave,
}

/// A program's one thread, or a work item.
pub struct Thread {
    current: Activation,
    state: State,
    private: Private,
}

#[derive(Default)]
struct State {
    cells: Vec<Cell>,
    /// What the last call or return passed.
    passed: Vec<(u32, Cell)>,
    callers: Vec<Activation>,
    /// Its number within its wave.
    lane: u32,
    /// Its launch, its group and its place in that.
    work_item: Option<(Rc<Launch>, [[u32; 3]; 2])>,
}

impl Thread {
    pub fn set_lane(&mut self, lane: u32) {
        self.state.lane = lane;
    }

    pub fn set_work_item(&mut self, launch: Rc<Launch>, ids: [[u32; 3]; 2]) {
        self.state.work_item = Some((launch, ids));
    }

    /// How deep its calls nest, its function, and its block.
    pub fn place(&self) -> (usize, usize, u32) {
        (self.state.callers.len(), self.current.function, self.current.block)
    }

    /// The number of the step at which it paused, and that step.
    pub fn last_step(&self) -> (usize, &Step) {
        (self.current.next - 1, &self.current.code.steps[self.current.next - 1])
    }

    pub fn read(&self, location: Location) -> &Cell {
        match location {
            Location::Cell(index) => &self.state.cells[self.current.first_cell + index as usize],
            Location::Constant(index) => &self.current.code.constants[index as usize],
        }
    }

    pub fn write(&mut self, cell: u32, value: Cell) {
        self.state.cells[self.current.first_cell + cell as usize] = value;
    }
}

pub struct Machine<'a> {
    pub image: Image<'a>,
    output: &'a mut dyn Write,
    /// That of the thread that runs.
    state: State,
    steps: u64,
    max_steps: u64,
}

impl<'a> Machine<'a> {
    pub fn new(image: Image<'a>, output: &'a mut dyn Write, max_steps: u64) -> Machine<'a> {
        Machine { image, output, state: State::default(), steps: 0, max_steps }
    }

    pub fn spawn(
        &mut self,
        function: usize,
        passed: Vec<(u32, Cell)>,
        private: Private,
    ) -> Outcome<Thread> {
        let current = self.activate(function, None, 0)?;
        let state = State { passed, ..std::mem::take(&mut self.state) };
        Ok(Thread { current, state, private })
    }

    pub fn resume(&mut self, thread: &mut Thread) -> Result<Pause, RunError> {
        self.swap(thread);
        let pause = self.run(&mut thread.current);
        self.swap(thread);
        pause.map_err(|message| self.locate(&thread.current, message))
    }

    fn swap(&mut self, thread: &mut Thread) {
        std::mem::swap(&mut self.state, &mut thread.state);
        self.image.memory.swap(&mut thread.private);
    }

    /// An error at the step where a thread paused.
    pub fn blame(&self, thread: &Thread, message: String) -> RunError {
        self.locate(&thread.current, message)
    }

    fn locate(&self, current: &Activation, message: String) -> RunError {
        let place = match self.image.is_own(current.function) {
            true => current.code.origins[current.next.saturating_sub(1)],
            false => self.image.name(current.function),
        };
        RunError {
            function: current.blamed.map(|function| self.image.name(function).to_owned()),
            message: if place.is_empty() { message } else { format!("{message} (at `{place}`)") },
        }
    }

    fn activate(
        &mut self,
        function: usize,
        caller: Option<usize>,
        first_cell: usize,
    ) -> Outcome<Activation> {
        let code = self.image.code(function)?;
        let end = first_cell + code.cells as usize;
        if self.state.callers.len() > MAX_DEPTH || end > MAX_CELLS {
            return Err(format!("the stack is too deep, at {} calls", self.state.callers.len()));
        } else if self.state.cells.len() < end {
            self.state.cells.resize(end, Cell::Word { bits: 0, width: 1 });
        }
        let blamed = if self.image.is_own(function) { Some(function) } else { caller };
        let mark = self.image.memory.mark();
        Ok(Activation {
            function,
            blamed,
            code,
            next: 0,
            first_cell,
            block: 0,
            previous_block: 0,
            mark,
        })
    }

    fn run(&mut self, current: &mut Activation) -> Outcome<Pause> {
        loop {
            let transfer = self.advance(current)?;
            if let Transfer::Wave = transfer {
                return Ok(Pause::Wave);
            } else if let Transfer::Barrier = transfer {
                return Ok(Pause::Barrier { function: current.function, step: current.next });
            }
            let Transfer::Call { callee, is_tail } = transfer else {
                self.image.memory.release(current.mark)?;
                let blamed = current.blamed;
                let Some(caller) = self.state.callers.pop() else { return Ok(Pause::Return) };
                *current = caller;
                // What the start of the program finds wrong is the fault of `main`.
                current.blamed = current.blamed.or(blamed);
                continue;
            };
            match self.image.memory.object_at(callee) {
                Some((Kind::Function(function), _)) if is_tail => {
                    self.image.memory.release(current.mark)?;
                    *current = self.activate(function, current.blamed, current.first_cell)?;
                }
                Some((Kind::Function(function), _)) => {
                    let first_cell = current.first_cell + current.code.cells as usize;
                    let callee = self.activate(function, current.blamed, first_cell)?;
                    self.state.callers.push(std::mem::replace(current, callee));
                }
                Some((Kind::Service(service), _)) => {
                    if let Some(status) = self.serve(service)? {
                        return Ok(Pause::Exit(status));
                    }
                }
                _ => return Err(format!("cannot call {}", self.image.memory.describe(callee))),
            }
        }
    }

    /// Gives the exit status, if the service ends the program.
    fn serve(&mut self, service: Service) -> Outcome<Option<u8>> {
        let (bridges, memory) = (self.image.bridges, &mut self.image.memory);
        let mut arguments: SmallVec<[Value; 3]> = SmallVec::new();
        for (index, ty) in (0..).zip(service.signature(bridges.pointer).0.into_iter().flatten()) {
            arguments.push(memory.load(bridges.mailbox + index * MAILBOX_SLOT, ty.bits())?);
        }
        match service.perform(&arguments, memory, self.output)? {
            Reply::Exit(status) => return Ok(Some(status)),
            Reply::Result(value) => memory.store(bridges.mailbox, &value, value.bits.width())?,
            Reply::Nothing => {}
        }
        Ok(None)
    }

    /// Runs the present function up to its next call or return.
    fn advance(&mut self, current: &mut Activation) -> Outcome<Transfer> {
        let Machine { image, state: State { cells, passed, lane, work_item, .. }, .. } = self;
        let (memory, width) = (&mut image.memory, image.bridges.pointer.bits());
        let pointer = |bits| Cell::Word { bits, width };
        let (code, cells) = (&*current.code, &mut cells[current.first_cell..]);
        loop {
            let step = &code.steps[current.next];
            current.next += 1;
            let read = |location: Location| match location {
                Location::Cell(index) => &cells[index as usize],
                Location::Constant(index) => &code.constants[index as usize],
            };
            let block = 'jump: {
                let (to, value) = match *step {
                    Step::Compute { to, ref operation, operands, count } => {
                        let operands = [read(operands[0]), read(operands[1]), read(operands[2])];
                        let value = Cell::compute(operation, operands, count as usize);
                        (to, value.ok_or("this operation has no meaning")?)
                    }
                    Step::Resize { to, from, width } => (to, read(from).resized(width)),
                    Step::Slice { to, from, start, width } => {
                        (to, read(from).value().slice(&mut Numbers, start, width).into())
                    }
                    Step::Insert { to, whole, start, part } => {
                        let (whole, part) = (read(whole).value(), read(part).value());
                        (to, whole.insert(&mut Numbers, start, &part).into())
                    }
                    Step::Freeze { to, from } => {
                        (to, Value::defined(read(from).value().bits).into())
                    }
                    Step::Pick { to, ref choices } => {
                        let mut choices = code.list(choices).iter();
                        let choice = choices.find(|choice| choice.0 == current.previous_block);
                        (
                            to,
                            read(choice.ok_or("a phi has no value for the block before")?.1)
                                .clone(),
                        )
                    }
                    Step::Load { to, space, address, bits, width } => {
                        let Value { bits, undefined } =
                            memory.load_in(space, read(address).decided("an address")?, bits)?;
                        let widen = |bits| Numbers.extend(&bits, width, false);
                        (to, Value { bits: widen(bits), undefined: undefined.map(widen) }.into())
                    }
                    Step::Store { value, space, address, bits } => {
                        memory.store_in(
                            space,
                            read(address).decided("an address")?,
                            &read(value).value(),
                            bits,
                        )?;
                        break 'jump None;
                    }
                    Step::CopyBlock { address, source, length } => {
                        memory.copy(
                            read(address).decided("an address")?,
                            read(source).decided("an address")?,
                            read(length).decided("a size")?,
                        )?;
                        break 'jump None;
                    }
                    Step::FillBlock { address, byte, length } => {
                        memory.fill(
                            read(address).decided("an address")?,
                            &read(byte).value(),
                            read(length).decided("a size")?,
                        )?;
                        break 'jump None;
                    }
                    Step::Reserve { to, size, align } => {
                        (to, pointer(memory.create(Area::Locals, size, align, Kind::Writable)?))
                    }
                    Step::Allocate { to, size, align } => {
                        (to, pointer(memory.push(read(size).decided("a size")?, align)?))
                    }
                    Step::GetStackPointer { to } => (to, pointer(memory.stack_pointer())),
                    Step::SetStackPointer { from } => {
                        memory.set_stack_pointer(read(from).decided("the stack pointer")?)?;
                        break 'jump None;
                    }
                    Step::Jump { block } => {
                        break 'jump Some(read(block).decided("a branch")? as u32);
                    }
                    Step::Branch { condition, block } => {
                        let holds = read(condition).decided("a branch")? != 0;
                        break 'jump holds.then_some(read(block).decided("a branch")? as u32);
                    }
                    Step::JumpToAddress { address } => {
                        let address = read(address).decided("a branch")?;
                        match memory.object_at(address) {
                            Some((Kind::Block(function, block), _))
                                if function == current.function =>
                            {
                                break 'jump Some(block);
                            }
                            _ => {
                                return Err(format!("cannot jump to {}", memory.describe(address)));
                            }
                        }
                    }
                    Step::Call { arguments: ref values, .. }
                    | Step::Return { results: ref values } => {
                        passed.clear();
                        passed.extend(
                            code.list(values).iter().map(|&(key, at)| (key, read(at).clone())),
                        );
                        let Step::Call { callee, is_tail, .. } = *step else {
                            return Ok(Transfer::Return);
                        };
                        return Ok(Transfer::Call {
                            callee: read(callee).decided("a call")?,
                            is_tail,
                        });
                    }
                    Step::Receive { to, key, width } => {
                        match passed.iter().find(|it| it.0 == key) {
                            Some((_, value)) => (to, value.resized(width)),
                            None => (to, Value::unspecified(&mut Numbers, width).into()),
                        }
                    }
                    Step::Lane { to, width } => (to, Cell::Word { bits: *lane as u64, width }),
                    Step::Input { to, word: (quantity, dimension) } => {
                        let (launch, ids) =
                            work_item.as_ref().ok_or("only a kernel has a launch")?;
                        (
                            to,
                            Cell::Word {
                                bits: launch.get(quantity, dimension as usize, *ids) as u64,
                                width: 32,
                            },
                        )
                    }
                    Step::Wave(_) => return Ok(Transfer::Wave),
                    Step::Barrier => return Ok(Transfer::Barrier),
                    Step::Fail { ref message } => return Err(message.to_string()),
                };
                cells[to as usize] = value;
                None
            };
            if let Some(block) = block {
                let entrance = code.blocks.get(block as usize).copied().flatten();
                let entrance = entrance.ok_or("a branch leads to a block that has no code")?;
                self.steps += entrance.cost as u64;
                if self.steps > self.max_steps {
                    return Err(format!("the program takes more than {} steps", self.max_steps));
                }
                current.next = entrance.start as usize;
                current.previous_block = std::mem::replace(&mut current.block, block);
            }
        }
    }
}

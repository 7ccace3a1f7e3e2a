//! A function with variables, as a front end holds it before it calls a builder.

/// The variables that hold the two parameters.
pub const NUMBER: Operand = Operand::Variable(0);
pub const MEMORY: usize = 1;

#[derive(Clone, Copy)]
pub enum Operand {
    Variable(usize),
    Int(i64),
    Float(f64),
}

/// The first three are also for floats. Shifts and remainders are unsigned.
#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Sub,
    Mul,
    And,
    Xor,
    Left,
    Right,
    Remainder,
}

#[derive(Clone, Copy)]
pub enum Expression {
    Copy(Operand),
    Binary(Operation, Operand, Operand),
    /// From an integer to a float, or back.
    Convert(Operand),
    /// The word of memory with this index.
    Load(Operand),
    /// The function itself, with this number.
    Call(Operand),
}

#[derive(Clone, Copy)]
pub enum Step {
    Assign(usize, Expression),
    /// An index, and a value.
    Store(Operand, Operand),
    /// Starts a block.
    Label(usize),
    /// Says that no more branches to a block follow, as Cranelift wants to know.
    Seal(usize),
    Jump(usize),
    /// To the first block if one is less than the other, else to the second.
    Branch([Operand; 2], [usize; 2]),
    Return(Operand),
}

pub struct Program {
    /// For each variable.
    pub is_float: Vec<bool>,
    pub blocks: usize,
    pub steps: Vec<Step>,
}

impl Program {
    pub fn of(body: impl FnOnce(&mut Program) -> Operand) -> Program {
        let mut program = Program { is_float: vec![false; 2], blocks: 0, steps: Vec::new() };
        let result = body(&mut program);
        program.steps.push(Step::Return(result));
        program
    }

    pub fn holds_float(&self, operand: Operand) -> bool {
        match operand {
            Operand::Variable(variable) => self.is_float[variable],
            other => matches!(other, Operand::Float(_)),
        }
    }

    /// A new variable with this value.
    pub fn declare(&mut self, is_float: bool, value: Expression) -> Operand {
        self.steps.push(Step::Assign(self.is_float.len(), value));
        self.is_float.push(is_float);
        Operand::Variable(self.is_float.len() - 1)
    }

    pub fn copy(&mut self, value: Operand) -> Operand {
        self.declare(self.holds_float(value), Expression::Copy(value))
    }

    pub fn compute(&mut self, operation: Operation, a: Operand, b: Operand) -> Operand {
        self.declare(self.holds_float(a), Expression::Binary(operation, a, b))
    }

    pub fn convert(&mut self, value: Operand) -> Operand {
        self.declare(!self.holds_float(value), Expression::Convert(value))
    }

    pub fn assign(&mut self, variable: Operand, value: Expression) {
        let Operand::Variable(variable) = variable else { panic!("a constant is assigned") };
        self.steps.push(Step::Assign(variable, value));
    }

    pub fn update(&mut self, variable: Operand, operation: Operation, other: Operand) {
        self.assign(variable, Expression::Binary(operation, variable, other));
    }

    fn create_blocks(&mut self) -> [usize; 2] {
        self.blocks += 2;
        [self.blocks - 2, self.blocks - 1]
    }

    pub fn if_less(&mut self, a: Operand, b: Operand, body: impl FnOnce(&mut Program)) {
        let [then, end] = self.create_blocks();
        self.steps.extend([Step::Branch([a, b], [then, end]), Step::Seal(then), Step::Label(then)]);
        body(self);
        self.steps.extend([Step::Jump(end), Step::Seal(end), Step::Label(end)]);
    }

    /// Runs `body`, and again while the first of its results is less than the second.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Program) -> [Operand; 2]) {
        let [head, end] = self.create_blocks();
        self.steps.extend([Step::Jump(head), Step::Label(head)]);
        let test = Step::Branch(body(self), [head, end]);
        self.steps.extend([test, Step::Seal(head), Step::Seal(end), Step::Label(end)]);
    }

    /// From zero up to `end`, which is positive.
    pub fn count(&mut self, end: Operand, body: impl FnOnce(&mut Program, Operand)) {
        let index = self.copy(Operand::Int(0));
        self.repeat(|program| {
            body(program, index);
            program.update(index, Operation::Add, Operand::Int(1));
            [index, end]
        });
    }
}

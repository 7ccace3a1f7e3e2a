//! Random programs with variables, built in a random order, against a plain interpreter.

use crate::support::load;
use fastrand::Rng;
use isel_jit::{Access, Block, Builder, Case, Compiler, Cond, FunctionOptions, Jit, Op, Signature};
use isel_jit::{Type, Value, Variable};

const TYPES: [&str; 14] = [
    "i1", "i8", "i16", "i32", "i32", "i64", "i64", "i96", "i128", "f16", "f64", "f128", "v4i32",
    "v3i16",
];
/// A run enters this many blocks at most.
const FUEL: i64 = 60;

#[derive(Clone, Copy, Debug)]
enum Statement {
    Constant(usize, i64),
    Copy(usize, usize),
    /// On the bits of its operands, cut or extended to those of the result.
    Compute(usize, Op, [usize; 2]),
    /// Leaves for a block if the variable's digit is odd.
    BranchIf(usize, usize),
    /// It ends the block, by the variable's digit.
    End(usize, [usize; 4], Form),
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Jump,
    Branch,
    Switch,
}

#[derive(Debug)]
struct Program {
    types: Vec<Type>,
    /// The first is the entry. After the last comes the one that stores all variables.
    blocks: Vec<Vec<Statement>>,
}

fn generate(random: &mut Rng, assigns_all: bool) -> Program {
    let (variables, blocks) = (random.usize(1..24), random.usize(1..12));
    let types = (0..variables).map(|_| Type::from_name(random.choice(TYPES).unwrap()).unwrap());
    let mut program = Program { types: types.collect(), blocks: vec![Vec::new(); blocks] };
    let assigned = (0..variables).filter(|_| assigns_all || random.u32(..variables as u32) > 0);
    program.blocks[0].extend(assigned.map(|own| Statement::Constant(own, 3 * own as i64 - 9)));
    for block in &mut program.blocks {
        for left in (0..random.u32(1..9)).rev() {
            let [to, a, b] = [(); 3].map(|()| random.usize(..variables));
            let targets = [(); 4].map(|()| random.usize(1..=blocks));
            let op = random.choice([Op::ADD, Op::SUB, Op::MUL, Op::XOR, Op::UMAX]).unwrap();
            block.push(match (left, random.u32(..9)) {
                (0, 0..3) => Statement::End(a, [targets[0]; 4], Form::Jump),
                (0, 3..7) => Statement::End(a, [0, 1, 0, 1].map(|at| targets[at]), Form::Branch),
                (0, _) => Statement::End(a, targets, Form::Switch),
                (_, 0) => Statement::Constant(to, random.i64(..) >> random.u32(..64)),
                (_, 1) if program.types[to] == program.types[a] => Statement::Copy(to, a),
                (_, 2) => Statement::BranchIf(a, targets[0]),
                _ => Statement::Compute(to, op, [a, b]),
            });
        }
    }
    program
}

impl Program {
    fn interpret(&self, seed: u64) -> Vec<u128> {
        let (mut values, mut block, mut fuel) = (vec![0u128; self.types.len()], 0, FUEL);
        while let Some(statements) = self.blocks.get(block).filter(|_| fuel > 0) {
            let cut = |to: usize, bits: u128| bits & u128::MAX >> (128 - self.types[to].bits());
            fuel -= 1;
            for &statement in statements {
                let digit = |own: usize| (values[own] as u64).wrapping_add(seed) as usize % 4;
                let (to, bits) = match statement {
                    Statement::Constant(to, number) => (to, number as u128),
                    Statement::Copy(to, from) => (to, values[from]),
                    Statement::Compute(to, op, operands) => {
                        let [a, b] = operands.map(|own| cut(to, values[own]));
                        let all = [
                            (Op::ADD, a.wrapping_add(b)),
                            (Op::SUB, a.wrapping_sub(b)),
                            (Op::MUL, a.wrapping_mul(b)),
                            (Op::XOR, a ^ b),
                        ];
                        (to, all.iter().find(|own| own.0 == op).map_or(a.max(b), |own| own.1))
                    }
                    Statement::BranchIf(own, _) if digit(own) % 2 == 0 => continue,
                    Statement::BranchIf(_, target) => {
                        block = target;
                        break;
                    }
                    Statement::End(own, targets, _) => {
                        block = targets[digit(own)];
                        break;
                    }
                };
                values[to] = cut(to, bits);
            }
        }
        values
    }

    /// Any block after the entry may find the fuel gone, and all variables are then read.
    fn reads_unassigned(&self, variable: usize) -> bool {
        let verdict = self.blocks[0].iter().find_map(|statement| {
            let (to, reads) = match statement {
                Statement::Constant(to, _) => (to, &[][..]),
                Statement::Copy(to, from) => (to, std::slice::from_ref(from)),
                Statement::Compute(to, _, operands) => (to, &operands[..]),
                Statement::BranchIf(..) | Statement::End(..) => return Some(true),
            };
            reads.contains(&variable).then_some(true).or((*to == variable).then_some(false))
        });
        verdict == Some(true)
    }
}

struct Building<'a> {
    b: Builder<'a>,
    variables: Vec<Variable>,
    blocks: Vec<Block>,
}

impl Building<'_> {
    fn bits(&mut self, variable: usize, ty: Type) -> Value {
        let value = self.b.read(self.variables[variable]);
        let bits = self.b.convert(Op::BITCAST, Type::int(value.ty().bits()).unwrap(), value);
        self.b.resize(Op::ZEXT, ty, bits)
    }

    fn assign(&mut self, to: usize, bits: impl FnOnce(&mut Self, Type) -> Value) {
        let variable = self.variables[to];
        let bits = bits(self, Type::int(variable.ty().bits()).unwrap());
        let value = self.b.convert(Op::BITCAST, variable.ty(), bits);
        self.b.assign(variable, value);
    }

    fn digit(&mut self, variable: usize, bits: u32) -> Value {
        let operands = [self.bits(variable, Type::I64), self.b.parameters()[0]];
        let sum = self.b.op(Op::ADD, &operands);
        self.b.resize(Op::ZEXT, Type::int(bits).unwrap(), sum)
    }

    fn statement(&mut self, statement: Statement) {
        match statement {
            Statement::Constant(to, number) => self.assign(to, |own, ty| own.b.int(ty, number)),
            Statement::Copy(to, from) => {
                let value = self.b.read(self.variables[from]);
                self.b.assign(self.variables[to], value);
            }
            Statement::Compute(to, op, operands) => self.assign(to, |own, ty| {
                let operands = operands.map(|operand| own.bits(operand, ty));
                own.b.op(op, &operands)
            }),
            Statement::BranchIf(variable, target) => {
                let is_odd = self.digit(variable, 1);
                self.b.branch_if(is_odd, self.blocks[target]);
            }
            Statement::End(_, targets, Form::Jump) => self.b.jump(self.blocks[targets[0]]),
            Statement::End(variable, targets, Form::Branch) => {
                let is_odd = self.digit(variable, 1);
                self.b.branch(is_odd, self.blocks[targets[1]], self.blocks[targets[0]], None);
            }
            Statement::End(variable, targets, Form::Switch) => {
                let digit = self.digit(variable, 2);
                let cases = [0, 1, 2].map(|at| Case::new(at as i64, self.blocks[targets[at]]));
                self.b.switch(digit, &cases, Some(self.blocks[targets[3]]));
            }
        }
    }

    fn burn(&mut self, fuel: Variable) {
        let (left, one) = (self.b.read(fuel), self.b.int(Type::I64, 1));
        let is_out = self.b.compare(Cond::Slt, left, one);
        self.b.branch_if(is_out, self.blocks[self.blocks.len() - 1]);
        let left = self.b.op(Op::SUB, &[left, one]);
        self.b.assign(fuel, left);
    }

    fn store_all(&mut self) {
        for variable in 0..self.variables.len() {
            let operands = [self.b.parameters()[1], self.b.int(Type::I64, 16 * variable as i64)];
            let (address, bits) = (self.b.op(Op::ADD, &operands), self.bits(variable, Type::I128));
            self.b.store(bits, address, Access::aligned(16));
        }
        self.b.ret(&[]);
    }

    /// Goes from block to block at random, and adds a few statements each time.
    fn build(mut self, program: &Program, random: &mut Rng) -> Result<(), isel_jit::Error> {
        let (fuel, full) = (self.b.variable(Type::I64), self.b.int(Type::I64, FUEL - 1));
        self.b.assign(fuel, full);
        let (mut open, stride) =
            (Vec::from_iter((0..self.blocks.len()).map(|own| (own, 0))), random.usize(1..30));
        while !open.is_empty() {
            let (block, done) = open.swap_remove(random.usize(..open.len()));
            self.b.switch_to(self.blocks[block]);
            let Some(statements) = program.blocks.get(block) else {
                self.store_all();
                continue;
            };
            if done == 0 && block > 0 {
                self.burn(fuel);
            }
            let end = statements.len().min(done + random.usize(1..=stride));
            statements[done..end].iter().for_each(|&own| self.statement(own));
            open.extend((end < statements.len()).then_some((block, end)));
        }
        self.b.finish()
    }
}

#[test]
fn the_jit_agrees_with_an_interpreter() {
    let count = std::env::var("RANDOM_PROGRAMS").map_or(600, |text| text.parse().unwrap());
    let (jit, mut compiler, mut options) =
        (Jit::new().unwrap(), Compiler::new(), FunctionOptions::default());
    options.verify = true;
    for seed in 0..count {
        let (mut random, mut module) = (Rng::with_seed(seed), jit.module());
        let program = generate(&mut random, seed % 4 != 0);
        let mut b = compiler.builder(module.subtarget(), &Signature::new(&[Type::I64; 2], &[]));
        let variables = program.types.iter().map(|&ty| b.variable(ty)).collect();
        let blocks = [Block::ENTRY]
            .into_iter()
            .chain(program.blocks.iter().map(|_| b.create_block()))
            .collect();
        let built = Building { b, variables, blocks }.build(&program, &mut random);
        if let Some(first) = (0..program.types.len()).find(|&own| program.reads_unassigned(own)) {
            let expected = format!("variable {first} may be read before it is assigned");
            assert_eq!(built.map_err(|error| error.to_string()), Err(expected), "seed {seed}");
            continue;
        }
        let code = built.and_then(|()| compiler.compile_built(&options));
        let symbol = module.symbol("program");
        module.define(symbol, code.unwrap_or_else(|error| panic!("seed {seed}: {error}"))).unwrap();
        let loaded = load(&jit, &module);
        // SAFETY: that is its signature, and it stores one number for each variable.
        let function: extern "C" fn(u64, *mut u128) = unsafe { loaded.function(symbol) }.unwrap();
        for input in 0..4 {
            let mut values = vec![0; program.types.len()];
            function(input, values.as_mut_ptr());
            assert_eq!(values, program.interpret(input), "seed {seed}, input {input}");
        }
    }
}

//! Through isel, with its default options.

use crate::program::{Expression, MEMORY, Operand, Operation, Program, Step};
use crate::{Contender, Function};
use isel_jit::{
    Access, Block, Builder, Compiler, Cond, Jit, Loaded, Op, Signature, Type, Value, Variable,
};

pub struct Isel {
    jit: Jit,
    compiler: Compiler,
    signature: Signature,
    variables: Vec<Variable>,
    blocks: Vec<Block>,
    loaded: Vec<Loaded>,
}

impl Default for Isel {
    fn default() -> Isel {
        let (compiler, variables, blocks, loaded) = Default::default();
        let signature = Signature::new(&[Type::I64; 2], &[Type::I64]);
        Isel { jit: Jit::new().unwrap(), compiler, signature, variables, blocks, loaded }
    }
}

struct Front<'a> {
    b: Builder<'a>,
    variables: &'a [Variable],
}

impl Front<'_> {
    fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Variable(variable) => self.b.read(self.variables[variable]),
            Operand::Int(number) => self.b.int(Type::I64, number),
            Operand::Float(number) => self.b.float(Type::F64, number.to_bits().into()),
        }
    }

    fn binary(&mut self, operation: Operation, a: Operand, b: Operand) -> Value {
        let operands = [self.value(a), self.value(b)];
        let op = match (operation, operands[0].ty().is_float()) {
            (Operation::Add, true) => Op::FADD,
            (Operation::Sub, true) => Op::FSUB,
            (Operation::Mul, true) => Op::FMUL,
            (Operation::Add, _) => Op::ADD,
            (Operation::Sub, _) => Op::SUB,
            (Operation::Mul, _) => Op::MUL,
            (Operation::And, _) => Op::AND,
            (Operation::Xor, _) => Op::XOR,
            (Operation::Left, _) => Op::SHL,
            (Operation::Right, _) => Op::SRL,
            (Operation::Remainder, _) => Op::UREM,
        };
        self.b.op(op, &operands)
    }

    fn address(&mut self, index: Operand) -> Value {
        let operands = [
            self.b.read(self.variables[MEMORY]),
            self.binary(Operation::Left, index, Operand::Int(3)),
        ];
        self.b.op(Op::ADD, &operands)
    }
}

impl Contender for Isel {
    fn compile(&mut self, program: &Program) -> Function {
        let Isel { jit, compiler, signature, variables, blocks, loaded } = self;
        let mut module = jit.module();
        let (symbol, mut b) =
            (module.symbol("function"), compiler.builder(module.subtarget(), signature));
        variables.clear();
        variables.extend(
            program.is_float.iter().map(|&own| b.variable(if own { Type::F64 } else { Type::I64 })),
        );
        blocks.clear();
        blocks.extend((0..program.blocks).map(|_| b.create_block()));
        (0..2).for_each(|position| b.assign(variables[position], b.parameters()[position]));
        let mut front = Front { b, variables };
        for &step in &program.steps {
            match step {
                Step::Assign(to, expression) => {
                    let ty = variables[to].ty();
                    let value = match expression {
                        Expression::Copy(operand) => front.value(operand),
                        Expression::Binary(operation, a, b) => front.binary(operation, a, b),
                        Expression::Convert(operand) => {
                            let value = front.value(operand);
                            front.b.convert(
                                if ty.is_float() { Op::SITOFP } else { Op::FPTOSI_SAT },
                                ty,
                                value,
                            )
                        }
                        Expression::Load(index) => {
                            let address = front.address(index);
                            front.b.load(ty, address, Access::aligned(8))
                        }
                        Expression::Call(number) => {
                            let arguments =
                                [number, Operand::Variable(MEMORY)].map(|own| front.value(own));
                            let callee = front.b.global(symbol.global());
                            front.b.call(signature, callee, &arguments)[0]
                        }
                    };
                    front.b.assign(variables[to], value);
                }
                Step::Store(index, value) => {
                    let (address, value) = (front.address(index), front.value(value));
                    front.b.store(value, address, Access::aligned(8));
                }
                Step::Label(block) => front.b.switch_to(blocks[block]),
                Step::Seal(_) => {}
                Step::Jump(block) => front.b.jump(blocks[block]),
                Step::Branch(operands, [then, otherwise]) => {
                    let [a, b] = operands.map(|own| front.value(own));
                    let is_less = front.b.compare(
                        if a.ty().is_float() { Cond::FOlt } else { Cond::Slt },
                        a,
                        b,
                    );
                    front.b.branch(is_less, blocks[then], blocks[otherwise], None);
                }
                Step::Return(result) => {
                    let result = front.value(result);
                    front.b.ret(&[result]);
                }
            }
        }
        front.b.finish().unwrap();
        module.define(symbol, compiler.compile_built(&Default::default()).unwrap()).unwrap();
        // SAFETY: there are no constructors, and that is its signature.
        Function(unsafe { loaded.push_mut(jit.load(&module).unwrap()).function(symbol).unwrap() })
    }

    fn reset(&mut self) {
        self.loaded.clear();
    }
}

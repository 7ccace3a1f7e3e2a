//! Through Cranelift, as quickly as it goes: no verifier, no unwind tables, one module for all
//! functions, contexts that are reused, and blocks that are sealed at once.

use crate::program::{Expression, MEMORY, Operand, Operation, Program, Step};
use crate::{Contender, Function};
use cranelift_codegen::Context;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

pub struct Cranelift {
    settings: [&'static str; 2],
    module: JITModule,
    context: Context,
    builder: FunctionBuilderContext,
    variables: Vec<Variable>,
    blocks: Vec<Block>,
}

fn module([level, allocator]: [&str; 2]) -> JITModule {
    let flags = [
        ("opt_level", level),
        ("regalloc_algorithm", allocator),
        ("enable_verifier", "false"),
        ("unwind_info", "false"),
    ];
    JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names()).unwrap())
}

impl Cranelift {
    pub fn new(level: &'static str, allocator: &'static str) -> Cranelift {
        let (settings, (builder, variables, blocks)) = ([level, allocator], Default::default());
        Cranelift {
            settings,
            module: module(settings),
            context: Context::new(),
            builder,
            variables,
            blocks,
        }
    }
}

struct Front<'a> {
    b: FunctionBuilder<'a>,
    program: &'a Program,
    variables: &'a [Variable],
}

impl Front<'_> {
    fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Variable(variable) => self.b.use_var(self.variables[variable]),
            Operand::Int(number) => self.b.ins().iconst(I64, number),
            Operand::Float(number) => self.b.ins().f64const(number),
        }
    }

    fn binary(&mut self, operation: Operation, a: Operand, b: Operand) -> Value {
        let (is_float, a, b) = (self.program.holds_float(a), self.value(a), self.value(b));
        let ins = self.b.ins();
        match (operation, is_float) {
            (Operation::Add, true) => ins.fadd(a, b),
            (Operation::Sub, true) => ins.fsub(a, b),
            (Operation::Mul, true) => ins.fmul(a, b),
            (Operation::Add, _) => ins.iadd(a, b),
            (Operation::Sub, _) => ins.isub(a, b),
            (Operation::Mul, _) => ins.imul(a, b),
            (Operation::And, _) => ins.band(a, b),
            (Operation::Xor, _) => ins.bxor(a, b),
            (Operation::Left, _) => ins.ishl(a, b),
            (Operation::Right, _) => ins.ushr(a, b),
            (Operation::Remainder, _) => ins.urem(a, b),
        }
    }

    fn address(&mut self, index: Operand) -> Value {
        let (base, offset) = (
            self.b.use_var(self.variables[MEMORY]),
            self.binary(Operation::Left, index, Operand::Int(3)),
        );
        self.b.ins().iadd(base, offset)
    }
}

impl Contender for Cranelift {
    fn compile(&mut self, program: &Program) -> Function {
        let Cranelift { module, context, builder, variables, blocks, .. } = self;
        module.clear_context(context);
        context.func.signature.params.extend([AbiParam::new(I64); 2]);
        context.func.signature.returns.push(AbiParam::new(I64));
        let id = module.declare_anonymous_function(&context.func.signature).unwrap();
        let (mut b, type_of) =
            (
                FunctionBuilder::new(&mut context.func, builder),
                |is_float| if is_float { F64 } else { I64 },
            );
        variables.clear();
        variables.extend(program.is_float.iter().map(|&own| b.declare_var(type_of(own))));
        let entry = b.create_block();
        blocks.clear();
        blocks.extend((0..program.blocks).map(|_| b.create_block()));
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        b.seal_block(entry);
        (0..2).for_each(|position| b.def_var(variables[position], b.block_params(entry)[position]));
        let mut front = Front { b, program, variables };
        for &step in &program.steps {
            match step {
                Step::Assign(to, expression) => {
                    let value = match expression {
                        Expression::Copy(operand) => front.value(operand),
                        Expression::Binary(operation, a, b) => front.binary(operation, a, b),
                        Expression::Convert(operand) => {
                            match (front.value(operand), program.is_float[to]) {
                                (value, true) => front.b.ins().fcvt_from_sint(F64, value),
                                (value, false) => front.b.ins().fcvt_to_sint_sat(I64, value),
                            }
                        }
                        Expression::Load(index) => {
                            let address = front.address(index);
                            front.b.ins().load(
                                type_of(program.is_float[to]),
                                MemFlagsData::trusted(),
                                address,
                                0,
                            )
                        }
                        Expression::Call(number) => {
                            let arguments =
                                [number, Operand::Variable(MEMORY)].map(|own| front.value(own));
                            let callee = module.declare_func_in_func(id, front.b.func);
                            let call = front.b.ins().call(callee, &arguments);
                            front.b.inst_results(call)[0]
                        }
                    };
                    front.b.def_var(variables[to], value);
                }
                Step::Store(index, value) => {
                    let (address, value) = (front.address(index), front.value(value));
                    front.b.ins().store(MemFlagsData::trusted(), value, address, 0);
                }
                Step::Label(block) => front.b.switch_to_block(blocks[block]),
                Step::Seal(block) => front.b.seal_block(blocks[block]),
                Step::Jump(block) => _ = front.b.ins().jump(blocks[block], &[]),
                Step::Branch(operands, [then, otherwise]) => {
                    let [a, b] = operands.map(|own| front.value(own));
                    let is_less = match program.holds_float(operands[0]) {
                        true => front.b.ins().fcmp(FloatCC::LessThan, a, b),
                        false => front.b.ins().icmp(IntCC::SignedLessThan, a, b),
                    };
                    front.b.ins().brif(is_less, blocks[then], &[], blocks[otherwise], &[]);
                }
                Step::Return(result) => {
                    let result = front.value(result);
                    front.b.ins().return_(&[result]);
                }
            }
        }
        front.b.finalize(module.target_config());
        module.define_function(id, context).unwrap();
        module.finalize_definitions().unwrap();
        // SAFETY: that is its signature.
        unsafe { std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id)) }
    }

    fn reset(&mut self) {
        // SAFETY: its functions are not called again.
        unsafe { std::mem::replace(&mut self.module, module(self.settings)).free_memory() };
    }
}

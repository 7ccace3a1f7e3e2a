//! Small functions of one `i64`, built and loaded.

use isel_jit::{Builder, Code, Compiler, FunctionOptions, Jit, Loaded, Module, Op, Signature};
use isel_jit::{SymbolId, Type, Value};

pub type Unary = extern "C-unwind" fn(i64) -> i64;

pub fn unary() -> Signature {
    Signature::new(&[Type::I64], &[Type::I64])
}

pub fn compile(module: &Module, body: impl FnOnce(&mut Builder, Value) -> Value) -> Code {
    let (mut compiler, mut options) = (Compiler::new(), FunctionOptions::default());
    let mut b = compiler.builder(module.subtarget(), &unary());
    let parameter = b.parameters()[0];
    let result = body(&mut b, parameter);
    b.ret(&[result]);
    b.finish().unwrap();
    options.verify = true;
    compiler.compile_built(&options).unwrap()
}

pub fn define(
    module: &mut Module,
    name: &str,
    body: impl FnOnce(&mut Builder, Value) -> Value,
) -> SymbolId {
    let symbol = module.symbol(name);
    module.define(symbol, compile(module, body)).unwrap();
    symbol
}

pub fn plus(b: &mut Builder, value: Value, amount: i64) -> Value {
    let amount = b.int(Type::I64, amount);
    b.op(Op::ADD, &[value, amount])
}

pub fn call(b: &mut Builder, callee: SymbolId, argument: Value) -> Value {
    let address = b.global(callee.global());
    b.call(&unary(), address, &[argument])[0]
}

pub fn load(jit: &Jit, module: &Module) -> Loaded {
    // SAFETY: the tests' constructors only call the tests' own functions.
    unsafe { jit.load(module) }.unwrap()
}

pub fn function(loaded: &Loaded, symbol: SymbolId) -> Unary {
    // SAFETY: `compile` gives each function this signature.
    unsafe { loaded.function(symbol) }.unwrap()
}

/// The addresses and the rights of each mapping of this process.
pub fn mappings() -> Vec<(std::ops::Range<usize>, String)> {
    let text = std::fs::read_to_string("/proc/self/maps").unwrap();
    let mapping = |line: &str| {
        let words: Vec<_> = line.split([' ', '-']).collect();
        let [start, end] = [0, 1].map(|at| usize::from_str_radix(words[at], 16).unwrap());
        (start..end, line.split(' ').nth(1).unwrap().to_owned())
    };
    text.lines().map(mapping).collect()
}

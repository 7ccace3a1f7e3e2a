//! Variables in shapes that random programs do not have.

use crate::support::{define, function, load, plus};
use isel_jit::{Access, Block, Builder, Cond, Jit, Op, Ordering, Type, Value, Variable};

fn run(argument: i64, body: impl FnOnce(&mut Builder, Value) -> Value) -> i64 {
    let jit = Jit::new().unwrap();
    let mut module = jit.module();
    let symbol = define(&mut module, "function", body);
    function(&load(&jit, &module), symbol)(argument)
}

fn add_to(b: &mut Builder, variable: Variable, amount: i64) -> Value {
    let old = b.read(variable);
    let new = plus(b, old, amount);
    b.assign(variable, new);
    new
}

#[test]
fn phis_that_are_fed_by_hand_survive_a_block_that_is_left() {
    let result = run(5, |b, x| {
        let [head, end] = [(); 2].map(|()| b.create_block());
        let (count, sum, zero) =
            (b.phi(head, Type::I64), b.variable(Type::I64), b.int(Type::I64, 0));
        b.feed(count, x);
        b.switch_to(head);
        let next = plus(b, count, -1);
        b.feed(count, next);
        b.switch_to(Block::ENTRY);
        b.assign(sum, zero);
        b.jump(head);
        b.switch_to(head);
        let old = b.read(sum);
        let (new, again) = (b.op(Op::ADD, &[old, count]), b.compare(Cond::Ne, next, zero));
        b.assign(sum, new);
        b.branch(again, head, end, None);
        b.switch_to(end);
        b.read(sum)
    });
    assert_eq!(result, 15);
}

#[test]
fn an_atomic_update_reads_variables() {
    let mut memory = 30i64;
    let old = run(&raw mut memory as i64, |b, address| {
        let (step, four, next) = (b.variable(Type::I64), b.int(Type::I64, 4), b.create_block());
        b.assign(step, four);
        let access = Access::aligned(8).ordered(Ordering::SeqCst);
        let old = b.atomic_update(Type::I64, address, access, |b, old| {
            b.jump(next);
            b.switch_to(next);
            let step = b.read(step);
            b.op(Op::MUL, &[old, step])
        });
        let step = add_to(b, step, 1);
        b.op(Op::ADD, &[old, step])
    });
    assert_eq!((old, memory), (35, 120));
}

/// Each of these shapes takes quadratic time or space in a plain construction of SSA form.
#[test]
fn many_variables_live_through_deeply_nested_loops() {
    const COUNT: i64 = 1000;
    let result = run(2 * COUNT, |b, limit| {
        let counter = b.variable(Type::I64);
        let variables = Vec::from_iter((0..COUNT).map(|number| {
            let (variable, value) = (b.variable(Type::I64), b.int(Type::I64, number));
            b.assign(variable, value);
            variable
        }));
        let mut sum = b.read(variables[0]);
        b.assign(counter, sum);
        let heads = Vec::from_iter((0..COUNT).map(|_| b.create_block()));
        for &head in &heads {
            b.jump(head);
            b.switch_to(head);
        }
        for &head in heads.iter().rev() {
            let count = add_to(b, counter, 1);
            let again = b.compare(Cond::Slt, count, limit);
            b.branch_if(again, head);
        }
        for variable in variables.into_iter().chain([counter]) {
            let value = b.read(variable);
            sum = b.op(Op::ADD, &[sum, value]);
        }
        sum
    });
    assert_eq!(result, COUNT * (COUNT - 1) / 2 + 3 * COUNT - 1);
}

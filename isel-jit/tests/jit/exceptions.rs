//! Landing pads, which a panic of the host runs.

use crate::support::{call, define, function, load, plus, unary};
use isel_jit::{Clause, Cond, Jit, Op, Type};
use std::cell::Cell;
use std::panic::{catch_unwind, resume_unwind};

thread_local!(static NOTED: Cell<i64> = const { Cell::new(0) });

extern "C-unwind" fn throw_at_ten(number: i64) -> i64 {
    if number == 10 { resume_unwind(Box::new(number)) } else { number + 1 }
}

extern "C-unwind" fn note(number: i64) -> i64 {
    NOTED.replace(number)
}

#[test]
fn a_clean_up_sees_the_variables_as_they_were_at_the_call() {
    let jit = Jit::new().unwrap();
    jit.provide("throw", throw_at_ten as _);
    jit.provide("note", note as _);
    let mut module = jit.module();
    let [throw, note, personality] =
        ["throw", "note", "__gcc_personality_v0"].map(|name| module.symbol(name));
    let symbol = define(&mut module, "steps", |b, x| {
        let ([head, pad, end], number, done) =
            ([(); 3].map(|()| b.create_block()), b.variable(Type::I64), b.variable(Type::I64));
        b.set_personality(personality.global());
        let zero = b.int(Type::I64, 0);
        b.assign(number, x);
        b.assign(done, zero);
        b.jump(head);
        b.switch_to(head);
        for weight in [100, 1] {
            let (callee, argument) = (b.global(throw.global()), b.read(number));
            let next = b.invoke(&unary(), callee, &[argument], pad)[0];
            let before = b.read(done);
            let after = plus(b, before, weight);
            b.assign(number, next);
            b.assign(done, after);
        }
        let (last, limit) = (b.read(number), b.int(Type::I64, 14));
        let again = b.compare(Cond::Slt, last, limit);
        b.branch(again, head, end, None);
        b.switch_to(pad);
        let (exception, _) = b.landing_pad(&[Clause::Cleanup]);
        let so_far = b.read(done);
        let scaled = b.op(Op::MUL, &[so_far, x]);
        call(b, note, scaled);
        b.resume(exception);
        b.switch_to(end);
        b.read(done)
    });
    let loaded = load(&jit, &module);
    let steps = function(&loaded, symbol);
    assert_eq!((steps(11), NOTED.get()), (202, 0));
    for (start, noted) in [(10, 0), (9, 900), (6, 6 * 202), (5, 5 * 302)] {
        assert_eq!(catch_unwind(|| steps(start)).unwrap_err().downcast_ref(), Some(&10i64));
        assert_eq!(NOTED.get(), noted);
    }
}

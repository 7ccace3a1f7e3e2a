//! When the core lets a rule fold a load.

use crate::risc;
use isel_core::{Access, Builder, Op, Ordering, Type, Value};

const PLAIN: fn() -> Access = || Access::aligned(4);

/// Loads, runs `between`, and adds the loaded value to a parameter.
fn sum(access: Access, between: impl FnOnce(&mut Builder, Value, &[Value])) -> String {
    let listing = risc::select("small", &[Type::I32; 2], &[Type::I32], |b, x| {
        let loaded = b.load(Type::I32, x[0], access);
        between(b, loaded, x);
        vec![b.op(Op::ADD, &[loaded, x[1]])]
    });
    listing.names()
}

#[test]
fn a_load_with_one_user_is_folded() {
    assert_eq!(sum(PLAIN(), |_, _, _| {}), "ADDM");
}

#[test]
fn a_shared_load_is_not() {
    let listing = risc::select("small", &[Type::I32; 2], &[Type::I32; 2], |b, x| {
        let loaded = b.load(Type::I32, x[0], PLAIN());
        vec![b.op(Op::ADD, &[loaded, x[1]]), loaded]
    });
    assert_eq!(listing.names(), "LDW ADD");
}

#[test]
fn a_load_does_not_pass_a_store() {
    assert_eq!(sum(PLAIN(), |b, _, x| b.store(x[1], x[1], PLAIN())), "LDW STW ADD");
}

#[test]
fn volatile_and_atomic_loads_stay() {
    assert_eq!(sum(PLAIN().volatile(), |_, _, _| {}), "LDW ADD");
    assert_eq!(sum(PLAIN().ordered(Ordering::Relaxed), |_, _, _| {}), "LDW ADD");
}

#[test]
fn a_load_stays_in_its_block() {
    let names = sum(PLAIN(), |b, _, _| {
        let next = b.create_block();
        b.jump(next);
        b.switch_to(next);
    });
    assert_eq!(names.replace("J ", ""), "LDW ADD");
}

#[test]
fn an_update_in_memory_needs_one_address_and_no_other_user() {
    let increment = |to: usize, returns_sum: bool| {
        let listing = risc::select("small", &[Type::I32; 2], &[Type::I32], |b, x| {
            let (loaded, one) = (b.load(Type::I32, x[0], PLAIN()), b.int(Type::I32, 1));
            let sum = b.op(Op::ADD, &[loaded, one]);
            b.store(sum, x[to], PLAIN());
            vec![if returns_sum { sum } else { x[0] }]
        });
        listing.names()
    };
    assert_eq!(increment(0, false), "INCM");
    assert_eq!(increment(1, false), "LI ADDM STW");
    assert_eq!(increment(0, true), "LI ADDM STW");
}

//! Each mistake with variables and blocks gets an error that says what it was.

use crate::support::unary;
use isel_jit::{
    Access, Block, Builder, Clause, Compiler, Cond, ErrorKind, Jit, Ordering, Type, Value,
};

#[track_caller]
fn refuses(message: &str, build: impl FnOnce(&mut Builder, Value)) -> Option<u32> {
    let mut compiler = Compiler::new();
    let mut b = compiler.builder(Jit::new().unwrap().module().subtarget(), &unary());
    let x = b.parameters()[0];
    build(&mut b, x);
    let error =
        b.finish().and_then(|()| compiler.compile_built(&Default::default())).err().unwrap();
    assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Misuse, message));
    error.location()
}

/// Starts the block that only some runs enter, and gives the one after it.
fn sometimes(b: &mut Builder, x: Value) -> Block {
    let ([then, end], zero) = ([(); 2].map(|()| b.create_block()), b.int(Type::I64, 0));
    let condition = b.compare(Cond::Eq, x, zero);
    b.branch(condition, then, end, None);
    b.switch_to(then);
    end
}

#[test]
fn a_read_that_some_path_reaches_unassigned() {
    let location = refuses("variable 1 may be read before it is assigned", |b, x| {
        let ([_, own], end) = ([Type::I128, Type::I64].map(|ty| b.variable(ty)), sometimes(b, x));
        b.assign(own, x);
        b.jump(end);
        b.switch_to(end);
        b.set_location(7);
        let value = b.read(own);
        b.set_location(8);
        b.ret(&[value]);
    });
    assert_eq!(location, Some(7));
}

#[test]
fn mistakes_with_variables() {
    refuses("variable 0 is i32, but is assigned i64", |b, x| {
        let own = b.variable(Type::I32);
        b.assign(own, x);
    });
    let mut foreign = None;
    refuses("variable 0 is read after the terminator of a block", |b, x| {
        b.ret(&[x]);
        let own = *foreign.insert(b.variable(Type::I64));
        b.read(own);
    });
    refuses("variable 0 is assigned in another function than its own", |b, x| {
        b.variable(Type::I64);
        b.assign(foreign.unwrap(), x);
    });
    refuses("variable 0 is assigned in an atomic update", |b, x| {
        let (own, access) = (b.variable(Type::I64), Access::aligned(8).ordered(Ordering::SeqCst));
        b.atomic_update(Type::I64, x, access, |b, old| {
            b.assign(own, old);
            old
        });
    });
    refuses("only a phi can be fed", |b, x| {
        let own = b.variable(Type::I64);
        let value = b.read(own);
        b.feed(value, x);
    });
}

#[test]
fn mistakes_with_blocks() {
    refuses("block 1 has no terminator", |b, x| {
        let end = sometimes(b, x);
        b.switch_to(end);
        b.ret(&[x]);
    });
    refuses("block 0 has no terminator", |_, _| {});
    refuses("block 0 has its terminator, so nothing can be added", |b, x| {
        b.ret(&[x]);
        b.switch_to(Block::ENTRY);
    });
    let mut foreign = Block::ENTRY;
    refuses("block 2 is branched to but never filled", |b, x| {
        foreign = sometimes(b, x);
        b.ret(&[x]);
    });
    refuses("block 2 is of another function", |b, _| b.switch_to(foreign));
    refuses("a value is used where its definition does not dominate the use", |b, x| {
        let (own, later) = (b.variable(Type::I64), b.create_block());
        b.switch_to(later);
        let value = b.read(own);
        b.ret(&[x]);
        b.switch_to(Block::ENTRY);
        b.assign(own, value);
        b.jump(later);
    });
}

#[test]
fn mistakes_with_landing_pads() {
    let routine = Jit::new().unwrap().module().symbol("routine").global();
    let calling = |b: &mut Builder, x: Value| {
        let pad = b.create_block();
        let result = b.invoke(&unary(), x, &[x], pad)[0];
        b.ret(&[result]);
        b.switch_to(pad);
        result
    };
    refuses("a function with a landing pad needs a personality routine", |b, x| {
        calling(b, x);
        let (exception, _) = b.landing_pad(&[Clause::Cleanup]);
        b.resume(exception);
    });
    refuses("a call unwinds to block 1, which is no landing pad", |b, x| {
        b.set_personality(routine);
        calling(b, x);
        b.ret(&[x]);
    });
    refuses("a value is used where its definition does not dominate the use", |b, x| {
        b.set_personality(routine);
        let result = calling(b, x);
        b.landing_pad(&[Clause::Catch(None)]);
        b.ret(&[result]);
    });
    refuses("only a call that unwinds may lead to a landing pad", |b, x| {
        b.set_personality(routine);
        let pad = b.create_block();
        b.invoke(&unary(), x, &[x], pad);
        b.jump(pad);
        b.switch_to(pad);
        b.landing_pad(&[Clause::Catch(None)]);
        b.ret(&[x]);
    });
}

//! Unwinders, profilers and debuggers.

use crate::support::{call, define, function, load, plus};
use isel_jit::{Jit, JitOptions, Loaded, Op, SymbolId};
use std::backtrace::Backtrace;
use std::hint::black_box;
use std::panic::{catch_unwind, resume_unwind};

/// Two frames that save registers, in two modules, above a function of the host.
fn frames_above(jit: &Jit, host: extern "C-unwind" fn(i64) -> i64) -> (Loaded, SymbolId) {
    jit.provide("host", host as _);
    let [_, outer] = [("host", "inner"), ("inner", "outer")].map(|(callee, name)| {
        let mut module = jit.module();
        let callee = module.symbol(callee);
        define(&mut module, "leaf", |b, x| plus(b, x, 1));
        let symbol = define(&mut module, name, |b, x| {
            let results = [(); 5].map(|()| call(b, callee, x));
            results.into_iter().fold(x, |sum, own| b.op(Op::XOR, &[sum, own]))
        });
        (load(jit, &module), symbol)
    });
    outer
}

#[test]
fn a_panic_passes_through() {
    extern "C-unwind" fn throw(number: i64) -> i64 {
        resume_unwind(Box::new(number))
    }
    let jit = Jit::new().unwrap();
    for number in 0..20 {
        let (loaded, outer) = frames_above(&jit, throw);
        let outer = function(&loaded, outer);
        assert_eq!(catch_unwind(|| outer(number)).unwrap_err().downcast_ref(), Some(&number));
    }
}

#[test]
fn a_backtrace_passes_through() {
    extern "C-unwind" fn sees_caller(_: i64) -> i64 {
        Backtrace::force_capture().to_string().contains("caller_of_the_jit").into()
    }
    #[inline(never)]
    fn caller_of_the_jit(outer: crate::support::Unary) -> i64 {
        black_box(outer(0))
    }
    let (loaded, outer) = frames_above(&Jit::new().unwrap(), sees_caller);
    assert_eq!(caller_of_the_jit(function(&loaded, outer)), 1);
}

#[test]
fn perf_gets_a_line_for_each_function() {
    let mut options = JitOptions::default();
    options.perf = true;
    let jit = Jit::with_options(options).unwrap();
    let mut module = jit.module();
    let symbol = define(&mut module, "two\nlines", |b, x| plus(b, x, 1));
    let (loaded, path) = (load(&jit, &module), format!("/tmp/perf-{}.map", std::process::id()));
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    let words: Vec<_> = text.lines().last().unwrap().split(' ').collect();
    assert_eq!(words[0], format!("{:x}", loaded.address(symbol).unwrap() as usize));
    assert_eq!((words[1] != "0", words[2]), (true, "two\\nlines"));
}

//! Modules give back all that they took. It is alone in its process, so that it can count.

#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#![allow(unsafe_code)]

mod support;

use isel_jit::{Access, Data, Jit, JitOptions, Type};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use support::{call, define, function, load, mappings, plus};

/// The JIT's supply of pages holds no more.
const SPARE_BYTES: usize = 256 << 10;

static HEAP_BYTES: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

// SAFETY: it passes everything on.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HEAP_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

fn cycle(jit: &Jit, number: i64) {
    let mut module = jit.module();
    let (absolute, variable) = (module.symbol("labs"), module.symbol("variable"));
    module.define(variable, Data::new((-number).to_ne_bytes())).unwrap();
    let symbol = define(&mut module, &format!("function{number}"), |b, _| {
        let address = b.global(variable.global());
        let value = b.load(Type::I64, address, Access::aligned(1));
        let value = call(b, absolute, value);
        plus(b, value, 1)
    });
    let loaded = load(jit, &module);
    assert_eq!(function(&loaded, symbol)(0), number + 1);
}

/// The bytes on the heap, the number of mappings, and their bytes.
fn held() -> [usize; 3] {
    let (count, bytes) =
        mappings().iter().fold((0, 0), |sum, own| (sum.0 + 1, sum.1 + own.0.len()));
    [HEAP_BYTES.load(Relaxed), count, bytes]
}

#[test]
fn a_hundred_thousand_modules_leave_nothing_behind() {
    let mut options = JitOptions::default();
    options.gdb = true;
    let jit = Jit::with_options(options).unwrap();
    (0..1000).for_each(|number| cycle(&jit, number));
    held();
    let before = held();
    (0..100_000).for_each(|number| cycle(&jit, number));
    let after = held();
    // The harness allocates a little to say that a test is slow.
    let slack = [4096, 2, 2 * SPARE_BYTES];
    assert!((0..3).all(|at| after[at] <= before[at] + slack[at]), "{before:?}, then {after:?}");
}

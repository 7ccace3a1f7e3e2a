//! Names: those of the host, of the process, and of earlier modules.

use crate::support::{call, compile, define, function, load, plus, unary};
use isel_jit::{
    Access, Constructor, Data, Declaration, Error, ErrorKind, Jit, Linkage, Module, Op,
};
use isel_jit::{Pointer, SymbolId, Type, Visibility};
use std::sync::Mutex;

fn refusal(jit: &Jit, module: &Module) -> Error {
    // SAFETY: nothing is loaded.
    unsafe { jit.load(module) }.err().unwrap()
}

fn declared(module: &mut Module, name: &str, change: impl FnOnce(&mut Declaration)) -> SymbolId {
    let mut declaration = Declaration::new(name);
    change(&mut declaration);
    module.declare(declaration)
}

/// Maps code by hand, where no 32-bit distance reaches from any other mapping.
fn far_away(code: &[u8]) -> *const u8 {
    const GAP: usize = 5 << 30;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the mapping is new, and is never freed.
    unsafe {
        let start = libc::mmap(std::ptr::null_mut(), 2 * GAP, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(start, libc::MAP_FAILED);
        let middle = start.add(GAP);
        assert_eq!(libc::mprotect(middle, code.len(), libc::PROT_READ | libc::PROT_WRITE), 0);
        middle.cast::<u8>().copy_from(code.as_ptr(), code.len());
        assert_eq!(libc::mprotect(middle, code.len(), libc::PROT_READ | libc::PROT_EXEC), 0);
        middle.cast()
    }
}

#[test]
fn calls_tail_calls_and_loads_reach_any_distance() {
    let jit = Jit::new().unwrap();
    let mut module = jit.module();
    let far = far_away(compile(&module, |b, x| plus(b, x, 5)).bytes());
    jit.provide("code", far);
    jit.provide("data", far_away(&1000i64.to_ne_bytes()));
    let [code, data, table] = ["code", "data", "table"].map(|name| module.symbol(name));
    let mut pointer = Data::new([0; 8]);
    pointer.pointers.push(Pointer::new(0, 8, code));
    module.define(table, pointer).unwrap();
    let calls = define(&mut module, "calls", |b, x| {
        let (called, address) = (call(b, code, x), b.global(data.global()));
        let loaded = b.load(Type::I64, address, Access::aligned(8));
        b.op(Op::ADD, &[called, loaded])
    });
    let jumps = define(&mut module, "jumps", |b, x| {
        let (address, rest) = (b.global(code.global()), b.create_block());
        assert!(b.tail_call(&unary(), address, &[x], true));
        b.switch_to(rest);
        x
    });
    let loaded = load(&jit, &module);
    assert!((loaded.address(calls).unwrap() as usize).abs_diff(far as usize) > 1 << 32);
    assert_eq!([calls, jumps].map(|own| function(&loaded, own)(1)), [1006, 6]);
    // SAFETY: it is a pointer's eight bytes.
    assert_eq!(unsafe { loaded.address(table).unwrap().cast::<*const u8>().read_unaligned() }, far);
}

#[test]
fn what_is_far_but_was_called_local_is_an_error() {
    let jit = Jit::new().unwrap();
    jit.provide("data", far_away(&[0; 8]));
    let mut module = jit.module();
    let data = module.symbol("data");
    define(&mut module, "address", |b, _| b.global(data.global().local()));
    assert!(refusal(&jit, &module).to_string().contains("the address of `data` does not fit"));
}

#[test]
fn the_c_library_and_libm_are_found() {
    let jit = Jit::new().unwrap();
    let mut module = jit.module();
    let absolute = module.symbol("labs");
    let symbol = define(&mut module, "remainder_of_seven", |b, x| {
        let x = call(b, absolute, x);
        let operands =
            [b.convert(Op::SITOFP, Type::F64, x), b.float(Type::F64, 7f64.to_bits().into())];
        let remainder = b.op(Op::FREM, &operands);
        b.convert(Op::FPTOSI, Type::I64, remainder)
    });
    let loaded = load(&jit, &module);
    assert_eq!(function(&loaded, symbol)(-40), 5);
}

#[test]
fn later_modules_call_the_newest_of_a_name_and_keep_it_alive() {
    let jit = Jit::new().unwrap();
    let adding = |amount| {
        let mut module = jit.module();
        define(&mut module, "add", |b, x| plus(b, x, amount));
        load(&jit, &module)
    };
    let mut module = jit.module();
    let add = module.symbol("add");
    let user = define(&mut module, "user", |b, x| call(b, add, x));
    let (one, two) = (adding(1), adding(2));
    let first = load(&jit, &module);
    drop(two);
    let second = load(&jit, &module);
    drop(one);
    assert_eq!([&first, &second].map(|own| function(own, user)(0)), [2, 1]);
    assert_eq!(refusal(&jit, &module).to_string(), "nothing defines `add`");
}

#[test]
fn a_long_chain_of_modules_is_freed_without_recursion() {
    let jit = Jit::new().unwrap();
    jit.provide("link", &0u8);
    let links = [("link", "other"), ("other", "link")].map(|(used, defined)| {
        let (mut module, mut data) = (jit.module(), Data::new([0; 8]));
        let [used, defined] = [used, defined].map(|name| module.symbol(name));
        data.pointers.push(Pointer::new(0, 8, used));
        module.define(defined, data).map(|()| module).unwrap()
    });
    let last = links
        .iter()
        .cycle()
        .take(20_000)
        .map(|module| load(&jit, module))
        .fold(None, |_, own| Some(own));
    let small = std::thread::Builder::new().stack_size(128 << 10);
    small.spawn(move || drop(last)).unwrap().join().unwrap();
}

#[test]
fn only_what_is_exported_is_seen_and_a_weak_name_may_be_missing() {
    let jit = Jit::new().unwrap();
    let mut first = jit.module();
    declared(&mut first, "internal", |own| own.linkage = Linkage::Internal);
    declared(&mut first, "hidden", |own| own.visibility = Visibility::Hidden);
    let (names, mut second) = (["internal", "hidden"], jit.module());
    for name in names {
        define(&mut first, name, |_, x| x);
        let symbol = second.symbol(name);
        define(&mut second, &format!("uses_{name}"), |b, x| call(b, symbol, x));
    }
    let weak = declared(&mut first, "nowhere", |own| own.linkage = Linkage::Weak);
    let address = define(&mut first, "address", |b, _| b.global(weak.global().weak()));
    let loaded = load(&jit, &first);
    assert_eq!(function(&loaded, address)(1), 0);
    assert_eq!(loaded.address(weak).unwrap_err().kind(), ErrorKind::Misuse);
    assert_eq!(refusal(&jit, &second).to_string(), "nothing defines `internal`, `hidden`");
}

#[test]
fn constructors_and_destructors_run_by_priority() {
    static LOG: Mutex<Vec<i64>> = Mutex::new(Vec::new());
    extern "C" fn log(number: i64) -> i64 {
        LOG.lock().unwrap().push(number);
        0
    }
    let jit = Jit::new().unwrap();
    jit.provide("log_number", log as _);
    let mut module = jit.module();
    let log = module.symbol("log_number");
    for (number, priority) in [(3, u16::MAX), (1, 9), (2, 200), (-1, 9), (-2, u16::MAX)] {
        let mut own = Constructor::new(define(&mut module, &format!("hook{number}"), |b, _| {
            let number = b.int(Type::I64, number);
            call(b, log, number)
        }));
        (own.priority, own.is_destructor) = (priority, number < 0);
        module.add_constructor(own);
    }
    let loaded = load(&jit, &module);
    assert_eq!(*LOG.lock().unwrap(), [1, 2, 3]);
    drop(loaded);
    let missing = module.symbol("missing");
    define(&mut module, "user", |b, x| call(b, missing, x));
    refusal(&jit, &module);
    assert_eq!(*LOG.lock().unwrap(), [1, 2, 3, -2, -1]);
}

#[test]
fn threads_compile_for_one_module_and_load_their_own() {
    let jit = &Jit::new().unwrap();
    let mut module = jit.module();
    let codes = std::thread::scope(|scope| {
        let module = &module;
        let threads =
            [1, 2, 3, 4].map(|own| scope.spawn(move || compile(module, |b, x| plus(b, x, own))));
        threads.map(|thread| thread.join().unwrap())
    });
    for (number, code) in (1..).zip(codes) {
        let symbol = module.symbol(format!("add{number}"));
        module.define(symbol, code).unwrap();
    }
    let _shared = load(jit, &module);
    let work = |number: i64| {
        for round in 0..200 {
            let mut module = jit.module();
            let add = module.symbol(format!("add{number}"));
            let own = define(&mut module, "own", |b, x| call(b, add, x));
            assert_eq!(function(&load(jit, &module), own)(round), round + number);
        }
    };
    std::thread::scope(|scope| (1..=4).for_each(|number| _ = scope.spawn(move || work(number))));
}

#[test]
fn what_needs_a_loader_is_refused() {
    let jit = Jit::new().unwrap();
    let mut module = jit.module();
    let own = declared(&mut module, "own", |own| own.is_thread_local = true);
    module.define(own, Data::new([1])).unwrap();
    assert_eq!(
        refusal(&jit, &module).to_string(),
        "`own`: a JIT cannot map a thread-local variable"
    );
    let (mut module, mut huge) = (jit.module(), Data::default());
    huge.size = 1 << 40;
    let symbol = module.symbol("huge");
    module.define(symbol, huge).unwrap();
    assert!(refusal(&jit, &module).to_string().contains("smaller than 2 GiB"));
}

#[test]
fn what_cpp_registers_for_the_exit_runs_when_the_module_is_dropped() {
    extern "C" fn end(flag: &std::cell::Cell<bool>) {
        flag.set(true);
    }
    let (jit, has_ended) = (Jit::new().unwrap(), std::cell::Cell::new(false));
    jit.provide("end", end as _);
    let mut module = jit.module();
    let names = ["__cxa_atexit", "end", "__dso_handle"].map(|name| module.symbol(name));
    let symbol = define(&mut module, "register", |b, flag| {
        let [callee, end, handle] = names.map(|own| b.global(own.global()));
        b.call(&isel_jit::Signature::new(&[Type::I64; 3], &[]), callee, &[end, flag, handle]);
        flag
    });
    let loaded = load(&jit, &module);
    function(&loaded, symbol)(&raw const has_ended as i64);
    assert!(!has_ended.get());
    drop(loaded);
    assert!(has_ended.get());
}

#[test]
fn data_is_aligned_by_its_size_or_by_a_later_declaration() {
    let jit = Jit::new().unwrap();
    let mut module = jit.module();
    let symbols = [("odd", 3), ("pair", 16), ("late", 1)].map(|(name, size)| {
        let symbol = module.symbol(name);
        module.define(symbol, Data::new(vec![1; size])).map(|()| symbol).unwrap()
    });
    assert_eq!(declared(&mut module, "late", |own| own.align = Some(256)), symbols[2]);
    let loaded = load(&jit, &module);
    assert_eq!(symbols.map(|own| loaded.address(own).unwrap() as usize % 4096), [0, 16, 256]);
    declared(&mut module, "late", |_| {});
    assert_eq!(refusal(&jit, &module).to_string(), "`late`: it is declared twice");
}

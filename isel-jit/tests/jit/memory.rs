//! The rights and the places of a module's parts.

use crate::support::{compile, define, function, load, mappings, plus};
use isel_jit::{Data, Declaration, Jit, Linkage, Pointer};
use std::sync::mpsc::channel;

/// Whether a child process survives an action.
fn is_allowed(action: impl FnOnce()) -> bool {
    let mut status = 0;
    // SAFETY: the child takes no lock, and ends at once.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            extern "C" fn fail(_: i32) {
                unsafe { libc::_exit(1) }
            }
            libc::signal(libc::SIGSEGV, fail as extern "C" fn(i32) as _);
            action();
            libc::_exit(0);
        }
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
    }
    status == 0
}

#[test]
fn nothing_is_both_writable_and_executable() {
    let jit = Jit::new().unwrap();
    let mut module = jit.module();
    let code = define(&mut module, "code", |b, x| plus(b, x, 1));
    let [constant, table, variable] =
        ["constant", "table", "variable"].map(|own| module.symbol(own));
    // Each starts with code that would run.
    let mut data = Data::new(compile(&module, |_, x| x).bytes());
    data.size = 64;
    module.define(variable, data.clone()).unwrap();
    data.is_constant = true;
    module.define(constant, data.clone()).unwrap();
    data.pointers.push(Pointer::new(56, 8, code));
    module.define(table, data).unwrap();
    let loaded = load(&jit, &module);
    let rights = [code, constant, table, variable].map(|symbol| {
        let (address, function) = (loaded.address(symbol).unwrap(), function(&loaded, symbol));
        // SAFETY: only the child's copy changes.
        (is_allowed(|| unsafe { address.write_volatile(0) }), is_allowed(|| _ = function(0)))
    });
    assert_eq!(rights, [(false, true), (false, false), (false, false), (true, false)]);
    assert!(!mappings().iter().any(|own| own.1.starts_with("rwx")));
}

#[test]
fn variables_are_zeroed_and_aligned_beyond_a_page() {
    let jit = Jit::new().unwrap();
    let mut module = jit.module();
    let all = [
        (Linkage::Global, 1 << 20, 3 << 20),
        (Linkage::Common, 64, 5),
        (Linkage::Common, 1 << 17, 1),
    ];
    let symbols = all.map(|(linkage, align, size)| {
        let (mut declaration, mut data) = (Declaration::new(format!("at{align}")), Data::default());
        (declaration.linkage, declaration.align, data.size) = (linkage, Some(align), size);
        let symbol = module.declare(declaration);
        module.define(symbol, data).map(|()| symbol).unwrap()
    });
    let loaded = load(&jit, &module);
    for (symbol, (_, align, size)) in symbols.into_iter().zip(all) {
        let address = loaded.address(symbol).unwrap();
        // SAFETY: the variable has this size.
        let bytes = unsafe { std::slice::from_raw_parts_mut(address, size as usize) };
        assert!((address as u64).is_multiple_of(align) && bytes.iter().all(|&byte| byte == 0));
        bytes.fill(1);
    }
}

/// A new `Jit` mostly gets the page that the last one has just freed.
#[test]
fn another_thread_runs_new_code_where_old_code_was() {
    let ((to_runner, functions), (to_main, results)) =
        (channel::<crate::support::Unary>(), channel());
    std::thread::spawn(move || functions.iter().try_for_each(|own| to_main.send(own(0))));
    for number in 1..=500 {
        let jit = Jit::new().unwrap();
        let mut module = jit.module();
        let symbol = define(&mut module, "add", |b, x| plus(b, x, number));
        let loaded = load(&jit, &module);
        to_runner.send(function(&loaded, symbol)).unwrap();
        assert_eq!([results.recv().unwrap(), function(&loaded, symbol)(0)], [number; 2]);
    }
}

//! Emulated thread-local variables. libgcc has the same, but frees a thread's copies before the
//! program's own destructors have run for that thread.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// POSIX calls the destructors of keys in at least this many rounds.
const DESTRUCTOR_ROUNDS: u32 = 4;

/// What stands for a variable in its module.
#[repr(C)]
pub struct Record {
    size: usize,
    align: usize,
    /// Zero until the first use.
    number: AtomicUsize,
    /// Null for zeros.
    first_value: *const u8,
}

/// One thread's, by the numbers of their variables.
#[derive(Default)]
struct Copies {
    all: Vec<Option<(*mut u8, Layout)>>,
    rounds: u32,
}

/// Its value in each thread is null, or a box of [`Copies`].
static KEY: LazyLock<libc::pthread_key_t> = LazyLock::new(|| {
    let mut key = 0;
    // SAFETY: `free` takes such a value.
    assert_eq!(unsafe { libc::pthread_key_create(&mut key, Some(free)) }, 0, "no key is left");
    key
});

/// This thread's copy of a variable.
///
/// # Safety
/// The record's first value must have its size.
pub unsafe extern "C" fn address(record: &Record) -> *mut u8 {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    if record.number.load(Relaxed) == 0 {
        _ = record.number.compare_exchange(0, COUNT.fetch_add(1, Relaxed) + 1, Relaxed, Relaxed);
    }
    let number = record.number.load(Relaxed);
    // SAFETY: only this thread sees its value of the key, and the new copy has the value's size.
    unsafe {
        let copies =
            libc::pthread_getspecific(*KEY).cast::<Copies>().as_mut().unwrap_or_else(|| {
                let copies = Box::into_raw(Box::<Copies>::default());
                libc::pthread_setspecific(*KEY, copies.cast());
                &mut *copies
            });
        copies.all.resize(copies.all.len().max(number), None);
        let copy = copies.all[number - 1].get_or_insert_with(|| {
            let layout =
                Layout::from_size_align(record.size.max(1), record.align).expect("it fits");
            let copy = alloc::alloc_zeroed(layout);
            if copy.is_null() {
                alloc::handle_alloc_error(layout);
            } else if !record.first_value.is_null() {
                copy.copy_from_nonoverlapping(record.first_value, record.size);
            }
            (copy, layout)
        });
        copy.0
    }
}

/// Waits for the last round.
unsafe extern "C" fn free(value: *mut c_void) {
    // SAFETY: it is the key's value in a thread that ends.
    unsafe {
        let mut copies = Box::from_raw(value.cast::<Copies>());
        copies.rounds += 1;
        if copies.rounds < DESTRUCTOR_ROUNDS {
            libc::pthread_setspecific(*KEY, Box::into_raw(copies).cast());
        } else {
            copies.all.iter().flatten().for_each(|&(copy, layout)| alloc::dealloc(copy, layout));
        }
    }
}

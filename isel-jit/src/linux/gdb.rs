//! The JIT interface of gdb and lldb: a list of objects in memory, and a function to break on.

#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

// They are weak, since another JIT in the program may define them too.
std::arch::global_asm!(
    ".pushsection .text.__jit_debug_register_code, \"ax\"",
    ".weak __jit_debug_register_code",
    ".type __jit_debug_register_code, %function",
    ".balign 4",
    "__jit_debug_register_code: ret",
    ".popsection",
    ".pushsection .data.__jit_debug_descriptor, \"aw\"",
    ".weak __jit_debug_descriptor",
    ".type __jit_debug_descriptor, %object",
    ".balign 8",
    "__jit_debug_descriptor: .4byte 1, 0",
    ".8byte 0, 0",
    ".popsection",
);

unsafe extern "C" {
    static mut __jit_debug_descriptor: Descriptor;
    fn __jit_debug_register_code();
}

const REGISTER: u32 = 1;
const UNREGISTER: u32 = 2;

#[repr(C)]
struct Descriptor {
    version: u32,
    action: u32,
    changed: *mut Entry,
    first: *mut Entry,
}

#[repr(C)]
struct Entry {
    next: *mut Entry,
    previous: *mut Entry,
    object: *const u8,
    bytes: u64,
}

/// An object that a debugger knows of until this is dropped.
pub struct Announcement {
    /// The address of its boxed [`Entry`].
    entry: usize,
    _object: Vec<u8>,
}

/// Changes the list, whose entries are all alive, and tells the debugger.
fn change(action: u32, entry: *mut Entry, edit: impl FnOnce(&mut *mut Entry)) {
    static LIST: Mutex<()> = Mutex::new(());
    let (_held, descriptor) =
        (LIST.lock().unwrap_or_else(PoisonError::into_inner), &raw mut __jit_debug_descriptor);
    // SAFETY: the lock keeps other threads from the descriptor.
    unsafe {
        edit(&mut (*descriptor).first);
        ((*descriptor).action, (*descriptor).changed) = (action, entry);
        __jit_debug_register_code();
    }
}

impl Announcement {
    pub fn new(object: Vec<u8>) -> Announcement {
        let (next, previous, bytes) = (null_mut(), null_mut(), object.len() as u64);
        let entry =
            Box::into_raw(Box::new(Entry { next, previous, object: object.as_ptr(), bytes }));
        // SAFETY: it and the entries of the list are alive.
        change(REGISTER, entry, |first| unsafe {
            (*entry).next = std::mem::replace(first, entry);
            (*entry).next.as_mut().into_iter().for_each(|next| next.previous = entry);
        });
        Announcement { entry: entry as usize, _object: object }
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        let entry = self.entry as *mut Entry;
        // SAFETY: it is in the list, whose entries are alive.
        change(UNREGISTER, entry, |first| unsafe {
            let Entry { next, previous, .. } = *entry;
            *previous.as_mut().map_or(first, |previous| &mut previous.next) = next;
            next.as_mut().into_iter().for_each(|next| next.previous = previous);
        });
        // SAFETY: it came from a box, and nothing leads to it any more.
        drop(unsafe { Box::from_raw(entry) });
    }
}

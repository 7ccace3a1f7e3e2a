//! Tells the process's unwinder of frames in new code.

#![allow(unsafe_code)]

use super::process::find_loaded;
use std::sync::LazyLock;

unsafe extern "C" {
    fn __register_frame(entry: *const u8);
    fn __deregister_frame(entry: *const u8);
}

/// LLVM's unwinder takes one function's entry at a time, and GCC's a whole table.
static TAKES_ENTRIES: LazyLock<bool> =
    LazyLock::new(|| cfg!(target_env = "musl") || find_loaded(c"__unw_add_dynamic_fde").is_some());

/// A table that is registered until this is dropped.
pub struct Frames(u64);

impl Frames {
    /// # Safety
    /// `table` is an `.eh_frame` that ends in a length of zero, and outlives the result.
    pub unsafe fn register(table: u64) -> Frames {
        let frames = Frames(table);
        frames.hand_to(__register_frame);
        frames
    }

    fn hand_to(&self, unwinder: unsafe extern "C" fn(*const u8)) {
        let mut entry = self.0 as *const u8;
        // SAFETY: `register` was promised a whole table. Each entry starts with its length, and
        // then has a zero unless it is a function's.
        unsafe {
            if !*TAKES_ENTRIES {
                return unwinder(entry);
            }
            while let length @ 1.. = entry.cast::<u32>().read_unaligned() {
                if entry.cast::<u32>().add(1).read_unaligned() != 0 {
                    unwinder(entry);
                }
                entry = entry.add(size_of::<u32>() + length as usize);
            }
        }
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.hand_to(__deregister_frame);
    }
}

//! A module's memory, with all that must end before it is freed.

use crate::system::{self, Announcement, Frames, Pages};
use std::sync::Arc;

pub type Hook = unsafe extern "C-unwind" fn();

/// Its fields are dropped in this order.
pub struct Mapped {
    /// Those that are still to run, the first one last.
    pub destructors: Vec<Hook>,
    /// Its `__dso_handle`, if it has asked for one and the destructors under that are still to run.
    pub handle: Option<u64>,
    pub _announcement: Option<Announcement>,
    pub _frames: Option<Frames>,
    pub _pages: Pages,
    /// The modules whose addresses it holds.
    pub needs: Vec<Arc<Mapped>>,
}

impl Mapped {
    #[allow(unsafe_code)]
    fn destroy(&mut self) {
        while let Some(destructor) = self.destructors.pop() {
            // SAFETY: the caller of `Jit::load` has vouched for it, and all it uses is mapped.
            unsafe { destructor() };
        }
        if let Some(handle) = self.handle.take() {
            // SAFETY: the same.
            unsafe { system::finalize(handle) };
        }
    }
}

impl Drop for Mapped {
    /// A loop, since a chain of modules may be longer than the stack is deep.
    fn drop(&mut self) {
        self.destroy();
        while let Some(needed) = self.needs.pop() {
            if let Some(mut last) = Arc::into_inner(needed) {
                last.destroy();
                self.needs.append(&mut last.needs);
            }
        }
    }
}

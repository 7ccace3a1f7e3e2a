//! A module in memory.

use crate::mapped::Mapped;
use crate::names::{Names, Receipt};
use isel_codegen::SymbolId;
use isel_core::{Error, ErrorKind};
use std::sync::{Arc, PoisonError, RwLock};

/// A module in this process's memory.
///
/// When it is dropped, later modules no longer find its names. Its destructors run and its memory
/// is freed once the modules that use it are dropped too.
#[must_use = "its memory is freed when it is dropped"]
pub struct Loaded {
    pub(crate) names: Arc<RwLock<Names>>,
    pub(crate) receipts: Vec<Receipt>,
    /// For each symbol, up to the last that it defines.
    pub(crate) addresses: Vec<Option<u64>>,
    pub(crate) _mapped: Arc<Mapped>,
}

impl Loaded {
    /// The address of a function or of data that the module defines. It holds while `self` lives.
    pub fn address(&self, symbol: SymbolId) -> Result<*mut u8, Error> {
        let address = self.addresses.get(symbol.0 as usize).copied().flatten();
        let undefined = || format!("the module does not define symbol {}", symbol.0);
        address.map(|own| own as *mut u8).ok_or_else(|| Error::new(ErrorKind::Misuse, undefined()))
    }

    /// A function that the module defines, as a pointer such as `extern "C" fn(i64) -> i64`.
    ///
    /// # Safety
    /// `F` must be a function pointer with the function's signature, and `"C-unwind"` if a panic
    /// may pass through. It must not be called once `self` is dropped. What the function does must
    /// be sound: nothing checks that.
    #[allow(unsafe_code)]
    pub unsafe fn function<F: Copy>(&self, symbol: SymbolId) -> Result<F, Error> {
        const { assert!(size_of::<F>() == size_of::<*mut u8>(), "this is no function pointer") };
        // SAFETY: the caller has vouched for the type.
        self.address(symbol).map(|address| unsafe { std::mem::transmute_copy(&address) })
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        let mut names = self.names.write().unwrap_or_else(PoisonError::into_inner);
        self.receipts.iter().for_each(|receipt| names.remove(receipt));
    }
}

//! Maps modules, and links them to each other and to the host.

use crate::host::Host;
use crate::loaded::Loaded;
use crate::mapped::{Hook, Mapped};
use crate::names::{Export, Names};
use crate::perf;
use crate::system::{self, Announcement, Frames, Supply};
use isel_codegen::__private::{Defined, Image};
use isel_codegen::Module;
use isel_core::Error;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// Which tools a [`Jit`] tells of its code.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JitOptions {
    /// The names of functions go into `/tmp/perf-PID.map`, where `perf` looks for them.
    pub perf: bool,
    /// Symbols and unwind tables go to `gdb`, through its JIT interface.
    pub gdb: bool,
}

/// Puts modules into this process. Threads can share one.
pub struct Jit {
    host: Host,
    options: JitOptions,
    supply: Mutex<Supply>,
    names: Arc<RwLock<Names>>,
}

/// A module of which nothing has run yet.
pub(crate) struct Linked<'m> {
    pub mapped: Mapped,
    pub symbols: Vec<Defined<'m>>,
    pub constructors: Vec<Hook>,
    pub destructors: Vec<Hook>,
}

impl Jit {
    /// One for this machine, or an error if that is not x86-64 or AArch64 Linux.
    pub fn new() -> Result<Jit, Error> {
        Jit::with_options(JitOptions::default())
    }

    /// The same, with options.
    pub fn with_options(options: JitOptions) -> Result<Jit, Error> {
        let (supply, names) = Default::default();
        Ok(Jit { host: system::host()?, options, supply, names })
    }

    /// An empty module, for the features of this machine's processor.
    pub fn module(&self) -> Module {
        Module::new(self.host.subtarget)
    }

    /// Lets later modules use a function or data of the host by this name.
    pub fn provide(&self, name: impl AsRef<[u8]>, address: *const u8) {
        let mut names = self.names.write().unwrap_or_else(PoisonError::into_inner);
        names.add(name.as_ref(), Export { address: address as u64, owner: None });
    }

    /// Maps a module, and runs its constructors.
    ///
    /// A name that it does not define is the newest that a loaded module exports or that is
    /// [provided](Jit::provide), or else that of the process's libraries or of libm. If there is none,
    /// nothing runs. A module exports what is neither internal, private nor hidden.
    ///
    /// # Safety
    /// Its constructors and destructors must be sound to run. Without any, nothing is required.
    #[allow(unsafe_code)]
    pub unsafe fn load(&self, module: &Module) -> Result<Loaded, Error> {
        let Linked { mut mapped, symbols, constructors, destructors } = self.link(module)?;
        // SAFETY: the caller has vouched for them.
        constructors.into_iter().for_each(|constructor| unsafe { constructor() });
        mapped.destructors = destructors;
        let (mapped, mut receipts, mut addresses) = (Arc::new(mapped), Vec::new(), Vec::new());
        let mut names = self.names.write().unwrap_or_else(PoisonError::into_inner);
        for Defined { symbol, name, addresses: own, is_exported, .. } in symbols {
            addresses.resize(symbol.0 as usize, None);
            addresses.push(Some(own.start));
            if is_exported {
                receipts.push(
                    names.add(name, Export { address: own.start, owner: Some(mapped.clone()) }),
                );
            }
        }
        Ok(Loaded { names: self.names.clone(), receipts, addresses, _mapped: mapped })
    }

    #[allow(unsafe_code)]
    pub(crate) fn link<'m>(&'m self, module: &'m Module) -> Result<Linked<'m>, Error> {
        self.host.check(module)?;
        let mut image = module.image(&self.host.stub, system::page_bytes() as u64)?;
        let [code_end, constants_end, end] = image.ends.map(|end| end as usize);
        let supply = self.supply.lock();
        let mut pages =
            supply.unwrap_or_else(PoisonError::into_inner).take(end, image.align as usize)?;
        let (memory, mut needs) = (pages.bytes(), Vec::new());
        let (start, mut handle) = (memory.as_ptr() as u64, None);
        image.link(memory, |name| match name {
            b"__dso_handle" => Some(*handle.insert(start)),
            _ => self.find(name, &mut needs),
        })?;
        let [constructors, destructors] = [false, true].map(|own| listed(&image, own, memory));
        let (symbols, table) = (image.defined().collect(), image.unwind_table());
        if self.options.perf {
            perf::append_to_map(&image)?;
        }
        let object = self.options.gdb.then(|| image.into_object(memory)).transpose()?;
        let mapped = Mapped {
            _pages: pages.seal(code_end, constants_end)?,
            // SAFETY: the image has ended its table, and the pages are dropped after this.
            _frames: table.map(|table| unsafe { Frames::register(table) }),
            _announcement: object.map(Announcement::new),
            destructors: Vec::new(),
            handle,
            needs,
        };
        Ok(Linked { mapped, symbols, constructors, destructors })
    }

    fn find(&self, name: &[u8], needs: &mut Vec<Arc<Mapped>>) -> Option<u64> {
        let export =
            self.names.read().unwrap_or_else(PoisonError::into_inner).newest(name).cloned();
        let Some(Export { address, owner }) = export else { return system::find(name) };
        needs.extend(owner);
        Some(address)
    }
}

#[allow(unsafe_code)]
fn listed(image: &Image, of_destructors: bool, memory: &[u8]) -> Vec<Hook> {
    let lists = image.lists(of_destructors).into_iter();
    let words = lists.flat_map(|list| memory[list].as_chunks().0);
    // SAFETY: any address makes an optional pointer. Only a call asks for more.
    words
        .filter_map(|&word| unsafe {
            std::mem::transmute::<[u8; size_of::<usize>()], Option<Hook>>(word)
        })
        .collect()
}

//! From a module to code and data that a JIT can map.
//!
//! No loader gives such a module thread-local storage, so that is emulated as GCC does it: a
//! variable's symbol is a record, for which `__emutls_get_address` gives this thread's copy. The
//! symbol of a library's variable is its name, for which `dlsym` does.

use crate::error::{Fault, Result};
use crate::{Error, Module, Options, Stats};
use isel_codegen::{Compiler, Data, Declaration, Definition, Linkage, Pointer, SymbolId};
use isel_core::Target;

/// A record has a word each for the size, the alignment, the library's use and the first value.
const WORD: u64 = 8;
const FIRST_VALUE: u64 = 3 * WORD;

/// Compiles IR for a JIT on `host`. Whatever the IR says, its code can then lie at any address, and
/// at any distance from all that it does not define.
pub fn compile_for_jit(
    text: &[u8],
    host: &'static Target,
    options: &Options,
) -> Result<(isel_codegen::Module, Stats), Error> {
    Module::scan_for(text, &[host], options, true)?.machine_code(&Compiler::compile)
}

impl Module<'_> {
    pub(super) fn emulate_thread_locals(
        &self,
        declarations: &mut Vec<Declaration>,
        definitions: &mut Vec<(SymbolId, Definition)>,
    ) -> Result<()> {
        for (symbol, definition) in definitions.iter_mut() {
            let declaration = &mut declarations[symbol.0 as usize];
            if !std::mem::take(&mut declaration.is_thread_local) {
                continue;
            }
            match definition {
                Definition::Data(data) => {
                    *data = record(*symbol, declaration, std::mem::take(data))
                }
                Definition::Alias(_, 0, _) => {}
                _ => {
                    let what = "in a JIT, an alias within a thread-local variable";
                    return Err(Fault::unsupported(self.details[symbol.0 as usize].at, what));
                }
            }
        }
        for index in 0..declarations.len() {
            let own = &mut declarations[index];
            if std::mem::take(&mut own.is_thread_local) {
                // The JIT still looks for the name before anything runs.
                let mut sought = own.clone();
                (sought.is_retained, own.linkage) = (true, Linkage::Private);
                let name = Data::new([&own.name[..], &[0]].concat());
                definitions.push((SymbolId(index as u32), name.into()));
                declarations.push(sought);
            }
        }
        Ok(())
    }
}

/// The first value follows the record, unless it is zero.
fn record(symbol: SymbolId, declaration: &mut Declaration, value: Data) -> Data {
    let align = declaration.align.replace(WORD).unwrap_or(1);
    if declaration.linkage == Linkage::Common {
        declaration.linkage = Linkage::Weak;
    }
    declaration.section = None;
    let mut record = Data::new([value.size, align, 0, 0].map(u64::to_ne_bytes).as_flattened());
    if !value.pointers.is_empty() || value.bytes.iter().any(|&byte| byte != 0) {
        let mut first_value = Pointer::new(FIRST_VALUE, WORD as u32, symbol);
        first_value.addend = record.size as i64;
        record.pointers = value.pointers;
        record.pointers.iter_mut().for_each(|own| own.offset += record.size);
        record.pointers.push(first_value);
        record.bytes.extend(value.bytes);
        record.size += value.size;
    }
    record
}

//! Relocatable ELF files, and the same linked in memory.

mod debug;
mod file;
#[allow(missing_docs, reason = "only `__private` shows it")]
pub mod image;
mod place;
mod relocate;
mod sections;
mod symbols;
mod unwinding;

use crate::isa::Isa;
use crate::module::Module;
use crate::support::Result;
use isel_core::__private::Native;
use object::elf;
use rustc_hash::FxHashMap;
use sections::{Header, Place, Sections};
use symbols::Symbols;

const UNWIND_SECTION: &[u8] = b".eh_frame";

/// How a [`Module`] becomes an object file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ObjectOptions {
    /// Each function gets its own section, which a linker can drop.
    pub function_sections: bool,
    /// So does each variable.
    pub data_sections: bool,
    /// No loader will move it, so constants that hold addresses are read-only from the start.
    pub is_absolute: bool,
    /// The name of the file that it comes from.
    pub source_name: Option<Vec<u8>>,
}

impl ObjectOptions {
    const DEFAULT: ObjectOptions = ObjectOptions {
        function_sections: false,
        data_sections: false,
        is_absolute: false,
        source_name: None,
    };
}

struct Object<'m> {
    module: &'m Module,
    options: &'m ObjectOptions,
    native: &'static Native,
    pointer_bytes: u32,
    sections: Sections<'m>,
    symbols: Symbols<'m>,
    /// The symbol of each pooled constant, by its bytes.
    pooled: FxHashMap<Vec<u8>, u32>,
}

impl Module {
    /// The bytes of a relocatable ELF file. They depend only on the module and the options.
    ///
    /// The location of an error is the number of the symbol that it concerns.
    pub fn object(&self, options: &ObjectOptions) -> Result<Vec<u8>> {
        let mut object = Object::of(self, options)?;
        object.add_notes()?;
        object.write()
    }
}

impl<'m> Object<'m> {
    fn of(module: &'m Module, options: &'m ObjectOptions) -> Result<Object<'m>> {
        let isa = Isa::of(module.subtarget)?;
        let (sections, pooled) = Default::default();
        let (native, pointer_bytes) = (isa.native()?, isa.pointer_bytes());
        let symbols = Symbols::new(&module.declarations);
        let mut object =
            Object { module, options, native, pointer_bytes, sections, symbols, pooled };
        object.place_definitions()?;
        object.relocate_definitions()?;
        object.add_debug_sections()?;
        object.add_unwind_table(isa)?;
        Ok(object)
    }

    /// The stack need not be executable, and all functions have some kinds of protection.
    fn add_notes(&mut self) -> Result<()> {
        const OWNER: &[u8] = b"GNU\0";
        let stack = Header {
            kind: elf::SHT_PROGBITS,
            ..Header::named(".note.GNU-stack", elf::SectionFlags(0))
        };
        self.sections.append(stack, 1, &[], 0)?;
        let Some((property, meanings)) = self.native.settings.property else { return Ok(()) };
        let functions = self.module.functions().map(|own| own.1.subtarget.feature_set());
        let common =
            functions.fold(self.module.subtarget.feature_set(), |common, own| common & own);
        let bits = (0..)
            .zip(meanings)
            .filter(|own| common.contains(*own.1))
            .fold(0, |bits, own| bits | 1 << own.0);
        if bits == 0 {
            return Ok(());
        }
        let word = |value: u32| {
            if self.module.subtarget.target().is_big_endian() {
                value.to_be_bytes()
            } else {
                value.to_le_bytes()
            }
        };
        let size = 12u32.next_multiple_of(self.pointer_bytes);
        let head = [OWNER.len() as u32, size, elf::NT_GNU_PROPERTY_TYPE_0.0].map(word);
        let bytes =
            [head.as_flattened(), OWNER, [property, 4, bits].map(word).as_flattened()].concat();
        self.sections
            .append(
                Header::named(".note.gnu.property", elf::SHF_ALLOC),
                self.pointer_bytes as u64,
                &bytes,
                16 + size as u64,
            )
            .map(drop)
    }
}

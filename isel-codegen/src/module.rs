//! Functions and data that refer to each other by number, and to the outside by name.

use crate::code::Code;
use crate::isa::for_machine_code;
use crate::support::{Result, misuse};
use isel_core::{Block, Error, Global, Subtarget};
use rustc_hash::FxHashMap;

/// Who sees a symbol, and what becomes of several definitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Linkage {
    /// All modules see it, and one defines it.
    #[default]
    Global,
    /// Another definition may take its place. Without any, its address is zero.
    Weak,
    /// Zeros that the linker merges with those of the same name.
    Common,
    /// Only its own module sees it.
    Internal,
    /// The same, and its name is not kept.
    Private,
}

/// Who sees a symbol beyond the executable or shared library that it is linked into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visibility {
    /// Everything does, and the dynamic linker may put another definition in its place.
    #[default]
    Default,
    /// Everything does, but its own uses stay with it.
    Protected,
    /// Nothing does.
    Hidden,
}

/// Sections that a linker keeps or drops together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Group {
    /// Its name.
    pub name: Vec<u8>,
    /// Of all groups of this name, one is kept: a COMDAT. This is the default.
    pub is_deduplicated: bool,
}

impl Group {
    /// The COMDAT of this name.
    pub fn new(name: impl Into<Vec<u8>>) -> Group {
        Group { name: name.into(), is_deduplicated: true }
    }
}

/// A symbol, whether or not the module defines it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Declaration {
    /// Its name for the linker.
    pub name: Vec<u8>,
    /// Who sees it.
    pub linkage: Linkage,
    /// Who sees it after linking.
    pub visibility: Visibility,
    /// Each thread has its own copy.
    pub is_thread_local: bool,
    /// The module's code takes it to be [local](Global::local), even in a shared library.
    pub binds_locally: bool,
    /// The linker keeps it, or looks for it, although nothing uses it.
    pub is_retained: bool,
    /// The least alignment of its address. By default, data has that of its size, up to 16 bytes.
    pub align: Option<u64>,
    /// The section that it must be in.
    pub section: Option<Vec<u8>>,
    /// A word for the name of its usual section, such as `hot` or `unlikely`.
    pub section_prefix: Option<Vec<u8>>,
    /// The group that it is in.
    pub group: Option<Group>,
    /// A linker drops its section together with that of this symbol.
    pub associated: Option<SymbolId>,
    /// The bytes that lie just before a function.
    pub prefix: Vec<u8>,
}

impl Declaration {
    pub(crate) fn align_of(&self, data: &Data) -> u64 {
        self.align.unwrap_or(data.size.min(16).next_power_of_two())
    }

    /// A global symbol of this name.
    pub fn new(name: impl Into<Vec<u8>>) -> Declaration {
        Declaration { name: name.into(), ..Declaration::default() }
    }
}

/// A symbol of a [`Module`]. They are numbered from zero, in the order of their declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(#[doc(hidden)] pub u32);

/// An address among the bytes of [`Data`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pointer {
    /// Where it starts.
    pub offset: u64,
    /// Its size in bytes.
    pub bytes: u32,
    /// What it is the address of.
    pub symbol: SymbolId,
    /// Added to that.
    pub addend: i64,
    /// Subtracted from that.
    pub minus: Option<SymbolId>,
}

impl Pointer {
    /// The address of a symbol, in `bytes` bytes at `offset`.
    pub fn new(offset: u64, bytes: u32, symbol: SymbolId) -> Pointer {
        Pointer { offset, bytes, symbol, addend: 0, minus: None }
    }
}

/// The first value of a variable.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Data {
    /// Its first bytes. The others are zero.
    pub bytes: Vec<u8>,
    /// Its size.
    pub size: u64,
    /// The addresses in it. Their bytes are zero.
    pub pointers: Vec<Pointer>,
    /// Nothing writes it.
    pub is_constant: bool,
    /// Only its bytes matter and not its address, so an equal constant may take its place.
    pub is_mergeable: bool,
    /// The size of its elements, if it is an array of integers. A string is merged by them.
    pub element_bytes: Option<u32>,
}

impl Data {
    /// A variable that starts with these bytes.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Data {
        let bytes = bytes.into();
        Data { size: bytes.len() as u64, bytes, ..Data::default() }
    }
}

/// What a symbol is.
#[non_exhaustive]
pub enum Definition {
    /// A function.
    Function(Box<Code>),
    /// A variable or a constant.
    Data(Data),
    /// Another name for a place at some bytes from another symbol, and its size if that is another.
    Alias(SymbolId, i64, Option<u64>),
    /// The function that this one returns when the program is loaded: an ifunc.
    Chosen(SymbolId),
    /// A block of a function, whose address that takes.
    Block(SymbolId, Block),
}

impl From<Code> for Definition {
    fn from(code: Code) -> Definition {
        Definition::Function(Box::new(code))
    }
}

impl From<Data> for Definition {
    fn from(data: Data) -> Definition {
        Definition::Data(data)
    }
}

/// A function that runs before `main`, or after it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Constructor {
    /// The function.
    pub function: SymbolId,
    /// It runs at the end.
    pub is_destructor: bool,
    /// Low numbers are constructed first, and destroyed last. The default is the highest.
    pub priority: u16,
    /// It runs only if the linker keeps the group of this symbol.
    pub key: Option<SymbolId>,
}

impl Constructor {
    /// One that runs before `main`.
    pub fn new(function: SymbolId) -> Constructor {
        Constructor { function, is_destructor: false, priority: u16::MAX, key: None }
    }
}

/// A section that only a debugger reads.
#[doc(hidden)]
pub struct DebugSection {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    pub references: Vec<DebugReference>,
}

#[doc(hidden)]
pub struct DebugReference {
    pub offset: u64,
    pub bytes: u8,
    pub goal: DebugGoal,
    pub addend: i64,
}

#[doc(hidden)]
pub enum DebugGoal {
    Address(SymbolId),
    /// Where a variable lies in each thread's block.
    ThreadOffset(SymbolId),
    Section(&'static str),
}

/// Functions and data, declared by name and defined in any order.
pub struct Module {
    pub(crate) subtarget: Subtarget,
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) definitions: Vec<Option<Definition>>,
    pub(crate) constructors: Vec<Constructor>,
    #[doc(hidden)]
    pub debug_sections: Vec<DebugSection>,
    /// The first `indexed` symbols, and whether each is only assumed to be a global one.
    by_name: FxHashMap<Vec<u8>, (SymbolId, bool)>,
    indexed: usize,
}

impl SymbolId {
    /// What a [`Builder`](isel_core::Builder) knows it as.
    pub fn global(self) -> Global {
        Global::new(self.0)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Module {
    /// An empty one. The features of the subtarget are those that hold for all of it.
    pub fn new(subtarget: Subtarget) -> Module {
        Module {
            subtarget: for_machine_code(subtarget),
            declarations: Vec::new(),
            definitions: Vec::new(),
            constructors: Vec::new(),
            debug_sections: Vec::new(),
            by_name: FxHashMap::default(),
            indexed: 0,
        }
    }

    /// What it is for.
    pub fn subtarget(&self) -> Subtarget {
        self.subtarget
    }

    /// The symbol of this name. A new one is global, unless [`Module::declare`] says otherwise
    /// later. Those that are [private](Linkage::Private) have no name.
    pub fn symbol(&mut self, name: impl AsRef<[u8]>) -> SymbolId {
        let (name, seen) = (name.as_ref(), self.indexed);
        for (index, own) in (seen as u32..).zip(&self.declarations[seen..]) {
            if own.linkage != Linkage::Private {
                self.by_name.insert(own.name.clone(), (SymbolId(index), false));
            }
        }
        let symbol = self.by_name.get(name).map(|own| own.0).unwrap_or_else(|| {
            let symbol = self.declare(Declaration::new(name));
            self.by_name.insert(name.to_vec(), (symbol, true));
            symbol
        });
        self.indexed = self.declarations.len();
        symbol
    }

    /// Adds a symbol, or says more of one that [`Module::symbol`] has made. Unless it gets a
    /// definition, another module must have one.
    pub fn declare(&mut self, declaration: Declaration) -> SymbolId {
        if let Some((symbol, is_assumed @ true)) = self.by_name.get_mut(&declaration.name)
            && declaration.linkage != Linkage::Private
        {
            (self.declarations[symbol.index()], *is_assumed) = (declaration, false);
            return *symbol;
        }
        self.declarations.push(declaration);
        self.definitions.push(None);
        SymbolId(self.declarations.len() as u32 - 1)
    }

    /// Says what a symbol is.
    pub fn define(&mut self, symbol: SymbolId, definition: impl Into<Definition>) -> Result<()> {
        let definition = definition.into();
        match (self.definitions.get(symbol.index()), &definition) {
            (None, _) => Err(misuse("the symbol is not of this module")),
            (Some(Some(_)), _) => Err(misuse(format!("`{}` is defined twice", self.name(symbol)))),
            (_, Definition::Function(code))
                if !std::ptr::eq(code.subtarget.target(), self.subtarget.target()) =>
            {
                Err(misuse(format!("`{}` is compiled for another target", self.name(symbol))))
            }
            _ => {
                self.definitions[symbol.index()] = Some(definition);
                Ok(())
            }
        }
    }

    /// Adds a function that runs before `main`, or after it.
    pub fn add_constructor(&mut self, constructor: Constructor) {
        self.constructors.push(constructor);
    }

    /// For messages.
    #[doc(hidden)]
    pub fn name(&self, symbol: SymbolId) -> String {
        self.declarations
            .get(symbol.index())
            .map_or_else(|| format!("#{}", symbol.0), |own| own.name.escape_ascii().to_string())
    }

    /// Puts a symbol's name before an error, and makes its number the location.
    pub(crate) fn blame(&self, symbol: SymbolId, error: Error) -> Error {
        Error::at(error.kind(), symbol.0, format!("`{}`: {error}", self.name(symbol)))
    }

    #[doc(hidden)]
    pub fn functions(&self) -> impl Iterator<Item = (SymbolId, &Code)> {
        self.defined().filter_map(|(symbol, _, definition)| match definition {
            Definition::Function(code) => Some((symbol, &**code)),
            _ => None,
        })
    }

    pub(crate) fn defined(&self) -> impl Iterator<Item = (SymbolId, &Declaration, &Definition)> {
        let all = (0..).map(SymbolId).zip(self.declarations.iter().zip(&self.definitions));
        all.filter_map(|(symbol, (declaration, definition))| {
            Some((symbol, declaration, definition.as_ref()?))
        })
    }
}

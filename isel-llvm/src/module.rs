//! A module, less the bodies of its functions.

use crate::error::Offset;
use crate::intrinsic::Intrinsic;
use crate::options::Machine;
use crate::read::{
    AttributeGroups, Details, FunctionAttributes, Linkage, Metadata, Name, NodeTable, Parameter,
    Parser,
};
use crate::stats::Stats;
use crate::types::Types;
use crate::{Error, Options, Phase};
use isel_core::__private::{Tables, VariadicPrologue};
use isel_core::{Global, Op, Target};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A module of LLVM IR, ready to be selected. It borrows the text.
pub struct Module<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) options: Options,
    pub(crate) machine: Machine,
    pub(crate) types: Types<'a>,
    pub(crate) contents: Contents<'a>,
    /// For each symbol, where its initializer is.
    pub(crate) details: Vec<Details>,
    pub(crate) stats: Stats,
}

impl<'a> Module<'a> {
    /// Reads and checks everything in `text` but the bodies of its functions, and chooses among
    /// `targets`.
    pub fn scan(
        text: &'a [u8],
        targets: &[&'static Target],
        options: &Options,
    ) -> Result<Module<'a>, Error> {
        Module::scan_for(text, targets, options, false)
    }

    pub(crate) fn scan_for(
        text: &'a [u8],
        targets: &[&'static Target],
        options: &Options,
        is_jit: bool,
    ) -> Result<Module<'a>, Error> {
        let mut stats = Stats::default();
        let module =
            stats.timed(Phase::Scan, || crate::read::scan(text, targets, options, is_jit))?;
        Ok(Module { stats, ..module })
    }

    /// The target that it is selected for.
    pub fn target(&self) -> &'static Target {
        self.machine.target
    }
}

/// What the top level of a module declares.
#[derive(Default)]
pub(crate) struct Contents<'a> {
    /// A symbol's index is its number in the core.
    pub symbols: Vec<Symbol<'a>>,
    pub symbol_ids: FxHashMap<Name<'a>, u32>,
    pub definitions: Vec<Definition<'a>>,
    /// Sorted. Their numbers in the core follow those of the symbols.
    pub block_addresses: Vec<BlockAddress<'a>>,
    pub groups: AttributeGroups<'a>,
    pub metadata: NodeTable,
    /// Each `!dbg` of a variable: its symbol, and where it names its node.
    pub described_variables: Vec<(u32, Offset)>,
    /// Some variable has an absolute address.
    pub has_placed_variables: bool,
    /// What the MIR's own module leaves out or replaces, in order.
    pub omissions: Vec<Omission>,
    /// A string attribute that holds for no function.
    pub overruled: Option<&'static str>,
    pub stack_guard: StackGuard,
    /// The variable of the stack guard is among the symbols, but not in the text.
    pub lacks_stack_guard: bool,
    /// Thread-local variables have become ordinary ones.
    pub has_plain_thread_locals: bool,
    /// The kind of each.
    pub comdats: FxHashMap<Name<'a>, &'a [u8]>,
    /// Where the strings of `source_filename` and of each `module asm` start.
    pub source_name: Option<Offset>,
    pub assembly: Vec<Offset>,
    /// The named metadata that is not empty.
    pub metadata_lists: Vec<(Offset, Name<'a>)>,
}

/// Where the secret of the stack protectors is.
pub(crate) enum StackGuard {
    /// In this symbol.
    Variable(u32),
    /// At the address that this operation of the target gives.
    Target(Op),
    /// Nowhere that is known, and in which circumstance.
    Missing(String),
}

impl StackGuard {
    pub const NAME: &str = "__stack_chk_guard";
}

impl Default for StackGuard {
    fn default() -> StackGuard {
        StackGuard::Missing(String::new())
    }
}

impl<'a> Contents<'a> {
    pub fn sort_omissions(&mut self) {
        self.omissions.sort_by_key(|omission| match omission {
            Omission::Text(range) | Omission::DataLayout(range) | Omission::Overruled(range) => {
                range.start
            }
            Omission::Body(index) => self.definitions[*index as usize].attributes_end,
        });
    }

    /// The indices of the block addresses that lie in a function.
    pub fn block_addresses_in(&self, function: u32) -> Range<usize> {
        let start_of = |id| self.block_addresses.partition_point(|block| block.function < id);
        start_of(function)..start_of(function + 1)
    }

    pub fn prototype_of(&self, definition: &Definition) -> &Prototype<'a> {
        let prototype = self.symbols[definition.symbol as usize].prototype.as_deref();
        prototype.expect("a definition's symbol is a function")
    }

    pub fn name_of(&self, definition: &Definition) -> &Name<'a> {
        &self.symbols[definition.symbol as usize].name
    }
}

pub(crate) struct Symbol<'a> {
    pub name: Name<'a>,
    pub space: u16,
    pub global: Global,
    /// What `!absolute_symbol` says.
    pub address: Option<u32>,
    pub prototype: Option<Box<Prototype<'a>>>,
}

impl Symbol<'_> {
    /// Whether the module's object has its code or its value.
    pub fn is_defined(&self, details: &Details) -> bool {
        let has_body = self.prototype.as_ref().map(|own| own.definition.is_some());
        has_body.unwrap_or(!details.constants.is_empty())
            && details.linkage != Linkage::AvailableExternally
    }
}

pub(crate) struct Prototype<'a> {
    pub convention: &'a [u8],
    pub result: Parameter,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    pub attributes: FunctionAttributes<'a>,
    pub intrinsic: Option<Intrinsic>,
    /// Its index among the definitions, if it has a body.
    pub definition: Option<u32>,
}

pub(crate) struct Definition<'a> {
    pub symbol: u32,
    pub at: Offset,
    pub parameter_names: Vec<Option<Name<'a>>>,
    /// Where one more attribute may be written.
    pub attributes_end: Offset,
    /// Where a `prologue` would stand.
    pub prologue_at: Offset,
    pub has_prologue: bool,
    /// No other module can name it.
    pub is_internal: bool,
    /// From brace to brace.
    pub body: Range<Offset>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BlockAddress<'a> {
    pub function: u32,
    pub label: Name<'a>,
    pub at: Offset,
}

pub(crate) enum Omission {
    Text(Range<Offset>),
    DataLayout(Range<Offset>),
    /// An attribute that does not hold.
    Overruled(Range<Offset>),
    /// The body of this definition.
    Body(u32),
}

impl Module<'_> {
    pub(crate) fn parser(&self) -> Parser<'_> {
        Parser::new(self.text, &self.contents, self.types.clone(), self.target())
    }

    pub(crate) fn metadata(&self) -> Metadata<'_> {
        Metadata { text: self.text, table: &self.contents.metadata }
    }

    /// Whether a symbol is a thread-local variable that only a call can find.
    #[inline]
    pub(crate) fn is_emulated(&self, symbol: u32) -> bool {
        self.machine.is_jit && self.details[symbol as usize].thread_model.is_some()
    }

    /// The code that must wrap a function for `llc`, if any.
    pub(crate) fn variadic_prologue(
        &self,
        definition: &Definition,
    ) -> Option<&'static VariadicPrologue> {
        self.contents.prototype_of(definition).is_variadic.then_some(())?;
        let mut conventions = Tables::of(self.target()).llc.conventions.iter();
        let prologue = conventions.find_map(|it| it.variadic_prologue.as_ref());
        prologue.filter(|_| !self.only_forwards(definition))
    }

    /// Whether a variadic function may pass on its unnamed arguments, and surely reads none. The
    /// module's header depends on that, so it is told from the text.
    pub(crate) fn only_forwards(&self, definition: &Definition) -> bool {
        let text = &self.text[crate::body::span(&definition.body)];
        let has = |word: &[u8]| text.windows(word.len()).any(|window| window == word);
        has(b"musttail") && !has(b"llvm.va_start")
    }
}

//! Turns the blocks `convention`, `runtime`, `device` and `native` into the core's tables.
//!
//! The settings themselves are listed in `isel-ops`. Here is a reader for each kind of value.

mod assembly;
mod convention;
mod device;
mod native;
mod runtime;
mod values;

use crate::diagnostics::{Diagnostics, Outcome, Problem, fail, is_unplaced};
use crate::machine::{Machine, Source, sources};
use crate::syntax::{ItemKind, Set, Setting, unknown_setting};
use assembly::*;
use convention::*;
use device::*;
use isel_ops::convention::Switches;
use native::*;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use runtime::*;
use syn::parse::{ParseStream, Parser};
use values::*;

/// The one setting that fills no table: it renames an instruction.
const OPCODE: &str = "opcode";

/// The value of each table, as Rust.
pub struct Settings {
    pub conventions: Vec<TokenStream>,
    pub convention_hooks: Vec<TokenStream>,
    pub convention_spellings: Vec<TokenStream>,
    pub runtime: TokenStream,
    pub runtime_spelling: TokenStream,
    pub device: TokenStream,
    pub device_hooks: TokenStream,
    pub native: TokenStream,
}

/// The settings of one convention, or all those of the runtime or the device.
struct Block<'b, 's> {
    machine: &'b mut Machine<'s>,
    settings: Vec<(Source<'s>, &'s Setting)>,
}

type Reader = fn(&mut Block, ParseStream) -> Outcome<TokenStream>;

#[allow(non_camel_case_types)]
#[derive(Clone, Copy)]
enum How {
    once,
    some,
    each,
    joined,
}

struct Table {
    name: &'static str,
    /// Each field that a setting fills, with its word.
    fields: &'static [(&'static str, &'static str, How, Reader)],
}

macro_rules! table {
    ($name:ident { $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr $(, $word:literal $how:ident $reader:ident)?;)* }) => {
        Table {
            name: stringify!($name),
            fields: &[$($((stringify!($field), $word, How::$how, $reader),)?)*],
        }
    };
}

const CONVENTION: [Table; 3] = [
    isel_ops::convention_settings!(table),
    isel_ops::convention_hooks!(table),
    isel_ops::convention_spelling!(table),
];
const RUNTIME: [Table; 2] =
    [isel_ops::runtime_settings!(table), isel_ops::runtime_spelling!(table)];
const DEVICE: [Table; 2] = [isel_ops::device_settings!(table), isel_ops::device_hooks!(table)];
const NATIVE: [Table; 1] = [isel_ops::native_settings!(table)];

fn words_of(tables: &[Table]) -> impl Iterator<Item = &'static str> {
    tables.iter().flat_map(|table| table.fields).map(|field| field.1)
}

fn switch_words() -> impl Iterator<Item = &'static str> {
    Switches::NAMED.iter().map(|named| named.0)
}

/// Every word that starts a setting.
pub fn all_words() -> impl Iterator<Item = &'static str> {
    let listed = words_of(&CONVENTION).chain(words_of(&RUNTIME)).chain(words_of(&DEVICE));
    listed.chain(words_of(&NATIVE)).chain(switch_words()).chain([OPCODE])
}

/// Runs once all else is declared. It also tells the machine what rules need to know of a device.
pub fn read<'s>(machine: &mut Machine<'s>, sets: &'s [Set], errors: &mut Diagnostics) -> Settings {
    let (mut runtime, mut device, mut native) = (Vec::new(), Vec::new(), Vec::new());
    let mut conventions: [Vec<TokenStream>; 3] = Default::default();
    for source in sources(sets) {
        let placed =
            |settings: &'s [Setting]| settings.iter().map(move |setting| (source, setting));
        match &source.item.kind {
            ItemKind::Runtime(settings) => runtime.extend(placed(settings)),
            ItemKind::Device(settings) => device.extend(placed(settings)),
            ItemKind::Native(settings) => native.extend(placed(settings)),
            ItemKind::Convention { names, settings } => {
                let mut block = Block { machine, settings: placed(settings).collect() };
                block.check_words("a convention", &CONVENTION, switch_words(), errors);
                let tables = block.read(&CONVENTION, errors, |block| block.implied_fields(names));
                conventions.iter_mut().zip(tables).for_each(|(list, table)| list.push(table));
            }
            _ => {}
        }
    }
    let mut block = Block { machine, settings: device };
    block.check_words("a device", &DEVICE, [OPCODE].into_iter(), errors);
    block.values(OPCODE, opcode, errors);
    let [device, device_hooks] = block.read(&DEVICE, errors, |block| {
        let space = block.machine.device.stack_space;
        quote!(stack_space: #space,)
    });
    block.settings = runtime;
    block.check_words("`runtime`", &RUNTIME, [].into_iter(), errors);
    let [runtime, runtime_spelling] = block.read(&RUNTIME, errors, |block| block.duties());
    block.settings = native;
    block.check_words("`native`", &NATIVE, [].into_iter(), errors);
    let [native] = block.read(&NATIVE, errors, |_| TokenStream::new());
    let [conventions, convention_hooks, convention_spellings] = conventions;
    Settings {
        conventions,
        convention_hooks,
        convention_spellings,
        runtime,
        runtime_spelling,
        device,
        device_hooks,
        native,
    }
}

impl<'s> Block<'_, 's> {
    fn given(&self, word: &str) -> impl Iterator<Item = (Source<'s>, &'s Setting)> {
        self.settings.iter().copied().filter(move |(_, setting)| setting.word.text == word)
    }

    fn check_words(
        &self,
        owner: &str,
        tables: &[Table],
        others: impl Iterator<Item = &'static str>,
        errors: &mut Diagnostics,
    ) {
        let known: Vec<&str> = words_of(tables).chain(others).collect();
        for &(source, Setting { word, value }) in &self.settings {
            let problem = if !known.contains(&word.text.as_str()) {
                unknown_setting(owner, word, &known).into()
            } else if !value.is_empty() && switch_words().any(|switch| switch == word.text) {
                Problem::new(word.span, format!("`{word}` takes no value"))
            } else {
                continue;
            };
            errors.report(problem.in_instance(source.item.instance.as_ref()));
        }
    }

    /// What follows each occurrence of a word.
    fn values(&mut self, word: &str, reader: Reader, errors: &mut Diagnostics) -> Vec<TokenStream> {
        let given: Vec<_> = self.given(word).collect();
        let read = |(source, setting): (Source, &Setting)| {
            let value = self.value(setting, reader);
            errors.take(value.map_err(|problem| problem.in_instance(source.item.instance.as_ref())))
        };
        given.into_iter().filter_map(read).collect()
    }

    fn value(&mut self, setting: &Setting, reader: Reader) -> Outcome<TokenStream> {
        let read_all = |input: ParseStream| {
            let (value, next) = (reader(self, input), input.span());
            let is_whole = input.parse::<TokenStream>()?.is_empty();
            Ok(if is_whole || value.is_err() { value } else { fail(next, "expected `;`") })
        };
        // At the end of its input, syn has no token to point at.
        read_all.parse2(setting.value.clone())?.map_err(|problem| match is_unplaced(problem.span) {
            true => Problem { span: setting.word.span, ..problem },
            false => problem,
        })
    }

    /// `implied` gives the fields of the first table that no setting fills.
    fn read<const N: usize>(
        &mut self,
        tables: &[Table; N],
        errors: &mut Diagnostics,
        implied: impl FnOnce(&Self) -> TokenStream,
    ) -> [TokenStream; N] {
        let mut fields = tables.each_ref().map(|table| self.fields(table, errors));
        fields[0].extend(implied(self));
        std::array::from_fn(|index| {
            let (name, fields) = (format_ident!("{}", tables[index].name), &fields[index]);
            quote!(#name { #fields ..#name::DEFAULT })
        })
    }

    fn fields(&mut self, table: &Table, errors: &mut Diagnostics) -> TokenStream {
        let mut fields = TokenStream::new();
        for &(field, word, how, reader) in table.fields {
            let values = self.values(word, reader, errors);
            let value = match (how, &values[..]) {
                (_, []) => continue,
                (How::each, _) => quote!(&[#(#values),*]),
                (How::joined, _) => quote!(Features::NONE #(.with(#values))*),
                (_, [first, later @ ..])
                    if later.iter().any(|other| other.to_string() != first.to_string()) =>
                {
                    let last = self.given(word).last().map(|(_, setting)| setting.word.span);
                    let problem = |span| Problem::new(span, format!("`{word}` is given twice"));
                    last.map(problem).into_iter().for_each(|problem| errors.report(problem));
                    continue;
                }
                (How::once, [value, ..]) => value.clone(),
                (How::some, [value, ..]) => quote!(Some(#value)),
            };
            let field = format_ident!("{field}");
            fields.extend(quote!(#field: #value,));
        }
        fields
    }
}

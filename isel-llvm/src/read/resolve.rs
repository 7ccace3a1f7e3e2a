//! The second pass over a module: what needs all names, all types or the target.

use super::top_level::TopLevel;
use super::{
    Details, FunctionAttributes, FunctionFlags, Lexer, Linkage, ModuleFlags, Name, Parser,
};
use crate::error::{Fault, Offset, Result};
use crate::intrinsic::Intrinsic;
use crate::limits::MAX_INPUT;
use crate::module::{BlockAddress, Contents};
use crate::options::Machine;
use crate::types::DataLayout;
use crate::{Error, Module, Options, Stats};
use isel_core::__private::Tables;
use isel_core::{Target, ThreadModel};
use memchr::{memchr, memmem::Finder};

/// Bare bitcode, and bitcode in a wrapper.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];
/// PowerShell writes redirected output like this.
const UTF16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

pub fn scan<'a>(
    text: &'a [u8],
    targets: &[&'static Target],
    options: &Options,
    is_jit: bool,
) -> Result<Module<'a>, Error> {
    let locate = |fault: Fault| fault.locate(text);
    if BITCODE_MAGIC.iter().any(|magic| text.starts_with(magic)) {
        return Err(locate(Fault::new(
            0,
            "this is LLVM bitcode; turn it into text with `llvm-dis`",
        )));
    }
    if UTF16_MARKS.iter().any(|mark| text.starts_with(mark)) {
        return Err(locate(Fault::new(0, "this text is in UTF-16; save it in UTF-8")));
    }
    // The first comment would hide all the rest.
    if memchr(b'\n', text).is_none() && memchr(b'\r', text.trim_ascii_end()).is_some() {
        return Err(locate(Fault::new(0, "lines must end in LF or CRLF, not in CR alone")));
    }
    if text.len() > MAX_INPUT {
        return Err(locate(Fault::new(0, "the input must be smaller than 4 GiB")));
    }
    let mut top = TopLevel::read(text).map_err(locate)?;
    let mut machine = Machine::choose(text, top.triple, targets, options, is_jit)?;
    machine.flags = ModuleFlags::read(
        text,
        &top.flag_lists,
        &top.contents.metadata,
        machine.target,
        machine.is_retargeted,
    )
    .map_err(locate)?;
    if is_jit {
        (machine.flags.is_pic, machine.flags.is_pie) = (true, true);
    }
    resolve(text, &mut top, &mut machine).map_err(locate)?;
    let TopLevel { types, contents, details, .. } = top;
    let (options, stats) = (options.clone(), Stats::default());
    Ok(Module { text, options, machine, types, contents, details, stats })
}

fn resolve<'a>(text: &'a [u8], top: &mut TopLevel<'a>, machine: &mut Machine) -> Result<()> {
    top.types.close(data_layout(top.data_layout, machine)?)?;
    let target = machine.target;
    for &(number, at) in &top.groups {
        let group = top.contents.groups.entry(number).or_default();
        group.parse_group(&mut Lexer::new(text, at), Some(target))?;
    }
    let is_shared_library = machine.flags.is_pic && !machine.flags.is_pie;
    for (symbol, details) in top.contents.symbols.iter_mut().zip(&top.details) {
        if !Tables::of(target).runtime.runs_destructors
            && symbol.name.to_string() == "llvm.global_dtors"
        {
            return Err(Fault::unsupported(
                details.at,
                format!("a destructor on {}", target.name()),
            ));
        }
        let is_local = match machine.is_jit {
            true => symbol.is_defined(details),
            false => details.is_local || (details.is_local_dynamic && is_shared_library),
        };
        if is_local {
            symbol.global = symbol.global.local();
        }
        if details.linkage == Linkage::ExternWeak {
            symbol.global = symbol.global.weak();
        }
        let is_emulated = machine.is_jit && details.thread_model.is_some();
        if let Some(ty) = details.ty.filter(|_| !is_emulated) {
            let layout = top.types.any_layout(details.at, ty)?;
            // Only what this module defines is sure to be aligned as its type is.
            let implied = if details.constants.is_empty() { 1 } else { layout.align };
            let align = details.align.map_or(implied, u64::from);
            symbol.global = symbol.global.layout(layout.size, align);
        }
        let mut lexer = Lexer::new(text, details.attributes);
        let attributes =
            FunctionAttributes::parse(&mut lexer, Some((&top.contents.groups, target)));
        let Some(prototype) = &mut symbol.prototype else {
            match attributes?.refused {
                Some(attribute) => return Err(attribute.refusal(details.at, text, target)),
                None => continue,
            }
        };
        prototype.attributes = attributes.map_err(|fault| fault.in_function(&symbol.name))?;
        if prototype.definition.is_some() {
            prototype.attributes.flags |= machine.flags.of_functions;
        }
        if prototype.attributes.flags.contains(FunctionFlags::NON_LAZY_BIND) {
            symbol.global = symbol.global.eager();
        }
        if let Name::Text(name) = &symbol.name {
            prototype.intrinsic = Intrinsic::named(name, target);
        }
    }
    if Tables::of(target).runtime.shares_features {
        let contents = &top.contents;
        let definitions = contents.definitions.iter();
        machine.share_features(definitions.map(|own| &contents.prototype_of(own).attributes));
    }
    super::one_thread::drop_thread_models(top, machine);
    for (symbol, details) in top.contents.symbols.iter_mut().zip(&top.details) {
        if let Some(model) = thread_model(details, is_shared_library).filter(|_| !machine.is_jit) {
            if machine.triple.emulates_tls {
                let what =
                    format!("emulating thread-local variables, as `{}` does,", machine.triple.text);
                return Err(Fault::unsupported(details.at, what));
            }
            symbol.global = symbol.global.thread_local(model);
        }
    }
    if let Some(overruling) = target.device().overrules {
        super::overruling::overrule(text, top, overruling);
    }
    top.contents.stack_guard = super::stack_guard::find(top, machine)?;
    top.contents.block_addresses = block_addresses(text, &top.contents, &top.details);
    let mut parser = Parser::new(text, &top.contents, top.types.clone(), machine.target);
    let mut constants = top.details.iter().flat_map(|details| &details.constants);
    constants.try_for_each(|(ty, range)| parser.parse_constant(*ty, range.start).map(drop))
}

fn data_layout(stated: Option<(Offset, &[u8])>, machine: &Machine) -> Result<DataLayout> {
    let target = machine.target;
    let pointer_bytes = target.pointer_type(0).map_or(8, |ty| ty.bytes() as u64);
    let of_llc =
        machine.triple.data_layout(target).and_then(|own| DataLayout::parse(own.as_bytes()));
    let Some((at, text)) = stated.filter(|(_, text)| !text.is_empty() && !machine.is_retargeted)
    else {
        return Ok(
            of_llc.unwrap_or_else(|| DataLayout::natural(target.is_big_endian(), pointer_bytes))
        );
    };
    let layout = DataLayout::parse(text).ok_or_else(|| Fault::new(at, "malformed data layout"))?;
    if layout.is_big_endian != target.is_big_endian() || layout.pointer(0).0 != pointer_bytes {
        let name = target.name();
        let message = format!("the data layout's byte order or pointer size is not that of {name}");
        return Err(Fault::new(at, message));
    }
    Ok(layout.beside(of_llc))
}

/// The cheapest model that the kind of output and the declaration allow.
fn thread_model(details: &Details, is_shared_library: bool) -> Option<ThreadModel> {
    Some(match details.thread_model? {
        declared if is_shared_library => declared,
        ThreadModel::LocalExec => ThreadModel::LocalExec,
        _ if details.is_local => ThreadModel::LocalExec,
        _ => ThreadModel::InitialExec,
    })
}

/// Finds each `blockaddress`, so that a function knows its own before any other is parsed.
/// Malformed ones are left to the parser.
fn block_addresses<'a>(
    text: &'a [u8],
    contents: &Contents<'a>,
    details: &[Details],
) -> Vec<BlockAddress<'a>> {
    const KEYWORD: &str = "blockaddress";
    let finder = Finder::new(KEYWORD);
    let constants = details.iter().flat_map(|details| &details.constants).map(|(_, range)| range);
    let mut found = Vec::new();
    for range in constants.chain(contents.definitions.iter().map(|definition| &definition.body)) {
        if finder.find(&text[range.start as usize..range.end as usize]).is_none() {
            continue;
        }
        let mut lexer = Lexer::new(text, range.start);
        while lexer.at() < range.end {
            if lexer.eat_word(KEYWORD) {
                found.extend(BlockAddress::parse(&mut lexer, contents).ok());
            } else if lexer.skip_token().is_err() {
                break;
            }
        }
    }
    found.sort_unstable();
    found.dedup_by(|a, b| (a.function, &a.label) == (b.function, &b.label));
    found
}

impl<'a> BlockAddress<'a> {
    /// Reads `(@function, %label)`.
    pub(super) fn parse(lexer: &mut Lexer<'a>, contents: &Contents<'a>) -> Result<Self> {
        let at = lexer.at();
        lexer.expect(b'(')?;
        let name = lexer.name_with(b'@')?;
        lexer.expect(b',')?;
        let label = lexer.name_with(b'%')?;
        lexer.expect(b')')?;
        let has_body = |&id: &u32| {
            let prototype = contents.symbols[id as usize].prototype.as_ref();
            prototype.is_some_and(|prototype| prototype.definition.is_some())
        };
        match contents.symbol_ids.get(&name).copied().filter(has_body) {
            Some(function) => Ok(BlockAddress { function, label, at }),
            None => Err(Fault::new(at, format!("`@{name}` is not a function with a body"))),
        }
    }
}

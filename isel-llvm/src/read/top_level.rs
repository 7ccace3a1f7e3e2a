//! The first pass over a module: it finds each entity, and steps over what needs later ones.

use super::attributes::{alignment, convention};
use super::{Details, FunctionAttributes, Lexer, Linkage, Name, Parameter};
use crate::error::{Fault, Offset, Result};
use crate::module::{Contents, Definition, Omission, Prototype, Symbol};
use crate::types::{Ty, Types, address_space};
use isel_core::Global;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct TopLevel<'a> {
    lexer: Lexer<'a>,
    pub types: Types<'a>,
    pub contents: Contents<'a>,
    pub details: Vec<Details>,
    pub triple: Option<(Offset, &'a [u8])>,
    pub data_layout: Option<(Offset, &'a [u8])>,
    /// Where each `!llvm.module.flags` starts to list them.
    pub flag_lists: Vec<Offset>,
    /// The number of each attribute group, and where its brace is.
    pub groups: Vec<(u32, Offset)>,
    comdat_uses: Vec<(Offset, Name<'a>)>,
    /// The numbered nodes that are a range of one address.
    addresses: FxHashMap<u32, u32>,
}

impl<'a> TopLevel<'a> {
    pub fn read(text: &'a [u8]) -> Result<TopLevel<'a>> {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        let start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut top = TopLevel {
            lexer: Lexer::new(text, start as Offset),
            types: Types::default(),
            contents: Contents::default(),
            details: Vec::new(),
            triple: None,
            data_layout: None,
            flag_lists: Vec::new(),
            groups: Vec::new(),
            comdat_uses: Vec::new(),
            addresses: FxHashMap::default(),
        };
        top.omit_from(0);
        while !top.lexer.is_at_end() {
            top.entity()?;
        }
        for (symbol, details) in top.contents.symbols.iter_mut().zip(&top.details) {
            symbol.address = details.absolute.and_then(|node| top.addresses.get(&node).copied());
        }
        match top.comdat_uses.iter().find(|(_, name)| !top.contents.comdats.contains_key(name)) {
            Some((at, name)) => {
                Err(Fault::new(*at, format!("the comdat `${name}` is not defined")))
            }
            None => Ok(top),
        }
    }

    fn omit_from(&mut self, start: Offset) {
        self.contents.omissions.push(Omission::Text(start..self.lexer.at()));
    }

    fn entity(&mut self) -> Result<()> {
        let start = self.lexer;
        match start.peek() {
            b'%' => return self.types.parse_definition(&mut self.lexer),
            b'@' => return self.variable(),
            b'!' => return self.metadata(),
            b'$' => return self.comdat(),
            b'^' => return self.summary(),
            _ => {}
        }
        match self.lexer.word() {
            b"define" => self.function(start.at(), true)?,
            b"declare" => self.function(start.at(), false)?,
            b"attributes" if self.lexer.peek() == b'#' => {
                let number = self.lexer.number(1)?;
                self.lexer.expect(b'=')?;
                self.groups.push((number, self.lexer.at()));
                FunctionAttributes::default().parse_group(&mut self.lexer, None)?;
            }
            b"target" if self.lexer.eat_word("triple") => {
                self.triple = Some((start.at(), self.assigned_string()?));
                self.omit_from(start.at());
            }
            b"target" if self.lexer.eat_word("datalayout") => {
                self.data_layout = Some((start.at(), self.assigned_string()?));
                self.contents.omissions.push(Omission::DataLayout(start.at()..self.lexer.at()));
            }
            b"source_filename" => {
                self.lexer.expect(b'=')?;
                self.contents.source_name = Some(self.lexer.at());
                self.lexer.string()?;
            }
            b"module" if self.lexer.eat_word("asm") => {
                self.contents.assembly.push(self.lexer.at());
                self.lexer.string()?;
            }
            b"uselistorder" | b"uselistorder_bb" => {
                skip_use_list_order(&mut self.lexer)?;
                self.omit_from(start.at());
            }
            _ => return Err(start.unexpected("a type, global, function, attributes or metadata")),
        }
        Ok(())
    }

    fn assigned_string(&mut self) -> Result<&'a [u8]> {
        self.lexer.expect(b'=')?;
        self.lexer.string()
    }

    fn comdat(&mut self) -> Result<()> {
        let name = self.lexer.name()?;
        self.lexer.expect(b'=')?;
        self.lexer.expect_word("comdat")?;
        let start = self.lexer;
        match self.lexer.word() {
            kind @ (b"any" | b"exactmatch" | b"largest" | b"nodeduplicate" | b"samesize") => {
                self.contents.comdats.insert(name, kind);
                Ok(())
            }
            _ => Err(start.unexpected("a kind of comdat")),
        }
    }

    /// An entry of a ThinLTO summary: `^0 = kind: (...)`.
    fn summary(&mut self) -> Result<()> {
        let start = self.lexer.at();
        self.lexer.number::<u32>(1)?;
        self.lexer.expect(b'=')?;
        self.lexer.word();
        self.lexer.expect(b':')?;
        if self.lexer.eat_digits(0).is_none() {
            self.lexer.skip_group()?;
        }
        self.omit_from(start);
        Ok(())
    }

    fn metadata(&mut self) -> Result<()> {
        let (at, name) = (self.lexer.at(), self.lexer.name()?);
        self.lexer.expect(b'=')?;
        self.lexer.eat_word("distinct");
        let node = self.lexer;
        self.lexer.skip_metadata()?;
        if let (Name::Number(number), Some(address)) = (&name, single_address(node)) {
            self.addresses.insert(*number, address);
        }
        let mut members = node;
        match &name {
            Name::Text(name) if **name == *b"llvm.module.flags" => self.flag_lists.push(node.at()),
            Name::Text(_) if members.eat(b'!') && members.eat(b'{') && !members.eat(b'}') => {
                self.contents.metadata_lists.push((node.at(), name.clone()))
            }
            _ => {}
        }
        if let Name::Number(number) = name
            && !self.contents.metadata.define(number, node.at())
        {
            return Err(Fault::new(at, format!("the metadata `!{number}` is defined twice")));
        }
        Ok(())
    }

    /// Reads one of the properties after a global or a function, if one comes next.
    fn property(&mut self, name: &Name<'a>, details: &mut Details) -> Result<bool> {
        let mut ahead = self.lexer;
        let word = ahead.word();
        match word {
            b"section" => details.section = Some(ahead.at()),
            b"comdat" => details.comdat = Some(ahead.at()),
            b"partition" | b"prefix" | b"prologue" => details.left_to_llc = Some(self.lexer.at()),
            b"code_model" if !ahead.rest().starts_with(b"\"small\"") => {
                details.left_to_llc = Some(self.lexer.at())
            }
            _ => {}
        }
        match word {
            b"section" | b"partition" | b"code_model" => _ = ahead.string()?,
            b"align" => details.align = Some(alignment(&mut ahead)?),
            b"no_sanitize_address" | b"no_sanitize_hwaddress" | b"sanitize_address_dyninit" => {}
            b"sanitize_memtag" => return Err(Fault::unsupported(details.at, "`sanitize_memtag`")),
            b"gc" => return Err(Fault::unsupported(details.at, "garbage collection (`gc`)")),
            b"comdat" if ahead.eat(b'(') => {
                self.comdat_uses.push((details.at, ahead.name_with(b'$')?));
                ahead.expect(b')')?;
            }
            b"comdat" => self.comdat_uses.push((details.at, name.clone())),
            b"prefix" | b"prologue" | b"personality" => {
                details.has_prologue |= word == b"prologue";
                let ty = self.types.parse(&mut ahead)?;
                details.personality =
                    (word == b"personality").then(|| ahead.at()).or(details.personality);
                details.constants.push((ty, skip_constant(&mut ahead)?));
            }
            _ => return Ok(false),
        }
        self.lexer = ahead;
        Ok(true)
    }

    /// Moves past `!kind !7`, if that comes next.
    fn attachment(&mut self, details: &mut Details) -> Result<bool> {
        if self.lexer.peek() != b'!' {
            return Ok(false);
        }
        let at = self.lexer.at();
        let (kind, node) = (self.lexer.name()?, self.lexer.at());
        match if let Name::Text(kind) = &kind { &kind[..] } else { &[] } {
            b"dbg" if details.ty.is_some() => {
                self.contents.described_variables.push((self.details.len() as u32, node))
            }
            b"dbg" => details.subprogram = Some(node),
            b"associated" => details.associated = Some(node),
            b"func_sanitize" => details.signature = Some(node),
            b"exclude" | b"kcfi_type" | b"pcsections" => details.left_to_llc = Some(at),
            _ => {}
        }
        self.lexer.skip_metadata()?;
        Ok(true)
    }

    fn variable(&mut self) -> Result<()> {
        let mut details = Details { at: self.lexer.at(), ..Details::default() };
        let name = self.lexer.name()?;
        self.lexer.expect(b'=')?;
        details.read_qualifiers(&mut self.lexer)?;
        let mut space = address_space(&mut self.lexer)?;
        self.lexer.eat_word("externally_initialized");
        let start = self.lexer;
        let kind = self.lexer.word();
        (details.is_constant, details.is_ifunc) = (kind == b"constant", kind == b"ifunc");
        match kind {
            b"global" | b"constant" => {
                let ty = self.types.parse(&mut self.lexer)?;
                details.ty = Some(ty);
                if !matches!(details.linkage, Linkage::External | Linkage::ExternWeak) {
                    details.constants.push((ty, skip_constant(&mut self.lexer)?));
                }
            }
            b"alias" | b"ifunc" => space = self.aliasee(&mut details)?,
            _ => return Err(start.unexpected("`global`, `constant`, `alias` or `ifunc`")),
        }
        while self.lexer.eat(b',') {
            details.absolute = details.absolute.or(absolute_symbol(self.lexer));
            self.contents.has_placed_variables |= details.absolute.is_some();
            if !self.property(&name, &mut details)? && !self.attachment(&mut details)? {
                return Err(self.lexer.unexpected("a property of a global"));
            }
        }
        details.attributes = self.lexer.at();
        FunctionAttributes::parse(&mut self.lexer, None)?;
        self.declare(name, space, None, details)
    }

    /// Reads `TYPE, ptr @target`, and gives its address space.
    fn aliasee(&mut self, details: &mut Details) -> Result<u16> {
        details.aliased = Some(self.types.parse(&mut self.lexer)?);
        if self.lexer.peek() == b'(' {
            details.aliased = self.lexer.skip_group().map(|_| None)?;
        }
        self.lexer.expect(b',')?;
        // An expression stands without its type.
        let has_type = self.lexer.peek_word() == b"ptr";
        let ty = if has_type { self.types.parse(&mut self.lexer)? } else { Ty::Pointer(0) };
        details.constants.push((ty, skip_constant(&mut self.lexer)?));
        Ok(ty.space().unwrap_or(0))
    }

    fn function(&mut self, at: Offset, has_body: bool) -> Result<()> {
        let mut details = Details { at, ..Details::default() };
        while self.attachment(&mut details)? {}
        details.read_qualifiers(&mut self.lexer)?;
        let (start, convention) = (self.lexer.at(), convention(&mut self.lexer)?);
        // It is selected as C's. llc would restore more registers, those of results among them.
        if convention == b"coldcc" {
            self.omit_from(start);
        }
        let prototype = Prototype {
            convention,
            result: Parameter::parse_result(&mut self.lexer, &mut self.types)?,
            parameters: Vec::new(),
            is_variadic: false,
            attributes: FunctionAttributes::default(),
            intrinsic: None,
            definition: has_body.then_some(self.contents.definitions.len() as u32),
        };
        let name = self.lexer.name_with(b'@')?;
        self.function_after_name(&name, prototype, details).map_err(|fault| fault.in_function(name))
    }

    fn function_after_name(
        &mut self,
        name: &Name<'a>,
        mut prototype: Prototype<'a>,
        mut details: Details,
    ) -> Result<()> {
        let parameter_names = self.parameters(&mut prototype)?;
        _ = self.lexer.eat_word("unnamed_addr") || self.lexer.eat_word("local_unnamed_addr");
        let space = address_space(&mut self.lexer)?;
        details.attributes = self.lexer.at();
        FunctionAttributes::parse(&mut self.lexer, None)?;
        let attributes_end = self.lexer.at();
        while self.lexer.peek_word() != b"personality" && self.property(name, &mut details)? {}
        let prologue_at = self.lexer.at();
        while self.property(name, &mut details)? {}
        if let Some(index) = prototype.definition {
            while self.attachment(&mut details)? {}
            if self.lexer.peek() != b'{' {
                return Err(self.lexer.unexpected("`{`"));
            }
            let body = self.lexer.at()..self.lexer.skip_group()?;
            let (symbol, at) = (self.contents.symbols.len() as u32, details.at);
            let (has_prologue, is_internal) = (details.has_prologue, details.is_internal());
            let definition = Definition {
                symbol,
                at,
                parameter_names,
                attributes_end,
                prologue_at,
                has_prologue,
                is_internal,
                body,
            };
            self.contents.definitions.push(definition);
            self.contents.omissions.push(Omission::Body(index));
        }
        self.declare(name.clone(), space, Some(Box::new(prototype)), details)
    }

    fn parameters(&mut self, prototype: &mut Prototype) -> Result<Vec<Option<Name<'a>>>> {
        let mut names = Vec::new();
        self.lexer.expect(b'(')?;
        while !self.lexer.eat(b')') {
            if !names.is_empty() {
                self.lexer.expect(b',')?;
            }
            if self.lexer.eat_word("...") {
                prototype.is_variadic = true;
                self.lexer.expect(b')')?;
                break;
            }
            let at = self.lexer.at();
            let parameter = Parameter::parse(&mut self.lexer, &mut self.types)?;
            if matches!(parameter.ty, Ty::Void | Ty::Label) {
                return Err(self.types.misfit(at, parameter.ty, "the type of a parameter"));
            }
            prototype.parameters.push(parameter);
            names.push(if self.lexer.peek() == b'%' { Some(self.lexer.name()?) } else { None });
        }
        Ok(names)
    }

    pub(super) fn declare(
        &mut self,
        name: Name<'a>,
        space: u16,
        prototype: Option<Box<Prototype<'a>>>,
        details: Details,
    ) -> Result<()> {
        let id = self.contents.symbols.len() as u32;
        if self.contents.symbol_ids.insert(name.clone(), id).is_some() {
            return Err(Fault::new(details.at, format!("`@{name}` is defined twice")));
        }
        self.contents.symbols.push(Symbol {
            name,
            space,
            global: Global::new(id),
            address: None,
            prototype,
        });
        self.details.push(details);
        Ok(())
    }
}

/// Moves past a constant, whose names may not be known yet.
fn skip_constant(lexer: &mut Lexer) -> Result<Range<Offset>> {
    let start = lexer.at();
    while lexer.peek().is_ascii_lowercase() {
        match lexer.word() {
            b"zeroinitializer" | b"null" | b"undef" | b"poison" | b"true" | b"false" => {
                return Ok(start..lexer.at());
            }
            b"inrange" => _ = lexer.skip_group()?,
            _ => {}
        }
    }
    match lexer.peek() {
        b'(' | b'[' | b'{' | b'<' => _ = lexer.skip_group()?,
        b'@' | b'"' => lexer.skip_token()?,
        _ => _ = lexer.literal(),
    }
    Ok(start..lexer.at())
}

/// Moves past the rest of a `uselistorder` directive, which ends in `, { ... }`.
pub fn skip_use_list_order(lexer: &mut Lexer) -> Result<()> {
    while !(lexer.eat(b',') && lexer.peek() == b'{') {
        lexer.skip_token()?;
    }
    lexer.skip_group().map(drop)
}

fn metadata_number(lexer: &mut Lexer) -> Option<u32> {
    lexer.eat_word("i32").then_some(())?;
    str::from_utf8(lexer.word()).ok()?.parse::<i64>().ok().map(|number| number as u32)
}

fn metadata_string<'a>(lexer: &mut Lexer<'a>) -> Option<&'a [u8]> {
    lexer.rest().starts_with(b"!\"").then(|| lexer.advance(1))?;
    let string = lexer.string().ok()?;
    lexer.eat(b',').then_some(string)
}

/// The number in `!absolute_symbol !7`, if that comes next.
fn absolute_symbol(mut lexer: Lexer) -> Option<u32> {
    lexer.rest().starts_with(b"!absolute_symbol").then(|| lexer.skip_token().ok())??;
    (lexer.peek() == b'!').then(|| lexer.number(1).ok())?
}

/// The address in `!{i32 address, i32 next}`.
fn single_address(mut node: Lexer) -> Option<u32> {
    (node.eat(b'!') && node.eat(b'{')).then_some(())?;
    let address = metadata_number(&mut node).filter(|_| node.eat(b','))?;
    metadata_number(&mut node).filter(|&next| next == address.wrapping_add(1)).map(|_| address)
}

pub fn branch_weights(mut node: Lexer) -> Option<(u32, u32)> {
    (node.eat(b'!') && node.eat(b'{')).then_some(())?;
    metadata_string(&mut node).filter(|kind| kind == b"branch_weights")?;
    // `!"expected"` may say where the weights came from.
    metadata_string(&mut node);
    let taken = metadata_number(&mut node).filter(|_| node.eat(b','))?;
    Some((taken, metadata_number(&mut node).filter(|_| node.eat(b'}'))?))
}

//! Variables, aliases, and the lists that LLVM keeps in variables of its own.

use super::refusal;
use crate::Module;
use crate::body::{Constant, Operand, Source, span};
use crate::error::{Fault, Offset, Result};
use crate::initializer::{Initializer, Sum};
use crate::read::{Details, Linkage, Name, Parser};
use crate::types::{Shape, Ty};
use isel_codegen::{Constructor, Data, Declaration, Definition, Pointer, SymbolId};

/// A variable that is larger gets at least this alignment, unless it states its own.
const VECTOR_BYTES: u64 = 16;

/// What a module's variables come to.
#[derive(Default)]
pub struct Variables {
    pub definitions: Vec<(SymbolId, Definition)>,
    pub constructors: Vec<Constructor>,
}

impl Module<'_> {
    /// Completes the declarations too.
    pub(super) fn variables(&self, declarations: &mut [Declaration]) -> Result<Variables> {
        let (mut parser, mut found) = (self.parser(), Variables::default());
        for ((id, symbol), details) in
            (0..).map(SymbolId).zip(&self.contents.symbols).zip(&self.details)
        {
            let [(ty, ref range)] = details.constants[..] else { continue };
            let declaration = &mut declarations[id.0 as usize];
            if symbol.prototype.is_some() || details.linkage == Linkage::AvailableExternally {
                continue;
            }
            let (at, value) = (details.at, parser.parse_constant(ty, range.start)?);
            match if let Name::Text(name) = &symbol.name { &name[..] } else { &[] } {
                b"llvm.used" => {
                    for member in members(&parser, &value) {
                        let kept = self
                            .sum(&mut parser, at, &member)?
                            .symbols
                            .into_iter()
                            .map(|own| own.0 as usize);
                        kept.filter(|&own| {
                            self.details.get(own).is_some_and(|own| own.linkage != Linkage::Common)
                                && self.contents.symbols[own].is_defined(&self.details[own])
                        })
                        .for_each(|own| declarations[own].is_retained = true);
                    }
                }
                name @ (b"llvm.global_ctors" | b"llvm.global_dtors") => {
                    for member in members(&parser, &value) {
                        found.constructors.extend(self.constructor(
                            &mut parser,
                            at,
                            &member,
                            name.ends_with(b"dtors"),
                        )?);
                    }
                }
                _ if declaration.section.as_deref() == Some(b"llvm.metadata") => {}
                b"llvm.compiler.used" => {}
                _ if details.linkage == Linkage::Appending => {
                    return Err(refusal(at, format_args!("`@{}`", symbol.name)));
                }
                _ if details.ty.is_none() => {
                    found.definitions.push((id, self.alias(&mut parser, details, &value)?))
                }
                _ => found.definitions.push((
                    id,
                    Definition::Data(self.variable(&mut parser, details, &value, declaration)?),
                )),
            }
        }
        Ok(found)
    }

    fn sum(&self, parser: &mut Parser, at: Offset, value: &Operand) -> Result<Sum> {
        Initializer::new(self, &parser.body, &mut parser.types, at).address(value)
    }

    fn constructor(
        &self,
        parser: &mut Parser,
        at: Offset,
        entry: &Operand,
        is_destructor: bool,
    ) -> Result<Option<Constructor>> {
        let sums: Vec<Sum> = members(parser, entry)
            .iter()
            .map(|own| self.sum(parser, at, own))
            .collect::<Result<_>>()?;
        let symbol =
            |position: usize| sums.get(position)?.symbols.first().map(|own| SymbolId(own.0));
        Ok(symbol(1).map(|function| {
            let mut own = Constructor::new(function);
            (own.is_destructor, own.key, own.priority) =
                (is_destructor, symbol(2), u16::try_from(sums[0].offset).unwrap_or(u16::MAX));
            own
        }))
    }

    fn alias(&self, parser: &mut Parser, details: &Details, value: &Operand) -> Result<Definition> {
        let Sum { symbols, offset } = self.sum(parser, details.at, value)?;
        let size = details
            .aliased
            .and_then(|ty| parser.types.any_layout(details.at, ty).ok())
            .map(|layout| layout.size);
        match symbols[..] {
            [(resolver, 1)] if details.is_ifunc && offset == 0 => {
                Ok(Definition::Chosen(SymbolId(resolver)))
            }
            [(base, 1)] if !details.is_ifunc => Ok(Definition::Alias(SymbolId(base), offset, size)),
            _ => Err(refusal(details.at, "an alias of something else than a place in a symbol")),
        }
    }

    fn variable(
        &self,
        parser: &mut Parser,
        details: &Details,
        value: &Operand,
        declaration: &mut Declaration,
    ) -> Result<Data> {
        let (at, layout) = (details.at, parser.types.any_layout(details.at, value.ty)?);
        let element =
            if let Some(&Shape::Array(Ty::Scalar(element), _)) = parser.types.shape(value.ty) {
                Some(element)
            } else {
                None
            };
        let mut initializer = Initializer::new(self, &parser.body, &mut parser.types, at);
        initializer.place(value, 0)?;
        let pointers = std::mem::take(&mut initializer.addresses)
            .into_iter()
            .map(|(offset, bytes, sum)| pointer(at, offset, bytes, sum));
        let mut data = Data::new(initializer.bytes);
        (data.size, data.pointers) = (layout.size, pointers.collect::<Result<_>>()?);
        (data.is_constant, data.is_mergeable) = (details.is_constant, details.has_unnamed_address);
        data.element_bytes = element
            .filter(|own| own.is_int() && own.bits().is_multiple_of(8))
            .map(|own| own.bytes());
        let kind = match (data.is_constant, data.pointers.is_empty()) {
            (true, true) => "rodata-section",
            (true, false) => {
                if self.machine.flags.is_pic {
                    "relro-section"
                } else {
                    "rodata-section"
                }
            }
            (false, true) if data.bytes.iter().all(|&byte| byte == 0) => "bss-section",
            (false, _) => "data-section",
        };
        if declaration.section.is_none()
            && !declaration.is_thread_local
            && details.linkage != Linkage::Common
        {
            declaration.section = self.implied_section(details, kind)?;
        }
        let is_large = layout.size > VECTOR_BYTES && declaration.section.is_none();
        declaration.align.get_or_insert(layout.align.max(if is_large { VECTOR_BYTES } else { 1 }));
        Ok(data)
    }
}

fn members(parser: &Parser, value: &Operand) -> Vec<Operand> {
    match value.source {
        Source::Constant(index)
            if let Constant::Aggregate(members) = &parser.body.constants[index as usize] =>
        {
            parser.body.constant_operands[span(members)].to_vec()
        }
        _ => Vec::new(),
    }
}

fn pointer(at: Offset, offset: u64, bytes: u32, sum: Sum) -> Result<Pointer> {
    let (symbol, minus) = match sum.symbols[..] {
        [(symbol, 1)] => (symbol, None),
        [(symbol, 1), (minus, -1)] | [(minus, -1), (symbol, 1)] => (symbol, Some(SymbolId(minus))),
        _ => return Err(Fault::new(at, "no relocation stands for this sum of addresses")),
    };
    let mut own = Pointer::new(offset, bytes, SymbolId(symbol));
    (own.addend, own.minus) = (sum.offset, minus);
    Ok(own)
}

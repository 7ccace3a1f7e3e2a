//! The attributes of parameters, and calling conventions.

use super::Lexer;
use crate::error::{Fault, Result, shown};
use crate::limits::MAX_ALIGN;
use crate::types::{Ty, Types};
use bitflags::bitflags;

bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Passing: u16 {
        const ZEROEXT = 1;
        const SIGNEXT = 1 << 1;
        const SRET = 1 << 2;
        const INREG = 1 << 3;
        const NEST = 1 << 4;
        const INALLOCA = 1 << 5;
        const PREALLOCATED = 1 << 6;
        const SWIFTSELF = 1 << 7;
        const SWIFTASYNC = 1 << 8;
        const SWIFTERROR = 1 << 9;
        const BYREF = 1 << 10;
    }
}

/// These guide passes on IR, or llc acts on them after selection.
const HARMLESS_STRINGS: [&[u8]; 3] =
    [b"amdgpu-hidden-argument", b"no-capture-maybe-returned", b"nvvm.grid_constant"];

/// A parameter, an argument or a result.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub ty: Ty,
    pub passing: Passing,
    pub byval: Option<Ty>,
    pub byref: Option<Ty>,
    pub sret: Option<Ty>,
    /// What an operand of inline assembly points to.
    pub element: Option<Ty>,
    pub align: Option<u32>,
    pub stack_align: Option<u32>,
}

impl Parameter {
    #[inline]
    pub fn new(ty: Ty) -> Parameter {
        Parameter {
            ty,
            passing: Passing::empty(),
            byval: None,
            sret: None,
            byref: None,
            element: None,
            align: None,
            stack_align: None,
        }
    }

    /// Adds what the callee's declaration says to what the call says.
    #[inline]
    pub fn inherit(&mut self, declared: &Parameter) {
        self.passing |= declared.passing;
        self.byval = self.byval.or(declared.byval);
        self.sret = self.sret.or(declared.sret);
        self.align = self.align.or(declared.align);
        self.stack_align = self.stack_align.or(declared.stack_align);
    }

    /// Reads a type, and the attributes after it.
    #[inline]
    pub fn parse<'a>(lexer: &mut Lexer<'a>, types: &mut Types<'a>) -> Result<Parameter> {
        let mut parameter = Parameter::new(types.parse(lexer)?);
        parameter.parse_attributes(lexer, types)?;
        Ok(parameter)
    }

    /// Reads attributes, and the type after them.
    pub fn parse_result<'a>(lexer: &mut Lexer<'a>, types: &mut Types<'a>) -> Result<Parameter> {
        let mut result = Parameter::new(Ty::Void);
        result.parse_attributes(lexer, types)?;
        crate::types::address_space(lexer)?;
        Ok(Parameter { ty: types.parse(lexer)?, ..result })
    }

    fn parse_attributes<'a>(&mut self, lexer: &mut Lexer<'a>, types: &mut Types<'a>) -> Result<()> {
        loop {
            match lexer.peek() {
                _ if lexer.eat_word("noundef") => continue,
                b'a'..=b'z' => {}
                b'"' => {
                    let (at, (key, _)) = (lexer.at(), string_attribute(lexer)?);
                    if !HARMLESS_STRINGS.contains(&key) {
                        let message =
                            format!("the attribute `{}` of a value is not known", shown(key));
                        return Err(Fault::new(at, message));
                    }
                    continue;
                }
                _ => return Ok(()),
            }
            let mut ahead = *lexer;
            match ahead.word() {
                b"nonnull" | b"noalias" | b"readonly" | b"readnone" | b"writeonly"
                | b"returned" | b"nocapture" | b"nofree" | b"immarg" | b"writable"
                | b"dead_on_unwind" | b"allocalign" | b"allocptr" | b"noext"
                | b"dead_on_return" => {}
                b"captures"
                | b"dereferenceable"
                | b"dereferenceable_or_null"
                | b"range"
                | b"initializes"
                | b"nofpclass" => _ = ahead.skip_group()?,
                b"elementtype" => self.element = Some(type_in_parentheses(&mut ahead, types)?),
                b"byref" => {
                    ahead.expect(b'(')?;
                    self.byref = Some(types.parse(&mut ahead)?);
                    self.passing |= ahead.expect(b')').map(|_| Passing::BYREF)?;
                }
                b"zeroext" => self.passing |= Passing::ZEROEXT,
                b"signext" => self.passing |= Passing::SIGNEXT,
                b"inreg" => self.passing |= Passing::INREG,
                b"nest" => self.passing |= Passing::NEST,
                b"swiftself" => self.passing |= Passing::SWIFTSELF,
                b"swiftasync" => self.passing |= Passing::SWIFTASYNC,
                b"swifterror" => self.passing |= Passing::SWIFTERROR,
                b"inalloca" => self.passing |= ahead.skip_group().map(|_| Passing::INALLOCA)?,
                b"preallocated" => {
                    self.passing |= ahead.skip_group().map(|_| Passing::PREALLOCATED)?;
                }
                b"align" => self.align = Some(promised_alignment(&mut ahead)?),
                b"alignstack" => self.stack_align = Some(alignment(&mut ahead)?),
                b"sret" => {
                    (self.passing, self.sret) = (
                        self.passing | Passing::SRET,
                        Some(type_in_parentheses(&mut ahead, types)?),
                    )
                }
                b"byval" => self.byval = Some(type_in_parentheses(&mut ahead, types)?),
                _ => return Ok(()),
            }
            *lexer = ahead;
        }
    }
}

/// The number after `align` or `alignstack`.
#[inline]
pub fn alignment(lexer: &mut Lexer) -> Result<u32> {
    alignment_up_to(MAX_ALIGN, lexer).map(|bytes| bytes as u32)
}

/// The same, where less is true as well. LLVM gives a null pointer the greatest that it has.
#[inline]
pub fn promised_alignment(lexer: &mut Lexer) -> Result<u32> {
    alignment_up_to(1 << 32, lexer).map(|bytes| bytes.min(MAX_ALIGN) as u32)
}

#[inline]
fn alignment_up_to(most: u64, lexer: &mut Lexer) -> Result<u64> {
    let at = lexer.at();
    let bytes: u64 =
        if lexer.peek() == b'(' { lexer.parenthesized_number()? } else { lexer.number(0)? };
    if !bytes.is_power_of_two() || bytes > most {
        return Err(Fault::new(at, format!("an alignment must be a power of two up to {most}")));
    }
    Ok(bytes)
}

/// The name of the calling convention that comes next; empty if none does.
#[inline]
pub fn convention<'a>(lexer: &mut Lexer<'a>) -> Result<&'a [u8]> {
    const FAMILIES: [&[u8]; 5] = [b"aarch64_", b"amdgpu_", b"ptx_", b"riscv_", b"spir_"];
    let word = lexer.peek_word();
    let is_numbered = matches!(word, [b'c', b'c'] | [b'c', b'c', b'0'..=b'9', ..]);
    let is_named = word.ends_with(b"cc") || FAMILIES.iter().any(|family| word.starts_with(family));
    if !is_named && !is_numbered {
        return Ok(&[]);
    }
    let start = lexer.rest();
    if lexer.word() == b"cc" {
        lexer.number::<u32>(0)?;
    }
    Ok(start[..start.len() - lexer.rest().len()].trim_ascii_end())
}

pub(super) fn string_attribute<'a>(lexer: &mut Lexer<'a>) -> Result<(&'a [u8], &'a [u8])> {
    let key = lexer.string()?;
    Ok((key, if lexer.eat(b'=') { lexer.string()? } else { &[] }))
}

fn type_in_parentheses<'a>(lexer: &mut Lexer<'a>, types: &mut Types<'a>) -> Result<Ty> {
    lexer.expect(b'(')?;
    let ty = types.parse(lexer)?;
    lexer.expect(b')').map(|()| ty)
}

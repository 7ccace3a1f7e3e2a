//! The attributes of parameters and functions, and calling conventions.

use super::Lexer;
use crate::error::{Fault, Offset, Result};
use crate::limits::MAX_ALIGN;
use crate::types::{Ty, Types};
use bitflags::bitflags;
use rustc_hash::FxHashMap;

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

    #[derive(Clone, Copy, Default)]
    pub struct FunctionFlags: u16 {
        /// `cold` or `noreturn`.
        const COLD = 1;
        const RETURNS_TWICE = 1 << 1;
        const NO_TAIL_CALLS = 1 << 2;
        const NO_JUMP_TABLES = 1 << 3;
        const BRANCH_TARGETS = 1 << 4;
        const PROBES_STACK = 1 << 5;
        const SSP = 1 << 6;
        const SSP_STRONG = 1 << 7;
        const SSP_REQUIRED = 1 << 8;
        const ANY_SSP = Self::SSP.bits() | Self::SSP_STRONG.bits() | Self::SSP_REQUIRED.bits();
        const NO_RETURN = 1 << 9;
        const NO_UNWIND = 1 << 10;
    }
}

/// A parameter, an argument or a result.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub ty: Ty,
    pub passing: Passing,
    pub byval: Option<Ty>,
    pub byref: Option<Ty>,
    pub sret: Option<Ty>,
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
                    string_attribute(lexer)?;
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
                | b"nofpclass"
                | b"elementtype" => _ = ahead.skip_group()?,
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
                b"align" => self.align = Some(alignment(&mut ahead)?),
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
    let at = lexer.at();
    let bytes: u64 =
        if lexer.peek() == b'(' { lexer.parenthesized_number()? } else { lexer.number(0)? };
    if !bytes.is_power_of_two() || bytes > MAX_ALIGN {
        let message = format!("an alignment must be a power of two up to {MAX_ALIGN}");
        return Err(Fault::new(at, message));
    }
    Ok(bytes as u32)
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

fn string_attribute<'a>(lexer: &mut Lexer<'a>) -> Result<(&'a [u8], &'a [u8])> {
    let key = lexer.string()?;
    Ok((key, if lexer.eat(b'=') { lexer.string()? } else { &[] }))
}

pub type AttributeGroups<'a> = FxHashMap<u32, FunctionAttributes<'a>>;

#[derive(Clone, Copy, Default)]
pub struct FunctionAttributes<'a> {
    pub flags: FunctionFlags,
    pub cpu: Option<&'a [u8]>,
    pub features: Option<&'a [u8]>,
    /// The size from which `ssp` guards an array.
    pub guarded_size: Option<u64>,
    /// An attribute that asks selection, or llc's passes before it, for what isel does not do.
    pub unsupported: Option<&'a [u8]>,
    /// Where a group starts and ends.
    pub text: (Offset, Offset),
}

/// Attributes that ask for code which isel does not make. Each stands for all that start so.
const UNSUPPORTED: &[&str] = &[
    "aarch64-jump-table-hardening",
    "aarch64_in",
    "aarch64_new_",
    "aarch64_out_",
    "aarch64_preserves_",
    "aarch64_pstate_",
    "aarch64_za_",
    "instrument-function-",
    "presplitcoroutine",
    "ptrauth-indirect-gotos",
    "safestack",
    "sanitize_memtag",
    "split-stack",
    "strictfp",
];

/// Outside a group, only these words are attributes: any other starts what follows them.
const KEYWORDS: &str = "alignstack allockind allocsize alwaysinline builtin cold convergent \
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot inlinehint jumptable memory minsize \
    mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource \
    noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone \
    noreturn nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug \
    optforfuzzing optnone optsize presplitcoroutine readnone readonly returns_twice safestack \
    sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread \
    shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong \
    strictfp uwtable vscale_range willreturn writeonly";

impl<'a> FunctionAttributes<'a> {
    /// Reads what follows the parameters of a function or the arguments of a call.
    /// Without `groups`, references to them are passed over.
    #[inline]
    pub fn parse(lexer: &mut Lexer<'a>, groups: Option<&AttributeGroups<'a>>) -> Result<Self> {
        let mut attributes = FunctionAttributes::default();
        loop {
            match lexer.peek() {
                b'#' if lexer.peek_second().is_ascii_digit() => {
                    let (at, number) = (lexer.at(), lexer.number(1)?);
                    if let Some(groups) = groups {
                        attributes.merge(groups.get(&number).ok_or_else(|| {
                            Fault::new(at, format!("the attribute group #{number} is not defined"))
                        })?);
                    }
                }
                b'"' | b'a'..=b'z' if starts_attribute(*lexer) => attributes.parse_one(lexer)?,
                _ => return Ok(attributes),
            }
        }
    }

    /// Reads `{ ... }`.
    pub fn parse_group(&mut self, lexer: &mut Lexer<'a>) -> Result<()> {
        lexer.expect(b'{')?;
        let start = lexer.at();
        while !lexer.eat(b'}') {
            self.parse_one(lexer)?;
            self.text = (start, lexer.at());
        }
        Ok(())
    }

    fn merge(&mut self, later: &Self) {
        self.flags |= later.flags;
        self.cpu = later.cpu.or(self.cpu);
        self.features = later.features.or(self.features);
        self.guarded_size = later.guarded_size.or(self.guarded_size);
        self.unsupported = self.unsupported.or(later.unsupported);
    }

    fn parse_one(&mut self, lexer: &mut Lexer<'a>) -> Result<()> {
        let (key, value) = match lexer.peek() {
            b'"' => string_attribute(lexer)?,
            b'a'..=b'z' => (lexer.word(), &[][..]),
            _ => return Err(lexer.unexpected("an attribute")),
        };
        if lexer.peek() == b'(' {
            lexer.skip_group()?;
        } else if lexer.eat(b'=') {
            lexer.number::<u64>(0)?;
        }
        match key {
            _ if value == b"false" => {}
            b"cold" => self.flags |= FunctionFlags::COLD,
            b"noreturn" => self.flags |= FunctionFlags::COLD | FunctionFlags::NO_RETURN,
            b"nounwind" => self.flags |= FunctionFlags::NO_UNWIND,
            b"returns_twice" => self.flags |= FunctionFlags::RETURNS_TWICE,
            b"disable-tail-calls" => self.flags |= FunctionFlags::NO_TAIL_CALLS,
            b"no-jump-tables" => self.flags |= FunctionFlags::NO_JUMP_TABLES,
            b"branch-target-enforcement" => self.flags |= FunctionFlags::BRANCH_TARGETS,
            b"probe-stack" => self.flags |= FunctionFlags::PROBES_STACK,
            b"ssp" => self.flags |= FunctionFlags::SSP,
            b"sspstrong" => self.flags |= FunctionFlags::SSP_STRONG,
            b"sspreq" => self.flags |= FunctionFlags::SSP_REQUIRED,
            b"target-cpu" => self.cpu = Some(value),
            b"target-features" => self.features = Some(value),
            b"stack-protector-buffer-size" => {
                self.guarded_size = Lexer::new(value, 0).eat_digits(0)
            }
            _ if UNSUPPORTED.iter().any(|start| key.starts_with(start.as_bytes())) => {
                self.unsupported = Some(key);
            }
            _ => {}
        }
        Ok(())
    }
}

fn starts_attribute(mut lexer: Lexer) -> bool {
    let is_attribute = match lexer.word() {
        [] => lexer.string().is_ok(),
        // The usual next instructions need no search.
        b"br" | b"store" | b"call" | b"tail" | b"ret" | b"switch" | b"unreachable" => false,
        word => KEYWORDS.split(' ').any(|keyword| keyword.as_bytes() == word),
    };
    is_attribute && lexer.peek() != b':'
}

fn type_in_parentheses<'a>(lexer: &mut Lexer<'a>, types: &mut Types<'a>) -> Result<Ty> {
    lexer.expect(b'(')?;
    let ty = types.parse(lexer)?;
    lexer.expect(b')').map(|()| ty)
}

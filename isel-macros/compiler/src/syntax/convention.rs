//! Parses calling conventions, and the settings of `runtime`.

use super::device::{self, InputPlace, unknown};
use super::expression::{keyword, number};
use super::item::{
    after, expect, in_brackets, in_parentheses, name, optional, registers, separated,
};
use super::{Bank, Name, Number};
use isel_ops::convention::Switches;
use syn::parse::ParseStream;
use syn::{Token, braced, token};

#[derive(Default)]
pub struct Convention {
    pub names: Vec<Name>,
    pub switches: Switches,
    pub arguments: Vec<Bank>,
    pub results: Vec<Bank>,
    pub words: Vec<Name>,
    /// The caller's registers, and the callee's.
    pub window: Option<[Vec<Name>; 2]>,
    pub result_address: Option<Name>,
    pub result_offset: Option<Number>,
    pub slot: Option<Number>,
    pub stack_offset: Option<Number>,
    pub incoming_offset: Option<Number>,
    pub widest_direct: Option<Number>,
    pub refused: Vec<Name>,
    pub preserved: Option<Name>,
    pub preserved_arguments: Vec<Name>,
    pub va_list: Vec<(Name, Vec<Number>)>,
    pub variadic: Option<Name>,
    /// Words of code, the bytes that they push, and the assembly that they go through.
    pub variadic_prologue: Option<(Vec<Number>, Number, Option<Name>)>,
    pub inreg: Vec<Bank>,
    /// The address space and the offset.
    pub buffer: Option<[Number; 2]>,
    pub inputs: Vec<(Name, InputPlace)>,
}

#[derive(Default)]
pub struct Runtime {
    /// Each usual name, the target's, and its convention.
    pub library: Vec<(Name, Name, Option<Name>)>,
    pub back_chain: bool,
    pub fixed_alignment: bool,
    pub needs: Vec<Name>,
    pub excludes: Vec<Name>,
    pub strict_alignment: Vec<Name>,
    pub triple_end: Option<Name>,
    pub traps_unreachable: bool,
    pub symbol_step: Option<Number>,
    pub pinned: Option<Name>,
}

const SETTINGS: &[&str] = &[
    "arguments",
    "results",
    "words",
    "window",
    "result_address",
    "slot",
    "stack_offset",
    "incoming_offset",
    "widest_direct",
    "refuses",
    "preserved",
    "va_list",
    "variadic",
    "variadic_prologue",
    "inreg",
    "buffer",
    "input",
];

/// Settings in braces, each with a semicolon after it.
pub(super) fn each_setting(
    input: ParseStream,
    mut parse: impl FnMut(&Name, ParseStream) -> syn::Result<()>,
) -> syn::Result<()> {
    let body;
    braced!(body in input);
    while !body.is_empty() {
        parse(&name(&body)?, &body)?;
        body.parse::<Token![;]>()?;
    }
    Ok(())
}

pub fn convention(input: ParseStream) -> syn::Result<Convention> {
    let mut own = Convention { names: separated(input, name)?, ..Convention::default() };
    each_setting(input, |setting, input| own.parse_setting(setting, input))?;
    Ok(own)
}

impl Convention {
    fn parse_setting(&mut self, setting: &Name, input: ParseStream) -> syn::Result<()> {
        let row = |input: ParseStream| Ok((name(input)?, after::<Token![:], _>(input, registers)?));
        let bank = || separated(input, row);
        match setting.text.as_str() {
            "arguments" => self.arguments.push(bank()?),
            "results" => self.results.push(bank()?),
            "inreg" => self.inreg.push(bank()?),
            "words" => self.words = registers(input)?,
            "window" => {
                self.window = Some([registers(input)?, after::<Token![as], _>(input, registers)?])
            }
            "buffer" => self.buffer = Some(device::buffer(input)?),
            "input" => self.inputs.push(device::input(input)?),
            "result_address" if keyword(input, "stack") => {
                self.result_offset = Some(number(input)?)
            }
            "result_address" => self.result_address = Some(name(input)?),
            "slot" => self.slot = Some(number(input)?),
            "stack_offset" => self.stack_offset = Some(number(input)?),
            "incoming_offset" => self.incoming_offset = Some(number(input)?),
            "widest_direct" => self.widest_direct = Some(number(input)?),
            "refuses" => self.refused = in_brackets(input, name)?,
            "preserved" => {
                self.preserved = Some(name(input)?);
                if input.peek(token::Bracket) {
                    self.preserved_arguments = registers(input)?;
                }
            }
            "va_list" => self.va_list = in_brackets(input, va_member)?,
            "variadic" => self.variadic = Some(name(input)?),
            "variadic_prologue" => {
                let code = in_brackets(input, number)?;
                after::<Token![,], _>(input, |input| expect(input, "pushes"))?;
                let pushed = number(input)?;
                let through =
                    |input: ParseStream| expect(input, "through").and_then(|_| name(input));
                self.variadic_prologue =
                    Some((code, pushed, optional::<Token![,], _>(input, through)?));
            }
            other => match Switches::NAMED.iter().find(|named| named.0 == other) {
                Some(&(_, switch)) => self.switches.0 |= switch.0,
                None => {
                    let switches = Switches::NAMED.iter().map(|named| named.0);
                    let known: Vec<_> = SETTINGS.iter().copied().chain(switches).collect();
                    return Err(unknown("a convention", setting, &known));
                }
            },
        }
        Ok(())
    }
}

fn va_member(input: ParseStream) -> syn::Result<(Name, Vec<Number>)> {
    let member = name(input)?;
    Ok((member, if input.peek(token::Paren) { in_parentheses(input, number)? } else { Vec::new() }))
}

pub fn runtime(input: ParseStream) -> syn::Result<Runtime> {
    const SETTINGS: &[&str] = &[
        "library",
        "back_chain",
        "fixed_alignment",
        "needs",
        "excludes",
        "strict_alignment",
        "triple_end",
        "traps_unreachable",
        "symbol_step",
        "pinned",
    ];
    let mut own = Runtime::default();
    each_setting(input, |setting, input| {
        match setting.text.as_str() {
            "library" => {
                let (usual, renamed) = (name(input)?, after::<Token![as], _>(input, name)?);
                let convention = keyword(input, "in").then(|| name(input)).transpose()?;
                own.library.push((usual, renamed, convention));
            }
            "back_chain" => own.back_chain = true,
            "fixed_alignment" => own.fixed_alignment = true,
            "needs" => own.needs = in_brackets(input, name)?,
            "excludes" => own.excludes = in_brackets(input, name)?,
            "strict_alignment" => own.strict_alignment = in_brackets(input, name)?,
            "triple_end" => own.triple_end = Some(name(input)?),
            "traps_unreachable" => own.traps_unreachable = true,
            "symbol_step" => own.symbol_step = Some(number(input)?),
            "pinned" => own.pinned = Some(name(input)?),
            _ => return Err(unknown("`runtime`", setting, SETTINGS)),
        }
        Ok(())
    })?;
    Ok(own)
}

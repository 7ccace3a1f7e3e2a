//! Parses the settings of a `device`, and those of a convention that only kernels have.

use super::expression::{keyword, number};
use super::item::{after, in_brackets, name, registers};
use super::{Name, Number};
use crate::diagnostics::suggestion;
use syn::parse::ParseStream;
use syn::{Token, braced, token};

#[derive(Default)]
pub struct Device {
    pub spaces: Vec<Spaces>,
    pub frame_registers: Option<[Number; 2]>,
    pub no_library: bool,
    pub structured: bool,
    pub prepare: Option<Name>,
    /// The flags of llc, and how the names of the intrinsics start that its passes leave.
    pub llc_passes: Option<[Vec<Name>; 2]>,
    /// An attribute, and the start of the names of intrinsics.
    pub overrules: Option<[Name; 2]>,
    pub wave_size: Option<Number>,
    pub passes_words: bool,
    pub planner: Option<syn::Path>,
    pub records: Option<syn::Path>,
    pub runs: bool,
    /// Instructions, each with its opcode.
    pub opcodes: Vec<[Name; 2]>,
}

/// The properties of a range of address spaces.
pub struct Spaces {
    pub range: [Number; 2],
    pub align: Option<Number>,
    pub only_floats: bool,
    pub up_to: Option<Number>,
    pub granule: Option<Number>,
    pub is_local: bool,
    pub is_stack: bool,
    /// Whether they have variables, and in which other address space those are accessed.
    pub variables: Option<Option<Number>>,
}

pub enum InputPlace {
    Registers(Vec<Name>),
    Buffer(Number),
    AfterArguments(Number),
}

pub(super) fn unknown(owner: &str, name: &Name, known: &[&'static str]) -> syn::Error {
    let hint = suggestion(&name.text, known.iter().copied());
    syn::Error::new(name.span, format!("{owner} has no setting `{name}`{hint}"))
}

/// `N` or `A..=B`.
fn range(input: ParseStream) -> syn::Result<[Number; 2]> {
    let first = number(input)?;
    Ok([first, input.parse::<Option<Token![..=]>>()?.map_or(Ok(first), |_| number(input))?])
}

pub fn device(input: ParseStream) -> syn::Result<Device> {
    const SETTINGS: &[&str] = &[
        "space",
        "frame_registers",
        "no_library",
        "structured",
        "prepare",
        "llc_passes",
        "overrules",
        "waves",
        "passes_words",
        "launch",
        "records",
        "runs",
        "opcode",
    ];
    let (mut device, body);
    braced!(body in input);
    device = Device::default();
    while !body.is_empty() {
        let setting: Name = body.parse()?;
        match setting.text.as_str() {
            "space" => device.spaces.push(spaces(&body)?),
            "frame_registers" => device.frame_registers = Some(range(&body)?),
            "no_library" => device.no_library = true,
            "structured" => device.structured = true,
            "waves" => device.wave_size = Some(number(&body)?),
            "passes_words" => device.passes_words = true,
            "launch" => device.planner = Some(body.parse()?),
            "records" => device.records = Some(body.parse()?),
            "runs" => device.runs = true,
            "opcode" => {
                let instruction = body.parse()?;
                body.parse::<Token![=]>()?;
                device.opcodes.push([instruction, body.parse()?]);
            }
            "prepare" => device.prepare = Some(body.parse()?),
            "llc_passes" => {
                let flags = in_brackets(&body, name)?;
                let traces = keyword(&body, "leaving").then(|| in_brackets(&body, name));
                device.llc_passes = Some([flags, traces.transpose()?.unwrap_or_default()]);
            }
            "overrules" => {
                device.overrules = Some([body.parse()?, after::<Token![for], _>(&body, name)?])
            }
            _ => return Err(unknown("a device", &setting, SETTINGS)),
        }
        body.parse::<Token![;]>()?;
    }
    Ok(device)
}

fn spaces(input: ParseStream) -> syn::Result<Spaces> {
    const SETTINGS: &[&str] =
        &["aligned", "only_floats", "up_to", "granule", "local", "stack", "variables"];
    let (range, (align, granule, is_local, is_stack, variables)) =
        (range(input)?, Default::default());
    let mut spaces = Spaces {
        range,
        align,
        only_floats: false,
        up_to: None,
        granule,
        is_local,
        is_stack,
        variables,
    };
    while input.parse::<Option<Token![,]>>()?.is_some() {
        let setting: Name = input.parse()?;
        match setting.text.as_str() {
            "aligned" => spaces.align = Some(number(input)?),
            "only_floats" => spaces.only_floats = true,
            "up_to" => spaces.up_to = Some(number(input)?),
            "granule" => spaces.granule = Some(number(input)?),
            "local" => spaces.is_local = true,
            "stack" => spaces.is_stack = true,
            "variables" => {
                spaces.variables = Some(keyword(input, "in").then(|| number(input)).transpose()?)
            }
            _ => return Err(unknown("an address space", &setting, SETTINGS)),
        }
    }
    Ok(spaces)
}

/// `7, offset 36`.
pub fn buffer(input: ParseStream) -> syn::Result<[Number; 2]> {
    let space = number(input)?;
    input.parse::<Token![,]>()?;
    if !keyword(input, "offset") {
        return Err(input.error("expected `offset`"));
    }
    Ok([space, number(input)?])
}

/// `local_id: [r0, r1, r2]`, `local_size: 24` or `global_offset: end + 4`.
pub fn input(input: ParseStream) -> syn::Result<(Name, InputPlace)> {
    let quantity = input.parse()?;
    input.parse::<Token![:]>()?;
    let place = if input.peek(token::Bracket) {
        InputPlace::Registers(registers(input)?)
    } else if keyword(input, "end") {
        input.parse::<Token![+]>()?;
        InputPlace::AfterArguments(number(input)?)
    } else {
        InputPlace::Buffer(number(input)?)
    };
    Ok((quantity, place))
}

//! Parses the items of a set.

use super::expression::{Parser, keyword, list, literal_follows, number};
use super::family::{RawItem, group, split_items};
use super::rust::{Hook, Role};
use super::*;
use crate::diagnostics::{Diagnostics, Instance, Problem, is_unplaced, suggestion};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser as _;
use syn::{Token, braced, bracketed, parenthesized, token};

/// Each kind of item, and the attributes that it takes.
const ITEMS: &[(&str, &[&str])] = &[
    ("architectures", &[]),
    ("byte_order", &[]),
    ("pointer", &[]),
    ("boolean", &[]),
    ("stack", &[]),
    ("jump_tables", &["feature"]),
    ("feature", &[]),
    ("cpu", &[]),
    ("subreg", &[]),
    ("class", &["feature", "divergent"]),
    ("tuple", &["feature", "divergent"]),
    ("merge", &["feature"]),
    ("flags", &[]),
    ("register", &[]),
    ("subregisters", &[]),
    ("numbers", &[]),
    ("reserved", &["feature"]),
    ("order", &[]),
    ("operand", &[]),
    ("relocation", &[]),
    ("imm", &[]),
    ("convention", &[]),
    ("runtime", &[]),
    ("device", &[]),
    ("platform", &[]),
    ("native", &[]),
    ("codes", &[]),
    ("format", &[]),
    ("fixup", &[]),
    ("step", &["feature"]),
    (
        "op",
        &[
            "needs",
            "intrinsic",
            "effect",
            "commutative",
            "divergent",
            "kernel",
            "wave",
            "uniform",
            "duty",
        ],
    ),
    (
        "inst",
        &[
            "feature",
            "priority",
            "prefer",
            "effect",
            "reads",
            "writes",
            "clobbers",
            "zeroes",
            "flags",
            "no_memory_operand",
            "duty",
            "written",
            "assembly",
            "ends",
            "inverse",
            "untied",
            "llc_only",
        ],
    ),
    ("fragment", &[]),
    ("rule", &["feature", "priority", "prefer", "approximate"]),
    ("expand", &["feature", "priority", "prefer", "any_width", "approximate"]),
    ("combine", &["feature", "priority", "prefer"]),
    ("unsupported", &["feature", "priority", "prefer"]),
];

const MAX_REGISTER_RANGE: u32 = 4096;

/// Parses a set whose families are unrolled.
pub fn parse_set(name: Name, tokens: TokenStream, diagnostics: &mut Diagnostics) -> Set {
    parse_items(name, tokens, Parser::default(), diagnostics)
}

/// Parses only the items that define Rust where the set stands. `target!` parses all, and reports
/// their errors.
pub fn parse_rust(name: Name, tokens: TokenStream) -> Set {
    let mut parser = Parser::default();
    parser.wants_only_rust = true;
    parse_items(name, tokens, parser, &mut Diagnostics::default())
}

fn may_have_rust(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => matches!(&*word.to_string(), "if" | "build" | "format"),
        TokenTree::Group(group) => {
            group.delimiter() == Delimiter::Brace
                || group.stream().into_iter().any(|inner| may_have_rust(&inner))
        }
        _ => false,
    }
}

fn parse_items(
    name: Name,
    tokens: TokenStream,
    mut parser: Parser,
    diagnostics: &mut Diagnostics,
) -> Set {
    let mut set = Set {
        name,
        items: Vec::new(),
        hooks: Vec::new(),
        functions: Vec::new(),
        broken: Vec::new(),
        types: Vec::new(),
    };
    parse_group(&mut parser, tokens, &[], &mut set, diagnostics);
    Set { hooks: parser.hooks, functions: parser.functions, types: parser.types, ..set }
}

/// `outer` holds the attributes of the groups around the items.
fn parse_group(
    parser: &mut Parser,
    tokens: TokenStream,
    outer: &[Attribute],
    set: &mut Set,
    diagnostics: &mut Diagnostics,
) {
    for RawItem { attributes, tokens } in split_items(tokens) {
        if parser.wants_only_rust && !tokens.iter().any(may_have_rust) {
            continue;
        }
        let values: Vec<&str> = outer
            .iter()
            .filter(|a| a.name.text == "instance")
            .flat_map(|a| &a.arguments)
            .map(|a| &*a.text)
            .collect();
        let start = attributes.iter().chain(&tokens).next().map_or(set.name.span, TokenTree::span);
        let instance =
            (!values.is_empty()).then(|| Instance { values: values.join(", "), item: start });
        let (hooks, functions) = (parser.hooks.len(), parser.functions.len());
        let end = tokens.last().or(attributes.last()).map_or(set.name.span, TokenTree::span);
        let parsed = parse_attributes.parse2(attributes.into_iter().collect()).and_then(|own| {
            if let Some(inner) = tokens.first().and_then(|first| group(first, Delimiter::Brace)) {
                if own.iter().any(|attribute| attribute.name.text == "broken") {
                    set.broken.push("*".to_owned());
                }
                parse_group(parser, inner, &[outer, &own].concat(), set, diagnostics);
                return Ok(());
            }
            parser.bound.clear();
            parser.implied = None;
            let item = |input: ParseStream| parser.item(input, own, outer, instance.clone());
            let item = item.parse2(tokens.iter().cloned().collect())?;
            set.items.extend(parser.implied.take().map(|kind| Item {
                kind,
                attributes: Vec::new(),
                instance: instance.clone(),
            }));
            set.items.push(item);
            Ok(())
        });
        if let Err(error) = parsed {
            parser.keep_hooks(hooks);
            parser.functions.truncate(functions);
            set.broken.extend(
                tokens
                    .iter()
                    .filter(|token| matches!(token, TokenTree::Ident(_)))
                    .map(ToString::to_string),
            );
            if tokens.first().is_some_and(|first| {
                ["class", "tuple", "flags"].iter().any(|word| super::family::is_word(first, word))
            }) {
                set.broken.push("*".to_owned());
            }
            // At the end of its input, syn has no token to point at.
            let at_end = is_unplaced(error.span());
            let problem = Problem::new(if at_end { end } else { error.span() }, error.to_string());
            diagnostics.report(problem.in_instance(instance.as_ref()));
        }
    }
}

fn parse_attributes(input: ParseStream) -> syn::Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    while !input.is_empty() {
        let (inner, arguments);
        input.parse::<Token![#]>()?;
        bracketed!(inner in input);
        let name: Name = inner.parse()?;
        if name.text == "doc" {
            inner.parse::<TokenStream>()?;
        } else if inner.is_empty() {
            attributes.push(Attribute { name, arguments: Vec::new() });
        } else {
            parenthesized!(arguments in inner);
            // A row of a family may need no feature, or touch no register.
            if matches!(&*name.text, "feature" | "reads" | "clobbers") && arguments.is_empty() {
                continue;
            }
            let word = |input: ParseStream| match input.peek(syn::LitInt) || input.peek(Token![-]) {
                true => number(input)
                    .map(|number| Name { text: number.value.to_string(), span: number.span }),
                false => input.parse(),
            };
            attributes.push(Attribute { name, arguments: list(&arguments, word)? });
        }
    }
    attributes.iter().try_for_each(check_arguments)?;
    Ok(attributes)
}

fn check_arguments(Attribute { name, arguments }: &Attribute) -> syn::Result<()> {
    let example = match (name.text.as_str(), arguments.len()) {
        (
            "commutative" | "divergent" | "any_width" | "approximate" | "no_memory_operand"
            | "untied" | "llc_only",
            1..,
        ) => "",
        ("wave" | "duty" | "written" | "flags", 0 | 2..) | ("uniform", 0) => "(name)",
        ("inverse", 0 | 1 | 3..) => "(immediate, 1)",
        ("priority" | "prefer", 0 | 2..) => "(1)",
        ("assembly", 0) | ("ends", 0 | 2..) => "(\"text\")",
        ("intrinsic", 0) => "(\"name\")",
        ("feature" | "effect" | "reads" | "writes" | "clobbers" | "zeroes" | "kernel", 0) => {
            "(name)"
        }
        _ => return Ok(()),
    };
    Err(syn::Error::new(name.span, format!("this attribute is written `#[{name}{example}]`")))
}

pub fn expect(input: ParseStream, word: &str) -> syn::Result<()> {
    if keyword(input, word) { Ok(()) } else { Err(input.error(format!("expected `{word}`"))) }
}

pub fn after<T: Parse, R>(
    input: ParseStream,
    parse: impl FnOnce(ParseStream) -> syn::Result<R>,
) -> syn::Result<R> {
    input.parse::<T>()?;
    parse(input)
}

/// What `parse` gives if a `T` comes first.
pub fn optional<T: Parse + token::Token, R>(
    input: ParseStream,
    parse: impl FnOnce(ParseStream) -> syn::Result<R>,
) -> syn::Result<Option<R>> {
    input.parse::<Option<T>>()?.map(|_| parse(input)).transpose()
}

pub fn name(input: ParseStream) -> syn::Result<Name> {
    input.parse()
}

pub fn separated<T>(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let mut items = vec![item(input)?];
    while input.parse::<Option<Token![,]>>()?.is_some() {
        items.push(item(input)?);
    }
    Ok(items)
}

pub fn in_brackets<T>(
    input: ParseStream,
    item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let inner;
    bracketed!(inner in input);
    list(&inner, item)
}

pub fn in_parentheses<T>(
    input: ParseStream,
    item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let inner;
    parenthesized!(inner in input);
    list(&inner, item)
}

/// `[w0..=w7, wzr]`.
pub fn registers(input: ParseStream) -> syn::Result<Vec<Name>> {
    let range = |input: ParseStream| {
        let first = name(input)?;
        let Some(last) = optional::<Token![..=], _>(input, name)? else { return Ok(vec![first]) };
        let split = |text: &str| {
            let start = text.find(|c: char| c.is_ascii_digit())?;
            let end = text[start..]
                .find(|c: char| !c.is_ascii_digit())
                .map_or(text.len(), |length| start + length);
            Some((
                (text[..start].to_owned(), text[end..].to_owned()),
                text[start..end].parse::<u32>().ok()?,
            ))
        };
        match (split(&first.text), split(&last.text)) {
            (Some((shape, from)), Some((same, to)))
                if shape == same && from <= to && to - from < MAX_REGISTER_RANGE =>
            {
                Ok((from..=to)
                    .map(|index| Name {
                        text: format!("{}{index}{}", shape.0, shape.1),
                        span: first.span,
                    })
                    .collect())
            }
            _ => Err(syn::Error::new(
                last.span,
                "the ends of a range of registers differ only in a rising number, as in `r0..=r7`",
            )),
        }
    };
    Ok(in_brackets(input, range)?.concat())
}

/// `{ index: class, ... }`.
fn parts(input: ParseStream) -> syn::Result<Vec<(Name, Name)>> {
    let inner;
    braced!(inner in input);
    list(&inner, |input| Ok((name(input)?, after::<Token![:], _>(input, name)?)))
}

/// Settings that each follow a comma, in any order. `parse` reads what follows the word.
pub fn options(
    input: ParseStream,
    owner: &str,
    known: &[&str],
    mut parse: impl FnMut(&str) -> syn::Result<()>,
) -> syn::Result<()> {
    let mut given = Vec::new();
    while let Some(word) = optional::<Token![,], _>(input, name)? {
        if !known.contains(&word.text.as_str()) {
            return Err(unknown_setting(owner, &word, known));
        } else if given.contains(&word.text) {
            return Err(syn::Error::new(word.span, format!("`{word}` is given twice")));
        }
        parse(&word.text)?;
        given.push(word.text);
    }
    Ok(())
}

impl Parser {
    fn item(
        &mut self,
        input: ParseStream,
        mut attributes: Vec<Attribute>,
        outer: &[Attribute],
        instance: Option<Instance>,
    ) -> syn::Result<Item> {
        let word = name(input)?;
        let Some(&(_, allowed)) = ITEMS.iter().find(|item| item.0 == word.text) else {
            let hint = suggestion(&word.text, ITEMS.iter().map(|item| item.0).chain(["for"]));
            return Err(syn::Error::new(
                word.span,
                format!("`{word}` does not start an item{hint}"),
            ));
        };
        let is_known = |attribute: &Attribute| {
            attribute.name.text == "instance"
                || ITEMS.iter().any(|item| item.1.contains(&&*attribute.name.text))
        };
        let stray = attributes
            .iter()
            .find(|own| !allowed.contains(&&*own.name.text))
            .or(outer.iter().find(|outer| !is_known(outer)));
        if let Some(Attribute { name, .. }) = stray {
            let hint = suggestion(&name.text, allowed.iter().copied());
            return Err(syn::Error::new(
                name.span,
                format!("`{word}` takes no attribute `{name}`{hint}"),
            ));
        }
        attributes
            .extend(outer.iter().filter(|outer| allowed.contains(&&*outer.name.text)).cloned());
        let kind = self.item_kind(&word.text, input)?;
        let has_braces =
            matches!(
                &kind,
                ItemKind::Convention { .. }
                    | ItemKind::Runtime(_)
                    | ItemKind::Device(_)
                    | ItemKind::Platform(_)
                    | ItemKind::Native(_)
                    | ItemKind::Codes(_)
            ) || (matches!(&kind, ItemKind::Class { .. } | ItemKind::Subregisters { .. })
                && input.is_empty());
        if !has_braces {
            input.parse::<Token![;]>()?;
        }
        Ok(Item { kind, attributes, instance })
    }

    fn item_kind(&mut self, word: &str, input: ParseStream) -> syn::Result<ItemKind> {
        let names = |input: ParseStream| {
            Ok::<_, syn::Error>(
                optional::<Token![:], _>(input, |input| in_brackets(input, name))?
                    .unwrap_or_default(),
            )
        };
        let setting = |input: ParseStream, word| expect(input, word).and_then(|()| number(input));
        Ok(match word {
            "architectures" => ItemKind::Architectures(separated(input, name)?),
            "byte_order" => ItemKind::ByteOrder(name(input)?),
            "pointer" => {
                ItemKind::Pointer { space: number(input)?, ty: after::<Token![:], _>(input, name)? }
            }
            "boolean" => ItemKind::Boolean(name(input)?),
            "stack" => ItemKind::Stack {
                pointer: name(input)?,
                align: after::<Token![,], _>(input, |input| setting(input, "align"))?,
            },
            "jump_tables" => ItemKind::JumpTables {
                kind: name(input)?,
                min_cases: after::<Token![,], _>(input, |input| setting(input, "min_cases"))?,
                max_instructions: optional::<Token![,], _>(input, |input| {
                    setting(input, "max_instructions")
                })?,
            },
            "feature" => ItemKind::Feature {
                name: name(input)?,
                spelling: optional::<Token![=], _>(input, name)?,
                implies: names(input)?,
            },
            "cpu" => ItemKind::Cpu { name: name(input)?, features: names(input)? },
            "subreg" => ItemKind::Subreg {
                name: name(input)?,
                start: after::<Token![=], _>(input, number)?,
                end: after::<Token![..], _>(input, number)?,
            },
            "class" => self.class(input)?,
            "tuple" => ItemKind::Tuple(self.tuple(input)?),
            "merge" => ItemKind::Merge(self.merge(input)?),
            "flags" => ItemKind::Flags(name(input)?),
            "register" => ItemKind::Register {
                name: name(input)?,
                value: optional::<Token![=], _>(input, number)?,
            },
            "subregisters" => {
                let (wholes, inner);
                wholes = registers(input)?;
                braced!(inner in input);
                let part = |input: ParseStream| {
                    Ok((name(input)?, after::<Token![:], _>(input, registers)?))
                };
                ItemKind::Subregisters { wholes, parts: list(&inner, part)? }
            }
            "numbers" => ItemKind::Numbers {
                registers: registers(input)?,
                first: keyword(input, "from").then(|| number(input)).transpose()?,
            },
            "reserved" => ItemKind::Reserved(registers(input)?),
            "order" => ItemKind::Order(registers(input)?),
            "operand" => ItemKind::Instruction(self.compound(input)?),
            "relocation" => ItemKind::Relocation {
                name: name(input)?,
                parameter: parameter(input)?,
                spelling: after::<Token![=], _>(input, name)?,
                meaning: self.meaning(input, false)?,
            },
            "imm" => ItemKind::Immediate(self.immediate(input)?),
            "convention" => ItemKind::Convention {
                names: separated(input, name)?,
                settings: settings::block(input)?,
            },
            "runtime" => ItemKind::Runtime(settings::block(input)?),
            "device" => ItemKind::Device(settings::block(input)?),
            "platform" => ItemKind::Platform(super::platform::platform(input)?),
            "native" => ItemKind::Native(settings::block(input)?),
            "codes" => ItemKind::Codes(encoding::codes(input)?),
            "format" => ItemKind::Format(self.format(input)?),
            "fixup" => ItemKind::Fixup(encoding::fixup(input)?),
            "step" => ItemKind::Step(self.step(input)?),
            "op" => ItemKind::Operation(self.operation(input)?),
            "inst" => ItemKind::Instruction(self.instruction(input)?),
            "fragment" => ItemKind::Fragment(self.fragment(input)?),
            _ => ItemKind::Rule(self.rule(word, input)?),
        })
    }

    fn class(&mut self, input: ParseStream) -> syn::Result<ItemKind> {
        let class = name(input)?;
        let holds = after::<Token![:], _>(input, |input| match literal_follows(input) {
            true => Ok(Contents::Bits((number(input)?, expect(input, "bits")?).0)),
            false => in_brackets(input, |input| self.type_name(input)).map(Contents::Types),
        })?;
        let registers = optional::<Token![=], _>(input, registers)?.unwrap_or_default();
        let parts = if input.peek(token::Brace) { parts(input)? } else { Vec::new() };
        Ok(ItemKind::Class { name: class, holds, registers, parts })
    }

    fn tuple(&mut self, input: ParseStream) -> syn::Result<Tuple> {
        const SETTINGS: [&str; 7] =
            ["align", "stride", "wrapping", "high_first", "registers", "joined", "parts"];
        let class = name(input)?;
        let types = optional::<Token![:], _>(input, |input| {
            in_brackets(input, |input| self.type_name(input))
        })?;
        let mut tuple = Tuple {
            name: class,
            types: types.unwrap_or_default(),
            indices: after::<Token![=], _>(input, registers)?,
            member: expect(input, "of").and_then(|()| name(input))?,
            align: None,
            stride: None,
            wrapping: false,
            high_first: false,
            registers: Vec::new(),
            joined: Vec::new(),
            parts: Vec::new(),
        };
        options(input, "a tuple", &SETTINGS, |setting| {
            match setting {
                "align" => tuple.align = Some(number(input)?),
                "stride" => tuple.stride = Some(number(input)?),
                "wrapping" => tuple.wrapping = true,
                "high_first" => tuple.high_first = true,
                "registers" => tuple.registers = registers(input)?,
                "joined" => tuple.joined = in_brackets(input, number)?,
                _ => tuple.parts = parts(input)?,
            }
            Ok(())
        })?;
        Ok(tuple)
    }

    fn merge(&mut self, input: ParseStream) -> syn::Result<Merge> {
        let accesses = in_brackets(input, name)?;
        expect(input, "into")?;
        let types = in_brackets(input, |input| self.type_name(input))?;
        let mut merge = Merge { accesses, types, spaces: None, align: None, max_pressure: None };
        options(input, "`merge`", &["spaces", "align", "max_pressure"], |setting| {
            match setting {
                "spaces" => merge.spaces = Some(in_brackets(input, number)?),
                "align" => merge.align = Some(number(input)?),
                _ => merge.max_pressure = Some(number(input)?),
            }
            Ok(())
        })?;
        Ok(merge)
    }

    fn immediate(&mut self, input: ParseStream) -> syn::Result<Immediate> {
        let field = name(input)?;
        self.bound.extend(parameter(input)?.map(|name| (name, View::Const)));
        let ty = after::<Token![:], _>(input, |input| self.type_name(input))?;
        let mut range = None;
        if keyword(input, "in") {
            let (first, last) = (number(input)?, after::<Token![..=], _>(input, number)?);
            range = Some([
                first,
                last,
                if keyword(input, "step") { number(input)? } else { Number { value: 1, ..last } },
            ]);
        }
        let predicate = self.guard(input, false)?.map(|guard| guard.condition);
        let encode = optional::<Token![=>], _>(input, |input| {
            separated(input, |input| self.transform(input))
        })?
        .unwrap_or_default();
        Ok(Immediate { name: field, ty, range, predicate, encode })
    }

    fn fragment(&mut self, input: ParseStream) -> syn::Result<Fragment> {
        let (fragment, parameters) = (name(input)?, in_parentheses(input, name)?);
        input.parse::<Token![=]>()?;
        input.parse::<Option<Token![|]>>()?;
        let mut alternatives = Vec::new();
        loop {
            self.bound.clear();
            let (pattern, guard) = (self.pattern(input)?, self.guard(input, true)?);
            let binding = |input: ParseStream| {
                Ok((name(input)?, after::<Token![=], _>(input, |input| self.expression(input))?))
            };
            let with = if keyword(input, "with") { separated(input, binding)? } else { Vec::new() };
            alternatives.push(Alternative { pattern, guard, with });
            if input.parse::<Option<Token![|]>>()?.is_none() {
                return Ok(Fragment { name: fragment, parameters, alternatives });
            }
        }
    }

    fn rule(&mut self, word: &str, input: ParseStream) -> syn::Result<Rule> {
        let rule = name(input)?;
        if input.parse::<Option<Token![:]>>()?.is_none() {
            return Err(syn::Error::new(
                rule.span,
                format!("expected a name and a colon: `{word} name: pattern => ...;`"),
            ));
        }
        let (pattern, guard) = (self.pattern(input)?, self.guard(input, false)?);
        input.parse::<Token![=>]>()?;
        let result = match word {
            "rule" => RuleResult::Select(self.result(input)?),
            "combine" => RuleResult::Combine(self.result(input)?),
            "unsupported" => RuleResult::Unsupported(input.parse::<syn::LitStr>()?.value()),
            _ if keyword(input, "library") => RuleResult::Library,
            _ if keyword(input, "build") => self.build(input)?,
            _ => RuleResult::Expand(self.result(input)?),
        };
        Ok(Rule { name: rule, pattern, guard, result })
    }

    /// `function(x, y) emits [add, shl]`.
    fn build(&mut self, input: ParseStream) -> syn::Result<RuleResult> {
        let (span, path) = (input.span(), input.call(syn::Path::parse_mod_style)?);
        let parameters = in_parentheses(input, |input| {
            let ident: syn::Ident = input.parse()?;
            let is_const =
                self.bound.iter().any(|(name, view)| ident == name.text && *view == View::Const);
            Ok((ident, if is_const { View::Const } else { View::Known }))
        })?;
        expect(input, "emits")?;
        let call = self.register(Hook {
            cpu: None,
            role: Role::Build,
            code: path.into_token_stream(),
            parameters,
            span,
        });
        Ok(RuleResult::Build { call, emits: in_brackets(input, name)? })
    }
}

/// `(name)`, if it is there.
fn parameter(input: ParseStream) -> syn::Result<Option<Name>> {
    if !input.peek(token::Paren) {
        return Ok(None);
    }
    let inner;
    parenthesized!(inner in input);
    name(&inner).map(Some)
}

//! The language as it is written.

pub mod diagram;
pub mod encoders;
pub mod encoding;
pub mod expression;
pub mod family;
pub mod formula;
mod instruction;
pub mod item;
pub mod platform;
pub mod rust;
mod settings;

pub use expression::is_attribute_word;
pub use item::{parse_rust, parse_set};
pub use settings::{Setting, unknown_setting};

use crate::diagnostics::Instance;
use isel_ops::describe::{Binding, View};
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};

/// An identifier, or a string that stands for one.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    pub fn of(ident: &syn::Ident) -> Name {
        Name { text: ident.to_string(), span: ident.span() }
    }

    /// `T` and `U1` name type variables.
    pub fn is_type_variable(&self) -> bool {
        let mut characters = self.text.chars();
        characters.next().is_some_and(|first| first.is_ascii_uppercase())
            && characters.all(|c| c.is_ascii_digit())
    }
}

impl Parse for Name {
    fn parse(input: ParseStream) -> syn::Result<Name> {
        if expression::literal_follows(input) && input.peek(syn::LitStr) {
            let text: syn::LitStr = input.parse()?;
            return Ok(Name { text: text.value(), span: text.span() });
        }
        Ok(Name::of(&syn::Ident::parse_any(input)?))
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// Wide enough for both signed and unsigned 64-bit literals.
    pub value: i128,
    pub span: Span,
}

pub struct Set {
    pub name: Name,
    pub items: Vec<Item>,
    pub hooks: Vec<rust::Hook>,
    /// The Rust in its encodings.
    pub functions: Vec<encoding::Function>,
    /// Names that items with syntax errors may have meant to declare.
    pub broken: Vec<String>,
    /// Every type that is written out.
    pub types: Vec<isel_ops::Type>,
}

pub struct Item {
    pub kind: ItemKind,
    pub attributes: Vec<Attribute>,
    pub instance: Option<Instance>,
}

#[derive(Clone)]
pub struct Attribute {
    pub name: Name,
    pub arguments: Vec<Name>,
}

impl Item {
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|own| own.name.text == attribute)
    }

    /// The arguments of all attributes of this name.
    pub fn arguments<'a>(&'a self, attribute: &'a str) -> impl Iterator<Item = &'a Name> {
        self.attributes
            .iter()
            .filter(move |own| own.name.text == attribute)
            .flat_map(|own| &own.arguments)
    }
}

pub enum ItemKind {
    Architectures(Vec<Name>),
    ByteOrder(Name),
    Pointer { space: Number, ty: Name },
    Boolean(Name),
    Stack { pointer: Name, align: Number },
    JumpTables { kind: Name, min_cases: Number, max_instructions: Option<Number> },
    Feature { name: Name, spelling: Option<Name>, implies: Vec<Name> },
    Cpu { name: Name, features: Vec<Name> },
    Subreg { name: Name, start: Number, end: Number },
    Class { name: Name, holds: Contents, registers: Vec<Name>, parts: Vec<(Name, Name)> },
    Tuple(Tuple),
    Merge(Merge),
    Flags(Name),
    Register { name: Name, value: Option<Number> },
    Subregisters { wholes: Vec<Name>, parts: Vec<(Name, Vec<Name>)> },
    Numbers { registers: Vec<Name>, first: Option<Number> },
    Reserved(Vec<Name>),
    Order(Vec<Name>),
    Relocation { name: Name, parameter: Option<Name>, spelling: Name, meaning: MeaningSyntax },
    Immediate(Immediate),
    Convention { names: Vec<Name>, settings: Vec<Setting> },
    Runtime(Vec<Setting>),
    Device(Vec<Setting>),
    Native(Vec<Setting>),
    Codes(encoding::Codes),
    Format(encoding::Format),
    Fixup(encoding::Fixup),
    Step(Instruction),
    Platform(platform::Platform),
    Operation(Operation),
    Instruction(Instruction),
    Fragment(Fragment),
    Rule(Rule),
}

/// What the registers of a class hold.
pub enum Contents {
    Types(Vec<Name>),
    /// No type, but this many bits.
    Bits(Number),
}

pub struct Tuple {
    pub name: Name,
    pub types: Vec<Name>,
    /// In the order of the members' registers.
    pub indices: Vec<Name>,
    pub member: Name,
    pub align: Option<Number>,
    pub stride: Option<Number>,
    pub wrapping: bool,
    pub high_first: bool,
    pub registers: Vec<Name>,
    /// The lengths of the runs of members whose joined indices LLVM knows.
    pub joined: Vec<Number>,
    pub parts: Vec<(Name, Name)>,
}

pub struct Merge {
    pub accesses: Vec<Name>,
    pub types: Vec<Name>,
    pub spaces: Option<Vec<Number>>,
    pub align: Option<Number>,
    pub max_pressure: Option<Number>,
}

pub struct Immediate {
    pub name: Name,
    pub ty: Name,
    /// First, last and step.
    pub range: Option<[Number; 3]>,
    pub predicate: Option<Rust>,
    pub encode: Vec<Rust>,
}

pub struct Operation {
    pub name: Name,
    /// Each type variable, with its kind or else its types.
    pub variables: Vec<(Name, Vec<Name>)>,
    /// Name, whether it is `const`, and type.
    pub operands: Vec<(Name, bool, Name)>,
    pub results: Vec<Name>,
    pub meaning: MeaningSyntax,
    /// It stands for an `operand`, and its rules give the parts of that.
    pub is_compound: bool,
}

pub struct Instruction {
    pub name: Name,
    pub opcode: Option<Name>,
    pub operands: Vec<Operand>,
    pub results: Vec<Output>,
    pub meaning: MeaningSyntax,
    /// With the place of its `encodes`.
    pub encoding: Option<(encoding::Encoding, Span)>,
    /// It only describes the parts of an `operand`, whose operation comes just before it.
    pub is_compound: bool,
}

impl Instruction {
    /// What its encoding calls the results. The first is `d` by default, and the others get a
    /// number, which no encoding can name.
    pub fn result_names(&self) -> Vec<Name> {
        let name = |(index, result): (usize, &Output)| {
            let text = if index == 0 { "d".to_owned() } else { index.to_string() };
            result.name.clone().unwrap_or(Name { text, span: result.kind.span })
        };
        self.results.iter().enumerate().map(name).collect()
    }
}

pub struct Output {
    pub name: Option<Name>,
    /// A class or a register, or the operand that it is tied to.
    pub kind: Name,
    /// Rules see it.
    pub is_visible: bool,
    pub is_tied: bool,
    pub is_early: bool,
}

pub struct Operand {
    pub name: Name,
    pub kind: Name,
    pub takes_slot: bool,
    pub default: Option<Expr>,
}

pub enum MeaningSyntax {
    None,
    /// `= meaning`.
    Rule(Expr),
    /// `means meaning`.
    Stated(Expr),
    Opaque(String),
}

pub struct Fragment {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub alternatives: Vec<Alternative>,
}

pub struct Alternative {
    pub pattern: Expr,
    pub guard: Option<Guard>,
    pub with: Vec<(Name, Expr)>,
}

pub struct Rule {
    pub name: Name,
    pub pattern: Expr,
    pub guard: Option<Guard>,
    pub result: RuleResult,
}

pub enum RuleResult {
    Select(Expr),
    Expand(Expr),
    Combine(Expr),
    Library,
    Build { call: Rust, emits: Vec<Name> },
    Unsupported(String),
}

pub struct Guard {
    /// The `if`.
    pub keyword: Span,
    pub condition: Rust,
}

/// A piece of Rust, which has become a function of the names that it mentions.
#[derive(Clone, Debug)]
pub struct Rust {
    pub hook: usize,
    pub parameters: Vec<(Name, View)>,
    pub reads_cpu: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Wildcard,
    Integer(i128),
    Float(f64),
    Name(Name),
    /// `const x`, `symbol x` or `slot x`.
    Marked(Binding, Box<Expr>),
    /// `name @ pattern`.
    Named(Name, Box<Expr>),
    Call {
        name: Name,
        attributes: Vec<OpAttribute>,
        arguments: Vec<(Option<Name>, Expr)>,
        /// Unlike the name, these never come from the row of a family.
        parentheses: Span,
    },
    Typed(Box<Expr>, Name),
    Cast(Box<Expr>, Name),
    Part(Box<Expr>, Name),
    Output(Box<Expr>, Number),
    Sequence {
        class: Name,
        parts: Vec<(Name, Expr)>,
        rest: Option<Box<Expr>>,
    },
    Tuple(Vec<Expr>),
    Transform(Rust),
    /// Statements with the names that they bind, and a last value.
    Block(Vec<(Vec<Name>, Expr)>, Box<Expr>),
}

/// One item in an operation's angle brackets.
#[derive(Clone, Debug)]
pub enum OpAttribute {
    /// Alternatives, separated by `|`.
    Words(Vec<Name>),
    /// `space = 3`, or `space = _`.
    Space(Span, Option<Number>),
    Transform(Rust),
}

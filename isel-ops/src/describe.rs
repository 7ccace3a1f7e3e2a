//! Typed rules and meanings, as data.
//!
//! The pattern compiler works on these, and stores them beside the matcher that it generates.
//! Listing, testing, proving and explaining rules read them; selection never does.

use crate::formula::Formula;
use crate::signature::{Relation, Slot};
use crate::{Features, Flags, Op, Type};
use serde::{Deserialize, Serialize};

/// An index into [`Body::terms`].
pub type TermId = usize;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Description {
    pub big_endian: bool,
    /// The file of each set of patterns.
    pub files: Vec<String>,
    /// The guards, transforms and expansions in Rust of each set.
    pub hooks: Vec<Vec<HookSource>>,
    /// In the order in which they are tried.
    pub rules: Vec<Rule>,
    /// For each rule.
    pub matching: Vec<Matching>,
    /// For each rule.
    pub spots: Vec<Vec<Spot>>,
    pub instructions: Vec<Instruction>,
    /// The target's own operations.
    pub operations: Vec<Declared>,
    pub relocations: Vec<Declared>,
    pub fields: Vec<Field>,
    /// Registers that always read as one value.
    pub constant_registers: Vec<(u16, i64)>,
}

impl Description {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a description holds only plain data")
    }

    /// `file:line`.
    pub fn spell_place(&self, place: Place) -> String {
        format!("{}:{}", self.files[place.set], place.line)
    }

    pub fn decode(bytes: &[u8]) -> Description {
        postcard::from_bytes(bytes).expect("the bytes come from `encode`")
    }
}

/// Where something is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub set: usize,
    pub line: usize,
}

/// A part of a rule that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Features,
    Name,
    Term(TermId),
    Guard(usize),
}

/// Where a part of a rule is written: a leaf, the parenthesis of an operation, or the `if` of a
/// guard. Columns count characters from zero.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot {
    pub part: Part,
    pub place: Place,
    pub column: usize,
}

/// One alternative of one instance of a written rule.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    pub place: Place,
    pub origin: Origin,
    pub action: Action,
    pub priority: i32,
    /// It ranks rules of equal priority and size.
    pub preference: i32,
    pub features: Features,
    /// The pattern's terms and the result's.
    pub body: Body,
    pub root: TermId,
    pub guards: Vec<Guard>,
    /// If its result also gives other operations on the root's operands: each of them and the
    /// root's own, with the term of its value.
    pub joint: Vec<(Op, TermId)>,
}

/// What the matchers try for a rule, besides what its pattern says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Matching {
    /// For each commuted form, the operations whose first two operands are exchanged. A rule that
    /// is in no matcher has no forms.
    pub swaps: Vec<Vec<TermId>>,
    /// The terms that are not free to fold.
    pub folds: Vec<(TermId, Fold)>,
    pub novelties: Vec<Novelty>,
}

/// An operation that a combine brings in. The combine does not apply within an expansion of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Novelty {
    pub term: TermId,
    /// If the target must take it by itself: the types at which it does, with the features for that.
    pub takers: Option<Vec<(Type, Features)>>,
}

/// What the core must confirm before a node is folded. Each implies those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fold {
    #[default]
    Free,
    Near,
    Sole,
    Unshared,
    Moved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Written,
    /// It is written, and its result is only near that of its pattern.
    Approximate,
    /// It only restates an instruction's meaning.
    Meaning,
    Shared,
    /// A shared expansion that the core also uses for integers without a class.
    AnyWidth,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Select,
    Expand,
    Combine,
    Unsupported(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Guard {
    Rust(Call),
    /// A constant must be one that this field accepts.
    Fits {
        term: TermId,
        field: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HookId {
    pub set: usize,
    pub index: usize,
}

/// A piece of Rust as it is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HookSource {
    pub code: String,
    /// Its name for each argument of a [`Call`].
    pub parameters: Vec<String>,
    pub formula: Formula,
}

/// A call of a guard, a transform or an expansion in Rust.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub hook: HookId,
    pub arguments: Vec<(View, TermId)>,
    /// The function's features are one more argument.
    pub reads_cpu: bool,
}

/// What Rust code sees of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    Const,
    Cond,
    Address,
    Known,
    Type,
}

/// A kind of immediate operand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub range: Option<Steps>,
    pub predicate: Option<HookId>,
}

/// The multiples of `step` from `first` to `last`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Steps {
    pub first: i64,
    pub last: i64,
    pub step: i64,
}

impl Steps {
    #[inline(always)]
    pub fn contains(self, value: i64) -> bool {
        (self.first..=self.last).contains(&value) && value % self.step == 0
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instruction {
    /// Its name in patterns. Several may share an opcode.
    pub name: String,
    pub place: Place,
    pub features: Features,
    /// The value of each immediate operand that has a default.
    pub defaults: Vec<Option<i64>>,
    /// The name of each other operand's default.
    pub default_registers: Vec<Option<String>>,
    /// Whether rules see each result. The meaning gives only those that they do.
    pub visible: Vec<bool>,
    /// The class of which it zeroes the rest when it writes its first result.
    pub zeroes: Option<usize>,
    /// The target's own operation on its first result whose flags it leaves.
    pub flags: Option<usize>,
    /// For each operand that has several parts, the instruction that describes those.
    pub compounds: Vec<Option<usize>>,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    pub place: Place,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Meaning {
    /// The first terms are the inputs, one for each operand.
    Stated(Body),
    Opaque(String),
}

/// Terms in an order in which they can be computed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Body {
    /// The candidates of each type variable.
    pub types: Vec<Vec<Type>>,
    pub terms: Vec<Term>,
    pub results: Vec<TermId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Term {
    pub kind: TermKind,
    /// Its type variable. Machine values have a class instead, and effects have neither.
    pub ty: Option<usize>,
    /// It is part of the pattern.
    pub matched: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    Value,
    Const,
    Symbol,
    Slot,
    Label,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TermKind {
    Input {
        name: String,
        binding: Binding,
    },
    /// Bits, extended with their sign.
    Literal(i64),
    Transform(Call),
    Operation {
        op: Op,
        operands: Vec<TermId>,
        attributes: TermAttributes,
    },
    /// A result of an instruction, or of an operation that has several.
    Output {
        of: TermId,
        index: usize,
    },
    Undefined,
    /// An expansion into a call of the run-time library.
    Library,
    /// An expansion in Rust.
    Build {
        call: Call,
        emits: Vec<Op>,
    },

    /// `access` is the pattern's term whose memory access it does.
    Instruction {
        index: usize,
        operands: Vec<TermId>,
        access: Option<TermId>,
    },
    /// A constant, symbol or slot, put in a register by its own rule.
    Materialized(TermId),
    Register(usize),
    NoRegister,
    Relocated {
        symbol: TermId,
        relocation: usize,
    },
    /// The address of a constant in memory.
    Pooled(TermId),
    /// A stack slot of [`SCRATCH_BYTES`] that only this result uses.
    Scratch,
    UndefinedIn {
        class: usize,
    },
    Extract {
        whole: TermId,
        class: usize,
        part: usize,
    },
    Sequence {
        class: usize,
        parts: Vec<(usize, TermId)>,
        rest: Rest,
    },
    CopyTo {
        value: TermId,
        class: usize,
    },
}

/// The lanes that the parts of a sequence leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rest {
    Undefined,
    Zero,
    Of(TermId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TermAttributes {
    /// A bit for each condition or ordering. In a result: one bit, or none to keep the root's.
    pub codes: u32,
    /// In a result: the compare or transform that gives the condition.
    pub code_from: Option<TermId>,
    pub narrow: Narrow,
    /// `None` for any address space.
    pub space: Option<u16>,
    pub flags: Flags,
    pub divergent: Option<bool>,
    /// The address of an access is a multiple of its size.
    pub aligned: bool,
}

/// The memory type of an access, or the narrow type of `sext_in`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Narrow {
    /// That of the value.
    #[default]
    Same,
    /// In a pattern, any; in a result, the root's.
    Any,
    Exactly(Type),
}

/// The size of a rule's `scratch`.
pub const SCRATCH_BYTES: u32 = 16;

impl TermKind {
    /// Whether it is an access with the attribute `aligned`.
    pub fn is_aligned(&self) -> bool {
        matches!(self, TermKind::Operation { attributes, .. } if attributes.aligned)
    }

    pub fn op(&self) -> Option<Op> {
        if let TermKind::Operation { op, .. } = *self { Some(op) } else { None }
    }

    /// The terms that it is computed from.
    pub fn inputs(&self) -> Vec<TermId> {
        use TermKind::*;
        match self {
            Transform(call) | Build { call, .. } => {
                call.arguments.iter().map(|argument| argument.1).collect()
            }
            Operation { operands, attributes, .. } => {
                operands.iter().copied().chain(attributes.code_from).collect()
            }
            Instruction { operands, .. } => operands.clone(),
            Output { of: term, .. }
            | Materialized(term)
            | Relocated { symbol: term, .. }
            | Pooled(term)
            | Extract { whole: term, .. }
            | CopyTo { value: term, .. } => vec![*term],
            Sequence { parts, rest, .. } => {
                let rest = if let Rest::Of(whole) = rest { Some(*whole) } else { None };
                parts.iter().map(|part| part.1).chain(rest).collect()
            }
            Input { .. }
            | Literal(_)
            | Undefined
            | Library
            | Register(_)
            | NoRegister
            | Scratch
            | UndefinedIn { .. } => Vec::new(),
        }
    }
}

impl Body {
    /// The candidate types of a term; none if it has no type.
    pub fn types_of(&self, term: TermId) -> &[Type] {
        self.terms[term].ty.map_or(&[], |variable| &self.types[variable])
    }

    /// Each choice of one type for every variable that the pattern's conversions allow.
    pub fn assignments(&self) -> impl Iterator<Item = Vec<Type>> {
        let relations: Vec<(Relation, usize, usize)> = (self.terms.iter())
            .filter(|term| term.matched)
            .filter_map(|term| {
                let TermKind::Operation { op, operands, .. } = &term.kind else { return None };
                let signature = op.signature().filter(|signature| signature.kinds.len() == 2)?;
                let source = signature.operands.iter().position(|&slot| slot == Slot::Var(1))?;
                Some((signature.relation, term.ty?, self.terms[operands[source]].ty?))
            })
            .collect();
        let sizes = self.types.iter().map(Vec::len).collect();
        combinations(sizes)
            .map(|choice| {
                choice
                    .iter()
                    .zip(&self.types)
                    .map(|(&index, types)| types[index])
                    .collect::<Vec<Type>>()
            })
            .filter(move |types| {
                relations
                    .iter()
                    .all(|&(relation, to, from)| relation.admits(types[to], types[from]))
            })
    }
}

/// Every list of indices below `sizes`.
pub fn combinations(sizes: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
    let first = (!sizes.contains(&0)).then(|| vec![0; sizes.len()]);
    std::iter::successors(first, move |current| {
        let position =
            (0..sizes.len()).rfind(|&position| current[position] + 1 < sizes[position])?;
        let mut next = current.clone();
        next[position] += 1;
        next[position + 1..].fill(0);
        Some(next)
    })
}

//! What the fragments around a node ask of it, in TableGen's own fields or in well-known C++.

use crate::cause::{Cause, CauseKind};
use crate::cpp::syntax::{self, Expr, Statement};
use crate::machine::immediates::code_of;
use crate::pattern::idioms::{self, Asked};
use crate::pattern::tree::Node;
use crate::records::Record;

const ORDERINGS: &[(&str, &[&str])] = &[
    ("IsAtomicOrderingMonotonic", &["relaxed"]),
    ("IsAtomicOrderingAcquire", &["acquire"]),
    ("IsAtomicOrderingRelease", &["release"]),
    ("IsAtomicOrderingAcquireRelease", &["acq_rel"]),
    ("IsAtomicOrderingSequentiallyConsistent", &["seq_cst"]),
    ("IsAtomicOrderingAcquireOrStronger", &["acquire", "acq_rel", "seq_cst"]),
    ("IsAtomicOrderingReleaseOrStronger", &["release", "acq_rel", "seq_cst"]),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Extension {
    Any,
    Sign,
    Zero,
}

#[derive(Default)]
pub struct Predicates<'a> {
    /// Those that any operation takes.
    pub attributes: Vec<String>,
    pub extension: Option<Extension>,
    pub truncates: bool,
    pub memory: Option<&'a str>,
    pub memory_lane: Option<&'a str>,
    pub orderings: Option<Vec<&'static str>>,
    /// The bytes of alignment; `Some(0)` for the access's size.
    pub alignment: Option<i64>,
    pub is_unused: bool,
    /// It also moves its address on.
    pub is_indexed: bool,
    /// The outermost fragment that says anything of memory.
    pub access: Option<Record<'a>>,
}

impl<'a> Predicates<'a> {
    /// Adds what it cannot read to `causes`.
    pub fn of(node: &Node<'a>, causes: &mut Vec<Cause>) -> Predicates<'a> {
        let mut all = Predicates::default();
        for fragment in node.fragments.iter().map(|own| own.fragment) {
            all.read_fields(fragment);
            let Some(asked) = idioms::of(fragment) else {
                causes.push(Cause::of(CauseKind::Predicate, fragment));
                continue;
            };
            for asked in asked {
                match (asked, node.opcode()) {
                    (Asked::Nothing, _) | (Asked::Sum, "ADD") => continue,
                    (Asked::Sum | Asked::Attribute("disjoint"), opcode) if opcode != "OR" => {
                        causes.push(Cause::of(CauseKind::Predicate, fragment))
                    }
                    (Asked::Sum, _) => all.add_attribute("disjoint"),
                    (Asked::Attribute(word), _) => all.add_attribute(word),
                    (Asked::Aligned, _) => {
                        (all.alignment, all.access) = (all.alignment.or(Some(0)), Some(fragment))
                    }
                    (Asked::Memory(ty), _) => (all.memory, all.access) = (Some(ty), Some(fragment)),
                    (Asked::Indexed, _) => (all.is_indexed, all.access) = (true, Some(fragment)),
                    (Asked::Space(_), _) => all.access = Some(fragment),
                }
            }
        }
        all
    }

    fn add_attribute(&mut self, word: &str) {
        if !self.attributes.iter().any(|known| known == word) {
            self.attributes.push(word.to_owned());
        }
    }

    fn read_fields(&mut self, fragment: Record<'a>) {
        let extensions = [
            ("IsAnyExtLoad", Extension::Any),
            ("IsSignExtLoad", Extension::Sign),
            ("IsZeroExtLoad", Extension::Zero),
        ];
        let extension = extensions.iter().find(|own| fragment.has(own.0)).map(|own| own.1);
        let [memory, lane] =
            ["MemoryVT", "ScalarMemoryVT"].map(|field| fragment.def(field).map(|ty| ty.name));
        let (alignment, mut is_ordered) = (fragment.int("MinAlignment"), false);
        for (field, named) in ORDERINGS {
            let Some(is_among) = fragment.bit(field) else { continue };
            let known = self
                .orderings
                .get_or_insert(vec!["relaxed", "acquire", "release", "acq_rel", "seq_cst"]);
            known.retain(|ordering| named.contains(ordering) == is_among);
            is_ordered = true;
        }
        let has_spaces = !fragment.get("AddressSpaces").list().is_empty();
        let (truncates, is_unused) = (fragment.has("IsTruncStore"), fragment.has("HasNoUse"));
        if extension.is_some()
            || memory.or(lane).is_some()
            || alignment.is_some()
            || is_ordered
            || has_spaces
            || truncates
            || is_unused
        {
            self.access = Some(fragment);
        }
        (self.extension, self.alignment) =
            (extension.or(self.extension), alignment.max(self.alignment));
        (self.memory, self.memory_lane) = (memory.or(self.memory), lane.or(self.memory_lane));
        (self.truncates, self.is_unused) =
            (self.truncates || truncates, self.is_unused || is_unused);
    }
}

/// Whether a fragment asks more of its root than the shape of its body, and than a low cost.
pub fn asks_anything(fragment: Record) -> bool {
    let mut fields = Predicates::default();
    fields.read_fields(fragment);
    fields.access.is_some()
        || idioms::of(fragment).is_none_or(|all| all.iter().any(|it| !matches!(it, Asked::Nothing)))
}

/// The one float that a leaf's predicate takes.
pub fn exact_float(fragment: Record) -> Option<f64> {
    let body = syntax::body(code_of(fragment)?)?;
    let [Statement::Return(None, Expr::Method(object, method, arguments))] = &body[..] else {
        return None;
    };
    match (&**object, *method, &arguments[..]) {
        (Expr::Name("N" | "Imm"), "isPosZero", []) => Some(0.0),
        (Expr::Name("N" | "Imm"), "isNegZero", []) => Some(-0.0),
        (Expr::Name("N" | "Imm"), "isExactlyValue", [value]) => match value {
            Expr::Float(value) => Some(*value),
            Expr::Unary(sign @ ("+" | "-"), inner) if let Expr::Float(value) = **inner => {
                Some(if *sign == "-" { -value } else { value })
            }
            _ => None,
        },
        _ => None,
    }
}

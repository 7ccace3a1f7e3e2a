//! The cases of a rule: every choice that must be made before its terms can be evaluated.

use isel_core::__private::{Argument, Attributes, Tables};
use isel_core::Target;
use isel_ops::describe::{
    Action, Binding, Description, Narrow, Origin, Rule, TermId, TermKind, combinations,
};
use isel_ops::{Flags, Op, Ordering, Type};

/// Widths without a class, in which an expansion for any width is also checked.
const ODD_WIDTHS: [u32; 3] = [7, 24, 128];

/// A rule that is being checked.
#[derive(Clone, Copy)]
pub struct Subject {
    pub target: &'static Target,
    pub rank: usize,
    pub rule: &'static Rule,
}

/// What is chosen for one term of a pattern.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    /// The index of its condition or ordering.
    pub code: usize,
    pub narrow: Narrow,
    pub space: u16,
    pub flags: Flags,
    /// The value of a constant, or what is known of a symbol or value. Without one, the term
    /// stands for all that the builder can make.
    pub fact: Option<Argument>,
}

#[derive(Clone)]
pub struct Case {
    pub types: Vec<Type>,
    /// One for each term.
    pub choices: Vec<Choice>,
}

fn is_on_one_bit(rule: &Rule, types: &[Type]) -> bool {
    let terms = &rule.body.terms;
    let last = terms[rule.root].kind.inputs().last().and_then(|&operand| terms[operand].ty);
    last.is_some_and(|variable| types[variable] == Type::I1)
}

impl Subject {
    /// The rules that have a result, in the order of their source.
    pub fn all(target: &'static Target) -> Vec<Subject> {
        let mut all: Vec<Subject> = (target.description().rules.iter().enumerate())
            .filter(|(_, rule)| !matches!(rule.action, Action::Unsupported(_)))
            .map(|(rank, rule)| Subject { target, rank, rule })
            .collect();
        all.sort_by_key(|subject| (subject.rule.place.set, subject.rule.place.line));
        all
    }

    pub fn description(self) -> &'static Description {
        self.target.description()
    }

    pub fn tables(self) -> &'static Tables {
        Tables::of(self.target)
    }

    pub fn kind(self, term: TermId) -> &'static TermKind {
        &self.rule.body.terms[term].kind
    }

    /// The terms of the pattern, or else those of the result.
    pub fn terms(self, matched: bool) -> impl Iterator<Item = TermId> {
        let terms = &self.rule.body.terms;
        (0..terms.len()).filter(move |&term| terms[term].matched == matched)
    }

    pub fn type_of(self, case: &Case, term: TermId) -> Type {
        self.rule.body.terms[term].ty.map_or(Type::VOID, |variable| case.types[variable])
    }

    pub fn pointer(self) -> Type {
        self.target.pointer_type(0).unwrap_or(Type::I64)
    }

    pub fn attributes_of(self, op: Op) -> Attributes {
        op.signature().map_or(Attributes::None, |signature| signature.attributes)
    }

    /// Whether its result is written in Rust.
    pub fn is_built(self) -> bool {
        self.terms(false).any(|term| matches!(self.kind(term), TermKind::Build { .. }))
    }

    /// Every combination of types, conditions, orderings, memory types and address spaces that the
    /// pattern matches. None has facts yet.
    pub fn shapes(self) -> Vec<Case> {
        let mut shapes = Vec::new();
        for types in self.assignments() {
            let bare = Case { types, choices: Vec::new() };
            let options: Vec<Vec<Choice>> =
                (0..self.rule.body.terms.len()).map(|term| self.options(&bare, term)).collect();
            shapes.extend(combinations(options.iter().map(Vec::len).collect()).map(|picks| Case {
                types: bare.types.clone(),
                choices: picks.iter().zip(&options).map(|(&pick, own)| own[pick]).collect(),
            }));
        }
        shapes
    }

    fn assignments(self) -> Vec<Vec<Type>> {
        let body = &self.rule.body;
        let mut all: Vec<Vec<Type>> = body.assignments().collect();
        if matches!(self.rule.origin, Origin::Shared | Origin::AnyWidth)
            && self.rule.action == Action::Expand
        {
            all.retain(|types| !is_on_one_bit(self.rule, types) || self.meets_one_bit());
        }
        if self.rule.origin == Origin::AnyWidth
            && let Some(first) = all.first().cloned()
            && let Some(variable) = body.terms[self.kind(self.rule.root).inputs()[0]].ty
        {
            for ty in ODD_WIDTHS.into_iter().filter_map(Type::int) {
                let mut types = first.clone();
                types[variable] = ty;
                all.push(types);
            }
        }
        all
    }

    /// Whether the builder can reach a shared expansion with an `i1`. Memory has no such updates,
    /// and the target may take the operation itself.
    fn meets_one_bit(self) -> bool {
        let TermKind::Operation { op, .. } = *self.kind(self.rule.root) else { return true };
        let takes_it = |rule: &Rule| {
            let terms = &rule.body.terms;
            let is_any = |&term: &TermId| {
                matches!(terms[term].kind, TermKind::Input { binding: Binding::Value, .. })
            };
            let is_same = matches!(&terms[rule.root].kind, TermKind::Operation { op: own, operands, attributes }
                if *own == op && operands.iter().all(is_any) && attributes.flags == Flags::NONE);
            is_same
                && rule.action != Action::Combine
                && rule.guards.is_empty()
                && rule.features.is_empty()
                && rule.body.assignments().any(|types| is_on_one_bit(rule, &types))
        };
        match self.attributes_of(op) {
            Attributes::None => !self.description().rules[..self.rank].iter().any(takes_it),
            attributes => attributes != Attributes::Update,
        }
    }

    fn options(self, case: &Case, term: TermId) -> Vec<Choice> {
        let (TermKind::Operation { op, operands, attributes }, true) =
            (self.kind(term), self.rule.body.terms[term].matched)
        else {
            return vec![Choice::default()];
        };
        let (is_root, is_access) = (term == self.rule.root, self.attributes_of(*op).is_access());
        let plain = 1 << Ordering::Plain as u32;
        // The core never folds an atomic load into its user.
        let codes = match attributes.codes {
            codes if is_access && !is_root && codes & plain != 0 => plain,
            codes => codes.max(1),
        };
        let value = self.type_of(case, if *op == Op::STORE { operands[0] } else { term });
        let narrows = match attributes.narrow {
            Narrow::Any => [Type::I8, Type::I16, Type::I32]
                .into_iter()
                .filter(|&narrow| value.is_int() && narrow < value)
                .map(Narrow::Exactly)
                .chain([Narrow::Same])
                .collect(),
            narrow => vec![narrow],
        };
        let spaces = match attributes.space {
            Some(space) => vec![space],
            None => {
                let address = self.type_of(case, operands[usize::from(*op == Op::STORE)]);
                let pointers = self.tables().pointers.iter();
                pointers.filter(|pointer| pointer.1 == address).map(|pointer| pointer.0).collect()
            }
        };
        // Rust code can see a promise that the pattern does not ask for.
        let mut promises = vec![attributes.flags];
        if is_root && self.is_built() && matches!(*op, Op::SDIV | Op::UDIV) {
            promises.push(attributes.flags | Flags::EXACT);
        }
        let codes: Vec<usize> = (0..32).filter(|code| codes >> code & 1 == 1).collect();
        combinations(vec![codes.len(), narrows.len(), spaces.len(), promises.len()])
            .map(|picks| Choice {
                code: codes[picks[0]],
                narrow: narrows[picks[1]],
                space: spaces[picks[2]],
                flags: promises[picks[3]],
                fact: None,
            })
            .collect()
    }
}

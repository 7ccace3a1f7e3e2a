//! Rules as lists of tests on places in a DAG: one list for each commuted form.

use crate::diagnostics::Diagnostics;
use crate::lower::Lowered;
use crate::lower::effects::folded_terms;
use crate::lower::operation::{all_codes, codes, is_compare};
use crate::machine::Machine;
use isel_ops::describe::{
    Action, Binding, Body, Narrow, Rule, TermAttributes, TermId, TermKind, combinations,
};
use isel_ops::signature::{Effect, Slot};
use isel_ops::{Flags, Op, Type};
use std::collections::HashMap;

pub use isel_ops::describe::Fold;

pub const MAX_COMMUTED_FORMS: usize = 256;

/// A node holds this many operands itself. Only in such nodes does the builder move constants right.
pub const INLINE_OPERANDS: usize = 3;

/// A place below the root, as an index into [`Paths`]. The root is 0.
pub type Path = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hop {
    pub parent: Path,
    pub operand: usize,
    /// The parent has too many operands to hold them itself.
    pub pooled: bool,
}

#[derive(Default)]
pub struct Paths {
    hops: Vec<Hop>,
    index: HashMap<Hop, Path>,
}

impl Paths {
    fn child(&mut self, hop: Hop) -> Path {
        *self.index.entry(hop).or_insert_with(|| {
            self.hops.push(hop);
            self.hops.len()
        })
    }

    /// The hop to each path after the root. Parents come first.
    pub fn hops(&self) -> &[Hop] {
        &self.hops
    }

    /// `None` for the root.
    pub fn hop(&self, path: Path) -> Option<Hop> {
        path.checked_sub(1).map(|index| self.hops[index])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    Op,
    Type,
    Constant,
    Cond,
    Ordering,
    Narrow,
    /// The memory type of an access that extends or truncates, else `VOID`.
    Memory,
    Space,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub path: Path,
    pub property: Property,
}

/// A property must have one of these values, which are in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    pub key: Key,
    pub values: Vec<i64>,
}

/// One way in which a rule's pattern can lie on a DAG.
#[derive(Clone)]
pub struct Form {
    /// Its rule's rank.
    pub rule: usize,
    /// Parents come before their operands.
    pub tests: Vec<Test>,
    /// Where each term of the pattern first occurs.
    pub places: Vec<Option<Path>>,
    /// The operations whose first two operands are exchanged.
    pub swapped: Vec<TermId>,
    pub same: Vec<(Path, Path)>,
    pub same_type: Vec<(Path, Path)>,
    /// Flags that must be set, or for `false`, clear.
    pub flags: Vec<(Path, Flags, bool)>,
    pub folds: Vec<(Path, Fold)>,
}

impl Form {
    pub fn root_op(&self) -> Op {
        Op::from_index(self.tests[0].values[0] as usize)
    }

    pub fn moves_load(&self) -> bool {
        self.folds.iter().any(|fold| fold.1 == Fold::Moved)
    }
}

pub fn intersects(a: &[i64], b: &[i64]) -> bool {
    a.iter().any(|value| b.contains(value))
}

/// Whether no test of one list contradicts a test of the other.
pub fn compatible(a: &[Test], b: &[Test]) -> bool {
    a.iter().all(|x| b.iter().all(|y| x.key != y.key || intersects(&x.values, &y.values)))
}

/// The operation of a pattern's term; `None` if it matches anything.
pub fn op_of(kind: &TermKind) -> Option<Op> {
    match kind {
        TermKind::Operation { op, .. } => Some(*op),
        TermKind::Literal(_)
        | TermKind::Transform(_)
        | TermKind::Input { binding: Binding::Const, .. } => Some(Op::CONST),
        TermKind::Input { binding: Binding::Symbol, .. } => Some(Op::SYMBOL),
        TermKind::Input { binding: Binding::Slot, .. } => Some(Op::SLOT),
        TermKind::Undefined => Some(Op::UNDEF),
        _ => None,
    }
}

/// How many nodes a pattern covers: its operations, constants, symbols and slots.
pub fn size(rule: &Rule) -> usize {
    rule.body.terms.iter().filter(|term| term.matched && op_of(&term.kind).is_some()).count()
}

/// What each term needs before it is folded.
pub fn folds(machine: &Machine, rule: &Rule) -> Vec<Fold> {
    let body = &rule.body;
    let mut folds = vec![Fold::Free; body.terms.len()];
    if rule.action != Action::Select {
        return folds;
    }
    let folded = folded_terms(body, rule.root);
    let shape = |term: TermId| machine.shape(op_of(&body.terms[term].kind).unwrap_or(Op::CONST));
    // Compares and addresses cost nothing extra wherever they are repeated.
    let mut is_free = vec![false; body.terms.len()];
    for &term in folded.iter().rev() {
        is_free[term] |= matches!(shape(term).results, [Slot::Bool | Slot::Fixed(Type::FLAGS)]);
        for (operand, slot) in body.terms[term].kind.inputs().into_iter().zip(shape(term).operands)
        {
            is_free[operand] = is_free[term] || matches!(slot, Slot::Bool | Slot::Pointer);
        }
    }
    let is_long =
        body.terms.iter().filter(|term| matches!(term.kind, TermKind::Instruction { .. })).count()
            > 1;
    for &term in folded.iter().filter(|&&term| term != rule.root) {
        let traits = shape(term).traits;
        folds[term] = match traits.effect {
            Effect::Reads => Fold::Moved,
            _ if body.terms[term]
                .kind
                .inputs()
                .iter()
                .any(|&operand| folds[operand] >= Fold::Unshared) =>
            {
                Fold::Unshared
            }
            _ if traits.costly => Fold::Sole,
            _ if is_free[term] => Fold::Free,
            _ if is_long => Fold::Sole,
            _ => Fold::Near,
        };
    }
    folds
}

/// The distinct commuted forms of a rule. Constants and their splats are on the right, so those operands stay.
pub fn forms(
    machine: &Machine,
    paths: &mut Paths,
    rank: usize,
    lowered: &Lowered,
    diagnostics: &mut Diagnostics,
) -> Vec<Form> {
    let (rule, body) = (&lowered.rule, &lowered.rule.body);
    let is_constant = |term: TermId| {
        let lane = match &body.terms[term].kind {
            TermKind::Operation { op: Op::SPLAT, operands, .. } => operands[0],
            _ => term,
        };
        op_of(&body.terms[lane].kind) == Some(Op::CONST)
    };
    let uses = |term: TermId| {
        body.terms
            .iter()
            .filter(|user| user.matched)
            .flat_map(|user| user.kind.inputs())
            .filter(|&input| input == term)
            .count()
    };
    let mut tested: Vec<TermId> =
        rule.guards.iter().flat_map(|guard| guard_terms(body, guard)).collect();
    tested.retain(|&term| body.terms[term].matched);
    let is_plain = |term: TermId| {
        op_of(&body.terms[term].kind).is_none() && uses(term) == 1 && !tested.contains(&term)
    };
    let (mut always, mut either) = (Vec::new(), Vec::new());
    for (term, operation) in body.terms.iter().enumerate().filter(|(_, term)| term.matched) {
        if let TermKind::Operation { op, operands, .. } = &operation.kind
            && machine.shape(*op).traits.commutative
        {
            let (left, right) = (operands[0], operands[1]);
            let is_ordered = operands.len() <= INLINE_OPERANDS;
            match (is_ordered && is_constant(left), is_ordered && is_constant(right)) {
                (true, false) => always.push(term),
                (false, false) if left != right && !(is_plain(left) && is_plain(right)) => {
                    either.push(term)
                }
                _ => {}
            }
        }
    }
    if either.len() > MAX_COMMUTED_FORMS.ilog2() as usize {
        diagnostics
            .report(lowered.problem(format!(
                "this pattern has more than {MAX_COMMUTED_FORMS} commuted forms; split it into smaller rules"
            )));
        either.clear();
    }
    let folds = folds(machine, rule);
    let mut forms: Vec<Form> = Vec::new();
    for choice in combinations(vec![2; either.len()]) {
        let swapped = always
            .iter()
            .chain(either.iter().zip(choice).filter(|pair| pair.1 == 1).map(|pair| pair.0))
            .copied()
            .collect();
        let form = Form {
            rule: rank,
            tests: Vec::new(),
            places: vec![None; body.terms.len()],
            swapped,
            same: Vec::new(),
            same_type: Vec::new(),
            flags: Vec::new(),
            folds: Vec::new(),
        };
        let mut walk = Walk { machine, paths, body, folds: &folds, form, known_types: Vec::new() };
        walk.visit(rule.root, 0, None);
        let form = walk.form;
        let is_twin = |other: &Form| {
            (&other.tests, &other.same, &other.same_type, &other.flags, &other.folds)
                == (&form.tests, &form.same, &form.same_type, &form.flags, &form.folds)
                && tested.iter().all(|&term| other.places[term] == form.places[term])
        };
        if !forms.iter().any(is_twin) {
            forms.push(form);
        }
    }
    forms
}

/// The terms that a guard reads, directly or through transforms.
pub fn guard_terms(body: &Body, guard: &isel_ops::describe::Guard) -> Vec<TermId> {
    let mut terms = match guard {
        isel_ops::describe::Guard::Rust(call) => {
            call.arguments.iter().map(|argument| argument.1).collect()
        }
        isel_ops::describe::Guard::Fits { term, .. } => vec![*term],
    };
    let mut next = 0;
    while let Some(&term) = terms.get(next) {
        if !body.terms[term].matched {
            terms.extend(body.terms[term].kind.inputs());
        }
        next += 1;
    }
    terms
}

struct Walk<'a> {
    machine: &'a Machine<'a>,
    paths: &'a mut Paths,
    body: &'a Body,
    folds: &'a [Fold],
    form: Form,
    /// The type variables that have been tested, and where.
    known_types: Vec<(usize, Path)>,
}

impl Walk<'_> {
    fn test(&mut self, path: Path, property: Property, values: impl IntoIterator<Item = i64>) {
        self.form
            .tests
            .push(Test { key: Key { path, property }, values: values.into_iter().collect() });
    }

    /// `implied` is what the parent's signature says of this operand, if its type follows from that.
    fn visit(&mut self, term: TermId, path: Path, implied: Option<Slot>) {
        if let Some(first) = self.form.places[term] {
            return self.form.same.push((first, path));
        }
        self.form.places[term] = Some(path);
        let kind = &self.body.terms[term].kind;
        let op = op_of(kind);
        let is_always = matches!(implied, Some(Slot::Immediate(_) | Slot::Symbol));
        if let Some(op) = op.filter(|_| !is_always) {
            self.test(path, Property::Op, [op.index() as i64]);
        }
        let result_slot = op.and_then(|op| self.machine.shape(op).results.first().copied());
        let is_fixed = matches!(op, Some(Op::SYMBOL | Op::SLOT))
            || result_slot.is_some_and(|slot| !matches!(slot, Slot::Var(_)));
        if implied.is_none() && !is_fixed {
            self.test_type(term, path);
        }
        if self.folds[term] != Fold::Free {
            self.form.folds.push((path, self.folds[term]));
        }
        match kind {
            TermKind::Literal(value) => self.test(path, Property::Constant, [*value]),
            TermKind::Operation { op, operands, attributes } => {
                self.test_attributes(*op, path, attributes);
                let shape = self.machine.shape(*op);
                let mut seen: Vec<Slot> = shape.results.iter().take(1).copied().collect();
                for (position, &slot) in shape.operands.iter().enumerate() {
                    let source = if position < 2 && self.form.swapped.contains(&term) {
                        1 - position
                    } else {
                        position
                    };
                    let child = self.paths.child(Hop {
                        parent: path,
                        operand: position,
                        pooled: operands.len() > INLINE_OPERANDS,
                    });
                    let follows = !matches!(slot, Slot::Var(_)) || seen.contains(&slot);
                    seen.push(slot);
                    self.visit(operands[source], child, follows.then_some(slot));
                }
            }
            _ => {}
        }
    }

    fn test_type(&mut self, term: TermId, path: Path) {
        let Some(variable) = self.body.terms[term].ty else { return };
        let types = &self.body.types[variable];
        // Two places with one type variable that no operation ties together.
        if let Some(&(_, first)) =
            self.known_types.iter().find(|known| known.0 == variable && types.len() > 1)
        {
            self.form.same_type.push((first, path));
        }
        self.known_types.push((variable, path));
        self.test(path, Property::Type, types.iter().map(|ty| ty.to_raw() as i64));
    }

    fn test_attributes(&mut self, op: Op, path: Path, attributes: &TermAttributes) {
        let kind = self.machine.shape(op).traits.attributes;
        let property = if kind.is_access() { Property::Memory } else { Property::Narrow };
        match attributes.narrow {
            Narrow::Exactly(ty) => self.test(path, property, [ty.to_raw() as i64]),
            Narrow::Same if kind.is_access() => {
                self.test(path, property, [Type::VOID.to_raw() as i64])
            }
            _ => {}
        }
        if let Some(space) =
            attributes.space.filter(|_| kind.is_access() && self.machine.pointers.len() > 1)
        {
            self.test(path, Property::Space, [space as i64]);
        }
        if attributes.codes != all_codes(kind) {
            self.test(
                path,
                if is_compare(kind) { Property::Cond } else { Property::Ordering },
                codes(attributes.codes).map(|code| code as i64),
            );
        }
        if attributes.flags != Flags::NONE {
            self.form.flags.push((path, attributes.flags, true));
        }
        if let Some(divergent) = attributes.divergent {
            self.form.flags.push((path, Flags::DIVERGENT, divergent));
        }
    }
}

//! Writes a decision tree as a program.

use crate::numbering::Numbering;
use isel_byte_table::Encode;
use isel_byte_table::opcodes::*;
use isel_compiler::export::{Check, Export, Fold, Form, Key, Path, Property, Step, Tree};

/// The code of each predicate, and how many arguments it has.
pub type Predicates = Numbering<(String, usize)>;

const ROOT: Path = 0;

/// What the interpreter's state is at a place in the program.
#[derive(Clone)]
struct State {
    cursor: Path,
    recorded: Vec<Path>,
    scopes: usize,
}

struct Encoder<'a> {
    export: &'a Export,
    predicates: &'a mut Predicates,
    bytes: Vec<u8>,
}

/// The bytes, and the index on the root's operation.
pub fn encode(export: &Export, predicates: &mut Predicates) -> (Vec<u8>, Vec<u32>) {
    let [Step::Switch { key: Key { path: ROOT, property: Property::Op }, arms }] = &export.tree[..]
    else {
        panic!("a tree starts with one switch on the root's operation");
    };
    // No program starts at 0.
    let (mut encoder, mut roots) = (Encoder { export, predicates, bytes: vec![0] }, Vec::new());
    for (operations, tree) in arms {
        for &op in operations {
            roots.resize(roots.len().max(op as usize + 1), 0);
            roots[op as usize] = encoder.bytes.len() as u32;
        }
        encoder.sequence(tree, State { cursor: ROOT, recorded: vec![ROOT], scopes: 0 });
    }
    (encoder.bytes, roots)
}

impl Encoder<'_> {
    fn sequence(&mut self, steps: &Tree, state: State) {
        let (last, earlier) = steps.split_last().expect("each arm leads to a rule");
        if !earlier.is_empty() {
            assert!(state.scopes < SLOTS, "the scopes nest too deeply");
            self.bytes.push(SCOPE);
            for step in earlier {
                let skip = self.bytes.open_skip();
                self.step(step, State { scopes: state.scopes + 1, ..state.clone() });
                self.bytes.close_skip(skip);
            }
            self.bytes.open_skip();
        }
        self.step(last, state);
    }

    fn step(&mut self, step: &Step, mut state: State) {
        let export = self.export;
        match step {
            Step::Accept(form) => {
                self.accept(export.forms[*form].as_ref().expect("it is in the tree"), &mut state)
            }
            Step::Switch { key, arms } => self.switch(*key, arms, state),
        }
    }

    fn switch(&mut self, key: Key, arms: &[(Vec<i64>, Tree)], mut state: State) {
        let (check, switch) = match key.property {
            Property::Op => (CHECK_OPCODE, SWITCH_OPCODE),
            Property::Type => (CHECK_TYPE, SWITCH_TYPE),
            Property::Constant => (CHECK_INTEGER, SWITCH_INTEGER),
            Property::Cond | Property::Ordering => (CHECK_CODE, SWITCH_CODE),
            Property::Memory => (CHECK_MEMORY, SWITCH_MEMORY),
            Property::Narrow => (CHECK_NARROW, SWITCH_NARROW),
            Property::Space => (CHECK_SPACE, SWITCH_SPACE),
        };
        let subject = self.approach(key, &mut state);
        let cases = |values: &[i64]| match key.property {
            Property::Cond | Property::Ordering => vec![values.iter().map(|code| 1 << code).sum()],
            _ => values.to_vec(),
        };
        let cases: Vec<Vec<i64>> = arms.iter().map(|arm| cases(&arm.0)).collect();
        if let [only] = cases.concat()[..] {
            self.bytes.push(check + subject);
            self.value(key.property, only);
            return self.sequence(&arms[0].1, state);
        }
        self.bytes.push(switch + subject);
        self.bytes.small(cases.concat().len());
        let mut skips = vec![Vec::new(); arms.len()];
        for (arm, values) in cases.iter().enumerate() {
            for &value in values {
                self.value(key.property, value);
                skips[arm].push(self.bytes.open_skip());
            }
        }
        for ((_, tree), skips) in arms.iter().zip(skips) {
            skips.into_iter().for_each(|skip| self.bytes.close_skip(skip));
            self.sequence(tree, state.clone());
        }
    }

    fn value(&mut self, property: Property, value: i64) {
        match property {
            Property::Op => self.bytes.extend((value as u16).to_le_bytes()),
            Property::Constant => self.bytes.signed(value),
            _ => self.bytes.extend((value as u32).to_le_bytes()),
        }
    }

    /// Brings the cursor to the node of a test or to its parent. Gives what that adds to the
    /// test's opcode.
    fn approach(&mut self, key: Key, state: &mut State) -> u8 {
        if key.path == state.cursor {
            return 0;
        }
        let has_child_form =
            matches!(key.property, Property::Op | Property::Type | Property::Constant);
        let hop = key.path.checked_sub(1).map(|index| self.export.hops[index]);
        let Some(hop) = hop.filter(|hop| has_child_form && !hop.pooled) else {
            self.move_to(key.path, state);
            return 0;
        };
        self.move_to(hop.parent, state);
        if key.property == Property::Op {
            state.cursor = key.path;
            state.record(key.path);
        }
        1 + hop.operand as u8
    }

    fn move_to(&mut self, path: Path, state: &mut State) {
        if state.cursor != path {
            let slot = self.slot(path, state);
            self.bytes.extend([MOVE_TO, slot]);
            state.cursor = path;
        }
    }

    /// Records a node, unless it is recorded already.
    fn slot(&mut self, path: Path, state: &mut State) -> u8 {
        if let Some(slot) = state.recorded.iter().position(|&known| known == path) {
            return slot as u8;
        }
        let hop = self.export.hops[path - 1];
        let compact = if hop.pooled { 3..8 } else { 0..3 };
        if hop.parent == state.cursor && compact.contains(&hop.operand) {
            self.bytes.push(RECORD_CHILD + hop.operand as u8);
        } else {
            let parent = self.slot(hop.parent, state);
            self.bytes.extend([if hop.pooled { RECORD_POOLED } else { RECORD_OPERAND }, parent]);
            self.bytes.small(hop.operand);
        }
        state.record(path)
    }

    fn slots(&mut self, paths: &[Path], state: &mut State) -> Vec<u8> {
        paths.iter().map(|&path| self.slot(path, state)).collect()
    }

    fn accept(&mut self, form: &Form, state: &mut State) {
        for check in &form.checks {
            let (opcode, number, paths) = match *check {
                Check::Features(0, bits) if let Ok(bits) = u64::try_from(bits) => {
                    (CHECK_FEATURES, Some(bits), vec![])
                }
                // As all are in LLVM, later features are numbered predicates.
                Check::Features(word, bits) => {
                    let number = self.predicates.of((format!("m.has_features({word}, {bits})"), 0));
                    (CHECK_PREDICATE, Some(number as u64), vec![])
                }
                Check::Same(a, b) => (CHECK_SAME, None, vec![a, b]),
                Check::Fold(path, Fold::Free | Fold::Near) => (CHECK_NEAR, None, vec![path]),
                Check::Fold(path, Fold::Sole) => (CHECK_SOLE, None, vec![path]),
                Check::Fold(path, Fold::Unshared) => (CHECK_UNSHARED, None, vec![path]),
                Check::Fold(path, Fold::Moved) => (CHECK_MOVABLE, None, vec![path]),
                Check::Predicate(ref code, ref paths) => {
                    let number = self.predicates.of((code.clone(), paths.len()));
                    (CHECK_PREDICATE, Some(number as u64), paths.clone())
                }
            };
            let slots = self.slots(&paths, state);
            self.bytes.push(opcode);
            number.into_iter().for_each(|number| self.bytes.number(number));
            self.bytes.extend(slots);
        }
        let slots = self.slots(&form.captures, state);
        self.bytes.push(ACCEPT);
        self.bytes.number(form.rule as u64);
        self.bytes.small(slots.len());
        self.bytes.extend(slots);
    }
}

impl State {
    fn record(&mut self, path: Path) -> u8 {
        assert!(self.recorded.len() < SLOTS, "a pattern has too many nodes");
        self.recorded.push(path);
        self.recorded.len() as u8 - 1
    }
}

//! A tail is a part of the decision tree that leads to one form only. In a large target, many are
//! equal but for their nodes, their operations, their literals and their rule, and can share a function.

use crate::forms::{Key, Path, Property};
use crate::program::Program;
use crate::tree::Step;
use isel_ops::Op;
use std::cell::RefCell;

/// The end of a pattern with this many operations is seldom reached, so a call there costs little.
const SELDOM_REACHED: usize = 3;

pub type Tests<'t> = Vec<(Key, &'t [i64])>;

/// The tests and the form of a step, if it is a tail that can afford a call.
pub fn of<'t>(program: &Program, mut step: &'t Step) -> Option<(Tests<'t>, usize)> {
    let mut tests = Vec::new();
    loop {
        match step {
            Step::Switch { key, arms } => {
                let [(values, tree)] = &arms[..] else { return None };
                let [next] = &tree[..] else { return None };
                tests.push((*key, &values[..]));
                step = next;
            }
            &Step::Accept(form) => {
                let all = program.forms[form].tests.iter();
                let operations = all.filter(|test| opens_operation(test.key, &test.values)).count();
                // The tests of the root lie on the way of all its forms.
                let is_below_root = tests.first().is_none_or(|test| test.0.path != 0);
                return (operations >= SELDOM_REACHED && is_below_root).then_some((tests, form));
            }
        }
    }
}

pub fn opens_operation(key: Key, values: &[i64]) -> bool {
    key.property == Property::Op
        && !matches!(Op::from_index(values[0] as usize), Op::CONST | Op::SYMBOL | Op::SLOT)
}

/// How a function of its own reaches nodes: as parameters `a0`, `a1` and so on, or as operands of
/// the nodes whose operations it tests.
pub struct Nodes<'p> {
    program: &'p Program<'p>,
    opened: Vec<Path>,
    parameters: RefCell<Vec<Path>>,
}

impl<'p> Nodes<'p> {
    pub fn new(program: &'p Program, tests: &Tests) -> Nodes<'p> {
        let opened = tests.iter().filter(|test| test.0.property == Property::Op);
        let opened = opened.map(|test| test.0.path).collect();
        Nodes { program, opened, parameters: RefCell::default() }
    }

    pub fn spell(&self, path: Path) -> String {
        let hop = self.program.paths.hop(path);
        if let Some(hop) = hop.filter(|hop| self.opened.contains(&hop.parent)) {
            let method = if hop.pooled { "pooled_operand" } else { "operand" };
            return format!("m.{method}({}, {})", self.spell(hop.parent), hop.operand);
        }
        let mut parameters = self.parameters.borrow_mut();
        let position = parameters.iter().position(|&known| known == path).unwrap_or_else(|| {
            parameters.push(path);
            parameters.len() - 1
        });
        format!("a{position}")
    }

    pub fn into_parameters(self) -> Vec<Path> {
        self.parameters.into_inner()
    }
}

//! Changes to a decision tree that keep its answers, and shorten the way to the commonest ones.

use crate::forms::{Key, Path, Property};
use crate::program::Program;
use crate::tree::{Arm, Step, Tree};
use isel_ops::{Features, Op, Ordering, Type};
use std::collections::BTreeMap;
use std::ops::BitAnd;

const ROOT_TYPE: Key = Key { path: 0, property: Property::Type };

/// How many forms may stand twice for the sake of one operation's first jump.
const MAX_REPEATED: usize = 8;

/// The steps for each operation at the root.
pub fn by_operation(tree: &Tree) -> BTreeMap<usize, Tree> {
    let mut found = BTreeMap::<usize, Tree>::new();
    for step in tree {
        let Step::Switch { arms, .. } = step else { unreachable!("each form tests its root") };
        for (values, steps) in arms {
            values
                .iter()
                .for_each(|&op| found.entry(op as usize).or_default().extend_from_slice(steps));
        }
    }
    found
}

/// The tree for a root of none of [`Type::ROOTS`], and for one of each, if they are small enough.
pub fn by_type(tree: &Tree) -> Option<[Tree; 3]> {
    let [first, second] = Type::ROOTS;
    let trees = [None, Some(first), Some(second)].map(|ty| for_type(tree, ty));
    (trees.iter().map(count_forms).sum::<usize>()
        <= count_forms(tree) + MAX_REPEATED.min(count_forms(tree)))
    .then_some(trees)
}

fn for_type(tree: &Tree, ty: Option<Type>) -> Tree {
    let mut steps = Vec::new();
    for step in tree {
        match (step, ty) {
            (Step::Accept(_), _) => steps.push(step.clone()),
            (Step::Switch { key: ROOT_TYPE, arms }, Some(known)) => {
                let taken = arms.iter().filter(|arm| arm.0.contains(&known.to_raw().into()));
                steps.extend(taken.flat_map(|arm| for_type(&arm.1, ty)))
            }
            (&Step::Switch { key, ref arms }, _) => {
                let is_possible = |&value: &i64| {
                    key != ROOT_TYPE || !Type::ROOTS.contains(&Type::from_raw(value as u32))
                };
                let arms = arms.iter().map(|(values, steps)| {
                    (
                        Vec::from_iter(values.iter().copied().filter(is_possible)),
                        for_type(steps, ty),
                    )
                });
                let arms: Vec<_> =
                    arms.filter(|arm| !arm.0.is_empty() && !arm.1.is_empty()).collect();
                steps.extend((!arms.is_empty()).then_some(Step::Switch { key, arms }))
            }
        }
    }
    steps
}

fn count_forms(tree: &Tree) -> usize {
    let count = |step: &Step| match step {
        Step::Accept(_) => 1,
        Step::Switch { arms, .. } => arms.iter().map(|arm| count_forms(&arm.1)).sum(),
    };
    tree.iter().map(count).sum()
}

/// Those that each form of these steps needs.
pub fn common_features(program: &Program, steps: &[Step]) -> Features {
    let of_step = |step: &Step| match step {
        Step::Accept(form) => Some(program.rule_of(*form).rule.features),
        Step::Switch { arms, .. } => {
            arms.iter().map(|arm| common_features(program, &arm.1)).reduce(BitAnd::bitand)
        }
    };
    steps.iter().filter_map(of_step).reduce(BitAnd::bitand).unwrap_or(Features::NONE)
}

/// The arms of a switch on many orderings: that of plain accesses, and the others.
pub fn plain_and_atomic(key: Key, arms: &[Arm]) -> Option<[Vec<Arm>; 2]> {
    if key.property != Property::Ordering || arms.len() < 3 {
        return None;
    }
    let (plain, atomic): (Vec<_>, Vec<_>) =
        arms.iter().cloned().partition(|arm| arm.0.contains(&(Ordering::Plain as i64)));
    (!plain.is_empty()).then_some([plain, atomic])
}

fn opens_operand(step: &Step) -> bool {
    matches!(step, Step::Switch { key: Key { property: Property::Op, .. }, .. })
}

/// Constants are so common that a test for the other operations had better leave them out. So
/// where switches on operations follow each other, each constant's arm becomes a step of its own.
pub fn with_constants_apart(tree: &Tree) -> Tree {
    let mut steps = Vec::new();
    for (index, mut step) in tree.iter().cloned().enumerate() {
        let follows_one = steps.last().is_some_and(|last| rare_operations(last).is_some());
        let has_neighbour = follows_one || tree.get(index + 1).is_some_and(opens_operand);
        if opens_operand(&step)
            && let Step::Switch { key, ref mut arms } = step
            && let Some(at) = arms.iter().position(|arm| arm.0 == [Op::CONST.index() as i64])
            && has_neighbour
            && arms.len() > 1
        {
            let constant = Step::Switch { key, arms: vec![arms.remove(at)] };
            steps.extend(if follows_one { [step, constant] } else { [constant, step] });
        } else {
            steps.push(step);
        }
    }
    steps
}

/// For a step that looks only for operations other than constants: its node, and those as a mask.
pub fn rare_operations(step: &Step) -> Option<(Path, u64)> {
    let Step::Switch { key: Key { path, property: Property::Op }, arms } = step else {
        return None;
    };
    let values = || arms.iter().flat_map(|arm| &arm.0);
    values()
        .all(|&op| op != Op::CONST.index() as i64)
        .then(|| (*path, values().fold(0, |mask, op| mask | 1 << (op % 64))))
}

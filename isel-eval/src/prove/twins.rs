//! The lanes of a vector mostly pose one question, each on other bits. It needs only one answer.

use super::terms::{Node, Term, Terms};
use crate::rules::ledger::Ledger;
use crate::rules::logic::Logic;
use isel_ops::meaning::Domain;
use rustc_hash::{FxHashMap, FxHashSet};

/// Has a solution exactly if [`Ledger::is_wrong`] does.
pub fn is_wrong(terms: &mut Terms, ledger: &Ledger<Term>) -> Term {
    let (mut seen, mut any) = (FxHashSet::default(), terms.truth(false));
    for mismatch in &ledger.mismatches {
        if shape(terms, [ledger.applies, mismatch.occurs]).is_none_or(|shape| seen.insert(shape)) {
            any = terms.either(&any, &mismatch.occurs);
        }
    }
    terms.both(&ledger.applies, &any)
}

/// The graph below some terms, with its nodes numbered afresh and its inputs left nameless.
/// `None` if two inputs have bits in common.
fn shape(terms: &Terms, roots: [Term; 2]) -> Option<Vec<(Option<Node>, u32)>> {
    let (mut order, mut numbers, mut inputs) = (Vec::new(), FxHashMap::default(), Vec::new());
    let mut number = |term: Term, order: &mut Vec<Term>| {
        *numbers.entry(term).or_insert_with(|| {
            order.push(term);
            Term(order.len() - 1)
        })
    };
    roots.into_iter().for_each(|root| _ = number(root, &mut order));
    let mut shape = Vec::new();
    while let Some(&term) = order.get(shape.len()) {
        let (node, width) = (terms.node(term), terms.width(&term));
        let input = match *node {
            Node::Unknown(_) => Some((term, 0)),
            Node::Slice(whole, start) if matches!(terms.node(whole), Node::Unknown(_)) => {
                Some((whole, start))
            }
            _ => None,
        };
        inputs.extend(input.map(|(whole, start)| (whole, start, start + width)));
        shape.push((
            input.is_none().then(|| node.map(|operand| number(operand, &mut order))),
            width,
        ));
    }
    inputs.sort_unstable();
    inputs.is_sorted_by(|a, b| a.0 != b.0 || a.2 <= b.1).then_some(shape)
}

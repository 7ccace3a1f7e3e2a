//! Reads from the patterns what LLVM says only in C++: which integers are legal, and the types of
//! addresses and of truth values.

use super::Pattern;
use super::idioms::{self, Asked};
use super::infer::Inference;
use super::tree::Node;
use crate::machine::Facts;
use crate::own::Own;
use isel_ops::Type;
use std::collections::BTreeMap;

#[derive(Default)]
struct Votes(BTreeMap<Type, usize>);

impl Votes {
    fn add(&mut self, node: &Node) {
        let ty = node.ty().and_then(|ty| ty.own()).filter(|ty| ty.is_int());
        ty.into_iter().for_each(|ty| *self.0.entry(ty).or_default() += 1);
    }

    fn winner(&self, among: &[Type]) -> Option<Type> {
        self.0
            .iter()
            .filter(|vote| among.contains(vote.0))
            .max_by_key(|vote| vote.1)
            .map(|vote| *vote.0)
    }
}

/// The address of an access.
pub fn address<'n, 'a>(node: &'n Node<'a>) -> Option<&'n Node<'a>> {
    match node.opcode() {
        "STORE" | "ATOMIC_STORE" => node.children.get(1),
        "ATOMIC_FENCE" => None,
        opcode => {
            node.children.first().filter(|_| opcode == "LOAD" || opcode.starts_with("ATOMIC_"))
        }
    }
}

/// The address spaces that an access is limited to, if it is.
pub fn spaces(node: &Node) -> Option<Vec<u16>> {
    let lists = node
        .fragments
        .iter()
        .map(|own| own.fragment.get("AddressSpaces").list())
        .filter(|it| !it.is_empty());
    let lists = lists
        .map(|list| Vec::from_iter(list.iter().filter_map(|it| u16::try_from(it.int()?).ok())));
    let asked = node.fragments.iter().filter_map(|own| idioms::of(own.fragment)).flatten();
    let asked = asked
        .filter_map(|asked| if let Asked::Space(space) = asked { Some(vec![space]) } else { None });
    lists
        .chain(asked)
        .reduce(|all, next| all.into_iter().filter(|space| next.contains(space)).collect())
}

/// `None` if no class holds an integer.
pub fn read<'a>(
    patterns: &[Pattern<'a>],
    inference: &Inference<'a, '_>,
    own: &Own,
) -> Option<Facts> {
    let (mut computed, mut truths, mut addresses) =
        (Votes::default(), Votes::default(), BTreeMap::<u16, Votes>::new());
    for alternative in
        patterns.iter().filter_map(|pattern| pattern.alternatives.as_ref().ok()?.first())
    {
        let mut alternative = alternative.clone();
        if inference.run(&mut alternative).is_err() {
            continue;
        } else if matches!(alternative.source.opcode(), "ADD" | "SUB" | "AND" | "OR" | "XOR") {
            computed.add(&alternative.source);
        }
        for node in alternative.source.walk() {
            match (node.opcode(), node.children.first(), address(node)) {
                ("SETCC", ..) => truths.add(node),
                ("SELECT" | "BRCOND", Some(condition), _) => truths.add(condition),
                (.., Some(address)) => {
                    for space in spaces(node).unwrap_or(vec![0]) {
                        addresses.entry(space).or_default().add(address);
                    }
                }
                _ => {}
            }
        }
    }
    let held = || inference.legal.iter().filter_map(|ty| ty.own()).filter(|ty| ty.is_int());
    let mut integers: Vec<Type> = held().filter(|ty| computed.0.contains_key(ty)).collect();
    if integers.iter().all(|ty| ty.bits() < 8) {
        integers = held().collect();
    }
    integers.sort();
    let words: Vec<Type> = integers.iter().copied().filter(|ty| ty.bits() >= 8).collect();
    let (narrowest, widest) = (*words.first()?, *words.last()?);
    addresses.entry(0).or_default();
    let mut pointers = BTreeMap::from_iter(
        addresses.iter().map(|(&space, votes)| (space, votes.winner(&words).unwrap_or(widest))),
    );
    pointers.extend(
        own.pointers
            .iter()
            .filter_map(|(space, ty)| Some((u16::try_from(*space).ok()?, Type::from_name(ty)?))),
    );
    let stated = own.boolean.as_deref().and_then(Type::from_name);
    let bit = integers.contains(&Type::I1).then_some(Type::I1);
    Some(Facts {
        boolean: stated.or(bit).or(truths.winner(&integers)).unwrap_or(narrowest),
        integers,
        pointers,
    })
}

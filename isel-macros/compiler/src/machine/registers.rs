//! Register classes, and what follows from their members and parts.

use super::facts::MAX_REGISTER_BITS;
use super::tuples::Shape;
use super::{Machine, Register, Source, bounded, distinct, plain_type};
use crate::diagnostics::{Outcome, Problem, fail};
use crate::syntax::{Contents, ItemKind, Name, Tuple};
use isel_ops::{Features, Type};
use proc_macro2::Span;
use std::collections::BTreeSet;

/// Registers are numbered in 16 bits.
const MAX_REGISTERS: usize = u16::MAX as usize;

#[derive(Default)]
pub struct Class {
    pub types: Vec<Type>,
    pub bits: u32,
    /// Empty if they are not listed.
    pub registers: BTreeSet<usize>,
    /// The same, in the order of the list.
    pub order: Vec<usize>,
    /// Each subregister index, with the class of that part.
    pub parts: Vec<(usize, usize)>,
    /// LLVM knows the indices of this many leading parts.
    pub named: usize,
    pub tuple: Option<Shape>,
    pub features: Features,
    pub divergent: bool,
    /// The classes whose registers are all in this one, itself included, the largest first.
    pub subclasses: Vec<usize>,
    /// The first of the classes that are linked to it by shared registers or parts.
    pub file: usize,
}

impl Class {
    pub fn part(&self, subreg: usize) -> Option<usize> {
        self.parts.iter().find(|part| part.0 == subreg).map(|part| part.1)
    }

    pub fn named_parts(&self) -> &[(usize, usize)] {
        &self.parts[..self.named]
    }

    pub(super) fn add_part(&mut self, part: (usize, usize), is_named: bool) {
        self.parts.insert(if is_named { self.named } else { self.parts.len() }, part);
        self.named += is_named as usize;
    }

    pub(super) fn add_register(&mut self, register: usize) {
        if self.registers.insert(register) {
            self.order.push(register);
        }
    }
}

pub(super) fn held_types(names: &[Name]) -> Outcome<Vec<Type>> {
    distinct(names)?;
    let held = |name: &Name| match plain_type(name)? {
        Type::FLAGS if names.len() > 1 => fail(name.span, "a class of flags holds nothing else"),
        ty if ty.bits() > MAX_REGISTER_BITS => {
            fail(name.span, format!("a register may have {MAX_REGISTER_BITS} bits"))
        }
        ty if ty.is_int() && (ty.bits() > 64 || !ty.bits().is_power_of_two()) => {
            fail(name.span, "an integer in a register has a power of two of bits, up to 64")
        }
        ty => Ok(ty),
    };
    names.iter().map(held).collect()
}

impl<'s> Machine<'s> {
    pub(super) fn declare_class(&mut self, source: Source<'s>) -> Outcome<()> {
        let (name, mut class) = match &source.item.kind {
            ItemKind::Class { name, holds, registers, .. } => {
                (name, self.listed_class(name, holds, registers)?)
            }
            ItemKind::Tuple(tuple) => (&tuple.name, self.tuple_class(tuple)?),
            _ => return Ok(()),
        };
        if self.registers.find(&name.text).is_some() {
            return fail(
                name.span,
                format!(
                    "`{name}` is already a register; a list can name only the classes before it"
                ),
            );
        }
        class.features |= self.features_of(source.item)?;
        class.divergent |= source.item.has("divergent");
        class.file = self.classes.len();
        self.classes.declare(name, class).map(drop)
    }

    fn listed_class(&mut self, name: &Name, holds: &Contents, members: &[Name]) -> Outcome<Class> {
        let (types, bits) = match holds {
            Contents::Bits(bits) => (Vec::new(), bounded(*bits, 1..=MAX_REGISTER_BITS)?),
            Contents::Types(names) => {
                let types = held_types(names)?;
                let Some(bits) = types.iter().map(|ty| ty.bits()).max() else {
                    return fail(name.span, "a class holds at least one type, or says `N bits`");
                };
                (types, bits)
            }
        };
        let mut class = Class { types, bits, ..Class::default() };
        for member in members {
            match self.classes.find(&member.text) {
                Some(other) => {
                    self.classes[other].order.iter().for_each(|&own| class.add_register(own))
                }
                None => class.add_register(self.register_of(member)?),
            }
        }
        Ok(class)
    }

    /// A register in a list, which declares it if nothing else has.
    pub(super) fn register_of(&mut self, name: &Name) -> Outcome<usize> {
        match self.registers.find(&name.text) {
            Some(register) => Ok(register),
            None if self.registers.len() == MAX_REGISTERS => {
                fail(name.span, format!("a target may have {MAX_REGISTERS} registers"))
            }
            None => self.registers.declare(name, Register::default()),
        }
    }

    pub(super) fn link_class(&mut self, source: Source<'s>) -> Outcome<()> {
        let (ItemKind::Class { name, parts, .. } | ItemKind::Tuple(Tuple { name, parts, .. })) =
            &source.item.kind
        else {
            return Ok(());
        };
        let whole = self.classes.resolve(name, &self.broken)?;
        distinct(parts.iter().map(|part| &part.0))?;
        for (index_name, class_name) in parts {
            let (subreg, class) = (
                self.subregs.resolve(index_name, &self.broken)?,
                self.classes.resolve(class_name, &self.broken)?,
            );
            let (range, bits) = (self.subregs[subreg].clone(), self.classes[class].bits);
            if range.end > self.classes[whole].bits {
                return fail(
                    index_name.span,
                    format!(
                        "`{index_name}` is bits {range:?}, but `{name}` has {}",
                        self.classes[whole].bits
                    ),
                );
            }
            if range.len() != bits as usize {
                return fail(
                    class_name.span,
                    format!(
                        "`{index_name}` has {} bits, but `{class_name}` has {bits}",
                        range.len()
                    ),
                );
            }
            if self.classes[whole].part(subreg).is_some() {
                return fail(
                    index_name.span,
                    format!("`{index_name}` is already a member of `{name}`"),
                );
            }
            self.classes.values[whole].add_part((subreg, class), true);
        }
        Ok(())
    }

    pub(super) fn find_register_files(&mut self) {
        let classes = &mut self.classes.values;
        for a in 0..classes.len() {
            for b in 0..classes.len() {
                let (old, new) = (classes[b].file, classes[a].file);
                let related = || {
                    classes[a].parts.iter().any(|part| part.1 == b)
                        || !classes[a].registers.is_disjoint(&classes[b].registers)
                };
                if old != new && related() {
                    classes
                        .iter_mut()
                        .filter(|class| class.file == old.max(new))
                        .for_each(|class| class.file = old.min(new));
                }
            }
        }
    }

    pub(super) fn find_subclasses(&mut self) {
        let classes = &mut self.classes.values;
        for outer in 0..classes.len() {
            let is_within = |&inner: &usize| {
                let own = &classes[inner].registers;
                inner == outer || (!own.is_empty() && own.is_subset(&classes[outer].registers))
            };
            let mut within: Vec<usize> = (0..classes.len()).filter(is_within).collect();
            within.sort_by_key(|&inner| std::cmp::Reverse(classes[inner].registers.len()));
            classes[outer].subclasses = within;
        }
    }

    /// The largest class whose registers are all in both classes.
    pub fn common_subclass(&self, a: usize, b: usize) -> Option<usize> {
        let (own, other) = (&self.classes[a].subclasses, &self.classes[b].subclasses);
        [a, b].iter().chain(own).copied().find(|class| own.contains(class) && other.contains(class))
    }

    /// The class of a value that nothing else constrains: the first that holds its type, and suits
    /// its divergence if any does.
    pub fn home(&self, ty: Type, divergent: bool) -> Option<usize> {
        let holders =
            (0..self.classes.len()).filter(|&class| self.classes[class].types.contains(&ty));
        holders.min_by_key(|&class| self.classes[class].divergent != divergent)
    }

    /// The classes that list a register.
    pub fn classes_of(&self, register: usize) -> impl Iterator<Item = usize> {
        (0..self.classes.len())
            .filter(move |&class| self.classes[class].registers.contains(&register))
    }

    pub fn tracks_divergence(&self) -> bool {
        self.classes.values.iter().any(|class| class.divergent)
    }

    /// An error that a broken class could explain is left to that class.
    pub fn unless_broken(&self, span: Span, message: String) -> Problem {
        if self.broken.0.contains("*") { Problem::silent() } else { Problem::new(span, message) }
    }
}

//! Copies between classes, subregisters, and the instructions for them that every target has.

use super::{Builder, Given, Sort, given};
use crate::cause::{Outcome, cannot};
use crate::machine::types::class_of;
use crate::pattern::tree::{Head, Node};
use crate::records::Record;
use isel_ops::Type;

impl<'a> Builder<'a, '_> {
    /// Copies a value where the pattern compiler would not do so by itself.
    pub(super) fn in_class(&mut self, mut value: Given<'a>, class: usize) -> Outcome<Given<'a>> {
        let classes = &self.machine.registers.classes;
        let wanted = &classes[class];
        match value.sort {
            Sort::Value { ty, .. } if !wanted.types.contains(&ty) => self.copy(value, class),
            Sort::Machine(own) if classes[own].bits != wanted.bits => self.copy(value, class),
            Sort::Machine(own)
                if classes[own].contains.is_disjoint(&wanted.contains)
                    && !classes[own].types.iter().any(|ty| wanted.types.contains(ty)) =>
            {
                self.copy(value, class)
            }
            Sort::Const { .. }
            | Sort::Literal(_)
            | Sort::Symbol
            | Sort::Slot
            | Sort::Transformed(..) => {
                value.text = match value.sort {
                    Sort::Symbol => format!("symbol {}", value.text),
                    Sort::Slot => format!("slot {}", value.text),
                    Sort::Transformed(..) => format!("const {{ {} }}", value.text),
                    _ => format!("const {}", value.text),
                };
                Ok(given(value.text, Sort::Supplied))
            }
            _ => Ok(value),
        }
    }

    fn class_of(&self, value: &Given) -> Option<usize> {
        match value.sort {
            Sort::Machine(class) => Some(class),
            Sort::Value { ty, .. } => self.machine.registers.home(ty),
            _ => None,
        }
    }

    fn class_name(&mut self, class: usize) -> String {
        let class = &self.machine.registers.classes[class];
        self.needs.features.extend(&class.features);
        class.name.clone()
    }

    /// Between classes of different widths, a copy is to or from the lowest part.
    pub(super) fn copy(&mut self, value: Given<'a>, class: usize) -> Outcome<Given<'a>> {
        let registers = &self.machine.registers;
        let (from, to) = (
            self.class_of(&value).map(|own| registers.classes[own].bits),
            registers.classes[class].bits,
        );
        let lowest = |whole: usize, bits: u32| {
            let is_it = |index: &&str| {
                registers.indices[index] == (0..bits)
                    && registers.part_class(whole, index).is_some()
            };
            registers.classes[whole]
                .parts
                .keys()
                .copied()
                .chain(registers.indices.keys().copied())
                .find(is_it)
        };
        let value = match (from, self.class_of(&value)) {
            (Some(from), _)
                if from < to
                    && let Some(index) = lowest(class, from) =>
            {
                return self.sequence(class, vec![(index, value)], Some("undef".to_owned()));
            }
            (Some(from), Some(own))
                if from > to
                    && let Some(index) = lowest(own, to) =>
            {
                self.extract(value, index)?
            }
            (Some(from), _) if from != to => {
                return cannot("a copy between classes of different widths");
            }
            (None, _)
                if !matches!(value.sort, Sort::Undefined | Sort::Register(_) | Sort::Supplied) =>
            {
                self.in_class(value, class)?
            }
            _ => value,
        };
        Ok(given(format!("{} as {}", value.text, self.class_name(class)), Sort::Machine(class)))
    }

    fn extract(&mut self, whole: Given<'a>, index: &'a str) -> Outcome<Given<'a>> {
        let registers = &self.machine.registers;
        let has_part = |&class: &usize| registers.part_class(class, index).is_some();
        let (own, other) = match whole.sort {
            Sort::Value { ty, .. } => (registers.home(ty), registers.holders(ty).find(has_part)),
            Sort::Machine(own) => {
                let is_within = |&it: &usize| {
                    registers.classes[it].bits == registers.classes[own].bits
                        && registers.classes[it]
                            .contains
                            .is_subset(&registers.classes[own].contains)
                };
                (
                    Some(own),
                    [own]
                        .into_iter()
                        .chain(0..registers.classes.len())
                        .filter(is_within)
                        .find(has_part),
                )
            }
            _ => (None, None),
        };
        let Some(class) = other else { return cannot("a part that no class has") };
        let whole =
            if own == other { whole.text } else { format!("({})", self.copy(whole, class)?.text) };
        let part = self.machine.registers.declare_part(class, index).unwrap_or(class);
        let text = if whole.contains(" as ") && !whole.ends_with(')') {
            format!("({whole}).{index}")
        } else {
            format!("{whole}.{index}")
        };
        Ok(given(text, Sort::Machine(part)))
    }

    fn sequence(
        &mut self,
        class: usize,
        parts: Vec<(&'a str, Given<'a>)>,
        rest: Option<String>,
    ) -> Outcome<Given<'a>> {
        let (mut texts, mut bits) = (Vec::new(), 0);
        for (index, value) in parts {
            let Some(part) = self.machine.registers.declare_part(class, index) else {
                return cannot("a part that no class has");
            };
            bits += self.machine.registers.classes[part].bits;
            texts.push(format!("{index}: {}", self.in_class(value, part)?.text));
        }
        let is_whole = bits >= self.machine.registers.classes[class].bits;
        texts.extend(
            rest.or((!is_whole).then(|| "undef".to_owned())).map(|rest| format!("..{rest}")),
        );
        Ok(given(
            format!("{} {{ {} }}", self.class_name(class), texts.join(", ")),
            Sort::Machine(class),
        ))
    }

    /// The class around a part, for a value of this type or one that goes to `wanted`.
    fn around(
        &self,
        index: &str,
        part: Option<usize>,
        ty: Option<Type>,
        wanted: Option<usize>,
    ) -> Outcome<usize> {
        let registers = &self.machine.registers;
        let suits = |&class: &usize| {
            let is_near = |own: usize| {
                part.is_none_or(|it| {
                    !registers.classes[it].contains.is_disjoint(&registers.classes[own].contains)
                })
            };
            registers.part_class(class, index).map(|own| (!is_near(own), class))
        };
        let candidates =
            wanted.into_iter().chain(ty.into_iter().flat_map(|ty| registers.holders(ty)));
        let best = candidates.filter_map(|class| suits(&class)).min_by_key(|found| found.0);
        best.map_or_else(|| cannot("a part that no class has"), |found| Ok(found.1))
    }

    pub(super) fn generic(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        wanted: Option<usize>,
        does_all: bool,
    ) -> Outcome<Given<'a>> {
        let class = |node: &Node, this: &Self| {
            let known = node
                .record()
                .and_then(class_of)
                .and_then(|class| this.machine.registers.class(class));
            known.map_or_else(|| cannot("a class that isel cannot have"), Ok)
        };
        let index = |node: &Node<'a>| {
            node.record()
                .filter(|own| own.is("SubRegIndex"))
                .map_or_else(|| cannot("a computed subregister index"), |own| Ok(own.name))
        };
        let ty = node.ty().and_then(|ty| ty.own());
        match (record.name, &node.children[..]) {
            ("IMPLICIT_DEF", []) => Ok(given("undef".to_owned(), Sort::Undefined)),
            ("COPY", [value]) => self.one(value, wanted, does_all),
            ("COPY_TO_REGCLASS", [value, to]) => {
                let class = class(to, self)?;
                let value = self.one(value, Some(class), does_all)?;
                self.copy(value, class)
            }
            ("EXTRACT_SUBREG", [whole, part]) => {
                let (index, whole) = (index(part)?, self.one(whole, None, does_all)?);
                self.extract(whole, index)
            }
            ("INSERT_SUBREG", [whole, value, part]) => {
                let (index, whole, value) = (
                    index(part)?,
                    self.one(whole, wanted, does_all)?,
                    self.one(value, None, does_all)?,
                );
                let own = if let Sort::Machine(own) = whole.sort { Some(own) } else { wanted };
                let class = self.around(index, self.class_of(&value), ty, own)?;
                let rest = self.in_class(whole, class)?.text;
                self.sequence(class, vec![(index, value)], Some(rest))
            }
            ("SUBREG_TO_REG", [zero, value, part]) if zero.head == Head::Int(0) => {
                let Some(inner) =
                    value.record().and_then(|own| self.machine.instructions.find(own))
                else {
                    return cannot("SUBREG_TO_REG of what is no instruction");
                };
                let result = self.machine.instructions.all[inner]
                    .operands
                    .first()
                    .and_then(|own| class_of(own.kind));
                let index = index(part)?;
                let class = self.around(
                    index,
                    result.and_then(|own| self.machine.registers.class(own)),
                    ty,
                    wanted,
                )?;
                let value = self.instruction(inner, value, 1, Some(class), does_all)?;
                self.sequence(class, vec![(index, value)], Some("zero".to_owned()))
            }
            // Any other number promises nothing.
            ("SUBREG_TO_REG", [_, value, part]) => {
                let (index, value) = (index(part)?, self.one(value, None, does_all)?);
                let class = self.around(index, self.class_of(&value), ty, wanted)?;
                self.sequence(class, vec![(index, value)], None)
            }
            ("REG_SEQUENCE", [whole, rest @ ..]) if rest.len() % 2 == 0 => {
                let (class, mut parts) = (class(whole, self)?, Vec::new());
                for pair in rest.chunks(2) {
                    let index = index(&pair[1])?;
                    parts.push((
                        index,
                        self.one(
                            &pair[0],
                            self.machine.registers.part_class(class, index),
                            does_all,
                        )?,
                    ));
                }
                self.sequence(class, parts, None)
            }
            _ => cannot(format!("`{}` in a result", record.name)),
        }
    }
}

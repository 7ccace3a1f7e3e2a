//! Physical registers: their parts, their numbers, and which of them are allocated in what order.

use super::{Machine, Source, bounded, distinct};
use crate::diagnostics::{Outcome, counted, fail};
use crate::syntax::{ItemKind, Name};

impl<'s> Machine<'s> {
    fn register_list(&self, names: &[Name]) -> Outcome<Vec<usize>> {
        distinct(names)?;
        names.iter().map(|name| self.registers.resolve(name, &self.broken)).collect()
    }

    /// The width of the widest class that lists a register.
    fn register_bits(&self, register: usize) -> Option<u32> {
        self.classes_of(register).map(|class| self.classes[class].bits).max()
    }

    /// Runs once all classes are declared.
    pub(super) fn describe_registers(&mut self, source: Source<'s>) -> Outcome<()> {
        match &source.item.kind {
            ItemKind::Subregisters { wholes, parts } => parts
                .iter()
                .try_for_each(|(index, parts)| self.declare_parts(wholes, index, parts))?,
            ItemKind::Numbers { registers, first } => {
                let most = u16::MAX as u32 - registers.len().min(u16::MAX as usize) as u32;
                let first = first.map_or(Ok(0), |first| bounded(first, 0..=most))?;
                for ((register, name), number) in
                    self.register_list(registers)?.into_iter().zip(registers).zip(first..)
                {
                    if self.registers.values[register].number.replace(number as u16).is_some() {
                        return fail(name.span, format!("`{name}` has a number already"));
                    }
                }
            }
            ItemKind::Reserved(names) => {
                self.reserved.push((self.features_of(source.item)?, self.register_list(names)?))
            }
            ItemKind::Order(names) => {
                for (register, name) in self.register_list(names)?.into_iter().zip(names) {
                    if self.order.contains(&register) {
                        return fail(
                            name.span,
                            format!("`{name}` has a place in the order already"),
                        );
                    }
                    self.order.push(register);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn declare_parts(&mut self, wholes: &[Name], index: &Name, parts: &[Name]) -> Outcome<()> {
        let bits = self.subregs[self.subregs.resolve(index, &self.broken)?].clone();
        if wholes.len() != parts.len() {
            let (wanted, given) = (counted(wholes.len(), "register"), parts.len());
            return fail(
                index.span,
                format!("`{index}` needs {wanted}, one for each whole, but has {given}"),
            );
        }
        let pairs = self.register_list(wholes)?.into_iter().zip(self.register_list(parts)?);
        for ((whole, part), (whole_name, part_name)) in pairs.zip(wholes.iter().zip(parts)) {
            let (outer, inner) = (self.register_bits(whole), self.register_bits(part));
            if inner != Some(bits.len() as u32) {
                return fail(
                    part_name.span,
                    format!(
                        "`{index}` has {} bits, but the widest class of `{part_name}` does not",
                        bits.len()
                    ),
                );
            } else if outer < Some(bits.end) || outer == inner {
                return fail(
                    whole_name.span,
                    format!("no class of `{whole_name}` has bits {bits:?} as a part"),
                );
            }
            self.registers.values[whole].parts.push((bits.clone(), part));
        }
        Ok(())
    }

    /// A tuple has its members as parts. The registers of another class pair up by position with
    /// those of a part's class, if the lists are equally long and no other part has that class.
    pub(super) fn derive_subregisters(&mut self) {
        for class in &self.classes.values {
            if let Some(shape) = class.tuple {
                let width = self.classes[shape.member].bits;
                for &whole in &class.order {
                    let register = &mut self.registers.values[whole];
                    let ranges = (0..).map(|position| position * width..(position + 1) * width);
                    let mut parts = Vec::from_iter(ranges.zip(register.members.clone()));
                    if shape.high_first {
                        parts.reverse();
                    }
                    parts.into_iter().for_each(|part| register.add_part(part));
                }
                continue;
            }
            for &(index, part_class) in class.named_parts() {
                let is_sole =
                    class.named_parts().iter().filter(|it| it.1 == part_class).count() == 1;
                let parts = &self.classes[part_class];
                if is_sole && parts.bits < class.bits && parts.order.len() == class.order.len() {
                    for (&whole, &part) in
                        class.order.iter().zip(&parts.order).filter(|it| it.0 != it.1)
                    {
                        self.registers.values[whole].add_part((self.subregs[index].clone(), part));
                    }
                }
            }
        }
    }

    /// A register and all that it is made of.
    fn with_parts(&self, register: usize) -> Vec<usize> {
        let (mut all, mut next) = (vec![register], 0);
        while let Some(&whole) = all.get(next) {
            for &(_, part) in &self.registers[whole].parts {
                all.extend((!all.contains(&part)).then_some(part));
            }
            next += 1;
        }
        all
    }

    /// Whether `whole` is the register, or has it as its only part.
    pub fn stands_for(&self, whole: usize, register: usize) -> bool {
        let mut parts = self.registers[whole].parts.iter().map(|part| part.1);
        whole == register
            || (parts.clone().any(|part| self.stands_for(part, register))
                && parts.all(|part| self.registers_overlap(part, register)))
    }

    /// A register without its own number has that of one whose only part it is, or else that of its first part.
    pub(super) fn derive_numbers(&mut self) {
        let mut numbers = Vec::from_iter(self.registers.values.iter().map(|own| own.number));
        for (whole, register) in self.registers.values.iter().enumerate() {
            for part in register.number.map(|_| self.with_parts(whole)).unwrap_or_default() {
                if numbers[part].is_none() && self.stands_for(whole, part) {
                    numbers[part] = register.number;
                }
            }
        }
        for register in 0..numbers.len() {
            self.registers.values[register].number = self.first_number(register, &numbers);
        }
    }

    fn first_number(&self, register: usize, numbers: &[Option<u16>]) -> Option<u16> {
        let mut parts = self.registers[register].parts.iter();
        numbers[register].or_else(|| parts.find_map(|part| self.first_number(part.1, numbers)))
    }

    pub fn registers_overlap(&self, a: usize, b: usize) -> bool {
        let within_b = self.with_parts(b);
        self.with_parts(a).iter().any(|part| within_b.contains(part))
    }
}

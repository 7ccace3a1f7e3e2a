//! Features, CPUs and the other facts about a machine.

use super::{Feature, Machine, Register, Source, bounded, plain_type};
use crate::diagnostics::{Outcome, fail};
use crate::syntax::{ItemKind, Name, Number};
use isel_ops::Type;

/// Lane masks have a bit for each byte.
pub const MAX_REGISTER_BITS: u32 = 2048;

pub(super) fn power_of_two(number: Number) -> Outcome<u32> {
    let value = bounded(number, 1..=4096)?;
    if value.is_power_of_two() { Ok(value) } else { fail(number.span, "expected a power of two") }
}

impl<'s> Machine<'s> {
    pub(super) fn declare_names(&mut self, source: Source<'s>) -> Outcome<()> {
        match &source.item.kind {
            ItemKind::Feature { name, .. } if self.features.len() == 64 => {
                return fail(name.span, "a target may have 64 features");
            }
            ItemKind::Feature { name, spelling, .. } => {
                let spelling = spelling.as_ref().unwrap_or(name).text.clone();
                self.features
                    .declare(name, Feature { spelling, closure: 1 << self.features.len() })?
            }
            ItemKind::Subreg { name, start, end } => {
                let start = bounded(*start, 0..=MAX_REGISTER_BITS - 1)?;
                self.subregs.declare(name, start..bounded(*end, start + 1..=MAX_REGISTER_BITS)?)?
            }
            ItemKind::Flags(name) => {
                self.registers.declare(name, Register { is_flags: true, ..Register::default() })?
            }
            ItemKind::Register { name, value } => self.registers.declare(
                name,
                Register { value: value.map(|number| number.value as i64), ..Register::default() },
            )?,
            _ => 0,
        };
        Ok(())
    }

    pub(super) fn link_features(&mut self, source: Source<'s>) -> Outcome<()> {
        if let ItemKind::Feature { name, implies, .. } = &source.item.kind {
            let (index, implied) =
                (self.features.resolve(name, &self.broken)?, self.feature_mask(implies.iter())?);
            self.features.values[index].closure |= implied;
        }
        Ok(())
    }

    pub(super) fn close_features(&mut self) {
        for via in 0..self.features.len() {
            let implied = self.features[via].closure;
            self.features
                .values
                .iter_mut()
                .filter(|feature| feature.closure >> via & 1 == 1)
                .for_each(|feature| feature.closure |= implied);
        }
    }

    pub(super) fn apply_setting(&mut self, source: Source<'s>) -> Outcome<()> {
        let single = match &source.item.kind {
            ItemKind::ByteOrder(value) => Some(("byte_order", value)),
            ItemKind::Boolean(value) => Some(("boolean", value)),
            ItemKind::Stack { pointer, .. } => Some(("stack", pointer)),
            ItemKind::JumpTables { kind, .. } => Some(("jump_tables", kind)),
            _ => None,
        };
        if let Some((setting, value)) = single {
            self.settings.declare(&Name { text: setting.to_owned(), span: value.span }, ())?;
        }
        match &source.item.kind {
            ItemKind::Architectures(names) => {
                self.architectures.extend(names.iter().map(|name| name.text.clone()))
            }
            ItemKind::ByteOrder(order) if order.text == "little" || order.text == "big" => {
                self.big_endian = order.text == "big"
            }
            ItemKind::ByteOrder(order) => {
                return fail(order.span, "the byte order is `little` or `big`");
            }
            ItemKind::Pointer { space, ty } => {
                let number = bounded(*space, 0..=u16::MAX as u32)? as u16;
                if self.pointer(number).is_some() {
                    return fail(space.span, format!("address space {number} is declared twice"));
                }
                self.pointers.push((number, self.register_integer(ty)?));
            }
            ItemKind::Boolean(ty) => self.boolean = self.register_integer(ty)?,
            ItemKind::Stack { pointer, align } => {
                self.stack =
                    Some((self.registers.resolve(pointer, &self.broken)?, power_of_two(*align)?))
            }
            ItemKind::JumpTables { kind, min_cases, max_instructions } => {
                let most = max_instructions
                    .map_or(Ok(u32::MAX), |number| bounded(number, 1..=u32::MAX))?;
                self.jump_tables =
                    Some((kind.text.clone(), bounded(*min_cases, 2..=u32::MAX)?, most));
            }
            ItemKind::Cpu { name, features } => {
                _ = self.cpus.declare(name, self.feature_mask(features.iter())?)?
            }
            ItemKind::Convention(convention) => self.declare_convention(convention)?,
            _ => {}
        }
        Ok(())
    }

    fn register_integer(&self, name: &Name) -> Outcome<Type> {
        let ty = plain_type(name)?;
        if ty.is_int() && self.legal_types(0).contains(&ty) {
            Ok(ty)
        } else {
            Err(self.unless_broken(
                name.span,
                format!("this must be an integer type that always has a class, and {ty} is not"),
            ))
        }
    }
}

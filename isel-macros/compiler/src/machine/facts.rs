//! Features, CPUs and the other facts about a machine.

use super::{Feature, Machine, Register, Source, bounded, distinct, plain_type};
use crate::diagnostics::{Outcome, fail};
use crate::syntax::{ItemKind, Name, Number};
use isel_ops::jump_table::{JumpTables, TableEntry};
use isel_ops::{Features, Type};

/// Lane masks have a bit for each byte.
pub const MAX_REGISTER_BITS: u32 = 2048;

pub struct DeclaredTables {
    pub tables: JumpTables,
    /// As MIR names it.
    pub kind: String,
    pub max_instructions: u32,
}

pub fn power_of_two(number: Number) -> Outcome<u32> {
    let value = bounded(number, 1..=4096)?;
    if value.is_power_of_two() { Ok(value) } else { fail(number.span, "expected a power of two") }
}

impl<'s> Machine<'s> {
    pub(super) fn declare_names(&mut self, source: Source<'s>) -> Outcome<()> {
        match &source.item.kind {
            ItemKind::Feature { name, .. } if self.features.len() == Features::MAX => {
                return fail(name.span, format!("a target may have {} features", Features::MAX));
            }
            ItemKind::Feature { name, spelling, .. } => {
                let spelling = spelling.as_ref().unwrap_or(name).text.clone();
                self.features.declare(
                    name,
                    Feature { spelling, closure: Features::only(self.features.len()) },
                )?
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
                .filter(|feature| feature.closure.has(via))
                .for_each(|feature| feature.closure |= implied);
        }
    }

    pub(super) fn apply_setting(&mut self, source: Source<'s>) -> Outcome<()> {
        let single = match &source.item.kind {
            ItemKind::ByteOrder(value) => Some(("byte_order", value)),
            ItemKind::Boolean(value) => Some(("boolean", value)),
            ItemKind::Stack { pointer, .. } => Some(("stack", pointer)),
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
            ItemKind::Boolean(ty) => {
                self.boolean = self.register_integer(ty)?;
                if self.boolean != Type::I1 && self.held.contains(&Type::I1) {
                    return fail(ty.span, "a class holds `i1`, so compares must give that type");
                }
            }
            ItemKind::Stack { pointer, align } => {
                self.stack =
                    Some((self.registers.resolve(pointer, &self.broken)?, power_of_two(*align)?))
            }
            ItemKind::JumpTables { kind, min_cases, max_instructions } => {
                let features = self.features_of(source.item)?;
                if self.has_jump_tables(features) {
                    let message = "an earlier `jump_tables` serves every function that this one does; put the one that needs more features first";
                    return fail(kind.span, message);
                }
                let min_cases = bounded(*min_cases, 2..=u32::MAX)?;
                self.jump_tables.push(DeclaredTables {
                    tables: JumpTables {
                        features,
                        entry: TableEntry::of_kind(&kind.text),
                        min_cases,
                    },
                    kind: kind.text.clone(),
                    max_instructions: max_instructions
                        .map_or(Ok(u32::MAX), |number| bounded(number, 1..=u32::MAX))?,
                });
            }
            ItemKind::Cpu { name, features } => {
                _ = self.cpus.declare(name, self.feature_mask(features.iter())?)?
            }
            ItemKind::Convention { names, settings } => {
                distinct(self.conventions.iter().flat_map(|earlier| earlier.0).chain(names))?;
                self.conventions.push((names, settings));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn has_jump_tables(&self, features: Features) -> bool {
        self.jump_tables.iter().any(|declared| features.contains(declared.tables.features))
    }

    pub fn convention_named(&self, name: &Name) -> Outcome<usize> {
        let is_named = |names: &[Name]| names.iter().any(|known| known.text == name.text);
        self.conventions.iter().position(|convention| is_named(convention.0)).ok_or_else(|| {
            let known = self.conventions.iter().flat_map(|convention| convention.0);
            self.broken.unknown("convention", name, known.map(|known| known.text.as_str()))
        })
    }

    fn register_integer(&self, name: &Name) -> Outcome<Type> {
        let ty = plain_type(name)?;
        if ty.is_int() && self.legal_types(Features::NONE).contains(&ty) {
            Ok(ty)
        } else {
            Err(self.unless_broken(
                name.span,
                format!("this must be an integer type that always has a class, and {ty} is not"),
            ))
        }
    }
}

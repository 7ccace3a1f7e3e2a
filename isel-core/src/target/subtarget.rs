//! A target with one CPU's features.

use super::Target;
use super::tables::Home;
use crate::error::{Error, ErrorKind};
use isel_ops::jump_table::JumpTables;
use isel_ops::{Features, Type};

/// A target together with the features that rules may use.
#[derive(Clone, Copy, Debug)]
pub struct Subtarget {
    pub(crate) target: &'static Target,
    pub(crate) features: Features,
}

impl Subtarget {
    /// The target with the features of its first CPU.
    pub fn new(target: &'static Target) -> Subtarget {
        Subtarget {
            target,
            features: target.tables.cpus.first().map_or(Features::NONE, |cpu| cpu.1),
        }
    }

    /// The target with the features of the CPU of this name.
    pub fn for_cpu(target: &'static Target, cpu: &str) -> Result<Subtarget, Error> {
        match target.tables.cpus.iter().find(|known| known.0 == cpu) {
            Some(&(_, features)) => Ok(Subtarget { target, features }),
            None => Err(unknown(target, "CPU", cpu, target.cpus())),
        }
    }

    /// Turns a feature on, with those that it implies, or off, with those that imply it.
    pub fn set_feature(&mut self, name: &str, on: bool) -> Result<(), Error> {
        let features = self.target.tables.features;
        let Some(index) = features.iter().position(|feature| feature.0 == name) else {
            return Err(unknown(self.target, "feature", name, self.target.features()));
        };
        if on {
            self.features |= features[index].1;
        } else {
            for (other, _) in features.iter().enumerate().filter(|(_, other)| other.1.has(index)) {
                self.features = self.features.without(Features::only(other));
            }
        }
        Ok(())
    }

    /// Turns on the features of a mask from the target's tables.
    #[doc(hidden)]
    pub fn enabling(self, features: Features) -> Subtarget {
        Subtarget { features: self.features | features, ..self }
    }

    /// The features that are on.
    pub fn features(self) -> impl Iterator<Item = &'static str> {
        self.features.pick(self.target.features())
    }

    #[doc(hidden)]
    pub fn feature_set(self) -> Features {
        self.features
    }

    pub(crate) fn jump_table_index(&self) -> Option<usize> {
        self.target.tables.jump_tables.iter().position(|kind| self.features.contains(kind.features))
    }

    /// What its functions' jump tables are like, if they can have any.
    #[doc(hidden)]
    pub fn jump_tables(&self) -> Option<JumpTables> {
        self.jump_table_index().map(|index| self.target.tables.jump_tables[index])
    }

    /// The target.
    pub fn target(self) -> &'static Target {
        self.target
    }

    #[inline]
    pub(crate) fn has_strict_alignment(&self) -> bool {
        !(self.features & self.target.tables.runtime.strict_alignment).is_empty()
    }

    /// Whether an access that is aligned to less than 4 bytes is done as it is.
    #[inline]
    pub(crate) fn allows_unaligned_access(&self) -> bool {
        !(self.features & self.target.tables.device.unaligned_access).is_empty()
    }

    /// Whether an access with this alignment can be done in pieces of 4 bytes or more.
    #[inline]
    pub(crate) fn moves_words(&self, align: u64) -> bool {
        align >= 4 || self.allows_unaligned_access()
    }

    /// The alignment that an access of this type must have.
    #[inline]
    pub(crate) fn required_alignment(&self, space: u16, ty: Type) -> u32 {
        match self.has_strict_alignment() {
            true => ty.bytes().next_power_of_two(),
            false => self.target.tables.device.space(space).alignment_for(ty),
        }
    }

    pub(crate) fn homes(&self) -> impl Iterator<Item = &'static Home> + use<> {
        let features = self.features;
        self.target.tables.homes.iter().filter(move |home| features.contains(home.features))
    }

    #[inline]
    pub(crate) fn home(&self, ty: Type) -> Option<&'static Home> {
        let home = self.target.tables.homes.iter().find(|home| home.ty == ty)?;
        self.features.contains(home.features).then_some(home)
    }
}

fn unknown(
    target: &Target,
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'static str>,
) -> Error {
    let known = known.collect::<Vec<_>>().join(", ");
    Error::new(
        ErrorKind::Unsupported,
        format!("{} has no {what} `{name}`; it has: {known}", target.name()),
    )
}

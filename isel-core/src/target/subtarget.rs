//! A target with one CPU's features.

use super::Target;
use super::tables::Home;
use crate::error::Error;
use isel_ops::Type;

/// A target together with the features that rules may use.
#[derive(Clone, Copy, Debug)]
pub struct Subtarget {
    pub(crate) target: &'static Target,
    pub(crate) features: u64,
}

impl Subtarget {
    /// The target with the features of its first CPU.
    pub fn new(target: &'static Target) -> Subtarget {
        Subtarget { target, features: target.tables.cpus.first().map_or(0, |cpu| cpu.1) }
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
            for (other, _) in features.iter().enumerate().filter(|(_, f)| f.1 >> index & 1 == 1) {
                self.features &= !(1 << other);
            }
        }
        Ok(())
    }

    /// Turns on the features of a mask from the target's tables.
    #[doc(hidden)]
    pub fn enabling(self, features: u64) -> Subtarget {
        Subtarget { features: self.features | features, ..self }
    }

    /// The features that are on.
    pub fn features(self) -> impl Iterator<Item = &'static str> {
        let on = move |&(index, _): &(usize, &str)| self.features >> index & 1 == 1;
        self.target.features().enumerate().filter(on).map(|(_, name)| name)
    }

    /// The target.
    pub fn target(self) -> &'static Target {
        self.target
    }

    #[inline]
    pub(crate) fn has_strict_alignment(self) -> bool {
        self.features & self.target.tables.runtime.strict_alignment != 0
    }

    /// The alignment that an access of this type must have.
    #[inline]
    pub(crate) fn required_alignment(self, space: u16, ty: Type) -> u32 {
        match self.has_strict_alignment() {
            true => ty.bytes().next_power_of_two(),
            false => self.target.tables.device.space(space).alignment_for(ty),
        }
    }

    pub(crate) fn homes(self) -> impl Iterator<Item = &'static Home> {
        self.target
            .tables
            .homes
            .iter()
            .filter(move |home| self.features & home.features == home.features)
    }

    #[inline]
    pub(crate) fn home(self, ty: Type) -> Option<&'static Home> {
        self.homes().find(|home| home.ty == ty)
    }
}

fn unknown(
    target: &Target,
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'static str>,
) -> Error {
    let known = known.collect::<Vec<_>>().join(", ");
    Error::new(format!("{} has no {what} `{name}`; it has: {known}", target.name()))
}

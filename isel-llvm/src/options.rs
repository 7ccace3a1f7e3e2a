//! What to select for, and how.

use crate::Error;
use crate::error::{Fault, Offset, shown};
use crate::known::{Objection, is_left_to_llc, judge};
use crate::read::{FunctionAttributes, FunctionFlags, ModuleFlags};
use crate::triple::{self, Triple};
use isel_core::__private::{Tables, Topic};
use isel_core::{Subtarget, Target};
use rustc_hash::FxHashSet;
use std::num::NonZeroUsize;

/// What to select for, and how. By default the IR decides, and one thread works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The name of the target, in place of the one that the triple names.
    pub target: Option<String>,
    /// The CPU, in place of each function's `"target-cpu"`.
    pub cpu: Option<String>,
    /// A list such as `+lse,-neon`, applied after each function's `"target-features"`.
    pub features: Option<String>,
    /// How many functions are selected at once. The result is the same for any number.
    pub threads: Option<NonZeroUsize>,
    /// Checks each selected function with the core's verifier, and each allocation of registers.
    pub verify: bool,
    /// Finds the peaks of register pressure, for the [`Stats`](crate::Stats).
    pub pressure: bool,
    /// In an object, each function gets a section of its own.
    pub function_sections: bool,
    /// So does each variable.
    pub data_sections: bool,
    /// An object comes with a listing of its instructions.
    pub listing: bool,
    /// Machine code comes without the debug information that the IR has.
    pub strips_debug_info: bool,
}

/// A target with a feature of this name has it in position-independent modules.
const PIC_FEATURE: &str = "pic";
/// It has this one in modules that are known not to be.
const ABSOLUTE_FEATURE: &str = "absolute";

/// The choices of the IR and the options, taken together.
pub(crate) struct Machine {
    pub target: &'static Target,
    pub triple: Triple,
    /// The IR was made for another target, so its data layout, CPUs and features do not apply.
    pub is_retargeted: bool,
    pub flags: ModuleFlags,
    /// The code goes anywhere in a process that runs already, with no help from its loader.
    pub is_jit: bool,
    cpu: Option<String>,
    /// Each has its sign.
    features: Vec<String>,
}

impl Machine {
    pub fn choose(
        text: &[u8],
        triple: Option<(Offset, &[u8])>,
        targets: &[&'static Target],
        options: &Options,
        is_jit: bool,
    ) -> Result<Machine, Error> {
        let (at, triple) = triple.map_or((0, String::new()), |(at, triple)| (at, shown(triple)));
        let (architecture, system) = triple.split_at(triple.find('-').unwrap_or(triple.len()));
        let serves = |target: &Target| target.architectures().contains(&architecture);
        let found = targets.iter().copied().find(|target| match &options.target {
            Some(name) => target.name() == name,
            None => serves(target) || (is_jit && triple.is_empty()),
        });
        let Some(target) = found else {
            let known = targets.iter().map(|target| target.name()).collect::<Vec<_>>().join(", ");
            let listing = |problem: &str| format!("{problem}; the targets are: {known}");
            let in_input = |problem: &str| Fault::new(at, listing(problem)).locate(text);
            return Err(match &options.target {
                Some(name) => Error::Options(listing(&format!("there is no target `{name}`"))),
                None if is_jit => {
                    let problem =
                        format!("the module is for `{triple}`, and this machine is {known}");
                    Fault::new(at, problem).locate(text)
                }
                None if triple.is_empty() => in_input("the module has no target triple"),
                None => in_input(&format!("no target serves the triple `{triple}`")),
            });
        };
        if triple::is_foreign(&triple) {
            return Err(Fault::unsupported(at, format!("the system of `{triple}`")).locate(text));
        }
        let end = Tables::of(target).runtime.triple_end;
        if serves(target) && !system.ends_with(end) {
            let problem = format!(
                "{} serves only triples that end in `{end}`, not `{triple}`",
                target.name()
            );
            return Err(Fault::new(at, problem).locate(text));
        }
        let own = target.architectures().first().copied().unwrap_or(target.name());
        let spelled = match Tables::of(target).platform.and_then(|platform| platform.triple) {
            _ if serves(target) => triple.clone(),
            Some(usual) => usual.to_owned(),
            None => format!("{own}{system}"),
        };
        let machine = Machine {
            target,
            is_retargeted: !triple.is_empty() && !serves(target),
            triple: Triple::new(spelled, target)
                .map_err(|problem| Fault::new(at, problem).locate(text))?,
            flags: ModuleFlags::default(),
            is_jit,
            cpu: options.cpu.clone(),
            features: (switches(options.features.as_deref().unwrap_or_default()))
                .map(|(name, on)| format!("{}{name}", sign(on)))
                .collect(),
        };
        let cpu = machine.cpu.as_deref().map(|cpu| Subtarget::for_cpu(target, cpu)).transpose();
        cpu.map_err(|error| Error::Options(error.to_string()))?;
        for (name, on) in switches(&machine.features.join(",")) {
            // A mistake on the command line is one even for a target that takes any name in IR.
            let declared = Subtarget::new(target).set_feature(name, on);
            match (declared, judge(target, Topic::Features, name, sign(on))) {
                (Err(error), Err(Objection::Unknown)) => Err(error.to_string()),
                (Err(error), Ok(_)) if Tables::of(target).platform.is_none() => {
                    Err(error.to_string())
                }
                _ => machine.check_feature(name, on),
            }
            .map_err(Error::Options)?;
        }
        Ok(machine)
    }

    fn check_feature(&self, name: &str, on: bool) -> Result<(), String> {
        match judge(self.target, Topic::Features, name, sign(on)) {
            Err(Objection::Unknown) if self.target.features().any(|own| own == name) => Ok(()),
            Err(objection) => {
                Err(objection
                    .message(format_args!("the feature `{}{name}`", sign(on)), self.target))
            }
            Ok(_) => Ok(()),
        }
    }

    /// Whether functions are selected for something else than their attributes say.
    pub fn overrides_attributes(&self) -> bool {
        self.is_retargeted || self.cpu.is_some() || !self.features.is_empty()
    }

    /// Turns on for all functions each feature that only some of them have.
    pub fn share_features<'a>(&mut self, all: impl Iterator<Item = &'a FunctionAttributes<'a>>) {
        let mut seen = FxHashSet::default();
        let distinct = all.filter(|own| seen.insert((own.cpu, own.features)));
        // One that has no subtarget is refused when it is selected.
        let subtargets: Vec<_> = distinct.filter_map(|own| self.subtarget(own).ok()).collect();
        for name in self.target.features() {
            let has_it = |own: &Subtarget| own.features().any(|other| other == name);
            if subtargets.iter().any(has_it) && !subtargets.iter().all(has_it) {
                self.features.push(format!("+{name}"));
            }
        }
    }

    /// The CPU and the list of features that hold for a function.
    pub fn cpu_and_features(&self, attributes: &FunctionAttributes) -> (String, String) {
        let stated = |value: Option<&[u8]>| value.filter(|_| !self.is_retargeted).map(shown);
        let cpu = self.cpu.clone().or_else(|| stated(attributes.cpu)).filter(|cpu| !cpu.is_empty());
        let default_cpu = || self.target.cpus().next().unwrap_or_default().to_owned();
        let stated = stated(attributes.features).filter(|features| !features.is_empty());
        let features: Vec<&str> = stated.iter().chain(&self.features).map(String::as_str).collect();
        (cpu.unwrap_or_else(default_cpu), features.join(","))
    }

    /// The steps in which a function touches its stack, if it must.
    pub fn probed_page(&self, attributes: &FunctionAttributes) -> Option<u32> {
        const USUAL_PAGE: u32 = 4096;
        let page = attributes.probe_size.or(self.flags.probe_size).unwrap_or(USUAL_PAGE);
        attributes.flags.contains(FunctionFlags::PROBES_STACK).then_some(page)
    }

    pub fn is_pic(&self) -> bool {
        let asked = self.features.iter().rfind(|own| own[1..] == *PIC_FEATURE);
        asked.map_or(self.flags.is_pic, |own| own.starts_with('+'))
    }

    /// One of a function's, on which only `llc` acts.
    pub fn feature_left_to_llc(&self, attributes: &FunctionAttributes) -> Option<String> {
        let (features, mut seen) = (self.cpu_and_features(attributes).1, FxHashSet::default());
        let mut last_words = switches(&features).rev().filter(|(name, _)| seen.insert(*name));
        let (name, on) = last_words
            .find(|&(name, on)| is_left_to_llc(self.target, Topic::Features, name, sign(on)))?;
        Some(format!("{}{name}", sign(on)))
    }

    /// What a function is selected for, or why it cannot be.
    pub fn subtarget(&self, attributes: &FunctionAttributes) -> Result<Subtarget, String> {
        let (cpu, features) = self.cpu_and_features(attributes);
        let mut subtarget = match Subtarget::for_cpu(self.target, &cpu) {
            Ok(subtarget) => subtarget,
            Err(_) if cpu.is_empty() || Tables::of(self.target).platform.is_none() => {
                Subtarget::new(self.target)
            }
            Err(_) => {
                let name = self.target.name();
                return Err(format!(
                    "the CPU `{cpu}` is not supported on {name}; `isel targets {name}` lists those that are"
                ));
            }
        };
        // The target may declare none of these names, which `check_feature` judges.
        for (name, on) in [(PIC_FEATURE, self.flags.is_pic)].into_iter().chain(switches(&features))
        {
            let implied = judge(self.target, Topic::Features, name, sign(on));
            subtarget = subtarget.enabling(implied.unwrap_or_default());
            _ = subtarget.set_feature(name, on);
        }
        if !subtarget.features().any(|name| name == PIC_FEATURE) {
            let asked = switches(&features).rfind(|(name, _)| *name == ABSOLUTE_FEATURE);
            let is_absolute = asked.map_or(self.flags.are_stated && !self.flags.is_pic, |it| it.1);
            _ = subtarget.set_feature(ABSOLUTE_FEATURE, is_absolute);
        }
        let mut seen = FxHashSet::default();
        let mut last_words = switches(&features).rev().filter(|(name, _)| seen.insert(*name));
        last_words.try_for_each(|(name, on)| self.check_feature(name, on))?;
        Ok(subtarget.enabling(self.triple.features | self.flags.features | attributes.enabled))
    }
}

/// Whether a feature with its sign is one that stands for the relocation model.
pub fn is_own_feature(signed: &str) -> bool {
    [PIC_FEATURE, ABSOLUTE_FEATURE].contains(&signed.trim_start_matches(['+', '-']))
}

fn sign(on: bool) -> &'static str {
    if on { "+" } else { "-" }
}

/// The names in a list of features, and whether each is turned on.
fn switches(list: &str) -> impl DoubleEndedIterator<Item = (&str, bool)> {
    let entries = list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
    entries.map(|entry| (entry.strip_prefix(['+', '-']).unwrap_or(entry), !entry.starts_with('-')))
}

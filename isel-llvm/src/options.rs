//! What to select for, and how.

use crate::Error;
use crate::error::{Fault, Offset, shown};
use crate::read::FunctionAttributes;
use isel_core::__private::Tables;
use isel_core::{Subtarget, Target};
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
    /// Checks each selected function with the core's verifier.
    pub verify: bool,
    /// Finds the peaks of register pressure, for the [`Stats`](crate::Stats).
    pub pressure: bool,
}

/// Systems whose calling conventions and symbols differ from those of ELF on the same machine.
const OTHER_SYSTEMS: &[&str] = &[
    "apple", "darwin", "macos", "ios", "windows", "win32", "mingw", "cygwin", "uefi", "aix", "zos",
];

/// A target with a feature of this name has it in position-independent modules.
const PIC_FEATURE: &str = "pic";

/// The choices of the IR and the options, taken together.
pub(crate) struct Machine {
    pub target: &'static Target,
    pub triple: String,
    /// The IR was made for another target, so its data layout, CPUs and features do not apply.
    pub is_retargeted: bool,
    /// The module's flags ask for position-independent code.
    pub is_pic: bool,
    cpu: Option<String>,
    /// Each has its sign.
    features: Vec<String>,
}

impl Machine {
    /// Its modules check the type of each call, and have no list of destructors. llc mends both in
    /// passes that come before the hand-over.
    pub fn writes_webassembly(&self) -> bool {
        self.triple.starts_with("wasm")
    }

    /// What the entries of an inline table hold depends on llc's `-relocation-model`, and
    /// position-independent IR must work with any.
    pub fn allows_jump_tables(&self) -> bool {
        let tables = Tables::of(self.target).jump_tables;
        !(self.is_pic && tables.is_some_and(|tables| tables.kind == "inline"))
    }

    pub fn choose(
        text: &[u8],
        triple: Option<(Offset, &[u8])>,
        is_pic: bool,
        targets: &[&'static Target],
        options: &Options,
    ) -> Result<Machine, Error> {
        let (at, triple) = triple.map_or((0, String::new()), |(at, triple)| (at, shown(triple)));
        let (architecture, system) = triple.split_at(triple.find('-').unwrap_or(triple.len()));
        let serves = |target: &Target| target.architectures().contains(&architecture);
        let found = targets.iter().copied().find(|target| match &options.target {
            Some(name) => target.name() == name,
            None => serves(target),
        });
        let Some(target) = found else {
            let known = targets.iter().map(|target| target.name()).collect::<Vec<_>>().join(", ");
            let listing = |problem: &str| format!("{problem}; the targets are: {known}");
            let in_input = |problem: &str| Fault::new(at, listing(problem)).locate(text);
            return Err(match &options.target {
                Some(name) => Error::Options(listing(&format!("there is no target `{name}`"))),
                None if triple.is_empty() => in_input("the module has no target triple"),
                None => in_input(&format!("no target serves the triple `{triple}`")),
            });
        };
        if system.split('-').any(|part| OTHER_SYSTEMS.iter().any(|other| part.starts_with(other))) {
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
        let machine = Machine {
            target,
            is_pic,
            is_retargeted: !triple.is_empty() && !serves(target),
            triple: format!("{}{system}", if serves(target) { architecture } else { own }),
            cpu: options.cpu.clone(),
            features: (switches(options.features.as_deref().unwrap_or_default()))
                .map(|(name, on)| format!("{}{name}", if on { '+' } else { '-' }))
                .collect(),
        };
        machine.check().map_err(|error| Error::Options(error.to_string()))?;
        Ok(machine)
    }

    fn check(&self) -> Result<(), isel_core::Error> {
        let mut subtarget = match &self.cpu {
            Some(cpu) => Subtarget::for_cpu(self.target, cpu)?,
            None => Subtarget::new(self.target),
        };
        self.features.iter().try_for_each(|feature| subtarget.set_feature(&feature[1..], true))
    }

    /// Whether functions are selected for something else than their attributes say.
    pub fn overrides_attributes(&self) -> bool {
        self.is_retargeted || self.cpu.is_some() || !self.features.is_empty()
    }

    /// The CPU and the list of features that hold for a function.
    pub fn cpu_and_features(&self, attributes: &FunctionAttributes) -> (String, String) {
        let stated = |value: Option<&[u8]>| value.filter(|_| !self.is_retargeted).map(shown);
        let cpu = self.cpu.clone().or_else(|| stated(attributes.cpu));
        let default_cpu = || self.target.cpus().next().unwrap_or_default().to_owned();
        let stated = stated(attributes.features).filter(|features| !features.is_empty());
        let features: Vec<&str> = stated.iter().chain(&self.features).map(String::as_str).collect();
        (cpu.unwrap_or_else(default_cpu), features.join(","))
    }

    /// IR names many CPUs and features that change no rule, so unknown ones are passed over.
    pub fn subtarget(&self, attributes: &FunctionAttributes) -> Subtarget {
        let (cpu, features) = self.cpu_and_features(attributes);
        let mut subtarget =
            Subtarget::for_cpu(self.target, &cpu).unwrap_or_else(|_| Subtarget::new(self.target));
        for (name, on) in [(PIC_FEATURE, self.is_pic)].into_iter().chain(switches(&features)) {
            _ = subtarget.set_feature(name, on);
        }
        subtarget
    }
}

/// The names in a list of features, and whether each is turned on.
fn switches(list: &str) -> impl Iterator<Item = (&str, bool)> {
    let entries = list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
    entries.map(|entry| (entry.strip_prefix(['+', '-']).unwrap_or(entry), !entry.starts_with('-')))
}

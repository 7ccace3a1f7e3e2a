//! The parts of a target triple after its architecture.

use crate::known::{Objection, judge};
use isel_core::__private::{Features, Stance, Tables, Topic, stance};
use isel_core::Target;

/// Systems whose calling conventions and symbols differ from those of ELF on the same machine.
const FOREIGN: &[&str] = &[
    "apple", "darwin", "macos", "ios", "windows", "win32", "mingw", "cygwin", "uefi", "aix", "zos",
];

/// From this version on, Android's loader knows thread-local variables.
const ANDROID_WITH_TLS: u32 = 29;

pub struct Triple {
    pub text: String,
    /// Without their versions.
    pub system: String,
    pub environment: String,
    /// The features that they turn on.
    pub features: Features,
    /// Thread-local variables are found by calling `__emutls_get_address`.
    pub emulates_tls: bool,
}

pub fn is_foreign(triple: &str) -> bool {
    triple.split('-').skip(1).any(|part| FOREIGN.iter().any(|other| part.starts_with(other)))
}

fn without_version(part: &str) -> &str {
    part.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

impl Triple {
    /// The vendor may be anything. It and the system may be left out, as LLVM allows.
    pub fn new(text: String, target: &Target) -> Result<Triple, String> {
        let lookup = |topic, part: &str| {
            judge(target, topic, part, "").or_else(|objection| match objection {
                Objection::Unknown => judge(target, topic, without_version(part), ""),
                _ => Err(objection),
            })
        };
        let is_known = |topic, part| lookup(topic, part) != Err(Objection::Unknown);
        let parts: Vec<&str> = text.split('-').skip(1).collect();
        let (system, environments) = match parts[..] {
            [] | [""] => ("", &[][..]),
            [_, system, _, ..] => (system, &parts[2..]),
            [_, system] if system.is_empty() || is_known(Topic::Systems, system) => {
                (system, &[][..])
            }
            [environment]
                if !is_known(Topic::Systems, environment)
                    && is_known(Topic::Environments, environment) =>
            {
                ("", &parts[..])
            }
            ["pc", last] if is_known(Topic::Environments, last) => ("", &parts[1..]),
            ["pc", system] | [system] => (system, &[][..]),
            [system, last] if is_known(Topic::Environments, last) => (system, &parts[1..]),
            [_, system] => (system, &[][..]),
        };
        let mut features = Features::NONE;
        let others = environments.iter().map(|&part| (Topic::Environments, "environment", part));
        for (topic, kind, part) in [(Topic::Systems, "system", system)].into_iter().chain(others) {
            features |= lookup(topic, if part.is_empty() { "unknown" } else { part }).map_err(
                |objection| objection.message(format_args!("the {kind} `{part}`"), target),
            )?;
        }
        let environment = environments.first().copied().unwrap_or_default();
        let emulates_tls = match environment.strip_prefix("android") {
            Some(version) => version.parse().unwrap_or(0) < ANDROID_WITH_TLS,
            None => {
                environment == "ohos" || ["openbsd", "liteos"].contains(&without_version(system))
            }
        };
        let [system, environment] =
            [system, environment].map(|part| without_version(part).to_owned());
        Ok(Triple { text, system, environment, features, emulates_tls })
    }

    /// The data layout that llc has for it, if the target declares that.
    pub fn data_layout(&self, target: &Target) -> Option<&'static str> {
        let platform = Tables::of(target).platform?;
        match stance(platform.entries, Topic::Systems, &self.system, "") {
            Some(Stance::DataLayout(layout)) => Some(layout),
            _ => platform.data_layout,
        }
    }
}

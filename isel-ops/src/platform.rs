//! What a target knows of the names that IR may hold besides instructions.

use crate::Features;

/// A kind of name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Of functions, calls and variables.
    Attributes,
    Features,
    /// Of a module.
    Flags,
    /// The third part of a triple.
    Systems,
    /// The fourth part.
    Environments,
}

impl Topic {
    pub const NAMED: &[(&str, Topic)] = &[
        ("attributes", Topic::Attributes),
        ("features", Topic::Features),
        ("flags", Topic::Flags),
        ("systems", Topic::Systems),
        ("environments", Topic::Environments),
    ];
}

/// What a name means for selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance<Text = &'static str> {
    /// Nothing: the same instructions are right, for this reason.
    Harmless(Text),
    /// `llc` acts on it after selection, and isel's own back half does not.
    LeftToLlc,
    /// It asks for code that the rules do not make, for this reason.
    Refused(Text),
    /// It turns these features on.
    Enables(Features),
    /// LLVM has this data layout there.
    DataLayout(Text),
}

/// Names that share a stance.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub topic: Topic,
    pub names: &'static [&'static str],
    pub stance: Stance,
}

#[derive(Clone, Copy, Debug)]
pub struct Platform {
    /// For a module that has no triple, or that of another target.
    pub triple: Option<&'static str>,
    pub data_layout: Option<&'static str>,
    pub entries: &'static [Entry],
}

/// The stance of the first entry that names something.
///
/// A name in an entry is `KEY`, `KEY=VALUE`, or for a feature `+KEY` or `-KEY`, whose sign is its
/// value. One that ends in `*` stands for all keys that start so.
pub fn stance(entries: &[Entry], topic: Topic, key: &str, value: &str) -> Option<Stance> {
    let fits = |name: &&str| {
        let (sign, name) = name.split_at(usize::from(name.starts_with(['+', '-'])));
        // Most names differ at once.
        if name != "*" && name.bytes().next() != key.bytes().next() {
            return false;
        }
        let (own_key, own_value) = match name.split_once('=') {
            Some((key, value)) => (key, Some(value)),
            None => (name, Some(sign).filter(|sign| !sign.is_empty())),
        };
        own_value.is_none_or(|own| own == value)
            && own_key.strip_suffix('*').map_or(own_key == key, |start| key.starts_with(start))
    };
    let entry = entries.iter().find(|entry| entry.topic == topic && entry.names.iter().any(fits));
    entry.map(|entry| entry.stance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_entry_that_fits_decides() {
        let entry = |topic, names, stance| Entry { topic, names, stance };
        let entries = [
            entry(Topic::Features, &["+soft"], Stance::Refused("")),
            entry(Topic::Features, &["soft", "fuse-*"], Stance::Harmless("")),
            entry(Topic::Flags, &["Code Model=1"], Stance::Enables(Features::only(1))),
        ];
        let of = |topic, key, value| stance(&entries, topic, key, value);
        assert_eq!(of(Topic::Features, "soft", "+"), Some(Stance::Refused("")));
        assert_eq!(of(Topic::Features, "soft", "-"), Some(Stance::Harmless("")));
        assert_eq!(of(Topic::Features, "fuse-aes", "+"), Some(Stance::Harmless("")));
        assert_eq!(of(Topic::Features, "software", "+"), None);
        assert_eq!(of(Topic::Flags, "soft", "+"), None);
        assert_eq!(of(Topic::Flags, "Code Model", "1"), Some(Stance::Enables(Features::only(1))));
        assert_eq!(of(Topic::Flags, "Code Model", "4"), None);
    }
}

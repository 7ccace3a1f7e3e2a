//! DWARF's constants, by the names that LLVM shares with it.

use crate::error::{Fault, Result, shown};
use crate::read::Node;
use gimli::{DwAte, DwCc, DwLang, DwOp, DwTag};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

static NUMBERS: LazyLock<FxHashMap<&[u8], u16>> = LazyLock::new(|| {
    let names = |number: u16| {
        let short = u8::try_from(number).ok();
        let of_bytes = short.map(|own| {
            [DwAte(own).static_string(), DwCc(own).static_string(), DwOp(own).static_string()]
        });
        let all = [DwTag(number).static_string(), DwLang(number).static_string()].into_iter();
        all.chain(of_bytes.into_iter().flatten())
            .flatten()
            .map(move |name| (name.as_bytes(), number))
    };
    // The others are vendors' that no front end for these machines uses.
    (0..0x100).chain(0x4100..0x4110).chain(0x8000..0x8010).flat_map(names).collect()
});

pub fn number_of(name: &[u8]) -> Option<u16> {
    NUMBERS.get(name).copied().or_else(|| str::from_utf8(name).ok()?.parse().ok())
}

/// The one that a field names, if the node has that field.
pub fn constant(node: &Node, key: &str) -> Result<Option<u16>> {
    match node.word(key) {
        [] => Ok(None),
        name => number_of(name)
            .map(Some)
            .ok_or_else(|| Fault::unsupported(node.at, format_args!("`{}`", shown(name)))),
    }
}

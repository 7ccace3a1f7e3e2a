//! What stands in an operation's angle brackets.

use isel_ops::describe::{Narrow, TermAttributes};
use isel_ops::signature::Attributes;
use isel_ops::{Cond, Flags, Ordering};

/// The conditions or orderings, unless they are those that need not be written.
pub fn codes(kind: Attributes, mask: u32) -> Option<String> {
    let all: Vec<(u32, &str)> = match kind {
        Attributes::IntCond | Attributes::FloatCond => (Cond::ALL.iter())
            .filter(|cond| cond.is_float() == (kind == Attributes::FloatCond))
            .map(|&cond| (cond as u32, cond.name()))
            .collect(),
        _ => kind.orderings().iter().map(|&own| (own as u32, own.name())).collect(),
    };
    let default = match kind {
        Attributes::Load | Attributes::Store => {
            1 << Ordering::Plain as u32 | 1 << Ordering::Relaxed as u32
        }
        _ => all.iter().map(|code| 1 << code.0).sum(),
    };
    let chosen = all.iter().filter(|code| mask >> code.0 & 1 == 1).map(|code| code.1);
    (mask != 0 && mask != default).then(|| chosen.collect::<Vec<_>>().join(" | "))
}

/// All of them, in their brackets. `codes` stands for the conditions or orderings.
pub fn spell(kind: Attributes, attributes: &TermAttributes, codes: Option<String>) -> String {
    let narrow = match attributes.narrow {
        Narrow::Same => None,
        Narrow::Any => Some("_".to_owned()),
        Narrow::Exactly(ty) => Some(ty.to_string()),
    };
    let space = match attributes.space {
        None if kind.is_access() => Some("space = _".to_owned()),
        None | Some(0) => None,
        Some(space) => Some(format!("space = {space}")),
    };
    let promises = Flags::NAMED.iter().filter(|flag| attributes.flags.contains(flag.1));
    let divergence = attributes.divergent.map(|is| if is { "divergent" } else { "uniform" });
    let aligned = attributes.aligned.then(|| "aligned".to_owned());
    let words: Vec<String> = [narrow, codes, space, aligned]
        .into_iter()
        .flatten()
        .chain(promises.map(|flag| flag.0).chain(divergence).map(str::to_owned))
        .collect();
    if words.is_empty() { String::new() } else { format!("<{}>", words.join(", ")) }
}

//! An attribute that LLVM infers wrongly, because it does not know what some intrinsics need.

use super::top_level::TopLevel;
use crate::error::Offset;
use crate::module::Omission;
use isel_core::__private::Overruling;
use memchr::memmem::Finder;

/// Takes the attribute from all functions, if the module declares one of those intrinsics.
#[cold]
pub fn overrule(text: &[u8], top: &mut TopLevel, Overruling { attribute, intrinsics }: Overruling) {
    let TopLevel { contents, details, .. } = top;
    if !contents.symbols.iter().any(|symbol| symbol.name.to_string().starts_with(intrinsics)) {
        return;
    }
    contents.overruled = Some(attribute);
    let definitions = &contents.definitions;
    let own =
        definitions.iter().map(|it| (details[it.symbol as usize].attributes, it.attributes_end));
    let quoted = format!("\"{attribute}\"");
    let finder = Finder::new(&quoted);
    for (start, end) in own.chain(contents.groups.values().map(|group| group.text)) {
        let places = finder.find_iter(&text[start as usize..end as usize]);
        let range =
            |place: usize| start + place as Offset..start + (place + quoted.len()) as Offset;
        contents.omissions.extend(places.map(range).map(Omission::Overruled));
    }
    contents.sort_omissions();
}

//! Debug information for machine code: from LLVM's metadata to DWARF.
//!
//! Each thread finds the lines, scopes and variables of its functions. One then makes the entries
//! of each unit, from those of its code outwards, and `gimli` writes them.

mod code;
mod entities;
mod expression;
mod function;
mod names;
mod sections;
mod types;
mod unit;

pub use function::{Function, followed};

use crate::Module;
use crate::compile::refusal;
use crate::error::{Fault, Offset, Result};
use crate::read::Node;
use gimli::write::Dwarf;
use gimli::{Encoding, Format};
use isel_codegen::__private::DebugSection;
use rustc_hash::FxHashMap;
use unit::Writer;

const UNITS: &str = "llvm.dbg.cu";
const USUAL_VERSION: u16 = 4;

pub fn sections(module: &Module, functions: &[Function]) -> Result<Vec<DebugSection>> {
    let (metadata, mut lists) = (module.metadata(), module.contents.metadata_lists.iter());
    let Some(&(list, _)) = lists.find(|own| own.1.to_string() == UNITS) else {
        return Ok(Vec::new());
    };
    let (mut by_unit, mut symbols) = (FxHashMap::<Offset, Vec<_>>::default(), FxHashMap::default());
    functions.iter().for_each(|own| by_unit.entry(own.unit).or_default().push(own));
    for &(symbol, at) in &module.contents.described_variables {
        symbols.extend(metadata.referent(at)?.map(|node| (node, symbol)));
    }
    let mut dwarf = Dwarf::new();
    for member in metadata.members(list)? {
        let node =
            metadata.node_of("DICompileUnit", metadata.referent(member)?.unwrap_or(member))?;
        if node.word("emissionKind") != b"NoDebug" {
            let mut writer = Writer::new(module, &mut dwarf, encoding(module, &node)?, &node)?;
            writer.add_contents(&node, &symbols)?;
            writer.add_code(&by_unit.remove(&node.at).unwrap_or_default())?;
            writer.finish()?;
        }
    }
    sections::write(&mut dwarf, module.target().is_big_endian()).map_err(|error| {
        Fault::new(list, format!("the debug information cannot be written: {error}"))
    })
}

/// Refuses the forms of debug information that only `llc` writes.
fn encoding(module: &Module, unit: &Node) -> Result<Encoding> {
    let flags = &module.machine.flags;
    let version = flags.dwarf_version.unwrap_or(USUAL_VERSION);
    let what = match () {
        _ if let Some(flag) = &flags.other_debug_form => format!("the module flag `{flag}`"),
        _ if !(4..=5).contains(&version) => format!("version {version} of DWARF"),
        _ if unit.link("macros")?.is_some() => "debug information on macros".into(),
        _ if !unit.text("splitDebugFilename")?.is_empty() => "split DWARF".into(),
        _ if matches!(unit.word("nameTableKind"), b"GNU" | b"Apple") => {
            "an index of debug names".into()
        }
        _ if unit.word("emissionKind") == b"DebugDirectivesOnly" => "`DebugDirectivesOnly`".into(),
        _ => {
            let address_size = module.target().pointer_type(0).map_or(8, |ty| ty.bytes() as u8);
            return Ok(Encoding { address_size, format: Format::Dwarf32, version });
        }
    };
    Err(refusal(unit.at, what))
}

//! Each symbol of a module as a linker sees it.

use super::{attributes, refusal};
use crate::Module;
use crate::error::{Fault, Offset, Result, shown};
use crate::module::Symbol;
use crate::read::{
    Details, FunctionFlags, Lexer, Linkage as Stated, Name, Visibility as Seen, unescape,
};
use isel_codegen::{Declaration, Group, Linkage, SymbolId, Visibility};

/// The one directive that C++'s library puts into every module that uses streams.
const MAKES_GLOBAL: &[u8] = b".globl";

pub fn linker_name(name: &Name) -> Vec<u8> {
    match name {
        // This mark only says that the name gets no prefix.
        Name::Text(name) => name.strip_prefix(b"\x01").unwrap_or(name).to_vec(),
        Name::Number(number) => format!("__unnamed_{}", *number as u64 + 1).into_bytes(),
    }
}

impl Module<'_> {
    pub(super) fn string_at(&self, at: Offset) -> Result<Vec<u8>> {
        Lexer::new(self.text, at).string().map(|raw| unescape(raw).into_owned())
    }

    pub(super) fn declaration(&self, symbol: &Symbol, details: &Details) -> Result<Declaration> {
        let mut own = Declaration::new(linker_name(&symbol.name));
        own.linkage = match details.linkage {
            Stated::Private => Linkage::Private,
            Stated::Internal => Linkage::Internal,
            Stated::Replaceable | Stated::ExternWeak => Linkage::Weak,
            Stated::Common => Linkage::Common,
            _ => Linkage::Global,
        };
        own.visibility = match details.visibility {
            Seen::Default => Visibility::Default,
            Seen::Hidden => Visibility::Hidden,
            Seen::Protected => Visibility::Protected,
        };
        own.is_thread_local = details.thread_model.is_some();
        if !symbol.is_defined(details) {
            return Ok(own);
        } else if let Some(at) = details.left_to_llc {
            let mut word = Lexer::new(self.text, at);
            let name =
                if word.peek() == b'!' { format!("!{}", word.name()?) } else { shown(word.word()) };
            return Err(refusal(details.at, format_args!("`{name}`")));
        }
        let flags = &self.machine.flags;
        own.associated = details.associated.map(|at| self.associated(at)).transpose()?;
        own.prefix = details.signature.map_or(Ok(Vec::new()), |at| self.signature(at))?;
        own.align = details.align.map(u64::from);
        own.group = details.comdat.map(|at| self.group(symbol, at)).transpose()?;
        own.binds_locally = details.is_local
            && flags.is_pic
            && !flags.is_pie
            && own.linkage == Linkage::Global
            && own.visibility == Visibility::Default
            && own.group.is_none();
        own.section = details
            .section
            .map(|at| self.string_at(at))
            .transpose()?
            .filter(|name| !name.is_empty());
        own.section_prefix = match symbol.prototype.as_ref().map(|own| own.attributes.flags) {
            Some(flags) if flags.contains(FunctionFlags::HOT) => Some(b"hot".into()),
            Some(flags) if flags.contains(FunctionFlags::COLD) => Some(b"unlikely".into()),
            _ => None,
        };
        Ok(own)
    }

    /// What follows the type in each member of the list that is named at `at`.
    fn listed_values(&self, at: Offset) -> Result<Vec<Lexer<'_>>> {
        let metadata = self.metadata();
        let members = metadata.members(metadata.referent(at)?.unwrap_or(at))?;
        let mut values = Vec::from_iter(members.into_iter().map(|at| metadata.lexer(at)));
        values.iter_mut().for_each(|lexer| _ = lexer.word());
        Ok(values)
    }

    fn associated(&self, at: Offset) -> Result<SymbolId> {
        let name = self.listed_values(at)?.first_mut().and_then(|own| own.name_with(b'@').ok());
        let id = name.and_then(|name| self.contents.symbol_ids.get(&name));
        id.map(|&id| SymbolId(id)).ok_or_else(|| refusal(at, "`!associated` without a global"))
    }

    /// The words by which a sanitizer knows a function's type.
    fn signature(&self, at: Offset) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for mut lexer in self.listed_values(at)? {
            let word = shown(lexer.word())
                .parse::<i64>()
                .map_err(|_| lexer.fault("expected a number"))? as u32;
            bytes.extend(if self.target().is_big_endian() {
                word.to_be_bytes()
            } else {
                word.to_le_bytes()
            });
        }
        Ok(bytes)
    }

    /// The section that `#pragma clang section` has chosen for a variable of this kind.
    pub(super) fn implied_section(&self, details: &Details, kind: &str) -> Result<Option<Vec<u8>>> {
        let mut section = None;
        attributes::read(self, details.attributes, details.at, |key, value| {
            section = (key == kind).then(|| unescape(value).into_owned()).or(section.take())
        })?;
        Ok(section)
    }

    /// `at` is where the word `comdat` ends.
    fn group(&self, symbol: &Symbol, at: Offset) -> Result<Group> {
        let mut lexer = Lexer::new(self.text, at);
        let name = if lexer.eat(b'(') { lexer.name()? } else { symbol.name.clone() };
        let mut group = Group::new(linker_name(&name));
        match self.contents.comdats.get(&name).copied().unwrap_or_default() {
            b"any" => {}
            b"nodeduplicate" => group.is_deduplicated = false,
            kind => {
                return Err(Fault::new(
                    at,
                    format!("ELF has no comdat of the kind `{}`", shown(kind)),
                ));
            }
        }
        Ok(group)
    }

    /// The names that the module's assembly asks the linker for. Any other assembly is refused.
    pub(super) fn names_in_assembly(&self) -> Result<Vec<(Offset, Vec<u8>)>> {
        let mut names = Vec::new();
        for &at in &self.contents.assembly {
            for line in self.string_at(at)?.split(|&byte| byte == b'\n') {
                let words: Vec<_> =
                    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
                match words[..] {
                    [] => {}
                    [MAKES_GLOBAL, name]
                        if name
                            .iter()
                            .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') =>
                    {
                        names.push((at, name.to_vec()))
                    }
                    _ => return Err(refusal(at, "assembly")),
                }
            }
        }
        Ok(names)
    }
}

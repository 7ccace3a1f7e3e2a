//! One unit, its files, and the place of each node's entry in it.

use super::function::Position;
use super::names::constant;
use crate::Module;
use crate::error::{Fault, Offset, Result, shown};
use crate::limits::{MAX_DEBUG_DEPTH, MAX_NESTING};
use crate::read::{Metadata, Node};
use gimli::write::{
    AttributeValue, Dwarf, FileId, FileInfo, LineProgram, LineString, Unit, UnitEntryId,
};
use gimli::{DwAt, DwLang, DwTag, Encoding, LineEncoding};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Writer<'a> {
    pub module: &'a Module<'a>,
    pub metadata: Metadata<'a>,
    dwarf: &'a mut Dwarf,
    pub unit: Unit,
    /// For each node: its entry, and how deep that lies.
    pub entries: FxHashMap<Offset, (UnitEntryId, u32)>,
    /// Those that have no attributes yet. So nothing recurses over what refers to what.
    pending: Vec<(UnitEntryId, Offset)>,
    files: FxHashMap<Offset, FileId>,
    /// The functions that are inlined somewhere.
    pub inlined: FxHashSet<Offset>,
    /// Its language has functions without prototypes.
    pub is_c: bool,
    pub has_only_lines: bool,
}

pub fn too_deep(at: Offset) -> Fault {
    Fault::new(at, format!("a scope lies in itself, or is nested more than {MAX_DEBUG_DEPTH} deep"))
}

/// Its directory, its name, and its checksum if it has one that DWARF can hold.
fn read_file(
    dwarf: &mut Dwarf,
    encoding: Encoding,
    file: &Node,
) -> Result<(LineString, LineString, Option<FileInfo>)> {
    if file.field("source").is_some() {
        return Err(crate::compile::refusal(file.at, "embedded source"));
    }
    let mut string = |key, absent: &[u8]| {
        let text = file.text(key)?;
        Ok::<_, Fault>(LineString::new(
            if text.is_empty() { absent } else { &text },
            encoding,
            &mut dwarf.line_strings,
        ))
    };
    let sum = u128::from_str_radix(&shown(&file.text("checksum")?), 16)
        .ok()
        .filter(|_| file.word("checksumkind") == b"CSK_MD5");
    let info = sum.map(|sum| FileInfo { md5: sum.to_be_bytes(), ..FileInfo::default() });
    Ok((string("directory", b".")?, string("filename", b"<stdin>")?, info))
}

impl<'a> Writer<'a> {
    pub fn new(
        module: &'a Module<'a>,
        dwarf: &'a mut Dwarf,
        encoding: Encoding,
        node: &Node,
    ) -> Result<Writer<'a>> {
        let metadata = module.metadata();
        let file = metadata.node_of("DIFile", node.required_link("file")?)?;
        let (directory, name, info) = read_file(dwarf, encoding, &file)?;
        let has_sum = info.is_some();
        let mut lines =
            LineProgram::new(encoding, LineEncoding::default(), directory, None, name, info);
        lines.file_has_md5 = has_sum;
        let language = DwLang(constant(node, "language")?.unwrap_or_default());
        let mut writer = Writer {
            module,
            metadata,
            dwarf,
            unit: Unit::new(encoding, lines),
            entries: FxHashMap::default(),
            pending: Vec::new(),
            files: FxHashMap::default(),
            inlined: FxHashSet::default(),
            is_c: matches!(
                language,
                gimli::DW_LANG_C
                    | gimli::DW_LANG_C89
                    | gimli::DW_LANG_C99
                    | gimli::DW_LANG_C11
                    | gimli::DW_LANG_C17
            ),
            has_only_lines: node.word("emissionKind") == b"LineTablesOnly",
        };
        let root = writer.unit.root();
        writer.copy_text(root, gimli::DW_AT_producer, node, "producer")?;
        writer.set(root, gimli::DW_AT_language, AttributeValue::Language(language));
        writer.copy_text(root, gimli::DW_AT_name, &file, "filename")?;
        writer.copy_text(root, gimli::DW_AT_comp_dir, &file, "directory")?;
        Ok(writer)
    }

    pub fn finish(mut self) -> Result<()> {
        while let Some((entry, at)) = self.pending.pop() {
            self.describe(entry, &self.metadata.node(at)?)?;
        }
        self.dwarf.units.add(self.unit);
        Ok(())
    }

    #[inline]
    pub fn set(&mut self, entry: UnitEntryId, name: DwAt, value: AttributeValue) {
        self.unit.get_mut(entry).set(name, value)
    }

    #[inline]
    pub fn flag(&mut self, entry: UnitEntryId, name: DwAt, holds: bool) {
        if holds {
            self.set(entry, name, AttributeValue::FlagPresent)
        }
    }

    /// Zero is left out.
    pub fn number(&mut self, entry: UnitEntryId, name: DwAt, number: u64) {
        if number != 0 {
            self.set(entry, name, AttributeValue::Udata(number))
        }
    }

    pub fn text(&mut self, entry: UnitEntryId, name: DwAt, text: &[u8]) {
        if !text.is_empty() && !text.contains(&0) {
            let string = self.dwarf.strings.add(text);
            self.set(entry, name, AttributeValue::StringRef(string))
        }
    }

    pub fn copy_text(
        &mut self,
        entry: UnitEntryId,
        name: DwAt,
        node: &Node,
        key: &str,
    ) -> Result<()> {
        node.text(key).map(|text| self.text(entry, name, &text))
    }

    /// Refers to a node's entry, unless there is no node.
    pub fn link(&mut self, entry: UnitEntryId, name: DwAt, node: Option<Offset>) -> Result<()> {
        if let Some(at) = node {
            let other = self.entry(at)?;
            self.set(entry, name, AttributeValue::UnitRef(other));
        }
        Ok(())
    }

    pub fn file(&mut self, at: Offset) -> Result<FileId> {
        if let Some(&known) = self.files.get(&at) {
            return Ok(known);
        }
        let node = self.metadata.node_of("DIFile", at)?;
        let (directory, name, info) = read_file(self.dwarf, self.unit.encoding(), &node)?;
        let lines = &mut self.unit.line_program;
        let directory = if node.text("directory")?.is_empty() {
            lines.default_directory()
        } else {
            lines.add_directory(directory)
        };
        lines.file_has_md5 &= info.is_some();
        let id = lines.add_file(name, directory, info);
        self.files.insert(at, id);
        Ok(id)
    }

    /// `names` are the attributes for the file and the line.
    pub fn locate(
        &mut self,
        entry: UnitEntryId,
        names: [DwAt; 2],
        position: Position,
    ) -> Result<()> {
        if let Some(file) = position.file.filter(|_| position.line != 0) {
            let file = self.file(file)?;
            self.set(entry, names[0], AttributeValue::FileIndex(Some(file)));
            self.number(entry, names[1], position.line.into());
        }
        Ok(())
    }

    /// Makes it, and those of the scopes around it, if they are new. What a block declares, other
    /// than its variables, goes to its function.
    pub fn entry(&mut self, at: Offset) -> Result<UnitEntryId> {
        if let Some(known) = self.entries.get(&at) {
            return Ok(known.0);
        }
        let (mut new, mut next) = (Vec::new(), Some(at));
        while let Some(own) = next.filter(|own| !self.entries.contains_key(own)) {
            let node = self.metadata.node(own)?;
            next = match node.kind {
                b"DICompileUnit" | b"DIFile" => {
                    self.entries.insert(own, (self.unit.root(), 0));
                    break;
                }
                _ if new.len() > 1 << 16 => return Err(too_deep(at)),
                // The definition of a member stands apart from its type.
                b"DISubprogram" if node.link("declaration")?.is_some() => None,
                _ => node.link("scope")?,
            };
            new.push(node);
        }
        let mut parent = next.map_or((self.unit.root(), 0), |own| self.entries[&own]);
        for node in new.iter().rev() {
            parent = match (self.entries.get(&node.at), node.kind) {
                (Some(&known), _) => known,
                (_, b"DILexicalBlock" | b"DILexicalBlockFile") => {
                    *self.entries.entry(node.at).or_insert(parent)
                }
                _ => self.add_entry(parent, node, 0)?,
            };
        }
        Ok(parent.0)
    }

    /// The members of a type are made with it, so that they are in their order.
    fn add_entry(
        &mut self,
        (parent, depth): (UnitEntryId, u32),
        node: &Node,
        nesting: u32,
    ) -> Result<(UnitEntryId, u32)> {
        if depth >= MAX_DEBUG_DEPTH || nesting > MAX_NESTING {
            return Err(too_deep(node.at));
        }
        let tag = tag(node)?;
        let own = (self.unit.add(parent, tag), depth + 1);
        self.entries.insert(node.at, own);
        self.pending.push((own.0, node.at));
        if !matches!(
            tag,
            gimli::DW_TAG_structure_type
                | gimli::DW_TAG_class_type
                | gimli::DW_TAG_union_type
                | gimli::DW_TAG_variant_part
        ) {
            return Ok(own);
        }
        let selector = node.link("discriminator")?.map(|at| self.metadata.node(at)).transpose()?;
        if let Some(selector) = &selector {
            let (member, _) = self.add_entry(own, selector, nesting + 1)?;
            self.set(own.0, gimli::DW_AT_discr, AttributeValue::UnitRef(member));
        }
        for at in node.list("elements")?.into_iter().flatten() {
            let (member, mut parent) = (self.metadata.node(at)?, own);
            if tag == gimli::DW_TAG_variant_part {
                parent = (self.unit.add(own.0, gimli::DW_TAG_variant), own.1 + 1);
                let ty = selector.as_ref().map(|own| own.link("baseType")).transpose()?.flatten();
                self.copy_value(parent.0, gimli::DW_AT_discr_value, member.field("extraData"), ty)?;
            }
            // Equal members of two types are one node.
            if member.kind == b"DIDerivedType" || !self.entries.contains_key(&at) {
                self.add_entry(parent, &member, nesting + 1)?;
            }
        }
        Ok(own)
    }
}

pub fn tag(node: &Node) -> Result<DwTag> {
    let usual = match node.kind {
        b"DIBasicType" | b"DICompositeType" | b"DIDerivedType" => gimli::DW_TAG_base_type,
        b"DIGlobalVariable" | b"DILocalVariable" => gimli::DW_TAG_variable,
        b"DIImportedEntity" => gimli::DW_TAG_imported_declaration,
        b"DIModule" => gimli::DW_TAG_module,
        b"DINamespace" => gimli::DW_TAG_namespace,
        b"DISubprogram" => gimli::DW_TAG_subprogram,
        b"DISubroutineType" => gimli::DW_TAG_subroutine_type,
        b"DITemplateTypeParameter" => gimli::DW_TAG_template_type_parameter,
        b"DITemplateValueParameter" => gimli::DW_TAG_template_value_parameter,
        kind => {
            return Err(crate::compile::refusal(node.at, format_args!("`!{}` here", shown(kind))));
        }
    };
    Ok(constant(node, "tag")?.map_or(usual, DwTag))
}

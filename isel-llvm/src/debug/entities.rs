//! The attributes of all that is no type: functions, variables, namespaces and imports.

use super::expression::{Steps, of_parts};
use super::function::Position;
use super::sections::THREAD_OFFSET;
use super::unit::{Writer, tag};
use crate::error::{Offset, Result};
use crate::limits::MAX_NESTING;
use crate::read::Node;
use gimli::leb128::write::Leb128;
use gimli::write::{Address, AttributeValue, Expression, UnitEntryId};
use isel_core::__private::Compiled;
use rustc_hash::FxHashMap;

impl Writer<'_> {
    /// What the unit lists besides its code. `symbols` has the variable that each node is attached to.
    pub fn add_contents(&mut self, unit: &Node, symbols: &FxHashMap<Offset, u32>) -> Result<()> {
        let (mut order, mut parts) = (Vec::new(), FxHashMap::<Offset, Vec<_>>::default());
        for at in unit.list("globals")?.into_iter().flatten() {
            let pair = self.metadata.node_of("DIGlobalVariableExpression", at)?;
            let (variable, steps) = (
                pair.required_link("var")?,
                Steps::read(self.metadata, pair.required_link("expr")?)?,
            );
            order.extend((!parts.contains_key(&variable)).then_some(variable));
            let symbol = symbols.get(&at).copied().filter(|&own| self.can_locate(own));
            let is_known = |steps: &Steps| symbol.is_some() || steps.constant().is_some();
            parts
                .entry(variable)
                .or_default()
                .extend(steps.filter(is_known).map(|steps| (symbol, steps)));
        }
        order
            .into_iter()
            .try_for_each(|variable| self.place_global(variable, &parts[&variable]))?;
        for key in ["enums", "retainedTypes", "imports"] {
            unit.list(key)?.into_iter().flatten().try_for_each(|at| self.entry(at).map(drop))?;
        }
        Ok(())
    }

    fn can_locate(&self, symbol: u32) -> bool {
        let (module, details) = (self.module, &self.module.details[symbol as usize]);
        let has_offsets = || {
            Compiled::of(module.target())
                .native
                .is_some_and(|own| own.settings.dwarf_thread_offset.is_some())
        };
        module.contents.symbols[symbol as usize].is_defined(details)
            && (details.thread_model.is_none() || (has_offsets() && !module.machine.is_jit))
    }

    fn place_global(&mut self, variable: Offset, parts: &[(Option<u32>, Steps)]) -> Result<()> {
        let (entry, details) = (self.entry(variable)?, &self.module.details);
        let start = |symbol: &Option<u32>, expression: &mut Expression| {
            let Some(symbol) = symbol.map(|own| own as usize) else { return };
            let is_thread_local = details[symbol].thread_model.is_some();
            expression.op_addr(Address::Symbol {
                symbol,
                addend: if is_thread_local { THREAD_OFFSET } else { 0 },
            });
            if is_thread_local {
                expression.op(gimli::DW_OP_form_tls_address);
            }
        };
        match parts {
            [] => {}
            [(_, steps)]
                if steps.is_whole()
                    && let Some(bits) = steps.constant() =>
            {
                let ty = self.metadata.node(variable)?.link("type")?;
                let value = self.value(bits as i64 as i128, 64, ty)?;
                self.set(entry, gimli::DW_AT_const_value, value)
            }
            _ => self.set(
                entry,
                gimli::DW_AT_location,
                AttributeValue::Exprloc(of_parts(parts, start)),
            ),
        }
        Ok(())
    }

    /// Gives an entry the attributes and the children of its node.
    pub fn describe(&mut self, entry: UnitEntryId, node: &Node) -> Result<()> {
        let position = Position { file: node.link("file")?, line: node.number("line")?, column: 0 };
        self.locate(entry, [gimli::DW_AT_decl_file, gimli::DW_AT_decl_line], position)?;
        self.copy_text(entry, gimli::DW_AT_linkage_name, node, "linkageName")?;
        if let Some(declaration) = node.link("declaration")? {
            self.link(entry, gimli::DW_AT_specification, Some(declaration))?;
        } else {
            self.copy_text(entry, gimli::DW_AT_name, node, "name")?;
            node.flags("flags").for_each(|flag| self.copy_flag(entry, flag));
        }
        self.number(entry, gimli::DW_AT_alignment, node.number::<u64>("align")? / 8);
        self.add_template_parameters(entry, node.list("templateParams")?, 0)?;
        match node.kind {
            b"DISubprogram" => self.describe_function(entry, node),
            b"DILocalVariable" => self.link(entry, gimli::DW_AT_type, node.link("type")?),
            b"DIGlobalVariable" => {
                self.flag(
                    entry,
                    gimli::DW_AT_external,
                    !node.is("isLocal") && node.link("declaration")?.is_none(),
                );
                self.flag(entry, gimli::DW_AT_declaration, node.word("isDefinition") == b"false");
                self.link(entry, gimli::DW_AT_type, node.link("type")?)
            }
            b"DIImportedEntity" => self.link(entry, gimli::DW_AT_import, node.link("entity")?),
            b"DINamespace" | b"DIModule" => {
                self.flag(entry, gimli::DW_AT_export_symbols, node.is("exportSymbols"));
                Ok(())
            }
            _ => self.describe_type(entry, node),
        }
    }

    fn copy_flag(&mut self, entry: UnitEntryId, flag: &[u8]) {
        use AttributeValue::{Accessibility, CallingConvention, FlagPresent, Virtuality};
        let (name, value) = match flag
            .strip_prefix(b"DIFlag")
            .or(flag.strip_prefix(b"DISPFlag"))
            .unwrap_or_default()
        {
            b"Private" => (gimli::DW_AT_accessibility, Accessibility(gimli::DW_ACCESS_private)),
            b"Protected" => (gimli::DW_AT_accessibility, Accessibility(gimli::DW_ACCESS_protected)),
            b"Public" => (gimli::DW_AT_accessibility, Accessibility(gimli::DW_ACCESS_public)),
            b"Virtual" => (gimli::DW_AT_virtuality, Virtuality(gimli::DW_VIRTUALITY_virtual)),
            b"PureVirtual" => {
                (gimli::DW_AT_virtuality, Virtuality(gimli::DW_VIRTUALITY_pure_virtual))
            }
            b"TypePassByValue" => {
                (gimli::DW_AT_calling_convention, CallingConvention(gimli::DW_CC_pass_by_value))
            }
            b"TypePassByReference" => {
                (gimli::DW_AT_calling_convention, CallingConvention(gimli::DW_CC_pass_by_reference))
            }
            b"Prototyped" if self.is_c => (gimli::DW_AT_prototyped, FlagPresent),
            b"Artificial" => (gimli::DW_AT_artificial, FlagPresent),
            b"Deleted" => (gimli::DW_AT_deleted, FlagPresent),
            b"EnumClass" => (gimli::DW_AT_enum_class, FlagPresent),
            b"Explicit" => (gimli::DW_AT_explicit, FlagPresent),
            b"ExportSymbols" => (gimli::DW_AT_export_symbols, FlagPresent),
            b"FwdDecl" => (gimli::DW_AT_declaration, FlagPresent),
            b"LValueReference" => (gimli::DW_AT_reference, FlagPresent),
            b"MainSubprogram" => (gimli::DW_AT_main_subprogram, FlagPresent),
            b"NoReturn" => (gimli::DW_AT_noreturn, FlagPresent),
            b"RValueReference" => (gimli::DW_AT_rvalue_reference, FlagPresent),
            b"Vector" => (gimli::DW_AT_GNU_vector, FlagPresent),
            _ => return,
        };
        self.set(entry, name, value)
    }

    fn describe_function(&mut self, entry: UnitEntryId, node: &Node) -> Result<()> {
        let has = |flag, old_key| node.has_flag("spFlags", flag) || node.is(old_key);
        let is_definition = has("DISPFlagDefinition", "isDefinition");
        if self.inlined.contains(&node.at) {
            self.set(entry, gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
        }
        node.flags("spFlags").for_each(|flag| self.copy_flag(entry, flag));
        self.flag(entry, gimli::DW_AT_declaration, !is_definition);
        self.flag(
            entry,
            gimli::DW_AT_external,
            !has("DISPFlagLocalToUnit", "isLocal") && node.link("declaration")?.is_none(),
        );
        if self.has_only_lines {
            return Ok(());
        } else if node.field("virtualIndex").is_some() {
            // gdb knows no shorter form.
            let index = Leb128::unsigned(node.number("virtualIndex")?);
            let slot = Expression::raw([&[gimli::DW_OP_constu.0], index.bytes()].concat());
            self.set(entry, gimli::DW_AT_vtable_elem_location, AttributeValue::Exprloc(slot));
        }
        self.link(entry, gimli::DW_AT_containing_type, node.link("containingType")?)?;
        for at in node.list("retainedNodes")?.into_iter().flatten() {
            if !matches!(self.metadata.node(at)?.kind, b"DILocalVariable" | b"DILabel") {
                self.entry(at)?;
            }
        }
        let ty = node.link("type")?.map(|at| self.metadata.node(at)).transpose()?;
        ty.map_or(Ok(()), |ty| self.add_signature(entry, &ty, !is_definition))
    }

    /// The parameters of a definition are its variables.
    pub fn add_signature(
        &mut self,
        entry: UnitEntryId,
        ty: &Node,
        has_parameters: bool,
    ) -> Result<()> {
        let mut types = ty.list("types")?.into_iter();
        self.link(entry, gimli::DW_AT_type, types.next().flatten())?;
        for parameter in types {
            match parameter {
                None => _ = self.unit.add(entry, gimli::DW_TAG_unspecified_parameters),
                Some(at) if has_parameters => {
                    let own = self.unit.add(entry, gimli::DW_TAG_formal_parameter);
                    self.link(own, gimli::DW_AT_type, parameter)?;
                    let is_artificial =
                        !self.is_c && self.metadata.node(at)?.has_flag("flags", "DIFlagArtificial");
                    self.flag(own, gimli::DW_AT_artificial, is_artificial);
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn add_template_parameters(
        &mut self,
        parent: UnitEntryId,
        all: Vec<Option<Offset>>,
        depth: u32,
    ) -> Result<()> {
        for at in all.into_iter().flatten() {
            let node = self.metadata.node(at)?;
            let (kind, ty, value) = (tag(&node)?, node.link("type")?, node.field("value"));
            let entry = self.unit.add(parent, kind);
            self.copy_text(entry, gimli::DW_AT_name, &node, "name")?;
            self.link(entry, gimli::DW_AT_type, ty)?;
            self.flag(
                entry,
                gimli::DW_AT_default_value,
                node.is("defaulted") && self.unit.version() >= 5,
            );
            match kind {
                _ if depth > MAX_NESTING => return Err(super::unit::too_deep(at)),
                gimli::DW_TAG_GNU_template_parameter_pack => {
                    self.add_template_parameters(entry, node.list("value")?, depth + 1)?
                }
                gimli::DW_TAG_GNU_template_template_param => {
                    let name = value.and_then(|at| self.metadata.string(at));
                    self.text(entry, gimli::DW_AT_GNU_template_name, name.unwrap_or_default())
                }
                _ => self.copy_value(entry, gimli::DW_AT_const_value, value, ty)?,
            }
        }
        Ok(())
    }
}

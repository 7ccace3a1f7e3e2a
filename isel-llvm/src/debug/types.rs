//! The attributes of types and of their members.

use super::names::constant;
use super::unit::{Writer, tag};
use crate::compile::refusal;
use crate::error::{Offset, Result, shown};
use crate::limits::MAX_NESTING;
use crate::read::{Node, float_bits};
use gimli::write::{AttributeValue, Expression, UnitEntryId};
use gimli::{DwAt, DwAte};
use isel_core::Type;

/// An integer of up to 128 bits, with or without a sign.
fn integer(word: &[u8]) -> Option<i128> {
    match str::from_utf8(word).ok()? {
        "true" => Some(1),
        "false" | "null" => Some(0),
        digits => {
            digits.parse().ok().or_else(|| digits.parse::<u128>().ok().map(|own| own as i128))
        }
    }
}

impl Writer<'_> {
    pub fn describe_type(&mut self, entry: UnitEntryId, node: &Node) -> Result<()> {
        if node.kind == b"DISubroutineType" {
            let is_prototyped = self.is_c && node.list("types")?.get(1..) != Some(&[None]);
            self.flag(entry, gimli::DW_AT_prototyped, is_prototyped);
            return self.add_signature(entry, node, true);
        } else if let Some(key) = ["dataLocation", "associated", "allocated", "rank"]
            .into_iter()
            .find(|key| node.field(key).is_some())
        {
            return Err(refusal(node.at, format_args!("a type with `{key}`")));
        }
        let (kind, base, bits) = (tag(node)?, node.link("baseType")?, node.number::<u64>("size")?);
        self.link(
            entry,
            if kind == gimli::DW_TAG_friend { gimli::DW_AT_friend } else { gimli::DW_AT_type },
            base,
        )?;
        match kind {
            gimli::DW_TAG_member | gimli::DW_TAG_variable | gimli::DW_TAG_inheritance => {
                return self.place_member(entry, node, base);
            }
            gimli::DW_TAG_array_type => return self.add_dimensions(entry, node),
            gimli::DW_TAG_ptr_to_member_type => {
                return self.link(entry, gimli::DW_AT_containing_type, node.link("extraData")?);
            }
            gimli::DW_TAG_enumeration_type => self.add_enumerators(entry, node)?,
            gimli::DW_TAG_base_type => {
                let encoding = DwAte(constant(node, "encoding")?.unwrap_or_default() as u8);
                self.set(entry, gimli::DW_AT_encoding, AttributeValue::Encoding(encoding));
            }
            gimli::DW_TAG_structure_type | gimli::DW_TAG_class_type | gimli::DW_TAG_union_type => {
                self.link(entry, gimli::DW_AT_containing_type, node.link("vtableHolder")?)?
            }
            _ => return Ok(()),
        }
        if !node.has_flag("flags", "DIFlagFwdDecl")
            || (kind == gimli::DW_TAG_enumeration_type && bits != 0)
        {
            self.set(entry, gimli::DW_AT_byte_size, AttributeValue::Udata(bits.div_ceil(8)));
        }
        Ok(())
    }

    fn place_member(&mut self, entry: UnitEntryId, node: &Node, ty: Option<Offset>) -> Result<()> {
        let (offset, has) = (node.number::<u64>("offset")?, |flag| node.has_flag("flags", flag));
        if has("DIFlagStaticMember") {
            [gimli::DW_AT_external, gimli::DW_AT_declaration]
                .into_iter()
                .for_each(|name| self.flag(entry, name, true));
            return self.copy_value(entry, gimli::DW_AT_const_value, node.field("extraData"), ty);
        }
        let (name, value) = if has("DIFlagBitField") {
            self.number(entry, gimli::DW_AT_bit_size, node.number("size")?);
            (gimli::DW_AT_data_bit_offset, AttributeValue::Udata(offset))
        } else if has("DIFlagVirtual") {
            // The distance to a virtual base lies so many bytes before where the object's table starts.
            let mut path = Expression::new();
            path.op_pick(0);
            path.op_deref();
            path.op_constu(offset);
            [gimli::DW_OP_minus, gimli::DW_OP_deref, gimli::DW_OP_plus]
                .into_iter()
                .for_each(|op| path.op(op));
            (gimli::DW_AT_data_member_location, AttributeValue::Exprloc(path))
        } else {
            (gimli::DW_AT_data_member_location, AttributeValue::Udata(offset / 8))
        };
        self.set(entry, name, value);
        Ok(())
    }

    fn add_dimensions(&mut self, array: UnitEntryId, node: &Node) -> Result<()> {
        for at in node.list("elements")?.into_iter().flatten() {
            let (range, entry) = (
                self.metadata.node_of("DISubrange", at)?,
                self.unit.add(array, gimli::DW_TAG_subrange_type),
            );
            for (key, name) in [
                ("count", gimli::DW_AT_count),
                ("lowerBound", gimli::DW_AT_lower_bound),
                ("upperBound", gimli::DW_AT_upper_bound),
            ] {
                // A length that varies is that of a variable, unless nothing is left of that.
                let variable = range.link(key)?.and_then(|at| self.entries.get(&at));
                match (integer(range.word(key)), variable) {
                    (Some(count @ 0..), _) if key == "count" => {
                        self.set(entry, name, AttributeValue::Udata(count as u64))
                    }
                    (Some(bound), _) if key != "count" => {
                        self.set(entry, name, AttributeValue::Sdata(bound as i64))
                    }
                    (_, Some(&(variable, _))) => {
                        self.set(entry, name, AttributeValue::UnitRef(variable))
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn add_enumerators(&mut self, enumeration: UnitEntryId, node: &Node) -> Result<()> {
        for at in node.list("elements")?.into_iter().flatten() {
            let (own, entry) = (
                self.metadata.node_of("DIEnumerator", at)?,
                self.unit.add(enumeration, gimli::DW_TAG_enumerator),
            );
            self.copy_text(entry, gimli::DW_AT_name, &own, "name")?;
            self.set(
                entry,
                gimli::DW_AT_const_value,
                sized(integer(own.word("value")).unwrap_or_default(), !own.is("isUnsigned")),
            );
        }
        Ok(())
    }

    /// `at` is where a constant stands with its type in IR. An address is left out.
    pub fn copy_value(
        &mut self,
        entry: UnitEntryId,
        name: DwAt,
        at: Option<Offset>,
        ty: Option<Offset>,
    ) -> Result<()> {
        let Some(mut lexer) = at.map(|at| self.metadata.lexer(at)) else { return Ok(()) };
        let value = match (lexer.word(), lexer.literal()) {
            ([b'i', bits @ ..], digits) => match (shown(bits).parse(), integer(digits)) {
                (Ok(bits @ 1..=128), Some(number)) => Some(self.value(number, bits, ty)?),
                _ => None,
            },
            (b"float", digits) => {
                float_bits(digits, Type::F32).map(|bits| AttributeValue::Data4(bits as u32))
            }
            (b"double", digits) => {
                float_bits(digits, Type::F64).map(|bits| AttributeValue::Data8(bits as u64))
            }
            _ => None,
        };
        value.into_iter().for_each(|value| self.set(entry, name, value));
        Ok(())
    }

    /// A number of so many bits, as this type reads them.
    pub fn value(&self, number: i128, bits: u32, mut ty: Option<Offset>) -> Result<AttributeValue> {
        let mut encoding = gimli::DW_ATE_unsigned;
        for _ in 0..MAX_NESTING {
            let Some(node) = ty.map(|at| self.metadata.node(at)).transpose()? else { break };
            encoding = constant(&node, "encoding")?.map_or(encoding, |own| DwAte(own as u8));
            if encoding == gimli::DW_ATE_float {
                let is_single = node.number::<u64>("size")? == 32;
                return Ok(if is_single {
                    AttributeValue::Data4(number as u32)
                } else {
                    AttributeValue::Data8(number as u64)
                });
            }
            ty = node.link("baseType")?.filter(|_| node.word("tag") != b"DW_TAG_pointer_type");
        }
        let is_signed = matches!(encoding, gimli::DW_ATE_signed | gimli::DW_ATE_signed_char);
        Ok(sized(
            if is_signed { number } else { (number as u128 & u128::MAX >> (128 - bits)) as i128 },
            is_signed,
        ))
    }
}

fn sized(number: i128, is_signed: bool) -> AttributeValue {
    match (i64::try_from(number), u64::try_from(number)) {
        (Ok(number), _) if is_signed => AttributeValue::Sdata(number),
        (_, Ok(number)) => AttributeValue::Udata(number),
        _ => AttributeValue::Block(number.to_le_bytes().into()),
    }
}

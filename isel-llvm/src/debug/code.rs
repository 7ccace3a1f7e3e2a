//! The lines of compiled functions, and the entries of their scopes and variables.

use super::expression::{Steps, of_parts};
use super::function::{Function, Position, Variable, Whereabouts};
use super::unit::Writer;
use crate::error::Result;
use gimli::write::{
    Address, AttributeValue, Expression, Location, LocationList, Range, RangeList, UnitEntryId,
};
use isel_codegen::__private::{FramePlace, Holding, Stay};

fn address(function: &Function, offset: u32) -> Address {
    Address::Symbol { symbol: function.symbol as usize, addend: offset.into() }
}

fn in_frame(&(base, offset): &FramePlace, expression: &mut Expression) {
    match base {
        Some(register) => expression.op_breg(gimli::Register(register), offset),
        None => expression.op_fbreg(offset),
    }
}

impl Writer<'_> {
    pub fn add_code(&mut self, functions: &[&Function]) -> Result<()> {
        let scopes = functions.iter().flat_map(|own| &own.scopes);
        self.inlined.extend(
            scopes.filter(|own| own.call.is_some() && !own.ranges.is_empty()).map(|own| own.node),
        );
        let (root, mut all) = (self.unit.root(), Vec::new());
        for function in functions.iter().filter(|own| own.length > 0) {
            self.add_lines(function)?;
            self.add_scopes(function)?;
            all.push(Range::StartLength {
                begin: address(function, 0),
                length: function.length.into(),
            });
        }
        if !all.is_empty() {
            let list = self.unit.ranges.add(RangeList(all));
            self.set(root, gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
            self.set(root, gimli::DW_AT_ranges, AttributeValue::RangeListRef(list));
        }
        Ok(())
    }

    fn add_lines(&mut self, function: &Function) -> Result<()> {
        self.unit.line_program.begin_sequence(Some(address(function, 0)));
        let (mut last, mut line) = (Position::default(), None);
        for (index, own) in function.rows.iter().enumerate() {
            let starts_line = own.position.line != 0
                && (own.is_entered || line != Some((own.position.file, own.position.line)));
            if own.position == last && !starts_line && index != 1 {
                continue;
            }
            let file = own
                .position
                .file
                .filter(|&file| index == 0 || Some(file) != last.file)
                .map(|file| self.file(file))
                .transpose()?;
            let row = self.unit.line_program.row();
            (row.address_offset, row.line, row.column) =
                (own.offset.into(), own.position.line.into(), own.position.column.into());
            (row.file, row.is_statement, row.prologue_end) =
                (file.unwrap_or(row.file), starts_line || index == 1, index == 1);
            self.unit.line_program.generate_row();
            last = own.position;
            line = (last.line != 0).then_some((last.file, last.line)).or(line);
        }
        self.unit.line_program.end_sequence(function.length.into());
        Ok(())
    }

    /// The entry of the function's own code. If it is also inlined, that refers to the one that all copies share.
    fn function_entry(&mut self, function: &Function) -> Result<UnitEntryId> {
        let node = function.scopes[0].node;
        let mut entry = self.entry(node)?;
        if self.inlined.contains(&node) || self.unit.get(entry).get(gimli::DW_AT_low_pc).is_some() {
            entry = self.unit.add(self.unit.root(), gimli::DW_TAG_subprogram);
            self.link(entry, gimli::DW_AT_abstract_origin, Some(node))?;
        }
        let mut base = Expression::new();
        base.op(gimli::DW_OP_call_frame_cfa);
        self.set(entry, gimli::DW_AT_frame_base, AttributeValue::Exprloc(base));
        Ok(entry)
    }

    fn add_scopes(&mut self, function: &Function) -> Result<()> {
        // The sort is stable, so a scope has its parameters, and then its variables as they were declared.
        let mut variables = Vec::from_iter(&function.variables);
        variables.sort_by_key(|own| (own.scope, own.argument.wrapping_sub(1)));
        let (mut variables, mut entries) = (variables.into_iter().peekable(), Vec::new());
        for (index, scope) in function.scopes.iter().enumerate() {
            let entry = match (entries.get(scope.parent), scope.call) {
                _ if scope.ranges.is_empty() => None,
                (Some(&Some(parent)), Some(call)) => {
                    let entry = self.unit.add(parent, gimli::DW_TAG_inlined_subroutine);
                    self.link(entry, gimli::DW_AT_abstract_origin, Some(scope.node))?;
                    self.locate(entry, [gimli::DW_AT_call_file, gimli::DW_AT_call_line], call)?;
                    self.number(entry, gimli::DW_AT_call_column, call.column.into());
                    Some(entry)
                }
                (Some(&Some(parent)), None) => {
                    Some(self.unit.add(parent, gimli::DW_TAG_lexical_block))
                }
                _ => Some(self.function_entry(function)?),
            };
            entry.into_iter().for_each(|entry| self.cover(entry, function, &scope.ranges));
            while let Some(variable) = variables.next_if(|own| own.scope == index) {
                entry.map(|parent| self.add_variable(parent, function, variable)).transpose()?;
            }
            entries.push(entry);
        }
        Ok(())
    }

    fn cover(&mut self, entry: UnitEntryId, function: &Function, ranges: &[std::ops::Range<u32>]) {
        if let [only] = ranges {
            self.set(
                entry,
                gimli::DW_AT_low_pc,
                AttributeValue::Address(address(function, only.start)),
            );
            return self.set(
                entry,
                gimli::DW_AT_high_pc,
                AttributeValue::Data4(only.end - only.start),
            );
        }
        let pairs = ranges
            .iter()
            .map(|own| Range::OffsetPair { begin: own.start.into(), end: own.end.into() });
        let list = RangeList(
            [Range::BaseAddress { address: address(function, 0) }]
                .into_iter()
                .chain(pairs)
                .collect(),
        );
        let list = self.unit.ranges.add(list);
        self.set(entry, gimli::DW_AT_ranges, AttributeValue::RangeListRef(list));
    }

    fn add_variable(
        &mut self,
        parent: UnitEntryId,
        function: &Function,
        variable: &Variable,
    ) -> Result<()> {
        let node = self.metadata.node(variable.node)?;
        let entry = self.unit.add(
            parent,
            if variable.argument > 0 {
                gimli::DW_TAG_formal_parameter
            } else {
                gimli::DW_TAG_variable
            },
        );
        self.describe(entry, &node)?;
        if node.has_flag("flags", "DIFlagObjectPointer") {
            self.set(parent, gimli::DW_AT_object_pointer, AttributeValue::UnitRef(entry));
        } else if node.has_flag("flags", "DIFlagArtificial") {
            // It may be the length of an array, whose type names it.
            self.entries.entry(node.at).or_insert((entry, 0));
        }
        let location = match &variable.whereabouts {
            Whereabouts::Frame(parts) => AttributeValue::Exprloc(of_parts(parts, in_frame)),
            Whereabouts::Moving(stays, steps) if !stays.is_empty() => {
                let base = Location::BaseAddress { address: address(function, 0) };
                let list = LocationList(
                    [base].into_iter().chain(stays.iter().map(|own| during(own, steps))).collect(),
                );
                AttributeValue::LocationListRef(self.unit.locations.add(list))
            }
            _ => return Ok(()),
        };
        self.set(entry, gimli::DW_AT_location, location);
        Ok(())
    }
}

fn during(stay: &Stay, steps: &Steps) -> Location {
    let data = of_parts(&[(stay.holding, steps.clone())], |holding, expression| match holding {
        Holding::Register(number) => expression.op_breg(gimli::Register(*number), 0),
        Holding::Frame(place) => {
            in_frame(place, expression);
            expression.op_deref();
        }
    });
    Location::OffsetPair { begin: stay.offsets.start.into(), end: stay.offsets.end.into(), data }
}

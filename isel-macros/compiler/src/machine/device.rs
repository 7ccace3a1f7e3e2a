//! Address spaces, kernels and the other facts about a GPU.

use super::{Broken, Machine, bounded};
use crate::diagnostics::{Outcome, fail};
use crate::syntax::{Item, Name, Number};
use isel_ops::Type;
use isel_ops::device::{KernelRole, Quantity, Space};
use isel_ops::signature::Slot;
use std::collections::HashMap;

/// What the compiler itself needs of the settings of a `device`.
#[derive(Default)]
pub struct Device {
    pub spaces: Vec<Space>,
    pub stack_space: u16,
    pub has_frame_registers: bool,
    /// The opcodes of the instructions that have an `opcode` setting.
    pub opcodes: HashMap<usize, String>,
}

impl Device {
    pub fn granule(&self, space: u16) -> u32 {
        self.spaces.iter().find(|own| own.number == space).map_or(1, |own| own.granule)
    }
}

pub fn quantity(name: &Name) -> Outcome<Quantity> {
    let known = Quantity::NAMED.iter().map(|named| named.0);
    Quantity::named(&name.text).ok_or_else(|| Broken::default().unknown("input", name, known))
}

impl<'s> Machine<'s> {
    pub fn declared_space(&self, number: Number) -> Outcome<u16> {
        let space = bounded(number, 0..=u16::MAX as u32)? as u16;
        match self.pointer(space) {
            Some(_) => Ok(space),
            None => Err(self.unless_broken(
                number.span,
                format!("no `pointer` item declares address space {space}"),
            )),
        }
    }

    /// What `#[kernel(...)]` says of an operation.
    pub(super) fn kernel_role(
        &self,
        item: &Item,
        operands: &[Slot],
        results: &[Slot],
    ) -> Outcome<Option<KernelRole>> {
        let mut words = item.arguments("kernel");
        let Some(name) = words.next() else { return Ok(None) };
        let role = match name.text.as_str() {
            "barrier" => KernelRole::Barrier,
            "planned" => KernelRole::Planned,
            "after_arguments" => KernelRole::AfterArguments,
            _ => {
                let quantity = quantity(name)?;
                let dimension = words.next().map_or(Some(0), |word| word.text.parse().ok());
                match dimension.filter(|&dimension| dimension < quantity.words()) {
                    Some(dimension) => KernelRole::Input(quantity, dimension),
                    None => return fail(name.span, format!("`{name}` has no such dimension")),
                }
            }
        };
        let (fits, shape) = match role {
            KernelRole::Barrier => (results.is_empty(), "no result"),
            KernelRole::Input(..) => (results == [Slot::Fixed(Type::I32)], "an i32 as its result"),
            KernelRole::Planned => (results.len() == 1, "one result"),
            KernelRole::AfterArguments => (results.len() == 1, "an address as its result"),
        };
        if !fits || !operands.is_empty() {
            return fail(name.span, format!("such an operation has no operand, and {shape}"));
        }
        Ok(Some(role))
    }
}

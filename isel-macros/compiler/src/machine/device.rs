//! Address spaces, kernels and the other facts about a GPU.

use super::settings::power_of_two;
use super::{Broken, Machine, Source, bounded};
use crate::diagnostics::{Outcome, counted, fail};
use crate::syntax::{self, Item, ItemKind, Name, Number};
use isel_ops::Type;
use isel_ops::device::{Buffer, Input, InputPlace, KernelRole, Quantity, Space};
use isel_ops::signature::Slot;
use std::collections::{HashMap, HashSet};

const MAX_OFFSET: u32 = 1 << 20;

#[derive(Default)]
pub struct Device {
    pub spaces: Vec<Space>,
    pub stack_space: u16,
    pub frame_registers: Option<(u32, u32)>,
    pub no_library: bool,
    pub structured: bool,
    pub prepare: Option<String>,
    pub llc_passes: Option<[Vec<String>; 2]>,
    pub overrules: Option<[String; 2]>,
    pub wave_size: Option<u32>,
    pub passes_words: bool,
    pub planner: Option<syn::Path>,
    pub records: Option<syn::Path>,
    pub runs: bool,
    /// The opcodes of the instructions that have an `opcode` setting, by their names.
    pub opcodes: HashMap<String, String>,
}

impl Device {
    pub fn granule(&self, space: u16) -> u32 {
        self.spaces.iter().find(|own| own.number == space).map_or(1, |own| own.granule)
    }
}

fn quantity(name: &Name) -> Outcome<Quantity> {
    let known = Quantity::NAMED.iter().map(|named| named.0);
    Quantity::named(&name.text).ok_or_else(|| Broken::default().unknown("input", name, known))
}

impl<'s> Machine<'s> {
    pub(super) fn declared_space(&self, number: Number) -> Outcome<u16> {
        let space = bounded(number, 0..=u16::MAX as u32)? as u16;
        match self.pointer(space) {
            Some(_) => Ok(space),
            None => Err(self.unless_broken(
                number.span,
                format!("no `pointer` item declares address space {space}"),
            )),
        }
    }

    /// Runs once all address spaces are declared.
    pub(super) fn declare_device(&mut self, source: Source<'s>) -> Outcome<()> {
        let device = match &source.item.kind {
            ItemKind::Device(device) => device,
            ItemKind::Convention(convention) if let Some([space, _]) = convention.buffer => {
                return self.declared_space(space).map(drop);
            }
            _ => return Ok(()),
        };
        device.spaces.iter().try_for_each(|spaces| self.declare_spaces(spaces))?;
        if let Some([first, last]) = device.frame_registers {
            let first = bounded(first, 0..=MAX_OFFSET)?;
            self.device.frame_registers = Some((first, bounded(last, first..=MAX_OFFSET)? + 1));
        }
        if let Some(command) = &device.prepare {
            self.device.prepare = Some(command.text.clone());
        }
        if let Some(lists) = &device.llc_passes {
            let texts = |list: &Vec<Name>| list.iter().map(|name| name.text.clone()).collect();
            self.device.llc_passes = Some(lists.each_ref().map(texts));
        }
        if let Some(names) = &device.overrules {
            self.device.overrules = Some(names.each_ref().map(|name| name.text.clone()));
        }
        if let Some(size) = device.wave_size {
            self.device.wave_size = Some(bounded(size, 1..=64)?);
        }
        self.device.planner = device.planner.clone().or(self.device.planner.take());
        self.device.records = device.records.clone().or(self.device.records.take());
        self.device.runs |= device.runs;
        self.device.passes_words |= device.passes_words;
        self.device.no_library |= device.no_library;
        self.device.structured |= device.structured;
        Ok(())
    }

    /// Runs once all instructions are declared.
    pub(super) fn assign_opcodes(&mut self, source: Source<'s>) -> Outcome<()> {
        let ItemKind::Device(device) = &source.item.kind else { return Ok(()) };
        let names = || self.instructions.iter().map(|own| own.syntax.name.text.as_str());
        let known: HashSet<&str> = names().collect();
        for [name, opcode] in &device.opcodes {
            if !known.contains(name.text.as_str()) {
                return Err(self.broken.unknown("instruction", name, names()));
            } else if self.device.opcodes.insert(name.text.clone(), opcode.text.clone()).is_some() {
                return fail(name.span, format!("`{name}` gets an opcode twice"));
            }
        }
        Ok(())
    }

    fn declare_spaces(&mut self, spaces: &syntax::device::Spaces) -> Outcome<()> {
        let [first, last] = spaces.range;
        if first.value > last.value {
            return fail(first.span, "this range is empty");
        }
        for value in first.value..=last.value {
            let number = self.declared_space(Number { value, ..first })?;
            if self.device.spaces.iter().any(|earlier| earlier.number == number) {
                return fail(first.span, format!("address space {number} is described twice"));
            }
            let through = |other: Option<_>| other.map_or(Ok(number), |it| self.declared_space(it));
            let space = Space {
                number,
                align: spaces.align.map_or(Ok(1), power_of_two)?,
                aligns_only_floats: spaces.only_floats,
                widest_aligned: spaces.up_to.map_or(Ok(u32::MAX), power_of_two)?,
                granule: spaces.granule.map_or(Ok(1), power_of_two)?,
                is_local: spaces.is_local,
                variables: spaces.variables.map(through).transpose()?,
            };
            if space.granule > space.align {
                return fail(first.span, "a `granule` needs `aligned` with at least its size");
            }
            self.device.spaces.push(space);
            if spaces.is_stack {
                self.device.stack_space = number;
            }
        }
        Ok(())
    }

    pub(super) fn buffer(&self, convention: &syntax::Convention) -> Outcome<Option<Buffer>> {
        let Some([space, offset]) = convention.buffer else { return Ok(None) };
        let space = bounded(space, 0..=u16::MAX as u32)? as u16;
        Ok(Some(Buffer { space, offset: bounded(offset, 0..=MAX_OFFSET)? }))
    }

    pub(super) fn inputs(&self, convention: &syntax::Convention) -> Outcome<Vec<Input>> {
        use syntax::device::InputPlace as Written;
        let mut inputs = Vec::new();
        for (name, written) in &convention.inputs {
            let quantity = quantity(name)?;
            for dimension in 0..quantity.words() {
                let word = |at| bounded(at, 0..=MAX_OFFSET).map(|at| at + 4 * dimension as u32);
                let place = match written {
                    Written::Registers(names) if names.len() == quantity.words() as usize => {
                        let name = &names[dimension as usize];
                        InputPlace::Register(self.registers.resolve(name, &self.broken)? as u16)
                    }
                    Written::Registers(_) => {
                        let registers = counted(quantity.words() as usize, "register");
                        return fail(name.span, format!("`{name}` takes {registers}"));
                    }
                    _ if convention.buffer.is_none() => {
                        return fail(name.span, "an input at an offset needs a `buffer`");
                    }
                    Written::Buffer(offset) => InputPlace::Buffer(word(*offset)?),
                    Written::AfterArguments(offset) => InputPlace::AfterArguments(word(*offset)?),
                };
                inputs.push(Input { quantity, dimension, place });
            }
        }
        Ok(inputs)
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

//! Classes whose registers are runs of another class's registers.

use super::facts::MAX_REGISTER_BITS;
use super::registers::{Class, held_types};
use super::{Machine, Source, bounded, distinct};
use crate::diagnostics::{Outcome, Problem, counted, fail};
use crate::syntax::{ItemKind, Name, Number, Tuple};
use std::ops::Range;

const MAX_MEMBERS: usize = 32;
const MAX_STEP: u32 = 4096;

/// Member `k` of register `n` is number `n * align + k * stride` in the list of `member`.
#[derive(Clone, Copy)]
pub struct Shape {
    pub member: usize,
    pub count: usize,
    pub align: usize,
    pub stride: usize,
    pub wrapping: bool,
    pub high_first: bool,
}

impl Shape {
    /// The bits of a run of members, each of which has `width` bits.
    fn bits(self, run: Range<usize>, width: u32) -> Range<u32> {
        let run = if self.high_first { self.count - run.end..self.count - run.start } else { run };
        run.start as u32 * width..run.end as u32 * width
    }

    /// How many tuples a list of `length` registers has room for.
    fn room(self, length: usize) -> usize {
        match length.saturating_sub((self.count - 1) * self.stride) {
            0 => 0,
            _ if self.wrapping => length.div_ceil(self.align),
            starts => starts.div_ceil(self.align),
        }
    }
}

impl<'s> Machine<'s> {
    pub(super) fn tuple_class(&mut self, tuple: &Tuple) -> Outcome<Class> {
        let shape = self.tuple_shape(tuple)?;
        let Class { bits: width, features, divergent, .. } = self.classes[shape.member];
        let (name, bits) = (&tuple.name, shape.count as u32 * width);
        if bits > MAX_REGISTER_BITS {
            let message =
                format!("`{name}` has {bits} bits, but a register may have {MAX_REGISTER_BITS}");
            return fail(name.span, message);
        }
        let types = held_types(&tuple.types)?;
        if let Some((ty, written)) = types.iter().zip(&tuple.types).find(|it| it.0.bits() != bits) {
            let message = format!("{ty} has {} bits, but `{name}` has {bits}", ty.bits());
            return fail(written.span, message);
        }
        let mut class =
            Class { types, bits, features, divergent, tuple: Some(shape), ..Class::default() };
        distinct(&tuple.indices)?;
        for (position, index) in tuple.indices.iter().enumerate() {
            let subreg = self.subreg_of(index, shape.bits(position..position + 1, width))?;
            class.add_part((subreg, shape.member), true);
        }
        self.add_registers(tuple, shape, &mut class)?;
        Ok(class)
    }

    fn tuple_shape(&self, tuple: &Tuple) -> Outcome<Shape> {
        let count = tuple.indices.len();
        if !(2..=MAX_MEMBERS).contains(&count) {
            let message = format!("a tuple has 2 to {MAX_MEMBERS} members, but this has {count}");
            return fail(tuple.name.span, message);
        }
        let member = self.classes.resolve(&tuple.member, &self.broken).map_err(|problem| {
            let message = format!("{}; a tuple follows the class of its members", problem.message);
            if problem.message.contains(';') { problem } else { Problem { message, ..problem } }
        })?;
        let step = |number: Option<Number>| number.map_or(Ok(1), |it| bounded(it, 1..=MAX_STEP));
        let (align, stride) = (step(tuple.align)? as usize, step(tuple.stride)? as usize);
        let Tuple { wrapping, high_first, .. } = *tuple;
        Ok(Shape { member, count, align, stride, wrapping, high_first })
    }

    /// The index of this name, which is declared here unless it already has these bits.
    pub(super) fn subreg_of(&mut self, name: &Name, bits: Range<u32>) -> Outcome<usize> {
        let Some(known) = self.subregs.find(&name.text) else {
            return self.subregs.declare(name, bits);
        };
        if self.subregs[known] == bits {
            return Ok(known);
        }
        let message =
            format!("`{name}` is bits {bits:?} here, but {:?} elsewhere", self.subregs[known]);
        Err(Problem::new(name.span, message)
            .note(self.subregs.names[known].span, "it is first declared here"))
    }

    fn add_registers(&mut self, tuple: &Tuple, shape: Shape, class: &mut Class) -> Outcome<()> {
        let list = self.classes[shape.member].order.clone();
        let (room, given) = (shape.room(list.len()), &tuple.registers);
        distinct(given)?;
        if list.is_empty() {
            for name in given {
                class.add_register(self.register_of(name)?);
            }
            return Ok(());
        }
        if room == 0 || room < given.len() {
            let message = format!(
                "the {} of `{}` make {}",
                counted(list.len(), "register"),
                tuple.member,
                counted(room, "such tuple")
            );
            return fail(given.get(room).unwrap_or(&tuple.name).span, message);
        }
        for number in 0..if given.is_empty() { room } else { given.len() } {
            let position = |member| (number * shape.align + member * shape.stride) % list.len();
            let mut members: Vec<usize> = (0..shape.count).map(|it| list[position(it)]).collect();
            let name = given.get(number).cloned().unwrap_or_else(|| {
                let names: Vec<&str> = members.iter().map(|&it| self.registers.name(it)).collect();
                Name { text: names.join("_"), span: tuple.name.span }
            });
            if shape.high_first {
                members.reverse();
            }
            let register = self.register_of(&name)?;
            let known = &self.registers[register].members;
            if members.contains(&register) {
                return fail(name.span, format!("`{name}` cannot be a member of itself"));
            } else if !known.is_empty() && *known != members {
                let message = format!("`{name}` is already a tuple of other registers");
                return Err(Problem::new(name.span, message)
                    .note(self.registers.names[register].span, "it is first declared here"));
            }
            self.registers.values[register].members = members;
            class.add_register(register);
        }
        Ok(())
    }

    /// Makes a part of each run of a tuple's members that is a register of a shorter tuple.
    pub(super) fn join_members(&mut self, source: Source<'s>) -> Outcome<()> {
        let ItemKind::Tuple(tuple) = &source.item.kind else { return Ok(()) };
        let whole = self.classes.resolve(&tuple.name, &self.broken)?;
        let Some(shape) = self.classes[whole].tuple else { return Ok(()) };
        let mut unused = tuple.joined.clone();
        for length in 2..shape.count {
            let is_length = |number: &Number| number.value == length as i128;
            for run in (0..=shape.count - length).map(|start| start..start + length) {
                let holds = |&part: &usize| self.holds_run(part, whole, run.clone());
                let Some(part) = (0..self.classes.len()).find(holds) else { continue };
                unused.retain(|number| !is_length(number));
                let names: Vec<&str> =
                    tuple.indices[run.clone()].iter().map(|index| index.text.as_str()).collect();
                let name = Name { text: names.join("_"), span: tuple.name.span };
                let subreg =
                    self.subreg_of(&name, shape.bits(run, self.classes[shape.member].bits))?;
                if self.classes[whole].part(subreg).is_none() {
                    let is_named = tuple.joined.iter().any(is_length);
                    self.classes.values[whole].add_part((subreg, part), is_named);
                }
            }
        }
        let Some(Number { value, span }) = unused.first() else { return Ok(()) };
        let message = format!("no shorter tuple holds {value} members of `{}`", tuple.name);
        Err(self.unless_broken(*span, message))
    }

    /// Whether this run of the members of each register of `whole` is a register of `part`.
    fn holds_run(&self, part: usize, whole: usize, run: Range<usize>) -> bool {
        let (part, whole) = (&self.classes[part], &self.classes[whole]);
        let (Some(inner), Some(outer)) = (part.tuple, whole.tuple) else { return false };
        let (length, offset) = (self.classes[outer.member].order.len(), run.start * outer.stride);
        let start_of = |number: usize| (number * outer.align + offset) % length;
        (inner.member, inner.count, inner.stride, inner.high_first)
            == (outer.member, run.len(), outer.stride, outer.high_first)
            && if length == 0 {
                outer.align.is_multiple_of(inner.align)
                    && offset.is_multiple_of(inner.align)
                    && (inner.wrapping || !outer.wrapping)
            } else {
                (0..whole.order.len()).map(start_of).all(|start| {
                    start.is_multiple_of(inner.align) && start / inner.align < part.order.len()
                })
            }
    }
}

//! Calling conventions, with their names resolved.

use super::settings::power_of_two;
use super::{Machine, Source, bounded, distinct, plain_type};
use crate::diagnostics::{Outcome, fail};
use crate::syntax::{self, ItemKind, Name, Number};
use isel_ops::Type;
use isel_ops::convention::Switches;
use isel_ops::device::{Buffer, Input};

const MAX_OFFSET: u32 = 1 << 20;

pub type Bank = Vec<(Type, Vec<usize>)>;

pub struct Convention {
    pub names: Vec<Name>,
    pub switches: Switches,
    pub arguments: Vec<Bank>,
    pub results: Vec<Bank>,
    pub words: Vec<usize>,
    pub window: Vec<(usize, usize)>,
    pub result_address: Option<usize>,
    pub result_offset: Option<u32>,
    pub slot: u32,
    pub stack_offset: u32,
    pub incoming_offset: u32,
    pub widest_direct: u32,
    pub refused: Vec<Type>,
    pub preserved: String,
    pub preserved_arguments: Vec<usize>,
    /// Each member's variant of `VaField`, and its numbers.
    pub va_list: Vec<(&'static str, Vec<u32>)>,
    pub variadic: Option<usize>,
    pub variadic_prologue: (Vec<u32>, u32, Option<String>),
    /// The banks of `arguments` from this one on are those of `inreg` parameters.
    pub first_inreg: usize,
    pub buffer: Option<Buffer>,
    pub inputs: Vec<Input>,
}

fn offset(number: Option<Number>) -> Outcome<Option<u32>> {
    number.map(|number| bounded(number, 0..=MAX_OFFSET)).transpose()
}

fn va_member(
    (name, numbers): &(Name, Vec<Number>),
    banks: usize,
) -> Outcome<(&'static str, Vec<u32>)> {
    let last_bank = banks.min(256).saturating_sub(1) as u32;
    let (variant, most) = match (name.text.as_str(), numbers.len()) {
        ("stack", 0) => ("Stack", 0),
        ("saved_end", 1) if banks > 0 => ("SavedEnd", last_bank),
        ("saved_offset", 1) if banks > 0 => ("SavedOffset", last_bank),
        ("taken", 1) if banks > 0 => ("Taken", last_bank),
        ("saved", count @ 1..) if count <= banks => ("Saved", MAX_OFFSET),
        _ => {
            return fail(
                name.span,
                "a member of `va_list` is `stack`, `saved_end(bank)`, `saved_offset(bank)`, `taken(bank)` or `saved(offsets)`",
            );
        }
    };
    Ok((variant, numbers.iter().map(|&own| bounded(own, 0..=most)).collect::<Outcome<_>>()?))
}

impl<'s> Machine<'s> {
    pub(super) fn declare_convention(&mut self, written: &syntax::Convention) -> Outcome<()> {
        distinct(self.conventions.iter().flat_map(|earlier| &earlier.names).chain(&written.names))?;
        self.conventions.push(self.convention(written)?);
        Ok(())
    }

    pub(super) fn convention_named(&self, name: &Name) -> Outcome<usize> {
        let has_name = |own: &Convention| own.names.iter().any(|own| own.text == name.text);
        self.conventions.iter().position(has_name).ok_or_else(|| {
            let known = self.conventions.iter().flat_map(|own| &own.names);
            self.broken.unknown("convention", name, known.map(|own| own.text.as_str()))
        })
    }

    /// Runs once all conventions are declared.
    pub(super) fn link_convention(&mut self, source: Source<'s>) -> Outcome<()> {
        if let ItemKind::Convention(written) = &source.item.kind
            && let Some(other) = &written.variadic
        {
            let own = self.convention_named(&written.names[0])?;
            let index = self.convention_named(other)?;
            let leads_here = self.conventions.iter().any(|earlier| earlier.variadic == Some(own));
            if index == own || leads_here || self.conventions[index].variadic.is_some() {
                return fail(
                    other.span,
                    "the convention of variadic functions names no further one",
                );
            }
            self.conventions[own].variadic = Some(index);
        }
        Ok(())
    }

    fn register_list(&self, names: &[Name]) -> Outcome<Vec<usize>> {
        names.iter().map(|name| self.registers.resolve(name, &self.broken)).collect()
    }

    fn row(&self, (ty, names): &(Name, Vec<Name>)) -> Outcome<(Type, Vec<usize>)> {
        let (ty, registers) = (plain_type(ty)?, self.register_list(names)?);
        for (name, register) in names.iter().zip(&registers) {
            let classes = self.classes.values.iter();
            let mut own = classes.filter(|class| class.registers.contains(register)).peekable();
            if own.peek().is_some() && own.all(|class| !class.types.contains(&ty)) {
                return fail(name.span, format!("no class of `{name}` holds {ty}"));
            }
        }
        Ok((ty, registers))
    }

    fn window(&self, written: &syntax::Convention) -> Outcome<Vec<(usize, usize)>> {
        let Some([outer, inner]) = &written.window else { return Ok(Vec::new()) };
        if outer.len() != inner.len() {
            return fail(written.names[0].span, "the two lists of a `window` are equally long");
        }
        Ok(self.register_list(outer)?.into_iter().zip(self.register_list(inner)?).collect())
    }

    fn convention(&self, written: &syntax::Convention) -> Outcome<Convention> {
        let banks = |banks: &[syntax::Bank]| -> Outcome<Vec<Bank>> {
            banks.iter().map(|bank| bank.iter().map(|row| self.row(row)).collect()).collect()
        };
        let slot = written.slot.map_or(Ok(self.word().bytes()), power_of_two)?;
        if let Some(first) = written.words.first().filter(|_| slot != self.word().bytes()) {
            return fail(first.span, "with `words`, a slot has the size of the widest integer");
        }
        let stack_offset = offset(written.stack_offset)?.unwrap_or(0);
        let variadic_prologue = match &written.variadic_prologue {
            Some((code, pushed, assembly)) => (
                code.iter().map(|&word| bounded(word, 0..=u32::MAX)).collect::<Outcome<_>>()?,
                bounded(*pushed, 0..=MAX_OFFSET)?,
                assembly.as_ref().map(|own| own.text.clone()),
            ),
            None => Default::default(),
        };
        let members = written.va_list.iter();
        Ok(Convention {
            names: written.names.clone(),
            switches: written.switches,
            arguments: [banks(&written.arguments)?, banks(&written.inreg)?].concat(),
            first_inreg: written.arguments.len(),
            buffer: self.buffer(written)?,
            inputs: self.inputs(written)?,
            results: banks(&written.results)?,
            words: self.register_list(&written.words)?,
            window: self.window(written)?,
            result_address: self.register_list(written.result_address.as_slice())?.pop(),
            result_offset: offset(written.result_offset)?,
            slot,
            stack_offset,
            incoming_offset: offset(written.incoming_offset)?.unwrap_or(stack_offset),
            widest_direct: offset(written.widest_direct)?.unwrap_or(u32::MAX),
            refused: written.refused.iter().map(plain_type).collect::<Outcome<_>>()?,
            preserved: written.preserved.as_ref().map_or("noregs", |name| &name.text).to_owned(),
            preserved_arguments: self.register_list(&written.preserved_arguments)?,
            va_list: members
                .map(|own| va_member(own, written.arguments.len()))
                .collect::<Outcome<_>>()?,
            variadic: None,
            variadic_prologue,
        })
    }
}

//! The readers of what only a calling convention has.

use super::Block;
use super::values::{MAX_OFFSET, offset, register, text};
use crate::diagnostics::{Outcome, counted, fail};
use crate::machine::{bounded, plain_type, power_of_two, quantity};
use crate::spell::{debug_name, int, option, slice, type_constant};
use crate::syntax::expression::{keyword, number};
use crate::syntax::item::{
    after, expect, in_brackets, in_parentheses, name, optional, registers, separated,
};
use crate::syntax::{Name, Number};
use isel_ops::convention::Switches;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{Token, token};

impl Block<'_, '_> {
    pub(super) fn implied_fields(&self, names: &[Name]) -> TokenStream {
        let is_given = |word| self.given(word).next().is_some();
        let on = Switches::NAMED.iter().filter(|named| is_given(named.0));
        let (switches, word) =
            (on.fold(0, |all, named| all | named.1.0), self.machine.word().bytes());
        let slot = (!is_given("slot")).then(|| quote!(slot: #word,));
        let names = names.iter().map(|name| &name.text);
        quote!(names: &[#(#names),*], switches: Switches(#switches), #slot)
    }

    fn row(&self, (ty, names): (Name, Vec<Name>)) -> Outcome<TokenStream> {
        let (machine, ty) = (&*self.machine, plain_type(&ty)?);
        for name in &names {
            let register = machine.registers.resolve(name, &machine.broken)?;
            let mut holders = machine.classes_of(register).peekable();
            if holders.peek().is_some()
                && holders.all(|class| !machine.classes[class].types.contains(&ty))
            {
                return fail(name.span, format!("no class of `{name}` holds {ty}"));
            }
        }
        let (ty, registers) = (type_constant(ty), slice(self.registers(&names)?));
        Ok(quote!((#ty, #registers)))
    }
}

/// `i32: [w0..=w7], i64: [x0..=x7]`.
pub fn bank(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let row = |input: ParseStream| Ok((name(input)?, after::<Token![:], _>(input, registers)?));
    let rows = separated(input, row)?.into_iter().map(|row| block.row(row));
    Ok(slice(rows.collect::<Outcome<Vec<_>>>()?))
}

pub fn words(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(slice(block.registers(&registers(input)?)?))
}

pub fn slot(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let written = number(input)?;
    let bytes = power_of_two(written)?;
    if block.given("words").next().is_some() && bytes != block.machine.word().bytes() {
        return fail(written.span, "with `words`, a slot has the size of the widest integer");
    }
    Ok(bytes.into_token_stream())
}

/// `[o0..=o5] as [i0..=i5]`.
pub fn window(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let (start, outer) = (input.span(), registers(input)?);
    let inner = after::<Token![as], _>(input, registers)?;
    if outer.len() != inner.len() {
        return fail(start, "the two lists of a `window` are equally long");
    }
    let (outer, inner) = (block.registers(&outer)?, block.registers(&inner)?);
    Ok(quote!(&[#((#outer, #inner)),*]))
}

pub fn result_address(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    match keyword(input, "stack") {
        true => offset(block, input).map(|offset| quote!(ResultAddress::Stack(#offset))),
        false => register(block, input).map(|register| quote!(ResultAddress::Register(#register))),
    }
}

/// The list of `NAME [registers]`, which may be left out.
pub fn registers_after_name(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    name(input)?;
    if input.is_empty() { Ok(quote!(&[])) } else { words(block, input) }
}

/// Its name.
pub fn name_before_registers(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let name = text(block, input)?;
    input.parse::<TokenStream>()?;
    Ok(name)
}

pub fn va_list(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let members = in_brackets(input, |input| {
        let member = name(input)?;
        Ok((
            member,
            if input.peek(token::Paren) { in_parentheses(input, number)? } else { Vec::new() },
        ))
    })?;
    let banks = block.given("arguments").count();
    let members = members.iter().map(|(name, numbers)| va_member(name, numbers, banks));
    Ok(slice(members.collect::<Outcome<Vec<_>>>()?))
}

fn va_member(name: &Name, numbers: &[Number], banks: usize) -> Outcome<TokenStream> {
    let last_bank = banks.min(256).saturating_sub(1) as u32;
    let of_bank = |variant: TokenStream, bank: Number| {
        bounded(bank, 0..=last_bank).map(int).map(|bank| quote!(VaField::#variant(#bank)))
    };
    match (name.text.as_str(), numbers) {
        ("stack", []) => Ok(quote!(VaField::Stack)),
        ("saved_end", &[bank]) if banks > 0 => of_bank(quote!(SavedEnd), bank),
        ("saved_offset", &[bank]) if banks > 0 => of_bank(quote!(SavedOffset), bank),
        ("next_offset", &[bank]) if banks > 0 => of_bank(quote!(NextOffset), bank),
        ("taken", &[bank]) if banks > 0 => of_bank(quote!(Taken), bank),
        ("saved", [_, ..]) if numbers.len() <= banks => {
            let offsets = numbers.iter().map(|&offset| bounded(offset, 0..=MAX_OFFSET));
            let offsets = slice(offsets.collect::<Outcome<Vec<_>>>()?);
            Ok(quote!(VaField::Saved(#offsets)))
        }
        _ => fail(
            name.span,
            "a member of `va_list` is `stack`, `saved_end(bank)`, `saved_offset(bank)`, `next_offset(bank)`, `taken(bank)` or `saved(offsets)`",
        ),
    }
}

pub fn variadic(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let other = name(input)?;
    let index = block.machine.convention_named(&other)?;
    if block.machine.conventions[index].1.iter().any(|setting| setting.word.text == "variadic") {
        return fail(other.span, "the convention of variadic functions names no further one");
    }
    let index = int(index);
    Ok(quote!(convention_at(#index)))
}

/// `[0xe59fc000], pushes 24, through "assembly"`.
pub fn variadic_prologue(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let code = in_brackets(input, number)?.into_iter().map(|word| bounded(word, 0..=u32::MAX));
    let code = slice(code.collect::<Outcome<Vec<_>>>()?);
    after::<Token![,], _>(input, |input| expect(input, "pushes"))?;
    let pushed = offset(block, input)?;
    let through = |input: ParseStream| expect(input, "through").and_then(|()| name(input));
    let assembly = option(optional::<Token![,], _>(input, through)?.map(|name| name.text));
    Ok(quote!(VariadicPrologue { code: #code, pushed: #pushed, assembly: #assembly }))
}

/// `7, offset 36`.
pub fn buffer(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let space = block.machine.declared_space(number(input)?)?;
    after::<Token![,], _>(input, |input| expect(input, "offset"))?;
    let offset = offset(block, input)?;
    Ok(quote!(device::Buffer { space: #space, offset: #offset }))
}

/// `local_id: [r0, r1, r2]`, `local_size: 24` or `global_offset: end + 4`: an input for each word.
pub fn input(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let written = name(input)?;
    let (quantity, machine) = (quantity(&written)?, &*block.machine);
    let count = quantity.words() as usize;
    input.parse::<Token![:]>()?;
    let places: Vec<TokenStream> = if input.peek(token::Bracket) {
        let names = registers(input)?;
        if names.len() != count {
            return fail(written.span, format!("`{written}` takes {}", counted(count, "register")));
        }
        let indices = names.iter().map(|name| machine.registers.resolve(name, &machine.broken));
        let indices = indices.collect::<Outcome<Vec<_>>>()?;
        indices.into_iter().map(int).map(|index| quote!(Register(#index))).collect()
    } else if block.given("buffer").next().is_none() {
        return fail(written.span, "an input at an offset needs a `buffer`");
    } else {
        let variant = match keyword(input, "end") {
            true => input.parse::<Token![+]>().map(|_| quote!(AfterArguments))?,
            false => quote!(Buffer),
        };
        let offsets = (bounded(number(input)?, 0..=MAX_OFFSET)?..).step_by(4).take(count);
        offsets.map(|offset| quote!(#variant(#offset))).collect()
    };
    let (quantity, dimensions) = (debug_name(quantity), (0..count).map(int));
    Ok(quote!(#(device::Input {
        quantity: device::Quantity::#quantity,
        dimension: #dimensions,
        place: device::InputPlace::#places,
    }),*))
}

//! The readers of what only a `device` has.

use super::Block;
use super::values::{MAX_OFFSET, text};
use crate::diagnostics::{Outcome, fail};
use crate::machine::{Callee, bounded, power_of_two};
use crate::spell::{op_constant, option, slice, type_constant};
use crate::syntax::Number;
use crate::syntax::expression::{keyword, number};
use crate::syntax::item::{after, in_brackets, name, options};
use isel_ops::device::Space;
use isel_ops::{Op, Type};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Token;
use syn::parse::ParseStream;

/// `N` or `A..=B`.
fn range(input: ParseStream) -> Outcome<[Number; 2]> {
    let first = number(input)?;
    let last = input.parse::<Option<Token![..=]>>()?.map_or(Ok(first), |_| number(input))?;
    if first.value > last.value {
        fail(first.span, "this range is empty")
    } else {
        Ok([first, last])
    }
}

/// `1..=3, aligned 4, variables`: a value for each address space.
pub fn spaces(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    const OPTIONS: &[&str] =
        &["aligned", "only_floats", "up_to", "granule", "local", "stack", "variables"];
    let (machine, [first, last]) = (&mut *block.machine, range(input)?);
    let (mut space, mut is_stack) = (Space::plain(0), false);
    let (mut align, mut widest, mut granule, mut variables) = (None, None, None, None);
    options(input, "an address space", OPTIONS, |option| {
        match option {
            "aligned" => align = Some(number(input)?),
            "only_floats" => space.aligns_only_floats = true,
            "up_to" => widest = Some(number(input)?),
            "granule" => granule = Some(number(input)?),
            "local" => space.is_local = true,
            "stack" => is_stack = true,
            _ => variables = Some(keyword(input, "in").then(|| number(input)).transpose()?),
        }
        Ok(())
    })?;
    space.align = align.map_or(Ok(space.align), power_of_two)?;
    space.widest_aligned = widest.map_or(Ok(space.widest_aligned), power_of_two)?;
    space.granule = granule.map_or(Ok(space.granule), power_of_two)?;
    if space.granule > space.align {
        return fail(first.span, "a `granule` needs `aligned` with at least its size");
    }
    let earlier = machine.device.spaces.len();
    for value in first.value..=last.value {
        let number = machine.declared_space(Number { value, ..first })?;
        if machine.device.spaces.iter().any(|described| described.number == number) {
            return fail(first.span, format!("address space {number} is described twice"));
        }
        let through = |other: Option<_>| other.map_or(Ok(number), |it| machine.declared_space(it));
        let variables = variables.map(through).transpose()?;
        machine.device.spaces.push(Space { number, variables, ..space });
        if is_stack {
            machine.device.stack_space = number;
        }
    }
    let spaces = machine.device.spaces[earlier..].iter().map(spell_space);
    Ok(quote!(#(#spaces),*))
}

fn spell_space(space: &Space) -> TokenStream {
    let Space { number, align, aligns_only_floats, widest_aligned, granule, is_local, variables } =
        *space;
    let variables = option(variables);
    quote! {
        device::Space {
            number: #number,
            align: #align,
            aligns_only_floats: #aligns_only_floats,
            widest_aligned: #widest_aligned,
            granule: #granule,
            is_local: #is_local,
            variables: #variables,
        }
    }
}

pub fn frame_registers(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    block.machine.device.has_frame_registers = true;
    let [first, last] = range(input)?;
    let (first, end) = (bounded(first, 0..=MAX_OFFSET)?, bounded(last, 0..=MAX_OFFSET)? + 1);
    Ok(quote!((#first, #end)))
}

pub fn space_number(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(bounded(number(input)?, 1..=u16::MAX as u32)?.into_token_stream())
}

pub fn wave_size(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(bounded(number(input)?, 1..=64)?.into_token_stream())
}

/// `["FLAG"] leaving ["PREFIX"]`.
pub fn llc_passes(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let texts = || in_brackets(input, name).map(|list| slice(list.into_iter().map(|it| it.text)));
    let flags = texts()?;
    let traces = if keyword(input, "leaving") { texts()? } else { quote!(&[]) };
    Ok(quote!(LlcPasses { flags: #flags, traces: #traces }))
}

/// `"ATTRIBUTE" for "PREFIX"`.
pub fn overruling(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let (attribute, intrinsics) = (text(block, input)?, after::<Token![for], _>(input, name)?.text);
    Ok(quote!(Overruling { attribute: #attribute, intrinsics: #intrinsics }))
}

/// The operations that have names such as `load_4_i32_p1`.
pub fn runs(block: &mut Block, _: ParseStream) -> Outcome<TokenStream> {
    let machine = &*block.machine;
    let run = |index| {
        let operation = Op::from_index(Op::GENERIC + index);
        let words: Vec<&str> = machine.op_name(operation).split('_').collect();
        let [verb @ ("load" | "store"), length, ty, space] = words[..] else { return None };
        let access = op_constant(machine, if verb == "load" { Op::LOAD } else { Op::STORE });
        let (length, ty) = (length.parse::<usize>().ok()?, Type::from_name(ty)?);
        let space: u16 = space.strip_prefix('p')?.parse().ok()?;
        let ty = machine.universe.contains(&ty).then(|| type_constant(ty))?;
        let operation = op_constant(machine, operation);
        Some(
            quote!(device::Run { access: #access, length: #length, ty: #ty, space: #space, operation: #operation }),
        )
    };
    Ok(slice((0..machine.operations.len()).filter_map(run)))
}

/// `INSTRUCTION = OPCODE`.
pub fn opcode(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let machine = &mut *block.machine;
    let (instruction, opcode) = (name(input)?, after::<Token![=], _>(input, name)?);
    let Some(Callee::Instruction(index)) =
        machine.callees.find(&instruction.text).map(|index| machine.callees[index])
    else {
        let known = machine.instructions.iter().map(|known| known.syntax.name.text.as_str());
        return Err(machine.broken.unknown("instruction", &instruction, known));
    };
    match machine.device.opcodes.insert(index, opcode.text) {
        Some(_) => fail(instruction.span, format!("`{instruction}` gets an opcode twice")),
        None => Ok(TokenStream::new()),
    }
}

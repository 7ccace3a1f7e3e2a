//! The static data of calling conventions and of `runtime`.

use super::tables::{debug_name, handle, slice};
use super::terms::{int, option, type_constant};
use crate::machine::{Convention, Runtime};
use isel_ops::Type;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

fn register(index: usize) -> TokenStream {
    handle("Register", index)
}

fn registers(list: &[usize]) -> TokenStream {
    slice(list.iter().copied().map(register))
}

fn convention_constant(index: usize) -> TokenStream {
    let index = int(index);
    quote!(convention_at(#index))
}

pub fn convention(own: &Convention) -> TokenStream {
    let row = |(ty, list): &(Type, Vec<usize>)| {
        let (ty, list) = (type_constant(*ty), registers(list));
        quote!((#ty, #list))
    };
    let [arguments, results] = [&own.arguments, &own.results]
        .map(|banks| slice(banks.iter().map(|bank| slice(bank.iter().map(row)))));
    let Convention { slot, stack_offset, incoming_offset, widest_direct, preserved, .. } = own;
    let (names, switches) = (own.names.iter().map(|name| &name.text), own.switches.0);
    let (words, preserved_arguments) = (registers(&own.words), registers(&own.preserved_arguments));
    let window = slice(own.window.iter().map(|&(outer, inner)| {
        let (outer, inner) = (register(outer), register(inner));
        quote!((#outer, #inner))
    }));
    let result_address = match (own.result_address.map(register), own.result_offset) {
        (Some(register), _) => quote!(Register(#register)),
        (_, Some(offset)) => quote!(Stack(#offset)),
        _ => quote!(FirstArgument),
    };
    let va_list = slice(own.va_list.iter().map(|(variant, numbers)| {
        let (name, numbers) = (format_ident!("{variant}"), numbers.iter().copied().map(int));
        match *variant {
            "Stack" => quote!(VaField::Stack),
            "Saved" => quote!(VaField::Saved(&[#(#numbers),*])),
            _ => quote!(VaField::#name(#(#numbers),*)),
        }
    }));
    let refused = own.refused.iter().copied().map(type_constant);
    let (variadic, (code, pushed, assembly)) =
        (option(own.variadic.map(convention_constant)), &own.variadic_prologue);
    let assembly = option(assembly.as_ref());
    let for_kernels = super::device::convention_fields(own);
    quote! {
        ConventionInfo {
            names: &[#(#names),*],
            switches: Switches(#switches),
            arguments: #arguments,
            results: #results,
            words: #words,
            window: #window,
            result_address: ResultAddress::#result_address,
            slot: #slot,
            stack_offset: #stack_offset,
            incoming_offset: #incoming_offset,
            widest_direct: #widest_direct,
            refused: &[#(#refused),*],
            preserved: #preserved,
            preserved_arguments: #preserved_arguments,
            va_list: #va_list,
            variadic: #variadic,
            variadic_prologue: VariadicPrologue { code: &[#(#code),*], pushed: #pushed, assembly: #assembly },
            #for_kernels
        }
    }
}

pub fn runtime(own: &Runtime) -> TokenStream {
    let library = slice(own.library.iter().map(|(usual, name, convention)| {
        let convention = convention_constant(*convention);
        quote!(LibraryFunction { usual: #usual, name: #name, convention: #convention })
    }));
    let duties = slice(own.duties.iter().map(|&(duty, index)| {
        let (duty, index) = (debug_name(duty), int(index));
        quote!((Duty::#duty, #index))
    }));
    let spellings = slice(own.spellings.iter().map(|(index, variant, template)| {
        let (index, variant, template) = (int(*index), format_ident!("{variant}"), template.iter());
        quote!((#index, Spelling::#variant #((#template))*))
    }));
    let endings = slice(own.endings.iter().map(|(text, instructions)| {
        let instructions = instructions.iter().copied().map(int);
        quote!((#text, &[#(#instructions),*]))
    }));
    let Runtime {
        back_chain,
        fixed_alignment,
        needs,
        excludes,
        strict_alignment,
        triple_end,
        traps_unreachable,
        ..
    } = own;
    let (symbol_step, pinned) = (own.symbol_step.unwrap_or(1), option(own.pinned.map(register)));
    quote! {
        Runtime {
            library: #library,
            has_back_chain: #back_chain,
            has_fixed_alignment: #fixed_alignment,
            needs: #needs,
            excludes: #excludes,
            strict_alignment: #strict_alignment,
            triple_end: #triple_end,
            traps_unreachable: #traps_unreachable,
            symbol_step: #symbol_step,
            pinned: #pinned,
            duties: #duties,
            spellings: #spellings,
            endings: #endings,
        }
    }
}

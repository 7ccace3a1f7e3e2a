//! The static data of a GPU's declarations.

use super::terms::option;
use crate::machine::{Convention, Device};
use isel_ops::device::{Buffer, Input, InputPlace, KernelRole, Quantity, Space};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

pub fn device(device: &Device) -> TokenStream {
    let spaces = device.spaces.iter().map(|&Space { number, align, aligns_only_floats, widest_aligned, granule, is_local, variables }| {
        let variables = option(variables);
        quote! {
            device::Space {
                number: #number, align: #align, aligns_only_floats: #aligns_only_floats, widest_aligned: #widest_aligned,
                granule: #granule, is_local: #is_local, variables: #variables,
            }
        }
    });
    let frame_registers = option(device.frame_registers.map(|(first, end)| quote!((#first, #end))));
    let (Device { stack_space, structured, .. }, has_library) = (device, !device.no_library);
    let prepare = option(device.prepare.as_ref());
    let llc_passes = option(device.llc_passes.as_ref().map(
        |[flags, traces]| quote!(LlcPasses { flags: &[#(#flags),*], traces: &[#(#traces),*] }),
    ));
    let overrules = option(device.overrules.as_ref().map(|[attribute, intrinsics]| {
        quote!(Overruling { attribute: #attribute, intrinsics: #intrinsics })
    }));
    let (wave_size, planner) = (option(device.wave_size), option(device.planner.as_ref()));
    let (passes_words, runs) = (device.passes_words, device.runs);
    let records = option(device.records.as_ref().map(|path| quote!(&#path)));
    quote! {
        Device {
            spaces: &[#(#spaces),*], stack_space: #stack_space, frame_registers: #frame_registers,
            has_library: #has_library, is_structured: #structured, prepare: #prepare,
            wave_size: #wave_size, passes_words: #passes_words, planner: #planner,
            records: #records, has_runs: #runs, llc_passes: #llc_passes,
            overrules: #overrules,
        }
    }
}

fn quantity(quantity: Quantity) -> TokenStream {
    let variant = format_ident!("{}", format!("{quantity:?}"));
    quote!(device::Quantity::#variant)
}

/// The fields of `ConventionInfo` that only GPUs use.
pub fn convention_fields(convention: &Convention) -> TokenStream {
    let buffer =
        |Buffer { space, offset }| quote!(device::Buffer { space: #space, offset: #offset });
    let inputs = convention.inputs.iter().map(|&Input { quantity: own, dimension, place }| {
        let (quantity, place) = (quantity(own), input_place(place));
        quote!(device::Input { quantity: #quantity, dimension: #dimension, place: device::InputPlace::#place })
    });
    let (buffer, first_inreg) = (option(convention.buffer.map(buffer)), convention.first_inreg);
    quote!(buffer: #buffer, inputs: &[#(#inputs),*], first_inreg: #first_inreg,)
}

fn input_place(place: InputPlace) -> TokenStream {
    match place {
        InputPlace::Register(register) => quote!(Register(#register)),
        InputPlace::Buffer(offset) => quote!(Buffer(#offset)),
        InputPlace::AfterArguments(offset) => quote!(AfterArguments(#offset)),
    }
}

pub fn kernel_role(role: Option<KernelRole>) -> TokenStream {
    option(role.map(|role| match role {
        KernelRole::Input(own, dimension) => {
            let quantity = quantity(own);
            quote!(device::KernelRole::Input(#quantity, #dimension))
        }
        KernelRole::AfterArguments => quote!(device::KernelRole::AfterArguments),
        KernelRole::Planned => quote!(device::KernelRole::Planned),
        KernelRole::Barrier => quote!(device::KernelRole::Barrier),
    }))
}

//! The static data of a target's declarations.

use super::terms::{commas, hook_path};
use crate::machine::{Class, Machine};
use crate::program::Program;
use crate::settings::Settings;
use crate::spell::{self, handle, int, op_constant, option, slice, type_constant};
use isel_ops::Features;
use isel_ops::device::Merge;
use isel_ops::jump_table::JumpTables;
use proc_macro2::TokenStream;
use quote::quote;

/// The fields of `Tables` that describe the machine.
pub fn machine_fields(program: &Program, settings: &Settings) -> TokenStream {
    let machine = program.machine;
    let Machine { architectures, big_endian, .. } = machine;
    let pointers = slice(
        machine
            .pointers
            .iter()
            .map(|&(space, ty)| (int(space), type_constant(ty)))
            .map(|(space, ty)| quote!((#space, #ty))),
    );
    let boolean = type_constant(machine.boolean);
    let stack_pointer = option(machine.stack.map(|stack| handle("Register", stack.0)));
    let stack_align = int(machine.stack.map_or(machine.word().bytes(), |stack| stack.1));
    let jump_tables = slice(machine.jump_tables.iter().map(|declared| {
        let JumpTables { features, entry, min_cases } = declared.tables;
        let (features, entry) = (spell::features(features), spell::tokens(&format!("{entry:?}")));
        quote!(JumpTables { features: #features, entry: TableEntry::#entry, min_cases: #min_cases })
    }));
    let named = |name: &str, features| {
        let features = spell::features(features);
        quote!((#name, #features))
    };
    let features = slice(machine.features.values.iter().map(|it| named(&it.spelling, it.closure)));
    let cpus = slice(machine.cpus.texts().zip(&machine.cpus.values).map(|it| named(it.0, *it.1)));
    let fields = slice(machine.fields.values.iter().map(|(field, encode)| {
        let (ty, encode) = (type_constant(field.ty), slice(encode.iter().copied().map(hook_path)));
        let range = spell::tokens(&format!("{:?}", field.range));
        let predicate = option(field.predicate.map(hook_path));
        quote!(FieldInfo { ty: #ty, range: #range, predicate: #predicate, encode: #encode })
    }));
    let instructions = super::instructions::table(program);
    let operations = super::operations::table(machine);
    let Settings { conventions, runtime, device, .. } = settings;
    let llc = super::llc::table(machine, settings);
    let platform = option(machine.platform.as_ref().map(super::platform::platform));
    let registers = register_fields(machine);
    let merges = slice(machine.merges.iter().map(|&Merge { op, ty, space, align, max_pressure, features }| {
        let (op, ty, features) = (op_constant(machine, op), type_constant(ty), spell::features(features));
        quote!(device::Merge { op: #op, ty: #ty, space: #space, align: #align, max_pressure: #max_pressure, features: #features })
    }));
    quote! {
        architectures: &[#(#architectures),*],
        big_endian: #big_endian,
        pointers: #pointers,
        boolean: #boolean,
        stack_pointer: #stack_pointer,
        stack_align: #stack_align,
        jump_tables: #jump_tables, device: #device,
        features: #features,
        cpus: #cpus,
        #registers
        merges: #merges,
        llc: #llc,
        fields: #fields,
        instructions: #instructions,
        operations: #operations,
        conventions: &[#(#conventions),*],
        runtime: #runtime,
        platform: #platform,
    }
}

fn register_fields(machine: &Machine) -> TokenStream {
    let classes = &machine.classes;
    let registers = machine.registers.texts().map(str::to_lowercase);
    let subregs =
        slice(machine.subregs.texts().zip(&machine.subregs.values).map(|(name, bits)| {
            let (start, end) = (int(bits.start), int(bits.end));
            quote!(SubregInfo { name: #name, start: #start, end: #end })
        }));
    let infos = slice((0..classes.len()).map(|index| class(machine, index)));
    let pairs = (0..classes.len()).flat_map(|a| (0..classes.len()).map(move |b| (a, b)));
    let common =
        slice(pairs.map(|(a, b)| {
            option(machine.common_subclass(a, b).map(|class| handle("Class", class)))
        }));
    let homes = slice(machine.legal_types(Features::ALL).into_iter().filter_map(|ty| {
        let (uniform, divergent) = (machine.home(ty, false)?, machine.home(ty, true)?);
        let is_tuple = machine.is_tuple(ty);
        let (ty, features) = (type_constant(ty), spell::features(classes[uniform].features));
        let (uniform, divergent) = (handle("Class", uniform), handle("Class", divergent));
        Some(
            quote!(Home { ty: #ty, features: #features, uniform: #uniform, divergent: #divergent, is_tuple: #is_tuple }),
        )
    }));
    let physical = physical(machine);
    quote!(physical: #physical, registers: &[#(#registers),*], subregs: #subregs, classes: #infos, common_subclass: #common, homes: #homes,)
}

/// Plain numbers, since a GPU has thousands of registers.
fn physical(machine: &Machine) -> TokenStream {
    let registers = || machine.registers.values.iter().enumerate();
    let parts = registers().flat_map(|(whole, register)| {
        register
            .parts
            .iter()
            .map(move |(bits, part)| [whole, bits.start as usize, bits.end as usize, *part])
    });
    let numbers = registers().filter_map(|(index, register)| Some((index, register.number?)));
    let constants = registers().filter(|(_, register)| register.value.is_some()).map(|it| it.0);
    let constants = Vec::from_iter(constants);
    let always = (
        Features::NONE,
        constants.iter().copied().chain(machine.stack.map(|stack| stack.0)).collect(),
    );
    let reserved = machine.reserved.iter().chain([&always]);
    let reserved =
        commas(reserved.map(|(features, registers)| format!("({features:?}, &{registers:?})")));
    let (parts, numbers, order) = (Vec::from_iter(parts), Vec::from_iter(numbers), &machine.order);
    spell::tokens(&format!(
        "Physical {{ parts: &{parts:?}, numbers: &{numbers:?}, reserved: &[{reserved}], order: &{order:?}, constants: &{constants:?} }}"
    ))
}

fn class(machine: &Machine, index: usize) -> TokenStream {
    let class = &machine.classes[index];
    let parts = slice(class.parts.iter().map(|&(part, class)| {
        let (part, class) = (handle("Subreg", part), handle("Class", class));
        quote!((#part, #class))
    }));
    let registers = slice(class.order.iter().map(|&register| handle("Register", register)));
    let member = option(class.tuple.map(|shape| handle("Class", shape.member)));
    let is_alike = |other: &Class| (other.file, other.divergent) == (class.file, class.divergent);
    let file = handle("Class", machine.classes.values.iter().position(is_alike).unwrap_or(index));
    let (name, is_divergent) = (machine.classes.name(index).to_lowercase(), class.divergent);
    let (bits, named, lanes) = (int(class.bits), int(class.named), int(machine.lanes(index)));
    quote! {
        ClassInfo {
            name: #name,
            bits: #bits,
            parts: #parts,
            named: #named,
            registers: #registers,
            member: #member,
            file: #file,
            is_divergent: #is_divergent,
            lanes: #lanes,
        }
    }
}

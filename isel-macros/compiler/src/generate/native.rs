//! The encoder of a target, and the tables that the back half reads.

use super::terms::{commas, option_text};
use crate::machine::{Instruction, Machine, OperandKind};
use crate::native::moves::{Purpose, Template, templates};
use crate::native::{DeclaredStep, Native, traits};
use crate::spell::tokens;
use crate::syntax::encoding::{Encoding, Fixup};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::HashMap;

/// rustc's time grows much faster than a function does.
const ARMS_IN_FUNCTION: usize = 64;

pub fn table(machine: &Machine, native: &Native, settings: &TokenStream) -> TokenStream {
    let first_step = machine.instructions.len();
    let [moves, spills, reloads] =
        [Purpose::Move, Purpose::Spill, Purpose::Reload].map(|purpose| {
            commas(templates(machine, purpose).iter().map(|own| template(machine, own)))
        });
    let fields = tokens(&format!(
        "fixups: &[{}], steps: &[{}], traits: {}, moves: &[{moves}], spills: &[{spills}], reloads: &[{reloads}]",
        commas(native.fixups.values.iter().map(fixup)),
        commas((first_step..).zip(&native.steps).map(|(index, own)| step(machine, index, own))),
        all_traits(machine),
    ));
    let functions = tokens(&encoder(&native.arms));
    quote!({
        use ::isel_core::encode::{Encoder, Fixup, Operand as Parts, Part};
        #functions
        static NATIVE: Native = Native { settings: #settings, encode, #fields };
        &NATIVE
    })
}

fn encoder(arms: &[Option<String>]) -> String {
    const PARAMETERS: &str = "(out: &mut Encoder, index: u16, o: &[Part])";
    const OTHERWISE: &str = "_ => out.refuse(\"it has no encoding\")";
    let (mut functions, mut dispatch) = (String::new(), String::new());
    for (number, chunk) in arms.chunks(ARMS_IN_FUNCTION).enumerate() {
        let indexed = (number * ARMS_IN_FUNCTION..).zip(chunk);
        let arms: String = indexed
            .filter_map(|(index, code)| Some(format!("{index} => {{ {} }}", code.as_ref()?)))
            .collect();
        functions +=
            &format!("fn encode_{number}{PARAMETERS} {{ match index {{ {arms} {OTHERWISE} }} }}");
        dispatch += &format!("{number} => encode_{number}(out, index, o),");
    }
    format!(
        "{functions} fn encode{PARAMETERS} {{ match index / {ARMS_IN_FUNCTION} {{ {dispatch} {OTHERWISE} }} }}"
    )
}

fn fixup((own, serves): &(&Fixup, Vec<usize>)) -> String {
    let Fixup { name, elf, formula, is_listed, diagram, .. } = own;
    let fields =
        commas(diagram.iter().flat_map(|diagram| diagram.slices()).map(|(field, value, from)| {
            let (width, to, is_rounded) = (field.width, field.position, value.text == "rounded");
            format!(
                "BitField {{ from: {from}, width: {width}, to: {to}, is_rounded: {is_rounded} }}"
            )
        }));
    format!(
        "FixupInfo {{ name: {:?}, elf: {}, formula: Formula::{formula:?}, is_listed: {is_listed}, bytes: {}, fields: &[{fields}], serves: &{serves:?} }}",
        name.text,
        elf.value,
        diagram.as_ref().map_or(0, |diagram| diagram.bits() / 8),
    )
}

fn step(
    machine: &Machine,
    index: usize,
    DeclaredStep { step, operands, features, .. }: &DeclaredStep,
) -> String {
    let (mut classes, mut most) = (Vec::new(), i64::MAX);
    for kind in operands {
        match *kind {
            OperandKind::Register { class, .. } => classes.push(format!("Class({class})")),
            OperandKind::Immediate(field) => {
                most = machine.fields[field].0.range.map_or(most, |range| range.last)
            }
            _ => {}
        }
    }
    format!(
        "StepInfo {{ step: FrameStep::{step:?}, features: {features:?}, index: {index}, classes: &[{}], most: {most} }}",
        commas(classes)
    )
}

fn template(
    machine: &Machine,
    Template { instruction, classes: [to, from], fillings }: &Template,
) -> String {
    format!(
        "Template {{ instruction: {instruction}, features: {:?}, classes: [Class({to}), Class({from})], operands: &[{}] }}",
        machine.instructions[*instruction].features,
        commas(fillings.iter().map(|filling| format!("Filling::{filling}"))),
    )
}

/// Most instructions are alike, so rustc sees each value once, as a constant.
fn all_traits(machine: &Machine) -> String {
    let (mut numbers, mut constants) = (HashMap::new(), String::new());
    let entries =
        commas(machine.instructions.iter().zip(traits::inverses(machine)).map(|(own, inverse)| {
            let next = numbers.len();
            let number =
                numbers.entry(traits_of(machine, own, inverse)).or_insert_with_key(|value| {
                    constants += &format!("const TRAITS_{next}: Traits = {value};");
                    next
                });
            format!("TRAITS_{number}")
        }));
    format!("{{ {constants} &[{entries}] }}")
}

fn traits_of(machine: &Machine, own: &Instruction, inverse: Option<usize>) -> String {
    let Some((encoding, _)) = &own.syntax.encoding else { return "Traits::NONE".to_owned() };
    format!(
        "Traits {{ is_encoded: true, is_copy: {}, is_untied: {}, displacement: {:?}, commutes: {:?}, inverse: {}, flip: {:?} }}",
        matches!(encoding, Encoding::Copy),
        own.source.item.has("untied"),
        traits::displacement(machine, own),
        traits::commutes(machine, own),
        option_text(inverse.map(|index| index.to_string())),
        traits::flip(machine, own).ok().flatten(),
    )
}

//! The table of a target's own operations.

use super::terms::{commas, option_text};
use crate::machine::{Machine, Operation};
use crate::spell::{tokens, type_name};
use isel_ops::Features;
use isel_ops::device::KernelRole;
use isel_ops::signature::Slot;
use proc_macro2::TokenStream;
use std::collections::HashMap;

/// Many operations differ only in their names, so rustc sees the rest once, as a constant.
pub fn table(machine: &Machine) -> TokenStream {
    let (mut numbers, mut constants) = (HashMap::new(), String::new());
    let entries = commas(machine.operations.iter().map(|operation| {
        let next = numbers.len();
        let number = numbers.entry(nameless(operation)).or_insert_with_key(|value| {
            constants += &format!("const SHAPE_{next}: OperationInfo = {value};");
            next
        });
        let (name, intrinsic) = (&operation.syntax.name.text, &operation.intrinsic);
        format!("OperationInfo::named(SHAPE_{number}, {name:?}, {intrinsic:?})")
    }));
    tokens(&format!("{{ {constants} const ALL: &[OperationInfo] = &[{entries}]; ALL }}"))
}

fn nameless(operation: &Operation) -> String {
    let slot = |slot: &Slot| match *slot {
        Slot::Fixed(ty) => format!("Slot::Fixed({})", type_name(ty)),
        Slot::Immediate(ty) => format!("Slot::Immediate({})", type_name(ty)),
        plain => format!("Slot::{plain:?}"),
    };
    let [operands, results] =
        [&operation.operands, &operation.results].map(|slots| commas(slots.iter().map(slot)));
    let kinds = commas(operation.kinds.iter().map(|kind| format!("Kind::{kind:?}")));
    let Operation { traits, uniform_operands, .. } = operation;
    format!(
        "OperationInfo {{
            signature: signature::Signature {{
                kinds: &[{kinds}], effect: Effect::{:?}, commutative: {}, divergent: {},
                ..signature::Signature::new(\"\", &[{operands}], &[{results}])
            }},
            intrinsic: None, needs: &[{}], kernel: {}, wave: {}, uniform_operands: {uniform_operands},
        }}",
        traits.effect,
        traits.commutative,
        traits.divergent,
        commas(operation.needs.pick(0..Features::MAX)),
        option_text(operation.kernel.map(kernel_role)),
        option_text(operation.wave.map(|role| format!("WaveRole::{role:?}"))),
    )
}

fn kernel_role(role: KernelRole) -> String {
    match role {
        KernelRole::Input(quantity, dimension) => {
            format!("device::KernelRole::Input(device::Quantity::{quantity:?}, {dimension})")
        }
        _ => format!("device::KernelRole::{role:?}"),
    }
}

//! The calling convention.

use crate::names::feature;
use isel_core::{Assigner, Form, PassedValue, Type, ValueKind};

isel_macros::patterns! { conventions:
    convention c {
        arguments i32: [r0..=r5], f32: [r0..=r5], i64: [d0..=d2], f64: [d0..=d2];
        arguments v32i32: [v0..=v15], v64i32: [w0..=w7];
        results i32: [r0, r1], f32: [r0, r1], i64: [d0], f64: [d0];
        results v32i32: [v0, v1], v64i32: [w0];
        slot 4;
        incoming_offset 8;
        backfill;
        long_copies;
        ignores_inreg;
        unnamed_skip_banks;
        refuses [f128];
        assign crate::convention::assign;
        preserved hexagoncsr [r16..=r27];
        va_list [stack];
    }
}

/// The bits of an HVX register.
const LONG: u32 = 1024;

pub(crate) fn assign(call: &mut Assigner) {
    while let Some(value) = call.next_value() {
        let ty = value.ty();
        if let Some(bytes) = unnamed_vector_bytes(value) {
            // `va_arg` finds it as it lies in any memory. LLVM's own callers often put it elsewhere.
            call.pass_as(Form::Parts(bytes));
            call.on_stack(bytes.bytes());
            continue;
        } else if ty.is_vector() && !call.has_class(ty) {
            choose_form(call, ty);
        } else if ty == Type::F16 {
            call.pass_as(Form::Parts(Type::I32));
        }
        let is_pair_or_words = match call.form() {
            Form::Parts(part) => part.bits() <= 32 && part.bits() < ty.bits(),
            Form::Held => (33..LONG).contains(&ty.bits()),
            _ => false,
        };
        if value.kind == ValueKind::Result {
            continue;
        } else if is_pair_or_words && call.free_registers(Type::I32) % 2 == 1 {
            // These start at an even register, and only HVX's skipped ones are filled later.
            call.skip_register(Type::I32);
        } else if ty.bits() >= LONG && call.has_class(ty) && call.free_registers(ty) == 0 {
            call.on_stack(LONG / 8);
        }
    }
}

/// The integer that is as large as an unnamed vector in memory.
fn unnamed_vector_bytes(value: PassedValue) -> Option<Type> {
    let is_unnamed_vector = value.kind == ValueKind::Unnamed && value.ty().is_vector();
    is_unnamed_vector.then(|| Type::int(8 * value.ty().bytes().next_power_of_two()))?
}

fn choose_form(call: &mut Assigner, ty: Type) {
    let is_mask = ty.lane() == Type::I1;
    let may_be_long = if is_mask { ty.lanes() > 4 } else { ty.bits() > 128 };
    if may_be_long && call.has_feature(feature::SHORT_HVX) {
        call.refuse(&format!("hexagon cannot pass {ty} with HVX of 64 bytes"));
    }
    call.pass_as(if is_mask { mask_form(call, ty) } else { vector_form(call, ty) });
}

fn vector(lane: Type, lanes: u32) -> Type {
    lane.vector(lanes).unwrap_or(lane)
}

/// Lanes get no wider. A vector is filled up if little is missing, and is halved otherwise.
fn vector_form(call: &Assigner, ty: Type) -> Form {
    let (lane, lanes) = (ty.lane(), ty.lanes());
    let register = |lanes: u32| {
        let is_long = lane.bits() * lanes >= LONG && has_long_floats(call);
        Some(vector(if is_long { lane.as_int() } else { lane }, lanes))
            .filter(|&ty| lanes > 1 && call.has_class(ty))
    };
    let part = match () {
        _ if !lanes.is_power_of_two() => register(lanes.next_power_of_two()),
        _ if ty.bits() == LONG / 2
            && let Some(long) = register(2 * lanes) =>
        {
            Some(long)
        }
        _ => (0..lanes.ilog2()).find_map(|halvings| register(lanes >> halvings)),
    };
    Form::Parts(part.unwrap_or(lane))
}

/// Truth values get the lanes that fill a register.
fn mask_form(call: &Assigner, ty: Type) -> Form {
    let (lanes, has_hvx) = (ty.lanes(), call.has_feature(feature::HVX));
    let filling =
        |bits: u32| Form::Extended(vector(Type::int(bits / lanes).unwrap_or(Type::I8), lanes));
    match (lanes, lanes.next_power_of_two()) {
        (2 | 4 | 8, _) => filling(64),
        (32 | 64 | 128, _) if has_hvx => filling(LONG),
        (16, _) if has_hvx => Form::Parts(vector(Type::I1, 32)),
        (_, next) if next == lanes && lanes > 1 => {
            Form::Parts(vector(Type::I1, if has_hvx { 128 } else { 8 }))
        }
        (_, next @ (4 | 8)) => Form::Parts(vector(Type::I1, next)),
        (_, next @ (32 | 64 | 128)) if has_hvx => Form::Parts(vector(Type::I1, next)),
        _ => Form::Parts(Type::I1),
    }
}

/// From version 68 on, HVX's registers also take vectors of floats.
fn has_long_floats(call: &Assigner) -> bool {
    use feature::{HVXV68, HVXV69, HVXV71, HVXV73, HVXV75, HVXV79, HVXV81};
    [HVXV68, HVXV69, HVXV71, HVXV73, HVXV75, HVXV79, HVXV81]
        .into_iter()
        .any(|version| call.has_feature(version))
}

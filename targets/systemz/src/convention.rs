//! The calling convention.

use isel_core::{Assigner, Form, Type, ValueKind};

isel_macros::patterns! { conventions:
    convention c, tailcc, preserve_mostcc, preserve_allcc {
        arguments i32: [r2l..=r6l], i64: [r2d..=r6d];
        arguments f32: [f0s, f2s, f4s, f6s], f64: [f0d, f2d, f4d, f6d];
        arguments v2i64: [v24, v26, v28, v30, v25, v27, v29, v31];
        results i32: [r2l..=r5l], i64: [r2d..=r5d];
        results f32: [f0s, f2s, f4s, f6s], f64: [f0d, f2d, f4d, f6d];
        results v2i64: [v24, v26, v28, v30, v25, v27, v29, v31];
        stack_offset 160;
        incoming_offset 0;
        widest_direct 64;
        whole_words;
        caller_copies;
        widened_vectors;
        unnamed_vectors_skip_banks;
        assign crate::convention::assign;
        preserved csr_systemz_elf [r6d..=r15d, f8d..=f15d];
        va_list [taken(0), taken(1), stack, saved(16, 128)];
    }
}

const HALFWORDS: Type = Type::I16.vector(8).unwrap();

pub(crate) fn assign(call: &mut Assigner) {
    while let Some(value) = call.next_value() {
        let ty = value.ty();
        let is_on_stack = |call: &Assigner, like| {
            value.kind != ValueKind::Result && call.free_registers(like) == 0
        };
        if ty == Type::F16 && is_on_stack(call, Type::F32) {
            call.pass_as(Form::Parts(Type::I16));
            call.on_stack(8);
        } else if ty == Type::F16 {
            call.pass_as(Form::Parts(Type::F32));
        } else if call.form() == Form::Parts(Type::I64) && value.kind != ValueKind::Result {
            // No argument is split over integer registers of their full width.
            call.pass_as(Form::Address);
        } else if ty.is_vector() {
            let is_halves = ty.lane() == Type::F16;
            if ty.bytes() <= 8
                && (is_halves || call.form() == Form::Held)
                && is_on_stack(call, HALFWORDS)
            {
                // A short vector takes one slot, and lies at its start.
                call.pass_as(Form::Parts(Type::I64));
                call.on_stack(8);
            } else if is_halves {
                call.pass_as(Form::Parts(HALFWORDS));
            }
        }
    }
}

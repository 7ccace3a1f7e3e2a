//! The calling conventions.

use isel_core::{Assigner, Form, PassedValue, Type, ValueKind};

isel_macros::patterns! { conventions:
    for (NAME, HOOK, MASK, KEPT) in [
        (c, assign, csr_aarch64_aapcs, [x19..=x28, fp, lr, d8..=d15]),
        (swiftcc, assign, csr_aarch64_aapcs, [x19..=x28, fp, lr, d8..=d15]),
        (aarch64_vector_pcs, assign, csr_aarch64_aavpcs, [x19..=x28, fp, lr, q8..=q23]),
        (tailcc, assign_tail, csr_aarch64_aapcs, [x19..=x28, fp, lr, d8..=d15]),
        (preserve_mostcc, assign, csr_aarch64_rt_mostregs, [x9..=x15, x19..=x28, fp, lr, d8..=d15]),
        (preserve_allcc, assign, csr_aarch64_rt_allregs, [x9..=x15, x19..=x28, fp, lr, q8..=q31]),
    ] {
        convention NAME {
            arguments i32: [w0..=w7], i64: [x0..=x7];
            arguments f16: [h0..=h7], f32: [s0..=s7], f64: [d0..=d7], f128: [q0..=q7];
            results i32: [w0..=w7], i64: [x0..=x7];
            results f16: [h0..=h7], f32: [s0..=s7], f64: [d0..=d7], f128: [q0..=q7];
            result_address x8;
            slot 8;
            even_pairs;
            whole_arrays;
            assign crate::convention::HOOK;
            preserved MASK KEPT;
            va_list [stack, saved_end(0), saved_end(1), saved_offset(0), saved_offset(1)];
        }
    }

    convention preserve_nonecc {
        arguments i32: [w20..=w28, w0..=w7, w10..=w14, w9, w15], i64: [x20..=x28, x0..=x7, x10..=x14, x9, x15];
        arguments f16: [h0..=h7], f32: [s0..=s7], f64: [d0..=d7], f128: [q0..=q7];
        results i32: [w0..=w7], i64: [x0..=x7];
        results f16: [h0..=h7], f32: [s0..=s7], f64: [d0..=d7], f128: [q0..=q7];
        slot 8;
        whole_arrays;
        assign crate::convention::assign_preserving_none;
        preserved csr_aarch64_noneregs [fp, lr];
    }
}

/// A vector of one narrow lane passes in a vector register, and not as that lane would.
#[inline]
fn next_value(call: &mut Assigner) -> Option<PassedValue> {
    let value = call.next_value()?;
    if value.ty().is_vector() && value.ty().lanes() == 1 && matches!(value.ty().bits(), 8 | 16 | 32)
    {
        call.pass_as(Form::Held);
    }
    Some(value)
}

pub(crate) fn assign(call: &mut Assigner) {
    while next_value(call).is_some() {}
}

pub(crate) fn assign_tail(call: &mut Assigner) {
    assign(call);
    if call.uses_stack() {
        call.refuse("with `tailcc`, the callee pops arguments on the stack, which MIR cannot say");
    }
}

pub(crate) fn assign_preserving_none(call: &mut Assigner) {
    if call.signature().variadic.is_some() {
        call.refuse("a function with `preserve_nonecc` cannot be variadic");
    }
    while let Some(value) = next_value(call) {
        let (ty, members) = (value.ty(), value.parameter.members());
        if value.kind == ValueKind::Result || !ty.is_int() {
            continue;
        }
        let words = (members.unwrap_or(1) * ty.bits().div_ceil(64)) as usize;
        if value.parameter.copy_layout().is_some()
            || (words > 1 && words > call.free_registers(Type::I64))
        {
            call.refuse(
                "with `preserve_nonecc`, only single words and floats can pass on the stack",
            );
        }
    }
}

//! The calling convention of System V.

use crate::names::feature::AVX512;
use crate::names::register::{AL, RAX};
use isel_core::{Assigner, Form, Type, ValueKind};

isel_macros::patterns! { conventions:
    for (NAME, HOOK, MASK, KEPT, WORDS, LONGS) in [
        (c, assign, csr_64, [rbx, rbp, r12..=r15],
            [edi, esi, edx, ecx, r8d, r9d], [rdi, rsi, rdx, rcx, r8, r9]),
        (x86_64_sysvcc, assign, csr_64, [rbx, rbp, r12..=r15],
            [edi, esi, edx, ecx, r8d, r9d], [rdi, rsi, rdx, rcx, r8, r9]),
        (tailcc, assign_tail, csr_64, [rbx, rbp, r12..=r15],
            [edi, esi, edx, ecx, r8d, r9d], [rdi, rsi, rdx, rcx, r8, r9]),
        (preserve_mostcc, assign_preserving, csr_64_rt_mostregs, [rax, rcx, rdx, rbx, rbp, rsi, rdi, r8..=r10, r12..=r15],
            [edi, esi, edx, ecx, r8d, r9d], [rdi, rsi, rdx, rcx, r8, r9]),
        (preserve_allcc, assign_preserving, csr_64_rt_allregs, [rax, rcx, rdx, rbx, rbp, rsi, rdi, r8..=r10, r12..=r15, xmm0..=xmm15],
            [edi, esi, edx, ecx, r8d, r9d], [rdi, rsi, rdx, rcx, r8, r9]),
        (preserve_nonecc, assign_preserving_none, csr_64_noneregs, [rbp],
            [r12d..=r15d, edi, esi, edx, ecx, r8d, r9d, r11d, eax], [r12..=r15, rdi, rsi, rdx, rcx, r8, r9, r11, rax]),
    ] {
        convention NAME {
            arguments i32: WORDS, i64: LONGS;
            arguments f16: [xmm0..=xmm7], f32: [xmm0..=xmm7], f64: [xmm0..=xmm7], f128: [xmm0..=xmm7],
                v2i64: [xmm0..=xmm7], v4i64: [ymm0..=ymm7];
            results i8: [al, dl, cl], i16: [ax, dx, cx], i32: [eax, edx, ecx], i64: [rax, rdx, rcx];
            results f16: [xmm0..=xmm3], f32: [xmm0..=xmm3], f64: [xmm0..=xmm3], f128: [xmm0..=xmm3],
                v2i64: [xmm0..=xmm3], v4i64: [ymm0..=ymm3];
            results f80: [fp0, fp1];
            slot 8;
            widened_vectors;
            assign crate::convention::HOOK;
            preserved MASK KEPT;
            va_list [next_offset(0), next_offset(1), stack, saved(0, 48)];
        }
    }
}

const PRESERVE_NONE_REGISTERS: usize = 12;
const VECTOR_REGISTERS: usize = 8;
const RESULT_VECTOR_REGISTERS: usize = 4;

pub(crate) fn assign(call: &mut Assigner) {
    call.return_address_in(RAX);
    while let Some(value) = call.next_value() {
        let (ty, is_argument) = (value.ty(), value.kind != ValueKind::Result);
        if ty.is_vector() {
            if call.has_feature(AVX512) && (ty.bits() > 256 || ty.lane() == Type::I1) {
                call.refuse("with AVX-512, it would pass in a register of that extension");
            } else if ty.lane() == Type::F16 {
                halves(call, ty);
            } else if ty.lanes() == 1 {
                call.pass_as(Form::Parts(ty.lane()));
            } else if is_argument && ty.bits() > 128 && call.form() == Form::Held {
                long_vector(call, ty);
            }
        } else if is_argument && ty.is_int() && ty.bits() < 32 {
            call.pass_as(Form::Extended(Type::I32));
        } else if is_argument && ty == Type::I128 && call.free_registers(Type::I64) < 2 {
            // It is never split between registers and the stack.
            call.on_stack(16);
        } else if !is_argument && ty.is_float() {
            float_result(call, ty);
        }
    }
    if call.signature().variadic.is_some() {
        let used = VECTOR_REGISTERS - call.free_registers(Type::F64);
        call.set_register(AL, Type::I8, used as i64);
    }
}

pub(crate) fn assign_tail(call: &mut Assigner) {
    assign(call);
    if call.uses_stack() {
        call.refuse("with `tailcc`, the callee pops arguments on the stack, which MIR cannot say");
    }
}

pub(crate) fn assign_preserving(call: &mut Assigner) {
    if call.signature().variadic.is_some() {
        return call
            .refuse("with `preserve_mostcc` or `preserve_allcc`, a function can have no `...`");
    }
    assign(call);
}

pub(crate) fn assign_preserving_none(call: &mut Assigner) {
    let signature = call.signature();
    let widths =
        || signature.parameters.iter().filter(|it| it.ty().is_int()).map(|it| it.ty().bits());
    let is_full =
        widths().map(|bits| bits.div_ceil(64) as usize).sum::<usize>() > PRESERVE_NONE_REGISTERS;
    if signature.variadic.is_some() || widths().any(|bits| bits < 32 || (bits > 64 && is_full)) {
        return call.refuse("with `preserve_nonecc`, there is no `...`, no integer of less than 32 bits, and none of over 64 on the stack");
    }
    assign(call);
}

/// Floats take fewer of the vector registers than vectors do.
fn float_result(call: &mut Assigner, ty: Type) {
    match (ty, RESULT_VECTOR_REGISTERS - call.free_registers(Type::F64)) {
        // The x87's stack must be popped, also where the function drops the callee's result.
        (Type::F80, _) => call.avoid_tail_call(),
        (Type::F32 | Type::F64, 2..) => call.pass_as(Form::Extended(Type::F80)),
        (Type::F128, 2..) | (Type::F16, 3..) => call.on_stack(16),
        _ => {}
    }
}

/// With AVX, each 256 bits pass in a register, or else on the stack at a multiple of their size.
fn long_vector(call: &mut Assigner, ty: Type) {
    match ty.lane().vector(256 / ty.lane().bits()).filter(|&part| call.has_class(part)) {
        Some(part) if part != ty => call.pass_as(Form::Parts(part)),
        // LLVM puts the named ones of a variadic function there too.
        Some(_) if call.signature().variadic.is_some() || call.free_registers(ty) == 0 => {
            call.on_stack(32)
        }
        _ => {}
    }
}

/// No class holds vectors of halves, but they pass as those of integers do.
fn halves(call: &mut Assigner, ty: Type) {
    let [short, long] = [8, 16].map(|lanes| Type::I16.vector(lanes));
    let long = long.filter(|&long| call.has_class(long));
    let part = match ty.lanes() {
        ..=8 => short,
        lanes if lanes.is_power_of_two() => long.or(short),
        9..=16 => long,
        _ => None,
    };
    call.pass_as(Form::Parts(part.unwrap_or(Type::F16)));
}

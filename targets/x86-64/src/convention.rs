//! The calling convention of System V.

use crate::names::feature::AVX512;
use crate::names::register::{AL, RAX};
use isel_core::{Assigner, Form, Type, ValueKind};

isel_macros::patterns! { conventions:
    convention c, x86_64_sysvcc {
        arguments i32: [edi, esi, edx, ecx, r8d, r9d], i64: [rdi, rsi, rdx, rcx, r8, r9];
        arguments f32: [xmm0..=xmm7], f64: [xmm0..=xmm7], v2i64: [xmm0..=xmm7];
        results i8: [al, dl, cl], i16: [ax, dx, cx], i32: [eax, edx, ecx], i64: [rax, rdx, rcx];
        results f32: [xmm0..=xmm3], f64: [xmm0..=xmm3], v2i64: [xmm0..=xmm3];
        slot 8;
        widened_vectors;
        assign crate::convention::assign;
        preserved csr_64 [rbx, rbp, r12..=r15];
        va_list [next_offset(0), next_offset(1), stack, saved(0, 48)];
    }
}

const VECTOR_REGISTERS: usize = 8;

pub(crate) fn assign(call: &mut Assigner) {
    call.return_address_in(RAX);
    while let Some(value) = call.next_value() {
        let (ty, is_argument) = (value.ty(), value.kind != ValueKind::Result);
        if ty.is_vector() {
            if call.has_feature(AVX512) && (ty.bits() > 256 || ty.lane() == Type::I1) {
                call.refuse("with AVX-512, it would pass in a register of that extension");
            }
        } else if is_argument && ty.is_int() && ty.bits() < 32 {
            call.pass_as(Form::Extended(Type::I32));
        } else if is_argument && ty == Type::I128 && call.free_registers(Type::I64) < 2 {
            // It is never split between registers and the stack.
            call.on_stack(16);
        }
    }
    if call.signature().variadic.is_some() {
        let used = VECTOR_REGISTERS - call.free_registers(Type::F64);
        call.set_register(AL, Type::I8, used as i64);
    }
}

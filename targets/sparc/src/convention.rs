//! The calling convention.

use crate::names::register::{D0, D1, D2, D3, O0};
use isel_core::{Assigner, Form, Type, ValueKind};

isel_macros::patterns! { conventions:
    // `longjmp` reloads the window from the stack, as it was at its latest save.
    for (NAME, MASK, KEPT) in [(c, csr, [i0..=i7, l0..=l7, o6]), (returns_twice, rtcsr, [i6, i7])] {
        convention NAME {
            words [o0..=o5];
            window [o0..=o5] as [i0..=i5];
            results i32: [o0..=o5];
            results f32: [f0..=f3], f64: [d0, d1];
            result_address stack 64;
            stack_offset 92;
            caller_copies;
            ignores_inreg;
            assign crate::convention::assign;
            preserved MASK KEPT;
            va_list [stack];
        }
    }
}

pub(crate) fn assign(call: &mut Assigner) {
    call.return_address_in(O0);
    let mut quads = [[D0, D1], [D2, D3]].iter();
    while let Some(value) = call.next_value() {
        let ty = value.ty();
        if ty.is_vector() && ty.lane() == Type::I32 {
            // A pair of words may start at any register.
            call.pass_as(Form::Parts(Type::I32));
        } else if ty == Type::F128
            && value.kind == ValueKind::Result
            && value.parameter.is_in_register()
            && let Some(registers) = quads.next()
        {
            // These are the halves of a `_Complex long double`.
            call.pass_as(Form::Parts(Type::F64));
            call.in_registers(registers);
        } else if ty == Type::F128 && value.kind == ValueKind::Result {
            call.on_stack(8);
        } else if ty == Type::F128 {
            call.pass_as(Form::Address);
        }
    }
}

//! The calling convention.

use isel_core::{Assigner, Form, Type, ValueKind};

isel_macros::patterns! { conventions:
    convention c, preserve_mostcc, preserve_allcc {
        by_position;
        caller_copies;
        widened_vectors;
        unnamed_in_buffer;
        slot 4;
        assign crate::convention::assign;
        va_list [stack];
    }
}

/// `va_arg` finds a vector as it lies in any memory. LLVM's own callers often put it elsewhere.
pub(crate) fn assign(call: &mut Assigner) {
    while let Some(value) = call.next_value() {
        let ty = value.ty();
        if value.kind == ValueKind::Unnamed
            && ty.is_vector()
            && !call.has_class(ty)
            && let Some(bytes) = Type::int(8 * ty.bytes().next_power_of_two())
        {
            call.pass_as(Form::Parts(bytes));
        }
    }
}

//! The ELFv2 calling convention.

use isel_core::{Assigner, Form, Type};

isel_macros::patterns! { conventions:
    convention c {
        words [x3..=x10];
        arguments f32: [f1..=f13], f64: [f1..=f13];
        arguments v2i64: [v2..=v13];
        results i64: [x3..=x6];
        results f32: [f1..=f8], f64: [f1..=f8];
        results v2i64: [v2..=v9];
        stack_offset 96;
        shadowed;
        whole_words;
        whole_arrays;
        aligned_vectors;
        widened_vectors;
        ignores_inreg;
        unnamed_skip_banks;
        refuses [f128];
        assign crate::convention::assign;
        preserved csr_ppc64_altivec [x14..=x31, f14..=f31, cr2..=cr4, v20..=v31];
        va_list [stack];
    }
}

pub(crate) fn assign(call: &mut Assigner) {
    // Even a local callee may have another table of contents, if it lies in another object.
    call.avoid_tail_call();
    while let Some(value) = call.next_value() {
        let ty = value.ty();
        // A vector of one lane passes as that lane does, unless it fills a vector register.
        if ty.is_vector() && ty.lanes() == 1 {
            call.pass_as(Form::Parts(if ty.lane() == Type::I128 {
                DOUBLEWORDS
            } else {
                ty.lane()
            }));
        }
    }
}

const DOUBLEWORDS: Type = Type::I64.vector(2).unwrap();

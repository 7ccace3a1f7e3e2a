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
        let is_in_lanes = ty.is_vector() && (ty.lanes() == 1 || ty.lane() == Type::I128);
        match ty.lane() {
            // Each such lane fills a vector register.
            Type::I128 if is_in_lanes => call.pass_as(Form::Parts(DOUBLEWORDS)),
            lane if is_in_lanes => call.pass_as(Form::Parts(lane)),
            _ if ty == Type::F128 => call.pass_as(Form::Parts(DOUBLEWORDS)),
            _ if ty == Type::F16 => call.pass_as(Form::Parts(Type::I64)),
            _ => {}
        }
    }
}

const DOUBLEWORDS: Type = Type::I64.vector(2).unwrap();

//! The calling convention.

isel_macros::patterns! { conventions:
    // `longjmp` reloads the window from the stack, as it was at its latest save.
    for (NAME, MASK, KEPT) in [(c, csr, [i0..=i7, l0..=l7, o6]), (returns_twice, rtcsr, [i6, i7])] {
        convention NAME {
            words [o0..=o5];
            window [o0..=o5, o0_o1, o2_o3, o4_o5] as [i0..=i5, i0_i1, i2_i3, i4_i5];
            results i32: [o0..=o5], v2i32: [o0_o1, o2_o3, o4_o5];
            results f32: [f0..=f3], f64: [d0, d1];
            result_address stack 64;
            stack_offset 92;
            caller_copies;
            refuses_split_vectors;
            refuses [f128];
            preserved MASK KEPT;
            va_list [stack];
        }
    }
}

//! The calling convention.

isel_macros::patterns! { conventions:
    convention c {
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
        refuses [f16];
        preserved csr_systemz_elf [r6l, r6d..=r15d, f8d..=f15d];
        va_list [taken(0), taken(1), stack, saved(16, 128)];
    }
}

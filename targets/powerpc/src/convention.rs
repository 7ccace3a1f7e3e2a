//! The ELFv2 calling convention.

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
        refuses [f16, f128];
        preserved csr_ppc64_altivec [x14..=x31, f14..=f31, cr2..=cr4, v20..=v31];
        va_list [stack];
    }
}

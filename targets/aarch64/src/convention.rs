//! The calling convention.

isel_macros::patterns! { conventions:
    convention c {
        arguments i32: [w0..=w7], i64: [x0..=x7];
        arguments f16: [h0..=h7], f32: [s0..=s7], f64: [d0..=d7], f128: [q0..=q7];
        results i32: [w0..=w7], i64: [x0..=x7];
        results f16: [h0..=h7], f32: [s0..=s7], f64: [d0..=d7], f128: [q0..=q7];
        result_address x8;
        slot 8;
        even_pairs;
        whole_arrays;
        preserved csr_aarch64_aapcs [x19..=x28, fp, lr, d8..=d15];
        va_list [stack, saved_end(0), saved_end(1), saved_offset(0), saved_offset(1)];
    }
}

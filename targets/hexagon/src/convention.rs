//! The calling convention.

isel_macros::patterns! { conventions:
    convention c {
        arguments i32: [r0..=r5], f32: [r0..=r5], i64: [d0..=d2], f64: [d0..=d2];
        arguments v32i32: [v0..=v15], v64i32: [w0..=w7];
        results i32: [r0, r1], f32: [r0, r1], i64: [d0], f64: [d0];
        results v32i32: [v0, v1], v64i32: [w0];
        slot 4;
        incoming_offset 8;
        long_copies;
        ignores_inreg;
        unnamed_skip_banks;
        refuses_split_vectors;
        refuses [f16, f128];
        preserved hexagoncsr [r16..=r27];
        va_list [stack];
    }
}

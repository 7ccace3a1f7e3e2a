//! Value types. `llc` turns the registers into locals and a stack, and structures the
//! branches. Nearly all instructions clobber `arguments`, which keeps them behind the parameters.

isel_macros::patterns! { machine:
    architectures "wasm32";
    pointer 0: i32;
    stack sp32, align 16;
    jump_tables "operands", min_cases 3;

    runtime {
        llc_flags ["-start-before=finalize-isel"];
        traps_unreachable;
        frame_register fp32;
        // llc mends these in passes that come before the hand-over.
        checks_call_types;
        shares_features;
        unwinds_only_with [exceptions];
        threads_only_with [atomics];
        unshared_flag "wasm-feature-shared-mem";
        no_destructors;
    }

    register arguments;
    register sp32;
    register sp64;
    register fp32;
    class I32: [i32];
    class I64: [i64];
    class F32: [f32];
    class F64: [f64];
    #[feature(simd)]
    class V128: [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];

    imm Int32: i32;
    imm Int64: i64;
    imm Float32: f32;
    imm Float64: f64;
}

//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["r"] [I32, I64, F32, F64, V128];
    }
}

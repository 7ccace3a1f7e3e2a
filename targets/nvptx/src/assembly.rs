//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["b"] [b1];
        constraint ["c", "h"] [b16];
        constraint ["r", "f"] [b32];
        constraint ["l", "d", "N"] [b64];
    }
}

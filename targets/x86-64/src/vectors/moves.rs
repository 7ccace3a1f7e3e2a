//! Loads, stores and logic on whole registers.

isel_macros::patterns! { moves:
    for (V, FEATURE, RESULT) in [(V, avx, vr128), ("", sse2, tied a)] {
        #[feature(FEATURE)] {
            inst [<V MOVUPSrm>](m: Memory) -> vr128 = load(m);
            inst [<V MOVUPSmr>](m: Memory, v: vr128) = store(v, m);
            for (NAME, OP) in [(PAND, and), (POR, or), (PXOR, xor)] {
                inst [<V NAME rr>](a: vr128, b: vr128) -> RESULT = OP(a, b);
            }
        }
    }
}

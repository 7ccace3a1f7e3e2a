//! The intrinsics that move whole registers, or one lane of each, to and from consecutive places in memory.

isel_macros::patterns! { structures: #[feature(neon)] {
    for (V, BYTES, SIZE, LOAD, STORE) in [
        (v8i8, 8, 1, load8, store_8), (v4i16, 8, 2, load16, store_16), (v2i32, 8, 4, load, store), (v1i64, 8, 8, load, store),
        (v4f16, 8, 2, load, store), (v2f32, 8, 4, load, store), (v1f64, 8, 8, load, store),
        (v16i8, 16, 1, load8, store_8), (v8i16, 16, 2, load16, store_16), (v4i32, 16, 4, load, store), (v2i64, 16, 8, load, store),
        (v8f16, 16, 2, load, store), (v4f32, 16, 4, load, store), (v2f64, 16, 8, load, store),
    ] {
        fragment [<put V>](v, i, p, offset) = STORE(extract(v: V, trunc(i)), add(p, offset));
        for (N, MEMBERS) in [(2, [0, 1]), (3, [0, 1, 2]), (4, [0, 1, 2, 3])] {
            #[effect(load)] {
                #[intrinsic("llvm.aarch64.neon", [<ld1x N>], V)]
                op [<ld1x N V>](p: ptr) -> (for M in MEMBERS { V }) = (for M in MEMBERS { load(add(p, M * BYTES)) });
                #[intrinsic("llvm.aarch64.neon", [<ld N r>], V)]
                op [<ld N r V>](p: ptr) -> (for M in MEMBERS { V }) = (for M in MEMBERS { splat(LOAD(add(p, M * SIZE))) });
                #[intrinsic("llvm.aarch64.neon", [<ld N lane>], V)]
                op [<ld N lane V>](for M in MEMBERS { [<v M>]: V }, i: const i64, p: ptr) -> (for M in MEMBERS { V })
                    = (for M in MEMBERS { insert([<v M>], LOAD(add(p, M * SIZE)), trunc(i)) });
            }
        }
        #[effect(store)] {
            #[intrinsic("llvm.aarch64.neon.st1x2", V)]
            op [<st1x2 V>](a: V, b: V, p: ptr) = { store(a, p); store(b, add(p, BYTES)) };
            #[intrinsic("llvm.aarch64.neon.st1x3", V)]
            op [<st1x3 V>](a: V, b: V, c: V, p: ptr) = { [<st1x2 V>](a, b, p); store(c, add(p, 2 * BYTES)) };
            #[intrinsic("llvm.aarch64.neon.st1x4", V)]
            op [<st1x4 V>](a: V, b: V, c: V, d: V, p: ptr) = { [<st1x2 V>](a, b, p); [<st1x2 V>](c, d, add(p, 2 * BYTES)) };
            #[intrinsic("llvm.aarch64.neon.st2lane", V)]
            op [<st2lane V>](a: V, b: V, i: const i64, p: ptr) = { [<put V>](a, i, p, 0); [<put V>](b, i, p, SIZE) };
            #[intrinsic("llvm.aarch64.neon.st3lane", V)]
            op [<st3lane V>](a: V, b: V, c: V, i: const i64, p: ptr) = { [<st2lane V>](a, b, i, p); [<put V>](c, i, p, 2 * SIZE) };
            #[intrinsic("llvm.aarch64.neon.st4lane", V)]
            op [<st4lane V>](a: V, b: V, c: V, d: V, i: const i64, p: ptr) = { [<st2lane V>](a, b, i, p); [<st2lane V>](c, d, i, add(p, 2 * SIZE)) };
        }
    }
}}

//! NEON's intrinsics that move whole vectors, or one lane of each of several.

isel_macros::patterns! { structures: #[needs(neon)] {
    for V in [v8i8, v4i16, v2i32, v1i64, v2f32, v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] {
        #[intrinsic("llvm.arm.neon.vld1", V)] #[effect(load)]
        op [<ld1 V>](p: ptr, _alignment: const i32) -> V = load(p);
        #[intrinsic("llvm.arm.neon.vst1.p0", V)] #[effect(store)]
        op [<st1 V>](p: ptr, v: V, _alignment: const i32) = store(v, p);
    }
    for (BYTES, TYPES) in [(8, [v8i8, v4i16, v2i32, v1i64, v2f32]), (16, [v16i8, v8i16, v4i32, v2i64, v4f32])] {
        for V in TYPES {
            for (N, MEMBERS) in [(2, [0, 1]), (3, [0, 1, 2]), (4, [0, 1, 2, 3])] {
                #[intrinsic("llvm.arm.neon", [<vld1x N>], V)] #[effect(load)]
                op [<ld1x N V>](p: ptr) -> (for M in MEMBERS { V }) = (for M in MEMBERS { load(add(p, M * BYTES)) });
            }
            #[intrinsic("llvm.arm.neon.vst1x2.p0", V)] #[effect(store)]
            op [<st1x2 V>](p: ptr, a: V, b: V) = { store(a, p); store(b, add(p, BYTES)) };
            #[intrinsic("llvm.arm.neon.vst1x3.p0", V)] #[effect(store)]
            op [<st1x3 V>](p: ptr, a: V, b: V, c: V) = { [<st1x2 V>](p, a, b); store(c, add(p, 2 * BYTES)) };
            #[intrinsic("llvm.arm.neon.vst1x4.p0", V)] #[effect(store)]
            op [<st1x4 V>](p: ptr, a: V, b: V, c: V, d: V) = { [<st1x3 V>](p, a, b, c); store(d, add(p, 3 * BYTES)) };
        }
    }

    // Vectors of one lane lie in memory as they would without interleaving.
    for (N, MEMBERS) in [(2, [0, 1]), (3, [0, 1, 2]), (4, [0, 1, 2, 3])] {
        for NAME in [vld N, vld N dup] {
            #[intrinsic("llvm.arm.neon", [<NAME>], v1i64)] #[effect(load)]
            op [<NAME v1i64>](p: ptr, _alignment: const i32) -> (for M in MEMBERS { v1i64 }) = [<ld1x N v1i64>](p);
        }
        #[intrinsic("llvm.arm.neon", [<vst N>], "p0.v1i64")] #[effect(store)]
        op [<vst N v1i64>](p: ptr, for M in MEMBERS { [<row M>]: v1i64 }, _alignment: const i32) = [<st1x N v1i64>](p, for M in MEMBERS { [<row M>] });
    }

    for (SIZE, GET, PUT, TYPES) in [
        (1, load_u8, store_8, [v8i8, v16i8]), (2, load_u16, store_16, [v4i16, v8i16]), (4, load, store, [v2i32, v4i32, v2f32, v4f32]),
    ] {
        for V in TYPES {
            for (N, MEMBERS) in [(2, [0, 1]), (3, [0, 1, 2]), (4, [0, 1, 2, 3])] {
                #[intrinsic("llvm.arm.neon", [<vld N dup>], V)] #[effect(load)]
                op [<ld N dup V>](p: ptr, _alignment: const i32) -> (for M in MEMBERS { V }) = (for M in MEMBERS { splat(GET(add(p, M * SIZE))) });
                #[intrinsic("llvm.arm.neon", [<vld N lane>], V)] #[effect(load)]
                op [<ld N lane V>](p: ptr, for M in MEMBERS { [<row M>]: V }, i: const i32, _alignment: const i32) -> (for M in MEMBERS { V })
                    = (for M in MEMBERS { insert([<row M>], GET(add(p, M * SIZE)), i) });
            }
            #[intrinsic("llvm.arm.neon.vst2lane.p0", V)] #[effect(store)]
            op [<st2lane V>](p: ptr, a: V, b: V, i: const i32, _alignment: const i32) = { PUT(extract(a, i), p); PUT(extract(b, i), add(p, SIZE)) };
            #[intrinsic("llvm.arm.neon.vst3lane.p0", V)] #[effect(store)]
            op [<st3lane V>](p: ptr, a: V, b: V, c: V, i: const i32, _alignment: const i32)
                = { [<st2lane V>](p, a, b, i, 1); PUT(extract(c, i), add(p, 2 * SIZE)) };
            #[intrinsic("llvm.arm.neon.vst4lane.p0", V)] #[effect(store)]
            op [<st4lane V>](p: ptr, a: V, b: V, c: V, d: V, i: const i32, _alignment: const i32)
                = { [<st3lane V>](p, a, b, c, i, 1); PUT(extract(d, i), add(p, 3 * SIZE)) };
        }
    }
}}

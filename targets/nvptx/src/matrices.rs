//! Tensor cores. A warp holds a matrix as a fragment in each thread, whose registers are listed here
//! by their numbers. LLVM numbers these opcodes anew in each build, so all are inline PTX.

isel_macros::patterns! { matrices:
    for (LAYOUT, SPACE, WHERE) in [
        (row, p0, "."), (row, p1, ".global."), (row, p3, ".shared."), (col, p0, "."), (col, p1, ".global."), (col, p3, ".shared."),
    ] {
        for (SHAPE, MATRIX, ELEMENT, T, CLASS, FRAGMENT) in [
            (m16n16k16, a, f16, v2f16, b32, [0, 1, 2, 3, 4, 5, 6, 7]), (m16n16k16, b, f16, v2f16, b32, [0, 1, 2, 3, 4, 5, 6, 7]),
            (m32n8k16, a, f16, v2f16, b32, [0, 1, 2, 3, 4, 5, 6, 7]), (m32n8k16, b, f16, v2f16, b32, [0, 1, 2, 3, 4, 5, 6, 7]),
            (m8n32k16, a, f16, v2f16, b32, [0, 1, 2, 3, 4, 5, 6, 7]), (m8n32k16, b, f16, v2f16, b32, [0, 1, 2, 3, 4, 5, 6, 7]),
            (m16n16k16, a, bf16, i32, b32, [0, 1, 2, 3]), (m16n16k16, b, bf16, i32, b32, [0, 1, 2, 3]),
            (m32n8k16, a, bf16, i32, b32, [0, 1, 2, 3, 4, 5, 6, 7]), (m32n8k16, b, bf16, i32, b32, [0, 1]),
            (m8n32k16, a, bf16, i32, b32, [0, 1]), (m8n32k16, b, bf16, i32, b32, [0, 1, 2, 3, 4, 5, 6, 7]),
            (m16n16k16, a, s8, i32, b32, [0, 1]), (m16n16k16, b, s8, i32, b32, [0, 1]),
            (m32n8k16, a, s8, i32, b32, [0, 1, 2, 3]), (m32n8k16, b, s8, i32, b32, [0]),
            (m8n32k16, a, s8, i32, b32, [0]), (m8n32k16, b, s8, i32, b32, [0, 1, 2, 3]),
            (m16n16k16, a, u8, i32, b32, [0, 1]), (m16n16k16, b, u8, i32, b32, [0, 1]),
            (m32n8k16, a, u8, i32, b32, [0, 1, 2, 3]), (m32n8k16, b, u8, i32, b32, [0]),
            (m8n32k16, a, u8, i32, b32, [0]), (m8n32k16, b, u8, i32, b32, [0, 1, 2, 3]),
            (m16n16k8, a, tf32, i32, b32, [0, 1, 2, 3]), (m16n16k8, b, tf32, i32, b32, [0, 1, 2, 3]),
            (m8n8k4, a, f64, f64, b64, [0]), (m8n8k4, b, f64, f64, b64, [0]),
        ] {
            #[intrinsic("llvm.nvvm.wmma", SHAPE, load, MATRIX, LAYOUT, stride, ELEMENT, SPACE)] #[effect(other)]
            op [<load_ MATRIX _ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](address: i64, stride: i32) -> (for K in FRAGMENT { T })
                opaque "the layout of a fragment is not public";
            #[assembly("wmma.load.", MATRIX, ".sync.aligned.", LAYOUT, ".", SHAPE, WHERE, ELEMENT, " {${results}}, [${address}], ${stride};")]
            inst [<WMMA_LOAD_ MATRIX _ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](address: b64, stride: b32)
                -> (for K in FRAGMENT { CLASS }) = [<load_ MATRIX _ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](address, stride);
        }
        for (SHAPES, ELEMENT, T, CLASS, FRAGMENT) in [
            ([m16n16k16, m32n8k16, m8n32k16], f16, v2f16, b32, [0, 1, 2, 3]),
            ([m16n16k16, m32n8k16, m8n32k16, m16n16k8], f32, f32, b32, [0, 1, 2, 3, 4, 5, 6, 7]),
            ([m16n16k16, m32n8k16, m8n32k16], s32, i32, b32, [0, 1, 2, 3, 4, 5, 6, 7]),
            ([m8n8k4], f64, f64, b64, [0, 1]),
        ] {
            for SHAPE in SHAPES {
                #[intrinsic("llvm.nvvm.wmma", SHAPE, "load.c", LAYOUT, stride, ELEMENT, SPACE)] #[effect(other)]
                op [<load_c_ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](address: i64, stride: i32) -> (for K in FRAGMENT { T })
                    opaque "the layout of a fragment is not public";
                #[assembly("wmma.load.c.sync.aligned.", LAYOUT, ".", SHAPE, WHERE, ELEMENT, " {${results}}, [${address}], ${stride};")]
                inst [<WMMA_LOAD_c_ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](address: b64, stride: b32)
                    -> (for K in FRAGMENT { CLASS }) = [<load_c_ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](address, stride);
                #[intrinsic("llvm.nvvm.wmma", SHAPE, "store.d", LAYOUT, stride, ELEMENT, SPACE)] #[effect(other)]
                op [<store_d_ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](address: i64, for K in FRAGMENT { [<d K>]: T }, stride: i32)
                    opaque "the layout of a fragment is not public";
                #[assembly("wmma.store.d.sync.aligned.", LAYOUT, ".", SHAPE, WHERE, ELEMENT, " [${address}], {${d}}, ${stride};")]
                inst [<WMMA_STORE_ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](
                    address: b64, for K in FRAGMENT { [<d K>]: CLASS }, stride: b32,
                ) = [<store_d_ SHAPE _ LAYOUT _ ELEMENT _ SPACE>](address, for K in FRAGMENT { [<d K>] }, stride);
            }
        }
    }

    for (LEFT, RIGHT) in [(row, row), (row, col), (col, row), (col, col)] {
        for (EIGHT, FOUR, SHAPES) in [([0, 1, 2, 3, 4, 5, 6, 7], [0, 1, 2, 3], [m16n16k16, m32n8k16, m8n32k16])] {
            // The shapes and the types in the names of the intrinsic, of the operation and in PTX, then the fragments of the factors, the addend and the sum.
            for (OWN_SHAPES, KINDS, CLASS, T, A, B, U, C, V, D) in [
                (SHAPES, [("f16.f16", f16_f16, "f16.f16")], b32, v2f16, EIGHT, EIGHT, v2f16, FOUR, v2f16, FOUR),
                (SHAPES, [("f16.f32", f16_f32, "f16.f32")], b32, v2f16, EIGHT, EIGHT, f32, EIGHT, v2f16, FOUR),
                (SHAPES, [("f32.f16", f32_f16, "f32.f16")], b32, v2f16, EIGHT, EIGHT, v2f16, FOUR, f32, EIGHT),
                (SHAPES, [("f32.f32", f32_f32, "f32.f32")], b32, v2f16, EIGHT, EIGHT, f32, EIGHT, f32, EIGHT),
                ([m16n16k16], [(bf16, bf16, "f32.bf16.bf16.f32")], b32, i32, FOUR, FOUR, f32, EIGHT, f32, EIGHT),
                ([m32n8k16], [(bf16, bf16, "f32.bf16.bf16.f32")], b32, i32, EIGHT, [0, 1], f32, EIGHT, f32, EIGHT),
                ([m8n32k16], [(bf16, bf16, "f32.bf16.bf16.f32")], b32, i32, [0, 1], EIGHT, f32, EIGHT, f32, EIGHT),
                ([m16n16k16], [(s8, s8, "s32.s8.s8.s32"), (u8, u8, "s32.u8.u8.s32")], b32, i32, [0, 1], [0, 1], i32, EIGHT, i32, EIGHT),
                ([m32n8k16], [(s8, s8, "s32.s8.s8.s32"), (u8, u8, "s32.u8.u8.s32")], b32, i32, FOUR, [0], i32, EIGHT, i32, EIGHT),
                ([m8n32k16], [(s8, s8, "s32.s8.s8.s32"), (u8, u8, "s32.u8.u8.s32")], b32, i32, [0], FOUR, i32, EIGHT, i32, EIGHT),
                ([m16n16k8], [(tf32, tf32, "f32.tf32.tf32.f32")], b32, i32, FOUR, FOUR, f32, EIGHT, f32, EIGHT),
                ([m8n8k4], [(f64, f64, "f64.f64.f64.f64")], b64, f64, [0], [0], f64, [0, 1], f64, [0, 1]),
            ] {
                for SHAPE in OWN_SHAPES {
                    for (TYPES, KIND, PTX) in KINDS {
                        #[intrinsic("llvm.nvvm.wmma", SHAPE, mma, LEFT, RIGHT, TYPES)] #[effect(other)]
                        op [<wmma_ SHAPE _ LEFT _ RIGHT _ KIND>](for K in A { [<a K>]: T }, for K in B { [<b K>]: T }, for K in C { [<c K>]: U })
                            -> (for K in D { V }) opaque "the layout of a fragment is not public";
                        #[assembly("wmma.mma.sync.aligned.", LEFT, ".", RIGHT, ".", SHAPE, ".", PTX, " {${results}}, {${a}}, {${b}}, {${c}};")]
                        inst [<WMMA_ SHAPE _ LEFT _ RIGHT _ KIND>](
                            for K in A { [<a K>]: CLASS }, for K in B { [<b K>]: CLASS }, for K in C { [<c K>]: CLASS },
                        ) -> (for K in D { CLASS })
                            = [<wmma_ SHAPE _ LEFT _ RIGHT _ KIND>](for K in A { [<a K>] }, for K in B { [<b K>] }, for K in C { [<c K>] });
                    }
                }
            }
        }
    }

    for (BYTES, NIBBLES) in [(
        [
            (s8, s8, "s32.s8.s8.s32"), (u8, u8, "s32.u8.u8.s32"), ("s8.u8", s8_u8, "s32.s8.u8.s32"), ("u8.s8", u8_s8, "s32.u8.s8.s32"),
            ("satfinite.s8", saturating_s8, "satfinite.s32.s8.s8.s32"), ("satfinite.u8", saturating_u8, "satfinite.s32.u8.u8.s32"),
        ],
        [(s4, s4, "s32.s4.s4.s32"), (u4, u4, "s32.u4.u4.s32")],
    )] {
        for (SHAPE, KINDS, CLASS, T, A, B, U, C) in [
            (m16n8k8, [("f16.f16", f16, "f16.f16.f16.f16")], b32, v2f16, [0, 1], [0], v2f16, [0, 1]),
            (m16n8k8, [("f32.f32", f32, "f32.f16.f16.f32")], b32, v2f16, [0, 1], [0], f32, [0, 1, 2, 3]),
            (m16n8k16, [("f16.f16", f16, "f16.f16.f16.f16")], b32, v2f16, [0, 1, 2, 3], [0, 1], v2f16, [0, 1]),
            (m16n8k16, [("f32.f32", f32, "f32.f16.f16.f32")], b32, v2f16, [0, 1, 2, 3], [0, 1], f32, [0, 1, 2, 3]),
            (m16n8k8, [(bf16, bf16, "f32.bf16.bf16.f32")], b32, i32, [0, 1], [0], f32, [0, 1, 2, 3]),
            (m16n8k16, [(bf16, bf16, "f32.bf16.bf16.f32")], b32, i32, [0, 1, 2, 3], [0, 1], f32, [0, 1, 2, 3]),
            (m16n8k4, [(tf32, tf32, "f32.tf32.tf32.f32")], b32, i32, [0, 1], [0], f32, [0, 1, 2, 3]),
            (m16n8k8, [(tf32, tf32, "f32.tf32.tf32.f32")], b32, i32, [0, 1, 2, 3], [0, 1], f32, [0, 1, 2, 3]),
            (m8n8k4, [(f64, f64, "f64.f64.f64.f64")], b64, f64, [0], [0], f64, [0, 1]),
            (m8n8k16, BYTES, b32, i32, [0], [0], i32, [0, 1]),
            (m16n8k16, BYTES, b32, i32, [0, 1], [0], i32, [0, 1, 2, 3]),
            (m16n8k32, BYTES, b32, i32, [0, 1, 2, 3], [0, 1], i32, [0, 1, 2, 3]),
            (m8n8k32, NIBBLES, b32, i32, [0], [0], i32, [0, 1]),
            (m16n8k32, NIBBLES, b32, i32, [0, 1], [0], i32, [0, 1, 2, 3]),
            (m16n8k64, NIBBLES, b32, i32, [0, 1, 2, 3], [0, 1], i32, [0, 1, 2, 3]),
        ] {
            for (TYPES, KIND, PTX) in KINDS {
                #[intrinsic("llvm.nvvm.mma", SHAPE, "row.col", TYPES)] #[effect(other)]
                op [<mma_ SHAPE _ KIND>](for K in A { [<a K>]: T }, for K in B { [<b K>]: T }, for K in C { [<c K>]: U })
                    -> (for K in C { U }) opaque "it reads the whole warp";
                #[assembly("mma.sync.aligned.", SHAPE, ".row.col.", PTX, " {${results}}, {${a}}, {${b}}, {${c}};")]
                inst [<MMA_ SHAPE _ KIND>](for K in A { [<a K>]: CLASS }, for K in B { [<b K>]: CLASS }, for K in C { [<c K>]: CLASS })
                    -> (for K in C { CLASS }) = [<mma_ SHAPE _ KIND>](for K in A { [<a K>] }, for K in B { [<b K>] }, for K in C { [<c K>] });
            }
        }
    }

    for (COUNT, FRAGMENT) in [(x1, [0]), (x2, [0, 1]), (x4, [0, 1, 2, 3])] {
        for (SUFFIX, ORDER, SPACE, PTX) in [
            (b16, row, p0, b16), (b16, row, p3, "shared.b16"), ("trans.b16", col, p0, "trans.b16"), ("trans.b16", col, p3, "trans.shared.b16"),
        ] {
            #[intrinsic("llvm.nvvm.ldmatrix.sync.aligned.m8n8", COUNT, SUFFIX, SPACE)] #[effect(other)]
            op [<load_matrices_ COUNT _ ORDER _ SPACE>](address: i64) -> (for K in FRAGMENT { i32 }) opaque "it reads the whole warp";
            #[assembly("ldmatrix.sync.aligned.m8n8.", COUNT, ".", PTX, " {${results}}, [${address}];")]
            inst [<LDMATRIX_ COUNT _ ORDER _ SPACE>](address: b64) -> (for K in FRAGMENT { b32 })
                = [<load_matrices_ COUNT _ ORDER _ SPACE>](address);
        }
    }
}

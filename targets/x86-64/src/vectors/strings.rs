//! SSE4.2's compares of strings, whose lengths are given or end at a zero.

isel_macros::patterns! { strings: #[needs(sse42)] {
    for NAME in [a, c, o, s, z] {
        #[intrinsic("llvm.x86.sse42", [<pcmpistri NAME 128>])]
        op [<test_strings_ NAME>](a: v16i8, b: v16i8, how: const i8) -> i32 opaque "it compares strings";
        #[intrinsic("llvm.x86.sse42", [<pcmpestri NAME 128>])]
        op [<test_counted_ NAME>](a: v16i8, a_length: i32, b: v16i8, b_length: i32, how: const i8) -> i32 opaque "it compares strings";
    }
    for (NAME, T) in [(i, i32), (m, v16i8)] {
        #[intrinsic("llvm.x86.sse42", [<pcmpistr NAME 128>])]
        op [<compare_strings_ NAME>](a: v16i8, b: v16i8, how: const i8) -> T opaque "it compares strings";
        #[intrinsic("llvm.x86.sse42", [<pcmpestr NAME 128>])]
        op [<compare_counted_ NAME>](a: v16i8, a_length: i32, b: v16i8, b_length: i32, how: const i8) -> T opaque "it compares strings";
    }

    for (V, FEATURE) in [(V, avx), ("", sse42)] { #[feature(FEATURE)] {
        for (NAME, RESULT, OPCODE) in [(i, ecx, 0x66_0f_3a_61), (m, xmm0, 0x66_0f_3a_60)] {
            inst [<V PCMPISTR NAME:upper rri>](a: vr128, b: vr128, how: Imm8) -> (RESULT, eflags) opaque "it compares strings"
                encodes [Sse(OPCODE + 2, a, noreg, b), Byte(how)];
            inst [<V PCMPESTR NAME:upper rri>](a: vr128, b: vr128, how: Imm8, a_length: eax, b_length: edx) -> (RESULT, eflags)
                opaque "it compares strings" encodes [Sse(OPCODE, a, noreg, b), Byte(how)];
            rule strings: [<compare_strings_ NAME>](a, b, how) => [<V PCMPISTR NAME:upper rri>](a, b, how).0;
            rule counted: [<compare_counted_ NAME>](a, m, b, n, how) => [<V PCMPESTR NAME:upper rri>](a, b, how, m, n).0;
        }
        for (NAME, CODE) in [(a, 7), (c, 2), (o, 0), (s, 8), (z, 4)] {
            rule test_strings: [<test_strings_ NAME>](x, y, how) => MOVZX32rr8(SETCCr(CODE, [<V PCMPISTRIrri>](x, y, how).1));
            rule test_counted: [<test_counted_ NAME>](x, m, y, n, how) => MOVZX32rr8(SETCCr(CODE, [<V PCMPESTRIrri>](x, y, how, m, n).1));
        }
    }}
}}

//! The intrinsics on integer lanes that have instructions of their own.

isel_macros::patterns! { integer_intrinsics:
    codes Supplemental {
        PHADDW = 0x01, PHADDD = 0x02, PHADDSW = 0x03, PMADDUBSW = 0x04, PHSUBW = 0x05, PHSUBD = 0x06, PHSUBSW = 0x07,
        PSIGNB = 0x08, PSIGNW = 0x09, PSIGND = 0x0a, PMULHRSW = 0x0b,
    }
    codes Aes { aesenc = 0xdc, aesenclast = 0xdd, aesdec = 0xde, aesdeclast = 0xdf }

    for (EXTENSION, I8, I16, I32, WIDE, NAMES) in [
        (ssse3, v16i8, v8i16, v4i32, v8i32, [("phadd.w.128", "phadd.d.128", "phadd.sw.128", "phsub.w.128", "phsub.d.128", "phsub.sw.128",
            "psign.b.128", "psign.w.128", "psign.d.128", "pmadd.ub.sw.128", "pmul.hr.sw.128")]),
        (avx2, v32i8, v16i16, v8i32, v16i32, [("phadd.w", "phadd.d", "phadd.sw", "phsub.w", "phsub.d", "phsub.sw",
            "psign.b", "psign.w", "psign.d", "pmadd.ub.sw", "pmul.hr.sw")]),
    ] {
        fragment [<lower_ I16>](x) = sra(shl(x: I32, splat(16)), splat(16));
        #[needs(EXTENSION)]
        for (ADD_W, ADD_D, ADD_SW, SUB_W, SUB_D, SUB_SW, SIGN_B, SIGN_W, SIGN_D, PRODUCTS, ROUNDED) in NAMES {
            for (OP, KIND, WRAPPING, WORDS, SATURATING) in [(add, PHADD, ADD_W, ADD_D, ADD_SW), (sub, PHSUB, SUB_W, SUB_D, SUB_SW)] {
                fragment [<pairs_ OP I16>](x) = OP([<lower_ I16>](bitcast(x)), sra(bitcast(x), splat(16)));
                #[intrinsic("llvm.x86", EXTENSION, WRAPPING)]
                op [<KIND:lower w_ I8>](a: I16, b: I16) -> I16 means block_pack([<lower_ I16>]([<pairs_ OP I16>](a)), [<lower_ I16>]([<pairs_ OP I16>](b)));
                #[intrinsic("llvm.x86", EXTENSION, SATURATING)]
                op [<KIND:lower sw_ I8>](a: I16, b: I16) -> I16 means block_pack([<pairs_ OP I16>](a), [<pairs_ OP I16>](b));
                #[intrinsic("llvm.x86", EXTENSION, WORDS)]
                op [<KIND:lower d_ I8>](a: I32, b: I32) -> I32 means OP(even_words(a, b), odd_words(a, b));
            }
            for (NAME, OP, INTS) in [(SIGN_B, psignb, I8), (SIGN_W, psignw, I16), (SIGN_D, psignd, I32)] {
                #[intrinsic("llvm.x86", EXTENSION, NAME)]
                op [<OP _ I8>](x: INTS, sign: INTS) -> INTS means and(by_signs(sign, sub(splat(0), x), x), icmp_mask<ne>(sign, splat(0)));
            }
            #[intrinsic("llvm.x86", EXTENSION, PRODUCTS)]
            op [<pmaddubsw_ I8>](a: I8, b: I8) -> I16 means {
                let (unsigned, signed) = (bitcast(a): I16, bitcast(b): I16);
                sadd_sat(mul(and(unsigned, splat(0xff)), sra(shl(signed, splat(8)), splat(8))), mul(srl(unsigned, splat(8)), sra(signed, splat(8))))
            };
            #[intrinsic("llvm.x86", EXTENSION, ROUNDED)]
            op [<pmulhrsw_ I8>](a: I16, b: I16) -> I16 means trunc(sra(add(mul(sext(a): WIDE, sext(b)), splat(0x4000)), splat(15)));
        }
    }
    for (EXTENSION, I8, I16) in [(sse41, v16i8, v8i16), (avx2, v32i8, v16i16)] {
        #[intrinsic("llvm.x86", EXTENSION, "mpsadbw")] #[needs(EXTENSION)]
        op [<sliding_distances_ I8>](a: I8, b: I8, places: const i8) -> I16 opaque "its windows have no operation";
    }
    for (V, Y, VR, RESULT, FEATURE, I8) in [(V, Y, vr256, vr256, avx2, v32i8), (V, "", vr128, vr128, avx, v16i8), ("", "", vr128, tied a, ssse3, v16i8)] {
        #[feature(FEATURE)] {
            for NAME in [PHADDW, PHADDD, PHADDSW, PMADDUBSW, PHSUBW, PHSUBD, PHSUBSW, PSIGNB, PSIGNW, PSIGND, PMULHRSW] {
                inst [<V NAME Y rr>](a: VR, b: VR) -> RESULT = [<NAME:lower _ I8>](a, b) encodes Sse(0x66_0f_38_00 + Supplemental.NAME, d, a, b);
            }
            #[feature(sse41)]
            inst [<V MPSADBW Y rri>](a: VR, b: VR, places: Imm8) -> RESULT = [<sliding_distances_ I8>](a, b, places)
                encodes [Sse(0x66_0f_3a_42, d, a, b), Byte(places)];
        }
    }
    for (NAME, I64) in [("sse41.ptestnzc", v2i64), ("avx.ptestnzc.256", v4i64)] {
        #[intrinsic("llvm.x86", NAME)] #[needs(sse41)]
        op [<overlap_partly_ I64>](a: I64, b: I64) -> i32 = and([<overlap_ I64>](a, b), [<overlap_ I64>](vnot(a), b));
    }

    #[intrinsic("llvm.x86.sse41.phminposuw")] #[needs(sse41)]
    op least_with_place(x: v8i16) -> v8i16 means {
        let least = splat(reduce_umin(x)): v8i16;
        insert(insert(splat(0), reduce_umin(x), 0), reduce_umin(or(count_from(0), icmp_mask<ne>(x, least))), 1)
    };
    #[intrinsic("llvm.x86.pclmulqdq")] #[needs(pclmul)]
    op carryless_product(a: v2i64, b: v2i64, which: const i8) -> v2i64
        means whole_clmul(extract(a, and(zext(which), 1)), extract(b, and(srl(zext(which), 4), 1)));
    #[needs(aes)] {
        for NAME in [aesenc, aesenclast, aesdec, aesdeclast] {
            #[intrinsic("llvm.x86.aesni", NAME)]
            op NAME(state: v2i64, key: v2i64) -> v2i64 opaque "it is a round of a cipher";
        }
        #[intrinsic("llvm.x86.aesni.aesimc")]
        op aesimc(key: v2i64) -> v2i64 opaque "it is a round of a cipher";
        #[intrinsic("llvm.x86.aesni.aeskeygenassist")]
        op aes_next_key(key: v2i64, round: const i8) -> v2i64 opaque "it is a round of a cipher";
    }
    for (V, RESULT, FEATURE) in [(V, vr128, avx), ("", tied a, sse2)] { #[feature(FEATURE)] {
        #[feature(sse41)]
        inst [<V PHMINPOSUWrr>](x: vr128) -> vr128 = least_with_place(x) encodes Sse(0x66_0f_38_41, d, noreg, x);
        #[feature(pclmul)]
        inst [<V PCLMULQDQrri>](a: vr128, b: vr128, which: Imm8) -> RESULT = carryless_product(a, b, which)
            encodes [Sse(0x66_0f_3a_44, d, a, b), Byte(which)];
        #[feature(aes)] {
            for NAME in [aesenc, aesenclast, aesdec, aesdeclast] {
                inst [<V NAME:upper rr>](a: vr128, key: vr128) -> RESULT = NAME(a, key) encodes Sse(0x66_0f_38_00 + Aes.NAME, d, a, key);
            }
            inst [<V AESIMCrr>](key: vr128) -> vr128 = aesimc(key) encodes Sse(0x66_0f_38_db, d, noreg, key);
            inst [<V AESKEYGENASSISTrri>](key: vr128, round: Imm8) -> vr128 = aes_next_key(key, round)
                encodes [Sse(0x66_0f_3a_df, d, noreg, key), Byte(round)];
        }
    }}
}

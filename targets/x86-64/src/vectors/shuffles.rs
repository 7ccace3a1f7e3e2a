//! Shuffles. All but the last few stay within blocks of 128 bits.

isel_macros::patterns! { shuffles:
    codes Half { L = 0, H = 1 }
    codes Pack { SSWB = 0x66_0f_63, SSDW = 0x66_0f_6b, USWB = 0x66_0f_67, USDW = 0x66_0f_38_2b }

    imm Selectors: i32 in 0..=0xff;
    // The selectors of eight lanes, of which an instruction has those of four.
    imm Repeated(all): i32 in 0..=0xffff step 0x101 => { all & 0xff };
    imm LowSelectors(all): i32 in 0xe400..=0xe4ff => { all & 0xff };
    imm HighSelectors(all): i32 in 0..=0xffff if all & 0xff == 0xe4 => { all >> 8 };
    imm FourBits: i32 in 0..=15;
    imm Bytes: i32 in 1..=15;
    imm BytesLeft(kept): i32 in 1..=15 => { -kept + 16 };

    for (V, Y, VR, RESULT, LOAD, FEATURE, I8, I16, I32, I64) in [
        (V, Y, vr256, vr256, load, avx2, v32i8, v16i16, v8i32, v4i64),
        (V, "", vr128, vr128, load, avx, v16i8, v8i16, v4i32, v2i64),
        ("", "", vr128, tied a, aligned_load, sse2, v16i8, v8i16, v4i32, v2i64),
    ] {
        #[feature(FEATURE)] {
            inst [<V PSHUFLW Y ri>](x: VR, lanes: LowSelectors) -> VR = swizzle(x, x, lanes): I16
                encodes [Sse(0xf2_0f_70, d, noreg, x), Byte(lanes)];
            inst [<V PSHUFHW Y ri>](x: VR, lanes: HighSelectors) -> VR = swizzle(x, x, lanes): I16
                encodes [Sse(0xf3_0f_70, d, noreg, x), Byte(lanes)];
            for (H, OP) in [(L, block_zip_low), (H, block_zip_high)] {
                inst [<V PUNPCK H BW Y rr>](a: VR, b: VR) -> RESULT = OP(a, b): I8 encodes Sse(0x66_0f_60 + 8 * Half.H, d, a, b);
                inst [<V PUNPCK H WD Y rr>](a: VR, b: VR) -> RESULT = OP(a, b): I16 encodes Sse(0x66_0f_61 + 8 * Half.H, d, a, b);
            }
            inst [<V PSRLDQ Y ri>](a: VR, n: Bytes) -> RESULT = block_slide(a, splat(0), n): I8
                encodes [Sse(0x66_0f_73, 3, d, a), Byte(n)];
            inst [<V PSLLDQ Y ri>](a: VR, n: BytesLeft) -> RESULT = block_slide(splat(0), a, n): I8
                encodes [Sse(0x66_0f_73, 7, d, a), Byte(n)];
            #[feature(ssse3)] {
                inst [<V PALIGNR Y rri>](a: VR, b: VR, n: Bytes) -> RESULT = block_slide(b, a, n): I8
                    encodes [Sse(0x66_0f_3a_0f, d, a, b), Byte(n)];
                inst [<V PSHUFB Y rr>](a: VR, indices: VR) -> RESULT = block_lookup(a, indices): I8
                    encodes Sse(0x66_0f_38_00, d, a, indices);
                inst [<V PSHUFB Y rm>](a: VR, m: Memory) -> RESULT = block_lookup(a, LOAD(m)): I8
                    encodes Sse(0x66_0f_38_00, d, a, m);
            }
            #[feature(sse41)]
            inst [<V PBLENDW Y rri>](a: VR, b: VR, lanes: Selectors) -> RESULT = mix_lanes(a, b, lanes): I16
                encodes [Sse(0x66_0f_3a_0e, d, a, b), Byte(lanes)];

            for (NAME, OP, WIDE, NEEDS) in [
                (SSWB, block_pack, I16, sse2), (SSDW, block_pack, I32, sse2),
                (USWB, block_pack_unsigned, I16, sse2), (USDW, block_pack_unsigned, I32, sse41),
            ] {
                #[feature(NEEDS)]
                inst [<V PACK NAME Y rr>](a: VR, b: VR) -> RESULT = OP(a: WIDE, b) encodes Sse(Pack.NAME, d, a, b);
            }
        }
    }

    for (V, FEATURE, RESULT) in [(V, avx, vr128), ("", sse2, tied a)] {
        #[feature(FEATURE)] {
            #[prefer(1)]
            inst [<V PSHUFDri>](x: vr128, lanes: Selectors) -> vr128 = swizzle(x, x, lanes): v4i32
                encodes [Sse(0x66_0f_70, d, noreg, x), Byte(lanes)];
            inst [<V SHUFPSrri>](a: vr128, b: vr128, lanes: Selectors) -> RESULT = swizzle(a, b, lanes): v4i32
                encodes [Sse(0x0f_c6, d, a, b), Byte(lanes)];
            for (H, OP) in [(L, block_zip_low), (H, block_zip_high)] {
                inst [<V PUNPCK H DQrr>](a: vr128, b: vr128) -> RESULT = OP(a, b): v4i32
                    encodes Sse(0x66_0f_62 + 8 * Half.H, d, a, b);
                inst [<V PUNPCK H QDQrr>](a: vr128, b: vr128) -> RESULT = OP(a, b): v2i64 encodes Sse(0x66_0f_6c + Half.H, d, a, b);
            }
            #[feature(sse41)]
            inst [<V BLENDPSrri>](a: vr128, b: vr128, lanes: FourBits) -> RESULT = mix_lanes(a, b, lanes): v4i32
                encodes [Sse(0x66_0f_3a_0c, d, a, b), Byte(lanes)];
        }
    }
    inst MOVSSrr(a: vr128, b: vr128) -> tied a = mix_lanes(a, b, 1): v4i32 encodes Sse(0xf3_0f_10, d, a, b);
    inst MOVSDrr(a: vr128, b: vr128) -> tied a = mix_lanes(a, b, 3): v4i32 encodes Sse(0xf2_0f_10, d, a, b);

    // For 256 bits, the forms for floats need no AVX2.
    inst VPERMILPSYri(x: vr256, lanes: Repeated) -> vr256 = swizzle(x, x, lanes): v8i32
        encodes [Sse(0x66_0f_3a_04, d, noreg, x), Byte(lanes)];
    inst VSHUFPSYrri(a: vr256, b: vr256, lanes: Repeated) -> vr256 = swizzle(a, b, lanes): v8i32
        encodes [Sse(0x0f_c6, d, a, b), Byte(lanes)];
    inst VBLENDPSYrri(a: vr256, b: vr256, lanes: Selectors) -> vr256 = mix_lanes(a, b, lanes): v8i32
        encodes [Sse(0x66_0f_3a_0c, d, a, b), Byte(lanes)];
    for (H, OP) in [(L, block_zip_low), (H, block_zip_high)] {
        inst [<VUNPCK H PSYrr>](a: vr256, b: vr256) -> vr256 = OP(a, b): v8i32 encodes Sse(0x0f_14 + Half.H, d, a, b);
        inst [<VUNPCK H PDYrr>](a: vr256, b: vr256) -> vr256 = OP(a, b): v4i64 encodes Sse(0x66_0f_14 + Half.H, d, a, b);
    }
    #[feature(avx2)] {
        inst VPERMQYri(x: vr256, lanes: Selectors) -> vr256 = swizzle(x, x, lanes): v4i64
            encodes [Sse(0x66_48_0f_3a_00, d, noreg, x), Byte(lanes)];
        inst VPERMDYrr(indices: vr256, x: vr256) -> vr256 = lookup_modulo(x, indices) encodes Sse(0x66_0f_38_36, d, indices, x);
        rule lookup: lookup(x, indices): v8i32 => VPERMDYrr(indices, x);
    }
    #[intrinsic("llvm.x86.avx2.permd")]
    op lookup_modulo(x: v8i32, indices: v8i32) -> v8i32 means lookup(x, and(indices, splat(7)));
    unsupported no_lookup: lookup_modulo(_, _) => "it needs AVX2";
}

//! Shifts of lanes. An amount of their width or more leaves only zeros, or only signs.

isel_macros::patterns! { shifts:
    codes LaneShift { shl = 6, srl = 2, sra = 4 }
    codes ShiftedLanes { 16 = 0x66_0f_01, 32 = 0x66_0f_02, 64 = 0x66_0f_03 }
    codes ShiftEach {
        LLVD = 0x66_0f_38_47, RLVD = 0x66_0f_38_45, RAVD = 0x66_0f_38_46, LLVQ = 0x66_48_0f_38_47, RLVQ = 0x66_48_0f_38_45,
    }

    imm Amount16: i16 in 0..=15;
    imm Amount32: i32 in 0..=31;
    imm Amount64: i64 in 0..=63;
    // An amount in a register has 64 bits, whatever the lanes.
    fragment whole_amount16(v) = extract(bitcast(v: v8i16): v2i64, 0);
    fragment whole_amount32(v) = extract(bitcast(v: v4i32): v2i64, 0);
    fragment whole_amount64(v) = extract(v: v2i64, 0);
    fragment as_word16(n) = zext(n: i16): i32;
    fragment as_word32(n) = n: i32;
    fragment as_word64(n) = trunc(n: i64): i32;
    fragment shl_far(x, top) = shl(shl(x, splat(top)), splat(1));
    fragment srl_far(x, top) = srl(srl(x, splat(top)), splat(1));
    fragment sra_far(x, top) = sra(x, splat(top));

    for (V, Y, VR, RESULT, FEATURE, I8, I16, I32, I64) in [
        (V, Y, vr256, vr256, avx2, v32i8, v16i16, v8i32, v4i64),
        (V, "", vr128, vr128, avx, v16i8, v8i16, v4i32, v2i64),
        ("", "", vr128, tied a, sse2, v16i8, v8i16, v4i32, v2i64),
    ] {
        for (NAME, OP, INTS, BITS, AMOUNTS) in [
            (LLW, shl, I16, 16, v8i16), (RLW, srl, I16, 16, v8i16), (RAW, sra, I16, 16, v8i16),
            (LLD, shl, I32, 32, v4i32), (RLD, srl, I32, 32, v4i32), (RAD, sra, I32, 32, v4i32),
            (LLQ, shl, I64, 64, v2i64), (RLQ, srl, I64, 64, v2i64),
        ] {
            #[feature(FEATURE)] {
                inst [<V PS NAME Y ri>](a: VR, n: [<Amount BITS>]) -> RESULT = OP(a, splat(n)): INTS
                    encodes [Sse(ShiftedLanes.BITS + 0x70, LaneShift.OP, d, a), Byte(n)];
                inst [<V PS NAME Y rr>](a: VR, n: vr128) -> RESULT = [<OP _by_lane_ INTS>](a, n)
                    encodes Sse(ShiftedLanes.BITS + 0xc0 + 8 * LaneShift.OP, d, a, n);
                rule by_register: OP(a, splat(n)): INTS => [<V PS NAME Y rr>](a, [<V MOVDI2PDIrr>]([<as_word BITS>](n)));
            }
        }
    }

    for (FEATURE, I8, I16, I32, I64) in [(sse2, v16i8, v8i16, v4i32, v2i64), (avx2, v32i8, v16i16, v8i32, v4i64)] {
        for (BY_LANE, BY_WORD, L, OP, INTS, BITS, AMOUNTS) in [
            (psll, pslli, w, shl, I16, 16, v8i16), (psrl, psrli, w, srl, I16, 16, v8i16), (psra, psrai, w, sra, I16, 16, v8i16),
            (psll, pslli, d, shl, I32, 32, v4i32), (psrl, psrli, d, srl, I32, 32, v4i32), (psra, psrai, d, sra, I32, 32, v4i32),
            (psll, pslli, q, shl, I64, 64, v2i64), (psrl, psrli, q, srl, I64, 64, v2i64),
        ] {
            #[intrinsic("llvm.x86", FEATURE, BY_LANE, L)]
            op [<OP _by_lane_ INTS>](a: INTS, n: AMOUNTS) -> INTS
                means select(icmp<ult>([<whole_amount BITS>](n), BITS), OP(a, splat(extract(n, 0))), [<OP _far>](a, BITS - 1));
            #[intrinsic("llvm.x86", FEATURE, BY_WORD, L)]
            op [<OP _by_word_ INTS>](a: INTS, n: i32) -> INTS means [<OP _by_lane_ INTS>](a, [<in_lanes BITS>](n));
            expand by_small_word: [<OP _by_word_ INTS>](a, const n) if n.unsigned() < BITS => OP(a, splat({ n }));
            expand by_word: [<OP _by_word_ INTS>](a, n) => [<OP _by_lane_ INTS>](a, [<in_lanes BITS>](n));
        }

        #[feature(FEATURE)] {
            // Bytes shift in pairs, and a mask drops what crosses between them.
            for OP in [shl, srl] {
                expand bytes: OP(x, splat(n)): I8 => and(bitcast(OP(bitcast(x): I16, splat(zext(n): i16))), splat(OP(-1, n)));
            }
            #[prefer(1)]
            expand doubled_bytes: shl(x, splat(1)): I8 => add(x, x);
        }
    }
    fragment in_lanes32(n) = insert(splat(0), n, 0): v4i32;
    fragment in_lanes16(n) = bitcast(in_lanes32(n)): v8i16;
    fragment in_lanes64(n) = bitcast(in_lanes32(n)): v2i64;
    for (OP, INTS) in [
        (shl, v16i16), (srl, v16i16), (sra, v16i16), (shl, v8i32), (srl, v8i32), (sra, v8i32), (shl, v4i64), (srl, v4i64),
    ] {
        unsupported no_long_shift: [<OP _by_lane_ INTS>](_, _) => "it needs AVX2";
    }
    // As a rule, it leaves a node of which the core knows the signs.
    for (V, Y, XOR, FEATURE, I64) in [(V, Y, VXORPSYrr, avx2, v4i64), (V, "", VPXORrr, avx, v2i64), ("", "", PXORrr, sse2, v2i64)] {
        #[feature(FEATURE)]
        rule signed_longs: sra(x, splat(const n)): I64 if n.unsigned() < 63 => {
            let sign = splat({ 1u64 << (63 - n.unsigned()) }): I64;
            [<V PSUBQ Y rr>](XOR([<V PSRLQ Y ri>](x, n), sign), sign)
        };
    }
    expand signs_of_longs: sra(x, splat(63)): v2i64 => {
        let signs = sra(bitcast(x): v4i32, splat(31));
        bitcast(swizzle(signs, signs, 0xf5))
    };

    for (Y, VR, I32, I64) in [("", vr128, v4i32, v2i64), (Y, vr256, v8i32, v4i64)] {
        for (NAME, OP, INTS) in [(LLVD, shl, I32), (RLVD, srl, I32), (RAVD, sra, I32), (LLVQ, shl, I64), (RLVQ, srl, I64)] {
            #[feature(avx2)] {
                inst [<VPS NAME Y rr>](a: VR, n: VR) -> VR = [<OP _each_ INTS>](a, n) encodes Sse(ShiftEach.NAME, d, a, n);
                rule by_lanes: OP(a, n): INTS => [<VPS NAME Y rr>](a, n);
            }
        }
    }
    for (INTRINSIC, OP, INTS, BITS) in [
        ("psllv.d", shl, v4i32, 32), ("psrlv.d", srl, v4i32, 32), ("psrav.d", sra, v4i32, 32),
        ("psllv.q", shl, v2i64, 64), ("psrlv.q", srl, v2i64, 64),
        ("psllv.d.256", shl, v8i32, 32), ("psrlv.d.256", srl, v8i32, 32), ("psrav.d.256", sra, v8i32, 32),
        ("psllv.q.256", shl, v4i64, 64), ("psrlv.q.256", srl, v4i64, 64),
    ] {
        #[intrinsic("llvm.x86.avx2", INTRINSIC)]
        op [<OP _each_ INTS>](a: INTS, n: INTS) -> INTS
            means select_lanes(icmp_mask<ult>(n, splat(BITS)), OP(a, n), [<OP _far>](a, BITS - 1));
        unsupported no_shift_of_each: [<OP _each_ INTS>](_, _) => "it needs AVX2";
    }
}

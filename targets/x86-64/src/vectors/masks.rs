//! Compares of integer lanes, and what reads the masks that compares give.

use crate::flags::NOT_EQUAL;

isel_macros::patterns! { masks:
    codes Compare {
        EQB = 0x66_0f_74, EQW = 0x66_0f_75, EQD = 0x66_0f_76, EQQ = 0x66_0f_38_29,
        GTB = 0x66_0f_64, GTW = 0x66_0f_65, GTD = 0x66_0f_66, GTQ = 0x66_0f_38_37,
    }
    codes Blend { PBLENDVB = 0x66_0f_3a_4c, BLENDVPS = 0x66_0f_3a_4a, BLENDVPD = 0x66_0f_3a_4b }
    codes BlendInPlace { PBLENDVB = 0x66_0f_38_10, BLENDVPS = 0x66_0f_38_14, BLENDVPD = 0x66_0f_38_15 }

    for (V, Y, VR, RESULT, LOAD, FEATURE, I8, I16, I32, I64) in [
        (V, Y, vr256, vr256, load, avx2, v32i8, v16i16, v8i32, v4i64),
        (V, "", vr128, vr128, load, avx, v16i8, v8i16, v4i32, v2i64),
        ("", "", vr128, tied a, aligned_load, sse2, v16i8, v8i16, v4i32, v2i64),
    ] {
        #[feature(FEATURE)] {
            for (NAME, COND, INTS, NEEDS) in [
                (EQB, eq, I8, sse2), (EQW, eq, I16, sse2), (EQD, eq, I32, sse2), (EQQ, eq, I64, sse41),
                (GTB, sgt, I8, sse2), (GTW, sgt, I16, sse2), (GTD, sgt, I32, sse2), (GTQ, sgt, I64, sse42),
            ] {
                #[feature(NEEDS)] {
                    inst [<V PCMP NAME Y rm>](a: VR, m: Memory) -> RESULT = icmp_mask<COND>(a: INTS, LOAD(m))
                        encodes Sse(Compare.NAME, d, a, m);
                    inst [<V PCMP NAME Y rr>](a: VR, b: VR) -> RESULT = icmp_mask<COND>(a: INTS, b)
                        encodes Sse(Compare.NAME, d, a, b);
                }
            }
            #[feature(sse41)]
            rule equal_to_memory: icmp_mask<eq>(LOAD(m), a: I64) => [<V PCMPEQQ Y rm>](a, m);
            for (L, INTS) in [(B, I8), (W, I16), (D, I32)] {
                rule equal_in_memory: icmp_mask<eq>(LOAD(m), a: INTS) => [<V PCMPEQ L Y rm>](a, m);
            }
            #[zeroes(gr64)]
            inst [<V PMOVMSKB Y rr>](v: VR) -> gr32 = sign_bits(v: I8) encodes Sse(0x66_0f_d7, d, noreg, v);
        }
    }
    expand equal_longs: icmp_mask<eq>(a: v2i64, b) => {
        let halves = icmp_mask<eq>(bitcast(a): v4i32, bitcast(b));
        bitcast(and(halves, swizzle(halves, halves, 0xb1)))
    };
    // The sign of the difference decides, unless the signs of the two differ.
    expand greater_longs: icmp_mask<sgt>(a: v2i64, b) => {
        let difference = sub(b, a);
        sra(xor(difference, and(xor(a, b), xor(difference, b))), splat(63))
    };
    expand negative_longs: icmp_mask<sgt>(splat(0), x: v2i64) => sra(x, splat(63));

    fragment by_signs(mask, a, b) = select_lanes(icmp_mask<sgt>(splat(0), mask), a, b);
    for (Y, VR, I8, I16, I32, I64, BYTES) in [(Y, vr256, v32i8, v16i16, v8i32, v4i64, avx2), ("", vr128, v16i8, v8i16, v4i32, v2i64, avx)] {
        for (NAME, INTS, FEATURE) in [(PBLENDVB, I8, BYTES), (BLENDVPS, I32, avx), (BLENDVPD, I64, avx)] {
            #[feature(FEATURE)] {
                inst [<V NAME Y rrr>](b: VR, a: VR, mask: VR) -> VR = by_signs(mask, a, b): INTS
                    encodes [Sse(Blend.NAME, d, b, a), Byte({ mask.value() << 4 })];
                rule select: select_lanes(mask, a, b): INTS => [<V NAME Y rrr>](b, a, mask);
            }
        }
        #[feature(BYTES)]
        rule select_halves: select_lanes(mask, a, b): I16 => [<VPBLENDVB Y rrr>](b, a, mask);
    }
    #[feature(sse41)] {
        for (NAME, INTS) in [(PBLENDVB, v16i8), (BLENDVPS, v4i32), (BLENDVPD, v2i64)] {
            inst [<NAME rr0>](b: vr128, a: vr128, mask: xmm0) -> tied b means by_signs(mask, a, b): INTS
                encodes Int(0, BlendInPlace.NAME, b, a);
            rule select_in_place: select_lanes(mask, a, b): INTS => [<NAME rr0>](b, a, mask);
        }
        rule select_halves_in_place: select_lanes(mask, a, b): v8i16 => PBLENDVBrr0(b, a, mask);
    }
    #[feature(sse2)]
    rule select_by_logic: select_lanes(mask, a, b): T => PORrr(PANDrr(a, mask), PANDNrr(mask, b));

    for (V, Y, VR, FEATURE, I32, I64) in [(V, Y, vr256, avx, v8i32, v4i64), (V, "", vr128, avx, v4i32, v2i64), ("", "", vr128, sse2, v4i32, v2i64)] {
        #[feature(FEATURE)] {
            #[zeroes(gr64)] {
                inst [<V MOVMSKPS Y rr>](v: VR) -> gr32 = sign_bits(v: I32) encodes Sse(0x0f_50, d, noreg, v);
                inst [<V MOVMSKPD Y rr>](v: VR) -> gr32 = sign_bits(v: I64) encodes Sse(0x66_0f_50, d, noreg, v);
            }
            #[feature(sse41)] {
                inst [<V PTEST Y rr>](a: VR, b: VR) -> eflags
                    means eflags_of(is_clear(and(vnot(a), b): I64), 0, is_clear(and(a, b)), 0, 0)
                    encodes Sse(0x66_0f_38_17, a, noreg, b);
                rule examine_overlap: examine([<overlap_ I64>](a, b)) => [<V PTEST Y rr>](a, b);
                rule overlap: [<overlap_ I64>](a, b) => MOVZX32rr8(SETCCr({ NOT_EQUAL }, [<V PTEST Y rr>](a, b)));
            }
        }
    }
    for INTS in [v16i8, v4i32, v2i64, v32i8, v8i32, v4i64] {
        expand signs_of_negative: sign_bits(icmp_mask<sgt>(splat(0), v: INTS)) => sign_bits(v);
    }
    fragment is_clear(v) = icmp<eq>(reduce_umax(v), 0);
    for I64 in [v2i64, v4i64] {
        op [<overlap_ I64>](a: I64, b: I64) -> i32 means zext(xor(is_clear(and(a, b)), 1));
    }
    unsupported no_overlap: overlap_v2i64(_, _) => "it needs SSE4.1";

    // Whether any lane is not zero, as the core asks it.
    fragment signs_of_set(v) = sign_bits(vnot(icmp_mask<eq>(v, splat(0))));
    #[feature(sse41)] {
        for (INTS, BITS, I64) in [(v16i8, i16, v2i64), (v4i32, i8, v2i64), (v8i32, i8, v4i64)] {
            expand any_lane: icmp<cc @ eq | ne>(trunc(signs_of_set(v: INTS)): BITS, 0)
                => icmp<cc>([<overlap_ I64>](bitcast(v), bitcast(v)), 0);
        }
        for I64 in [v2i64, v4i64] {
            expand any_long: icmp<cc @ eq | ne>(trunc(signs_of_set(v: I64)): i8, 0) => icmp<cc>([<overlap_ I64>](v, v), 0);
        }
        expand any_byte: icmp<cc @ eq | ne>(signs_of_set(v: v32i8), 0) => icmp<cc>(overlap_v4i64(bitcast(v), bitcast(v)), 0);
    }
}

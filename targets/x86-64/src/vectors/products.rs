//! Products of integer lanes. The core makes those of 64 bits from their halves.

isel_macros::patterns! { products:
    codes Multiply { LW = 0x66_0f_d5, LD = 0x66_0f_38_40, HW = 0x66_0f_e5, HUW = 0x66_0f_e4, UDQ = 0x66_0f_f4, DQ = 0x66_0f_38_28 }

    for (V, Y, VR, RESULT, LOAD, FEATURE, I8, I16, I32, I64) in [
        (V, Y, vr256, vr256, load, avx2, v32i8, v16i16, v8i32, v4i64),
        (V, "", vr128, vr128, load, avx, v16i8, v8i16, v4i32, v2i64),
        ("", "", vr128, tied a, aligned_load, sse2, v16i8, v8i16, v4i32, v2i64),
    ] {
        #[feature(FEATURE)] {
            for (NAME, OP, INTS, NEEDS) in [
                (LW, mul, I16, sse2), (LD, mul, I32, sse41), (HW, mulhs, I16, sse2), (HUW, mulhu, I16, sse2),
                (UDQ, umul_halves, I64, sse2), (DQ, smul_halves, I64, sse41),
            ] {
                #[feature(NEEDS)] {
                    inst [<V PMUL NAME Y rm>](a: VR, m: Memory) -> RESULT = OP(a, LOAD(m)): INTS
                        encodes Sse(Multiply.NAME, d, a, m);
                    inst [<V PMUL NAME Y rr>](a: VR, b: VR) -> RESULT = OP(a, b): INTS encodes Sse(Multiply.NAME, d, a, b);
                }
            }
            inst [<V PMADDWD Y rr>](a: VR, b: VR) -> RESULT = [<sum_products_ I16>](a, b) encodes Sse(0x66_0f_f5, d, a, b);
        }
    }

    for (FEATURE, I8, I16, I32, I64, ODD, ODD_PLACES) in [
        (sse2, v16i8, v8i16, v4i32, v2i64, 0xf5, 0xa), (avx2, v32i8, v16i16, v8i32, v4i64, 0xf5f5, 0xaa),
    ] {
        #[intrinsic("llvm.x86", FEATURE, "pmadd.wd")]
        op [<sum_products_ I16>](a: I16, b: I16) -> I32 means {
            let (a_pairs, b_pairs) = (bitcast(a): I32, bitcast(b): I32);
            let high = mul(sra(a_pairs, splat(16)), sra(b_pairs, splat(16)));
            add(mul(sra(shl(a_pairs, splat(16)), splat(16)), sra(shl(b_pairs, splat(16)), splat(16))), high)
        };

        // The even and the odd lanes are multiplied apart, in lanes of twice the width.
        fragment [<words_ I8>](x) = bitcast(x: I8): I16;
        fragment [<even_ I32>](x) = bitcast(x: I32): I64;
        fragment [<odd_ I32>](x) = bitcast(swizzle(x: I32, x, ODD)): I64;
        #[feature(FEATURE)] {
            expand bytes: mul(a, b): I8 => {
                let even = and(mul([<words_ I8>](a), [<words_ I8>](b)), splat(0xff));
                bitcast(or(even, mul(srl([<words_ I8>](a), splat(8)), and([<words_ I8>](b), splat(0xff00)))))
            };
            for HIGH in [mulhu, mulhs] {
                expand high_bytes: HIGH(a, b): I8 => {
                    let even = HIGH(shl([<words_ I8>](a), splat(8)), shl([<words_ I8>](b), splat(8)));
                    let odd = HIGH(and([<words_ I8>](a), splat(0xff00)), and([<words_ I8>](b), splat(0xff00)));
                    bitcast(or(srl(even, splat(8)), and(odd, splat(0xff00))))
                };
            }
            #[feature(sse41)]
            for (HIGH, PRODUCT) in [(mulhu, umul_halves), (mulhs, smul_halves)] {
                expand high_words: HIGH(a, b): I32 => {
                    let even = bitcast(PRODUCT([<even_ I32>](a), [<even_ I32>](b))): I32;
                    mix_lanes(swizzle(even, even, ODD), bitcast(PRODUCT([<odd_ I32>](a), [<odd_ I32>](b))), ODD_PLACES)
                };
            }
        }
    }
    unsupported no_long_sums: sum_products_v16i16(_, _) => "it needs AVX2";

    for (OP, HALVES) in [(mul, 0x88), (mulhu, 0xdd)] {
        expand words: OP(a, b): v4i32 => {
            let (even, odd) = (umul_halves(even_v4i32(a), even_v4i32(b)), umul_halves(odd_v4i32(a), odd_v4i32(b)));
            let halves = swizzle(bitcast(even): v4i32, bitcast(odd), HALVES);
            swizzle(halves, halves, 0xd8)
        };
    }
    // Read as unsigned, a negative factor adds the other one to the high half.
    expand signed_words: mulhs(a, b): v4i32
        => sub(mulhu(a, b), add(and(sra(a, splat(31)), b), and(sra(b, splat(31)), a)));
}

//! Sums, bounds and logic on integer lanes.

isel_macros::patterns! { integers:
    codes Packed {
        ADDB = 0x66_0f_fc, ADDW = 0x66_0f_fd, ADDD = 0x66_0f_fe, ADDQ = 0x66_0f_d4,
        SUBB = 0x66_0f_f8, SUBW = 0x66_0f_f9, SUBD = 0x66_0f_fa, SUBQ = 0x66_0f_fb,
        ADDSB = 0x66_0f_ec, ADDSW = 0x66_0f_ed, ADDUSB = 0x66_0f_dc, ADDUSW = 0x66_0f_dd,
        SUBSB = 0x66_0f_e8, SUBSW = 0x66_0f_e9, SUBUSB = 0x66_0f_d8, SUBUSW = 0x66_0f_d9,
        MINSB = 0x66_0f_38_38, MINSW = 0x66_0f_ea, MINSD = 0x66_0f_38_39,
        MAXSB = 0x66_0f_38_3c, MAXSW = 0x66_0f_ee, MAXSD = 0x66_0f_38_3d,
        MINUB = 0x66_0f_da, MINUW = 0x66_0f_38_3a, MINUD = 0x66_0f_38_3b,
        MAXUB = 0x66_0f_de, MAXUW = 0x66_0f_38_3e, MAXUD = 0x66_0f_38_3f,
    }
    codes Magnitude { B = 0x66_0f_38_1c, W = 0x66_0f_38_1d, D = 0x66_0f_38_1e }
    codes Logic {
        ANDPSY = 0x0f_54, ANDNPSY = 0x0f_55, ORPSY = 0x0f_56, XORPSY = 0x0f_57,
        PAND = 0x66_0f_db, PANDN = 0x66_0f_df, POR = 0x66_0f_eb, PXOR = 0x66_0f_ef,
    }

    fragment vnot(x) = xor(x, splat(-1));

    for (V, Y, VR, RESULT, LOAD, FEATURE, I8, I16, I32, I64) in [
        (V, Y, vr256, vr256, load, avx2, v32i8, v16i16, v8i32, v4i64),
        (V, "", vr128, vr128, load, avx, v16i8, v8i16, v4i32, v2i64),
        ("", "", vr128, tied a, aligned_load, sse2, v16i8, v8i16, v4i32, v2i64),
    ] {
        #[feature(FEATURE)] {
            for (NAME, OP, INTS, NEEDS) in [
                (ADDB, add, I8, sse2), (ADDW, add, I16, sse2), (ADDD, add, I32, sse2), (ADDQ, add, I64, sse2),
                (SUBB, sub, I8, sse2), (SUBW, sub, I16, sse2), (SUBD, sub, I32, sse2), (SUBQ, sub, I64, sse2),
                (ADDSB, sadd_sat, I8, sse2), (ADDSW, sadd_sat, I16, sse2), (ADDUSB, uadd_sat, I8, sse2), (ADDUSW, uadd_sat, I16, sse2),
                (SUBSB, ssub_sat, I8, sse2), (SUBSW, ssub_sat, I16, sse2), (SUBUSB, usub_sat, I8, sse2), (SUBUSW, usub_sat, I16, sse2),
                (MINSB, smin, I8, sse41), (MINSW, smin, I16, sse2), (MINSD, smin, I32, sse41),
                (MAXSB, smax, I8, sse41), (MAXSW, smax, I16, sse2), (MAXSD, smax, I32, sse41),
                (MINUB, umin, I8, sse2), (MINUW, umin, I16, sse41), (MINUD, umin, I32, sse41),
                (MAXUB, umax, I8, sse2), (MAXUW, umax, I16, sse41), (MAXUD, umax, I32, sse41),
            ] {
                #[feature(NEEDS)] {
                    inst [<V P NAME Y rm>](a: VR, m: Memory) -> RESULT = OP(a, LOAD(m)): INTS encodes Sse(Packed.NAME, d, a, m);
                    inst [<V P NAME Y rr>](a: VR, b: VR) -> RESULT = OP(a, b): INTS encodes Sse(Packed.NAME, d, a, b);
                }
            }
            #[feature(ssse3)]
            for (L, INTS) in [(B, I8), (W, I16), (D, I32)] {
                inst [<V PABS L Y rr>](x: VR) -> VR = abs(x): INTS encodes Sse(Magnitude.L, d, noreg, x);
            }
            inst [<V PAVGB Y rr>](a: VR, b: VR) -> RESULT = [<mean_ I8>](a, b) encodes Sse(0x66_0f_e0, d, a, b);
            inst [<V PAVGW Y rr>](a: VR, b: VR) -> RESULT = [<mean_ I16>](a, b) encodes Sse(0x66_0f_e3, d, a, b);
            inst [<V PSADBW Y rr>](a: VR, b: VR) -> RESULT = [<sum_distances_ I8>](a, b) encodes Sse(0x66_0f_f6, d, a, b);
        }
    }
    expand least_half: umin(a, b): v8i16 => sub(a, usub_sat(a, b));
    expand greatest_half: umax(a, b): v8i16 => add(b, usub_sat(a, b));

    for (EXTENSION, I8, I16, I32, I64) in [(sse2, v16i8, v8i16, v4i32, v2i64), (avx2, v32i8, v16i16, v8i32, v4i64)] {
        for (SUFFIX, INTS) in [("pavg.b", I8), ("pavg.w", I16)] {
            #[intrinsic("llvm.x86", EXTENSION, SUFFIX)]
            op [<mean_ INTS>](a: INTS, b: INTS) -> INTS means sub(or(a, b), srl(xor(a, b), splat(1)));
        }
        #[intrinsic("llvm.x86", EXTENSION, "psad.bw")]
        op [<sum_distances_ I8>](a: I8, b: I8) -> I64 means {
            let bytes = bitcast(sub(umax(a, b), umin(a, b))): I16;
            let pairs = bitcast(add(and(bytes, splat(0xff)), srl(bytes, splat(8)))): I32;
            let fours = bitcast(add(and(pairs, splat(0xffff)), srl(pairs, splat(16)))): I64;
            add(and(fours, splat(0xffff_ffff)), srl(fours, splat(32)))
        };
    }
    for OP in [mean_v32i8, mean_v16i16, sum_distances_v32i8] {
        unsupported needs_avx2: OP(_, _) => "it needs AVX2";
    }
    expand sum_bytes: reduce_add(x: v16i8) => trunc(reduce_add(sum_distances_v16i8(x, splat(0))): i64);

    for (V, VR, RESULT, LOAD, FEATURE, BITS, AND_NOT, NAMES) in [
        (V, vr256, vr256, load, avx, v8i32, ANDNPSY, [(ANDPSY, and), (ORPSY, or), (XORPSY, xor)]),
        (V, vr128, vr128, load, avx, v4i32, PANDN, [(PAND, and), (POR, or), (PXOR, xor)]),
        ("", vr128, tied a, aligned_load, sse2, v4i32, PANDN, [(PAND, and), (POR, or), (PXOR, xor)]),
    ] {
        #[feature(FEATURE)] {
            inst [<V AND_NOT rr>](a: VR, b: VR) -> RESULT means and(vnot(a), b): BITS encodes Sse(Logic.AND_NOT, d, a, b);
            rule and_not: and(vnot(a), b): T => [<V AND_NOT rr>](a, b);
            for (NAME, OP) in NAMES {
                inst [<V NAME rm>](a: VR, m: Memory) -> RESULT = OP(a, LOAD(m)) encodes Sse(Logic.NAME, d, a, m);
                inst [<V NAME rr>](a: VR, b: VR) -> RESULT = OP(a, b) encodes Sse(Logic.NAME, d, a, b);
            }
        }
    }
}

//! Conversions of lanes. The core truncates with shuffles.

isel_macros::patterns! { conversions:
    codes Extend { S = 0x66_0f_38_20, Z = 0x66_0f_38_30 }
    codes Widths { BW = 0, BD = 1, BQ = 2, WD = 3, WQ = 4, DQ = 5 }

    // A vector that is shorter than a register, as the core loads it.
    fragment short16(m) = first_lane(load16(m)): v8i16;
    fragment short32(m) = first_lane(load(m)): v4i32;
    fragment short64(m) = first_lane(load(m)): v2i64;

    for (SIGN, EXTEND, EXTEND_LOW) in [(Z, zext, zext_low), (S, sext, sext_low)] {
        for (NAME, NARROW, WIDE) in [(BW, v16i8, v16i16), (WD, v8i16, v8i32), (DQ, v4i32, v4i64)] {
            #[feature(avx2)] {
                inst [<VPMOV SIGN X NAME Yrm>](m: Memory) -> vr256 = EXTEND(load(m): NARROW): WIDE
                    encodes Sse(Extend.SIGN + Widths.NAME, d, noreg, m);
                inst [<VPMOV SIGN X NAME Yrr>](v: vr128) -> vr256 = EXTEND(v: NARROW): WIDE
                    encodes Sse(Extend.SIGN + Widths.NAME, d, noreg, v);
            }
        }
        for (V, Y, VR, FEATURE, SHAPES) in [
            (V, Y, vr256, avx2, [(BD, v16i8, v8i32, short64), (BQ, v16i8, v4i64, short32), (WQ, v8i16, v4i64, short64)]),
            (V, "", vr128, avx, [
                (BW, v16i8, v8i16, short64), (BD, v16i8, v4i32, short32), (BQ, v16i8, v2i64, short16),
                (WD, v8i16, v4i32, short64), (WQ, v8i16, v2i64, short32), (DQ, v4i32, v2i64, short64),
            ]),
            ("", "", vr128, sse41, [
                (BW, v16i8, v8i16, short64), (BD, v16i8, v4i32, short32), (BQ, v16i8, v2i64, short16),
                (WD, v8i16, v4i32, short64), (WQ, v8i16, v2i64, short32), (DQ, v4i32, v2i64, short64),
            ]),
        ] {
            #[feature(FEATURE)]
            for (NAME, NARROW, WIDE, SHORT) in SHAPES {
                inst [<V PMOV SIGN X NAME Y rm>](m: Memory) -> VR = EXTEND_LOW(bitcast(SHORT(m)): NARROW): WIDE
                    encodes Sse(Extend.SIGN + Widths.NAME, d, noreg, m);
                inst [<V PMOV SIGN X NAME Y rr>](v: vr128) -> VR = EXTEND_LOW(v: NARROW): WIDE
                    encodes Sse(Extend.SIGN + Widths.NAME, d, noreg, v);
            }
        }
    }

    for (V, Y, VR, FEATURE, I32, F32) in [(V, Y, vr256, avx, v8i32, v8f32), (V, "", vr128, avx, v4i32, v4f32), ("", "", vr128, sse2, v4i32, v4f32)] {
        #[feature(FEATURE)] #[reads(mxcsr)] {
            inst [<V CVTDQ2PS Y rr>](v: VR) -> VR = sitofp(v: I32): F32 encodes Sse(0x0f_5b, d, noreg, v);
            inst [<V CVTTPS2DQ Y rr>](v: VR) -> VR = [<truncate_ F32>](v) encodes Sse(0xf3_0f_5b, d, noreg, v);
            rule to_ints: fptosi(v: F32): I32 => [<V CVTTPS2DQ Y rr>](v);
        }
    }
    for (V, FEATURE) in [(V, avx), ("", sse2)] {
        #[feature(FEATURE)] {
            inst [<V CVTDQ2PDrr>](v: vr128) -> vr128 = sitofp_low(v: v4i32): v2f64 encodes Sse(0xf3_0f_e6, d, noreg, v);
            #[reads(mxcsr)] {
                inst [<V CVTPS2PDrr>](v: vr128) -> vr128 = fpext_low(v: v4f32): v2f64 encodes Sse(0x0f_5a, d, noreg, v);
                inst [<V CVTPD2PSrr>](v: vr128) -> vr128 = fptrunc_low(v: v2f64): v4f32 encodes Sse(0x66_0f_5a, d, noreg, v);
                inst [<V CVTTPD2DQrr>](v: vr128) -> vr128 = fptosi_low(v: v2f64): v4i32 encodes Sse(0x66_0f_e6, d, noreg, v);
            }
        }
    }
    inst VCVTDQ2PDYrr(v: vr128) -> vr256 = sitofp(v: v4i32): v4f64 encodes Sse(0xf3_0f_e6, d, noreg, v);
    #[reads(mxcsr)] {
        inst VCVTPS2PDYrr(v: vr128) -> vr256 = fpext(v: v4f32): v4f64 encodes Sse(0x0f_5a, d, noreg, v);
        inst VCVTPD2PSYrr(v: vr256) -> vr128 = fptrunc(v: v4f64): v4f32 encodes Sse(0x66_0f_5a, d, noreg, v);
        inst VCVTTPD2DQYrr(v: vr256) -> vr128 = fptosi(v: v4f64): v4i32 encodes Sse(0x66_0f_e6, d, noreg, v);
    }

    expand doubles_to_unsigned: fptoui(v: v4f64): v4i32 => xor(fptosi(fsub(ftrunc(v), splat(2147483648.0))), splat(0x8000_0000));
    for (I32, F32, I64, F64) in [(v4i32, v4f32, v2i64, v2f64), (v8i32, v8f32, v4i64, v4f64)] {
        // What does not fit becomes the least integer.
        op [<truncate_ F32>](v: F32) -> I32
            means select_lanes(fcmp_mask<olt>(fabs(v), splat(2147483648.0)), fptosi(v), splat(0x8000_0000));
        expand to_unsigned: fptoui(v: F32): I32 => {
            let low = [<truncate_ F32>](v);
            or(low, and([<truncate_ F32>](fsub(v, splat(2147483648.0))), sra(low, splat(31))))
        };
        // Each half is converted exactly, so only their sum is rounded.
        expand from_unsigned: uitofp(v: I32): F32
            => fadd(fmul(sitofp(srl(v, splat(16))), splat(65536.0)), sitofp(and(v, splat(0xffff))));
        // The halves become the fractions of 2^84 and 2^52, which are then taken away.
        expand from_unsigned_longs: uitofp(v: I64): F64 => {
            let high = bitcast(or(srl(v, splat(32)), splat(0x4530_0000_0000_0000))): F64;
            let low = bitcast(or(and(v, splat(0xffff_ffff)), splat(0x4330_0000_0000_0000)));
            fadd(fsub(high, splat(0x4530_0000_0010_0000)), low)
        };
    }
}

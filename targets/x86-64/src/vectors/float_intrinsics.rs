//! The intrinsics on float lanes, and on the lowest lane alone.

isel_macros::patterns! { float_intrinsics:
    codes Horizontal { PS = 0xf2_0f_00, PD = 0x66_0f_00, hadd = 0x7c, hsub = 0x7d, addsub = 0xd0 }
    codes Estimate { rcp = 0x0f_53, rsqrt = 0x0f_52 }

    // Each digit has the outcomes in which a predicate holds: equal, less, greater and unordered, from the lowest bit on.
    fragment holds_in(p, outcome) = neg(and(srl(0xf456_0ba9_7cde_8321, zext(add(shl(and(p: i32, 15), 2), outcome))): i64, 1));

    for (P, SUFFIX, FLOATS, INTS, LANE, FIRST, THIRD, FOURTH, EVEN, ODD, ODD_PLACES) in [
        (PS, "ps", v4f32, v4i32, trunc, sse, sse3, sse41, even_words, odd_words, 0xaa),
        (PD, "pd", v2f64, v2i64, same, sse2, sse3, sse41, block_zip_low, block_zip_high, 0xaa),
        (PS, "ps.256", v8f32, v8i32, trunc, avx, avx, avx, even_words, odd_words, 0xaa),
        (PD, "pd.256", v4f64, v4i64, same, avx, avx, avx, block_zip_low, block_zip_high, 0xaa),
    ] {
        fragment [<if_wanted_ FLOATS>](mask, p, outcome) = and(mask: INTS, splat(LANE(holds_in(p, outcome))));
        #[intrinsic("llvm.x86", FIRST, "cmp", SUFFIX)]
        op [<compare_ FLOATS>](a: FLOATS, b: FLOATS, p: const i8) -> FLOATS = bitcast(or(
            or([<if_wanted_ FLOATS>](fcmp_mask<oeq>(a, b), zext(p), 0), [<if_wanted_ FLOATS>](fcmp_mask<olt>(a, b), zext(p), 1)),
            or([<if_wanted_ FLOATS>](fcmp_mask<olt>(b, a), zext(p), 2), [<if_wanted_ FLOATS>](fcmp_mask<uno>(a, b), zext(p), 3)),
        ));
        for (NUMBER, COND) in [(2, ole), (4, une), (5, uge), (6, ugt), (7, ord), (9, ult), (10, ule), (13, oge)] {
            expand one_compare: [<compare_ FLOATS>](a, b, const p) if p & 15 == NUMBER => bitcast(fcmp_mask<COND>(a, b));
        }

        for (NAME, OP) in [(hadd, fadd), (hsub, fsub)] {
            #[intrinsic("llvm.x86", THIRD, NAME, SUFFIX)] #[needs(THIRD)]
            op [<NAME _ FLOATS>](a: FLOATS, b: FLOATS) -> FLOATS
                means OP(bitcast(EVEN(bitcast(a): INTS, bitcast(b))), bitcast(ODD(bitcast(a): INTS, bitcast(b))));
        }
        #[intrinsic("llvm.x86", THIRD, "addsub", SUFFIX)] #[needs(THIRD)]
        op [<addsub_ FLOATS>](a: FLOATS, b: FLOATS) -> FLOATS means mix_lanes(fsub(a, b), fadd(a, b), ODD_PLACES);
        #[intrinsic("llvm.x86.fma.vfmaddsub", SUFFIX)] #[needs(fma)]
        op [<fused_addsub_ FLOATS>](a: FLOATS, b: FLOATS, c: FLOATS) -> FLOATS means fma(a, b, mix_lanes(fneg(c), c, ODD_PLACES));

        #[intrinsic("llvm.x86", FOURTH, "round", SUFFIX)] #[needs(FOURTH)]
        op [<round_ FLOATS>](x: FLOATS, mode: const i32) -> FLOATS = select(
            icmp<ne>(and(mode, 4), 0),
            frint(x),
            select(
                icmp<eq>(and(mode, 2), 0),
                select(icmp<eq>(and(mode, 1), 0), froundeven(x), ffloor(x)),
                select(icmp<eq>(and(mode, 1), 0), fceil(x), ftrunc(x)),
            ),
        );

        fragment [<has_sign_ FLOATS>](bits) = icmp<ne>(sign_bits(bits: INTS), 0);
        #[intrinsic("llvm.x86.avx.vtestz", SUFFIX)]
        op [<share_no_sign_ FLOATS>](a: FLOATS, b: FLOATS) -> i32 = zext(xor([<has_sign_ FLOATS>](and(bitcast(a), bitcast(b))), 1));
        #[intrinsic("llvm.x86.avx.vtestc", SUFFIX)]
        op [<cover_signs_ FLOATS>](a: FLOATS, b: FLOATS) -> i32 = zext(xor([<has_sign_ FLOATS>](and(vnot(bitcast(a)), bitcast(b))), 1));
        #[intrinsic("llvm.x86.avx.vtestnzc", SUFFIX)]
        op [<mix_signs_ FLOATS>](a: FLOATS, b: FLOATS) -> i32 = xor(or([<share_no_sign_ FLOATS>](a, b), [<cover_signs_ FLOATS>](a, b)), 1);

        #[intrinsic("llvm.x86.avx.vpermilvar", SUFFIX)] #[needs(avx)]
        op [<permute_in_blocks_ FLOATS>](x: FLOATS, i: INTS) -> FLOATS means bitcast(block_lookup(bitcast(x), [<index_ P>](i)): INTS);
    }
    fragment same(x) = x;
    fragment even_words(a, b) = swizzle(a, b, 0x8888);
    fragment odd_words(a, b) = swizzle(a, b, 0xdddd);
    fragment index_PS(i) = and(i, splat(3));
    fragment index_PD(i) = and(srl(i, splat(1)), splat(1));

    for (EXTENSION, SUFFIX, FLOATS) in [(sse, "ps", v4f32), (avx, "ps.256", v8f32)] {
        for NAME in [rcp, rsqrt] {
            #[intrinsic("llvm.x86", EXTENSION, NAME, SUFFIX)]
            op [<NAME _ FLOATS>](x: FLOATS) -> FLOATS opaque "it is an estimate";
        }
    }
    for NAME in [rcp, rsqrt] {
        #[intrinsic("llvm.x86.sse", NAME, "ss")]
        op [<NAME _first>](x: v4f32) -> v4f32 = insert(x, extract([<NAME _v4f32>](x), 0), 0);
    }
    for (NAME, FLOATS, EXTENSION) in [("sse41.dpps", v4f32, sse41), ("sse41.dppd", v2f64, sse41), ("avx.dp.ps.256", v8f32, avx)] {
        #[intrinsic("llvm.x86", NAME)] #[needs(EXTENSION)]
        op [<dot_ FLOATS>](a: FLOATS, b: FLOATS, lanes: const i8) -> FLOATS opaque "the order of its sums is the processor's";
    }
    for (TRUNCATES, ROUNDS, FLOATS, INTS) in [("sse2.cvttps2dq", "sse2.cvtps2dq", v4f32, v4i32), ("avx.cvtt.ps2dq.256", "avx.cvt.ps2dq.256", v8f32, v8i32)] {
        #[intrinsic("llvm.x86", TRUNCATES)]
        op [<chop_ FLOATS>](v: FLOATS) -> INTS = [<truncate_ FLOATS>](v);
        #[intrinsic("llvm.x86", ROUNDS)]
        op [<round_to_ints_ FLOATS>](v: FLOATS) -> INTS means [<truncate_ FLOATS>](frint(v));
    }
    #[intrinsic("llvm.x86.avx.cvtt.pd2dq.256")]
    op chop_v4f64(v: v4f64) -> v4i32
        means trunc(select_lanes(fcmp_mask<olt>(fabs(ftrunc(v)), splat(2147483648.0)), fptosi(v): v4i64, splat(0x8000_0000)));
    #[intrinsic("llvm.x86.avx.cvt.pd2dq.256")]
    op round_to_ints_v4f64(v: v4f64) -> v4i32 means chop_v4f64(frint(v));
    #[intrinsic("llvm.x86.sse2.cvttpd2dq")]
    op chop_v2f64(v: v2f64) -> v4i32 means chop_v4f64(concat(v, splat(0.0)));
    #[intrinsic("llvm.x86.sse2.cvtpd2dq")]
    op round_to_ints_v2f64(v: v2f64) -> v4i32 means chop_v2f64(frint(v));
    #[intrinsic("llvm.x86.avx.cvt.pd2.ps.256")]
    op narrow_v4f64(v: v4f64) -> v4f32 = fptrunc(v);
    #[intrinsic("llvm.x86.sse2.cvtpd2ps")]
    op narrow_v2f64(v: v2f64) -> v4f32 means fptrunc(concat(v, splat(0.0)): v4f64);
    #[intrinsic("llvm.x86.sse2.cvtsd2ss")]
    op narrow_first(a: v4f32, b: v2f64) -> v4f32 = insert(a, fptrunc(extract(b, 0)), 0);

    for (V, Y, VR, RESULT, FEATURE, F32, F64) in [
        (V, Y, vr256, vr256, avx, v8f32, v4f64), (V, "", vr128, vr128, avx, v4f32, v2f64), ("", "", vr128, tied a, sse2, v4f32, v2f64),
    ] { #[feature(FEATURE)] {
        for NAME in [rcp, rsqrt] {
            inst [<V NAME:upper PS Y r>](x: VR) -> VR = [<NAME _ F32>](x) encodes Sse(Estimate.NAME, d, noreg, x);
        }
        #[reads(mxcsr)] {
            #[feature(sse3)]
            for (P, FLOATS) in [(PS, F32), (PD, F64)] {
                for NAME in [hadd, hsub, addsub] {
                    inst [<V NAME:upper P Y rr>](a: VR, b: VR) -> RESULT = [<NAME _ FLOATS>](a, b) encodes Sse(Horizontal.P + Horizontal.NAME, d, a, b);
                }
            }
            #[feature(sse41)]
            inst [<V DPPS Y rri>](a: VR, b: VR, lanes: Imm8) -> RESULT = [<dot_ F32>](a, b, lanes) encodes [Sse(0x66_0f_3a_40, d, a, b), Byte(lanes)];
            inst [<V CVTPS2DQ Y rr>](v: VR) -> VR = [<round_to_ints_ F32>](v) encodes Sse(0x66_0f_5b, d, noreg, v);
            inst [<V CVTPD2DQ Y rr>](v: VR) -> vr128 = [<round_to_ints_ F64>](v) encodes Sse(0xf2_0f_e6, d, noreg, v);
            inst [<V CHOPPD Y>] as [<V CVTTPD2DQ Y rr>](v: VR) -> vr128 = [<chop_ F64>](v) encodes Sse(0x66_0f_e6, d, noreg, v);
        }
    }}
    for (Y, VR, F32, F64) in [(Y, vr256, v8f32, v4f64), ("", vr128, v4f32, v2f64)] {
        for (P, FLOATS, OPCODE) in [(PS, F32, 0x66_0f_38_0c), (PD, F64, 0x66_0f_38_0d)] {
            #[feature(avx)]
            inst [<VPERMIL P Y rr>](x: VR, i: VR) -> VR = [<permute_in_blocks_ FLOATS>](x, i) encodes Sse(OPCODE, d, x, i);
            #[feature(fma)] #[reads(mxcsr)]
            inst [<VFMADDSUB213 P Y r>](a: VR, b: VR, c: VR) -> tied a = [<fused_addsub_ FLOATS>](a, b, c) encodes Sse(Fused.P + 0xa6, a, b, c);
        }
    }

    for (S, SUFFIX, EXTENSION, T, FLOATS, WIDE_SUFFIX) in [(SS, "ss", sse, f32, v4f32, "ss2si"), (SD, "sd", sse2, f64, v2f64, "sd2si")] {
        fragment [<with_first_ T>](a, result) = insert(a: FLOATS, extract(result: FLOATS, 0), 0);
        for (NAME, WINS) in [(min, olt), (max, ogt)] {
            #[intrinsic("llvm.x86", EXTENSION, NAME, SUFFIX)]
            op [<NAME _first_ T>](a: FLOATS, b: FLOATS) -> FLOATS = [<with_first_ T>](a, [<NAME _ FLOATS>](a, b));
        }
        #[intrinsic("llvm.x86", EXTENSION, "cmp", SUFFIX)]
        op [<compare_first_ T>](a: FLOATS, b: FLOATS, p: const i8) -> FLOATS = [<with_first_ T>](a, [<compare_ FLOATS>](a, b, p));
        #[intrinsic("llvm.x86.sse41.round", SUFFIX)] #[needs(sse41)]
        op [<round_first_ T>](a: FLOATS, b: FLOATS, mode: const i32) -> FLOATS = [<with_first_ T>](a, [<round_ FLOATS>](b, mode));
        for (NAME, COND) in [(eq, oeq), (lt, olt), (le, ole), (gt, ogt), (ge, oge), (neq, une)] {
            for KIND in [comi, ucomi] {
                #[intrinsic("llvm.x86", EXTENSION, [<KIND NAME>], SUFFIX)]
                op [<KIND NAME _ T>](a: FLOATS, b: FLOATS) -> i32 = zext(fcmp<COND>(extract(a, 0), extract(b, 0)));
            }
        }
        for (R, INT, GPR) in [("", i32, gr32), (64, i64, gr64)] {
            #[intrinsic("llvm.x86", EXTENSION, [<cvtt WIDE_SUFFIX R>])]
            op [<chop_first_ T INT>](v: FLOATS) -> INT = [<truncate_ T _ INT>](extract(v, 0));
            #[intrinsic("llvm.x86", EXTENSION, [<cvt WIDE_SUFFIX R>])]
            op [<round_first_ T INT>](v: FLOATS) -> INT means [<truncate_ T _ INT>](frint(extract(v, 0)));
            for (V, FEATURE) in [(V, avx), ("", sse2)] {
                #[feature(FEATURE)] #[reads(mxcsr)]
                inst [<V CVT S 2SI R rr_Int>](v: vr128) -> GPR = [<round_first_ T INT>](v) encodes Sse(FromScalar.[<S R>] + 0x2d, d, noreg, v);
            }
        }
    }

    #[intrinsic("llvm.x86.sse41.insertps")] #[needs(sse41)]
    op insert_and_clear(a: v4f32, b: v4f32, control: const i8) -> v4f32 means {
        let bits = zext(control): i32;
        mix_lanes(insert(a, extract(b, srl(bits, 6)), and(srl(bits, 4), 3)), splat(0.0), and(bits, 15))
    };
    for (V, RESULT, FEATURE) in [(V, vr128, avx), ("", tied a, sse2)] { #[feature(FEATURE)] {
        #[reads(mxcsr)]
        inst [<V NARROWPD>] as [<V CVTPD2PSrr>](v: vr128) -> vr128 = narrow_v2f64(v) encodes Sse(0x66_0f_5a, d, noreg, v);
        #[feature(sse41)] {
            #[reads(mxcsr)]
            inst [<V DPPDrri>](a: vr128, b: vr128, lanes: Imm8) -> RESULT = dot_v2f64(a, b, lanes) encodes [Sse(0x66_0f_3a_41, d, a, b), Byte(lanes)];
            inst [<V INSERT_AND_CLEAR>] as [<V INSERTPSrri>](a: vr128, b: vr128, control: Imm8) -> RESULT = insert_and_clear(a, b, control)
                encodes [Sse(0x66_0f_3a_21, d, a, b), Byte(control)];
        }
    }}

    #[feature(f16c)] #[needs(f16c)] #[reads(mxcsr)]
    for (BITS, Y, VR, FLOATS) in [("128", "", vr128, v4f32), ("256", Y, vr256, v8f32)] {
        #[intrinsic("llvm.x86.vcvtps2ph", BITS)]
        op [<to_halves_ FLOATS>](v: FLOATS, mode: const i32) -> v8i16 opaque "it has a rounding of its own";
        inst [<TO_HALVES Y>] as [<VCVTPS2PH Y rr>](v: VR, mode: Imm32) -> vr128 = [<to_halves_ FLOATS>](v, mode)
            encodes [Sse(0x66_0f_3a_1d, v, noreg, d), Byte({ mode.value() & 255 })];
    }
    #[intrinsic("llvm.x86.avx2.permps")] #[needs(avx2)]
    op permute_floats(x: v8f32, i: v8i32) -> v8f32 = bitcast(lookup(bitcast(x), and(i, splat(7))));
}

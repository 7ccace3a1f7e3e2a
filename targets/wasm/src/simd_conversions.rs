//! Conversions of lanes, and arithmetic that widens or narrows them.

isel_macros::patterns! { conversions: #[feature(simd)] #[clobbers(arguments)] {
    for (NARROW, WIDE, SHAPE, HALF) in [(v16i8, v8i16, I16x8, 8), (v8i16, v4i32, I32x4, 4), (v4i32, v2i64, I64x2, 2)] {
        for (S, EXTEND) in [(s, sext_low), (u, zext_low)] {
            inst [<extend_low_ S _ SHAPE>](v: V128) -> V128 = EXTEND(v: NARROW): WIDE;
            inst [<extend_high_ S _ SHAPE>](v: V128) -> V128 means EXTEND(slide(v: NARROW, v, HALF)): WIDE;
            fragment [<High S SHAPE>](v) = EXTEND(slide(v: NARROW, _, HALF)): WIDE;
            rule extend_high: [<High S SHAPE>](v) => [<extend_high_ S _ SHAPE>](v);
            inst [<EXTMUL_LOW_ S:upper _ SHAPE>](a: V128, b: V128) -> V128 = mul(EXTEND(a: NARROW), EXTEND(b: NARROW)): WIDE;
            inst [<EXTMUL_HIGH_ S:upper _ SHAPE>](a: V128, b: V128) -> V128
                means mul(EXTEND(slide(a: NARROW, a, HALF)), EXTEND(slide(b: NARROW, b, HALF))): WIDE;
            rule multiply_high: mul([<High S SHAPE>](a), [<High S SHAPE>](b)) => [<EXTMUL_HIGH_ S:upper _ SHAPE>](a, b);
        }
    }
    expand byte_products: mul(a, b): v16i8 => unzip_even(
        bitcast(mul(zext_low(a), zext_low(b)): v8i16): v16i8,
        bitcast(mul(zext_low(slide(a, a, 8)), zext_low(slide(b, b, 8))): v8i16),
    );

    for (SHORT, WIDE, FROM, SHAPE, BITS) in [(v16i8, v8i16, I8x16, I16x8, 8), (v8i16, v4i32, I16x8, I32x4, 16)] {
        for (S, SIGN, PACK, SHIFT) in [(s, signed, block_pack, sra), (u, unsigned, block_pack_unsigned, srl)] {
            #[intrinsic("llvm.wasm.narrow", SIGN, SHORT)] #[needs(simd)]
            op [<narrow_ S SHORT>](a: WIDE, b: WIDE) -> SHORT means PACK(a, b);
            inst [<NARROW_ S:upper _ FROM>](a: V128, b: V128) -> V128 = [<narrow_ S SHORT>](a, b);
            #[intrinsic("llvm.wasm.extadd.pairwise", SIGN, WIDE)] #[needs(simd)]
            op [<pair_sums_ S WIDE>](v: SHORT) -> WIDE means add(SHIFT(bitcast(v), splat(BITS)), SHIFT(shl(bitcast(v), splat(BITS)), splat(BITS)));
            inst [<extadd_pairwise_ S _ SHAPE>](v: V128) -> V128 = [<pair_sums_ S WIDE>](v);
        }
        #[intrinsic("llvm.wasm.avgr.unsigned", SHORT)] #[needs(simd)]
        op [<rounded_mean SHORT>](a: SHORT, b: SHORT) -> SHORT means sub(or(a, b), srl(xor(a, b), splat(1)));
        inst [<AVGR_U_ FROM>](a: V128, b: V128) -> V128 = [<rounded_mean SHORT>](a, b);
    }
    fragment whole_products(a, b) = mul(sext(a: v8i16): v8i32, sext(b: v8i16));
    #[intrinsic("llvm.wasm.dot")] #[needs(simd)]
    op dot(a: v8i16, b: v8i16) -> v4i32 means {
        let products = whole_products(a, b);
        let (low, high) = (low_half(products): v4i32, high_half(products): v4i32);
        add(unzip_even(low, high), unzip_odd(low, high))
    };
    inst DOT(a: V128, b: V128) -> V128 = dot(a, b);
    #[intrinsic("llvm.wasm.q15mulr.sat.signed")] #[needs(simd)]
    op rounded_fraction(a: v8i16, b: v8i16) -> v8i16 means trunc(smin(sra(add(whole_products(a, b), splat(0x4000)), splat(15)), splat(0x7fff)));
    inst Q15MULR_SAT_S_I16x8(a: V128, b: V128) -> V128 = rounded_fraction(a, b);

    for (S, TO_FLOAT, TO_INT, SATURATING) in [(s, sitofp, fptosi, fptosi_sat), (u, uitofp, fptoui, fptoui_sat)] {
        inst [<S int_to_fp_F32x4>](v: V128) -> V128 = TO_FLOAT(v: v4i32): v4f32;
        inst [<fp_to_ S int_I32x4>](v: V128) -> V128 = SATURATING(v: v4f32): v4i32;
        rule to_ints: TO_INT(v: v4f32): v4i32 => [<fp_to_ S int_I32x4>](v);
    }
    inst convert_low_s_F64x2(v: V128) -> V128 = sitofp_low(v: v4i32): v2f64;
    inst convert_low_u_F64x2(v: V128) -> V128 = uitofp(zext_low(v: v4i32): v2i64): v2f64;
    inst trunc_sat_zero_s_I32x4(v: V128) -> V128 = fptosi_low(v: v2f64): v4i32;
    inst promote_low_F64x2(v: V128) -> V128 = fpext_low(v: v4f32): v2f64;
    inst demote_zero_F32x4(v: V128) -> V128 = fptrunc_low(v: v2f64): v4f32;
}}

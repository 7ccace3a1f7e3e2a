//! SIMD128.

isel_macros::patterns! { simd: #[feature(simd)] #[clobbers(arguments)] {
    imm Byte(c): i32 => { c & 255 };
    imm Half(c): i32 => { c & 0xffff };
    inst CONST_V128_I8x16(
        a: Byte, b: Byte, c: Byte, d: Byte, e: Byte, f: Byte, g: Byte, h: Byte,
        i: Byte, j: Byte, k: Byte, l: Byte, m: Byte, n: Byte, o: Byte, p: Byte,
    ) -> V128 = build_vector(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p): v16i8;
    inst CONST_V128_I16x8(a: Half, b: Half, c: Half, d: Half, e: Half, f: Half, g: Half, h: Half) -> V128
        = build_vector(a, b, c, d, e, f, g, h): v8i16;
    inst CONST_V128_I32x4(a: Int32, b: Int32, c: Int32, d: Int32) -> V128 = build_vector(a, b, c, d): v4i32;
    inst CONST_V128_I64x2(a: Int64, b: Int64) -> V128 = build_vector(a, b): v2i64;
    inst CONST_V128_F32x4(a: Float32, b: Float32, c: Float32, d: Float32) -> V128 = build_vector(a, b, c, d): v4f32;
    inst CONST_V128_F64x2(a: Float64, b: Float64) -> V128 = build_vector(a, b): v2f64;

    for (V, SHAPE, R, LAST, SIGN) in [
        (v16i8, I8x16, I32, 15, I8x16_u), (v8i16, I16x8, I32, 7, I16x8_u), (v4i32, I32x4, I32, 3, I32x4), (v2i64, I64x2, I64, 1, I64x2),
        (v4f32, F32x4, F32, 3, F32x4), (v2f64, F64x2, F64, 1, F64x2),
    ] {
        imm [<Lane SHAPE>]: i32 in 0..=LAST;
        inst [<SPLAT_ SHAPE>](x: R) -> V128 = splat(x): V;
        rule first_lane: first_lane(x): V => [<SPLAT_ SHAPE>](x);
        inst [<EXTRACT_LANE_ SIGN>](v: V128, i: [<Lane SHAPE>]) -> R = extract(v: V, i);
        inst [<REPLACE_LANE_ SHAPE>](v: V128, i: [<Lane SHAPE>], x: R) -> V128 = insert(v, x, i): V;
    }

    for (V, SHAPE, NARROW) in [(v16i8, I8x16, i8), (v8i16, I16x8, i16)] {
        inst [<EXTRACT_LANE_ SHAPE _s>](v: V128, i: [<Lane SHAPE>]) -> I32 = sext_in<NARROW>(extract(v: V, i));
    }
    for (V, SHAPE, LANES) in [
        (v16i8, I8x16, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]), (v8i16, I16x8, [0, 1, 2, 3, 4, 5, 6, 7]),
        (v4i32, I32x4, [0, 1, 2, 3]), (v2i64, I64x2, [0, 1]), (v4f32, F32x4, [0, 1, 2, 3]), (v2f64, F64x2, [0, 1]),
    ] {
        rule constant_lanes: splat(const c): V => [<CONST_V128_ SHAPE>](for LANE in LANES { c });
    }

    inst SWIZZLE(v: V128, i: V128) -> V128 = swizzle_bytes(v, i);
    imm Source: i32 in 0..=31;
    inst SHUFFLE(
        x: V128, y: V128, a: Source, b: Source, c: Source, d: Source, e: Source, f: Source, g: Source, h: Source,
        i: Source, j: Source, k: Source, l: Source, m: Source, n: Source, o: Source, p: Source,
    ) -> V128 = permute(x, y, build_vector(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)): v16i8;
    rule shuffle_one: lookup(x, build_vector(
        const a, const b, const c, const d, const e, const f, const g, const h,
        const i, const j, const k, const l, const m, const n, const o, const p,
    )): v16i8 => SHUFFLE(x, x, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
    for (V, SIZE) in [(v16i8, 1), (v8i16, 2), (v4i32, 4), (v2i64, 8), (v4f32, 4), (v2f64, 8)] {
        rule slide: slide(x, y, const n): V if n.unsigned() < 16 / SIZE
            => SHUFFLE(x, y, for AT in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] { { n * SIZE + AT } });
    }
    rule lookup: lookup(v, i): v16i8 => SWIZZLE(v, i);
    rule permute: permute(a, b, i): v16i8 => OR(SWIZZLE(a, i), SWIZZLE(b, SUB_I8x16(i, SPLAT_I8x16(const 16))));

    for (NAME, OP) in [(AND, and), (OR, or), (XOR, xor)] {
        inst NAME(a: V128, b: V128) -> V128 = OP(a, b);
    }
    inst NOT(v: V128) -> V128 means xor(v, splat(-1)): v16i8;
    inst ANDNOT(a: V128, b: V128) -> V128 means and(a, xor(b, splat(-1))): v16i8;
    inst POPCNT_I8x16(v: V128) -> V128 = ctpop(v): v16i8;
    inst BITSELECT(a: V128, b: V128, mask: V128) -> V128 means blend(mask, a, b): v16i8;
    inst SELECT_V128(a: V128, b: V128, condition: I32) -> V128 means select(icmp<ne>(condition, 0), a, b);
    rule select_vector: select(condition, a, b): T => SELECT_V128(a, b, condition);

    for (V, SHAPE) in [(v16i8, I8x16), (v8i16, I16x8), (v4i32, I32x4), (v2i64, I64x2)] {
        rule blend: blend(mask, a, b): V => BITSELECT(a, b, mask);
        rule invert: xor(v, splat(-1)): V => NOT(v);
        rule and_not: and(a, xor(b, splat(-1))): V => ANDNOT(a, b);
        inst [<NEG_ SHAPE>](v: V128) -> V128 = sub(splat(0), v): V;
        for OP in [add, sub, mul, and, or, xor] {
            combine on_scalars: OP(splat(a), splat(b)): V => splat(OP(a, b));
        }
        inst [<ADD_ SHAPE>](a: V128, b: V128) -> V128 = add(a, b): V;
        inst [<SUB_ SHAPE>](a: V128, b: V128) -> V128 = sub(a, b): V;
        inst [<ABS_ SHAPE>](v: V128) -> V128 = abs(v): V;
        for (NAME, COND) in [(EQ, eq), (NE, ne), (GT_S, sgt), (GE_S, sge), (LT_S, slt), (LE_S, sle)] {
            inst [<NAME _ SHAPE>](a: V128, b: V128) -> V128 = icmp_mask<COND>(a: V, b);
        }
    }
    for (V, SHAPE) in [(v8i16, I16x8), (v4i32, I32x4), (v2i64, I64x2)] {
        inst [<MUL_ SHAPE>](a: V128, b: V128) -> V128 = mul(a, b): V;
    }
    for (NAME, SHIFT) in [(SHL, shl), (SHR_U, srl), (SHR_S, sra)] {
        for (V, SHAPE, TOP) in [(v16i8, I8x16, 7), (v8i16, I16x8, 15), (v4i32, I32x4, 31)] {
            inst [<NAME _ SHAPE>](v: V128, n: I32) -> V128 means SHIFT(v, splat(and(n, TOP))): V;
            rule shift_lanes_masked: SHIFT(v, splat(and(n, const mask))): V if mask & TOP == TOP => [<NAME _ SHAPE>](v, n);
            rule shift_lanes: SHIFT(v, splat(n)): V => [<NAME _ SHAPE>](v, n);
        }
        inst [<NAME _I64x2>](v: V128, n: I32) -> V128 means SHIFT(v, splat(zext(and(n, 63)): i64)): v2i64;
        rule shift_longs_by_constant: SHIFT(v, splat(const n)): v2i64 => [<NAME _I64x2>](v, const { n & 63 });
        rule shift_longs_masked: SHIFT(v, splat(and(n, const mask))): v2i64 if mask & 63 == 63 => [<NAME _I64x2>](v, I32_WRAP_I64(n));
        rule shift_longs_by_word: SHIFT(v, splat(zext(n))): v2i64 => [<NAME _I64x2>](v, n);
        rule shift_longs: SHIFT(v, splat(n)): v2i64 => [<NAME _I64x2>](v, I32_WRAP_I64(n));
    }
    for (V, SHAPE) in [(v16i8, I8x16), (v8i16, I16x8), (v4i32, I32x4)] {
        for (NAME, OP) in [(MIN_S, smin), (MAX_S, smax), (MIN_U, umin), (MAX_U, umax)] {
            inst [<NAME _ SHAPE>](a: V128, b: V128) -> V128 = OP(a, b): V;
        }
        for (NAME, COND) in [(GT_U, ugt), (GE_U, uge), (LT_U, ult), (LE_U, ule)] {
            inst [<NAME _ SHAPE>](a: V128, b: V128) -> V128 = icmp_mask<COND>(a: V, b);
        }
    }
    for (V, SHAPE) in [(v16i8, I8x16), (v8i16, I16x8)] {
        for (NAME, OP) in [(ADD_SAT_S, sadd_sat), (ADD_SAT_U, uadd_sat), (SUB_SAT_S, ssub_sat), (SUB_SAT_U, usub_sat)] {
            inst [<NAME _ SHAPE>](a: V128, b: V128) -> V128 = OP(a, b): V;
        }
    }

    for (V, SHAPE) in [(v4f32, F32x4), (v2f64, F64x2)] {
        for (NAME, OP) in [(ADD, fadd), (SUB, fsub), (MUL, fmul), (DIV, fdiv), (MIN, fminimum), (MAX, fmaximum)] {
            inst [<NAME _ SHAPE>](a: V128, b: V128) -> V128 = OP(a, b): V;
        }
        for (NAME, OP) in [(ABS, fabs), (NEG, fneg), (SQRT, fsqrt), (CEIL, fceil), (FLOOR, ffloor), (TRUNC, ftrunc), (NEAREST, froundeven)] {
            inst [<NAME _ SHAPE>](v: V128) -> V128 = OP(v): V;
        }
        for OP in [frint, fnearbyint] {
            rule nearest: OP(v): V => [<NEAREST_ SHAPE>](v);
        }
        for (NAME, COND) in [(EQ, oeq), (NE, une), (GT, ogt), (GE, oge), (LT, olt), (LE, ole)] {
            inst [<NAME _ SHAPE>](a: V128, b: V128) -> V128 = fcmp_mask<COND>(a: V, b);
        }
    }
}}

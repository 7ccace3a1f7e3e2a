//! Loads and stores of vectors and of their lanes.

isel_macros::patterns! { memory: #[feature(simd)] #[clobbers(arguments)] {
    inst LOAD_V128_A32(alignment: Int32 = 0, offset: Offset, base: I32 | slot) -> V128 means load(add(base, offset));
    inst STORE_V128_A32(alignment: Int32 = 0, offset: Offset, base: I32 | slot, v: V128) means store(v, add(base, offset));
    rule load_vector: load(Place(offset, base)): T => LOAD_V128_A32(offset, base);
    rule store_vector: store(v: T, Place(offset, base)) => STORE_V128_A32(offset, base, v);

    for (V, SHAPE, BITS, GET, PUT, ALIKE) in [
        (v16i8, I8x16, 8, load_u8, store_8, [v16i8]), (v8i16, I16x8, 16, load_u16, store_16, [v8i16]),
        (v4i32, I32x4, 32, load, store, [v4i32, v4f32]), (v2i64, I64x2, 64, load, store, [v2i64, v2f64]),
    ] {
        inst [<LOAD BITS _SPLAT_A32>](alignment: Int32 = 0, offset: Offset, base: I32 | slot) -> V128 means splat(GET(add(base, offset))): V;
        inst [<LOAD_LANE_ BITS _A32>](alignment: Int32 = 0, offset: Offset, i: [<Lane SHAPE>], base: I32, v: V128) -> V128
            means insert(v, GET(add(base, offset)), i): V;
        inst [<STORE_LANE_ SHAPE _A32>](alignment: Int32 = 0, offset: Offset, i: [<Lane SHAPE>], base: I32, v: V128)
            means PUT(extract(v: V, i), add(base, offset));
        for U in ALIKE {
            rule load_splat: splat(GET(Place(offset, base))): U => [<LOAD BITS _SPLAT_A32>](offset, base);
            // `llc` takes the operand after the offset for the base, so these can fold no stack slot.
            rule load_lane: insert(v, GET(address), const i): U => [<LOAD_LANE_ BITS _A32>](0, i, address, v);
            rule store_lane: PUT(extract(v: U, const i), address) => [<STORE_LANE_ SHAPE _A32>](0, i, address, v);
        }
    }
    for (V, BITS) in [(v4i32, 32), (v2i64, 64)] {
        inst [<LOAD_ZERO_ BITS _A32>](alignment: Int32 = 0, offset: Offset, base: I32 | slot) -> V128 means insert(splat(0), load(add(base, offset)), 0): V;
        rule load_first: first_lane(load(Place(offset, base))): V => [<LOAD_ZERO_ BITS _A32>](offset, base);
        rule load_among_zeros: insert(splat(0), load(Place(offset, base)), 0): V => [<LOAD_ZERO_ BITS _A32>](offset, base);
    }
    for (NARROW, WIDE, SHAPE) in [(v16i8, v8i16, I16x8), (v8i16, v4i32, I32x4), (v4i32, v2i64, I64x2)] {
        for (SIGN, EXTEND) in [(S, sext_low), (U, zext_low)] {
            inst [<LOAD_EXTEND_ SIGN _ SHAPE _A32>](alignment: Int32 = 0, offset: Offset, base: I32 | slot) -> V128
                means EXTEND(bitcast(splat(load(add(base, offset))): v2i64): NARROW): WIDE;
            rule load_extended: EXTEND(bitcast(first_lane(load(Place(offset, base))): v2i64): NARROW): WIDE
                => [<LOAD_EXTEND_ SIGN _ SHAPE _A32>](offset, base);
        }
    }
}}

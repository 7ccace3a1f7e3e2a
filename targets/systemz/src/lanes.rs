//! Moving vectors and their lanes. Lane 0 is the highest, and is where a float register lies.

isel_macros::patterns! { lanes:
    inst VL(m: NearPlace) -> vr128bit = load(m);
    inst VST(v: vr128bit, m: NearPlace) = store(v, m);

    inst VZERO() -> vr128bit means splat(0): v16i8;
    rule zeros: splat(0): T => VZERO();
    for (L, T, BITS) in [(F, i32, 32), (G, i64, 64)] {
        imm [<Run L>](mask): T if mask.is_run() || (mask != 0 && (!mask).is_run())
            => { if mask.is_run() { mask.leading_zeros() } else { BITS - (!mask).trailing_zeros() } },
            { if mask.is_run() { BITS - 1 - mask.trailing_zeros() } else { (!mask).leading_zeros() - 1 } };
    }
    for (L, V, FIELD) in [(B, v16i8, Byte), (H, v8i16, Half), (F, v4i32, Half), (G, v2i64, HalfG)] {
        inst [<VREPI L>](c: FIELD) -> vr128bit = splat(c): V;
    }
    for (L, INTS, FLOATS) in [(F, v4i32, v4f32), (G, v2i64, v2f64)] {
        inst [<VGM L>](mask: [<Run L>]) -> vr128bit = splat(mask): INTS;
        rule float_mask: splat(const c): FLOATS => [<VGM L>]({ c });
        rule small_floats: splat(const c): FLOATS => [<VREPI L>]({ c });
        for V in [INTS, FLOATS] {
            rule constant: all @ splat(const _): V => VL(NearPlace(LARL(pool(all))));
        }
    }

    for (L, V, LAST, LOAD, STORE, FIELD, ZEROED) in [
        (B, v16i8, 15, load_u8, store_8, Byte, 7), (H, v8i16, 7, load_u16, store_16, Half, 3), (F, v4i32, 3, load, store, Half, 1), (G, v2i64, 1, load, store, HalfG, 0),
    ] {
        imm [<Lane L>]: i32 in 0..=LAST;
        inst [<VREP L>](v: vr128bit, i: [<Lane L>]) -> vr128bit = splat(extract(v: V, i)): V;
        inst [<VLREP L>](m: NearPlace) -> vr128bit = splat(LOAD(m)): V;
        rule load_first: first_lane(LOAD(m)): V => [<VLREP L>](m);
        inst [<VLLEZ L>](m: NearPlace) -> vr128bit = insert(splat(0), LOAD(m), ZEROED): V;
        inst [<VLE L>](v: vr128bit, m: NearPlace, i: [<Lane L>]) -> tied v = insert(v, LOAD(m), i): V;
        inst [<VLEI L>](v: vr128bit, c: FIELD, i: [<Lane L>]) -> tied v = insert(v, c, i): V;
        inst [<VSTE L>](v: vr128bit, m: NearPlace, i: [<Lane L>]) = STORE(extract(v: V, i), m);
        inst [<VMRH L>](a: vr128bit, b: vr128bit) -> vr128bit = zip_low(a, b): V;
        inst [<VMRL L>](a: vr128bit, b: vr128bit) -> vr128bit = zip_high(a, b): V;
    }
    for (L, V, GPR) in [(B, v16i8, gr32bit), (H, v8i16, gr32bit), (F, v4i32, gr32bit), (G, v2i64, gr64bit)] {
        inst [<VLVG L>](v: vr128bit, x: GPR, base: addr32bit = noreg, i: [<Lane L>]) -> tied v = insert(v, x, i): V;
        inst [<VLVG L _at>] as [<VLVG L>](v: vr128bit, x: GPR, i: addr32bit, more: Int32 = 0) -> tied v = insert(v, x, i): V;
        rule first_lane: first_lane(x): V => [<VLVG L>](undef, x, 0);
    }
    for (L, V, PACK) in [(B, v16i8, VPKH), (H, v8i16, VPKF), (F, v4i32, VPKG)] {
        inst [<VLGV L>](v: vr128bit, base: addr32bit = noreg, i: [<Lane L>]) -> gr64bit = zext(extract(v: V, i): i32);
        inst [<VLGV L _at>] as [<VLGV L>](v: vr128bit, i: addr32bit, more: Int32 = 0) -> gr64bit means zext(extract(v: V, i): i32);
        rule extract: extract(v: V, const i) => [<VLGV L>](v, i).subreg_l32;
        rule extract_at: extract(v: V, i) => [<VLGV L _at>](v, i).subreg_l32;
        rule splat: splat(x): V => [<VREP L>]([<VLVG L>](undef, x, 0), 0);
        inst PACK(a: vr128bit, b: vr128bit) -> vr128bit = unzip_odd(a, b): V;
    }
    inst VLGVG(v: vr128bit, base: addr32bit = noreg, i: LaneG) -> gr64bit = extract(v: v2i64, i);
    inst VLGVG_at as VLGVG(v: vr128bit, i: addr32bit, more: Int32 = 0) -> gr64bit = extract(v: v2i64, i);

    // A rule for `build_vector` would also take constants, which are better loaded.
    fragment two_lanes(a, b) = insert(first_lane(a), b, 1);
    fragment four_lanes(a, b, c, d) = insert(insert(two_lanes(a, b), c, 2), d, 3);
    inst VLVGP(a: gr64bit, b: gr64bit) -> vr128bit = two_lanes(a, b): v2i64;
    rule splat_long: splat(x): v2i64 => VLVGP(x, x);
    rule four_words: four_lanes(a, b, c, d): v4i32 => VLVGF(VLVGF(VLVGP(long(b), long(d)), a, 0), c, 2);

    rule first_double: first_lane(x): v2f64 => vf128bit { subreg_h64: x, ..undef };
    rule first_single: first_lane(x): v4f32 => vf128bit { subreg_h64: fp64bit { subreg_h32: x, ..undef }, ..undef };
    rule leading_double: extract(v: v2f64, 0) => (v as vf128bit).subreg_h64;
    rule leading_single: extract(v: v4f32, 0) => (v as vf128bit).subreg_h64.subreg_h32;
    rule double: extract(v: v2f64, const i) => (VREPG(v, i) as vf128bit).subreg_h64;
    rule single: extract(v: v4f32, const i) => (VREPF(v, i) as vf128bit).subreg_h64.subreg_h32;
    rule double_at: extract(v: v2f64, i) => LDGR(VLGVG_at(v, i));
    rule single_at: extract(v: v4f32, i) => (VLVGF(undef, VLGVF_at(v, i).subreg_l32, 0) as vf128bit).subreg_h64.subreg_h32;
    for (L, V, INT, ZEROED) in [(F, v4f32, i32, 1), (G, v2f64, i64, 0)] {
        rule splat_float: splat(x): V => [<VREP L>](first_lane(x): V, 0);
        rule splat_float_lane: splat(extract(v: V, const i)): V => [<VREP L>](v, i);
        rule load_floats: splat(load(m)): V => [<VLREP L>](m);
        rule load_first_float: first_lane(load(m)): V => [<VLREP L>](m);
        rule load_among_zeros: insert(splat(0.0), load(m), ZEROED): V => [<VLLEZ L>](m);
        rule load_float_lane: insert(v, load(m), const i): V => [<VLE L>](v, m, i);
        rule store_float_lane: store(extract(v: V, const i), m) => [<VSTE L>](v, m, i);
        rule insert_float_at: insert(v, x, i): V => [<VLVG L _at>](v, bitcast(x): INT, i);
        rule zip_low_floats: zip_low(a, b): V => [<VMRH L>](a, b);
        rule zip_high_floats: zip_high(a, b): V => [<VMRL L>](a, b);
    }
    #[prefer(-1)]
    rule insert_single: insert(v, x, const i): v4f32 => VLVGF(v, bitcast(x): i32, i);
    rule insert_first_double: insert(v, x, 0): v2f64 => VPDI(first_lane(x): v2f64, v, 1);
    rule insert_second_double: insert(v, x, 1): v2f64 => VMRHG(v, first_lane(x): v2f64);
    rule two_singles: two_lanes(a, b): v4f32 => VMRHF(first_lane(a): v4f32, first_lane(b): v4f32);
    rule four_singles: four_lanes(a, b, c, d): v4f32
        => VMRHG(VMRHF(first_lane(a): v4f32, first_lane(b): v4f32), VMRHF(first_lane(c): v4f32, first_lane(d): v4f32));
    rule odd_singles: unzip_odd(a, b): v4f32 => VPKG(a, b);

    // An extension is a merge with the bits that it adds.
    for (L, V, LOW) in [(B, v16i8, VUPLB), (H, v8i16, VUPLHW), (F, v4i32, VUPLF)] {
        inst [<VUPH L>](x: vr128bit) -> vr128bit = zip_low([<signs L>](x), x);
        inst LOW(x: vr128bit) -> vr128bit = zip_high([<signs L>](x), x);
        inst [<VUPLH L>](x: vr128bit) -> vr128bit = zip_low(splat(0), x): V;
        inst [<VUPLL L>](x: vr128bit) -> vr128bit = zip_high(splat(0), x): V;
    }

    imm Halves(which): i32 => { which & 5 };
    inst VPDI(a: vr128bit, b: vr128bit, which: Halves) -> vr128bit = vpdi(a, b, which);
    inst VSLDB(a: vr128bit, b: vr128bit, n: LaneB) -> vr128bit = slide(a, b, n): v16i8;
    for (V, BYTES) in [(v8i16, 2), (v4i32, 4), (v4f32, 4), (v2i64, 8), (v2f64, 8)] {
        rule slide: slide(a, b, const n): V if n.fits_unsigned(4) => VSLDB(a, b, { n * BYTES });
    }
    for V in [v2i64, v2f64] {
        rule move_to_first: insert(v, extract(from: V, const i), 0): V if i.fits_unsigned(1) => VPDI(from, v, { i * 4 + 1 });
        rule move_to_second: insert(v, extract(from: V, const i), 1): V if i.fits_unsigned(1) => VPDI(v, from, i);
    }
    inst VPERM(a: vr128bit, b: vr128bit, i: vr128bit) -> vr128bit = vperm(a, b, i);
    rule permute: permute(a, b, i): v16i8 => VPERM(a, b, i);
}

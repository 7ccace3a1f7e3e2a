//! Moving vectors and their lanes. The machine numbers lanes from the highest, so operands that are
//! merged change places. Scalars come and go through the upper half.

isel_macros::patterns! { lanes:
    inst LVX(base: g8rc_nox0 = zero8, address: g8rc) -> vrrc means load<aligned>(address): v4i32;
    inst STVX(v: vrrc, base: g8rc_nox0 = zero8, address: g8rc) means store<aligned>(v: v4i32, address);
    // An access has its two halves in the other order.
    fragment swapped(v) = slide(v: v2i64, v, 1);
    inst LXVD2X(base: g8rc_nox0 = zero8, address: g8rc) -> vsrc means {
        let v = load(address);
        swapped(v)
    };
    inst STXVD2X(v: vsrc, base: g8rc_nox0 = zero8, address: g8rc) means store(swapped(v), address);
    for V in [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, f128] {
        rule load_aligned: load<aligned>(address): V => LVX(address);
        rule store_aligned: store<aligned>(v: V, address) => STVX(v, address);
        rule load_vector: load(address): V => {
            let v = LXVD2X(address);
            XXPERMDI(v, v)
        };
        rule store_vector: store(v: V, address) => STXVD2X(XXPERMDI(v, v), address);
    }

    inst XXLXORz() -> vsrc means splat(0): v4i32;
    rule zeros: splat(0): T => XXLXORz();
    imm Tiny: i32 in -16..=15;
    for (L, V) in [(B, v16i8), (H, v8i16), (W, v4i32)] {
        inst [<VSPLTIS L>](c: Tiny) -> vrrc = splat(c): V;
        rule doubled_constant: splat(const c): V if c & 1 == 0 && c.fits_signed(6) => {
            let half = [<VSPLTIS L>]({ c.signed() / 2 });
            [<VADDU L M>](half, half)
        };
    }
    rule long_ones: splat(-1): v2i64 => VSPLTISW(-1);
    rule small_longs: splat(const c): v2i64 if c.fits_signed(5) => VUPKLSW(VSPLTISW({ c }));

    inst XXPERMDI(b: vsrc, a: vsrc, halves: Int32 = 2) -> vsrc means slide(a, b, 1): v2i64;
    inst XXMRGHD as XXPERMDI(b: vsrc, a: vsrc, halves: Int32 = 0) -> vsrc means zip_high(a, b): v2i64;
    inst XXMRGLD as XXPERMDI(b: vsrc, a: vsrc, halves: Int32 = 3) -> vsrc means zip_low(a, b): v2i64;
    inst MIX_HALVES as XXPERMDI(b: vsrc, a: vsrc, halves: Int32 = 1) -> vsrc means insert(a, extract(b: v2i64, 1): i64, 1): v2i64;
    inst TO_LANE as MTVSRD(x: g8rc) -> vsfrc means bitcast(x);
    inst FROM_LANE as MFVSRD(x: vsfrc) -> g8rc means bitcast(x);
    inst MFVSRWZ(x: vsfrc) -> gprc means trunc(bitcast(x): i64);
    inst LXVDSX(base: g8rc_nox0 = zero8, address: g8rc) -> vsrc means splat(load(address): i64): v2i64;

    for (V, HALF) in [(v2i64, TO_LANE(x)), (v2f64, x as vsfrc)] {
        rule swap: slide(a, b, 1): V => XXPERMDI(b, a);
        rule upper_halves: zip_high(a, b): V => XXMRGHD(b, a);
        rule lower_halves: zip_low(a, b): V => XXMRGLD(b, a);
        rule load_twice: splat(load(address)): V => LXVDSX(address);
        rule load_first: first_lane(load(address)): V => LXVDSX(address);
        rule splat_upper: splat(extract(v: V, 1)): V => XXMRGHD(v, v);
        rule splat_lower: splat(extract(v: V, 0)): V => XXMRGLD(v, v);
        for FILL in [splat, first_lane] {
            rule fill: FILL(x): V => {
                let v = vsrc { sub_64: HALF, ..undef };
                XXMRGHD(v, v)
            };
        }
        rule mix: insert(a, extract(b: V, 1), 1): V => MIX_HALVES(b, a);
        rule mix_back: insert(b, extract(a: V, 0), 0): V => MIX_HALVES(b, a);
        rule insert_lower: insert(v, x, 0): V => XXMRGHD(v, vsrc { sub_64: HALF, ..undef });
        rule insert_upper: insert(v, x, 1): V => MIX_HALVES(vsrc { sub_64: HALF, ..undef }, v);
    }
    // A rule for `build_vector` would also take constants, which are better loaded.
    fragment TwoLanes(a, b) = insert(first_lane(a), b, 1) | insert(insert(_, a, 0), b, 1);
    rule two_longs: TwoLanes(a, b): v2i64 => XXMRGHD(vsrc { sub_64: TO_LANE(b), ..undef }, vsrc { sub_64: TO_LANE(a), ..undef });
    rule two_doubles: TwoLanes(a, b): v2f64 => XXMRGHD(vsrc { sub_64: b as vsfrc, ..undef }, vsrc { sub_64: a as vsfrc, ..undef });
    rule upper_long: extract(v: v2i64, 1) => FROM_LANE((v as vsrc).sub_64);
    rule lower_long: extract(v: v2i64, 0) => FROM_LANE(XXPERMDI(v, v).sub_64);
    rule upper_double: extract(v: v2f64, 1) => (v as vsrc).sub_64;
    rule lower_double: extract(v: v2f64, 0) => XXPERMDI(v, v).sub_64;
    combine replace_twice: insert(insert(v, _, const i), x, i): v2i64 => insert(v, x, i);
    rule as_quad: bitcast(v: v2i64): f128 => v;

    for (L, V, COUNT, HALF, BITS, MASK, PACK) in [(B, v16i8, 16, 8, 8, 0xff, VPKUHUM), (H, v8i16, 8, 4, 16, 0xffff, VPKUWUM), (W, v4i32, 4, 2, 32, 0xffff_ffff, VPKUDUM)] {
        imm [<Lane L>](i): i32 in 0..=COUNT - 1 => { -i + COUNT - 1 };
        inst [<VSPLT L>](i: [<Lane L>], v: vrrc) -> vrrc = splat(extract(v: V, i)): V;
        for FILL in [splat, first_lane] {
            rule fill_narrow: FILL(x): V => [<VSPLT L>](HALF, vsrc { sub_64: TO_LANE(anyext(x)), ..undef });
        }
        inst [<VMRGL L>](b: vrrc, a: vrrc) -> vrrc = zip_low(a, b): V;
        inst [<VMRGH L>](b: vrrc, a: vrrc) -> vrrc = zip_high(a, b): V;
        inst PACK(b: vrrc, a: vrrc) -> vrrc = unzip_even(a, b): V;
        inst [<VUPKLS L>](x: vrrc) -> vrrc = zip_low(x, sra(x, splat(BITS - 1))): V;
        inst [<VUPKHS L>](x: vrrc) -> vrrc = zip_high(x, sra(x, splat(BITS - 1))): V;

        // A narrow lane is a field of a half.
        rule lower_field: extract(v: V, const i) if i.unsigned() < HALF
            => RLDICL(FROM_LANE(XXPERMDI(v, v).sub_64), { -i.signed() * BITS & 63 }, MASK).sub_32;
        rule upper_field: extract(v: V, const i) if i.unsigned() >= HALF && i.unsigned() < COUNT
            => RLDICL(FROM_LANE((v as vsrc).sub_64), { -i.signed() * BITS & 63 }, MASK).sub_32;
        expand insert_field: insert(v, x, const i): V if i.unsigned() < COUNT => {
            let halves = bitcast(v): v2i64;
            let others = and(extract(halves, { i.unsigned() / HALF }), { !((MASK as u64) << (i.unsigned() % HALF * BITS)) });
            let field = shl(and(anyext(x), MASK), { i.unsigned() % HALF * BITS });
            bitcast(insert(halves, or(others, field): i64, { i.unsigned() / HALF }))
        };
        combine first_half: extract(bitcast(first_lane(x: i32): V): v2i64, 0): i64 => anyext(x);
        combine second_half: extract(bitcast(first_lane(_: i32): V): v2i64, 1): i64 => 0;
    }
    #[prefer(1)] {
        rule lower_word: extract(v: v4i32, 0) => MFVSRWZ(XXPERMDI(v, v).sub_64);
        rule upper_word: extract(v: v4i32, 2) => MFVSRWZ((v as vsrc).sub_64);
    }

    imm WordSlide(n): i32 in 1..=3 => { -n + 4 };
    inst XXSLDWI(b: vsrc, a: vsrc, n: WordSlide) -> vsrc = slide(a, b, n): v4i32;
    inst XXSPLTW(v: vsrc, i: LaneW) -> vsrc = splat(extract(v: v4f32, i)): v4f32;
    inst XXMRGLW(b: vsrc, a: vsrc) -> vsrc = zip_low(a, b): v4f32;
    inst XXMRGHW(b: vsrc, a: vsrc) -> vsrc = zip_high(a, b): v4f32;
    inst VMRGOW(b: vrrc, a: vrrc) -> vrrc = transpose_even(a, b): v4i32;
    inst VMRGEW(b: vrrc, a: vrrc) -> vrrc = transpose_odd(a, b): v4i32;
    for (NAME, OP) in [(VMRGOW, transpose_even), (VMRGEW, transpose_odd), (VPKUDUM, unzip_even)] {
        rule merge_singles: OP(a, b): v4f32 => NAME(b, a);
    }
    rule slide_singles: slide(a, b, const n): v4f32 => XXSLDWI(b, a, n);
    inst LFIWZX(base: g8rc_nox0 = zero8, address: g8rc) -> f8rc means bitcast(load_u32(address): i64);
    for V in [v4i32, v4f32] {
        for FILL in [splat, first_lane] {
            rule load_words: FILL(load(address)): V => XXSPLTW(vsrc { sub_64: LFIWZX(address) as vsfrc, ..undef }, 2);
        }
    }

    // A single float comes and goes through lane 3.
    inst XSCVDPSPN(x: f4rc) -> vsrc means insert(undef, x, 3): v4f32;
    inst XSCVSPDPN(v: vsrc) -> f4rc = extract(v: v4f32, 3);
    rule single: extract(v: v4f32, const i) if i.unsigned() < 3 => XSCVSPDPN(XXSLDWI(v, v, { i + 1 }));
    rule constant_singles: splat(const c): v4f32 => XXSPLTW(vsrc { sub_64: TO_LANE(g8rc { sub_32: const { c }, ..undef }), ..undef }, 2);
    for FILL in [splat, first_lane] {
        rule fill_singles: FILL(x): v4f32 => XXSPLTW(XSCVDPSPN(x), 3);
    }
    rule insert_first_single: insert(v, x, 0): v4f32 => XXSLDWI(XXSLDWI(v, v, 1), XSCVDPSPN(x), 3);
    rule insert_last_single: insert(v, x, 3): v4f32 => {
        let turned = XXSLDWI(v, XSCVDPSPN(x), 3);
        XXSLDWI(turned, turned, 1)
    };
    for I in [1, 2] {
        rule insert_single: insert(v, x, I): v4f32 => {
            let turned = XXSLDWI(XXSLDWI(v, v, I + 1), XSCVDPSPN(x), 3);
            XXSLDWI(turned, turned, 4 - I)
        };
    }
    fragment two_singles(a, b) = insert(first_lane(a), b, 1): v4f32;
    rule two_singles: two_singles(a, b) => {
        let upper = XXMRGHW(XSCVDPSPN(b), XSCVDPSPN(a));
        XXMRGHD(upper, upper)
    };
    rule four_singles: insert(insert(two_singles(a, b), c, 2), d, 3)
        => XXMRGHD(XXMRGHW(XSCVDPSPN(d), XSCVDPSPN(c)), XXMRGHW(XSCVDPSPN(b), XSCVDPSPN(a)));

    imm Slide(n): i32 in 1..=15 => { -n + 16 };
    inst VSLDOI(b: vrrc, a: vrrc, n: Slide) -> vrrc = slide(a, b, n): v16i8;
    rule slide_halves: slide(a, b, const n): v8i16 if n.fits_unsigned(3) => VSLDOI(b, a, { n * 2 });
    // The complement of constant indices costs nothing.
    op permute_backwards(a: v16i8, b: v16i8, i: v16i8) -> v16i8 means permute(a, b, and(inverse(i), splat(31)));
    inst VPERM(b: vrrc, a: vrrc, i: vrrc) -> vrrc = permute_backwards(a, b, i);
    expand permute: permute(a, b, i): v16i8 => permute_backwards(a, b, inverse(i));
}

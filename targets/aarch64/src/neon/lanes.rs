//! Moving lanes: into and out of vectors, and between them.

use isel_core::encode::Operand;

/// Says which lane is meant, and with its lowest set bit how wide lanes are.
fn lane(index: Operand, bits: i64) -> i64 {
    (2 * index.value() + 1) * bits / 8
}

isel_macros::patterns! { lanes: #[feature(neon)] {
    codes Permute { UZP1 = 1, TRN1 = 2, ZIP1 = 3, UZP2 = 5, TRN2 = 6, ZIP2 = 7 }
    format CopyLane(q, op, lane, how, d, n) = [0b0, q: 1, op: 1, 0b01110000, lane: 5, 0b0, how: 4, 0b1, n: 5, d: 5];
    format LaneToScalar(lane, d, n) = [0b01011110000, lane: 5, 0b000001, n: 5, d: 5];
    format Slide(q, d, n, m, bytes) = [0b0, q: 1, 0b101110000, m: 5, 0b0, bytes: 4, 0b0, n: 5, d: 5];
    format Permute(kind, d, n, m) = [0b0, kind[8], 0b001110, kind[5..7], 0b0, m: 5, 0b0, kind[0..3], 0b10, n: 5, d: 5];
    format LoadToAll(shape, t, n) = [0b0, shape[8], 0b0011010_1_0_00000_110_0, shape[5..7], n: 5, t: 5];
    // `place` is the lane's offset in bytes, and 1 more for 64 bits.
    format MoveLane(loads, size, place, t, n) = [0b0, place[3], 0b0011010, loads: 1, 0b0_00000, size: 2, 0b0, place[0..3], n: 5, t: 5];

    for COUNT in [2, 4, 8, 16] {
        imm [<Lane COUNT>]: i32 in 0..=COUNT - 1;
    }

    // Instructions on a lane take the whole register, also for a vector in its lower half.
    for (BITS, HALF, WHOLE, GPR, LANE) in [
        (8, v8i8, v16i8, gpr32, Lane16), (16, v4i16, v8i16, gpr32, Lane8),
        (32, v2i32, v4i32, gpr32, Lane4), (64, v1i64, v2i64, gpr64, Lane2),
    ] {
        inst [<UMOVvi BITS>](v: fpr128, i: LANE) -> GPR = extract(v: WHOLE, i)
            encodes CopyLane({ BITS == 64 }, 0, { lane(i, BITS) }, 7, d, v);
        inst [<INSvi BITS gpr>](v: fpr128, i: LANE, x: GPR) -> tied v = insert(v, x, i): WHOLE
            encodes CopyLane(1, 0, { lane(i, BITS) }, 3, v, x);
        inst [<INSvi BITS lane>](v: fpr128, i: LANE, from: fpr128, j: LANE) -> tied v
            = insert(v, extract(from: WHOLE, j), i): WHOLE
            encodes CopyLane(1, 1, { lane(i, BITS) }, { j.value() * BITS / 8 }, v, from);
        inst [<DUP WHOLE gpr>](x: GPR) -> fpr128 = splat(x): WHOLE encodes CopyLane(1, 0, { BITS / 8 }, 1, d, x);
        inst [<DUP WHOLE lane>](v: fpr128, i: LANE) -> fpr128 = splat(extract(v: WHOLE, i)): WHOLE
            encodes CopyLane(1, 0, { lane(i, BITS) }, 0, d, v);
        rule extract_from_half: extract(v: HALF, const i) => [<UMOVvi BITS>](fpr128 { dsub: v, ..undef }, i);
        rule insert_in_half: insert(v, x, const i): HALF => [<INSvi BITS gpr>](fpr128 { dsub: v, ..undef }, i, x).dsub;
        rule splat_lane: splat(extract(v: HALF, const i)): WHOLE => [<DUP WHOLE lane>](fpr128 { dsub: v, ..undef }, i);
    }
    for (BITS, HALF, WHOLE, LANE) in [(8, v8i8, v16i8, Lane16), (16, v4i16, v8i16, Lane8), (32, v2i32, v4i32, Lane4)] {
        inst [<DUP HALF gpr>](x: gpr32) -> fpr64 = splat(x): HALF encodes CopyLane(0, 0, { BITS / 8 }, 1, d, x);
        inst [<DUP HALF lane>](v: fpr128, i: LANE) -> fpr64 = splat(extract(v: WHOLE, i)): HALF
            encodes CopyLane(0, 0, { lane(i, BITS) }, 0, d, v);
        rule splat_lane_in_half: splat(extract(v: HALF, const i)): HALF => [<DUP HALF lane>](fpr128 { dsub: v, ..undef }, i);
        rule first_lane: first_lane(x): HALF => fpr64 { ssub: FMOVWSr(x), ..undef };
        rule first_lane_of_whole: first_lane(x): WHOLE => fpr128 { ssub: FMOVWSr(x), ..undef };
    }
    rule splat_long: splat(x): v1i64 => FMOVXDr(x);
    rule first_long: first_lane(x): v1i64 => FMOVXDr(x);
    rule first_long_of_whole: first_lane(x): v2i64 => fpr128 { dsub: FMOVXDr(x), ..undef };
    inst SMOVvi8to32(v: fpr128, i: Lane16) -> gpr32 = sxtb(extract(v: v16i8, i)) encodes CopyLane(0, 0, { lane(i, 8) }, 5, d, v);
    inst SMOVvi16to32(v: fpr128, i: Lane8) -> gpr32 = sxth(extract(v: v8i16, i)) encodes CopyLane(0, 0, { lane(i, 16) }, 5, d, v);
    #[priority(1)]
    inst SMOVvi32to64(v: fpr128, i: Lane4) -> gpr64 = sext(extract(v: v4i32, i)) encodes CopyLane(1, 0, { lane(i, 32) }, 5, d, v);

    // A float is lane 0 of its register, which the core reads and sets up without an instruction.
    for (BITS, WHOLE, INTS, FPR, PART, LANE) in [
        (16, v8f16, v8i16, fpr16, hsub, Lane8), (32, v4f32, v4i32, fpr32, ssub, Lane4), (64, v2f64, v2i64, fpr64, dsub, Lane2),
    ] {
        inst [<DUPi BITS>](v: fpr128, i: LANE) -> FPR means extract(v: WHOLE, i) encodes LaneToScalar({ lane(i, BITS) }, d, v);
        rule extract_float: extract(v: WHOLE, const i) if i != 0 => [<DUPi BITS>](v, i);
        rule insert_float: insert(v, x, const i): WHOLE => [<INSvi BITS lane>](v, i, fpr128 { PART: x, ..undef }, 0);
        rule move_float: insert(v, extract(from: WHOLE, const j), const i): WHOLE => [<INSvi BITS lane>](v, i, from, j);
        rule splat_float: splat(x): WHOLE => [<DUP INTS lane>](fpr128 { PART: x, ..undef }, 0);
        rule splat_float_lane: splat(extract(v: WHOLE, const i)): WHOLE => [<DUP INTS lane>](v, i);
    }
    for (BITS, HALF, INTS, PART) in [(16, v4f16, v4i16, hsub), (32, v2f32, v2i32, ssub)] {
        rule extract_float_from_half: extract(v: HALF, const i) if i != 0 => [<DUPi BITS>](fpr128 { dsub: v, ..undef }, i);
        rule insert_float_in_half: insert(v, x, const i): HALF
            => [<INSvi BITS lane>](fpr128 { dsub: v, ..undef }, i, fpr128 { PART: x, ..undef }, 0).dsub;
        rule splat_float_in_half: splat(x): HALF => [<DUP INTS lane>](fpr128 { PART: x, ..undef }, 0);
    }

    for (CLASS, UNITS, SHAPES) in [
        (fpr64, v8i8, [(v8i8, 1, 7), (v4i16, 2, 3), (v2i32, 4, 1), (v4f16, 2, 3), (v2f32, 4, 1)]),
        (fpr128, v16i8, [(v16i8, 1, 15), (v8i16, 2, 7), (v4i32, 4, 3), (v2i64, 8, 1), (v8f16, 2, 7), (v4f32, 4, 3), (v2f64, 8, 1)]),
    ] {
        for (V, BYTES, LAST) in SHAPES {
            imm [<Slide V>](n): i32 in 1..=LAST => { n * BYTES };
            inst [<EXT V>] as [<EXT UNITS>](a: CLASS, b: CLASS, n: [<Slide V>]) -> CLASS = slide(a, b, n): V
                encodes Slide(Whole.CLASS, d, a, b, n);
        }
    }
    for WHOLE in [v16i8, v8i16, v4i32, v2i64, v8f16, v4f32, v2f64] {
        rule high_half: high_half(v: WHOLE) => EXTv2i64(v, v, 1).dsub;
        rule concat: concat(a, b): WHOLE => INSvi64lane(fpr128 { dsub: a, ..undef }, 1, fpr128 { dsub: b, ..undef }, 0);
    }

    for (NAME, OP) in [
        (ZIP1, zip_low), (ZIP2, zip_high), (UZP1, unzip_even), (UZP2, unzip_odd), (TRN1, transpose_even), (TRN2, transpose_odd),
    ] {
        for (V, CLASS) in [
            (v8i8, fpr64), (v4i16, fpr64), (v2i32, fpr64), (v16i8, fpr128), (v8i16, fpr128), (v4i32, fpr128), (v2i64, fpr128),
        ] {
            inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): V encodes Permute(Shape.V + Permute.NAME, d, a, b);
        }
        for (V, INTS) in [(v4f16, v4i16), (v8f16, v8i16), (v2f32, v2i32), (v4f32, v4i32), (v2f64, v2i64)] {
            rule merge_floats: OP(a, b): V => [<NAME INTS>](a, b);
        }
    }

    for (V, CLASS, UNIT, UNITS) in [(v4i16, fpr64, 16, v8i8), (v8i16, fpr128, 16, v16i8), (v2i32, fpr64, 32, v8i8), (v4i32, fpr128, 32, v16i8), (v2i64, fpr128, 64, v16i8)] {
        inst [<REV UNIT UNITS>](x: CLASS) -> CLASS = bswap(x): V encodes TwoMisc(Shape.UNITS + Misc.[<REV UNIT>], d, x);
    }

    // Lanes and memory. Lane 0 has the scalar instructions' offsets.
    for (K, BYTES, PART, LOAD, STORE, HALF, WHOLE) in [(H, 2, hsub, load16, store_16, v4i16, v8i16), (S, 4, ssub, load, store, v2i32, v4i32)] {
        fragment [<Near BYTES>](base, offset) = add(base, const offset) | [<Plain BYTES>](base, offset);
        for (V, CLASS) in [(HALF, fpr64), (WHOLE, fpr128)] {
            rule load_first: first_lane(LOAD([<Near BYTES>](base, offset))): V => CLASS { PART: [<LDR K ui>](base, offset), ..undef };
            #[priority(1)]
            rule store_first: STORE(extract(v: V, 0), [<Near BYTES>](base, offset)) => [<STR K ui>](v.PART, base, offset);
        }
    }
    for (BITS, HALF, WHOLE, SHAPE, LANE, LOAD, STORE) in [
        (8, v8i8, v16i8, v16b, Lane16, load8, store_8), (16, v4i16, v8i16, v8h, Lane8, load16, store_16),
        (32, v2i32, v4i32, v4s, Lane4, load, store), (64, v1i64, v2i64, v2d, Lane2, load, store),
    ] {
        inst [<LD1R SHAPE>](address: gpr64sp) -> fpr128 = splat(LOAD(address)): WHOLE encodes LoadToAll(Shape.SHAPE, d, address);
        rule load_to_half: splat(LOAD(address)): HALF => [<LD1R SHAPE>](address).dsub;
        inst [<ST1i BITS>](v: fpr128, i: LANE, address: gpr64sp) means STORE(extract(v: WHOLE, i), address)
            encodes MoveLane(0, { i64::min(BITS / 16, 2) }, { i.value() * BITS / 8 + BITS / 64 }, v, address);
        rule store_lane: STORE(extract(v: WHOLE, const i), address) => [<ST1i BITS>](v, i, address);
        inst [<LD1i BITS>](v: fpr128, i: LANE, address: gpr64sp) -> tied v = insert(v, LOAD(address), i): WHOLE
            encodes MoveLane(1, { i64::min(BITS / 16, 2) }, { i.value() * BITS / 8 + BITS / 64 }, v, address);
    }

    // These keep a lane in its register.
    for (BITS, INTS, FLOAT, PART) in [(32, v4i32, f32, ssub), (64, v2i64, f64, dsub)] {
        rule lane_as_float: bitcast(extract(v: INTS, const i)): FLOAT if i != 0 => [<DUPi BITS>](v, i);
        rule first_lane_as_float: bitcast(extract(v: INTS, 0)): FLOAT => v.PART;
        rule float_as_lane: insert(v, bitcast(x: FLOAT), const i): INTS => [<INSvi BITS lane>](v, i, fpr128 { PART: x, ..undef }, 0);
        rule lane_to_front: first_lane(extract(v: INTS, const i)): INTS if i != 0 => fpr128 { PART: [<DUPi BITS>](v, i), ..undef };
        rule front_lane: first_lane(extract(v: INTS, 0)): INTS => v;
    }
    #[priority(1)]
    rule signed_word_of_half: sext(extract(v: v2i32, const i)) => SMOVvi32to64(fpr128 { dsub: v, ..undef }, i);
    for (BITS, HALF, EXTEND) in [(8, v8i8, sxtb), (16, v4i16, sxth)] {
        rule signed_lane_of_half: EXTEND(extract(v: HALF, const i)) => [<SMOVvi BITS to32>](fpr128 { dsub: v, ..undef }, i);
    }
}}

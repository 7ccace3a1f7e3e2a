//! NEON's integer arithmetic and its moves of lanes. Its float arithmetic flushes tiny numbers to
//! zero, so floats are computed lane by lane.

isel_macros::patterns! { neon: #[feature(neon)] #[ends("14, $noreg")] {
    fragment vnot(x) = xor(x, splat(-1));
    fragment vneg(x) = sub(splat(0), x);

    rule as_vector: bitcast(x: f64): v2i32 => x;
    rule as_double: bitcast(x: v2i32): f64 => x;

    imm Byte(c): i32 in -128..=127 => { c & 255 | 0xe00 };
    imm HalfByte(c): i32 in 0..=255 => { c | 0x800 };
    imm WordByte: i32 in 0..=255;
    for BITS in [8, 16, 32] {
        imm [<Amount BITS>]: i32 in 1..=BITS - 1;
    }
    for COUNT in [2, 4, 8] {
        imm [<Lane COUNT>]: i32 in 0..=COUNT - 1;
    }

    for (R, CLASS, BYTES, HALVES, WORDS) in [(d, dpr, v8i8, v4i16, v2i32), (q, qpr, v16i8, v8i16, v4i32)] {
        inst [<VLD1 R 8>](address: gprnopc, alignment: Int32 = 0) -> CLASS means load(address): BYTES;
        inst [<VST1 R 8>](address: gprnopc, alignment: Int32 = 0, v: CLASS) means store(v: BYTES, address);

        inst [<VMOV BYTES>](c: Byte) -> CLASS = splat(c): BYTES;
        inst [<VMOV HALVES>](c: HalfByte) -> CLASS = splat(c): HALVES;
        inst [<VMOV WORDS>](c: WordByte) -> CLASS = splat(c): WORDS;
        for V in [HALVES, WORDS] {
            rule ones: splat(-1): V => [<VMOV BYTES>](-1);
        }

        for (NAME, OP) in [(VAND, and), (VORR, or), (VEOR, xor)] {
            inst [<NAME R>](a: CLASS, b: CLASS) -> CLASS = OP(a, b);
        }
        inst [<VMVN R>](v: CLASS) -> CLASS means vnot(v): BYTES;
        inst [<VBIC R>](a: CLASS, b: CLASS) -> CLASS means and(a, vnot(b)): BYTES;
        inst [<VORN R>](a: CLASS, b: CLASS) -> CLASS means or(a, vnot(b)): BYTES;
        inst [<VCNT R>](v: CLASS) -> CLASS = ctpop(v): BYTES;
        inst [<VBSP R>](mask: CLASS, a: CLASS, b: CLASS) -> CLASS means blend(mask, a, b): BYTES;

        for (V, BITS) in [(BYTES, 8), (HALVES, 16), (WORDS, 32)] {
            rule blend: blend(mask, a, b): V => [<VBSP R>](mask, a, b);
            rule invert: vnot(v): V => [<VMVN R>](v);
            rule and_not: and(a, vnot(b)): V => [<VBIC R>](a, b);
            rule or_not: or(a, vnot(b)): V => [<VORN R>](a, b);
            inst [<VNEGs BITS R>](v: CLASS) -> CLASS = vneg(v): V;
            inst [<VABS V>](v: CLASS) -> CLASS = abs(v): V;
            inst [<VCLZ V>](v: CLASS) -> CLASS = ctlz(v): V;
            inst [<VMLA V>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = add(sum, mul(a, b)): V;
            inst [<VMLS V>](rest: CLASS, a: CLASS, b: CLASS) -> tied rest = sub(rest, mul(a, b)): V;
            inst [<VTST V>](a: CLASS, b: CLASS) -> CLASS = icmp_mask<ne>(and(a: V, b), splat(0));
            for (SIGN, SHIFT) in [(u, srl), (s, sra)] {
                inst [<VSRA SIGN V>](sum: CLASS, v: CLASS, n: [<Amount BITS>]) -> tied sum = add(sum, SHIFT(v, splat(n))): V;
            }
            inst [<VTRN R BITS>](a: CLASS, b: CLASS) -> (tied a, tied b) = (transpose_even(a, b): V, transpose_odd(a, b): V);
            inst [<VDUP BITS R>](x: gprnopc) -> CLASS = splat(x): V;
            for (NAME, OP) in [(VMUL, mul), (VMINs, smin), (VMAXs, smax), (VMINu, umin), (VMAXu, umax)] {
                inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): V;
            }
            for (NAME, COND) in [(VCEQ, eq), (VCGTs, sgt), (VCGEs, sge), (VCGTu, ugt), (VCGEu, uge)] {
                inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = icmp_mask<COND>(a: V, b);
            }
            for (NAME, SHIFT) in [(VSHLi, shl), (VSHRu, srl), (VSHRs, sra)] {
                inst [<NAME V>](v: CLASS, n: [<Amount BITS>]) -> CLASS = SHIFT(v, splat(n)): V;
            }
            inst [<VEXT R BITS>](a: CLASS, b: CLASS, n: [<Slide R BITS>]) -> CLASS = slide(a, b, n): V;
        }
    }
    for (R, BITS, LAST) in [(d, 8, 7), (d, 16, 3), (d, 32, 1), (q, 8, 15), (q, 16, 7), (q, 32, 3)] {
        imm [<Slide R BITS>]: i32 in 1..=LAST;
    }
    for (R, TYPES) in [(d, [v8i8, v4i16, v2i32, v1i64, v2f32]), (q, [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64])] {
        for V in TYPES {
            rule load_vector: load(address): V => [<VLD1 R 8>](address);
            rule store_vector: store(v: V, address) => [<VST1 R 8>](address, v);
        }
    }

    for (V, CLASS, ZERO) in [
        (v8i8, dpr, VMOVv2i32), (v4i16, dpr, VMOVv2i32), (v2i32, dpr, VMOVv2i32), (v1i64, dpr, VMOVv2i32),
        (v16i8, qpr, VMOVv4i32), (v8i16, qpr, VMOVv4i32), (v4i32, qpr, VMOVv4i32), (v2i64, qpr, VMOVv4i32),
    ] {
        inst [<VADD V>](a: CLASS, b: CLASS) -> CLASS = add(a, b): V;
        inst [<VSUB V>](a: CLASS, b: CLASS) -> CLASS = sub(a, b): V;
        for (NAME, OP) in [(VQADDu, uadd_sat), (VQSUBu, usub_sat), (VQADDs, sadd_sat), (VQSUBs, ssub_sat)] {
            inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): V;
        }
        // A negative amount shifts to the right.
        inst [<VSHLu V>](v: CLASS, n: CLASS) -> CLASS = shl(v, n): V;
        for (SIGN, SHIFT) in [(u, srl), (s, sra)] {
            inst [<VSHL_ SHIFT V>] as [<VSHL SIGN V>](v: CLASS, n: CLASS) -> CLASS means SHIFT(v, sub(xor(n, n), n)): V;
            rule shift_right: SHIFT(v, n): V => [<VSHL_ SHIFT V>](v, [<VSUB V>](ZERO(0), n));
        }
    }

    for (NARROW, WIDE) in [(v8i8, v8i16), (v4i16, v4i32), (v2i32, v2i64)] {
        inst [<VMOVN NARROW>](v: qpr) -> dpr = trunc(v: WIDE): NARROW;
        for (SIGN, EXTEND) in [(u, zext), (s, sext)] {
            inst [<VMOVL SIGN WIDE>](v: dpr) -> qpr = EXTEND(v: NARROW): WIDE;
            inst [<VMULL SIGN WIDE>](a: dpr, b: dpr) -> qpr = mul(EXTEND(a: NARROW), EXTEND(b: NARROW)): WIDE;
            for (NAME, ACCUMULATE, OP) in [(VADD, VMLAL, add), (VSUB, VMLSL, sub)] {
                inst [<NAME L SIGN WIDE>](a: dpr, b: dpr) -> qpr = OP(EXTEND(a: NARROW), EXTEND(b: NARROW)): WIDE;
                inst [<NAME W SIGN WIDE>](a: qpr, b: dpr) -> qpr = OP(a, EXTEND(b: NARROW)): WIDE;
                inst [<ACCUMULATE SIGN WIDE>](sum: qpr, a: dpr, b: dpr) -> tied sum = OP(sum, mul(EXTEND(a: NARROW), EXTEND(b: NARROW))): WIDE;
            }
        }
    }

    for (GET, BITS, HALF, WHOLE, COUNT) in [(u8, 8, v8i8, v16i8, 8), (u16, 16, v4i16, v8i16, 4), (i32, 32, v2i32, v4i32, 2)] {
        inst [<VGETLN GET>](v: dpr, i: [<Lane COUNT>]) -> gprnopc = extract(v: HALF, i);
        inst [<VSETLNi BITS>](v: dpr, x: gprnopc, i: [<Lane COUNT>]) -> tied v = insert(v, x, i): HALF;
        for (PART, FIRST) in [(dsub_0, 0), (dsub_1, COUNT)] {
            rule extract_from_half: extract(v: WHOLE, const i) => [<VGETLN GET>](v.PART, { i - FIRST });
            rule insert_in_half: insert(v, x, const i): WHOLE => qpr { PART: [<VSETLNi BITS>](v.PART, x, { i - FIRST }), ..v };
        }
    }
    rule two_words: build_vector(low, high): v2i32 => VMOVDRR(low, high) as dpr;

    // A single float is a subregister of the first sixteen double ones.
    for (LANE, PART) in [(0, ssub_0), (1, ssub_1)] {
        rule extract_float: extract(v: v2f32, LANE) => (v as dpr_vfp2).PART;
        for (FIRST, HALF) in [(0, dsub_0), (2, dsub_1)] {
            rule extract_float_from_half: extract(v: v4f32, FIRST + LANE) => (v.HALF as dpr_vfp2).PART;
        }
    }
    rule two_floats: build_vector(a, b): v2f32 => dpr_vfp2 { ssub_0: a, ssub_1: b } as dpr;
    rule four_floats: build_vector(a, b, c, d): v4f32
        => qpr { dsub_0: dpr_vfp2 { ssub_0: a, ssub_1: b }, dsub_1: dpr_vfp2 { ssub_0: c, ssub_1: d } };

    for (R, BITS, V, CLASS) in [(d, 8, v8i8, dpr), (d, 16, v4i16, dpr), (q, 8, v16i8, qpr), (q, 16, v8i16, qpr), (q, 32, v4i32, qpr)] {
        inst [<VZIP R BITS>](a: CLASS, b: CLASS) -> (tied a, tied b) = (zip_low(a, b): V, zip_high(a, b): V);
        inst [<VUZP R BITS>](a: CLASS, b: CLASS) -> (tied a, tied b) = (unzip_even(a, b): V, unzip_odd(a, b): V);
    }
    inst VZIPd32 as VTRNd32(a: dpr, b: dpr) -> (tied a, tied b) = (zip_low(a, b): v2i32, zip_high(a, b): v2i32);
}}

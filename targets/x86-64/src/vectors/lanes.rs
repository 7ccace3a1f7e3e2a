//! Scalars into and out of lanes, and the halves of 256 bits.

use crate::formats::vector;
use isel_core::encode::Part;

isel_macros::patterns! { lanes:
    codes FirstLane {
        MOVDI2PDIrr = 0x66_0f_6e, MOVPDI2DIrr = 0x66_0f_7e, MOVDI2PDIrm = 0x66_0f_6e, MOVPDI2DImr = 0x66_0f_7e,
        MOV64toPQIrr = 0x66_48_0f_6e, MOVPQIto64rr = 0x66_48_0f_7e, MOVQI2PQIrm = 0xf3_0f_7e, MOVPQI2QImr = 0x66_0f_d6,
    }
    codes Insert { B = 0x66_0f_3a_20, W = 0x66_0f_c4, D = 0x66_0f_3a_22, Q = 0x66_48_0f_3a_22 }
    codes Extract { B = 0x66_0f_3a_14, W = 0x66_0f_3a_15, D = 0x66_0f_3a_16, Q = 0x66_48_0f_3a_16 }
    codes Broadcast {
        B = 0x66_0f_38_78, W = 0x66_0f_38_79, D = 0x66_0f_38_58, Q = 0x66_0f_38_59,
        VBROADCASTSSrm = 0x66_0f_38_18, VBROADCASTSSYrm = 0x66_0f_38_18, VBROADCASTSDYrm = 0x66_0f_38_19, VMOVDDUPrm = 0xf2_0f_12,
    }
    // SSE2 has a form of its own for 16 bits, with the registers the other way round.
    format ToWord(opcode, d, v) = {
        match opcode.value() {
            0x66_0f_3a_15 => vector(out, 0x66_0f_c5, *d, Part::ABSENT, v),
            opcode => vector(out, opcode, *v, Part::ABSENT, d),
        }
    };

    for COUNT in [2, 4, 8, 16] {
        imm [<Lane COUNT>]: i32 in 0..=COUNT - 1;
    }
    imm FloatPlace(lane): i32 in 0..=3 => { lane << 4 };

    for (V, FEATURE, RESULT) in [(V, avx, vr128), ("", sse2, tied a)] {
        #[feature(FEATURE)] {
            for (INTS, GPR, WHOLE, INTO, FROM, LOAD, STORE) in [
                (v4i32, gr32, gr64, MOVDI2PDIrr, MOVPDI2DIrr, MOVDI2PDIrm, MOVPDI2DImr),
                (v2i64, gr64, gr64, MOV64toPQIrr, MOVPQIto64rr, MOVQI2PQIrm, MOVPQI2QImr),
            ] {
                inst [<V INTO>](x: GPR) -> vr128 = insert(splat(0), x, 0): INTS encodes Sse(FirstLane.INTO, d, noreg, x);
                inst [<V LOAD>](m: Memory) -> vr128 = insert(splat(0), load(m), 0): INTS encodes Sse(FirstLane.LOAD, d, noreg, m);
                rule first_lane: first_lane(x): INTS => [<V INTO>](x);
                rule load_first: first_lane(load(m)): INTS => [<V LOAD>](m);
                #[zeroes(WHOLE)]
                inst [<V FROM>](v: vr128) -> GPR = extract(v: INTS, 0) encodes Sse(FirstLane.FROM, v, noreg, d);
                inst [<V STORE>](m: Memory, v: vr128) = store(extract(v: INTS, 0), m) encodes Sse(FirstLane.STORE, v, noreg, m);
            }
            for INTS in [v16i8, v8i16] {
                rule first_narrow_lane: first_lane(x): INTS => [<V MOVDI2PDIrr>](anyext(x));
            }

            for (L, INTS, T, LANE, PART, NEEDS, LOAD) in [
                (B, v16i8, i8, Lane16, sub_8bit, sse41, load8), (W, v8i16, i16, Lane8, sub_16bit, sse2, load16),
            ] {
                #[feature(NEEDS)] {
                    inst [<V PINSR L rri>](a: vr128, x: gr32, i: LANE) -> RESULT means insert(a, trunc(x): T, i): INTS
                        encodes [Sse(Insert.L, d, a, x), Byte(i)];
                    inst [<V PINSR L rmi>](a: vr128, m: Memory, i: LANE) -> RESULT = insert(a, LOAD(m), i): INTS
                        encodes [Sse(Insert.L, d, a, m), Byte(i)];
                    rule insert_narrow: insert(a, x, const i): INTS => [<V PINSR L rri>](a, anyext(x), i);
                    #[zeroes(gr64)]
                    inst [<V PEXTR L rri>](v: vr128, i: LANE) -> gr32 = zext(extract(v: INTS, i): T)
                        encodes [ToWord(Extract.L, d, v), Byte(i)];
                    rule extract_narrow: extract(v: INTS, const i) => [<V PEXTR L rri>](v, i).PART;
                }
                #[feature(sse41)]
                inst [<V PEXTR L mri>](m: Memory, v: vr128, i: LANE) = store(extract(v: INTS, i), m)
                    encodes [Sse(Extract.L, v, noreg, m), Byte(i)];
            }
            #[feature(sse41)] {
                for (L, INTS, GPR, LANE) in [(D, v4i32, gr32, Lane4), (Q, v2i64, gr64, Lane2)] {
                    #[prefer(-1)] {
                        inst [<V PINSR L rri>](a: vr128, x: GPR, i: LANE) -> RESULT = insert(a, x, i): INTS
                            encodes [Sse(Insert.L, d, a, x), Byte(i)];
                        inst [<V PINSR L rmi>](a: vr128, m: Memory, i: LANE) -> RESULT = insert(a, load(m), i): INTS
                            encodes [Sse(Insert.L, d, a, m), Byte(i)];
                        #[zeroes(gr64)]
                        inst [<V PEXTR L rri>](v: vr128, i: LANE) -> GPR = extract(v: INTS, i)
                            encodes [ToWord(Extract.L, d, v), Byte(i)];
                        inst [<V PEXTR L mri>](m: Memory, v: vr128, i: LANE) = store(extract(v: INTS, i), m)
                            encodes [Sse(Extract.L, v, noreg, m), Byte(i)];
                    }
                }
                inst [<V INSERTPSrri>](a: vr128, b: vr128, i: FloatPlace) -> RESULT means insert(a, extract(b: v4f32, 0), i): v4f32
                    encodes [Sse(0x66_0f_3a_21, d, a, b), Byte(i)];
                rule insert_float: insert(a, x, const i): v4f32 => [<V INSERTPSrri>](a, WIDEN_SS(x), i);
            }
            #[prefer(-2)] {
                rule extract_float: extract(v: v4f32, const i) if i.fits_unsigned(2) => NARROW_SS([<V PSHUFDri>](v, i));
                rule extract_double: extract(v: v2f64, 1) => NARROW_SD([<V PUNPCKHQDQrr>](v, v));
            }
        }
    }
    // SSE2 moves the lane to the first place, or takes a byte with its neighbour.
    #[feature(sse2)] #[prefer(-2)] {
        rule extract_word: extract(v: v4i32, const i) if i.fits_unsigned(2) => MOVPDI2DIrr(PSHUFDri(v, i));
        rule extract_long: extract(v: v2i64, 1) => MOVPQIto64rr(PSHUFDri(v, 0xee));
        expand extract_byte: extract(v: v16i8, const i) if i.fits_unsigned(4)
            => trunc(srl(zext(extract(bitcast(v): v8i16, { i >> 1 }): i16): i32, { (i & 1) << 3 }));
    }

    #[feature(avx2)] {
        for (L, SHORT, LONG, LOAD) in [
            (B, v16i8, v32i8, load8), (W, v8i16, v16i16, load16), (D, v4i32, v8i32, load), (Q, v2i64, v4i64, load),
        ] {
            for (Y, VR, INTS) in [("", vr128, SHORT), (Y, vr256, LONG)] {
                inst [<VPBROADCAST L Y rm>](m: Memory) -> VR = splat(LOAD(m)): INTS encodes Sse(Broadcast.L, d, noreg, m);
                inst [<VPBROADCAST L Y rr>](v: vr128) -> VR = splat(extract(v: SHORT, 0)): INTS
                    encodes Sse(Broadcast.L, d, noreg, v);
                rule splat: splat(x): INTS => [<VPBROADCAST L Y rr>](first_lane(x): SHORT);
            }
            rule splat_first: splat_first(v): SHORT => [<VPBROADCAST L rr>](v);
            rule splat_first_of_long: splat_first(v): LONG => [<VPBROADCAST L Yrr>](v.sub_xmm);
        }
        rule splat_float: splat(x): v4f32 => VPBROADCASTDrr(WIDEN_SS(x));
        rule splat_float_in_long: splat(x): v8f32 => VPBROADCASTDYrr(WIDEN_SS(x));
        rule splat_double_in_long: splat(x): v4f64 => VPBROADCASTQYrr(WIDEN_SD(x));
    }
    #[feature(avx)] {
        for (NAME, VR, INTS, FLOATS) in [
            (VBROADCASTSSrm, vr128, v4i32, v4f32), (VMOVDDUPrm, vr128, v2i64, v2f64),
            (VBROADCASTSSYrm, vr256, v8i32, v8f32), (VBROADCASTSDYrm, vr256, v4i64, v4f64),
        ] {
            inst NAME(m: Memory) -> VR = splat(load(m)): FLOATS encodes Sse(Broadcast.NAME, d, noreg, m);
            rule splat_from_memory: splat(load(m)): INTS => NAME(m);
        }
    }
    for (V, FEATURE) in [(V, avx), ("", sse2)] {
        #[feature(FEATURE)] {
            rule spread_byte: splat(x): v16i8 => {
                let first = first_lane(x): v16i8;
                [<V PSHUFDri>]([<V PSHUFLWri>]([<V PUNPCKLBWrr>](first, first), 0xe400), 0)
            };
            rule spread_half: splat(x): v8i16 => [<V PSHUFDri>]([<V PSHUFLWri>](first_lane(x): v8i16, 0xe400), 0);
            for (ALL, SELECTORS) in [(v4i32, 0), (v4f32, 0), (v2i64, 0x44), (v2f64, 0x44)] {
                rule spread: splat(x): ALL => [<V PSHUFDri>](first_lane(x): ALL, SELECTORS);
            }
        }
    }

    inst VINSERTF128rri(a: vr256, b: vr128, half: Imm32 = 1) -> vr256 means concat(low_half(a: v8i32), b)
        encodes [Sse(0x66_0f_3a_18, d, a, b), Byte(half)];
    inst VINSERTF128rmi(a: vr256, m: Memory, half: Imm32 = 1) -> vr256 means concat(low_half(a: v8i32), load(m))
        encodes [Sse(0x66_0f_3a_18, d, a, m), Byte(half)];
    inst VEXTRACTF128rri(v: vr256, half: Imm32 = 1) -> vr128 means high_half(v: v8i32)
        encodes [Sse(0x66_0f_3a_19, v, noreg, d), Byte(half)];
    inst VEXTRACTF128mri(m: Memory, v: vr256, half: Imm32 = 1) means store(high_half(v: v8i32), m)
        encodes [Sse(0x66_0f_3a_19, v, noreg, m), Byte(half)];
    inst HIGH_HALVES as VPERM2F128rri(a: vr256, b: vr256, halves: Imm32 = 0x31) -> vr256
        means concat(high_half(a: v8i32), high_half(b: v8i32)) encodes [Sse(0x66_0f_3a_06, d, a, b), Byte(halves)];
    inst MIDDLE_HALVES as VPERM2F128rri(a: vr256, b: vr256, halves: Imm32 = 0x21) -> vr256
        means concat(high_half(a: v8i32), low_half(b: v8i32)) encodes [Sse(0x66_0f_3a_06, d, a, b), Byte(halves)];
    for (SHORT, LONG) in [(v16i8, v32i8), (v8i16, v16i16), (v4i32, v8i32), (v2i64, v4i64), (v4f32, v8f32), (v2f64, v4f64)] {
        rule high_half: high_half(v: LONG) => VEXTRACTF128rri(v);
        rule store_high_half: store(high_half(v: LONG), m) => VEXTRACTF128mri(m, v);
        rule high_halves: concat(high_half(a), high_half(b)): LONG => HIGH_HALVES(a, b);
        rule middle_halves: concat(high_half(a), b): LONG => MIDDLE_HALVES(a, vr256 { sub_xmm: b, ..undef });
        rule replace_low_half: concat(a, high_half(b)): LONG => VBLENDPSYrri(vr256 { sub_xmm: a, ..undef }, b, 0xf0);
        rule load_high_half: concat(a, load(m)): LONG => VINSERTF128rmi(vr256 { sub_xmm: a, ..undef }, m);
        rule concat: concat(a, b): LONG => VINSERTF128rri(vr256 { sub_xmm: a, ..undef }, b);
        rule spread_over_halves: splat(x): LONG => {
            let half = splat(x): SHORT;
            VINSERTF128rri(vr256 { sub_xmm: half, ..undef }, half)
        };
    }
}

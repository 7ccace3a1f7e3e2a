//! Arithmetic and compares on float lanes, and what scalars borrow of them.

use isel_core::Cond;

/// The predicate of a compare. Each of the last four is the inverse of one of the first.
fn predicate(cond: Cond) -> i64 {
    match cond {
        Cond::FOeq => 0,
        Cond::FOlt => 1,
        Cond::FOle => 2,
        Cond::FUno => 3,
        Cond::FUne | Cond::FUge | Cond::FUgt | Cond::FOrd => 4 + predicate(cond.inverse()),
        _ => -1,
    }
}

isel_macros::patterns! { floats:
    imm Predicate: i32 in 0..=7;
    fragment by_predicate(p, equal, less, not_greater, unordered) = select(
        icmp<eq>(and(p, 2), 0),
        select(icmp<eq>(and(p, 1), 0), equal, less),
        select(icmp<eq>(and(p, 1), 0), not_greater, unordered),
    );

    for (V, Y, VR, RESULT, LOAD, FEATURE, XOR, PRECISIONS) in [
        (V, Y, vr256, vr256, load, avx, VXORPSYrr, [(PS, v8f32, v8i32, 32), (PD, v4f64, v4i64, 64)]),
        (V, "", vr128, vr128, load, avx, VPXORrr, [(PS, v4f32, v4i32, 32), (PD, v2f64, v2i64, 64)]),
        ("", "", vr128, tied a, aligned_load, sse2, PXORrr, [(PS, v4f32, v4i32, 32), (PD, v2f64, v2i64, 64)]),
    ] {
        for (P, FLOATS, INTS, BITS) in PRECISIONS {
            #[feature(FEATURE)] #[reads(mxcsr)] {
                for (NAME, OP) in [(ADD, fadd), (SUB, fsub), (MUL, fmul), (DIV, fdiv)] {
                    inst [<V NAME P Y rm>](a: VR, m: Memory) -> RESULT = OP(a, LOAD(m)): FLOATS
                        encodes Sse(Floats.P + Float.NAME, d, a, m);
                    inst [<V NAME P Y rr>](a: VR, b: VR) -> RESULT = OP(a, b): FLOATS encodes Sse(Floats.P + Float.NAME, d, a, b);
                }
                inst [<V SQRT P Y r>](x: VR) -> VR = fsqrt(x): FLOATS encodes Sse(Floats.P + Float.SQRT, d, noreg, x);
                #[feature(sse41)]
                for (OP, MODE) in [(froundeven, 8), (ffloor, 9), (fceil, 10), (ftrunc, 11), (fnearbyint, 12), (frint, 4)] {
                    inst [<V ROUND P Y _ OP>] as [<V ROUND P Y ri>](x: VR, mode: Imm32 = MODE) -> VR = OP(x): FLOATS
                        encodes [Sse(Round.P, d, noreg, x), Byte(mode)];
                }
                inst [<V MIN P Y rr>](a: VR, b: VR) -> RESULT = select_lanes(fcmp_mask<olt>(a: FLOATS, b), bitcast(a), bitcast(b))
                    encodes Sse(Floats.P + Float.MIN, d, a, b);
                inst [<V MAX P Y rr>](a: VR, b: VR) -> RESULT = select_lanes(fcmp_mask<olt>(b: FLOATS, a), bitcast(a), bitcast(b))
                    encodes Sse(Floats.P + Float.MAX, d, a, b);

                inst [<V CMP P Y rri>](a: VR, b: VR, p: Predicate) -> RESULT means {
                    let (equal, less) = (fcmp_mask<oeq>(a: FLOATS, b), fcmp_mask<olt>(a, b));
                    let mask = by_predicate(p, equal, less, or(equal, less), fcmp_mask<uno>(a, b));
                    select(icmp<ult>(p, 4), mask, vnot(mask))
                } encodes [Sse(Floats.P + Float.CMP, d, a, b), Byte(p)];
                rule compare: fcmp_mask<cc @ oeq | olt | ole | uno | une | uge | ugt | ord>(a: FLOATS, b)
                    => [<V CMP P Y rri>](a, b, { predicate(cc) });
            }
            #[feature(FEATURE)]
            rule negate: fneg(x): FLOATS => XOR(x, splat({ 1u64 << (BITS - 1) }): INTS);
        }
    }

    for (P, Y, VR, FLOATS) in [(PS, Y, vr256, v8f32), (PD, Y, vr256, v4f64), (PS, "", vr128, v4f32), (PD, "", vr128, v2f64)] {
        expand different: fcmp_mask<one>(a: FLOATS, b) => and(fcmp_mask<ord>(a, b), fcmp_mask<une>(a, b));
        // LLVM allows a signalling NaN to lose like any other, and either of two zeros.
        #[approximate]
        expand least_number: fminnum(a, b): FLOATS
            => bitcast(select_lanes(fcmp_mask<uno>(a, a), bitcast(b), select_lanes(fcmp_mask<olt>(b, a), bitcast(b), bitcast(a))));
        #[approximate]
        expand greatest_number: fmaxnum(a, b): FLOATS
            => bitcast(select_lanes(fcmp_mask<uno>(a, a), bitcast(b), select_lanes(fcmp_mask<olt>(a, b), bitcast(b), bitcast(a))));

        #[feature(fma)] {
            #[reads(mxcsr)] {
                inst [<VFMADD213 P Y m>](a: VR, b: VR, m: Memory) -> tied a = fma(a, b, load(m)): FLOATS
                    encodes Sse(Fused.P + 0xa8, a, b, m);
                inst [<VFMADD231 P Y m>](c: VR, a: VR, m: Memory) -> tied c = fma(a, load(m), c): FLOATS
                    encodes Sse(Fused.P + 0xb8, c, a, m);
                inst [<VFNMSUB213 P Y r>](a: VR, b: VR, c: VR) -> tied a = fma(fneg(a), b, fneg(c)): FLOATS
                    encodes Sse(Fused.P + 0xae, a, b, c);
                #[prefer(1)] {
                    inst [<VFNMADD213 P Y r>](a: VR, b: VR, c: VR) -> tied a = fma(fneg(a), b, c): FLOATS
                        encodes Sse(Fused.P + 0xac, a, b, c);
                    inst [<VFMSUB213 P Y r>](a: VR, b: VR, c: VR) -> tied a = fma(a, b, fneg(c)): FLOATS
                        encodes Sse(Fused.P + 0xaa, a, b, c);
                }
                inst [<VFMADD213 P Y r>](a: VR, b: VR, c: VR) -> tied a = fma(a, b, c): FLOATS encodes Sse(Fused.P + 0xa8, a, b, c);
            }
            expand fuse: fmuladd(a, b, c): FLOATS => fma(a, b, c);
            #[prefer(1)] {
                rule contract_add: fadd<contract>(fmul<contract>(a, b), c): FLOATS => [<VFMADD213 P Y r>](a, b, c);
                rule contract_sub: fsub<contract>(c, fmul<contract>(a, b)): FLOATS => [<VFNMADD213 P Y r>](a, b, c);
                rule contract_sub_reversed: fsub<contract>(fmul<contract>(a, b), c): FLOATS => [<VFMSUB213 P Y r>](a, b, c);
            }
        }
    }

    // A scalar's compare gives a mask too, so that a choice by it needs no branch.
    fragment Masked(p, a, b) =
        | fcmp<cc @ olt | ole | uno | une | uge | ugt | ord>(a, b) with p = { predicate(cc) }
        | fcmp<cc @ ogt | oge | ule | ult>(b, a) with p = { predicate(cc.swapped()) }
        | and(fcmp<ueq>(a, b), fcmp<ord>(a, b)) with p = 0;
    for (S, P, T, BITS, FPR) in [(SS, PS, f32, i32, fr32), (SD, PD, f64, i64, fr64)] {
        for (V, FEATURE, RESULT) in [(V, avx, FPR), ("", sse2, tied a)] {
            #[feature(FEATURE)] #[reads(mxcsr)]
            inst [<V CMP S rri>](a: FPR, b: FPR, p: Predicate) -> RESULT means {
                let holds = by_predicate(p, fcmp<oeq>(a, b), fcmp<olt>(a, b), fcmp<ole>(a, b), fcmp<uno>(a, b));
                bitcast(select(icmp<eq>(holds, icmp<ult>(p, 4)), -1, 0): BITS)
            } encodes [Sse(Floats.S + Float.CMP, d, a, b), Byte(p)];
        }
        #[prefer(1)] {
            #[feature(avx)]
            rule blend_scalars: select(Masked(p, a, b), x: T, y)
                => [<NARROW_ S>]([<VBLENDV P rrr>]([<WIDEN_ S>](y), [<WIDEN_ S>](x), [<WIDEN_ S>]([<VCMP S rri>](a, b, p))));
            #[feature(sse2)]
            rule choose_scalars: select(Masked(p, a, b), x: T, y) => {
                let mask = [<WIDEN_ S>]([<CMP S rri>](a, b, p));
                [<NARROW_ S>](PORrr(PANDrr([<WIDEN_ S>](x), mask), PANDNrr(mask, [<WIDEN_ S>](y))))
            };
        }
    }
}

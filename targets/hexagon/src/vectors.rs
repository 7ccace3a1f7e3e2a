//! Short vectors in pairs of registers, and HVX's long ones.

isel_macros::patterns! { vectors:
    for (V, ADD, SUB) in [(v8i8, vaddub, vsubub), (v4i16, vaddh, vsubh), (v2i32, vaddw, vsubw)] {
        inst [<A2_ ADD>](a: doubleregs, b: doubleregs) -> doubleregs = add(a, b): V;
        inst [<A2_ SUB>](a: doubleregs, b: doubleregs) -> doubleregs = sub(a, b): V;
    }
    for OP in [and, or, xor] {
        for (V, BITS) in [(v4i8, i32), (v2i16, i32), (v8i8, i64), (v4i16, i64), (v2i32, i64)] {
            expand logic: OP(a, b): V => bitcast(OP(bitcast(a): BITS, bitcast(b)));
        }
    }
    imm Amount16: i32 in 1..=15;
    for (NAME, SHIFT) in [(asl, shl), (lsr, srl), (asr, sra)] {
        inst [<S2_ NAME _i_vh>](v: doubleregs, n: Amount16) -> doubleregs = SHIFT(v, splat(n)): v4i16;
        inst [<S2_ NAME _i_vw>](v: doubleregs, n: Amount) -> doubleregs = SHIFT(v, splat(n)): v2i32;
    }
    inst S2_vsplatrb(x: intregs) -> intregs = splat(x): v4i8;
    inst S6_vsplatrbp(x: intregs) -> doubleregs = splat(x): v8i8;
    inst S2_vsplatrh(x: intregs) -> doubleregs = splat(x): v4i16;
    for (NAME, NARROW, WIDE) in [(bh, v4i8, v4i16), (hw, v2i16, v2i32)] {
        inst [<S2_vzxt NAME>](v: intregs) -> doubleregs = zext(v: NARROW): WIDE;
        inst [<S2_vsxt NAME>](v: intregs) -> doubleregs = sext(v: NARROW): WIDE;
    }
    inst S2_vtrunehb(v: doubleregs) -> intregs = trunc(v: v4i16): v4i8;

    #[feature(hvx)] {
        // `llc` picks the aligned form where the access says that it may.
        for (R, CLASS, BYTES, TYPES) in [(v, hvxvr, v128i8, [v128i8, v64i16, v32i32]), (w, hvxwr, v256i8, [v256i8, v128i16, v64i32])] {
            inst [<PS_vloadr R _ai>](address: intregs, offset: Int32 = 0) -> CLASS means load(address): BYTES;
            inst [<PS_vstorer R _ai>](address: intregs, offset: Int32 = 0, v: CLASS) means store(v: BYTES, address);
            for V in TYPES {
                rule load_vector: load(address): V => [<PS_vloadr R _ai>](address);
                rule store_vector: store(v: V, address) => [<PS_vstorer R _ai>](address, v);
            }
        }
        for (NAME, OP) in [(vand, and), (vor, or), (vxor, xor)] {
            inst [<V6_ NAME>](a: hvxvr, b: hvxvr) -> hvxvr = OP(a, b);
            for V in [v256i8, v128i16, v64i32] {
                rule logic_on_pair: OP(a, b): V => hvxwr {
                    vsub_lo: [<V6_ NAME>](a.vsub_lo, b.vsub_lo),
                    vsub_hi: [<V6_ NAME>](a.vsub_hi, b.vsub_hi),
                };
            }
        }
        for (L, V, PAIR) in [(b, v128i8, v256i8), (h, v64i16, v128i16), (w, v32i32, v64i32)] {
            inst [<V6_lvsplat L>](x: intregs) -> hvxvr = splat(x): V;
            rule splat_pair: splat(x): PAIR => {
                let half = [<V6_lvsplat L>](x);
                hvxwr { vsub_lo: half, vsub_hi: half }
            };
            for (NAME, OP) in [(vadd, add), (vsub, sub)] {
                inst [<V6_ NAME L>](a: hvxvr, b: hvxvr) -> hvxvr = OP(a, b): V;
                inst [<V6_ NAME L _dv>](a: hvxwr, b: hvxwr) -> hvxwr = OP(a, b): PAIR;
            }
            inst [<V6_vmin L>](a: hvxvr, b: hvxvr) -> hvxvr = smin(a, b): V;
            inst [<V6_vmax L>](a: hvxvr, b: hvxvr) -> hvxvr = smax(a, b): V;
        }
        for (L, NARROW, WIDE) in [(b, v128i8, v128i16), (h, v64i16, v64i32)] {
            inst [<V6_vunpack L>](v: hvxvr) -> hvxwr = sext(v: NARROW): WIDE;
            inst [<V6_vunpacku L>](v: hvxvr) -> hvxwr = zext(v: NARROW): WIDE;
            inst [<V6_vpacke L>](high: hvxvr, low: hvxvr) -> hvxvr = unzip_even(low, high): NARROW;
            inst [<V6_vpacko L>](high: hvxvr, low: hvxvr) -> hvxvr = unzip_odd(low, high): NARROW;
        }
        inst V6_vmpyih(a: hvxvr, b: hvxvr) -> hvxvr = mul(a, b): v64i16;
        for (L, V, TOP) in [(h, v64i16, 15), (w, v32i32, 31)] {
            for (NAME, SHIFT) in [(vasl, shl), (vlsr, srl), (vasr, sra)] {
                inst [<V6_ NAME L>](v: hvxvr, n: intregs) -> hvxvr means SHIFT(v, splat(and(n, TOP))): V;
                rule shift_lanes: SHIFT(v, splat(n)): V => [<V6_ NAME L>](v, n);
                inst [<V6_ NAME L v>](v: hvxvr, n: hvxvr) -> hvxvr = SHIFT(v, n): V;
            }
        }
    }
}

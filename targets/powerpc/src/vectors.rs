//! Altivec and VSX. They number lanes from the highest, so operands that are merged change places.

isel_macros::patterns! { vectors:
    // An access has its two halves in the other order.
    fragment swapped(v) = slide(v: v2i64, v, 1);
    inst LXVD2X(base: g8rc_nox0 = zero8, address: g8rc) -> vrrc means {
        let v = load(address);
        swapped(v)
    };
    inst STXVD2X(v: vrrc, base: g8rc_nox0 = zero8, address: g8rc) means store(swapped(v), address);
    inst XXPERMDI(b: vrrc, a: vrrc, halves: Int32 = 2) -> vrrc = slide(a, b, 1): v2i64;
    inst XXMRGHD as XXPERMDI(b: vrrc, a: vrrc, halves: Int32 = 0) -> vrrc = zip_high(a, b): v2i64;
    inst XXMRGLD as XXPERMDI(b: vrrc, a: vrrc, halves: Int32 = 3) -> vrrc = zip_low(a, b): v2i64;
    for V in [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] {
        rule load_vector: load(address): V => {
            let v = LXVD2X(address);
            XXPERMDI(v, v)
        };
        rule store_vector: store(v: V, address) => STXVD2X(XXPERMDI(v, v), address);
    }

    inst TO_LANE as MTVSRD(x: g8rc) -> vfrc means x;
    inst FROM_LANE as MFVSRD(x: vfrc) -> g8rc means x;
    rule two_longs: build_vector(a, b): v2i64 => XXMRGHD(vrrc { sub_64: TO_LANE(b), ..undef }, vrrc { sub_64: TO_LANE(a), ..undef });
    rule splat_long: splat(x): v2i64 => {
        let v = vrrc { sub_64: TO_LANE(x), ..undef };
        XXMRGHD(v, v)
    };
    rule upper_long: extract(v: v2i64, 1) => FROM_LANE(v.sub_64);
    rule lower_long: extract(v: v2i64, 0) => FROM_LANE(XXPERMDI(v, v).sub_64);

    for (NAME, OP) in [(XXLAND, and), (XXLOR, or), (XXLXOR, xor)] {
        inst NAME(a: vrrc, b: vrrc) -> vrrc = OP(a, b);
    }
    inst XXSEL(b: vrrc, a: vrrc, mask: vrrc) -> vrrc means blend(mask, a, b): v16i8;
    inst VMULUWM(a: vrrc, b: vrrc) -> vrrc = mul(a, b): v4i32;

    imm Tiny: i32 in -16..=15;
    for (L, V, PLACE, LANE, PACK) in [(B, v16i8, 7, 8, VPKUHUM), (H, v8i16, 3, 4, VPKUWUM), (W, v4i32, 1, 2, VPKUDUM)] {
        inst [<VSPLTIS L>](c: Tiny) -> vrrc = splat(c): V;
        inst [<VSPLT L>](place: Int32 = PLACE, v: vrrc) -> vrrc means splat(extract(v: V, LANE)): V;
        rule splat: splat(x): V => [<VSPLT L>](vrrc { sub_64: TO_LANE(g8rc { sub_32: x, ..undef }), ..undef });
        inst [<VMRGL L>](b: vrrc, a: vrrc) -> vrrc = zip_low(a, b): V;
        inst [<VMRGH L>](b: vrrc, a: vrrc) -> vrrc = zip_high(a, b): V;
        for (NAME, OP) in [(VADDU, uadd_sat), (VSUBU, usub_sat), (VADDS, sadd_sat), (VSUBS, ssub_sat)] {
            inst [<NAME L S>](a: vrrc, b: vrrc) -> vrrc = OP(a, b): V;
        }
        inst PACK(b: vrrc, a: vrrc) -> vrrc = unzip_even(a, b): V;
    }
    for C in [0, -1] {
        rule uniform_longs: splat(C): v2i64 => VSPLTISW(C);
    }
    for (L, V) in [(B, v16i8), (H, v8i16), (W, v4i32), (D, v2i64)] {
        rule blend: blend(mask, a, b): V => XXSEL(b, a, mask);
        inst [<VADDU L M>](a: vrrc, b: vrrc) -> vrrc = add(a, b): V;
        inst [<VSUBU L M>](a: vrrc, b: vrrc) -> vrrc = sub(a, b): V;
        for (NAME, OP) in [(VMINS, smin), (VMAXS, smax), (VMINU, umin), (VMAXU, umax), (VSL, shl), (VSR, srl), (VSRA, sra), (VRL, rotl)] {
            inst [<NAME L>](a: vrrc, b: vrrc) -> vrrc = OP(a, b): V;
        }
        for (NAME, COND) in [(VCMPEQU, eq), (VCMPGTS, sgt), (VCMPGTU, ugt)] {
            inst [<NAME L>](a: vrrc, b: vrrc) -> vrrc = icmp_mask<COND>(a: V, b);
        }
    }

    imm Slide(n): i32 in 1..=15 => { -n + 16 };
    inst VSLDOI(b: vrrc, a: vrrc, n: Slide) -> vrrc = slide(a, b, n): v16i8;
    inst VPERM(b: vrrc, a: vrrc, i: vrrc) -> vrrc means permute(a, b, and(xor(i, splat(-1)), splat(31))): v16i8;
    rule permute: permute(a, b, i): v16i8 => VPERM(b, a, XXLXOR(i, VSPLTISB(-1)));

    #[reads(rm)]
    for (P, V) in [(SP, v4f32), (DP, v2f64)] {
        for (NAME, OP) in [(XVADD, fadd), (XVSUB, fsub), (XVMUL, fmul), (XVDIV, fdiv)] {
            inst [<NAME P>](a: vrrc, b: vrrc) -> vrrc = OP(a, b): V;
        }
        for (NAME, COND) in [(XVCMPEQ, oeq), (XVCMPGT, ogt), (XVCMPGE, oge)] {
            inst [<NAME P>](a: vrrc, b: vrrc) -> vrrc = fcmp_mask<COND>(a: V, b);
        }
    }
}

//! The vector facility. Lane 0 is the highest.

isel_macros::patterns! { vectors:
    inst VL(base: addr64bit | slot, offset: Short, index: addr64bit) -> vr128bit means load(at(base, offset, index)): v16i8;
    inst VST(v: vr128bit, base: addr64bit | slot, offset: Short, index: addr64bit) means store(v: v16i8, at(base, offset, index));
    for V in [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] {
        rule load_vector: load(Place(base, offset, index)): V => VL(base, offset, index);
        rule store_vector: store(v: V, Place(base, offset, index)) => VST(v, base, offset, index);
    }

    for (NAME, OP) in [(VN, and), (VO, or), (VX, xor)] {
        inst NAME(a: vr128bit, b: vr128bit) -> vr128bit = OP(a, b);
    }
    inst VSEL(a: vr128bit, b: vr128bit, mask: vr128bit) -> vr128bit means blend(mask, a, b): v16i8;

    imm Byte: i32 in -128..=127;
    for (L, V, GPR, FIELD, LAST, BY) in [
        (B, v16i8, gr32bit, Byte, 15, 7), (H, v8i16, gr32bit, Half, 7, 15), (F, v4i32, gr32bit, Half, 3, 31), (G, v2i64, gr64bit, HalfG, 1, 63),
    ] {
        imm [<Lane L>]: i32 in 0..=LAST;
        rule blend: blend(mask, a, b): V => VSEL(a, b, mask);
        inst [<VREPI L>](c: FIELD) -> vr128bit = splat(c): V;
        inst [<VREP L>](v: vr128bit, i: [<Lane L>]) -> vr128bit = splat(extract(v: V, i)): V;
        inst [<VLVG L>](v: vr128bit, x: GPR, base: addr32bit = noreg, i: [<Lane L>]) -> tied v = insert(v, x, i): V;
        rule first_lane: first_lane(x): V => [<VLVG L>](undef, x, 0);
        rule splat: splat(x): V => [<VREP L>]([<VLVG L>](undef, x, 0), 0);
        for (NAME, OP) in [
            (VA, add), (VS, sub), (VMN, smin), (VMX, smax), (VMNL, umin), (VMXL, umax), (VESLV, shl), (VESRLV, srl), (VESRAV, sra),
            (VERLLV, rotl), (VMRH, zip_low), (VMRL, zip_high),
        ] {
            inst [<NAME L>](a: vr128bit, b: vr128bit) -> vr128bit = OP(a, b): V;
        }
        for (NAME, COND) in [(VCEQ, eq), (VCH, sgt), (VCHL, ugt)] {
            inst [<NAME L>](a: vr128bit, b: vr128bit) -> vr128bit = icmp_mask<COND>(a: V, b);
        }
    }
    for (L, V, PRODUCT, PACK) in [(B, v16i8, VMLB, VPKH), (H, v8i16, VMLHW, VPKF), (F, v4i32, VMLF, VPKG)] {
        inst [<VLGV L>](v: vr128bit, base: addr32bit = noreg, i: [<Lane L>]) -> gr64bit means zext(extract(v: V, i): i32);
        rule extract: extract(v: V, const i) => [<VLGV L>](v, i).subreg_l32;
        inst PRODUCT(a: vr128bit, b: vr128bit) -> vr128bit = mul(a, b): V;
        inst PACK(a: vr128bit, b: vr128bit) -> vr128bit = unzip_odd(a, b): V;
    }
    inst VLGVG(v: vr128bit, base: addr32bit = noreg, i: LaneG) -> gr64bit = extract(v: v2i64, i);
    inst VLVGP(a: gr64bit, b: gr64bit) -> vr128bit = build_vector(a, b): v2i64;

    inst VSLDB(a: vr128bit, b: vr128bit, n: LaneB) -> vr128bit = slide(a, b, n): v16i8;
    inst VPERM(a: vr128bit, b: vr128bit, i: vr128bit) -> vr128bit = permute(a, b, i): v16i8;

    #[reads(fpc)] {
        for (NAME, OP) in [(VFADB, fadd), (VFSDB, fsub), (VFMDB, fmul), (VFDDB, fdiv)] {
            inst NAME(a: vr128bit, b: vr128bit) -> vr128bit = OP(a, b): v2f64;
        }
        for (NAME, COND) in [(VFCEDB, oeq), (VFCHDB, ogt), (VFCHEDB, oge)] {
            inst NAME(a: vr128bit, b: vr128bit) -> vr128bit = fcmp_mask<COND>(a: v2f64, b);
        }
    }
}

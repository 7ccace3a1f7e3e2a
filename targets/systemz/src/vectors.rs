//! Arithmetic in the vector facility.

isel_macros::patterns! { vectors:
    fragment inverse(x) = xor(x, splat(-1));
    for (NAME, OP) in [(VN, and), (VO, or), (VX, xor)] {
        inst NAME(a: vr128bit, b: vr128bit) -> vr128bit = OP(a, b);
    }
    inst VNO(a: vr128bit, b: vr128bit) -> vr128bit means inverse(or(a, b)): v16i8;
    inst VNC(a: vr128bit, b: vr128bit) -> vr128bit means and(a, inverse(b)): v16i8;
    inst VSEL(a: vr128bit, b: vr128bit, mask: vr128bit) -> vr128bit means blend(mask, a, b): v16i8;

    for (L, V, T, LAST) in [(B, v16i8, i32, 7), (H, v8i16, i32, 15), (F, v4i32, i32, 31), (G, v2i64, i64, 63)] {
        rule invert: inverse(x): V => VNO(x, x);
        rule neither: inverse(or(a, b)): V => VNO(a, b);
        rule without: and(a, inverse(b)): V => VNC(a, b);
        rule blend: blend(mask, a, b): V => VSEL(a, b, mask);
        for (NAME, OP) in [
            (VA, add), (VS, sub), (VMN, smin), (VMX, smax), (VMNL, umin), (VMXL, umax), (VESLV, shl), (VESRLV, srl), (VESRAV, sra), (VERLLV, rotl),
        ] {
            inst [<NAME L>](a: vr128bit, b: vr128bit) -> vr128bit = OP(a, b): V;
        }
        for (NAME, OP) in [(VLP, abs), (VCLZ, ctlz), (VCTZ, cttz)] {
            inst [<NAME L>](x: vr128bit) -> vr128bit = OP(x): V;
        }
        inst [<VLC L>](x: vr128bit) -> vr128bit = sub(splat(0), x): V;
        for (NAME, COND) in [(VCEQ, eq), (VCH, sgt), (VCHL, ugt)] {
            inst [<NAME L>](a: vr128bit, b: vr128bit) -> vr128bit = icmp_mask<COND>(a: V, b);
        }
        fragment [<signs L>](x) = sra(x: V, splat(LAST));
        fragment [<Negative L>](x) = [<signs L>](x) | icmp_mask<sgt>(splat(0), x: V);
        combine absolute: blend([<Negative L>](x), sub(splat(0), x), x) => abs(x);
        combine negative: blend([<Negative L>](x), x, sub(splat(0), x)) => sub(splat(0), abs(x));
        combine negative_by_compare: blend(icmp_mask<sgt>(x: V, splat(0)), sub(splat(0), x), x) => sub(splat(0), abs(x));

        imm [<Count L>]: T in 0..=LAST;
        for (NAME, OP) in [(VESL, shl), (VESRL, srl), (VESRA, sra), (VERLL, rotl)] {
            inst [<NAME L>](x: vr128bit, base: addr32bit = noreg, n: [<Count L>]) -> vr128bit = OP(x, splat(n)): V;
        }
    }
    for (NAME, OP) in [(VESL, shl), (VESRL, srl), (VESRA, sra), (VERLL, rotl)] {
        for (L, V) in [(B, v16i8), (H, v8i16), (F, v4i32)] {
            inst [<NAME L _by>] as [<NAME L>](x: vr128bit, n: addr32bit, more: Int32 = 0) -> vr128bit = OP(x, splat(n)): V;
        }
        inst [<NAME G_by>] as [<NAME G>](x: vr128bit, n: addr32bit, more: Int32 = 0) -> vr128bit means OP(x, splat(zext(and(n, 63)): i64)): v2i64;
        rule shift_longs: OP(x, splat(n)): v2i64 => [<NAME G_by>](x, n.subreg_l32);
    }
    for (L, V, LOW) in [(B, v16i8, B), (H, v8i16, HW), (F, v4i32, F)] {
        inst [<VML LOW>](a: vr128bit, b: vr128bit) -> vr128bit = mul(a, b): V;
        inst [<VMAL LOW>](a: vr128bit, b: vr128bit, c: vr128bit) -> vr128bit = add(mul(a, b), c): V;
        inst [<VMH L>](a: vr128bit, b: vr128bit) -> vr128bit = mulhs(a, b): V;
        inst [<VMLH L>](a: vr128bit, b: vr128bit) -> vr128bit = mulhu(a, b): V;
    }
    for (NAME, SPARE) in [(VSEGB, 56), (VSEGH, 48), (VSEGF, 32)] {
        inst NAME(x: vr128bit) -> vr128bit = sra(shl(x, splat(SPARE)), splat(SPARE)): v2i64;
    }

    inst VPOPCT(x: vr128bit, size: Int32 = 0) -> vr128bit = ctpop(x): v16i8;
    fragment ones(x) = ctpop(bitcast(x): v16i8);
    expand count_in_halves: ctpop(x): v8i16 => {
        let bytes = bitcast(ones(x)): v8i16;
        srl(add(bytes, shl(bytes, splat(8))), splat(8))
    };
    expand count_in_words: ctpop(x): v4i32 => vsumb(ones(x), splat(0));
    expand count_in_longs: ctpop(x): v2i64 => vsumgf(vsumb(ones(x), splat(0)), bitcast(splat(0): v16i8));

    inst VFLCDB(x: vr128bit) -> vr128bit = fneg(x): v2f64;
    inst VFLPDB(x: vr128bit) -> vr128bit = fabs(x): v2f64;
    inst VFLNDB(x: vr128bit) -> vr128bit = negative_float(x): v2f64;
    #[reads(fpc)] {
        for (NAME, OP) in [(VFADB, fadd), (VFSDB, fsub), (VFMDB, fmul), (VFDDB, fdiv)] {
            inst NAME(a: vr128bit, b: vr128bit) -> vr128bit = OP(a, b): v2f64;
        }
        inst VFSQDB(x: vr128bit) -> vr128bit = fsqrt(x): v2f64;
        inst VFMADB(a: vr128bit, b: vr128bit, c: vr128bit) -> vr128bit means fma(a, b, c): v2f64;
        inst VFMSDB(a: vr128bit, b: vr128bit, c: vr128bit) -> vr128bit means fma(a, b, fneg(c)): v2f64;
        for (OP, QUIET, MODE) in [(frint, 0, 0), (fnearbyint, 4, 0), (fround, 4, 1), (froundeven, 4, 4), (ftrunc, 4, 5), (fceil, 4, 6), (ffloor, 4, 7)] {
            inst [<VFIDB_ OP>] as VFIDB(x: vr128bit, quiet: Int32 = QUIET, mode: Int32 = MODE) -> vr128bit = OP(x): v2f64;
        }
        for (TO_FLOAT, TO_INT, OF_INT, OF_FLOAT) in [(VCDGB, VCGDB, sitofp, fptosi), (VCDLGB, VCLGDB, uitofp, fptoui)] {
            inst TO_FLOAT(x: vr128bit, quiet: Int32 = 0, mode: Int32 = 0) -> vr128bit = OF_INT(x: v2i64): v2f64;
            inst TO_INT(x: vr128bit, quiet: Int32 = 0, mode: Int32 = 5) -> vr128bit = OF_FLOAT(x: v2f64): v2i64;
        }
        inst VLDEB(x: vr128bit) -> vr128bit = even_doubles(x);
        for (NAME, COND) in [(VFCEDB, oeq), (VFCHDB, ogt), (VFCHEDB, oge)] {
            inst NAME(a: vr128bit, b: vr128bit) -> vr128bit = fcmp_mask<COND>(a: v2f64, b);
        }
    }
    rule fused: Fused(a, b, c): v2f64 => VFMADB(a, b, c);
    rule fused_difference: FusedDifference(a, b, c): v2f64 => VFMSDB(a, b, c);

    // Singles are compared as doubles.
    op even_doubles(x: v4f32) -> v2f64 means build_vector(fpext(extract(x, 0): f32), fpext(extract(x, 2): f32));
    rule first_doubles: insert(first_lane(fpext(extract(v: v4f32, 0))), fpext(extract(v, 1)), 1): v2f64 => VLDEB(VMRHF(v, v));
    for COND in [oeq, ogt, oge] {
        fragment [<half_ COND>](a, b) = bitcast(fcmp_mask<COND>(even_doubles(a), even_doubles(b)): v2i64): v4i32;
        expand compare_singles: fcmp_mask<COND>(a: v4f32, b): v4i32
            => unzip_odd([<half_ COND>](zip_low(a, a), zip_low(b, b)), [<half_ COND>](zip_high(a, a), zip_high(b, b)));
    }
}

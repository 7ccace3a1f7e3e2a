//! The intrinsics of z13, but for transactions and those on integers of 128 bits.

isel_macros::patterns! { intrinsics:
    #[intrinsic("llvm.s390.vperm")]
    op vperm(a: v16i8, b: v16i8, i: v16i8) -> v16i8 means permute(a, b, and(i, splat(31)));
    #[intrinsic("llvm.s390.vpdi")]
    op vpdi(a: v2i64, b: v2i64, which: const i32) -> v2i64 means build_vector(extract(a, and(srl(which, 2), 1)): i64, extract(b, and(which, 1)));
    #[intrinsic("llvm.s390.vsldb")]
    op vsldb(a: v16i8, b: v16i8, n: const i32) -> v16i8 means permute(a, b, count_from(and(n, 15)));
    imm ByteCount(n): i32 => { n & 15 };
    inst SLIDE_BYTES as VSLDB(a: vr128bit, b: vr128bit, n: ByteCount) -> vr128bit = vsldb(a, b, n);

    for (L, V) in [(b, v16i8), (h, v8i16), (f, v4i32), (g, v2i64)] {
        for (NAME, MEANING) in [
            (vavg, sub(or(x, y), sra(xor(x, y), splat(1)))), (vavgl, sub(or(x, y), srl(xor(x, y), splat(1)))),
            (vacc, and(icmp_mask<ult>(add(x, y), x), splat(1))), (vscbi, and(icmp_mask<uge>(x, y), splat(1))),
        ] {
            #[intrinsic("llvm.s390", [<NAME L>])]
            op [<NAME L>](x: V, y: V) -> V means MEANING;
            inst [<NAME:upper L:upper>](x: vr128bit, y: vr128bit) -> vr128bit = [<NAME L>](x, y);
        }
    }

    for (L, V, WIDE, BITS, LOW, SIGNS) in [(b, v16i8, v8i16, 8, vuplb, signsB), (h, v8i16, v4i32, 16, vuplhw, signsH), (f, v4i32, v2i64, 32, vuplf, signsF)] {
        for (NAME, ZIP, FILL) in [
            ([<vuph L>], zip_low, SIGNS(x)), (LOW, zip_high, SIGNS(x)), ([<vuplh L>], zip_low, splat(0)), ([<vupll L>], zip_high, splat(0)),
        ] {
            #[intrinsic("llvm.s390", NAME)]
            op NAME(x: V) -> WIDE = bitcast(ZIP(FILL, x));
        }
        for (PRODUCT, SUM, HIGH, SHIFT) in [(vm, vma, mulhs, sra), (vml, vmal, mulhu, srl)] {
            #[intrinsic("llvm.s390", [<PRODUCT h L>])]
            op [<PRODUCT h L>](x: V, y: V) -> V = HIGH(x, y);
            fragment [<PRODUCT _e L>](x) = SHIFT(bitcast(x: V): WIDE, splat(BITS));
            fragment [<PRODUCT _o L>](x) = SHIFT(shl(bitcast(x: V): WIDE, splat(BITS)), splat(BITS));
            for HALF in [e, o] {
                #[intrinsic("llvm.s390", [<PRODUCT HALF L>])]
                op [<PRODUCT HALF L>](x: V, y: V) -> WIDE means mul([<PRODUCT _ HALF L>](x), [<PRODUCT _ HALF L>](y));
                inst [<PRODUCT:upper HALF:upper L:upper>](x: vr128bit, y: vr128bit) -> vr128bit = [<PRODUCT HALF L>](x, y);
                #[intrinsic("llvm.s390", [<SUM HALF L>])]
                op [<SUM HALF L>](x: V, y: V, z: WIDE) -> WIDE = add([<PRODUCT HALF L>](x, y), z);
                #[prefer(1)]
                inst [<SUM:upper HALF:upper L:upper>](x: vr128bit, y: vr128bit, z: vr128bit) -> vr128bit = add([<PRODUCT HALF L>](x, y), z);
            }
        }
        #[intrinsic("llvm.s390", [<vgfm L>])]
        op [<vgfm L>](x: V, y: V) -> WIDE means xor(clmul([<vml_e L>](x), [<vml_e L>](y)), clmul([<vml_o L>](x), [<vml_o L>](y)));
        inst [<VGFM L:upper>](x: vr128bit, y: vr128bit) -> vr128bit = [<vgfm L>](x, y);
        #[intrinsic("llvm.s390", [<vgfma L>])]
        op [<vgfma L>](x: V, y: V, z: WIDE) -> WIDE = xor([<vgfm L>](x, y), z);
        inst [<VGFMA L:upper>](x: vr128bit, y: vr128bit, z: vr128bit) -> vr128bit = xor([<vgfm L>](x, y), z);
    }

    // Each wide lane sums the narrow ones of `x` within it, and the last of `y`.
    fragment neighbours(x, mask, by) = add(and(x, splat(mask)), and(srl(x, splat(by)), splat(mask)));
    for (NAME, V, WIDE, ONES, SUM) in [
        (vsumb, v16i8, v4i32, 0xff, neighbours(neighbours(bitcast(x), 0xff_00ff, 8), 0xffff, 16)),
        (vsumh, v8i16, v4i32, 0xffff, neighbours(bitcast(x), 0xffff, 16)),
        (vsumgh, v8i16, v2i64, 0xffff, neighbours(neighbours(bitcast(x), 0xffff_0000_ffff, 16), 0xffff_ffff, 32)),
        (vsumgf, v4i32, v2i64, 0xffff_ffff, neighbours(bitcast(x), 0xffff_ffff, 32)),
    ] {
        #[intrinsic("llvm.s390", NAME)]
        op NAME(x: V, y: V) -> WIDE means add(SUM, and(bitcast(y), splat(ONES)));
        inst [<NAME:upper>](x: vr128bit, y: vr128bit) -> vr128bit = NAME(x, y);
    }

    for (L, V, NARROW, MOST) in [(h, v8i16, v16i8, 0x7f), (f, v4i32, v8i16, 0x7fff), (g, v2i64, v4i32, 0x7fff_ffff)] {
        fragment [<vpks_ L>](x) = bitcast(smax(smin(x: V, splat(MOST)), xor(splat(MOST), splat(-1)))): NARROW;
        fragment [<vpkls_ L>](x) = bitcast(umin(x: V, splat(2 * MOST + 1))): NARROW;
        for NAME in [vpks, vpkls] {
            #[intrinsic("llvm.s390", [<NAME L>])]
            op [<NAME L>](x: V, y: V) -> NARROW means unzip_odd([<NAME _ L>](x), [<NAME _ L>](y));
            inst [<NAME:upper L:upper>](x: vr128bit, y: vr128bit) -> vr128bit = [<NAME L>](x, y);
        }
    }

    for NAME in [vsl, vslb, vsra, vsrab, vsrl, vsrlb] {
        #[intrinsic("llvm.s390", NAME)]
        op NAME(x: v16i8, y: v16i8) -> v16i8 opaque "it shifts the whole register";
        inst [<NAME:upper>](x: vr128bit, y: vr128bit) -> vr128bit = NAME(x, y);
    }
    for (L, V) in [(b, v16i8), (h, v8i16), (f, v4i32)] {
        for (NAME, MORE) in [(vfee, [code]), (vfeez, []), (vfene, [code]), (vfenez, [])] {
            #[intrinsic("llvm.s390", [<NAME L>])]
            op [<NAME L>](x: V, y: V) -> V opaque "it searches a string";
            inst [<NAME:upper L:upper>](x: vr128bit, y: vr128bit, for CODE in MORE { CODE: Int32 = 0 }) -> vr128bit = [<NAME L>](x, y);
        }
    }

    // These also give the condition code.
    for (NAME, V, RESULT) in [
        (vceqbs, v16i8, v16i8), (vceqhs, v8i16, v8i16), (vceqfs, v4i32, v4i32), (vceqgs, v2i64, v2i64),
        (vchbs, v16i8, v16i8), (vchhs, v8i16, v8i16), (vchfs, v4i32, v4i32), (vchgs, v2i64, v2i64),
        (vchlbs, v16i8, v16i8), (vchlhs, v8i16, v8i16), (vchlfs, v4i32, v4i32), (vchlgs, v2i64, v2i64),
        (vpkshs, v8i16, v16i8), (vpksfs, v4i32, v8i16), (vpksgs, v2i64, v4i32), (vpklshs, v8i16, v16i8), (vpklsfs, v4i32, v8i16), (vpklsgs, v2i64, v4i32),
        (vfeebs, v16i8, v16i8), (vfeehs, v8i16, v8i16), (vfeefs, v4i32, v4i32), (vfenebs, v16i8, v16i8), (vfenehs, v8i16, v8i16), (vfenefs, v4i32, v4i32),
    ] {
        #[intrinsic("llvm.s390", NAME)]
        op NAME(x: V, y: V) -> (RESULT, i32) opaque "its condition code sums up all lanes";
        inst [<NAME:upper>](x: vr128bit, y: vr128bit) -> (vr128bit, cc) opaque "its condition code sums up all lanes";
        rule with_code: NAME(x, y) => {
            let (result, f) = [<NAME:upper>](x, y);
            (result, SRLK(IPM(f), 28))
        };
    }

    imm Classes: i64 in 0..=4095;
    for (P, T, FPR) in [(E, f32, fp32bit), (D, f64, fp64bit), (X, f128, fp128bit)] {
        #[intrinsic("llvm.s390.tdc", T)]
        op [<data_class T>](x: T, classes: i64) -> i32 opaque "it has classes of its own";
        inst [<TC P B>](x: FPR, classes: addr64bit, more: Classes, index: addr64bit = noreg) -> cc opaque "it has classes of its own";
        rule in_constant_classes: [<data_class T>](x, const classes) => SRLK(IPM([<TC P B>](x, noreg, classes)), 28);
        rule in_classes: [<data_class T>](x, classes) => SRLK(IPM([<TC P B>](x, classes, 0)), 28);
    }
}

//! The intrinsics that stand for operations which the core has too.

isel_macros::patterns! { intrinsics:
    for (NAME, EXTENSION, SUFFIX, OP, FROM, TO) in [
        (packsswb, sse2, "packsswb.128", block_pack, v8i16, v16i8), (packsswb, avx2, "packsswb", block_pack, v16i16, v32i8),
        (packssdw, sse2, "packssdw.128", block_pack, v4i32, v8i16), (packssdw, avx2, "packssdw", block_pack, v8i32, v16i16),
        (packuswb, sse2, "packuswb.128", block_pack_unsigned, v8i16, v16i8),
        (packuswb, avx2, "packuswb", block_pack_unsigned, v16i16, v32i8),
        (packusdw, sse41, "packusdw", block_pack_unsigned, v4i32, v8i16),
        (packusdw, avx2, "packusdw", block_pack_unsigned, v8i32, v16i16),
        (pshufb, ssse3, "pshuf.b.128", block_lookup, v16i8, v16i8), (pshufb, avx2, "pshuf.b", block_lookup, v32i8, v32i8),
        (pmulh, sse2, "pmulh.w", mulhs, v8i16, v8i16), (pmulh, avx2, "pmulh.w", mulhs, v16i16, v16i16),
        (pmulhu, sse2, "pmulhu.w", mulhu, v8i16, v8i16), (pmulhu, avx2, "pmulhu.w", mulhu, v16i16, v16i16),
    ] {
        #[intrinsic("llvm.x86", EXTENSION, SUFFIX)] #[needs(EXTENSION)]
        op [<NAME _ FROM>](a: FROM, b: FROM) -> TO = OP(a, b);
    }

    for (EXTENSION, SUFFIX, INTS) in [(sse2, "pmovmskb.128", v16i8), (avx2, "pmovmskb", v32i8)] {
        #[intrinsic("llvm.x86", EXTENSION, SUFFIX)] #[needs(EXTENSION)]
        op [<signs_ INTS>](v: INTS) -> i32 = sign_bits(v);
    }
    for (EXTENSION, SUFFIX, FLOATS, INTS) in [
        (sse, "movmsk.ps", v4f32, v4i32), (sse2, "movmsk.pd", v2f64, v2i64),
        (avx, "movmsk.ps.256", v8f32, v8i32), (avx, "movmsk.pd.256", v4f64, v4i64),
    ] {
        #[intrinsic("llvm.x86", EXTENSION, SUFFIX)]
        op [<signs_ FLOATS>](v: FLOATS) -> i32 = sign_bits(bitcast(v): INTS);
    }

    for (EXTENSION, INTS) in [(sse41, v16i8), (avx2, v32i8)] {
        #[intrinsic("llvm.x86", EXTENSION, "pblendvb")] #[needs(EXTENSION)]
        op [<blend_ INTS>](b: INTS, a: INTS, mask: INTS) -> INTS = by_signs(mask, a, b);
    }

    for (EXTENSION, SUFFIX, FLOATS, INTS) in [
        (sse41, "blendvps", v4f32, v4i32), (sse41, "blendvpd", v2f64, v2i64),
        (avx, "blendv.ps.256", v8f32, v8i32), (avx, "blendv.pd.256", v4f64, v4i64),
    ] {
        fragment [<by_signs_ FLOATS>](mask, a, b) = bitcast(by_signs(bitcast(mask): INTS, bitcast(a), bitcast(b))): FLOATS;
        #[intrinsic("llvm.x86", EXTENSION, SUFFIX)]
        op [<blend_ FLOATS>](b: FLOATS, a: FLOATS, mask: FLOATS) -> FLOATS = [<by_signs_ FLOATS>](mask, a, b);
    }

    // Unless the first operand wins, the second does.
    for (EXTENSION, SUFFIX, FLOATS) in [(sse, "ps", v4f32), (sse2, "pd", v2f64), (avx, "ps.256", v8f32), (avx, "pd.256", v4f64)] {
        for (NAME, WINS) in [(min, olt), (max, ogt)] {
            fragment [<first_if_ NAME FLOATS>](a, b) = bitcast(select_lanes(fcmp_mask<WINS>(a: FLOATS, b), bitcast(a), bitcast(b))): FLOATS;
            #[intrinsic("llvm.x86", EXTENSION, NAME, SUFFIX)]
            op [<NAME _ FLOATS>](a: FLOATS, b: FLOATS) -> FLOATS = [<first_if_ NAME FLOATS>](a, b);
        }
    }

    for (EXTENSION, DISJOINT, COVERED, INTS) in [(sse41, "ptestz", "ptestc", v2i64), (avx, "ptestz.256", "ptestc.256", v4i64)] {
        #[intrinsic("llvm.x86", EXTENSION, DISJOINT)]
        op [<are_disjoint_ INTS>](a: INTS, b: INTS) -> i32 means zext(is_clear(and(a, b)));
        expand disjoint: [<are_disjoint_ INTS>](a, b) => zext(icmp<eq>([<overlap_ INTS>](a, b), 0));
        #[intrinsic("llvm.x86", EXTENSION, COVERED)]
        op [<covers_ INTS>](a: INTS, b: INTS) -> i32 means zext(is_clear(and(vnot(a), b)));
        expand covers: [<covers_ INTS>](a, b) => zext(icmp<eq>([<overlap_ INTS>](vnot(a), b), 0));
    }
}

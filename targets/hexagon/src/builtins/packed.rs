//! Intrinsics on the lanes of a word or a pair that are generic operations.

isel_macros::patterns! { packed:
    for (T, V, ROWS) in [
        (i32, v2i16, [(A2_svaddh, add), (A2_svsubh, sub), (A2_svaddhs, sadd_sat), (A2_svsubhs, ssub_sat), (A2_svadduhs, uadd_sat), (A2_svsubuhs, usub_sat)]),
        (i64, v8i8, [
            (A2_vaddub, add), (A2_vaddb_map, add), (A2_vsubub, sub), (A2_vsubb_map, sub), (A2_vaddubs, uadd_sat), (A2_vsububs, usub_sat),
            (A2_vminb, smin), (A2_vmaxb, smax), (A2_vminub, umin), (A2_vmaxub, umax),
        ]),
        (i64, v4i16, [
            (A2_vaddh, add), (A2_vsubh, sub), (A2_vaddhs, sadd_sat), (A2_vsubhs, ssub_sat), (A2_vadduhs, uadd_sat), (A2_vsubuhs, usub_sat),
            (A2_vminh, smin), (A2_vmaxh, smax), (A2_vminuh, umin), (A2_vmaxuh, umax),
        ]),
        (i64, v2i32, [
            (A2_vaddw, add), (A2_vsubw, sub), (A2_vaddws, sadd_sat), (A2_vsubws, ssub_sat),
            (A2_vminw, smin), (A2_vmaxw, smax), (A2_vminuw, umin), (A2_vmaxuw, umax),
        ]),
    ] {
        for (NAME, OP) in ROWS {
            #[intrinsic("llvm.hexagon", NAME)]
            op [<builtin_ NAME>](a: T, b: T) -> T = bitcast(OP(bitcast(a): V, bitcast(b)));
        }
    }
    for (L, V) in [(h, v4i16), (w, v2i32)] {
        #[intrinsic("llvm.hexagon.A2", [<vabs L>])]
        op [<builtin_A2_vabs L>](a: i64) -> i64 = bitcast(abs(bitcast(a): V));
        for (NAME, SHIFT) in [(asl, shl), (lsr, srl), (asr, sra)] {
            #[intrinsic("llvm.hexagon.S2", NAME, i, [<v L>])]
            op [<builtin_S2_ NAME _i_v L>](a: i64, n: const i32) -> i64 = bitcast(SHIFT(bitcast(a): V, splat(n)));
        }
    }
    for (NAME, T, V) in [(S2_vsplatrb, i32, v4i8), (S6_vsplatrbp, i64, v8i8), (S2_vsplatrh, i64, v4i16)] {
        #[intrinsic("llvm.hexagon", NAME)]
        op [<builtin_ NAME>](x: i32) -> T = bitcast(splat(x): V);
    }
    for (NAME, EXTEND, NARROW, WIDE) in [
        (S2_vzxtbh, zext, v4i8, v4i16), (S2_vsxtbh, sext, v4i8, v4i16), (S2_vzxthw, zext, v2i16, v2i32), (S2_vsxthw, sext, v2i16, v2i32),
    ] {
        #[intrinsic("llvm.hexagon", NAME)]
        op [<builtin_ NAME>](x: i32) -> i64 = bitcast(EXTEND(bitcast(x): NARROW): WIDE);
    }
    #[intrinsic("llvm.hexagon.S2.vtrunehb")]
    op builtin_S2_vtrunehb(x: i64) -> i32 = bitcast(trunc(bitcast(x): v4i16): v4i8);
}

//! Intrinsics of HVX that are generic operations. Their vectors are written as words, whatever their lanes are.

isel_macros::patterns! { long: #[needs(hvx)] {
    fragment lanes_b(v) = bitcast(v): v128i8;
    fragment lanes_h(v) = bitcast(v): v64i16;
    fragment lanes_w(v) = v: v32i32;
    fragment words_b(v) = bitcast(v: v128i8): v32i32;
    fragment words_h(v) = bitcast(v: v64i16): v32i32;
    fragment words_w(v) = v: v32i32;
    fragment pair_lanes_b(v) = bitcast(v): v256i8;
    fragment pair_lanes_h(v) = bitcast(v): v128i16;
    fragment pair_lanes_w(v) = v: v64i32;
    fragment pair_words_b(v) = bitcast(v: v256i8): v64i32;
    fragment pair_words_h(v) = bitcast(v: v128i16): v64i32;
    fragment pair_words_w(v) = v: v64i32;

    for (OPERANDS, RESULT, ROWS) in [
        ((), v32i32, [(vd0, splat(0))]),
        ((), v64i32, [(vdd0, splat(0))]),
        ((a: v32i32), v32i32, [(vassign, a), (vnot, vnot(a)), (vpopcounth, words_h(ctpop(lanes_h(a)))), (vcl0h, words_h(ctlz(lanes_h(a)))), (vcl0w, ctlz(a))]),
        ((a: v64i32), v64i32, [(vassignp, a)]),
        ((a: v64i32), v32i32, [(lo, low_half(a)), (hi, high_half(a))]),
        ((a: v32i32), v64i32, [
            (vunpackb, pair_words_h(sext(lanes_b(a)))), (vunpackub, pair_words_h(zext(lanes_b(a)))), (vunpackh, sext(lanes_h(a))), (vunpackuh, zext(lanes_h(a))),
        ]),
        ((a: v32i32, b: v32i32), v64i32, [(vcombine, concat(b, a))]),
        ((a: v32i32, b: v32i32), v32i32, [
            (vand, and(a, b)), (vor, or(a, b)), (vxor, xor(a, b)), (vrotr, rotr(a, b)), (vmpyih, words_h(mul(lanes_h(a), lanes_h(b)))),
            (vminub, words_b(umin(lanes_b(a), lanes_b(b)))), (vmaxub, words_b(umax(lanes_b(a), lanes_b(b)))),
            (vminuh, words_h(umin(lanes_h(a), lanes_h(b)))), (vmaxuh, words_h(umax(lanes_h(a), lanes_h(b)))),
            (vdelta, words_b(delta(lanes_b(a), lanes_b(b)))), (vrdelta, words_b(reverse_delta(lanes_b(a), lanes_b(b)))),
        ]),
        ((a: v32i32, b: v32i32, n: i32), v32i32, [
            (valignb, words_b(bytes_from(lanes_b(a), lanes_b(b), n))), (valignbi, words_b(bytes_from(lanes_b(a), lanes_b(b), n))),
            (vlalignb, words_b(bytes_before(lanes_b(a), lanes_b(b), n))), (vlalignbi, words_b(bytes_before(lanes_b(a), lanes_b(b), n))),
            (vlutvvb, words_b(entries(lanes_b(a), lanes_b(b), n))),
        ]),
        ((a: v32i32, b: v32i32, n: i32), v64i32, [
            (vshuffvdd, pair_words_b(shuffled(lanes_b(a), lanes_b(b), n))), (vdealvdd, pair_words_b(dealt(lanes_b(a), lanes_b(b), n))),
        ]),
        ((a: v32i32, n: i32), i32, [(extractw, extract(a, and(srl(n, 2), 31)))]),
        ((q: v128i8, a: v32i32, b: v32i32), v32i32, [(vmux, words_b(chosen(predicate_of_b(q), lanes_b(a), lanes_b(b))))]),
        ((q: v128i8), v128i8, [(pred_typecast, q)]),
    ] {
        for (NAME, MEANING) in ROWS {
            #[intrinsic("llvm.hexagon.V6", NAME, "128B")]
            op [<builtin_V6_ NAME>] OPERANDS -> RESULT = MEANING;
        }
    }

    for L in [b, h, w] {
        #[intrinsic("llvm.hexagon.V6", [<lvsplat L>], "128B")]
        op [<builtin_V6_lvsplat L>](x: i32) -> v32i32 = [<words_ L>](splat(x));
        #[intrinsic("llvm.hexagon.V6", [<vabs L>], "128B")]
        op [<builtin_V6_vabs L>](v: v32i32) -> v32i32 = [<words_ L>](abs([<lanes_ L>](v)));
        for (NAME, OP) in [(vmin L, smin), (vmax L, smax)] {
            #[intrinsic("llvm.hexagon.V6", [<NAME>], "128B")]
            op [<builtin_V6_ NAME>](x: v32i32, y: v32i32) -> v32i32 = [<words_ L>](OP([<lanes_ L>](x), [<lanes_ L>](y)));
        }
        for (NAME, OP) in [
            (vadd L, add), (vsub L, sub), (vadd L sat, sadd_sat), (vsub L sat, ssub_sat),
            (vaddu L sat, uadd_sat), (vsubu L sat, usub_sat),
        ] {
            #[intrinsic("llvm.hexagon.V6", [<NAME>], "128B")]
            op [<builtin_V6_ NAME>](x: v32i32, y: v32i32) -> v32i32 = [<words_ L>](OP([<lanes_ L>](x), [<lanes_ L>](y)));
            #[intrinsic("llvm.hexagon.V6", [<NAME>], "dv.128B")]
            op [<builtin_V6_ NAME _dv>](x: v64i32, y: v64i32) -> v64i32 = [<pair_words_ L>](OP([<pair_lanes_ L>](x), [<pair_lanes_ L>](y)));
        }
        for (NAME, COND) in [(veq, eq), (vgt, sgt), (vgtu, ugt)] {
            #[intrinsic("llvm.hexagon.V6", [<NAME L>], "128B")]
            op [<builtin_V6_ NAME L>](x: v32i32, y: v32i32) -> v128i8
                = mask_of([<predicate_of_ L>](icmp_mask<COND>([<lanes_ L>](x), [<lanes_ L>](y))));
        }
    }
}}
